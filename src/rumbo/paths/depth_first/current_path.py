"""What the depth-first loop remembers: the current line, and under prune="paths" the states it has seen."""

from typing import Any

from rumbo.core.system.room import require_room
from rumbo.core.types import Cost, Key, State
from rumbo.engine.bits import select
from rumbo.engine.parts import Part
from rumbo.paths.depth_first.moves import Moves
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

    def can_leap(self) -> bool:
        return False

    def route(self) -> Route:
        states, actions, costs, estimates = self.fields(self.size)
        return Route(states, actions[1:], costs, estimates)

    def closest(self) -> Route | None:
        halves = zip(self.fields(self.shared), self.undone.fields(len(self.undone)), strict=True)
        states, actions, costs, estimates = (first + last[::-1] for first, last in halves)
        return Route(states, actions[1:], costs, estimates) if states else None


class LeapingPath(CurrentPath):
    """Backtracks from a node without moves to the nearest ancestor that has some left, in one step.

    It uses `select` and not `if`, because the processor cannot predict whether the search will backtrack.
    Its wrong guesses took a quarter of IDA*'s time.
    """

    def __init__(self, setup: Setup, bounds: Bounds, moves: Moves):
        super().__init__(setup, bounds)
        self.moves = moves
        self.fallbacks = setup.engine.column("i8", 1)  # `fallback`, for each length of the line
        self.fallback = 0  # the line's length up to the last ancestor with moves left
        self.held = 0  # no key is held beyond this length

    def push(self, state: State, key: Key, g: Cost, h: Cost, action: Any, cursor: Any, recurs: bool) -> None:
        self.fallback = select(self.moves.any_left(cursor), self.size, self.fallback)
        super().push(state, key, g, h, action, cursor, recurs)
        self.fallbacks[self.size] = self.fallback
        if recurs:
            self.held = self.size

    def lengthen(self) -> None:
        super().lengthen()
        self.fallbacks.append(0)

    def pop(self, recurs: bool) -> Any:
        cursor = super().pop(recurs)
        self.fallback, self.held = self.fallbacks[self.size], min(self.held, self.size)
        return cursor

    def can_leap(self) -> bool:
        """Whether the steps past the fallback can go without a `pop` each."""
        return self.fallback > self.shared and self.fallback > self.held

    def leap(self, state: State, g: Cost, h: Cost) -> tuple[Any, Any, Any]:
        """Given the last node, which has just been opened, return the node whose successors are drawn next."""
        stays, back = self.moves.any_left(self.moves.cursor), self.fallback
        self.moves.resume(select(stays, self.moves.cursor, self.cursors[back + 1]))
        self.size, self.fallback = select(stays, self.size, back), select(stays, back, self.fallbacks[back])
        return (
            select(stays, state, self.states[back - 1]),
            select(stays, g, self.costs[back - 1]),
            select(stays, h, self.estimates[back - 1]),
        )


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
