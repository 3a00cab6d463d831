"""Where the cells of a grid lie in a picture: as squares, as hexagons, or as layers side by side."""

import math
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any

import numpy as np

from rumbo.show.pictures.terrain import SIDE
from rumbo.spaces.grid.cells import Cells

_LARGEST_HEXAGON, _SMALLEST_HEXAGON = 56, 4  # pixels
_MOST_PANELS = 36
_TITLE = 30  # pixels above each layer
_LINE_SPACING = math.sqrt(3) / 2  # of hexagons, whose centres are 1 apart


class Plan:
    """A window on a grid of squares, with a pixel for each cell or for each small block of cells."""

    depth = 1
    """The layers that are drawn as one."""
    pitch = 1
    """The pixels from one cell to the next."""
    outside: Any = None
    """Which pixels belong to no cell, if any do."""

    def __init__(self, cells: Cells, low: Any, high: Any):
        self.cells, self.low, self.shape = cells, low, high - low
        self.window = tuple(map(slice, low, high))
        self.shrink = -(-max(self.shape[-2:]) // (2 * SIDE))
        self.notes: list[str] = []
        self.panels: list[tuple[str, Any, Any]] = []
        """For each layer that is drawn, its title, its top left corner and its size."""
        if tuple(self.shape) != cells.shape:
            axes = zip(("layers", "rows", "columns")[-len(low) :], low, high, strict=True)
            *others, last = (f"{name} {first} to {end - 1}" for name, first, end in axes)
            whole = " × ".join(f"{side:,}" for side in cells.shape)
            self.notes.append(f"Shown: {', '.join(others)} and {last}, of {whole}.")

    def spread(self, values: Any) -> Any:
        """Pixels from an array of bytes that has one for each cell of the window."""
        return _mean_of_blocks(values, (self.shrink, self.shrink))

    def points(self, cells: Any) -> Any:
        """The (x, y) of each cell's centre, where (0, 0) is the centre of the first pixel."""
        return (self._within(cells)[:, ::-1] + 0.5) / self.shrink - 0.5

    def place(self, cells: Sequence[Any]) -> Any:
        """The pixel of each cell."""
        return np.rint(self.points(cells)).astype(int)

    def pixels_of(self, cells: Sequence[Any]) -> Any:
        """Which pixels these cells cover."""
        marked = np.zeros(-(-self.shape // self.shrink) if self.outside is None else self.outside.shape, bool)
        marked[tuple(self.place(cells).T[::-1])] = True
        return marked

    def covered(self, cells: Sequence[Any], size: int) -> Any:
        """Which pixels a wide unit covers at these cells."""
        marked = np.zeros(self.shape, np.uint8)
        for corner in self._within(cells):
            spans = (
                np.arange(at, at + size) % side for at, side in zip(corner, self.cells.shape, strict=True)
            )
            marked[np.ix_(*(span[span < side] for span, side in zip(spans, self.shape, strict=True)))] = 255
        return self.spread(marked) > 0

    def strokes(self, path: Sequence[Any]) -> list[Any]:
        """The lines of a path. There is a gap where it goes round the edge of a grid that wraps."""
        leaps = (np.abs(np.diff(self._within(path), axis=0)) > 1).any(axis=1) & self.cells.wrap
        return np.split(self.points(path), np.flatnonzero(leaps) + 1)

    def _within(self, cells: Any) -> Any:
        return np.reshape(cells, (-1, len(self.low))) - self.low


class HexagonPlan(Plan):
    def __init__(self, cells: Cells, low: Any, high: Any):
        super().__init__(cells, low, high)
        self.hexagons: Any = cells.neighbourhood
        self.pitch = min(_LARGEST_HEXAGON, SIDE // max(self.shape))
        self.owners = self._owners()
        """For each pixel, its cell's place in the flat window, or -1."""
        self.outside = self.owners < 0

    def _owners(self) -> Any:
        """Each pixel belongs to the nearest centre, which lies in one of the two lines beside it."""
        axis = self.hexagons.axis
        lines, length = self.shape[axis], self.shape[1 - axis]
        across = (np.arange(math.ceil((lines * _LINE_SPACING + 0.35) * self.pitch)) + 0.5) / self.pitch - 0.6
        along = (np.arange(math.ceil((length + 0.5) * self.pitch)) + 0.5) / self.pitch - 0.5
        owners, least = np.array(-1), np.array(math.inf)
        for beside in (0, 1):
            line = np.floor(across / _LINE_SPACING).astype(int)[:, None] + beside
            shift = self._shift(line)
            at = np.rint(along - shift).astype(int)
            far = np.hypot(across[:, None] - line * _LINE_SPACING, along - shift - at)
            number = line * length + at if axis == 0 else at * lines + line
            number = np.where((line >= 0) & (line < lines) & (at >= 0) & (at < length), number, -1)
            owners, least = np.where(far < least, number, owners), np.minimum(far, least)
        return owners if axis == 0 else owners.T

    def _shift(self, line: Any) -> Any:
        line = line + self.low[self.hexagons.axis]
        return self.hexagons.shift_of((line, line)) / 2

    @property
    def edges(self) -> Any:
        """Which pixels lie between two hexagons."""
        owners = np.pad(self.owners, (1, 0), constant_values=-1)
        return (self.owners != owners[:-1, 1:]) | (self.owners != owners[1:, :-1])

    def spread(self, values: Any) -> Any:
        return np.append(values, np.uint8(0))[self.owners]

    def pixels_of(self, cells: Sequence[Any]) -> Any:
        return np.isin(self.owners, self._within(cells) @ (self.shape[1], 1))

    def points(self, cells: Any) -> Any:
        axis, within = self.hexagons.axis, self._within(cells)
        line, at = within[:, axis], within[:, 1 - axis]
        across, along = line * _LINE_SPACING + 0.6, at + self._shift(line) + 0.5
        return np.column_stack([along, across] if axis == 0 else [across, along]) * self.pitch - 0.5


class LayerPlan(Plan):
    """A volume, with a panel for each layer, or for each few layers if there are many."""

    def __init__(self, cells: Cells, low: Any, high: Any):
        super().__init__(cells, low, high)
        layers, rows, columns = self.shape
        self.depth = -(-layers // _MOST_PANELS)
        count = -(-layers // self.depth)
        self.abreast = min(count, math.ceil(math.sqrt(count * rows / columns)))
        stacked = -(-count // self.abreast)
        extent = max(self.abreast * columns, stacked * rows)
        self.shrink = -(-extent // SIDE)
        self.panel = -(-np.array([columns, rows]) // self.shrink)
        self.gap = math.ceil(1.2 * _TITLE * extent / self.shrink / SIDE)
        # A narrow panel must leave room for its title.
        self.spacing = np.maximum(self.panel, (4 * self.gap - 2, 0)) + self.gap
        self.outside = np.ones(self.spacing[::-1] * (stacked, self.abreast), bool)[:, : -self.gap]
        for at in range(count):
            first, last = low[0] + at * self.depth, min(low[0] + (at + 1) * self.depth, high[0]) - 1
            title = f"layer {first}" if first == last else f"layers {first}–{last}"
            self.panels.append((title, self._corner(at), self.panel))
            self.outside[self._pixels(at)] = False
        self.notes.append("The layers run from left to right, and then down.")

    def _corner(self, panel: Any) -> Any:
        return np.stack([panel % self.abreast, panel // self.abreast], -1) * self.spacing + (0, self.gap)

    def _pixels(self, panel: int) -> tuple[slice, ...]:
        corner = self._corner(panel)
        return tuple(map(slice, corner[::-1], (corner + self.panel)[::-1]))

    def spread(self, values: Any) -> Any:
        pixels = np.zeros(self.outside.shape, np.uint8)
        for at, panel in enumerate(_mean_of_blocks(values, (self.depth, self.shrink, self.shrink))):
            pixels[self._pixels(at)] = panel
        return pixels

    def points(self, cells: Any) -> Any:
        within = self._within(cells)
        corners = self._corner(np.rint(within[:, 0]).astype(int) // self.depth)
        return corners + (within[:, :0:-1] + 0.5) / self.shrink - 0.5

    def strokes(self, path: Sequence[Any]) -> list[Any]:
        """Each panel has the part of the path that lies in it. Where the path changes panel, there is a gap."""
        strokes = [[cell] for cell in path[:1]]
        for first, last in pairwise(np.array(path)):
            if self.cells.wrap and np.abs(last - first).max() > 1:
                strokes.append([])
            else:
                for leaving, entering in self._crossings(first, last):
                    strokes[-1].append(leaving)
                    strokes.append([entering])
            strokes[-1].append(last)
        return list(map(self.points, strokes))

    def _crossings(self, first: Any, last: Any) -> Iterator[tuple[Any, Any]]:
        """Each point at which the line leaves a panel, as it lies in that panel and in the next."""
        way = 1 if last[0] > first[0] else -1
        for layer in range(first[0], last[0], way):
            if (layer - self.low[0]) // self.depth != (layer + way - self.low[0]) // self.depth:
                _, *point = first + (last - first) * (layer + way / 2 - first[0]) / (last[0] - first[0])
                yield (layer, *point), (layer + way, *point)


def plan_of(cells: Cells, low: Any, high: Any) -> Plan:
    if cells.is_volume:
        return LayerPlan(cells, low, high)
    if cells.hexagonal and max(high - low) * _SMALLEST_HEXAGON <= SIDE:
        return HexagonPlan(cells, low, high)
    plan = Plan(cells, low, high)
    if cells.hexagonal:
        plan.notes.append("The hexagons are too small to see, and are drawn as squares.")
    return plan


def _mean_of_blocks(values: Any, block: tuple[int, ...]) -> Any:
    for axis, size in enumerate(block):
        if size > 1:
            firsts = np.arange(0, values.shape[axis], size)
            counts = np.diff(firsts, append=values.shape[axis]).reshape(-1, *[1] * (values.ndim - 1 - axis))
            sums = [part.sum(axis, dtype=np.uint32) for part in np.split(values, firsts[1:], axis)]
            values = (np.stack(sums, axis) // counts).astype(np.uint8)
    return values
