"""Where a search on a grid may end: at one cell, or at any of several."""

import math
from array import array

from rumbo.engine.engine import Engine
from rumbo.engine.parts import Part
from rumbo.spaces.grid.searches.rulers import Ruler

MOST_ESTIMATED = 32  # goals; with more, one is so near that an estimate costs more than it saves


class OneGoal(Part):
    estimated = 1

    def __init__(self, ruler: Ruler):
        self.ruler = ruler
        self.cell = self.layer = self.row = self.column = 0

    def aim(self, cell: int) -> None:
        self.cell = cell
        self.layer, self.row, self.column = self.ruler.coordinates(cell)

    def goal(self, at: int) -> int:
        return self.cell

    def holds(self, cell: int) -> bool:
        return cell == self.cell

    def distance(self, cell: int) -> float:
        return self.ruler.between(self.ruler.coordinates(cell), (self.layer, self.row, self.column))


class SeveralGoals(Part):
    """Python writes the goals into `given`, each once, and `aim` takes their number."""

    def __init__(self, engine: Engine, ruler: Ruler, cell_count: int, given: list[int] | None):
        """With `given` None there is room for any goals, for a search that is kept."""
        self.ruler = ruler
        self.given = (
            engine.column("i4", cell_count) if given is None else engine.table(array("i", [*given, 0]))
        )
        self.cells = engine.column("i4")
        self.marks = engine.table(bytearray(cell_count // 8 + 1))
        self.positions = engine.column("i8", 3 * MOST_ESTIMATED)
        self.estimated = 0

    def aim(self, count: int) -> None:
        while len(self.cells):
            self.marks[self.cells.pop() >> 3] = 0
        for at in range(count):
            cell = self.given[at]
            self.cells.append(cell)
            self.marks[cell >> 3] |= 1 << (cell & 7)
        self.estimated = count if count <= MOST_ESTIMATED else 0
        for at in range(self.estimated):
            layer, row, column = self.ruler.coordinates(self.cells[at])
            self.positions[3 * at], self.positions[3 * at + 1], self.positions[3 * at + 2] = (
                layer,
                row,
                column,
            )

    def goal(self, at: int) -> int:
        return self.cells[at]

    def holds(self, cell: int) -> bool:
        return self.marks[cell >> 3] >> (cell & 7) & 1 == 1

    def distance(self, cell: int) -> float:
        """To the nearest goal, or 0 if there are too many to ask."""
        here = self.ruler.coordinates(cell)
        least = math.inf if self.estimated else 0.0
        for at in range(self.estimated):
            there = self.positions[3 * at], self.positions[3 * at + 1], self.positions[3 * at + 2]
            least = min(least, self.ruler.between(here, there))
        return least
