"""The way to a goal, or if it is on a wall or walled off, to the nearest cell that can be reached."""

import math
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from rumbo.core.limits import Limits
from rumbo.core.pickles import pickled_in
from rumbo.paths.options import Options
from rumbo.paths.problem import Problem
from rumbo.paths.result import Result
from rumbo.paths.search import Search, search
from rumbo.paths.strategy import Strategy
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
        result = None
        if not self._is_settled():
            hope = self._hope()
            result = search(hope, compile=True) if compile else search(hope)
            self._settle(hope, result, compile or None)
        result = result or self._ordinary().shortcut(compile)
        if result is not None:
            result.problem = self
        return result

    def shortcut_within(self, limits: Limits) -> Result | None:
        return None

    def prepared_for(self, strategy: Strategy, options: Options) -> Problem:
        if self._is_settled():
            return self
        return self._after(Search(self._hope(), compile=options.compile), options)

    def _after(self, probe: Search, options: Options) -> Problem:
        """This problem, settled by the search for its `_hope`; or a stand-in, if a limit stops that search."""
        result = probe.run(
            max_expansions=options.max_expansions,
            max_seconds=options.max_seconds,
            max_memory=options.max_memory,
        )
        if result.status == "limit":
            return _HeldUp(self, probe, result.reason)
        self._settle(probe.problem, result, options.compile)
        return self

    def _is_settled(self) -> bool:
        return self._settled is not None and self._settled[0] == self.grid.cells.version

    def _ordinary(self) -> GridProblem:
        """The problem with goals that can be reached."""
        if not self._is_settled():
            hope = self._hope()
            self._settle(hope, search(hope), None)
        assert self._settled is not None
        return self._settled[1]

    def _hope(self) -> GridProblem:
        """The way to the nearest cells at which the unit fits. They can usually be reached."""
        floor = self.grid.floor_of(self.unit)
        floor.require_room(self._start, "start")
        fitting = [cell for cell in self.wanted if floor.open[floor.cells.number(*cell)]]
        return self._to(fitting or _nearest(floor.cells, _open_cells(floor), self.wanted))

    def _settle(self, hope: Any, result: Result, compile: bool | None) -> None:
        """Choose the goals, given the result of the search for `hope`."""
        cells = self.grid.cells
        problem = hope if result else self._to(_nearest(cells, self._reachable(compile), self.wanted))
        self._settled = cells.version, problem

    def _to(self, goals: list[Cell]) -> GridProblem:
        if len(goals) == 1:
            return GridProblem(self.grid, self.start, goals[0], self.unit)
        return NearestProblem(self.grid, self.start, goals, self.unit)

    def _reachable(self, compile: bool | None) -> Any:
        from rumbo.spaces.grid.field import Field

        # Every step can be taken back, so the cells that reach the start are those that it reaches.
        trip = Trip(self.grid.floor_of(self.unit), self.unit, [], [self._start])
        return Field(trip, compile).costs < math.inf

    def _from(self, start: Any) -> Problem:
        return ApproachProblem(self.grid, start, self.wanted, self.unit)

    def _between(self, start: Any, goal: Any, goals: Any) -> Problem:
        return ApproachProblem(self.grid, start, [goal] if goals is None else goals, self.unit)


class _HeldUp(ApproachProblem):
    """Stands for a problem whose goals were still being chosen at a limit. A search that goes on resumes that."""

    def __init__(self, problem: ApproachProblem, probe: Search, limit: str | None):
        vars(self).update(vars(problem))
        self._problem, self._probe, self.limit_met = problem, probe, limit
        self._probed_at = self.grid.cells.version

    def _ordinary(self) -> Any:
        return self._probe.problem

    def shortcut(self, compile: bool = False, most: int | None = None) -> Result | None:
        return self._problem.shortcut(compile)

    def prepared_for(self, strategy: Strategy, options: Options) -> Problem:
        if self._probed_at != self.grid.cells.version:
            return self._problem.prepared_for(strategy, options)
        return self._problem._after(self._probe, options)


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
