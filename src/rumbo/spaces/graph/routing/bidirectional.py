"""The search from both ends that answers a plain query on a graph. The next query reuses its memory."""

from typing import Any

from rumbo.core.status import EXHAUSTED, FOUND, RUNNING
from rumbo.core.types import Cost
from rumbo.engine.engine import Engine
from rumbo.engine.kept import RESUME
from rumbo.engine.parts import Part
from rumbo.spaces.graph.geometry import Geometry, Ruler
from rumbo.spaces.graph.routing.frontier import ROOT, Frontier
from rumbo.spaces.graph.routing.hidden import Hidden
from rumbo.spaces.graph.storage.arcs import Arcs
from rumbo.spaces.graph.storage.buffers import TYPECODES, Numbers, table, zeros


class Meeting(Part):
    """Dijkstra's algorithm from both ends, until no meeting can be cheaper than the best so far.

    It exists beside the general bidirectional search because it was measured at 2.9 times that one's speed.
    """

    climbs = False

    def __init__(self, engine: Engine, forward: Arcs, backward: Arcs, rough: bool, owners: Numbers | None):
        self.forward, self.backward = (
            Frontier.over(engine, forward, rough),
            Frontier.over(engine, backward, rough),
        )
        self.hidden = Hidden(engine)
        self.has_turns = owners is not None
        if self.has_turns:
            self.owners = table(engine, owners)
        self.path, self.stack = engine.column("i4"), engine.column("i4")
        self.zero = 0.0 if forward.sum_kind == "f8" else 0
        self.best = self.forward.far
        self.origin = self.goal = self.middle = self.exit = ROOT
        self.tally = zeros("q", 6)  # the counts of Stats, and then the length of the path
        self.lowest_cost = zeros(TYPECODES[forward.sum_kind], 1) if engine.compiled else [0]
        self.counts, self.costs = table(engine, self.tally), table(engine, self.lowest_cost)
        self.expanded = self.generated = self.peak_agenda = 0
        self.traces = True

    def run(self, start: int, goal: int, budget: int) -> int:
        """Begin a query, or go on with the last if `start` is RESUME. The outcome is in `tally` and `lowest_cost`."""
        if start != RESUME:
            self.begin(start, goal)
        signal = self.advance(budget)
        self.counts[0], self.counts[1], self.counts[2] = self.expanded, self.expanded, self.generated
        self.counts[4], self.counts[5], self.costs[0] = self.peak_agenda, len(self.path), self.best
        return signal

    def advance(self, budget: int) -> int:
        """Expand up to `budget` nodes. After FOUND, `path` holds a cheapest one."""
        stop = self.expanded + budget
        while not self.is_settled():
            if self.expanded == stop:
                return RUNNING
            if self.goes_forward():
                self.step(self.forward, self.backward, 1)
            else:
                self.step(self.backward, self.forward, -1)
            self.peak_agenda = max(self.peak_agenda, len(self.forward.agenda) + len(self.backward.agenda))
        self.join_sides()
        if self.middle == ROOT:
            return EXHAUSTED
        if self.traces:
            self.trace_path()
        return FOUND

    def begin(self, start: int, goal: int) -> None:
        self.origin, self.goal = start, goal
        self.expanded = self.generated = self.peak_agenda = 0
        self.best, self.middle = self.forward.far, ROOT
        self.forward.clear()
        self.backward.clear()
        self.reach(self.forward, self.backward, 1, self.inner(start), self.zero, ROOT)
        for end in range(goal, self.after_goal(goal)):
            self.reach(self.backward, self.forward, -1, self.inner(end), self.zero, ROOT)

    def after_goal(self, goal: int) -> int:
        """Where there are turns, the vertices of the goal's node follow the first, and each is a goal."""
        end = goal + 1
        while self.has_turns and end < len(self.owners) and self.owners[end] == self.owners[goal]:
            end += 1
        return end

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
        self.meet(other, node, cost)

    def meet(self, other: Frontier, node: int, cost: Any) -> None:
        if other.costs[node] < self.forward.far and cost + other.costs[node] < self.best:
            self.best, self.middle, self.exit = cost + other.costs[node], node, node

    def is_settled(self) -> bool:
        return not (self.forward.agenda and self.backward.agenda) or self.floor() >= self.best

    def join_sides(self) -> None:
        """Look for a cheaper path that passes no node of both sides. Here there is none."""

    def floor(self) -> Cost:
        """A lower bound on the cost of every path that has not been found yet."""
        return self.forward.agenda.lowest() + self.backward.agenda.lowest()

    def goes_forward(self) -> bool:
        return len(self.forward.agenda) <= len(self.backward.agenda)

    def value(self, node: int, cost: Any, sign: int) -> Any:
        return cost

    def is_futile(self, node: int, side: Frontier, other: Frontier) -> bool:
        return False

    def is_closed(self, node: int, head: int, sign: int) -> bool:
        return self.hidden.bar(node, head, head) if sign > 0 else self.hidden.bar(head, node, head)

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
        self.cross()
        node = self.exit
        while self.backward.parents[node] != ROOT:
            head = self.backward.parents[node]
            self.follow(node, head, -1)
            node = head

    def cross(self) -> None:
        """Go from `middle`, where the forward side ends, to `exit`, where the other begins. Here they are one node."""

    def follow(self, tail: int, head: int, sign: int) -> None:
        self.path.append(head)


class GuidedMeeting(Meeting):
    """A* from both ends. Each side uses half of its own estimate minus half of the other side's."""

    def __init__(
        self, engine: Engine, forward: Arcs, backward: Arcs, geometry: Geometry, owners: Numbers | None
    ):
        super().__init__(engine, forward, backward, True, owners)
        self.ruler = Ruler(engine, geometry)
        self.slack = geometry.slack
        self.lift = 0.0  # keeps values from being negative

    def begin(self, start: int, goal: int) -> None:
        self.lift = self.ruler.length(start, goal) / 2
        super().begin(start, goal)

    def value(self, node: int, cost: Any, sign: int) -> Any:
        lean = (self.ruler.length(node, self.goal) - self.ruler.length(node, self.origin)) * (0.5 * sign)
        return max(0.0, cost + lean + self.lift)

    def floor(self) -> Cost:
        return super().floor() - 2 * self.lift - self.slack
