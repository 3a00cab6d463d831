"""The graph while its nodes are being removed, and the hierarchy that grows from it."""

from typing import Any

import numpy as np

from rumbo.engine.bits import select
from rumbo.engine.engine import Engine
from rumbo.engine.parts import Part
from rumbo.spaces.graph.hierarchy.lists import Adjacency

_MOST_IMPORTANCE = 1 << 30


class Links(Part):
    """Arcs as parallel columns. An arc's way is as in `Hierarchy`."""

    def __init__(self, engine: Engine, cost_kind: str):
        self.tails, self.heads, self.ways = engine.column("i4"), engine.column("i4"), engine.column("i4")
        self.costs = engine.column(cost_kind)

    def append(self, tail: int, head: int, cost: Any, way: int) -> None:
        self.tails.append(tail)
        self.heads.append(head)
        self.costs.append(cost)
        self.ways.append(way)


class Removed(Part):
    """The nodes in the order of their removal, with the arcs that each had then. Nodes have the graph's own numbers."""

    def __init__(self, engine: Engine, cost_kind: str):
        self.nodes, self.halves = engine.column("i4"), engine.column("i4")
        self.up, self.down = Links(engine, cost_kind), Links(engine, cost_kind)


class Remaining(Part):
    """A round calls `choose`, has the candidates tried, and calls `remove`.

    `nodes` has the graph's own number for each node. A node's importance is its level, which is the longest chain of
    removed nodes below it, plus the shortcuts that removing it would add. Its lot breaks ties.
    """

    def __init__(self, engine: Engine, links: Links, removed: Removed, facts: Any):
        size, kind = facts.shape[1], str(links.costs.kind)
        self.links, self.removed = links, removed
        self.nodes, self.lots, self.levels, self.additions = map(engine.table, facts)
        self.forward = Adjacency(engine, kind, np.bincount(np.asarray(links.tails.view()), minlength=size))
        self.backward = Adjacency(engine, kind, np.bincount(np.asarray(links.heads.view()), minlength=size))
        self.is_candidate, self.is_gone, self.is_touched = (engine.column("u1", size) for _ in range(3))
        self.alive, self.candidates, self.touched = (engine.column("i4") for _ in range(3))
        self.shortcuts = engine.column("i4")  # Each is a node, an arc into it, and an arc out of it.
        self.numbers = engine.column("i4", size)
        self.arc_count = 0

    def load(self) -> None:
        links = self.links
        for at in range(len(links.tails)):
            if links.tails[at] != links.heads[at]:
                self.add(links.tails[at], links.heads[at], links.costs[at], links.ways[at])
        for node in range(len(self.nodes)):
            self.alive.append(node)
            self.tidy(node)

    def unload(self) -> None:
        """Put the arcs back into `links`, with each node numbered by its place in `alive`."""
        links, forward = self.links, self.forward
        links.tails.clear()
        links.heads.clear()
        links.costs.clear()
        links.ways.clear()
        for at in range(len(self.alive)):
            self.numbers[self.alive[at]] = at
        for node in self.alive:
            for arc in forward.leaving(node):
                links.append(
                    self.numbers[node],
                    self.numbers[forward.heads[arc]],
                    forward.costs[arc],
                    forward.ways[arc],
                )

    def add(self, tail: int, head: int, cost: Any, way: int) -> None:
        self.forward.add(tail, head, cost, way)
        self.backward.add(head, tail, cost, way)
        self.arc_count += 1

    def tidy(self, node: int) -> None:
        self.arc_count -= self.forward.degree(node)
        self.forward.tidy(node, self.is_gone)
        self.backward.tidy(node, self.is_gone)
        self.arc_count += self.forward.degree(node)

    def importance(self, node: int) -> int:
        return min(self.levels[node] + self.additions[node], _MOST_IMPORTANCE) << 32 | self.lots[node]

    def is_least_important(self, node: int) -> bool:
        own = self.importance(node)
        for side in (self.forward, self.backward):
            for arc in side.leaving(node):
                if self.importance(side.heads[arc]) < own:
                    return False
        return True

    def choose(self) -> int:
        """Take as candidates the nodes that are less important than all their neighbours.

        Returns the most pairs of an arc in and an arc out that one of them has.
        """
        self.candidates.clear()
        most_pairs = 0
        for node in self.alive:
            if self.is_least_important(node):
                self.candidates.append(node)
                self.is_candidate[node] = 1
                most_pairs = max(most_pairs, self.forward.degree(node) * self.backward.degree(node))
        return most_pairs

    def remove(self) -> None:
        """Trying the candidates has updated their importance. Only those that are still the least important go."""
        for node in self.candidates:
            self.is_candidate[node] = 0
            self.is_gone[node] = select(self.is_least_important(node), 1, 0)
        for node in self.candidates:
            if self.is_gone[node]:
                self.record(node, self.forward, self.removed.up)
                self.record(node, self.backward, self.removed.down)
                self.removed.nodes.append(self.nodes[node])
                self.arc_count -= self.forward.degree(node)
        for at in range(0, len(self.shortcuts), 3):
            if self.is_gone[self.shortcuts[at]]:
                self.add_shortcut(self.shortcuts[at + 1], self.shortcuts[at + 2])
        while self.touched:
            node = self.touched.pop()
            self.is_touched[node] = 0
            self.tidy(node)
        count = 0
        for node in self.alive:
            self.alive[count] = node
            count += 1 - self.is_gone[node]
        del self.alive[count:]

    def record(self, node: int, side: Adjacency, links: Links) -> None:
        for arc in side.leaving(node):
            head = side.heads[arc]
            links.append(len(self.removed.nodes), self.nodes[head], side.costs[arc], side.ways[arc])
            self.levels[head] = max(self.levels[head], self.levels[node] + 1)
            if not self.is_touched[head]:
                self.is_touched[head] = 1
                self.touched.append(head)

    def add_shortcut(self, arc_in: int, arc_out: int) -> None:
        forward, backward, halves = self.forward, self.backward, self.removed.halves
        cost = backward.costs[arc_in] + forward.costs[arc_out]
        self.add(backward.heads[arc_in], forward.heads[arc_out], cost, len(halves) >> 1)
        halves.append(backward.ways[arc_in])
        halves.append(forward.ways[arc_out])
