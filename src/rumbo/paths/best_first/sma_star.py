"""SMA*: A* on a tree of at most `max_nodes`, which forgets its worst leaves and remembers their values."""

from collections.abc import Callable, Iterator
from typing import Any

from rumbo.core.errors import ProblemError
from rumbo.core.status import EXHAUSTED, FOUND, RUNNING, SPENT, Stats
from rumbo.core.types import Cost
from rumbo.engine.engine import NEVER, Engine
from rumbo.engine.parts import Kind, Part
from rumbo.paths.best_first.nodes import NONE
from rumbo.paths.best_first.pruning import Cycles, Pruning
from rumbo.paths.node import Node
from rumbo.paths.run.bounds import Bounds
from rumbo.paths.run.procedure import Procedure, node_later
from rumbo.paths.run.setup import Setup
from rumbo.paths.space.base import Route
from rumbo.paths.trace import Recorder

ROOT = 0  # the parent of the starts, which does not count towards `max_nodes`
FREE = -2  # the depth of a node that is not in use


class Tickets(Part):
    """A heap in which a node's priority can change. Each `put` adds a ticket, and only its latest counts."""

    def __init__(self, engine: Engine, kind: Kind):
        self.heap = engine.heap(kind, "i8")
        self.owners = engine.column("i4")
        self.latest = engine.column("i4", 1, NONE)

    def put(self, node: int, value: Any, tie: int) -> None:
        self.latest[node] = len(self.owners)
        self.heap.push(value, tie, len(self.owners))
        self.owners.append(node)

    def first(self) -> int:
        while len(self.heap):
            ticket = self.heap.peek()
            if self.latest[self.owners[ticket]] == ticket:
                return self.owners[ticket]
            self.heap.pop()
        return NONE


class Tree(Part):
    """The nodes held. Each has a chain of slots, one for each successor, with the least f known below it."""

    def __init__(self, setup: Setup, bounds: Bounds):
        space, column = setup.space, setup.engine.column
        self.endless = bounds.endless
        self.states, self.keys = column(space.state_kind, 1), column(setup.key_kind, 1)
        self.costs, self.estimates = column(space.cost_kind, 1), column(space.estimate_kind, 1)
        self.actions = column(space.action_kind or "i8", 1)
        self.parents, self.depths, self.children = column("i4", 1, NONE), column("i4", 1, -1), column("i4", 1)
        self.first_slots, self.own_slots = column("i4", 1, NONE), column("i4", 1, NONE)
        self.slot_values = column(bounds.sum_kind)  # endless while the successor is held, or of no use
        self.slot_edges, self.next_slots = column("i4"), column("i4")
        self.free_nodes, self.free_slots = column("i4"), column("i4")
        self.open = Tickets(setup.engine, bounds.sum_kind)  # lowest f first, then the deepest
        self.leaves = Tickets(setup.engine, bounds.sum_kind)  # highest f first, then the shallowest
        self.held = 0

    def new_node(self) -> int:
        self.held += 1
        if not self.free_nodes:
            self.free_nodes.append(len(self.states))
            self.states.append(self.states[0])
            self.keys.append(self.keys[0])
            for column in (
                self.costs,
                self.estimates,
                self.actions,
                self.parents,
                self.depths,
                self.children,
            ):
                column.append(0)
            for links in (self.first_slots, self.own_slots, self.open.latest, self.leaves.latest):
                links.append(NONE)
        return self.free_nodes.pop()

    def add_slot(self, node: int, edge: int, value: Any) -> None:
        if not self.free_slots:
            self.free_slots.append(len(self.slot_values))
            for column in (self.slot_values, self.slot_edges, self.next_slots):
                column.append(0)
        slot = self.free_slots.pop()
        self.slot_values[slot], self.slot_edges[slot] = value, edge
        self.next_slots[slot], self.first_slots[node] = self.first_slots[node], slot

    def slots(self, node: int) -> Iterator[int]:
        slot = self.first_slots[node]
        while slot != NONE:
            yield slot
            slot = self.next_slots[slot]

    def best_slot(self, node: int) -> tuple[int, Any]:
        best, lowest = NONE, self.endless
        for slot in self.slots(node):  # the last successor comes first
            if self.slot_values[slot] <= lowest:
                best, lowest = slot, self.slot_values[slot]
        return best, lowest

    def rank(self, node: int) -> None:
        _, value = self.best_slot(node)
        self.open.latest[node] = self.leaves.latest[node] = NONE
        if value < self.endless:
            self.open.put(node, value, -self.depths[node])
        if self.children[node] == 0 and node != ROOT:
            self.leaves.put(node, -value, self.depths[node])

    def forget(self, node: int) -> None:
        parent = self.parents[node]
        self.slot_values[self.own_slots[node]] = self.best_slot(node)[1]
        for slot in self.slots(node):
            self.free_slots.append(slot)
        self.first_slots[node] = self.open.latest[node] = self.leaves.latest[node] = NONE
        self.depths[node] = FREE
        self.free_nodes.append(node)
        self.held -= 1
        self.children[parent] -= 1
        self.rank(parent)

    def sweep(self) -> None:
        """Rebuild the heaps once they are mostly old tickets, so that memory stays in proportion to the tree."""
        if len(self.open.owners) + len(self.leaves.owners) > 8 * len(self.states) + 64:
            self.renew(self.open, 1)
            self.renew(self.leaves, -1)

    def renew(self, tickets: Tickets, sign: int) -> None:
        """Keep only the tickets that count. They stay in their order, since that breaks ties."""
        tickets.heap.clear()
        kept = 0
        for ticket in range(len(tickets.owners)):
            node = tickets.owners[ticket]
            if tickets.latest[node] == ticket:
                tickets.owners[kept], tickets.latest[node] = node, kept
                tickets.heap.push(sign * self.best_slot(node)[1], -sign * self.depths[node], kept)
                kept += 1
        del tickets.owners[kept:]

    def route(self, node: int) -> Route:
        line = []
        while node != ROOT:
            line.append(node)
            node = self.parents[node]
        columns = self.states, self.actions, self.costs, self.estimates
        states, actions, costs, estimates = ([column[node] for node in reversed(line)] for column in columns)
        return Route(states, actions[1:], costs, estimates)


