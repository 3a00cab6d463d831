"""A map as a NumPy file: True for walls, or costs."""

import math

import numpy as np

from rumbo.core.errors import FormatError, ProblemError
from rumbo.files.text import FilePath
from rumbo.spaces.grid.arrays import from_costs, from_walls
from rumbo.spaces.grid.readers.symbols import Legend, are_whole, settle_bits
from rumbo.spaces.grid.terrain import Terrain


def read_npy(path: FilePath, legend: Legend) -> Terrain:
    try:
        # Mapped, so that a header that promises more than the file holds allocates nothing.
        cells = np.asarray(np.lib.format.open_memmap(path, mode="r"))
    except Exception as error:  # NumPy parses the header as Python, and lets each parser's own error through
        raise FormatError(f"this is no whole .npy file of numbers: {error}", path) from None
    try:
        terrain = from_walls(cells) if cells.dtype.kind == "b" else from_costs(cells)
    except ProblemError as error:
        raise FormatError(str(error), path) from None
    is_bits = cells.dtype.kind != "b" and ((cells == 0) | (cells == 1)).all()
    if is_bits and (bits := settle_bits({cells.min().item(), cells.max().item()}, legend, path)):
        terrain = from_costs(np.where(cells, bits[1], bits[0]))
        terrain.whole = are_whole(bits.values())
        terrain.legend = ", ".join(f"{bit} is a wall" for bit, cost in bits.items() if cost == math.inf)
    elif legend:
        raise ProblemError("a .npy file takes a legend only if it holds just 0 and 1")
    else:
        terrain.legend = "True is a wall" if cells.dtype.kind == "b" else "the numbers are costs"
    return terrain
