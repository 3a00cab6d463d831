"""The names of a graph's nodes. Inside a graph, a node is its number: 0, 1, 2, …"""

from array import array
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from operator import itemgetter
from typing import Any
from weakref import WeakKeyDictionary

from rumbo.core.pickles import pickled_in
from rumbo.engine.bits import GOLDEN, shift_down, wrapping_add, wrapping_mul
from rumbo.engine.parts import inline
from rumbo.spaces.graph.storage.words import first_bytes, word_at

_LISTED: "WeakKeyDictionary[PackedNames, ListedNames]" = WeakKeyDictionary()


class Names(Sequence[Any]):
    """The nodes, in the order of their numbers."""

    def number(self, node: Any) -> int:
        """The node's number, or -1."""
        raise NotImplementedError

    def take(self, numbers: Iterable[int]) -> list[Any]:
        raise NotImplementedError

    def along(self, path: Any) -> list[Any]:
        """The nodes of a path, which is a NumPy array, or a list that the caller has no more use for.

        This is the slowest step of a prepared query.
        """
        return self.take(path if isinstance(path, list) else path.tolist())

    def __getitem__(self, at: Any) -> Any:
        numbers = range(len(self))[at]
        return self.take(numbers) if isinstance(at, slice) else self.take([numbers])[0]

    def __iter__(self) -> Iterator[Any]:
        return iter(self[:])

    def __contains__(self, node: Any) -> bool:
        return self.number(node) >= 0

    def __repr__(self) -> str:
        first = ", ".join(map(repr, self[:5]))
        if len(self) > 5:
            first += ", …"
        return f"<{len(self):,} nodes: {first}>"


@pickled_in("rumbo.stored")
class ListedNames(Names):
    """Any hashable values, given in order with their numbers."""

    def __init__(self, numbers: dict[Any, int]):
        self.nodes, self.numbers = list(numbers), numbers

    def __len__(self) -> int:
        return len(self.nodes)

    def number(self, node: Any) -> int:
        try:
            return self.numbers.get(node, -1)
        except TypeError:  # not hashable
            return -1

    def take(self, numbers: Iterable[int]) -> list[Any]:
        nodes = self.nodes
        return [nodes[number] for number in numbers]

    def along(self, path: Any) -> list[Any]:
        if type(path) is list and len(path) > 1:
            return list(itemgetter(*path)(self.nodes))
        return super().along(path)


@pickled_in("rumbo.stored")
class CountedNames(Names):
    """Consecutive integers, which take no memory."""

    def __init__(self, first: int, count: int):
        self.first, self.size = first, count

    def __len__(self) -> int:
        return self.size

    def number(self, node: Any) -> int:
        if type(node) is int:
            return node - self.first if 0 <= node - self.first < self.size else -1
        try:
            number = int(node) - self.first
        except (TypeError, ValueError, OverflowError):
            return -1
        return number if 0 <= number < self.size and number + self.first == node else -1

    def take(self, numbers: Iterable[int]) -> list[Any]:
        first = self.first
        return [number + first for number in numbers]

    def along(self, path: Any) -> list[Any]:
        if self.first == 0:
            return path if isinstance(path, list) else path.tolist()
        if isinstance(path, list) or abs(self.first) + self.size >= 1 << 31:
            return super().along(path)
        return (path + self.first).tolist()


@pickled_in("rumbo.stored")
class SortedNames(Names):
    """Integers of 64 bits in ascending order, such as OpenStreetMap's."""

    def __init__(self, ids: "array[int]"):
        self.ids = ids

    def __len__(self) -> int:
        return len(self.ids)

    def number(self, node: Any) -> int:
        try:
            number = bisect_left(self.ids, int(node))
        except (TypeError, ValueError, OverflowError):
            return -1
        return number if number < len(self.ids) and self.ids[number] == node else -1

    def take(self, numbers: Iterable[int]) -> list[Any]:
        return list(map(self.ids.__getitem__, numbers))

    def along(self, path: Any) -> list[Any]:
        if isinstance(path, list):
            return self.take(path)
        import numpy as np

        return np.frombuffer(self.ids, np.int64).take(path).tolist()


@pickled_in("rumbo.stored")
class PackedNames(Names):
    """Strings end to end under a hash table: a fifth of the memory that a list and a dict take.

    A slot holds a node's number plus one. A search begins at `home_slot` and ends at an empty slot.
    """

    def __init__(self, text: bytes, starts: "array[int]", slots: "array[int]"):
        self.text, self.starts, self.slots = text, starts, slots

    def in_compiled_code(self) -> ListedNames:
        """What a user's compiled function reads instead, since its strings are not bytes."""
        if self not in _LISTED:
            _LISTED[self] = ListedNames({name: number for number, name in enumerate(self)})
        return _LISTED[self]

    def __len__(self) -> int:
        return len(self.starts) - 1

    def number(self, node: Any) -> int:
        if not isinstance(node, str):
            return -1
        name, mask = node.encode(errors="surrogatepass"), len(self.slots) - 1
        slot = home_slot(name_code(name, 0, len(name)), mask)
        while held := self.slots[slot]:
            if self.text[self.starts[held - 1] : self.starts[held]] == name:
                return held - 1
            slot = slot + 1 & mask
        return -1

    def take(self, numbers: Iterable[int]) -> list[Any]:
        text, starts = self.text, self.starts
        return [text[starts[number] : starts[number + 1]].decode() for number in numbers]


@inline
def name_code(text: Any, start: int, end: int) -> int:
    """An integer for the name from `start` to `end`.

    A name of under 8 bytes is its own code. A longer one gets a hash, which is negative.
    """
    if end - start < 8:
        return first_bytes(word_at(text, start), end - start) | end - start << 56
    code = end - start
    while start < end:
        word = word_at(text, min(start, end - 8))
        code = wrapping_mul(wrapping_add(code, word ^ shift_down(word, 32)), GOLDEN)
        start += 8
    return code | -(1 << 62)


@inline
def home_slot(code: int, mask: int) -> int:
    return shift_down(wrapping_mul(code ^ shift_down(code, 29), GOLDEN), 33) & mask
