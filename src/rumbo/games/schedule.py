"""Which searchers run, in which engine, and whose turn it is."""

import math
from typing import Any

from rumbo.core.driver import Driver
from rumbo.core.engine import INTERPRETED, NEVER, compiled_engine
from rumbo.core.status import FOUND, RUNNING
from rumbo.games.question import Question, Workshop
from rumbo.games.result import GameStats
from rumbo.games.rules import Outgrown
from rumbo.games.searcher import LONGEST_DIVE, Searcher
from rumbo.games.walk import Answer

_FIRST_TURN = {True: 256, False: 2048}  # positions for each share, with a clock and without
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
        self.shares: dict[bool, int] = {}  # of the positions, by whether the searcher deepens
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

    def build(self, workshop: Workshop) -> None:
        textbook, shares = self.question.strategy.textbook, {False: 1}
        if self.horizon != NEVER and not textbook:
            shares = {True: 1}
        elif self.timed:
            shares = {True: 1 if textbook or self.longest is not None else 3, False: 1}
        elif not textbook and self.longest is None:
            shares = {False: 8, True: 1}
        if self.sharing and self.horizon:
            from rumbo.games.split import SplitSearcher

            searchers: list[Searcher] = [
                SplitSearcher(workshop, self.horizon, next(iter(shares)), self.timed, *self.sharing)
            ]
        else:
            searchers = [Searcher(workshop, self.horizon, deepens, self.timed) for deepens in shares]
        self.earlier = self.answer() if self.searchers else None
        self.workshop, self.searchers, self.shares = workshop, searchers, shares
        self.grain = searchers[0].loop.grain if workshop.engine.compiled else 1

    def compile_unasked(self) -> None:
        loaded, self.patience = self.patience == 0, None
        if not self.timed:
            return self.build(Workshop(self.question, compiled_engine()))
        if loaded or self.driver.seconds_left > _TIME_TO_LOAD:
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
        searcher, left = (self.searchers[0], NEVER) if len(self.searchers) == 1 else self.whose_turn()
        searcher.advance(min(budget * self.grain, left))
        return FOUND if searcher.done else RUNNING

    def whose_turn(self) -> tuple[Searcher, int]:
        """And for how many positions more. Turns end at fixed counts, so the clock cannot change them."""
        for searcher, other in (self.searchers, self.searchers[::-1]):
            if not searcher.loop.limited and searcher.loop.deepest > LONGEST_DIVE:
                return other, NEVER
        turn = _FIRST_TURN[self.timed]
        while True:
            for searcher in self.searchers:
                if (left := turn * self.shares[searcher.deepens] - searcher.counts[0]) > 0:
                    return searcher, left
            turn += turn // 2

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
