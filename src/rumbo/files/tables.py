"""The one reader of tables, for graphs, grids, tours and batches.

It knows separators, quotes, comments and titles, and `numbers.py` knows notations. What the columns mean is left to
the caller.
"""

import csv
import io
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import cached_property
from itertools import islice
from pathlib import Path

from rumbo.core.errors import FormatError, brief
from rumbo.files.columns import named_ends, names_a_position
from rumbo.files.endings import ENDINGS, PARQUET, WORKBOOK, ending_of, format_of
from rumbo.files.expansion import SPARE_VALUES
from rumbo.files.numbers import is_number
from rumbo.files.text import MAX_BYTES, FilePath, decode, not_text, read_bytes

Row = tuple[int, list[str]]  # a line's number, and its cells
Test = Callable[[list[str]], object]

SAMPLE = 1000  # rows, from which a table's layout is judged
MOST_TITLES = 20
SEPARATORS = "\t;,|"

_HEAD_BYTES = 1 << 18
_VOTING_LINES = 100
_MARKS = ("#", "%", "//")
_PLAIN_COMMENT = re.compile(r"[ \t]*(?:[#%](?:[ \t#%]|$)|//(?: |$)|```)")  # "#tag,#other" may be a row
_MARKDOWN = r"```+\w*\s*|(?=.*\|)[ |:]*+---[-|: ]*+"  # a fence, or the rule under a header
_LAST_COMMENT = r'("[^"]*")| #(?: .*|$)'  # but not between quotes
_DECIMAL_COMMA = r"[-+]?\d++(?:\.\d{3})*+,\d++(?:[eE][-+]?\d+)?"


def read_table(
    path: FilePath,
    encoding: str | None = None,
    sheet: str | int | None = None,
    limit: int = MAX_BYTES,
    spare_values: int = SPARE_VALUES,
    how_to_choose: str = "choose one with --sheet (sheet=)",
    only_top: bool = False,
) -> "Table":
    """The table in a text file, which may be gzipped, in a sheet of a workbook, or in a Parquet file.

    `only_top` allows it to leave out all but the first rows, which saves time for the last two.
    """
    form = format_of(path)
    if sheet is not None and form is not WORKBOOK:
        raise FormatError("only an .xlsx workbook has sheets to choose from", path)
    content = read_bytes(path, limit, spare_values)
    if form in (WORKBOOK, PARQUET):
        from rumbo.files import sheets

        most_rows = _VOTING_LINES if only_top else None
        if form is PARQUET:
            return Table(sheets.parquet_text(content, path, limit, most_rows), path, "\t", has_header=True)
        content, name = sheets.sheet_text(content, path, sheet, limit, how_to_choose, most_rows)
        return Table(content, path, "\t", notes=[f"sheet {brief(name)}"])
    if encoding is not None:
        content = decode(content, path, encoding).encode(errors="replace")
    table = Table(content, path)
    if table.head and b"\0" in content:
        raise not_text(content, content.index(b"\0"), path, encoding)
    return table


def read_second_table(path: FilePath, encoding: str | None = None, limit: int = MAX_BYTES) -> "Table":
    """A table beside the one that `sheet=` is for. Its own sheet may follow its name, as in towns.xlsx:Nodes."""
    file, sheet = split_sheet(path)
    return read_table(
        file, encoding, sheet, limit, how_to_choose=f"end its name with one, as in {Path(file).name}:SHEET"
    )


def split_sheet(path: FilePath) -> tuple[FilePath, str | None]:
    file, _, sheet = str(path).rpartition(":")
    return (file, sheet) if ENDINGS.get(ending_of(file)) is WORKBOOK else (path, None)


