"""Sliding tiles as the loops see them."""

from array import array
from collections.abc import Iterator
from copy import copy
from typing import Any

from rumbo.core.types import Cost, Key, State
from rumbo.engine.bits import signed, trailing_zeros
from rumbo.engine.engine import Engine
from rumbo.paths.depth_first.moves import Moves
from rumbo.paths.space.base import Space
from rumbo.spaces.tiles.board import DIRECTIONS, Board, neighbours
from rumbo.spaces.tiles.estimates import TILE_BITS, Estimate
from rumbo.spaces.tiles.moves import TileMoves
from rumbo.spaces.tiles.packing import Narrow


class TileSpace(Space):
    cost_kind = "i4"
    estimate_kind = "u1"
    informed = even = one_goal = cheap_edges = undoable = True

    def __init__(
        self, engine: Engine, packing: Narrow, heuristic: Estimate, board: Board, goal: Board, columns: int
    ):
        self.packing, self.heuristic = packing, heuristic
        self.cheap_estimates = heuristic.local
        self.state_kind = self.key_kind = packing.kind
        self.start, self.goal = (packing.pack(tiles) for tiles in (board, goal))
        if engine.compiled and isinstance(self.goal, int):
            self.start, self.goal = signed(self.start), signed(self.goal)
        around = neighbours(len(board), columns)
        # At an edge the neighbour is the cell itself, which is safe to look at.
        cells = [blank if cell is None else cell for blank, four in enumerate(around) for cell in four]
        self.neighbours = engine.table(array("B", cells))
        ways = [sum(1 << way for way, cell in enumerate(four) if cell is not None) for four in around]
        self.ways = engine.table(array("B", ways))

    def starts(self) -> list[Any]:
        return [self.start]

    def edges(self, state: State) -> Iterator[tuple[Any, Any, Any]]:
        blank = self.packing.blank(state)
        ways = self.ways[blank]
        while ways:
            yield self.edge(state, blank, trailing_zeros(ways))
            ways &= ways - 1

    def edge(self, state: State, blank: int, way: int) -> tuple[Any, Any, Any]:
        cell = self.neighbours[4 * blank + way]
        tile = self.packing.tile(state, cell)
        return self.packing.slide(state, tile, cell, blank), 1, 4 * blank + way << TILE_BITS | tile

    def is_goal(self, state: State, key: Key) -> bool:
        return state == self.goal

    def estimate(self, state: State) -> Cost:
        return self.heuristic.whole(state)

    def estimate_after(self, state: State, estimate: Any, action: Any, child: State) -> Cost:
        return self.heuristic.after(state, estimate, action, child)

    def moves(self, engine: Engine, may_return: bool) -> Moves:
        return TileMoves(self, engine, may_return)

    def twin(self, problem: Any, engine: Engine) -> Space:
        return problem.space(engine)

    def backwards(self) -> Space:
        turned = copy(self)
        turned.start, turned.goal, turned.informed = self.goal, self.start, False
        return turned

    def decode(self, state: State) -> Board:
        return self.packing.unpack(state)

    def decode_action(self, action: Any, state: State, child: State) -> str:
        blank, cell = self.packing.blank(state), self.packing.blank(child)
        return next(name for way, name in enumerate(DIRECTIONS) if self.neighbours[4 * blank + way] == cell)
