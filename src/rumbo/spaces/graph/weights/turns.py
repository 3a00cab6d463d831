"""Turns on a graph with tuple costs or negative ones."""

import math
from collections.abc import Callable
from functools import partial
from typing import Any

from rumbo.core.errors import ProblemError, brief
from rumbo.core.pickles import pickled_in
from rumbo.core.totals import Totals
from rumbo.spaces.graph.storage.edges import negative_costs
from rumbo.spaces.graph.turns.problem import TurnProblem
from rumbo.spaces.graph.turns.rules import TurnCosts, checked_turn_costs, split_by_rows, turn_rows
from rumbo.spaces.graph.turns.turns import Turns
from rumbo.spaces.graph.weights.graph import UnroutedGraph
from rumbo.spaces.graph.weights.problem import UnroutedProblem


@pickled_in("rumbo.stored")
class UnroutedTurnProblem(TurnProblem, UnroutedProblem):
    is_plain_query = False

    def __init__(self, map: UnroutedGraph, starts: list[Any], goals: list[Any] | None):
        super().__init__(map, starts, goals)
        self.negative = map.negative


def turns_of_items(graph: UnroutedGraph, costs: TurnCosts) -> list[Turns]:
    """The turns for each item of a cost, or for the one number. They differ only in their penalties."""
    before = graph.item_turns or [Turns.free(graph.arcs)] * (len(graph.items) or 1)
    with negative_costs(graph.negative):
        if not graph.items:
            return [split_by_rows(before[0], graph.arcs, turn_rows(graph, costs))]
        rows = turn_rows(graph, costs, partial(_checked_tuples, len(graph.items)))
        return [split_by_rows(turns, graph.arcs, rows, item) for item, turns in enumerate(before)]


def _checked_tuples(width: int, costs: list[Any], turn_at: Callable[[int], Any]) -> list[Any]:
    """Each cost as `Totals`, or as 0 or inf."""
    checked: list[Any] = []
    for place, cost in enumerate(costs):
        turn = turn_at(place)
        if isinstance(cost, tuple) and len(cost) == width:
            items = checked_turn_costs(list(cost), ([turn] * width).__getitem__)
            checked.append(math.inf if math.inf in items else Totals(items))
        elif cost in (0, math.inf):
            checked.append(cost or 0)
        else:
            raise ProblemError(
                f"the turn {brief(turn)} has the cost {brief(cost)}; on this graph it must be a tuple of "
                f"{width} numbers, 0 or inf"
            )
    return checked
