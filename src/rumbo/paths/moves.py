"""How the depth-first loop draws a state's successors one at a time."""

from collections.abc import Iterator
from typing import Any

from rumbo.core.engine import Engine
from rumbo.core.parts import Part
from rumbo.paths.space import Space


class Moves(Part):
    """A stack with the successors still to draw from each state of the current line."""

    skips_parent = False  # a step back is never drawn

    def open(self, state: Any, estimate: Any, slack: Any) -> Any:
        """Begin on a state. Moves that raise g + h by more than `slack` may be left out.

        Gives the least such rise, or 0 if nothing was left out.
        """
        raise NotImplementedError

    def rest(self, state: Any) -> Iterator[tuple[Any, Any, Any]]:
        """Yield the edges not yet drawn from the latest state opened. The loop may stop and come back."""
        raise NotImplementedError

    def close(self) -> None:
        """Go back to the state opened before."""
        raise NotImplementedError


class LazyMoves(Moves):
    """Interpreted: a suspended generator for each state."""

    def __init__(self, space: Space):
        self.space = space
        self.edges = space.edges  # as a plain function, which is called and not woven
        self.suspended: list[Iterator[tuple[Any, Any, Any]]] = []

    def open(self, state: Any, estimate: Any, slack: Any) -> Any:
        self.space.expand(state)
        self.suspended.append(self.edges(state))
        return 0

    def rest(self, state: Any) -> Iterator[tuple[Any, Any, Any]]:
        for edge in self.suspended[-1]:  # noqa: UP028 - `yield from` would close it when the loop stops
            yield edge

    def close(self) -> None:
        self.suspended.pop()


class BufferedMoves(Moves):
    """Compiled: each state's edges are written out at once, above those of its parent."""

    def __init__(self, space: Space, engine: Engine):
        self.space = space
        self.children = engine.column(space.state_kind)
        self.steps = engine.column(space.cost_kind)
        self.actions = engine.column(space.action_kind or "i8")
        self.places = engine.column("i8")  # two for each state below the top: its next edge, and its end
        self.next = 0

    def open(self, state: Any, estimate: Any, slack: Any) -> Any:
        self.places.append(self.next)
        self.next = len(self.children)
        self.places.append(self.next)
        self.space.expand(state)
        for child, step, action in self.space.edges(state):
            self.children.append(child)
            self.steps.append(step)
            self.actions.append(action)
        return 0

    def rest(self, state: Any) -> Iterator[tuple[Any, Any, Any]]:
        while self.next < len(self.children):
            at = self.next
            self.next += 1
            yield self.children[at], self.steps[at], self.actions[at]

    def close(self) -> None:
        end = self.places.pop()
        self.next = self.places.pop()
        del self.children[end:], self.steps[end:], self.actions[end:]
