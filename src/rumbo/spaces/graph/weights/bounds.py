"""For each item of a tuple cost, the least of it that is needed from each node to the goal.

These come from searches backwards, as in the papers on bi-objective A*. They order the search, and show at once
which paths cannot stay within a budget.
"""

from array import array
from math import inf
from typing import Any

from rumbo.engine.engine import Engine
from rumbo.engine.parts import Part
from rumbo.paths.best_first.nodes import TAKEN, Nodes
from rumbo.paths.many.distances import BackwardSearch
from rumbo.paths.strategies import UniformCost
from rumbo.spaces.graph.problem import GraphProblem
from rumbo.spaces.graph.storage.buffers import Numbers, fastest, table
from rumbo.spaces.graph.weights.rows import Rows

_BELOW_ROUNDING = (
    1 - 1e-9
)  # A sum of floats taken backwards may be a little above the same sum taken forwards.


def bounds_of(problem: Any, compile: bool | None) -> Rows | None:
    """None if there is no memory for them."""
    columns = []
    for graph in problem.graph.item_graphs:
        query = GraphProblem(graph, problem.starts, problem.goals)
        query.closed = problem.closed
        search = BackwardSearch(query, UniformCost(), compile=compile)
        if search.run().status == "limit":
            return None
        costs, engine = graph.arcs.costs, search.procedure.setup.engine
        is_exact = isinstance(costs, list) or not problem.graph.may_compile
        column: Numbers = (
            [inf] * len(graph) if is_exact and not engine.compiled else array("d", [inf]) * len(graph)
        )
        share = _BELOW_ROUNDING if graph.arcs.sum_kind == "f8" else 1
        fastest(engine, _ByNode(engine, search.procedure.loop.nodes, column, share).fill)()
        columns.append(column)
    return Rows(columns)


class _ByNode(Part):
    def __init__(self, engine: Engine, nodes: Nodes, column: Numbers, share: float):
        self.states, self.costs, self.marks = nodes.states, nodes.costs, nodes.marks
        self.column, self.share = table(engine, column), share

    def fill(self) -> None:
        for node in range(len(self.marks)):
            if self.marks[node] == TAKEN:
                self.column[self.states[node]] = self.costs[node] * self.share
