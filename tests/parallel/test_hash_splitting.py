"""A* and uniform cost on several threads, against the same search on one."""

import random
from itertools import pairwise

import pytest

from rumbo import AStar, Problem, ProblemError, Search, search, solutions
from rumbo.paths.best_first.split import procedure
from rumbo.spaces import sliding_tiles


@pytest.fixture(autouse=True)
def splits_at_once(monkeypatch):
    monkeypatch.setattr(procedure, "SECONDS_ALONE", 0)
    monkeypatch.setattr(procedure, "LEAST_WAITING", 0)
    monkeypatch.setattr(procedure, "SECONDS_ON_TRIAL", float("inf"))
    monkeypatch.setattr(procedure, "cores", lambda: 3)


def split(problem, strategy="astar", workers=2, **options):
    return Search(problem, strategy, workers=workers, compile=True, **options)


def has_given_up(running):
    return running.procedure.team_counts[0] > 0 and not running.procedure.is_split


def random_problem(seed, scale=1):
    """Zero costs, cycles, parallel edges, two starts, and a heuristic that is admissible but not consistent."""
    rng, size = random.Random(seed), 600
    edges = [
        [(rng.randrange(size), scale * rng.randrange(9)) for _ in range(rng.choice([0, 2, 3, 4]))]
        for _ in range(size)
    ]
    left = [0 if node in (2, 3) else 10**6 for node in range(size)]
    for _ in range(40):
        left = [
            min([own] + [cost + left[head] for head, cost in out])
            for own, out in zip(left, edges, strict=True)
        ]
    guesses = [scale * int(min(cost, 99) / scale * rng.random()) for cost in left]
    problem = Problem(starts=[0, 1], goals=[2, 3], edges=lambda n: edges[n], heuristic=lambda n: guesses[n])
    return problem, edges, min(left[:2])


@pytest.mark.parametrize(("strategy", "scale"), [("astar", 1), ("ucs", 0.25)])
def test_cost_is_the_lowest_on_random_graphs(strategy, scale):
    was_split = 0
    for seed in range(12):
        problem, edges, lowest = random_problem(seed, scale)
        running = split(problem, strategy, workers=2 + seed % 2)
        result = running.run()
        was_split += running.procedure.is_split
        if lowest >= 10**6:
            assert result.status == "unsolvable"
            continue
        assert (result.cost, result.optimal) == (lowest, True)
        steps = [min(cost for head, cost in edges[a] if head == b) for a, b in pairwise(result.path)]
        assert sum(steps) == lowest and result.path[0] in (0, 1) and result.path[-1] in (2, 3)
        if lowest > 0:
            assert split(problem, strategy, max_cost=lowest - scale).run().reason == "max_cost"
    assert was_split > 5


@pytest.mark.parametrize("heuristic", ["manhattan", "misplaced", "linear-conflict"])
def test_tiles(heuristic):
    running = split(sliding_tiles("1 8 2 0 4 3 7 6 5", heuristic=heuristic))
    result = running.run()
    assert running.procedure.is_split
    assert (result.cost, result.optimal) == (search(sliding_tiles("1 8 2 0 4 3 7 6 5"), "bfs").cost, True)
    assert all(sum(a != b for a, b in zip(*pair, strict=True)) == 2 for pair in pairwise(result.path))


def test_a_limit_is_exact_and_the_search_goes_on():
    running = split(sliding_tiles("8 0 6 5 4 7 2 3 1", heuristic="manhattan"))
    for done in (1001, 2002):
        result = running.run(max_expansions=1001)
        assert (result.reason, result.stats.expanded) == ("max_expansions", done)
        assert 21 <= result.bound <= 31 and result.closest.h < 21
    assert running.run(max_expansions=None).cost == 31


def test_states_that_outgrow_their_packing():
    problem = Problem(
        start=(1, 1), goal=(4181, 6765), edges=lambda p: [((p[1], p[0] + p[1]), 1), ((p[0], p[1] + 1), 3)]
    )
    assert split(problem, "ucs").run().cost == search(problem, compile=False).cost == 18


def test_an_exception_is_raised_only_where_one_thread_meets_it():
    def edges(n):
        return [(n + 1, 1), (-n - 1, 1000)] if n >= 0 else [(n // (n - n), 1)]

    running = split(Problem(start=0, goal=30, edges=edges), "ucs")
    assert running.run().cost == 30 and has_given_up(running)
    with pytest.raises(ZeroDivisionError):
        split(Problem(start=0, goal=3000, edges=edges), "ucs").run()


def test_a_slow_team_gives_way_to_one_thread(monkeypatch):
    monkeypatch.setattr(procedure.SplitProcedure, "is_team_slow", lambda self: True)
    running = split(sliding_tiles("8 0 6 5 4 7 2 3 1", heuristic="manhattan"))
    assert running.run().cost == 31 and has_given_up(running)


def test_what_cannot_be_split():
    problem, _, lowest = random_problem(3)
    assert search(problem, "astar", workers=2, compile=False).cost == lowest
    assert search(problem, workers=2, max_depth=99).cost == lowest
    with pytest.raises(ProblemError, match="without trace, ties"):
        search(problem, "astar", workers=2, max_depth=99)
    with pytest.raises(ProblemError, match="a search for one path"):
        next(solutions(problem, "ucs", workers=2))
    with pytest.raises(ProblemError, match="cannot be split"):
        search(problem, AStar(weight=2), workers=2)
