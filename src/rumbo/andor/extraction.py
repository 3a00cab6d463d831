"""From the choices made in a graph to the plan."""

from collections import defaultdict
from collections.abc import Callable
from typing import Any

from rumbo.andor.loops.graph import NONE, ROOT, Graph
from rumbo.andor.sources.depth_layers import Layers
from rumbo.andor.tree import Plan, bottom_up


def extract(graph: Graph, choice_of: Callable[[int], int]) -> Plan:
    parts: dict[int, list[int]] = {}

    def parts_of(node: int) -> list[int]:
        option = choice_of(node)
        parts[node] = [] if option == NONE else graph.parts_of(option)
        return parts[node]

    order = bottom_up(ROOT, parts_of)
    if isinstance(graph.source, Layers):
        stand_ins = _stand_ins(graph, graph.source, order, parts, choice_of)
        parts = {node: [stand_ins[part] for part in parts[node]] for node in order}
        order = bottom_up(stand_ins[ROOT], parts.__getitem__)
    costs, plans = _costs(graph, order, parts, choice_of), dict[int, Plan]()
    for node in order:
        option, cost = choice_of(node), graph.source.decode_cost(costs[node])
        action = None if option == NONE else graph.action_of(node, option)
        plans[node] = Plan(
            graph.problem_of(node), action, [plans[part] for part in parts[node]], cost, option == NONE
        )
    return plans[order[-1]]


def _costs(
    graph: Graph, order: list[int], parts: dict[int, list[int]], choice_of: Callable[[int], int]
) -> dict[int, Any]:
    costs: dict[int, Any] = {}
    for node in order:
        total = cost = 0 if choice_of(node) == NONE else graph.costs[choice_of(node)]
        for part in parts[node]:
            total = graph.joined(total, cost, costs[part])
        costs[node] = total
    return costs


def _stand_ins(
    graph: Graph,
    layers: Layers,
    order: list[int],
    parts: dict[int, list[int]],
    choice_of: Callable[[int], int],
) -> dict[int, int]:
    """Under max_depth a subproblem is a node for each depth, so it could come to lie below itself.

    Each node gives way to the shallowest one of its subproblem that costs no more, which rules that out.
    """
    costs, heights, twins = _costs(graph, order, parts, choice_of), dict[int, int](), defaultdict(list)
    for node in order:
        heights[node] = (choice_of(node) != NONE) + max((heights[part] for part in parts[node]), default=0)
        twins[layers.node_below(graph.states[node])].append(node)
    stand_ins = {}
    for nodes in twins.values():
        nodes.sort(key=lambda node: (costs[node], heights[node]))
        best = nodes[0]
        for node in nodes:
            stand_ins[node] = best = node if heights[node] < heights[best] else best
    return stand_ins
