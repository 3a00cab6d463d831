"""Edges from what a program already holds: tuples, a NetworkX graph, a SciPy matrix."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

from rumbo.core.errors import ProblemError, brief
from rumbo.spaces.graph.storage.buffers import Numbers
from rumbo.spaces.graph.storage.cost_columns import Weight
from rumbo.spaces.graph.storage.edges import Complaint, Edges, number_edges, pack_coordinates
from rumbo.spaces.graph.storage.names import Names
from rumbo.spaces.graph.storage.records import Records, edge_complaint


def split_edges(rows: Sequence[Any], malformed: Complaint) -> tuple[Any, Any, Any, Any]:
    """The tails, heads, costs and actions of the rows. The last two are None if no row has them."""
    if not set(map(type, rows)) <= {tuple, list}:
        for at, row in enumerate(rows):
            if isinstance(row, str | bytes | Mapping | set | frozenset) or not hasattr(row, "__len__"):
                raise malformed(at, "must be (from, to), (from, to, cost) or (from, to, cost, action)")
    sizes = set(map(len, rows))
    if not (sizes <= {2} or sizes <= {3, 4}):
        for at, row in enumerate(rows):
            if not 2 <= len(row) <= 4:
                raise malformed(at, "must be (from, to), (from, to, cost) or (from, to, cost, action)")
        raise malformed([len(row) for row in rows].index(2), "has no cost, though other edges have one")
    costs = [row[2] for row in rows] if sizes - {2} else None
    actions = [row[3] if len(row) == 4 else None for row in rows] if 4 in sizes else None
    return [row[0] for row in rows], [row[1] for row in rows], costs, actions


def tuple_edges(given: Any, nodes: Iterable[Any]) -> Edges:
    if isinstance(given, Mapping):
        raise ProblemError(
            "edges must be tuples such as (from, to, cost); give a mapping to Problem(edges=…)"
        )
    if len(getattr(given, "shape", ())) == 2 and 2 <= given.shape[1] <= 4:  # an array or a data frame
        cells = getattr(given, "iloc", given)
        tails, heads, *rest = (cells[:, at].tolist() for at in range(given.shape[1]))
        costs, actions = [*rest, None, None][:2]
    else:
        rows = list(given)
        tails, heads, costs, actions = split_edges(
            rows, lambda at, what: ProblemError(f"the edge {brief(rows[at])} {what}")
        )
    return number_edges(tails, heads, costs, edge_complaint(tails, heads), nodes, actions)


def networkx_edges(graph: Any, weight: Weight | Callable[[Any, Any, Any], Any]) -> Edges:
    records = Records(dict(graph.nodes(data=True)), actions=[] if graph.is_multigraph() else None)
    # A function may give an undirected edge another cost each way, so it is asked both ways.
    directed = graph.is_directed() or callable(weight)
    done = set()
    for tail, neighbours in graph.adjacency():
        for head, found in neighbours.items():
            if head in done:
                continue
            if records.actions is None or callable(weight):
                records.add(tail, head, found)
            else:
                records.actions += found
                for attributes in found.values():
                    records.add(tail, head, attributes)
        if not directed:
            done.add(tail)
    complain = edge_complaint(records.tails, records.heads)
    if callable(weight):
        records.actions = None
        costs = map(weight, records.tails, records.heads, records.attributes)
        edges = records.with_costs([math.inf if cost is None else cost for cost in costs], complain)
    elif weight == "weight" and not any(records.attributes):  # nothing else could be meant
        edges = records.edges(None, complain)
    else:
        attribute = records.cost_attribute(weight)
        # By NetworkX's convention, an edge that lacks the "weight" that others have weighs 1.
        edges = records.edges(attribute, complain, missing=1 if attribute == "weight" else None)
    edges.directed = directed
    return edges


def scipy_edges(matrix: Any, weighted: bool) -> Edges:
    if not hasattr(matrix, "tocoo"):
        raise ProblemError("expected a SciPy sparse matrix; scipy.sparse.csr_array(dense) makes one")
    if len(matrix.shape) != 2 or matrix.shape[0] != matrix.shape[1]:
        raise ProblemError(f"an adjacency matrix must be square, not of shape {matrix.shape}")
    from rumbo.spaces.graph.storage.vectors import matrix_edges

    return matrix_edges(matrix, weighted)


def given_coordinates(positions: Any, names: Names) -> tuple[Numbers, Numbers]:
    """From a mapping of nodes to points, or a sequence of points that the nodes index."""
    points = positions.tolist() if hasattr(positions, "tolist") else positions

    def point(node: Any) -> Any:
        try:
            return points[node]
        except (LookupError, TypeError):
            return None

    coordinates = pack_coordinates(map(point, names))
    if coordinates is None:
        lacking = next((node for node in names if pack_coordinates([point(node)]) is None), None)
        raise ProblemError(f"the position of {brief(lacking)} must be two finite numbers, (x, y)")
    return coordinates
