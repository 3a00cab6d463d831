"""What the depth-first loop remembers: the current line, and under prune="paths" the states it has seen."""

from typing import Any

from rumbo.core.parts import Part
from rumbo.paths.bounds import Bounds
from rumbo.paths.setup import Setup
from rumbo.paths.space import Route


class Steps(Part):
    """A path, as a column for each field."""

    def __init__(self, setup: Setup, bounds: Bounds):
        space, engine = setup.space, setup.engine
        self.informed = bounds.informed
        self.has_actions = space.action_kind is not None
        self.states = engine.column(space.state_kind)
        self.costs = engine.column(space.cost_kind)
        self.estimates = engine.column(space.estimate_kind)
        self.actions = engine.column(space.action_kind or "i8")

    def __len__(self) -> int:
        return len(self.states)

    def append(self, state: Any, g: Any, h: Any, action: Any) -> None:
        self.states.append(state)
        self.costs.append(g)
        if self.informed:
            self.estimates.append(h)
        if self.has_actions:
            self.actions.append(action)

    def shorten(self) -> None:
        self.states.pop()
        self.costs.pop()
        if self.informed:
            self.estimates.pop()
        if self.has_actions:
            self.actions.pop()

    def route(self, length: int | None = None) -> Route:
        states = self.states[:length]
        actions = self.actions[:length] if self.has_actions else [None] * len(states)
        estimates = self.estimates[:length] if self.informed else [0] * len(states)
        return Route(states, actions[1:], self.costs[:length], estimates)


class Line(Steps):
    """The current path. It also keeps the path to the lowest h, by saving its steps as they are undone."""

    def __init__(self, setup: Setup, bounds: Bounds):
        super().__init__(setup, bounds)
        self.prunes = setup.prune != "none"
        self.keys = setup.engine.line(setup.key_kind)
        self.longest = 0
        self.lowest_estimate = bounds.dead_end
        self.shared = 0  # so many steps of the line lead to the closest node
        self.undone = Steps(setup, bounds)  # and these are the rest, last first

    def estimate(self) -> Any:
        return self.estimates[-1] if self.informed else 0

    def holds(self, key: Any) -> bool:
        return self.prunes and key in self.keys

    def push(self, state: Any, key: Any, g: Any, h: Any, action: Any) -> None:
        self.append(state, g, h, action)
        if self.prunes:
            self.keys.push(key)
        if len(self) > self.longest:
            self.longest = len(self)
        if self.informed and h < self.lowest_estimate:
            self.lowest_estimate, self.shared = h, len(self)
            while len(self.undone):
                self.undone.shorten()

    def pop(self) -> None:
        if self.informed and len(self) == self.shared:
            self.shared -= 1
            action = self.actions[-1] if self.has_actions else 0
            self.undone.append(self.states[-1], self.costs[-1], self.estimates[-1], action)
        self.shorten()
        if self.prunes:
            self.keys.pop()

    def closest(self) -> Route | None:
        if self.shared + len(self.undone) == 0:
            return None

        def joined(name: str) -> list[Any]:
            return [*getattr(self, name)[: self.shared], *getattr(self.undone, name)[::-1]]

        states = joined("states")
        actions = joined("actions") if self.has_actions else [None] * len(states)
        return Route(states, actions[1:], joined("costs"), joined("estimates"))


class Seen(Part):
    """The best path so far to each state, in this round."""

    def __init__(self, setup: Setup, by_cost: bool, by_depth: bool):
        engine = setup.engine
        self.kept = setup.prune == "paths"
        self.by_cost, self.by_depth = by_cost, by_depth
        self.keys = engine.column(setup.key_kind)
        self.costs = engine.column(setup.space.cost_kind)
        self.depths = engine.column("i4")
        self.index = engine.index(self.keys)
        self.reopened = 0

    def drops(self, key: Any, g: Any, depth: int) -> bool:
        if not self.kept:
            return False
        at = self.index.claim(key, len(self.keys))
        if at == len(self.keys):
            self.keys.append(key)
            self.costs.append(g)
            self.depths.append(depth)
        elif (not self.by_cost or self.costs[at] <= g) and (not self.by_depth or self.depths[at] <= depth):
            return True
        else:
            self.costs[at], self.depths[at] = g, depth
            self.reopened += 1
        return False

    def crowded(self) -> bool:
        return self.kept and self.index.crowded()

    def tidy(self) -> None:
        if self.kept:
            self.index.tidy()

    def forget(self) -> None:
        if self.kept:
            for container in (self.keys, self.costs, self.depths, self.index):
                container.clear()
