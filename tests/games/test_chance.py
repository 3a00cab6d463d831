"""Games with chance, or with one or many players, against brute force and published values."""

import math
import pickle
from fractions import Fraction
from itertools import product

import pytest

from rumbo import CompileError, Game, MonteCarlo, ProblemError, best_move
from rumbo.examples.games import pig
from tests.games.dice_games import dice_game, expected, merit


def strategies(players):
    return [None, "minimax"] if players > 2 else [None, "minimax", "alphabeta"]


def check(game, strategy, depth, **options):
    result = best_move(game, strategy, max_depth=depth, **options)
    assert result.value == pytest.approx(expected(game, 0, depth), abs=1e-12)
    if result.exact:
        assert result.value == pytest.approx(expected(game, 0), abs=1e-12)
    seen = [0]
    for move in result.line:
        assert move in game.legal_moves(seen[-1])
        assert expected(game, move, depth - len(seen), seen) == pytest.approx(result.value, abs=1e-12)
        seen.append(move)
    assert len(result.line) == depth or not game.legal_moves(seen[-1]) or seen[-1] in seen[:-1]
    return result


@pytest.mark.parametrize("players", [1, 2, 3, 4])
@pytest.mark.parametrize("dice", [0, 0.35])
def test_values_and_lines_are_those_of_brute_force(players, dice):
    for seed in range(40):
        game = dice_game(seed, players, 14, dice, exact=seed % 2, cycles=not dice and seed % 3 == 0)
        if seed % 3 == 1:
            game = game.replace(repeats=False)
        for strategy in strategies(players):
            for depth in (1, 2, 4, math.inf):
                result = check(game, strategy, depth)
            assert result.exact


def test_fractions_stay_exact():
    game = dice_game(3, exact=True)
    assert best_move(game).value == expected(game, 0) and type(best_move(game).value) is Fraction


def test_fractions_are_not_compiled_even_where_floats_would_equal_them():
    game = Game(
        start=0,
        players=1,
        chance=lambda total: [(1, Fraction(1, 2)), (2, Fraction(1, 2))] if total < 3 else [],
        moves=lambda _: [],
        play=lambda total, move: total + move,
        score=lambda total: total,
    )
    with pytest.raises(CompileError, match="fractions exact"):
        best_move(game, compile=True)


@pytest.mark.parametrize("players", [1, 2, 3])
def test_every_move_and_workers(players):
    for seed in range(20):
        game = dice_game(seed, players)
        values = {move: expected(game, move, 2) for move in game.legal_moves(0)}
        result = check(game, None, 3, every_move=True, workers=1 + seed % 2)
        assert result.values == values
        assert result.move == max(values, key=lambda move: merit(game, 0, values[move]), default=None)


@pytest.mark.parametrize("players", [1, 2])
def test_bounds_prune_and_change_no_value(players):
    leaves = {"none": 0, "wide": 0, "tight": 0}
    for seed in range(60):
        game = dice_game(seed, players, 22, exact=seed % 2)
        true = [expected(game, node) for node in range(22)]
        bounds = {
            "none": None,
            "wide": lambda _: (-5, 5),
            "tight": lambda n, true=true: (true[n] - 1, true[n] + n % 2),
        }
        for name, function in bounds.items():
            check(game.replace(bounds=function), None, math.inf)
            leaves[name] += check(game.replace(bounds=function), "alphabeta", math.inf).stats.leaves
        check(game.replace(bounds=bounds["wide"]), None, 3)
    assert leaves["tight"] < leaves["wide"] < leaves["none"]


def test_bounds_are_dropped_when_an_estimate_lies_outside_them():
    odds = {"a": [("a1", 0.5), ("a2", 0.5)], "b": [("b1", 0.5), ("b2", 0.5)]}
    scores = {"a1": 30, "a2": 10, "b1": 0, "b2": 90}
    game = Game(
        start="root",
        players=1,
        chance=odds.get,
        moves=lambda state: ["a", "b"],
        play=lambda _, move: move,
        score=scores.get,
        bounds=lambda _: (0, 1),
    )
    assert best_move(game, max_depth=1).value == 45


