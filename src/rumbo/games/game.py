"""A game, described by a few ordinary functions."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, ClassVar, Generic

from rumbo.core.errors import ProblemError, brief
from rumbo.core.pickles import pickled_in
from rumbo.core.searchable import Searchable
from rumbo.core.types import MoveT, State, StateT
from rumbo.engine.engine import Engine
from rumbo.engine.kept import Idle
from rumbo.engine.policy import Account, account_of_functions
from rumbo.games.rules.base import Purpose, Rules
from rumbo.games.rules.function_rules import FunctionRules

_FUNCTIONS: tuple[str, ...] = ("moves", "play", "turn", "score", "mover_score", "is_over")
_FUNCTIONS += ("key", "order", "noisy", "bounds", "show")


@pickled_in("rumbo")
class Game(Searchable, Generic[StateT, MoveT]):
    """A game for two, with nothing hidden and no chance, in which one's gain is the other's loss.

    - `moves(state)` gives the legal moves, and `play(state, move)` a new state.
    - `turn(state)` gives one of `players`, so a player may move twice running.
    - `score(state)` is for the first of `players`: the outcome if the game is over, and else an estimate.
    - `mover_score(state)`, for the side to move, stands for `turn` and `score` if turns strictly alternate.
    - The game is over when `is_over(state)` says so, or no move is left. A repeated position is worth 0.
    - `key(state)` is hashable. States with equal keys are one position, so it must tell whose turn it is.
    - `order(state, move)` ranks the moves, lowest first.
    - `noisy(state)` gives the moves to follow past the horizon, where the mover may also stand still.
    - `bounds(state)` gives the least and the most that the outcome can be, for the same player as the score.
    - `repeats=False` promises that no position can come back, which spares the checks.
    - `show(state)` draws the state as text.
    """

    family = "game"

    def __init__(
        self,
        *,
        start: StateT,
        moves: Callable[[StateT], Iterable[MoveT]],
        play: Callable[[StateT, MoveT], StateT],
        turn: Callable[[StateT], Any] | None = None,
        score: Callable[[StateT], Any] | None = None,
        mover_score: Callable[[StateT], Any] | None = None,
        is_over: Callable[[StateT], Any] | None = None,
        key: Callable[[StateT], Any] | None = None,
        players: Sequence[Any] = (0, 1),
        order: Callable[[StateT, MoveT], Any] | None = None,
        noisy: Callable[[StateT], Iterable[Any]] | None = None,
        bounds: Callable[[StateT], tuple[Any, Any]] | None = None,
        repeats: bool = True,
        show: Callable[[StateT], str] | None = None,
    ):
        if mover_score is not None and (turn is not None or score is not None):
            raise ProblemError("mover_score= stands for both turn= and score=, so give it alone")
        if mover_score is None and (turn is None or score is None):
            raise ProblemError("give both turn= and score=; or mover_score=, if turns strictly alternate")
        if not isinstance(players, Sequence) or len(players) != 2 or players[0] == players[1]:
            raise ProblemError(
                f"players= takes two different players, as in ('X', 'O'), not {brief(players)}"
            )
        self.start, self.moves, self.play, self.is_over = start, moves, play, is_over
        self.turn, self.score, self.mover_score = turn, score, mover_score
        self.key, self.players, self.repeats = key, tuple(players), bool(repeats)
        self.order, self.noisy, self.bounds, self.show = order, noisy, bounds, show
        for name in _FUNCTIONS:
            given = getattr(self, name)
            if not callable(given) and (given is not None or name in ("moves", "play")):
                raise ProblemError(f"{name}= takes a function, not {brief(given)}")

    def replace(self, **changes: Any) -> "Game[StateT, MoveT]":
        """A game like this one, but for the parts given."""
        parts = {name: getattr(self, name) for name in ("start", "players", "repeats", *_FUNCTIONS)}
        return Game(**{**parts, **changes})

    def legal_moves(self, state: StateT) -> list[MoveT]:
        """The moves, or none if the game is over."""
        return [] if self.is_over is not None and self.is_over(state) else FunctionRules(self).listed(state)

    # A built-in game is a subclass that overrides what follows.

    spares: ClassVar[Idle[Any] | None] = None
    """Where finished loops are kept, if the rules are `compact` and the same for every instance."""

    def rulebook(self, engine: Engine, states: Sequence[Any]) -> Callable[[Purpose], Rules]:
        """What makes the rules for each loop of one search. `states` are the root and the history."""
        if engine.compiled:
            with engine.lowering(self.account()):
                from rumbo.games.rules.lowered_rules import LoweredGame

                return LoweredGame(self, states)
        return lambda purpose: FunctionRules(self)

    def account(self) -> Account:
        """With compile=None, this decides when the search goes over to machine code."""
        return account_of_functions(self.moves, self.play, self.score or self.mover_score)

    def longest(self, state: State) -> int | None:
        """The most moves that the game can still last, if that is known."""
        return None
