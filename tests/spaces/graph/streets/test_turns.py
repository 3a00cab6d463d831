import math
import pickle
import random
from fractions import Fraction
from itertools import islice, pairwise

import pytest

from rumbo import ProblemError, best_paths, distances, longest_path, pareto, search, solutions
from rumbo.spaces import Graph, read_graph
from tests.spaces.graph.streets.maps import costs_from, lattice_edges, osm_text


def turn_cost(before, at, after):
    draw = random.Random(str((before, at, after)))
    return math.inf if before == after else draw.choice([0, 0, 0, 1, 5, math.inf])


def walked(edges, path, price=turn_cost):
    steps = sum(min(cost for *ends, cost in edges if tuple(ends) == step) for step in pairwise(path))
    return steps + sum(price(*path[at : at + 3]) for at in range(len(path) - 2))


def town(side=7, seed=0, **more):
    edges = lattice_edges(side, seed, **more)
    positions = {node: node for edge in edges for node in edge[:2]}
    return Graph.from_edges(edges, positions=positions), edges


@pytest.mark.parametrize("seed", range(3))
def test_every_way_of_asking_agrees_with_an_expansion(seed):
    plain, edges = town(seed=seed)
    graph, nodes = plain.with_turns(turn_cost), list(plain)
    lowest = {start: costs_from(edges, start, lambda walk: turn_cost(*walk)) for start in nodes[::8]}
    pairs = [(start, goal) for start in lowest for goal in nodes]
    expected = [lowest[start].get(goal, math.inf) for start, goal in pairs]
    for _ in ("as it is", "prepared"):
        assert graph.costs(pairs) == expected == graph.matrix(lowest, nodes).ravel().tolist()
        for pair, cost, result in zip(pairs, expected, graph.paths(pairs), strict=True):
            assert (result.cost if result else math.inf) == cost
            assert not result or ((result.path[0], result.path[-1]), walked(edges, result.path)) == (
                pair,
                cost,
            )
        graph = pickle.loads(pickle.dumps(graph.prepare()))
    assert graph.hierarchy is not None
    assert (list(graph), list(graph.edges())) == (nodes, list(plain.edges()))
    far = distances(graph.problem(nodes[0]))
    assert (dict(far), len(far)) == (lowest[nodes[0]], len(lowest[nodes[0]]))
    assert all(walked(edges, far.path(node)) == cost for node, cost in far.items())
    assert dict(graph.reach(nodes[0], 20)) == {node: cost for node, cost in far.items() if cost <= 20}


@pytest.mark.parametrize("compile", [False, True])
@pytest.mark.parametrize("strategy", ["astar", "ucs", "bidirectional", "idastar", None])
def test_each_strategy_obeys_the_turns(strategy, compile):
    graph, edges = town(5, 3)
    graph, lowest = graph.with_turns(turn_cost), costs_from(edges, (1, 1), lambda walk: turn_cost(*walk))
    for goal in list(lowest)[::4]:
        result = search(graph.problem((1, 1), goal), strategy, compile=compile)
        assert result.cost == lowest[goal] == walked(edges, result.path)


def block():
    """From S to L the left turn at X is banned, so the way leads round the block and through X again."""
    edges = [("S", "X", 1), ("X", "L", 1), ("X", "N", 1), ("N", "E", 1), ("E", "X", 1)]
    return Graph.from_edges([(*edge, "".join(edge[:2])) for edge in edges]).with_turns(
        {("S", "X", "L"): math.inf}
    )


def test_a_path_may_pass_a_node_twice():
    problem, path = block().problem("S", "L"), list("SXNEXL")
    result = search(problem, trace=True)
    assert (result.path, result.actions) == (path, ["SX", "XN", "NE", "EX", "XL"])
    assert "X/1" in format(result.trace, "table")
    assert (
        [one.path for one in islice(solutions(problem), 3)]
        == [path]
        == [one.path for one in best_paths(problem)]
    )
    assert search(pickle.loads(pickle.dumps(problem))).path == path
    assert search(block().problem("X", "L")).path == ["X", "L"]


def test_a_changed_problem_keeps_the_turns():
    problem = block().problem("S", "N")
    assert search(problem.replace(goal="L")).cost == 5
    assert search(problem.replace(goal="L", heuristic={"X": 1})).path == list("SXNEXL")
    assert search(problem.replace(is_goal=lambda node: node == "L")).path == list("SXNEXL")
    assert search(problem.replace(heuristic=lambda node: 0).replace(goal="X")).path == ["S", "X"]
    with pytest.raises(ProblemError, match="key="):
        problem.replace(key=str)


def test_other_questions_keep_the_turns():
    problem = block().problem("S", "L")
    assert dict(distances(problem, backward=True)) == {"L": 0, "X": 1, "E": 2, "N": 3, "S": 5}
    assert longest_path(problem).path == list("SXNEXL")
    assert search(block().problem("S", goals=["X", "L"]).replace(goal_cost={"X": 9})).cost == 5


def test_hiding_and_the_closest_node():
    assert not search(block().problem("S", "L", hide_nodes=["N"]))
    assert not search(block().problem("S", "L", hide_edges=[("X", "N")]))
    stopped = search(block().problem("S", "L").replace(heuristic={"S": 2, "N": 3}), max_expansions=2)
    assert stopped.closest.path == ["S", "X"]


