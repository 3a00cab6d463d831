"""Eight queens, repaired: all are on the board, and each move shifts one along its row."""

from collections.abc import Iterator
from itertools import combinations

from rumbo import Climbing, Problem

Queens = tuple[int, ...]


def shifts(queens: Queens) -> Iterator[Queens]:
    for row, now in enumerate(queens):
        for column in range(len(queens)):
            if column != now:
                yield (*queens[:row], column, *queens[row + 1 :])


def attacks(queens: Queens) -> int:
    return sum(abs(queens[a] - queens[b]) in (0, b - a) for a, b in combinations(range(len(queens)), 2))


def draw(queens: Queens) -> str:
    return "\n".join(" ".join("Q" if at == column else "." for at in range(len(queens))) for column in queens)


def build(n: int = 8) -> Problem:
    return Problem(
        start=(0,) * n,
        successors=shifts,
        is_goal=lambda queens: attacks(queens) == 0,
        heuristic=attacks,
        approximate=True,  # one move can end several attacks
        show=draw,
    )


problem = build()
strategy = Climbing()
