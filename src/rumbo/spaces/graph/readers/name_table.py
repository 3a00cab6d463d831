"""Numbers the names that a compiled scanner meets, and stores them in the form of `PackedNames`."""

from typing import Any

import numpy as np

from rumbo.engine.engine import compiled_engine
from rumbo.engine.parts import Part
from rumbo.spaces.graph.storage.buffers import kept
from rumbo.spaces.graph.storage.names import PackedNames, home_slot, name_code
from rumbo.spaces.graph.storage.words import word_at

_AHEAD = 16  # Memory is prefetched this many names before it is read.
# While reading, the table has this many slots for each name, since a second probe is a mispredicted branch.
_SPARSE = 4


class Mentions(Part):
    """The names in a piece of text, in order."""

    def __init__(self, text: Any):
        self.text = text
        self.codes, self.spans = compiled_engine().column("i8"), compiled_engine().column("i4")

    def add(self, start: int, end: int) -> None:
        self.codes.append(name_code(self.text.address, start, end))
        self.spans.append(start)
        self.spans.append(end)


class NameTable(Part):
    """A hash table that numbers names in the order in which they are met."""

    def __init__(self) -> None:
        engine = compiled_engine()
        self.text, self.starts = engine.column("u1"), engine.column("i4", 1)
        self.codes, self.slots = engine.column("i8"), engine.column("i4", 1024)

    def packed(self) -> PackedNames:
        compiled_engine().weave(self.resize)(1 << (len(self.codes) * 4 // 3).bit_length())
        return PackedNames(bytes(self.text.view()), kept(self.starts, "i4"), kept(self.slots, "i4"))

    def numbers_of(self, mentions: Mentions) -> Any:
        numbers = np.empty(len(mentions.codes), np.int32)
        self.mentions, self.numbers = mentions, compiled_engine().table(numbers)
        compiled_engine().weave(self.number_all)()
        return numbers

    def number_all(self) -> None:
        codes, last = self.mentions.codes, len(self.mentions.codes) - 1
        for at in range(last + 1):
            if _SPARSE * len(self.codes) > len(self.slots):
                self.resize(4 * len(self.slots))
            self.slots.prefetch(self.home(codes[min(at + 3 * _AHEAD, last)]))
            soon = self.slots[self.home(codes[min(at + 2 * _AHEAD, last)])] - 1
            self.codes.prefetch(soon)
            if codes[at] < 0:
                self.starts.prefetch(soon)
                sooner = self.slots[self.home(codes[min(at + _AHEAD, last)])] - 1
                self.text.prefetch(self.starts[max(sooner, 0)])
            self.numbers[at] = self.number(
                codes[at], self.mentions.spans[2 * at], self.mentions.spans[2 * at + 1]
            )

    def home(self, code: int) -> int:
        return home_slot(code, len(self.slots) - 1)

    def number(self, code: int, start: int, end: int) -> int:
        slot = self.home(code)
        while self.slots[slot] != 0:
            node = self.slots[slot] - 1
            if self.codes[node] == code and (code >= 0 or self.spells(node, start, end)):
                return node
            slot = slot + 1 & len(self.slots) - 1
        for at in range(start, end):
            self.text.append(self.mentions.text[at])
        self.starts.append(len(self.text))
        self.codes.append(code)
        self.slots[slot] = len(self.codes)
        return len(self.codes) - 1

    def spells(self, node: int, start: int, end: int) -> bool:
        """Whether the text from `start` to `end` is the node's name. It must be at least 8 bytes long."""
        shift = self.starts[node] - start
        if self.starts[node + 1] != end + shift:
            return False
        while start < end:
            at = min(start, end - 8)
            if word_at(self.text.address, at + shift) != word_at(self.mentions.text.address, at):
                return False
            start += 8
        return True

    def resize(self, size: int) -> None:
        self.slots.renew(size)
        last = len(self.codes) - 1
        for node in range(last + 1):
            self.slots.prefetch(self.home(self.codes[min(node + _AHEAD, last)]))
            slot = self.home(self.codes[node])
            while self.slots[slot] != 0:
                slot = slot + 1 & len(self.slots) - 1
            self.slots[slot] = node + 1
