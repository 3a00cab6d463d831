"""Theta*, after Nash, Daniel, Koenig and Felner: A* by single steps, which keeps each path pulled straight."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

from rumbo.core.numbers import exceeds
from rumbo.core.pickles import pickled_in
from rumbo.core.status import EXHAUSTED
from rumbo.core.types import Cost, State
from rumbo.engine.bits import trailing_zeros
from rumbo.paths.best_first.loop import AgendaLoop
from rumbo.paths.best_first.nodes import NONE, TAKEN
from rumbo.paths.best_first.procedure import AgendaProcedure
from rumbo.paths.result import Result
from rumbo.paths.run.procedure import Procedure
from rumbo.paths.run.setup import Setup
from rumbo.paths.strategies import AStar
from rumbo.paths.strategy import Properties, Strategy
from rumbo.spaces.grid.searches.lines import LineSpace, changes_along, lengths_along
from rumbo.spaces.grid.searches.query import GridQuery, GridRunner
from rumbo.spaces.kept_search import a_star_loop

_CELL_BITS = 31
_CELL = (1 << _CELL_BITS) - 1


@pickled_in("rumbo.stored")
@dataclass(frozen=True)
class ThetaStar(Strategy):
    """A path of straight lines that is never longer than the best path of steps, but may not be the shortest."""

    name = "theta"
    properties = Properties("yes", "no", "cells with f ≤ C", "cells with f ≤ C")

    def procedure(self, setup: Setup) -> Procedure:
        space = setup.space
        if (
            type(space) is not LineSpace
            or setup.max_depth is not None
            or setup.every
            or setup.prune != "paths"
        ):
            return AStar().procedure(setup)
        pulled = ThetaSpace(setup.engine, space.trip)
        setup = replace(setup, space=pulled)
        loop = a_star_loop(setup)
        pulled.watch(loop)
        return _Pulling(setup, loop)


class _Pulling(AgendaProcedure):
    """It tries only some of the lines, so all that it proves is whether a goal can be reached."""

    def threw_away(self) -> bool:
        return self.cut_by() is not None

    def bound(self) -> Cost:
        return math.inf if self.signal == EXHAUSTED and not self.threw_away() else self.floor()


class ThetaSpace(LineSpace):
    """A state is a cell's number in the low bits, and above them the corner at which its last line began.

    A step to a neighbour that the corner sees replaces that line, so it costs the difference, which may be
    negative. No cell is expanded twice.
    """

    state_kind = "i8"
    keyed = True
    undoable = False

    def watch(self, loop: AgendaLoop) -> None:
        """Following a line is slow, so `edges` first asks the loop whether the line could be of any use."""
        self.nodes, self.reached = loop.nodes, loop.pruning.index  # type: ignore[attr-defined]

    def state_at(self, cell: int) -> int:
        return cell << _CELL_BITS | cell

    def cell_of(self, state: State) -> Any:
        return state & _CELL

    def key(self, state: State) -> Any:
        return state & _CELL

    def corner_of(self, state: State) -> Any:
        return state >> _CELL_BITS

    def expand(self, state: State) -> None:
        """A grid of any size will do."""

    def edges(self, state: State) -> Iterator[tuple[Any, Any, Any]]:
        cell, corner = self.cell_of(state), self.corner_of(state)
        here, origin = self.ruler.coordinates(cell), self.ruler.coordinates(corner)
        cost, last_line = self.nodes.costs[self.reached.get(cell)], self.line_cost(origin, here)
        for child in self.candidates(cell, corner):
            known = self.reached.get(child)
            if known != NONE and self.nodes.marks[known] == TAKEN:
                continue
            there = self.ruler.coordinates(child)
            step, bend = self.line_cost(origin, there) - last_line, corner
            if known != NONE and self.nodes.costs[known] <= cost + step:
                continue
            if not self.sees(corner, origin, there):
                if cell == corner:
                    continue
                step, bend = self.line_cost(here, there), cell
            yield bend << _CELL_BITS | child, step, 0

    def candidates(self, cell: int, corner: int) -> Iterator[int]:
        """The cell's neighbours. From the start the goals are tried too, since a clear line needs no search."""
        ways, goals = self.moves_at[cell], self.goals.estimated if cell == corner else 0
        while ways or goals:
            if ways:
                child = cell + self.offsets[trailing_zeros(ways)]
                ways &= ways - 1
            else:
                goals -= 1
                child = self.goals.goal(goals)
            yield child

    def corners(self, states: list[Any]) -> list[Any]:
        return list(dict.fromkeys([*map(self.corner_of, states), self.cell_of(states[-1])]))


class ThetaQuery(GridQuery):
    """The kept search for straight lines. It writes the corners, and in place of the cost, the start's estimate."""

    def __init__(self, space: ThetaSpace):
        super().__init__(space)
        space.watch(self.loop)

    def write_path(self) -> None:
        space, nodes = self.space, self.loop.nodes
        count, last, state = 0, NONE, 0
        while len(self.trail):
            state = nodes.states[self.trail.pop()]
            if space.corner_of(state) != last:
                last = space.corner_of(state)
                self.write_place(count, last)
                count += 1
        if space.cell_of(state) != last:
            self.write_place(count, space.cell_of(state))
            count += 1
        self.cost[0], self.length[0] = nodes.estimates[0], count


class ThetaRunner(GridRunner):
    query_class = ThetaQuery

    def answer(self, problem: Any, start: int, goal: Any, most: int | None = None) -> Result | None:
        result = super().answer(problem, start, goal, most)
        if result is not None and result.path is not None:
            result.actions = changes_along(result.path)
            result.cost = lengths_along(result.path)[-1] * problem.grid.cells.lowest
            result.optimal = not exceeds(result.cost, result.bound)
            if result.optimal:
                result.bound = result.cost
        return result
