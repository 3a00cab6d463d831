"""How the depth-first loop draws the moves of a board."""

from array import array
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from rumbo.core.types import State
from rumbo.engine.bits import select, trailing_zeros
from rumbo.engine.engine import Engine
from rumbo.paths.depth_first.moves import Moves, Sweeper
from rumbo.spaces.tiles.estimates import TILE_BITS
from rumbo.spaces.tiles.sweeping import TileSweeper

if TYPE_CHECKING:
    from rumbo.spaces.tiles.space import TileSpace

_BLANK = 40


class TileMoves(Moves):
    """Draws a board's moves from a cursor of one word.

    From its lowest bits up, the cursor holds a bit for each way not yet taken, a byte for each neighbour of the
    blank, and the blank's cell. Each step of the search waits for the one before, so the layout is chosen to need
    few loads between steps.
    """

    # The shortest cycle goes three times round a square, since a step back is never drawn where cycles are pruned.
    girth = 12

    def __init__(self, space: "TileSpace", engine: Engine, may_return: bool):
        self.space = space
        self.cursor = 0
        # This is 4 * blank + way for the move last drawn. Higher values stand for a start, which no move led to.
        self.side = 0
        sides = range(len(space.neighbours))

        def cursor(blank: int, barred: int) -> int:
            around = sum(space.neighbours[4 * blank + way] << 8 * way + 8 for way in range(4))
            return blank << _BLANK | around | space.ways[blank] & ~barred

        cursors = [cursor(space.neighbours[side], 0 if may_return else 8 >> side % 4) for side in sides]
        cursors += [cursor(side // 4, 0) for side in sides]
        self.cursors = engine.table(array("q", cursors))
        if space.heuristic.local:
            changes, tiles = space.heuristic.changes, range(1 << TILE_BITS)
            rising = [
                sum(1 << tile for tile in tiles if changes[side << TILE_BITS | tile] >= 0) for side in sides
            ]
            masks = [rising[4 * (one >> _BLANK) + way] << way for one in cursors for way in range(4)]
            self.rising = engine.table(array("q", masks))

    def begin(self, start: Any) -> None:
        self.side = len(self.space.neighbours) + 4 * self.space.packing.blank(start)

    def follow(self, parent: Any, state: State) -> None:
        self.side = 4 * self.space.packing.blank(parent)
        while self.space.neighbours[self.side] != self.space.packing.blank(state):
            self.side += 1

    def open(self, state: State, estimate: Any, slack: Any) -> Any:
        space = self.space
        self.cursor = self.cursors[self.side]
        if not space.heuristic.local:
            return 0
        # With no slack, only moves that lower h are wanted. Finding them without a branch spares the
        # processor a wrong guess for each of the others.
        rising = 0
        for way in (0, 1, 2, 3):
            tile = space.packing.tile(state, self.cursor >> 8 * way + 8 & 31)
            rising |= self.rising[4 * self.side + way] >> tile & 1 << way
        rising &= select(slack == 0, self.cursor, 0)
        self.cursor ^= rising
        return select(rising != 0, space.heuristic.least_rise, 0)

    def sweeper(self, engine: Engine) -> Sweeper | None:
        return TileSweeper(self.space, self, engine) if self.space.heuristic.local else None

    def rest(self, state: State) -> Iterator[tuple[Any, Any, Any]]:
        packing = self.space.packing
        while self.cursor & 15:
            blank, way = self.cursor >> _BLANK, trailing_zeros(self.cursor)
            cell = self.cursor >> 8 >> 8 * way & 31
            tile = packing.tile(state, cell)
            self.cursor &= self.cursor - 1
            self.side = 4 * blank + way
            yield packing.slide(state, tile, cell, blank), 1, self.side << TILE_BITS | tile
