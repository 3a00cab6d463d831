"""One side of Dijkstra's algorithm over numbered nodes.

It needs no hashing, and clearing it takes time only for the nodes that the last search reached.
"""

from typing import Any

from rumbo.engine.engine import Engine
from rumbo.engine.parts import Part
from rumbo.spaces.graph.routing.rough_heap import RoughHeap
from rumbo.spaces.graph.storage.arcs import Arcs, ArcTables

ROOT = -1
_IN_CACHE = 20_000  # nodes


class Frontier(Part):
    def __init__(self, engine: Engine, arcs: Any, kind: str, size: int, rough: bool = False):
        """`arcs` is an `ArcTables` or a part like it, of so many nodes, and `kind` holds the cost of a path."""
        self.arcs = arcs
        self.far = engine.infinity(kind)
        self.rounds, self.compiled = kind == "f8", engine.compiled
        self.costs = engine.column(kind, size, self.far)
        self.parents = engine.column("i4", size)
        self.waiting = engine.column("u1", size)
        self.reached = engine.column("i4")
        # A node that was reached again is in the agenda more than once.
        self.agenda: Any = RoughHeap(engine, size) if rough else engine.heap(kind, None)

    @classmethod
    def over(cls, engine: Engine, arcs: Arcs, rough: bool) -> "Frontier":
        return cls(engine, ArcTables(engine, arcs), arcs.sum_kind, arcs.node_count, rough)

    def clear(self) -> None:
        for node in self.reached:
            self.costs[node] = self.far
        self.reached.clear()
        self.agenda.clear()

    def note(self, node: int, cost: Any, parent: int) -> None:
        """As `reach`, for a node that will not be expanded."""
        if self.costs[node] == self.far:
            self.reached.append(node)
        self.costs[node] = cost
        self.parents[node] = parent

    def reach(self, node: int, cost: Any, parent: int, value: Any) -> None:
        self.note(node, cost, parent)
        self.waiting[node] = 1
        self.agenda.push(value, 0, node)
        if self.compiled and len(self.costs) > _IN_CACHE:
            self.arcs.heads.prefetch(self.arcs.first[node])
            self.arcs.costs.prefetch(self.arcs.first[node])

    def take(self) -> int:
        """The next node on the agenda, or -1 if that entry was out of date."""
        node = self.agenda.pop()
        if not self.waiting[node]:
            return -1
        self.waiting[node] = 0
        return node

    def is_undercut(self, node: int, entering: ArcTables) -> bool:
        """Whether a known path comes down to the node more cheaply, so that climbing on from it is useless."""
        least = self.far
        # Stopping at the first such path would cost more in branches that the processor guesses wrong.
        for arc in entering.leaving(node):
            least = min(least, self.costs[entering.heads[arc]] + entering.costs[arc])
        return self.is_below(least, self.costs[node])

    def is_below(self, cost: Any, other: Any) -> bool:
        """Whether `cost` is lower by more than rounding.

        Otherwise each of two equal paths could seem the cheaper in turn.
        """
        return cost * (1 + 1e-9) < other if self.rounds else cost < other
