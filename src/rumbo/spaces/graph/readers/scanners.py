"""Compiled scanners for large, regular files, several times as fast as the csv module.

At anything unusual a scanner gives up. The plain reader then reads the file, or says what is wrong with it.
"""

import re
import struct
from typing import Any

import numpy as np

from rumbo.core.bits import wrapping_add, wrapping_mul
from rumbo.core.engine import compiled_engine
from rumbo.core.parts import Part, compiles_to
from rumbo.spaces.graph.buffers import kept
from rumbo.spaces.graph.edges import Edges
from rumbo.spaces.graph.names import PackedNames, home_slot, name_code
from rumbo.spaces.graph.readers.layout import Layout
from rumbo.spaces.graph.vectors import pack_cost_vector
from rumbo.spaces.text import FilePath, decode

TAB, NEWLINE, RETURN, SPACE, QUOTE, HASH, PERCENT, MINUS, POINT, ZERO, LETTER_C = b'\t\n\r "#%-.0c'
_EXACT = 1 << 53  # floats hold every integer up to here
_MOST_DIGITS = 10**17  # a number below this can take one more digit
_MOST_DECIMALS = 22  # the last power of ten that a float holds exactly


@compiles_to("float_bits({0})")
def float_bits(value: float) -> int:
    return int.from_bytes(struct.pack(">d", value))


def scan_triples(content: bytes, start: int, letter: str) -> Any:
    """The three columns of lines such as `a 1 2 803`, or None."""
    scanner = _TripleScanner(content, start, ord(letter))
    if not compiled_engine().weave(scanner.scan)():
        return None
    return tuple(np.asarray(scanner.numbers.view()).reshape(-1, 3).T)


def scan_edges(content: bytes, layout: Layout, path: FilePath) -> Edges | None:
    if not content.isascii():
        decode(content, path)
    above = re.match(rb"(?:\xef\xbb\xbf)?(?:[^\r\n]*+(?:\r\n?+|\n)){%d}" % (layout.first_line - 1), content)
    if above is None:
        return None
    scanner = _EdgeScanner(content, above.end(), layout)
    if not compiled_engine().weave(scanner.scan)() or not len(scanner.tails):
        return None
    costs = (
        np.ones(len(scanner.tails), np.int32) if layout.cost is None else scanner.numbers.finished(content)
    )
    if costs is None:
        return None
    table = scanner.names
    names = PackedNames(bytes(table.text.view()), kept(table.starts, "i4"), kept(table.slots, "i4"))
    return Edges(names, kept(scanner.tails, "i4"), kept(scanner.heads, "i4"), pack_cost_vector(costs))


class _Scanner(Part):
    """The text always ends in a newline, so no loop within a line need look for its end."""

    def __init__(self, content: bytes, start: int):
        self.text = compiled_engine().table(content if content.endswith(b"\n") else content + b"\n")
        self.at = start

    def skip_blanks(self) -> None:
        while self.text[self.at] == SPACE or self.text[self.at] == TAB:
            self.at += 1

    def skip_line(self) -> None:
        while self.text[self.at] != NEWLINE and self.text[self.at] != RETURN:
            self.at += 1

    def at_line_end(self) -> bool:
        return self.text[self.at] == NEWLINE or self.text[self.at] == RETURN


class _TripleScanner(_Scanner):
    def __init__(self, content: bytes, start: int, letter: int):
        super().__init__(content, start)
        self.letter = letter
        self.numbers = compiled_engine().column("i8")

    def scan(self) -> int:
        while self.at < len(self.text):
            if self.text[self.at] == self.letter:
                self.at += 1
                for _ in range(3):
                    if not self.integer():
                        return 0
            elif self.text[self.at] == LETTER_C:
                self.skip_line()
            self.skip_blanks()
            if not self.at_line_end():
                return 0
            self.at += 1
        return 1

    def integer(self) -> bool:
        if self.text[self.at] != SPACE and self.text[self.at] != TAB:
            return False
        self.skip_blanks()
        sign = 1
        if self.text[self.at] == MINUS:
            sign = -1
            self.at += 1
        start, value = self.at, 0
        while 0 <= self.text[self.at] - ZERO <= 9 and value < _MOST_DIGITS:
            value = value * 10 + self.text[self.at] - ZERO
            self.at += 1
        self.numbers.append(sign * value)
        return self.at > start


