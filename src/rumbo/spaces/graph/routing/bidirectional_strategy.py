"""The search from both ends as a strategy, for a query with limits, progress or single steps."""

import math
import weakref
from collections.abc import Callable
from dataclasses import dataclass
from itertools import accumulate
from typing import Any

from rumbo.core.errors import ProblemError
from rumbo.core.pickles import pickled_in
from rumbo.core.status import EXHAUSTED, FOUND, RUNNING, SPENT, Stats
from rumbo.core.types import Cost
from rumbo.engine.engine import NEVER
from rumbo.engine.kept import RESUME
from rumbo.paths.node import Node
from rumbo.paths.run.procedure import Procedure, node_at
from rumbo.paths.run.setup import Setup
from rumbo.paths.space.base import Route
from rumbo.paths.strategy import Properties, Strategy
from rumbo.spaces.graph.routing.frontier import ROOT
from rumbo.spaces.graph.routing.router import QueryState
from rumbo.spaces.graph.space import GraphSpace


@pickled_in("rumbo.stored")
@dataclass(frozen=True)
class TwoWay(Strategy):
    """From both ends of a graph: up its hierarchy if it is prepared, else guided by its positions, if any."""

    name = "two-way"
    properties = Properties("yes", "yes", "b^(d/2)", "the graph's nodes")

    def procedure(self, setup: Setup) -> Procedure:
        space = setup.space
        plain = (setup.prune, setup.goal_test, setup.every) == ("paths", "taken", False) and all(
            option is None for option in (setup.record, setup.ties, setup.max_depth, setup.max_cost)
        )
        if not (plain and isinstance(space, GraphSpace) and space.made_from[0].is_plain_query):
            raise ProblemError("two-way takes one start and one goal of a graph, and only limits; use astar")
        return _Procedure(setup, space.made_from[0])


class _Procedure(Procedure):
    estimates_cost_left = False

    def __init__(self, setup: Setup, problem: Any):
        super().__init__(setup)
        self.problem, self.allowed = problem, NEVER
        self.signal: int | None = None
        # A search is first built interpreted even if it will never run so, and a query state is as big as the graph.
        self.query_state = self.borrow() if setup.engine.compiled else None

    def borrow(self) -> QueryState:
        query_state = self.problem.graph.router.borrow(
            self.problem.graph, self.setup.engine, self.problem.closed
        )
        weakref.finalize(self, query_state.give_back)
        self.loop = query_state.meeting
        return query_state

    @property
    def steps(self) -> int:
        return 0 if self.signal is None else self.loop.expanded

    def allow(self, expanded: int) -> None:
        self.allowed = expanded

    def advance(self, budget: int) -> int:
        if self.signal == FOUND:
            return EXHAUSTED
        self.query_state = self.query_state or self.borrow()
        start, before = self.problem.origins[0] if self.signal is None else RESUME, self.steps
        self.signal = self.query_state.run(start, self.problem.ends[0], min(budget, self.allowed - before))
        return SPENT if self.signal == RUNNING and self.steps == self.allowed else self.signal

    def stats(self, seconds: float) -> Stats:
        counts = [0] * 5 if self.signal is None else self.loop.tally[:5]
        return Stats(*counts, seconds, self.setup.engine.compiled)  # type: ignore[call-arg]

    def route(self, nodes: list[int]) -> Route:
        arcs = self.problem.graph.arcs
        taken = arcs.cheapest_along(nodes)
        costs = list(accumulate((arcs.costs[arc] for arc in taken), initial=0))
        return Route(nodes, taken, costs, [0] * len(nodes))

    def solution(self) -> Route:
        assert self.query_state
        route = self.route(self.query_state.path())
        route.costs[-1] = self.loop.best  # floats that are added in another order differ in the last place
        return route

    def bound(self) -> Cost:
        if self.signal in (FOUND, EXHAUSTED):
            return math.inf
        return 0 if self.signal is None else max(0, min(self.loop.floor(), self.loop.best))

    def floor(self) -> Cost:
        return 0

    def closest(self, heuristic: Callable[[Any], Any] | None) -> Callable[[], Node] | Node | None:
        if self.signal == EXHAUSTED:
            return self.problem.closest_reachable
        space, nodes = self.setup.space, [self.problem.origins[0]]
        if heuristic and self.signal is not None and not self.loop.climbs:
            nodes = [min(self.loop.forward.reached[:], key=space.estimate)]
            while (parent := self.loop.forward.parents[nodes[-1]]) != ROOT:
                nodes.append(parent)
        route = self.route(nodes[::-1])
        route.estimates = list(map(space.estimate, route.states))
        return node_at(space, route)