class Table:
    """Rows of cells, without empty rows, comments, and the spaces round each cell.

    Call `take_header` or `skip_titles`, and then `rows`. A sheet has become text with tabs by now, so its rows
    have line numbers too.

    Args:
        content: UTF-8 text.
        separator: a space stands for any run of spaces and tabs. By default it is judged from the first lines.
        has_header: whether the format itself says that the first row names the columns.
    """

    def __init__(
        self,
        content: bytes,
        path: FilePath | None = None,
        separator: str | None = None,
        has_header: bool = False,
        notes: Iterable[str] = (),
    ):
        self.content, self.path, self.has_header = content, path, has_header
        self.is_text = separator is None
        self.notes = list(notes)
        """How the table was read, for the user."""
        self.head = decode(content[: content.find(b"\n", _HEAD_BYTES) + 1 or None], path).split("\n")
        """The first lines, as they are written."""
        self.first_line = 1
        """Where `rows` begins."""
        self.comments: dict[int, str] = {}
        """The lines that have been skipped as comments so far."""
        self.is_row: Test = lambda cells: False
        """Set this before reading any row, to keep some lines that look like comments."""
        if separator is not None:
            self.separator = separator
        elif declared := re.fullmatch(r'"?sep=([\t;,|:])"?[\t;,| ]*', self.head[0], re.IGNORECASE):
            self.separator, self.first_line = declared[1], 2

    @cached_property
    def text(self) -> str:
        return decode(self.content, self.path)

    @cached_property
    def separator(self) -> str:
        filled = (line for line in self.head if line.strip(" " + SEPARATORS))
        lines = list(islice(filled, 10 * _VOTING_LINES))
        uncommented = [line for line in lines if not _PLAIN_COMMENT.match(line) or self._is_row(line)]
        return find_separator(uncommented[:_VOTING_LINES])

    @cached_property
    def sample(self) -> list[Row]:
        """The first rows, from `first_line` on."""
        rows: list[Row] = []
        try:
            rows.extend(islice(self._rows(self.head), SAMPLE))
        except FormatError:  # the head may end inside a quote; a real fault is met again by `rows`
            if not rows:
                raise
        return rows

    @cached_property
    def width(self) -> int:
        """How many cells most of the first rows have. In a tie the later rows win, since titles come first."""
        widths = Counter(len(cells) for _, cells in reversed(self.sample))
        return max(widths, key=widths.__getitem__, default=0)

    @cached_property
    def margin(self) -> int:
        """How many columns on the left are empty, as when a sheet's table begins at C3."""
        if self.separator == " " or self.has_header:
            return 0
        lines = (line for line in self.head[self.first_line - 1 :] if line.strip(" " + self.separator))
        rows = [line for line in islice(lines, SAMPLE) if not _PLAIN_COMMENT.match(line)]
        return min((len(line) - len(line.lstrip(self.separator)) for line in rows), default=0)

    def rows(self) -> Iterator[Row]:
        """All the rows, from `first_line` on."""
        return self._rows(line.removesuffix("\n") for line in io.StringIO(self.text))

    def cells(self, line: str) -> list[str]:
        """The cells of one line, even if it is a comment. Raises `csv.Error`."""
        return split_line(line, self.separator)[self.margin :]

    def comment_cells(self, line: str) -> list[str]:
        """The cells that the comment would have without its mark."""
        with suppress(csv.Error):
            return self.cells(line.lstrip(" \t").lstrip("#%/").lstrip(" \t"))
        return []

    def take_header(self, is_header: Test) -> list[str] | None:
        """The first row that passes the test, if it is near the top. Any rows above it are titles."""
        for at, (_, cells) in enumerate(self.sample[:MOST_TITLES]):
            if self.has_header or is_header(cells):
                self.skip(at + 1, titles=at)
                return [cells[0].lstrip("#% ") or cells[0], *cells[1:]]
        return self.commented_header(is_header)

    def commented_header(self, is_header: Test) -> list[str] | None:
        """A comment just above the first row that names its columns, as NumPy and SNAP write one."""
        for line, cells in self.sample[:1]:
            above = [number for number in self.comments if number < line]
            names = self.comment_cells(self.comments[max(above)]) if above else []
            if (
                len(names) == len(cells)
                and (named_ends(names) or names_a_position(names))
                and is_header(names)
            ):
                return names
        return None

    def skip_titles(self, is_row: Test = lambda cells: False) -> None:
        """Pass over the titles of a table that has no header."""
        count = self.count_titles(is_row)
        self.skip(count, titles=count)

    def count_titles(self, is_row: Test = lambda cells: False) -> int:
        """A title has a word in it, has not the shape of the other rows, and repeats none of their names."""
        count = 0
        for _, cells in self.sample[: 0 if self.has_header else min(MOST_TITLES, len(self.sample) - 1)]:
            filled = [cell for cell in cells if cell]
            if self.separator == " ":
                # A name with a space in it makes a row longer, but leaves its last number in place.
                is_long_row = (
                    len(cells) > self.width and is_number(cells[-1]) and is_number(self.sample[-1][1][-1])
                )
                misfits = len(cells) != self.width and not is_long_row
            else:  # a sentence may have a comma in it
                misfits = len(filled) < self.width and (len(filled) == 1 or " " in filled[0])
            if not misfits or not re.search(r"[^\W\d]{3}", " ".join(filled)) or is_row(cells):
                break
            named = {cell for cell in filled if not is_number(cell)}
            if any(
                not named.isdisjoint(row) for _, row in self.sample[count + 1 :] if len(row) == self.width
            ):
                break
            count += 1
        return count

    def skip(self, count: int, titles: int = 0) -> None:
        """Begin after so many rows. The user is told of the first few of them, which are titles."""
        if titles:
            first, last = self.sample[0][0], self.sample[titles - 1][0]
            lines = f"line {first} is" if first == last else f"lines {first} to {last} are"
            self.notes.append(f"{lines} taken for a title")
        if count:
            line, cells = self.sample[count - 1]
            self.first_line = line + 1 + sum(cell.count("\n") for cell in cells)
            del self.sample[:count]

    def error(self, message: object, line: int | None = None) -> FormatError:
        return FormatError(str(message), self.path, line)

    def _rows(self, lines: Iterable[str]) -> Iterator[Row]:
        first, margin = self.first_line, self.margin
        kept = self._uncommented(islice(lines, first - 1, None), first)
        reader = csv.reader(kept, delimiter=self.separator, skipinitialspace=True)
        line = first
        try:
            for row in reader:
                cells = [cell.strip(" \t") for cell in row]
                if row and row[-1].endswith("\n\n\0"):
                    raise csv.Error("a quote is never closed")
                if any(cells) and cells != ["\0"]:
                    yield line, cells[margin:] if margin and not any(cells[:margin]) else cells
                line = first + reader.line_num
        except csv.Error as error:
            raise self.error(f"the line is malformed: {error}", line) from None

    def _uncommented(self, lines: Iterable[str], first: int) -> Iterator[str]:
        """The lines as the csv module takes them. A last line that no file has shows if a quote is still open."""
        spaced = self.separator == " "
        for number, line in enumerate(lines, first):
            if spaced:
                line = line.replace("\t", " ").strip(" \xa0")
            if "#" in line or "%" in line or "//" in line or "```" in line or "---" in line:
                if self.is_comment(line):
                    self.comments[number], line = line, ""
                elif spaced and " #" in line and not self._is_row(line):
                    line = re.sub(_LAST_COMMENT, r"\1", line).rstrip(" ")
            yield line + "\n"
        yield from ("\n", "\0")

    def is_comment(self, line: str) -> bool:
        """A line such as `#tag,#other` is a row, since it has cells. Between spaces, any comment has cells."""
        if ("```" in line or "---" in line) and re.fullmatch(_MARKDOWN, line):
            return True
        if self.has_header or not line.lstrip(" \t").startswith(_MARKS):
            return False
        has_cells = self.separator != " " and self.separator in line.strip().rstrip(self.separator)
        if has_cells and not _PLAIN_COMMENT.match(line):
            return False
        try:
            return not self.is_row(self.cells(line))
        except csv.Error:
            return True

    def _is_row(self, line: str) -> bool:
        """Whether the caller claims the line, split as it would be on its own."""
        try:
            return bool(self.is_row(split_line(line, find_separator([line]))))
        except csv.Error:
            return False


