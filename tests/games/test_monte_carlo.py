"""Monte Carlo tree search: its proofs against brute force, its play, its limits and its kept tree."""

import math
import pickle

import pytest

from rumbo import Game, MonteCarlo, ProblemError, best_move, game_tree
from rumbo.examples import nim, tictactoe
from rumbo.examples.games import othello, twenty_forty_eight
from rumbo.games import Player, Playthrough
from rumbo.games.monte_carlo.job import Sampling
from rumbo.spaces import connect_four
from tests.games.dice_games import dice_game, expected


def summary(result):
    return (
        result.move,
        result.value,
        result.line,
        result.exact,
        result.stats.visited,
        result.stats.simulations,
    )


@pytest.mark.parametrize("players", [1, 2, 3, 4])
@pytest.mark.parametrize("dice", [0, 0.35])
def test_what_is_called_proven_is_true(players, dice):
    proven = 0
    for seed in range(40):
        game = dice_game(seed, players, 14, dice, cycles=not dice and seed % 3 == 0)
        if seed % 4 == 0:
            game = game.replace(bounds=lambda _: (-5, 5))
        for simulations in (5, 30, 3000):
            result = best_move(game, MonteCarlo(simulations, seed=seed), trace=simulations == 30)
            assert result.exact or result.stats.simulations == simulations
            if result.exact:
                proven += 1
                assert result.value == pytest.approx(expected(game, 0))
                if result.move is not None:
                    assert result.value == pytest.approx(expected(game, result.move, line=[0]))
            for visit in result.trace or ():
                if visit.bound == "exact" and (dice or seed % 3):
                    assert visit.value == pytest.approx(expected(game, visit.state))
    assert 40 <= proven < 120


def test_it_never_loses_tic_tac_toe():
    """Against every line of the other player, as X and as O."""
    game, answers = tictactoe.game, {}

    def play_on(board, own):
        if not (moves := game.legal_moves(board)):
            assert tictactoe.score(board) != (-1 if own == "X" else 1)
            return
        if tictactoe.turn(board) == own:
            if board not in answers:
                answers[board] = best_move(game, MonteCarlo(10_000), state=board).move
            moves = [answers[board]]
        for move in moves:
            play_on(game.play(board, move), own)

    play_on(game.start, "X")
    play_on(game.start, "O")


@pytest.mark.parametrize(
    ("game", "options"),
    [
        (connect_four("44"), {}),
        (connect_four("44"), {"playout_depth": 3}),
        (othello.build(4), {"policy": lambda state: []}),
        (twenty_forty_eight.game, {"playout_depth": 20}),
    ],
)
def test_a_seed_fixes_the_result_in_either_engine(game, options):
    strategy = MonteCarlo(150, seed=5, **options)
    plain = summary(best_move(game, strategy, compile=False))
    assert summary(best_move(game, strategy, compile=True)) == plain
    assert summary(best_move(game, MonteCarlo(150, seed=6, **options), compile=False)) != plain


def test_workers_share_the_simulations_and_repeat_their_result():
    game, strategy = connect_four("4453"), MonteCarlo(4001)
    plain, fast = (
        best_move(game, strategy, workers=2, compile=way, every_move=True) for way in (False, True)
    )
    assert summary(plain) == summary(fast) and plain.stats.simulations == 4001
    assert plain.values == fast.values and fast.values[fast.move] == fast.value


def test_proofs_of_connect_four_are_the_solvers():
    for moves in ("4455", "2252576253462244111563365343671351441", "7422341735647741166133573473242566"):
        game = connect_four(moves)
        result = best_move(game, MonteCarlo(20_000))
        assert result.exact and result.value == best_move(game).value


def test_a_refuted_move_is_not_made_for_the_visits_that_it_had():
    for seed in range(10):
        result = best_move(nim.build("2 3 4"), MonteCarlo(400, seed=seed), every_move=True)
        assert result.value > -1 or set(result.values.values()) == {-1}


@pytest.mark.parametrize("compile", [False, True])
def test_a_policy_must_give_legal_moves(compile):
    with pytest.raises(ProblemError, match="policy gave 7"):
        best_move(counting(9), MonteCarlo(5, policy=lambda _: [7]), compile=compile)


