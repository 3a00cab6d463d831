"""The solutions that `solutions` has given, for a search that must begin again and may then meet them in another order.

That happens when code that was compiled unasked is dropped, since the user changed its data or it went through a set.
"""

from collections import Counter
from collections.abc import Callable
from typing import Any

from rumbo.paths.space.base import Route

_MOST_HELD = 1000  # A search that finds more so soon gains nothing from machine code.


class Given:
    def __init__(self) -> None:
        self._held: list[tuple[tuple[Any, ...], Any]] = []
        self._marks: Counter[int] = Counter()
        self._key: Callable[[Any], Any] | None = None
        self.states = 0
        """On all of them together."""

    @property
    def is_whole(self) -> bool:
        return self._key is not None or len(self._held) < _MOST_HELD

    def add(self, route: Route) -> None:
        self.states += len(route.states)
        if self._key is not None:
            self._marks[self.mark(route.states, route.costs[-1])] += 1
        elif self.is_whole:
            self._held.append((tuple(route.states), route.costs[-1]))

    def keep_marks(self, key: Callable[[Any], Any]) -> None:
        """The key is now known to have no side effects, so a hash can stand for each solution."""
        if self._key is None:
            self._key = key
            self._marks.update(self.mark(*solution) for solution in self._held)
            self._held = []

    def mark(self, states: Any, cost: Any) -> int:
        assert self._key is not None
        return hash((cost, *map(self._key, states)))

    def marks(self) -> Counter[int]:
        return self._marks.copy()
