"""The benchmarks set Rumbo against the right peer, and their made-up inputs are valid ones."""

import random

from benchmarks.harness import Timing, against_fastest
from benchmarks.inputs import made_up
from rumbo import search
from rumbo.spaces import connect_four, sliding_tiles


def test_each_ratio_is_against_the_fastest_peer_that_prepared_as_much():
    seconds = {"rumbo": 2, "rumbo, prepared": 0.25, "slow": 10, "quick": 6, "other, prepared": 1}
    timings = {name: Timing(time) for name, time in seconds.items()}
    assert list(against_fastest(timings)) == [
        ("rumbo", "quick", 3),
        ("rumbo, prepared", "other, prepared", 4),
    ]
    del timings["other, prepared"]
    assert list(against_fastest(timings)) == [("rumbo", "quick", 3)]


def test_rates_are_compared_where_the_work_differs():
    timings = {"Rumbo": Timing(1, work=100), "soon over": Timing(1, work=10), "busy": Timing(2, work=100)}
    assert list(against_fastest(timings)) == [("Rumbo", "busy", 2)]


def test_made_up_boards_can_be_solved():
    rng = random.Random(0)
    for draw in (made_up.shuffled_board, made_up.walked_board) * 10:
        board = sliding_tiles(draw(rng), heuristic="manhattan")
        assert search(board, max_expansions=1, compile=False).status == "limit"


def test_made_up_games_are_not_over():
    rng = random.Random(0)
    for length in made_up.MOVES_PLAYED.values():
        moves = made_up.quiet_game(length, rng)
        game = connect_four(moves)
        assert len(moves) == length
        assert list(game.moves(game.start))
