"""Eight-way walking over a NumPy height map, with float costs."""

import math

import numpy as np

from rumbo import Problem


def build(large):
    size = 850 if large else 15
    height = np.random.default_rng(8).random((size, size)) * 4
    goal = (size - 1, size - 1)

    def edges(cell):
        y, x = cell
        for dy in (-1, 0, 1):
            for dx in (-1, 0, 1):
                if (dy or dx) and 0 <= y + dy < height.shape[0] and 0 <= x + dx < height.shape[1]:
                    climb = height[y + dy, x + dx] - height[y, x]
                    yield (y + dy, x + dx), math.sqrt(dy * dy + dx * dx + climb**2)

    return Problem(start=(0, 0), goal=goal, edges=edges, heuristic=lambda cell: math.dist(cell, goal))
