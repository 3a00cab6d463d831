"""Jump point search, after Harabor and Grastien: A* on a uniform grid, with long runs as its edges.

Of the equally cheap paths it follows only those that go diagonally as early as they can; with 4 neighbours,
vertically. Such a path turns only at a corner, so no other cell needs to wait in the agenda.
"""

from array import array
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cache
from typing import Any

from rumbo.core.pickles import pickled_in
from rumbo.core.status import EXHAUSTED
from rumbo.core.types import State
from rumbo.engine.bits import trailing_zeros
from rumbo.engine.engine import Engine
from rumbo.paths.best_first.procedure import AgendaProcedure
from rumbo.paths.run.procedure import Procedure
from rumbo.paths.run.setup import Setup
from rumbo.paths.space.base import Route
from rumbo.paths.strategies import AStar
from rumbo.paths.strategy import Properties, Strategy
from rumbo.spaces.grid.directions import DOWN, FIRST_DIAGONAL, LEFT, RIGHT, STEPS, UP, sides, way_of
from rumbo.spaces.grid.searches.steps import StepSpace, Trip
from rumbo.spaces.kept_search import a_star_loop

_AT_START = 8  # in place of the way by which a cell was reached
_ALL_OPEN = 255
_REACH = 256  # a jump ends after about so many cells, so that a short query never crosses a huge empty map


@pickled_in("rumbo.stored")
@dataclass(frozen=True)
class JumpPoints(Strategy):
    """A* on the jump points of a uniform grid. The path has every cell; the counts are of jump points."""

    name = "jps"

    @property
    def properties(self) -> Properties:
        return AStar().properties

    def procedure(self, setup: Setup) -> Procedure:
        space: Any = setup.space
        if (
            type(space) is not StepSpace
            or not space.trip.floor.can_jump
            or space.backward
            or setup.max_depth is not None
            or setup.every
        ):
            return AStar().procedure(setup)
        setup = replace(setup, space=JumpSpace(setup.engine, space.trip))
        return _Jumping(setup, a_star_loop(setup), "order")


class _Jumping(AgendaProcedure):
    def closest(self, heuristic: Callable[[Any], Any] | None) -> Any:
        # The cell nearest to the goal is seldom a jump point.
        return (
            self.setup.problem.closest
            if self.signal == EXHAUSTED and not self.cut_by()
            else super().closest(heuristic)
        )


