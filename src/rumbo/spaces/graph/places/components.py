"""Which nodes belong to the main part of a map, and which lie on scraps such as a car park with no way out."""

from typing import TYPE_CHECKING, Any

import numpy as np

from rumbo.engine.engine import Engine
from rumbo.engine.parts import Part
from rumbo.spaces.graph.storage.buffers import Numbers, engine_for, fastest, table, zeros
from rumbo.spaces.graph.storage.vectors import tail_vector

if TYPE_CHECKING:
    from rumbo.spaces.graph.graph import Graph

_NEVER_A_SCRAP = 1000  # nodes, as an island's own streets have
_UNSEEN, _OPEN = 0, -1


def strong_components(first: Numbers, heads: Numbers) -> Numbers:
    """The number of each node's component. An arc never leads to a component of a higher number."""
    engine = engine_for(heads)
    search = _Tarjan(engine, first, heads)
    fastest(engine, search.run)()
    return search.found


class _Tarjan(Part):
    def __init__(self, engine: Engine, first: Numbers, heads: Numbers):
        size = len(first) - 1
        self.first, self.heads = table(engine, first), table(engine, heads)
        self.found = zeros("i", size)
        self.components = table(engine, self.found)
        self.order, self.lowest = engine.column("i4", size, _UNSEEN), engine.column("i4", size)
        self.next_arcs = engine.column("i4", size)
        self.path, self.unassigned = engine.column("i4"), engine.column("i4")
        self.seen = self.count = 0

    def run(self) -> None:
        for root in range(len(self.order)):
            if self.order[root] == _UNSEEN:
                self.enter(root)
            while self.path:
                node = self.path[-1]
                arc = self.next_arcs[node]
                if arc == self.first[node + 1]:
                    self.leave(node)
                elif self.order[self.heads[arc]] == _UNSEEN:
                    self.enter(self.heads[arc])  # The arc is looked at again on the way back.
                else:
                    self.next_arcs[node] = arc + 1
                    if self.components[self.heads[arc]] == _OPEN:
                        self.lowest[node] = min(self.lowest[node], self.lowest[self.heads[arc]])

    def enter(self, node: int) -> None:
        self.seen += 1
        self.order[node] = self.seen
        self.lowest[node] = self.seen
        self.components[node] = _OPEN
        self.next_arcs[node] = self.first[node]
        self.path.append(node)
        self.unassigned.append(node)

    def leave(self, node: int) -> None:
        self.path.pop()
        if self.lowest[node] == self.order[node]:
            while self.components[node] == _OPEN:
                member = self.unassigned.pop()
                self.components[member] = self.count
            self.count += 1


def well_connected(graph: "Graph") -> dict[str, Any]:
    """For "start", whether each node leads to a main component; for "goal", whether one leads to it; and "both".

    A main component is large, or at least half as large as the largest. Where the main components hold no more
    than half of the nodes, as in a graph without cycles, no node is better than another.
    """
    arcs = graph.expanded.arcs
    components = np.asarray(strong_components(arcs.first, arcs.heads))
    sizes = np.bincount(components)
    is_main = sizes >= min(_NEVER_A_SCRAP, sizes.max() / 2)
    tails, heads = components[tail_vector(arcs.first)], components[np.asarray(arcs.heads)]
    crossing = np.flatnonzero(tails != heads)
    crossing = crossing[tails[crossing].argsort()]
    links = list(zip(tails[crossing].tolist(), heads[crossing].tolist(), strict=True))
    leads, is_reached = is_main.tolist(), is_main.tolist()
    for tail, head in links:
        leads[tail] |= leads[head]
    for tail, head in reversed(links):
        is_reached[head] |= is_reached[tail]

    def nodes_where(flags: Any) -> Any:
        chosen = np.asarray(flags)[components]
        return (
            np.bincount(np.asarray(graph.turns.owners)[chosen], minlength=len(graph)) > 0
            if graph.turns
            else chosen
        )

    if 2 * nodes_where(is_main).sum() <= len(graph):
        return dict.fromkeys(("start", "goal", "both"), np.ones(len(graph), bool))
    starts, goals = nodes_where(leads), nodes_where(is_reached)
    return {"start": starts, "goal": goals, "both": starts & goals}
