"""The way to the nearest of several goals, or to none."""

import math
from array import array
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from rumbo.core.pickles import pickled_in
from rumbo.core.types import Cost, Key, State
from rumbo.engine.engine import Engine
from rumbo.paths.problem import Problem
from rumbo.paths.space.base import Space
from rumbo.paths.strategies import AStar
from rumbo.paths.strategy import Strategy
from rumbo.spaces.grid.cells import Cells
from rumbo.spaces.grid.problem import GridProblem
from rumbo.spaces.grid.steps import StepSpace

if TYPE_CHECKING:
    from rumbo.spaces.grid.grid import Grid

_MOST_ESTIMATED = 32  # goals; with more, one is so near that an estimate costs more than it saves


class NearestSpace(StepSpace):
    one_goal = False

    def __init__(self, engine: Engine, cells: Cells, origins: list[int], goals: list[int]):
        super().__init__(engine, cells, 0, 0)
        self.engine, self.origins, self.targets = engine, origins, goals
        self.informed = 0 < len(goals) <= _MOST_ESTIMATED
        marks = bytearray(len(cells.open) // 8 + 1)
        for goal in goals:
            marks[goal >> 3] |= 1 << (goal & 7)
        self.marks, self.goals = engine.table(marks), engine.table(array("q", goals or [0]))

    def starts(self) -> list[Any]:
        return self.origins

    def is_goal(self, state: State, key: Key) -> bool:
        return self.marks[key >> 3] >> (key & 7) & 1 == 1

    def estimate(self, state: State) -> Cost:
        least = math.inf if self.informed else 0.0
        for at in range(len(self.goals) if self.informed else 0):
            self.aim(state, self.goals[at])
            least = min(least, super().estimate(state))
        return least

    def backwards(self) -> Space:
        turned = NearestSpace(self.engine, self.cells, self.targets, self.origins)
        turned.backward = not self.backward
        return turned


@pickled_in("rumbo.stored")
class NearestProblem(GridProblem):
    """With `goals` None it has a start alone, which is all that `distances` needs."""

    def __init__(self, grid: "Grid", start: Any, goals: Iterable[Any] | None):
        self.grid = grid
        self.starts = [self._cell(start, "start")]
        self.goals: Any = None if goals is None else [self._cell(goal, "goal") for goal in goals]
        if not 0 < len(self.goals or ()) <= _MOST_ESTIMATED:
            self.heuristic: Any = None

    def __reduce__(self) -> tuple[Any, ...]:
        return NearestProblem, (self.grid, self.start, self.goals)

    def _space(self, engine: Engine) -> StepSpace:
        number = self.grid.number
        return NearestSpace(
            engine, self.grid.cells, [number(self.start)], list(map(number, self.goals or ()))
        )

    def _step_time(self) -> int:
        return 1

    def default_strategy(self) -> Strategy:
        return AStar()

    def shortcut(self, compile: bool = False, most: int | None = None) -> None:
        return None

    def replace(self, **changes: Any) -> Problem:
        if changes.keys() <= {"start"}:
            return NearestProblem(self.grid, changes.get("start", self.start), self.goals)
        return super().replace(**changes)
