"""Known answers, limits and bad input."""

import gc
import json
import math
import pickle
import signal
from functools import reduce
from itertools import product
from operator import xor

import numpy as np
import pytest

from rumbo import Game, Minimax, ProblemError, best_move, freeze, game_tree
from rumbo.core.system.collector import collector_paused
from rumbo.examples import kalah, nim, tictactoe
from rumbo.games.loops.transposition import Table

NAMES = [None, "minimax", "alphabeta", "scout", "sss"]


def chain(length, steps=(1,), **parts):
    """Who takes the last stone wins."""
    moves = lambda left: [step for step in steps if step <= left]  # noqa: E731
    return Game(start=length, moves=moves, play=int.__sub__, mover_score=lambda left: -(not left), **parts)


def endless(score=lambda number: number * number % 1009 - 500):
    return Game(start=1, moves=lambda _: range(1, 6), play=lambda n, move: n * 7 + move, mover_score=score)


def test_minimax_visits_all_of_tictactoe():
    result = best_move(tictactoe.game, Minimax())
    assert (result.value, result.exact, result.depth) == (0, True, 9)
    assert (result.stats.visited, result.stats.leaves) == (549_946, 255_168)


def test_the_root_passes_alpha_on():
    result = best_move(game_tree("max(a: min(6,8), b: min(4,9,7), c: min(2,5,3))"), "alphabeta", trace=True)
    assert (result.move, result.value, result.stats.cutoffs) == ("a", 6, 2)
    assert [leaf.value for leaf in result.trace.leaves] == [6, 8, 4, 2]
    second = result.trace.root.children[1]
    assert (second.window, second.value, second.bound, second.cut) == ((6, math.inf), 4, "upper", ["b", "c"])


@pytest.mark.parametrize("strategy", NAMES)
def test_an_extra_turn(strategy):
    result = best_move(game_tree("max(a: max(1,8), b: min(4,5))"), strategy)
    assert (result.move, result.value) == ("a", 8)


def test_a_bound_in_the_table_is_not_a_value():
    moves = {"root": ["a", "b", "c"], "a": [3, "X"], "b": ["X", 7], "c": [6, 8], "X": [5, 9]}
    game = Game(
        start="root",
        moves=lambda state: moves.get(state, []),
        play=lambda _, move: move,
        turn=lambda state: int(state in ("a", "b", "c")),
        score=lambda state: 0 if state in moves else state,
    )
    result = best_move(game)
    assert (result.move, result.value) == ("b", 7)


@pytest.mark.parametrize(
    ("tree", "value"), [("max(a: min(-1), b: min(max(min(-1))))", -1), ("max(a: min(max(1)), b: 1)", 1)]
)
def test_a_loss_is_put_off_and_a_win_is_not(tree, value):
    result = best_move(game_tree(tree))
    assert (result.move, result.value) == ("b", value)


def test_nim_is_won_when_the_heaps_xor_is_not_zero():
    for heaps in product(range(4), range(4), range(1, 5)):
        result = best_move(nim.game, state=heaps)
        assert result.value == (1 if reduce(xor, heaps) else -1)
        assert result.value < 0 or reduce(xor, nim.play(heaps, result.move)) == 0


@pytest.mark.parametrize(("pits", "seeds"), [(1, 1), (2, 1), (2, 3), (3, 2), (4, 1)])
def test_kalah_with_bounds_agrees_with_alpha_beta(pits, seeds):
    game = kalah.build(pits, seeds)
    assert best_move(game).value == best_move(game, "alphabeta").value


@pytest.mark.parametrize("strategy", NAMES)
def test_a_game_of_thousands_of_moves(strategy):
    result = best_move(chain(5001), strategy)
    assert (result.value, len(result.line), result.exact) == (1, 5001, True)
    assert len(repr(result)) < 200


@pytest.mark.parametrize("limits", [{}, {"max_depth": 4000}, {"max_seconds": 600}])
def test_a_long_game_that_branches(limits):
    result = best_move(chain(3002, (1, 2, 3)), **limits)
    assert (result.move, result.value, result.exact) == (2, 1, True)


