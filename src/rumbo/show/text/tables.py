"""A table of plain text, and the forms that it can be written in."""

import csv
import io
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass

from rumbo.core.errors import ProblemError, brief
from rumbo.core.names import suggestion
from rumbo.show import escape

Cell = str | Sequence[str]
FORMS = ("table", "markdown", "latex", "csv", "html")
_GAP = "  "
_NARROWEST = 12  # on a terminal, a column of lists is not squeezed below this
_LATEX_LINE = 62  # letters across a page
_LATEX_LETTER = 0.015  # of a line


@dataclass
class Table:
    """Cells hold raw text, which each form escapes. A cell may be a list, which wraps between its items.

    >>> print(Table(["town", "km"], [["Ávila", "7"], ["Lugo", "512"]], right=["km"]))
    town    km
    -----  ---
    Ávila    7
    Lugo   512
    """

    headers: Sequence[str]
    rows: Sequence[Sequence[Cell]]
    right: Collection[str] = ()
    """The headers of the columns to align right."""
    notes: Sequence[str] = ()
    """Lines that go under the table, in every form but CSV."""
    width: int = 100
    """What the terminal form tries to fit."""

    def __format__(self, form: str) -> str:
        """`form` is one of FORMS."""
        form = form or "table"
        if form not in FORMS:
            raise unknown_form(form, FORMS)
        return getattr(self, f"_as_{form}")()

    def __str__(self) -> str:
        return self._as_table()

    def _repr_html_(self) -> str:
        return self._as_html()

    def _escaped(self, safe: Callable[[str], str]) -> list[list[str]]:
        """The headers, then the rows."""
        return [[safe(_joined(cell)) for cell in row] for row in (self.headers, *self.rows)]

    def _widths(
        self, room: int, measure: Callable[[str], int], pieces: Callable[[Cell], list[str]], narrowest: int
    ) -> tuple[list[int], list[int]]:
        """The width of each column on one line, and when the widest lists are wrapped to fit the room."""
        columns = list(zip(self.headers, *self.rows, strict=True))
        full = [max(measure(escape.terminal(_joined(cell))) for cell in column) for column in columns]
        least = [
            max(min(most, narrowest), *map(measure, {piece for cell in column for piece in pieces(cell)}))
            for column, most in zip(columns, full, strict=True)
        ]
        for cap in range(room, -1, -1):
            fitted = [max(low, min(high, cap)) for low, high in zip(least, full, strict=True)]
            if sum(fitted) + len(_GAP) * (len(fitted) - 1) <= room:
                break
        return full, fitted

    def _as_table(self) -> str:
        _, widths = self._widths(self.width, _columns_taken, _pieces, _NARROWEST)
        to_right = [header in self.right for header in self.headers]
        lines = []
        for row in (self.headers, ["-" * width for width in widths], *self.rows):
            cells = [list(_wrapped(cell, width)) for cell, width in zip(row, widths, strict=True)]
            for at in range(max(map(len, cells))):
                texts = (cell[at] if at < len(cell) else "" for cell in cells)
                lines.append(_GAP.join(map(_padded, texts, widths, to_right)).rstrip())
        return "\n".join([*lines, *map(escape.terminal, self.notes)])

    def _as_markdown(self) -> str:
        head, *rows = self._escaped(escape.markdown)
        rule = ["---:" if header in self.right else "---" for header in self.headers]
        lines = [f"| {' | '.join(row)} |" for row in (head, rule, *rows)]
        return "\n\n".join(["\n".join(lines), *map(escape.markdown, self.notes)])

    def _as_latex(self) -> str:
        """A `tabular`, which needs no package."""
        full, fitted = self._widths(_LATEX_LINE, len, _words, 0)
        columns = (
            "r"
            if header in self.right
            else "l"
            if width == most
            else f"p{{{width * _LATEX_LETTER:.3f}\\linewidth}}"
            for header, most, width in zip(self.headers, full, fitted, strict=True)
        )
        kinds = list(columns)
        ragged = [r"\raggedright " if kind.startswith("p") else "" for kind in kinds]
        end = r" \tabularnewline" if any(ragged) else r" \\"  # \raggedright takes \\ for itself
        head, *rows = (" & ".join(map(str.__add__, ragged, row)) + end for row in self._escaped(escape.latex))
        lines = [rf"\begin{{tabular}}{{{''.join(kinds)}}}", r"\hline", head, r"\hline", *rows, r"\hline"]
        return "\n\n".join(["\n".join([*lines, r"\end{tabular}"]), *map(escape.latex, self.notes)])

    def _as_csv(self) -> str:
        text = io.StringIO()
        csv.writer(text, lineterminator="\n").writerows(self._escaped(escape.spreadsheet))
        return text.getvalue().removesuffix("\n")

    def _as_html(self) -> str:
        sides = ["right" if header in self.right else "left" for header in self.headers]

        def line(tag: str, row: list[str]) -> str:
            cells = zip(sides, row, strict=True)
            return "<tr>" + "".join(f'<{tag} style="text-align:{s}">{c}</{tag}>' for s, c in cells) + "</tr>"

        head, *rows = self._escaped(escape.html)
        body = "\n".join(line("td", row) for row in rows)
        notes = "".join(f"<p>{escape.html(note)}</p>" for note in self.notes)
        return without_math(
            f"<table><thead>{line('th', head)}</thead><tbody>\n{body}\n</tbody></table>{notes}"
        )


def without_math(markup: str) -> str:
    """Wrap the markup so that Jupyter does not read the text between two dollar signs as a formula."""
    return f'<div class="tex2jax_ignore mathjax_ignore">{markup}</div>'


def unknown_form(form: str, known: Sequence[str]) -> ProblemError:
    return ProblemError(
        f"there is no form {brief(form)}{suggestion(form, known)}. Choose from {', '.join(known)}"
    )


def _joined(cell: Cell) -> str:
    return cell if isinstance(cell, str) else ", ".join(cell)


def _pieces(cell: Cell) -> list[str]:
    """The pieces of a cell that must each stay on one line."""
    pieces = [cell] if isinstance(cell, str) else [*(item + "," for item in cell[:-1]), *cell[-1:]]
    return list(map(escape.terminal, pieces))


def _words(cell: Cell) -> list[str]:
    """The words of a cell, since LaTeX may break a line at any space."""
    return escape.terminal(_joined(cell)).split(" ")


def _wrapped(cell: Cell, width: int) -> Iterator[str]:
    line, *rest = _pieces(cell) or [""]
    for piece in rest:
        if _columns_taken(line + piece) < width:
            line += " " + piece
        else:
            yield line
            line = piece
    yield line


def _padded(text: str, width: int, to_right: bool) -> str:
    padding = " " * (width - _columns_taken(text))
    return padding + text if to_right else text + padding


def _columns_taken(text: str) -> int:
    if text.isascii():
        return len(text)
    from rich.cells import cell_len

    return cell_len(text)
