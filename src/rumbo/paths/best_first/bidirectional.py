"""Uniform cost from both ends: two agenda loops that take turns, and watch for each other's states."""

import math
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from rumbo.core.errors import ProblemError
from rumbo.core.status import EXHAUSTED, FOUND, RUNNING, Stats
from rumbo.core.types import Cost
from rumbo.engine.engine import NEVER
from rumbo.engine.parts import Part
from rumbo.paths.best_first.agendas import Ranked
from rumbo.paths.best_first.loop import AgendaLoop
from rumbo.paths.best_first.nodes import NONE, Nodes
from rumbo.paths.best_first.procedure import AgendaProcedure, build_loop
from rumbo.paths.best_first.ranking import Ranking
from rumbo.paths.node import Node
from rumbo.paths.run.procedure import Procedure
from rumbo.paths.run.setup import Setup
from rumbo.paths.space.base import Route
from rumbo.paths.space.cost_form import plain_cost
from rumbo.paths.space.function_space import FunctionSpace
from rumbo.paths.space.retrace import retrace

# A side's turn lasts for a sixteenth of the nodes taken so far, so turns are few and the sides stay even.
_TURN = 16


class Meeting(Part):
    """The cheapest meeting that one side has found: its own node is `here`, and the other side's `there`."""

    def __init__(self, endless: Any):
        self.cost = endless
        self.here = self.there = NONE


class Approach(Ranked):
    """One side's agenda. It ends when no two waiting nodes could join into a cheaper path."""

    may_end = True

    def __init__(self, setup: Setup, nodes: Nodes):
        super().__init__(setup, Ranking(setup, nodes, "g"))
        self.nodes = nodes

    def face(self, own: AgendaLoop, other: AgendaLoop) -> None:
        self.bounds, self.met = own.bounds, Meeting(own.bounds.endless)
        self.other = other

    def add(self, node: int, g: Cost, h: Cost) -> None:
        super().add(node, g, h)
        theirs, pruning = self.other.nodes, self.other.pruning
        there = pruning.index.get(self.nodes.keys[node])  # type: ignore[attr-defined]
        while there != NONE:
            cost = g + theirs.costs[there]
            too_long = self.bounds.is_at_max_depth(self.nodes.depth(node) + theirs.depth(there) - 1)
            if not too_long and not self.bounds.is_too_dear(cost, 0) and cost < self.cheapest():
                self.met.cost, self.met.here, self.met.there = cost, node, there
            there = pruning.earlier[there] if pruning.chained else NONE  # type: ignore[attr-defined]

    def cheapest(self) -> Any:
        return min(self.met.cost, self.other.agenda.met.cost)  # type: ignore[attr-defined]

    def take(self) -> int:
        if self.other.nodes.waiting == 0 or self.lowest_join() >= self.cheapest():
            return NONE
        return self.queue.pop()

    def lowest_join(self) -> Any:
        return self.queue.lowest() + self.other.agenda.lowest_waiting()  # type: ignore[attr-defined]

    def lowest_waiting(self) -> Any:
        """The lowest g on this side. A node that was replaced must not keep the other side going."""
        while not self.nodes.is_waiting(self.queue.peek()):
            self.queue.pop()
        return self.queue.lowest()


