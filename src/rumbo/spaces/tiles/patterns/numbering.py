"""Numbers for the states of a pattern, in which the other tiles all look alike and move for free.

A state is a *layout* and an *order*. The layout is the cells that the pattern's tiles fill, as bits, with
the region of the other cells in which the blank roams. The order is the rank of the permutation that the
tiles spell row by row. A move sideways keeps the order, and a move up or down rotates a few tiles of it.
"""

import math
from array import array
from collections.abc import Iterator, Sequence
from typing import Any

from rumbo.engine.bits import popcount, select, trailing_zeros
from rumbo.engine.engine import Engine
from rumbo.engine.parts import Part

_SIZES = 9  # a pattern has fewer tiles than this


class Numbering(Part):
    """For one shape of board, and patterns of the given sizes. `survey` fills the arrays."""

    def __init__(self, engine: Engine, rows: int, columns: int, arrays: dict[str, Any]):
        cells = rows * columns
        self.columns, self.cells, self.board = columns, cells, (1 << cells) - 1
        self.left_edge = sum(1 << cell for cell in range(0, cells, columns))
        self.dark = sum(1 << cell for cell in range(cells) if sum(divmod(cell, columns)) % 2)
        self.half = cells // 2
        self.low_half = (1 << self.half) - 1
        self.orders = engine.table(arrays["orders"])  # for each size, how many there are
        # A set of cells has the number high[size, its upper half] + low[its lower half].
        self.high, self.low = engine.table(arrays["high"]), engine.table(arrays["low"])
        self.first = engine.table(arrays["first"])  # for each set, its first layout
        self.regions = engine.table(arrays["regions"])  # for each layout
        self.filled = engine.table(arrays["filled"])
        # For each size and two places in the order: where the row lies that moves a tile between them.
        self.turn_rows = engine.table(arrays["turn_rows"])
        self.turns = engine.table(arrays["turns"])

    def layout(self, size: int, filled: int, blank: int) -> int:
        number = self.high[(filled >> self.half) * _SIZES + size] + self.low[filled & self.low_half]
        layout: int = self.first[number]
        while self.regions[layout] >> blank & 1 == 0:
            layout += 1
        return layout

    def turn(self, size: int, filled: int, cell: int, blank: int) -> int:
        """Where in `turns` the row begins that gives each order's next, as the tile in `cell` slides."""
        before = popcount(filled & (1 << cell) - 1)
        after = popcount((filled ^ 1 << cell) & (1 << blank) - 1)
        return self.turn_rows[(size * 8 + before) * 8 + after]

    def slides(self, layout: int) -> Iterator[tuple[int, int]]:
        """Each cell whose tile can slide, with the cell that it slides to."""
        tiles, region = self.filled[layout], self.regions[layout]
        while tiles:
            cell = trailing_zeros(tiles)
            tiles &= tiles - 1
            free = self.around(1 << cell) & region
            while free:
                yield cell, trailing_zeros(free)
                free &= free - 1

    def around(self, cells: int) -> int:
        sideways = (cells & ~self.left_edge) >> 1 | cells << 1 & ~self.left_edge
        return (sideways | cells >> self.columns | cells << self.columns) & self.board

    def words(self, size: int) -> int:
        """The number of words that hold one bit for each order of a layout."""
        return self.orders[size] + 63 >> 6

    def parity(self, cells: int) -> int:
        """A bit that every slide changes, and that therefore tells whether a distance is even or odd."""
        return popcount(cells & self.dark) & 1


