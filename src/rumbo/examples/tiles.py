"""Sliding tiles: an 8-puzzle, or any board up to 5×5 given as --start."""

from rumbo import Problem
from rumbo.spaces import sliding_tiles


def build(start: str = "7 2 4 5 0 6 8 3 1", goal: str | None = None, heuristic: str | None = None) -> Problem:
    return sliding_tiles(start, goal, heuristic)


problem = build()