class JumpSpace(StepSpace):
    """A state is a cell's number times 16, plus the way by which it was reached."""

    state_kind = "i8"
    keyed = True
    undoable = False

    def __init__(self, engine: Engine, trip: Trip):
        cells, stops = trip.floor.cells, trip.floor.stops()
        self.open, self.stride = engine.table(trip.floor.open), cells.stride
        self.stops = engine.table(memoryview(stops.bits).cast("q"))
        self.origins, self.shifts = engine.table(stops.origins), engine.table(stops.shifts)
        self.row_pitches = engine.table(stops.row_pitches)
        self.column_pitches = engine.table(stops.column_pitches)
        self.goal_places = engine.column("i8", 4)
        self.onward = engine.table(_onward_ways(cells.diagonal))
        self.flanks = engine.table(_flanks(cells.diagonal))
        self.cuts_corners = stops.cuts_corners
        if isinstance(
            trip.goals, list
        ):  # Several goals have boards of their own, which stop a run as corners do.
            boards = bytearray(len(stops.bits))
            self.goal_bytes, self.goal_stops = (
                engine.table(boards),
                engine.table(memoryview(boards).cast("q")),
            )
        super().__init__(engine, trip)
        self.even = self.many_ties = False

    def aim(self, start: int, goal: int) -> int:
        if self.several:
            self.flip_goal_stops()
        self.goals.aim(goal)
        if self.several:
            self.flip_goal_stops()
        else:
            for way in range(4):
                self.goal_places[way] = self.place_on(way, self.goals.row, self.goals.column)
        return self.state_at(start)

    def flip_goal_stops(self) -> None:
        """Set the bits of the goals on their boards, or clear them if they are set."""
        for at in range(len(self.goals.cells)):
            _, row, column = self.ruler.coordinates(self.goals.cells[at])
            for way in range(4):
                place = self.place_on(way, row, column)
                self.goal_bytes[place >> 3] ^= 1 << (place & 7)

    def state_at(self, cell: int) -> int:
        return cell << 4 | _AT_START

    def cell_of(self, state: State) -> Any:
        return state >> 4

    def key(self, state: State) -> Any:
        return state >> 4

    def edges(self, state: State) -> Iterator[tuple[Any, Any, Any]]:
        cell, came = state >> 4, state & 15
        row = cell // self.stride
        column = cell - row * self.stride
        ways = self.moves_at[cell]
        if came != _AT_START:
            ways &= self.onward[came << 8 | self.moves_at[cell - self.offsets[came]]]
        while ways:
            way = trailing_zeros(ways)
            ways &= ways - 1
            if self.flanks[2 * way] < 0:
                length = self.run(cell, way, self.place_on(way, row, column))
            else:
                length = self.sweep(cell, way, row, column)
            if length:
                child = cell + length * self.offsets[way]
                yield child << 4 | way, length * self.lengths[way] * self.lowest, way

    def place_on(self, way: int, row: int, column: int) -> int:
        return self.origins[way] + row * self.row_pitches[way] + column * self.column_pitches[way]

    def run(self, cell: int, way: int, place: int) -> int:
        """The number of steps straight on to the goal or to a corner, or 0 if a wall comes first."""
        ahead = place + 1
        word = self.stops[ahead >> 6]
        if self.several:
            word |= self.goal_stops[ahead >> 6]
        word >>= ahead & 63
        while word == 0:
            ahead = (ahead | 63) + 1
            word = self.stops[ahead >> 6] | int(ahead - place > _REACH)
            if self.several:
                word |= self.goal_stops[ahead >> 6]
        length = ahead - place + trailing_zeros(word)
        if not self.several:
            to_goal = self.goal_places[way] - place
            if 0 < to_goal <= length:
                return to_goal
        return length * self.open[cell + length * self.offsets[way]]

    def sweep(self, cell: int, way: int, row: int, column: int) -> int:
        """The number of steps to the first cell from which a sideways `run` finds something, or 0 if none does."""
        one, other = self.flanks[2 * way], self.flanks[2 * way + 1]
        one_place, other_place = self.place_on(one, row, column), self.place_on(other, row, column)
        length = 0
        while self.moves_at[cell] >> way & 1:
            behind = cell
            cell += self.offsets[way]
            one_place += self.shifts[8 * one + way]
            other_place += self.shifts[8 * other + way]
            length += 1
            if (
                self.goals.holds(cell)
                or length == _REACH
                or (self.cuts_corners and self.turns(behind, way, cell))
            ):
                return length
            if self.run(cell, one, one_place) or self.run(cell, other, other_place):
                return length
        return 0

    def turns(self, behind: int, way: int, cell: int) -> bool:
        """Whether a wall makes a turn necessary here that a path on open ground would not take."""
        extra = self.onward[way << 8 | self.moves_at[behind]] ^ self.onward[way << 8 | _ALL_OPEN]
        return extra & self.moves_at[cell] != 0

    def passed(self, parent: Any, way: int, state: State) -> Iterator[int]:
        cell = parent >> 4
        while cell != state >> 4:
            cell += self.offsets[way]
            yield cell

    def estimates_along(self, route: Route, cells: list[int]) -> list[Any]:
        return [self.estimate(cell << 4) for cell in cells]


@cache
def _flanks(diagonal: bool) -> "array[int]":
    """For each way, the two ways that `sweep` runs along at each step. Both are -1 for a way that just runs."""
    pairs = [(LEFT, RIGHT) if way in (UP, DOWN) and not diagonal else (-1, -1) for way in range(4)]
    pairs += map(sides, range(FIRST_DIAGONAL, 8))
    return array("q", [way for pair in pairs for way in pair])


@cache
def _onward_ways(diagonal: bool) -> bytes:
    """A table of the ways to go on after a step.

    Its index is `256 * way + moves`, with the way of the step and the moves of the cell that it left.
    """
    return b"".join(bytes(map(_onward_rule(way, diagonal), range(256))) for way in range(8))


def _onward_rule(way: int, diagonal: bool) -> Callable[[int], int]:
    """A function from the moves of the cell behind to the ways in which a path goes on.

    A path keeps its way or takes one of that way's flanks. It also turns to where the cell behind could not go.
    """
    down, right = STEPS[way]
    always = 1 << way | sum(1 << flank for flank in _flanks(diagonal)[2 * way : 2 * way + 2] if flank >= 0)
    if way >= FIRST_DIAGONAL:
        turns = {way_of(down, 0): 1 << way_of(down, -right), way_of(0, right): 1 << way_of(-down, right)}
    else:
        turns = {}
        for sign in (1, -1):
            side, slant = way_of(sign * right, sign * down), way_of(down + sign * right, right + sign * down)
            turns[slant if diagonal else side] = 1 << side | 1 << slant
    return lambda moves: always | sum(turn for needed, turn in turns.items() if not moves >> needed & 1)
