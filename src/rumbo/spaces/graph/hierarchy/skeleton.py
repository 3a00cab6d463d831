"""The shortcuts that a graph could need under any costs, so that new costs need no search.

This is the first half of a customizable contraction hierarchy (Dibbelt, Strasser and Wagner, 2016). The node with
the fewest neighbours is removed, and all of those are joined, until no node is left.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np

from rumbo.engine.engine import Engine, compiled_engine
from rumbo.engine.parts import Part
from rumbo.spaces.graph.hierarchy.core import core_size
from rumbo.spaces.graph.hierarchy.lists import Neighbours
from rumbo.spaces.graph.storage.arcs import Arcs, ArcTables
from rumbo.spaces.graph.storage.buffers import Numbers, zeros
from rumbo.spaces.graph.storage.vectors import pack_vector

_NONE = -1
_MOST_NEIGHBOURS = 4000
_MOST_WORK_AN_ARC = 2000  # Past this, a hierarchy that is made for the costs in hand is built sooner.
_SLICE = 20_000_000  # of work, between two chances for Ctrl-C


@dataclass(frozen=True, eq=False, repr=False)
class Skeleton:
    """For each rank, its higher neighbours in ascending order. Any two of those are neighbours too."""

    ranks: Numbers
    first: Numbers
    heads: Numbers


def skeleton_of(arcs: Arcs) -> Skeleton | None:
    """None if the graph has no bottlenecks, so that nearly all nodes would be joined."""
    engine, size = compiled_engine(), arcs.node_count
    elimination = _Elimination(engine, arcs)
    engine.weave(elimination.load)()
    advance = engine.weave(elimination.advance)
    while len(elimination.order) < size:
        if not advance(_SLICE) or elimination.work > _MOST_WORK_AN_ARC * len(arcs.heads):
            return None
    tree = _Tree(engine, elimination)
    engine.weave(tree.number)()
    # The nodes with the most below them go on top. The others keep the tree's order, in which neighbours lie together.
    places, sizes = np.asarray(tree.places.view()), np.asarray(tree.sizes.view())
    is_top = sizes > np.partition(sizes, size - core_size(size) - 1)[size - core_size(size) - 1]
    order = np.empty(size, np.int32)
    order[places] = np.arange(size)
    order = np.concatenate([order[~is_top[order]], order[is_top[order]]])
    ranks = np.empty(size, np.int32)
    ranks[order] = np.arange(size)
    skeleton = Skeleton(pack_vector(ranks, "i4"), zeros("i", size + 1), zeros("i", elimination.arc_count))
    engine.weave(_Listing(engine, elimination.neighbours, order, skeleton).fill)()
    return skeleton


class _Elimination(Part):
    """A removed node keeps the neighbours that it had then.

    The nodes wait in one queue for each number of neighbours. A node whose neighbour was just removed goes to the
    back, so a long street is halved again and again, and not eaten from one end.
    """

    def __init__(self, engine: Engine, arcs: Arcs):
        size = arcs.node_count
        self.arcs = ArcTables(engine, arcs)
        self.neighbours = Neighbours(engine, np.diff(arcs.first) + np.bincount(arcs.heads, minlength=size))
        self.order = engine.column("i4")
        self.marks = engine.column("i8", size)
        # Each queue is a ring through its own item, which comes after those of the nodes.
        rings = np.arange(size + _MOST_NEIGHBOURS + 1, dtype=np.int32)
        self.next, self.previous = engine.table(rings), engine.table(rings.copy())
        self.size, self.fewest, self.mark, self.work, self.arc_count = size, 0, 0, 0, 0

    def load(self) -> None:
        for tail in range(self.size):
            for arc in self.arcs.leaving(tail):
                self.neighbours.append(tail, self.arcs.heads[arc])
                self.neighbours.append(self.arcs.heads[arc], tail)
        for node in range(self.size):
            self.mark_neighbours(node, node)
            self.enqueue(node)

    def advance(self, budget: int) -> int:
        """Returns 0 if every node that is left has too many neighbours."""
        stop = self.work + budget
        while len(self.order) < self.size and self.work < stop:
            while self.next[self.size + self.fewest] >= self.size:
                self.fewest += 1
            if self.fewest == _MOST_NEIGHBOURS:
                return 0
            self.remove(self.next[self.size + self.fewest])
        return 1

    def remove(self, node: int) -> None:
        neighbours = self.neighbours
        self.dequeue(node)
        self.order.append(node)
        self.arc_count += neighbours.degree(node)
        for arc in neighbours.leaving(node):
            other = neighbours.heads[arc]
            self.mark_neighbours(other, node)
            for onward in neighbours.leaving(node):
                if self.marks[neighbours.heads[onward]] != self.mark:
                    neighbours.append(other, neighbours.heads[onward])
            self.work += neighbours.degree(other)
            self.dequeue(other)
            self.enqueue(other)

    def mark_neighbours(self, node: int, gone: int) -> None:
        """Mark the node and its neighbours afresh. Those that repeat are dropped, and so is the one that is gone."""
        neighbours = self.neighbours
        self.mark += 1
        self.marks[node] = self.mark
        self.marks[gone] = self.mark
        end = neighbours.first[node]
        for arc in neighbours.leaving(node):
            head = neighbours.heads[arc]
            neighbours.heads[end] = head
            end += self.marks[head] != self.mark
            self.marks[head] = self.mark
        neighbours.ends[node] = end

    def enqueue(self, node: int) -> None:
        degree = min(self.neighbours.degree(node), _MOST_NEIGHBOURS)
        self.fewest = min(self.fewest, degree)
        ring = self.size + degree
        last = self.previous[ring]
        self.next[last], self.previous[node] = node, last
        self.next[node], self.previous[ring] = ring, node

    def dequeue(self, node: int) -> None:
        self.next[self.previous[node]] = self.next[node]
        self.previous[self.next[node]] = self.previous[node]


class _Tree(Part):
    """A node's parent is the first of its neighbours to be removed after it. All the others lie above that one."""

    def __init__(self, engine: Engine, elimination: _Elimination):
        self.order, self.neighbours, size = elimination.order, elimination.neighbours, elimination.size
        self.turns, self.parents, self.places, self.free = (engine.column("i4", size) for _ in range(4))
        self.sizes = engine.column("i4", size, 1)

    def number(self) -> None:
        """Give the nodes of each subtree consecutive places, with its root last."""
        size = len(self.order)
        for turn in range(size):
            self.turns[self.order[turn]] = turn
        for node in self.order:
            earliest = size
            for arc in self.neighbours.leaving(node):
                earliest = min(earliest, self.turns[self.neighbours.heads[arc]])
            self.parents[node] = _NONE if earliest == size else self.order[earliest]
            if earliest < size:
                self.sizes[self.order[earliest]] += self.sizes[node]
        free_for_roots = 0
        for turn in range(size):
            node = self.order[size - 1 - turn]
            if self.parents[node] == _NONE:
                self.free[node] = free_for_roots
                free_for_roots += self.sizes[node]
            else:
                self.free[node] = self.free[self.parents[node]]
                self.free[self.parents[node]] += self.sizes[node]
            self.places[node] = self.free[node] + self.sizes[node] - 1


class _Listing(Part):
    def __init__(self, engine: Engine, neighbours: Neighbours, order: Any, skeleton: Skeleton):
        self.neighbours, self.order = neighbours, engine.table(order)
        self.ranks, self.first, self.heads = map(
            engine.table, (skeleton.ranks, skeleton.first, skeleton.heads)
        )

    def fill(self) -> None:
        end = 0
        for rank in range(len(self.order)):
            for arc in self.neighbours.leaving(self.order[rank]):
                head, place = self.ranks[self.neighbours.heads[arc]], end
                while place > self.first[rank] and self.heads[place - 1] > head:
                    self.heads[place] = self.heads[place - 1]
                    place -= 1
                self.heads[place] = head
                end += 1
            self.first[rank + 1] = end
