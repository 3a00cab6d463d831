"""The kept search that answers a plain query on a grid."""

import math
from array import array
from functools import cached_property, partial
from typing import Any

from rumbo.core.status import EXHAUSTED, FOUND
from rumbo.engine.engine import compiled_engine
from rumbo.paths.result import Result
from rumbo.paths.strategies import AStar
from rumbo.spaces.grid.bucket_queue import BucketQueue
from rumbo.spaces.grid.cells import Cells
from rumbo.spaces.grid.directions import NAMES
from rumbo.spaces.grid.jumps import JumpPoints, JumpSpace
from rumbo.spaces.grid.steps import StepSpace
from rumbo.spaces.kept_search import KeptResult, Query, QueryRunner


class GridResult(KeptResult):
    ways: bytes

    @cached_property
    def actions(self) -> list[str]:  # type: ignore[override]
        return [NAMES[way] for way in self.ways]


class GridQuery(Query):
    def __init__(self, cells: Cells):
        engine = compiled_engine()
        corner = cells.number(0, 0)
        space = (JumpSpace if cells.can_jump else StepSpace)(engine, cells, corner, corner, kept=True)
        highest_estimate = (cells.rows + cells.columns) * cells.lowest
        spread = 0.5 / (highest_estimate + 1) if space.integral else 0.0
        super().__init__(space, partial(BucketQueue, span=max(_usual_rise(cells), 1e-290), spread=spread))
        # Room for the longest path. Memory that is never written to is never taken.
        self.places = engine.column("i4", 2 * cells.rows * cells.columns)
        self.ways = engine.column("u1", cells.rows * cells.columns)
        self.cost, self.length = engine.table(array("d", [0.0])), engine.table(array("q", [0]))

    def write_path(self) -> None:
        space, nodes = self.space, self.loop.nodes
        space.straight = space.slanted = 0.0
        state = nodes.states[self.trail.pop()]
        self.write_place(0, space.key(state))
        count = 1
        while len(self.trail):
            parent, node = state, self.trail.pop()
            state, way = nodes.states[node], nodes.actions[node]
            for cell in space.passed(parent, way, state):
                space.pay(cell, way)
                self.write_place(count, cell)
                self.ways[count - 1] = way
                count += 1
        self.cost[0], self.length[0] = space.paid(), count

    def write_place(self, at: int, cell: int) -> None:
        row = cell // self.space.stride
        self.places[2 * at], self.places[2 * at + 1] = row - 1, cell - row * self.space.stride - 1


class GridRunner(QueryRunner):
    def __init__(self, cells: Cells):
        query = GridQuery(cells)
        super().__init__(query)
        self.strategy = JumpPoints() if cells.can_jump else AStar()
        self.integral = query.space.integral
        self.places, self.ways = query.places.view(), query.ways.view()
        self.cost, self.length = query.cost.view(), query.length.view()

    def answer(self, problem: Any, start: int, goal: int, most: int | None = None) -> Result | None:
        """The result of one query, or None if it needs more than `most` nodes."""
        result = object.__new__(GridResult)
        result.problem, result.strategy = problem, self.strategy
        signal = self.run(start, goal, result, most)
        if signal == FOUND:
            cost, count = self.cost[0], self.length[0]
            numbers = iter(self.places[: 2 * count].tolist())
            result.path = list(zip(numbers, numbers))  # noqa: B905 - the keyword slows the call
            result.ways = self.ways[: count - 1].tobytes()
            result.cost = result.bound = int(cost) if self.integral else cost
        elif signal == EXHAUSTED:
            result.fail(problem.closest)
        else:
            return None
        return result


def _usual_rise(cells: Cells) -> float:
    """The most that nearly all edges add to g + h, judged from a sample of the cells."""
    if cells.can_jump:
        return 128 * cells.lowest
    costs = cells.costs or [cells.lowest]
    sample = sorted(cost for cost in costs[:: len(costs) // 200 | 1] if 0 < cost < math.inf) or [1.0]
    return 1.5 * (sample[len(sample) * 9 // 10] + cells.lowest)
