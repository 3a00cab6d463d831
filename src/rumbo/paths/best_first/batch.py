"""Successors that wait to be looked up together, which lets the processor fetch many of them at once."""

from typing import Any

from rumbo.core.types import Cost, Key, State
from rumbo.engine.parts import Column, Part
from rumbo.paths.run.setup import Setup


class Batch(Part):
    """Paths that are not nodes yet. The columns never shrink, so that one test finds room in all of them."""

    def __init__(self, setup: Setup, has_estimates: bool):
        space, engine = setup.space, setup.engine
        self.keyed, self.has_estimates = space.keyed, has_estimates
        self.has_actions = space.action_kind is not None
        self.no_action = 0 if engine.compiled else None
        self.parents = engine.column("i4", 1)
        self.states = engine.column(space.state_kind, 1)
        self.keys = engine.column(space.key_kind, 1) if space.keyed else self.states
        self.costs = engine.column(space.cost_kind, 1)
        self.estimates = engine.column(space.estimate_kind, 1)
        self.actions = engine.column(space.action_kind or "i8", 1)
        self.size = self.room = 0

    def __len__(self) -> int:
        return self.size

    def add(self, parent: int, state: State, key: Key, g: Cost, h: Cost, action: Any, count: int) -> None:
        """Add the path if `count` is 1, and not if it is 0. There is no branch on that for the processor to guess."""
        at = self.size
        if at == self.room:
            self.lengthen()
        self.size += count
        self.parents[at], self.states[at], self.costs[at] = parent, state, g
        if self.keyed:
            self.keys[at] = key
        if self.has_estimates:
            self.estimates[at] = h
        if self.has_actions:
            self.actions[at] = action

    def lengthen(self) -> None:
        self.room += 1
        self.parents.append(0)
        self.states.append(self.states[0])
        self.costs.append(self.costs[0])
        if self.keyed:
            self.keys.append(self.keys[0])
        if self.has_estimates:
            self.estimates.append(self.estimates[0])
        if self.has_actions:
            self.actions.append(0)

    def columns(self) -> tuple[Column, ...]:
        return self.parents, self.states, self.keys, self.costs, self.estimates, self.actions

    def action(self, at: int) -> Any:
        return self.actions[at] if self.has_actions else self.no_action
