"""How the depth-first loop draws a state's successors one at a time."""

from collections.abc import Iterator
from typing import Any

from rumbo.core.types import State
from rumbo.engine.engine import Engine
from rumbo.engine.parts import Part
from rumbo.paths.space.base import Space


class Moves(Part):
    """Draws the successors of the state last opened. To return to an earlier state, `resume` its `cursor`."""

    cursor: Any = None
    girth = 0  # no cycle of these moves costs less

    def begin(self, start: Any) -> None:
        """The next state to be opened is a start, and not the successor last drawn."""

    def follow(self, parent: Any, state: State) -> None:
        """As `begin`, for a successor that was drawn elsewhere. Moves with a `girth` must bar the step back."""
        self.begin(state)

    def open(self, state: State, estimate: Any, slack: Any) -> Any:
        """Begin on a state's moves. Those that raise g + h by more than `slack` may be left out.

        Returns the least rise among the moves left out, or 0 if there are none.
        """
        raise NotImplementedError

    def rest(self, state: State) -> Iterator[tuple[Any, Any, Any]]:
        """Yield the edges not yet drawn. The loop may stop, and come back for more."""
        raise NotImplementedError

    def sweeper(self, engine: Engine) -> "Sweeper | None":
        return None

    def resume(self, cursor: Any) -> None:
        self.cursor = cursor


class Sweeper(Part):
    """For compiled IDA*: a quick way to find that a subtree holds nothing of note, and what its counts would be."""

    most_slack = 0  # It is less than the girth of the moves.
    least_rise = 1  # Where g + h rises, it does so by a multiple of this.

    def __init__(self) -> None:
        self.expanded = self.generated = self.depth = 0  # of the last subtree

    def sweep(self, state: State, h: int, slack: int, least_estimate: int, most: int, line: Any) -> bool:
        """Go through the subtree of the state last drawn, as far as g + h rises by at most `slack`.

        Give up, and return False, at a node of lower estimate, at one that the line holds, or at `most` successors.
        """
        raise NotImplementedError


class LazyMoves(Moves):
    """For interpreted code. The cursor is a suspended generator."""

    def __init__(self, space: Space):
        self.space = space
        self.edges = space.edges  # as a plain function, which is called and not woven
        self.cursor = None

    def open(self, state: State, estimate: Any, slack: Any) -> Any:
        self.space.expand(state)
        self.cursor = self.edges(state)
        return 0

    def rest(self, state: State) -> Iterator[tuple[Any, Any, Any]]:
        for edge in self.cursor:  # noqa: UP028 - `yield from` would close it when the loop stops
            yield edge


class BufferedMoves(Moves):
    """For compiled code, which has no generators: all of a state's edges go on a stack, above its parent's."""

    def __init__(self, space: Space, engine: Engine):
        self.space = space
        self.children = engine.column(space.state_kind)
        self.steps = engine.column(space.cost_kind)
        self.actions = engine.column(space.action_kind or "i8")
        self.cursor = 0  # the high 32 bits say where the state's edges end, and the low 32 which is next

    def open(self, state: State, estimate: Any, slack: Any) -> Any:
        first = len(self.children)
        self.space.expand(state)
        for child, step, action in self.space.edges(state):
            self.children.append(child)
            self.steps.append(step)
            self.actions.append(action)
        self.cursor = len(self.children) << 32 | first
        return 0

    def rest(self, state: State) -> Iterator[tuple[Any, Any, Any]]:
        while self.cursor & 0xFFFFFFFF < self.cursor >> 32:
            at = self.cursor & 0xFFFFFFFF
            self.cursor += 1
            yield self.children[at], self.steps[at], self.actions[at]

    def resume(self, cursor: Any) -> None:
        self.cursor = cursor
        end = cursor >> 32
        del self.children[end:], self.steps[end:], self.actions[end:]
