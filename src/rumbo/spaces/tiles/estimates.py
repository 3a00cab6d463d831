"""Heuristics for sliding tiles, each updated from the one tile that moved."""

from array import array
from bisect import bisect
from collections.abc import Callable
from functools import cache, lru_cache
from itertools import accumulate, chain, product
from typing import Any

from rumbo.core.types import State
from rumbo.engine.engine import Engine
from rumbo.engine.parts import Part
from rumbo.spaces.tiles.board import LONGEST_SIDE, Board, distance, neighbours
from rumbo.spaces.tiles.packing import Narrow

TILE_BITS = 5
_BASE = LONGEST_SIDE + 1


class Estimate(Part):
    """A `move` is `(4 * blank + direction) << TILE_BITS | tile`, where the blank is about to go that way."""

    local = False  # the change depends on the move alone, and `changes` holds it
    changes: Any
    least_rise = 1  # of g + h, when it rises

    def whole(self, state: State) -> int:
        raise NotImplementedError

    def after(self, state: State, estimate: int, move: int, child: State) -> int:
        return self.whole(child)


class TileSum(Estimate):
    """The sum, over the tiles, of what each one's cell costs it."""

    local = True

    def __init__(
        self, engine: Engine, packing: Narrow, goal: Board, columns: int, charge: Callable[[int], int]
    ):
        cells, room = len(goal), 1 << TILE_BITS
        self.packing = packing
        charges = [
            [
                0,
                *(charge(distance(cell, goal.index(tile), columns)) for tile in range(1, cells)),
                *[0] * (room - cells),
            ]
            for cell in range(cells)
        ]
        changes = [
            0 if cell is None else charges[blank][tile] - charges[cell][tile]
            for blank, around in enumerate(neighbours(cells, columns))
            for cell in around
            for tile in range(room)
        ]
        self.charges = engine.table(array("b", [charge for row in charges for charge in row]))
        self.changes = engine.table(array("b", changes))
        self.least_rise = 1 if charge(2) == charge(1) else 2

    def whole(self, state: State) -> int:
        total = 0
        for cell in range(self.packing.cells):
            total += self.charges[cell << TILE_BITS | self.packing.tile(state, cell)]
        return total

    def after(self, state: State, estimate: int, move: int, child: State) -> int:
        return estimate + self.changes[move]


def misplaced(engine: Engine, packing: Narrow, goal: Board, columns: int) -> Estimate:
    return TileSum(engine, packing, goal, columns, lambda steps: min(steps, 1))


def manhattan(engine: Engine, packing: Narrow, goal: Board, columns: int) -> Estimate:
    return TileSum(engine, packing, goal, columns, lambda steps: steps)


class LinearConflict(Estimate):
    """Manhattan distance, plus two moves for each tile that must leave its home line to let others pass.

    A line's code has a digit for each cell: 0, or if its tile belongs in this line, where, from 1.
    """

    def __init__(self, engine: Engine, packing: Narrow, goal: Board, columns: int):
        self.packing, self.manhattan = packing, manhattan(engine, packing, goal, columns)
        self.lines = columns + len(goal) // columns
        self.ends, self.cells, self.digits, self.crossed = map(engine.table, _lines(goal, columns))
        self.detours = engine.table(_detours(max(columns, len(goal) // columns)))

    def whole(self, state: State) -> int:
        total = self.manhattan.whole(state)
        for line in range(self.lines):
            total += self.conflicts(state, line)
        return total

    def after(self, state: State, estimate: int, move: int, child: State) -> int:
        estimate = self.manhattan.after(state, estimate, move, child)
        line = self.crossed[move]
        if line >= 0:
            estimate += self.conflicts(child, line) - self.conflicts(state, line)
        return estimate

    def conflicts(self, state: State, line: int) -> int:
        code = 0
        for at in range(self.ends[line], self.ends[line + 1]):
            code = _BASE * code + self.digits[line << TILE_BITS | self.packing.tile(state, self.cells[at])]
        return self.detours[code]


@lru_cache(32)
def _lines(goal: Board, columns: int) -> tuple[array, ...]:
    """Four tables about the board's rows and columns, which are its lines.

    They hold where each line's cells end, those cells, each tile's digit in each line, and for each move the home
    line that its tile enters or leaves, or -1.
    """
    count, room = len(goal), 1 << TILE_BITS
    lines = [range(at, at + columns) for at in range(0, count, columns)]
    lines += [range(at, count, columns) for at in range(columns)]
    digits, crossed = array("b", [0]) * (len(lines) * room), array("b", [-1]) * (4 * count * room)
    steps = [cell for around in neighbours(count, columns) for cell in around]
    for number, line in enumerate(lines):
        sides = [side for side, cell in enumerate(steps) if (side // 4 in line) != (cell in line)]
        for place, home in enumerate(line, 1):
            digits[number << TILE_BITS | goal[home]] = place if goal[home] else 0
            for side in sides:
                if steps[side] is not None:
                    crossed[side << TILE_BITS | goal[home]] = number
    return array("b", accumulate(map(len, lines), initial=0)), array("b", chain(*lines)), digits, crossed


@cache
def _detours(length: int) -> array:
    """For each code of a line, the moves that its conflicts add.

    All the tiles but a longest rising run must step out of the line and back, which takes two moves each.
    """
    detours = array("b", [0]) * _BASE**length
    for digits in product(range(length + 1), repeat=length):
        code = 0
        least_ends: list[int] = []  # the lowest last digit of a rising run of each length
        for digit in digits:
            code = _BASE * code + digit
            if digit:
                at = bisect(least_ends, digit)
                least_ends[at : at + 1] = [digit]
        detours[code] = 2 * (length - digits.count(0) - len(least_ends))
    return detours


ESTIMATES: dict[str, Callable[..., Estimate]] = {
    "misplaced": misplaced,
    "manhattan": manhattan,
    "linear-conflict": LinearConflict,
}
