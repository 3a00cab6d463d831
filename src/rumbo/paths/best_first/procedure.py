"""A strategy that runs the agenda loop, and what its run proves."""

import math
from collections.abc import Callable
from typing import Any

from rumbo.core.errors import ProblemError
from rumbo.core.status import EXHAUSTED, FOUND, RUNNING, Stats
from rumbo.core.types import Cost
from rumbo.paths.best_first.agendas import Agenda, GoalsFirst
from rumbo.paths.best_first.loop import AgendaLoop
from rumbo.paths.best_first.nodes import NONE, Nodes
from rumbo.paths.best_first.pruning import ClosedPaths, choose_pruning
from rumbo.paths.node import Node
from rumbo.paths.run.bounds import Bounds
from rumbo.paths.run.procedure import Procedure, node_at, node_later
from rumbo.paths.run.setup import Setup
from rumbo.paths.space.base import Route

# A blind strategy calls the heuristic only if `closest` is asked for, and then for at most this many nodes.
_MOST_ESTIMATED_LATE = 200_000
_FEW_STARTS = 500


def build_loop(
    setup: Setup,
    make_agenda: Callable[[Nodes], Agenda],
    *,
    informed: bool = False,
    trusting: bool = False,
    by_cost: bool = False,
    improving: bool = False,
    reopens: bool = True,
    deferred: bool = False,
    loop_kind: Callable[..., AgendaLoop] = AgendaLoop,
) -> AgendaLoop:
    """Assemble the loop from its parts.

    `Bounds` explains `informed`, `trusting` and `improving`. With `by_cost`, a cheaper path to a state
    replaces the one that is known, unless that has been taken and the loop never `reopens` a state. With `deferred`, a
    node is estimated when it is taken, and not when it is made.
    """
    kind = Bounds
    if deferred:
        from rumbo.paths.best_first import guidance

        kind = guidance.DeferredBounds
    bounds = kind(setup, informed, trusting, improving)
    nodes = Nodes(setup, bounds)
    agenda = make_agenda(nodes)
    pruning = choose_pruning(setup, nodes, bounds, by_cost, reopens)
    if setup.goal_test == "generated":
        if setup.every or improving:
            raise ProblemError(
                'goal_test="generated" stops at the first goal, so it finds no further solutions'
            )
        agenda = GoalsFirst(setup, nodes, agenda)
    if deferred:
        return guidance.deferring_loop(setup, bounds, nodes, pruning, agenda)
    return loop_kind(setup, bounds, nodes, pruning, agenda)


class AgendaProcedure(Procedure):
    """Runs the agenda loop. `proof` says which lower bound holds for the solutions still to come.

    - "order": nodes are taken by g + h, so none costs less than g + h of the last node taken.
    - "steps": nodes are taken by depth, so the same holds if all steps cost the same.
    - "scan": none costs less than the lowest g + h on the agenda, which must be looked for.
    - None: only the estimates of the starts give a bound.
    """

    loop: AgendaLoop

    def __init__(self, setup: Setup, loop: AgendaLoop, proof: str | None = None):
        super().__init__(setup)
        self.loop, self.proof = loop, proof
        self.goes_on = loop.bounds.improving
        if proof == "scan":
            loop.nodes.has_marks = True  # the scan finds the waiting nodes by their marks
        if proof == "steps" and not setup.space.even:
            loop.observer.watch_steps()
        # Adding the starts is a third of the loop's text, so a few of them are not worth compiling that for.
        loop.begins_itself = not setup.space.runs_unwoven or len(loop.starts) > _FEW_STARTS
        self.run = setup.engine.sliced(loop.advance)
        self.signal = RUNNING

    def advance(self, budget: int) -> int:
        loop = self.loop
        if not loop.begun and not loop.begins_itself:
            loop.add_starts()
        if self.signal == FOUND:
            self.pass_solution()
        self.signal = self.run(budget)
        return self.signal

    def pass_solution(self) -> None:
        """Get ready to go on from the goal that was just found."""
        loop = self.loop
        if self.goes_on:
            loop.bounds.beat(loop.nodes.costs[loop.node])
        if self.goes_on or (self.setup.space.one_goal and loop.pruning.prunes):
            loop.node = NONE  # nothing that is wanted lies beyond this goal

    def stats(self, seconds: float) -> Stats:
        loop = self.loop
        counts = loop.tested, loop.expanded, loop.generated, loop.pruning.reopened, loop.peak_agenda
        return Stats(*counts, seconds, self.setup.engine.compiled)

    def solution(self) -> Route:
        return self.loop.nodes.route(self.loop.node)

    def bound(self) -> Cost:
        pruning = self.loop.pruning
        if isinstance(pruning, ClosedPaths):
            return max(self.floor(), min(self.agenda_bound(), pruning.lowest_refused))
        return self.agenda_bound()

    def agenda_bound(self) -> Cost:
        """No solution that extends a node of the agenda costs less."""
        loop, nodes, node = self.loop, self.loop.nodes, self.loop.last
        floor = loop.bounds.floor()
        if self.signal == EXHAUSTED and not nodes.discarded:
            return math.inf
        if node == NONE or self.proof is None or (self.proof == "steps" and loop.observer.step_sizes > 1):
            return floor
        if self.proof == "scan":
            node = self.setup.engine.weave(nodes.lowest_waiting)(node)
            return max(floor, nodes.costs[node] + nodes.estimate(node))
        fewest_steps = self.proof == "steps" and self.setup.space.even
        if self.setup.goal_test == "generated" and self.signal == FOUND and not fewest_steps:
            # The goal was taken out of turn, so its parent is the last node that was taken in order.
            node = nodes.parents[node]
        return floor if node == NONE else max(floor, nodes.costs[node] + nodes.estimate(node))

    def cut_by(self) -> str | None:
        return self.loop.bounds.cut_by()

    def threw_away(self) -> bool:
        loop = self.loop
        if isinstance(loop.pruning, ClosedPaths) and loop.bounds.too_dear:
            return bool(loop.pruning.lowest_refused < loop.bounds.endless)
        return bool(loop.nodes.discarded)

    def closest(self, heuristic: Callable[[Any], Any] | None) -> Callable[[], Node] | Node | None:
        nodes, space, count = self.loop.nodes, self.setup.space, len(self.loop.nodes)
        if count == 0:
            return None
        if nodes.informed or heuristic is None:
            return node_later(space, nodes.route(max(nodes.closest, 0)))
        if count > _MOST_ESTIMATED_LATE:
            return None

        open_space = space.reader()

        def estimate_late() -> Node:
            space = open_space()
            h, number = min(
                (heuristic(space.decode(state)), at) for at, state in enumerate(nodes.states[:count])
            )
            node = node_at(space, nodes.route(number))
            node.h = h
            return node

        return estimate_late
