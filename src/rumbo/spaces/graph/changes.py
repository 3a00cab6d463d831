"""A graph like another, with new costs or with closures."""

import math
from collections.abc import Callable, Iterable, Mapping
from copy import copy
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np

from rumbo.core.errors import ProblemError, brief
from rumbo.files.text import MAX_NUMBER
from rumbo.spaces.graph.problem import listed
from rumbo.spaces.graph.storage.arcs import Arcs
from rumbo.spaces.graph.storage.edges import checked_costs
from rumbo.spaces.graph.storage.vectors import (
    cost_vector,
    first_of_groups,
    pack_cost_vector,
    pack_vector,
    tail_vector,
)

if TYPE_CHECKING:
    from rumbo.spaces.graph.graph import Graph

NewCosts = Mapping[tuple[Any, Any], Any] | Callable[[Any, Any, Any], Any] | Iterable[Any]


def unprepared(graph: "Graph") -> "Graph":
    """A copy that shares the graph's arrays, and may be changed until it is first used."""
    changed = copy(graph)
    changed.hierarchy, changed.prepared = None, False
    return changed


def with_costs(graph: "Graph", costs: NewCosts) -> "Graph":
    if isinstance(costs, Mapping):
        return _with_some_costs(graph, costs)
    if callable(costs):
        costs = [costs(*edge) for edge in graph.edges()]
    finite, is_open = _split(_checked_vector(graph, costs))
    if graph.directed:
        return _changed(graph, finite, is_open)
    edges = _edge_of_each_arc(graph.arcs)
    return _changed(graph, finite[edges], is_open[edges])


def _with_some_costs(graph: "Graph", given: Mapping[Any, Any]) -> "Graph":
    edges = list(given)
    checked = checked_costs(
        list(given.values()), lambda at, what: ProblemError(f"the edge {brief(edges[at])} {what}")
    )
    by_arc = {
        arc: cost for edge, cost in zip(edges, checked, strict=True) for arc in _arcs_of_edge(graph, edge)
    }
    finite, are_open = _split(list(by_arc.values()))
    costs, is_open = cost_vector(graph.arcs.costs), np.ones(len(graph.arcs.heads), bool)
    costs = costs.astype(np.result_type(costs, finite))
    costs[list(by_arc)], is_open[list(by_arc)] = finite, are_open
    return _changed(graph, costs, is_open)


def without(graph: "Graph", streets: Iterable[str], edges: Iterable[Any], nodes: Iterable[Any]) -> "Graph":
    arcs, is_closed = graph.arcs, np.zeros(len(graph.arcs.heads), bool)
    for street in listed("streets", streets):
        if graph.streets is None:
            raise ProblemError(f"the graph's edges have no names, so there is no street {brief(street)}")
        is_closed |= np.isin(graph.streets.name_of, graph.streets.numbers_of(street))
    for edge in listed("edges", edges):
        is_closed[_arcs_of_edge(graph, edge)] = True
    if numbers := graph.numbers(listed("nodes", nodes)):
        is_closed |= np.isin(tail_vector(arcs.first), numbers) | np.isin(arcs.heads, numbers)
    return _changed(graph, cost_vector(arcs.costs), ~is_closed)


def _arcs_of_edge(graph: "Graph", edge: Any) -> list[int]:
    """With its parallel edges, and both ways if the graph is undirected."""
    if not isinstance(edge, tuple | list) or len(edge) != 2:
        raise ProblemError(f"an edge is a pair of nodes, (from, to), and {brief(edge)} is none")
    tail, head = graph.numbers(edge)
    arcs = graph.arcs.between(tail, head)
    if not arcs:
        raise ProblemError(f"there is no edge from {brief(edge[0])} to {brief(edge[1])}")
    return arcs if graph.directed else arcs + graph.arcs.between(head, tail)


def _edge_of_each_arc(arcs: Arcs) -> Any:
    """For an undirected graph, the place of each arc's edge in `graph.edges()`."""
    tails, heads = tail_vector(arcs.first), np.asarray(arcs.heads)
    edges = np.cumsum(tails <= heads) - 1
    # Parallel edges have the same order at both their ends, which a stable sort keeps.
    there, back = np.flatnonzero(tails < heads), np.flatnonzero(tails > heads)
    edges[back[np.lexsort((tails[back], heads[back]))]] = edges[
        there[np.lexsort((heads[there], tails[there]))]
    ]
    return edges


def _checked_vector(graph: "Graph", costs: Any) -> Any:
    """A cost for each edge, as a list or a NumPy array."""
    is_vector = (
        isinstance(costs, np.ndarray) and costs.shape == (graph.edge_count,) and costs.dtype.kind in "if"
    )
    if is_vector and ((costs >= 0) & ((costs <= np.float64(MAX_NUMBER)) | (costs == math.inf))).all():
        return costs
    costs = listed("costs", costs)
    if len(costs) != graph.edge_count:
        raise ProblemError(
            f"give a cost for each of the {graph.edge_count:,} edges, and not {len(costs):,} costs"
        )

    def complain(at: int, what: str) -> ProblemError:
        tail, head, _ = list(graph.edges())[at]
        return ProblemError(f"the edge from {brief(tail)} to {brief(head)} {what}")

    return checked_costs(costs, complain)


def _split(costs: Any) -> tuple[Any, Any]:
    """The costs with 0 for each that is infinite, so that integers stay integers; and which are finite."""
    if isinstance(costs, np.ndarray):
        return np.where(costs == math.inf, 0, costs), costs != math.inf
    finite = [0 if cost == math.inf else cost for cost in costs]
    return cost_vector(finite), np.array([cost != math.inf for cost in costs], bool)


def _changed(graph: "Graph", costs: Any, is_open: Any) -> "Graph":
    changed, arcs = unprepared(graph), graph.arcs
    vars(changed).pop("geometry", None)  # It was fitted to the old costs.
    changed.exercise = replace(graph.exercise, heuristic=None)  # It may overestimate the new ones.
    if is_open.all():
        changed.arcs = Arcs(arcs.first, arcs.heads, pack_cost_vector(costs))
        return changed
    kept = np.flatnonzero(is_open)
    tails, heads = tail_vector(arcs.first)[kept], np.asarray(arcs.heads)[kept]
    changed.arcs = Arcs(
        first_of_groups(tails, len(graph)), pack_vector(heads, "i4"), pack_cost_vector(costs[kept])
    )
    changed.edge_count = len(kept) if graph.directed else int((tails <= heads).sum())
    if graph.actions is not None:
        changed.actions = [graph.actions[arc] for arc in kept.tolist()]
    if graph.streets is not None:
        changed.streets = graph.streets.taken(kept.tolist())
    if graph.turns is not None:
        changed.turns = graph.turns.keeping(is_open)
    return changed
