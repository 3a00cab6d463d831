"""A table as a matrix of costs, with names along its top, its side, both or neither."""

import math
from collections import Counter
from dataclasses import dataclass
from itertools import chain
from typing import Any

from rumbo.core.errors import brief
from rumbo.files.columns import named_ends, names_a_position
from rumbo.files.numbers import AmbiguousNumber, as_number, is_number, read_numbers
from rumbo.files.tables import MOST_TITLES, SAMPLE, Row, Table

_NOTHING = {"-", "--", "–", "—", ".", "x", "na", "n/a", "nan", "null", "none", "∞", "inf", "infinity"}
_SPARE_CELLS = 1_000_000


@dataclass
class Matrix:
    sources: list[str] | None
    """The names of the rows, or None if the file has no names."""
    targets: list[str] | None
    lines: list[int]
    values: list[list[Any]]
    """A number for each cell, inf where it is marked as having none, and None where it is empty."""

    def is_triangle(self) -> bool:
        """Whether it is square, and everything on one side of its diagonal is empty."""
        if self.sources != self.targets or len(self.values) < 2:
            return False
        above = {value for at, row in enumerate(self.values) for value in row[at + 1 :]}
        below = {value for at, row in enumerate(self.values) for value in row[:at]}
        return (above == {None}) != (below == {None})


def _is_value(cell: str) -> bool:
    return not cell or is_number(cell) or cell.lower() in _NOTHING


def _trimmed(cells: list[str]) -> list[str]:
    end = len(cells)
    while end and not cells[end - 1]:
        end -= 1
    return cells[:end]


def named_top(table: Table) -> int | None:
    """Which of the first rows names the columns, if the rows below it begin with the same names."""
    rows = [cells for _, cells in table.sample]
    is_whole = len(rows) < SAMPLE and len(table.head) > table.content.count(b"\n")
    for at, top in enumerate(rows[: min(MOST_TITLES, len(rows) - 2)]):
        top = _trimmed(top)
        if rows[at + 1][0] not in top:
            continue
        body = rows[at + 1 :]
        side = {cells[0] for cells in body}
        for names in (top[1:], top):
            fits = side == set(names) if is_whole else side <= set(names)
            if not fits or len(side) < len(body) or len(set(names)) < len(names):
                continue
            # A symmetric matrix without names also has the same cells along its top and its side.
            if all(map(_is_value, names)) and names is not top and _is_corner_a_value(top[0], body):
                continue
            if all(all(map(_is_value, cells[1:])) for cells in body[:MOST_TITLES]):
                return at
    return None


def _is_corner_a_value(corner: str, body: list[list[str]]) -> bool:
    diagonal = {cells[at] if at < len(cells) else "" for at, cells in enumerate(body, 1)}
    return is_number(corner) or diagonal == {corner}


def could_be_matrix(table: Table) -> bool:
    """Whether a table that is not clearly a matrix has the look of one."""
    rows = [cells for _, cells in table.sample[table.count_titles() :]]
    if len(rows) < 2 or named_ends(rows[0][:50]) or names_a_position(rows[0][:50]):
        return False
    top = rows[0]
    has_names = table.has_header or not all(map(_is_value, top[1:]))
    if has_names or _counts(_trimmed(top), len(rows) - 1):
        rows = rows[1:]
    first_rows = rows[:MOST_TITLES]
    if has_names and len(top) > 2 and 2 * sum(cells[0] in top for cells in first_rows) > len(first_rows) > 1:
        return all(2 * sum(map(_is_value, cells[1:])) > len(cells) - 1 for cells in first_rows)
    has_side = not all(_is_value(cells[0]) for cells in rows)
    if has_names and has_side and not top[0] and len(top) > 2:
        return all(all(map(_is_value, cells[1:])) for cells in first_rows)
    rows = [cells[has_side:] for cells in rows]
    size = max(len(_trimmed(cells)) for cells in rows)
    size += size == len(rows) - 1 and len(rows[-1]) > size  # the last cell of the diagonal may be empty
    is_whole = len(table.sample) < SAMPLE and len(table.head) > table.content.count(b"\n")
    if not (size == len(rows) if is_whole else abs(table.content.count(b"\n") - size) <= MOST_TITLES):
        return False
    if size < 2 or not all(all(map(_is_value, cells)) for cells in rows[:MOST_TITLES]):
        return False
    if size > 3:
        return True
    # So few numbers may well be three edges with their costs.
    values = [[as_number(cell) for cell in cells[:size]] + [None] * (size - len(cells)) for cells in rows]
    diagonal = [row[at] for at, row in enumerate(values[:size])]
    if all(not value or value == math.inf or isinstance(value, str) for value in diagonal):
        return True
    is_symmetric = values == list(map(list, zip(*values, strict=True)))
    return size == 3 and (is_symmetric or set(chain(*values)) <= {0, 1})


