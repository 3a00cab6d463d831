"""A path as a line on the map, and street by street."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise
from operator import itemgetter
from typing import TYPE_CHECKING, Any

from rumbo.core.errors import ProblemError, brief
from rumbo.core.plain import plain
from rumbo.core.text import label, number
from rumbo.core.totals import as_given
from rumbo.spaces.graph.places.nearest import length_in_words
from rumbo.spaces.graph.streets.lines import Lines, Point, as_lists, feature

if TYPE_CHECKING:
    from rumbo.paths.result import Result
    from rumbo.spaces.graph.graph import Graph

_MOST_LISTED_NODES = 100
_MOST_TOTALS = 10_000


@dataclass(frozen=True)
class Leg:
    """A stretch of a route along one street."""

    street: str | None
    cost: Any
    """With the cost of the turn into it."""
    length: float
    """In metres where positions are degrees, and otherwise in their own unit."""
    path: list[Any]
    line: list[Point]


@dataclass
class _Step:
    tail: int
    arc: int
    cost: Any


_Way = tuple[Any, Any]  # a cost, and the steps as a linked list


def _steps(graph: "Graph", result: "Result") -> list[_Step]:
    """The cheapest lawful edges along the path, of those that have its actions. Parallel edges differ in shape.

    A path with tuple costs may have taken a dearer one of parallel edges, to save on a later item.
    """
    cost, steps = min(_ways(graph, result, every_total=False), key=itemgetter(0))
    if isinstance(cost, tuple) and as_given(cost) != result.cost:
        ways = _ways(graph, result, every_total=True)
        _, steps = min(ways, key=lambda way: sum(abs(way[0] - result.cost)))
    listed = []
    while steps:
        step, steps = steps
        listed.append(step)
    return listed[::-1]


def _ways(graph: "Graph", result: "Result", every_total: bool) -> Iterable[_Way]:
    """The cheapest way along the path to each vertex of its last node, or one for every total."""
    if result.path is None or result.actions is None:
        raise ProblemError(f"the search found no path to put on a map: {result!r}")
    nodes, searched, turns = graph.numbers(result.path), graph.expanded, graph.turns
    moves = searched.arcs
    ways: dict[tuple[int, Any], _Way] = {(searched.nodes.number(result.path[0]), None): (0, None)}
    for (tail, head), action in zip(pairwise(nodes), result.actions, strict=True):
        onward: dict[tuple[int, Any], _Way] = {}
        for (vertex, _), (cost, steps) in ways.items():
            for move in moves.leaving(vertex):
                arc = turns.arcs[move] if turns else move
                if graph.arcs.heads[arc] != head or (
                    graph.actions and not _is_same(graph.actions[arc], action)
                ):
                    continue
                step = _Step(tail, arc, searched.cost_of(move))
                total = cost + step.cost
                key = moves.heads[move], total if every_total else None
                if key not in onward or total < onward[key][0]:
                    onward[key] = total, (step, steps)
        if not onward:
            raise ProblemError(f"the path does not follow the graph from {brief(graph.nodes[tail])} on")
        if every_total and len(onward) > _MOST_TOTALS:
            raise ProblemError(
                "the path has too many parallel edges to tell which it took: give them actions"
            )
        ways = onward
    return ways.values()


def _is_same(action: Any, other: Any) -> bool:
    return action is other or action == other


def legs_of(graph: "Graph", result: "Result") -> list[Leg]:
    lines, streets, legs = Lines(graph), graph.streets, []
    for street, group in groupby(
        _steps(graph, result), lambda step: streets.name(step.arc) if streets else None
    ):
        steps = list(group)
        line = [lines.point(steps[0].tail)]
        for step in steps:
            line += lines.of_arc(step.tail, step.arc)[1:]
        path = graph.nodes.take([steps[0].tail, *(graph.arcs.heads[step.arc] for step in steps)])
        cost = as_given(sum(step.cost for step in steps))
        legs.append(Leg(street, cost, sum(lines.lengths(line)), path, line))
    return legs


def route_feature(graph: "Graph", result: "Result") -> dict[str, Any]:
    legs = legs_of(graph, result)
    assert result.path
    start = Lines(graph).point(*graph.numbers(result.path[:1]))
    line = [start, *(point for leg in legs for point in leg.line[1:])]
    return feature(
        "LineString",
        as_lists(line if legs else [start, start]),  # A line needs two points.
        start=plain(result.path[0]),
        goal=plain(result.path[-1]),
        cost=plain(result.cost),
        optimal=result.optimal,
        length=sum(leg.length for leg in legs),
        streets=[{"street": leg.street, "cost": plain(leg.cost), "length": leg.length} for leg in legs],
    )


def route_in_words(graph: "Graph", result: "Result") -> list[str]:
    """A line for each leg: its length, its cost, its street, and its last node. A short path then follows."""
    assert result.path
    in_degrees = Lines(graph).in_degrees
    rows: list[Sequence[str]] = [("length", "cost", "street", f"from {label(result.path[0])}")]
    for leg in legs_of(graph, result):
        length = length_in_words(leg.length) if in_degrees else f"{leg.length:,.0f}"
        cost = _cost_in_words(leg.cost, result.cost)
        rows.append((length, cost, label(leg.street or "(no name)"), f"to {label(leg.path[-1])}"))
    lengths, costs, streets, _ = (max(map(len, column)) for column in zip(*rows, strict=True))
    lines = [
        f"  {length:>{lengths}}  {cost:>{costs}}  {street:{streets}}  {end}"
        for length, cost, street, end in rows
    ]
    if len(result.path) <= _MOST_LISTED_NODES:
        lines.append(" → ".join(map(label, result.path)))
    return lines


def _cost_in_words(cost: Any, whole_route: Any) -> str:
    """With as many decimals as suit the cost of the whole route."""
    if isinstance(cost, tuple):
        return f"({', '.join(map(_cost_in_words, cost, whole_route))})"
    return f"{cost:.{1 if whole_route >= 100 else 3}f}" if isinstance(cost, float) else number(cost)
