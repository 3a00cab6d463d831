"""goal_cost=, AStar(reopen=False), distances(backward=True), and negative costs."""

import math
import random
from itertools import pairwise

import networkx as nx
import pytest
from scipy.sparse import csr_array

from rumbo import (
    AStar,
    BellmanFord,
    Problem,
    ProblemError,
    best_paths,
    count_solutions,
    distances,
    longest_path,
    pareto,
    search,
    solutions,
)
from rumbo.spaces import Graph, Grid, read_graph
from tests.paths.graphs import arcs
from tests.paths.questions.samples import counts, sample

CHEAPEST = [
    None,
    "ucs",
    "astar:2,anytime",
    "idastar",
    "bnb:depth_first",
    "museum",
    "smastar:50",
    "cabs",
    "bellman-ford",
]


def with_goal_costs(seed, width=0):
    graph, rng = sample(seed, width), random.Random(seed)
    graph.goals = rng.sample(sorted(graph.edges), min(len(graph.edges), rng.choice([1, 3])))
    choices = [(0, 0), (3, 0.5), (20, 0), math.inf] if width else [0, 3, 20, math.inf]
    return graph, {goal: rng.choice(choices) for goal in graph.goals[: rng.choice([2, 3])]}


@pytest.mark.parametrize("strategy", [*CHEAPEST, "bfs", "dfs", "ids"])
def test_goal_cost(strategy):
    for seed in range(50):
        graph, stops = with_goal_costs(seed, 2 * (seed % 2))
        problem = graph.problem(goal_cost=stops, heuristic=graph.heuristic())
        result, costs = search(problem, strategy, compile=False), graph.costs(goal_cost=stops)
        assert bool(result) == bool(costs)
        if result:
            graph.check(result, stops)
            assert result.optimal <= (result.cost == costs[0]) and (
                result.optimal or strategy not in CHEAPEST
            )


def test_goal_cost_in_the_other_questions(never_woven):
    for seed in range(50):
        graph, stops = with_goal_costs(seed)
        problem, costs = graph.problem(goal_cost=stops), graph.costs(goal_cost=stops)
        assert [result.cost for result in solutions(problem)] == costs
        assert count_solutions(problem) == len(costs)
        assert best_paths(problem).count == (costs.count(costs[0]) if costs else 0)
        assert longest_path(problem).cost == max(costs, default=None)
        assert [result.cost for result in pareto(problem)] == costs[:1]
        short = [cost for cost, states in graph.paths(goal_cost=stops) if len(states) <= 2]
        assert search(problem, max_depth=1).cost == min(short, default=None)
        assert count_solutions(problem, max_depth=1) == len(short)


def test_steps_of_one_do_not_make_the_nearest_goal_the_best():
    street = Problem(start=0, goals=[2, 5], successors=lambda n: [n + 1], goal_cost={2: 10, 5: 1})
    assert search(street).cost == search(street, compile=True).cost == 6


def test_a_heuristic_may_foresee_the_goal_cost():
    parts = {"start": "S", "goal": "G", "edges": {"S": {"G": 1}}, "goal_cost": {"G": 5}}
    assert search(Problem(**parts, heuristic={"S": 6, "G": 5})).optimal
    assert search(Problem(**parts, heuristic={"G": 6})).overestimate.state == "G"


def test_without_reopening(never_woven):
    for seed in range(150):
        graph, rng = sample(seed, most=10), random.Random(seed)
        heuristic = {state: h * rng.choice([0, 1]) for state, h in graph.heuristic().items() if h != math.inf}
        for weight in (1, 2):
            result = search(graph.problem(heuristic=heuristic), AStar(weight, reopen=False), trace=True)
            taken, costs = [step.node.state for step in result.trace], graph.costs()
            assert len(taken) == len(set(taken)) and bool(result) == bool(costs)
            assert not result or (result.bound <= costs[0] and result.optimal <= (result.cost == costs[0]))


@pytest.mark.parametrize("compile", [False, True])
def test_only_what_is_still_proven_is_claimed(compile):
    text, closed = "S>A 2, S>C 7, A>C 2, C>G 6", AStar(reopen=False)
    result = search(arcs(text, heuristic={"A": 8}), closed, compile=compile)
    assert (result.cost, result.optimal, result.bound, result.stats.reopened) == (13, False, 4, 0)
    assert search(arcs(text, heuristic={"A": 2}), closed, compile=compile).optimal


def test_distances_backward():
    for seed in range(50):
        graph, stops = with_goal_costs(seed, 2 * (seed % 2))
        for problem, paid in (
            (graph.problem(), None),
            (graph.query(), None),
            (graph.problem(goal_cost=stops), stops),
        ):
            field = distances(problem, backward=True, compile=seed < 4)
            found = {state: graph.costs(starts=[state], goal_cost=paid) for state in graph.edges}
            assert dict(field) == {state: costs[0] for state, costs in found.items() if costs}
            for state, cost in field.items():
                assert (cost, tuple(field.path(state))) in graph.paths(starts=[state], goal_cost=paid)


