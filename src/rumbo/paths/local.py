"""Local search: one state is transformed, step by step, to lower its heuristic."""

import math
import random
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from rumbo.core.errors import ProblemError
from rumbo.core.pickles import pickled_in
from rumbo.core.status import EXHAUSTED, FOUND, RUNNING, SPENT, Stats
from rumbo.core.types import Cost, State
from rumbo.engine.engine import NEVER
from rumbo.engine.parts import Part
from rumbo.paths.best_first.nodes import NONE
from rumbo.paths.depth_first.current_path import Steps
from rumbo.paths.node import Node
from rumbo.paths.run.bounds import Bounds
from rumbo.paths.run.procedure import Procedure, node_later
from rumbo.paths.run.setup import Setup
from rumbo.paths.space.base import Route
from rumbo.paths.space.cost_form import NUMBERS
from rumbo.paths.strategy import Properties, Strategy
from rumbo.paths.trace import Recorder

STAY, STUCK = -1, -2  # what a rule may choose instead of a successor
_MODULUS = 2**31 - 1


@pickled_in("rumbo")
@dataclass(frozen=True)
class Climbing(Strategy):
    """Move to the successor of lowest h while that lowers it, or up to `sideways` times running keeps it.

    When stuck, `restarts` times: go on from the next start, or with none left, after `walk` random steps.
    """

    sideways: int = 100
    restarts: int = 100
    walk: int = 30
    seed: int = 0
    name = "climb"
    properties = Properties("no", "no", "b a step", "the steps taken")

    def __post_init__(self) -> None:
        for name in ("sideways", "restarts", "walk", "seed"):
            self._require_number(name, 0, whole=True)

    def procedure(self, setup: Setup) -> Procedure:
        self._require_heuristic(setup, "use a strategy that needs none")
        return LocalSearch(setup, lambda loop: Steepest(loop, self))


@pickled_in("rumbo")
@dataclass(frozen=True)
class Annealing(Strategy):
    """Try a random successor `steps` times, and accept a rise of h with the chance exp(-rise / T).

    T falls evenly, on a logarithmic scale, from `hot` to `cold`.
    """

    steps: int = 100_000
    hot: float = 1.0
    cold: float = 0.01
    seed: int = 0
    name = "anneal"
    properties = Properties("no", "no", "b a step", "the steps taken")

    def __post_init__(self) -> None:
        self._require_number("steps", 1, whole=True)
        self._require_number("seed", 0, whole=True)
        self._require_number("cold", 1e-300)
        self._require_number("hot", self.cold)

    def procedure(self, setup: Setup) -> Procedure:
        self._require_heuristic(setup, "use a strategy that needs none")
        setup.space.require_cost_width(NUMBERS, "annealing needs a number, to weigh a rise of the heuristic")
        return LocalSearch(setup, lambda loop: Metropolis(loop, self))


class RandomNumbers(Part):
    """Park and Miller's generator, whose products fit in 64 bits, so both engines get the same numbers."""

    def __init__(self, seed: int):
        self.number = random.Random(seed).randrange(1, _MODULUS)

    def below(self, count: int) -> int:
        self.number = self.number * 48271 % _MODULUS
        return self.number * count // _MODULUS


class Steepest(Part):
    def __init__(self, loop: "LocalLoop", strategy: Climbing):
        self.loop, self.dice = loop, RandomNumbers(strategy.seed)
        self.most_sideways, self.walk, self.restarts = (
            min(count, NEVER) for count in (strategy.sideways, strategy.walk, strategy.restarts)
        )
        self.sideways = self.walking = 0

    def choose(self, h: Cost) -> tuple[int, Any]:
        loop = self.loop
        if self.walking:
            self.walking -= 1
            at = self.dice.below(len(loop.children))
            return at, loop.estimate(at)
        best, lowest, equals = STUCK, h, 0
        for at in range(len(loop.children)):
            child_h = loop.estimate(at)
            if child_h < lowest:
                best, lowest, equals = at, child_h, 1
            elif child_h == lowest:
                equals += 1
                best = at if self.dice.below(equals) == 0 else best
        self.sideways = self.sideways + 1 if lowest == h else 0
        return STUCK if self.sideways > self.most_sideways else best, lowest

    def restart(self, fresh: bool) -> bool:
        self.sideways, self.walking = 0, 0 if fresh else self.walk
        self.restarts -= 1
        return self.restarts >= 0


class Metropolis(Part):
    def __init__(self, loop: "LocalLoop", strategy: Annealing):
        self.loop, self.dice = loop, RandomNumbers(strategy.seed)
        self.left = min(strategy.steps, NEVER)
        self.temperature = float(strategy.hot)
        self.cooling = float((strategy.cold / strategy.hot) ** (1 / strategy.steps))

    def choose(self, h: Cost) -> tuple[int, Any]:
        if self.left == 0:
            return STUCK, h
        self.left -= 1
        self.temperature *= self.cooling
        at = self.dice.below(len(self.loop.children))
        child_h = self.loop.estimate(at)
        if child_h > h and self.dice.below(_MODULUS) >= _MODULUS * math.exp((h - child_h) / self.temperature):
            at = STAY
        return at, child_h

    def restart(self, fresh: bool) -> bool:
        if self.left > 0:
            self.left -= 1
        return self.left > 0


