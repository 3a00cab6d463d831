import random

import pytest

from rumbo import ProblemError, best_move
from rumbo.spaces import connect_four


def random_game(seed, length):
    """An unfinished game in which no win was on offer, or None."""
    rng, game = random.Random(seed), connect_four()
    state, moves = game.start, ""
    while len(moves) < length:
        safe = [move for move in game.moves(state) if not game.is_over(game.play(state, move))]
        quiet = [
            move
            for move in safe
            if not any(
                game.is_over(game.play(game.play(state, move), reply))
                for reply in game.moves(game.play(state, move))
            )
        ]
        if not safe:
            return None
        moves += str(move := rng.choice(quiet or safe))
        state = game.play(state, move)
    return connect_four(moves)


def end_of(game, line):
    state = game.start
    for move in line:
        state = game.play(state, move)
    return state


@pytest.mark.parametrize(
    ("name", "count"), [("L3_R1", 500), ("L2_R1", 500), ("L2_R2", 150), ("L1_R1", 500), ("L1_R2", 10)]
)
def test_the_published_scores(shared_data, name, count):
    for row in (shared_data / "connect4" / f"Test_{name}").read_text().splitlines()[:count]:
        moves, score = row.split()
        game = connect_four(moves)
        result = best_move(game, compile=True)
        assert result.exact and result.value == int(score) * (-1) ** len(moves)
        end = end_of(game, result.line)
        assert game.is_over(end) and game.score(end) == result.value


def test_the_hooks_agree_with_plain_rules_in_both_engines():
    for game in filter(None, (random_game(seed, 29 + seed % 4) for seed in range(40))):
        expected = best_move(game.replace(), every_move=True)
        slow, fast = (best_move(game, compile=compile) for compile in (False, True))
        assert slow.value == expected.value == expected.values[slow.move]
        assert (fast.line, fast.stats.compiled) == (slow.line, True)
        assert best_move(game, every_move=True, compile=True).values == expected.values
        assert best_move(game, workers=2).line == fast.line


def test_a_horizon_gives_minimaxs_value():
    for seed in range(8):
        game = random_game(seed, 3 * seed)
        expected = best_move(game.replace(), "alphabeta", max_depth=4).value
        assert best_move(game, "scout", max_depth=4, compile=False).value == expected
        assert best_move(game, max_depth=4, compile=False).value == expected
        assert best_move(game, max_depth=4, compile=True).value == expected


def test_a_finished_game():
    for moves, value in (("1212121", 18), ("12121232", -18)):
        result = best_move(connect_four(moves))
        assert (result.move, result.value, result.exact) == (None, value, True)


def test_a_trace_shows_positions():
    result = best_move(connect_four([4, 4, 5, 5]), trace=True)
    assert result.value == 18 and result.move in (3, 6)
    assert str(result.trace.root.state).endswith("...OO../...XX..")


@pytest.mark.parametrize(
    ("moves", "message"),
    [
        ("408", "move 2 is '0'"),
        ("1111111", "full"),
        ("12121212", "move 8 comes after"),
        ("121212171", "move 8"),
        (44, "as text"),
    ],
)
def test_bad_moves_are_refused(moves, message):
    with pytest.raises(ProblemError, match=message):
        connect_four(moves)
