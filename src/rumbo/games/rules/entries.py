"""The functions that are lowered along with the user's, to call them and check what they give.

Where one raises, the interpreted rules are asked about the same state, and raise the error that says why.
"""

from collections.abc import Callable, Iterator
from copy import deepcopy
from typing import Any

from rumbo.core.numbers import EXACT_AS_FLOAT
from rumbo.engine.engine import NEVER
from rumbo.games.game import Game
from rumbo.games.rules.function_rules import SLACK
from rumbo.games.rules.playouts import playing
from rumbo.lowering import primitives as low
from rumbo.lowering.prelude.general import sorted_moves

Function = Callable[..., Any]


def identity(state: Any) -> Any:
    return state


def in_range(score: Any) -> Any:
    if score != score:
        raise ValueError
    if not isinstance(score, float) and not -NEVER < score < NEVER:
        low.fail("an integer score must be below 2**60; for a sure win, use math.inf")
    return score


def fit_to_be_real(score: Any) -> Any:
    if score != score:
        raise ValueError
    if not isinstance(score, float) and not -EXACT_AS_FLOAT < score < EXACT_AS_FLOAT:
        low.fail("an integer score must be below 2**52 here, since compiled code holds it as a float")
    return score


def listing(moves: Function, order: Function | None) -> Function:
    def listed(state: Any) -> Iterator[Any]:
        if order is None:
            yield from moves(state)
        else:
            yield from sorted_moves(moves(state), lambda move: order(state, move))

    return listed


def listing_null(null_move: Function) -> Function:
    def listed(state: Any) -> Iterator[Any]:
        move = null_move(state)
        if move is not None:
            yield move

    return listed


def drawing(chance: Function) -> Function:
    def outcomes(state: Any) -> Iterator[Any]:
        given = chance(state)
        if given is not None and given is not False:
            total, count = 0.0, 0
            for move, probability in given.items() if isinstance(given, dict) else given:
                count += 1
                if not isinstance(probability, (int, float)):
                    low.fail(
                        "a probability must be a float here, since compiled code cannot keep fractions exact"
                    )
                if probability > 0:
                    total += probability
                    yield move, float(probability)
                elif probability != 0:
                    raise ValueError
            if count and not abs(total - 1) <= SLACK:
                raise ValueError

    return outcomes


def copying(game: Game) -> Function:
    """`play`, made to leave its state as it is. A compiled state is cheap to copy, so `undo` is never needed."""
    play = game.play

    def play_on_copy(state: Any, move: Any) -> Any:
        child = deepcopy(state)
        play(child, move)
        return child

    return play if game.undo is None else play_on_copy


def branching(game: Game) -> Function:
    moves, play, is_over = game.moves, copying(game), game.is_over
    outcomes: Any = None if game.chance is None else drawing(game.chance)

    def moves_of_either(state: Any) -> Any:
        """One list holds both kinds of move, since `play` need not compile for either kind alone."""
        listed = [move for move, _ in outcomes(state)]
        if not listed:
            listed.extend(moves(state))
        return listed

    def children(state: Any) -> Iterator[Any]:
        if is_over is None or not is_over(state):
            for move in moves(state) if outcomes is None else moves_of_either(state):
                yield play(state, move), move

    return children


def scoring(score: Function, checked: Function) -> Function:
    return lambda state: checked(score(state))


def scoring_each(score: Function, players: int) -> Function:
    def scores(state: Any) -> Iterator[Any]:
        given = score(state)
        if isinstance(given, (dict, set, frozenset)) or len(given) != players:
            raise ValueError
        for one in given:
            yield fit_to_be_real(one)

    return scores


def siding(turn: Function, first: Any, second: Any) -> Function:
    def side(state: Any) -> int:
        player = turn(state)
        if player == first:
            return 1
        if player != second:
            raise ValueError
        return -1

    return side


def seating(turn: Function, players: tuple[Any, ...]) -> Function:
    return lambda state: players.index(turn(state))


def bounding(bounds: Function, checked: Function) -> Function:
    def both(state: Any) -> Iterator[Any]:
        least, most = bounds(state)
        if not least <= most:
            raise ValueError
        yield checked(least)
        yield checked(most)

    return both


def _as_list(function: Function) -> Function:
    def listed(state: Any) -> Any:
        given = function(state)
        return given if isinstance(given, list) else list(given)

    return listed


def _favouring(policy: Function) -> Function:
    def favoured(state: Any) -> Any:
        given = policy(state)
        if isinstance(given, str):
            raise ValueError
        return [] if given is None else list(given)

    return favoured


def playing_out(game: Game) -> Function:
    play, in_place = game.play, game.undo is not None

    def play_in_place(state: Any, move: Any) -> Any:
        play(state, move)
        return state

    playout = playing(
        game.is_over,
        None if game.chance is None else _as_list(drawing(game.chance)),
        _as_list(game.moves),
        play_in_place if in_place else play,
        None if game.policy is None else _favouring(game.policy),
    )

    def one_row(state: Any, luck: int, most: int) -> Iterator[Any]:
        yield playout(deepcopy(state) if in_place else state, luck, most)

    return one_row
