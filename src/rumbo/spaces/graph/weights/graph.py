"""A graph with tuple costs or negative ones."""

import math
from array import array
from collections.abc import Iterable, Iterator, Sequence
from copy import copy
from functools import cached_property
from typing import TYPE_CHECKING, Any, NoReturn

from rumbo.core.errors import ProblemError
from rumbo.core.pickles import pickled_in
from rumbo.core.totals import Totals, as_given
from rumbo.core.workers import checked_workers
from rumbo.paths.many.distances import distances
from rumbo.paths.result import Result
from rumbo.paths.search import search
from rumbo.spaces.graph.geometry import Geometry
from rumbo.spaces.graph.graph import Graph
from rumbo.spaces.graph.problem import GraphProblem, listed
from rumbo.spaces.graph.storage.arcs import Arcs, group_arcs
from rumbo.spaces.graph.storage.edges import Edges, negative_costs
from rumbo.spaces.graph.weights.problem import UnroutedProblem
from rumbo.spaces.graph.weights.rows import Rows

if TYPE_CHECKING:
    from rumbo.spaces.graph.turns.rules import TurnCosts
    from rumbo.spaces.graph.turns.turns import Turns


@pickled_in("rumbo.stored")
class UnroutedGraph(Graph):
    """The router and its hierarchy take a cost for a number that is not negative, so this graph has neither.

    `items` holds the arcs once for each item of a tuple cost, with that item as their costs. It is empty if the
    costs are numbers.
    """

    further_turns: "Sequence[Turns]" = ()
    """As `turns`, with the penalties for the items after the first."""

    def __init__(self, edges: Edges, negative: bool = False):
        super().__init__(edges)
        self.negative = negative
        self.items: list[Arcs] = []
        if edges.further_costs is not None:
            self.items.append(self.arcs)
            for costs in edges.further_costs:
                grouped = group_arcs(len(self), edges.tails, edges.heads, costs, both_ways=not self.directed)
                self.items.append(Arcs(self.arcs.first, self.arcs.heads, grouped.costs))
            if self.turns is not None:  # A map's own turns are bans, and so are the same for every item.
                self.further_turns = [self.turns] * len(edges.further_costs)

    def _query(self, starts: list[Any], goals: list[Any] | None) -> GraphProblem:
        if self.turns is None:
            return UnroutedProblem(self, starts, goals)
        from rumbo.spaces.graph.weights.turns import UnroutedTurnProblem

        return UnroutedTurnProblem(self, starts, goals)

    def with_turns(self, costs: "TurnCosts") -> Graph:
        from rumbo.spaces.graph.weights.turns import turns_of_items

        graph = copy(self)
        graph.turns, *graph.further_turns = turns_of_items(self, costs)
        return graph

    @property
    def item_turns(self) -> "list[Turns]":
        return [] if self.turns is None else [self.turns, *self.further_turns]

    @cached_property
    def _of_vertices(self) -> Graph:
        from rumbo.spaces.graph.turns.vertices import expand

        with negative_costs(self.negative):
            expanded = expand(self)
            assert isinstance(expanded, UnroutedGraph)
            expanded.negative = self.negative
            if self.items:
                further = zip(self.further_turns, self.items[1:], strict=True)
                expanded.items = [expanded.arcs, *(turns.priced(item.costs) for turns, item in further)]
        return expanded

    def _prepare(self, workers: int | None, like: Graph | None) -> Graph:
        return self

    def paths(self, pairs: Iterable[tuple[Any, Any]], workers: int | None = None) -> list[Result]:
        checked_workers(workers)
        return [search(self.problem(start, goal)) for start, goal in listed("pairs", pairs)]

    def costs(self, pairs: Iterable[tuple[Any, Any]], workers: int | None = None) -> list[Any]:
        return [result.cost if result else math.inf for result in self.paths(pairs, workers)]

    def matrix(
        self,
        sources: Iterable[Any] | None = None,
        targets: Iterable[Any] | None = None,
        workers: int | None = None,
    ) -> Any:
        import numpy as np

        if self.items:
            raise ProblemError(
                "a matrix holds numbers, and this graph's costs are tuples; use graph.costs(pairs)"
            )
        checked_workers(workers)
        rows = self.nodes.take(self._or_all("sources", sources))
        columns = self.nodes.take(self._or_all("targets", targets))
        matrix = np.empty((len(rows), len(columns)))
        for at, source in enumerate(rows):
            reached = distances(self.problem(source))
            if not reached.complete:
                raise MemoryError
            costs = dict(reached.items())
            matrix[at] = [costs.get(target, math.inf) for target in columns]
        return matrix

    def _refuse(self, *_: Any, **__: Any) -> NoReturn:
        costs = "tuple costs" if self.items else "negative=True"
        raise ProblemError(f"reach, with_costs, without and save are not for a graph with {costs}")

    reach = with_costs = without = save = _refuse

    def cost_of(self, arc: int) -> Any:
        return Totals(item.costs[arc] for item in self.items) if self.items else self.arcs.costs[arc]

    def edges(self) -> Iterator[tuple[Any, Any, Any]]:
        names = list(self.nodes)
        for arc, (tail, head) in enumerate(zip(self.arcs.tails(), self.arcs.heads, strict=True)):
            if self.directed or tail <= head:
                yield names[tail], names[head], as_given(self.cost_of(arc))

    def neighbours(self, node: Any) -> list[tuple[Any, Any]]:
        arcs = self.arcs.leaving(*self.numbers([node]))
        return [
            (head, as_given(self.cost_of(arc)))
            for arc, (head, _) in zip(arcs, super().neighbours(node), strict=True)
        ]

    @cached_property
    def geometry(self) -> Geometry | None:
        return None if self.negative else super().geometry

    @cached_property
    def may_compile(self) -> bool:
        """Machine code holds the items of a tuple as floats, in which sums of integers must stay exact."""
        if not all(isinstance(item.costs, array) for item in (self.arcs, *self.items)):
            return False
        wholes = [item for item in self.items if item.sum_kind == "i8"]
        return all(max(map(abs, item.extremes)) * len(self) < 1 << 51 for item in wholes)

    @cached_property
    def item_graphs(self) -> list[Graph]:
        """A plain graph for each item, for the searches that give its bounds."""
        return [Graph.of_arcs(self.nodes, item) for item in self.items]

    @cached_property
    def rows(self) -> Rows:
        return Rows([item.costs for item in self.items])

    @cached_property
    def reverse_rows(self) -> Rows:
        return Rows([graph.reverse_arcs.costs for graph in self.item_graphs]) if self.directed else self.rows

    def __getstate__(self) -> dict[str, Any]:
        remade = "item_graphs", "rows", "reverse_rows"
        return {name: value for name, value in super().__getstate__().items() if name not in remade}
