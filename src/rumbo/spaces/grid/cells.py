"""A grid's walls and costs as the searches read them: flat, and inside a border of wall."""

import math
import sys
import threading
from array import array
from collections.abc import Sequence
from operator import index, mul
from typing import Any

from rumbo.core.errors import ProblemError, brief
from rumbo.core.pickles import pickled_in
from rumbo.spaces.grid.directions import Cell
from rumbo.spaces.grid.neighbourhoods import neighbourhood_of

_WORTH_NUMPY = 1 << 20  # costs to look through, for which it pays to import NumPy
_PIECE = 1 << 16  # costs that NumPy looks through at once, so that it needs little memory


@pickled_in("rumbo.stored")
class Cells:
    """A cell's number is its place in the rows, counting the border.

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
        hexagonal: str | None = None,
    ):
        self.shape = tuple(shape)
        self.is_volume = len(shape) == 3
        self.layers = shape[0] if self.is_volume else 1
        self.rows, self.columns = shape[-2:]
        self.stride = self.columns + 2
        self.area = (self.rows + 2) * self.stride
        self.strides = (self.area, self.stride, 1)[-len(shape) :]
        """What a step along each axis adds to a cell's number."""
        self.origin = sum(self.strides)
        self.open, self.costs, self.whole = open_cells, costs, whole
        self.diagonal, self.wrap, self.cut_corners, self.hexagonal = diagonal, wrap, cut_corners, hexagonal
        self.neighbourhood = neighbourhood_of(len(shape), diagonal, hexagonal)
        self.version = 0
        self._lock = threading.Lock()
        self.open_count = len(open_cells) - open_cells.count(0)
        self.lowest, self._lowest_count = 1.0, 0
        self._find_lowest()
        self._ceiling: float | None = None

    def __reduce__(self) -> tuple[Any, ...]:
        rules = self.whole, self.diagonal, self.wrap, self.cut_corners, self.hexagonal
        return Cells, (self.shape, self.open, self.costs, *rules)

    def offset(self, step: Sequence[int]) -> int:
        """What the step adds to a cell's number."""
        return sum(map(mul, step, self.strides))

    def number(self, *cell: int) -> int:
        return self.origin + self.offset(cell)

    @property
    def form(self) -> str:
        return "(layer, row, column)" if self.is_volume else "(row, column)"

    def find(self, cell: Any) -> int:
        """The number of a cell, or -1 if it is off the map. Users' compiled functions call this too."""
        if self.is_volume:
            layer, row, column = cell
            layer, row, column = index(layer), index(row), index(column)
            if 0 <= layer < self.layers and 0 <= row < self.rows and 0 <= column < self.columns:
                return self.origin + layer * self.area + row * self.stride + column
            return -1
        row, column = cell
        row, column = index(row), index(column)
        if 0 <= row < self.rows and 0 <= column < self.columns:
            return (row + 1) * self.stride + column + 1
        return -1

    def checked_number(self, cell: Any, role: str = "cell") -> int:
        """The number of a cell that a user gave."""
        try:
            number = self.find(cell)
        except (TypeError, ValueError):
            raise ProblemError(
                f"the {role} must be {self.form} in whole numbers, not {brief(cell)}"
            ) from None
        if number < 0:
            raise self._off_the_map(tuple(map(index, cell)), role)
        return number

    def _off_the_map(self, cell: Cell, role: str) -> ProblemError:
        fault = f"the {role} {brief(cell)} is off the map, which has "
        if self.is_volume:
            fault += f"layers 0 to {self.layers - 1}, "
        fault += f"rows 0 to {self.rows - 1} and columns 0 to {self.columns - 1}"
        if all(0 <= at < side for at, side in zip(cell[::-1], self.shape, strict=True)):
            fault += f"; a cell is {self.form}, not {'(x, y, z)' if self.is_volume else '(x, y)'}"
        return ProblemError(fault)

    def place(self, number: int) -> Cell:
        row, column = divmod(number, self.stride)
        if self.is_volume:
            layer, row = divmod(row, self.rows + 2)
            return layer - 1, row - 1, column - 1
        return row - 1, column - 1

    def cost(self, number: int) -> float:
        if not self.open[number]:
            return math.inf
        cost = 1.0 if self.costs is None else self.costs[number]
        return int(cost) if self.whole else cost

    @property
    def uniform(self) -> bool:
        """Whether all open cells cost the same."""
        return self._lowest_count == self.open_count

    @property
    def traits(self) -> tuple[Any, ...]:
        """The facts about the costs that a kept search reads only once, when it is built."""
        return self.lowest, self.uniform, self.whole, self._ceiling

    def whole_ceiling(self) -> float:
        """A cost that none is above if all are whole numbers, even as floats; and otherwise inf."""
        with self._lock:
            if self._ceiling is None:
                self._ceiling = _whole_ceiling(self.costs)
            return self._ceiling

    def usual_high_cost(self) -> float:
        """A cost above 0 that nine in ten of the cells stay within, judged from a sample."""
        costs = self.costs or [self.lowest]
        sample = sorted(cost for cost in costs[:: len(costs) // 200 | 1] if 0 < cost < math.inf) or [1.0]
        return sample[len(sample) * 9 // 10]

    # Changes

    def fill(self, box: Sequence[range], cost: float) -> None:
        """Give this cost to a box of at least one cell, which has a range for each axis."""
        rows, columns = box[-2:]
        layers = range(box[0].start + 1, box[0].stop + 1) if self.is_volume else (0,)
        with self._lock:
            self.whole = self.whole and (isinstance(cost, int) or cost == math.inf)
            if self.costs is None and cost not in (1, math.inf):
                self.costs = array("d", map((math.inf, 1.0).__getitem__, self.open))
            if cost < self.lowest:
                self.lowest, self._lowest_count = float(cost), 0
            if self._ceiling is not None and cost != math.inf:
                self._ceiling = math.inf if cost % 1 else max(self._ceiling, cost)
            for layer in layers:
                for row in rows:
                    first = layer * self.area + (row + 1) * self.stride + columns.start + 1
                    self._fill_row(first, len(columns), cost)
            if self._lowest_count == 0:
                self._find_lowest()
            self.version += 1

    def _fill_row(self, first: int, count: int, cost: float) -> None:
        span = slice(first, first + count)
        is_open = cost != math.inf
        self.open_count += count * is_open - self.open[span].count(1)
        self.open[span] = bytes([is_open]) * count
        if self.costs is None:
            self._lowest_count = self.open_count
        else:
            self._lowest_count -= self.costs[span].count(self.lowest)
            if cost == self.lowest:
                self._lowest_count += count
            self.costs[span] = array("d", [cost]) * count

    def _find_lowest(self) -> None:
        if self.costs is None or self.open_count == 0:
            self.lowest, self._lowest_count = 1.0, self.open_count
        elif not _is_for_numpy(self.costs):
            self.lowest = min(self.costs)
            self._lowest_count = self.costs.count(self.lowest)
        else:
            import numpy as np

            costs = np.frombuffer(self.costs)
            self.lowest = float(costs.min())
            self._lowest_count = int(np.count_nonzero(costs == self.lowest))


def _is_for_numpy(costs: "array[float]") -> bool:
    return len(costs) >= _WORTH_NUMPY or "numpy" in sys.modules


def _whole_ceiling(costs: "array[float] | None") -> float:
    if costs is None:
        return 1
    if not _is_for_numpy(costs):
        distinct = set(costs) - {math.inf}
        return math.inf if any(cost % 1 for cost in distinct) else max(distinct, default=1)
    import numpy as np

    highest, everything = 1.0, np.frombuffer(costs)
    for first in range(0, len(costs), _PIECE):
        piece = everything[first : first + _PIECE]
        if (piece != np.floor(piece)).any():
            return math.inf
        highest = float(np.where(piece < math.inf, piece, highest).max(initial=highest))
    return highest
