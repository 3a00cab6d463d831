"""Sliding tiles with pattern databases, as the loops see them."""

from collections.abc import Iterator
from typing import Any

from rumbo.core.types import Key, State
from rumbo.engine.bits import select, trailing_zeros
from rumbo.engine.engine import Engine
from rumbo.engine.parts import pad
from rumbo.paths.depth_first.moves import Moves
from rumbo.paths.space.base import Route
from rumbo.spaces.tiles.board import Board
from rumbo.spaces.tiles.estimates import Estimate
from rumbo.spaces.tiles.patterns.packing import Grouped
from rumbo.spaces.tiles.patterns.partitions import View
from rumbo.spaces.tiles.space import TileSpace


class GreaterSum(Estimate):
    """The sum of the patterns' distances, in the view where it is greater."""

    def whole(self, state: State) -> int:
        ones = 0x01010101  # Multiplying by this adds up four bytes in the highest of them.
        return max((state[4] & 0xFFFFFFFF) * ones >> 24 & 255, (state[4] >> 32) * ones >> 24 & 255)


class PatternSpace(TileSpace):
    keyed = True
    cheap_edges = False

    def __init__(self, engine: Engine, views: tuple[View, View], board: Board, goal: Board, columns: int):
        super().__init__(engine, Grouped(engine, goal, views), GreaterSum(), board, goal, columns)
        self.key_kind = 2

    def key(self, state: State) -> Any:
        return state[0], state[1]

    def is_goal(self, state: State, key: Key) -> bool:
        return state[0] == self.goal[0] and state[1] == self.goal[1]

    def moves(self, engine: Engine, may_return: bool) -> Moves:
        return PatternMoves(self, engine, may_return)

    def narrate(self, route: Route) -> Route:
        """Make each board of the route from the one before, since unpacking a state is slow."""
        states = route.states
        board, blanks = list(self.decode(states[0])), list(map(self.packing.blank, states))
        boards = []
        for blank, cell in zip([blanks[0], *blanks], blanks, strict=False):
            board[blank], board[cell] = board[cell], 0
            boards.append(tuple(board))
        actions = list(map(self.decode_action, route.actions, states, states[1:]))
        return Route(boards, actions, route.costs, route.estimates)


class PatternMoves(Moves):
    """Asks for the table entries of all the children before it reads any, so that the cache misses overlap.

    The children that are within the slack are stacked in `children`, above those of their ancestors. The cursor's
    high half is where they end, and its low half is the next one to draw.
    """

    def __init__(self, space: Any, engine: Engine, may_return: bool):
        self.space, self.may_return = space, may_return
        self.moved = engine.column(6, 4)
        self.children = engine.column(space.state_kind)
        self.cursor = 0
        self.came_from = -1  # the blank's cell before the move last drawn

    def begin(self, start: Any) -> None:
        self.came_from = -1

    def open(self, state: State, estimate: Any, slack: Any) -> Any:
        space, count = self.space, 0
        blank = space.packing.blank(state)
        ways = space.ways[blank]
        for way in (0, 1, 2, 3):
            if not self.may_return:
                ways &= ~select(space.neighbours[4 * blank + way] == self.came_from, 1 << way, 0)
        while ways:
            self.moved[count] = space.packing.moved(
                state, space.neighbours[4 * blank + trailing_zeros(ways)], blank
            )
            ways &= ways - 1
            count += 1
        first = end = self.cursor >> 32
        pad(self.children, end + 4, state)
        for at in range(count):
            child = space.packing.measured(self.moved[at], state[4])
            self.children[end] = child
            end += select(space.heuristic.whole(child) + 1 - estimate <= slack, 1, 0)
        self.cursor = end << 32 | first
        return select(end - first < count, 2, 0)

    def rest(self, state: State) -> Iterator[tuple[Any, Any, Any]]:
        while self.cursor & 0xFFFFFFFF < self.cursor >> 32:
            self.came_from = self.space.packing.blank(state)
            self.cursor += 1
            yield self.children[(self.cursor & 0xFFFFFFFF) - 1], 1, 0
