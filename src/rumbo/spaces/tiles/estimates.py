"""Heuristics for sliding tiles, each updated from the one tile that moved."""

from array import array
from collections.abc import Callable
from typing import Any

from rumbo.core.engine import Engine
from rumbo.core.parts import Part
from rumbo.spaces.tiles.board import Board, distance, neighbours
from rumbo.spaces.tiles.packing import Narrow

TILE_BITS = 5


class Estimate(Part):
    """A `move` is `(4 * blank + direction) << TILE_BITS | tile`, where the blank is about to go that way."""

    local = False  # the change depends on the move alone, and `changes` holds it
    changes: Any
    least_rise = 1  # of g + h, when it rises

    def whole(self, state: Any) -> int:
        raise NotImplementedError

    def after(self, state: Any, estimate: int, move: int, child: Any) -> int:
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

    def whole(self, state: Any) -> int:
        total = 0
        for cell in range(self.packing.cells):
            total += self.charges[cell << TILE_BITS | self.packing.tile(state, cell)]
        return total

    def after(self, state: Any, estimate: int, move: int, child: Any) -> int:
        return estimate + self.changes[move]  # type: ignore[no-any-return]


def misplaced(engine: Engine, packing: Narrow, goal: Board, columns: int) -> Estimate:
    return TileSum(engine, packing, goal, columns, lambda steps: min(steps, 1))


def manhattan(engine: Engine, packing: Narrow, goal: Board, columns: int) -> Estimate:
    return TileSum(engine, packing, goal, columns, lambda steps: steps)


ESTIMATES = {"misplaced": misplaced, "manhattan": manhattan}
