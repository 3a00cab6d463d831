"""A grid's cells as the searches read them: flat, inside a border, with tables that follow each change."""

import math
import threading
from array import array
from collections.abc import Iterator
from typing import Any

from rumbo.core.pickles import pickled_in
from rumbo.spaces.grid.directions import FIRST_DIAGONAL, STEPS, Cell, sides
from rumbo.spaces.grid.jump_bitboards import JumpBitboards, bands

_WORTH_NUMPY = 1 << 20  # costs to look through


@pickled_in("rumbo.stored")
class Cells:
    """A cell's number is its place in the rows, counting the border. The border is wall, or where the grid
    wraps, a copy of the far side.

    `open` has 1 for each cell that is no wall. `costs` has inf for walls, and is None while all
    others cost 1. `whole` says that every cost was given as an integer.
    """

    def __init__(
        self,
        shape: Cell,
        open_cells: bytearray,
        costs: "array[float] | None",
        whole: bool,
        diagonal: bool,
        wrap: bool,
        cut_corners: int,
    ):
        self.rows, self.columns = shape
        self.stride = self.columns + 2
        self.open, self.costs, self.whole = open_cells, costs, whole
        self.diagonal, self.wrap, self.cut_corners = diagonal, wrap, cut_corners
        self.offsets = array("q", [down * self.stride + right for down, right in STEPS])
        self.moves = bytearray(len(open_cells))  # the ways that lead from each cell
        self.version = 0
        self.stale_rows = set(range(1, self.rows + 1))
        self._stale_columns: set[int] = set()
        self._stops: JumpBitboards | None = None
        self._lock = threading.Lock()
        self._open_count = len(open_cells) - open_cells.count(0)
        self.lowest, self._lowest_count = 1.0, 0
        self._find_lowest()

    def __reduce__(self) -> tuple[Any, ...]:
        rules = self.whole, self.diagonal, self.wrap, self.cut_corners
        return Cells, ((self.rows, self.columns), self._open_inside(), self.costs, *rules)

    def _open_inside(self) -> bytearray:
        """A copy of `open` whose border is all wall, even where the grid wraps."""
        inner = bytearray(self.open)
        inner[: self.stride] = inner[-self.stride :] = bytes(self.stride)
        inner[:: self.stride] = inner[self.stride - 1 :: self.stride] = bytes(self.rows + 2)
        return inner

    def number(self, row: int, column: int) -> int:
        return (row + 1) * self.stride + column + 1

    def place(self, number: int) -> Cell:
        row, column = divmod(number, self.stride)
        return row - 1, column - 1

    def cost(self, number: int) -> float:
        if not self.open[number]:
            return math.inf
        cost = 1.0 if self.costs is None else self.costs[number]
        return int(cost) if self.whole else cost

    def first_open(self) -> int | None:
        number = self._open_inside().find(1)
        return None if number < 0 else number

    @property
    def uniform(self) -> bool:
        """Whether all open cells cost the same."""
        return self._lowest_count == self._open_count

    @property
    def can_jump(self) -> bool:
        return self.uniform and self.lowest > 0 and not self.wrap

    @property
    def traits(self) -> tuple[float, bool, bool]:
        """The facts about the costs that a space reads only once, when it is built."""
        return self.lowest, self.uniform, self.whole

    # Changes

    def fill(self, rows: range, columns: range, cost: float) -> None:
        """Give this cost to a rectangle. The tables catch up before the next search."""
        if not (rows and columns):
            return
        with self._lock:
            self.whole = self.whole and (isinstance(cost, int) or cost == math.inf)
            if self.costs is None and cost not in (1, math.inf):
                self.costs = array("d", map((math.inf, 1.0).__getitem__, self._open_inside()))
            if cost < self.lowest:
                self.lowest, self._lowest_count = float(cost), 0
            for row in rows:
                self._fill_row(self.number(row, columns.start), len(columns), cost)
            if self._lowest_count == 0:
                self._find_lowest()
            self.version += 1
            self._stale_columns.update(range(columns.start + 1, columns.stop + 1))
            self.stale_rows.update(range(rows.start + 1, rows.stop + 1))

    def _fill_row(self, first: int, count: int, cost: float) -> None:
        span = slice(first, first + count)
        is_open = cost != math.inf
        self._open_count += count * is_open - self.open[span].count(1)
        self.open[span] = bytes([is_open]) * count
        if self.costs is None:
            self._lowest_count = self._open_count
        else:
            self._lowest_count -= self.costs[span].count(self.lowest)
            if cost == self.lowest:
                self._lowest_count += count
            self.costs[span] = array("d", [cost]) * count

    def _find_lowest(self) -> None:
        if self.costs is None or self._open_count == 0:
            self.lowest, self._lowest_count = 1.0, self._open_count
        elif len(self.costs) < _WORTH_NUMPY:
            self.lowest = min(self.costs)
            self._lowest_count = self.costs.count(self.lowest)
        else:
            import numpy as np

            costs = np.frombuffer(self.costs)
            self.lowest = float(costs.min())
            self._lowest_count = int(np.count_nonzero(costs == self.lowest))

    # Tables

    def stops(self) -> JumpBitboards:
        """The table for jumping, which is made when it is first wanted."""
        with self._lock:
            if self._stops is None:
                self._stops = JumpBitboards(self.open, self.stride, self.diagonal and self.cut_corners > 0)
            return self._stops

    def refresh(self) -> None:
        """Bring the tables up to date, next to the cells that changed."""
        with self._lock:
            if not self.stale_rows:
                return
            if self.wrap:
                self._copy_far_sides()
            for band in bands(self.stale_rows, self.rows, self.stride):
                self._derive_moves(self.number(band.start - 1, 0), self.number(band.stop - 2, self.columns))
            if self._stops is not None:
                self._stops.refresh(self.stale_rows, self._stale_columns)
            self.stale_rows, self._stale_columns = set(), set()

    def _copy_far_sides(self) -> None:
        cells, stride = self.open, self.stride
        cells[::stride], cells[stride - 1 :: stride] = cells[stride - 2 :: stride], cells[1::stride]
        cells[:stride], cells[-stride:] = cells[-2 * stride : -stride], cells[stride : 2 * stride]
        self.stale_rows |= {1, self.rows}

    def _derive_moves(self, first: int, end: int) -> None:
        """Work out the ways that lead from each cell.

        Each cell is a byte of one long integer, so that a few operations serve them all.
        """
        margin = self.stride + 1
        cells = int.from_bytes(self.open[first - margin : end + margin], "little")
        moves = 0
        for way, passable in enumerate(self._passable(cells, margin)):
            moves |= passable << way
        moves &= (cells >> 8 * margin) * 255
        self.moves[first:end] = moves.to_bytes(end - first + margin, "little")[: end - first]

    def _passable(self, cells: int, margin: int) -> Iterator[int]:
        beside = [cells >> 8 * (margin + offset) for offset in self.offsets[:FIRST_DIAGONAL]]
        yield from beside
        for way in range(FIRST_DIAGONAL, len(STEPS) if self.diagonal else 0):
            one, other = (beside[side] for side in sides(way))
            corner = cells >> 8 * (margin + self.offsets[way])
            if self.cut_corners < 2:
                corner &= one | other if self.cut_corners else one & other
            yield corner
