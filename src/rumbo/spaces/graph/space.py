"""A graph as the general loops see it. A state is a node's number, and an action is an arc's."""

import math
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from rumbo.core.errors import CompileError
from rumbo.core.numbers import DISTINCT_AS_FLOAT, EXACT_AS_FLOAT
from rumbo.core.types import Cost
from rumbo.engine.containers import Index
from rumbo.engine.engine import Engine
from rumbo.engine.parts import Column
from rumbo.paths.space.base import Space
from rumbo.spaces.graph.geometry import Ruler
from rumbo.spaces.graph.routing.hidden import Hidden, Members
from rumbo.spaces.graph.storage.arcs import ArcTables

if TYPE_CHECKING:
    from rumbo.spaces.graph.problem import GraphProblem


class GraphSpace(Space):
    state_kind = "i4"
    many_ties = False
    stores_edges = True

    def __init__(self, problem: "GraphProblem", engine: Engine, backward: bool = False):
        graph = problem.graph
        if engine.compiled and isinstance(graph.arcs.costs, list):
            raise CompileError("fractions, decimals and huge integers cannot be compiled; use compile=False")
        # Kept in a list, so that what the space is woven from does not depend on them.
        self.made_from: list[Any] = [problem, engine]
        self.backward = backward
        self.arcs = ArcTables(engine, graph.reverse_arcs if backward else graph.arcs)
        self.cost_kind = self.estimate_kind = graph.arcs.sum_kind
        self.whole = self.cost_kind == "i8"
        self.action_kind = None if graph.actions is None else "i4"
        self.hidden = Hidden(engine, problem.closed)
        self.goals = Members(engine, problem.origins if backward else problem.ends)
        self.one_goal = len(self.goals.codes) == 1
        self.even = graph.arcs.extremes[0] == graph.arcs.extremes[1]
        self.informed = not backward and problem.heuristic is not None
        self.dead_ends = self.listed = self.informed and problem.estimates is not None
        if self.listed:
            self.estimate_kind, self.estimates = _listed_estimates(problem, engine)
        elif self.informed and graph.geometry:
            self.ruler = Ruler(engine, graph.geometry)

    def starts(self) -> list[int]:
        problem = self.made_from[0]
        return [
            node
            for node in (problem.ends if self.backward else problem.origins)
            if node not in problem.closed
        ]

    def edges(self, state: int) -> Iterator[tuple[int, Any, int]]:
        for arc in self.arcs.leaving(state):
            head = self.arcs.heads[arc]
            if not (
                self.hidden.bar(head, state, head) if self.backward else self.hidden.bar(state, head, head)
            ):
                yield head, self.arcs.costs[arc], ~arc if self.backward else arc

    def prefetch_edges(self, later: int, sooner: int) -> None:
        self.arcs.first.prefetch(later)
        arc = self.arcs.first[sooner]
        self.arcs.heads.prefetch(arc)
        self.arcs.costs.prefetch(arc)

    def is_goal(self, state: int, key: int) -> bool:
        return state == self.goals.codes[0] if self.one_goal else self.goals.has(state)

    def estimate(self, state: int) -> Cost:
        if not self.informed:
            return 0
        if self.listed:
            return self.estimates[state]
        least = self.ruler.least_cost(state, self.goals.codes[0])
        if not self.one_goal:
            for at in range(1, len(self.goals.codes)):
                least = min(least, self.ruler.least_cost(state, self.goals.codes[at]))
        return math.ceil(least) if self.whole else least

    def prepare_for_floats(self) -> None:
        problem, engine = self.made_from
        if not engine.compiled:
            return
        whole_estimates = [value for value in (problem.estimates or {}).values() if type(value) is int]
        most = max(whole_estimates, default=0)
        if self.whole:
            most = max(most, problem.graph.arcs.extremes[1] * len(problem.graph.nodes))
        if most >= (DISTINCT_AS_FLOAT if self.listed and self.estimate_kind == "f8" else EXACT_AS_FLOAT):
            raise CompileError("integers this large would be rounded among floats; use compile=False")

    def index(self, engine: Engine, keys: Column) -> Index:
        if not engine.compiled:
            return engine.index(keys)
        from rumbo.spaces.kept_search import DenseIndex

        return DenseIndex(engine, keys, len(self.arcs.first))

    def backwards(self) -> Space:
        problem, engine = self.made_from
        return GraphSpace(problem, engine, not self.backward)

    def decode(self, state: int) -> Any:
        return self.made_from[0].graph.nodes.take([state])[0]

    def decode_cost(self, cost: Any) -> Any:
        return cost if self.whole else float(cost)

    def decode_action(self, action: int | None, state: int, child: int) -> Any:
        graph = self.made_from[0].graph
        if graph.actions is None or action is None:
            return None
        return graph.actions[action] if action >= 0 else graph.reverse_actions[~action]


def _listed_estimates(problem: "GraphProblem", engine: Engine) -> tuple[str, Any]:
    values = [(problem.estimates or {}).get(node, 0) for node in problem.graph.nodes]
    kind = "i8" if all(type(value) is int and value < 1 << 50 for value in values) else "f8"
    column = engine.column(kind)
    for value in values:
        column.append(value)
    return kind, column
