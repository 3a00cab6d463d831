import math
import pickle
import random
from itertools import pairwise

import numpy as np
import pytest
from scipy.sparse import csgraph

from rumbo import Search, search
from rumbo.spaces import Graph

COSTS = {
    "ties and zeros": lambda draw, length: draw.randrange(3),
    "tenths": lambda draw, length: draw.randrange(4) / 10,
    "rounded lengths": lambda draw, length: round(length * draw.choice([3, 3, 4])),
    "lengths": lambda draw, length: length * draw.uniform(1e-3, 2e-3),
}


def town(seed, costs, side=13, directed=True):
    """A shaken lattice with gaps, loops and parallel edges, and the positions of its nodes."""
    draw = random.Random(seed)
    points = [(x + draw.random(), (y + draw.random()) / 2) for x in range(side) for y in range(side)]
    edges = []
    for _ in range(3 * len(points)):
        tail = draw.randrange(len(points))
        head = tail + draw.choice([0, 1, -1, side, -side, side + 1, 1, -1, side, -side])
        if 0 <= head < len(points):
            edges.append((tail, head, COSTS[costs](draw, math.dist(points[tail], points[head])), len(edges)))
    return Graph.from_edges(edges, directed, nodes=range(len(points)), positions=points), edges


def lowest_costs(graph, edges):
    dense = np.full((len(graph), len(graph)), np.inf)
    for tail, head, cost, _ in edges:
        dense[tail, head] = min(dense[tail, head], cost)
    return csgraph.dijkstra(csgraph.csgraph_from_dense(dense, null_value=np.inf), directed=graph.directed)


def pairs(graph, count):
    draw = random.Random(0)
    return [(0, 0), *((draw.randrange(len(graph)), draw.randrange(len(graph))) for _ in range(count))]


def check(result, start, goal, lowest, edges):
    if lowest == math.inf:
        assert result.status == "unsolvable"
        return
    assert result.optimal
    assert math.isclose(result.cost, lowest, abs_tol=1e-12)
    assert (result.path[0], result.path[-1], len(set(result.path))) == (start, goal, len(result.path))
    taken = [edges[action] for action in result.actions]
    assert [{*edge[:2]} for edge in taken] == list(map(set, pairwise(result.path)))
    assert math.isclose(sum(edge[2] for edge in taken), lowest, abs_tol=1e-12)


@pytest.mark.parametrize("costs", COSTS)
@pytest.mark.parametrize("seed", range(4))
def test_queries_and_matrices_before_and_after_preparing(seed, costs):
    graph, edges = town(seed, costs, directed=seed % 2 == 0)
    lowest, asked = lowest_costs(graph, edges), pairs(graph, 150)
    for _ in ("as it is", "prepared"):
        for (start, goal), result in zip(asked, graph.paths(asked, workers=2), strict=True):
            check(result, start, goal, lowest[start, goal], edges)
        assert np.allclose(graph.costs(asked), [lowest[pair] for pair in asked])
        assert np.allclose(graph.matrix(range(9), [5, 70, 5]), lowest[:9, [5, 70, 5]])
        graph = pickle.loads(pickle.dumps(graph.prepare()))
    assert graph.hierarchy is not None


@pytest.mark.parametrize("costs", ["ties and zeros", "tenths"])
def test_every_pair_of_a_hierarchy(costs):
    graph, edges = town(9, costs, side=30)
    assert np.allclose(graph.prepare(workers=3).matrix(), lowest_costs(graph, edges))


@pytest.mark.parametrize("costs", ["rounded lengths", "lengths"])
@pytest.mark.parametrize("side", [6, 30])
def test_the_heuristic_never_overestimates(costs, side):
    graph, edges = town(2, costs, side)
    lowest = lowest_costs(graph, edges)
    for goal in range(0, len(graph), 29):
        estimate = graph.problem(0, goal).heuristic or (lambda node: 0)
        assert all(estimate(node) <= lowest[node, goal] for node in graph)
    assert costs != "lengths" or graph.geometry.scale_x == pytest.approx(1e-3, rel=0.2)


