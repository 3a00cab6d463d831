"""The strategies for games. All give the same value; they differ in how much they look at."""

from dataclasses import dataclass
from typing import Any, ClassVar

from rumbo.core.errors import ProblemError, brief
from rumbo.core.names import named
from rumbo.core.pickles import pickled_in
from rumbo.games.loops.pvs import PVSLoop
from rumbo.games.loops.sss_star import SSSLoop
from rumbo.games.loops.textbook import AlphaBetaLoop, MinimaxLoop, ScoutLoop
from rumbo.games.loops.walk import Walk


@dataclass(frozen=True)
class GameStrategy:
    loop: ClassVar[type[Walk]]
    name: ClassVar[str]
    textbook: ClassVar[bool] = True

    def __str__(self) -> str:
        return self.name


@pickled_in("rumbo")
@dataclass(frozen=True)
class Minimax(GameStrategy):
    """Look at every move. Of equally good ones, the first."""

    loop = MinimaxLoop
    name = "minimax"


@pickled_in("rumbo")
@dataclass(frozen=True)
class AlphaBeta(GameStrategy):
    """Minimax from left to right, cutting off the rest of a position's moves once α ≥ β."""

    loop = AlphaBetaLoop
    name = "alphabeta"


@pickled_in("rumbo")
@dataclass(frozen=True)
class Scout(GameStrategy):
    """Pearl's SCOUT: evaluate the first move, and another only if a test shows that it is better."""

    loop = ScoutLoop
    name = "scout"


@pickled_in("rumbo")
@dataclass(frozen=True)
class SSSStar(GameStrategy):
    """Stockman's SSS*: best-first. It scores no leaf that alpha-beta skips, but keeps every node."""

    loop = SSSLoop
    name = "sss"


@pickled_in("rumbo.stored")
@dataclass(frozen=True)
class Strongest(GameStrategy):
    """The default: iterative deepening, a transposition table, move ordering and null windows.

    Of equally good moves it takes the quickest win or the longest defence, and then the first.
    """

    loop = PVSLoop
    name = "strongest"
    textbook = False


_DEFAULT = Strongest()
_KINDS: dict[str, type[GameStrategy]] = {
    kind.name: kind for kind in (Minimax, AlphaBeta, Scout, SSSStar, Strongest)
}


def as_strategy(given: Any) -> GameStrategy:
    if given is None:
        return _DEFAULT
    if isinstance(given, str):
        return named(given, _KINDS)
    if given in _KINDS.values():
        given = given()
    if not isinstance(given, GameStrategy):
        raise ProblemError(f"{brief(given)} is no strategy for games. Choose from {', '.join(_KINDS)}")
    return given
