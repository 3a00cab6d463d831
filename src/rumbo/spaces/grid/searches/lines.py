"""Paths at any angle: straight lines between the centres of cells that see each other."""

import math
from array import array
from collections.abc import Iterator
from itertools import accumulate, pairwise, product
from typing import Any

from rumbo.core.errors import ProblemError
from rumbo.core.types import State
from rumbo.engine.engine import NEVER, Engine
from rumbo.paths.space.base import Route
from rumbo.spaces.grid.directions import GRAINS, Cell
from rumbo.spaces.grid.searches.rulers import Position, Ruler, StraightRuler
from rumbo.spaces.grid.searches.steps import StepSpace, Trip

MOST_CELLS = 1 << 14  # for a search that tries every line; its time grows with their square


class LineSpace(StepSpace):
    """The visibility graph: an edge leads from a cell to every cell that it sees."""

    action_kind = None  # type: ignore[assignment]

    def __init__(self, engine: Engine, trip: Trip):
        super().__init__(engine, trip)
        self.integral, self.even, self.many_ties, self.exact = 0, False, False, trip.exact
        self.is_too_large = math.prod(self.cells.shape) > MOST_CELLS
        self.open = engine.table(trip.floor.open)
        steps = [(0, *step)[-3:] for step in trip.floor.neighbourhood.steps]
        ways = (steps.index(step) if step in steps else 0 for step in product((-1, 0, 1), repeat=3))
        self.way_of = engine.table(array("q", ways))
        """The way of a step, at 13 + 9 * layers + 3 * rows + columns."""

    def make_ruler(self) -> Ruler:
        return StraightRuler(self.cells)

    def expand(self, state: State) -> None:
        if self.is_too_large:
            raise self.too_large()

    def too_large(self) -> ProblemError:
        return ProblemError(
            f"with any_angle, this search tries the line between every two cells, which is done on at most "
            f"{MOST_CELLS:,} cells; on a larger grid, use `search` with no strategy"
        )

    def edges(self, state: State) -> Iterator[tuple[Any, Any, Any]]:
        here = self.ruler.coordinates(state)
        for cell in range(len(self.open)):
            if self.open[cell] and cell != state:
                there = self.ruler.coordinates(cell)
                if self.sees(state, here, there):
                    yield cell, self.line_cost(here, there), 0

    def line_cost(self, here: Position, there: Position) -> float:
        """The length is rounded up, so that breaking a line in two never makes it cheaper."""
        length = self.ruler.between(here, there)
        return (length if self.exact else math.ceil(length * GRAINS) / GRAINS) * self.lowest

    def sees(self, cell: int, here: Position, there: Position) -> bool:
        """Whether the line from the cell, which lies `here`, makes only steps that the floor has.

        The line is followed from one boundary between cells to the next. Times are scaled to whole numbers,
        so it is known exactly when it crosses two boundaries at once, which is a diagonal step.
        """
        deep, down, right = there[0] - here[0], there[1] - here[1], there[2] - here[2]
        end = 2 * max(abs(deep), 1) * max(abs(down), 1) * max(abs(right), 1)
        layer_time, layer_pace, layer_code = self.crossings(deep, end, 9)
        row_time, row_pace, row_code = self.crossings(down, end, 3)
        column_time, column_pace, column_code = self.crossings(right, end, 1)
        while True:
            time, code = min(row_time, column_time), 13
            if self.is_volume and layer_time <= time:
                time, code, layer_time = layer_time, code + layer_code, layer_time + layer_pace
            if time > end:
                return True
            crosses_row, crosses_column = int(row_time == time), int(column_time == time)
            row_time += crosses_row * row_pace
            column_time += crosses_column * column_pace
            way = self.way_of[code + crosses_row * row_code + crosses_column * column_code]
            if not self.moves_at[cell] >> way & 1:
                return False
            cell += self.offsets[way]

    def crossings(self, change: int, end: int, weight: int) -> tuple[int, int, int]:
        """For one axis: when the first boundary is crossed, the time between two, and its part in `way_of`."""
        if change == 0:
            return NEVER, 0, 0
        pace = end // abs(change)
        return pace >> 1, pace, weight if change > 0 else -weight

    # Called from Python

    def narrate(self, route: Route) -> Route:
        corners = self.corners(route.states)
        cells = list(map(self.cells.place, corners))
        costs = [length * self.lowest for length in lengths_along(cells)]
        actions = changes_along(cells[::-1])[::-1] if self.backward else changes_along(cells)
        return Route(cells, actions, costs, [self.estimate(self.state_at(cell)) for cell in corners])

    def corners(self, states: list[Any]) -> list[int]:
        """The cells at which the path of these states begins, bends and ends."""
        return states

    def decode_action(self, action: Any, state: State, child: State) -> Any:
        ends = [self.decode(state), self.decode(child)]
        return changes_along(ends[::-1] if self.backward else ends)[0]


def changes_along(cells: list[Cell]) -> list[Cell]:
    """The actions of a path of lines: how far each goes along each axis."""
    return [tuple(b - a for a, b in zip(*line, strict=True)) for line in pairwise(cells)]


def lengths_along(cells: list[Cell]) -> list[float]:
    """The length of a path of lines, up to each of its cells."""
    return list(accumulate((math.dist(*line) for line in pairwise(cells)), initial=0.0))
