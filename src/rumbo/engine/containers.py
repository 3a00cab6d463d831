"""The containers of the interpreted engine. rumbo.engine.native has the same ones over arrays."""

import sys
from collections.abc import Iterator
from heapq import heappop, heappush
from typing import Any

from rumbo.core.errors import ProblemError, brief
from rumbo.engine.parts import Part


def unhashable(key: Any) -> BaseException:
    """What to raise for the TypeError in hand, which a dictionary raised on this key."""
    caught = sys.exception()
    assert caught
    if "unhashable" not in str(caught):
        return caught  # from the user's own __hash__ or __eq__
    return ProblemError(
        f"the state or key {brief(key)} cannot be hashed, so repeats cannot be told: "
        "use tuples and frozensets, or give key=rumbo.freeze"
    )


class Index(Part):
    """Finds the position of a key in a column of keys, to which the caller appends."""

    def __init__(self) -> None:
        self.positions: dict[Any, int] = {}

    def get(self, key: Any) -> int:
        """The key's position, or -1."""
        return self.positions.get(key, -1)

    def claim(self, key: Any, fresh: int) -> int:
        """The key's position. A new key gets `fresh`: append it there, or `release` it, at once."""
        try:
            return self.positions.setdefault(key, fresh)
        except TypeError:
            raise unhashable(key) from None

    def move(self, key: Any, fresh: int) -> None:
        """The key just claimed is about to be appended again, at `fresh`."""
        self.positions[key] = fresh

    def release(self, key: Any) -> None:
        """Undo the claim just made for a new key."""
        del self.positions[key]

    def clear(self) -> None:
        """Forget all. Clear the column of keys too."""
        self.positions.clear()

    def prefetch(self, key: Any) -> None:
        """The key will soon be asked for."""

    def guess(self, key: Any) -> int:
        """A position that is probably the key's, if it has one. This is quick, and only good for prefetching."""
        return 0

    def crowded(self) -> bool:
        """Whether a loop should end its slice, so that the next can `tidy`."""
        return False

    def tidy(self) -> None:
        """Do a bounded share of growing. Without this, `claim` does it all at once."""

    def tidy_early(self) -> None:
        """As `tidy`, but also if the table will soon be crowded."""


class KeyStack(Part):
    """A stack of distinct keys that knows what it holds."""

    def __init__(self) -> None:
        self.keys: dict[Any, int] = {}

    def position(self, key: Any) -> int:
        """How many keys lie below this one, or -1."""
        try:
            return self.keys.get(key, -1)
        except TypeError:
            raise unhashable(key) from None

    def __contains__(self, key: Any) -> bool:
        try:
            return key in self.keys
        except TypeError:
            raise unhashable(key) from None

    def push(self, key: Any) -> None:
        try:
            self.keys[key] = len(self.keys)
        except TypeError:
            raise unhashable(key) from None

    def pop(self) -> None:
        self.keys.popitem()


class Heap(Part):
    """Gives the item of lowest value; among those, of lowest tie; among those, the highest item."""

    def __init__(self, tied: bool):
        self.tied = tied
        self.entries: list[Any] = []

    def __len__(self) -> int:
        return len(self.entries)

    def push(self, value: Any, tie: Any, item: int) -> None:
        heappush(self.entries, (value, tie, -item) if self.tied else (value, -item))

    def pop(self) -> int:
        return -heappop(self.entries)[2 if self.tied else 1]

    def peek(self) -> int:
        return -self.entries[0][-1]

    def lowest(self) -> Any:
        return self.entries[0][0]

    def clear(self) -> None:
        self.entries.clear()

    def drain(self) -> Iterator[int]:
        """Yield all the items, in no particular order, and leave none."""
        for entry in self.entries:
            yield -entry[-1]
        self.entries.clear()

    def listing(self) -> list[int]:
        """The items in the order of taking."""
        return [-entry[-1] for entry in sorted(self.entries)]


class Piles(Heap):
    """A heap of the distinct priorities, each with a stack of items. `len` counts the stacks."""

    def __init__(self, tied: bool):
        super().__init__(tied)
        self.piles: dict[Any, list[int]] = {}

    def push(self, value: Any, tie: Any, item: int) -> None:
        priority = (value, tie) if self.tied else value
        pile = self.piles.get(priority)
        if pile is None:
            self.piles[priority] = [item]
            heappush(self.entries, priority)
        else:
            pile.append(item)

    def pop(self) -> int:
        pile = self.piles[self.entries[0]]
        if len(pile) == 1:
            del self.piles[heappop(self.entries)]
        return pile.pop()

    def peek(self) -> int:
        return self.piles[self.entries[0]][-1]

    def lowest(self) -> Any:
        return self.entries[0][0] if self.tied else self.entries[0]

    def clear(self) -> None:
        self.entries.clear()
        self.piles.clear()

    def drain(self) -> Iterator[int]:
        while self.entries:
            yield self.pop()

    def listing(self) -> list[int]:
        return [item for priority in sorted(self.entries) for item in reversed(self.piles[priority])]
