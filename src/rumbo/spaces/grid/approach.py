"""The way to a goal, or if it is on a wall or walled off, to the nearest cell that can be reached."""

import math
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from rumbo.core.limits import Limits
from rumbo.core.pickles import pickled_in
from rumbo.paths.problem import Problem
from rumbo.paths.result import Result
from rumbo.paths.search import search
from rumbo.spaces.grid.cells import Cells
from rumbo.spaces.grid.directions import Cell
from rumbo.spaces.grid.floor import Floor
from rumbo.spaces.grid.problem import GridProblem, NearestProblem, goal_numbers
from rumbo.spaces.grid.searches.steps import Trip
from rumbo.spaces.grid.unit import Unit

if TYPE_CHECKING:
    from rumbo.spaces.grid.grid import Grid


@pickled_in("rumbo.stored")
class ApproachProblem(GridProblem):
    """`wanted` are the cells that were asked for. `goals` are the reachable cells nearest to them, as of now."""

    def __init__(self, grid: "Grid", start: Any, wanted: Iterable[Any], unit: Unit):
        self.grid, self._start = grid, grid.number(start, "start")
        self._take(unit)
        self.starts = [self._cell(start, "start")]
        self.wanted = list(map(grid.cells.place, goal_numbers(grid, wanted)))
        self._settled: tuple[int, GridProblem] | None = None

    def __reduce__(self) -> tuple[Any, ...]:
        return ApproachProblem, (self.grid, self.start, self.wanted, self.unit)

    @property
    def goals(self) -> list[Cell]:  # type: ignore[override]
        return self._ordinary().goals

    @property
    def _ends(self) -> tuple[int, Any]:  # type: ignore[override]
        return self._ordinary()._ends

    def shortcut(self, compile: bool = False, most: int | None = None) -> Result | None:
        result = None if self._is_settled() else self._settle(compile)
        if result is None:
            result = self._ordinary().shortcut(compile)
        if result is not None:
            result.problem = self
        return result

    def shortcut_within(self, limits: Limits) -> Result | None:
        return None

    def _is_settled(self) -> bool:
        return self._settled is not None and self._settled[0] == self.grid.cells.version

    def _ordinary(self) -> GridProblem:
        """The problem with goals that can be reached."""
        if not self._is_settled():
            self._settle(False)
        assert self._settled is not None
        return self._settled[1]

    def _settle(self, compile: bool) -> Result | None:
        """Choose the goals. The nearest open cells can usually be reached, and then this gives the way there."""
        version, floor = self.grid.cells.version, self.grid.floor_of(self.unit)
        floor.require_room(self._start, "start")
        fitting = [cell for cell in self.wanted if floor.open[floor.cells.number(*cell)]]
        problem = self._to(fitting or _nearest(floor.cells, _open_cells(floor), self.wanted))
        result = search(problem, compile=True) if compile else search(problem)
        if not result:
            problem = self._to(_nearest(floor.cells, self._reachable(floor), self.wanted))
        self._settled = version, problem
        return result or None

    def _to(self, goals: list[Cell]) -> GridProblem:
        if len(goals) == 1:
            return GridProblem(self.grid, self.start, goals[0], self.unit)
        return NearestProblem(self.grid, self.start, goals, self.unit)

    def _reachable(self, floor: Floor) -> Any:
        from rumbo.spaces.grid.field import Field

        # Every step can be taken back, so the cells that reach the start are those that it reaches.
        return Field(Trip(floor, self.unit, [], [self._start])).costs < math.inf

    def _from(self, start: Any) -> Problem:
        return ApproachProblem(self.grid, start, self.wanted, self.unit)

    def _between(self, start: Any, goal: Any, goals: Any) -> Problem:
        return ApproachProblem(self.grid, start, [goal] if goals is None else goals, self.unit)


def _open_cells(floor: Floor) -> Any:
    from rumbo.spaces.grid.arrays import inside

    return inside(floor.cells.shape, floor.open)


def _nearest(cells: Cells, allowed: Any, wanted: list[Cell]) -> list[Cell]:
    """Those of the allowed cells that lie nearest to any wanted one, in a straight line between centres."""
    found = [_nearest_to(cells, allowed, cell) for cell in wanted]
    least = min((far for far, _ in found), default=0)
    return [cell for far, some in found if far == least for cell in some]


def _nearest_to(cells: Cells, allowed: Any, cell: Cell) -> tuple[float, list[Cell]]:
    """The squared distance, and the cells at it. It looks in ever wider boxes, so a near cell is found quickly."""
    import numpy as np

    reach = 2
    while True:
        spans = []
        for at, side in zip(cell, cells.shape, strict=True):
            first, last = (at - (side + 1) // 2, at + (side + 1) // 2) if cells.wrap else (0, side - 1)
            spans.append(np.arange(max(at - reach, first), min(at + reach, last) + 1))
        box = allowed[np.ix_(*(span % side for span, side in zip(spans, cells.shape, strict=True)))]
        places = [span[inner] for span, inner in zip(spans, box.nonzero(), strict=True)]
        squares = cells.neighbourhood.squared_distance(cell, places)
        # Lines of hexagons are less than 1 apart, so a cell outside the box is surely only this far away.
        if len(squares) and (squares.min() <= 0.75 * reach**2 or reach >= max(cells.shape)):
            nearest = np.column_stack(places)[squares == squares.min()] % cells.shape
            return float(squares.min()), list(map(tuple, nearest.tolist()))
        reach *= 2
