"""Edges with several costs each, from tuples or from several columns."""

import math
from collections.abc import Callable, Iterable, Sequence
from itertools import compress
from typing import Any

from rumbo.core.errors import ProblemError, brief
from rumbo.spaces.graph.storage.edges import Complaint, Edges, checked_costs, number_edges, pack_costs


def tuple_cost_edges(
    tails: Sequence[Any],
    heads: Sequence[Any],
    costs: Sequence[Any],
    complain: Complaint,
    nodes: Iterable[Any],
    actions: Sequence[Any] | None,
) -> Edges:
    """As `number_edges`. An edge with an infinite item is left out."""
    first = next(cost for cost in costs if isinstance(cost, tuple))
    rows = list(costs)
    for at, cost in enumerate(rows):
        if not isinstance(cost, tuple) and cost == math.inf:
            rows[at] = (cost,) * len(first)
        elif not isinstance(cost, tuple) or len(cost) != len(first) or not cost:
            raise complain(
                at,
                f"has the cost {brief(cost)}, and another has {brief(first)}; costs must all be numbers, or all be "
                "tuples of one length",
            )
    columns = [checked_costs([row[item] for row in rows], complain) for item in range(len(first))]
    leading = columns[0]
    if any(math.inf in column for column in columns):
        passable = [math.inf not in row for row in zip(*columns, strict=True)]
        leading = [
            cost if is_passable else math.inf for cost, is_passable in zip(leading, passable, strict=True)
        ]
        columns = [list(compress(column, passable)) for column in columns]
    edges = number_edges(tails, heads, leading, complain, nodes, actions)
    edges.further_costs = list(map(pack_costs, columns[1:]))
    return edges


def with_each_weight(read: Callable[[Any], Edges], weights: Sequence[Any]) -> Edges:
    """The edges that `read` gives for one weight, with a cost for each of these."""
    if not weights:
        raise ProblemError("weight= takes a column, or several; not none at all")
    edges, further = read(weights[0]), []
    for weight in weights[1:]:
        other = read(weight)
        if (other.tails, other.heads) != (edges.tails, edges.heads):
            raise ProblemError(
                f"some edge is closed by {brief(weights[0])} or by {brief(weight)}, but not by both; "
                "give it an infinite cost in all the columns, or leave it out"
            )
        further.append(other.costs)
        edges.notes += [f"then {note}" for note in other.notes if note not in edges.notes]
    edges.further_costs = further
    return edges
