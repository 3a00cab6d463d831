"""The general search: take a node from the agenda, test it, add its successors."""

from typing import Any

from rumbo.core.status import EXHAUSTED, FOUND, RUNNING, SPENT
from rumbo.core.types import Cost, Key, State
from rumbo.engine.engine import NEVER
from rumbo.engine.parts import Part
from rumbo.paths.best_first.agendas import Agenda
from rumbo.paths.best_first.nodes import NONE, REPLACED, TAKEN, Nodes
from rumbo.paths.best_first.prefetching import Prefetcher
from rumbo.paths.best_first.pruning import Pruning
from rumbo.paths.run.bounds import Bounds
from rumbo.paths.run.observers import AgendaObserver
from rumbo.paths.run.setup import Setup


class AgendaLoop(Part):
    """A node is a path from a start. `agenda` says which comes next, and `pruning` and `bounds` which are kept.

    The observer and the prefetcher change nothing in the search, so a first reading can skip their lines.
    """

    def __init__(self, setup: Setup, bounds: Bounds, nodes: Nodes, pruning: Pruning, agenda: Agenda):
        self.space, self.bounds, self.nodes = setup.space, bounds, nodes
        self.pruning, self.agenda = pruning, agenda
        self.observer = AgendaObserver(setup, bounds, nodes, pruning, agenda)
        self.prefetcher = Prefetcher(setup, bounds, nodes, pruning, agenda)
        self.starts = setup.start_column()
        self.no_action = 0 if setup.engine.compiled else None
        self.tests_goal = setup.goal_test != "never"
        self.begun = 0  # whether the starts have been added
        self.begins_itself = True  # or else `add_starts` is called from outside
        self.node = NONE  # the node that has been taken and tested, but not yet expanded
        self.last = NONE  # the last node taken
        self.allowed = NEVER  # the number of expansions at which to give SPENT
        self.tested = self.expanded = self.generated = self.peak_agenda = 0

    def advance(self, budget: int) -> int:
        """Take up to `budget` nodes. After FOUND, `node` is the goal, and the search can go on."""
        space, nodes = self.space, self.nodes
        self.tidy()
        if self.begins_itself and not self.begun:
            self.add_starts()
        stop = self.tested + budget
        while (self.tested < stop or self.node != NONE) and not self.must_tidy():
            if self.node == NONE:
                # 1. Take the next node. With none left, there is no solution.
                self.node = self.take()
                if self.node == NONE:
                    return EXHAUSTED
                # 2. If it is a goal, its path is a solution.
                if self.tests_goal and space.is_goal(nodes.states[self.node], nodes.keys[self.node]):
                    return FOUND
            # 3. Otherwise its successors join the agenda.
            if not self.bounds.is_at_max_depth(nodes.depth(self.node)):
                if self.expanded == self.allowed:
                    return SPENT
                self.expand(self.node)
            self.node = NONE
        return RUNNING

    def take(self) -> int:
        """The next node that is still worth taking, or NONE."""
        nodes = self.nodes
        while nodes.waiting > 0:
            node = self.agenda.take()
            if self.agenda.may_end and node == NONE:
                break
            if not nodes.is_waiting(node):  # it was replaced or discarded while it waited
                continue
            if self.bounds.improving and self.bounds.is_beaten(nodes.costs[node], nodes.estimate(node)):
                nodes.evict(node, REPLACED, "no better")
                continue
            nodes.withdraw(node, TAKEN)
            self.tested += 1
            self.last = node
            self.observer.taken(node)
            return node
        return NONE

    def expand(self, node: int) -> None:
        """Extend the node's path by each of its moves."""
        space, nodes = self.space, self.nodes
        state, g, h = nodes.states[node], nodes.costs[node], nodes.estimate(node)
        child_depth = nodes.depth(node) + 1
        self.expanded += 1
        self.observer.expanding(node)
        self.pruning.enter(node)
        space.expand(state)
        self.prefetcher.prefetch(state, h)
        parent_key = self.prefetcher.parent_key(node)
        for child, step, action in space.edges(state):
            self.generated += 1
            key = space.key(child)
            self.observer.generated(node, key, step)
            if not self.prefetcher.is_step_back(key, parent_key):
                self.offer(node, state, h, child, key, space.total(g, step), child_depth, action)
        self.observer.finished(node)
        self.settle()

    def offer(
        self, node: int, state: State, h: Cost, child: State, key: Key, g: Cost, depth: int, action: Any
    ) -> None:
        """Add the path that goes on from the node to `child`, at a cost of `g` in all, unless pruning drops it."""
        new = len(self.nodes)
        self.pruning.look_at(child)
        if self.pruning.drops(key, g, depth, new):
            self.observer.pruned(node, child, g, action)
        else:
            self.add(new, node, child, key, g, self.bounds.estimate(state, h, action, child), depth, action)

    def add_starts(self) -> None:
        self.begun = 1
        for start in self.starts:
            new, key, g = len(self.nodes), self.space.key(start), self.space.start_cost(start)
            self.pruning.look_at(start)
            if not self.pruning.drops(key, g, 0, new):
                self.add(new, NONE, start, key, g, self.bounds.first_estimate(start), 0, self.no_action)
        self.settle()

    def add(
        self, node: int, parent: int, state: State, key: Key, g: Cost, h: Cost, depth: int, action: Any
    ) -> None:
        """Put a new node on the agenda, unless it is a dead end or beyond a bound."""
        if self.bounds.refuses(g, h):
            self.pruning.release(key, node)
            self.observer.out_of_bounds(parent, state, g, h, action)
            return
        self.pruning.keep(key, g, depth, node)
        self.nodes.add(node, parent, state, key, g, h, depth, action)
        self.observer.created(node, parent, state, g, h, action)
        self.agenda.add(node, g, h)
        self.observer.queued(node, parent)

    def settle(self) -> None:
        """Tell the agenda that a batch of siblings is complete."""
        self.agenda.settle()
        if self.nodes.waiting > self.peak_agenda:
            self.peak_agenda = self.nodes.waiting

    def must_tidy(self) -> bool:
        """Whether to end the slice, so that the next one can begin with `tidy`."""
        return self.pruning.crowded()

    def tidy(self) -> None:
        self.pruning.tidy()

    def restart(self, start: Any) -> None:
        """Begin on another query, with the memory of the last."""
        self.forget_nodes()
        self.starts[0] = start
        self.tested = self.expanded = self.generated = self.peak_agenda = 0

    def forget_nodes(self) -> None:
        """The search will begin again from its starts, and go on counting."""
        self.pruning.clear()
        self.agenda.clear()
        self.nodes.clear()
        self.node = self.last = NONE
        self.begun = 0
