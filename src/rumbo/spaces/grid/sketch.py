"""A path on a grid, in a few lines of text."""

import math
import textwrap
from itertools import groupby
from typing import TYPE_CHECKING

from rumbo.spaces.grid.directions import Cell

if TYPE_CHECKING:
    from rumbo.spaces.grid.grid import Grid

_WIDTH = 100
_HEIGHT = 60


def sketch(grid: "Grid", path: list[Cell], actions: list[str]) -> list[str]:
    """The map with the path on it, if it fits a terminal; then the moves."""
    runs = [(action, len(list(same))) for action, same in groupby(actions)]
    moves = ", ".join(f"{action}×{count}" if count > 1 else action for action, count in runs)
    lines = textwrap.wrap(f"{path[0]} → {path[-1]}: {moves}".rstrip(": "), _WIDTH, break_on_hyphens=False)
    rows, columns = grid.shape
    if rows > _HEIGHT or columns > _WIDTH:
        return lines
    drawn = {**dict.fromkeys(path, "*"), path[-1]: "G", path[0]: "S"}
    picture = (
        "".join(drawn.get((row, column)) or _symbol(grid, (row, column)) for column in range(columns))
        for row in range(rows)
    )
    return [*picture, *lines]


def _symbol(grid: "Grid", cell: Cell) -> str:
    cost = grid[cell]
    if cost == math.inf:
        return "#"
    return str(int(cost)) if cost in range(10) and not grid.cells.uniform else "."