def test_a_few_free_edges_do_not_spoil_the_heuristic():
    points = [(n, 0) for n in range(1500)]
    graph = Graph.from_edges(
        [(n, n + 1, 0 if n == 700 else 10) for n in range(1499)], False, positions=points
    )
    assert 14_900 < graph.problem(0, 1499).heuristic(0) <= 14_980
    assert graph.costs([(0, 1499), (700, 701), (702, 699)]) == [14_980, 0, 20]


@pytest.mark.parametrize("prepared", [False, True])
def test_hidden_nodes_and_edges(prepared):
    graph, edges = town(4, "lengths")
    graph = graph.prepare() if prepared else graph
    draw, whole = random.Random(3), lowest_costs(graph, edges)
    nodes, links = draw.sample(range(1, len(graph)), 9), [edge[:2] for edge in draw.sample(edges, 30)]
    left = [edge for edge in edges if edge[:2] not in links and not {*edge[:2]} & {*nodes}]
    lowest = lowest_costs(graph, left)
    for start, goal in pairs(graph, 40):
        problem = graph.problem(start, goal, hide_nodes=nodes, hide_edges=links)
        for strategy in (None, "astar", "bidirectional"):
            result = search(problem, strategy, **({"compile": False} if strategy else {}))
            check(result, start, goal, math.inf if start in nodes else lowest[start, goal], edges)
        check(search(graph.problem(start, goal)), start, goal, whole[start, goal], edges)


@pytest.mark.parametrize(("strategy", "prepared"), [(None, False), (None, True), ("astar", False)])
def test_both_engines_give_the_same_path_and_counts(strategy, prepared):
    graph, _ = town(6, "lengths")
    graph = graph.prepare() if prepared else graph
    for start, goal in pairs(graph, 15):
        problem = graph.problem(start, goal)
        results = [
            search(problem, strategy, **options) for options in ({"compile": False}, {"compile": True})
        ]
        results.append(search(problem, strategy, max_seconds=60))
        assert (
            len({repr((r.path, r.actions, r.cost, r.stats.expanded, r.stats.generated)) for r in results})
            == 1
        )
        assert [result.stats.compiled for result in results[:2]] == [False, True]


def test_a_query_stops_at_a_limit_and_goes_on():
    graph, edges = town(1, "lengths", directed=False)
    lowest = lowest_costs(graph, edges)[1, 150]
    paused = Search(graph.problem(1, 150), max_expansions=10)
    stopped = paused.run()
    assert (stopped.status, stopped.stats.expanded) == ("limit", 10)
    assert 0 < stopped.bound <= lowest
    assert stopped.closest.path[0] == 1
    assert search(graph.problem(3, 90))  # another query must not disturb the one that waits
    check(paused.run(max_expansions=None), 1, 150, lowest, edges)
    check(search(graph.problem(1, 150), trace=True), 1, 150, lowest, edges)
    assert search(graph.problem(1, 150), max_cost=lowest * 0.99).status == "limit"


@pytest.mark.parametrize("toll", [1e5, 1e15, 2**31 - 1])
def test_costs_that_differ_only_in_their_last_digits(toll):
    graph, edges = town(5, "ties and zeros")
    small = [(tail, head, 1 + cost * (1e-9 if toll == 1e5 else 1), at) for tail, head, cost, at in edges]
    edges = [*small, (len(graph), 84, toll, len(small))]
    graph = Graph.from_edges(edges, nodes=range(len(graph) + 1))
    asked = [(len(graph) - 1, goal) for goal in graph]
    assert graph.costs(asked) == pytest.approx(lowest_costs(graph, edges)[-1].tolist(), rel=4e-15, abs=0)
    for goal in range(0, len(graph), 7):
        assert graph.matrix([len(graph) - 1], [goal])[0, 0] == lowest_costs(graph, edges)[-1, goal]


def test_a_graph_without_bottlenecks_is_left_as_it_is():
    graph = Graph.from_edges(
        (tail, head, 1 + (tail * head) % 7) for tail in range(330) for head in range(330)
    )
    before = graph.costs([(1, 2), (3, 4)])
    assert graph.prepare().hierarchy is None
    assert graph.costs([(1, 2), (3, 4)]) == before


def test_rounding_puts_no_free_cycle_into_a_path():
    graph, edges = town(119, "tenths", side=26, directed=False)
    check(search(graph.problem(660, 355)), 660, 355, lowest_costs(graph, edges)[660, 355], edges)
