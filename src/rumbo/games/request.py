"""What `best_move` is asked, and the loops that can answer it."""

from dataclasses import dataclass
from typing import Any

from rumbo.engine.engine import Engine
from rumbo.games.game import Game
from rumbo.games.loops.null_windows import NullWindowLoop
from rumbo.games.loops.walk import Walk
from rumbo.games.strategies import GameStrategy


@dataclass(slots=True)
class Question:
    game: Game
    strategy: GameStrategy
    state: Any
    history: list[Any]
    every_move: bool = False
    tracing: bool = False


class Workshop:
    """Builds one thread's loops, which share one lowering of the game."""

    def __init__(self, question: Question, engine: Engine):
        self.question, self.engine = question, engine
        self.rulebook = question.game.rulebook(engine, [question.state, *question.history])

    def loop(self, limited: bool, proving: bool) -> Walk:
        """`proving`: only an exact answer is wanted, so bounds on the outcome may overrule estimates."""
        question, spares = self.question, self.question.game.spares
        solving = not (limited or question.strategy.textbook)
        if solving and spares and self.engine.compiled and (kept := spares.take()) is not None:
            kept.begin_at(question.state)
            return kept
        rules = self.rulebook(
            "solving" if solving else "textbook" if question.strategy.textbook else "limited"
        )
        rules.bounded = rules.bounded and proving
        kind = NullWindowLoop if solving and rules.compact else question.strategy.loop
        loop = kind(rules, question.state, question.history, limited, question.tracing)
        loop.prepare()
        return loop

    def keep(self, loop: Walk) -> None:
        """The loop has finished. Building one takes longer than many a search, so it may serve another."""
        spares = self.question.game.spares
        if spares is not None and self.engine.compiled and isinstance(loop, NullWindowLoop):
            loop.clear()
            spares.give_back(loop)
