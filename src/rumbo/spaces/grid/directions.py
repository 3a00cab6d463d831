"""The eight directions of a step, called ways. A set of ways is a byte, with a bit for each."""

import math

Cell = tuple[int, int]

NAMES = ("up", "left", "right", "down", "up-left", "up-right", "down-left", "down-right")
STEPS = ((-1, 0), (0, -1), (0, 1), (1, 0), (-1, -1), (-1, 1), (1, -1), (1, 1))
UP, LEFT, RIGHT, DOWN = range(4)
FIRST_DIAGONAL = 4
TURN_ROUND = 3  # way ^ TURN_ROUND is the opposite way

ROOT_TWO = math.sqrt(2)
# The loops use this in place of √2. Its last bits are cut off so that sums are exact, and equally long paths tie.
SHORT_ROOT_TWO = math.floor(ROOT_TWO * 2**40) / 2**40


def way_of(down: int, right: int) -> int:
    return STEPS.index((down, right))


def sides(diagonal: int) -> tuple[int, int]:
    """The two straight ways that this diagonal way lies between."""
    down, right = STEPS[diagonal]
    return way_of(down, 0), way_of(0, right)