class _EdgeScanner(_Scanner):
    def __init__(self, content: bytes, start: int, layout: Layout):
        super().__init__(content, start)
        engine = compiled_engine()
        self.separator, self.width = ord(layout.separator), len(layout.names)
        self.source, self.target = layout.source, layout.target
        self.cost = -1 if layout.cost is None else layout.cost
        stops = (b"\r\n \t" if layout.separator == " " else b"\r\n" + layout.separator.encode()) + b'"'
        self.stops = engine.table(bytes(byte in stops for byte in range(256)))
        self.tails, self.heads = engine.column("i4"), engine.column("i4")
        self.names, self.numbers = _NameTable(), _Costs()
        self.start = self.end = 0  # of the cell last found

    def scan(self) -> int:
        while self.at < len(self.text):
            self.skip_padding()
            if self.at_remark():
                self.skip_line()
            if not self.at_line_end() and not self.edge():
                return 0
            self.at += 1
        return 1

    def at_remark(self) -> bool:
        if self.text[self.at] != HASH and self.text[self.at] != PERCENT:
            return False
        after = self.text[self.at + 1]
        return self.separator == SPACE or after <= SPACE or after == HASH or after == PERCENT

    def skip_padding(self) -> None:
        while self.text[self.at] == SPACE or (self.text[self.at] == TAB and self.separator != TAB):
            self.at += 1

    def edge(self) -> bool:
        for column in range(self.width):
            if column > 0 and self.separator != SPACE:
                if self.text[self.at] != self.separator:
                    return False
                self.at += 1
            if not self.cell():
                return False
            if column == self.cost:
                self.numbers.add(self.text, self.start, self.end)
            elif column == self.source or column == self.target:
                if self.start == self.end:
                    return False
                node = self.names.number(self.text, self.start, self.end)
                if column == self.source:
                    self.tails.append(node)
                else:
                    self.heads.append(node)
        self.skip_padding()
        return self.at_line_end()

    def cell(self) -> bool:
        self.skip_padding()
        self.start = self.at
        if self.text[self.at] == QUOTE:
            self.at += 1
            self.skip_blanks()
            self.start = self.at
            while self.text[self.at] != QUOTE:
                if self.at_line_end() or self.text[self.at] == TAB:
                    return False
                self.at += 1
            self.end = self.at
            self.at += 1
        else:
            while not self.stops[self.text[self.at]]:
                self.at += 1
            self.end = self.at
            if self.separator == SPACE and self.start == self.end:
                return False
        while self.end > self.start and (self.text[self.end - 1] == SPACE or self.text[self.end - 1] == TAB):
            self.end -= 1
        return self.text[self.at] != QUOTE and self.stops[self.text[self.at]] != 0


class _NameTable(Part):
    """Numbers names in the order met, and builds what PackedNames holds."""

    def __init__(self) -> None:
        engine = compiled_engine()
        self.text, self.starts = engine.column("u1"), engine.column("i4", 1)
        self.codes, self.slots = engine.column("i8"), engine.column("i4", 1024)

    def number(self, text: Any, start: int, end: int) -> int:
        if 3 * len(self.codes) > 2 * len(self.slots):
            self.grow()
        code, mask = name_code(text, start, end), len(self.slots) - 1
        slot = home_slot(code, mask)
        while self.slots[slot] != 0:
            node = self.slots[slot] - 1
            if self.codes[node] == code and (code >= 0 or self.spells(node, text, start, end)):
                return node
            slot = slot + 1 & mask
        for at in range(start, end):
            self.text.append(text[at])
        self.starts.append(len(self.text))
        self.codes.append(code)
        self.slots[slot] = len(self.codes)
        return len(self.codes) - 1

    def spells(self, node: int, text: Any, start: int, end: int) -> bool:
        shift = self.starts[node] - start
        if self.starts[node + 1] != end + shift:
            return False
        at = start
        while at < end and self.text[at + shift] == text[at]:
            at += 1
        return at == end

    def grow(self) -> None:
        self.slots.renew(2 * len(self.slots))
        mask = len(self.slots) - 1
        for node in range(len(self.codes)):
            slot = home_slot(self.codes[node], mask)
            while self.slots[slot] != 0:
                slot = slot + 1 & mask
            self.slots[slot] = node + 1


class _Costs(Part):
    """Reads plain decimals to the very float that Python gives, and leaves the rest to Python."""

    def __init__(self) -> None:
        engine = compiled_engine()
        self.values = engine.column("f8")
        self.hard = engine.column("i8")  # for each cost left over: its index, and where it starts and ends
        self.fractions = 0
        self.tens = engine.table(np.array([float(10**n) for n in range(_MOST_DECIMALS + 1)]))
        self.fives = engine.table(np.array([5**n for n in range(_MOST_DECIMALS + 1)]))

    def add(self, text: Any, start: int, end: int) -> None:
        digits, point, at = 0, -1, start
        while at < end and digits < _MOST_DIGITS:
            if 0 <= text[at] - ZERO <= 9:
                digits = digits * 10 + text[at] - ZERO
            elif text[at] == POINT and point < 0:
                point = at
            else:
                break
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
        """All the costs, or None if one is not a finite number, 0 or more, that a float holds."""
        values, fractions = np.asarray(self.values.view()), self.fractions
        for at, start, end in np.asarray(self.hard.view()).reshape(-1, 3).tolist():
            try:
                values[at] = float(content[start:end])
            except ValueError:
                return None
            fractions = fractions or not content[start:end].lstrip(b"+-").isdigit()
        if not (values.min() >= 0 and values.max() < (np.inf if fractions else _EXACT)):
            return None
        return values if fractions else values.astype(np.int64)
