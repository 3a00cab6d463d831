"""The compiled engine's `Index` and `KeyStack`. rumbo.engine.containers says what each method means."""

from typing import Any

from rumbo.engine import containers
from rumbo.engine.bits import select, shift_down
from rumbo.engine.native.column import Column, hasher
from rumbo.engine.parts import Kind

_FIRST_BITS = 10
_SMALL_BITS = 24  # a table smaller than this grows fourfold, to be rebuilt less often
_MOST_BITS = 31
_TIDY_SHARE = 1 << 20  # slots
_AHEAD = 16
_SLOTS_PER_KEY = 8  # Moving this many slots takes about as long as putting one key in.
_STEP = 1 << 30  # in a slot, for each place that it lies beyond its home
_FAR = 3 * _STEP
_LINE_BITS = 12


class Index(containers.Index):
    """A hash table with open addressing. The first bits of a key's hash are its home.

    A slot takes 4 bytes. From the top, it holds its distance from home (0, 1, 2 or far), the next bits of the hash,
    and a position plus one. Comparing the first two avoids nearly every look at a key that is not the one wanted.

    They also tell a key's home in a larger table. So the table grows in place, in one pass from its end, and reads
    only the keys of the few strays for which that fails.
    """

    def __init__(self, keys: Column):
        self.keys = keys
        self.hash: Any = hasher(keys.kind)
        self.bits = self.old_bits = _FIRST_BITS
        self.slots = Column("u4", 1 << _FIRST_BITS)
        self.mask = len(self.slots) - 1
        self.farthest, self.share = _FAR, _TIDY_SHARE
        self.stale = 0  # While the table grows, so many of its first slots have not been moved yet,
        self.strays = Column("i4")  # and the keys at these positions are not in it.
        self.blank = 0  # The slots that it has gained hold rubbish below this one.
        self.slot = self.tag = 0  # of the key last looked for

    def home(self, key: Any) -> tuple[int, int]:
        """The key's first slot, and the high bits that it would have there."""
        code = self.hash(key)
        tag = (shift_down(code, 32) << self.bits & 0xFFFFFFFF) >> 2 & ~self.mask
        return shift_down(code, 64 - self.bits), tag

    def probe(self, key: Any) -> int:
        self.slot, self.tag = self.home(key)
        while True:
            held = self.slots[self.slot]
            if held == 0:
                return -1
            held ^= self.tag
            if held <= self.mask and self.keys[held - 1] == key:
                return held - 1
            self.slot = self.slot + 1 & self.mask
            self.tag = select(self.tag < self.farthest, self.tag + _STEP, self.tag)

    def get(self, key: Any) -> int:
        self.make_ready()
        return self.probe(key)

    def claim(self, key: Any, fresh: int) -> int:
        self.make_ready()
        position = self.probe(key)
        if position < 0:
            position = fresh
            self.move(key, fresh)
        return position

    def move(self, key: Any, fresh: int) -> None:
        self.slots[self.slot] = self.tag | fresh + 1

    def release(self, key: Any) -> None:
        self.slots[self.slot] = 0

    def clear(self) -> None:
        self.empty(_FIRST_BITS)

    def prefetch(self, key: Any) -> None:
        self.slots.prefetch(shift_down(self.hash(key), 64 - self.bits))

    def guess(self, key: Any) -> int:
        slot, tag = self.home(key)
        first, second = self.slots[slot] ^ tag, self.slots[slot + 1 & self.mask] ^ tag + _STEP
        entry = min(first, second)
        return select(entry <= self.mask, entry - 1, 0)

    def is_growing(self) -> bool:
        return self.stale + len(self.strays) > 0

    def crowded(self) -> bool:
        return self.is_growing() or len(self.keys) > self.mask >> 1

    def tidy(self) -> None:
        if self.crowded():
            self.grow()

    def tidy_early(self) -> None:
        if self.is_growing() or len(self.keys) > (self.mask >> 1) - (self.mask >> 4):
            self.grow()

    def make_ready(self) -> None:
        """Where `tidy` has not kept up, put all the keys in a new table.

        That takes longer than growing, but this code is woven into every look-up, and is far quicker to compile.
        """
        if self.is_growing() or len(self.keys) > self.mask - (self.mask >> 2):
            self.empty(self.bits if self.is_growing() else self.more_bits())
            for position in range(len(self.keys)):
                self.prefetch(self.keys[min(position + _AHEAD, len(self.keys) - 1)])
                self.put_back(position)

    def put_back(self, position: int) -> None:
        key = self.keys[position]
        self.probe(key)
        self.move(key, position)

    def empty(self, bits: int) -> None:
        self.slots.renew(1 << bits)
        self.set_bits(bits)
        self.strays.clear()
        self.stale = 0

    def set_bits(self, bits: int) -> None:
        self.bits, self.mask = bits, (1 << bits) - 1
        self.farthest = _FAR if self.mask < _STEP else 0  # The largest table needs those bits for positions.

    def more_bits(self) -> int:
        if self.bits == _MOST_BITS:
            raise self.slots.exhausted()
        return self.bits + (2 if self.bits < _SMALL_BITS else 1)

    def grow(self) -> None:
        """Do a share of the growing."""
        if not self.is_growing():
            bits = self.more_bits()
            self.slots.resize(1 << bits)
            self.stale, self.old_bits, self.blank = self.mask + 1, self.bits, len(self.slots)
            self.set_bits(bits)
        end = max(self.stale - self.share, 0)
        # The new slots are emptied just before they are needed, since touching fresh memory takes time.
        blank = max(end - 2 << self.bits - self.old_bits, 1 << self.old_bits)
        self.slots.zero(blank, self.blank)
        self.blank = blank
        while self.stale > end:
            self.stale -= 1
            self.move_slot(self.stale)
        end = max(len(self.strays) - self.share // _SLOTS_PER_KEY, 0)
        while self.stale == 0 and len(self.strays) > end:
            self.keys.prefetch(self.strays[max(len(self.strays) - 2 * _AHEAD, 0)])
            self.prefetch(self.keys[self.strays[max(len(self.strays) - _AHEAD, 0)]])
            self.put_back(self.strays.pop())

    def move_slot(self, at: int) -> None:
        """Move a slot of the smaller table. All the slots beyond it belong to the larger one."""
        more = self.bits - self.old_bits
        held, self.slots[at] = self.slots[at], 0
        entry, rest = held & (1 << self.old_bits) - 1, held & _STEP - 1
        # The new home is the old one, followed by the first of the hash's bits that the slot held.
        old_home = at - (held >> 30)
        to = (old_home << more) + (rest >> (30 - more))
        to = select(held == 0, at, to)  # An empty slot stays where it is, with no branch to guess.
        tag = ((rest - entry) << more) & (_STEP - 1)
        if held > self.farthest or to < at:  # Its home is unknown, or still belongs to the smaller table.
            to = self.mask + 1
        while to <= self.mask and self.slots[to] != 0:
            to, tag = to + 1, select(tag < _FAR, tag + _STEP, tag)
        if to <= self.mask:
            self.slots[to] = tag | entry
        else:
            self.strays.append(entry - 1)


class KeyStack(containers.KeyStack):
    """A hash table with chains. The newest key heads its chain, so `pop` needs no search."""

    def __init__(self, kind: Kind):
        self.hash: Any = hasher(kind)
        self.held = Column(kind, 1)  # Keys are numbered from 1, since a link of 0 ends a chain.
        # For each key, the high half is its chain, and the low half is the next key in that chain.
        self.links = Column("i8", 1)
        self.heads = Column("i4", 1 << _LINE_BITS)
        self.shift = 64 - _LINE_BITS
        self.size = self.room = 0

    def __contains__(self, key: Any) -> bool:
        return self.link_to(key) != 0

    def position(self, key: Any) -> int:
        return self.link_to(key) - 1

    def link_to(self, key: Any) -> int:
        link = self.heads[shift_down(self.hash(key), self.shift)]
        while link != 0 and self.held[link] != key:
            link = self.links[link] & 0xFFFFFFFF
        return link

    def push(self, key: Any) -> None:
        if self.size == self.room:
            self.grow()
        self.size += 1
        self.held[self.size] = key
        self.link(key, self.size)

    def link(self, key: Any, at: int) -> None:
        chain = shift_down(self.hash(key), self.shift)
        self.links[at] = chain << 32 | self.heads[chain]
        self.heads[chain] = at

    def grow(self) -> None:
        self.room += 1
        self.held.append(self.held[0])
        self.links.append(0)
        if self.room > len(self.heads) >> 2:
            self.shift -= 2
            self.heads.renew(len(self.heads) << 2)
            for at in range(1, self.room):
                self.link(self.held[at], at)

    def pop(self) -> None:
        link = self.links[self.size]
        self.heads[link >> 32] = link
        self.size -= 1
