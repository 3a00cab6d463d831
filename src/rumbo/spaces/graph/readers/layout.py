"""How an edge list is laid out: its separator, its header, and what its columns are."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, islice, pairwise
from typing import Any

from rumbo.core.errors import FormatError, ProblemError
from rumbo.files.text import FilePath
from rumbo.spaces.graph.readers import Options
from rumbo.spaces.graph.storage import cost_columns as columns
from rumbo.spaces.graph.storage.cost_columns import SAMPLE, find_column, is_number, words

Row = tuple[int, list[str]]  # a line's number, and its cells

MAX_LINE = 100_000
MAX_COLUMNS = 1000
THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2}[.,]\d{3}")

_SEPARATORS = "\t;,|"
_MOST_TITLES = 10
_REMARK = re.compile(r"[ \t]*[#%]([ \t#%]|$)")  # "#tag,#other" is an edge
_LAST_REMARK = re.compile(r'("[^"]*")| #(?: .*|$)')  # but not between quotes
_ENDS = (
    (
        "source|src|from|origin|orig|start|tail|origen|desde",
        "target|dst|dest|destination|to|end|head|destino|hasta",
    ),
    ("u", "v"),
    ("1", "2"),  # as in node1 and node2
)
_PARTS_OF_NAME = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+")
_OF_A_NODE = {"id", "node", "name", "vertex", "station", "stop", "city", "airport", "code"}


@dataclass
class Layout:
    separator: str  # a space stands for any run of spaces and tabs
    names: list[Any]  # of the columns: the header's cells, or numbers from 1
    first_line: int  # of the edges
    source: int = 0
    target: int = 1
    cost: int | None = None
    direction: int | None = None  # Gephi's column, which says "Directed" or "Undirected"

    def notes(self) -> list[str]:
        ends = f"edges from column {self.names[self.source]!r} to {self.names[self.target]!r}"
        cost = columns.cost_note(None if self.cost is None else self.names[self.cost])
        return [cost] if (self.source, self.target) == (0, 1) else [ends, cost]


def read_rows(lines: Iterable[str], separator: str, path: FilePath, first_line: int = 1) -> Iterator[Row]:
    """The rows that hold anything, without comments and without the spaces around each cell."""
    if separator == " ":
        lines = (line.replace("\t", " ").strip(" \xa0") for line in lines)
        lines = map(_without_remark, lines)
    else:
        lines = ("" if _REMARK.match(line) else line for line in lines)
    reader = csv.reader((line + "\n" for line in lines), delimiter=separator, skipinitialspace=True)
    line = first_line
    try:
        for row in reader:
            cells = [cell.strip(" \t") for cell in row]
            if row and row[-1].endswith("\n"):
                raise csv.Error("a quote is never closed")
            if any(cells):
                yield line, cells
            line = first_line + reader.line_num
    except csv.Error as error:
        raise FormatError(f"the line is malformed: {error}", path, line) from None


def _without_remark(line: str) -> str:
    if line.startswith(("#", "%")):
        return ""
    return _LAST_REMARK.sub(r"\1", line).rstrip(" ") if " #" in line else line


def find_layout(lines: list[str], path: FilePath, options: Options) -> Layout:
    """The layout, judged from a file's first lines."""
    for number, line in enumerate(lines, 1):
        if len(line) > MAX_LINE:
            raise FormatError(
                f"the line is longer than {MAX_LINE:,} characters, which is the limit", path, number
            )
    separator = _separator(lines, path)
    rows = _sample(lines, separator, path)
    if not rows:
        raise FormatError("the file holds no edges", path)
    if rows[0][1] == ["", *(cells[0] for _, cells in rows[1:])]:
        raise FormatError(
            "this is a matrix: write one edge a line, or use Graph.from_scipy", path, rows[0][0]
        )
    header = _header_row(rows, options)
    names: list[Any]
    if header is None:
        first_line, names = rows[0][0], list(range(1, len(rows[0][1]) + 1))
    else:
        header_line, names = rows[header]
        rows = rows[header + 1 :]
        first_line = rows[0][0] if rows else header_line + 1
    if len(names) < 2:
        raise FormatError("an edge needs two nodes, but the line has one column", path, max(first_line, 1))
    if len(names) > MAX_COLUMNS:
        raise FormatError(f"an edge list may have up to {MAX_COLUMNS:,} columns", path, first_line)
    values = [[cells[at] if at < len(cells) else "" for _, cells in rows] for at in range(len(names))]
    layout = Layout(separator, names, first_line, *_end_columns(names, values, options))
    others = [at for at in range(len(names)) if at not in (layout.source, layout.target)]
    if options.weight is None:
        titles = {names[at] if names.count(names[at]) == 1 or not names[at] else at + 1: at for at in others}
        chosen = columns.choose_cost({title: values[at] for title, at in titles.items()})
        layout.cost = titles.get(chosen)
    elif options.weight is not False:
        layout.cost = find_column(names, options.weight)
        if layout.cost not in others:
            raise ProblemError(f"column {options.weight!r} holds nodes, and cannot be the cost too")
    for at in others:
        if words(names[at]) == "type" and set(map(str.lower, values[at])) <= {"directed", "undirected"}:
            layout.direction = at
    if separator == ";" and layout.cost is not None:
        _refuse_thousands(values[layout.cost], rows, path)
    return layout


