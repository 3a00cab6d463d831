"""The clearance map of a wide unit: the cells at which it covers no wall."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from rumbo.spaces.grid.arrays import inside
from rumbo.spaces.grid.cells import Cells
from rumbo.spaces.grid.jump_bitboards import bands


def mark_clearance(fits: bytearray, cells: Cells, size: int, rows: Iterable[int]) -> None:
    """Work out `fits` again for these rows, or in a volume for their layers."""
    source, target = inside(cells.shape, cells.open), inside(cells.shape, fits)
    lines = {row * cells.stride // cells.strides[0] for row in rows}
    for band in bands(lines, cells.shape[0], 0):
        covered = np.arange(band.start - 1, band.stop - 1 + size - 1)
        block = source.take(covered, 0, mode="wrap") if cells.wrap else source[covered[0] : covered[-1] + 1]
        if cells.wrap:
            block = np.pad(block, [(0, 0)] + [(0, size - 1)] * (block.ndim - 1), mode="wrap")
        for axis in range(block.ndim):
            block = _eroded(block, axis, size)
        # Without wrapping, the block is now short of the far edges, where the unit never fits.
        target[band.start - 1 :][tuple(map(slice, block.shape))] = block


def _eroded(block: Any, axis: int, size: int) -> Any:
    """Whether `size` cells are open, from each cell on along the axis. The length that is known doubles each time."""
    block, known = block.swapaxes(0, axis), 1
    while known < size:
        more = min(known, size - known)
        block, known = block[:-more] & block[more:], known + more
    return block.swapaxes(0, axis)
