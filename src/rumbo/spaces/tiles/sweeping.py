"""Going through a fruitless subtree of IDA* in bulk, which takes a fraction of the time of descending into it."""

from array import array
from typing import TYPE_CHECKING, Any

from rumbo.core.types import State
from rumbo.engine.bits import select, shift_down
from rumbo.engine.engine import Engine
from rumbo.paths.depth_first.moves import Sweeper
from rumbo.spaces.tiles.estimates import TILE_BITS

if TYPE_CHECKING:
    from rumbo.spaces.tiles.moves import TileMoves
    from rumbo.spaces.tiles.space import TileSpace

_ROOM = 1 << 12  # nodes in the queue
_ESTIMATE, _SLACK = 8, 16  # where these lie in a note, above the side


class TileSweeper(Sweeper):
    """Visits the nodes breadth-first, from a queue. Each has a note: the move that led to it, its h and its slack.

    In a depth-first search each step waits for the one before, and the processor must guess where it turns back.
    Here the nodes do not depend on each other, and a move that is too dear is merely not counted into the queue.
    """

    most_slack = 4  # With more, too many subtrees would be begun in vain.

    def __init__(self, space: "TileSpace", moves: "TileMoves", engine: Engine):
        super().__init__()
        self.space, self.moves = space, moves
        self.least_rise = space.heuristic.least_rise
        self.states, self.notes = engine.column(space.state_kind, _ROOM), engine.column("i4", _ROOM)
        changes, wall = space.heuristic.changes.view(), len(space.neighbours)
        steps = [
            (-1 - change << _SLACK) + (change << _ESTIMATE) + (move >> TILE_BITS)
            for move, change in enumerate(changes)
        ]
        self.steps = engine.table(array("i", steps + [-64 << _SLACK] * (1 << TILE_BITS)))
        """What each move adds to a note. A move into a wall takes more slack than there is."""
        exits = []
        for side, blank in enumerate(space.neighbours):
            onward = [
                4 * blank + way for way in range(4) if space.ways[blank] >> way & 1 and way != 3 - side % 4
            ]
            pairs = [space.neighbours[one] << 8 | one for one in onward] + [wall] * 3
            exits.append(len(onward) << 56 | blank << 48 | pairs[2] << 32 | pairs[1] << 16 | pairs[0])
        self.exits = engine.table(array("q", exits))
        """For each side, how many moves can follow, the blank's cell, and three pairs of a side and a cell."""

    def sweep(self, state: State, h: int, slack: int, least_estimate: int, most: int, line: Any) -> bool:
        packing = self.space.packing
        if self.moves.side >= len(self.exits):  # A start has a fourth move.
            return False
        at, end, refused = 0, 1, 0
        note = next_note = slack << _SLACK | h << _ESTIMATE | self.moves.side
        next_state = state
        while at < end:
            state, note = next_state, next_note
            # The next node is read before the successors are written, or the processor would wait for those.
            next_state, next_note = self.states[at + 1 & _ROOM - 1], self.notes[at + 1 & _ROOM - 1]
            if note >> _ESTIMATE & 255 < least_estimate or end - at > _ROOM - 4 or end > most:
                return False
            if at > 0 and line.holds(state):
                return False
            exits, before = self.exits[note & 255], end
            for shift in (0, 16, 32):
                side, cell = exits >> shift & 255, exits >> shift + 8 & 31
                tile = packing.tile(state, cell)
                following = (note & ~255) + self.steps[side << TILE_BITS | tile]
                self.states[end & _ROOM - 1] = packing.slide(state, tile, cell, exits >> 48 & 31)
                self.notes[end & _ROOM - 1] = following
                end += shift_down(~following, 63)
            # Without slack, the moves that are too dear are not even drawn.
            refused += select(note >> _SLACK > 0, (exits >> 56) - (end - before), 0)
            at += 1
            if at == before:
                next_state, next_note = self.states[at & _ROOM - 1], self.notes[at & _ROOM - 1]
        self.expanded, self.generated = end, end - 1 + refused
        self.depth = h + slack - (note >> _ESTIMATE & 255) - (note >> _SLACK)
        return self.generated < most