def _refuse_thousands(costs: list[str], rows: list[Row], path: FilePath) -> None:
    """Refuse costs whose point may mark thousands.

    A spreadsheet that is saved with semicolons may write 900 and 1.400, where the second is the larger.
    """
    pointed = [at for at, cost in enumerate(costs) if "." in cost]
    if pointed and any(map(str.isdecimal, costs)) and all(THOUSANDS.fullmatch(costs[at]) for at in pointed):
        raise FormatError(
            f"the point in the cost {costs[pointed[0]]} may mark decimals or thousands. "
            "Write no mark for thousands, or give every cost a decimal point",
            path,
            rows[pointed[0]][0],
        )


def _sample(lines: list[str], separator: str, path: FilePath) -> list[Row]:
    rows: list[Row] = []
    try:
        rows.extend(islice(read_rows(lines, separator, path), SAMPLE))
    except FormatError:  # the lines may end inside a quote; a real fault is met again in the whole file
        if not rows and separator == " ":
            raise
    return rows


def _separator(lines: list[str], path: FilePath) -> str:
    """The separator that splits the most rows into the same number of cells, or else a space."""

    def agreement(separator: str) -> int:
        rows = [cells for _, cells in _sample(head, separator, path)]
        counts = Counter(len(cells) for cells in rows if len(cells) > 1)
        agreeing = max(counts.values(), default=0)
        return agreeing if 2 * counts.total() >= len(rows) or any(map(_named_ends, rows[:1])) else 0

    head = list(islice((line for line in lines if line.strip() and not _REMARK.match(line)), 100))
    best = max(_SEPARATORS, key=agreement)
    tabs, fields = ({len(line.strip().split(mark)) for line in head} for mark in ("\t", None))
    if best == "\t" and len(tabs) > 1 == len(fields):  # columns lined up with both tabs and spaces
        return " "
    return best if agreement(best) else " "


def _header_row(rows: list[Row], options: Options) -> int | None:
    """Which row names the columns. Any above it are titles."""
    width = Counter(len(cells) for _, cells in rows[::-1]).most_common(1)[0][0]
    given = (options.source, options.target, options.weight)
    wanted = {name.casefold() for name in given if isinstance(name, str) and not name.isdecimal()}
    for at, (_, cells) in enumerate(rows[:_MOST_TITLES]):
        below = [cells for _, cells in rows[at + 1 :]]
        recurs = not set(filter(None, cells)).isdisjoint(chain.from_iterable(below))
        if not any(map(is_number, cells)) and sum(map(bool, cells)) > 1:
            if wanted & {cell.casefold() for cell in cells}:
                return at
            if _named_ends(cells) and (not recurs or cells[0].lower() not in ("u", "start")):
                return at
            above_header = below and _named_ends(below[0]) and not any(map(is_number, below[0]))
            if len(cells) == width and not above_header and _heads_numbers(cells, below, recurs):
                return at
        if len(cells) == width and all(cells[:2]) and (recurs or any(map(is_number, cells))):
            break  # an edge, so no header can follow
    return None


def _heads_numbers(cells: list[str], below: list[list[str]], recurs: bool) -> bool:
    """Whether these words stand above a column of numbers, and are not just an edge with a bad cost."""
    full = [row for row in below if len(row) == len(cells)]
    numeric = [at for at in range(len(cells)) if 2 * sum(is_number(row[at]) for row in full) > len(full)]
    if len(cells) == 2:
        return len(numeric) == 2 and not recurs
    return any(cells[at] and (not recurs or columns.is_cost_name(cells[at])) for at in numeric)


def _named_ends(names: list[Any]) -> tuple[int, int] | None:
    parts = [[part.lower() for part in _PARTS_OF_NAME.findall(str(name))] for name in names]
    roles = [" ".join(part for part in name if part not in _OF_A_NODE) for name in parts]
    for ends in _ENDS:
        found = [[at for at, role in enumerate(roles) if re.fullmatch(end, role)] for end in ends]
        if all(found) and (ends[0] != "1" or _OF_A_NODE.intersection(parts[found[0][0]])):
            return found[0][0], found[1][0]
    return None


def _end_columns(names: list[Any], values: list[list[str]], options: Options) -> tuple[int, int]:
    source, target = _named_ends(names) or _likely_ends(names, values)
    source = source if options.source is None else find_column(names, options.source)
    target = target if options.target is None else find_column(names, options.target)
    if source == target:
        raise ProblemError("the source and the target are the same column: give both --source and --target")
    return source, target


def _likely_ends(names: list[Any], values: list[list[str]]) -> tuple[int, int]:
    """The columns with the edges' ends.

    They are the first two, unless those share no names. Then they are the first two neighbours that do.
    """

    def shared(pair: tuple[int, int]) -> set[str]:
        return set(values[pair[0]]) & set(values[pair[1]]) - {""}

    counted = (
        len(names) > 2 and words(names[0]) in ("", "id", "index", "edge id") and "2" not in str(names[1])
    )
    pairs = list(pairwise(range(counted, len(names))))
    if shared(pairs[0]):
        return pairs[0]
    return next((pair for pair in pairs[1:] if not all(map(is_number, shared(pair)))), pairs[0])
