"""What `best_move` is asked, and the loops that can answer it."""

from dataclasses import dataclass
from functools import partial
from typing import Any

from rumbo.engine.engine import NEVER, Engine
from rumbo.games.game import Game
from rumbo.games.loops import glances
from rumbo.games.loops.null_windows import NullWindowLoop
from rumbo.games.loops.shortcuts import ShortcutLoop
from rumbo.games.loops.walk import Walk
from rumbo.games.strategies import GameStrategy


@dataclass(slots=True)
class Request:
    game: Game
    strategy: GameStrategy
    state: Any
    history: list[Any]
    every_move: bool = False
    tracing: bool = False
    horizon: int = NEVER

    @property
    def states(self) -> list[Any]:
        """The root, and then the history."""
        return [self.state, *self.history]

    @property
    def can_share_a_table(self) -> bool:
        """Whether a search to the end has the packed table, which is the one that threads can share."""
        return self.game.spares is not None and not (self.strategy.textbook or self.every_move)


class LoopFactory:
    """Builds one thread's loops, which share one lowering of the game."""

    def __init__(self, request: Request, engine: Engine, one_routine: bool = False):
        """`one_routine` asks that the loops with and without a horizon be the same machine code."""
        self.request, self.engine, self.one_routine = request, engine, one_routine
        self.rulebook = request.game.rulebook(engine, request.states)

    def loop(self, limited: bool, proving: bool) -> Walk:
        """A loop that is ready to run. If `proving`, only an exact answer is wanted, so it may use `bounds`."""
        request, spares = self.request, self.request.game.spares
        solving = not (limited or request.strategy.textbook)
        if solving and spares and self.engine.compiled and (kept := spares.take()) is not None:
            kept.begin_at(request.state)
            return kept
        rules = self.rulebook(
            "solving" if solving else "textbook" if request.strategy.textbook else "limited"
        )
        rules.bounded = rules.bounded and (proving or request.game.chance is not None)
        kind = NullWindowLoop if solving and rules.compact else request.strategy.loop_for(request.game)
        if kind is ShortcutLoop and limited and glances.LEAST_HORIZON <= request.horizon < NEVER:
            kind = partial(glances.GlancingLoop, last_horizon=request.horizon)
        # As an integer, `limited` is a variable, so a first run has one routine to compile and not two.
        shares_code = self.one_routine and self.engine.compiled and not rules.compact
        flag = int(limited) if shares_code else limited
        loop = kind(rules, request.state, request.history, flag, request.tracing)
        loop.prepare()
        return loop

    def put_away(self, loop: Walk, has_finished: bool) -> None:
        """Let the loop go, or keep it for a later search, since building one takes longer than many searches do."""
        spares = self.request.game.spares
        if has_finished and spares is not None and self.engine.compiled and isinstance(loop, NullWindowLoop):
            loop.clear()
            spares.give_back(loop)
        else:
            loop.release()
