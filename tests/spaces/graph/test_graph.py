import math
import pickle
from decimal import Decimal
from fractions import Fraction

import networkx as nx
import numpy as np
import pytest
import scipy.sparse

from rumbo import ProblemError, best_paths, distances, search, solutions
from rumbo.spaces import Graph

DIAMOND = [("S", "A", 1), ("S", "B", 2), ("A", "B", 2), ("A", "G", 5), ("B", "G", 2)]


@pytest.mark.parametrize(
    "strategy", [None, "ucs", "astar", "idastar", "museum", "bnb", "bidirectional", "smastar:9"]
)
def test_parallel_edges_keep_their_actions(strategy):
    edges = [("S", "A", 7, "bus"), ("S", "A", 2, "tram"), ("S", "A", 5, "taxi")]
    graph = Graph.from_edges([("A", "G", 3, "swim"), ("A", "G", 1, "walk"), *edges])
    result = search(graph.problem("S", "G"), strategy)
    assert (result.path, result.actions, result.cost) == (["S", "A", "G"], ["tram", "walk"], 3)


def test_the_other_questions():
    graph = Graph.from_edges(DIAMOND)
    assert [found.cost for found in solutions(graph.problem("S", "G"))] == [4, 5, 6]
    assert best_paths(graph.problem("S", "G")).count == 1
    assert dict(distances(graph.problem("S"))) == {"S": 0, "A": 1, "B": 2, "G": 4}
    assert search(graph.problem("S", "G"), "dfs", prune="cycles").path == ["S", "A", "B", "G"]
    assert search(graph.problem(starts=["S", "A"], goals=["B", "G"])).cost == 2
    assert search(graph.problem("S", "G").replace(heuristic={"B": 9}), "greedy").path == ["S", "A", "G"]


def test_any_hashable_is_a_node():
    graph = Graph.from_edges([(5, 0), (0, ""), ("", ()), ((), None)], nodes=["alone"])
    assert search(graph.problem(5, None)).path == [5, 0, "", (), None]
    assert search(graph.problem(None, None)).cost == 0
    assert search(graph.problem(5, "alone")).status == "unsolvable"


@pytest.mark.parametrize("step", [Fraction(1, 3), Decimal("0.1"), 10**30 + 1, 2**40 + 1, np.uint8(200), 0.5])
@pytest.mark.parametrize("length", [3, 300])
def test_costs_stay_exact(step, length):
    cost = search(Graph.from_edges((n, n + 1, step) for n in range(length)).problem(0, length)).cost
    plain = step.item() if isinstance(step, np.generic) else step
    assert (cost, type(cost)) == (length * plain, type(plain))


@pytest.mark.parametrize(
    ("edges", "message"),
    [
        ([("B", "A", -6)], "from 'B' to 'A' has the negative cost -6"),
        ([("S", "A", math.nan)], "from 'S' to 'A' has the cost NaN"),
        ([("S", "A", "3")], "not a number"),
        ([("S", "A", 1), ("A", "B")], "has no cost, though"),
        (["SA"], r"must be \(from, to\)"),
        ([([1], [2])], "hashable"),
        ({"S": ["A"]}, "mapping"),
    ],
)
def test_bad_edges(edges, message):
    with pytest.raises(ProblemError, match=message):
        Graph.from_edges(edges)


def test_an_infinite_edge_is_no_edge():
    assert (
        search(Graph.from_edges([("S", "A", 2), ("A", "G", math.inf)]).problem("S", "G")).status
        == "unsolvable"
    )


@pytest.mark.parametrize(
    ("node", "message"),
    [
        ("Amsterdm", "did you mean 'Amsterdam'"),
        ("den haag", "did you mean 'Den Haag'"),
        (7, "no node 7; did you mean '7'"),
        ("12", "no node '12'; did you mean 12"),
        ((4.9, 52.4), r"use graph.nearest\(x, y\)"),
        ("4.9,52.4", "near:X,Y"),
        ("Z", "such as 'Amsterdam'"),
        ([], r"no node \[\]"),
    ],
)
def test_an_unknown_node_suggests_near_names(node, message):
    graph = Graph.from_edges([("Amsterdam", "Den Haag"), ("7", 12)])
    with pytest.raises(ProblemError, match=message):
        graph.problem(node, node)


