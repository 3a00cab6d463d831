"""Two views of a graph that serve a question: with its labels for names, and with every edge going both ways."""

from array import array
from collections import Counter
from copy import copy
from typing import TYPE_CHECKING, Any

from rumbo.spaces.graph.storage.edges import Edges
from rumbo.spaces.graph.storage.names import ListedNames

if TYPE_CHECKING:
    from rumbo.spaces.graph.graph import Graph


def by_label(graph: "Graph") -> "Graph":
    """The same graph, whose nodes are called by their labels. A label that is not unique is followed by the id."""
    counts = Counter(graph.labels.values())

    def name_of(node: Any) -> Any:
        label = graph.labels.get(node)
        if label is None:
            return node
        return (
            label
            if counts[label] == 1 and (label == node or label not in graph.nodes)
            else f"{label} ({node})"
        )

    numbers = {name_of(node): number for number, node in enumerate(graph.nodes)}
    if len(numbers) < len(graph):
        return graph
    view = copy(graph)  # which shares the arcs, and leaves out what is made at first use
    view.nodes, view.labels = ListedNames(numbers), {}
    return view


def both_ways(graph: "Graph") -> "Graph":
    """The undirected graph with the same nodes and edges, each of which costs 1."""
    from rumbo.spaces.graph.graph import Graph

    heads = graph.arcs.heads
    return Graph(Edges(graph.nodes, graph.arcs.tails(), heads, array("i", [1]) * len(heads), directed=False))
