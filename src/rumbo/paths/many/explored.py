"""A* that notes every edge it sees, and the explicit graph that those edges make."""

import math
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import repeat
from typing import Any, NamedTuple

from rumbo.core.numbers import plain_number
from rumbo.core.status import EXHAUSTED, FOUND
from rumbo.core.system.collector import collector_paused
from rumbo.core.system.room import require_room
from rumbo.paths.best_first.agendas import Ranked
from rumbo.paths.best_first.nodes import NONE
from rumbo.paths.best_first.procedure import AgendaProcedure, build_loop
from rumbo.paths.best_first.ranking import Ranking
from rumbo.paths.run.setup import Setup
from rumbo.paths.space.base import Route
from rumbo.paths.space.function_space import FunctionSpace
from rumbo.paths.space.retrace import retrace

_VERTEX_BYTES, _EDGE_BYTES = 300, 150  # as Python's objects, which is many times what compiled code takes
SOURCE, SINK = 0, 1  # two extra vertices: one leads to every start, and every goal leads to the other


class Edge(NamedTuple):
    head: int
    step: Any
    which: int  # its place among the parallel edges of the same cost


def _edges(heads: list[Any], steps: list[Any]) -> list[Edge]:
    """The edges of one node, without those whose head is None because the search never added it."""
    if len(set(heads)) == len(heads) and None not in heads:
        return list(map(tuple.__new__, repeat(Edge), zip(heads, steps, repeat(0))))
    parallel: Counter[tuple[int, Any]] = Counter()
    edges = []
    for head, step in zip(heads, steps, strict=True):
        if head is not None:
            edges.append(Edge(head, step, parallel[head, step]))
            parallel[head, step] += 1
    return edges


@dataclass
class Explored:
    """One vertex for each key reached, numbered in order of discovery, so further search keeps the numbers."""

    edges: list[list[Edge]]
    costs: list[Any]  # the lowest known from a start
    nodes: list[int]  # in the loop's table


class Exploration(AgendaProcedure):
    """A* that does not stop at a goal, but notes it and goes on."""

    def __init__(self, setup: Setup):
        inner = replace(setup, prune="paths", record=None, goal_test="taken")
        loop = build_loop(
            inner,
            lambda nodes: Ranked(inner, Ranking(inner, nodes, "f")),
            informed=True,
            trusting=True,
            by_cost=True,
        )
        self.log = loop.observer.keep_log(inner)
        super().__init__(inner, loop, "order")
        self.plain = FunctionSpace(setup.problem)
        self.goals: list[int] = []
        self.frontier: Any = 0  # every path that costs less has been seen whole

    def explore(self, budget: int) -> int:
        signal = AgendaProcedure.advance(self, budget)
        if signal == FOUND:
            self.goals.append(self.loop.node)
        if signal == EXHAUSTED:
            self.frontier = math.inf
        elif self.loop.last != NONE:
            self.frontier = max(self.frontier, self.loop.nodes.total(self.loop.last))
        return signal

    @collector_paused()
    def graph(self) -> Explored:
        nodes, log = self.loop.nodes, self.log
        require_room(len(nodes) * _VERTEX_BYTES + len(log.tails) * _EDGE_BYTES)
        graph = Explored([[], []], [0, math.inf], [NONE, NONE])
        numbers: dict[Any, int] = {}
        vertices = [numbers.setdefault(key, len(numbers) + 2) for key in nodes.keys[:]]
        for node, (vertex, cost, parent) in enumerate(
            zip(vertices, nodes.costs[:], nodes.parents[:], strict=True)
        ):
            if vertex == len(graph.edges):
                graph.edges.append([])
                graph.costs.append(cost)
                graph.nodes.append(node)
            graph.costs[vertex] = min(graph.costs[vertex], cost)
            if parent == NONE:
                graph.edges[SOURCE].append(Edge(vertex, 0, 0))
        first_expanded: dict[int, int] = {}
        heads, steps, end = list(map(numbers.get, log.heads[:])), log.steps[:], 0
        # A node is expanded once, so its edges lie together.
        for tail, count in Counter(log.tails[:]).items():
            start, end = end, end + count
            if first_expanded.setdefault(vertices[tail], tail) == tail:
                graph.edges[vertices[tail]] = _edges(heads[start:end], steps[start:end])
        for vertex in dict.fromkeys(vertices[goal] for goal in self.goals):
            graph.edges[vertex].insert(0, Edge(SINK, 0, 0))
            graph.costs[SINK] = min(graph.costs[SINK], graph.costs[vertex])
        return graph

    def state(self, graph: Explored, vertex: int) -> Any:
        return self.setup.space.decode(self.loop.nodes.states[graph.nodes[vertex]])

    def route(self, graph: Explored, edges: Iterable[Edge]) -> Route:
        """Turn edges that lead from SOURCE to SINK into a route in the user's terms."""
        first, *rest, _ = edges
        start = self.setup.space.narrate(self.loop.nodes.route(graph.nodes[first.head])).states[0]
        step_of = self.setup.space.decode_cost
        legs = [
            (self.state(graph, edge.head), plain_number(step_of(edge.step), str), edge.which) for edge in rest
        ]
        route = retrace(self.plain, start, legs)
        if self.loop.bounds.informed:
            estimates = (self.loop.nodes.estimates[graph.nodes[edge.head]] for edge in (first, *rest))
            route.estimates = list(map(self.setup.space.decode_cost, estimates))
        return route
