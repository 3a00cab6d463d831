"""The user's functions, checked as they are called."""

from collections.abc import Iterable
from functools import partial
from typing import TYPE_CHECKING, Any

from rumbo.core.errors import ProblemError, brief
from rumbo.core.numbers import plain_number
from rumbo.core.types import State
from rumbo.engine.engine import INTERPRETED
from rumbo.engine.parts import outside
from rumbo.games.rules.base import Rules

if TYPE_CHECKING:
    from rumbo.games.game import Game


class FunctionRules(Rules):
    def __init__(self, game: "Game"):
        super().__init__(INTERPRETED)
        given: Any = game
        self.alternates, self.repeats = game.mover_score is not None, game.repeats
        self.ends, self.keyed, self.ranks = (f is not None for f in (game.is_over, game.key, game.order))
        self.quiesces, self.bounded = game.noisy is not None, game.bounds is not None
        self.moves_of, self.noisy_of, self.after = given.moves, given.noisy, given.play
        self.turn_of, self.key_of, self.has_ended = given.turn, given.key, given.is_over
        self.score_of = given.mover_score if self.alternates else given.score
        self.rank_of, self.bounds_of = given.order, given.bounds
        self.players = list(game.players)

    def is_over(self, state: State) -> Any:
        return self.ends and self.has_ended(state)

    def side(self, state: State, ply: int) -> int:
        if self.alternates:
            return -1 if ply & 1 else 1
        player = self.turn_of(state)
        if player == self.players[0]:
            return 1
        if player != self.players[1]:
            raise self.no_player(state, player)
        return -1

    def score(self, state: State, ply: int) -> Any:
        score = self.score_of(state)
        if type(score) is not int and (type(score) is not float or score != score):
            score = self.number("score", state, score)
        return -score if self.alternates and ply & 1 else score

    def expand(self, state: State, moves: Any, whole: bool) -> None:
        self.extend(state, moves, self.moves_of(state))

    def expand_noisy(self, state: State, moves: Any) -> None:
        self.extend(state, moves, self.noisy_of(state))

    def extend(self, state: State, moves: Any, given: Any) -> None:
        if type(given) is not list:
            self.require_moves(state, given)
        moves.extend(sorted(given, key=partial(self.rank_of, state)) if self.ranks else given)

    def play(self, state: State, move: Any) -> Any:
        child = self.after(state, move)
        if self.keyed and child is state and state.__hash__ is None:
            raise self.changed_in_place(move)
        return child

    def key(self, state: State) -> Any:
        return self.key_of(state) if self.keyed else state

    @outside
    def bounds(self, state: State, side: int) -> tuple[Any, Any]:
        given = self.bounds_of(state)
        if isinstance(given, tuple | list) and len(given) == 2:
            low, high = (
                self.number("lower bound", state, given[0]),
                self.number("upper bound", state, given[1]),
            )
            if low <= high:
                return (low, high) if self.alternates or side > 0 else (-high, -low)
        raise ProblemError(f"bounds gave {brief(given)} for {brief(state)}; give (least, most)")

    @outside
    def listed(self, state: State) -> list[Any]:
        given = self.moves_of(state)
        self.require_moves(state, given)
        return list(given)

    @outside
    def require_moves(self, state: State, given: Any) -> None:
        if not isinstance(given, Iterable):
            raise ProblemError(f"the moves of {brief(state)} are {brief(given)}; give a list, empty for none")

    @outside
    def number(self, what: str, state: State, value: Any) -> Any:
        if isinstance(value, float) and value != value:
            raise ProblemError(f"the {what} of {brief(state)} is NaN; give a number")
        return value if type(value) is int else plain_number(value, lambda: f"the {what} of {brief(state)}")

    @outside
    def no_player(self, state: State, player: Any) -> ProblemError:
        return ProblemError(
            f"turn gave {brief(player)} for {brief(state)}, but the players are {brief(tuple(self.players))}; "
            "name yours with players=(first, second)"
        )

    @outside
    def changed_in_place(self, move: Any) -> ProblemError:
        return ProblemError(f"play gave back the very state it was given, for {brief(move)}; change a copy")