class ForgetfulLoop(Part):
    def __init__(self, setup: Setup, max_nodes: int):
        self.space = setup.space
        self.bounds = Bounds(setup, informed=True, trusting=True, improving=False)
        self.tree = Tree(setup, self.bounds)
        self.pruning = Pruning() if setup.prune == "none" else Cycles(setup, self.tree)  # type: ignore[arg-type]
        self.starts = setup.start_column()
        self.has_actions = self.space.action_kind is not None
        self.no_action = 0 if setup.engine.compiled else None
        self.tracing = setup.record is not None
        self.recorder: Any = setup.record and Recorder(setup.record, setup.views)
        self.max_nodes = min(max_nodes, NEVER)
        self.lowest_unfit = self.bounds.endless  # the least g + h of a path too long to hold
        self.value = self.bounds.as_sum(0)  # the f of the node in hand
        self.node = NONE
        self.allowed = NEVER
        self.begun = self.tested = self.expanded = self.generated = self.peak = 0

    def advance(self, budget: int) -> int:
        tree = self.tree
        stop = self.tested + budget
        if not self.begun:
            self.begun = 1
            self.add_starts()
        while self.tested < stop:
            if self.node == NONE:
                tree.sweep()
                # 1. Of all the successors not held, take the one of lowest f.
                parent = tree.open.first()
                if parent == NONE:
                    return EXHAUSTED
                slot, self.value = tree.best_slot(parent)
                # 2. If memory is full, forget the worst leaf.
                if tree.held == self.max_nodes:
                    tree.leaves.latest[parent] = NONE
                    self.forget(tree.leaves.first())
                # 3. Make the successor, and test it.
                self.node = self.make(parent, slot)
                if self.space.is_goal(tree.states[self.node], tree.keys[self.node]):
                    return FOUND
            # 4. Note the f of each of its own successors.
            if not self.bounds.is_at_max_depth(tree.depths[self.node]):
                if self.expanded == self.allowed:
                    return SPENT
                self.expand(self.node)
            tree.rank(self.node)
            self.node = NONE
        return RUNNING

    def add_starts(self) -> None:
        for at in range(len(self.starts)):
            h = self.bounds.first_estimate(self.starts[at])
            if not self.bounds.refuses(0, h):
                self.tree.add_slot(ROOT, at, h)
        self.tree.rank(ROOT)

    def forget(self, node: int) -> None:
        if self.pruning.prunes:
            self.pruning.disown(node)  # type: ignore[attr-defined]
        if self.tracing:
            self.recorder.evicted(node, "forgotten")
        self.tree.forget(node)

    def make(self, parent: int, slot: int) -> int:
        tree, space = self.tree, self.space
        wanted = tree.slot_edges[slot]
        state, g, action = tree.states[parent], tree.costs[parent], self.no_action
        if parent == ROOT:
            state = self.starts[wanted]
        else:
            space.expand(state)
            for child, step, move in space.edges(tree.states[parent]):
                if wanted == 0:
                    state, g, action = child, space.total(g, step), move
                    break
                wanted -= 1
        node = tree.new_node()
        tree.states[node], tree.keys[node], tree.costs[node] = state, space.key(state), g
        tree.estimates[node] = self.bounds.floored(space.estimate(state)) if self.bounds.informed else 0
        tree.parents[node], tree.depths[node], tree.own_slots[node] = parent, tree.depths[parent] + 1, slot
        if self.has_actions:
            tree.actions[node] = action
        tree.slot_values[slot] = tree.endless
        tree.children[parent] += 1
        tree.rank(parent)
        self.tested += 1
        self.peak = max(self.peak, tree.held)
        if self.tracing:
            above = NONE if parent == ROOT else parent
            self.recorder.views.add(node, above, state, g, tree.estimates[node], action)
            self.recorder.queued(node, above, self.value, None)
            self.recorder.taken(node)
        return node

    def expand(self, node: int) -> None:
        tree, space, bounds = self.tree, self.space, self.bounds
        state, g, h = tree.states[node], tree.costs[node], tree.estimates[node]
        self.expanded += 1
        if self.tracing:
            self.recorder.expanding(node)
            self.recorder.finished(node)
        self.pruning.enter(node)
        space.expand(state)
        edge = -1
        for child, step, action in space.edges(state):
            edge += 1
            self.generated += 1
            if self.pruning.drops(space.key(child), 0, 0, 0):
                continue
            child_g, child_h = space.total(g, step), bounds.estimate(state, h, action, child)
            if bounds.refuses(child_g, child_h):
                continue
            value = max(self.value, child_g + child_h)
            if tree.depths[node] + 1 < self.max_nodes:
                tree.add_slot(node, edge, value)
            else:
                self.lowest_unfit = min(self.lowest_unfit, child_g + child_h)


