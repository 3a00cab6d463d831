"""One strongly connected component, cut down to its junctions, as a space for depth-first branch and bound."""

from collections.abc import Collection, Iterator, Mapping
from itertools import pairwise
from typing import Any

from rumbo.core.numbers import DISTINCT_AS_FLOAT
from rumbo.core.types import Cost, Key, State
from rumbo.engine.engine import Engine
from rumbo.engine.parts import Kind
from rumbo.engine.vectors import vector_kind
from rumbo.paths.depth_first.current_path import CurrentPath
from rumbo.paths.depth_first.loop import DepthFirstLoop
from rumbo.paths.many.explored import Edge
from rumbo.paths.run.bounds import Bounds
from rumbo.paths.run.setup import Setup
from rumbo.paths.space.base import Space

Corridor = tuple[Cost, list[Edge]]


class Region:
    """A path comes in at one of the `entries`, and once it has left by an exit it cannot come back.

    `ways` has the dearest edge from each vertex to each other one, and `exits` what leaving at a vertex is worth.
    Blind alleys are dropped, and each corridor becomes one step, so that only junctions remain.
    """

    def __init__(self, ways: dict[int, dict[int, Edge]], entries: Collection[int], exits: Mapping[int, Cost]):
        ends = {*entries, *exits}
        around = _neighbours_without_alleys(ways, ends)
        self.junctions = [vertex for vertex in around if vertex in ends or len(around[vertex]) > 2]
        self.numbers = {vertex: number for number, vertex in enumerate(self.junctions)}
        self.exits = {self.numbers[vertex]: value for vertex, value in exits.items()}
        self.corridors: list[dict[int, Corridor]] = [{} for _ in self.junctions]
        for vertex, found in zip(self.junctions, self.corridors, strict=True):
            for first in ways[vertex].values():
                edges = self._follow(vertex, first, ways, around)
                if edges and edges[-1].head != vertex:
                    cost, end = sum(edge.step for edge in edges), self.numbers[edges[-1].head]
                    if end not in found or cost > found[end][0]:
                        found[end] = cost, edges
        costs = [cost for found in self.corridors for cost, _ in found.values()]
        self.kind = _kind_of([*costs, *exits.values()])

    def _follow(self, tail: int, first: Edge, ways: Any, around: dict[int, set[int]]) -> list[Edge] | None:
        """The edges to the next junction, or None if the corridor cannot be passed in this direction."""
        if first.head not in around:
            return None
        edges = [first]
        while (vertex := edges[-1].head) not in self.numbers:
            [onward] = around[vertex] - {tail}
            if onward not in ways[vertex]:
                return None
            edges.append(ways[vertex][onward])
            tail = vertex
        return edges

    def cost_along(self, path: list[int]) -> Cost:
        """The worth of a path of junctions' numbers, with that of leaving at its end."""
        return sum(self.corridors[tail][head][0] for tail, head in pairwise(path)) + self.exits[path[-1]]

    def edges_along(self, path: list[int]) -> list[Edge]:
        return [edge for tail, head in pairwise(path) for edge in self.corridors[tail][head][1]]


def _neighbours_without_alleys(ways: dict[int, dict[int, Edge]], ends: set[int]) -> dict[int, set[int]]:
    """The vertices next to each, in either direction. A path cannot pass through one that has a single neighbour."""
    around = {vertex: set(heads) for vertex, heads in ways.items()}
    for tail, heads in ways.items():
        for head in heads:
            around[head].add(tail)
    doubtful = list(around)
    while doubtful:
        vertex = doubtful.pop()
        if vertex in around and vertex not in ends and len(around[vertex]) < 2:
            for other in around.pop(vertex):
                around[other].remove(vertex)
                doubtful.append(other)
    return around


def _kind_of(costs: list[Cost]) -> Kind | None:
    """What holds the sums of these costs in machine code, or None if nothing does so exactly."""
    width = max(len(cost) if isinstance(cost, tuple) else 0 for cost in costs)
    numbers = [item for cost in costs for item in (cost if isinstance(cost, tuple) else (cost,))]
    types = set(map(type, numbers))
    whole_sum = sum(abs(number) for number in numbers if type(number) is int)
    if types == {int} and not width:
        return "i8" if whole_sum < 1 << 56 else None
    if types <= {int, float} and whole_sum < DISTINCT_AS_FLOAT:
        return vector_kind(width) if width else "f8"
    return None


