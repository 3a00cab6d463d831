"""The loops of a split search, their threads, and what they have found together."""

import time
from dataclasses import replace
from functools import partial
from itertools import groupby
from typing import Any

from rumbo.core.status import RUNNING
from rumbo.core.types import Cost
from rumbo.paths.best_first.agendas import Ranked
from rumbo.paths.best_first.loop import AgendaLoop
from rumbo.paths.best_first.nodes import NONE
from rumbo.paths.best_first.procedure import build_loop
from rumbo.paths.best_first.ranking import Ranking
from rumbo.paths.best_first.split import meeting as at
from rumbo.paths.best_first.split.loop import HELD_UP, SplitLoop
from rumbo.paths.run.bounds import Bounds
from rumbo.paths.run.setup import Setup
from rumbo.paths.space.base import Route, Space
from rumbo.workers.lockstep import Lockstep

_NAP = 0.00002  # seconds


class Team:
    """`alone` is the loop of the same search on one thread. There is a thread for each of the spaces."""

    def __init__(self, setup: Setup, alone: AgendaLoop, spaces: list[Space]):
        bounds = alone.bounds
        self.meeting = at.Meeting(setup.engine, len(spaces), bounds.sum_kind)
        self.loops = [self._loop(replace(setup, space=space), bounds, me) for me, space in enumerate(spaces)]
        self.loops[0].starts = alone.starts
        self.runs = [setup.engine.weave(loop.run) for loop in self.loops]
        self.lockstep = Lockstep(len(spaces))
        self.errors: list[BaseException] = []

    def _loop(self, setup: Setup, bounds: Bounds, me: int) -> SplitLoop:
        loop: Any = build_loop(
            setup,
            lambda nodes: Ranked(setup, Ranking(setup, nodes, "f")),
            informed=bounds.informed,
            trusting=True,
            by_cost=True,
            loop_kind=partial(SplitLoop, meeting=self.meeting, me=me),
        )
        loop.starts.clear()
        return loop

    def advance(self, budget: int, allowed: int) -> int:
        """What a thread raises is put in `errors`, after which the team cannot go on."""
        stop = self.meeting.sum(at.WORK) + budget
        for loop in self.loops:
            loop.allowed = allowed
        return self.lockstep.run([partial(self._run, run, stop, budget) for run in self.runs])[0]

    def _run(self, run: Any, stop: int, most: int) -> int:
        try:
            while (signal := run(stop, most)) == HELD_UP:
                if self.errors:
                    return RUNNING
                time.sleep(_NAP)
            return signal
        except BaseException as error:
            self.errors.append(error)
            return RUNNING

    def counts(self) -> list[int]:
        """As the first fields of `Stats`."""
        rows = [
            (loop.tested, loop.expanded, loop.generated, loop.pruning.reopened, loop.peak_agenda)
            for loop in self.loops
        ]
        return list(map(sum, zip(*rows, strict=True)))

    def bound(self) -> Cost:
        """This is 0 until the first round has ended."""
        return min(map(self.meeting.least, (at.LOWEST, at.NEXT_LEVEL, at.INCUMBENT)))

    def solution(self) -> Route:
        best = min(self.loops, key=lambda loop: loop.incumbent)
        return self._route(best.name_of(best.node))

    def closest(self) -> tuple[Cost, Route] | None:
        best = min(self.loops, key=lambda loop: loop.nodes.lowest_estimate)
        if best.nodes.closest == NONE:
            return None
        return best.nodes.lowest_estimate, self._route(best.name_of(best.nodes.closest))

    def _route(self, name: int) -> Route:
        line = []
        while name != NONE:
            node, owner = divmod(name, len(self.loops))
            line.append((owner, node))
            name = self.loops[owner].nodes.parents[node]
        whole = Route([], [], [], [])
        for owner, steps in groupby(reversed(line), key=lambda step: step[0]):
            states, actions, costs, estimates = self.loops[owner].nodes.fields([node for _, node in steps])
            whole.states += states
            whole.actions += actions
            whole.costs += costs
            whole.estimates += estimates
        del whole.actions[0]  # No action led to the start.
        return whole
