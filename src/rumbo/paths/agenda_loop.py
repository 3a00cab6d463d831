"""The general search: take a node from the agenda, test it, add its successors."""

from typing import Any

from rumbo.core.engine import NEVER
from rumbo.core.parts import Part
from rumbo.core.status import EXHAUSTED, FOUND, RUNNING, SPENT
from rumbo.paths.agendas import Agenda
from rumbo.paths.bounds import Bounds
from rumbo.paths.nodes import NONE, REPLACED, TAKEN, Nodes
from rumbo.paths.pruning import Pruning
from rumbo.paths.setup import Setup

_AHEAD = 4


class AgendaLoop(Part):
    def __init__(self, setup: Setup, bounds: Bounds, nodes: Nodes, pruning: Pruning, agenda: Agenda):
        space, engine = setup.space, setup.engine
        self.space, self.bounds, self.nodes, self.pruning, self.agenda = space, bounds, nodes, pruning, agenda
        self.starts = setup.start_column()
        self.no_action = 0 if engine.compiled else None
        self.has_views = setup.needs_views
        self.views: Any = setup.views if setup.needs_views else None
        # Both spare compiled code a miss of the cache, and neither changes what is kept.
        self.prefetches = engine.compiled and space.cheap_edges and pruning.indexed
        self.skips_parent = engine.compiled and space.undoable and pruning.prunes
        self.foreseen = NONE
        self.tests_goal = setup.goal_test != "never"
        self.logging = False  # every edge seen, in `log`
        self.log: Any = None
        self.watches_steps = False  # to learn whether fewest steps means lowest cost
        self.last_step = -1.0 if space.cost_kind in ("f4", "f8") else -1
        self.step_sizes = 0
        self.begun = 0
        self.node = NONE  # taken and tested, but not yet expanded
        self.last = NONE  # the last node taken
        self.allowed = NEVER
        self.tested = self.expanded = self.generated = self.peak_agenda = 0

    def advance(self, budget: int) -> int:
        """Take up to `budget` nodes. After FOUND, `node` is the goal, and the search can go on."""
        self.pruning.tidy()
        self.add_starts()
        stop = self.tested + budget
        while (self.tested < stop or self.node != NONE) and not self.pruning.crowded():
            if self.node == NONE:
                # 1. Take the next node. With none left, there is no solution.
                self.node = self.take()
                if self.node == NONE:
                    return EXHAUSTED
                # 2. If it is a goal, its path is a solution.
                if self.tests_goal and self.space.is_goal(
                    self.nodes.states[self.node], self.nodes.keys[self.node]
                ):
                    return FOUND
            # 3. Otherwise its successors join the agenda.
            if not self.bounds.is_at_max_depth(self.nodes.depth(self.node)):
                if self.expanded == self.allowed:
                    return SPENT
                self.expand(self.node)
            self.node = NONE
        return RUNNING

    def restart(self, start: Any) -> None:
        """Begin on another query, with the memory of the last."""
        self.pruning.clear()
        self.agenda.clear()
        self.nodes.clear()
        self.starts[0] = start
        self.node = self.last = NONE
        self.begun = self.tested = self.expanded = self.generated = self.peak_agenda = 0

    def take(self) -> int:
        nodes = self.nodes
        while nodes.waiting > 0:
            node = self.agenda.take()
            if self.agenda.may_end and node == NONE:
                break
            if not nodes.is_waiting(node):
                continue
            if self.bounds.improving and self.bounds.is_beaten(nodes.costs[node], nodes.estimate(node)):
                nodes.evict(node, REPLACED, "no better")
                continue
            nodes.withdraw(node, TAKEN)
            self.tested += 1
            self.last = node
            if nodes.tracing:
                nodes.recorder.taken(node)
            return node
        return NONE

    def expand(self, node: int) -> None:
        space, nodes = self.space, self.nodes
        state, g, h, depth = nodes.states[node], nodes.costs[node], nodes.estimate(node), nodes.depth(node)
        self.expanded += 1
        if nodes.tracing:
            nodes.recorder.expanding(node)
        self.pruning.enter(node)
        space.expand(state)
        if self.prefetches:
            self.prefetch(state, h)
        if self.skips_parent:
            came_from = nodes.keys[node if nodes.parents[node] == NONE else nodes.parents[node]]
        for child, step, action in space.edges(state):
            self.generated += 1
            if self.watches_steps and step != self.last_step:
                self.last_step = step
                self.step_sizes += 1
            key = space.key(child)
            if self.logging:
                self.log.add(node, key, step)
            if not (self.skips_parent and key == came_from):
                self.offer(node, state, h, child, key, space.total(g, step), depth + 1, action, False)
        if nodes.tracing:
            nodes.recorder.finished(node)
        self.settle()

    def prefetch(self, state: Any, h: Any) -> None:
        """Start the looks at the index for this node, and for those likely to be taken after it."""
        space = self.space
        for child, _, action in space.edges(state):
            self.pruning.prefetch(space.key(child))
            if (
                space.cheap_estimates
                and self.bounds.informed
                and space.estimate_after(state, h, action, child) < h
            ):
                self.prefetch_children(child)
        if space.looks_ahead and self.nodes.waiting > 0:
            for key in space.foresee(self.nodes.states[self.agenda.upcoming(0)]):
                self.pruning.prefetch(key)
        if space.cheap_estimates and self.nodes.waiting > _AHEAD:
            upcoming = self.agenda.upcoming(_AHEAD)
            if upcoming != self.foreseen:
                self.foreseen = upcoming
                self.prefetch_children(self.nodes.states[upcoming])

    def prefetch_children(self, state: Any) -> None:
        for child, _, _ in self.space.edges(state):
            self.pruning.prefetch(self.space.key(child))

    def offer(
        self,
        parent: int,
        state: Any,
        h: Any,
        child: Any,
        key: Any,
        g: Any,
        depth: int,
        action: Any,
        root: bool,
    ) -> None:
        """Add a path to the agenda, unless pruning or a bound drops it."""
        nodes, bounds = self.nodes, self.bounds
        node = len(nodes)
        if self.pruning.drops(key, g, depth, node):
            if nodes.tracing:
                nodes.recorder.refused(parent, child, g, None, action, self.pruning.why)
            return
        child_h = bounds.first_estimate(child) if root else bounds.estimate(state, h, action, child)
        if bounds.refuses(g, child_h):
            self.pruning.release(key, node)
            if nodes.tracing:
                nodes.recorder.refused(parent, child, g, child_h, action, bounds.why(g, child_h))
            return
        self.pruning.keep(key, g, depth, node)
        nodes.add(parent, child, key, g, child_h, depth, action, node)
        if self.has_views:
            self.views.add(node, parent, child, g, child_h, action)
        self.agenda.add(node, g, child_h)
        if nodes.tracing:
            value, rank = self.agenda.place(node)
            nodes.recorder.queued(node, parent, value, rank)

    def add_starts(self) -> None:
        if self.begun:
            return
        self.begun = 1
        for start in self.starts:
            self.offer(NONE, start, 0, start, self.space.key(start), 0, 0, self.no_action, True)
        self.settle()

    def settle(self) -> None:
        self.agenda.settle()
        if self.nodes.waiting > self.peak_agenda:
            self.peak_agenda = self.nodes.waiting
