"""Answers for grids that owe nothing to Rumbo: edges listed cell by cell, and SciPy's Dijkstra."""

import itertools
import math

import numpy as np
import pytest
from scipy.sparse import csr_array
from scipy.sparse.csgraph import dijkstra

from rumbo.spaces import Grid

STEPS = {
    "up": (-1, 0), "down": (1, 0), "left": (0, -1), "right": (0, 1),
    "up-left": (-1, -1), "up-right": (-1, 1), "down-left": (1, -1), "down-right": (1, 1),
}  # fmt: skip


class Map:
    def __init__(self, costs, diagonal=False, wrap=False, cut_corners=0):
        self.costs = np.array(costs, float)
        self.rules = {"diagonal": diagonal, "wrap": wrap, "cut_corners": cut_corners}

    def grid(self):
        if np.isin(self.costs, (1, math.inf)).all():
            return Grid(walls=np.isinf(self.costs), **self.rules)
        return Grid(costs=self.costs, **self.rules)

    def open_cells(self):
        return [tuple(cell) for cell in np.argwhere(np.isfinite(self.costs)).tolist()]

    def reach(self, row, column):
        """The cell, if it is on the map and open."""
        rows, columns = self.costs.shape
        if self.rules["wrap"]:
            row, column = row % rows, column % columns
        inside = 0 <= row < rows and 0 <= column < columns
        return (row, column) if inside and self.costs[row, column] != math.inf else None

    def step(self, cell, action):
        """Where it leads and what it costs, or None."""
        (row, column), (down, right) = cell, STEPS[action]
        target = self.reach(row + down, column + right)
        if down and right:
            brushed = [self.reach(row + down, column), self.reach(row, column + right)].count(None)
            if not self.rules["diagonal"] or brushed > self.rules["cut_corners"]:
                return None
        return target and (target, self.costs[target] * math.hypot(down, right))

    def distances(self, start):
        shape, cheapest = self.costs.shape, {}
        for cell, action in itertools.product(self.open_cells(), STEPS):
            if step := self.step(cell, action):
                pair = cell[0] * shape[1] + cell[1], step[0][0] * shape[1] + step[0][1]
                cheapest[pair] = min(step[1], cheapest.get(pair, math.inf))
        tails, heads = np.array(list(cheapest), np.int32).reshape(-1, 2).T
        matrix = csr_array((list(cheapest.values()), (tails, heads)), (self.costs.size,) * 2, float)
        return dijkstra(matrix, indices=start[0] * shape[1] + start[1]).reshape(shape)

    def check_path(self, result, start, goal):
        assert (result.path[0], result.path[-1]) == (start, goal)
        steps = [
            self.step(cell, action) for cell, action in zip(result.path[:-1], result.actions, strict=True)
        ]
        assert [cell for cell, _ in steps] == result.path[1:]
        assert result.cost == pytest.approx(sum(cost for _, cost in steps), rel=1e-12)

    def check_best(self, result, start, goal, cost):
        if cost == math.inf:
            assert (result.status, result.path, result.optimal) == ("unsolvable", None, False)
        else:
            self.check_path(result, start, goal)
            assert result.optimal
            assert result.cost == result.bound == pytest.approx(cost, rel=1e-12)


def random_map(random, palette=(1,), size=12, wrap=False):
    rows, columns, walled = random.randint(1, size), random.randint(1, size), random.choice([0.03, 0.2, 0.4])
    costs = [
        [math.inf if random.random() < walled else random.choice(palette) for _ in range(columns)]
        for _ in range(rows)
    ]
    costs[0][0] = palette[0]
    diagonal = random.random() < 0.7
    return Map(costs, diagonal, wrap, random.randrange(3) * diagonal)
