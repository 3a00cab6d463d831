"""Which cells are beside a cell: on squares, on hexagons, and in a volume of cubes."""

import math
from array import array
from functools import cache
from itertools import product
from typing import Any

from rumbo.core.errors import ProblemError, brief
from rumbo.spaces.grid.directions import NAMES, STEPS, TURN_ROUND, Cell, shortened

LAYOUTS = ("odd-r", "even-r", "odd-q", "even-q")
SHIFTED = 7  # the bit of a hexagon's moves which says that it lies in a shifted line

_WORDS = (("back", "forward"), ("up", "down"), ("left", "right"))
# For each way on hexagons in rows: its name, its step from a row that is in place, and from one that is shifted.
_HEXAGON_WAYS = (
    ("left", (0, -1), (0, -1)),
    ("right", (0, 1), (0, 1)),
    ("up-left", (-1, -1), (-1, 0)),
    ("down-right", (1, 0), (1, 1)),
    ("up-right", (-1, 0), (-1, 1)),
    ("down-left", (1, -1), (1, 0)),
)
_NAMES_IN_COLUMNS = ("up", "down", "up-left", "down-right", "down-left", "up-right")


class Neighbourhood:
    """The ways that lead from a cell, numbered from 0 with the shortest first. A way is also a heading."""

    hexagonal = False
    shifted_steps: tuple[Cell, ...] = ()

    def __init__(self, names: tuple[str, ...], steps: tuple[Cell, ...], count: int, turn_round: int):
        self.names, self.steps = names, steps
        self.count = count
        """The ways in use. Squares list their diagonal ways even without them, since jumps look that way."""
        self.turn_round = turn_round
        """`way ^ turn_round` is the opposite way."""
        self.lengths = array("d", (1 if self.hexagonal else math.sqrt(sum(map(abs, step))) for step in steps))
        self.short_lengths = array("d", map(shortened, self.lengths))
        self.brushed = [_brushed(step) if not self.hexagonal else [] for step in steps[:count]]
        """For each way, the steps to the cells that it passes at an edge or a corner: none, 2 or 6."""
        self.straight_count = self.lengths.count(1.0)

    @property
    def diagonal(self) -> bool:
        return self.count > self.straight_count

    def shift_of(self, cell: Any) -> Any:
        """1 if the cell lies in a shifted line of hexagons, and otherwise 0. Its coordinates may be arrays."""
        return 0

    def squared_distance(self, here: Any, there: Any) -> Any:
        """Between the centres of two cells, exactly. Their coordinates may be arrays."""
        return sum((a - b) ** 2 for a, b in zip(here, there, strict=True))


def _brushed(step: Cell) -> list[Cell]:
    parts = product(*([0, along] if along else [0] for along in step))
    return [part for part in parts if any(part) and part != step]


class Hexagons(Neighbourhood):
    """Every other line is shifted by half a cell: rows to the right, or columns down."""

    hexagonal = True

    def __init__(self, layout: str):
        self.axis = 0 if layout.endswith("r") else 1
        """The coordinate that numbers the lines."""
        self.parity = 1 if layout.startswith("odd") else 0
        """That of the lines which are shifted."""
        names, steps, shifted = zip(*_HEXAGON_WAYS, strict=True)
        if self.axis == 1:
            names = _NAMES_IN_COLUMNS
            steps, shifted = (tuple(step[::-1] for step in some) for some in (steps, shifted))
        self.shifted_steps = shifted
        super().__init__(names, steps, 6, 1)

    def shift_of(self, cell: Any) -> Any:
        return (cell[self.axis] + 1 - self.parity) % 2

    def squared_distance(self, here: Any, there: Any) -> Any:
        along = here[1 - self.axis] - there[1 - self.axis] + (self.shift_of(here) - self.shift_of(there)) / 2
        return along**2 + 0.75 * (here[self.axis] - there[self.axis]) ** 2


@cache
def neighbourhood_of(dimensions: int, diagonal: bool, hexagonal: str | None) -> Neighbourhood:
    if hexagonal is not None:
        return Hexagons(hexagonal)
    if dimensions == 2:
        return Neighbourhood(NAMES, STEPS, 8 if diagonal else 4, TURN_ROUND)
    backwards = [step for step in product((-1, 0, 1), repeat=3) if step < (0, 0, 0)]
    backwards.sort(key=lambda step: sum(map(abs, step)))
    steps = tuple(tuple(sign * along for along in step) for step in backwards for sign in (1, -1))
    names = tuple(
        "-".join(words[along > 0] for words, along in zip(_WORDS, step, strict=True) if along)
        for step in steps
    )
    return Neighbourhood(names, steps, 26 if diagonal else 6, 1)


def check_rules(shape: Cell, diagonal: bool, wrap: bool, cut_corners: int, hexagonal: str | None) -> None:
    """Raise ProblemError for a rule that is no rule, or for two that make no sense together."""
    for name, flag in (("diagonal", diagonal), ("wrap", wrap)):
        if flag not in (False, True):
            raise ProblemError(f"{name} is True or False, not {brief(flag)}")
    most, counts = (6, "0 to 6") if len(shape) == 3 else (2, "0, 1 or 2")
    if cut_corners not in range(most + 1):
        raise ProblemError(
            f"cut_corners is the {counts} walls that a diagonal step may brush, not {brief(cut_corners)}"
        )
    if hexagonal is not None:
        _check_hexagons(shape, diagonal, wrap, cut_corners, hexagonal)
    if cut_corners and not diagonal:
        raise ProblemError(
            "only a diagonal step can cut a corner: with cut_corners, allow diagonal steps too"
        )


def _check_hexagons(shape: Cell, diagonal: bool, wrap: bool, cut_corners: int, layout: str) -> None:
    if layout not in LAYOUTS:
        raise ProblemError(
            f"hexagonal says which lines are shifted: odd-r, even-r, odd-q or even-q; not {brief(layout)}"
        )
    if len(shape) == 3:
        raise ProblemError(f"a hexagonal grid has 2 dimensions, and this has the shape {shape}")
    if diagonal or cut_corners:
        name = "diagonal" if diagonal else "cut_corners"
        raise ProblemError(f"{name} does not apply to a hexagonal grid, where no two cells meet at a corner")
    lines, count = ("rows", shape[0]) if layout.endswith("r") else ("columns", shape[1])
    if wrap and count % 2:
        raise ProblemError(
            f"a hexagonal grid in the layout {layout} can wrap only with an even number of {lines}, "
            f"and this has {count}"
        )
