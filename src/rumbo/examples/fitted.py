"""The 8-puzzle with an estimate fitted to sampled solutions: quicker than a bound, and approximate.

A line fitted by least squares is right on average, so it often overestimates. The problem says so, and no
result then claims to be optimal.
"""

from collections.abc import Iterator
from random import Random
from statistics import linear_regression

from rumbo import Problem, search
from rumbo.core.errors import ProblemError

Board = tuple[int, ...]
GOAL = tuple(range(9))


def slides(board: Board) -> Iterator[Board]:
    blank = board.index(0)
    for cell in range(9):
        if abs(cell // 3 - blank // 3) + abs(cell % 3 - blank % 3) == 1:
            tiles = list(board)
            tiles[blank], tiles[cell] = tiles[cell], 0
            yield tuple(tiles)


def manhattan(board: Board) -> int:
    return sum(abs(at // 3 - tile // 3) + abs(at % 3 - tile % 3) for at, tile in enumerate(board) if tile)


def sampled_path(random: Random) -> list[Board]:
    board = GOAL
    for _ in range(100):
        board = random.choice(list(slides(board)))
    return search(Problem(start=board, goal=GOAL, successors=slides, heuristic=manhattan)).path or []


def build(samples: int = 20) -> Problem:
    if samples < 1:
        raise ProblemError(f"samples must be at least 1, not {samples}")
    random = Random(0)
    # Each board of a shortest path tells the true cost from there.
    paths = [sampled_path(random)[::-1] for _ in range(samples)]
    features = [manhattan(board) for path in paths for board in path]
    costs = [cost for path in paths for cost in range(len(path))]
    slope = linear_regression(features, costs, proportional=True).slope
    return Problem(
        start=(7, 2, 4, 5, 0, 6, 8, 3, 1),
        goal=GOAL,
        successors=slides,
        heuristic=lambda board: slope * manhattan(board),
        approximate=True,
    )


problem = build()
