"""Every strategy against plain minimax."""

import math
import random
from fractions import Fraction

import pytest

from rumbo import AlphaBeta, Game, Minimax, Scout, SSSStar, best_move, game_tree
from tests.games.random_games import alpha_beta, random_game, random_tree, scout, weigh_early, worth, worths

STRATEGIES = [None, Minimax(), AlphaBeta(), Scout(), SSSStar()]
SCORES = [(-2, -1, 0, 1, 2), (-1, 1), (-math.inf, -0.5, 0.25, Fraction(1, 3), 7, math.inf), range(-50, 50)]


def check(game, strategy, depth, history=(), **options):
    result = best_move(game, strategy, max_depth=depth, history=history, **options)
    expected = worths(game, depth, history)
    pick = min if game.turn(0) else max
    assert result.value == pick(expected.values())[0] == expected[result.move][0]
    if strategy is None:
        assert result.move == pick(expected, key=expected.get)
    if result.exact:
        assert result.value == pick(worths(game, math.inf, history).values())[0]
    seen = [*history, 0]
    for ply, move in enumerate(result.line, 1):
        assert move in game.moves(seen[-1])
        assert worth(game, move, depth - ply, seen, ply)[0] == result.value
        seen.append(move)
    assert result.value == (0 if seen[-1] in seen[:-1] else game.score(seen[-1]))
    return result, expected


@pytest.mark.parametrize("strategy", STRATEGIES, ids=str)
@pytest.mark.parametrize("cycles", [False, True])
def test_value_move_and_line_are_those_of_minimax(strategy, cycles):
    for seed in range(60 if strategy else 200):
        game = random_game(seed, 12, cycles, noisy=seed % 3 == 0, scores=SCORES[seed % 4])
        for depth in (1, 2, 3, 5, 6, math.inf):
            result, _ = check(game, strategy, depth, history=[5, 9] if seed % 5 == 0 else [])
        assert result.exact


@pytest.mark.parametrize("strategy", STRATEGIES, ids=str)
def test_every_move_gets_its_value(strategy):
    for seed in range(40):
        result, expected = check(random_game(seed, 10, seed % 2), strategy, 3 + seed % 9, every_move=True)
        assert result.values == {move: value for move, (value, _) in expected.items()}


def test_a_stored_estimate_is_not_used_where_its_line_would_repeat():
    # By a, x is scored from y at the horizon. By y, the same x at the same depth leads back to y.
    moves = {"root": ["a", "y"], "a": ["x", "bad"], "x": ["y"], "y": ["x"], "bad": []}
    scores = {"y": 5, "bad": -1}
    game = Game(
        start="root",
        moves=moves.get,
        play=lambda _, move: move,
        turn=lambda state: int(state == "a"),
        score=lambda state: scores.get(state, 3 * (state == "a")),
    )
    assert best_move(game, max_depth=3).value == best_move(game, Minimax(), max_depth=3).value == 0


def test_bounds_and_order_change_no_answer():
    for seed in range(60):
        plain = random_game(seed, 12)

        def bounds(node, plain=plain, seed=seed):
            value = worth(plain, node)[0]
            return value - (node + seed) % 2, value + (node + seed) % 3

        check(plain.replace(bounds=bounds), None, math.inf)
        assert best_move(plain.replace(order=lambda _, move: -move)).value == worth(plain, 0)[0]


def test_textbook_strategies_score_the_textbook_leaves():
    for seed in range(300):
        rng = random.Random(seed)
        game = game_tree(
            [random_tree(rng, 4, SCORES[seed % 4]) for _ in range(3)], ("max", "min")[seed % 3 == 0]
        )
        scored = {}
        for strategy in (AlphaBeta, Scout, SSSStar):
            result = best_move(game, strategy(), trace=True)
            scored[strategy] = [leaf.state for leaf in result.trace.leaves]
            assert result.stats.leaves == len(scored[strategy])
            assert result.stats.visited == len(result.trace)
        for strategy, textbook in ((AlphaBeta, alpha_beta), (Scout, scout)):
            expected = []
            textbook(game, 0, expected)
            assert scored[strategy] == expected
        assert set(scored[SSSStar]) <= set(scored[AlphaBeta])


@pytest.mark.parametrize("strategy", STRATEGIES, ids=str)
def test_traced_bounds_are_true(strategy):
    for seed in range(80):
        game = random_game(seed, 14, scores=SCORES[seed % 4])
        result = best_move(game, strategy, trace=True)
        assert result.stats.visited == best_move(game, strategy).stats.visited
        assert (result.trace.root.value, result.trace.root.bound) == (result.value, "exact")
        for visit in result.trace:
            true = worth(game, visit.state)[0]
            if visit.value is not None:
                assert {
                    "exact": true == visit.value,
                    "lower": true >= visit.value,
                    "upper": true <= visit.value,
                }[visit.bound]


@pytest.mark.parametrize(("branching", "depth"), [(2, 7), (3, 4), (4, 5)])
def test_perfect_order_gives_knuth_and_moores_minimum(branching, depth):
    game = Game(
        start=(),
        moves=lambda path: range(branching if len(path) < depth else 0),
        play=lambda path, move: (*path, move),
        turn=lambda path: len(path) % 2,
        score=lambda path: sum(
            -move * (-branching) ** (depth - at) * (-1) ** depth for at, move in enumerate(path)
        ),
    )
    least = branching ** math.ceil(depth / 2) + branching ** (depth // 2) - 1
    assert best_move(game, AlphaBeta()).stats.leaves == least


@pytest.mark.parametrize(("few", "sparse"), [(0, 9), (0.1, 0.3), (9, 0), (9, 9)])
def test_glancing_and_trusting_only_the_same_line_change_no_answer(monkeypatch, few, sparse):
    weigh_early(monkeypatch, few, sparse)
    for seed in range(80):
        game = random_game(seed, 20, seed % 2, scores=SCORES[seed % 4])
        for depth in (3, 5, 6):
            result, _ = check(game, None, depth, history=[5] if seed % 3 == 0 else [])
            if seed % 3:
                traced = best_move(game, max_depth=depth, trace=True)
                assert (traced.line, traced.stats.visited) == (result.line, result.stats.visited)


def test_standing_on_the_score_before_listing_noisy_moves_changes_no_answer():
    for seed in range(150):
        game = random_game(seed, 14, seed % 2, noisy=True, scores=SCORES[seed % 4], is_over=lambda _: False)
        for depth in (1, 2, 3):
            check(game, None, depth)
