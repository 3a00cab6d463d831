"""Boards as people give them, and which can reach which."""

import math
import operator
import re
from collections.abc import Iterable, Iterator
from typing import Any

from rumbo.core.errors import ProblemError, brief

LONGEST_SIDE = 5
DIRECTIONS = ("up", "left", "right", "down")  # of the blank; 3 - d is the opposite of d
Board = tuple[int, ...]


def read_board(given: Any, name: str, columns: int | None = None) -> tuple[Board, int]:
    """The tiles row by row, and the number of columns. A flat board is square unless `columns` is known."""
    rows = _rows(given, name)
    tiles = tuple(_tile(tile, name) for row in rows for tile in row)
    if len(rows) > 1:
        if len(set(map(len, rows))) > 1:
            raise ProblemError(
                f"the rows of the {name} differ in length: {', '.join(str(len(row)) for row in rows)}"
            )
        columns = len(rows[0])
    elif columns is None:
        columns = math.isqrt(len(tiles))
        if _is_one_row(given) and tiles:
            columns = len(tiles)
        elif columns**2 != len(tiles) or not tiles:
            raise ProblemError(
                f"the {name} has {len(tiles)} cells, which is no square: give its rows, as in '1 2 3 / 4 5 0'"
            )
    if max(columns, len(tiles) // max(columns, 1)) > LONGEST_SIDE or not tiles:
        raise ProblemError(
            f"the {name} is {len(tiles) // max(columns, 1)}×{columns}; each side must be 1 to {LONGEST_SIDE}"
        )
    if missing := sorted(set(range(len(tiles))) - set(tiles)):
        raise ProblemError(
            f"the {name} must hold each of 0 to {len(tiles) - 1} once, 0 being the blank; "
            f"it lacks {', '.join(map(str, missing))}"
        )
    return tiles, columns


def _is_one_row(given: Any) -> bool:
    return not isinstance(given, str) and hasattr(given, "__len__") and len(given) == 1


def _rows(given: Any, name: str) -> list[list[Any]]:
    if isinstance(given, str):
        rows = [re.findall(r"[^\s,\[\]()]+", row) for row in re.split(r"[/;\n]|[\])]\s*,?\s*[\[(]", given)]
        rows = [row for row in rows if row]
        return [list(row[0]) for row in rows] if len(rows) == 1 == len(rows[0]) else rows
    if not isinstance(given, Iterable):
        raise ProblemError(f"the {name} must be a list of tiles, or of rows; not {brief(given)}")
    items = list(given)
    return (
        [list(row) for row in items]
        if all(isinstance(row, Iterable) and not isinstance(row, str) for row in items)
        else [items]
    )


def _tile(tile: Any, name: str) -> int:
    try:
        return int(tile) if isinstance(tile, str) else operator.index(tile)
    except (TypeError, ValueError):
        raise ProblemError(f"the {name} holds {brief(tile)}, which is no tile; the blank is 0") from None


def neighbours(cells: int, columns: int) -> list[list[int | None]]:
    """For each cell, the one in each of `DIRECTIONS`, or None at an edge."""
    return [_around(cell, cells, columns) for cell in range(cells)]


def _around(cell: int, cells: int, columns: int) -> list[int | None]:
    return [
        cell - columns if cell >= columns else None,
        cell - 1 if cell % columns else None,
        cell + 1 if (cell + 1) % columns else None,
        cell + columns if cell + columns < cells else None,
    ]


def slides(board: Board, columns: int) -> Iterator[tuple[Board, int]]:
    """Each board one move away, with the way that the blank goes. It compiles with a user's heuristic."""
    blank = board.index(0)
    for way, cell in enumerate(_around(blank, len(board), columns)):
        if cell is not None:
            tiles = list(board)
            tiles[blank], tiles[cell] = tiles[cell], 0
            yield tuple(tiles), way


def distance(a: int, b: int, columns: int) -> int:
    return abs(a // columns - b // columns) + abs(a % columns - b % columns)


def can_reach(board: Board, goal: Board, columns: int) -> bool:
    """Whether any moves lead from the board to the goal.

    Each move is one swap and one step of the blank, so the swaps and the steps that are needed must be both even or
    both odd.
    """
    if columns in (1, len(board)):  # in a single row or column, no tile passes another
        return [tile for tile in board if tile] == [tile for tile in goal if tile]
    homes = [goal.index(tile) for tile in board]
    swaps = sum(later < home for at, home in enumerate(homes) for later in homes[at:])
    return swaps % 2 == distance(board.index(0), goal.index(0), columns) % 2


def picture(board: Board, columns: int) -> str:
    width = len(str(len(board) - 1))
    cells = [str(tile or ".").rjust(width) for tile in board]
    return "\n".join(" ".join(cells[at : at + columns]) for at in range(0, len(board), columns))
