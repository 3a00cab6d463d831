"""Limits on how far a file may expand, so that a small one cannot take all the memory.

Each limit is an allowance that any file has, plus a multiple of the file's size. So a large file of real data meets
none of them.
"""

import re
from os import PathLike

from rumbo.core.errors import FormatError

SPARE_BYTES = 20 << 20  # a blank map of 4,096 cells a side fits
SPARE_VALUES = 500_000
MOST_BYTES_A_BYTE = 100
MOST_VALUES_A_BYTE = 10

# A value ends at a mark, which becomes a comma here, or where a word of x meets a space.
_SHAPES = b"".join(
    b"," if byte in b"\n\r,;|<[{(" else b" " if byte in b" \t" else b"x" for byte in range(256)
)
_MOST_TABS = 16
_MOST_KEY_PARTS = 32
_KEY_PART = r"""[ \t]*+(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*+"""
_DEEP_KEY = rf"(?m)(?:^|[\[{{,])(?:{_KEY_PART}\.){{{_MOST_KEY_PARTS}}}"


class Unpacking:
    """Watches a gzip file as it is unpacked.

    Values are counted as well as bytes, since a parser makes an object of a hundred bytes out of `[],`.
    """

    def __init__(self, path: str | PathLike[str], spare_values: int):
        self.path, self.spare_values = path, spare_values
        self.size = self.values = 0
        self.uncounted: list[bytes] = []

    def add(self, block: bytes, packed: int) -> None:
        """Count one more unpacked block. `packed` is how much of the file has been read by now."""
        self.size += len(block)
        self.uncounted.append(block)
        if self.size > SPARE_BYTES + MOST_BYTES_A_BYTE * packed:
            raise self._error(f"{self.size:,} bytes", packed, MOST_BYTES_A_BYTE)
        if self.size > MOST_VALUES_A_BYTE * packed:  # most data packs less well, and need not be counted
            self.values += sum(map(_values_in, self.uncounted))
            self.uncounted.clear()
        if self.values > self.spare_values + MOST_VALUES_A_BYTE * packed:
            raise self._error(f"{self.values:,} values and lines", packed, MOST_VALUES_A_BYTE)

    def _error(self, unpacked: str, packed: int, most: int) -> FormatError:
        return FormatError(
            f"its first {packed:,} bytes unpack to {unpacked}, which is past the limit of {most} for each byte. "
            "If you trust the file, unpack it first",
            self.path,
        )


def _values_in(block: bytes) -> int:
    """About how many values the block holds.

    A list or a table counts twice, since it is larger. A few tabs are an indent, but many are empty cells.
    """
    shape = block.translate(_SHAPES)
    empty_cells = _MOST_TABS * block.count(b"\t" * _MOST_TABS)
    return shape.count(b"x ") + shape.count(b",") + block.count(b"[") + block.count(b"{") + empty_cells


def check_toml_keys(text: str, path: str | PathLike[str]) -> None:
    """Refuse a dotted key such as a.b.c that has too many parts.

    Python's parser takes memory that grows with the square of their number.
    """
    if deep := re.search(_DEEP_KEY, text):
        line = text.count("\n", 0, deep.start()) + 1
        raise FormatError(
            f"a dotted key has more than {_MOST_KEY_PARTS} parts, which is the limit", path, line
        )
