"""For each item of a tuple cost, the least of it that is needed from each node to the goal.

These come from searches backwards, as in the papers on bi-objective A*. They order the search, and show at once
which paths cannot stay within a budget.
"""

from array import array
from math import inf
from typing import Any

from rumbo.core.types import Cost
from rumbo.engine.engine import Engine
from rumbo.engine.parts import Part
from rumbo.paths.best_first.nodes import NONE, TAKEN, Nodes
from rumbo.paths.many.distances import BackwardSearch
from rumbo.paths.strategies import UniformCost
from rumbo.spaces.graph.problem import GraphProblem
from rumbo.spaces.graph.storage.buffers import Numbers, fastest, table
from rumbo.spaces.graph.weights.rows import Rows

_BELOW_ROUNDING = (
    1 - 1e-9
)  # A sum of floats taken backwards may be a little above the same sum taken forwards.
_FIRST_STRETCH = 2000  # expansions
_REACH = 1.5  # A search goes on to so many times the start's cost. Few good paths stray further.


def bounds_of(problem: Any, compile: bool | None) -> Rows | None:
    """None if there is no memory for them."""
    columns = []
    for graph in problem.graph.item_graphs:
        query = GraphProblem(graph, problem.starts, problem.goals)
        query.closed = problem.closed
        search = BackwardSearch(query, UniformCost(), compile=compile)
        if (beyond := _search_past_starts(search, query.origins)) is None:
            return None
        share = _BELOW_ROUNDING if graph.arcs.sum_kind == "f8" else 1
        engine, column = search.procedure.setup.engine, [beyond * share]
        filled = (array("d", column) if problem.graph.may_compile else column) * len(graph)
        fastest(engine, _ByNode(engine, search.procedure.loop.nodes, filled, share).fill)()
        columns.append(filled)
    return Rows(columns)


def _search_past_starts(search: BackwardSearch, starts: list[int]) -> Cost:
    """Returns a lower bound for the nodes that were not taken, or None if the memory ran out."""
    while (
        result := search.run(max_expansions=_FIRST_STRETCH + search.stats().expanded // 4)
    ).status == "limit":
        if result.reason != "max_expansions":
            return None
        loop = search.procedure.loop
        radius, found = loop.nodes.costs[loop.last], map(loop.pruning.index.get, starts)
        if any(node != NONE and float(loop.nodes.costs[node]) * _REACH <= radius for node in found):
            return radius
    return inf


class _ByNode(Part):
    def __init__(self, engine: Engine, nodes: Nodes, column: Numbers, share: float):
        self.states, self.costs, self.marks = nodes.states, nodes.costs, nodes.marks
        self.column, self.share = table(engine, column), share

    def fill(self) -> None:
        for node in range(len(self.marks)):
            if self.marks[node] == TAKEN:
                self.column[self.states[node]] = self.costs[node] * self.share
