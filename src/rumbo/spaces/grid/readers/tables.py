"""A map as a table of numbers or symbols."""

import math
import re
from array import array
from collections import Counter
from itertools import chain
from typing import Any

from rumbo.core.errors import brief
from rumbo.files.numbers import AmbiguousNumber, as_number, is_number, read_numbers
from rumbo.files.tables import Row, Table
from rumbo.spaces.grid.limits import MAX_SIDE, cost_fault
from rumbo.spaces.grid.readers.symbols import (
    MAZE,
    MOST_CODES,
    Legend,
    are_whole,
    check_shape,
    in_words,
    marks,
    settle_codes,
    unknown,
)
from rumbo.spaces.grid.terrain import Terrain

_SAMPLE = 1 << 16
_WORD = re.compile(r"[^\W\dxX]{3}")


def is_table(text: str) -> bool:
    """Whether the text has separate cells. Otherwise it is a maze, with a character for each."""
    lines = [line.strip() for line in text[:_SAMPLE].split("\n") if line.strip()]
    lines = [line for line in lines if not _WORD.search(line.lower().replace("inf", ""))] or lines
    if any(2 * sum(mark in line for line in lines) >= max(len(lines), 1) for mark in ";\t,"):
        return True
    if all("|" in line for line in lines) and _has_bars_between_numbers(lines):
        return True
    words = [word for line in lines for word in line.split()]
    apart = sum(len(word) == 1 or is_number(word) for word in words)
    # A maze whose open cells are spaces has neither dots nor digits, and its walls touch.
    spelt_out = any(word == "." or word[-1].isdigit() for word in words)
    wordy = 2 * sum(" " in line for line in lines) > len(lines)
    touching = any(re.search(r"[#%█]\S|\S[#%█]", line) for line in lines)
    return spelt_out and wordy and not touching and 2 * apart > len(words)


def _has_bars_between_numbers(lines: list[str]) -> bool:
    """A bar is also a wall of a maze, but there it does not stand between every two cells."""
    whole = lines[:-1] if len(lines) > 2 else lines  # the last may have been cut short
    rows = [
        [cell.strip() for cell in line.strip("|").split("|")]
        for line in whole
        if "| ---" not in line and "|---" not in line
    ]
    cells = list(chain.from_iterable(rows))
    fits = all(len(cell) == 1 or is_number(cell) for cell in cells) and any(map(is_number, cells))
    return fits and len(set(map(len, rows))) == 1 and len(rows[0]) > 1


def parse(table: Table, legend: Legend, header: bool | None) -> Terrain:
    def is_cell(word: str) -> bool:
        return len(word) <= 1 or word in legend or is_number(word)

    table.is_row = lambda cells: len(cells) > 1 and all(map(is_cell, cells))
    table.skip_titles(lambda cells: all(map(is_cell, cells)))
    if table.content.count(b"\n") > 2 * MAX_SIDE:
        raise table.error(f"there are more lines than the limit of {MAX_SIDE:,} rows")
    rows = list(table.rows())
    for _, row in rows:
        while not row[-1]:
            row.pop()
    if header is not False and rows:
        rows = _without_names(rows, table, legend, header)
    check_shape(rows, table.path)
    counts = Counter(chain.from_iterable(row for _, row in rows))
    start, goal = marks(counts)
    plain = _costs(list(counts), {**MAZE, **dict.fromkeys(start + goal, 1)}, rows, table)
    used = {word: legend.get(word, cost) for word, cost in plain.items()}
    _refuse_faults(rows, used, table)
    cells = {word: cost for word, cost in plain.items() if word not in {*start, *goal}}
    if len(cells) <= 2 * MOST_CODES and all(map(is_number, cells)):
        values: Counter[float] = Counter()
        for word, cost in cells.items():
            values[cost] += counts[word]
        codes = settle_codes(values, legend, table.path)
        used.update(
            {word: codes[cost] for word, cost in cells.items() if cost in codes and word not in legend}
        )
    terrain = _terrain([row for _, row in rows], used)
    for marked, letters in ((terrain.starts, set(start)), (terrain.goals, set(goal))):
        if counts.keys() & letters:
            marked += [
                (r, c) for r, (_, row) in enumerate(rows) for c, word in enumerate(row) if word in letters
            ]
    terrain.legend = ", ".join(filter(None, [terrain.legend, *table.notes]))
    return terrain


