"""A path or a field on a grid, in a few lines of text."""

import math
import textwrap
from collections.abc import Callable, Iterable
from itertools import groupby, pairwise, product
from typing import TYPE_CHECKING, Any

from rumbo.spaces.grid.cells import Cells
from rumbo.spaces.grid.directions import NAMES, Cell
from rumbo.spaces.grid.unit import Unit

if TYPE_CHECKING:
    from rumbo.spaces.grid.field import Field

_WIDTH = 100
_HEIGHT = 60
_GAP = "   "  # between two layers
_ARROWS = dict(zip(NAMES, "↑←→↓↖↗↙↘", strict=True))


def sketch(cells: Cells, unit: Unit, path: list[Cell], actions: list[Any]) -> list[str]:
    """The map with the path on it, if it fits a terminal; then the moves."""
    if unit.any_angle:
        words = " → ".join(map(str, path))
    else:
        runs = [(action, len(list(same))) for action, same in groupby(actions)]
        moves = ", ".join(f"{action}×{count}" if count > 1 else action for action, count in runs)
        words = f"{path[0]} → {path[-1]}: {moves}".rstrip(": ")
    lines = textwrap.wrap(words, _WIDTH, break_on_hyphens=False)
    if not _fits(cells):
        return lines
    passed = cells_along(unit, path)
    drawn = dict.fromkeys(_covered(cells, unit.size, passed), "+") | dict.fromkeys(passed, "*")
    if unit.any_angle:
        drawn |= dict.fromkeys(path, "o")
    drawn |= {path[-1]: "G", path[0]: "S"}
    layers = sorted({cell[0] for cell in drawn})
    return [*_picture(cells, lambda cell: drawn.get(cell) or _symbol(cells, cell), layers), *lines]


def sketch_field(field: "Field") -> list[str]:
    """The map with the next step of each cell, if it fits a terminal."""
    cells, goals = field.cells, set(field.goals)

    def symbol(cell: Cell) -> str:
        action = field.action(cell)
        if action is None:
            return "G" if cell in goals else _symbol(cells, cell)
        return _ARROWS.get(action) or action[0]

    lines = _picture(cells, symbol, range(cells.layers)) if _fits(cells) else []
    if lines and cells.is_volume:
        lines.append("f leads forward to the next layer, and b back.")
    return lines


def _covered(cells: Cells, size: int, path: Iterable[Cell]) -> set[Cell]:
    """The cells that a unit covers along a path. It grows along one axis after another."""
    found = set(path)
    for axis, side in enumerate(cells.shape):
        found = {
            (*cell[:axis], (cell[axis] + more) % side, *cell[axis + 1 :])
            for cell in found
            for more in range(size)
        }
    return found


def cells_along(unit: Unit, path: list[Cell]) -> list[Cell]:
    """The cells that a path passes, of which a path of lines lists only the corners."""
    if not unit.any_angle:
        return path
    cells = path[:1]
    for first, last in pairwise(path):
        count = max(abs(b - a) for a, b in zip(first, last, strict=True))
        for at in range(1, count + 1):
            cells.append(tuple(round(a + (b - a) * at / count) for a, b in zip(first, last, strict=True)))
    return cells


def _fits(cells: Cells) -> bool:
    """Whether the map, or one of its layers, fits a terminal."""
    height, width = cells.rows, cells.columns
    if cells.hexagonal:
        height, width = height * (2 if cells.hexagonal.endswith("q") else 1), 2 * width
    return height <= _HEIGHT and width <= _WIDTH


def _picture(cells: Cells, symbol: Callable[[Cell], str], layers: Iterable[int]) -> list[str]:
    if cells.is_volume:
        return _layers(cells, symbol, list(layers))
    if cells.hexagonal:
        return _hexagons(cells, symbol)
    return ["".join(symbol((row, column)) for column in range(cells.columns)) for row in range(cells.rows)]


def _hexagons(cells: Cells, symbol: Callable[[Cell], str]) -> list[str]:
    """A cell is two characters wide, and in columns also two lines high, so that a shift is half a cell."""
    in_rows = str(cells.hexagonal).endswith("r")
    lines = [[" "] * 2 * cells.columns for _ in range(cells.rows if in_rows else 2 * cells.rows)]
    for row, column in product(range(cells.rows), range(cells.columns)):
        shift = cells.neighbourhood.shift_of((row, column))
        line, at = (row, 2 * column + shift) if in_rows else (2 * row + shift, 2 * column)
        lines[line][at] = symbol((row, column))
    return ["".join(line).rstrip() for line in lines]


def _layers(cells: Cells, symbol: Callable[[Cell], str], layers: list[int]) -> list[str]:
    """The layers side by side, or nothing if they do not fit."""
    width = max(cells.columns, len(f"layer {layers[-1]}"))
    abreast = (_WIDTH + len(_GAP)) // (width + len(_GAP))
    if math.ceil(len(layers) / abreast) * (cells.rows + 1) > _HEIGHT:
        return []
    lines = []
    for first in range(0, len(layers), abreast):
        some = layers[first : first + abreast]
        lines.append([f"layer {layer}" for layer in some])
        for row in range(cells.rows):
            lines.append(["".join(symbol((layer, row, at)) for at in range(cells.columns)) for layer in some])
    return [_GAP.join(part.ljust(width) for part in line).rstrip() for line in lines]


def _symbol(cells: Cells, cell: Cell) -> str:
    cost = cells.cost(cells.number(*cell))
    if cost == math.inf:
        return "#"
    return str(int(cost)) if cost in range(10) and not cells.uniform else "."
