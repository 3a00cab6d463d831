"""Between a grid and NumPy's arrays."""

import math
from array import array
from typing import Any

import numpy as np

from rumbo.core.errors import ProblemError, brief
from rumbo.spaces.grid.cells import Cells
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
    rows, columns = numbers.shape
    stored = array("d", [math.inf]) * ((rows + 2) * (columns + 2))
    costs = np.frombuffer(stored).reshape(rows + 2, columns + 2)[1:-1, 1:-1]
    np.copyto(costs, numbers, where=~np.ma.getmask(numbers))
    passable = costs != math.inf
    if (wrong := passable & ~((costs >= 0) & (costs <= MAX_COST))).any():
        raise ProblemError(f"the cost of {_first(wrong)}: {cost_fault(costs[_first(wrong)].item())}")
    whole = numbers.dtype.kind in "iu" or (
        isinstance(given, list | tuple)
        and all(isinstance(cost, int) or cost == math.inf for row in given for cost in row)
    )
    return Terrain(numbers.shape, _bordered(passable), stored, whole)


def walls_of(cells: Cells) -> Any:
    return _frozen(_inside(cells, np.frombuffer(cells.open, np.uint8)) == 0)


def costs_of(cells: Cells) -> Any:
    if cells.costs is None:
        return _frozen(np.where(walls_of(cells), math.inf, 1.0))
    return _frozen(_inside(cells, np.frombuffer(cells.costs)).copy())


def _matrix(given: Any, name: str) -> Any:
    if isinstance(given, list | tuple) and all(isinstance(row, list | tuple) for row in given):
        for at, row in enumerate(given):
            if len(row) != len(given[0]):
                raise ProblemError(f"{name}= is ragged: row {at} has {len(row)} cells, row 0 {len(given[0])}")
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
    if matrix.ndim != 2:
        raise ProblemError(
            f"{name}= takes rows of numbers, with 2 dimensions; this has the shape {matrix.shape}"
        )
    if fault := shape_fault(*matrix.shape):
        raise ProblemError(fault)
    return matrix


def _first(mask: Any) -> tuple[int, int]:
    return divmod(int(mask.argmax()), mask.shape[1])


def _bordered(passable: Any) -> bytearray:
    return bytearray(np.ascontiguousarray(np.pad(passable, 1)))


def _inside(cells: Cells, flat: Any) -> Any:
    return flat.reshape(cells.rows + 2, cells.stride)[1:-1, 1:-1]


def _frozen(copy: Any) -> Any:
    copy.flags.writeable = False  # a change to it would not reach the grid
    return copy
