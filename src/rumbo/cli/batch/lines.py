"""The lines of a batch's table, and the start and goal on each.

A line is split on its own, so that a bad one spoils no other.
"""

import csv
import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass

from rumbo.core.errors import FormatError, ProblemError, brief
from rumbo.files.columns import named_ends
from rumbo.files.tables import MOST_TITLES, SEPARATORS, Table, find_separator, split_line

_STARTS = ("start", "source", "from", "origin", "board", "tiles", "puzzle", "state")
_GOALS = ("goal", "target", "to", "destination", "end")
NAME_THE_COLUMNS = "a header with start and goal can pick the columns"

Line = tuple[int, str]  # its number, and its text
Ends = tuple[str, str | None]


@dataclass
class Lines:
    queries: list[Line]
    ends_of: Callable[[str], Ends]
    signed: list[Line]
    """What the fingerprint covers. Stored output carries that, so this rule may never change."""
    notes: list[str]


def filled_lines(text: str) -> list[Line]:
    return [
        (number, line)
        for number, line in enumerate(text.split("\n"), 1)
        if line.strip(" " + SEPARATORS) and not re.match(r"\s*#(\s|#|$)", line)
    ]


def find_queries(
    table: Table, ends_of: Callable[[str], Ends], is_query: Callable[[str], bool] | None
) -> Lines:
    """The lines that ask something. `ends_of` reads each if there is no header.

    `is_query` tells a line that only looks like a header, a title or a comment. Without it any text may be a state,
    so only what stands above a header is a title, and a comment's mark must stand alone.
    """

    def is_comment(line: str) -> bool:
        if is_query is None:
            return line.split()[:1] in (["%"], ["//"])
        return table.is_comment(line) and not is_query(line)

    signed = filled_lines(table.text)
    lines = [(number, line) for number, line in signed if number >= table.first_line and not is_comment(line)]
    for at, (number, line) in enumerate(lines[:MOST_TITLES]):
        if is_query and is_query(line) and not table.has_header:
            break
        if (header := _header(table, line)) is not None:
            if header.is_in_first_words or (header.start, header.goal) != (0, 1):
                signed = [one for one in signed if one[0] > number]
            return Lines(lines[at + 1 :], header.ends, signed, [header.note(), *table.notes])
    titles = _count_titles(table, lines, is_query)
    notes = [f"line {number} is taken for a title" for number, _ in lines[:titles]]
    return Lines(lines[titles:], ends_of, signed, [*notes, *table.notes])


def _count_titles(table: Table, lines: list[Line], is_query: Callable[[str], bool] | None) -> int:
    if table.has_header or is_query is None:
        return int(table.has_header)
    with suppress(FormatError):
        below = table.sample[table.count_titles()][0] if table.sample else 0
        titles = [line for number, line in lines[:MOST_TITLES] if number < below]
        if not any(map(is_query, titles)):
            return len(titles)
    return 0


def cells_of(table: Table, line: str, separator: str | None = None) -> list[str]:
    """A line that lacks the table's separator may have one of its own."""
    if separator is None:
        is_like_the_rest = not table.is_text or (table.separator != " " and table.separator in line)
        separator = table.separator if is_like_the_rest else find_separator([line])
    try:
        cells = split_line(line, separator)[table.margin :]
    except csv.Error as error:
        raise ProblemError(f"the line is malformed: {error}") from None
    while cells and not cells[-1]:
        cells.pop()
    return cells


def start_and_goal(cells: list[str]) -> Ends:
    if len(cells) > 2:
        raise ProblemError(f"the line has {len(cells)} cells, not a start and a goal; {NAME_THE_COLUMNS}")
    return cells[0] if cells else "", cells[1] if len(cells) > 1 else None


@dataclass
class _Header:
    table: Table
    separator: str
    names: list[str]
    start: int
    goal: int | None
    is_in_first_words: bool
    """Whether its names are those of _STARTS, which release 0.1.0 knew too."""

    def ends(self, line: str) -> Ends:
        if len(self.names) == 1 and self.table.is_text:
            return line.strip().strip('"'), None
        cells = cells_of(self.table, line, self.separator)
        if not max(self.start, self.goal or 0) < len(cells) <= len(self.names):
            raise ProblemError(f"the line has {len(cells)} cells, and the header has {len(self.names)}")
        return cells[self.start], None if self.goal is None else cells[self.goal]

    def note(self) -> str:
        goals = "" if self.goal is None else f" to {brief(self.names[self.goal])}"
        return f"from column {brief(self.names[self.start])}{goals}"


def _header(table: Table, line: str) -> _Header | None:
    separator = find_separator([line[:1000]]) if table.is_text else table.separator
    try:
        names = cells_of(table, line[:1000], separator)
    except ProblemError:
        return None
    folded = [name.casefold() for name in names]
    start, goal = (next((folded.index(n) for n in known if n in folded), None) for known in (_STARTS, _GOALS))
    is_in_first_words = start is not None
    if start is None or goal is None:
        start, goal = named_ends(names) or (start, goal)
    is_sentence = separator == " " and len(names) > 1 and (goal is None or goal != (start or 0) + 1)
    if start is None or is_sentence:
        return None
    return _Header(table, separator, names, start, goal, is_in_first_words)
