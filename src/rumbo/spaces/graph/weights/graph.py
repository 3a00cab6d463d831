"""A graph with tuple costs or negative ones."""

import math
from array import array
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import Any, NoReturn

from rumbo.core.errors import ProblemError
from rumbo.core.pickles import pickled_in
from rumbo.core.workers import checked_workers
from rumbo.paths.many.distances import distances
from rumbo.paths.result import Result
from rumbo.paths.search import search
from rumbo.spaces.graph.geometry import Geometry
from rumbo.spaces.graph.graph import Graph
from rumbo.spaces.graph.problem import GraphProblem, listed
from rumbo.spaces.graph.storage.arcs import Arcs, group_arcs
from rumbo.spaces.graph.storage.edges import Edges
from rumbo.spaces.graph.weights.problem import UnroutedProblem
from rumbo.spaces.graph.weights.rows import Rows


@pickled_in("rumbo.stored")
class UnroutedGraph(Graph):
    """The router and its hierarchy take a cost for a number that is not negative, so this graph has neither.

    `items` holds the arcs once for each item of a tuple cost, with that item as their costs. It is empty if the
    costs are numbers.
    """

    def __init__(self, edges: Edges, negative: bool):
        if edges.turns is not None:
            raise ProblemError(
                "a map with turn restrictions or closed barriers takes neither several weights nor negative=True. "
                '--turns free (turns="free") leaves out the restrictions, but not the barriers'
            )
        edges.streets = None  # Its legs would be told by the first item alone.
        super().__init__(edges)
        self.negative = negative
        self.items: list[Arcs] = []
        if edges.further_costs is not None:
            self.items.append(self.arcs)
            for costs in edges.further_costs:
                grouped = group_arcs(len(self), edges.tails, edges.heads, costs, both_ways=not self.directed)
                self.items.append(Arcs(self.arcs.first, self.arcs.heads, grouped.costs))

    def _query(self, starts: list[Any], goals: list[Any] | None) -> GraphProblem:
        return UnroutedProblem(self, starts, goals)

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
        rows, columns = (
            self.nodes.take(range(len(self)) if nodes is None else self.numbers(listed(name, nodes)))
            for name, nodes in (("sources", sources), ("targets", targets))
        )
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
        raise ProblemError(
            f"reach, with_turns, with_costs, without and save are not for a graph with {costs}"
        )

    reach = with_turns = with_costs = without = save = _refuse

    def legs(self, result: Result) -> list[Any]:
        if self.items:
            raise ProblemError("a leg's cost is a number, and this graph's costs are tuples")
        return super().legs(result)

    def to_geojson(self, result: Result) -> dict[str, Any]:
        feature = super().to_geojson(result)
        if (
            self.items
        ):  # Their costs would be those of the first item, by whichever parallel edge is cheapest.
            del feature["properties"]["streets"]
        return feature

    def _cost(self, arc: int) -> Any:
        return tuple(item.costs[arc] for item in self.items) if self.items else self.arcs.costs[arc]

    def edges(self) -> Iterator[tuple[Any, Any, Any]]:
        names = list(self.nodes)
        for arc, (tail, head) in enumerate(zip(self.arcs.tails(), self.arcs.heads, strict=True)):
            if self.directed or tail <= head:
                yield names[tail], names[head], self._cost(arc)

    def neighbours(self, node: Any) -> list[tuple[Any, Any]]:
        arcs = self.arcs.leaving(*self.numbers([node]))
        return [
            (head, self._cost(arc)) for arc, (head, _) in zip(arcs, super().neighbours(node), strict=True)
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