class BothEnds(Procedure):
    def __init__(self, setup: Setup):
        super().__init__(setup)
        if setup.every:
            raise ProblemError(
                "Bidirectional() finds one cheapest path; for every solution, name no strategy"
            )
        if setup.budget is not None or setup.space.resource_count:
            raise ProblemError(
                "Bidirectional() cannot honour budget= or resources=; use UniformCost() or AStar()"
            )
        forward = replace(setup, prune="paths", goal_test="never")
        backward = replace(forward, space=setup.space.backwards())
        self.loop, self.back = self.loops = [self._side(forward), self._side(backward)]
        self.agendas: list[Any] = [loop.agenda for loop in self.loops]
        for own, other in (self.loops, self.loops[::-1]):
            own.agenda.face(own, other)  # type: ignore[attr-defined]
        if self.back.nodes.tracing:
            self.back.nodes.recorder.backward = True
        self.runs = [setup.engine.sliced(loop.advance) for loop in self.loops]
        self.side = self.turn_ends = 0
        self.allowed = NEVER
        self.peak = 0
        self.signal = RUNNING

    def __del__(self) -> None:
        # The sides refer to each other, and gigabytes should not wait for the collector.
        for agenda in getattr(self, "agendas", ()):
            agenda.other = None

    @staticmethod
    def _side(setup: Setup) -> AgendaLoop:
        return build_loop(setup, lambda nodes: Approach(setup, nodes), by_cost=True)

    @property
    def steps(self) -> int:
        return self.loop.tested + self.back.tested

    def allow(self, expanded: int) -> None:
        self.allowed = expanded

    def advance(self, budget: int) -> int:
        if self.signal in (FOUND, EXHAUSTED):
            self.signal = EXHAUSTED
            return EXHAUSTED
        if not self.back.begun:
            for run in self.runs:
                run(0)
        stop, self.signal = self.steps + budget, RUNNING
        while self.signal == RUNNING and (before := self.steps) < stop:
            if before >= self.turn_ends and self.loops[self.side].node == NONE:
                sizes = [(loop.nodes.waiting, loop.tested) for loop in self.loops]
                self.side, self.turn_ends = sizes.index(min(sizes)), before + 1 + before // _TURN
                self.peak = max(self.peak, self._waiting())
            own, other = self.loops[self.side], self.loops[1 - self.side]
            own.allowed = min(NEVER, self.allowed - other.expanded)
            self.signal = self.runs[self.side](max(0, min(stop, self.turn_ends) - before))
            if self.steps == before:
                break
        if self.signal == EXHAUSTED and any(agenda.met.here != NONE for agenda in self.agendas):
            self.signal = FOUND
        return self.signal

    def _waiting(self) -> int:
        return sum(loop.nodes.waiting for loop in self.loops)

    def stats(self, seconds: float) -> Stats:
        counts = (sum(getattr(loop, name) for loop in self.loops) for name in ("expanded", "generated"))
        reopened = sum(loop.pruning.reopened for loop in self.loops)
        peak = max(self.peak, self._waiting())
        return Stats(self.steps, *counts, reopened, peak, seconds, self.setup.engine.compiled)  # type: ignore[arg-type, call-arg]

    def narrated(self) -> Route:
        ahead, behind = (agenda.met for agenda in self.agendas)
        ends = (ahead.here, ahead.there) if ahead.cost < behind.cost else (behind.there, behind.here)
        first, last = (
            loop.space.narrate(loop.nodes.route(end)) for loop, end in zip(self.loops, ends, strict=True)
        )
        plain = FunctionSpace(self.setup.problem)
        costs = [plain_cost(cost) for cost in last.costs]
        legs = [(last.states[at], costs[at + 1] - costs[at], 0) for at in range(len(costs) - 2, -1, -1)]
        rest = retrace(plain, first.states[-1], legs, slack=costs[-1])
        joined = [first.costs[-1] + cost for cost in rest.costs[1:]]
        states = first.states + rest.states[1:]
        return Route(states, first.actions + rest.actions, first.costs + joined, [0] * len(states))

    def bound(self) -> Cost:
        if self.signal in (FOUND, EXHAUSTED):
            return math.inf
        taken = sum(loop.nodes.costs[loop.last] for loop in self.loops if loop.last != NONE)
        return min(taken, *(agenda.met.cost for agenda in self.agendas))

    def cut_by(self) -> str | None:
        return self.loop.bounds.cut_by() or self.back.bounds.cut_by()

    def closest(self, heuristic: Callable[[Any], Any] | None) -> Callable[[], Node] | Node | None:
        return AgendaProcedure.closest(self, heuristic)  # type: ignore[arg-type]
