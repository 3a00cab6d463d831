"""A*'s agenda for a wide frontier. It gives the same order as one heap, with far fewer comparisons.

Searches on grids were measured at 1.1 to 1.6 times their speed with one heap.
"""

from typing import Any

from rumbo.engine.bits import trailing_zeros
from rumbo.paths.best_first.nodes import NONE, Nodes
from rumbo.paths.run.setup import Setup
from rumbo.spaces.kept_search import AStarAgenda

_SLOTS = 1 << 12
_LAST_SLOT = float(1 << 60)


class BucketQueue(AStarAgenda):
    """A node waits unsorted in the slot for its g + h. Only the nodes of the current slot are in a heap.

    The slots are a ring that covers the next `span` of values, and nodes beyond that wait in a second heap. Where
    values are whole numbers, many are equal, so `spread` times h is added to spread them over several slots. That
    product must stay below 1.
    """

    def __init__(self, setup: Setup, nodes: Nodes, span: float, spread: float):
        super().__init__(setup, nodes)
        self.nodes, self.scale, self.spread = nodes, _SLOTS / span, spread
        self.queue, self.beyond = (setup.engine.heap("f8", "f8") for _ in range(2))
        self.heads = setup.engine.column("i4", _SLOTS, NONE)
        self.filled = setup.engine.column("i8", _SLOTS >> 6)  # a bit for each slot that has a node
        self.links = setup.engine.column("i4")
        self.filled_slots = 0
        self.now = -_SLOTS

    def slot(self, value: Any, tie: Any) -> int:
        return int(min((value + self.spread * (value + tie)) * self.scale, _LAST_SLOT))

    def push(self, value: Any, tie: Any, node: int) -> None:
        slot = self.slot(value, tie)
        at = slot & _SLOTS - 1
        self.links.append(self.heads[at])
        if slot <= self.now:
            self.queue.push(value, tie, node)
        elif slot - self.now >= _SLOTS:
            self.beyond.push(value, tie, node)
        else:
            self.filled_slots += int(self.heads[at] == NONE)
            self.heads[at] = node
            self.filled[at >> 6] |= 1 << (at & 63)

    def take(self) -> int:
        if len(self.queue) == 0:
            self.now = self.next_filled() if self.filled_slots else int(_LAST_SLOT)
            if len(self.beyond):
                self.now = min(self.now, self.slot_of(self.beyond.peek()))
            node = self.empty(self.now & _SLOTS - 1)
            while len(self.beyond) and self.slot_of(self.beyond.peek()) == self.now:
                self.links[self.beyond.peek()] = node
                node = self.beyond.pop()
            if self.links[node] == NONE:
                return node
            while node != NONE:
                self.queue.push(self.nodes.total(node), -self.nodes.costs[node], node)
                node = self.links[node]
        return self.queue.pop()

    def slot_of(self, node: int) -> int:
        return self.slot(self.nodes.total(node), -self.nodes.costs[node])

    def next_filled(self) -> int:
        slot = self.now
        word = self.filled[(slot & _SLOTS - 1) >> 6] >> (slot & 63)
        while word == 0:
            slot = (slot | 63) + 1
            word = self.filled[(slot & _SLOTS - 1) >> 6]
        return slot + trailing_zeros(word)

    def empty(self, at: int) -> int:
        """Empty the slot, and return its first node. `links` leads to the others."""
        node = self.heads[at]
        self.filled_slots -= int(node != NONE)
        self.heads[at] = NONE
        self.filled[at >> 6] &= ~(1 << (at & 63))
        return node

    def clear(self) -> None:
        while self.filled_slots:
            self.now = self.next_filled()
            self.empty(self.now & _SLOTS - 1)
        self.now = -_SLOTS
        for store in (self.queue, self.beyond, self.links):
            store.clear()
