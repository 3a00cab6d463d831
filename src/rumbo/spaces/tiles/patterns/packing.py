"""A board as the states of its patterns, so that a move costs one look at a table in each view."""

from array import array
from typing import Any

from rumbo.core.types import State
from rumbo.engine.bits import signed
from rumbo.engine.engine import Engine
from rumbo.spaces.tiles.board import Board
from rumbo.spaces.tiles.packing import Narrow
from rumbo.spaces.tiles.patterns.numbering import rank, unrank
from rumbo.spaces.tiles.patterns.partitions import MOST_GROUPS, View, patterns_of
from rumbo.spaces.tiles.patterns.tables import tables_for

_PLANE = 25  # bits
_BLANK = 2 * _PLANE


class Grouped(Narrow):
    """Five words: for each of the two views, the groups and the orders; and then the distances.

    `groups` gives the pattern of the tile in each cell, as two planes of bits; above the first view's lies
    the blank's cell. `orders` has 16 bits for each pattern, and the distances a byte.
    """

    kind = 5

    def __init__(self, engine: Engine, goal: Board, views: tuple[View, View]):
        super().__init__(len(goal))
        self.goal, self.views = goal, views
        self.tables = tables_for(patterns_of(views))
        self.reader, self.prefetches = self.tables.reader(engine), engine.compiled
        self.places = engine.table(array("B", [cell for view in views for cell in _padded(view.cells, 32)]))
        slots = [one for view in views for one in _padded(view.patterns, MOST_GROUPS)]
        self.sizes = engine.table(array("B", [pattern.size for pattern in slots]))
        self.origins = engine.table(array("q", [self.tables.origins[pattern] for pattern in slots]))

    def tile(self, state: State, cell: int) -> int:
        return 0  # a slide has no need of it

    def blank(self, state: State) -> int:
        return state[0] >> _BLANK

    def slide(self, state: State, tile: int, cell: int, blank: int) -> Any:
        return self.measured(self.moved(state, cell, blank), state[4])

    def moved(self, state: State, cell: int, blank: int) -> Any:
        """The first half of a slide: four words of the child, and a probe for each view."""
        groups, orders, probe = self.moved_in(0, state[0], state[1], cell, blank)
        other_groups, other_orders, other_probe = self.moved_in(1, state[2], state[3], cell, blank)
        return groups ^ (blank ^ cell) << _BLANK, orders, other_groups, other_orders, probe, other_probe

    def moved_in(self, view: int, groups: int, orders: int, left: int, entered: int) -> Any:
        """A probe is the place of the moved pattern's new state in the tables, above that pattern's slot."""
        numbering = self.reader.numbering
        cell, blank = self.places[32 * view + left], self.places[32 * view + entered]
        marks = groups >> cell & (1 << _PLANE | 1)
        low, high = marks & 1, marks >> _PLANE
        group = 2 * high + low
        slot = MOST_GROUPS * view + group
        size = self.sizes[slot]
        filled = (groups ^ low - 1) & (groups >> _PLANE ^ high - 1) & (numbering.board ^ 1 << blank)
        order = orders >> 16 * group & 0xFFFF
        turned = numbering.turns[numbering.turn(size, filled, cell, blank) + order]
        layout = numbering.layout(size, filled ^ 1 << cell ^ 1 << blank, cell)
        place = self.reader.place(self.origins[slot], size, layout, turned)
        if self.prefetches:
            self.reader.bits.prefetch(place >> 6)
        return (
            groups ^ marks << cell ^ marks << blank,
            orders ^ (order ^ turned) << 16 * group,
            place << 3 | slot,
        )

    def measured(self, moved: Any, distances: int) -> Any:
        """The second half of a slide, which has to wait for the tables' entries to come from memory."""
        for probe in (moved[4], moved[5]):
            shift = 8 * (probe & 7)
            distances += 2 * self.reader.is_further(probe >> 3, distances >> shift) - 1 << shift
        return moved[0], moved[1], moved[2], moved[3], distances

    def pack(self, board: Board) -> Any:
        words, distances = [], 0
        blank = board.index(0)
        for number, view in enumerate(self.views):
            home = dict(zip(self.goal, view.cells, strict=True))
            homes = [home[tile] for _, tile in sorted(zip(view.cells, board, strict=True))]
            groups = orders = 0
            for group, pattern in enumerate(view.patterns):
                cells = [cell for cell, one in enumerate(homes) if pattern.homes >> one & 1]
                filled, order = sum([1 << cell for cell in cells]), rank([homes[cell] for cell in cells])
                distance = self.tables.distance(
                    self.tables.origins[pattern],
                    pattern.size,
                    pattern.homes,
                    filled,
                    view.cells[blank],
                    order,
                )
                groups |= filled * (group & 1 | group >> 1 << _PLANE)
                orders |= order << 16 * group
                distances |= distance << 8 * (MOST_GROUPS * number + group)
            words += [groups, orders]
        return words[0] | blank << _BLANK, *words[1:], signed(distances)

    def unpack(self, state: State) -> Board:
        view = self.views[0]
        at_home = dict(sorted(zip(view.cells, self.goal, strict=True)))
        placed = {view.cells[self.blank(state)]: 0}
        for group, pattern in enumerate(view.patterns):
            marks = group & 1 | group >> 1 << _PLANE
            cells = [c for c in at_home if c not in placed and state[0] >> c & (1 << _PLANE | 1) == marks]
            tiles = [tile for home, tile in at_home.items() if pattern.homes >> home & 1]
            placed.update(zip(cells, unrank(state[1] >> 16 * group & 0xFFFF, tiles), strict=True))
        return tuple([placed[cell] for cell in view.cells])


def _padded(items: tuple[Any, ...], length: int) -> tuple[Any, ...]:
    return items + items[:1] * (length - len(items))
