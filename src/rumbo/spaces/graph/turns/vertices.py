"""The plain graph on which a graph with turns is searched, and the names of its vertices."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np

from rumbo.core.pickles import pickled_in
from rumbo.core.text import label
from rumbo.spaces.graph.graph import Graph
from rumbo.spaces.graph.storage.buffers import Numbers
from rumbo.spaces.graph.storage.names import Names
from rumbo.spaces.graph.storage.vectors import first_of_groups, pack_vector


@pickled_in("rumbo.stored")
@dataclass(frozen=True)
class Arrival:
    """A node, reached in a way that bears on the turns ahead. It shows in a trace, but never in a result's path."""

    node: Any
    copy: int
    """Which of the node's vertices this is, from 1. Vertex 0 goes by the node's own name."""

    def __str__(self) -> str:
        return f"{label(self.node)}/{self.copy}"

    __repr__ = __str__


def node_of(state: Any) -> Any:
    return state.node if isinstance(state, Arrival) else state


@pickled_in("rumbo.stored")
class VertexNames(Names):
    def __init__(self, nodes: Names, owners: Numbers):
        self.nodes, self.owners = nodes, owners
        self.first = first_of_groups(np.asarray(owners), len(nodes))

    def __len__(self) -> int:
        return len(self.owners)

    def number(self, node: Any) -> int:
        owner = self.nodes.number(node_of(node))
        if owner < 0:
            return -1
        vertex = self.first[owner] + (node.copy if isinstance(node, Arrival) else 0)
        return vertex if self.first[owner] <= vertex < self.first[owner + 1] else -1

    def take(self, numbers: Iterable[int]) -> list[Any]:
        vertices = list(numbers)
        owners = [self.owners[vertex] for vertex in vertices]
        copies = [vertex - self.first[owner] for vertex, owner in zip(vertices, owners, strict=True)]
        return [
            Arrival(node, copy) if copy else node
            for node, copy in zip(self.nodes.take(owners), copies, strict=True)
        ]

    def along(self, path: Any) -> list[Any]:
        return self.nodes.along(np.frombuffer(self.owners, np.int32).take(path))

    def alike(self, vertex: int) -> range:
        """All the vertices of this one's node."""
        owner = self.owners[vertex]
        return range(self.first[owner], self.first[owner + 1])


def expand(graph: Graph) -> Graph:
    turns = graph.turns
    assert turns
    expanded = type(graph).of_arcs(VertexNames(graph.nodes, turns.owners), turns.priced(graph.arcs.costs))
    expanded.owners, expanded.labels = turns.owners, graph.labels
    expanded.hierarchy, expanded.prepared = graph.hierarchy, graph.prepared
    if graph.actions is not None:
        expanded.actions = [graph.actions[arc] for arc in turns.arcs]
    if graph.coordinates:
        xs, ys = (pack_vector(np.asarray(axis).take(turns.owners), "f8") for axis in graph.coordinates)
        expanded.coordinates = xs, ys
    return expanded
