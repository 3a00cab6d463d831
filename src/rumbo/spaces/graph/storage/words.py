"""Text read eight bytes at a time, which spares a scanner its loops and their mispredicted ends.

The first byte is a word's lowest. Compiled code may read past the text, so pad it with PADDING.
"""

import struct
from typing import Any

from rumbo.engine.bits import shift_down, signed, trailing_zeros, wrapping_add, wrapping_mul
from rumbo.engine.parts import compiles_to, inline

PADDING = bytes(8)
EACH_BYTE = 0x0101010101010101
_TOP_BITS = signed(0x80 * EACH_BYTE)


@compiles_to("load_i8({0} + {1}, 0)")
def word_at(text: Any, at: int) -> int:
    """The 8 bytes from `at` on, as one word. `text` is bytes when interpreted, and their address when compiled."""
    return int.from_bytes(text[at : at + 8], "little", signed=len(text) >= at + 8)


@compiles_to("float_bits({0})")
def float_bits(value: float) -> int:
    return int.from_bytes(struct.pack(">d", value), signed=True)


@compiles_to("bits_float({0})")
def bits_float(word: int) -> float:
    return struct.unpack(">d", word.to_bytes(8, signed=True))[0]


@inline
def first_bytes(word: int, count: int) -> int:
    """The word with only its first `count` bytes, which must be fewer than 8."""
    return word & (1 << 8 * count) - 1


@inline
def bytes_below(word: int, byte: int) -> int:
    """Marks for `first_marked`. The first byte that is less than `byte` is marked, and later ones may be."""
    return wrapping_add(word, -byte * EACH_BYTE) & ~word & _TOP_BITS


@inline
def first_marked(marks: int) -> int:
    """The index of the first marked byte, from 0 to 7, or 8 if there is none."""
    return trailing_zeros(marks) >> 3


@inline
def leading_digits(word: int) -> int:
    values = word ^ 0x30 * EACH_BYTE
    return first_marked((wrapping_add(values, 0x76 * EACH_BYTE) | values) & _TOP_BITS)


@inline
def digits_value(word: int, count: int) -> int:
    """The number that the first 1 to 8 bytes spell. Digits are joined into pairs, then fours, then all eight."""
    word = wrapping_mul(word & 0x0F * EACH_BYTE, 1 << 64 - 8 * count)
    word = shift_down(wrapping_mul(word, 10 << 8 | 1), 8) & 0x00FF00FF00FF00FF
    word = shift_down(wrapping_mul(word, 100 << 16 | 1), 16) & 0x0000FFFF0000FFFF
    return shift_down(wrapping_mul(word, 10_000 << 32 | 1), 32)