def test_hiding_lasts_for_one_problem():
    graph = Graph.from_edges(DIAMOND, directed=False)
    assert search(graph.problem("S", "G", hide_edges=[("B", "S")])).path == ["S", "A", "B", "G"]
    assert search(graph.problem("S", "G", hide_nodes=["B"]), "bidirectional").path == ["S", "A", "G"]
    assert search(graph.problem("S", "S", hide_nodes=["S"])).reason == "the start is hidden"
    assert search(graph.problem("S", "G")).cost == 4
    with pytest.raises(ProblemError, match="no edge from 'S' to 'G'"):
        graph.problem("S", "G", hide_edges=[("S", "G")])
    with pytest.raises(ProblemError, match="pairs"):
        graph.problem("S", "G", hide_edges=("S", "B"))


def test_an_array_of_edges():
    graph = Graph.from_edges(np.array([[5, 6, 200], [6, 7, 200]], np.uint8))
    assert repr(list(graph.edges())) == "[(5, 6, 200), (6, 7, 200)]"


def test_networkx():
    roads = nx.MultiGraph()
    roads.add_edge("S", "G", "bus", length=7, minutes=1)
    roads.add_edge("S", "G", "tram", length=2, minutes=9)
    result = search(Graph.from_networkx(roads, "length").problem("G", "S"))
    assert (result.cost, result.actions) == (2, ["tram"])
    with pytest.raises(ProblemError, match="several columns"):
        Graph.from_networkx(roads)
    with pytest.raises(ProblemError, match="no column 'lenght'"):
        Graph.from_networkx(roads, "lenght")

    def uphill(tail, head, parallel):
        return None if tail == "G" else min(edge["minutes"] for edge in parallel.values())

    assert list(Graph.from_networkx(roads, uphill).edges()) == [("S", "G", 1)]
    partly = nx.Graph([(0, 1, {"weight": 5}), (1, 2), (2, 2)])
    assert list(Graph.from_networkx(partly).edges()) == [(0, 1, 5), (1, 2, 1), (2, 2, 1)]


def test_networkx_edges_that_all_lack_the_weight_asked_for():
    with pytest.raises(ProblemError, match="no column 'weight': there are 'length'"):
        Graph.from_networkx(nx.Graph([(0, 1, {"length": 5})]), "weight")
    assert list(Graph.from_networkx(nx.path_graph(2), "weight").edges()) == [(0, 1, 1)]
    partly = nx.Graph([(0, 1, {"weight": 5}), (1, 2)])
    assert list(Graph.from_networkx(partly, "weight").edges()) == [(0, 1, 5), (1, 2, 1)]


@pytest.mark.parametrize(
    "matrix",
    [
        scipy.sparse.coo_array(([1, 2], ([0, 0], [1, 1])), shape=(2, 2)),
        scipy.sparse.coo_matrix(([4.5, -2.0], ([0, 0], [1, 1])), shape=(2, 2)),
        scipy.sparse.csr_array(([1, 2], [1, 1], [0, 2, 2]), shape=(2, 2)),
        scipy.sparse.csc_array(([1, 2], [0, 0], [0, 0, 2]), shape=(2, 2)),
    ],
)
def test_scipy_entries_for_one_cell_add_up(matrix):
    assert list(Graph.from_scipy(matrix).edges()) == [(0, 1, matrix.toarray()[0, 1])]
    assert list(Graph.from_scipy(matrix, weight=False).edges()) == [(0, 1, 1)]
    assert matrix.nnz == 2


def test_scipy_keeps_zeros_and_its_sums_do_not_wrap():
    matrix = scipy.sparse.coo_array((np.array([0, 200, 100], np.uint8), ([0, 1, 1], [1, 2, 2])), shape=(4, 4))
    graph = Graph.from_scipy(matrix)
    assert graph.costs([(0, 2), (np.int64(2), 0), (3, 3)]) == [300, math.inf, 0]
    with pytest.raises(ProblemError, match="from 0 to 1 has the negative cost"):
        Graph.from_scipy(scipy.sparse.csr_array([[0, -1], [0, 0]]))
    with pytest.raises(ProblemError, match="integers 0 to 3"):
        graph.problem(0, -1)


def test_a_problem_and_its_result_pickle():
    problem = Graph.from_edges(DIAMOND).problem("S", "G", hide_nodes=["B"])
    assert problem.edges("S") == [("A", 1, None)]
    assert pickle.loads(pickle.dumps(search(pickle.loads(pickle.dumps(problem))))).cost == 6
