"""Bellman and Ford's algorithm: the agenda loop with a queue, in which a cheaper path reopens a state."""

import math
from typing import Any

from rumbo.core.errors import ProblemError, brief
from rumbo.core.numbers import ROUNDING
from rumbo.core.status import EXHAUSTED, FOUND, RUNNING
from rumbo.core.text import number
from rumbo.core.types import Cost, Key, State
from rumbo.engine.parts import compiles_to
from rumbo.paths.best_first.agendas import Queue
from rumbo.paths.best_first.loop import AgendaLoop
from rumbo.paths.best_first.nodes import DISCARDED, NONE, REPLACED, TAKEN, WAITING, Nodes
from rumbo.paths.best_first.prefetching import Prefetcher
from rumbo.paths.best_first.procedure import AgendaProcedure
from rumbo.paths.best_first.pruning import Paths
from rumbo.paths.run.bounds import Bounds
from rumbo.paths.run.setup import Setup
from rumbo.paths.space.base import Route

_MOST_LISTED = 1000  # states of a cycle, in an error
_AHEAD = 4  # nodes of the queue, for each stage of prefetching


@compiles_to("abs({0})")
def _float_size(cost: Any) -> float:
    """The size of a cost that may have been rounded, and 0 for an exact one."""
    return abs(cost) if type(cost) is float else 0.0


class Subtrees(Paths):
    """When a cheaper path reaches a state, all the paths that go through the old one are withdrawn.

    This is Tarjan's subtree disassembly. It spares the work of extending paths that are sure to be replaced. It
    also finds a negative cycle as soon as a path closes one, since the new path is then among those withdrawn.
    Such a path is unbounded, as are all its extensions. They replace any other path, and so show what the
    cycle leads to.
    """

    def __init__(self, setup: Setup, nodes: Nodes, bounds: Bounds):
        super().__init__(setup, nodes, bounds, by_cost=True)
        column = setup.engine.column
        self.first_children = column("i4")  # A node's children are numbered one after another.
        self.unbounded = column("u1")
        self.stack = column("i4")
        self.parent = NONE  # the node being expanded
        self.parent_is_unbounded = 0
        self.first_unbounded = NONE
        self.rounds = not setup.engine.compiled or setup.space.cost_kind == "f8"
        self.largest = 0.0  # the greatest size of a float cost so far

    def enter(self, node: int) -> None:
        self.parent, self.parent_is_unbounded = node, self.unbounded[node]
        self.first_children[node] = len(self.nodes)
        if self.rounds:
            self.largest = max(self.largest, _float_size(self.nodes.costs[node]))

    def drops(self, key: Key, g: Cost, depth: int, fresh: int) -> bool:
        rival = self.index.claim(key, fresh)
        self.rival = rival
        if rival == fresh:
            return False
        if self.first_unbounded != NONE and (self.unbounded[rival] or self.parent_is_unbounded):
            return self.unbounded[rival] != 0
        gain = self.nodes.costs[rival] - g
        if gain > 0:
            return self.rounds and gain <= ROUNDING * self.largest and self.closes_free_cycle(rival, gain)
        # A withdrawn path must be made again, even if rounding has swallowed its gain.
        return gain < 0 or self.nodes.marks[rival] != DISCARDED

    def closes_free_cycle(self, rival: int, gain: Cost) -> bool:
        """Whether the new path returns to the rival by a cycle that is negative only through rounding."""
        node, largest = self.parent, _float_size(self.nodes.costs[rival])
        while node > rival:
            largest = max(largest, _float_size(self.nodes.costs[node]))
            node = self.nodes.parents[node]
        return node == rival and gain <= ROUNDING * largest

    def keep(self, key: Key, g: Cost, depth: int, fresh: int) -> None:
        self.first_children.append(NONE)
        self.unbounded.append(self.parent_is_unbounded)
        if self.rival != fresh:
            self.index.move(key, fresh)
            if self.nodes.marks[self.rival] == TAKEN:
                self.reopened += 1
            if self.withdraw_subtree(self.rival):
                self.unbounded[fresh] = 1
                if self.first_unbounded == NONE:
                    self.first_unbounded = fresh

    def withdraw_subtree(self, root: int) -> bool:
        """Returns whether the node being expanded was in it."""
        nodes, closes_cycle = self.nodes, False
        self.stack.append(root)
        while self.stack:
            node = self.stack.pop()
            mark = REPLACED if node == root else DISCARDED
            if nodes.marks[node] == WAITING:
                nodes.evict(node, mark, "replaced")
            elif nodes.marks[node] == TAKEN:
                nodes.marks[node] = mark
                closes_cycle = closes_cycle or node == self.parent
                child = self.first_children[node]
                while child != NONE and child < len(nodes) and nodes.parents[child] == node:
                    if not self.unbounded[child]:
                        self.stack.append(child)
                    child += 1
        return closes_cycle


