"""The lowest costs between all the top nodes of a hierarchy, so that a query need only climb as far as those.

Most of a query's work lies among these few nodes. The table is made from the hierarchy at the first query.
"""

import math
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from rumbo.engine.bits import select
from rumbo.engine.engine import NEVER, Engine
from rumbo.engine.parts import Part
from rumbo.spaces.graph.storage.arcs import Arcs

if TYPE_CHECKING:
    from rumbo.spaces.graph.hierarchy.hierarchy import Hierarchy

Top = tuple[list[int], Any, Any]  # `first`, `heads` and `costs`

_CELLS_A_NODE = 16
_MOST_NODES = 5000


def core_size(node_count: int) -> int:
    return min(node_count // 4, math.isqrt(_CELLS_A_NODE * node_count), _MOST_NODES)


@dataclass
class CoreTable:
    cells: Any
    """A square NumPy array. See `far_in`."""
    places: Any
    """The row and the column of each node, from the highest down. Nodes that are near each other get near places."""


def core_table(hierarchy: "Hierarchy") -> CoreTable:
    size = core_size(len(hierarchy.ranks))
    up, down = _top(hierarchy.up, size), _top(hierarchy.down, size)
    kind = hierarchy.up.sum_kind
    cells = _in_32_bits(up, down) if kind == "i8" else None
    if cells is None:
        cells = _lowest_costs(up, down, kind)
    tour = _tour(cells)
    return CoreTable(cells.take(tour, axis=0).take(tour, axis=1), tour.argsort().astype(np.int32))


def far_in(kind: str) -> Any:
    """What a cell of this kind holds if there is no path. Two of them can be added."""
    return {"i4": (1 << 30) - 1, "i8": NEVER, "f8": math.inf}[kind]


def _in_32_bits(up: Top, down: Top) -> Any:
    """A path that is too dear for such cells has a beginning that costs more than half of the most, and is seen."""
    far = far_in("i4")
    if max(up[2].max(initial=0), down[2].max(initial=0)) >= far // 2:
        return None
    cells = _lowest_costs(up, down, "i4")
    return None if ((far // 2 <= cells) & (cells < far)).any() else cells


def _lowest_costs(up: Top, down: Top, kind: str) -> Any:
    """The table grows by one node at a time, from the highest down.

    A path between a node and a higher one begins or ends with an arc of the lower one, and the rest is known by then.
    """
    size, far = len(up[0]) - 1, far_in(kind)
    table, transposed = np.zeros((size, size), kind), np.zeros((size, size), kind)
    sides = [(first, heads, costs.astype(kind)[:, None]) for first, heads, costs in (up, down)]
    for place in range(1, size):
        for (first, heads, costs), rows, columns in zip(
            sides, (table, transposed), (transposed, table), strict=True
        ):
            arcs = slice(first[size - 1 - place], first[size - place])
            onward = rows[heads[arcs], :place]
            onward += costs[arcs]
            rows[place, :place] = columns[:place, place] = np.minimum.reduce(onward, initial=far)
    return table


def _tour(cells: Any) -> Any:
    """From each node to the nearest that has not been visited."""
    tour, penalties = np.zeros(len(cells), np.intp), np.zeros(len(cells))
    for at in range(1, len(cells)):
        penalties[tour[at - 1]] = math.inf
        tour[at] = (np.minimum(cells[tour[at - 1]], 1e300) + penalties).argmin()
    return tour


def _top(arcs: Arcs, size: int) -> Top:
    """The arcs of the top nodes, with each head's place in the table."""
    first = np.asarray(arcs.first)[-size - 1 :]
    heads, costs = np.asarray(arcs.heads)[first[0] :], np.asarray(arcs.costs)[first[0] :]
    return (first - first[0]).tolist(), arcs.node_count - 1 - heads, costs


class Core(Part):
    def __init__(self, engine: Engine, hierarchy: "Hierarchy"):
        table = hierarchy.core_table
        self.cells, self.places = engine.table(table.cells.reshape(-1)), engine.table(table.places)
        self.size, self.highest = len(table.cells), len(hierarchy.ranks) - 1
        self.lowest = self.highest + 1 - self.size
        self.far, self.infinity = far_in(table.cells.dtype.str[1:]), engine.infinity(hierarchy.up.sum_kind)

    def cost(self, one: int, other: int, sign: int) -> Any:
        """From one to the other, or the other way if `sign` is -1."""
        row, column = self.places[self.highest - one], self.places[self.highest - other]
        cost = self.cells[row * self.size + column if sign > 0 else column * self.size + row]
        return select(cost == self.far, self.infinity, cost)
