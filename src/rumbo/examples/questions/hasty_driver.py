"""A* that never reopens a state, where the heuristic overestimates: compare it with --strategy astar."""

from collections.abc import Iterator

from rumbo import Problem

SIZE = 25


def drive(cell: tuple[int, int]) -> Iterator[tuple[tuple[int, int], int]]:
    x, y = cell
    for a, b in ((x + 1, y), (x, y + 1), (x - 1, y), (x, y - 1)):
        is_wall = a == SIZE - 3 and b > 1
        if 0 <= a < SIZE and 0 <= b < SIZE and not is_wall:
            yield (a, b), 1 + (7 * a + 11 * b + a * b) % 5


problem = Problem(
    start=(0, 0),
    goal=(SIZE - 1, SIZE - 1),
    edges=drive,
    heuristic=lambda cell: 6 * (2 * SIZE - 2 - cell[0] - cell[1]),
    approximate=True,
)
strategy = "astar:reopen=false"
