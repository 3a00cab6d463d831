"""A state as bits, with a field for each variable.

Python holds a state in one integer of any length. Compiled code holds it in one word, or in a tuple of them.
"""

import sys
from collections.abc import Iterable, Sequence
from functools import cache
from typing import Any

from rumbo.core.types import State
from rumbo.engine.engine import Engine
from rumbo.engine.parts import Kind, Operation, Part
from rumbo.spaces.pddl.grounding.encoding import Encoding
from rumbo.spaces.pddl.tables import integers

_BITS_A_WORD = 63  # The sign is left alone, so that both engines see the same numbers.


class Layout:
    """Where each variable's field lies. No field crosses from one word to the next."""

    def __init__(self, encoding: Encoding):
        self.encoding = encoding
        widths = [(size - 1).bit_length() for size in encoding.sizes[: encoding.stored]]
        self.shifts = [0] * len(widths)
        self.masks = [(1 << width) - 1 for width in widths]
        used = [0]
        for variable in sorted(range(len(widths)), key=lambda variable: -widths[variable]):
            if used[-1] + widths[variable] > _BITS_A_WORD:
                used.append(0)
            word = next(at for at, bits in enumerate(used) if bits + widths[variable] <= _BITS_A_WORD)
            self.shifts[variable] = 64 * word + used[word]
            used[word] += widths[variable]
        self.words = len(used)
        # For each fact, the bits of its variable and the bits of its value. A derived fact has neither.
        self._fields, self._values = [0] * encoding.first[-1], [0] * encoding.first[-1]
        for variable, shift in enumerate(self.shifts):
            for value in range(encoding.sizes[variable]):
                self._fields[encoding.first[variable] + value] = self.masks[variable] << shift
                self._values[encoding.first[variable] + value] = value << shift

    def pack(self, facts: Iterable[int]) -> int:
        return sum(map(self._values.__getitem__, facts))

    def fields(self, facts: Iterable[int]) -> int:
        return sum(map(self._fields.__getitem__, facts))

    def unpack(self, state: Any) -> list[int]:
        """The facts of a state of either engine."""
        if isinstance(state, tuple):
            state = sum(word << 64 * at for at, word in enumerate(state))
        places = zip(self.encoding.first, self.shifts, self.masks, strict=False)
        return [first + (state >> shift & mask) for first, shift, mask in places]


@cache
def _on_words(words: int) -> tuple[Operation, Operation]:
    """`Packing.matches` and `Packing.changed` for tuples."""
    misses = " | ".join(f"({{0}}[{at}] & {{1}}[{at}] ^ {{2}}[{at}])" for at in range(words))
    merged = "".join(f"({{0}}[{at}] & ~{{1}}[{at}] | {{2}}[{at}]), " for at in range(words))
    return (
        Operation(
            f"(({misses}) == 0)", lambda *three: all(a & b == c for a, b, c in zip(*three, strict=True))
        ),
        Operation(f"({merged})"),
    )


class Packing(Part):
    def __init__(self, engine: Engine, layout: Layout):
        self.engine, self.words = engine, layout.words
        self.wide = engine.compiled and layout.words > 1
        self.kind: Kind = layout.words if self.wide else "i8"
        self.first = integers(engine, layout.encoding.first)
        self.masks = integers(engine, layout.masks)
        self.shifts = integers(engine, [shift % 64 if self.wide else shift for shift in layout.shifts])
        if self.wide:
            self.match_words, self.change_words = _on_words(layout.words)
            self.word_of = integers(engine, [shift // 64 for shift in layout.shifts])
            # One state, and the same memory as single words, since a tuple takes only constant indices.
            self.held = engine.column(self.kind, 1)
            self.held_words = engine.table(self.held.view())

    def matches(self, state: State, fields: State, values: State) -> Any:
        return self.match_words(state, fields, values) if self.wide else state & fields == values

    def changed(self, state: State, fields: State, values: State) -> Any:
        return self.change_words(state, fields, values) if self.wide else state & ~fields | values

    def unpack(self, state: State, facts: Any) -> None:
        """Write the fact of each stored variable into the table."""
        if self.wide:
            self.held[0] = state
        for variable in range(len(self.masks)):
            word = self.held_words[self.word_of[variable]] if self.wide else state
            facts[variable] = self.first[variable] + (word >> self.shifts[variable] & self.masks[variable])

    # The rest is called from Python.

    def native(self, bits: int) -> Any:
        """Bits in the form in which this engine holds a state."""
        return tuple(bits >> 64 * at & (1 << 64) - 1 for at in range(self.words)) if self.wide else bits

    def column(self, items: Sequence[int]) -> Any:
        if not self.engine.compiled:
            return items
        assert sys.byteorder == "little"
        column = self.engine.column(self.kind, len(items))
        if items:
            column.view().cast("B")[:] = b"".join([item.to_bytes(8 * self.words, "little") for item in items])
        return column
