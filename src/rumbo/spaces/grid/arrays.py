"""Between a grid and NumPy's arrays."""

import math
from array import array
from typing import Any

import numpy as np

from rumbo.core.errors import ProblemError, brief
from rumbo.spaces.grid.cells import Cells
from rumbo.spaces.grid.directions import Cell
from rumbo.spaces.grid.limits import MAX_COST, cost_fault, shape_fault
from rumbo.spaces.grid.terrain import Terrain


def from_walls(given: Any) -> Terrain:
    walls = _matrix(given, "walls")
    if walls.dtype.kind == "f" and np.isnan(walls).any():
        raise ProblemError(f"walls= has NaN at {_first(np.isnan(walls))}: say whether it is a wall")
    return Terrain(walls.shape, _bordered(np.ma.filled(walls == 0, False)))


def from_costs(given: Any) -> Terrain:
    numbers = _matrix(given, "costs")
    if numbers.dtype.kind == "b":
        raise ProblemError("costs= has True and False: give it as walls=, where True is a wall")
    stored = array("d", [math.inf]) * math.prod(side + 2 for side in numbers.shape)
    costs = inside(numbers.shape, stored)
    np.copyto(costs, numbers, where=~np.ma.getmask(numbers))
    passable = costs != math.inf
    if (wrong := passable & ~((costs >= 0) & (costs <= MAX_COST))).any():
        raise ProblemError(f"the cost of {_first(wrong)}: {cost_fault(costs[_first(wrong)].item())}")
    whole = numbers.dtype.kind in "iu" or (
        isinstance(given, list | tuple)
        and all(
            isinstance(cost, int) or cost == math.inf for row in _rows(given, numbers.ndim) for cost in row
        )
    )
    return Terrain(numbers.shape, _bordered(passable), stored, whole)


def inside(shape: Cell, flat: Any) -> Any:
    """A view of a buffer with an item for each cell's number, in the grid's shape and without the border."""
    return np.asarray(memoryview(flat)).reshape([side + 2 for side in shape])[(slice(1, -1),) * len(shape)]


def walls_of(cells: Cells) -> Any:
    return frozen(inside(cells.shape, cells.open) == 0)


def costs_of(cells: Cells) -> Any:
    if cells.costs is None:
        return frozen(np.where(walls_of(cells), math.inf, 1.0))
    return frozen(inside(cells.shape, cells.costs).copy())


def _matrix(given: Any, name: str) -> Any:
    if _is_nested(given):
        _refuse_ragged(given, name)
    try:
        matrix = given if np.ma.isMaskedArray(given) else np.asarray(given)
        if matrix.dtype.kind == "O" and not any(isinstance(item, str | None) for item in matrix.flat):
            matrix = matrix.astype(float)
    except (ValueError, TypeError, OverflowError):
        matrix = np.asarray(None)
    if matrix.dtype.kind not in "biuf":
        raise ProblemError(
            f"{name}= takes rows of numbers, not {brief(given, 60)}; for a maze in text use Grid.from_text"
        )
    if matrix.ndim not in (2, 3):
        raise ProblemError(
            f"{name}= takes rows of numbers, with 2 dimensions, or 3 for a volume; "
            f"this has the shape {matrix.shape}"
        )
    if fault := shape_fault(*matrix.shape):
        raise ProblemError(fault)
    return matrix


def _is_nested(given: Any) -> bool:
    return isinstance(given, list | tuple) and all(isinstance(part, list | tuple) for part in given)


def _refuse_ragged(given: Any, name: str) -> None:
    is_volume = all(layer and _is_nested(layer) for layer in given)
    for at, part in enumerate(given):
        if len(part) != len(given[0]):
            whole, pieces = ("layer", "rows") if is_volume else ("row", "cells")
            raise ProblemError(
                f"{name}= is ragged: {whole} {at} has {len(part)} {pieces}, {whole} 0 {len(given[0])}"
            )
        for row, cells in enumerate(part if is_volume else ()):
            if len(cells) != len(given[0][0]):
                raise ProblemError(
                    f"{name}= is ragged: row {row} of layer {at} has {len(cells)} cells, "
                    f"the first row {len(given[0][0])}"
                )


def _rows(given: Any, dimensions: int) -> Any:
    return given if dimensions == 2 else (row for layer in given for row in layer)


def _first(mask: Any) -> Cell:
    return tuple(map(int, np.unravel_index(mask.argmax(), mask.shape)))


def _bordered(passable: Any) -> bytearray:
    return bytearray(np.ascontiguousarray(np.pad(passable, 1)))


def frozen(copy: Any) -> Any:
    copy.flags.writeable = False  # a change to it would not reach the grid
    return copy
