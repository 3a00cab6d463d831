import math
import random

import networkx as nx
import numpy as np
import pytest

from rumbo import ProblemError, search
from rumbo.spaces import Graph
from tests.spaces.graph.streets.maps import costs_from, lattice_edges

DRAWS = {
    "ties and zeros": lambda draw: draw.randrange(3),
    "tenths": lambda draw: draw.randrange(4) / 10,
    "closures": lambda draw: draw.choice([1, 4, 9, math.inf]),
    "past 32 bits": lambda draw: draw.randrange(1 << 28),
}


def check(graph, edges):
    peer = nx.MultiDiGraph() if graph.directed else nx.MultiGraph()
    peer.add_nodes_from(graph)
    peer.add_weighted_edges_from(edge for edge in edges if edge[2] != math.inf)
    starts, goals = list(graph)[::37], list(graph)
    lowest = {start: nx.single_source_dijkstra_path_length(peer, start) for start in starts}
    pairs = [(start, goal) for start in starts for goal in goals]
    expected = pytest.approx([lowest[start].get(goal, math.inf) for start, goal in pairs], rel=1e-12)
    assert graph.costs(pairs) == expected
    assert graph.matrix(starts, goals).ravel().tolist() == expected
    for (start, goal), result in zip(pairs[::7], graph.paths(pairs[::7]), strict=True):
        assert bool(result) == (goal in lowest[start])
        if result:
            assert (result.path[0], result.path[-1]) == (start, goal)
            assert nx.path_weight(peer, result.path, "weight") == pytest.approx(lowest[start][goal])


@pytest.mark.parametrize("directed", [True, False])
@pytest.mark.parametrize("costs", DRAWS)
def test_a_prepared_graph_takes_any_new_costs(costs, directed):
    graph, draw = (
        Graph.from_edges([*lattice_edges(12, 1), ((0, 0), (0, 0), 1)], directed).prepare(),
        random.Random(2),
    )
    before = list(graph.edges())
    changed = graph
    for _ in range(2):
        edges = [(tail, head, DRAWS[costs](draw)) for tail, head, _ in changed.edges()]
        changed = changed.with_costs([cost for *_, cost in edges])
        assert changed.hierarchy is not None
        assert list(changed.edges()) == [edge for edge in edges if edge[2] != math.inf]
        assert changed.edge_count == len(list(changed.edges()))
        check(changed, edges)
    check(graph, before)


def test_new_costs_need_no_search_for_witnesses(monkeypatch):
    graph = Graph.from_edges(lattice_edges(12, 1)).prepare()
    monkeypatch.setattr("rumbo.spaces.graph.hierarchy.building.contract", None)
    slower = graph.with_costs(np.array([cost for *_, cost in graph.edges()]) * 1.5)
    assert slower.costs([((0, 0), (11, 11))]) == [1.5 * search(graph.problem((0, 0), (11, 11))).cost]


def test_a_hub_does_not_stop_new_costs():
    graph = Graph.from_edges([(0, leaf, 1) for leaf in range(1, 20_000)], directed=False).prepare()
    assert graph.with_costs({(5, 0): 7}).costs([(5, 6), (6, 5), (6, 7)]) == [8, 8, 2]


def test_turns_outlast_new_costs_and_closures():
    def turn(before, at, after):
        return math.inf if before == after else 2 * (before[0] != after[0] and before[1] != after[1])

    edges = lattice_edges(8, 4)
    graph = Graph.from_edges(edges).with_turns(turn).prepare()
    changed = graph.with_costs(lambda tail, head, cost: cost + tail[0]).without(
        nodes=[(3, 3)], edges=[edges[9][:2]]
    )
    left = [
        (*ends, cost + ends[0][0])
        for *ends, cost in edges
        if (3, 3) not in ends and tuple(ends) != edges[9][:2]
    ]
    lowest = costs_from(left, (1, 1), lambda walk: turn(*walk))
    assert changed.hierarchy is not None
    assert changed.costs([((1, 1), goal) for goal in graph]) == [lowest.get(goal, math.inf) for goal in graph]


def test_the_heuristic_is_fitted_again():
    places = {"A": (0, 0), "B": (5, 9), "C": (10, 0)}
    graph = Graph.from_edges([("A", "C", 10), ("A", "B", 11), ("B", "C", 11)], positions=places)
    assert search(graph.problem("A", "C"), "astar").cost == 10
    assert search(graph.with_costs({("A", "B"): 1, ("B", "C"): 1}).problem("A", "C"), "astar").cost == 2


@pytest.mark.parametrize(
    ("costs", "message"),
    [
        ([1], "each of the 2 edges"),
        (np.array([1, -1]), "from 'B' to 'C' has the negative cost"),
        (np.array([1, np.nan]), "NaN"),
        ({("A", "C"): 1}, "no edge from 'A' to 'C'"),
        ({"A": 1}, "a pair of nodes"),
        (lambda *edge: "slow", "not a number"),
    ],
)
def test_bad_costs(costs, message):
    with pytest.raises(ProblemError, match=message):
        Graph.from_edges([("A", "B"), ("B", "C")]).with_costs(costs)
