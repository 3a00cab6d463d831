"""The user's functions, checked as they are called."""

from collections.abc import Callable, Iterable, Mapping, Set
from functools import partial
from typing import TYPE_CHECKING, Any

from rumbo.core.errors import ProblemError, brief
from rumbo.core.numbers import plain_number
from rumbo.core.types import State
from rumbo.engine.engine import INTERPRETED
from rumbo.engine.parts import Column, Fixed, outside
from rumbo.games.rules.base import Rules

if TYPE_CHECKING:
    from rumbo.games.game import Game

SLACK = 1e-9  # Probabilities may miss a sum of 1 by so much.


class FunctionRules(Rules):
    def __init__(self, game: "Game", adapt: Callable[[Any], Any] | None = None, play: Any = None):
        """`adapt` wraps each function that takes a state, and `play` stands for the game's."""
        super().__init__(INTERPRETED)
        self.players: list[Any] = list(game.players)
        self.many, self.alone = len(self.players) > 2, game.turn is None and game.mover_score is None
        if self.many:
            self.seats = tuple(map(Fixed, range(len(self.players))))
        self.alternates, self.repeats = game.mover_score is not None, game.repeats
        self.ends, self.keyed, self.ranks = (
            game.is_over is not None,
            game.key is not None,
            game.order is not None,
        )
        self.quiesces, self.has_chance = game.noisy is not None, game.chance is not None
        self.bounded = game.bounds is not None and not self.many
        self.after = play or game.play
        given: Any = (
            game.moves, game.noisy, game.null_move, game.chance, game.turn, game.key, game.is_over,
            game.mover_score if self.alternates else game.score, game.order, game.bounds, game.policy,
        )  # fmt: skip
        (
            self.moves_of, self.noisy_of, self.null_move_of, self.chance_of, self.turn_of, self.key_of,
            self.has_ended, self.score_of, self.rank_of, self.bounds_of, self.policy_of,
        ) = given if adapt is None else map(adapt, given)  # fmt: skip
        if game.plays_out:
            from rumbo.games.rules.playouts import playing

            outcomes, policy = self.chance_of and self.outcomes, self.policy_of and self.favoured
            self.play_out = playing(self.has_ended, outcomes, self.listed, self.after, policy)

    def is_over(self, state: State) -> Any:
        return self.ends and self.has_ended(state)

    def side(self, state: State, ply: int) -> int:
        if self.alternates:
            return -1 if ply & 1 else 1
        if self.alone:
            return 1
        player = self.turn_of(state)
        if self.many:
            if player not in self.players:
                raise self.no_player(state, player)
            return self.players.index(player)
        if player == self.players[0]:
            return 1
        if player != self.players[-1]:
            raise self.no_player(state, player)
        return -1

    def score(self, state: State, ply: int) -> Any:
        score = self.given_score(state)
        return -score if self.alternates and ply & 1 else score

    def mover_score(self, state: State) -> Any:
        return self.given_score(state)

    def given_score(self, state: State) -> Any:
        score = self.score_of(state)
        if type(score) is not int and (type(score) is not float or score != score):
            score = self.number("score", state, score)
        return score

    def expand(self, state: State, moves: Any, whole: bool) -> None:
        self.extend(state, moves, self.moves_of(state))

    def expand_noisy(self, state: State, moves: Any) -> None:
        self.extend(state, moves, self.noisy_of(state))

    def expand_null(self, state: State, moves: Any) -> None:
        move = self.null_move_of(state)
        if move is not None:
            moves.append(move)

    def expand_chance(self, state: State, moves: Column, probabilities: Column) -> None:
        for move, probability in self.outcomes(state):
            moves.append(move)
            probabilities.append(probability)

    def write_scores(self, state: State, ply: int, reals: Column, at: int) -> None:
        if self.many:
            scores = self.scores(state)
            for seat in self.seats:
                reals[at + seat] = scores[seat]
        else:
            reals[at] = self.score(state, ply)

    def playout(self, state: State, luck: int, most: int) -> Any:
        return self.play_out(state, luck, most)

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
        if type(given) is not list:
            self.require_moves(state, given)
        return list(given)

    @outside
    def favoured(self, state: State) -> list[Any]:
        given = self.policy_of(state)
        if given is not None and (isinstance(given, str) or not isinstance(given, Iterable)):
            raise ProblemError(
                f"the policy gave {brief(given)} for {brief(state)}; give a list of the moves to choose among"
            )
        return [] if given is None else list(given)

    @outside
    def outcomes(self, state: State) -> list[tuple[Any, Any]]:
        """The moves of chance that can happen, with their probabilities."""
        given = self.chance_of(state)
        if given is None or given is False:
            return []
        if type(given) is not list:
            if not isinstance(given, Iterable):
                raise self.no_pairs(state, given)
            given = list(given.items() if isinstance(given, Mapping) else given)
        possible, total = [], 0
        for pair in given:
            try:
                move, probability = pair
            except (TypeError, ValueError):
                raise self.no_pairs(state, given) from None
            if type(probability) is not float or probability != probability:
                probability = self.number(f"probability of {brief(move)} in the outcomes", state, probability)
            if probability > 0:
                possible.append((move, probability))
                total += probability
            elif probability < 0:
                raise ProblemError(
                    f"at {brief(state)}, chance gives {brief(move)} the negative probability {probability}"
                )
        if given and not abs(total - 1) <= SLACK:
            raise ProblemError(f"at {brief(state)}, the probabilities of chance sum to {total}, and not to 1")
        return possible

    @outside
    def scores(self, state: State) -> list[Any]:
        given = self.score_of(state)
        is_sequence = type(given) is tuple or (
            isinstance(given, Iterable) and not isinstance(given, Mapping | Set)
        )
        scores = list(given) if is_sequence else []
        if len(scores) != len(self.players):
            raise ProblemError(
                f"the score of {brief(state)} is {brief(given)}; "
                f"give a tuple with a number for each of the {len(self.players)} players"
            )
        return [score if type(score) is int else self.number("score", state, score) for score in scores]

    @outside
    def no_pairs(self, state: State, given: Any) -> ProblemError:
        return ProblemError(
            f"chance gave {brief(given)} for {brief(state)}; give (move, probability) pairs, "
            "or none where a player moves"
        )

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
            "name yours with players=(first, second, …)"
        )

    @outside
    def changed_in_place(self, move: Any) -> ProblemError:
        return ProblemError(
            f"play gave back the very state it was given, for {brief(move)}; change a copy, or give undo="
        )
