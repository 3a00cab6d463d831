"""Triangular peg solitaire: the state is a frozenset of numbered holes."""

from rumbo import Problem


def build(large):
    rows = 6 if large else 5
    number = {(r, c): r * (r + 1) // 2 + c for r in range(rows) for c in range(r + 1)}
    jumps = [
        (number[r, c], number[r + dr, c + dc], number[r + 2 * dr, c + 2 * dc])
        for r, c in number
        for dr, dc in ((0, 1), (0, -1), (1, 0), (-1, 0), (1, 1), (-1, -1))
        if (r + 2 * dr, c + 2 * dc) in number
    ]

    def successors(pegs):
        return (pegs ^ {a, b, c} for a, b, c in jumps if a in pegs and b in pegs and c not in pegs)

    return Problem(
        start=frozenset(number.values()) - {0}, is_goal=lambda p: len(p) == 1, successors=successors
    )
