"""One loop on one position, asked for a single horizon or for ever deeper ones."""

from collections.abc import Generator
from dataclasses import replace

from rumbo.core.status import FOUND
from rumbo.engine.engine import NEVER
from rumbo.games.loops.walk import Answer, Passes
from rumbo.games.request import LoopFactory
from rumbo.games.trace import GameTrace, Visit

_LONGEST_DIVE = 20_000  # After so many plies, a search to the end leaves the game to a deepening one.
_LONG_STRIDE = 8  # A tree that allows so long a stride hardly branches, so deepening gains nothing.


class Searcher:
    """Searches to `horizon`: at once, or if it `deepens`, by way of nearer ones."""

    def __init__(self, loop_factory: LoopFactory, horizon: int, deepens: bool, timed: bool):
        self.loop_factory, self.horizon, self.deepens = loop_factory, horizon, deepens
        self.proving = horizon == NEVER and not (deepens and timed)
        self.loop = loop_factory.loop(deepens or horizon != NEVER, self.proving)
        self.answer: Answer | None = None
        """The answer for the last horizon that was finished."""
        self.done = False
        self.final: tuple[int, int, int] | None = (
            None  # the counts, once the loop has been given to another search
        )
        self.before_pass = 0, 0, 0
        """The counts when the search to the present horizon began."""
        self.passes = self.deepen(timed) if deepens else self.straight()
        next(self.passes)

    @property
    def counts(self) -> tuple[int, int, int]:
        return self.final or self.loop.counts

    def advance(self, budget: int) -> None:
        stop = self.loop.visited + budget
        while self.loop.run(stop - self.loop.visited) == FOUND:
            self.done = next(self.passes, True) is True
            if self.done or self.loop.visited >= stop:
                break

    def is_lost(self) -> bool:
        """Whether to leave the search to deepening, because a line seems endless or most lines meet the horizon."""
        loop = self.loop
        if self.deepens or (loop.limited and self.loop_factory.request.strategy.textbook):
            return False
        return 2 * loop.guesses > loop.leaves if loop.limited else loop.deepest > _LONGEST_DIVE

    def close(self) -> None:
        self.passes.close()
        self.final = self.loop.counts
        self.loop_factory.put_away(self.loop, self.done)

    def straight(self) -> Generator[None, None, None]:
        self.answer = yield from self.to(self.horizon)

    def deepen(self, timed: bool) -> Generator[None, None, None]:
        """Under a clock any depth may be the answer. Otherwise the nearer horizons only order the moves."""
        least, growth = (1, 1.3) if timed else (2, 3)
        depth, stride, work = 1 if timed else 2 - self.horizon % 2, least, 0
        while True:
            self.before_pass = self.counts
            self.answer = yield from self.to(min(depth, self.horizon))
            if self.answer.exact or depth >= self.horizon:
                return
            last, work = work, self.counts[0] - self.before_pass[0]
            stride = stride * 2 if work < last * growth else max(least, stride // 2)
            hurry = (
                (stride >= _LONG_STRIDE or self.loop.deepens_in_vain) and not timed and self.horizon != NEVER
            )
            depth = self.horizon if hurry else depth + stride

    def to(self, horizon: int) -> Passes:
        if not self.loop_factory.request.every_move or horizon == 0:
            return (yield from self.loop.search(horizon))
        answers = [(yield from self.loop.search(horizon, 0))]
        for number in range(1, answers[0].choices):
            answers.append((yield from self.loop.search(horizon, number)))
        return joined(answers)


def joined(answers: list[Answer]) -> Answer:
    """The root's answer, from that of each of its moves in order."""
    best = max(answers, key=lambda answer: answer.worth)
    if best.tree is not None:
        _graft([answer.tree for answer in answers if answer.tree], best.tree)
    return replace(
        best,
        exact=all(answer.exact for answer in answers),
        depth=max(answer.depth for answer in answers),
        values=[(answer.line[0], answer.value) for answer in answers if answer.line],
    )


def _graft(roots: list[Visit], onto: Visit) -> None:
    """Put the children of all these roots under one, and number the visits as one search."""
    visits = [visit for root in roots for visit in sorted(GameTrace(root), key=lambda one: one.order)[1:]]
    onto.children, onto.windows = [child for root in roots for child in root.children], []
    for child in onto.children:
        child.parent = onto
    for order, visit in enumerate(visits, 1):
        visit.order = order
