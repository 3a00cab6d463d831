"""Which tiles form each pattern, for any shape and any goal."""

from dataclasses import dataclass
from functools import lru_cache
from itertools import product

from rumbo.spaces.tiles.board import Board

MOST_GROUPS = 4
LEVELS = {"patterns": 0, "large-patterns": -1}  # which of a shape's drawings each heuristic takes

# The tiles of a group share a letter, drawn where they belong. The better partitions come later.
# A group has up to 8 tiles, and the fourth up to 7.
DRAWINGS = {
    (2, 2): [".a aa"],
    (2, 3): [".aa aaa"],
    (2, 4): [".abb aabb"],
    (2, 5): [".aabb aaabb"],
    (3, 3): [".aa aab bbb"],
    (3, 4): [".abb aabb aabb"],
    (3, 5): [".aabb aaabb aabbb"],
    (4, 4): [".aaa aaaa bbbc bbbb", ".aaa aaaa bbbb bbbb"],
    (4, 5): [".aaaa bbaac bbccc bbccd", ".aaaa bbaaa bbccc bbccc"],
    (5, 5): [".aabb aaabb ccabb ccddd ccddd"],
}


@dataclass(frozen=True)
class Pattern:
    """Some tiles of a board, known by their homes. It holds all that their table depends on."""

    rows: int
    columns: int
    homes: int  # a bit for each cell
    blank: int  # its home

    @property
    def size(self) -> int:
        return self.homes.bit_count()


@dataclass(frozen=True)
class View:
    """The board, turned or mirrored, with its tiles split into patterns."""

    cells: tuple[int, ...]  # where each cell of the board lies in the view
    patterns: tuple[Pattern, ...]


def _drawings(short: int, long: int) -> list[str]:
    return ["." + "a" * (long - 1)] if short == 1 else DRAWINGS[short, long]


@lru_cache(64)
def views(goal: Board, columns: int, heuristic: str) -> tuple[View, View]:
    """The two views that bring the blank's home nearest the top left.

    If a reflection leaves that home in place, they share their tables. So do goals that mirror each other.
    """
    rows, blank = len(goal) // columns, goal.index(0)
    short, long = sorted((rows, columns))
    turned = sorted(_symmetries(rows, columns), key=lambda cells: cells[blank])
    letters = _drawings(short, long)[LEVELS[heuristic]].replace(" ", "")
    first, second = (View(cells, _patterns(letters, short, long, cells[blank])) for cells in turned[:2])
    return first, second


def patterns_of(views: tuple[View, View]) -> tuple[Pattern, ...]:
    return tuple(dict.fromkeys(views[0].patterns + views[1].patterns))


def _symmetries(rows: int, columns: int) -> list[tuple[int, ...]]:
    """The ways to lay the board down so that it is no taller than wide."""
    transposing = [False, True] if rows == columns else [rows > columns]
    found = []
    for row_order, column_order, transposed in product((1, -1), (1, -1), transposing):
        places = product(range(rows)[::row_order], range(columns)[::column_order])
        found.append(tuple(x * rows + y if transposed else y * columns + x for y, x in places))
    return found


def _patterns(drawing: str, rows: int, columns: int, blank: int) -> tuple[Pattern, ...]:
    """The drawing's blank slides to its home, which keeps each group close together."""
    letters, at = list(drawing), 0
    while at != blank:
        onward = at + (1 if at < blank % columns else columns)
        letters[at], letters[onward], at = letters[onward], letters[at], onward
    return tuple(
        Pattern(rows, columns, sum(1 << cell for cell, one in enumerate(letters) if one == letter), blank)
        for letter in sorted(set(letters) - {"."})
    )
