"""How the depth-first loop draws the moves of a board."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from rumbo.core.bits import select, trailing_zeros
from rumbo.core.engine import Engine
from rumbo.paths.moves import Moves
from rumbo.spaces.tiles.estimates import TILE_BITS

if TYPE_CHECKING:
    from rumbo.spaces.tiles.space import TileSpace


class TileMoves(Moves):
    """For each state of the line, one word: the ways not yet taken, and above them the blank's cell."""

    def __init__(self, space: "TileSpace", engine: Engine, may_return: bool):
        self.space, self.may_return = space, may_return
        self.below = engine.column("i4")
        self.ways = self.blank = 0
        self.back = 0  # the way, as a bit, that undoes the last one drawn

    def open(self, state: Any, estimate: Any, slack: Any) -> Any:
        space = self.space
        onward = ~self.back if len(self.below) and not self.may_return else -1
        self.below.append(self.blank << 4 | self.ways)
        self.blank = space.packing.blank(state)
        self.ways = space.ways[self.blank] & onward
        if not space.heuristic.local:
            return 0
        # With no slack, only moves that lower h are wanted. Finding them without a branch spares the
        # processor a wrong guess for each of the others.
        rising = 0
        for way in (0, 1, 2, 3):
            side = 4 * self.blank + way
            change = space.heuristic.changes[
                side << TILE_BITS | space.packing.tile(state, space.neighbours[side])
            ]
            rising |= ~change >> 7 & 1 << way
        rising &= select(slack == 0, self.ways, 0)
        self.ways ^= rising
        return select(rising != 0, space.heuristic.least_rise, 0)

    def rest(self, state: Any) -> Iterator[tuple[Any, Any, Any]]:
        while self.ways:
            way = trailing_zeros(self.ways)
            self.ways &= self.ways - 1
            self.back = 8 >> way
            yield self.space.edge(state, self.blank, way)

    def close(self) -> None:
        word = self.below.pop()
        self.blank, self.ways = word >> 4, word & 15
