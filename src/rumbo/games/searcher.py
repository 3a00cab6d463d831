"""One loop on one position, asked for a single horizon or for ever deeper ones."""

from collections.abc import Generator
from dataclasses import dataclass, replace
from typing import Any

from rumbo.core.engine import NEVER, Engine
from rumbo.core.status import FOUND
from rumbo.games.game import Game
from rumbo.games.rules import Purpose
from rumbo.games.strategies import GameStrategy, Strongest
from rumbo.games.walk import Answer, Passes, Walk

_LONG_STRIDE = 8  # a tree that allows so long a stride hardly branches, so deepening gains nothing


@dataclass(frozen=True)
class Question:
    game: Game
    strategy: GameStrategy
    state: Any
    history: list[Any]
    every_move: bool = False
    tracing: bool = False

    def loop(self, engine: Engine, limited: bool) -> Walk:
        purpose: Purpose = "limited" if limited else "solving"
        if not isinstance(self.strategy, Strongest):
            purpose = "textbook"
        rules = self.game.rules(engine, purpose, [self.state, *self.history])
        return self.strategy.loop(rules, self.state, self.history, limited, self.tracing)


class Searcher:
    """Searches to `horizon`: at once, or if it `deepens`, by way of nearer ones."""

    def __init__(self, question: Question, engine: Engine, horizon: int, deepens: bool, timed: bool = False):
        self.question, self.horizon, self.deepens = question, horizon, deepens
        self.loop = question.loop(engine, limited=deepens or horizon != NEVER)
        self.loop.prepare()
        self.answer: Answer | None = None
        """That of the last horizon finished."""
        self.done = False
        self._passes = self._deepen(timed) if deepens else self._straight()
        next(self._passes)

    @property
    def counts(self) -> tuple[int, int, int]:
        return self.loop.visited, self.loop.leaves, self.loop.cutoffs

    @property
    def deepest(self) -> int:
        return self.loop.deepest

    def advance(self, budget: int) -> None:
        stop = self.loop.visited + budget
        while self.loop.run(stop - self.loop.visited) == FOUND:
            self.done = next(self._passes, True) is True
            if self.done or self.loop.visited >= stop:
                break

    def close(self) -> None:
        self._passes.close()

    def _straight(self) -> Generator[None, None, None]:
        self.answer = yield from self.to(self.horizon)

    def _deepen(self, timed: bool) -> Generator[None, None, None]:
        """A clock wants every depth. Without one, the nearer horizons serve only to order the moves."""
        least, growth = (1, 1.3) if timed else (2, 3)
        depth, stride, work = 1 if timed else 2 - self.horizon % 2, least, 0
        while True:
            before = self.counts[0]
            self.answer = yield from self.to(min(depth, self.horizon))
            if self.answer.exact or depth >= self.horizon:
                return
            last, work = work, self.counts[0] - before
            stride = stride * 2 if work < last * growth else max(least, stride // 2)
            hurry = stride >= _LONG_STRIDE and not timed and self.horizon != NEVER
            depth = self.horizon if hurry else depth + stride

    def to(self, horizon: int) -> Passes:
        if not self.question.every_move or horizon == 0:
            return (yield from self.loop.search(horizon))
        answers = [(yield from self.loop.search(horizon, 0))]
        for number in range(1, answers[0].choices):
            answers.append((yield from self.loop.search(horizon, number)))
        return joined(answers)


def joined(answers: list[Answer]) -> Answer:
    """The root's answer, from that of each of its moves in order."""
    best = max(answers, key=lambda answer: answer.worth)
    if best.tree is not None:
        best.tree.children = [child for answer in answers if answer.tree for child in answer.tree.children]
        for child in best.tree.children:
            child.parent = best.tree
    return replace(
        best,
        exact=all(answer.exact for answer in answers),
        depth=max(answer.depth for answer in answers),
        values=[(answer.line[0], answer.value) for answer in answers if answer.line],
    )
