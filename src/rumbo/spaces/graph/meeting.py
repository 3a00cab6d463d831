"""The search from both ends that answers a plain query on a graph, over memory that the next one reuses."""

from typing import TYPE_CHECKING, Any

from rumbo.core.engine import NEVER, Engine
from rumbo.core.parts import Part
from rumbo.core.status import EXHAUSTED, FOUND, RUNNING, SPENT
from rumbo.spaces.graph.arcs import Arcs
from rumbo.spaces.graph.buffers import table
from rumbo.spaces.graph.closures import Closures
from rumbo.spaces.graph.frontier import ROOT, Frontier
from rumbo.spaces.graph.geometry import Geometry, Ruler

if TYPE_CHECKING:
    from rumbo.spaces.graph.hierarchy import Hierarchy


class Meeting(Part):
    """Dijkstra's algorithm from both ends, until no meeting can be cheaper than the best so far."""

    def __init__(self, engine: Engine, forward: Arcs, backward: Arcs):
        self.forward, self.backward = Frontier(engine, forward), Frontier(engine, backward)
        self.closures = Closures(engine)
        self.path, self.stack = engine.column("i4"), engine.column("i4")
        self.zero = 0.0 if forward.sum_kind == "f8" else 0
        self.best = self.forward.far
        self.start = self.origin = self.goal = self.middle = ROOT
        self.allowed = NEVER
        self.expanded = self.generated = self.peak_agenda = 0

    def advance(self, budget: int) -> int:
        """Expand up to `budget` nodes. After FOUND, `path` holds a cheapest one."""
        if self.start != ROOT:
            self.begin()
        stop = min(self.expanded + budget, self.allowed)
        while not self.is_settled():
            if self.expanded == stop:
                return SPENT if stop == self.allowed else RUNNING
            if self.goes_forward():
                self.step(self.forward, self.backward, 1)
            else:
                self.step(self.backward, self.forward, -1)
            self.peak_agenda = max(self.peak_agenda, len(self.forward.agenda) + len(self.backward.agenda))
        if self.middle == ROOT:
            return EXHAUSTED
        self.trace_path()
        return FOUND

    def begin(self) -> None:
        self.origin, self.start = self.start, ROOT
        self.expanded = self.generated = self.peak_agenda = 0
        self.best, self.middle = self.forward.far, ROOT
        self.forward.clear()
        self.backward.clear()
        self.reach(self.forward, self.backward, 1, self.inner(self.origin), self.zero, ROOT)
        self.reach(self.backward, self.forward, -1, self.inner(self.goal), self.zero, ROOT)

    def step(self, side: Frontier, other: Frontier, sign: int) -> None:
        node = side.take()
        if node < 0:
            return
        self.expanded += 1
        if self.is_futile(node, side, other):
            return
        so_far = side.costs[node]
        for arc in side.arcs.leaving(node):
            self.generated += 1
            head, cost = side.arcs.heads[arc], so_far + side.arcs.costs[arc]
            if cost < side.costs[head] and not self.is_closed(node, head, sign):
                self.reach(side, other, sign, head, cost, node)

    def reach(self, side: Frontier, other: Frontier, sign: int, node: int, cost: Any, parent: int) -> None:
        side.reach(node, cost, parent, self.value(node, cost, sign))
        if other.costs[node] < self.forward.far and cost + other.costs[node] < self.best:
            self.best, self.middle = cost + other.costs[node], node

    def is_settled(self) -> bool:
        return not (self.forward.agenda and self.backward.agenda) or self.floor() >= self.best

    def floor(self) -> Any:
        """No path that is yet to be found costs less."""
        return self.forward.agenda.lowest() + self.backward.agenda.lowest()

    def goes_forward(self) -> bool:
        return len(self.forward.agenda) <= len(self.backward.agenda)

    def value(self, node: int, cost: Any, sign: int) -> Any:
        return cost

    def is_futile(self, node: int, side: Frontier, other: Frontier) -> bool:
        return False

    def is_closed(self, node: int, head: int, sign: int) -> bool:
        return self.closures.bar(node, head, head) if sign > 0 else self.closures.bar(head, node, head)

    def inner(self, node: int) -> int:
        """The node's number in the arcs that are searched."""
        return node

    def trace_path(self) -> None:
        self.path.clear()
        self.path.append(self.origin)
        self.stack.clear()
        node = self.middle
        while node != ROOT:
            self.stack.append(node)
            node = self.forward.parents[node]
        node = self.stack.pop()
        while self.stack:
            head = self.stack.pop()
            self.follow(node, head, 1)
            node = head
        while self.backward.parents[node] != ROOT:
            head = self.backward.parents[node]
            self.follow(node, head, -1)
            node = head

    def follow(self, tail: int, head: int, sign: int) -> None:
        self.path.append(head)

    def aim(self, start: int, goal: int) -> None:
        """Have `advance` begin on this query."""
        self.start, self.goal, self.allowed = start, goal, NEVER


class GuidedMeeting(Meeting):
    """A* from both ends. Each side takes half of its own estimate less half of the other's."""

    def __init__(self, engine: Engine, forward: Arcs, backward: Arcs, geometry: Geometry):
        super().__init__(engine, forward, backward)
        self.ruler = Ruler(engine, geometry)
        self.whole = forward.sum_kind == "i8"
        # Each of the two values may have been rounded up by less than 1.
        self.slack = int(geometry.slack) + 2 if self.whole else geometry.slack

    def value(self, node: int, cost: Any, sign: int) -> Any:
        lean = (self.ruler.length(node, self.goal) - self.ruler.length(node, self.origin)) * (0.5 * sign)
        return cost + (int(lean) if self.whole else lean)

    def floor(self) -> Any:
        return super().floor() - self.slack


class ClimbingMeeting(Meeting):
    """In a hierarchy both sides only climb, so each must go on until it is past the best meeting."""

    def __init__(self, engine: Engine, hierarchy: "Hierarchy"):
        super().__init__(engine, hierarchy.up, hierarchy.down)
        self.ranks, self.halves = table(engine, hierarchy.ranks), table(engine, hierarchy.halves)
        self.up_ways, self.down_ways = table(engine, hierarchy.up_ways), table(engine, hierarchy.down_ways)
        self.pending = engine.column("i4")

    def is_settled(self) -> bool:
        return self.floor() >= self.best

    def floor(self) -> Any:
        return min(self.lowest(self.forward), self.lowest(self.backward))

    def lowest(self, side: Frontier) -> Any:
        return side.agenda.lowest() if side.agenda else side.far

    def goes_forward(self) -> bool:
        return self.lowest(self.forward) <= self.lowest(self.backward)

    def is_futile(self, node: int, side: Frontier, other: Frontier) -> bool:
        return side.is_undercut(node, other.arcs)

    def is_closed(self, node: int, head: int, sign: int) -> bool:
        return False

    def inner(self, node: int) -> int:
        return self.ranks[node]

    def follow(self, tail: int, head: int, sign: int) -> None:
        """Unpack the arc into the edges that it stands for."""
        if sign > 0:
            self.pending.append(self.up_ways[self.forward.arcs.find(tail, head)])
        else:
            self.pending.append(self.down_ways[self.backward.arcs.find(head, tail)])
        while self.pending:
            way = self.pending.pop()
            while way >= 0:
                self.pending.append(self.halves[2 * way + 1])
                way = self.halves[2 * way]
            self.path.append(~way)

    def trace_path(self) -> None:
        self.pending.clear()
        super().trace_path()
