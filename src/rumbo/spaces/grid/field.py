"""`Field`: the cost and the next step from every cell of a grid to the nearest goal."""

import math
from array import array
from functools import cached_property
from typing import Any

from rumbo.core.errors import ProblemError, brief
from rumbo.core.pickles import pickled_in
from rumbo.core.shown import Shown
from rumbo.core.status import RUNNING
from rumbo.engine import policy
from rumbo.engine.engine import INTERPRETED, Engine, compiled_engine, fastest_engine
from rumbo.engine.kept import SLICE
from rumbo.spaces.grid.cells import Cells
from rumbo.spaces.grid.directions import Cell
from rumbo.spaces.grid.searches.steps import StepSpace, Trip
from rumbo.spaces.grid.searches.sweep import NO_WAY, Sweep


@pickled_in("rumbo.spaces")
class Field(Shown):
    """What `grid.field(goals)` gives. It tells of the cells as they were when it was made.

    >>> from rumbo.spaces import Grid
    >>> field = Grid(walls=[[0, 1, 0], [0, 0, 0]]).field([(0, 0)])
    >>> field.costs.tolist()
    [[0.0, inf, 4.0], [1.0, 2.0, 3.0]]
    >>> field.path((1, 1))
    [(1, 1), (1, 0), (0, 0)]
    """

    family = "field"

    def __init__(self, trip: Trip, compile: bool | None = None):
        cells, trip = trip.floor.cells, trip.turned_round()
        trip.exact = True
        self.goals = list(map(cells.place, trip.starts))
        self.size = trip.unit.size
        rules = cells.diagonal, cells.wrap, cells.cut_corners, cells.hexagonal
        self.cells = Cells(cells.shape, bytearray(cells.open), None, True, *rules)
        """The walls as they were, and the rules."""
        self._costs = array("d", [math.inf]) * len(cells.open)
        self._ways = bytearray([NO_WAY]) * len(cells.open)
        engine = _engine_for(cells.open_count, compile)
        self.compiled = engine.compiled
        advance = engine.sliced(Sweep(engine, StepSpace(engine, trip), self._costs, self._ways).advance)
        while advance(SLICE) == RUNNING:
            pass

    @cached_property
    def costs(self) -> Any:
        """A read-only NumPy array of the cost from each cell to the nearest goal, or inf if it reaches none."""
        from rumbo.spaces.grid.arrays import frozen, inside

        return frozen(inside(self.cells.shape, self._costs))

    @cached_property
    def next_cells(self) -> Any:
        """A read-only NumPy array in which `next_cells[cell]` is the cell to step to.

        A goal has itself there, and a cell that reaches no goal has -1 for each coordinate.
        """
        import numpy as np

        from rumbo.spaces.grid.arrays import frozen, inside

        cells, ways = self.cells, self.cells.neighbourhood
        steps = np.zeros((2, NO_WAY + 1, len(cells.shape)), np.int32)
        steps[:, : len(ways.steps)] = ways.steps, ways.shifted_steps or ways.steps
        places = np.indices(cells.shape, np.int32, sparse=True)
        following = steps[ways.shift_of(places), inside(cells.shape, self._ways)]
        for axis, (place, side) in enumerate(zip(places, cells.shape, strict=True)):
            following[..., axis] += place
            if cells.wrap:
                following[..., axis] %= side
        following[self.costs == math.inf] = -1
        return frozen(following)

    def cost(self, cell: Any) -> float:
        """As `costs[cell]`, for a cell that must be on the map."""
        return self._costs[self.cells.checked_number(cell)]

    def action(self, cell: Any) -> str | None:
        """The name of the next step, or None at a goal and where no goal can be reached."""
        way = self._ways[self.cells.checked_number(cell)]
        return None if way == NO_WAY else self.cells.neighbourhood.names[way]

    def path(self, cell: Any) -> list[Cell] | None:
        """A cheapest path from the cell to a goal, or None if there is none."""
        cells, ways = self.cells, self.cells.neighbourhood
        number = cells.checked_number(cell)
        if self._costs[number] == math.inf:
            return None
        path = [cells.place(number)]
        while (way := self._ways[number]) != NO_WAY:
            step = (ways.shifted_steps if ways.shift_of(path[-1]) else ways.steps)[way]
            path.append(
                tuple((at + by) % side for at, by, side in zip(path[-1], step, cells.shape, strict=True))
            )
            number = cells.number(*path[-1])
        return path

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name not in ("costs", "next_cells")}

    def __repr__(self) -> str:
        goals = brief(self.goals[0]) if len(self.goals) == 1 else f"{len(self.goals):,} goals"
        return f"Field(to {goals}, on {' × '.join(f'{side:,}' for side in self.cells.shape)} cells)"


def _engine_for(cell_count: int, compile: bool | None) -> Engine:
    if compile not in (None, False, True):
        raise ProblemError(f"compile is True, False or None, not {brief(compile)}")
    if compile is not None:
        return compiled_engine() if compile else INTERPRETED
    account = policy.account_of(Field, policy.BuiltIn)
    if cell_count >= account.steps_left():
        return fastest_engine()
    account.note_steps(cell_count)
    return INTERPRETED
