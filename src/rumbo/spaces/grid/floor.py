"""Where a unit can stand on a grid and which moves it has there, in tables that follow each change."""

import threading
from array import array
from collections.abc import Iterable, Iterator, Sequence

from rumbo.core.errors import ProblemError
from rumbo.spaces.grid.cells import Cells
from rumbo.spaces.grid.directions import Cell
from rumbo.spaces.grid.jump_bitboards import JumpBitboards, bands
from rumbo.spaces.grid.neighbourhoods import SHIFTED, Hexagons, neighbourhood_of


class Floor:
    """The grid as a unit of one size meets it, so that a search can treat any unit as a single cell.

    `open` has 1 for each cell at which the unit fits. Where the grid wraps, its border is a copy of the far
    side. `moves` has the set of ways that lead from each cell. A floor `for_lines` has the steps that a
    straight line may take: it has diagonal ones on any grid, and none of them passes between two walls.

    Rows are numbered on through the layers of a volume, and the border's rows count.
    """

    def __init__(self, cells: Cells, size: int = 1, for_lines: bool = False):
        self.cells, self.size = cells, size
        self.neighbourhood, self.cut_corners = cells.neighbourhood, cells.cut_corners
        if for_lines:
            self.neighbourhood = neighbourhood_of(len(cells.shape), True, None)
            self.cut_corners = min(cells.cut_corners, 1)
        ways = self.neighbourhood
        self.open = cells.open if size == 1 and not cells.wrap else bytearray(len(cells.open))
        self.offsets = array("q", map(cells.offset, ways.steps + ways.shifted_steps))
        self._brushed = [list(map(ways.steps.index, steps)) for steps in ways.brushed]
        """For each way, the ways that lead to the cells which it brushes."""
        self._width = 1 if ways.count <= 8 else 4  # the bytes of a set of ways
        self._move_bytes = bytearray(self._width * len(cells.open))
        self.moves = memoryview(self._move_bytes).cast("B" if self._width == 1 else "I")
        self.stale_rows = set(self._row_numbers([range(1, side + 1) for side in cells.shape[:-1]]))
        self._stale_columns: set[int] = set()
        self._stops: JumpBitboards | None = None
        self._lock = threading.Lock()

    @property
    def can_jump(self) -> bool:
        cells = self.cells
        return cells.uniform and cells.lowest > 0 and not (cells.wrap or cells.hexagonal or cells.is_volume)

    def first_open(self) -> Cell | None:
        """Some cell at which the unit fits. The tables must be fresh."""
        number = self.open.find(1)
        if number < 0:
            return None
        return tuple(at % side for at, side in zip(self.cells.place(number), self.cells.shape, strict=True))

    def require_room(self, number: int, role: str) -> None:
        """Raise ProblemError unless the unit can stand at the cell. The tables must be fresh."""
        if self.open[number]:
            return
        cell = self.cells.place(number)
        if self.cells.open[number]:
            fault = (
                f"a unit of size {self.size} does not fit at the {role} {cell}: "
                "it is named by its top left cell, and would cover a wall or leave the map"
            )
        else:
            fault = f"the {role} {cell} is on a wall; a cell is {self.cells.form}"
        if role == "goal":
            fault += ". With the option nearest, a path leads to the nearest cell that can be reached"
        raise ProblemError(fault)

    def stops(self) -> JumpBitboards:
        """The table for jumping, which is made when it is first wanted."""
        self.refresh()
        with self._lock:
            if self._stops is None:
                self._stops = JumpBitboards(self.open, self.cells.stride, self.cut_corners > 0)
            return self._stops

    def note_change(self, box: Sequence[range]) -> None:
        """The cells of this box have changed. The tables catch up before the next search."""
        cells = self.cells
        # `bands` adds the rows beside a change, but it knows nothing of layers or of the far side.
        margin = int(cells.wrap or cells.is_volume)
        if margin or self.size > 1:
            reached = [self._widened(span, side, margin) for span, side in zip(box, cells.shape, strict=True)]
        else:
            reached = [range(span.start + 1, span.stop + 1) for span in box]
        with self._lock:
            self._stale_columns.update(reached.pop())
            self.stale_rows.update(self._row_numbers(reached))

    def _widened(self, span: range, side: int, margin: int) -> Iterable[int]:
        """Along one axis, counting the border: the places at which the unit covers the span, and a margin."""
        first, end = span.start - (self.size - 1) - margin, span.stop + margin
        if self.cells.wrap:
            return {at % side + 1 for at in range(first, end)}
        return range(max(first, 0) + 1, min(end, side) + 1)

    def _row_numbers(self, axes: Sequence[Iterable[int]]) -> Iterable[int]:
        if len(axes) == 1:
            return axes[0]
        height = self.cells.rows + 2
        return (layer * height + row for layer in axes[0] for row in axes[1])

    def refresh(self) -> None:
        """Bring the tables up to date, next to the cells that changed."""
        cells, stride = self.cells, self.cells.stride
        with self._lock:
            if not self.stale_rows:
                return
            if self.open is not cells.open:
                self._derive_open()
            first, end = cells.origin, len(self.open) - cells.origin
            for band in bands(self.stale_rows, len(self.open) // stride - 2, stride):
                self._derive_moves(max(band.start * stride + 1, first), min(band.stop * stride - 1, end))
            if self._stops is not None:
                self._stops.refresh(self.stale_rows, self._stale_columns)
            self.stale_rows, self._stale_columns = set(), set()

    def _derive_open(self) -> None:
        cells, stride = self.cells, self.cells.stride
        if self.size > 1:
            from rumbo.spaces.grid.clearance import mark_clearance

            mark_clearance(self.open, cells, self.size, self.stale_rows)
        else:
            for row in self.stale_rows:
                self.open[row * stride : (row + 1) * stride] = cells.open[row * stride : (row + 1) * stride]
        if cells.wrap:
            self._copy_far_sides()

    def _copy_far_sides(self) -> None:
        cells, stride, area = self.open, self.cells.stride, self.cells.area
        cells[::stride], cells[stride - 1 :: stride] = cells[stride - 2 :: stride], cells[1::stride]
        for top in range(0, len(cells), area):
            bottom = top + area - stride
            cells[top : top + stride] = cells[bottom - stride : bottom]
            cells[bottom : bottom + stride] = cells[top + stride : top + 2 * stride]
        if self.cells.is_volume:
            cells[:area], cells[-area:] = cells[-2 * area : -area], cells[area : 2 * area]

    def _derive_moves(self, first: int, end: int) -> None:
        """Work out the ways that lead from each cell.

        Each cell is a byte of one long integer, so that a few operations serve them all.
        """
        if first >= end:
            return
        band = _Band(self, first, end)
        planes = [0] * self._width
        for way, passable in self._on_hexagons(band) if self.cells.hexagonal else self._on_squares(band):
            planes[way >> 3] |= passable << (way & 7)
        standing, width = (band.beside(0) & band.ones) * 255, self._width
        for at, plane in enumerate(planes):
            moves = (plane & standing).to_bytes(end - first, "little")
            self._move_bytes[first * width + at : end * width : width] = moves

    def _on_squares(self, band: "_Band") -> Iterator[tuple[int, int]]:
        is_open = list(map(band.beside, self.offsets[: len(self._brushed)]))
        for way, brushed in enumerate(self._brushed):
            passable = is_open[way]
            if self.cut_corners == 0:
                for other in brushed:
                    passable &= is_open[other]
            elif self.cut_corners < len(brushed):
                # Each byte counts the open cells that are brushed, and reaches 8 if there are enough.
                head_start = 8 - (len(brushed) - self.cut_corners)
                passable &= sum((is_open[other] for other in brushed), head_start * band.ones) >> 3
            yield way, passable

    def _on_hexagons(self, band: "_Band") -> Iterator[tuple[int, int]]:
        ways, stride = self.neighbourhood, self.cells.stride
        assert isinstance(ways, Hexagons)
        lines = bytes([ways.parity, 1 - ways.parity])  # The border is line -1, which is odd.
        by_rows, by_columns = lines[:1] * stride + lines[1:] * stride, (lines * stride)[:stride] * 2
        two_rows = by_rows if ways.axis == 0 else by_columns
        skipped = band.first % len(two_rows)
        pattern = two_rows * (band.count // len(two_rows) + 2)
        shifted = int.from_bytes(pattern[skipped : skipped + band.count], "little")
        yield SHIFTED, shifted
        for way in range(ways.count):
            in_place, moved = (band.beside(self.offsets[at]) for at in (way, ways.count + way))
            yield way, in_place & (shifted ^ band.ones) | moved & shifted


class _Band:
    """The open cells around a run of cells, as long integers with a byte for each."""

    def __init__(self, floor: Floor, first: int, end: int):
        self.open, self.first, self.count = floor.open, first, end - first
        self.area, self.margin = floor.cells.area, floor.cells.stride + 1
        self.ones = int.from_bytes(b"\1" * self.count, "little")
        self._layers: dict[int, int] = {}

    def beside(self, offset: int) -> int:
        """For each cell of the run, whether the cell so far on is open. Bytes past the run are of no use."""
        layer, within = divmod(offset + self.margin, self.area)
        if layer not in self._layers:
            first = self.first + layer * self.area - self.margin
            around = self.open[first : first + self.count + 2 * self.margin]
            self._layers[layer] = int.from_bytes(around, "little")
        return self._layers[layer] >> 8 * within
