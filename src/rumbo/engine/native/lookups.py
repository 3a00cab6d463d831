"""The compiled engine's `Index` and `KeyStack`. rumbo.engine.containers says what each method means."""

from typing import Any

from rumbo.engine import containers
from rumbo.engine.bits import shift_down
from rumbo.engine.native.column import Column, hasher
from rumbo.engine.parts import Kind

_FIRST_BITS = 10
_SMALL_BITS = 20  # a table smaller than this grows fourfold, to be rebuilt less often
_MOST_BITS = 31
_TIDY_SHARE = 1 << 18
_AHEAD = 32
_SLOTS_PER_PAGE = 1024
_SLOTS_PER_KEY = 32  # Touching this many slots takes about as long as putting one key in.
_LINE_BITS = 12


class Index(containers.Index):
    """A hash table with open addressing.

    A slot takes 4 bytes. Its low bits are a position plus one, and its other bits are more of the key's hash.
    Comparing those bits first avoids nearly every look at a key that is not the one wanted.
    """

    def __init__(self, keys: Column):
        self.keys = keys
        self.hash: Any = hasher(keys.kind)
        self.bits = _FIRST_BITS
        self.slots = Column("u4", 1 << _FIRST_BITS)
        self.mask = len(self.slots) - 1
        self.stale = 0  # While the table is being rebuilt, this many of the last keys are not in it yet.
        self.written = 0  # The pages of a new table have been touched up to this slot.
        self.slot = self.tag = 0  # of the key last looked for

    def probe(self, key: Any) -> int:
        code = self.hash(key)
        self.slot = shift_down(code, 64 - self.bits)
        self.tag = shift_down(code, 32) << self.bits & 0xFFFFFFFF
        while True:
            held = self.slots[self.slot]
            if held == 0:
                return -1
            held ^= self.tag
            if held <= self.mask and self.keys[held - 1] == key:
                return held - 1
            self.slot = self.slot + 1 & self.mask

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
        self.resize(_FIRST_BITS)
        self.stale = 0

    def prefetch(self, key: Any) -> None:
        self.slots.prefetch(shift_down(self.hash(key), 64 - self.bits))

    def crowded(self) -> bool:
        return self.stale > 0 or len(self.keys) > self.mask >> 1

    def tidy(self) -> None:
        if self.crowded():
            self.rebuild(_TIDY_SHARE)

    def make_ready(self) -> None:
        if self.stale > 0 or len(self.keys) > self.mask - (self.mask >> 2):
            self.rebuild(len(self.keys))

    def rebuild(self, share: int) -> None:
        if self.stale == 0:
            if self.bits == _MOST_BITS:
                raise self.slots.exhausted()
            self.resize(self.bits + (2 if self.bits < _SMALL_BITS else 1))
            self.stale = len(self.keys)
        # Write to each page first, since a fresh page that is read and then written faults twice.
        end = min(len(self.slots), self.written + share * _SLOTS_PER_KEY)
        while self.written < end:
            self.slots[self.written] = 0
            self.written += _SLOTS_PER_PAGE
        if self.written < len(self.slots):
            return
        position = len(self.keys) - self.stale
        share = min(share, self.stale)
        self.stale -= share
        end = position + share
        while position < end:
            self.prefetch(self.keys[min(position + _AHEAD, end - 1)])
            key = self.keys[position]
            self.probe(key)
            self.move(key, position)
            position += 1

    def resize(self, bits: int) -> None:
        self.bits, self.written = bits, 0
        self.mask = (1 << bits) - 1
        self.slots.renew(1 << bits)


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