class QueuePrefetcher(Prefetcher):
    """A queue shows exactly which nodes come next, so all that they will read from a stored graph is fetched early.

    On a random graph of a million edges, that takes a quarter off the time.
    """

    pruning: Subtrees

    def prefetch(self, state: State, h: Cost) -> None:
        nodes, soon = self.nodes, self.agenda.upcoming(_AHEAD)
        if soon + 3 * _AHEAD < len(nodes):
            self.space.prefetch_edges(nodes.states[soon + 3 * _AHEAD], nodes.states[soon + 2 * _AHEAD])
            self.prefetch_children(nodes.states[soon + _AHEAD])
            for child, _, _ in self.space.edges(nodes.states[soon]):
                rival = self.pruning.index.get(child)
                nodes.costs.prefetch(rival)
                nodes.marks.prefetch(rival)


class LabelCorrecting(AgendaProcedure):
    """Any path may yet be undercut, so the cheapest goal is given only when the agenda is empty."""

    def __init__(self, setup: Setup):
        _require_plain_search(setup)
        bounds = Bounds(setup, informed=False, trusting=False, improving=False)
        nodes = Nodes(setup, bounds)
        self.subtrees = Subtrees(setup, nodes, bounds)
        loop = AgendaLoop(setup, bounds, nodes, self.subtrees, Queue())
        if setup.engine.compiled and setup.space.stores_edges:
            loop.prefetcher = QueuePrefetcher(setup, bounds, nodes, self.subtrees, loop.agenda)
        super().__init__(setup, loop)
        self.best = NONE
        self.is_over = False

    def advance(self, budget: int) -> int:
        loop = self.loop
        if self.is_over:
            return EXHAUSTED
        if not loop.begun and not loop.begins_itself:
            loop.add_starts()
        stop = loop.tested + budget
        while (signal := self.run(stop - loop.tested)) == FOUND:
            if self.subtrees.unbounded[loop.node]:
                raise self.cycle_error(loop.node, "on the way to a goal")
            if self.best == NONE or loop.nodes.costs[loop.node] < loop.nodes.costs[self.best]:
                self.best = loop.node
        if not loop.tests_goal and self.subtrees.first_unbounded != NONE:
            raise self.cycle_error(self.subtrees.first_unbounded, "within reach")
        self.is_over = signal == EXHAUSTED
        self.signal = signal if self.is_over else RUNNING
        return FOUND if self.is_over and self.best != NONE else signal

    def cycle_error(self, node: int, where: str) -> ProblemError:
        """The error for the cycle that made this node unbounded."""
        nodes, space = self.loop.nodes, self.setup.space
        while self.subtrees.unbounded[nodes.parents[node]]:
            node = nodes.parents[node]
        length, first = 2, nodes.parents[node]
        while nodes.keys[first] != nodes.keys[node]:
            length, first = length + 1, nodes.parents[first]
        route = space.narrate(nodes.route(node))
        cycle = route.states[-length:]
        if self.is_backward:
            cycle.reverse()
        listed = " → ".join([*map(brief, cycle[:_MOST_LISTED]), *(["…"] if length > _MOST_LISTED else [])])
        cost = number(route.costs[-1] - route.costs[-length])
        error = ProblemError(f"a negative cycle lies {where}, so no path is cheapest: {listed} costs {cost}")
        error.cycle = cycle  # type: ignore[attr-defined]
        return error

    @property
    def is_backward(self) -> bool:
        return bool(getattr(self.setup.space, "backward", False))

    def solution(self) -> Route:
        return self.loop.nodes.route(self.best)

    def bound(self) -> Cost:
        return math.inf if self.is_over else 0


def _require_plain_search(setup: Setup) -> None:
    if setup.every:
        raise ProblemError("BellmanFord() finds one cheapest path; BritishMuseum() lists every solution")
    refused = {
        "max_depth": setup.max_depth is not None,
        "max_cost": setup.max_cost is not None,
        "budget": setup.budget is not None,
        f'prune="{setup.prune}"': setup.prune != "paths",
        'goal_test="generated"': setup.goal_test == "generated",
    }
    for option, is_given in refused.items():
        if is_given:
            raise ProblemError(
                f"BellmanFord() must see every cheaper path to a state, so it cannot honour {option}"
            )
