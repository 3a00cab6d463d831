"""Turns the digits of costs into numbers, for the compiled scanners."""

from typing import Any

import numpy as np

from rumbo.engine.bits import wrapping_add, wrapping_mul
from rumbo.engine.engine import compiled_engine
from rumbo.engine.parts import Part
from rumbo.files.text import MAX_NUMBER
from rumbo.spaces.graph.storage.words import digits_value, float_bits, leading_digits, word_at

POINT = ord(".")
_MOST_DIGITS = 18  # of a 64-bit integer
_EXACT = 1 << 53  # floats hold every integer up to here
_MOST_DECIMALS = 22  # the last power of ten that a float holds exactly


class Decimals(Part):
    """Reads plain decimals to the very float that Python gives, and leaves the rest to Python."""

    def __init__(self) -> None:
        engine = compiled_engine()
        self.values = engine.column("f8")
        self.hard = engine.column("i8")  # for each cost left over: its index, and where it starts and ends
        self.fractions = 0
        self.powers = engine.table(10 ** np.arange(_MOST_DIGITS + 1, dtype=np.int64))
        self.tens = engine.table(np.array([float(10**n) for n in range(_MOST_DECIMALS + 1)]))
        self.fives = engine.table(np.array([5**n for n in range(_MOST_DECIMALS + 1)]))

    def add(self, text: Any, start: int, end: int) -> None:
        digits, point, at = 0, -1, start
        while at < end:
            word = word_at(text.address, at)
            count = leading_digits(word)
            if count > 0:
                if digits >= self.powers[_MOST_DIGITS - count]:
                    break
                digits = digits * self.powers[count] + digits_value(word, count)
                at += count
            if count < 8:
                if text[at] != POINT or point >= 0:
                    break
                point = at
                at += 1
        decimals = end - point - 1 if point >= 0 else 0
        value = -1.0
        if at == end and end - start > (point >= 0) and decimals <= _MOST_DECIMALS:
            value = digits / self.tens[decimals]
            if digits >= _EXACT:
                value = self.rounded(value, digits, decimals)
        if point >= 0:
            self.fractions = 1
        if value < 0:
            for number in (len(self.values), start, end):
                self.hard.append(number)
        self.values.append(value)

    def rounded(self, near: float, digits: int, decimals: int) -> float:
        """The float nearest to digits / 10**decimals, given one that is near; or -1.

        With near = whole / 2**shift, the error times 2**shift * 5**decimals is a small integer, and so it
        can be found modulo 2**64.
        """
        bits, five = float_bits(near), self.fives[decimals]
        whole, shift = bits & (_EXACT // 2 - 1) | _EXACT // 2, 1075 - (bits >> 52) - decimals
        if decimals == 0 or not 0 <= shift < 63 or not _EXACT // 2 + 4 < whole < _EXACT - 4:
            return -1.0
        error = wrapping_add(wrapping_mul(digits, 1 << shift), wrapping_mul(whole, -five))
        return (whole + (2 * error + five) // (2 * five)) * (near / whole)

    def finished(self, content: bytes) -> Any:
        """All the costs, or None if one is no number, or is negative or too large."""
        values, fractions = np.asarray(self.values.view()), self.fractions
        for at, start, end in np.asarray(self.hard.view()).reshape(-1, 3).tolist():
            try:
                values[at] = float(content[start:end])
            except ValueError:
                return None
            fractions = fractions or not content[start:end].lstrip(b"+-").isdigit()
        if not (values.min(initial=0) >= 0 and values.max(initial=0) < (MAX_NUMBER if fractions else _EXACT)):
            return None
        return values if fractions else values.astype(np.int64)
