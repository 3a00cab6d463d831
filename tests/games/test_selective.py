"""Null moves and late-move reductions: less work, lines that can be played, and no false proof."""

import math

import pytest

from rumbo import Game, ProblemError, Strongest, best_move
from tests.games.dice_games import dice_game
from tests.games.random_games import random_game, worth

SELECTIVE = [Strongest(null_move=True), Strongest(reductions=True), Strongest(True, True)]


def gathering():
    """Each move gains something, so passing never helps. A state is a number for the position, and the mover's lead."""

    def gain(state, move):
        return move and (state[0] * move * 31 + move) % 1009 % (14 - move)

    return Game(
        start=(1, 0),
        moves=lambda _: range(1, 9),
        play=lambda state, move: ((state[0] * 48271 + move) % 2147483647, -state[1] - gain(state, move)),
        mover_score=lambda state: state[1],
        null_move=lambda _: 0,
        noisy=lambda state: [7] if state[0] % 5 == 0 else [],
    )


@pytest.mark.parametrize("strategy", SELECTIVE, ids=str)
def test_less_is_visited_in_both_engines(strategy):
    game = gathering()
    full, plain = best_move(game, max_depth=6), best_move(game, strategy, max_depth=6, compile=False)
    assert plain.stats.visited < full.stats.visited and 0 not in plain.line and not plain.exact
    assert best_move(game, strategy, max_depth=3).value == best_move(game, max_depth=3).value
    if strategy == SELECTIVE[-1]:
        fast = best_move(game, strategy, max_depth=6, compile=True)
        assert (fast.value, fast.line, fast.stats.visited) == (plain.value, plain.line, plain.stats.visited)


@pytest.mark.parametrize("strategy", SELECTIVE, ids=str)
def test_exact_means_exact(strategy):
    for seed in range(30):
        narrow = random_game(seed, 16, repeats=seed % 2)
        game = narrow.replace(
            moves=lambda node, narrow=narrow: narrow.moves(node) and range(node + 1, min(16, node + 7)),
            null_move=lambda node: 15,
        )
        true = best_move(game).value
        for depth in (4, 6, 9, math.inf):
            result = best_move(game, strategy, max_depth=depth, trace=seed % 9 == 0)
            assert result.value == true or not result.exact
            for before, move in zip([0, *result.line], result.line, strict=False):
                assert move in game.moves(before)
        assert result.exact and (seed > 5 or true == worth(game, 0)[0])


def test_what_they_cannot_search_is_refused():
    with pytest.raises(ProblemError, match="needs null_move="):
        best_move(random_game(0), "strongest:null_move")
    with pytest.raises(ProblemError, match="two players without chance"):
        best_move(dice_game(0), "strongest:reductions")
