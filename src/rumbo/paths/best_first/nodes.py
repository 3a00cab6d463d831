"""The agenda loop's nodes: a column for each field, and a number for each node."""

from typing import Any

from rumbo.core.system.room import require_room
from rumbo.core.types import Cost, Key, State
from rumbo.engine.parts import Part
from rumbo.paths.run.bounds import Bounds
from rumbo.paths.run.setup import Setup
from rumbo.paths.space.base import ROUTE_STEP_BYTES, Route, gathered, indexable
from rumbo.paths.trace import Recorder

NONE = -1
_LONG_ROUTE = 100_000  # steps
WAITING, TAKEN, REPLACED, DISCARDED = range(4)


class Nodes(Part):
    """Every node made so far.

    Depths and marks are stored only if some part needs them. That part sets `has_depths` or `has_marks`
    before the loop is woven.
    """

    def __init__(self, setup: Setup, bounds: Bounds):
        space, engine = setup.space, setup.engine
        self.keyed = space.keyed
        self.informed = bounds.informed
        self.has_depths = bounds.depth_bounded
        self.has_marks = False  # a waiting node may be replaced or discarded
        self.has_actions = space.action_kind is not None
        self.sparse_actions = not engine.compiled  # most problems name no actions
        self.states = engine.column(space.state_kind)
        self.keys = engine.column(space.key_kind) if space.keyed else self.states
        self.parents = engine.column("i4")
        self.costs = engine.column(space.cost_kind)
        self.estimates = engine.column(space.estimate_kind)
        self.depths = engine.column("i4")
        self.marks = engine.column("u1")
        self.actions: Any = {} if self.sparse_actions else engine.column(space.action_kind or "i8")
        self.waiting = 0
        self.discarded = 0
        self.closest = NONE
        self.lowest_estimate = self.dead_end = bounds.dead_end
        self.tracing = setup.record is not None
        self.recorder: Any = setup.record and Recorder(setup.record, setup.views)

    def __len__(self) -> int:
        return len(self.states)

    def clear(self) -> None:
        for column in (self.states, self.keys, self.parents, self.costs):
            column.clear()
        for other in (self.estimates, self.depths, self.marks, self.actions):
            other.clear()
        self.waiting = self.discarded = 0
        self.closest, self.lowest_estimate = NONE, self.dead_end

    def add(
        self, node: int, parent: int, state: State, key: Key, g: Cost, h: Cost, depth: int, action: Any
    ) -> None:
        self.states.append(state)
        self.parents.append(parent)
        self.costs.append(g)
        if self.keyed:
            self.keys.append(key)
        if self.has_depths:
            self.depths.append(depth)
        if self.has_marks:
            self.marks.append(WAITING)
        if self.has_actions and not self.sparse_actions:
            self.actions.append(action)
        elif self.has_actions and action is not None:
            self.actions[node] = action
        if self.informed:
            self.estimates.append(h)
            if h < self.lowest_estimate:
                self.closest, self.lowest_estimate = node, h
        self.waiting += 1

    def estimate(self, node: int) -> Cost:
        return self.estimates[node] if self.informed else 0

    def depth(self, node: int) -> int:
        return self.depths[node] if self.has_depths else 0

    def is_waiting(self, node: int) -> bool:
        """Whether a node that an agenda still holds has been neither replaced nor discarded."""
        return not self.has_marks or self.marks[node] == WAITING

    def withdraw(self, node: int, mark: int) -> None:
        if self.has_marks:
            self.marks[node] = mark
        self.waiting -= 1

    def evict(self, node: int, mark: int, why: str) -> None:
        self.withdraw(node, mark)
        if self.tracing:
            self.recorder.evicted(node, why)

    def discard(self, node: int) -> None:
        """Throw away a node that might have led to a solution."""
        if self.is_waiting(node):
            self.discarded = 1
            self.evict(node, DISCARDED, "beam")

    def forget_from(self, end: int) -> None:
        """Drop the nodes from number `end` on, whose subtrees are done. The node of lowest h is kept."""
        end = max(end, self.closest + 1)
        if end >= len(self.states):
            return
        if self.has_actions and not self.sparse_actions:
            del self.actions[end:]
        elif self.has_actions and self.actions:
            for node in range(end, len(self.states)):
                self.actions.pop(node, None)
        del self.states[end:], self.parents[end:], self.costs[end:], self.keys[end:]
        del self.estimates[end:], self.depths[end:], self.marks[end:]

    def lowest_waiting(self, best: int) -> int:
        """Of `best` and the waiting nodes, the one with the lowest g + h."""
        for node in range(len(self.marks)):
            if self.marks[node] == WAITING and self.total(node) < self.total(best):
                best = node
        return best

    def total(self, node: int) -> Cost:
        return self.costs[node] + self.estimate(node)

    def route(self, node: int) -> Route:
        line, parents = [], indexable(self.parents)
        while node != NONE:
            line.append(node)
            if len(line) % _LONG_ROUTE == 0:
                require_room(len(line) * ROUTE_STEP_BYTES)
            node = parents[node]
        line.reverse()
        states, actions, costs, estimates = self.fields(line)
        return Route(states, actions[1:], costs, estimates)

    def fields(self, line: list[int]) -> list[list[Any]]:
        """The states of these nodes, the actions that led to them, their costs and their estimates."""
        if self.sparse_actions or not self.has_actions:
            actions = list(map((self.actions or {}).get, line))
        else:
            actions = gathered(self.actions, line)
        estimates = gathered(self.estimates, line) if self.informed else [0] * len(line)
        return [gathered(self.states, line), actions, gathered(self.costs, line), estimates]
