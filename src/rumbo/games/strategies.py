"""The strategies for games. All but MonteCarlo give the same value; they differ in how much they look at."""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from numbers import Integral, Real
from typing import Any, ClassVar

from rumbo.core.errors import ProblemError, brief
from rumbo.core.names import named
from rumbo.core.pickles import pickled_in
from rumbo.games.game import Game
from rumbo.games.loops.shortcuts import ShortcutLoop
from rumbo.games.loops.sss_star import SSSLoop
from rumbo.games.loops.textbook import AlphaBetaLoop, MinimaxLoop, ScoutLoop
from rumbo.games.loops.walk import Walk


@dataclass(frozen=True)
class GameStrategy:
    loop: ClassVar[type[Walk]]
    name: ClassVar[str]
    textbook: ClassVar[bool] = True
    takes_chance: ClassVar[bool] = True
    takes_many: ClassVar[bool] = True
    """Whether it can search a game of three players or more."""

    def can_search(self, game: Game) -> bool:
        return (self.takes_chance or game.chance is None) and (self.takes_many or len(game.players) <= 2)

    def check(self, game: Game) -> None:
        """Raise ProblemError unless it can search the game."""
        if not self.can_search(game):
            what = f"of {len(game.players)} players" if len(game.players) > 2 else "with chance"
            others = ", ".join(name for name, kind in STRATEGIES.items() if kind().can_search(game))
            raise ProblemError(f"{self} cannot search a game {what}. Choose from {others}")

    def loop_for(self, game: Game) -> Callable[..., Walk]:
        if game.is_minimax:
            return self.loop
        from rumbo.games.loops import expectation

        if not self.textbook:
            return expectation.RememberingLoop
        return expectation.ExpectationLoop if self.loop is MinimaxLoop else expectation.StarLoop

    def __str__(self) -> str:
        return self.name


@pickled_in("rumbo")
@dataclass(frozen=True)
class Minimax(GameStrategy):
    """Look at every move. Of equally good ones, the first.

    With chance this is expectiminimax, and with three players or more it is max-n.
    """

    loop = MinimaxLoop
    name = "minimax"


@pickled_in("rumbo")
@dataclass(frozen=True)
class AlphaBeta(GameStrategy):
    """Minimax from left to right, cutting off the rest of a position's moves once α ≥ β.

    Where chance moves, it cuts off by Ballard's Star1 if the game has `bounds`.
    """

    loop = AlphaBetaLoop
    name = "alphabeta"
    takes_many = False


@pickled_in("rumbo")
@dataclass(frozen=True)
class Scout(GameStrategy):
    """Pearl's SCOUT: evaluate the first move, and another only if a test shows that it is better."""

    loop = ScoutLoop
    name = "scout"
    takes_chance = takes_many = False


@pickled_in("rumbo")
@dataclass(frozen=True)
class SSSStar(GameStrategy):
    """Stockman's SSS*: best-first. It scores no leaf that alpha-beta skips, but keeps every node."""

    loop = SSSLoop
    name = "sss"
    takes_chance = takes_many = False


@pickled_in("rumbo.stored")
@dataclass(frozen=True)
class Strongest(GameStrategy):
    """The default: iterative deepening, a transposition table, move ordering and null windows.

    Of equally good moves it takes the quickest win or the longest defence, and then the first. With chance or
    three players it is alpha-beta or max-n with a table, and takes the first.

    The two options see further in the same time, but can change the value. They are for two players without chance.

    Args:
        null_move: leave a position if even passing, by the game's `null_move`, would be good enough there.
        reductions: search the late moves of a position less deeply, unless they then seem best.
    """

    null_move: bool = False
    reductions: bool = False

    loop = ShortcutLoop
    name = "strongest"
    textbook = False

    def __post_init__(self) -> None:
        for name in ("null_move", "reductions"):
            if getattr(self, name) not in (True, False):
                raise ProblemError(f"{name} must be True or False, not {brief(getattr(self, name))}")

    def __str__(self) -> str:
        options = [name for name in ("null_move", "reductions") if getattr(self, name)]
        return f"{self.name}:{','.join(options)}" if options else self.name

    def check(self, game: Game) -> None:
        if (self.null_move or self.reductions) and (game.chance is not None or len(game.players) != 2):
            raise ProblemError("null_move and reductions are for games of two players without chance")
        if self.null_move and game.null_move is None:
            raise ProblemError(
                "to try passing, the game needs null_move=, which gives the move that passes the turn"
            )

    def loop_for(self, game: Game) -> Callable[..., Walk]:
        if self.null_move or self.reductions:
            from rumbo.games.loops.selective import SelectiveLoop

            return partial(SelectiveLoop, passes=bool(self.null_move), reduces=bool(self.reductions))
        return super().loop_for(game)


