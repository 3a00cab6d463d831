"""Dominance: for each key, the paths to it of which none is as good as another in all that matters."""

from collections.abc import Iterator
from typing import Any

from rumbo.core.types import Cost, Key, State
from rumbo.engine.parts import Fixed, Part, pad
from rumbo.engine.vectors import item_of
from rumbo.paths.run.setup import Setup


class Fronts(Part):
    """A path has a cost, and a point: the other numbers that matter, each the better the lower it is.

    Those are its resources turned negative, the items of its cost that count by themselves, and perhaps its
    depth. A key's front lies in one block of the columns, sorted by cost, so only one side of a path's place
    can dominate it. If a point is one number, the points fall as the costs rise, and one look is enough.
    Under `maximize`, minus the value of the state stands for the cost.

    Call `look_at` and `covers` for a new path, and then `add` or `release` unless it is covered.
    """

    def __init__(self, setup: Setup, by_depth: bool):
        space, engine = setup.space, setup.engine
        self.space, self.by_depth, self.compiled = space, by_depth, engine.compiled
        self.has_resources, self.has_items = space.resource_count > 0, bool(setup.separate_items)
        self.items = tuple(map(Fixed, setup.separate_items))
        self.by_worth = space.has_free_steps
        self.resource_count = Fixed(space.resource_count)
        self.width = Fixed(self.resource_count + len(self.items) + by_depth)
        self.point = engine.column("f8", self.width)
        self.keys = engine.column(setup.key_kind)
        self.index = space.index(engine, self.keys)
        self.blocks = engine.column(
            "i8"
        )  # For each key, the high half is where it begins, and the low its size.
        self.costs, self.owners = (
            engine.column("f8" if self.by_worth else space.cost_kind),
            engine.column("i4"),
        )
        self.points = engine.column("f8")
        self.worth = 0.0
        # Users often list the value among two resources. A bit stays set for each that has always equalled it.
        self.may_repeat_worth = self.by_worth and self.resource_count == self.width == 2
        self.repeats_worth = 0b11
        self.front = 0  # the number of the key last asked about
        self.place = 0  # where in the columns the paths to it begin that cost more

    def look_at(self, state: State) -> None:
        if self.by_worth:
            self.worth = self.space.worth(state)
        if self.has_resources:
            at = 0
            for amount in self.space.resources(state):
                self.point[at] = -amount
                if self.may_repeat_worth and amount != self.worth:
                    self.repeats_worth &= ~(1 << at)
                at += 1  # noqa: SIM113 - a woven generator cannot be enumerated

    def covers(self, key: Key, g: Cost, depth: int) -> bool:
        """Whether a known path to the key is no worse in anything."""
        self.complete_point(g, depth)
        cost = -self.worth if self.by_worth else g
        self.front = self.index.claim(key, len(self.keys))
        if self.front == len(self.keys):
            return False
        block = self.blocks[self.front]
        first = block >> 32
        self.place = self.first_dearer(first, first + (block & 0xFFFFFFFF), cost)
        at = self.place
        while at > first:
            at -= 1
            if self.is_no_worse(at):
                return True
            if self.is_staircase():
                break
        return False

    def is_staircase(self) -> bool:
        """Whether only one number of a point counts, so that the points fall as the costs rise."""
        return self.width == 1 or (self.may_repeat_worth and self.repeats_worth != 0)

    def complete_point(self, g: Cost, depth: int) -> None:
        at = int(self.resource_count)
        if self.has_items:
            for item in self.items:
                self.point[at] = item_of(g, item)
                at += 1
        if self.by_depth:
            self.point[at] = depth

    def first_dearer(self, low: int, high: int, g: Cost) -> int:
        if self.costs[high - 1] <= g:  # Paths mostly come in the order of their costs.
            return high
        high -= 1
        while low < high:
            middle = low + high >> 1
            if self.costs[middle] <= g:
                low = middle + 1
            else:
                high = middle
        return low

    def is_no_worse(self, at: int) -> bool:
        for item in range(self.width):  # noqa: SIM110 - woven code has no comprehensions
            if self.points[at * self.width + item] > self.point[item]:
                return False
        return True

    def is_no_better(self, at: int) -> bool:
        for item in range(self.width):  # noqa: SIM110
            if self.points[at * self.width + item] < self.point[item]:
                return False
        return True

    def add(self, key: Key, g: Cost, owner: int) -> Iterator[int]:
        """Put the path in its front, and yield the owner of each path that it drives out."""
        cost = -self.worth if self.by_worth else g
        if self.front == len(self.keys):
            self.keys.append(key)
            self.place = len(self.costs)
            self.blocks.append(self.place << 32)
            self.lengthen(1)
        first, size = self.blocks[self.front] >> 32, self.blocks[self.front] & 0xFFFFFFFF
        place, end = self.place, first + size
        # A path of the same cost may be driven out too.
        while place > first and self.costs[place - 1] == cost:
            if self.is_staircase() and not self.is_no_better(place - 1):
                break
            place -= 1
        kept = place
        for at in range(place, end):
            if self.is_no_better(at):
                yield self.owners[at]
            elif self.is_staircase():  # All that follow stay, and need only close up.
                self.move(at, kept, end - at)
                kept += end - at
                break
            else:
                self.move(at, kept, 1)
                kept += 1
        size = kept - first
        if kept == end and size > 0 and size & size - 1 == 0:  # A block has room for a power of two.
            new_first = len(self.costs)
            self.lengthen(2 * size)
            self.move(first, new_first, size)
            first, place = new_first, new_first + place - first
        self.move(place, place + 1, first + size - place)
        self.costs[place], self.owners[place] = cost, owner
        for item in range(self.width):
            self.points[place * self.width + item] = self.point[item]
        self.blocks[self.front] = first << 32 | size + 1

    def lengthen(self, count: int) -> None:
        size = len(self.costs) + count
        pad(self.costs, size, 0)
        pad(self.owners, size, 0)
        pad(self.points, size * self.width, 0)

    def move(self, source: int, to: int, count: int) -> None:
        if source != to and count > 0:
            self.copy_within(self.costs, source, to, count)
            self.copy_within(self.owners, source, to, count)
            self.copy_within(self.points, source * self.width, to * self.width, count * self.width)

    def copy_within(self, column: Any, source: int, to: int, count: int) -> None:
        if self.compiled:
            column.copy_within(source, to, count)
        else:
            column[to : to + count] = column[source : source + count]

    def release(self, key: Key) -> None:
        """The path that was not covered is not wanted after all."""
        if self.front == len(self.keys):
            self.index.release(key)

    def clear(self) -> None:
        self.index.clear()
        for column in (self.keys, self.blocks, self.costs, self.owners, self.points):
            column.clear()