@pytest.mark.parametrize(("players", "dice"), [(1, 0.35), (2, 0.35), (3, 0), (4, 0.35)])
def test_both_engines_give_the_same_answer_and_counts(players, dice):
    for seed in range(3):
        game = dice_game(seed, players, 30, dice, bounds=lambda _: (-5, 5))
        for strategy, depth in ((None, 4), (MonteCarlo(60, seed=seed), None)):
            plain, fast = (best_move(game, strategy, max_depth=depth, compile=way) for way in (False, True))
            assert (fast.value, fast.line, fast.exact) == (plain.value, plain.line, plain.exact)
            assert (fast.stats.visited, fast.stats.compiled) == (plain.stats.visited, True)


def test_traced_bounds_are_true():
    for seed in range(40):
        game = dice_game(seed, 2 + seed % 2, exact=True, bounds=lambda _: (-5, 5))
        result = best_move(game, trace=True)
        assert len(result.trace) == result.stats.visited
        assert str(pickle.loads(pickle.dumps(result)).trace) == str(result.trace)
        for visit in result.trace:
            true = expected(game, visit.state)
            holds = {"exact": true == visit.value, "lower": true >= visit.value, "upper": true <= visit.value}
            assert holds[visit.bound]
            if visit.mover == "chance" and not visit.cut:
                assert sum(child.probability for child in visit.children) == 1


def piglet(start):
    """Pig with a coin, to 2 points. A state is the mover's points, the other's, the turn's, the mover, and a flip."""

    def play(state, move):
        own, other, points, player, _ = state
        if move in ("flip", "heads"):
            return own, other, points + (move == "heads"), player, move == "flip"
        return other, own + points * (move == "hold"), 0, 1 - player, False

    return Game(
        start=(*start, 0, False),
        chance=lambda state: [("heads", 0.5), ("tails", 0.5)] if state[4] else None,
        moves=lambda _: ["hold", "flip"],
        play=play,
        turn=lambda state: state[3],
        is_over=lambda state: state[0] + state[2] >= 2,
        score=lambda state: 1 - state[3],
    )


@pytest.mark.parametrize("strategy", strategies(2))
def test_piglet_has_neller_and_pressers_table(strategy):
    table = {
        (0, 0, 0): 4 / 7,
        (0, 0, 1): 5 / 7,
        (0, 1, 0): 2 / 5,
        (0, 1, 1): 3 / 5,
        (1, 0, 0): 4 / 5,
        (1, 1, 0): 2 / 3,
    }
    for start, chance in table.items():
        result = best_move(piglet(start), strategy, every_move=True, trace=True)
        assert (result.value, result.move, result.exact) == (pytest.approx(chance), "flip", True)
        assert result.values["hold"] < result.values["flip"] == result.trace.root.value


def test_pig_has_one_value_in_both_engines():
    """To 100 points it gives the published 0.5306 for the first player, which the benchmarks check."""
    plain, fast = (best_move(pig.build(12), compile=way) for way in (False, True))
    assert (fast.value, fast.exact, fast.stats.visited) == (plain.value, True, plain.stats.visited)


def test_workers_do_not_keep_a_game_with_cycles_from_ending():
    assert best_move(pig.build(6), workers=2).value == best_move(pig.build(6)).value


def test_moves_of_chance_and_of_players_may_differ_in_kind():
    def play(state, move):
        total, throws, _ = state
        if move in ("roll", "stop"):
            return total, throws if move == "roll" else 3, move == "roll"
        return 0 if move == 1 else total + move, throws + 1, False

    die = dict.fromkeys(range(1, 7), 1 / 6)
    game = Game(
        start=(0, 0, False),
        players=1,
        chance=lambda state: die if state[2] else None,
        moves=lambda state: ["roll", "stop"] if state[1] < 3 else [],
        play=play,
        score=lambda state: state[0],
    )
    assert best_move(game, "mcts", compile=True).value == pytest.approx(
        expected(game.replace(chance=lambda state: state[2] and list(die.items())), game.start)
    )


def test_cycles_give_the_limit_of_ever_deeper_searches():
    game = pig.build(6, 3)
    result = best_move(game)
    assert result.exact and result.value == pytest.approx(best_move(game, max_depth=60).value, abs=1e-9)


