"""Sharing out the moves changes no answer, and leaves nothing running."""

import multiprocessing
import signal
import threading
from concurrent.futures import ProcessPoolExecutor

import pytest

from rumbo import Game, best_move
from tests.games.random_games import random_game


def endless(score=lambda number: number * number % 1009 - 500):
    return Game(start=1, moves=lambda _: range(1, 6), play=lambda n, move: n * 7 + move, mover_score=score)


def answer(game, strategy=None, **options):
    result = best_move(game, strategy, **options)
    return result.value, result.line, result.values


@pytest.mark.parametrize("strategy", [None, "alphabeta", "sss"])
def test_the_answer_is_that_of_one_thread(strategy):
    for seed in range(40):
        game = random_game(seed, 12, cycles=seed % 2, noisy=seed % 3 == 0)
        options = {"max_depth": (None, 1, 3, 6, None)[seed % 5], "every_move": seed % 7 == 0}
        alone, shared = (
            answer(game, strategy, **options),
            answer(game, strategy, workers=2 + seed % 3, **options),
        )
        assert shared == alone


def test_processes_take_lambdas():
    with ProcessPoolExecutor(2, multiprocessing.get_context("spawn")) as pool:
        assert answer(endless(), max_depth=5, executor=pool) == answer(endless(), max_depth=5)
        assert best_move(endless(), max_seconds=0.2, executor=pool).reason == "max_seconds"
        assert list(pool.map(abs, [-1, -2], timeout=60)) == [1, 2]  # the workers are free again


def test_the_clock_stops_every_thread():
    before = set(threading.enumerate())
    result = best_move(endless(), max_seconds=0.3, workers=3)
    assert result.reason == "max_seconds" and set(threading.enumerate()) <= before
    assert result.value == best_move(endless(), max_depth=result.depth).value


@pytest.mark.parametrize("error", [KeyboardInterrupt, ZeroDivisionError])
def test_ctrl_c_or_an_exception_stops_every_thread(error):
    calls, before = iter(range(10**9)), set(threading.enumerate())

    def score(number):
        if next(calls) == 5000:
            if error is ZeroDivisionError:
                raise error
            signal.raise_signal(signal.SIGINT)
        return number % 11

    with pytest.raises(error):
        best_move(endless(score), max_depth=60, workers=2)
    assert set(threading.enumerate()) <= before