def test_a_short_win_is_found_beside_an_endless_line():
    moves = {"root": ["a", "win"], "a": [0, "loss"], "win": [], "loss": []}
    game = Game(
        start="root",
        moves=lambda state: moves[state] if state in moves else [state + 1],
        play=lambda _, move: move,
        turn=lambda state: int(state == "a"),
        score=lambda state: {"win": 1, "loss": -1}.get(state, 0),
    )
    result = best_move(game)
    assert (result.move, result.value, result.exact) == ("win", 1, True)


@pytest.mark.parametrize("workers", [None, 2])
@pytest.mark.parametrize(("win", "bounds"), [(math.inf, None), (1, lambda _: (-1, 1))])
def test_a_forced_win_is_proven_among_countless_loops(win, bounds, workers):
    """Two hunters corner a hare on a ring of 9. One hunter steps, or the hare does."""

    def moves(state):
        return [(at, step) for at in ([2] if state[3] else [0, 1]) for step in (-1, 1)]

    def play(state, move):
        pieces = [(place + move[1] * (at == move[0])) % 9 for at, place in enumerate(state[:3])]
        return (*pieces, 1 - state[3])

    def caught(state):
        return state[2] in state[:2]

    parts = {
        "moves": moves,
        "play": play,
        "turn": lambda state: state[3],
        "is_over": caught,
        "bounds": bounds,
    }
    game = Game(start=(0, 1, 5, 0), score=lambda state: win if caught(state) else 0, **parts)
    result = best_move(game, workers=workers)
    assert (result.value, result.exact) == (win, True)
    depths = (len(result.line) - 1, len(result.line))
    assert [best_move(game, "alphabeta", max_depth=depth).value for depth in depths] == [0, win]


@pytest.mark.parametrize("strategy", NAMES)
def test_a_finished_position_has_its_score_and_no_move(strategy):
    game = Game(start=0, moves=lambda _: [], play=max, turn=lambda _: None, score=lambda _: -2.5)
    result = best_move(game, strategy)
    assert (result.move, result.value, result.line, result.exact, result.depth) == (None, -2.5, [], True, 0)
    assert best_move(game, strategy, every_move=True, workers=2).values == {}


@pytest.mark.parametrize("strategy", NAMES)
def test_limits_of_zero(strategy):
    result = best_move(endless(), strategy, max_depth=0)
    assert (result.move, result.value, result.exact, result.depth) == (None, -499, False, 0)
    result = best_move(endless(), strategy, max_seconds=0)
    assert (result.move, result.depth, result.reason) == (1, 0, "max_seconds")


@pytest.mark.parametrize("strategy", NAMES)
def test_the_clock_gives_the_last_finished_depth(strategy, monkeypatch):
    scored = []

    def score(number):
        scored.append(number)
        return number * number % 1009 - 500

    monkeypatch.setattr("rumbo.engine.driver.perf_counter", lambda: len(scored) / 20_000)
    result = best_move(endless(score), strategy, max_seconds=0.2, compile=False)
    assert (result.reason, result.exact) == ("max_seconds", False)
    again = best_move(endless(), strategy, max_depth=result.depth)
    assert result.depth > 0 and (result.move, result.value) == (again.move, again.value)


def test_a_clock_that_does_not_run_out_leaves_the_textbook_counts():
    game = tictactoe.build("X../.O./...")
    assert (
        best_move(game, "alphabeta", max_seconds=600).stats.leaves
        == best_move(game, "alphabeta").stats.leaves
    )


@pytest.mark.parametrize("strategy", NAMES[1:])
def test_the_counts_are_the_textbooks_even_if_deepening_finishes_first(strategy):
    game = game_tree([[6, 8], [4, 9, 7], [2, 5, 3]])
    timed, plain = best_move(game, strategy, max_seconds=600).stats, best_move(game, strategy).stats
    assert (timed.visited, timed.leaves, timed.cutoffs) == (plain.visited, plain.leaves, plain.cutoffs)