class BoundedMemory(Procedure):
    loop: ForgetfulLoop

    def __init__(self, setup: Setup, max_nodes: int):
        super().__init__(setup)
        if setup.every:
            raise ProblemError(
                "SMAStar forgets what it has found, so it gives one path; for all, use IDAStar()"
            )
        self.loop = ForgetfulLoop(setup, max_nodes)
        self.run = setup.engine.sliced(self.loop.advance)

    def advance(self, budget: int) -> int:
        return self.run(budget)

    def stats(self, seconds: float) -> Stats:
        loop = self.loop
        return Stats(
            loop.tested, loop.expanded, loop.generated, 0, loop.peak, seconds, self.setup.engine.compiled
        )

    def solution(self) -> Route:
        return self.loop.tree.route(self.loop.node)

    def bound(self) -> Cost:
        return min(self.loop.value, self.loop.lowest_unfit)

    def cut_by(self) -> str | None:
        return self.loop.bounds.cut_by()

    def threw_away(self) -> bool:
        return bool(self.loop.lowest_unfit < self.loop.bounds.endless)

    def closest(self, heuristic: Callable[[Any], Any] | None) -> Callable[[], Node] | Node | None:
        """Only the nodes that are still held are considered."""
        tree = self.loop.tree
        held = (node for node in range(len(tree.depths)) if tree.depths[node] >= 0)
        node = min(held, key=tree.estimates.__getitem__, default=None)
        return None if node is None else node_later(self.setup.space, tree.route(node))
