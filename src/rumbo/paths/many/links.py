"""Turns the nodes and the edge log of a search into a graph of vertices, in columns of either engine."""

from rumbo.core.status import EXHAUSTED, RUNNING
from rumbo.engine.parts import Part
from rumbo.paths.best_first.nodes import NONE, Nodes
from rumbo.paths.run.observers import EdgeLog
from rumbo.paths.run.setup import Setup

SOURCE, SINK = 0, 1  # two extra vertices: one leads to every start, and every goal leads to the other
FIRST = 2  # the vertex of node 0


class Links(Part):
    """Each key has one vertex. It is numbered after the key's first node, so further search keeps the numbers."""

    def __init__(self, setup: Setup, nodes: Nodes, log: EdgeLog):
        engine, cost_kind = setup.engine, setup.space.cost_kind
        vertices, edges = len(nodes) + FIRST, len(log.tails)
        self.node_keys, self.node_costs, self.parents, self.log = nodes.keys, nodes.costs, nodes.parents, log
        self.keys = engine.column(setup.key_kind)  # each once
        self.index = engine.index(self.keys)
        self.vertex_of_key, self.vertex_of_node = engine.column("i4"), engine.column("i4")
        self.starts = engine.column("i4")
        # For each vertex: its lowest known cost, the span of the edges that leave it, and the last edge into it.
        self.costs = engine.column(cost_kind, vertices)
        self.first_edges, self.end_edges = engine.column("i8", vertices), engine.column("i8", vertices)
        self.last_into = engine.column("i8", vertices, NONE)
        # For each edge. `earlier` is the one before it with the same head. A head of SOURCE means no edge.
        self.tails, self.heads = engine.column("i4", edges), engine.column("i4", edges)
        self.steps, self.earlier = engine.column(cost_kind, edges), engine.column("i8", edges)
        self.edges_done = 0

    def advance(self, budget: int) -> int:
        """Go through so many more of the nodes, and then of the edges."""
        for _ in range(budget):
            if len(self.vertex_of_node) < len(self.parents):
                self.add_node(len(self.vertex_of_node))
            elif self.edges_done < len(self.tails):
                self.add_edge(self.edges_done)
                self.edges_done += 1
            else:
                return EXHAUSTED
        return RUNNING

    def add_node(self, node: int) -> None:
        key, cost = self.node_keys[node], self.node_costs[node]
        position = self.index.claim(key, len(self.keys))
        if position == len(self.keys):
            self.keys.append(key)
            self.vertex_of_key.append(node + FIRST)
        vertex = self.vertex_of_key[position]
        self.vertex_of_node.append(vertex)
        if vertex == node + FIRST or cost < self.costs[vertex]:
            self.costs[vertex] = cost
        if self.parents[node] == NONE:
            self.starts.append(vertex)

    def add_edge(self, edge: int) -> None:
        """A node is expanded once, so its edges lie together. Only the first expansion of a vertex counts."""
        node = self.log.tails[edge]
        tail = self.vertex_of_node[node]
        if self.end_edges[tail] == 0:
            self.first_edges[tail] = edge
        elif self.log.tails[self.first_edges[tail]] != node:
            return
        self.end_edges[tail] = edge + 1
        position = self.index.get(self.log.heads[edge])
        if position >= 0:  # Otherwise the search never added the head.
            head = self.vertex_of_key[position]
            self.tails[edge] = tail
            self.heads[edge] = head
            self.steps[edge] = self.log.steps[edge]
            self.earlier[edge] = self.last_into[head]
            self.last_into[head] = edge
