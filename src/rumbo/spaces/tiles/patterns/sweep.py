"""Breadth-first search from a pattern's goal, on all the orders of a layout at once, a bit for each.

A table keeps one bit of each distance: the second lowest. A slide changes a distance by exactly one, and
that bit tells which way.
"""

from array import array
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from itertools import count
from typing import Any

from rumbo.core.system.cores import cores
from rumbo.engine.bits import popcount, trailing_zeros, wrapping_add
from rumbo.engine.engine import Engine
from rumbo.engine.parts import Part
from rumbo.spaces.tiles.patterns.numbering import Numbering
from rumbo.spaces.tiles.patterns.partitions import Pattern

_TASK_WORDS = 1 << 18  # a thread's share at a time: hundredths of a second, so that Ctrl-C is prompt


class Sweep(Part):
    """Finds one level of the search.

    Layouts of one parity read those of the other and write only to themselves, so threads need no lock.
    """

    def __init__(self, engine: Engine, numbering: Numbering, pattern: Pattern, first: int, *buffers: Any):
        self.numbering, self.size, self.homes, self.first = numbering, pattern.size, pattern.homes, first
        self.words = numbering.words(pattern.size)
        # `newest` has the orders last reached in each layout, and `alive` says whether there are any.
        self.table, self.newest, self.alive = map(engine.table, buffers)
        self.reached = engine.table(array("Q", [0]) * self.words)

    def level(self, depth: int, begin: int, end: int) -> int:
        """Find the states of these layouts that lie at `depth`, and count them."""
        numbering, found = self.numbering, 0
        for layout in range(begin, end):
            if numbering.parity(numbering.filled[layout] ^ self.homes) != depth & 1:
                continue
            if self.gather(layout) or self.alive[layout - self.first]:
                found += self.keep(layout - self.first, depth)
        return found

    def gather(self, layout: int) -> int:
        numbering, sources = self.numbering, 0
        for cell, blank in numbering.slides(layout):
            filled = numbering.filled[layout] ^ 1 << cell ^ 1 << blank
            source = numbering.layout(self.size, filled, cell) - self.first
            if self.alive[source]:
                self.add(source * self.words, numbering.turn(self.size, filled, blank, cell))
                sources += 1
        return sources

    def add(self, source: int, turn: int) -> None:
        if turn == 0:
            for at in range(self.words):
                self.reached[at] |= self.newest[source + at]
            return
        for at in range(self.words):
            word = self.newest[source + at]
            while word:
                order = self.numbering.turns[turn + 64 * at + trailing_zeros(word)]
                self.reached[order >> 6] |= 1 << (order & 63)
                word &= wrapping_add(word, -1)

    def keep(self, place: int, depth: int) -> int:
        """Keep the new states of one layout, and count them.

        A neighbour of the last level is new unless it lies in the level before that.
        """
        found, begin = 0, place * self.words
        for at in range(self.words):
            fresh = self.reached[at] & ~self.newest[begin + at]
            self.reached[at] = 0
            self.newest[begin + at] = fresh
            found += popcount(fresh)
        if found and depth & 2:
            for at in range(begin, begin + self.words):
                self.table[at] |= self.newest[at]
        self.alive[place] = min(found, 1)
        return found


def fill(
    table: memoryview,
    engine: Engine,
    numbering: Numbering,
    pattern: Pattern,
    layouts: range,
    report: Callable[[int], object],
) -> None:
    """Write the pattern's table over zeros. `report` gets the number of states found, a few at a time."""
    words, first = numbering.words(pattern.size), layouts.start
    newest, alive = array("Q", [0]) * len(table), bytearray(len(layouts))
    goal = numbering.layout(pattern.size, pattern.homes, pattern.blank) - first
    newest[goal * words] = alive[goal] = 1
    share = _TASK_WORDS // (words + 8)

    def sweep(task: tuple[int, int]) -> int:
        depth, begin = task
        part = Sweep(engine, numbering, pattern, first, table, newest, alive)
        return engine.weave(part.level)(depth, begin, min(begin + share, layouts.stop))

    # This empty sweep only compiles. It runs here because Ctrl-C reaches only this thread.
    sweep((0, layouts.stop))
    with ThreadPoolExecutor(cores()) as threads:
        for depth in count(1):
            total = 0
            for found in threads.map(sweep, [(depth, begin) for begin in layouts[::share]]):
                total += found
                report(found)
            if not total:
                return
