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

_FUNCTIONS: tuple[str, ...] = ("moves", "play", "turn", "score", "mover_score", "is_over", "chance", "undo")
_FUNCTIONS += ("key", "order", "noisy", "null_move", "bounds", "show")
_MOST_PLAYERS = 64


@pickled_in("rumbo")
class Game(Searchable, Generic[StateT, MoveT]):
    """A game with nothing hidden. Of two players, one's gain is the other's loss.

    - `moves(state)` gives the legal moves, and `play(state, move)` a new state.
    - `players` are their names, or their number. `turn(state)` gives one of them, so a player may move twice
      running. A game for one needs no `turn`.
    - `score(state)` is the outcome if the game is over, and else an estimate. It is for the first of `players`.
      With three or more, it gives a number for each.
    - `mover_score(state)`, for the side to move, stands for `turn` and `score` if two players strictly alternate.
    - The game is over when `is_over(state)` says so, or no move is left.
    - `chance(state)` gives (move, probability) pairs where chance moves next, and nothing where a player does.
    - With `undo(state, move)`, `play` changes the state in place and `undo` takes that back. It needs a `key`.
    - `key(state)` is hashable. States with equal keys are one position, so it must tell whose turn it is.
    - `order(state, move)` ranks the moves, lowest first.
    - `noisy(state)` gives the moves to follow past the horizon, where the mover may also stand still.
    - `null_move(state)` gives a move that only passes the turn, or None. `Strongest(null_move=True)` tries it.
    - `bounds(state)` gives the least and the most that the outcome can be, for the same player as the score.
    - Without chance, a repeated position is worth 0. `repeats=False` promises that no position can come back,
      which spares the checks.
    - `show(state)` draws the state as text.
    """

    family = "game"
    # A game that was pickled by an earlier release has none of these.
    chance: Callable[[StateT], Any] | None = None
    undo: Callable[..., Any] | None = None
    null_move: Callable[[StateT], Any] | None = None

    def __init__(
        self,
        *,
        start: StateT,
        moves: Callable[[StateT], Iterable[MoveT]],
        play: Callable[[StateT, MoveT], StateT | None],
        turn: Callable[[StateT], Any] | None = None,
        score: Callable[[StateT], Any] | None = None,
        mover_score: Callable[[StateT], Any] | None = None,
        is_over: Callable[[StateT], Any] | None = None,
        chance: Callable[[StateT], Iterable[tuple[Any, Any]] | None] | None = None,
        undo: Callable[..., Any] | None = None,
        key: Callable[[StateT], Any] | None = None,
        players: Sequence[Any] | int = (0, 1),
        order: Callable[[StateT, MoveT], Any] | None = None,
        noisy: Callable[[StateT], Iterable[Any]] | None = None,
        null_move: Callable[[StateT], Any] | None = None,
        bounds: Callable[[StateT], tuple[Any, Any]] | None = None,
        repeats: bool = True,
        show: Callable[[StateT], str] | None = None,
    ):
        self.players = _checked_players(players)
        _check_scoring(len(self.players), turn, score, mover_score)
        if undo is not None and key is None:
            raise ProblemError("a game with undo= needs key=, since its state changes; try key=rumbo.freeze")
        self.start, self.moves, self.is_over = start, moves, is_over
        self.play: Callable[[StateT, MoveT], Any] = play
        self.turn, self.score, self.mover_score = turn, score, mover_score
        self.chance, self.undo, self.key, self.repeats = chance, undo, key, bool(repeats)
        self.order, self.noisy, self.null_move, self.bounds, self.show = order, noisy, null_move, bounds, show
        for name in _FUNCTIONS:
            given = getattr(self, name)
            if not callable(given) and (given is not None or name in ("moves", "play")):
                raise ProblemError(f"{name}= takes a function, not {brief(given)}")

    def replace(self, **changes: Any) -> "Game[StateT, MoveT]":
        """A game like this one, but for the parts given."""
        return Game(**{**self._parts(), **changes})

    def _parts(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in ("start", "players", "repeats", *_FUNCTIONS)}

    def legal_moves(self, state: StateT) -> list[MoveT]:
        """A player's moves. There are none if the game is over, or chance moves next."""
        if (self.is_over is not None and self.is_over(state)) or self.outcomes(state):
            return []
        return FunctionRules(self).listed(state)

    def outcomes(self, state: StateT) -> list[tuple[Any, Any]]:
        """Chance's possible moves, each with its probability. There are none unless chance moves next."""
        if self.chance is None or (self.is_over is not None and self.is_over(state)):
            return []
        return FunctionRules(self).outcomes(state)

    def after(self, state: StateT, move: MoveT) -> StateT:
        """The state after the move. The given one stays as it is, even in a game with `undo`."""
        if self.undo is None:
            return self.play(state, move)
        from copy import deepcopy

        child = deepcopy(state)
        self.play(child, move)
        return child

    @property
    def is_minimax(self) -> bool:
        """Whether minimax alone gives its value, as it has no chance and at most two players."""
        return self.chance is None and len(self.players) <= 2

    # A built-in game is a subclass that overrides what follows.

    spares: ClassVar[Idle[Any] | None] = None
    """Where finished loops are kept, if the rules are `compact` and the same for every instance."""

    plays_out: ClassVar[bool] = False
    policy: Callable[[StateT], Any] | None = None
    """If it `plays_out`: the moves that a playout chooses among."""

    def answer_at_once(self, state: State) -> Any:
        """What `best_move` with no options gives, if a kept search can find that sooner; or else None."""
        return None

    def rulebook(self, engine: Engine, states: Sequence[Any]) -> Callable[[Purpose], Rules]:
        """What makes the rules for each loop of one search. `states` are the root and the history."""
        if engine.compiled:
            with engine.lowering(self.account()):
                from rumbo.games.rules.lowered_rules import LoweredGame

                return LoweredGame(self, states)
        if self.undo is not None:
            from rumbo.games.rules.in_place import InPlaceRules

            boards: dict[int, Any] = {}
            return lambda purpose: InPlaceRules(self, boards)
        return lambda purpose: FunctionRules(self)

    def for_playouts(self, policy: Callable[[StateT], Any] | None) -> "Game[StateT, MoveT]":
        """The same game, with rules that have `playout`."""
        game = PlayedOut(**self._parts())
        game.policy, game.noisy, game.null_move = policy, None, None
        return game

    def account(self) -> Account:
        """With compile=None, this decides when the search goes over to machine code."""
        return account_of_functions(self.moves, self.play, self.score or self.mover_score)

    def longest(self, state: State) -> int | None:
        """The most moves that the game can still last, if that is known."""
        return None