class RegionSpace(Space):
    """A state is a junction's number, or `outside`, which is the goal.

    The loop looks for the cheapest path, so costs are turned negative. They are also doubled, since the estimate
    counts each corridor at both of its ends.
    """

    state_kind = "i4"
    informed = dead_ends = one_goal = True

    def __init__(self, region: Region, engine: Engine):
        column, size = engine.column, len(region.junctions)
        self.cost_kind = self.estimate_kind = kind = region.kind or "i8"
        self.outside, self.dead_end = size, engine.infinity(kind)
        self.firsts, self.heads, self.steps = column("i4", 1), column("i4"), column(kind)
        # For the estimate: each junction's neighbours, by the dearest corridor first.
        self.first_sides, self.sides, self.lengths = column("i4", 1), column("i4"), column(kind)
        self.is_exit, self.exits = column("u1", size), column(kind, size)
        self.on_path, self.stamps, self.stack = column("u1", size + 1), column("i8", size), column("i4", size)
        self.stamp = 0
        pairs = {(tail, head) for tail, corridors in enumerate(region.corridors) for head in corridors}
        self.is_one_way = 2 * sum((head, tail) in pairs for tail, head in pairs) < len(pairs)
        around: list[dict[int, Cost]] = [{} for _ in range(size)]
        for tail, corridors in enumerate(region.corridors):
            for head, (cost, _) in corridors.items():
                around[tail][head] = max(cost, around[tail].get(head, 0))
                if not self.is_one_way:
                    around[head][tail] = around[tail][head]
        for tail, corridors in enumerate(region.corridors):
            moves = {head: cost for head, (cost, _) in corridors.items()}
            if tail in region.exits:
                self.is_exit[tail], self.exits[tail] = 1, 2 * region.exits[tail]
            for head in sorted(moves, key=moves.__getitem__, reverse=True):
                self.heads.append(head)
                self.steps.append(-2 * moves[head])
            self.firsts.append(len(self.heads))
            for head in sorted(around[tail], key=around[tail].__getitem__, reverse=True):
                self.sides.append(head)
                self.lengths.append(around[tail][head])
            self.first_sides.append(len(self.sides))

    def starts(self) -> list[int]:
        return [0]

    def edges(self, state: int) -> Iterator[tuple[int, Cost, int]]:
        if self.is_exit[state]:
            yield self.outside, -self.exits[state], 0
        for arc in range(self.firsts[state], self.firsts[state + 1]):
            if not self.on_path[self.heads[arc]]:
                yield self.heads[arc], self.steps[arc], 0

    def is_goal(self, state: int, key: int) -> bool:
        return state == self.outside

    def estimate(self, state: int) -> Cost:
        """Each junction that can still be reached adds at most its two dearest corridors, and an end adds one.

        Where most corridors go one way, it is closer to count twice the dearest that leaves each junction.
        """
        if state == self.outside:
            return 0
        self.stamp += 1
        self.stamps[state], self.stack[0], waiting = self.stamp, state, 1
        total, ending = 0, -self.dead_end
        while waiting > 0:
            waiting -= 1
            junction = self.stack[waiting]
            count = dearest = second = 0
            for side in range(self.first_sides[junction], self.first_sides[junction + 1]):
                other = self.sides[side]
                if not self.on_path[other]:
                    if count == 0:
                        dearest = self.lengths[side]
                    elif count == 1:
                        second = self.lengths[side]
                    count += 1
                    if self.stamps[other] != self.stamp:
                        self.stamps[other], self.stack[waiting] = self.stamp, other
                        waiting += 1
            if self.is_one_way:
                total += 2 * dearest
                as_end = -2 * dearest
            elif junction == state:
                total += dearest
                as_end = 0
            elif count > 1:
                total += dearest + second
                as_end = -second
            else:  # A path cannot pass through it, but may end there.
                as_end = dearest
            if self.is_exit[junction]:
                ending = max(ending, self.exits[junction] + as_end)
        return self.dead_end if ending == -self.dead_end else -total - ending


class _MarkedPath(CurrentPath):
    """The current path, which shows the space where it has been."""

    def __init__(self, setup: Setup, bounds: Bounds, space: RegionSpace):
        super().__init__(setup, bounds)
        self.on_path = space.on_path

    def push(self, state: State, key: Key, g: Cost, h: Cost, action: Any, cursor: Any, recurs: bool) -> None:
        super().push(state, key, g, h, action, cursor, recurs)
        self.on_path[state] = 1

    def pop(self, recurs: bool) -> Any:
        self.on_path[self.states[self.size - 1]] = 0
        return super().pop(recurs)


def region_loop(region: Region, engine: Engine) -> DepthFirstLoop:
    """The loop for a region. Each solution that it finds is dearer than the last, once its bounds are told."""
    space = RegionSpace(region, engine)
    setup = Setup(space, engine, prune="none")
    bounds = Bounds(setup, informed=True, trusting=True, improving=True)
    loop = DepthFirstLoop(setup, bounds, by_cost=True, by_depth=False, has_threshold=False)
    loop.line = _MarkedPath(setup, bounds, space)
    return loop
