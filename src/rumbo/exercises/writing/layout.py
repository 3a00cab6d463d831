"""What goes on the pages of a question and of a key, whatever the format."""

from dataclasses import dataclass
from typing import NamedTuple

from rumbo.exercises.sheet import Exercise
from rumbo.show.pictures.diagram import Diagram
from rumbo.show.text.tables import Table

SCALE = 0.8
"""The size of a picture on the page, where it has room, as a share of its size on a screen."""
_NARROWEST, _WIDEST = 6, 56  # letters
_MOST_LINES = 3
_WIDEST_ASIDE = {"dropped": 24}  # A student needs the room for the agenda, and not for these reasons.


class Heading(NamedTuple):
    title: str
    aside: str
    """The student's name. If it is empty, there is a line to write it on."""


class Rules(NamedTuple):
    items: list[str]


class Answer(NamedTuple):
    asked: str
    text: str
    """If it is empty, there is a line to write the answer on."""


@dataclass
class Grid:
    """A ruled table. `shares` are the widths of its columns, and add up to 1."""

    headers: list[str]
    rows: list[list[str]]
    shares: list[float]
    lines_to_fill: int = 0
    """In an empty table, the lines of handwriting that each row has room for."""


Block = Heading | Rules | Answer | Grid | Diagram | str


@dataclass
class Part:
    """A question or a key. Each begins on a new page."""

    kind: str
    blocks: list[Block]


def question(exercise: Exercise) -> Part:
    steps = _grid(exercise.steps)
    # Spare rows keep the table from telling how many steps there are, and even widths from telling their length.
    count = (len(steps.rows) + 6) // 5 * 5
    empty = [[str(at + 1), *[""] * (len(steps.headers) - 1)] for at in range(count)]
    shares = [
        steps.shares[0],
        *((share + (1 - steps.shares[0]) / len(empty[0][1:])) / 2 for share in steps.shares[1:]),
    ]
    cells = (
        cell
        for row in steps.rows
        for header, cell in zip(steps.headers, row, strict=True)
        if header not in _WIDEST_ASIDE
    )
    longest = max(map(len, cells), default=0)
    return Part(
        "question",
        [
            Heading(f"Exercise: {exercise.title}", _student(exercise)),
            exercise.task,
            Rules(exercise.rules),
            exercise.figure,
            *([_grid(exercise.facts)] if exercise.facts else []),
            Grid(steps.headers, empty, shares, lines_to_fill=min(1 + longest // _WIDEST, _MOST_LINES)),
            *(Answer(asked, "") for asked in exercise.answers),
        ],
    )


def key(exercise: Exercise) -> Part:
    return Part(
        "key",
        [
            Heading(f"Answer key: {exercise.title}", _student(exercise) or "For the teacher"),
            *(Answer(*pair) for pair in exercise.answers.items()),
            _grid(exercise.steps),
            exercise.worked_figure,
            " ".join(exercise.remarks),
        ],
    )


def _student(exercise: Exercise) -> str:
    student = exercise.student or ""
    return f"Student {student}" if student.isdecimal() else student


def _grid(table: Table) -> Grid:
    rows = [[cell if isinstance(cell, str) else ", ".join(cell) for cell in row] for row in table.rows]
    widths = []
    for header, *cells in zip(table.headers, *rows, strict=True):
        # A header may wrap between its words.
        longest = max(*map(len, [*header.split(), *cells]), len(header) // 2, _NARROWEST)
        widths.append(min(longest, _WIDEST_ASIDE.get(header, _WIDEST)) + 2)
    return Grid(list(table.headers), rows, [width / sum(widths) for width in widths])
