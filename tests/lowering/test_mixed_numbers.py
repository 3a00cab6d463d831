"""Where integers meet floats, a compiled search gives Python's answer, or stops with a CompileError."""

import math
import random

import pytest

from rumbo import AndOr, CompileError, Game, Problem, best_move, maximize, plan, search
from rumbo.spaces import Graph

SIZES = [0, 10**6, 10**13, 2**52, 2**53, 2**57]
FAR = 9  # a state that is never reached, whose numbers only give the tables their types


def agree(solve, size):
    """Small numbers must compile."""
    expected = solve(False)
    try:
        assert solve(True) == expected
    except CompileError:
        assert size > 10**6


def summary(result):
    return result.status, result.cost, result.optimal, getattr(result, "path", None)


def tables(size, seed, costs, estimates):
    """Two ways from 0 to 3 that cost nearly the same, and an estimate for each state."""
    rng = random.Random(seed)
    edges = {0: [(1, size + rng.randrange(4)), (2, size + rng.randrange(4))]}
    edges[1] = edges[2] = [(3, rng.choice([0, size]))]
    edges[FAR] = [(FAR, 0.5 if costs == "mixed" else 1)]
    if estimates == "float":
        return edges, {0: 0.5 * (size > 0), 1: 0.0, 2: 0.0, 3: 0.0, FAR: 0.5}
    return edges, {0: size, 1: 0, 2: 0, 3: 0, FAR: math.inf if estimates == "mixed" else 1}


KINDS = [("int", "float"), ("int", "mixed"), ("mixed", "int")]


@pytest.mark.parametrize(("costs", "estimates"), KINDS)
@pytest.mark.parametrize("strategy", ["astar:1.5", "idastar"])
def test_paths(costs, estimates, strategy):
    for size in SIZES:
        for seed in range(4):
            edges, h = tables(size, seed, costs, estimates)
            problem = Problem(start=0, goal=3, edges=edges, heuristic=h)
            agree(lambda compile, problem=problem: summary(search(problem, strategy, compile=compile)), size)


def test_a_float_estimate_hides_no_difference_between_whole_costs():
    problem = Problem(start=0, goals=[1, 2], edges={0: {1: 2**54 + 1, 2: 2**54}}, heuristic=lambda state: 0.0)
    result = search(problem, compile=False)
    assert result.bound <= 2**54 and (result.cost == 2**54 or not result.optimal)
    with pytest.raises(CompileError, match="round"):
        search(problem, compile=True)


def test_a_float_as_max_cost():
    problem = Problem(start=0, goal=1, edges=lambda state: [(1, 2**53 + 1)])
    assert search(problem, max_cost=2.0**53, compile=True).reason == "max_cost"


def test_huge_floats_among_small_integers_compile():
    problem = Problem(start=0, goal=2, edges=lambda state: [(state + 1, 1), (2, 1e18)])
    assert search(problem, compile=True).cost == 2


def test_a_graph_under_a_weight():
    for size in SIZES[:-1]:
        graph = Graph.from_edges([(0, 1, size + 1), (0, 2, size), (1, 3, 0), (2, 3, 0)])
        problem = graph.problem(0, 3)
        agree(lambda compile, problem=problem: summary(search(problem, "astar:2", compile=compile)), size)


@pytest.mark.parametrize("size", SIZES)
def test_maximize(size):
    values = [0, size, size + 1, size + 2]

    def solve(compile):
        successors = lambda state: [] if state else [1, 3, 2]  # noqa: E731
        return summary(maximize(start=0, successors=successors, value=lambda s: values[s], compile=compile))

    agree(solve, size)


@pytest.mark.parametrize("size", SIZES)
def test_games(size):
    scores = [0.5, size, size + 1, 0.25]
    game = Game(
        start=0,
        moves=lambda state: [] if state else [1, 2, 3],
        play=lambda state, move: move,
        turn=lambda state: "A",
        players=("A", "B"),
        score=lambda state: scores[state],
    )

    def solve(compile):
        result = best_move(game, compile=compile)
        return result.move, result.value

    agree(solve, size)


@pytest.mark.parametrize(("costs", "estimates"), KINDS)
@pytest.mark.parametrize("as_function", [False, True])
def test_plans(costs, estimates, as_function):
    for size in SIZES:
        for seed in range(2):
            edges, h = tables(size, seed, costs, estimates)
            options = {state: [(to, cost, [to]) for to, cost in edges[state]] for state in edges}
            options[0].append((FAR, size * 4 + 9, [FAR]))
            given = options.__getitem__ if as_function else options
            problem = AndOr(start=0, options=given, is_solved={3}, heuristic=h)
            agree(lambda compile, problem=problem: summary(plan(problem, compile=compile)), size)
