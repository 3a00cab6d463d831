"""Ordinary Python games give the same answers compiled."""

import math

import pytest

from rumbo import Game, ProblemError, best_move
from rumbo.examples import kalah
from tests.games.random_games import random_game


def listed(game, size=14):
    """The same game over lists, so that every seed has the same machine code."""
    moves, loud = ([list(function(node)) for node in range(size)] for function in (game.moves, game.noisy))
    turns, scores = ([function(node) for node in range(size)] for function in (game.turn, game.score))
    return game.replace(
        moves=lambda node: moves[node],
        noisy=lambda node: loud[node],
        turn=lambda node: turns[node],
        score=lambda node: scores[node],
    )


def outcome(game, strategy, **options):
    result = best_move(game, strategy, **options)
    assert result.stats.compiled == options["compile"]
    return result.value, result.line, result.stats.visited, result.stats.leaves


@pytest.mark.parametrize("strategy", [None, "scout", "sss"])
def test_cycles_quiescence_and_floats(strategy):
    for seed in range(12):
        game = listed(random_game(seed, 14, True, True, (-math.inf, -1.5, -0.0, 0.0, 0.25, 2.0, math.inf)))
        options = {"max_depth": 2 + seed % 4, "history": [7]}
        assert outcome(game, strategy, compile=True, **options) == outcome(
            game, strategy, compile=False, **options
        )


def test_a_nan_score_is_the_same_error():
    game = listed(random_game(0, 14, True, True, (math.nan,)))
    with pytest.raises(ProblemError, match="NaN"):
        best_move(game, max_depth=3, compile=True)


def test_kalah_to_the_end():
    game = kalah.build(3, 3)
    assert outcome(game, None, compile=True) == outcome(game, None, compile=False)


@pytest.mark.parametrize("workers", [None, 2])
def test_states_that_outgrow_their_packing(workers):
    game = Game(
        start=(0, 0),
        moves=lambda state: [1] if state[0] < 600 else [],
        play=lambda state, move: (state[0] + move, state[1] + state[0] ** 3),
        mover_score=lambda state: state[1],
    )
    value = best_move(game, "alphabeta", compile=True, workers=workers).value
    assert value == sum(number**3 for number in range(600))
