"""Marks where a straight jump must stop, with a bit for each cell, so that a jump passes 64 cells at once."""

from array import array
from collections.abc import Iterable, Iterator

from rumbo.spaces.grid.directions import DOWN, LEFT, RIGHT, STEPS, UP

_BAND = 1 << 17  # cells worked on together, few enough to stay in the processor's cache
_DIGITS = bytes.maketrans(b"\0\1", b"01")


def bands(changed: Iterable[int], count: int, length: int) -> Iterator[range]:
    """Yield ranges of the lines from 1 to `count`, which cover the changed lines and their neighbours."""
    first = end = 1
    for line in sorted(changed):
        if line - 1 > end or (end - first) * length > _BAND:
            if end > first:
                yield range(first, end)
            first = max(line - 1, end)
        end = min(line + 2, count + 1)
    if end > first:
        yield range(first, end)


class JumpBitboards:
    """Four boards of bits in one buffer. Each is turned so that its way runs towards higher bits.

    A bit is set for a wall, and for a cell at which a path may have to turn round a corner. A cell's place on
    the board of a way is `origins[way] + row * row_pitches[way] + column * column_pitches[way]`.
    """

    def __init__(self, open_cells: bytearray, stride: int, cuts_corners: bool):
        self.open, self.stride, self.cuts_corners = open_cells, stride, cuts_corners
        self.height = len(open_cells) // stride
        across, along = _pitch(stride), _pitch(self.height)
        by_rows, by_columns = across * self.height, along * stride
        size = 2 * (by_rows + by_columns)
        self.bits = bytearray(size // 8 + -size // 8 % 8)
        boards = {
            RIGHT: (0, across, 1),
            LEFT: (2 * by_rows - 1, -across, -1),
            DOWN: (2 * by_rows, 1, along),
            UP: (size - 1, -1, -along),
        }
        self.origins, self.row_pitches, self.column_pitches = (
            array("q", [boards[way][field] for way in range(4)]) for field in range(3)
        )
        self.shifts = array(
            "q",
            [down * boards[way][1] + right * boards[way][2] for way in range(4) for down, right in STEPS],
        )
        """At `8 * board + way`, how a step changes the place on that board."""
        self.refresh(range(1, self.height - 1), range(1, stride - 1))

    def refresh(self, rows: Iterable[int], columns: Iterable[int]) -> None:
        cells, stride = self.open, self.stride
        for band in bands(rows, self.height - 2, stride):
            lines = [cells[row * stride : (row + 1) * stride] for row in range(band.start - 1, band.stop + 1)]
            self._derive(lines, band, RIGHT, LEFT)
        for band in bands(columns, stride - 2, self.height):
            lines = [cells[column::stride] for column in range(band.start - 1, band.stop + 1)]
            self._derive(lines, band, DOWN, UP)

    def _derive(self, lines: list[bytearray], band: range, onwards: int, backwards: int) -> None:
        """Work out a band's bits for two opposite ways. `lines` are the band's, and one more on each side."""
        pitch = _pitch(len(lines[0]))
        digits = bytes(pitch - len(lines[0])).join([*lines, b""]).translate(_DIGITS)
        size = len(band) * pitch // 8
        for first, cells in (
            (self.origins[onwards] + band.start * pitch, int(digits[::-1], 2)),
            (self.origins[backwards] + 1 - band.stop * pitch, int(digits, 2)),
        ):
            corners = ~cells & cells >> 1 if self.cuts_corners else cells & ~(cells << 1)
            stops = (~cells >> pitch | corners | corners >> 2 * pitch) & (1 << 8 * size) - 1
            self.bits[first // 8 : first // 8 + size] = stops.to_bytes(size, "little")


def _pitch(length: int) -> int:
    """The bits that a line of so many cells takes, rounded up to whole bytes."""
    return length + -length % 8
