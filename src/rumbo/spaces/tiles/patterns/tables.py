"""The tables of a partition: read from the cache or built, and then kept in memory."""

import math
import sys
import threading
from array import array
from contextlib import closing
from functools import lru_cache
from typing import Any

from rumbo.core.cache import is_stored, recall, remember
from rumbo.engine.engine import INTERPRETED, Engine, compiled_engine
from rumbo.engine.parts import Part
from rumbo.spaces.tiles.patterns.numbering import Numbering, survey
from rumbo.spaces.tiles.patterns.partitions import Pattern

_FORMAT = 1  # raise this when the numbering changes
SMALL = 200_000  # placements, below which building takes less time than compiling
_KEPT = 4  # partitions in memory

_lock = threading.Lock()
_kept: dict[tuple[Pattern, ...], "Tables"] = {}


def placements(patterns: tuple[Pattern, ...]) -> int:
    """The ways to place the tiles of each pattern. A table has one or two states for each."""
    return sum(math.perm(pattern.rows * pattern.columns, pattern.size) for pattern in patterns)


def are_in_memory(patterns: tuple[Pattern, ...]) -> bool:
    return patterns in _kept


def not_on_disk(patterns: tuple[Pattern, ...]) -> tuple[Pattern, ...]:
    return tuple(pattern for pattern in patterns if not is_stored(_name(pattern)))


def tables_for(patterns: tuple[Pattern, ...]) -> "Tables":
    if (tables := _kept.get(patterns)) is not None:
        return tables
    with _lock:
        if patterns not in _kept:
            _kept[patterns] = Tables(patterns)
            if len(_kept) > _KEPT:
                del _kept[next(iter(_kept))]
        return _kept[patterns]


def _name(pattern: Pattern) -> str:
    board = f"{pattern.rows}x{pattern.columns}"
    return f"tiles/{board}-{pattern.homes:x}-{pattern.blank}-{sys.byteorder}-{_FORMAT}"


class Reader(Part):
    """Reads distances from the tables, which lie end to end in `bits`. A table is known by its `origin`."""

    def __init__(self, engine: Engine, numbering: Numbering, bits: memoryview):
        self.numbering, self.bits = numbering, engine.table(bits)

    def place(self, origin: int, size: int, layout: int, order: int) -> int:
        """The index of this state's bit in `bits`."""
        return 64 * (origin + layout * self.numbering.words(size)) + order

    def is_further(self, place: int, distance: int) -> int:
        """1 if the state is further from the goal than its neighbour at `distance`, and 0 if nearer."""
        return ~(self.bits[place >> 6] >> (place & 63) ^ distance + 1 >> 1) & 1

    def distance(self, origin: int, size: int, homes: int, filled: int, blank: int, order: int) -> int:
        """The state's distance. It is found by walking to the goal, the only state with no nearer neighbour."""
        numbering, steps = self.numbering, 0
        layout = numbering.layout(size, filled, blank)
        odd = numbering.parity(filled ^ homes)
        last_bits = odd + 2 * self.is_further(self.place(origin, size, layout, order), 1)
        while True:
            for cell, free in numbering.slides(layout):
                turned = numbering.turns[numbering.turn(size, filled, cell, free) + order]
                onward = numbering.layout(size, filled ^ 1 << cell ^ 1 << free, cell)
                if not self.is_further(self.place(origin, size, onward, turned), last_bits - steps):
                    layout, order, filled = onward, turned, numbering.filled[onward]
                    break
            else:
                return steps
            steps += 1


class Tables:
    def __init__(self, patterns: tuple[Pattern, ...]):
        self.shape = patterns[0].rows, patterns[0].columns
        self.engine = INTERPRETED if placements(patterns) < SMALL else compiled_engine()
        self.arrays, self.layouts = survey(self.engine, *self.shape, sorted({one.size for one in patterns}))
        self.numbering = Numbering(self.engine, *self.shape, self.arrays)
        self.origins: dict[Pattern, int] = {}
        places, end = {}, 0
        for pattern in patterns:
            layouts, words = self.layouts[pattern.size], self.numbering.words(pattern.size)
            self.origins[pattern] = end - layouts.start * words
            places[pattern] = slice(end, end := end + len(layouts) * words)
        self.bits = memoryview(array("Q", [0]) * end)
        tables = {pattern: self.bits[place] for pattern, place in places.items()}
        if missing := {pattern: table for pattern, table in tables.items() if not _recalled(pattern, table)}:
            self._build(missing)
        self.readers: dict[Engine, Reader] = {}
        self.distance: Any = lru_cache(1 << 16)(self.engine.weave(self.reader(self.engine).distance))

    def reader(self, engine: Engine) -> Reader:
        if engine not in self.readers:
            self.readers[engine] = Reader(engine, Numbering(engine, *self.shape, self.arrays), self.bits)
        return self.readers[engine]

    def _build(self, tables: dict[Pattern, memoryview]) -> None:
        from rumbo.spaces.tiles.patterns.bar import BuildingBar
        from rumbo.spaces.tiles.patterns.sweep import fill

        states = sum(len(self.layouts[one.size]) * math.factorial(one.size) for one in tables)
        with closing(BuildingBar(states)) as bar:
            for pattern, table in tables.items():
                fill(table, self.engine, self.numbering, pattern, self.layouts[pattern.size], bar.advance)
                remember(_name(pattern), table.cast("B"))


def _recalled(pattern: Pattern, table: memoryview) -> bool:
    stored = recall(_name(pattern))
    if stored is None or len(stored) != table.nbytes:
        return False
    table.cast("B")[:] = stored
    return True
