"""A hierarchy from a skeleton and costs, by two passes over the skeleton's triangles.

The first pass, upwards, finds what each arc costs by way of lower nodes. The second, downwards, finds the lowest
cost between its ends by any way. An arc that costs more than that is on no cheapest path, and is left out.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np

from rumbo.engine.engine import Engine, compiled_engine
from rumbo.engine.parts import Part
from rumbo.spaces.graph.hierarchy.hierarchy import Hierarchy
from rumbo.spaces.graph.hierarchy.skeleton import Skeleton
from rumbo.spaces.graph.storage.arcs import Arcs, ArcTables
from rumbo.spaces.graph.storage.buffers import Numbers, kept, zeros
from rumbo.spaces.graph.storage.vectors import pack_vector

_SLICE = 20_000_000  # triangles, between two chances for Ctrl-C
_NO_SECOND_HALF = (1 << 31) - 1


def customize(skeleton: Skeleton, arcs: Arcs) -> Hierarchy:
    """`arcs` are those that the skeleton was made from, or some of them."""
    engine, size = compiled_engine(), arcs.node_count
    passes = _Passes(engine, skeleton, arcs)
    engine.weave(passes.load)()
    upwards, downwards = engine.weave(passes.upwards), engine.weave(passes.downwards)
    while passes.rank < size:
        upwards(_SLICE)
    while passes.rank > 0:
        downwards(_SLICE)
    engine.weave(passes.keep_cheapest)()
    (up, up_ways), (down, down_ways) = passes.up.result(), passes.down.result()
    return Hierarchy(skeleton.ranks, up, down, up_ways, down_ways, kept(passes.halves, "i4"))


class _Side(Part):
    """The skeleton's arcs in one direction: climbing, or descending."""

    def __init__(self, engine: Engine, skeleton: Skeleton, kind: str):
        count = len(skeleton.heads)
        self.far, self.rounds = engine.infinity(kind), kind == "f8"
        self.costs, self.lowest = (
            engine.table(np.full(count, self.far, kind)),
            engine.table(np.empty(count, kind)),
        )
        # Until its lower end is passed, an arc that is a shortcut has the ways of its two halves here.
        self.ways, self.second_halves = (engine.table(np.empty(count, np.int32)) for _ in range(2))
        self.first = zeros("i", len(skeleton.first))
        self.kept_first, self.kept_heads = engine.table(self.first), self.second_halves
        self.count = 0

    def offer(self, arc: int, cost: Any, way: int, second_half: int) -> None:
        if cost < self.costs[arc]:
            self.costs[arc] = cost
            self.ways[arc] = way
            self.second_halves[arc] = second_half

    def settle(self, arc: int, halves: Any) -> None:
        self.lowest[arc] = self.costs[arc]
        if self.costs[arc] < self.far and self.second_halves[arc] != _NO_SECOND_HALF:
            halves.append(self.ways[arc])
            halves.append(self.second_halves[arc])
            self.ways[arc] = (len(halves) >> 1) - 1

    def keep_if_cheapest(self, arc: int, head: int) -> None:
        """The arcs that are kept move to the front. Rounding must not make one of two equal ways seem the dearer."""
        cost, lowest = self.costs[arc], self.lowest[arc] * (1 + 1e-9) if self.rounds else self.lowest[arc]
        self.kept_heads[self.count] = head
        self.costs[self.count] = cost
        self.ways[self.count] = self.ways[arc]
        self.count += (cost <= lowest) & (cost < self.far)

    def result(self) -> tuple[Arcs, Numbers]:
        heads, costs, ways = (
            pack_vector(np.asarray(table.view())[: self.count], str(table.kind))
            for table in (self.kept_heads, self.costs, self.ways)
        )
        return Arcs(self.first, heads, costs), ways


class _Passes(Part):
    def __init__(self, engine: Engine, skeleton: Skeleton, arcs: Arcs):
        self.arcs = ArcTables(engine, arcs)
        self.ranks, self.first, self.heads = map(
            engine.table, (skeleton.ranks, skeleton.first, skeleton.heads)
        )
        self.up, self.down = _Side(engine, skeleton, arcs.sum_kind), _Side(engine, skeleton, arcs.sum_kind)
        self.halves = engine.column("i4")
        self.rank = 0

    def load(self) -> None:
        for node in range(len(self.ranks)):
            for arc in self.arcs.leaving(node):
                tail, head = self.ranks[node], self.ranks[self.arcs.heads[arc]]
                if tail == head:
                    continue
                place = self.first[min(tail, head)]
                while self.heads[place] != max(tail, head):
                    place += 1
                if tail < head:
                    self.up.offer(place, self.arcs.costs[arc], ~self.arcs.heads[arc], _NO_SECOND_HALF)
                else:
                    self.down.offer(place, self.arcs.costs[arc], ~self.arcs.heads[arc], _NO_SECOND_HALF)

    def triangles(self, low: int, end: int) -> Iterator[tuple[int, int]]:
        """Each later arc of the same node as `low`, with the arc that joins their heads."""
        top = self.first[self.heads[low]]
        for high in range(low + 1, end):
            while self.heads[top] != self.heads[high]:
                top += 1
            yield high, top
            top += 1

    def upwards(self, budget: int) -> None:
        up, down = self.up, self.down
        while self.rank < len(self.ranks) and budget > 0:
            first, end = self.first[self.rank], self.first[self.rank + 1]
            for arc in range(first, end):
                up.settle(arc, self.halves)
                down.settle(arc, self.halves)
            for low in range(first, end - 1):
                to_low, from_low = up.costs[low], down.costs[low]
                for high, top in self.triangles(low, end):
                    up.offer(top, from_low + up.costs[high], down.ways[low], up.ways[high])
                    down.offer(top, down.costs[high] + to_low, down.ways[high], up.ways[low])
            self.rank += 1
            budget -= (end - first) * (end - first)

    def downwards(self, budget: int) -> None:
        up, down = self.up.lowest, self.down.lowest
        while self.rank > 0 and budget > 0:
            self.rank -= 1
            first, end = self.first[self.rank], self.first[self.rank + 1]
            for low in range(first, end - 1):
                to_low, from_low = up[low], down[low]
                least_to, least_from = to_low, from_low
                for high, top in self.triangles(low, end):
                    least_to, least_from = (
                        min(least_to, up[high] + down[top]),
                        min(least_from, up[top] + down[high]),
                    )
                    up[high] = min(up[high], to_low + up[top])
                    down[high] = min(down[high], down[top] + from_low)
                up[low], down[low] = least_to, least_from
            budget -= (end - first) * (end - first)

    def keep_cheapest(self) -> None:
        for rank in range(len(self.ranks)):
            for side in (self.up, self.down):
                for arc in range(self.first[rank], self.first[rank + 1]):
                    side.keep_if_cheapest(arc, self.heads[arc])
                side.kept_first[rank + 1] = side.count
