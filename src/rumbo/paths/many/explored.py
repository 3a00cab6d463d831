"""A* that notes every edge it sees, and the explicit graph that those edges make."""

import math
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from itertools import accumulate, compress, repeat
from operator import ne
from typing import Any, NamedTuple

from rumbo.core.numbers import plain_number
from rumbo.core.status import EXHAUSTED, FOUND
from rumbo.core.system.collector import collector_paused
from rumbo.core.system.room import require_room
from rumbo.paths.best_first.agendas import Ranked
from rumbo.paths.best_first.nodes import NONE, Nodes
from rumbo.paths.best_first.procedure import AgendaProcedure, build_loop
from rumbo.paths.best_first.ranking import Ranking
from rumbo.paths.run.observers import EdgeLog
from rumbo.paths.run.setup import Setup
from rumbo.paths.space.base import Route
from rumbo.paths.space.function_space import FunctionSpace
from rumbo.paths.space.retrace import retrace

_VERTEX_BYTES, _EDGE_BYTES = 250, 100  # as Python's objects, which is many times what compiled code takes
SOURCE, SINK = 0, 1  # two extra vertices: one leads to every start, and every goal leads to the other
_FIRST = 2  # the vertex of node 0


class Edge(NamedTuple):
    head: int
    step: Any
    which: int  # its place among the parallel edges of the same cost


class Explored:
    """One vertex for each key reached. It is numbered after the key's first node, so further search keeps the numbers.

    The graph stays in flat lists. An `Edge` is made only for a vertex that someone asks about, and few are.
    """

    def __init__(self, nodes: Nodes, log: EdgeLog, goals: list[int]):
        keys, count = _listed(nodes.keys), len(nodes)
        numbers = dict(zip(reversed(keys), range(count + _FIRST - 1, _FIRST - 1, -1), strict=True))
        vertices = list(map(numbers.__getitem__, keys))
        self.costs: list[Any] = [0, math.inf, *nodes.costs[:]]
        """The lowest that is known from a start."""
        for node in compress(range(count), map(ne, vertices, range(_FIRST, count + _FIRST))):
            self.costs[vertices[node]] = min(self.costs[vertices[node]], self.costs[node + _FIRST])
        self.starts = list(compress(vertices, map(NONE.__eq__, nodes.parents[:])))
        self.goals = dict.fromkeys(vertices[goal] for goal in goals)
        self.costs[SINK] = min((self.costs[goal] for goal in self.goals), default=math.inf)
        # No edge leads to SOURCE, so it stands for the head of an edge that is to be left out.
        self.heads = list(map(numbers.get, _listed(log.heads), repeat(SOURCE)))
        self.steps = log.steps[:]
        self.tails = list(map(vertices.__getitem__, tails := log.tails[:]))
        self._find_spans(Counter(tails), vertices)
        self._link_by_head()
        self._edges = {SOURCE: [Edge(start, 0, 0) for start in self.starts], SINK: []}

    def _find_spans(self, expansions: Counter[int], vertices: list[int]) -> None:
        """A node is expanded once, so its edges lie together. Only the first node of a vertex gives it edges."""
        self._ends = ends = list(accumulate(expansions.values(), initial=0))
        expanded = list(map(vertices.__getitem__, expansions))
        self._turns = dict(zip(reversed(expanded), reversed(range(len(expanded))), strict=True))
        if len(self._turns) < len(expanded):
            for turn, vertex in enumerate(expanded):
                if self._turns[vertex] != turn:
                    self.heads[ends[turn] : ends[turn + 1]] = [SOURCE] * (ends[turn + 1] - ends[turn])

    def _link_by_head(self) -> None:
        self.last_into = last = [NONE] * len(self.costs)
        """For each vertex, the number of the last edge that leads to it."""
        self.earlier = earlier = [NONE] * len(self.heads)
        """For each edge, the one before it that has the same head."""
        for edge, head in enumerate(self.heads):
            earlier[edge], last[head] = last[head], edge
        last[SOURCE] = NONE

    def edges(self, tail: int) -> list[Edge]:
        if tail not in self._edges:
            found = [Edge(SINK, 0, 0)] if tail in self.goals else []
            if (turn := self._turns.get(tail)) is not None:
                parallel: dict[tuple[int, Any], int] = {}
                for at in range(self._ends[turn], self._ends[turn + 1]):
                    if (head := self.heads[at]) != SOURCE:
                        step = self.steps[at]
                        which = parallel[head, step] = parallel.get((head, step), -1) + 1
                        found.append(Edge(head, step, which))
            self._edges[tail] = found
        return self._edges[tail]


def _listed(column: Any) -> list[Any]:
    """A compiled column of tuples is read a place at a time, which is many times as quick as an item at a time."""
    if words := getattr(column, "words", 0):
        return list(zip(*(column.view()[at::words].tolist() for at in range(words)), strict=True))
    return list(column[:])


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
        # The user's states, by vertex. Paths share most of them, so each is decoded once.
        self._starts: dict[int, Any] = {}
        self._told: dict[int, Any] = {}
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
        return Explored(nodes, log, self.goals)

    def states(self, vertices: Iterable[int]) -> list[Any]:
        return self.setup.space.decode_all(self.loop.nodes.states, [vertex - _FIRST for vertex in vertices])

    def route(self, edges: Iterable[Edge]) -> Route:
        """Turn edges that lead from SOURCE to SINK into a route in the user's terms."""
        first, *rest, _ = edges
        space, told = self.setup.space, self._told
        if first.head not in self._starts:
            self._starts[first.head] = space.narrate(self.loop.nodes.route(first.head - _FIRST)).states[0]
        if untold := [edge.head for edge in rest if edge.head not in told]:
            told.update(zip(untold, self.states(untold), strict=True))
        start = self._starts[first.head]
        legs = [
            (told[edge.head], plain_number(space.decode_cost(edge.step), str), edge.which) for edge in rest
        ]
        route = retrace(self.plain, start, legs)
        if self.loop.bounds.informed:
            estimates = (self.loop.nodes.estimates[edge.head - _FIRST] for edge in (first, *rest))
            route.estimates = list(map(self.setup.space.decode_cost, estimates))
        return route