def test_only_finished_games_are_scored():
    game = nim.build("2 3").replace(mover_score=lambda heaps: None if any(heaps) else -1)
    for compile in (False, True):
        assert best_move(game, "mcts", compile=compile).move == (2, 1)
    assert best_move(game, "mcts", max_seconds=0).reason == "max_seconds"


def test_an_infinite_win_is_proven_at_once_and_leaves_the_means_finite():
    assert best_move(game_tree([[1, 2], [math.inf]]), "mcts").value == math.inf
    game = tictactoe.game.replace(
        score=lambda board: tictactoe.score(board) and tictactoe.score(board) * math.inf
    )
    result = best_move(game, "mcts:500", state=tuple("XX..O...."))
    assert result.move == 3 and math.isfinite(result.value)


def counting(length):
    """The score is how many times the move 1 was made."""
    return Game(
        start=(0, 0),
        players=1,
        moves=lambda state: [0, 1] if state[0] < length else [],
        play=lambda state, move: (state[0] + 1, state[1] + move),
        score=lambda state: state[1],
    )


def test_a_policy_guides_the_playouts_and_a_depth_cuts_them_short():
    assert best_move(counting(200), MonteCarlo(2, policy=lambda _: [1])).value == 200
    assert best_move(counting(200), MonteCarlo(2, policy=lambda _: [1], playout_depth=70)).value == 71
    result = best_move(counting(200), MonteCarlo(300), max_depth=3)
    assert result.line == [1, 1, 1] and 2 < result.value <= 3 and not result.exact


def test_a_game_without_end_is_stopped():
    assert best_move(counting(math.inf), MonteCarlo(2)).value == 0
    result = best_move(counting(math.inf), "mcts", max_seconds=0.05)
    assert result.reason == "max_seconds" and result.move in (0, 1)


def test_a_tree_that_may_not_grow_goes_on_simulating(monkeypatch):
    searches, plant = [], Sampling._plant
    monkeypatch.setattr(Sampling, "_plant", lambda self: (searches.append(self), plant(self)))

    def is_out_of_memory(driver):
        return bool(searches) and searches[0].steps > 500 and driver.max_memory < 1000

    monkeypatch.setattr("rumbo.engine.driver.Driver._out_of_memory", is_out_of_memory)
    result = best_move(counting(30), MonteCarlo(3000), max_memory=1000, compile=False)
    [loop] = searches[0].attempt.loops
    assert (result.stats.simulations, result.reason) == (3000, None) and len(loop.tree.moves) == loop.room


@pytest.mark.parametrize("compile", [False, True])
def test_a_player_keeps_its_tree(compile):
    course, player = Playthrough(nim.build("3 4 5")), Player(MonteCarlo(300), compile=compile)
    first = player.think(course)
    course.make(first.move)
    kept = max(player._kept.roots[0].children, key=lambda child: child.visits).visits
    player.think(course)
    assert player._kept.roots[0].visits >= 300 + kept > 310
    while not course.is_over:
        result = player.think(course)
        assert not result.exact or result.value == best_move(course.game, state=course.state).value
        course.make(result.move)
    assert result.exact and pickle.loads(pickle.dumps(result)).strategy == MonteCarlo(300)


def test_the_trace_counts_every_simulation():
    trace = best_move(twenty_forty_eight.game, MonteCarlo(40, playout_depth=2), trace=True).trace
    assert trace.root.simulations == sum(child.simulations for child in trace.root.children) == 40
    assert all(len(visit.history) == visit.simulations for visit in trace)
    assert str(pickle.loads(pickle.dumps(trace))) == str(trace)


@pytest.mark.parametrize(
    "options",
    [
        {"simulations": 0},
        {"simulations": 2.5},
        {"exploration": -1},
        {"seed": "a"},
        {"policy": 3},
        {"playout_depth": -1},
    ],
)
def test_bad_parameters_are_named(options):
    with pytest.raises(ProblemError, match=next(iter(options))):
        MonteCarlo(**options)