def test_turn_costs_add_up_and_stay_exact():
    graph = Graph.from_edges([("A", "B", Fraction(1, 3)), ("B", "C", 1)], directed=False)
    twice = graph.with_turns({("A", "B", "C"): Fraction(1, 2)}).with_turns(lambda *turn: 2)
    assert twice.costs([("A", "C"), ("C", "A")]) == [Fraction(23, 6), Fraction(10, 3)]
    assert graph.costs([("A", "C")]) == [Fraction(4, 3)]


@pytest.mark.parametrize(
    ("costs", "message"),
    [
        ({("A", "B"): 1}, "three nodes"),
        ({("A", "B", "Z"): 1}, "no node 'Z'"),
        ({("C", "B", "A"): 1}, "no edge leads from 'C' to 'B'"),
        ({("A", "B", "C"): -1}, "negative"),
        (lambda *turn: None, r"the turn \('A', 'B', 'C'\) has no cost"),
        (3, "a mapping or a function"),
    ],
)
def test_bad_turns(costs, message):
    with pytest.raises(ProblemError, match=message):
        Graph.from_edges([("A", "B"), ("B", "C")]).with_turns(costs)


def tuple_turn(before, at, after):
    cost = turn_cost(before, at, after)
    return cost if cost in (0, math.inf) else (cost // 5, cost)


@pytest.mark.parametrize("compile", [False, True])
def test_tuple_costs_take_turns(compile):
    plain, edges = town(5, 1, cost=lambda draw: (draw.randint(1, 3), draw.randint(0, 9)))
    graph = plain.with_turns(tuple_turn).with_turns(lambda *turn: (0, 1))
    graph = pickle.loads(pickle.dumps(graph))

    def packed(cost):
        return 1000 * cost[0] + cost[1] if isinstance(cost, tuple) else cost

    numbers = [(tail, head, packed(cost)) for tail, head, cost in edges]
    lowest = costs_from(numbers, (1, 1), lambda walk: packed(tuple_turn(*walk)) + 1)
    for goal in list(lowest)[1::3]:
        problem = pickle.loads(pickle.dumps(graph.problem((1, 1), goal)))
        result = search(problem, compile=compile)
        assert packed(result.cost) == lowest[goal]
        assert walked(numbers, result.path, lambda *turn: packed(tuple_turn(*turn)) + 1) == lowest[goal]
        assert [leg.cost for leg in result.legs()] == [result.cost]
        best = next(pareto(problem, compile=compile))
        assert (best.cost, best.path[-1]) == (result.cost, goal)
        assert search(problem, budget=result.cost, compile=compile).cost == result.cost
    with pytest.raises(ProblemError, match="a tuple of 2 numbers, 0 or inf"):
        plain.with_turns(lambda *turn: 1)


def test_negative_costs_take_turns():
    edges = [("S", "A", 1), ("A", "G", -5), ("S", "B", 4), ("B", "A", -1), ("S", "G", 0)]
    graph = Graph.from_edges(edges, negative=True)
    graph = graph.with_turns({("S", "A", "G"): math.inf, ("B", "A", "G"): -2})
    result = search(graph.problem("S", "G"))
    assert (result.path, result.cost, result.optimal) == (["S", "B", "A", "G"], -4, True)
    assert graph.matrix(["S"], ["A", "G"]).tolist() == [[1, -4]]


def test_a_street_map_with_two_weights_keeps_its_restrictions_and_names(saved):
    nodes = {1: (0, -1), 2: (0, 0), 3: (-1, 0), 4: (0, 1)}
    ways = {1: ([1, 2], {"name": "Mill"}), 2: ([2, 3], {"name": "High"}), 3: ([2, 4, 3], {"name": "Loop"})}
    path = saved("x.osm", osm_text(nodes, ways, [(1, 2, 2, {"restriction": "no_left_turn"})]))
    both, time, length = (
        search(read_graph(path, weight=weight).problem(1, 3))
        for weight in (("time", "length"), "time", "length")
    )
    assert (both.path, both.cost) == ([1, 2, 4, 3], pytest.approx((time.cost, length.cost)))
    assert [leg["street"] for leg in both.to_geojson()["properties"]["streets"]] == ["Mill", "Loop"]


def test_a_ban_on_turning_round_may_name_a_one_way_edge():
    graph = Graph.from_edges([("A", "B"), ("B", "C")])
    banned = graph.with_turns({(tail, head, tail): math.inf for tail, head, _ in graph.edges()})
    assert search(banned.problem("A", "C")).cost == 2


def test_legs_follow_the_parallel_edge_that_a_trade_off_took():
    edges = [("A", "B", (1, 9)), ("A", "B", (5, 0)), ("B", "C", (1, 3)), ("B", "C", (2, 1))]
    graph = Graph.from_edges(edges, positions={"A": (0, 0), "B": (1, 0), "C": (2, 0)})
    costs = [result.legs()[0].cost for result in pareto(graph.problem("A", "C"))]
    assert costs == [(2, 12), (3, 10), (6, 3), (7, 1)]
