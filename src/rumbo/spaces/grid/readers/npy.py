"""A map as a NumPy file: True for walls, or costs."""

import numpy as np

from rumbo.core.errors import FormatError, ProblemError
from rumbo.files.text import FilePath
from rumbo.spaces.grid.arrays import from_walls
from rumbo.spaces.grid.readers.rasters import from_numbers
from rumbo.spaces.grid.readers.symbols import Legend
from rumbo.spaces.grid.terrain import Terrain


def read_npy(path: FilePath, legend: Legend) -> Terrain:
    try:
        # Mapped, so that a header that promises more than the file holds allocates nothing.
        cells = np.asarray(np.lib.format.open_memmap(path, mode="r"))
    except Exception as error:  # NumPy parses the header as Python, and lets each parser's own error through
        raise FormatError(f"this is no whole .npy file of numbers: {error}", path) from None
    if cells.dtype.kind != "b":
        return from_numbers(cells, legend, path)
    if legend:
        raise ProblemError("a .npy file of booleans takes no legend: True is a wall")
    try:
        terrain = from_walls(cells)
    except ProblemError as error:
        raise FormatError(str(error), path) from None
    terrain.legend = "True is a wall"
    return terrain
