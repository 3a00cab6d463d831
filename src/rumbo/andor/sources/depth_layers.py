"""max_depth: a problem whose states are the nodes of a graph, each with the depth that is left to it."""

from collections.abc import Iterator
from typing import Any

from rumbo.andor.loops.graph import NONE, ROOT, SOLVED, Graph
from rumbo.andor.sources.source import Source
from rumbo.core.types import Cost

_BITS = 31
_DEEPEST = (1 << _BITS) - 1


class Layers(Source):
    """Every depth shares one graph below, so the user's functions see each subproblem once."""

    def __init__(self, graph: Graph, max_depth: int):
        self.graph, self.max_depth = graph, min(max_depth, _DEEPEST)
        self.cost_kind, self.estimate_kind = graph.source.cost_kind, graph.value_kind
        self.informed, self.mixed_costs = graph.informed, graph.source.mixed_costs
        self.guard, self.set_order_site = graph.source.guard, graph.source.set_order_site
        self.left = 0  # the depth that is left to the parts of the options being listed
        self.cut = 0  # whether max_depth has hidden any option

    def start(self) -> int:
        self.graph.plant()
        return ROOT << _BITS | self.max_depth

    def options(self, state: int) -> Iterator[tuple[Any, Any, Any]]:
        graph, node = self.graph, state >> _BITS
        self.left = (state & _DEEPEST) - 1
        if self.left < 0:
            self.cut = 1
        else:
            if graph.rows[node] == NONE:
                graph.expand(node)
            for option in range(graph.firsts[graph.rows[node]], graph.firsts[graph.rows[node] + 1]):
                yield 0, graph.costs[option], option

    def parts(self, option: int) -> Iterator[int]:
        for at in range(self.graph.starts[option], self.graph.starts[option + 1]):
            yield self.graph.parts[at] << _BITS | self.left

    def is_solved(self, state: int) -> bool:
        return self.graph.marks[state >> _BITS] == SOLVED

    def estimate(self, state: int) -> Cost:
        return self.graph.values[state >> _BITS]

    def node_below(self, state: int) -> int:
        return state >> _BITS

    def decode(self, state: int) -> Any:
        return self.graph.problem_of(state >> _BITS)

    def decode_action(self, action: Any, state: int, ordinal: int) -> Any:
        return self.graph.action_of(state >> _BITS, self.graph.options_of(state >> _BITS)[ordinal])

    def decode_cost(self, cost: Any) -> Any:
        return self.graph.source.decode_cost(cost)
