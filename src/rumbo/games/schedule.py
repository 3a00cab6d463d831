"""Which searchers run, in which engine, and whose turn it is."""

import math
from collections.abc import Iterator
from typing import Any

from rumbo.core.driver import Driver
from rumbo.core.engine import INTERPRETED, NEVER, can_compile, compiled_engine
from rumbo.core.status import FOUND, RUNNING
from rumbo.games.question import Question, Workshop
from rumbo.games.result import GameStats
from rumbo.games.rules import Outgrown
from rumbo.games.searcher import Searcher
from rumbo.games.walk import Answer

_TIME_TO_LOAD, _TIME_TO_COMPILE = 0.3, 10  # seconds that must be left, to go over to compiled code unasked


class Schedule:
    """Up to two searchers take turns. One deepens, so that there is always an answer and no endless line
    can swallow the search; the other goes straight to the end, which is quickest when it can be reached.
    """

    def __init__(self, question: Question, driver: Driver, horizon: int, sharing: tuple[Any, Any] | None):
        self.question, self.driver, self.sharing = question, driver, sharing
        self.timed = driver.seconds_left != math.inf
        self.longest = question.game.longest(question.state)
        self.horizon = NEVER if self.longest is not None and horizon >= self.longest else horizon
        self.patience: int | None = None
        self.searchers: list[Searcher] = []
        self.grain = 1
        self.earlier: Answer | None = None  # from before the search began again

    def run(self, compile: bool | None) -> str | None:
        """Search, and give the name of the limit that stopped it, if one did."""
        self.patience = self.question.game.patience() if compile is None else None
        try:
            if self.patience == 0 or (self.patience and self.sharing):
                self.compile_unasked()
            if not self.searchers:
                self.build(Workshop(self.question, compiled_engine() if compile else INTERPRETED))
            while True:
                try:
                    signal = self.driver.drive(self)
                    return signal if isinstance(signal, str) else None
                except Outgrown:
                    self.build(self.workshop)
        finally:
            for searcher in self.searchers:
                searcher.close()

    def plan(self) -> dict[bool, int]:
        """The positions of each searcher's first turn, by whether it deepens, in the order of their turns."""
        textbook = self.question.strategy.textbook
        if self.timed:
            return {True: 64 if textbook or self.longest is not None else 192, False: 64}
        if textbook or (self.horizon == NEVER and not self.question.game.repeats) or self.horizon <= 2:
            return {False: 1}
        return {False: 32, True: 1} if self.horizon != NEVER else {False: 1024, True: 64}

    def build(self, workshop: Workshop) -> None:
        shares = self.plan()
        if self.sharing and self.horizon:
            from rumbo.games.split import SplitSearcher

            searchers: list[Searcher] = [
                SplitSearcher(workshop, self.horizon, True in shares, self.timed, *self.sharing)
            ]
        else:
            searchers = [Searcher(workshop, self.horizon, deepens, self.timed) for deepens in shares]
        self.earlier = self.answer() if self.searchers else None
        self.workshop, self.searchers = workshop, searchers
        self.turns = _turns(searchers, shares)
        self.current, self.turn_ends = next(self.turns)
        self.grain = searchers[0].loop.grain if workshop.engine.compiled else 1

    def compile_unasked(self) -> None:
        loaded, self.patience = self.patience == 0, None
        if not self.timed and can_compile():
            return self.build(Workshop(self.question, compiled_engine()))
        if (loaded or self.driver.seconds_left > _TIME_TO_LOAD) and can_compile():
            from rumbo.native.loader import NotCached, may_compile

            token = may_compile.set(self.driver.seconds_left > _TIME_TO_COMPILE)
            try:
                self.build(Workshop(self.question, compiled_engine()))
            except NotCached:  # nobody asked for it, and the interpreted search goes on
                pass
            finally:
                may_compile.reset(token)

    def answer(self) -> Answer | None:
        for searcher in self.searchers:
            if searcher.done:
                return searcher.answer
        answers = [self.earlier, *(searcher.answer for searcher in self.searchers)]
        return max(filter(None, answers), key=lambda answer: answer.depth, default=None)

    # What the driver calls

    @property
    def steps(self) -> int:
        visited = 0
        for searcher in self.searchers:
            visited += searcher.counts[0]
        return visited // self.grain

    def advance(self, budget: int) -> int:
        if self.patience is not None and self.steps >= self.patience:
            self.compile_unasked()
            return RUNNING
        searcher = self.current
        if searcher.counts[0] >= self.turn_ends:
            searcher, self.turn_ends = next(self.turns)
            self.current = searcher
        searcher.advance(min(budget * self.grain, self.turn_ends - searcher.counts[0]))
        return FOUND if searcher.done else RUNNING

    def stats(self, seconds: float) -> GameStats:
        visited = leaves = cutoffs = 0
        for searcher in self.searchers:
            # A textbook strategy that finishes has the textbook's counts, whether or not a clock was running.
            if searcher.done and self.question.strategy.textbook:
                visited, leaves, cutoffs = searcher.counts
                break
            more = searcher.counts
            visited, leaves, cutoffs = visited + more[0], leaves + more[1], cutoffs + more[2]
        return GameStats(visited, leaves, cutoffs, seconds, self.workshop.engine.compiled)


def _turns(searchers: list[Searcher], shares: dict[bool, int]) -> Iterator[tuple[Searcher, int]]:
    """Each searcher in turn, with the count at which it stops. The clock has no say, so counts repeat."""
    rounds, playing = 1, list(searchers)
    while len(playing) > 1:
        for searcher in searchers:
            yield searcher, rounds * shares[searcher.deepens]
            if searcher.is_lost():
                playing.remove(searcher)
                break
        rounds += rounds // 2 + 1
    yield playing[0], NEVER
