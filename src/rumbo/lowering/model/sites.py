"""What one round of lowering leaves for the next.

The functions are lowered again and again until no kind grows. A `Site` names one place in that walk, with
every call inlined, and is the same object in each round.
"""

from typing import Any


class Rounds:
    """Counts the rounds, and notes whether the current one relied on something that has since changed."""

    def __init__(self) -> None:
        self.number = 0
        self.stale = False


class Site:
    __slots__ = ("_children", "_visits", "note", "rounds")

    def __init__(self, rounds: Rounds):
        self.rounds = rounds
        self.note: Any = None
        self._children: dict[Any, Site] = {}
        self._visits: dict[Any, int] = {}

    def __getitem__(self, key: Any) -> "Site":
        child = self._children.get(key)
        if child is None:
            child = self._children[key] = Site(self.rounds)
        return child

    def next(self, key: Any) -> "Site":
        """A different child each time that this is asked, until `rewind`."""
        visit = self._visits[key] = self._visits.get(key, -1) + 1
        return self[key, visit].rewind()

    def rewind(self) -> "Site":
        self._visits.clear()
        return self
