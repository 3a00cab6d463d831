"""What does not fit the reading of an edge list: a second section, a doubtful comment, a name in two spellings."""

import csv
import re
from collections.abc import Collection, Sequence
from itertools import groupby, islice
from typing import TYPE_CHECKING
from unicodedata import normalize

from rumbo.core.errors import brief
from rumbo.files.columns import named_ends
from rumbo.files.numbers import is_number
from rumbo.files.tables import Row, Table

if TYPE_CHECKING:
    from rumbo.spaces.graph.readers.table.layout import Layout

MARKS = ("#", "%")
NAMES_OF_ENDS = ("from", "to", "source", "target", "src", "dst", "origin", "destination")
_ABOUT_NODES = r"(?i)[#%] *(nodes|vertices|cities|towns|coordinates)\b(?!\W*\d)"
_ABOUT_EDGES = r"(?i)\W*(edges|arcs|links|distances|roads)\b"
_SECOND_SECTION = (
    "a second section seems to begin here, and not both can be edges. Keep one table in each file; "
    "a table of nodes can then be given as --nodes (nodes=)"
)


def refuse_second_section(
    table: Table, lines: Sequence[int], tails: Sequence[str], heads: Sequence[str]
) -> None:
    """A section shows by its own header, by a comment that names it, or by another sort of value."""
    if len(lines) < 2:
        return
    line = _change_of_values(lines, tails, heads) or _second_header(lines, tails, heads)
    line = line or named_section(table, lines[0], lines[-1])
    if line is not None:
        raise table.error(_SECOND_SECTION, line)


def _change_of_values(lines: Sequence[int], tails: Sequence[str], heads: Sequence[str]) -> int | None:
    change = only_change(heads)
    if change is None:
        return None
    has_gap = lines[change] - lines[change - 1] > 1
    above, below = slice(change), slice(change, None)
    for nodes, edges in ((above, below), (below, above)):
        # A list of nodes has each once, beside values that are no nodes. The edges join some of them.
        listed, value = set(tails[nodes]), heads[nodes][0]
        is_list = len(listed) == len(tails[nodes]) and value not in tails
        is_joined = any(
            tail in listed and head in listed for tail, head in zip(tails[edges], heads[edges], strict=True)
        )
        if is_list and is_joined and (has_gap or _sort_of(value) == "fraction"):
            return lines[change]
    return None


def _second_header(lines: Sequence[int], tails: Sequence[str], heads: Sequence[str]) -> int | None:
    """The first row such as `from,to`, if its two names are in no other kind of row."""
    for name in sorted(name for name in set(tails) if name.lower() in NAMES_OF_ENDS):
        at = tails.index(name)
        ends = {name, heads[at]}
        others = (pair for pair in zip(tails, heads, strict=True) if set(pair) != ends)
        if named_ends((name, heads[at])) and all(map(ends.isdisjoint, others)):
            return lines[at]
    return None


def named_section(table: Table, first: int, last: int) -> int | None:
    above = " ".join(text for line, text in table.comments.items() if line < first)
    if max(table.comments, default=0) < first or not re.search(_ABOUT_NODES, above):
        return None
    later = (
        line for line, text in table.comments.items() if first < line < last and re.match(_ABOUT_EDGES, text)
    )
    return next(later, None)


def only_change(heads: Sequence[str]) -> int | None:
    """Where the targets go from one sort of value to another, if they do so just once."""
    if _sort_of(heads[0]) == _sort_of(heads[-1]):
        return None
    runs = [sum(1 for _ in run) for _, run in islice(groupby(map(_sort_of, heads)), 3)]
    return runs[0] if len(runs) == 2 else None


def _sort_of(cell: str) -> str:
    if not is_number(cell):
        return "text"
    return "whole" if cell.lstrip("-").removesuffix(".0").isdecimal() else "fraction"


def edges_among_comments(
    table: Table, layout: "Layout", marked: list[Row], nodes: Collection[str]
) -> list[Row]:
    """The lines that begin with # or % and are edges all the same. The user is told of any in doubt.

    `marked` are such lines that the table gave as rows, and `nodes` are the names in all the other rows.
    """
    edges, skipped = [], []
    fitting = [row for row in marked if layout.fits(row[1])]
    targets = {cells[layout.target] for _, cells in fitting}
    for line, cells in marked:
        if cells[0] in nodes or cells[0] in targets or 0 not in (layout.source, layout.target):
            if layout.fits(cells) or cells[0] in nodes:
                edges.append((line, cells))
        elif cells[0].lstrip("#%") in nodes:
            skipped.append(line)
        elif layout.fits(cells):
            edges.append((line, cells))
    for line, text in table.comments.items():
        if line < table.first_line:
            continue
        cells, bare = _cells(table, text), table.comment_cells(text)
        if layout.fits(cells) and (cells[0] in nodes or cells[0] in targets):
            edges.append((line, cells))
        elif layout.fits(bare) and (bare[layout.source] in nodes or bare[layout.target] in nodes):
            if layout.cost is not None and bare[0] not in nodes and cells[0][1:] == bare[0]:
                raise table.error(
                    f"this line may be a comment, or an edge from {brief(cells[0])}. For a comment, put a space "
                    "after its first character; for an edge, put the name in quotes",
                    line,
                )
            skipped.append(line)
    if skipped:
        more = f", as do {len(skipped) - 1:,} more" if len(skipped) > 1 else ""
        table.notes.append(f"line {min(skipped)} is skipped as a comment though it names a node{more}")
    return sorted(edges)


def _cells(table: Table, line: str) -> list[str]:
    try:
        return table.cells(line)
    except csv.Error:
        return []


def respelt_numbers(tails: Sequence[str], heads: Sequence[str], names: Collection[str]) -> dict[str, str]:
    """The names such as 2.0 that a spreadsheet made of 2, each with its right spelling.

    They are taken so only if every name is a whole number, or if the two spellings keep to a column each.
    """
    pointed = {
        name: found[1]
        for name in names
        if name[-1] == "0" and not name.isdecimal() and (found := re.fullmatch(r"(-?\d+)[.,]0+", name))
    }
    if not any(plain in names for plain in pointed.values()):
        return {}
    if all(name in pointed or name.lstrip("-").isdecimal() for name in names):
        return pointed
    if any(
        _sort_of(name) == "fraction" for name in names if name not in pointed
    ):  # versions, such as 1.0 and 1.1
        return {}
    for one, other in ((tails, heads), (heads, tails)):
        if not any(map(str.isdecimal, one)) and pointed.keys().isdisjoint(other):
            return pointed
    return {}


def lookalikes(names: Collection[str]) -> list[str]:
    """A note about the first two names that look alike, and were probably meant to be the same node."""
    together = "".join(names)
    if together.isascii() and "." not in together and together in (together.lower(), together.upper()):
        return []
    seen: dict[str, str] = {}
    for name in names:
        plain = normalize("NFKC", name).casefold().strip().removesuffix(".0").removesuffix(".")
        first = seen.setdefault(plain, name)
        if first != name and max(len(name), len(first)) > 1:
            return [f"{first[:40]!a} and {name[:40]!a} are different nodes"]
    return []
