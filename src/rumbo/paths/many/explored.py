"""A* that notes every edge it sees, and the explicit graph that those edges make."""

import math
from collections.abc import Iterable
from dataclasses import replace
from itertools import takewhile
from operator import eq
from typing import Any, NamedTuple

from rumbo.core.status import EXHAUSTED, FOUND, RUNNING
from rumbo.core.system.collector import collector_paused
from rumbo.core.system.room import require_room
from rumbo.paths.best_first.agendas import Queue, Ranked
from rumbo.paths.best_first.loop import AgendaLoop
from rumbo.paths.best_first.nodes import NONE, Nodes
from rumbo.paths.best_first.procedure import AgendaProcedure, build_loop
from rumbo.paths.best_first.ranking import Ranking
from rumbo.paths.many.links import FIRST, SINK, SOURCE, Links
from rumbo.paths.run.setup import Setup
from rumbo.paths.space.base import Route, gathered, indexable
from rumbo.paths.space.cost_form import plain_cost
from rumbo.paths.space.function_space import FunctionSpace
from rumbo.paths.space.retrace import extend

_VERTEX_BYTES, _EDGE_BYTES = 150, 50  # while they are linked, in the engine that takes more
_SLICE = 1 << 14  # nodes or edges between two chances for Ctrl-C


class Edge(NamedTuple):
    head: int
    step: Any
    which: int  # its place among the parallel edges of the same cost


class Explored:
    """The graph that `Links` has made. An `Edge` is made only for a vertex that someone asks about, and few are."""

    def __init__(self, links: Links, goals: list[int]):
        self.costs, self.last_into = indexable(links.costs), indexable(links.last_into)
        self.tails, self.steps, self.earlier = map(indexable, (links.tails, links.steps, links.earlier))
        self.heads, self._firsts, self._ends = map(
            indexable, (links.heads, links.first_edges, links.end_edges)
        )
        self.starts: list[int] = links.starts[:]
        self.goals = dict.fromkeys(gathered(links.vertex_of_node, goals))
        if self.goals:
            self.costs[SINK] = min(self.costs[goal] for goal in self.goals)
        self._edges = {SOURCE: [Edge(start, 0, 0) for start in self.starts], SINK: []}

    def edges(self, tail: int) -> list[Edge]:
        if tail not in self._edges:
            found = [Edge(SINK, 0, 0)] if tail in self.goals else []
            parallel: dict[tuple[int, Any], int] = {}
            for at in range(self._firsts[tail], self._ends[tail]):
                if (head := self.heads[at]) != SOURCE:
                    step = self.steps[at]
                    which = parallel[head, step] = parallel.get((head, step), -1) + 1
                    found.append(Edge(head, step, which))
            self._edges[tail] = found
        return self._edges[tail]


class Exploration(AgendaProcedure):
    """A* that does not stop at a goal, but notes it and goes on."""

    def __init__(self, setup: Setup):
        inner = replace(setup, prune="paths", record=None, goal_test="taken")
        loop = self.make_loop(inner)
        self.log = loop.observer.keep_log(inner)
        super().__init__(inner, loop, "order")
        self.plain = FunctionSpace(setup.problem)
        self.goals: list[int] = []
        # The user's states, by vertex. Paths share most of them, so each is decoded once.
        self._told: dict[int, Any] = {}
        self._last: tuple[list[Edge], Route] = [], Route([], [], [], [])
        self.frontier: Any = 0  # every path that costs less has been seen whole

    @staticmethod
    def make_loop(setup: Setup) -> AgendaLoop:
        def agenda(nodes: Nodes) -> Ranked:
            return Ranked(setup, Ranking(setup, nodes, "f"))

        return build_loop(setup, agenda, informed=True, trusting=True, by_cost=True)

    def explore(self, budget: int) -> int:
        signal = AgendaProcedure.advance(self, budget)
        if signal == FOUND:
            self.goals.append(self.loop.node)
        if signal == EXHAUSTED:
            self.frontier = math.inf
        elif self.loop.last != NONE:
            self.frontier = max(self.frontier, self.loop.nodes.total(self.loop.last))
        return signal

    def graph(self) -> Explored:
        return Explored(self.links(), self.goals)

    @collector_paused()
    def links(self) -> Links:
        nodes, log = self.loop.nodes, self.log
        require_room(len(nodes) * _VERTEX_BYTES + len(log.tails) * _EDGE_BYTES)
        links = Links(self.setup, nodes, log)
        link = self.setup.engine.sliced(links.advance)
        while link(_SLICE) == RUNNING:
            pass
        return links

    def states(self, vertices: Iterable[int]) -> list[Any]:
        return self.setup.space.decode_all(self.loop.nodes.states, [vertex - FIRST for vertex in vertices])

    def route(self, edges: Iterable[Edge]) -> Route:
        """Turn edges that lead from SOURCE to SINK into a route in the user's terms."""
        *path, _ = edges
        stops = self.setup.problem.goal_cost is not None
        if stops:  # The last step only stops at the goal.
            path.pop()
        space, told = self.setup.space, self._told
        # A path mostly begins as the last one did, and that part need not be walked again.
        last_path, last = self._last
        shared = len(list(takewhile(bool, map(eq, path, last_path))))
        if shared == 0:
            start = space.narrate(self.loop.nodes.route(path[0].head - FIRST)).states[0]
            last, shared = Route([start], [], [0], []), 1
        if untold := [edge.head for edge in path[shared:] if edge.head not in told]:
            told.update(zip(untold, self.states(untold), strict=True))
        legs = [
            (told[edge.head], plain_cost(space.decode_cost(edge.step)), edge.which) for edge in path[shared:]
        ]
        walked = Route(last.states[:shared], last.actions[: shared - 1], last.costs[:shared], [])
        extend(self.plain, walked, legs)
        self._last = path, walked
        route = self.plain.narrate(
            Route(walked.states[:], walked.actions[:], walked.costs[:], [0] * len(path))
        )
        if self.loop.bounds.informed:
            estimates = (self.loop.nodes.estimates[edge.head - FIRST] for edge in path)
            route.estimates = list(map(self.setup.space.decode_cost, estimates))
        return self.plain.stop_at_end(route) if stops else route


class Survey(Exploration):
    """Sees every state within the bounds, breadth first and with no heuristic, and never gives FOUND."""

    @staticmethod
    def make_loop(setup: Setup) -> AgendaLoop:
        return build_loop(setup, lambda _: Queue())

    def advance(self, budget: int) -> int:
        stop = self.loop.tested + budget
        while (signal := self.explore(stop - self.loop.tested)) == FOUND:
            pass
        return signal
