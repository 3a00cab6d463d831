"""A searcher whose root moves are shared out among workers."""

from copy import deepcopy
from dataclasses import replace
from time import perf_counter
from typing import Any

from rumbo.core.status import FOUND
from rumbo.engine.engine import INTERPRETED, NEVER, compiled_engine
from rumbo.engine.job import Outgrown
from rumbo.games.loops.walk import Answer, Passes, Walk
from rumbo.games.request import LoopFactory, Request
from rumbo.games.searcher import Searcher, joined

_SLICE = 0.005  # seconds between looks at the clock, or at whether to stop
Counts = tuple[int, int, int]


class SplitSearcher(Searcher):
    """One move is searched alone, and then the rest at once, each only to see if it beats the best so far.

    A move that does is given its exact worth, so the answer does not depend on who finishes first.
    """

    def __init__(
        self, loop_factory: LoopFactory, horizon: int, deepens: bool, timed: bool, workers: Any, executor: Any
    ):
        from rumbo.workers.pool import WorkerPool

        request = loop_factory.request
        worker_loops = WorkerLoops(loop_factory)
        spares = [worker_loops] if request.game.undo is None else []
        self.worker_pool = WorkerPool((request, loop_factory.engine.compiled), workers, executor, spares)
        self.choices = len(request.game.legal_moves(request.state))
        self.total: Counts = 0, 0, 0
        self.favourite = 0
        self.arrived: tuple[int, Answer] | None = None
        self.started = False
        super().__init__(loop_factory, horizon, deepens, timed)
        worker_loops.loops[bool(self.loop.limited), self.proving] = self.loop

    @property
    def counts(self) -> Counts:
        return self.total

    def advance(self, budget: int) -> None:
        if self.started:
            if (ended := self.worker_pool.collect(_SLICE)) is None:
                return
            number, (answer, counts) = ended
            self.count(counts)
            self.arrived = number, answer
        self.started = True
        self.done = next(self.passes, True) is True

    def count(self, counts: Counts) -> None:
        self.total = self.total[0] + counts[0], self.total[1] + counts[1], self.total[2] + counts[2]

    def close(self) -> None:
        self.passes.close()
        for _, (_, counts) in self.worker_pool.close():
            self.count(counts)

    def to(self, horizon: int) -> Passes:
        if not self.started:
            yield  # No task starts before the driver's clock does.
        request = self.loop_factory.request
        kind = self.deepens or horizon != NEVER, self.proving
        independent = request.every_move or request.strategy.textbook or not request.game.is_minimax
        answers: dict[int, Answer] = {}
        waiting = [self.favourite]
        if independent:
            waiting = list(range(max(1, self.choices)))
        while waiting or self.worker_pool.busy:
            while waiting and self.worker_pool.free > 0:
                number, beat = waiting.pop(0), None
                if answers and not independent:
                    beat = answers[self.favourite].worth
                    beat = _just_under(beat) if number < self.favourite else beat
                self.worker_pool.start(number, _search_move, kind, horizon, number, beat)
            yield
            assert self.arrived
            number, answer = self.arrived
            if not answers and not independent:
                waiting = [other for other in range(answer.choices) if other != number]
            answers[number] = answer
            self.favourite = max(sorted(answers), key=lambda one: answers[one].worth)
        return joined([answers[number] for number in sorted(answers)])


def _just_under(worth: Any) -> Any:
    return (worth[0], worth[1] - 1) if isinstance(worth, tuple) else worth - 1


class WorkerLoops:
    """One worker's loops, whose tables serve from one move to the next."""

    def __init__(self, loop_factory: LoopFactory):
        self.loop_factory = loop_factory
        self.loops: dict[tuple[bool, bool], Walk] = {}

    def __del__(self) -> None:
        for loop in self.loops.values():
            loop.release()

    @classmethod
    def make(cls, shared: tuple[Request, bool]) -> "WorkerLoops":
        request, compiled = shared
        if request.game.undo is not None:  # Each worker needs a board of its own to change.
            request = replace(request, state=deepcopy(request.state))
        return cls(LoopFactory(request, compiled_engine() if compiled else INTERPRETED))


def _search_move(
    context: Any, kind: tuple[bool, bool], horizon: int, number: int, beat: Any
) -> tuple[Answer | None, Counts]:
    with context.kept(WorkerLoops.make) as worker_loops:
        while True:
            loop = worker_loops.loops.pop(kind, None) or worker_loops.loop_factory.loop(*kind)
            before = loop.counts
            try:
                answer = _finish(loop, loop.search(horizon, number, beat), context)
            except Outgrown:
                worker_loops.loops.clear()
                continue
            if answer is not None:
                worker_loops.loops[kind] = loop
            else:
                loop.release()
            return answer, (loop.visited - before[0], loop.leaves - before[1], loop.cutoffs - before[2])


def _finish(loop: Walk, passes: Passes, context: Any) -> Answer | None:
    next(passes)
    budget = 1
    while not context.stopped():
        began, visited = perf_counter(), loop.visited
        if loop.run(budget) == FOUND:
            try:
                next(passes)
            except StopIteration as end:
                return end.value
        if perf_counter() - began >= _SLICE:
            budget = max(1, budget // 2)
        elif loop.visited > visited:  # A slice that only swept the table says nothing about the pace.
            budget = min(2 * budget, 1 << 20)
    return None
