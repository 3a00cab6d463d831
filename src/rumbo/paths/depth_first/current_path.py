"""What the depth-first loop remembers: the current line, and under prune="paths" the states it has seen."""

from typing import Any

from rumbo.core.system.room import require_room
from rumbo.core.types import Cost, Key, State
from rumbo.engine.parts import Part
from rumbo.paths.run.bounds import Bounds
from rumbo.paths.run.setup import Setup
from rumbo.paths.space.base import ROUTE_STEP_BYTES, Route


class Steps(Part):
    """A path, as a column for each field.

    The columns never shrink, so that a step needs one test for room, and not one for each column.
    """

    def __init__(self, setup: Setup, bounds: Bounds):
        space, engine = setup.space, setup.engine
        self.informed = bounds.informed
        self.has_actions = space.action_kind is not None
        self.states = engine.column(space.state_kind, 1)
        self.costs = engine.column(space.cost_kind, 1)
        self.estimates = engine.column(space.estimate_kind, 1)
        self.actions = engine.column(space.action_kind or "i8", 1)
        self.size = 0
        self.longest = 0

    def __len__(self) -> int:
        return self.size

    def append(self, state: State, g: Cost, h: Cost, action: Any) -> None:
        at = self.size
        if at == self.longest:
            self.lengthen()
        self.size += 1
        self.states[at] = state
        self.costs[at] = g
        if self.informed:
            self.estimates[at] = h
        if self.has_actions:
            self.actions[at] = action

    def lengthen(self) -> None:
        self.longest += 1
        self.states.append(self.states[0])
        self.costs.append(0)
        if self.informed:
            self.estimates.append(0)
        if self.has_actions:
            self.actions.append(0)

    def fields(self, length: int) -> list[list[Any]]:
        require_room(length * ROUTE_STEP_BYTES)
        actions = self.actions[:length] if self.has_actions else [None] * length
        estimates = self.estimates[:length] if self.informed else [0] * length
        return [self.states[:length], actions, self.costs[:length], estimates]


class CurrentPath(Steps):
    """The current path.

    It also remembers the path to the node of lowest h. The two share their first steps, and the others are
    saved as the search backtracks over them.
    """

    def __init__(self, setup: Setup, bounds: Bounds):
        super().__init__(setup, bounds)
        # With fronts, a key may come again with more resources. Where steps are free, `Seen` drops every cycle.
        leaves_it_to_seen = setup.prune == "paths" and setup.space.has_free_steps and setup.record is None
        self.prunes = setup.prune != "none" and not setup.has_fronts and not leaves_it_to_seen
        self.keys = setup.engine.key_stack(setup.key_kind)
        self.cursors = setup.engine.column("i8", 1)  # where each state's moves were left
        self.lowest_estimate = self.dead_end = bounds.dead_end
        self.shared = 0  # how many steps the two paths share
        self.undone = Steps(setup, bounds)  # the other steps to the lowest h, last first

    def last(self) -> tuple[Any, Any, Any]:
        """The last state, its g and its h. They mean nothing if the line is empty."""
        at = self.size - 1 if self.size else 0
        return self.states[at], self.costs[at], self.estimates[at] if self.informed else 0

    def holds(self, key: Key) -> bool:
        return self.prunes and key in self.keys

    def push(self, state: State, key: Key, g: Cost, h: Cost, action: Any, cursor: Any, recurs: bool) -> None:
        """Add a step. `cursor` is the place in the parent's moves, which `pop` gives back.

        The key is held for finding cycles only if `recurs` says that one could come back to this state.
        """
        self.append(state, g, h, action)
        self.cursors[self.size] = cursor
        if self.prunes and recurs:
            self.keys.push(key)
        if self.informed and h < self.lowest_estimate:
            self.lowest_estimate, self.shared, self.undone.size = h, self.size, 0

    def lengthen(self) -> None:
        super().lengthen()
        self.cursors.append(0)

    def pop(self, recurs: bool) -> Any:
        if self.informed and self.size == self.shared:
            self.shared -= 1
            state, g, h = self.last()
            self.undone.append(state, g, h, self.actions[self.shared] if self.has_actions else 0)
        self.size -= 1
        if self.prunes and recurs:
            self.keys.pop()
        return self.cursors[self.size + 1]

    def remember(self) -> None:
        """From now on `closest` gives the path as it is now, whatever the estimates."""
        self.shared, self.undone.size = self.size, 0
        self.lowest_estimate = -self.dead_end

    def route(self) -> Route:
        states, actions, costs, estimates = self.fields(self.size)
        return Route(states, actions[1:], costs, estimates)

    def closest(self) -> Route | None:
        halves = zip(self.fields(self.shared), self.undone.fields(len(self.undone)), strict=True)
        states, actions, costs, estimates = (first + last[::-1] for first, last in halves)
        return Route(states, actions[1:], costs, estimates) if states else None


class Seen(Part):
    """The best path so far to each state, in this round."""

    why = "reached before"

    def __init__(self, setup: Setup, by_cost: bool, by_depth: bool):
        engine = setup.engine
        self.kept = setup.prune == "paths"
        self.by_cost, self.by_depth = by_cost, by_depth
        self.keys = engine.column(setup.key_kind)
        self.costs = engine.column(setup.space.cost_kind)
        self.depths = engine.column("i4")
        self.index = engine.index(self.keys)
        self.reopened = 0

    def drops(self, state: State, key: Key, g: Cost, depth: int) -> bool:
        if not self.kept:
            return False
        at = self.index.claim(key, len(self.keys))
        if at == len(self.keys):
            self.keys.append(key)
            if self.by_cost or self.by_depth:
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
