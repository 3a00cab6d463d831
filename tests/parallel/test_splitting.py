"""A split search gives what one thread gives. Tasks here are a few steps long, so that every seam is met."""

import random
import signal
import threading
import time
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import islice

import pytest

from rumbo import BranchAndBound, Problem, ProblemError, RumboError, Search, search, solutions
from rumbo.parallel import count_solutions
from rumbo.paths.depth_first.split import scheduler
from rumbo.spaces import sliding_tiles
from rumbo.workers import pool as worker_pool

DEPTH_FIRST_BNB = BranchAndBound(depth_first=True)
SPLITTABLE = ["idastar", "ids", "museum", DEPTH_FIRST_BNB]
ENDLESS = Problem(start=0, goal=-1, successors=lambda n: [2 * n + 1, 2 * n + 2])


class AtOnce(ThreadPoolExecutor):
    """Spares thousands of tiny tasks a switch of threads each."""

    def submit(self, function, *arguments):
        future = Future()
        future.set_result(function(*arguments))
        return future


@pytest.fixture
def tiny_tasks(monkeypatch):
    monkeypatch.setattr(scheduler, "_NEAR", (0, 1e-5, 1e-5))
    monkeypatch.setattr(worker_pool, "ThreadPoolExecutor", AtOnce)


@pytest.fixture(autouse=True)
def no_thread_is_left():
    yield
    assert not [thread for thread in threading.enumerate() if thread.name.startswith("rumbo")]


def random_problem(seed):
    chance = random.Random(seed)
    size = chance.randint(2, 8)
    price = chance.choice([lambda: 1, lambda: chance.randint(0, 5), chance.random])
    edges = {
        n: [(chance.randrange(size), price(), f"{n}.{at}") for at in range(chance.randint(0, 4))]
        for n in range(size)
    }
    goals = chance.sample(range(size), chance.randint(1, 2))
    guesses = {n: chance.randint(0, 6) for n in range(size) if n not in goals}
    return Problem(
        starts=chance.sample(range(size), chance.randint(1, 2)),
        goals=goals,
        edges=edges,
        heuristic=chance.choice([None, guesses]),
    ), chance.choice([{}, {}, {"max_depth": 3}, {"max_cost": 4}, {"prune": "none", "max_depth": 4}])


def gist(result):
    return result.status, result.reason, result.path, result.actions, result.cost, result.optimal


@pytest.mark.parametrize("strategy", SPLITTABLE, ids=str)
def test_same_answers_in_the_same_order(strategy, tiny_tasks):
    for seed in range(40):
        problem, options = random_problem(seed)
        alone = search(problem, strategy, **options)
        assert gist(search(problem, strategy, workers=3, **options)) == gist(alone), seed
        listed = [gist(result)[:5] for result in solutions(problem, strategy, **options)]
        assert [gist(one)[:5] for one in solutions(problem, strategy, workers=3, **options)] == listed, seed


def lattice(size, seed):
    """Real costs, which make the rounds leap; and a heuristic that may overestimate."""
    chance = random.Random(seed)
    cells = [(x, y) for x in range(size) for y in range(size)]
    edges = {(x, y): {(x + 1, y): 1 + chance.random(), (x, y + 1): 1 + chance.random()} for x, y in cells}
    scale = 1 + seed % 2
    guesses = {(x, y): (2 * size - 2 - x - y) * scale * chance.random() for x, y in cells}
    return Problem(start=(0, 0), goal=cells[-1], edges=edges, heuristic=guesses)


@pytest.mark.parametrize("strategy", SPLITTABLE, ids=str)
def test_bounds_drawn_in_by_a_solution(strategy, tiny_tasks):
    for seed in range(2):
        problem = lattice(5, seed)
        assert gist(search(problem, strategy, workers=2)) == gist(search(problem, strategy))


def test_iterative_deepening_gives_the_leftmost_when_its_rounds_leap(tiny_tasks):
    def moves(state):
        lane, n = state
        return [(lane, n + 1)] if n else [(other, 1) for other in range(12)]

    problem = Problem(
        start=(0, 0), successors=moves, is_goal=lambda s: s[1] >= (30 if s[0] in (5, 9) else 32)
    )
    assert search(problem, "ids", workers=3).path[-1] == (5, 30)


def test_a_whole_tree_is_counted_once(tiny_tasks):
    problem = lattice(6, 0)
    alone, split = (search(problem, "museum", workers=workers).stats for workers in (1, 3))
    assert (split.tested, split.expanded, split.generated) == (alone.tested, alone.expanded, alone.generated)


