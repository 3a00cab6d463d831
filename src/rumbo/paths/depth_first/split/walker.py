"""A worker's side of a split search: the ordinary depth-first loop, set down on one branch after another."""

from collections.abc import Callable
from copy import copy
from dataclasses import dataclass
from itertools import compress, count
from operator import is_not, ne
from time import perf_counter
from typing import Any

from rumbo.core.errors import ProblemError
from rumbo.core.status import EXHAUSTED, FOUND, SPENT
from rumbo.engine.engine import INTERPRETED, compiled_engine
from rumbo.engine.job import Outgrown
from rumbo.engine.parts import Part
from rumbo.paths.depth_first.loop import BARREN, OPEN, TESTED, DepthFirstLoop
from rumbo.paths.depth_first.split.branches import Branch, Found, Order, Outcome, Step
from rumbo.paths.problem import Problem
from rumbo.paths.run.setup import Setup
from rumbo.paths.space.base import Route
from rumbo.paths.space.reordered import reordered
from rumbo.paths.strategy import Strategy
from rumbo.workers.remote import Failure
from rumbo.workers.worker_context import WorkerContext

_LONGEST_SLICE = 0.01  # seconds
_SLICES = 4  # in a task, at least
_MOST_GROWTH = 8
_MOST_SIBLINGS = 2_000_000
_SIBLING_SHARE, _HEAVIEST = 0.5, 1000.0


@dataclass
class Recipe:
    """What each worker builds its own loop from."""

    problem: Problem
    strategy: Strategy
    compiled: bool
    children: Any
    settings: dict[str, Any]

    def setup(self, problem: Problem) -> Setup:
        engine = compiled_engine() if self.compiled else INTERPRETED
        space = problem.space(engine)
        space.on_worker()
        if self.children != "given":
            space = reordered(space, self.children)
        return Setup(space, engine, problem, **self.settings)


def walk(context: WorkerContext, order: Order) -> Outcome:
    """The task."""
    with context.kept(Walker) as walker:
        while True:
            try:
                return walker.walk(order, context.stopped)
            except Outgrown:
                continue


class Graft(Part):
    """Sets the loop's line to a path whose other moves are all taken for done."""

    def plant(self, length: int) -> int:
        loop = self.loop
        loop.moves.resume(self.done)
        for at in range(length):
            state, g, h = self.states[at], self.costs[at], self.estimates[at]
            key = loop.space.key(state)
            loop.line.push(state, key, g, h, self.actions[at], self.done, loop.may_recur(g, h))
        if length > 1:
            loop.moves.follow(self.states[length - 2], self.states[length - 1])
        else:
            loop.moves.begin(self.states[0])
        loop.started, loop.stage = len(loop.starts), TESTED
        return 0

    def __init__(self, loop: DepthFirstLoop, setup: Setup):
        space, column = setup.space, setup.engine.column
        self.loop = loop
        self.done = () if loop.moves.cursor is None else loop.moves.cursor
        self.states, self.actions = column(space.state_kind), column(space.action_kind or "i8")
        self.costs, self.estimates = column(space.cost_kind), column(space.estimate_kind)

    def stage(self, kept: int, steps: list[Step]) -> None:
        """From Python: the path is its first `kept` steps, and then these."""
        del self.states[kept:], self.actions[kept:], self.costs[kept:], self.estimates[kept:]
        for state, action, g, h in steps:
            self.states.append(state)
            self.actions.append(self.loop.no_action if action is None else action)
            self.costs.append(g)
            self.estimates.append(h)


