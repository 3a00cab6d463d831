"""What the searches need from an AND/OR problem, in either engine."""

from collections.abc import Callable, Iterator
from typing import Any

from rumbo.core.types import Cost, State
from rumbo.engine.job import Guard
from rumbo.engine.parts import Kind, Part


class Source(Part):
    """An AND/OR problem as the loops see it. Compiled, a state is an integer or a tuple of them."""

    state_kind: Kind = "i8"
    key_kind: Kind = "i8"
    cost_kind: Kind = "i8"
    estimate_kind: Kind = "i8"
    action_kind: Kind | None = None  # None: actions are not stored

    keyed = False  # `key` differs from the state
    mixed_costs = False  # the costs are held as floats, but some of them stand for integers
    informed = False  # there is an `estimate`

    guard: Guard | None = None
    set_order_site: tuple[str | None, int | None] | None = None
    """The file and line at which the options take an order that is not Python's, if they do."""

    def start(self) -> Any:
        """Called from Python."""
        raise NotImplementedError

    def options(self, state: State) -> Iterator[tuple[Any, Any, Any]]:
        """Yield (action, cost, what `parts` takes). A cost is finite and not negative.

        Use a single `yield`, since the weaver copies the loop's body to each.
        """
        raise NotImplementedError

    def parts(self, option: Any) -> Iterator[Any]:
        raise NotImplementedError

    def is_solved(self, state: State) -> bool:
        raise NotImplementedError

    def key(self, state: State) -> Any:
        return state

    def estimate(self, state: State) -> Cost:
        """`engine.infinity(estimate_kind)` marks a dead end."""
        return 0

    # The rest is called from Python.

    def reader(self) -> Callable[[], "Source"]:
        """A function that gives a source which can decode states. A result keeps only this function."""
        return lambda: self

    def decode(self, state: State) -> Any:
        return state

    def decode_action(self, action: Any, state: State, ordinal: int) -> Any:
        """`action` is None where actions are not stored. `ordinal` counts the state's options from 0."""
        return action

    def decode_cost(self, cost: Any) -> Any:
        return cost
