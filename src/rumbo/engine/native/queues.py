"""The compiled engine's priority queues. rumbo.engine.containers says what each method means."""

from collections.abc import Iterator
from typing import Any

from rumbo.engine import containers
from rumbo.engine.bits import GOLDEN, select, shift_down, wrapping_add, wrapping_mul
from rumbo.engine.native.column import Column, hasher
from rumbo.engine.parts import Kind, pad

_RECENT_BITS = 10
_TIE_BITS = 8


class Heap(containers.Heap):
    """A binary heap.

    `pop` moves the hole that it leaves down to a leaf, with no branch on the values, and the last entry rises from
    there.
    """

    def __init__(self, value_kind: Kind, tie_kind: Kind | None):
        self.tied = tie_kind is not None
        self.values = Column(value_kind)
        self.ties = Column(tie_kind or "i1")
        self.items = Column("i4")

    def __len__(self) -> int:
        return len(self.items)

    def before(self, value: Any, tie: Any, item: int, at: int) -> bool:
        """Whether this entry is taken before the one at `at`."""
        other = self.values[at]
        if value != other:
            return value < other
        if self.tied and tie != self.ties[at]:
            return tie < self.ties[at]
        return item > self.items[at]

    def tie(self, at: int) -> Any:
        return self.ties[at] if self.tied else 0

    def put(self, at: int, value: Any, tie: Any, item: int) -> None:
        self.values[at] = value
        self.items[at] = item
        if self.tied:
            self.ties[at] = tie

    def rise(self, at: int, value: Any, tie: Any, item: int) -> None:
        while at > 0:
            above = at - 1 >> 1
            if not self.before(value, tie, item, above):
                break
            self.put(at, self.values[above], self.tie(above), self.items[above])
            at = above
        self.put(at, value, tie, item)

    def push(self, value: Any, tie: Any, item: int) -> None:
        self.values.append(value)
        self.items.append(item)
        if self.tied:
            self.ties.append(tie)
        self.rise(len(self.items) - 1, value, tie, item)

    def pop(self) -> int:
        first = self.items[0]
        size = len(self.items) - 1
        value, tie, item = self.values[size], self.tie(size), self.items[size]
        at = 0
        while 2 * at + 1 < size:
            left = 2 * at + 1
            right = left + 1  # This may be the last entry, which is still in place and will rise from here.
            below = select(
                self.before(self.values[right], self.tie(right), self.items[right], left), right, left
            )
            self.put(at, self.values[below], self.tie(below), self.items[below])
            at = below
        self.rise(at, value, tie, item)
        del self.values[size:], self.items[size:]
        if self.tied:
            del self.ties[size:]
        return first

    def peek(self) -> int:
        return self.items[0]

    def lowest(self) -> Any:
        return self.values[0]

    def clear(self) -> None:
        self.values.clear()
        self.ties.clear()
        self.items.clear()

    def drain(self) -> Iterator[int]:
        for at in range(len(self.items)):
            yield self.items[at]
        self.clear()

    def listing(self) -> list[int]:
        entries = sorted((self.values[at], self.tie(at), -self.items[at]) for at in range(len(self)))
        return [-entry[-1] for entry in entries]


class Piles(containers.Heap):
    """Items of equal priority lie in a stack, called a pile, and a heap holds the bottom item of each pile.

    A small table remembers the recent piles. If it forgets one, the same priority gets a second pile. That pile's
    bottom item is higher, so it is taken first, and the order stays exact.
    """

    def __init__(self, value_kind: Kind, tie_kind: Kind | None):
        self.tied = tie_kind is not None
        self.heap = Heap(value_kind, tie_kind)
        self.value_hash: Any = hasher(value_kind)
        self.tie_hash: Any = hasher(tie_kind or "i8")
        # For each item this is the one below it, but for a bottom item it is the top of its pile.
        self.links = Column("i4")
        self.values = Column(value_kind, 1 << _RECENT_BITS)
        self.ties = Column(tie_kind or "i1", 1 << _RECENT_BITS)
        self.bottoms = Column("i4", 1 << _RECENT_BITS, -1)

    def __len__(self) -> int:
        return len(self.heap)

    def slot(self, value: Any, tie: Any) -> int:
        code = self.value_hash(value)
        if self.tied:
            code = wrapping_add(wrapping_mul(code, GOLDEN), self.tie_hash(tie))
        return shift_down(code, 64 - _RECENT_BITS)

    def push(self, value: Any, tie: Any, item: int) -> None:
        pad(self.links, item + 1, item)
        slot = self.slot(value, tie)
        bottom = self.bottoms[slot]
        if bottom >= 0 and self.values[slot] == value and (not self.tied or self.ties[slot] == tie):
            self.links[item] = self.links[bottom]
            self.links[bottom] = item
        else:
            self.values[slot], self.bottoms[slot] = value, item
            if self.tied:
                self.ties[slot] = tie
            self.heap.push(value, tie, item)

    def pop(self) -> int:
        bottom = self.heap.peek()
        item = self.links[bottom]
        if item == bottom:
            slot = self.slot(self.heap.lowest(), self.heap.tie(0))
            if self.bottoms[slot] == bottom:
                self.bottoms[slot] = -1
            self.heap.pop()
        else:
            self.links[bottom] = self.links[item]
        return item

    def peek(self) -> int:
        return self.links[self.heap.peek()]

    def lowest(self) -> Any:
        return self.heap.lowest()

    def drain(self) -> Iterator[int]:
        while len(self.heap):
            yield self.pop()

    def clear(self) -> None:
        for at in range(len(self.heap)):
            self.bottoms[self.slot(self.heap.values[at], self.heap.tie(at))] = -1
        self.heap.clear()
        self.links.clear()


class Buckets(containers.Heap):
    """A stack for each priority that there could be."""

    def __init__(self) -> None:
        self.tops = Column("i4")  # of each stack, or -1
        self.links = Column("i4")  # for each item, the one below it
        self.first = self.size = 0  # No stack before the first holds anything.

    def __len__(self) -> int:
        return self.size

    def push(self, value: Any, tie: Any, item: int) -> None:
        bucket = (value << _TIE_BITS) + value + tie
        pad(self.tops, bucket + 1, -1)
        pad(self.links, item + 1, -1)
        self.links[item], self.tops[bucket] = self.tops[bucket], item
        self.first = min(self.first, bucket)
        self.size += 1

    def peek(self) -> int:
        while self.tops[self.first] < 0:
            self.first += 1
        return self.tops[self.first]

    def pop(self) -> int:
        item = self.peek()
        self.tops[self.first] = self.links[item]
        self.size -= 1
        return item

    def lowest(self) -> Any:
        self.peek()
        return self.first >> _TIE_BITS
