"""A* or uniform cost with `workers=`: on one thread at first, and split once that is likely to pay."""

import math
from collections.abc import Callable
from time import perf_counter
from typing import Any

from rumbo.core.errors import ProblemError
from rumbo.core.status import EXHAUSTED, FOUND, RUNNING, Stats
from rumbo.core.system.cores import cores
from rumbo.core.types import Cost
from rumbo.engine.engine import NEVER
from rumbo.engine.job import Outgrown
from rumbo.engine.vectors import width_of
from rumbo.paths.best_first.batch_loop import suits_batches
from rumbo.paths.best_first.procedure import AgendaProcedure
from rumbo.paths.node import Node
from rumbo.paths.run.procedure import Procedure, node_later
from rumbo.paths.run.setup import Setup
from rumbo.paths.space.base import Route

SECONDS_ALONE = 0.01  # A shorter search would gain less than starting the threads costs.
LEAST_WAITING = 128  # nodes for each thread
_NARROW = 256  # With this many nodes taken for each that waits, there would be too many rounds.
SECONDS_ON_TRIAL = 0.1
_SLOWEST = 0.25  # of the pace on one thread, which was measured while the table still fitted in the cache
_MOST_THREADS = 64


def split_by_hash(search: Any, setup: Setup) -> Procedure:
    """The search stays on one thread where more could not help it, as in the interpreter."""
    alone = search.strategy.procedure(setup)
    if not suits_batches(setup) and search.strategy_was_named:
        raise ProblemError(
            f'{search.strategy!r} can be split among workers only in a search for one path, with prune="paths", '
            "and without trace, ties, goal_test, max_depth, budget or resources"
        )
    workers = min(search.options.workers, cores(), _MOST_THREADS)
    if (
        workers == 1
        or not setup.engine.compiled
        or not suits_batches(setup)
        or width_of(setup.space.cost_kind)
    ):
        return alone
    procedure = SplitProcedure(alone, workers)
    if search.is_timed:  # Compiling in the middle of a slice would take it past max_seconds.
        procedure.make_team()
    return procedure


class SplitProcedure(Procedure):
    """The team begins from the starts, while the search on one thread is kept where it was.

    That one goes on if the team proves slow, or meets an exception. So an exception is raised only where one thread
    meets it too.
    """

    def __init__(self, alone: AgendaProcedure, workers: int):
        super().__init__(alone.setup)
        self.alone, self.loop, self.workers = alone, alone.loop, workers
        self.team: Any = None
        self.may_split = True
        self.is_split = False
        self.team_counts = [0] * 5
        self.seconds_alone = self.seconds_split = 0.0
        self.allowed, self.signal = NEVER, RUNNING

    def make_team(self) -> None:
        from rumbo.paths.best_first.split.team import Team

        setup = self.setup
        spaces: list[Any] = [setup.space.twin(setup.problem, setup.engine) for _ in range(self.workers)]
        if None not in spaces:
            self.team = Team(setup, self.loop, spaces)

    @property
    def steps(self) -> int:
        return self.alone.steps + self.team_counts[0]

    def allow(self, expanded: int) -> None:
        self.allowed = expanded

    def advance(self, budget: int) -> int:
        if self.may_split and budget > 1 and self.is_worth_splitting():
            if self.team is None:
                self.make_team()
            self.is_split, self.may_split = self.team is not None, False
        began = perf_counter()
        if self.is_split:
            self.signal = self.advance_team(budget)
            self.seconds_split += perf_counter() - began
            if self.signal == RUNNING and (self.team.errors or self.is_team_slow()):
                self.pause()
                self.team, self.is_split = None, False
        else:
            self.alone.allow(self.allowed - self.team_counts[1])
            self.signal = self.alone.advance(budget)
            self.seconds_alone += perf_counter() - began
        return self.signal

    def advance_team(self, budget: int) -> int:
        signal = self.team.advance(budget, self.allowed - self.loop.expanded)
        self.team_counts = self.team.counts()
        for error in self.team.errors:
            if isinstance(error, Outgrown | MemoryError) or not isinstance(error, Exception):
                raise error
        return signal

    def is_worth_splitting(self) -> bool:
        least = max(LEAST_WAITING * self.workers, self.loop.tested // _NARROW)
        return self.seconds_alone >= SECONDS_ALONE and self.loop.nodes.waiting >= least

    def is_team_slow(self) -> bool:
        if self.seconds_split < max(SECONDS_ON_TRIAL, self.seconds_alone):
            return False
        _, expanded, _, reopened, _ = self.team_counts
        return (expanded - reopened) * self.seconds_alone < _SLOWEST * self.loop.expanded * self.seconds_split

    def pause(self) -> None:
        if self.team is not None:
            self.team.lockstep.close()

    def stats(self, seconds: float) -> Stats:
        own = self.alone.stats(seconds)
        tested, expanded, generated, reopened, peak = self.team_counts
        counts = (
            own.tested + tested,
            own.expanded + expanded,
            own.generated + generated,
            own.reopened + reopened,
        )
        return Stats(*counts, max(own.peak_agenda, peak), seconds, own.compiled)

    def solution(self) -> Route:
        return self.team.solution() if self.is_split else self.alone.solution()

    def bound(self) -> Cost:
        if not self.is_split:
            return self.alone.bound()
        if self.signal == EXHAUSTED:
            return math.inf
        return max(self.team.bound(), self.floor() if self.signal == FOUND else self.alone.bound())

    def cut_by(self) -> str | None:
        loops = self.team.loops if self.is_split else [self.loop]
        return next(filter(None, (loop.bounds.cut_by() for loop in loops)), None)

    def closest(self, heuristic: Callable[[Any], Any] | None) -> Callable[[], Node] | Node | None:
        found = self.team.closest() if self.is_split else None
        if found is not None and found[0] < self.loop.nodes.lowest_estimate:
            return node_later(self.setup.space, found[1])
        return self.alone.closest(heuristic) if self.loop.nodes.informed or not self.is_split else None