class PlayedOut(Game):
    """A game as Monte Carlo tree search sees it. Only for such a game are the playouts compiled."""

    plays_out = True

    def account(self) -> Account:
        return account_of_functions(self.moves, self.play, self.score or self.mover_score, self.policy)


def _checked_players(players: Any) -> tuple[Any, ...]:
    listed = range(players) if type(players) is int else players
    if (
        not isinstance(listed, Sequence)
        or not 1 <= len(listed[: _MOST_PLAYERS + 1]) <= _MOST_PLAYERS
        or any(listed[at] in tuple(listed[:at]) for at in range(len(listed)))
    ):
        raise ProblemError(
            f"players= takes 1 to {_MOST_PLAYERS} different players, as in ('X', 'O'), or their number; "
            f"not {brief(players)}"
        )
    return tuple(listed)


def _check_scoring(players: int, turn: Any, score: Any, mover_score: Any) -> None:
    if mover_score is not None:
        if turn is not None or score is not None:
            raise ProblemError("mover_score= stands for both turn= and score=, so give it alone")
        if players != 2:
            raise ProblemError(f"mover_score= is for two players; with {players}, give score=")
    elif score is None or (turn is None and players > 1):
        raise ProblemError("give both turn= and score=; or mover_score=, if two players strictly alternate")
