"""A list of arcs for each node, which can grow and shrink."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from rumbo.engine.engine import Engine
from rumbo.engine.parts import Part, pad

_SPARE_ROOM = 2  # arcs for each node, to begin with


class Neighbours(Part):
    """The lists lie in one column. One that outgrows its room moves to the end."""

    def __init__(self, engine: Engine, degrees: Any):
        limits = np.cumsum(degrees + _SPARE_ROOM, dtype=np.int32)
        first = (limits - degrees - _SPARE_ROOM).astype(np.int32)
        self.first, self.ends, self.limits = map(engine.table, (first, first.copy(), limits))
        self.heads = engine.column("i4", int(limits[-1]))

    def leaving(self, node: int) -> Iterator[int]:
        arc, end = self.first[node], self.ends[node]
        while arc < end:
            yield arc
            arc += 1

    def degree(self, node: int) -> int:
        return self.ends[node] - self.first[node]

    def append(self, node: int, head: int) -> int:
        """Returns the new arc."""
        if self.ends[node] == self.limits[node]:
            self.move(node)
        arc = self.ends[node]
        self.ends[node] = arc + 1
        self.heads[arc] = head
        return arc

    def move(self, node: int) -> None:
        first = end = len(self.heads)
        self.lengthen(first + 2 * self.degree(node))
        for arc in self.leaving(node):
            self.copy(arc, end)
            end += 1
        self.first[node], self.ends[node], self.limits[node] = first, end, len(self.heads)

    def lengthen(self, size: int) -> None:
        pad(self.heads, size, 0)

    def copy(self, arc: int, place: int) -> None:
        self.heads[place] = self.heads[arc]


class Adjacency(Neighbours):
    """Each arc also has a cost, and a way as in `Hierarchy`."""

    def __init__(self, engine: Engine, cost_kind: str, degrees: Any):
        super().__init__(engine, degrees)
        self.costs, self.ways = (
            engine.column(cost_kind, len(self.heads)),
            engine.column("i4", len(self.heads)),
        )
        self.places = engine.column("i4", len(degrees))  # where `tidy` last saw an arc to each node

    def add(self, tail: int, head: int, cost: Any, way: int) -> None:
        arc = self.append(tail, head)
        self.costs[arc] = cost
        self.ways[arc] = way

    def lengthen(self, size: int) -> None:
        super().lengthen(size)
        pad(self.costs, size, 0)
        pad(self.ways, size, 0)

    def copy(self, arc: int, place: int) -> None:
        super().copy(arc, place)
        self.costs[place] = self.costs[arc]
        self.ways[place] = self.ways[arc]

    def tidy(self, node: int, is_gone: Any) -> None:
        """Drop the arcs to nodes that are gone, and keep only the cheapest of parallel ones."""
        first = end = self.first[node]
        for arc in self.leaving(node):
            head = self.heads[arc]
            if is_gone[head]:
                continue
            place = self.places[head]
            if not (first <= place < end and self.heads[place] == head):
                self.places[head] = end
                self.copy(arc, end)
                end += 1
            elif self.costs[arc] < self.costs[place]:
                self.copy(arc, place)
        self.ends[node] = end