class _Surveyor(Numbering):
    def survey(self, size: int, number: int, layout: int) -> int:
        """Number the sets of `size` cells and their layouts, from these on. Gives the next layout."""
        filled = (1 << size) - 1
        upper = -1
        while filled <= self.board:
            if filled >> self.half != upper:
                upper = filled >> self.half
                self.high[upper * _SIZES + size] = number
            self.low[filled & self.low_half] = number - self.high[upper * _SIZES + size]
            self.first[number] = layout
            layout = self.add_layouts(filled, layout)
            number += 1
            carried = filled + (filled & -filled)  # on to the next number with as many bits
            filled = carried | (filled ^ carried) >> trailing_zeros(filled) + 2
        self.fill_turns(size)
        return layout

    def add_layouts(self, filled: int, first: int) -> int:
        free, layout = self.board & ~filled, first
        while free:
            region, grown = 0, free & -free
            while grown != region:
                region = grown
                grown = region | self.around(region) & free
            free ^= region
            # The largest region comes first, where `layout` looks first.
            place = select(popcount(region) > popcount(self.regions[first]), first, layout)
            self.regions[layout] = self.regions[place]
            self.regions[place] = region
            self.filled[layout] = filled
            layout += 1
        return layout

    def fill_turns(self, size: int) -> None:
        """Row 0 changes nothing. A longer rotation is a shorter one, then a swap of two neighbours."""
        for order in range(self.orders[size]):
            self.turns[order] = order
        for before in range(size):
            for after in range(before + 1, min(size, before + self.columns)):
                shorter = self.turn_rows[(size * 8 + before) * 8 + after - 1]
                forth = self.turn_rows[(size * 8 + before) * 8 + after]
                back = self.turn_rows[(size * 8 + after) * 8 + before]
                for order in range(self.orders[size]):
                    turned = self.swapped(self.turns[shorter + order], size - after)
                    self.turns[forth + order] = turned
                    self.turns[back + turned] = order

    def swapped(self, order: int, behind: int) -> int:
        """The order once the tile that has `behind` tiles after it changes places with the next."""
        major, minor = self.orders[behind], self.orders[behind - 1]
        one, other = order // major % (behind + 1), order // minor % behind
        falls = select(one > other, 1, 0)
        return order + (other + 1 - falls - one) * major + (one - falls - other) * minor


def survey(
    engine: Engine, rows: int, columns: int, sizes: Sequence[int]
) -> tuple[dict[str, Any], dict[int, range]]:
    """The arrays of a `Numbering`, and the layouts of each size."""
    cells = rows * columns
    turn_rows, turns = array("I", [0]) * (_SIZES * 64), math.factorial(max(sizes))
    for size in sizes:
        for before in range(size):
            for after in range(size):
                if 0 < abs(before - after) < columns:
                    turn_rows[(size * 8 + before) * 8 + after] = turns
                    turns += math.factorial(size)
    sets = [math.comb(cells, size) for size in sizes]
    most_layouts = sum(count * (size + 1) for count, size in zip(sets, sizes, strict=True))
    lengths = {
        "high": _SIZES << cells - cells // 2,
        "low": 1 << cells // 2,
        "first": sum(sets),
        "regions": most_layouts,
        "filled": most_layouts,
    }
    arrays = {name: array("I", [0]) * length for name, length in lengths.items()}
    arrays["orders"] = array("I", map(math.factorial, range(_SIZES)))
    arrays["turn_rows"], arrays["turns"] = turn_rows, array("H", [0]) * turns
    number_sets = engine.weave(_Surveyor(engine, rows, columns, arrays).survey)
    layouts, begin = {}, 0
    for at, size in enumerate(sizes):
        layouts[size] = range(begin, number_sets(size, sum(sets[:at]), begin))
        begin = layouts[size].stop
    return arrays, layouts


def rank(permutation: Sequence[int]) -> int:
    order = 0
    for at, item in enumerate(permutation):
        order = order * (len(permutation) - at) + sum([later < item for later in permutation[at + 1 :]])
    return order


def unrank(order: int, items: Sequence[int]) -> list[int]:
    """The permutation of the sorted items that has this rank."""
    left, permutation = list(items), []
    while left:
        digit, order = divmod(order, math.factorial(len(left) - 1))
        permutation.append(left.pop(digit))
    return permutation