def _counts(cells: list[str], count: int) -> bool:
    """Whether the cells number so many columns, as pandas does."""
    return len(cells) == count > 2 and cells in ([str(at + first) for at in range(count)] for first in (0, 1))


def read_matrix(table: Table, header: bool | None = None) -> Matrix:
    """`header` says whether the first row has names, where the table itself leaves that in doubt."""
    at = None if header is False else named_top(table)
    if at is None:
        table.skip_titles()
    else:
        table.skip(at, titles=at)
    rows = list(table.rows())
    if not rows:
        raise table.error("the file holds no matrix")
    width = max(len(_trimmed(cells)) for _, cells in rows)
    if len(rows) * width > _SPARE_CELLS + 2 * len(table.content):
        raise table.error(f"there are {len(rows):,} rows and up to {width:,} columns, most of them missing")
    if header is None:
        header = at is not None or table.has_header or _has_top(table, rows, width)
    top_line, top = rows.pop(0) if header else (0, [])
    top = _trimmed(top)
    has_side = (
        at is not None
        or any(not _is_value(cells[0]) for _, cells in rows[:1] + rows[-1:])
        or width == len(rows) + 1
        or top[:1] == [""]
    )
    sources = [cells[0] for _, cells in rows] if has_side else None
    if header and has_side:
        lacks_corner = len(top) < width or set(top) == set(sources or ())
        top = top if lacks_corner else top[1:]
    targets = top if header else sources
    size = len(rows) if targets is None else len(targets)
    if not size or not rows:
        raise table.error("the file holds no matrix")
    if not has_side and size != len(rows):
        raise table.error(f"the matrix has {len(rows):,} rows and {size:,} columns, and is not square")
    for names in (sources, targets):
        _check_names(names or [], table, top_line or None)
    body = [(line, cells[has_side:]) for line, cells in rows]
    values = _values(table, body, size)
    if sources and targets and set(sources) != set(targets):
        targets = _matched(targets, sources, values, table)
    return Matrix(sources or targets, targets, [line for line, _ in rows], values)


def _matched(targets: list[str], sources: list[str], values: list[list[Any]], table: Table) -> list[str]:
    """The columns' names as the rows spell them, where the top has them in capitals, or shortened."""
    spellings = {name.casefold(): name for name in sources}
    matched = [name if name in sources else spellings.get(name.casefold(), name) for name in targets]
    if len(set(matched)) < len(matched):
        return targets
    if len(targets) != len(sources) or set(matched) == set(sources):
        return matched
    in_order = all(
        name == source or name not in sources for name, source in zip(matched, sources, strict=True)
    )
    if in_order and all(row[at] in (0, None, math.inf) for at, row in enumerate(values)):
        table.notes.append("the columns are taken for the rows' nodes, in the same order")
        return sources
    return matched


def _has_top(table: Table, rows: list[Row], width: int) -> bool:
    line, top = rows[0]
    if not all(map(_is_value, top[1:])) or (len(rows) == width + 1 and len(_trimmed(top)) == width):
        return True
    if not top[0] and _counts(_trimmed(top)[1:], len(rows) - 1):
        raise table.error("this row may hold names or costs: give --header or --no-header (header=)", line)
    return False


def _check_names(names: list[str], table: Table, line: int | None) -> None:
    if "" in names:
        raise table.error("a row or a column of the matrix has no name", line)
    for name, count in Counter(names).items():
        if count > 1:
            raise table.error(f"the matrix has {brief(name)} twice, so it may not be a matrix at all", line)
        if name.lower() in ("total", "totals"):
            raise table.error(f"{brief(name)} is a sum and no place: remove its row and its column", line)


def _values(table: Table, rows: list[Row], size: int) -> list[list[Any]]:
    """A row may end early only in a lower triangle, since otherwise nobody knows which cells it lacks."""
    is_lower = all(len(_trimmed(cells)) <= at + 1 for at, (_, cells) in enumerate(rows))
    for line, cells in rows:
        if len(_trimmed(cells)) > size or (len(cells) < size and not is_lower and table.is_text):
            raise table.error(f"the matrix has {size:,} columns, and this row has {len(cells):,}", line)
    written = list(dict.fromkeys(chain.from_iterable(cells for _, cells in rows)))

    def line_of(cell: str) -> int:
        return next(line for line, cells in rows if cell in cells)

    try:
        numbers = dict(zip(written, read_numbers(written, table.separator), strict=True))
    except AmbiguousNumber as error:
        raise table.error(error, line_of(error.cell)) from None
    for cell, number in numbers.items():
        if cell.lower() in _NOTHING:
            numbers[cell] = math.inf
        elif isinstance(number, str) or number != number:
            raise table.error(f"{brief(cell)} is not a number", line_of(cell))
    return [[*map(numbers.__getitem__, cells[:size]), *[None] * (size - len(cells))] for _, cells in rows]