def split_line(line: str, separator: str) -> list[str]:
    line = line.replace("\t", " ").strip(" \xa0") if separator == " " else line
    return [
        cell.strip(" \t") for cell in next(csv.reader([line], delimiter=separator, skipinitialspace=True))
    ]


def find_separator(lines: list[str]) -> str:
    """The separator that splits the most lines into the same number of cells, or else a space."""
    votes = {mark: _agreement(lines, mark) for mark in SEPARATORS}
    if votes[","] and _has_only_decimal_commas(lines, "|" if votes["|"] else None):
        votes[","] = 0
    best = max(votes, key=votes.__getitem__)
    if best == "\t":
        tabs, fields = ({len(line.strip().split(mark)) for line in lines} for mark in ("\t", None))
        if len(tabs) > 1 == len(fields):  # the columns are lined up with both tabs and spaces
            return " "
    return best if votes[best] else " "


def _agreement(lines: list[str], mark: str) -> int:
    """How many of the lines have the usual number of cells, or 0 if too few have any."""
    if not any(mark in line for line in lines):
        return 0
    rows: list[list[str]] = []
    with suppress(csv.Error):
        rows.extend(csv.reader(lines, delimiter=mark, skipinitialspace=True))
    split = [cells for cells in rows if len(cells) > 1]
    if not split:
        return 0
    is_usual = 2 * len(split) >= len(rows)
    if is_usual or any(named_ends(cells[:50]) or names_a_position(cells[:50]) for cells in split[:3]):
        return max(Counter(map(len, split)).values())
    return 0


def _has_only_decimal_commas(lines: list[str], mark: str | None) -> bool:
    """Whether every comma lies in a number, when the lines are split at this mark or at spaces."""
    for line in lines:
        cells = [cell.strip(' \t"') for cell in line.split(mark)]
        with_commas = [cell for cell in cells if "," in cell]
        # "Gate 1,2" is two cells with a comma between them.
        if with_commas and (len(cells) == 1 or (len(cells) == 2 and not mark and not is_number(cells[0]))):
            return False
        if not all(cell[-1].isdigit() and re.fullmatch(_DECIMAL_COMMA, cell) for cell in with_commas):
            return False
    return True