def parse_esri(table: Table, legend: Legend) -> Terrain:
    """Esri's ASCII raster, in which a few lines such as `ncols 30` stand above the table."""
    table.separator = " "
    fields = {}
    for _, cells in table.sample[:10]:
        if len(cells) != 2 or is_number(cells[0]):
            break
        fields[cells[0].lower()] = cells[1]
    table.skip(len(fields))
    no_data = as_number(fields.get("nodata_value", "-9999"))
    walls = {
        word: math.inf for word in set(table.text.split()) if as_number(word) == no_data or word == "nan"
    }
    terrain = parse(table, {**walls, **legend}, header=False)
    if terrain.shape != (as_number(fields.get("nrows")), as_number(fields.get("ncols"))):
        raise table.error(
            "the raster has {:,} rows of {:,} cells, which is not what its header says".format(*terrain.shape)
        )
    return terrain


def _without_names(rows: list[Row], table: Table, legend: Legend, header: bool | None) -> list[Row]:
    """The rows without a header, and without the column of names or numbers that pandas and R put first."""

    def is_name(word: str) -> bool:
        return not (is_number(word) or word in MAZE or word in legend)

    line, top = rows[0]
    numbers = [str(at) for at in range(len(top) + 1)]
    has_corner = (
        top[0] == ""
        and len(top) > 1
        and (top[1:] in (numbers[:-2], numbers[1:-1]) or all(map(is_name, top[1:])))
    )
    has_names = len(rows) > 1 and len(set(top)) == len(top) > 2 and all(map(is_name, top))
    if not (header or table.has_header or has_corner or has_names):
        if len(rows) > 1 and len(top) > 1 and top == numbers[:-1] and table.separator != " ":
            raise table.error(
                "this row may number the columns, as pandas writes them, or hold costs. "
                "Give --header or --no-header (header=)",
                line,
            )
        return rows
    table.notes.append(f"line {line} is taken for a header")
    side = [row[0] for _, row in rows[1:]]
    if top[0].lower() in ("", "row", "index", "unnamed: 0") or (
        len(set(side)) == len(side) and all(map(is_name, side))
    ):
        table.notes.append("and the first column for names")
        return [(line, row[1:]) for line, row in rows[1:]]
    return rows[1:]


def _costs(words: list[str], known: Legend, rows: list[Row], table: Table) -> dict[str, Any]:
    """The cost that each number or symbol stands for, or NaN if it is neither."""
    written = list(filter(is_number, words))
    try:
        numbers = dict(zip(written, read_numbers(written, table.separator), strict=True))
    except AmbiguousNumber as error:
        raise table.error(error, next(line for line, row in rows if error.cell in row)) from None
    costs = {word: numbers.get(word, known.get(word)) for word in words}
    return {word: cost if isinstance(cost, int | float) else math.nan for word, cost in costs.items()}


def _refuse_faults(rows: list[Row], used: Legend, table: Table) -> None:
    faulty = {word for word, cost in used.items() if cost_fault(cost)}
    for line, row in rows if faulty else ():
        for column, word in enumerate(row):
            if word not in faulty:
                continue
            if (
                line == rows[0][0]
                and faulty.isdisjoint(rows[-1][1])
                and all(other in faulty and other[:1].isalpha() for other in row)
            ):
                raise table.error(
                    f"{brief(word, 40)} in column {column} is no known kind of cell. If this row names the "
                    "columns of a map, give --header (header=True)",
                    line,
                )
            if word and not is_number(word):
                raise unknown(word, column, table.path, line)
            fault = cost_fault(used[word]) if word else "the cell is empty"
            raise table.error(f"in column {column}, {fault}", line)


def _terrain(rows: list[list[str]], used: Legend) -> Terrain:
    width = len(rows[0])
    costs = array("d", [math.inf]) * (width + 3)
    for row in rows:
        costs.extend([*map(used.__getitem__, row), math.inf, math.inf])
    costs.extend([math.inf] * (width + 1))
    passable = bytearray(map(math.inf.__ne__, costs))
    return Terrain((len(rows), width), passable, costs, are_whole(used.values()), legend=in_words(used))
