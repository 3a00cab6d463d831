"""`goal_cost`: a space in which stopping at a goal is one more step, which has that cost."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

from rumbo.core.errors import ProblemError
from rumbo.core.types import Cost, Key, State
from rumbo.engine.engine import Engine
from rumbo.engine.parts import Kind, Operation, Part
from rumbo.paths.space.base import Route, Space


class Flagged(Part):
    """A value with a flag. Compiled, the flag is one more word after the value's own."""

    def __init__(self, kind: Kind, compiled: bool):
        self.is_flat = compiled and isinstance(kind, int)
        self.kind: Kind = 2
        if self.is_flat:
            self.kind = words = int(kind) + 1
            items = "".join(f"{{0}}[{word}], " for word in range(words - 1))
            self.join = Operation(f"({items}{{1}})", lambda value, flag: (*value, flag))
            self.head = Operation(f"({items})", lambda whole: whole[:-1])
            self.last = Operation(f"{{0}}[{words - 1}]", lambda whole: whole[-1])

    def make(self, value: Any, flag: int) -> Any:
        return self.join(value, flag) if self.is_flat else (value, flag)

    def value(self, whole: Any) -> Any:
        return self.head(whole) if self.is_flat else whole[0]

    def flag(self, whole: Any) -> int:
        return self.last(whole) if self.is_flat else whole[1]


class Stopping(Space):
    """A state is the inner one, flagged if the path has stopped there. Only such a state is a goal.

    With `ends_at_goal`, nothing that is wanted lies beyond the inner space's goal.
    """

    def __init__(self, inner: Space, engine: Engine, ends_at_goal: bool):
        self.inner, self.ends_at_goal = inner, ends_at_goal
        self.states = Flagged(inner.state_kind, engine.compiled)
        self.keys = Flagged(inner.key_kind, engine.compiled) if inner.keyed else self.states
        self.state_kind, self.key_kind, self.keyed = self.states.kind, self.keys.kind, inner.keyed
        self.cost_kind, self.estimate_kind = inner.cost_kind, inner.estimate_kind
        self.action_kind, self.no_action = inner.action_kind, 0 if engine.compiled else None
        self.informed, self.dead_ends, self.signed = inner.informed, inner.dead_ends, inner.signed
        self.resource_count = inner.resource_count
        self.many_ties = False
        self.guard, self.set_order_site = inner.guard, inner.set_order_site

    def starts(self) -> list[Any]:
        return [self.states.make(start, 0) for start in self.inner.starts()]

    def edges(self, state: State) -> Iterator[tuple[Any, Any, Any]]:
        if self.states.flag(state):
            return
        here = self.states.value(state)
        at_goal = self.inner.is_goal(here, self.inner.key(here))
        if at_goal:
            for cost in self.inner.goal_cost(here):
                yield self.states.make(here, 1), cost, self.no_action
        if not (self.ends_at_goal and at_goal):
            self.inner.expand(here)
            for child, step, action in self.inner.edges(here):
                yield self.states.make(child, 0), step, action

    def is_goal(self, state: State, key: Key) -> bool:
        return self.states.flag(state) != 0

    def key(self, state: State) -> Any:
        if not self.keyed:
            return state
        return self.keys.make(self.inner.key(self.states.value(state)), self.states.flag(state))

    def estimate(self, state: State) -> Cost:
        return 0 if self.states.flag(state) else self.inner.estimate(self.states.value(state))

    def total(self, cost: Any, step: Any) -> Cost:
        return self.inner.total(cost, step)

    def resources(self, state: State) -> Iterator[Any]:
        yield from self.inner.resources(self.states.value(state))

    def prepare_for_floats(self) -> None:
        self.inner.prepare_for_floats()

    def backwards(self) -> Space:
        raise ProblemError("a search from both ends cannot honour goal_cost=; use UniformCost() or AStar()")

    def decode(self, state: State) -> Any:
        return self.inner.decode(self.states.value(state))

    def decode_action(self, action: Any, state: State, child: State) -> Any:
        if self.states.flag(child):
            return None
        return self.inner.decode_action(action, self.states.value(state), self.states.value(child))

    def decode_cost(self, cost: Any) -> Any:
        return self.inner.decode_cost(cost)

    def narrate(self, route: Route) -> Route:
        states = list(map(self.states.value, route.states))
        if not self.states.flag(route.states[-1]):
            return self.inner.narrate(replace(route, states=states))
        before = Route(states[:-1], route.actions[:-1], route.costs[:-1], route.estimates[:-1])
        return self.inner.stop_at_end(self.inner.narrate(before))

    def reader(self) -> Callable[[], Space]:
        open_inner, states = self.inner.reader(), self.states

        def reopened() -> Space:
            space = object.__new__(Stopping)
            space.inner, space.states = open_inner(), states
            return space

        return reopened

    def audit(self) -> None:
        self.inner.audit()