def queens(size):
    def moves(rows):
        free = (
            c
            for c in range(size)
            if all(c != r and abs(c - r) != len(rows) - at for at, r in enumerate(rows))
        )
        return [(*rows, column) for column in free]

    return Problem(start=(), successors=moves, is_goal=lambda rows: len(rows) == size)


def test_counting(tiny_tasks):
    assert count_solutions(queens(8), workers=2) == count_solutions(queens(8)) == 92
    assert len(list(solutions(queens(6), workers=2))) == 4
    with pytest.raises(RumboError, match="max_expansions stopped the count"):
        count_solutions(queens(8), max_expansions=10)


@pytest.mark.parametrize("compiled", [False, True])
def test_tiles(compiled):
    problem = sliding_tiles([7, 2, 4, 5, 0, 6, 8, 3, 1], heuristic="manhattan")
    split = search(problem, "idastar", workers=2, compile=compiled)
    assert gist(split) == gist(search(problem, "idastar", compile=False))
    assert split.stats.compiled == compiled


def test_limits_stop_all_and_the_search_goes_on():
    problem = sliding_tiles([7, 2, 4, 5, 0, 6, 8, 3, 1], heuristic="manhattan")
    split = Search(problem, "idastar", workers=2, compile=False)
    for runs in (1, 2, 3):
        stopped = split.run(max_expansions=500)
        assert (stopped.reason, stopped.stats.expanded) == ("max_expansions", 500 * runs)
        assert stopped.bound <= 26 and stopped.closest.h < 18
    assert gist(split.run()) == gist(search(problem, "idastar", compile=False))
    assert search(ENDLESS, "ids", workers=2, max_seconds=0.1).reason == "max_seconds"
    assert search(ENDLESS, "ids", workers=2, max_expansions=0).stats.expanded == 0
    assert search(ENDLESS.replace(goal=0), "ids", workers=2, max_expansions=0).path == [0]


def test_ctrl_c_leaves_the_users_executor_idle():
    calls = []

    def moves(n):
        calls.append(n)
        if len(calls) == 20_000:
            signal.pthread_kill(threading.main_thread().ident, signal.SIGINT)
        return [2 * n + 1, 2 * n + 2]

    with ThreadPoolExecutor(2) as pool:
        split = Search(Problem(start=0, goal=40_000, successors=moves), "ids", executor=pool)
        with pytest.raises(KeyboardInterrupt):
            split.run()
        so_far = len(calls)
        time.sleep(0.05)
        assert len(calls) == so_far
        assert split.run().cost == 15


def test_an_exception_comes_back_only_if_one_thread_would_meet_it(tiny_tasks):
    def fragile(n):
        return [2 * n + 1, 2 * n + 2 + 0 // (n - 100)]

    with pytest.raises(ZeroDivisionError) as caught:
        search(Problem(start=0, goal=-1, successors=fragile), "ids", workers=2)
    assert caught.traceback[-1].name == "fragile"
    assert search(Problem(start=0, goal=199, successors=fragile), "ids", workers=4).cost == 7


def test_a_listing_that_is_dropped_stops_its_threads():
    listing = solutions(ENDLESS.replace(is_goal=lambda n: n % 3 == 0), "ids", workers=2)
    assert [result.path[-1] for result in islice(listing, 4)] == [0, 3, 6, 9]
    listing.close()


@pytest.mark.parametrize(
    ("strategy", "options", "words"),
    [
        ("astar:2", {"workers": 2}, r"AStar\(.*\) cannot be split"),
        ("ids", {"workers": 2, "prune": "paths"}, "one table"),
        ("ids", {"workers": 2, "trace": True}, "trace"),
        ("ids", {"workers": 0}, "1 or more"),
        (None, {"workers": 2.5}, "whole number"),
        ("ids", {"executor": ThreadPoolExecutor}, "Executor"),
    ],
)
def test_refusals(strategy, options, words):
    with pytest.raises(ProblemError, match=words):
        search(ENDLESS, strategy, **options)


def test_a_default_strategy_that_cannot_split_runs_alone():
    assert search(ENDLESS.replace(goal=5), workers=2).path == [0, 2, 5]


@pytest.mark.parametrize("compile", [False, True])
@pytest.mark.parametrize("heuristic", ["manhattan", "linear-conflict"])
def test_rounds_without_a_solution_expand_the_same_boards(tiny_tasks, heuristic, compile):
    board = sliding_tiles((7, 2, 4, 5, 0, 6, 8, 3, 1), heuristic=heuristic)
    one, two = (search(board, "idastar", max_cost=24, compile=compile, workers=n) for n in (1, 2))
    assert not one and one.stats.expanded == two.stats.expanded > 100
