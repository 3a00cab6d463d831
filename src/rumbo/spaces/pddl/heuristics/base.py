"""What a planning heuristic is, and the queue that they all explore with."""

from typing import Any

from rumbo.engine.engine import Engine
from rumbo.engine.parts import Part
from rumbo.spaces.pddl.tables import zeros

UNREACHED = 1 << 60
NO_OPERATOR = -1
MOST_STACKED = 1 << 18
_STACKS_BESIDE_HEAP = 1024


class Heuristic(Part):
    """Estimates in the whole numbers of `Encoding.weight`."""

    inherits = False  # `value_after` is quicker than `value`
    prefers = False  # `is_preferred` says something
    may_be_zero = True  # Otherwise the space raises it to the cheapest step, in a state that is no goal.

    def needs_facts(self) -> bool:
        return True

    def value(self, facts: Any) -> int:
        """The estimate of the state whose stored variables have these facts, or UNREACHED for a dead end."""
        raise NotImplementedError

    def value_after(self, facts: Any, operator: int) -> int:
        """As `value`, for a successor by this operator of the state that was last given with NO_OPERATOR."""
        return self.value(facts)

    def is_preferred(self, operator: int) -> bool:
        """Whether the operator looks helpful in the state that was last estimated."""
        return False


class Greater(Heuristic):
    """The greater of two estimates. Give the cheaper one first, since a dead end spares the other."""

    def __init__(self, one: Heuristic, other: Heuristic):
        self.one, self.other = one, other
        self.inherits = other.inherits

    def value(self, facts: Any) -> int:
        return self.value_after(facts, NO_OPERATOR)

    def value_after(self, facts: Any, operator: int) -> int:
        first = self.one.value(facts)
        if first == UNREACHED and operator != NO_OPERATOR:
            return UNREACHED
        return max(first, self.other.value_after(facts, operator))


class Frontier(Part):
    """A priority queue for Dijkstra's algorithm, with a stack for each cost.

    It holds at most `room` entries between two calls of `clear`. Unless their costs are known to stay within
    `most_cost`, the higher ones go into a heap. After `pop`, `cost` is that of the item.
    """

    def __init__(self, engine: Engine, room: int, most_cost: int | None = None):
        self.has_heap = most_cost is None or most_cost > MOST_STACKED
        self.stacks = _STACKS_BESIDE_HEAP if most_cost is None or self.has_heap else most_cost + 1
        self.tops = zeros(engine, self.stacks)  # Entries are numbered from 1, and 0 ends a stack.
        self.items, self.below, self.costs = (zeros(engine, room + 1) for _ in range(3))
        self.heap = engine.heap("i8", None)
        self.entries = self.stacked = self.cost = 0
        self.lowest = self.stacks

    def is_empty(self) -> bool:
        return self.stacked == 0 and not (self.has_heap and len(self.heap) > 0)

    def push(self, cost: int, item: int) -> None:
        if self.has_heap and cost >= self.stacks:
            self.heap.push(cost, 0, item)
        else:
            self.entries += 1
            self.stacked += 1
            self.items[self.entries], self.costs[self.entries] = item, cost
            self.below[self.entries] = self.tops[cost]
            self.tops[cost] = self.entries
            self.lowest = min(self.lowest, cost)

    def pop(self) -> int:
        if self.has_heap and self.stacked == 0:
            self.cost = self.heap.lowest()
            return self.heap.pop()
        while self.tops[self.lowest] == 0:
            self.lowest += 1
        entry = self.tops[self.lowest]
        self.tops[self.lowest] = self.below[entry]
        self.stacked -= 1
        self.cost = self.lowest
        return self.items[entry]

    def clear(self) -> None:
        if self.stacked > 0:
            for entry in range(1, self.entries + 1):
                self.tops[self.costs[entry]] = 0
        self.entries = self.stacked = 0
        self.lowest = self.stacks
        if self.has_heap:
            self.heap.clear()