class LocalLoop(Part):
    def __init__(self, setup: Setup, make_rule: Callable[["LocalLoop"], Any]):
        self.space, column = setup.space, setup.engine.column
        self.bounds = Bounds(setup, informed=True, trusting=False, improving=False)
        self.trail = Steps(setup, self.bounds)  # every state moved to; the path in hand is from `began`
        self.children, self.steps = column(self.space.state_kind), column(self.space.cost_kind)
        self.actions = column(self.space.action_kind or "i8")
        self.estimates, self.estimated = column(self.space.estimate_kind), column("u1")
        self.rule = make_rule(self)
        self.starts = setup.start_column()
        self.no_action = 0 if setup.engine.compiled else None
        self.tracing = setup.record is not None
        self.recorder: Any = setup.record and Recorder(setup.record, setup.views)
        self.allowed = NEVER
        self.began = self.started = self.listed = self.over = self.closest = self.closest_began = 0
        self.choices = self.expanded = self.generated = 0

    def advance(self, budget: int) -> int:
        trail, space = self.trail, self.space
        stop = self.choices + budget
        while self.choices < stop and not self.over:
            # 1. Begin at a start, or list the successors of the state in hand.
            if self.began == len(trail):
                start = self.starts[self.started % len(self.starts)]
                self.started += 1
                if self.move_to(start, 0, self.bounds.first_estimate(start), self.no_action):
                    return FOUND
            if not self.listed:
                if self.expanded == self.allowed:
                    return SPENT
                self.list_children()
            # 2. Let the rule choose one.
            self.choices += 1
            at, h = STUCK, trail.estimates[len(trail) - 1]
            if len(self.children):
                at, h = self.rule.choose(h)
            # 3. Move there and test it; or, if stuck, restart.
            if at >= 0 and not self.bounds.is_dead_end(h):
                g = space.total(trail.costs[len(trail) - 1], self.steps[at])
                if self.move_to(self.children[at], g, h, self.actions[at]):
                    return FOUND
            elif at == STUCK:
                fresh = self.started < len(self.starts) or len(self.children) == 0
                self.over = 0 if self.rule.restart(fresh) else 1
                self.began = len(trail) if fresh else self.began
        return EXHAUSTED if self.over else RUNNING

    def move_to(self, state: State, g: Cost, h: Cost, action: Any) -> bool:
        here = len(self.trail)
        if here == 0 or h < self.trail.estimates[self.closest]:
            self.closest, self.closest_began = here, self.began
        self.trail.append(state, g, h, action)
        self.listed = 0
        if self.tracing:
            parent = NONE if here == self.began else here - 1
            self.recorder.views.add(here, parent, state, g, h, action)
            self.recorder.queued(here, parent, h, None)
            self.recorder.taken(here)
        return self.space.is_goal(state, self.space.key(state))

    def list_children(self) -> None:
        last = len(self.trail) - 1
        self.expanded += 1
        self.listed = 1
        for column in (self.children, self.steps, self.actions, self.estimates, self.estimated):
            column.clear()
        if self.tracing:
            self.recorder.expanding(last)
            self.recorder.finished(last)
        if self.bounds.is_at_max_depth(last - self.began):
            return
        self.space.expand(self.trail.states[last])
        for child, step, action in self.space.edges(self.trail.states[last]):
            self.generated += 1
            if not self.bounds.is_too_dear(self.trail.costs[last] + step, 0):
                self.children.append(child)
                self.steps.append(step)
                self.actions.append(action)
                self.estimates.append(0)
                self.estimated.append(0)

    def estimate(self, at: int) -> Cost:
        if not self.estimated[at]:
            last = len(self.trail) - 1
            state, h = self.trail.states[last], self.trail.estimates[last]
            self.estimates[at] = self.bounds.estimate(state, h, self.actions[at], self.children[at])
            self.estimated[at] = 1
        return self.estimates[at]


class LocalSearch(Procedure):
    estimates_cost_left = False  # h scores a state, and says nothing of the steps to come
    loop: LocalLoop

    def __init__(self, setup: Setup, make_rule: Callable[[LocalLoop], Any]):
        super().__init__(setup)
        if setup.every:
            raise ProblemError("a local search stops at its first solution; for another, change the seed")
        self.loop = LocalLoop(setup, make_rule)
        self.run = setup.engine.sliced(self.loop.advance)

    def __del__(self) -> None:
        if hasattr(self, "loop"):
            # The rule refers back to the loop, whose memory should not wait for the collector.
            self.loop.rule = None

    @property
    def steps(self) -> int:
        return self.loop.choices

    def advance(self, budget: int) -> int:
        return self.run(budget)

    def stats(self, seconds: float) -> Stats:
        loop = self.loop
        return Stats(
            len(loop.trail), loop.expanded, loop.generated, 0, 1, seconds, self.setup.engine.compiled
        )

    def route(self, began: int, end: int) -> Route:
        states, actions, costs, estimates = (field[began:] for field in self.loop.trail.fields(end))
        return Route(states, actions[1:], costs, estimates)

    def solution(self) -> Route:
        return self.route(self.loop.began, len(self.loop.trail))

    def threw_away(self) -> bool:
        return True

    def closest(self, heuristic: Callable[[Any], Any] | None) -> Callable[[], Node] | Node | None:
        loop = self.loop
        return (
            node_later(loop.space, self.route(loop.closest_began, loop.closest + 1))
            if len(loop.trail)
            else None
        )
