"""A grid as the loops see it, one step at a time."""

from collections.abc import Iterator
from typing import Any

from rumbo.core.errors import ProblemError
from rumbo.core.types import Cost, Key, State
from rumbo.engine.bits import trailing_zeros
from rumbo.engine.containers import Index
from rumbo.engine.engine import Engine
from rumbo.engine.parts import Column, Fixed
from rumbo.paths.space.base import Route, Space
from rumbo.spaces.grid.directions import ROOT_THREE, ROOT_TWO, Cell
from rumbo.spaces.grid.floor import Floor
from rumbo.spaces.grid.neighbourhoods import SHIFTED
from rumbo.spaces.grid.searches.goals import MOST_ESTIMATED, OneGoal, SeveralGoals
from rumbo.spaces.grid.searches.rulers import Ruler, ruler_of
from rumbo.spaces.grid.unit import Unit
from rumbo.spaces.kept_search import DenseIndex

# A sum of whole costs that is this large may have been rounded, so it is reported as a float.
EXACT_TOTALS = 2.0**53
_QUICKLY_ZEROED = 1 << 21  # keys
_FIRST_THROUGH_A_CUBE = 18  # the first of the ways that go along all three axes
_FIRST_WAY = [0, *map(trailing_zeros, range(1, 256))]  # of each set of up to eight ways


class Trip:
    """What a space is asked to search, with the cells as numbers.

    `goals` is one cell, or a list in which each is once. A `kept` space will be aimed at other ends later.
    An `exact` one has the true √2 and √3 in its steps, and so equal paths may not tie.
    """

    def __init__(self, floor: Floor, unit: Unit, starts: list[int], goals: int | list[int]):
        self.floor, self.unit, self.starts, self.goals = floor, unit, starts, goals
        self.kept = self.exact = self.backward = False

    def turned_round(self) -> "Trip":
        if isinstance(self.goals, int):
            trip = Trip(self.floor, self.unit, [self.goals], self.starts[0])
        else:
            trip = Trip(self.floor, self.unit, self.goals, self.starts)
        trip.exact, trip.backward = self.exact, not self.backward
        return trip


