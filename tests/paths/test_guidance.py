"""Deferred evaluation and preferred moves, on ordinary problems."""

import math
import pickle
import random

import pytest

from rumbo import Greedy, Problem, ProblemError, search


def fan(number):
    return [number + step for step in range(1, 21)]


def to_go(number):
    return abs(200 - number)


def is_round(node):
    return node.state % 20 == 0


def test_deferred_evaluation_estimates_only_the_nodes_that_are_taken():
    asked = []
    problem = Problem(start=0, goal=200, successors=fan, heuristic=lambda n: asked.append(n) or to_go(n))
    result = search(problem, "greedy:deferred", compile=False)
    assert result.path == list(range(0, 201, 20))  # Among equals the newest goes first.
    assert set(asked) == set(result.path)


@pytest.mark.parametrize("deferred", [False, True])
def test_preferred_nodes_cross_a_plateau(deferred):
    def flat(number):
        return 2 if number == 0 else 1 if number != 200 else 0

    problem = Problem(start=0, goal=200, successors=lambda n: fan(n)[::-1], heuristic=flat)
    plain = search(problem, Greedy(deferred), compile=False)
    guided = search(problem, Greedy(deferred, is_round), compile=False)
    assert guided.stats.expanded < 15 < 100 < plain.stats.expanded


def test_both_engines_agree():
    problem = Problem(start=3, goal=200, successors=fan, heuristic=to_go)
    one, other = (search(problem, Greedy(True, is_round), compile=compile) for compile in (False, True))
    assert (one.path, one.stats.generated) == (other.path, other.stats.generated)


@pytest.mark.parametrize("seed", range(30))
def test_no_path_is_lost(seed):
    draw = random.Random(seed)
    moves = {at: draw.sample(range(12), draw.randint(0, 3)) for at in range(12)}
    reaches = {at: bool(search(Problem(start=at, goal=11, successors=moves), "bfs")) for at in moves}
    estimates = {at: draw.randint(0, 5) if reaches[at] or at % 2 else math.inf for at in moves}
    problem = Problem(start=0, goal=11, successors=moves, heuristic=estimates.__getitem__)
    for deferred in (False, True):
        for options in ({}, {"goal_test": "generated"}, {"prune": "cycles"}, {"trace": True}):
            result = search(problem, Greedy(deferred, lambda node: node.state % 3 == 0), **options)
            assert result.status == ("solved" if reaches[0] else "unsolvable")
            assert not result or all(
                b in moves[a] for a, b in zip(result.path, result.path[1:], strict=False)
            )
            str(result.trace)


def test_options():
    assert (repr(Greedy()), str(Greedy(deferred=True))) == ("Greedy()", "greedy:deferred=True")
    assert pickle.loads(pickle.dumps(Greedy(True))) == Greedy(True)
    with pytest.raises(ProblemError, match="names no preferred moves"):
        search(Problem(start=0, goal=200, successors=fan, heuristic=to_go), "greedy:preferred")
