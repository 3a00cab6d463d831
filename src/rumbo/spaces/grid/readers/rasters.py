"""An array of numbers as a map: from a .npy file, or from a raster of costs."""

import io
import math
from typing import Any

import numpy as np

from rumbo.core.errors import FormatError, ProblemError, brief
from rumbo.files.expansion import MOST_BYTES_A_BYTE, SPARE_BYTES
from rumbo.files.extras import import_extra
from rumbo.files.numbers import as_number
from rumbo.files.text import FilePath
from rumbo.spaces.grid.arrays import from_costs
from rumbo.spaces.grid.readers.symbols import MOST_CODES, Legend, are_whole, settle_codes
from rumbo.spaces.grid.terrain import Terrain

NO_DATA_TAG = 42113  # GDAL's, in a TIFF
_SAMPLE = 10_000


def from_numbers(cells: Any, legend: Legend, path: FilePath) -> Terrain:
    """The numbers are costs, except for those in the legend. A masked cell is a wall."""
    given = {as_number(symbol): cost for symbol, cost in legend.items()}
    if any(not isinstance(value, int | float) for value in given):
        raise ProblemError(
            f"the cells are numbers, and so must the legend's symbols be: {brief(list(legend))}"
        )
    if (
        cells.dtype.kind in "iuf"
        and len(np.unique(np.ravel(cells)[:_SAMPLE])) <= MOST_CODES
        and (cells == 0).any()
    ):
        values, counts = np.unique(np.ma.compressed(cells), return_counts=True)
        given |= settle_codes(dict(zip(values.tolist(), counts.tolist(), strict=True)), legend, path)
    costs = cells
    if given and cells.dtype.kind in "iuf":
        costs = cells.astype(float)
        for value, cost in given.items():
            costs[np.ma.filled(cells == value, False)] = cost
    try:
        terrain = from_costs(costs)
    except ProblemError as error:
        raise FormatError(str(error), path) from None
    if given:
        is_covered = cells.dtype.kind != "f" or np.isin(cells, list(given)).all()
        terrain.whole = bool(is_covered and are_whole(given.values()))
    walls = [f"{value:g} is a wall" for value, cost in given.items() if cost == math.inf]
    terrain.legend = ", ".join(walls) or "the numbers are costs"
    return terrain


def from_raster(cells: Any, no_data: Any, legend: Legend, path: FilePath) -> Terrain:
    """A cell without data is a wall."""
    if cells.ndim != 2:
        raise FormatError(f"a raster of costs has one band, and this has the shape {cells.shape}", path)
    missing = np.isnan(cells) if cells.dtype.kind == "f" else np.zeros(cells.shape, bool)
    mark = as_number(no_data)
    if isinstance(mark, int | float):
        with np.errstate(over="ignore"):
            missing |= cells == (cells.dtype.type(mark) if cells.dtype.kind == "f" else mark)
    if not missing.any():
        return from_numbers(cells, legend, path)
    terrain = from_numbers(np.ma.masked_array(cells, missing), legend, path)
    terrain.legend += ", cells without data are walls"
    return terrain


def read_wide_tiff(content: bytes, legend: Legend, path: FilePath) -> Terrain:
    """A TIFF that Pillow cannot open, such as one of 64-bit numbers."""
    tifffile = import_extra("tifffile", "rasters", path)
    try:
        with tifffile.TiffFile(io.BytesIO(content)) as file:
            page = file.pages.first
            if page.nbytes > 8 * SPARE_BYTES + MOST_BYTES_A_BYTE * len(content):
                raise ValueError(
                    f"it unpacks to {page.nbytes:,} bytes, which is past the limit for so small a file"
                )
            ends = [start + size for start, size in zip(page.dataoffsets, page.databytecounts, strict=True)]
            if not any(page.dataoffsets) or max(ends) > len(
                content
            ):  # tifffile would fill the rest with zeros
                raise ValueError("it is cut short")
            cells, no_data = page.asarray(), page.tags.valueof(NO_DATA_TAG)
    except MemoryError:
        raise
    except Exception as error:  # tifffile lets through whatever a damaged file makes its code raise
        raise FormatError(f"the raster cannot be read: {error}", path) from None
    return from_raster(cells, no_data, legend, path)
