"""The kept search that answers a plain query on a grid."""

import math
from array import array
from collections.abc import Callable
from functools import cached_property, partial
from struct import Struct
from typing import Any

from rumbo.core.status import EXHAUSTED, FOUND
from rumbo.engine.engine import compiled_engine
from rumbo.paths.kept.result import KeptResult
from rumbo.paths.result import Result
from rumbo.paths.strategy import Strategy
from rumbo.spaces.grid.searches.bucket_queue import BucketQueue
from rumbo.spaces.grid.searches.jumps import JumpSpace
from rumbo.spaces.grid.searches.steps import EXACT_TOTALS, StepSpace
from rumbo.spaces.grid.searches.whole_queue import MOST_ESTIMATE, MOST_SLOTS, WholeQueue, slots_for
from rumbo.spaces.kept_search import AStarAgenda, Query, QueryRunner


class GridResult(KeptResult):
    ways: bytes

    @cached_property
    def actions(self) -> list[str]:  # type: ignore[override]
        names = self.problem.grid.cells.neighbourhood.names
        return [names[way] for way in self.ways]


class GridQuery(Query):
    def __init__(self, space: StepSpace):
        engine, cells = compiled_engine(), space.cells
        super().__init__(space, _agenda_for(space))
        # Room for the longest path. Memory that is never written to is never taken.
        longest = math.prod(cells.shape) * space.keys_a_cell
        self.places, self.ways = engine.column("i4", len(cells.shape) * longest), engine.column("u1", longest)
        self.cost, self.length = engine.table(array("d", [0.0])), engine.table(array("q", [0]))

    def write_path(self) -> None:
        space, nodes = self.space, self.loop.nodes
        space.begin_paying()
        state = nodes.states[self.trail.pop()]
        self.write_place(0, space.cell_of(state))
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
        layer, row, column = self.space.ruler.coordinates(cell)
        if self.space.is_volume:
            self.places[3 * at], self.places[3 * at + 1], self.places[3 * at + 2] = (
                layer - 1,
                row - 1,
                column - 1,
            )
        else:
            self.places[2 * at], self.places[2 * at + 1] = row - 1, column - 1


class GridRunner(QueryRunner):
    query_class: Any = GridQuery

    def __init__(self, space: StepSpace, strategy: Strategy):
        query = self.query_class(space)
        super().__init__(query)
        self.strategy, self.integral, self.dimensions = strategy, space.integral, len(space.cells.shape)
        self.unpack = Struct("i" * self.dimensions).iter_unpack
        self.goals = space.goals.given.view() if space.several else None
        self.places, self.ways = query.places.view(), query.ways.view()
        self.cost, self.length = query.cost.view(), query.length.view()

    def answer(self, problem: Any, start: int, goal: Any, most: int | None = None) -> Result | None:
        """The result of one query, or None if it needs more than `most` nodes. `goal` may be a list."""
        result = object.__new__(GridResult)
        result.problem, result.strategy = problem, self.strategy
        if self.goals is not None:
            self.goals[: len(goal)] = array("i", goal)
            goal = len(goal)
        signal = self.run(start, goal, result, most)
        if signal == FOUND:
            cost, count = self.cost[0], self.length[0]
            result.path = list(self.unpack(self.places[: self.dimensions * count]))
            result.ways = self.ways[: count - 1].tobytes()
            result.cost = result.bound = int(cost) if self.integral and cost < EXACT_TOTALS else cost
        elif signal == EXHAUSTED:
            result.fail(problem.closest)
        else:
            return None
        return result


def _agenda_for(space: StepSpace) -> Callable[..., AStarAgenda]:
    cells, turn_cost = space.cells, space.trip.unit.turn_cost
    highest_estimate, highest_cost = sum(cells.shape) * cells.lowest, cells.whole_ceiling()
    if highest_cost == math.inf or space.trip.floor.neighbourhood.diagonal or turn_cost % 1:
        spread = 0.0
    else:
        spread, rise = 0.5 / (highest_estimate + 1), highest_cost + cells.lowest + turn_cost
        is_small = highest_estimate < MOST_ESTIMATE and slots_for(rise, highest_estimate) <= MOST_SLOTS
        if is_small and not isinstance(space, JumpSpace):
            return partial(WholeQueue, highest_rise=rise, highest_estimate=highest_estimate)
    return partial(BucketQueue, span=max(_usual_rise(space), 1e-290), spread=spread)


def _usual_rise(space: StepSpace) -> float:
    """The most that nearly all edges add to g + h."""
    if isinstance(space, JumpSpace):
        return 128 * space.lowest
    longest_step = 2 if space.is_volume else 1.5
    return longest_step * (space.cells.usual_high_cost() + space.lowest) + space.trip.unit.turn_cost
