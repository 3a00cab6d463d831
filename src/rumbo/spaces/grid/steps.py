"""A grid as the loops see it, one step at a time."""

import math
from array import array
from collections.abc import Iterator
from copy import copy
from typing import Any

from rumbo.core.errors import ProblemError
from rumbo.core.types import Cost, Key, State
from rumbo.engine.bits import trailing_zeros
from rumbo.engine.containers import Index
from rumbo.engine.engine import Engine
from rumbo.engine.parts import Column
from rumbo.paths.space.base import Route, Space
from rumbo.spaces.grid.cells import Cells
from rumbo.spaces.grid.directions import FIRST_DIAGONAL, NAMES, ROOT_TWO, SHORT_ROOT_TWO, TURN_ROUND, Cell
from rumbo.spaces.kept_search import DenseIndex

_QUICKLY_ZEROED = 1 << 21  # cells


class StepSpace(Space):
    """A state is a cell's number, and an action is a way. `kept` says that it will serve many queries."""

    state_kind = key_kind = "i4"
    cost_kind = estimate_kind = "f8"
    action_kind = "u1"
    informed = one_goal = undoable = True

    def __init__(self, engine: Engine, cells: Cells, start: int, goal: int, kept: bool = False):
        cells.refresh()
        self.cells, self.version = cells, cells.version
        self.dense = engine.compiled and (kept or len(cells.open) <= _QUICKLY_ZEROED)
        self.rows, self.columns, self.stride = cells.rows, cells.columns, cells.stride
        self.wrap, self.uniform, self.backward = cells.wrap, cells.uniform, False
        self.moves_at, self.offsets = engine.table(cells.moves), engine.table(cells.offsets)
        self.costs = None if self.uniform else engine.table(cells.costs)
        self.lowest = cells.lowest
        self.lengths = engine.table(array("d", [1.0] * 4 + [SHORT_ROOT_TWO] * 4))
        self.saving = 2 - SHORT_ROOT_TWO if cells.diagonal else 0.0  # of a diagonal step, on two straight
        self.integral = int(cells.whole and not cells.diagonal)
        self.many_ties = self.uniform or bool(self.integral)
        if self.uniform and not cells.diagonal:
            self.even = True
        self.straight = self.slanted = 0.0
        self.start = start
        self.aim(start, goal)

    def aim(self, start: int, goal: int) -> int:
        self.goal = goal
        self.goal_row = goal // self.stride
        self.goal_column = goal - self.goal_row * self.stride
        return start

    def starts(self) -> list[Any]:
        return [self.start]

    def edges(self, state: State) -> Iterator[tuple[Any, Any, Any]]:
        ways = self.moves_at[state]
        while ways:
            way = trailing_zeros(ways)
            ways &= ways - 1
            child = self.beside(state, way)
            cost = self.cost_of(state if self.backward else child) * self.lengths[way]
            yield child, cost, way ^ TURN_ROUND if self.backward else way

    def beside(self, cell: int, way: int) -> int:
        cell += self.offsets[way]
        if self.wrap:
            row = cell // self.stride
            column = cell - row * self.stride
            cell += self.rows * self.stride * (int(row == 0) - int(row > self.rows))
            cell += self.columns * (int(column == 0) - int(column > self.columns))
        return cell

    def cost_of(self, cell: int) -> float:
        return self.lowest if self.uniform else self.costs[cell]  # type: ignore[index]

    def is_goal(self, state: State, key: Key) -> bool:
        return key == self.goal

    def estimate(self, state: State) -> Cost:
        """The cost if there were no walls, and every cell were of the cheapest."""
        cell = self.key(state)
        row = cell // self.stride
        down, right = abs(row - self.goal_row), abs(cell - row * self.stride - self.goal_column)
        if self.wrap:
            down, right = min(down, self.rows - down), min(right, self.columns - right)
        return (down + right - self.saving * min(down, right)) * self.lowest

    # A path's cost is added up again with the true √2.

    def passed(self, parent: Any, way: int, state: State) -> Iterator[int]:
        """The cells that an edge enters."""
        yield state

    def pay(self, cell: int, way: int) -> None:
        if way < FIRST_DIAGONAL:
            self.straight += self.cost_of(cell)
        else:
            self.slanted += self.cost_of(cell)

    def paid(self) -> float:
        return self.straight + ROOT_TWO * self.slanted

    # Called from Python

    def narrate(self, route: Route) -> Route:
        if self.backward:
            return super().narrate(route)
        self.straight = self.slanted = 0.0
        first = self.key(route.states[0])
        cells, ways, costs = [first], [], [0.0]
        for parent, way, state in zip(route.states, route.actions, route.states[1:], strict=False):
            for cell in self.passed(parent, way, state):
                self.pay(cell, way)
                cells.append(cell)
                ways.append(way)
                costs.append(self.paid())
        return Route(
            list(map(self.cells.place, cells)),
            [NAMES[way] for way in ways],
            list(map(self.decode_cost, costs)),
            list(map(self.decode_cost, self.estimates_along(route, cells))),
        )

    def estimates_along(self, route: Route, cells: list[int]) -> list[Any]:
        return route.estimates

    def decode(self, state: State) -> Cell:
        return self.cells.place(self.key(state))

    def decode_action(self, action: Any, state: State, child: State) -> str:
        return NAMES[action]

    def decode_cost(self, cost: Any) -> Any:
        return int(cost) if self.integral and cost not in (None, math.inf) else cost

    def index(self, engine: Engine, keys: Column) -> Index:
        return DenseIndex(engine, keys, len(self.cells.open)) if self.dense else engine.index(keys)

    def backwards(self) -> Space:
        turned = copy(self)
        turned.start, turned.backward = turned.aim(self.goal, self.start), not self.backward
        return turned

    def audit(self) -> None:
        if self.cells.version != self.version:
            raise ProblemError("the grid was changed in the middle of a search: begin a new one")