def test_ctrl_c_gets_through():
    calls = []

    def score(number):
        calls.append(number)
        if len(calls) == 30_000:
            signal.raise_signal(signal.SIGINT)
        return number % 11

    with pytest.raises(KeyboardInterrupt):
        best_move(endless(score), max_depth=60)
    assert best_move(nim.game).value == 1


def test_states_and_moves_of_any_kind():
    flip = Game(start=False, moves=lambda _: [True, False], play=lambda _, move: move, mover_score=int)
    assert all(best_move(flip, name).value == 0 for name in NAMES)
    switches = Game(
        start=(True,) * 11,
        moves=lambda state: [at for at in range(11) if state[at]],
        play=lambda state, at: (*state[:at], False, *state[at + 1 :]),
        mover_score=lambda state: np.int8(-(not any(state))),
    )
    assert best_move(switches).value == 1

    def play(board, cell):
        board = board.copy()
        board[tuple(cell)] = 1
        return board

    parts = {"start": np.zeros((2, 2)), "moves": lambda board: np.argwhere(board == 0), "play": play}
    result = best_move(Game(**parts, mover_score=lambda _: -1, key=freeze), every_move=True, trace=True)
    assert result.values == dict.fromkeys([(0, 0), (0, 1), (1, 0), (1, 1)], -1)
    with pytest.raises(ProblemError, match="change a copy"):
        best_move(result.game.replace(play=lambda board, _: board))
    with pytest.raises(ProblemError, match="cannot be hashed"):
        best_move(Game(**parts, mover_score=lambda _: -1))


@pytest.mark.parametrize("strategy", NAMES)
@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"score": lambda _: math.nan}, "NaN"),
        ({"score": lambda _: None}, "not a number"),
        ({"turn": lambda _: "Z"}, "turn gave 'Z'"),
        ({"moves": lambda _: None}, "give a list"),
    ],
)
def test_a_faulty_function_is_named(strategy, change, message):
    with pytest.raises(ProblemError, match=message):
        best_move(tictactoe.game.replace(**change), strategy)


@pytest.mark.parametrize(
    "options",
    [
        {"max_depth": -1},
        {"max_seconds": "1"},
        {"strategy": "astar"},
        {"history": 3},
        {"workers": 0},
        {"compile": 2},
    ],
)
def test_a_bad_option_is_refused(options):
    with pytest.raises(ProblemError):
        best_move(nim.game, **options)


@pytest.mark.parametrize(
    "change", [{"turn": None}, {"mover_score": abs}, {"players": (1, 1)}, {"moves": [1]}]
)
def test_a_bad_game_is_refused(change):
    with pytest.raises(ProblemError):
        tictactoe.game.replace(**change)


def test_a_result_pickles_and_is_json():
    result = best_move(game_tree([[math.inf], [1, 2]]), "alphabeta", trace=True, every_move=True)
    data = json.loads(json.dumps(result.to_dict(), allow_nan=False))
    assert data["values"] == [{"move": "a", "value": "inf"}, {"move": "b", "value": 1}]
    assert [visit["order"] for visit in data["trace"]] == list(range(6))
    assert pickle.loads(pickle.dumps(result)).line == ["a", "a"]


@pytest.mark.parametrize("compile", [False, True])
@pytest.mark.parametrize("options", [{}, {"max_seconds": 100}, {"max_depth": 5}, {"workers": 2}])
def test_the_tables_are_freed_without_the_collector(options, compile):
    def tables():
        return sum(isinstance(each, Table) for each in gc.get_objects())

    game = Game(
        start=9, moves=lambda n: range(1, min(n, 3) + 1), play=lambda n, k: n - k, mover_score=lambda n: -1
    )
    with collector_paused():
        before = tables()
        best_move(game, compile=compile, **options)
        assert tables() == before
