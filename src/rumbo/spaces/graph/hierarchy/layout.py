"""Numbers a hierarchy's nodes and shortcuts so that those which one query reads lie close together in memory."""

import numpy as np

from rumbo.engine.engine import Engine
from rumbo.engine.parts import Part
from rumbo.spaces.graph.hierarchy.core import core_size
from rumbo.spaces.graph.hierarchy.hierarchy import Hierarchy
from rumbo.spaces.graph.storage.arcs import Arcs, ArcTables
from rumbo.spaces.graph.storage.buffers import Numbers, kept, zeros, zeros_like
from rumbo.spaces.graph.storage.vectors import pack_vector

_UNNUMBERED = -1


def laid_out(engine: Engine, hierarchy: Hierarchy) -> Hierarchy:
    layout = _Layout(engine, hierarchy)
    engine.weave(layout.find_regions)()
    order = np.asarray(layout.regions.view()).argsort(kind="stable")
    ranks = np.asarray(layout.ranks.view())
    np.asarray(layout.order.view())[:], ranks[order] = order, np.arange(len(order))
    engine.weave(layout.copy)()
    (up, up_ways), (down, down_ways) = layout.up.made, layout.down.made
    return Hierarchy(
        pack_vector(ranks.take(hierarchy.ranks), "i4"),
        up,
        down,
        up_ways,
        down_ways,
        kept(layout.halves, "i4"),
    )


class _Side(Part):
    def __init__(self, engine: Engine, arcs: Arcs, ways: Numbers):
        count = len(ways)
        self.made = (
            Arcs(zeros("i", len(arcs.first)), zeros("i", count), zeros_like(arcs.costs, count)),
            zeros("i", count),
        )
        self.old, self.old_ways = ArcTables(engine, arcs), engine.table(ways)
        self.new, self.new_ways = ArcTables(engine, self.made[0]), engine.table(self.made[1])
        self.new.first[len(arcs.first) - 1] = count


class _Layout(Part):
    def __init__(self, engine: Engine, hierarchy: Hierarchy):
        size = len(hierarchy.ranks)
        self.up, self.down = (
            _Side(engine, hierarchy.up, hierarchy.up_ways),
            _Side(engine, hierarchy.down, hierarchy.down_ways),
        )
        self.regions, self.order, self.ranks = (engine.column("i4", size) for _ in range(3))
        self.below_core = size - core_size(size)
        self.old_halves, self.halves = engine.table(hierarchy.halves), engine.column("i4")
        self.numbers = engine.column("i4", len(hierarchy.halves) // 2, _UNNUMBERED)
        self.stack = engine.column("i4")

    def find_regions(self) -> None:
        """A node's region is the lowest node of the core above it. In the order of regions, arcs still climb."""
        size = len(self.regions)
        for at in range(size):
            node, region = size - 1 - at, size - 1
            if node >= self.below_core:
                self.regions[node] = size + node
                continue
            for side in (self.up, self.down):
                for arc in side.old.leaving(node):
                    head = side.old.heads[arc]
                    region = min(region, head if head >= self.below_core else self.regions[head])
            self.regions[node] = region

    def copy(self) -> None:
        """The highest go first, so that the shortcuts that they stand for are numbered next to each other."""
        for at in range(len(self.order)):
            rank = len(self.order) - 1 - at
            node = self.order[rank]
            for side in (self.up, self.down):
                place = side.new.first[rank + 1] - (side.old.first[node + 1] - side.old.first[node])
                side.new.first[rank] = place
                for arc in side.old.leaving(node):
                    side.new.heads[place] = self.ranks[side.old.heads[arc]]
                    side.new.costs[place] = side.old.costs[arc]
                    self.number_shortcuts(side.old_ways[arc])
                    side.new_ways[place] = self.new_way(side.old_ways[arc])
                    place += 1

    def number_shortcuts(self, way: int) -> None:
        """Depth first, each after its halves."""
        if self.is_unnumbered(way):
            self.stack.append(way)
        while self.stack:
            first, second = self.old_halves[2 * self.stack[-1]], self.old_halves[2 * self.stack[-1] + 1]
            if self.is_unnumbered(first):
                self.stack.append(first)
            elif self.is_unnumbered(second):
                self.stack.append(second)
            else:
                done = self.stack.pop()
                self.numbers[done] = len(self.halves) >> 1
                self.halves.append(self.new_way(first))
                self.halves.append(self.new_way(second))

    def is_unnumbered(self, way: int) -> bool:
        return way >= 0 and self.numbers[way] == _UNNUMBERED

    def new_way(self, way: int) -> int:
        return way if way < 0 else self.numbers[way]
