"""A knight on an endless board, with its jumps from itertools."""

from itertools import product

from rumbo import Problem


def jumps(square):
    x, y = square
    return [(x + dx, y + dy) for dx, dy in product((-2, -1, 1, 2), repeat=2) if abs(dx) != abs(dy)]


def build(large):
    return Problem(start=(0, 0), goal=(560, -430) if large else (9, -7), successors=jumps)
