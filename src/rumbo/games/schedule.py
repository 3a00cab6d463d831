"""Which searchers run, in which engine, and whose turn it is."""

import math
from collections.abc import Hashable, Iterator
from operator import sub
from typing import Any

from rumbo.core.status import FOUND, RUNNING
from rumbo.engine.driver import Driver
from rumbo.engine.engine import NEVER, Engine
from rumbo.engine.job import Guard, Job
from rumbo.engine.policy import NotYet
from rumbo.games.loops.walk import Answer
from rumbo.games.request import LoopFactory, Request
from rumbo.games.result import GameStats
from rumbo.games.searcher import Searcher

# A game whose moves come in a set's order goes over to machine code after so many positions.
_FIXED_COUNT = 20_000
_EARLY_ROUNDS = 512  # Until then the turns double, since each costs a slice and little can be wasted.


class _Turns:
    """The searchers of one attempt, and whose turn it is."""

    def __init__(self, loop_factory: LoopFactory, searchers: list[Searcher], shares: dict[bool, int]):
        self.loop_factory, self.searchers = loop_factory, searchers
        self.coming = _turns(searchers, shares)
        self.current, self.ends = next(self.coming)


class Schedule(Job):
    """Up to two searchers take turns.

    One deepens, so that there is always an answer and an endless line cannot take all the time. The other goes
    straight to the horizon, which is quickest when that can be reached.
    """

    attempt: _Turns
    may_run_late = True

    def __init__(self, request: Request, driver: Driver, horizon: int, sharing: tuple[Any, Any] | None):
        self.request, self.driver, self.sharing = request, driver, sharing
        self.changes_users_state = request.game.undo is not None
        self.is_timed = driver.seconds_left != math.inf
        self.longest = request.game.longest(request.state)
        self.horizon = NEVER if self.longest is not None and horizon >= self.longest else horizon
        if (
            request.game.chance is not None
            and request.game.repeats
            and horizon == NEVER
            and not self.is_timed
        ):
            sharing = self.sharing = None  # It may need value iteration, which is one job for all the moves.
        self.on_many_threads = sharing is not None
        self.team = (
            0  # how many threads share one table, if they do so in place of sharing out the root's moves
        )
        if sharing and sharing[1] is None and self.horizon == NEVER and request.can_share_a_table:
            self.team, self.sharing = sharing[0], None
        self.earlier: Answer | None = None  # from before the search began again

    def run(self, compile: bool | None) -> str | None:
        """Search, and give the name of the limit that stopped it, if one did."""
        try:
            self.driver.begin(self, compile, self.request.game.account() if compile is None else None)
            signal = self.driver.drive(self)
            self.driver.note_end(self)
            return signal if isinstance(signal, str) else None
        finally:
            self._close()

    def _close(self) -> None:
        for searcher in self.attempt.searchers if self.attempt else ():
            searcher.close()

    def plan(self) -> dict[bool, int]:
        """How many positions each searcher may visit in its first turn. The key says whether it deepens."""
        textbook = self.request.strategy.textbook
        if self.is_timed:
            return {True: 64 if textbook or self.longest is not None else 192, False: 64}
        if textbook or (self.horizon == NEVER and not self.request.game.repeats) or self.horizon <= 2:
            return {False: 1}
        if self.horizon != NEVER and not self.request.game.is_minimax:
            return {False: 1}  # Nearer horizons would not order its moves.
        return {False: 32, True: 1} if self.horizon != NEVER else {False: 1024, True: 64}

    def begin(self, engine: Engine) -> None:
        shares, before = self.plan(), self.attempt
        # After a widening, the rules are made again from the same lowering.
        again = before is not None and before.loop_factory.engine is engine
        one_routine = self.horizon == NEVER and len(shares) > 1 and not self.sharing
        if self.is_timed and self.request.game.bounds is not None:
            one_routine = False  # Only one of the two would use the bounds, so their code differs anyway.
        loop_factory = before.loop_factory if again else LoopFactory(self.request, engine, one_routine)
        if self.sharing and self.horizon:
            from rumbo.games.split import SplitSearcher

            searchers: list[Searcher] = [
                SplitSearcher(loop_factory, self.horizon, True in shares, self.is_timed, *self.sharing)
            ]
        else:
            searchers = self._searchers(loop_factory, shares)
        if before is not None:
            self.earlier = self.answer()
        if (
            self.on_many_threads
        ):  # Nothing is compared on many threads, so the last attempt will not be put back.
            self._close()
        self.attempt = _Turns(loop_factory, searchers, shares)
        self.least_budget = searchers[0].loop.grain if engine.compiled else 1

    def _searchers(self, loop_factory: LoopFactory, shares: dict[bool, int]) -> list[Searcher]:
        """If the code of one must be waited for, that of the other is ordered too, so both compile at once."""
        searchers, wait = list[Searcher](), None
        for deepens in shares:
            try:
                if self.team and loop_factory.engine.compiled and not deepens:
                    from rumbo.games.team import TeamSearcher

                    searchers.append(TeamSearcher(loop_factory, self.team))
                else:
                    searchers.append(Searcher(loop_factory, self.horizon, deepens, self.is_timed))
            except NotYet as error:
                wait = error
        if wait is not None:
            raise wait
        return searchers

    def answer(self) -> Answer | None:
        for searcher in self.attempt.searchers:
            if searcher.done:
                return searcher.answer
        answers = [self.earlier, *(searcher.answer for searcher in self.attempt.searchers)]
        return max(filter(None, answers), key=lambda answer: answer.depth, default=None)

    # What the driver calls

    @property
    def steps(self) -> int:
        visited = 0
        for searcher in self.attempt.searchers:
            visited += searcher.counts[0]
        return visited

    def advance(self, budget: int) -> int:
        turns = self.attempt
        if turns.current.counts[0] >= turns.ends:
            turns.current, turns.ends = next(turns.coming)
        searcher = turns.current
        try:
            searcher.advance(min(budget, turns.ends - searcher.counts[0]))
        finally:
            if not self.sharing:  # Workers have copies of their own.
                searcher.loop.rules.put_back()
        return FOUND if searcher.done else RUNNING

    def stats(self, seconds: float) -> GameStats:
        visited = leaves = cutoffs = 0
        for searcher in self.attempt.searchers:
            # A textbook strategy that finishes has the textbook's counts, whether or not a clock was running.
            if searcher.done and self.request.strategy.textbook:
                visited, leaves, cutoffs = map(sub, searcher.counts, searcher.before_pass)
                break
            more = searcher.counts
            visited, leaves, cutoffs = visited + more[0], leaves + more[1], cutoffs + more[2]
        compiled = self.attempt.loop_factory.engine.compiled
        return GameStats(visited, leaves, cutoffs, seconds, compiled, self.driver.why_interpreted)

    @property
    def guard(self) -> Guard | None:
        guard = self.attempt.searchers[0].loop.rules.guard
        if guard is not None:
            guard.concurrent = self.on_many_threads
        return guard

    def position(self) -> Hashable | None:
        searchers = self.attempt.searchers
        if self.on_many_threads or searchers[0].loop.rules.follows_sets:
            return None
        return tuple(searcher.counts for searcher in searchers)

    def has_reached_fixed_count(self) -> bool:
        return self.steps >= _FIXED_COUNT


def _turns(searchers: list[Searcher], shares: dict[bool, int]) -> Iterator[tuple[Searcher, int]]:
    """Each searcher in turn, with the count at which it stops. Only counts decide, so every run is the same."""
    rounds, playing = 1, list(searchers)
    while len(playing) > 1:
        for searcher in searchers:
            yield searcher, rounds * shares[searcher.deepens]
            if searcher.is_lost():
                playing.remove(searcher)
                break
        rounds += rounds if rounds < _EARLY_ROUNDS else rounds // 2
    yield playing[0], NEVER
