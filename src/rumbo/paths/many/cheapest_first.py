"""Loop-free paths in order of cost, without listing those that are not asked for."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from heapq import heappop, heappush
from itertools import count
from typing import Any

from rumbo.core.numbers import exceeds
from rumbo.core.pickles import pickled_in
from rumbo.core.status import EXHAUSTED, FOUND, RUNNING, SPENT
from rumbo.core.types import Cost
from rumbo.paths.best_first.nodes import NONE
from rumbo.paths.many.distances import distances
from rumbo.paths.many.explored import Edge, Exploration, Explored
from rumbo.paths.many.links import SINK, SOURCE
from rumbo.paths.problem import Problem
from rumbo.paths.run.procedure import Procedure
from rumbo.paths.run.setup import Setup
from rumbo.paths.search import search
from rumbo.paths.space.base import Route
from rumbo.paths.space.cost_form import plain_cost
from rumbo.paths.strategies import AStar
from rumbo.paths.strategy import Strategy

Path = tuple[Edge, ...]
_EDGES_WORTH_COMPILING = 200_000


@pickled_in("rumbo.stored")
@dataclass(frozen=True)
class CheapestFirst(Strategy):
    """The default of `solutions`."""

    properties = AStar().properties

    def procedure(self, setup: Setup) -> Procedure:
        return InOrder(setup)


class InOrder(Exploration):
    """Explores twice as far each time, and then lists the paths that nothing unexplored can undercut."""

    def __init__(self, setup: Setup):
        super().__init__(setup)
        self.given: set[Path] = set()
        self.listing: Iterator[tuple[Any, Path | None]] | None = None
        self.quota = 0  # how many nodes must have been taken before paths are listed again
        self.listed = 0

    @property
    def steps(self) -> int:
        return self.loop.tested + self.listed

    def advance(self, budget: int) -> int:
        if self.listing is None:
            signal = self.explore(min(budget, self.quota - self.loop.tested) if self.goals else budget)
            if signal == EXHAUSTED or (self.goals and self.loop.tested >= self.quota):
                self.quota = 2 * self.loop.tested
                zero = plain_cost(self.setup.space.decode_cost(0))
                zero = zero if isinstance(zero, tuple) else 0
                self.listing = in_order(self.graph(), self.setup.max_depth, self.setup.engine.compiled, zero)
            return SPENT if signal == SPENT else RUNNING
        self.listed += 1
        cost, path = next(self.listing, (math.inf, None))
        max_cost = self.setup.max_cost
        if (
            cost == math.inf
            or exceeds(cost, self.frontier)
            or (max_cost is not None and exceeds(cost, max_cost))
        ):
            self.listing = None
            return EXHAUSTED if self.frontier == math.inf else RUNNING
        if path is None or path in self.given or (max_cost is not None and cost > max_cost):
            return RUNNING
        self.given.add(path)
        self.path, self.cost = path, cost
        return FOUND

    def narrated(self) -> Route:
        return self.route(self.path)

    def bound(self) -> Cost:
        return self.cost if self.given else self.frontier


def in_order(
    graph: Explored, max_depth: int | None, compiled: bool, zero: Cost
) -> Iterator[tuple[Any, Path | None]]:
    """Yield (cost, path) from SOURCE to SINK, and between them (a lower bound, None) after each piece of work.

    This is Lawler's partition: the paths not yet given are split by where they leave those that were. Each
    part is only searched once its bound comes up, with the exact costs to the sink as the heuristic.
    Adding `zero` to the 0 of a free step makes it a tuple, if the other costs are.
    """
    left = _costs_to_sink(graph, compiled, zero)
    order = count(0, -1)
    # (cost or bound, whether only a bound, tie, a path, how many of its edges are kept, edges barred after)
    parts: list[tuple[Any, bool, int, Path, int, frozenset[Edge]]] = [(0, True, 0, (), 0, frozenset())]
    while parts:
        cost, unsearched, _, path, kept, barred = heappop(parts)
        yield cost, None if unsearched else path
        if unsearched:
            if (found := _completed(graph, left, path[:kept], barred, max_depth)) is not None:
                heappush(parts, (_cost(found), False, next(order), found, kept, barred))
            continue
        tail, g, passed = SOURCE, 0, {SOURCE}
        for at, edge in enumerate(path):
            if at >= kept:
                shut = barred | {edge} if at == kept else frozenset([edge])
                ways = (way for way in graph.edges(tail) if way.head in left and way.head not in passed)
                rest = min((way.step + left[way.head] for way in ways if way not in shut), default=None)
                if rest is not None:
                    heappush(parts, (g + rest, True, next(order), path, at, shut))
            tail, g = edge.head, g + edge.step
            passed.add(tail)


def _costs_to_sink(graph: Explored, compiled: bool, zero: Cost) -> dict[int, Any]:
    """This goes through the whole graph, so after a `compiled` search it may be compiled too."""
    may_compile = compiled and zero == 0 and len(graph.steps) > _EDGES_WORTH_COMPILING
    last_into, earlier, tails, steps = graph.last_into, graph.earlier, graph.tails, graph.steps

    def edges_into(head: int) -> Iterator[tuple[int, Any]]:
        edge = last_into[head]
        while edge != NONE:
            yield tails[edge], zero + steps[edge]
            edge = earlier[edge]

    left: dict[int, Any] = {SINK: zero}
    if graph.goals:
        backwards = Problem(starts=list(graph.goals), edges=edges_into)
        found = distances(backwards, compile=None if may_compile else False).items()
        left.update(found if zero == 0 else ((vertex, zero + cost) for vertex, cost in found))
    left[SOURCE] = min((left[start] for start in graph.starts if start in left), default=math.inf)
    return left


def _cost(path: Path) -> Any:
    cost = 0
    for edge in path:  # not `sum`, which from Python 3.12 rounds otherwise than the search does
        cost += edge.step
    return cost


def _completed(
    graph: Explored, left: dict[int, Any], prefix: Path, barred: frozenset[Edge], max_depth: int | None
) -> Path | None:
    """The cheapest loop-free path that begins with the prefix, and does not go on by a barred edge."""
    passed = {edge.head for edge in prefix}
    spur = prefix[-1].head if prefix else SOURCE

    zero = left[SINK]

    def edges(tail: int) -> list[tuple[int, Any, Edge]]:
        ways = (way for way in graph.edges(tail) if way.head in left and way.head not in passed)
        return [(way.head, zero + way.step, way) for way in ways if tail != spur or way not in barred]

    room = None if max_depth is None else max_depth + 2 - len(prefix)
    problem = Problem(start=spur, goal=SINK, edges=edges, heuristic=lambda vertex: left.get(vertex, math.inf))
    rest = search(problem, AStar(), max_depth=room, compile=False).actions
    return None if rest is None else (*prefix, *rest)