def test_chance_may_come_back_to_itself_within_the_horizon():
    game = Game(
        start="die",
        players=1,
        chance=lambda state: [(face, 1 / 3) for face in (1, 2, "die")] if state == "die" else [],
        moves=lambda _: [5],
        play=lambda _, move: move,
        score=lambda state: state,
    )
    result = best_move(game, max_depth=0)
    assert (result.value, result.move, result.exact) == (pytest.approx(1.5), None, False)


def test_values_that_only_hold_one_another_up_are_not_called_exact():
    for seed in range(150):
        game = dice_game(seed, 2, 9, cycles=True)
        result = best_move(game)
        if result.exact:
            assert result.value == pytest.approx(discounted(game), abs=0.01)


def discounted(game):
    """With each move worth a little less than the last, the values have just one fixed point."""
    numpy = pytest.importorskip("numpy")
    nodes, keep = range(9), 1 - 1e-6
    choices = {node: game.legal_moves(node) for node in nodes if game.legal_moves(node)}
    sides = [[node for node in choices if game.turn(node) == seat] for seat in (0, 1)]

    def value(picked):
        steps, scores = numpy.eye(9), numpy.zeros(9)
        for node in nodes:
            outcomes = [(picked[node], 1)] if node in picked else game.outcomes(node)
            for child, probability in outcomes:
                steps[node, child] -= keep * probability
            scores[node] = 0 if outcomes else game.score(node)
        return numpy.linalg.solve(steps, scores)[0]

    def policies(seat):
        return [
            dict(zip(sides[seat], moves, strict=True)) for moves in product(*map(choices.get, sides[seat]))
        ]

    return max(min(value(first | second) for second in policies(1)) for first in policies(0))


def test_mover_score_alternates_across_chance():
    def chance(state):
        return [(1, 0.25), (2, 0.75)] if state[1] else []

    def play(state, move):
        return state[0] - move, not state[1]

    def value(left):
        return (
            -1 if left <= 0 else max(-sum(p * value(left - m - d) for d, p in chance((0, 1))) for m in (1, 3))
        )

    game = Game(
        start=(11, False),
        chance=chance,
        moves=lambda state: [1, 3] if state[0] > 0 else [],
        play=play,
        mover_score=lambda state: -1,
        bounds=lambda _: (-1, 1),
    )
    for strategy in (None, "minimax", "mcts:5000"):
        result = best_move(game, strategy)
        assert result.exact and result.value == pytest.approx(value(11))


@pytest.mark.parametrize("compile", [False, True])
@pytest.mark.parametrize("strategy", [None, "mcts"])
def test_bad_probabilities_name_the_state(strategy, compile):
    for odds, words in (((0.5, 0.4), "sum to 0.9"), ((1.5, -0.5), "negative"), ((math.nan, 1.0), "NaN")):
        game = Game(
            start=70,
            players=1,
            chance=lambda state, odds=odds: [(1, odds[0]), (2, odds[1])] if state == 72 else [],
            moves=lambda state: [1] if state < 75 else [],
            play=lambda state, move: state + move,
            score=lambda state: state,
        )
        with pytest.raises(ProblemError, match=f"72.*{words}"):
            best_move(game, strategy, compile=compile)


@pytest.mark.parametrize(
    ("make", "words"),
    [
        (lambda: best_move(dice_game(0), "scout"), "cannot search a game with chance"),
        (lambda: best_move(dice_game(0, 3), "alphabeta"), "of 3 players"),
        (lambda: best_move(dice_game(0, 3).replace(score=lambda _: (1, 2))), "each of the 3 players"),
        (lambda: best_move(dice_game(0).replace(chance=lambda _: [1, 2])), "pairs"),
        (lambda: dice_game(0).replace(players=0), "players= takes"),
        (lambda: dice_game(0).replace(players="aba"), "players= takes"),
        (lambda: Game(start=0, moves=list, play=max, mover_score=abs, players=3), "for two players"),
    ],
)
def test_mistakes_are_named(make, words):
    with pytest.raises(ProblemError, match=words):
        make()