class Walker:
    def __init__(self, recipe: Recipe, setup: Setup | None = None):
        self.recipe = recipe
        self.problem = setup.problem if setup else copy(recipe.problem)  # it will remember its own widening
        self.budget = 1
        self.build(setup or recipe.setup(self.problem))

    def build(self, setup: Setup) -> None:
        self.space: Any = setup.space
        self.procedure: Any = self.recipe.strategy.procedure(setup)
        self.loop: DepthFirstLoop = self.procedure.loop
        self.graft = Graft(self.loop, setup)
        self.plant = setup.engine.weave(self.graft.plant) if setup.engine.compiled else self.graft.plant
        # A user's compiled states are packed in each worker's own way, so they travel unpacked.
        self.repacks = hasattr(self.space, "encode")
        self.staged: list[Step] = []
        self.needs_restart = False

    def clock(self) -> float:
        return perf_counter()

    def walk(self, order: Order, stopped: Callable[[], bool]) -> Outcome:
        if self.needs_restart:
            self.build(self.recipe.setup(self.problem))
        loop, self.order, self.stopped = self.loop, order, stopped
        loop.threshold, loop.horizon, loop.bounds.incumbent = order.threshold, order.horizon, order.incumbent
        loop.line.lowest_estimate, loop.allowed, loop.stage = order.lowest_estimate, order.expansions, OPEN
        loop.tested = loop.expanded = loop.generated = 0
        loop.new_round()
        outcome = self.outcome = Outcome(untouched=len(order.branches))
        self.began, self.to_beat = self.clock(), order.to_beat
        self.needs_restart = True
        try:
            for branch in order.branches:
                outcome.untouched -= 1
                if not self.search_below(branch) or self.time_is_up():
                    break
            if loop.line.lowest_estimate < order.lowest_estimate:
                outcome.closest = self.found(loop.line.closest())
            self.needs_restart = False
        except Outgrown:
            raise
        except Exception as error:  # it counts only if one thread would have come this far
            outcome.items.append(Failure(error))
        outcome.seconds = self.clock() - self.began
        outcome.tested, outcome.expanded, outcome.generated = loop.tested, loop.expanded, loop.generated
        outcome.longest, outcome.beyond, outcome.beyond_horizon = (
            loop.line.longest,
            loop.beyond,
            loop.beyond_horizon,
        )
        outcome.too_dear, outcome.lowest_start = loop.bounds.too_dear, loop.bounds.lowest_start
        return outcome

    def time_is_up(self) -> bool:
        return self.clock() - self.began >= self.order.seconds or self.stopped()

    def search_below(self, branch: Branch) -> bool:
        """Whether it got to the end. If not, the rest is handed back."""
        if branch.tip is not None:
            self.set_down(branch)
        self.procedure.at_goal = False
        loop, wanted = self.loop, min(_LONGEST_SLICE, self.order.seconds / _SLICES)
        line: list[Any] = []
        entered: list[float] = []  # about when each state of the line was
        noted = -wanted
        while True:
            began, generated = self.clock(), loop.generated
            signal = self.procedure.advance_loop(self.budget, self.order.onward)
            if signal == EXHAUSTED:
                return True
            now = self.clock()
            if signal == FOUND:
                self.note_solution()
            elif signal != SPENT:
                pace = (loop.generated - generated) / max(now - began, 1e-9)
                self.budget = max(1, min(int(pace * wanted), self.budget * _MOST_GROWTH))
            ends = signal == SPENT or (signal == FOUND and self.order.wanted == "first") or self.time_is_up()
            if ends or now - noted > wanted / 2:
                before, line, noted = line, loop.line.states[: len(loop.line)], now
                same = _shared_length(before, line, self.recipe.compiled)
                entered[same:] = [now] * (len(line) - same)
            if ends:
                self.hand_back(branch, [now - then for then in entered])
                return False

    def set_down(self, branch: Branch) -> None:
        before, self.staged = self.staged, branch.steps()
        kept = _shared_length(before, self.staged, by_value=False)
        steps: Any = self.staged[kept:]
        if self.repacks:
            steps = [(self.space.encode(state), *rest) for state, *rest in steps]
        self.graft.stage(kept, steps)
        self.plant(branch.depth + 1)

    def hand_back(self, within: Branch, ages: list[float]) -> None:
        """Back out of the line, and make a branch of each node that would have been expanded.

        A branch is guessed to be like its elder sibling on the line: what that has had, and has yet to have.
        """
        loop = self.loop
        line = within.steps()
        line += map(self.step_at, range(len(line), len(loop.line)))
        level, below, handed = len(line), 0.0, 0.0
        loop.allowed, stop = loop.expanded, loop.generated + _MOST_SIBLINGS
        while (signal := self.procedure.advance_loop(stop - loop.generated, self.order.onward)) != EXHAUSTED:
            depth = len(loop.line) - 1
            if signal == FOUND:
                self.note_solution()
            elif signal == SPENT:
                age = ages[depth] if depth < len(ages) else 0.0
                if depth < level:
                    level, below = depth, handed
                weight = min(age + below * _SIBLING_SHARE, _HEAVIEST)
                handed += weight
                self.outcome.items.append(Branch(line, depth, self.step_at(depth), weight))
                loop.stage = BARREN
            else:
                raise ProblemError(
                    f"a search cannot be split where states have over {_MOST_SIBLINGS:,} moves"
                )

    def step_at(self, at: int) -> Step:
        line = self.loop.line
        return (
            self.space.decode(line.states[at]) if self.repacks else line.states[at],
            line.actions[at] if line.has_actions else None,
            line.costs[at],
            line.estimates[at] if line.informed else 0,
        )

    def note_solution(self) -> None:
        self.outcome.solutions += 1
        wanted, line = self.order.wanted, self.loop.line
        if wanted != "count" and (wanted != "cheaper" or line.last()[1] < self.to_beat):
            self.to_beat = line.last()[1]
            self.outcome.items.append(self.found(line.route()))

    def found(self, route: Any) -> Found:
        told: Route | None = self.space.narrate(route) if self.repacks else None
        return Found((told or route).states, route.actions, route.costs, route.estimates, told)


def _shared_length(old: list[Any], new: list[Any], by_value: bool) -> int:
    differences = map(ne if by_value else is_not, old, new)
    return next(compress(count(), differences), min(len(old), len(new)))
