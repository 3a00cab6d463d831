"""The distance between two cells if there were no walls, by each neighbourhood's own steps."""

import math

from rumbo.engine.parts import Part
from rumbo.spaces.grid.cells import Cells
from rumbo.spaces.grid.directions import ROOT_THREE, ROOT_TWO, shortened
from rumbo.spaces.grid.neighbourhoods import Hexagons

_NUMBER_BITS = 30  # enough for the largest grid, with its border
# What a step saves by going along a second axis too, and then along a third.
_SAVINGS = 2 - shortened(ROOT_TWO), 1 + shortened(ROOT_TWO) - shortened(ROOT_THREE)

Position = tuple[int, int, int]


class Ruler(Part):
    """For squares and cubes: the Manhattan distance, or with diagonal steps the octile distance."""

    def __init__(self, cells: Cells):
        self.layers, self.rows, self.columns = cells.layers, cells.rows, cells.columns
        self.stride, self.area = cells.stride, cells.area
        self.per_stride, self.stride_shift = _reciprocal(cells.stride)
        self.per_area, self.area_shift = _reciprocal(cells.area)
        self.is_volume, self.wrap = cells.is_volume, cells.wrap
        self.saving, self.further_saving = _SAVINGS if cells.diagonal else (0.0, 0.0)

    def coordinates(self, cell: int) -> Position:
        """The layer, row and column, in which the border counts. A flat grid has only layer 0."""
        layer = 0
        if self.is_volume:
            layer = cell * self.per_area >> self.area_shift
            cell -= layer * self.area
        row = cell * self.per_stride >> self.stride_shift
        return layer, row, cell - row * self.stride

    def wrapped(self, cell: int) -> int:
        """The cell itself, or for one in the border, the cell on the far side that it is a copy of."""
        layer, row, column = self.coordinates(cell)
        if self.is_volume:
            cell += self.layers * self.area * (int(layer == 0) - int(layer > self.layers))
        cell += self.rows * self.stride * (int(row == 0) - int(row > self.rows))
        return cell + self.columns * (int(column == 0) - int(column > self.columns))

    def between(self, here: Position, there: Position) -> float:
        down, right = abs(here[1] - there[1]), abs(here[2] - there[2])
        if self.wrap:
            down, right = min(down, self.rows - down), min(right, self.columns - right)
        if not self.is_volume:
            return down + right - self.saving * min(down, right)
        deep = abs(here[0] - there[0])
        if self.wrap:
            deep = min(deep, self.layers - deep)
        total, least = deep + down + right, min(deep, min(down, right))
        middle = total - least - max(deep, max(down, right))
        return total - self.saving * middle - self.further_saving * least


class HexagonRuler(Ruler):
    """The number of steps between hexagons."""

    def __init__(self, cells: Cells, hexagons: Hexagons):
        super().__init__(cells)
        self.in_rows, self.parity = hexagons.axis == 0, hexagons.parity
        self.lines, self.halves = cells.shape[hexagons.axis], 2 * cells.shape[1 - hexagons.axis]

    def between(self, here: Position, there: Position) -> float:
        across = abs(here[1] - there[1]) if self.in_rows else abs(here[2] - there[2])
        along = abs(self.half_cells(here) - self.half_cells(there))
        if self.wrap:
            across, along = min(across, self.lines - across), min(along, self.halves - along)
        # Each step to another line also goes half a cell along.
        return float(max(across, across + along >> 1))

    def half_cells(self, position: Position) -> int:
        """How far along its line a cell lies."""
        if self.in_rows:
            return 2 * position[2] + (position[1] + self.parity & 1)
        return 2 * position[1] + (position[2] + self.parity & 1)


class StraightRuler(Ruler):
    """The length of the straight line."""

    def between(self, here: Position, there: Position) -> float:
        deep, down, right = here[0] - there[0], here[1] - there[1], here[2] - there[2]
        return math.sqrt(deep * deep + down * down + right * right)


def _reciprocal(divisor: int) -> tuple[int, int]:
    """A factor and a shift that divide any cell's number exactly, in far less time than a division takes."""
    shift = _NUMBER_BITS + divisor.bit_length()
    return (1 << shift) // divisor + 1, shift


def ruler_of(cells: Cells) -> Ruler:
    ways = cells.neighbourhood
    return HexagonRuler(cells, ways) if isinstance(ways, Hexagons) else Ruler(cells)
