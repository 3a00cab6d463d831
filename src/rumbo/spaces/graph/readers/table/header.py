"""Which row of an edge list names its columns, if any does."""

import re
from itertools import chain
from typing import Any

from rumbo.files.columns import named_ends
from rumbo.files.numbers import is_number
from rumbo.files.tables import MOST_TITLES, Table
from rumbo.spaces.graph.readers import Options
from rumbo.spaces.graph.storage import cost_columns

_PLACEHOLDER = (
    r"(?i)(v|x|var|col|column|field)?[ _]?\d{1,4}"  # what R, pandas and Excel call a column without a name
)


def take_names(table: Table, options: Options) -> list[Any]:
    """The names of the columns. One that has none is known by its number from 1."""
    names: list[Any] = _take_header(table, options) or list(range(1, _width(table) + 1))
    last = names[-1]
    if isinstance(last, str) and last[-1:].isdigit() and options.weight not in names:
        are_placeholders = all(not name or re.fullmatch(_PLACEHOLDER, name) for name in names)
        if are_placeholders and options.source not in names and options.target not in names:
            return [name and at for at, name in enumerate(names, 1)]
    return names


def _width(table: Table) -> int:
    """That of the first row, unless it is the odd one out. An error then blames the right line."""
    widths = [len(cells) for _, cells in table.sample]
    return table.width if widths.count(table.width) > widths.count(widths[0]) else widths[0]


def skip_counts(table: Table, options: Options) -> bool:
    """Pass over a first line that gives the number of nodes, and perhaps of edges. Returns whether there is one."""
    if options.header is False or table.separator not in " \t" or len(table.sample) < 2:
        return False
    (line, first), *rest = table.sample
    if len(first) > 2 or not all(cell.isdecimal() and len(cell) < 12 for cell in first):
        return False
    ends = [cell for _, cells in rest for cell in cells[:2]]
    if {len(cells) for _, cells in rest} not in ({2}, {3}) or not all(map(str.isdecimal, ends)):
        return False
    if any(len(end) > 12 or int(end) > int(first[0]) for end in ends):
        return False
    if len(first) == 2:
        content = table.content.strip()
        has_all = int(first[1]) in (len(rest), content.count(b"\n") - len(table.comments))
        if not has_all:
            return False
        if len(rest[0][1]) == 2 and options.header is None:
            message = (
                "this line may count the nodes and the edges, or be an edge. Give --header or --no-header"
            )
            raise table.error(f"{message} (header=)", line)
    table.skip(1)
    table.notes.append(f"line {line} is taken for a count")
    return True


def _take_header(table: Table, options: Options) -> list[str] | None:
    if options.header or table.has_header:
        table.skip_titles()
        return table.take_header(lambda cells: True)
    at = None if options.header is False else _header_row(table, options)
    if at is None and options.header is None and _is_numbered_by_pandas(table):
        at = 0
    if at is not None:
        header = table.sample[at][1]
        return table.take_header(lambda cells: cells is header)
    table.skip_titles()
    if options.header is False:
        return None
    return table.commented_header(lambda names: named_ends(names) in ((0, 1), (1, 0)))


def _header_row(table: Table, options: Options) -> int | None:
    """Which row names the columns. Any above it are titles."""
    rows, width = [cells for _, cells in table.sample], table.width
    given = (options.source, options.target, options.weight)
    wanted = {name.casefold() for name in given if isinstance(name, str) and not name.isdecimal()}
    for at, cells in enumerate(rows[:MOST_TITLES]):
        below = rows[at + 1 :]
        recurs = not set(filter(None, cells)).isdisjoint(chain.from_iterable(below))
        if not any(map(is_number, cells)) and sum(map(bool, cells)) > 1:
            if wanted & {cell.casefold() for cell in cells}:
                return at
            is_sentence = table.separator == " " and len(cells) != width
            if named_ends(cells) and not is_sentence:
                if (
                    not recurs
                    or cells[0].lower() in ("from", "source")
                    or _heads_numbers(cells, below, recurs)
                ):
                    return at
                if not set(cells[:2]).intersection(chain.from_iterable(below)):
                    return at
            above_header = below and named_ends(below[0]) and not any(map(is_number, below[0]))
            if len(cells) == width and not above_header and _heads_numbers(cells, below, recurs):
                return at
        if len(cells) == width and all(cells[:2]) and (recurs or any(map(is_number, cells))):
            break  # an edge, so no header can follow
    return None


def _heads_numbers(cells: list[str], below: list[list[str]], recurs: bool) -> bool:
    """Whether these words stand above a column of numbers, and are not just an edge with a bad cost."""
    full = [row for row in below if len(row) == len(cells)]
    numeric = [
        at
        for at in range(len(cells))
        if 2 * sum(cost_columns.is_quantity(row[at]) for row in full) > len(full)
        and not cost_columns.is_quantity(cells[at])
    ]
    if len(cells) == 2:
        return len(numeric) == 2 and not recurs
    return any(cells[at] and (not recurs or cost_columns.is_cost_name(cells[at])) for at in numeric)


def _is_numbered_by_pandas(table: Table) -> bool:
    """Whether the first row is 0,1,2 and can be no edge, since it has a corner or the nodes below are no numbers."""
    top, *rest = (cells for _, cells in table.sample)
    numbers = top[1:] if top[0] == "" else top
    if len(numbers) < 2 or numbers != [str(at) for at in range(len(numbers))] or not rest:
        return False
    return top[0] == "" or not any(is_number(cell) for cells in rest for cell in cells[:2])
