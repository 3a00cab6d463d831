"""A table of estimates is checked, and a function is said to be trusted."""

import math
import pickle
import random
from dataclasses import replace

import pytest

import rumbo
from rumbo import Problem, maximize, search
from rumbo.spaces import Grid, read_graph
from tests.paths.graphs import sample

EDGES = {"S": {"A": 1, "G": 5}, "A": {"G": 1}}
EXERCISE = (
    'start = "S"\ngoal = "G"\nedges = [["S", "A", 1], ["A", "G", 1], ["S", "G", 5]]\n[heuristic]\nA = 10\n'
)


def assert_names_a(result):
    assert (result.cost, result.optimal, result.bound) == (5, False, None)
    assert result.to_dict()["overestimate"] == {"state": "A", "estimate": 10, "cost": 1}
    assert "overestimates at A" in repr(pickle.loads(pickle.dumps(result)))


@pytest.mark.parametrize("strategy", [None, "idastar", "smastar:9", "focal:0", "astar:2"])
def test_the_node_is_named(strategy):
    assert_names_a(search(Problem(start="S", goal="G", edges=EDGES, heuristic={"A": 10}), strategy))


def test_a_graph_with_a_table(tmp_path):
    (tmp_path / "e.toml").write_text(EXERCISE)
    graph = read_graph(tmp_path / "e.toml")
    problem = graph.problem("S", "G")
    assert_names_a(search(problem))
    assert_names_a(search(problem.replace(show=str)))
    assert_names_a(search(problem.replace(heuristic={"no node": 3, "A": 10})))
    assert search(problem.replace(heuristic={"A": 1})).optimal
    assert search(graph.problem("S", "G", hide_edges=[("A", "G")])).optimal


def test_a_grid_with_a_table():
    problem = Grid(walls=[[0, 0, 0], [0, 1, 0]]).problem((0, 0), (0, 2))
    assert search(problem.replace(heuristic={(0, 1): 1, (1, 1): 9})).optimal
    assert search(problem.replace(heuristic={(1, 2): 9})).overestimate.state == (1, 2)
    assert not search(problem, "astar").trusts_heuristic


def test_a_blind_strategy_keeps_its_proof():
    result = search(Problem(start="S", goal="G", edges=EDGES, heuristic={"A": 10}), "ucs")
    assert (result.cost, result.optimal, result.overestimate) == (2, True, None)


def test_only_what_cannot_be_checked_is_trusted():
    problem = Problem(start="S", goal="G", edges=EDGES, heuristic={"A": 1})
    by_function = problem.replace(heuristic=lambda state: 0)
    assert not search(problem).trusts_heuristic
    assert search(by_function).trusts_heuristic
    assert not search(by_function, "ucs").trusts_heuristic


def test_a_check_is_not_reused_for_other_goals_or_moves():
    problem = Problem(start="S", goal="G", edges=EDGES, heuristic={"S": 2, "A": 1})
    assert search(problem).optimal
    assert search(problem.replace(goal="A", heuristic=problem.heuristic)).overestimate
    assert search(problem.replace(edges={"S": {"G": 3}, "A": {"G": 0}})).overestimate.state == "A"


def test_random_tables_against_brute_force():
    for seed in range(1500):
        graph, rng = sample(seed, floats=seed % 5 == 0), random.Random(seed)
        for state in rng.sample(list(graph.edges), rng.choice([0, 1, 2])):
            graph.heuristic[state] += rng.choice([-2, 1, 4, math.inf])
        left = {state: replace(graph, starts=[state]).lowest() for state in graph.edges}
        wrong = {state for state in left if graph.heuristic[state] > left[state]}
        result = search(graph.problem, rng.choice(["astar", "idastar", "greedy", "bnb:depth_first"]))
        assert result.status != "unsolvable" or graph.lowest() == math.inf, seed
        if wrong:
            found = result.overestimate
            assert found.state in wrong and left[found.state] <= found.cost < found.estimate, seed
            assert not result.optimal and (result.bound is None or result.status == "unsolvable"), seed
        else:
            assert result.overestimate is None and result.bound <= graph.lowest(), seed


def test_tables_of_upper_bounds_against_brute_force():
    for seed in range(400):
        graph, rng = sample(seed), random.Random(seed)
        successors = {state: [edge[0] for edge in edges] for state, edges in graph.edges.items()}
        value = {state: rng.randint(0, 9) for state in successors}
        reach = {state: rumbo.distances(Problem(start=state, successors=successors)) for state in successors}
        best = {state: max(map(value.get, reach[state])) for state in successors}
        upper = {state: best[state] + rng.choice([-3, 0, 0, 0, 2]) for state in successors}
        result = maximize(start=0, successors=successors, value=value, upper_bound=upper)
        wrong = {state for state in reach[0] if upper[state] < best[state]}
        if wrong:
            found = result.overestimate
            assert not result.optimal and found.state in wrong, seed
            assert (found.estimate, found.cost) == (upper[found.state], best[found.state]), seed
        else:
            assert result.optimal and result.value == best[0], seed


@pytest.mark.parametrize("strategy", [None, "idastar", "greedy"])
def test_unsolvable_says_when_it_rests_on_a_functions_dead_ends(strategy):
    def estimate(n):
        return math.inf if n == 3 else 0

    line = Problem(start=0, goal=5, successors=lambda n: [n + 1] if n < 9 else [], heuristic=estimate)
    parts = rumbo.AndOr(start=0, is_solved={5}, options=lambda n: [("on", 1, [n + 1])], heuristic=estimate)
    for _ in range(3):  # Later searches take the kept loop.
        for result in search(line, strategy), rumbo.plan(parts, strategy):
            assert result.status == "unsolvable" and result.trusts_heuristic
            assert result.reason.endswith("the heuristic calls a dead end")
    assert search(line.replace(goal=10)).reason == "every reachable state was tried"
