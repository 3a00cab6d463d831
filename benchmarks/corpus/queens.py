"""A growing row of queens."""

from rumbo import Problem


def build(large):
    n = 12 if large else 6

    def safe(queens, col):
        row = len(queens)
        return all(c != col and abs(c - col) != row - r for r, c in enumerate(queens))

    return Problem(
        start=(),
        is_goal=lambda queens: len(queens) == n,
        successors=lambda queens: [queens + (col,) for col in range(n) if safe(queens, col)],
    )
