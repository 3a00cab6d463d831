"""A maze with portals and levels, on a NumPy array, with NumPy's functions on single numbers."""

import numpy as np

from benchmarks.corpus._mazes import maze
from rumbo import Problem

STEPS = np.array([[0, 1], [1, 0], [0, -1], [-1, 0]])


def build(large):
    size, levels = (201, 40) if large else (9, 2)
    walls = np.array(maze(size, 15)) == "#"
    portals = {(size - 2, size - 2): ((1, 1), 1), (1, size - 2): ((size - 2, 1), -1)}

    def edges(state):
        *cell, level = state
        for step in STEPS:
            r, c = cell[0] + step[0], cell[1] + step[1]
            if not walls[r, c]:
                yield (r, c, level), np.hypot(*step)
        if (there := portals.get(tuple(cell))) and 0 <= level + there[1] <= levels:
            yield (*there[0], level + there[1]), np.float64(2.5)

    return Problem(
        start=(1, 1, 0), goal=(size - 2, 1, levels), edges=edges, heuristic=lambda s: np.abs(levels - s[2])
    )
