"""A map as a table: numbers or symbols between commas, semicolons, tabs or spaces."""

import csv
import math
import re
from array import array
from contextlib import suppress

from rumbo.core.errors import FormatError
from rumbo.files.text import FilePath
from rumbo.spaces.grid.limits import cost_fault
from rumbo.spaces.grid.readers.symbols import (
    MAZE,
    Legend,
    are_whole,
    check_shape,
    in_words,
    marks,
    numbered_lines,
    settle_bits,
    title_length,
    unknown,
)
from rumbo.spaces.grid.terrain import Terrain

_SAMPLE = 1 << 16
_NUMBER = re.compile(r"[-+]?(\d++\.?\d*|\.\d+)(e[-+]?\d+)?|[-+]?inf(inity)?|nan", re.IGNORECASE)
_DECIMAL_COMMA = re.compile(r"(?<=\d),(?=\d)(?!\d{3}\b)")  # but 1,234 may be thousands


def separator(text: str) -> str | None:
    """The character between the cells, or None if the text is not a table."""
    lines = [line.strip() for line in text[:_SAMPLE].split("\n") if line.strip()]
    for mark in ";\t,":
        if 2 * sum(mark in line for line in lines) >= max(len(lines), 1):
            return mark
    words = [word for line in lines for word in line.split()]
    apart = sum(len(word) == 1 or _NUMBER.fullmatch(word) is not None for word in words)
    # A maze whose open cells are spaces has neither dots nor digits, and its walls touch.
    spelt_out = any(word == "." or word[-1].isdigit() for word in words)
    wordy = 2 * sum(" " in line for line in lines) > len(lines)
    touching = any(re.search(r"[#%█]\S|\S[#%█]", line) for line in lines)
    return " " if spelt_out and wordy and not touching and 2 * apart > len(words) else None


def parse(text: str, path: FilePath | None, legend: Legend) -> Terrain:
    mark = separator(text) or " "
    lines = [
        (line, row) for line, written in numbered_lines(text, path) if (row := written.rstrip(mark + " "))
    ]
    rows = [(line, _split(row, mark, path, line)) for line, row in lines]
    del rows[: title_length(rows, legend)]
    check_shape(rows, path)
    words = {word for _, row in rows for word in row}
    start, goal = marks(words)
    known = {**MAZE, **dict.fromkeys(start + goal, 1)}
    plain = {word: _cost(word, known) for word in words}
    used = {word: legend.get(word, cost) for word, cost in plain.items()}
    _refuse_faults(rows, used, path)
    cells = {word: cost for word, cost in plain.items() if word not in start + goal}
    if all(_NUMBER.fullmatch(word) for word in cells):
        bits = settle_bits(set(cells.values()), legend, path)
        used.update({word: bits[cost] for word, cost in cells.items() if cost in bits})
    terrain = _terrain([row for _, row in rows], used)
    for marked, letters in ((terrain.starts, set(start)), (terrain.goals, set(goal))):
        if words & letters:
            marked += [
                (r, c) for r, (_, row) in enumerate(rows) for c, word in enumerate(row) if word in letters
            ]
    return terrain


def _split(row: str, mark: str, path: FilePath | None, line: int) -> list[str]:
    if mark == " ":
        return row.split()
    if mark != ",":
        row = _DECIMAL_COMMA.sub(".", row)
    try:
        return [word.strip() for word in next(csv.reader([row], delimiter=mark, skipinitialspace=True))]
    except csv.Error as error:
        raise FormatError(str(error), path, line) from None


def _cost(word: str, known: Legend) -> float:
    """The cost that a number or a symbol stands for, or NaN if it is neither."""
    if _NUMBER.fullmatch(word):
        with suppress(ValueError):
            return int(word)
        return float(word)
    return known.get(word, math.nan)


def _refuse_faults(rows: list[tuple[int, list[str]]], used: Legend, path: FilePath | None) -> None:
    faulty = {word for word, cost in used.items() if cost_fault(cost)}
    for line, row in rows if faulty else ():
        for column, word in enumerate(row):
            if word not in faulty:
                continue
            if word and not _NUMBER.fullmatch(word):
                raise unknown(word, column, path, line)
            fault = cost_fault(used[word]) if word else "the cell is empty"
            raise FormatError(f"in column {column}, {fault}", path, line)


def _terrain(rows: list[list[str]], used: Legend) -> Terrain:
    width = len(rows[0])
    costs = array("d", [math.inf]) * (width + 3)
    for row in rows:
        costs.extend([*map(used.__getitem__, row), math.inf, math.inf])
    costs.extend([math.inf] * (width + 1))
    passable = bytearray(map(math.inf.__ne__, costs))
    return Terrain((len(rows), width), passable, costs, are_whole(used.values()), legend=in_words(used))