class StepSpace(Space):
    """A state is a cell's number, and an action is a way."""

    state_kind = key_kind = "i4"
    cost_kind = estimate_kind = "f8"
    action_kind = "u1"
    undoable = True
    keys_a_cell = 1

    def __init__(self, engine: Engine, trip: Trip):
        floor, cells, ways = trip.floor, trip.floor.cells, trip.floor.neighbourhood
        floor.refresh()
        self.engine, self.trip, self.cells, self.version = engine, trip, cells, cells.version
        self.names, self.turn_round = ways.names, Fixed(ways.turn_round)
        self.key_count = len(cells.open) * self.keys_a_cell
        self.dense = engine.compiled and (trip.kept or self.key_count <= _QUICKLY_ZEROED)
        self.hexagonal, self.is_volume, self.straight_count = (
            ways.hexagonal,
            cells.is_volume,
            ways.straight_count,
        )
        # In the interpreter, a call for each step would take a tenth of a search's time.
        self.looks_up_ways = not engine.compiled and ways.count <= 8
        self.wrap, self.uniform, self.backward = cells.wrap, cells.uniform, trip.backward
        self.moves_at, self.offsets = engine.table(floor.moves), engine.table(floor.offsets)
        self.costs = None if self.uniform else engine.table(cells.costs)
        self.lowest = cells.lowest
        self.lengths = engine.table(ways.lengths if trip.exact else ways.short_lengths)
        self.integral = int(cells.whole and not ways.diagonal)
        self.many_ties = self.uniform or bool(self.integral)
        self.even = self.uniform and not ways.diagonal
        self.straight = self.slanted = self.steep = 0.0
        self.ruler = self.make_ruler()
        self.several = isinstance(trip.goals, list)
        self.one_goal = not self.several
        if isinstance(trip.goals, int):
            self.goals: Any = OneGoal(self.ruler)
            self.informed = True
            self.aim(0, trip.goals)
        else:
            self.goals = SeveralGoals(engine, self.ruler, len(cells.open), None if trip.kept else trip.goals)
            self.informed = trip.kept or 0 < len(trip.goals) <= MOST_ESTIMATED
            self.aim(0, 0 if trip.kept else len(trip.goals))

    def make_ruler(self) -> Ruler:
        return ruler_of(self.cells)

    def aim(self, start: int, goal: int) -> int:
        """Take the goal, or the number of goals if there are several, and give the start's state."""
        self.goals.aim(goal)
        return self.state_at(start)

    def state_at(self, cell: int) -> int:
        """The state of a path that begins at the cell."""
        return cell

    def cell_of(self, state: State) -> Any:
        return state

    def starts(self) -> list[Any]:
        return list(map(self.state_at, self.trip.starts))

    def edges(self, state: State) -> Iterator[tuple[Any, Any, Any]]:
        ways = self.moves_at[state]
        first_offset = 0
        if self.hexagonal:  # The six offsets of a shifted line follow those of a line that is in place.
            first_offset, ways = 6 * (ways >> SHIFTED), ways & ~(1 << SHIFTED)
        while ways:
            way = _FIRST_WAY[ways] if self.looks_up_ways else trailing_zeros(ways)
            ways &= ways - 1
            child = state + self.offsets[first_offset + way]
            if self.wrap:
                child = self.ruler.wrapped(child)
            cost = self.cost_of(state if self.backward else child) * self.lengths[way]
            yield child, cost, way ^ self.turn_round if self.backward else way

    def cost_of(self, cell: int) -> float:
        return self.lowest if self.uniform else self.costs[cell]  # type: ignore[index]

    def is_goal(self, state: State, key: Key) -> bool:
        return self.goals.holds(self.cell_of(state))

    def estimate(self, state: State) -> Cost:
        """The cost if there were no walls, and every cell were of the cheapest."""
        return self.goals.distance(self.cell_of(state)) * self.lowest

    # A path's cost is added up again with the true √2 and √3.

    def passed(self, parent: Any, way: int, state: State) -> Iterator[int]:
        """The cells that an edge enters."""
        yield self.cell_of(state)

    def begin_paying(self) -> None:
        self.straight = self.slanted = self.steep = 0.0

    def pay(self, cell: int, way: int) -> None:
        if way < self.straight_count:
            self.straight += self.cost_of(cell)
        elif self.is_volume and way >= _FIRST_THROUGH_A_CUBE:
            self.steep += self.cost_of(cell)
        else:
            self.slanted += self.cost_of(cell)

    def paid(self) -> float:
        return self.straight + ROOT_TWO * self.slanted + ROOT_THREE * self.steep

    # Called from Python

    def narrate(self, route: Route) -> Route:
        if self.backward:
            return super().narrate(route)
        self.begin_paying()
        cells, ways, costs = [self.cell_of(route.states[0])], [], [0.0]
        for parent, way, state in zip(route.states, route.actions, route.states[1:], strict=False):
            for cell in self.passed(parent, way, state):
                self.pay(cell, way)
                cells.append(cell)
                ways.append(way)
                costs.append(self.paid())
        return Route(
            list(map(self.cells.place, cells)),
            [self.names[way] for way in ways],
            list(map(self.decode_cost, costs)),
            list(map(self.decode_cost, self.estimates_along(route, cells))),
        )

    def estimates_along(self, route: Route, cells: list[int]) -> list[Any]:
        return route.estimates

    def decode(self, state: State) -> Cell:
        return self.cells.place(self.cell_of(state))

    def decode_action(self, action: Any, state: State, child: State) -> Any:
        return self.names[action]

    def decode_cost(self, cost: Any) -> Any:
        return int(cost) if self.integral and cost is not None and abs(cost) < EXACT_TOTALS else cost

    def told_edges(self, cell: Cell, number: int) -> list[tuple[Cell, Any, Any]]:
        """The edges of a cell of the user's, whose number this is, in the user's terms."""
        state = self.state_at(number)
        self.expand(state)
        return [
            (self.decode(child), self.decode_cost(cost), self.decode_action(action, state, child))
            for child, cost, action in self.edges(state)
        ]

    def index(self, engine: Engine, keys: Column) -> Index:
        return DenseIndex(engine, keys, self.key_count) if self.dense else engine.index(keys)

    def backwards(self) -> "StepSpace":
        return type(self)(self.engine, self.trip.turned_round())

    def audit(self) -> None:
        if self.cells.version != self.version:
            raise ProblemError("the grid was changed in the middle of a search: begin a new one")
