"""One-way edges, grouped by the node that they leave (compressed sparse rows)."""

import sys
from array import array
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Any

from rumbo.core.pickles import pickled_in
from rumbo.engine.engine import Engine
from rumbo.engine.parts import Part
from rumbo.spaces.graph.storage.buffers import Numbers, engine_for, fastest, table, zeros, zeros_like

_FEW = 1000
_AHEAD = 16  # Memory is prefetched this many edges before it is written.


def suits_numpy(numbers: Numbers) -> bool:
    """Whether NumPy, if it is loaded anyway, beats the interpreter on a job that is too small to compile.

    That takes a fifth off the time from a small street map's file to its first route.
    """
    return isinstance(numbers, array) and len(numbers) > _FEW and "numpy" in sys.modules


@pickled_in("rumbo.stored")
@dataclass(frozen=True, eq=False, repr=False)
class Arcs:
    """The arcs that leave node n are those from `first[n]` up to `first[n + 1]`, in the order given."""

    first: Numbers
    heads: Numbers
    costs: Numbers

    @property
    def node_count(self) -> int:
        return len(self.first) - 1

    @property
    def sum_kind(self) -> str:
        """The kind of column that holds the cost of a path."""
        return "f8" if getattr(self.costs, "typecode", None) == "d" else "i8"

    @cached_property
    def is_even_enough(self) -> bool:
        """Whether a `RoughHeap` suits these costs.

        It orders paths by the first seven digits of their costs, which say little once a path has one huge edge.
        """
        if getattr(self.costs, "typecode", None) not in ("i", "d"):
            return False
        usual = sorted(filter(None, self.costs[:: 1 + len(self.costs) // 1000])) or [1]
        return bool(self.extremes[1] <= 1e6 * usual[len(usual) // 2])

    @property
    def has_free_edges(self) -> bool:
        """Whether an edge costs nothing, or so little that a sum may round it away."""
        least, most = self.extremes
        return bool(least <= (most * 1e-9 if self.sum_kind == "f8" else 0))

    @cached_property
    def extremes(self) -> tuple[Any, Any]:
        """The lowest cost and the highest."""
        if not engine_for(self.costs).compiled:
            return min(self.costs, default=0), max(self.costs, default=0)
        import numpy as np

        return np.min(self.costs).item(), np.max(self.costs).item()

    def leaving(self, node: int) -> range:
        return range(self.first[node], self.first[node + 1])

    def between(self, tail: int, head: int) -> list[int]:
        return [arc for arc in self.leaving(tail) if self.heads[arc] == head]

    def cheapest_along(self, path: Sequence[int]) -> list[int]:
        return [min(self.between(*ends), key=self.costs.__getitem__) for ends in pairwise(path)]

    def tails(self) -> Numbers:
        engine, tails = engine_for(self.costs), zeros("i", len(self.heads))
        fastest(engine, _Tails(engine, self, tails).fill)()
        return tails

    def reversed(self) -> "Arcs":
        return group_arcs(self.node_count, self.heads, self.tails(), self.costs, both_ways=False)


class ArcTables(Part):
    """Arcs as a loop reads them."""

    def __init__(self, engine: Engine, arcs: Arcs):
        self.first = table(engine, arcs.first)
        self.heads = table(engine, arcs.heads)
        self.costs = table(engine, arcs.costs)

    def leaving(self, node: int) -> Iterator[int]:
        arc, end = self.first[node], self.first[node + 1]
        while arc < end:
            yield arc
            arc += 1

    def find(self, tail: int, head: int) -> int:
        """The first arc between the two. There must be one."""
        arc = self.first[tail]
        while self.heads[arc] != head:
            arc += 1
        return arc


class _Tails(ArcTables):
    def __init__(self, engine: Engine, arcs: Arcs, tails: Numbers):
        super().__init__(engine, arcs)
        self.tails = table(engine, tails)

    def fill(self) -> None:
        for node in range(len(self.first) - 1):
            for arc in self.leaving(node):
                self.tails[arc] = node


def group_arcs(
    node_count: int,
    tails: Numbers,
    heads: Numbers,
    costs: Numbers,
    both_ways: bool,
    engine: Engine | None = None,
) -> Arcs:
    """The edges as arcs. `both_ways` gives each edge two, and a loop one."""
    engine = engine or engine_for(costs)
    if not (engine.compiled or both_ways) and suits_numpy(costs):
        from rumbo.spaces.graph.storage.vectors import grouped_vectors

        return Arcs(*grouped_vectors(node_count, tails, heads, costs))
    first = zeros("i", node_count + 1)
    size = fastest(engine, _Grouping(engine, tails, heads, first, both_ways).count)()
    arcs = Arcs(first, zeros("i", size), zeros_like(costs, size))
    fastest(engine, _Placing(engine, tails, heads, costs, arcs, both_ways).place)()
    return arcs


class _Grouping(Part):
    """The first half of a counting sort: it leaves in `first[n]` where the arcs of n end."""

    def __init__(self, engine: Engine, tails: Numbers, heads: Numbers, first: Numbers, both_ways: bool):
        self.tails, self.heads = table(engine, tails), table(engine, heads)
        self.first = table(engine, first)
        self.both_ways = int(both_ways)  # not a bool, which would be compiled twice

    def count(self) -> int:
        for edge in range(len(self.tails)):
            self.first[self.tails[edge]] += 1
            if self.both_ways and self.heads[edge] != self.tails[edge]:
                self.first[self.heads[edge]] += 1
        for node in range(1, len(self.first)):
            self.first[node] += self.first[node - 1]
        return self.first[-1]


class _Placing(_Grouping):
    """The second half. It fills each group from its end, with the last edge first."""

    def __init__(
        self, engine: Engine, tails: Numbers, heads: Numbers, costs: Numbers, arcs: Arcs, both_ways: bool
    ):
        super().__init__(engine, tails, heads, arcs.first, both_ways)
        self.costs = table(engine, costs)
        self.arcs = ArcTables(engine, arcs)
        self.prefetches = engine.compiled

    def place(self) -> None:
        edge = len(self.tails)
        while edge > 0:
            edge -= 1
            if self.prefetches and edge >= 2 * _AHEAD:
                self.first.prefetch(self.tails[edge - 2 * _AHEAD])
                soon = self.first[self.tails[edge - _AHEAD]] - 1
                self.arcs.heads.prefetch(soon)
                self.arcs.costs.prefetch(soon)
            tail, head = self.tails[edge], self.heads[edge]
            self.put(tail, head, self.costs[edge])
            if self.both_ways and head != tail:
                self.put(head, tail, self.costs[edge])

    def put(self, tail: int, head: int, cost: Any) -> None:
        arc = self.first[tail] - 1
        self.first[tail] = arc
        self.arcs.heads[arc] = head
        self.arcs.costs[arc] = cost