def test_backward_on_a_grid_and_with_functions():
    hill = Grid(costs=[[1, 5, 9]]).problem((0, 0), (0, 2))
    assert distances(hill, backward=True)[0, 0] == search(hill).cost
    steps = Problem(start=0, goal=3, successors=lambda n: [n + 1], cost=lambda n, to: to)
    with pytest.raises(ProblemError, match="predecessors"):
        distances(steps, backward=True)
    field = distances(steps.replace(predecessors=lambda n: [n - 1] if n else []), backward=True)
    assert dict(field) == {3: 0, 2: 3, 1: 5, 0: 6}


def has_negative_cycle(graph, goals):
    """On the way from a start to one of these."""
    for state, leaving in graph.edges.items():
        if graph.costs(goals=[state]) and graph.costs(starts=[state], goals=goals):
            for head, step, _ in leaving:
                if any(step + back < 0 for back in graph.costs(starts=[head], goals=[state])):
                    return True
    return False


@pytest.mark.parametrize("costs", [(-3, -1, 0, 0, 2, 5, 9), (-2.5, 0.0, 0.25, 2.5, 4.0)])
def test_bellman_ford(costs):
    for seed in range(200):
        graph = sample(seed, costs=costs)
        problem = graph.query(negative=True) if seed % 2 else graph.problem(negative=True)
        compile = seed % 2 == 1 and seed < 100
        if has_negative_cycle(graph, graph.goals):
            with pytest.raises(ProblemError, match="negative cycle") as caught:
                search(problem, compile=compile)
            cycle = caught.value.cycle
            steps = [min(cost for to, cost, _ in graph.edges[a] if to == b) for a, b in pairwise(cycle)]
            assert (
                cycle[0] == cycle[-1] and sum(steps) < 0 and " → ".join(map(str, cycle)) in str(caught.value)
            )
            continue
        result = search(problem, compile=compile)
        assert result.cost == min(graph.costs(), default=None) and isinstance(result.strategy, BellmanFord)
        assert counts(result) == counts(search(problem, compile=False))
        if result:
            graph.check(result)
            assert result.optimal
        if has_negative_cycle(graph, list(graph.edges)):
            with pytest.raises(ProblemError, match="negative cycle"):
                distances(problem)
        else:
            assert dict(distances(problem)) == {
                to: c[0] for to in graph.edges if (c := graph.costs(goals=[to]))
            }


@pytest.mark.parametrize("compile", [False, True])
def test_a_cycle_that_only_rounding_makes_negative(compile):
    edges = {0: {1: 0.3}, 1: {2: -0.1}, 2: {0: -0.2, 3: 1.0}}
    assert search(Problem(start=0, goal=3, edges=edges, negative=True), compile=compile).path == [0, 1, 2, 3]


def test_nothing_is_claimed_before_the_end():
    problem = arcs("S>G 1, S>A 5, A>B 5, B>G -20", negative=True)
    for strategy in ("bfs", "dfs", "ids"):
        result = search(problem, strategy)
        assert (result.cost, result.optimal, result.bound) == (1, False, None)
    assert search(problem, "museum").cost == -10
    cut = search(problem, max_expansions=2)
    assert (cut.status, cut.bound) == ("limit", None)
    partial = distances(problem, max_expansions=2)
    assert len(partial) == 0 and partial.run(max_expansions=None)["G"] == -10


def test_what_cannot_honour_negative_costs_refuses():
    with pytest.raises(ProblemError, match="negative=True"):
        arcs("S>G -1")
    with pytest.raises(ProblemError, match="negative=True"):
        search(Problem(start=0, goal=1, edges=lambda n: [(1, -1)]))
    with pytest.raises(ProblemError, match="negative=True"):
        Graph.from_edges([(0, 1, -1)])
    problem = arcs("S>G -1", negative=True)
    for strategy in ("ucs", "astar", "idastar", "bnb:depth_first", "bidirectional", "cabs", "smastar:9"):
        with pytest.raises(ProblemError, match="BellmanFord"):
            search(problem, strategy)
    for option in ("max_cost", "max_depth"):
        with pytest.raises(ProblemError, match=option):
            search(problem, **{option: 3})


def test_every_maker_of_graphs_takes_negative(tmp_path):
    rows = [(1, 2, 4), (1, 3, 1), (2, 3, -6)]
    (tmp_path / "a.csv").write_text("from,to,cost\n" + "".join("{},{},{}\n".format(*row) for row in rows))
    (tmp_path / "a.gr").write_text("p sp 3 3\n" + "".join("a {} {} {}\n".format(*row) for row in rows))
    network = nx.DiGraph()
    network.add_weighted_edges_from(rows)
    nx.write_graphml(network, tmp_path / "a.graphml")
    tails, heads, costs = zip(*rows, strict=True)
    graphs = [
        Graph.from_networkx(network, negative=True),
        Graph.from_scipy(csr_array((costs, (tails, heads)), shape=(4, 4)), negative=True),
        *(read_graph(tmp_path / name, negative=True) for name in ("a.csv", "a.gr", "a.graphml")),
    ]
    for graph in graphs:
        ends = graph.node("1"), graph.node("3")
        assert search(graph.problem(*ends)).cost == graph.prepare().costs([ends])[0] == -2
        assert graph.matrix(ends[:1], ends[1:]).tolist() == [[-2]]
