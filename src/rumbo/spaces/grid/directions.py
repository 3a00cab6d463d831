"""The eight directions of a step between squares, called ways. A set of ways has a bit for each."""

import math
from typing import Any

Cell = tuple[Any, ...]  # (row, column), or (layer, row, column) in a volume

NAMES = ("up", "left", "right", "down", "up-left", "up-right", "down-left", "down-right")
STEPS = ((-1, 0), (0, -1), (0, 1), (1, 0), (-1, -1), (-1, 1), (1, -1), (1, 1))
UP, LEFT, RIGHT, DOWN = range(4)
FIRST_DIAGONAL = 4
TURN_ROUND = 3  # way ^ TURN_ROUND is the opposite way

ROOT_TWO, ROOT_THREE = math.sqrt(2), math.sqrt(3)
GRAINS = 2.0**40
"""The loops hold a length as a whole number of so many parts of 1. Sums are then exact, and equal paths tie."""


def shortened(length: float) -> float:
    """The length as the loops hold it."""
    return math.floor(length * GRAINS) / GRAINS


def way_of(down: int, right: int) -> int:
    return STEPS.index((down, right))


def sides(diagonal: int) -> tuple[int, int]:
    """The two straight ways that this diagonal way lies between."""
    down, right = STEPS[diagonal]
    return way_of(down, 0), way_of(0, right)