@pickled_in("rumbo")
@dataclass(frozen=True)
class MonteCarlo(GameStrategy):
    """Monte Carlo tree search: UCT, with proofs of the lines that it has followed to the end.

    It needs the scores of finished games only. The value is a mean of playouts, unless the result is `exact`.

    Args:
        simulations: how many to make. By default, as many as `max_seconds` allows, or else 10,000.
        exploration: the weight of UCB1's term for doubt, as a share of the range of the scores seen.
        seed: fixes the result, in either engine.
        policy: gives the moves that a playout chooses among at a state. With none, it chooses among all.
        playout_depth: stop a playout after so many moves, and take the score there as an estimate.
    """

    simulations: int | None = None
    exploration: float = 0.7
    seed: int = 0
    policy: Callable[[Any], Iterable[Any] | None] | None = None
    playout_depth: int | None = None

    name = "mcts"
    textbook = False
    usual_simulations: ClassVar[int] = 10_000  # with neither a number of them nor a time
    kept: ClassVar[Any] = None  # A `Player` sets this, to carry the tree from one move to the next.

    def __post_init__(self) -> None:
        for name, least in (("simulations", 1), ("playout_depth", 0)):
            if (given := getattr(self, name)) is not None:
                if not _is_whole(given) or given < least:
                    raise ProblemError(f"{name} must be a whole number, {least} or more; not {brief(given)}")
                object.__setattr__(self, name, int(given))
        if not _is_whole(self.seed):
            raise ProblemError(f"seed must be a whole number, not {brief(self.seed)}")
        object.__setattr__(self, "seed", int(self.seed))
        if not isinstance(self.exploration, Real) or not 0 <= self.exploration < math.inf:
            raise ProblemError(f"exploration must be a number, 0 or more; not {brief(self.exploration)}")
        if self.policy is not None and not callable(self.policy):
            raise ProblemError(f"policy takes a function of the state, not {brief(self.policy)}")

    def __str__(self) -> str:
        given = [] if self.simulations is None else [str(self.simulations)]
        for name in ("exploration", "seed", "playout_depth"):
            if getattr(self, name) != getattr(MonteCarlo, name):
                given.append(f"{name}={getattr(self, name)}")
        return f"{self.name}:{','.join(given)}" if given else self.name


def _is_whole(number: Any) -> bool:
    if isinstance(number, float):
        return number.is_integer()
    return isinstance(number, Integral) and not isinstance(number, bool)


_DEFAULT = Strongest()
STRATEGIES: dict[str, type[GameStrategy]] = {
    kind.name: kind for kind in (Minimax, AlphaBeta, Scout, SSSStar, Strongest, MonteCarlo)
}


def as_strategy(given: Any) -> GameStrategy:
    if given is None:
        return _DEFAULT
    if isinstance(given, str):
        return named(given, STRATEGIES)
    if given in STRATEGIES.values():
        given = given()
    if not isinstance(given, GameStrategy):
        raise ProblemError(f"{brief(given)} is no strategy for games. Choose from {', '.join(STRATEGIES)}")
    return given
