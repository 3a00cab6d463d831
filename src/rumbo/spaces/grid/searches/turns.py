"""A grid on which each change of heading costs something, so that a state is a cell and a heading."""

from collections.abc import Hashable, Iterator
from typing import Any

from rumbo.core.pickles import pickled_in
from rumbo.core.types import State
from rumbo.engine.engine import Engine
from rumbo.engine.parts import Fixed
from rumbo.paths.problem import Problem
from rumbo.paths.space.base import Route
from rumbo.spaces.grid.directions import Cell
from rumbo.spaces.grid.searches.steps import StepSpace, Trip


@pickled_in("rumbo.stored")
class HeadedCell(tuple[int, ...]):
    """A cell like any other, which also knows the way by which a path entered it, so that the path can go on."""

    way: int


def with_headings(problem: Problem) -> Problem:
    """A problem of ordinary functions whose cells have headings, which must not count as one state."""
    ends = {} if problem.goals is None else {"is_goal": frozenset(problem.goals).__contains__}
    return problem.replace(key=_cell_and_heading, heuristic=problem.heuristic, **ends)


def _cell_and_heading(cell: Cell) -> Hashable:
    return tuple(cell), getattr(cell, "way", None)


class TurnSpace(StepSpace):
    """A state is a cell's number times the number of headings, plus the way by which it was entered.

    The last heading is that of a start, from which no first step counts as a turn.
    """

    state_kind = key_kind = "i8"
    undoable = False
    decodes_alike = True

    def __init__(self, engine: Engine, trip: Trip):
        self.at_start = Fixed(trip.floor.neighbourhood.count)
        self.keys_a_cell = Fixed(self.at_start + 1)
        super().__init__(engine, trip)
        self.turn_cost = float(trip.unit.turn_cost)
        self.integral = int(self.integral and isinstance(trip.unit.turn_cost, int))
        self.even = self.one_goal = False
        self.turns = self.heading = 0

    def state_at(self, cell: int) -> int:
        return cell * self.keys_a_cell + self.at_start

    def cell_of(self, state: State) -> Any:
        return state // self.keys_a_cell

    def starts(self) -> list[Any]:
        if not self.backward:
            return super().starts()
        headings = range(self.keys_a_cell)  # A path may reach its goal by any way.
        return [cell * self.keys_a_cell + heading for cell in self.trip.starts for heading in headings]

    def edges(self, state: State) -> Iterator[tuple[Any, Any, Any]]:
        cell = self.cell_of(state)
        heading = state - cell * self.keys_a_cell
        for other, cost, way in super().edges(cell):
            if not self.backward:
                yield other * self.keys_a_cell + way, cost + self.turn_cost * self.is_turn(heading, way), way
            elif way == heading:
                for before in range(self.keys_a_cell):
                    turning = self.turn_cost * self.is_turn(before, way)
                    yield other * self.keys_a_cell + before, cost + turning, way

    def is_turn(self, heading: int, way: int) -> int:
        return int(heading != way and heading != self.at_start)

    def begin_paying(self) -> None:
        super().begin_paying()
        self.turns, self.heading = 0, self.at_start + 0

    def pay(self, cell: int, way: int) -> None:
        super().pay(cell, way)
        self.turns += self.is_turn(self.heading, way)
        self.heading = way

    def paid(self) -> float:
        return super().paid() + self.turns * self.turn_cost

    def narrate(self, route: Route) -> Route:
        told, last = super().narrate(route), route.states[-1]
        if not self.backward and not self.is_goal(last, last):  # A search from both ends goes on from here.
            told.states[-1] = self.headed(last)
        return told

    def headed(self, state: int) -> Cell:
        if state % self.keys_a_cell == self.at_start:
            return self.decode(state)
        cell = HeadedCell(self.decode(state))
        cell.way = state % self.keys_a_cell
        return cell

    def told_edges(self, cell: Cell, number: int) -> list[tuple[Cell, Any, Any]]:
        state = number * self.keys_a_cell + getattr(cell, "way", self.at_start)
        return [
            (self.headed(child), self.decode_cost(cost), self.names[way])
            for child, cost, way in self.edges(state)
        ]
