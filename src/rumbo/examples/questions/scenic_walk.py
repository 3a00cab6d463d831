"""The longest walk through a park that passes no spot twice: try --longest."""

from rumbo import Problem

PARK = [
    "......#..",
    ".##.#....",
    "....#.##.",
    ".#.......",
    ".#.##.#.#",
    ".........",
]


def steps(spot: tuple[int, int]) -> list[tuple[int, int]]:
    row, column = spot
    around = [(row - 1, column), (row + 1, column), (row, column - 1), (row, column + 1)]
    return [(r, c) for r, c in around if 0 <= r < len(PARK) and 0 <= c < len(PARK[0]) and PARK[r][c] == "."]


problem = Problem(start=(0, 0), goal=(5, 8), successors=steps)
