"""Dijkstra's algorithm over a whole grid, straight into an array of costs."""

from typing import Any

from rumbo.core.status import EXHAUSTED, RUNNING
from rumbo.engine.engine import Engine
from rumbo.engine.parts import Part
from rumbo.spaces.grid.searches.steps import StepSpace

NO_WAY = 127  # from a goal, or from a cell that reaches none
_DUE = 128  # a bit beside the way: the cell's neighbours have yet to hear of its cost
_NONE = -1
_SLOTS = 256
_LAST_SLOT = float(1 << 60)


class Sweep(Part):
    """Writes each cell's cost to the nearest goal, and its way there. The space goes backwards from the goals.

    Every cell is wanted and no path is, so this needs none of the general loop's nodes. A cell waits unsorted in
    the slot for its cost. No order is needed within a slot that is no wider than the cheapest step. The few
    steps that stay in the current slot, or leap past the ring of slots, wait in a heap instead, which is read
    after the slot. So no cell is taken more than twice.
    """

    def __init__(self, engine: Engine, space: StepSpace, costs: Any, ways: bytearray):
        self.space, self.costs, self.ways = space, engine.table(costs), engine.table(ways)
        self.scale = 1 / max(space.lowest, space.cells.usual_high_cost() * 4 / _SLOTS, 1e-290)
        self.heap = engine.heap("f8", None)
        self.heads = engine.column("i4", _SLOTS, _NONE)
        # An entry of a slot has a cell and a link to the next. Entries that are free are linked too.
        self.cells, self.links = engine.column("i4"), engine.column("i4")
        self.free = _NONE
        self.in_slots = self.now = 0
        for goal in space.starts():
            self.costs[goal], self.ways[goal] = 0.0, NO_WAY | _DUE
            self.add_to_slot(0, goal)

    def advance(self, budget: int) -> int:
        for _ in range(budget):
            cell = self.take()
            if cell == _NONE:
                return EXHAUSTED
            if self.ways[cell] & _DUE:
                self.ways[cell] ^= _DUE
                cost = self.costs[cell]
                for other, step, way in self.space.edges(cell):
                    if cost + step < self.costs[other]:
                        self.costs[other], self.ways[other] = cost + step, way | _DUE
                        self.add(other, cost + step)
        return RUNNING

    def slot(self, cost: float) -> int:
        return int(min(cost * self.scale, _LAST_SLOT))

    def add(self, cell: int, cost: float) -> None:
        slot = self.slot(cost)
        if 0 < slot - self.now < _SLOTS:
            self.add_to_slot(slot & _SLOTS - 1, cell)
        else:
            self.heap.push(cost, 0, cell)

    def add_to_slot(self, at: int, cell: int) -> None:
        if self.free == _NONE:
            self.free = len(self.cells)
            self.cells.append(0)
            self.links.append(_NONE)
        entry = self.free
        self.free = self.links[entry]
        self.cells[entry], self.links[entry] = cell, self.heads[at]
        self.heads[at] = entry
        self.in_slots += 1

    def take(self) -> int:
        while self.heads[self.now & _SLOTS - 1] == _NONE:
            if len(self.heap):
                if not self.in_slots:
                    self.now = self.slot(self.heap.lowest())
                if self.slot(self.heap.lowest()) <= self.now:
                    return self.heap.pop()
            elif not self.in_slots:
                return _NONE
            self.now += 1
        at = self.now & _SLOTS - 1
        entry = self.heads[at]
        self.heads[at] = self.links[entry]
        self.links[entry], self.free = self.free, entry
        self.in_slots -= 1
        return self.cells[entry]
