"""Edges as every reader and converter hands them to a Graph: numbered, checked and packed."""

import math
from array import array
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from itertools import chain, compress, count
from numbers import Integral, Number
from typing import TYPE_CHECKING, Any

from rumbo.core.errors import ProblemError, brief
from rumbo.core.pickles import pickled_in
from rumbo.files.text import MAX_NUMBER
from rumbo.spaces.graph.storage.buffers import Numbers
from rumbo.spaces.graph.storage.names import ListedNames, Names

if TYPE_CHECKING:
    from rumbo.spaces.graph.streets.streets import Streets
    from rumbo.spaces.graph.turns.turns import Turns

MAX_NODES = MAX_EDGES = 500_000_000  # twice as many arcs still have 32-bit numbers
MAX_TOTAL = 1 << 58  # integer costs that add up to more stay Python's own, and are never compiled

Complaint = Callable[[int, str], Exception]  # makes the error for the edge at this index
_allows_negative = ContextVar("allows_negative", default=False)


@pickled_in("rumbo.stored")
@dataclass(frozen=True)
class Exercise:
    """What a file says of the problem itself. The heuristic holds for these goals alone."""

    start: Any = None
    goals: tuple[Any, ...] = ()
    heuristic: Mapping[Any, Any] | None = None
    approximate: bool = False


@dataclass
class Edges:
    names: Names
    tails: Numbers
    heads: Numbers
    costs: Numbers
    directed: bool = True
    actions: Sequence[Any] | None = None
    coordinates: tuple[Numbers, Numbers] | None = None  # every node's x, and its y
    degrees: tuple[Numbers, Numbers] | None = None  # every node's longitude, and its latitude
    labels: dict[Any, str] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)  # how a file was read
    direction_is_assumed: bool = False  # whether it is directed only because its file does not say
    exercise: Exercise = field(default_factory=Exercise)
    further_costs: list[Numbers] | None = None  # the items after the first, if the costs are tuples
    streets: "Streets | None" = None
    turns: "Turns | None" = None  # only for directed edges that are in the order of their tails


@contextmanager
def negative_costs(allowed: bool) -> Iterator[None]:
    """Whether `checked_costs` lets them through meanwhile. Every reader ends there, so none need know of it."""
    token = _allows_negative.set(allowed)
    try:
        yield
    finally:
        _allows_negative.reset(token)


def number_edges(
    tails: Sequence[Any],
    heads: Sequence[Any],
    costs: Sequence[Any] | None,
    complain: Complaint,
    nodes: Iterable[Any] = (),
    actions: Sequence[Any] | None = None,
) -> Edges:
    """Edges between named nodes. One of infinite cost is left out, though its ends stay."""
    check_size(0, len(tails))
    if costs is not None and isinstance(next((cost for cost in costs if cost != math.inf), None), tuple):
        from rumbo.spaces.graph.weights.columns import tuple_cost_edges

        return tuple_cost_edges(tails, heads, costs, complain, nodes, actions)
    numbers: defaultdict[Any, int] = defaultdict(count().__next__)
    try:
        for node in nodes:
            numbers.__getitem__(node)
        ends = array("i", map(numbers.__getitem__, chain.from_iterable(zip(tails, heads, strict=True))))
    except TypeError as error:
        raise ProblemError(f"a node must be hashable, so use a tuple for a list ({error})") from None
    tails, heads = ends[::2], ends[1::2]
    costs = [1] * len(tails) if costs is None else checked_costs(costs, complain)
    if math.inf in costs:
        passable = [cost != math.inf for cost in costs]
        tails, heads = (array("i", compress(column, passable)) for column in (tails, heads))
        costs, actions = list(compress(costs, passable)), actions and list(compress(actions, passable))
    return Edges(ListedNames(dict(numbers)), tails, heads, pack_costs(costs), actions=actions)


def check_size(nodes: int, edges: int) -> None:
    if nodes > MAX_NODES or edges > MAX_EDGES:
        raise ProblemError(f"a graph may have up to {MAX_NODES:,} nodes and {MAX_EDGES:,} edges")


def checked_costs(costs: Sequence[Any], complain: Complaint) -> Sequence[Any]:
    """The costs as Python's own numbers, none of them NaN or huge, nor negative unless that is allowed."""
    if not set(map(type, costs)) <= {int, float}:
        costs = [cost.item() if hasattr(cost, "item") else cost for cost in costs]
        for at, cost in enumerate(costs):
            if cost is None:
                raise complain(at, "has no cost")
            if not isinstance(cost, Number) or isinstance(cost, complex):
                raise complain(at, f"has the cost {brief(cost)}, which is not a number")
    for at, cost in enumerate(costs):
        if cost != cost:
            raise complain(at, "has the cost NaN, which is not a number")
        if cost < 0:
            if not _allows_negative.get():
                remedy = "unless you give --negative (negative=True)"
                raise complain(at, f"has the negative cost {brief(cost)}; costs must be 0 or more, {remedy}")
            if cost < -MAX_NUMBER:
                raise complain(at, f"has a cost below -{MAX_NUMBER}, which is the limit")
        if MAX_NUMBER < cost < math.inf:
            raise complain(at, f"has a cost above {MAX_NUMBER}, which is the limit")
    return costs


def pack_costs(costs: Sequence[Any]) -> Numbers:
    """Finite costs in the narrowest array that keeps their sums exact."""
    kinds = set(map(type, costs))
    if all(issubclass(kind, Integral) for kind in kinds):
        sizes = list(map(abs, costs)) if _allows_negative.get() else costs
        if sum(sizes) >= MAX_TOTAL:
            return list(costs)
        return array("i" if max(sizes, default=0) < 1 << 31 else "q", costs)
    return array("d", costs) if float in kinds else list(costs)


def pack_coordinates(points: Iterable[Any]) -> tuple[Numbers, Numbers] | None:
    """The x and y of each point, or None unless all have both."""
    xs, ys = array("d"), array("d")
    try:
        for x, y, *_ in points:
            xs.append(float(x))
            ys.append(float(y))
    except (TypeError, ValueError, OverflowError):
        return None
    return (xs, ys) if xs and math.isfinite(sum(xs) + sum(ys)) else None
