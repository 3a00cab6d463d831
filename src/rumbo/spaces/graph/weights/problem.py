"""A query on a graph with tuple costs or negative ones."""

from collections.abc import Iterator
from copy import copy
from math import inf
from typing import Any

from rumbo.core.errors import CompileError
from rumbo.core.pickles import pickled_in
from rumbo.core.totals import Totals, as_given, spread
from rumbo.core.types import Cost
from rumbo.engine.engine import INTERPRETED, Engine
from rumbo.engine.policy import Account
from rumbo.engine.vectors import item_of, vector_kind
from rumbo.paths.problem import Problem
from rumbo.paths.space.base import Space
from rumbo.spaces.graph.problem import GraphProblem
from rumbo.spaces.graph.space import GraphSpace
from rumbo.spaces.graph.weights.rows import Rows, RowTable


@pickled_in("rumbo.stored")
class UnroutedProblem(GraphProblem):
    graph: Any
    is_plain_query = False
    _bounds: Rows | None = None

    def __init__(self, graph: Any, starts: list[Any], goals: list[Any] | None):
        super().__init__(graph, starts, goals)
        self.negative = graph.negative

    def edges(self, node: Any) -> list[tuple[Any, Any, Any]]:
        return self._told(self.space(INTERPRETED), node)

    def reverse_edges(self, node: Any) -> list[tuple[Any, Any, Any]]:
        return self._told(self.space(INTERPRETED).backwards(), node)

    def _told(self, space: Any, node: Any) -> list[tuple[Any, Any, Any]]:
        moves = self._moves(space, node)
        return [(head, as_given(space.decode_cost(cost)), action) for head, cost, action in moves]

    @property
    def heuristic(self) -> Any:  # type: ignore[override]
        if self.estimates is not None:
            return super().heuristic
        return None if self._bounds is None else self._bound

    def _bound(self, node: Any) -> Any:
        assert self._bounds is not None
        return spread(self._bounds.at(*self.graph.numbers([node])), len(self.graph.items))

    def cost_width(self) -> int:
        return len(self.graph.items)

    def with_bounds(self, compile: bool | None) -> Problem:
        if not self.graph.items or not self.ends or self._bounds is not None:
            return self
        from rumbo.spaces.graph.weights.bounds import bounds_of

        bounded = copy(self)
        bounded._bounds = bounds_of(self, compile if self.graph.may_compile else False)
        return bounded

    def space(self, engine: Engine) -> Space:
        return TupleGraphSpace(self, engine) if self.graph.items else GraphSpace(self, engine)

    def account(self) -> Account | None:
        return super().account() if self.graph.may_compile else None


class TupleGraphSpace(GraphSpace):
    def __init__(self, problem: Any, engine: Engine, backward: bool = False):
        graph = problem.graph
        if engine.compiled and not graph.may_compile:
            raise CompileError("fractions, decimals and huge integers cannot be compiled; use compile=False")
        super().__init__(problem, engine, backward)
        self.cost_kind = self.estimate_kind = vector_kind(len(graph.items))
        self.steps = RowTable(engine, graph.reverse_rows if backward else graph.rows)
        self.even = False
        self.dead_ends, self.dead_end = self.informed, engine.infinity(self.cost_kind)
        if self.informed:
            self.bounds = RowTable(engine, problem._bounds)

    def edges(self, state: int) -> Iterator[tuple[int, Any, int]]:
        for head, _, arc in super().edges(state):
            yield head, self.steps[~arc if self.backward else arc], arc

    def estimate(self, state: int) -> Cost:
        if not self.informed:
            return 0
        bound = self.bounds[state]
        return self.dead_end if item_of(bound, 0) == inf else bound

    def prepare_for_floats(self) -> None:
        """The items are floats already."""

    def backwards(self) -> Space:
        problem, engine = self.made_from
        return TupleGraphSpace(problem, engine, not self.backward)

    def decode_cost(self, cost: Any) -> Any:
        if cost is None or item_of(cost, 0) in (inf, -inf):
            return item_of(cost, 0)
        items = self.made_from[0].graph.items
        pairs = zip(spread(cost, len(items)), items, strict=True)
        return Totals(_as_in(arcs.sum_kind, number) for number, arcs in pairs)


def _as_in(kind: str, number: Any) -> Any:
    if kind == "f8":
        return float(number)
    return int(number) if type(number) is float and number.is_integer() else number
