"""The search from both ends that answers a query on a prepared graph."""

from typing import Any

from rumbo.core.errors import ProblemError
from rumbo.core.types import Cost
from rumbo.engine.bits import select
from rumbo.engine.engine import Engine
from rumbo.engine.parts import Column, pad
from rumbo.spaces.graph.hierarchy.core import Core
from rumbo.spaces.graph.hierarchy.hierarchy import Hierarchy
from rumbo.spaces.graph.routing.bidirectional import Meeting
from rumbo.spaces.graph.routing.frontier import ROOT, Frontier
from rumbo.spaces.graph.storage.buffers import Numbers, table


class ClimbingMeeting(Meeting):
    """In a hierarchy both sides only climb, so each must go on until it is past the best meeting.

    Neither climbs on from a node of the core, which is then called a gate. The core's table joins the gates of one
    side with those of the other. The best path leaves the forward side at `middle`, and joins the other at `exit`.
    """

    climbs = True

    def __init__(self, engine: Engine, hierarchy: Hierarchy, rough: bool, owners: Numbers | None):
        super().__init__(engine, hierarchy.up, hierarchy.down, rough, owners)
        self.ranks, self.halves = table(engine, hierarchy.ranks), table(engine, hierarchy.halves)
        self.up_ways, self.down_ways = table(engine, hierarchy.up_ways), table(engine, hierarchy.down_ways)
        self.core, self.compiled = Core(engine, hierarchy), engine.compiled
        self.entries, self.exits = engine.column("i4"), engine.column("i4")  # the gates of each side
        self.undecided = engine.column("i4")
        # A path is unpacked in a linked list of ways. `shortcuts` is the queue of places that hold a shortcut.
        self.ways, self.following, self.shortcuts = (engine.column("i4") for _ in range(3))
        self.lowest_gate = self.forward.far
        self.way_count = self.shortcut_count = 0

    def begin(self, start: int, goal: int) -> None:
        self.lowest_gate = self.forward.far
        super().begin(start, goal)

    def reach(self, side: Frontier, other: Frontier, sign: int, node: int, cost: Any, parent: int) -> None:
        if node >= self.core.lowest:
            side.note(node, cost, parent)
            self.lowest_gate = min(self.lowest_gate, cost)
            return
        side.reach(node, cost, parent, cost)
        if self.compiled:
            other.arcs.heads.prefetch(other.arcs.first[node])
            other.arcs.costs.prefetch(other.arcs.first[node])
        self.meet(other, node, cost)

    def is_settled(self) -> bool:
        return not self.goes_forward() and self.lowest(self.backward) >= self.best

    def floor(self) -> Cost:
        return min(self.lowest(self.forward), self.lowest(self.backward), self.lowest_gate)

    def lowest(self, side: Frontier) -> Any:
        return side.agenda.lowest() if side.agenda else side.far

    def goes_forward(self) -> bool:
        """Each side is so small that taking turns would cost more than it saves."""
        return self.lowest(self.forward) < self.best

    def is_futile(self, node: int, side: Frontier, other: Frontier) -> bool:
        return side.is_undercut(node, other.arcs)

    def join_sides(self) -> None:
        if self.lowest_gate >= self.best:
            return
        self.find_gates(self.forward, self.entries, 1)
        self.find_gates(self.backward, self.exits, -1)
        for entry in self.entries:
            for exit in self.exits:
                cost = self.forward.costs[entry] + self.core.cost(entry, exit, 1) + self.backward.costs[exit]
                if cost < self.best:
                    self.best, self.middle, self.exit = cost, entry, exit

    def find_gates(self, side: Frontier, gates: Column, sign: int) -> None:
        """Keep the side's cheapest gate, drop those that cost no more through that one, and repeat."""
        rest, costs = self.undecided, side.costs
        pad(rest, len(side.reached), 0)
        gates.clear()
        count = 0
        for node in side.reached:
            rest[count] = node
            count += node >= self.core.lowest
        while count > 0:
            gate, least = ROOT, side.far
            for at in range(count):
                gate, least = select(costs[rest[at]] < least, rest[at], gate), min(least, costs[rest[at]])
            gates.append(gate)
            left = 0
            for at in range(count):
                node = rest[at]
                rest[left] = node
                left += costs[node] < least + self.core.cost(gate, node, sign)
            count = left

    def is_closed(self, node: int, head: int, sign: int) -> bool:
        return False

    def inner(self, node: int) -> int:
        return self.ranks[node]

    def trace_path(self) -> None:
        self.way_count = self.shortcut_count = 0
        self.make_room(len(self.forward.reached) + len(self.backward.reached) + 2 * self.core.size + 1)
        self.add_way(~self.origin, 1)
        super().trace_path()
        self.unpack()

    def follow(self, tail: int, head: int, sign: int) -> None:
        if sign > 0:
            way = self.up_ways[self.forward.arcs.find(tail, head)]
        else:
            way = self.down_ways[self.backward.arcs.find(head, tail)]
        self.add_way(way, self.way_count + 1)

    def cross(self) -> None:
        """Go from `middle` to `exit`. The lower of the two takes the arc that is best by the table, until they meet."""
        tail, head = self.middle, self.exit
        while tail != head:
            if tail < head:
                arc = self.cheapest_arc(self.forward, tail, head, 1)
                self.add_way(self.up_ways[arc], self.way_count + 1)
                tail = self.forward.arcs.heads[arc]
            else:
                arc = self.cheapest_arc(self.backward, head, tail, -1)
                self.stack.append(self.down_ways[arc])
                head = self.backward.arcs.heads[arc]
        while self.stack:
            self.add_way(self.stack.pop(), self.way_count + 1)

    def cheapest_arc(self, side: Frontier, node: int, other_end: int, sign: int) -> int:
        best, least = ROOT, side.far
        for arc in side.arcs.leaving(node):
            head = side.arcs.heads[arc]
            rest = self.core.cost(head, other_end, sign)
            if side.arcs.costs[arc] + rest < least:
                best, least = arc, side.arcs.costs[arc] + rest
        if best == ROOT:
            raise self.mismatch()
        return best

    def mismatch(self) -> ProblemError:
        return ProblemError(
            "the saved graph's table of costs does not fit its hierarchy; prepare the graph again"
        )

    def make_room(self, count: int) -> None:
        """For so many more ways. Each that is added queues at most two shortcuts."""
        if self.way_count + count > len(self.ways):
            pad(self.ways, 2 * (self.way_count + count), 0)
            pad(self.following, len(self.ways), 0)
            pad(self.shortcuts, 2 * len(self.ways), 0)

    def add_way(self, way: int, following: int) -> None:
        place = self.way_count
        self.way_count += 1
        self.following[place] = following
        self.put_way(place, way)

    def put_way(self, place: int, way: int) -> None:
        """Half of the ways are shortcuts, so a branch here would often be guessed wrong."""
        self.ways[place] = way
        self.shortcuts[self.shortcut_count] = place
        self.shortcut_count += way >= 0
        if self.compiled:
            self.halves.prefetch(2 * max(way, 0))

    def unpack(self) -> None:
        """Split the shortcuts breadth first, so that the processor fetches the halves of many at once."""
        self.following[self.way_count - 1] = 0
        done = 0
        while done < self.shortcut_count:
            place = self.shortcuts[done]
            done += 1
            self.make_room(1)
            way, second = self.ways[place], self.way_count
            self.add_way(self.halves[2 * way + 1], self.following[place])
            self.put_way(place, self.halves[2 * way])
            self.following[place] = second
        place = self.following[0]
        while place != 0:
            self.path.append(~self.ways[place])
            place = self.following[place]
