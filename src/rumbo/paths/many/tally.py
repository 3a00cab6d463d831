"""Counting loop-free paths with the depth-first loop, which remembers how many lead on from each state."""

from dataclasses import dataclass, replace
from typing import Any

from rumbo.core.status import Stats
from rumbo.core.types import Cost, Key, State
from rumbo.engine.engine import NEVER, Engine
from rumbo.engine.parts import Part
from rumbo.paths.best_first.nodes import NONE
from rumbo.paths.depth_first.current_path import CurrentPath, Seen
from rumbo.paths.depth_first.loop import DepthFirstLoop
from rumbo.paths.run.bounds import Bounds
from rumbo.paths.run.procedure import Procedure
from rumbo.paths.run.setup import Setup
from rumbo.paths.strategies import BritishMuseum
from rumbo.paths.strategy import Strategy

_DIGIT_BITS = 62
_DIGIT_MASK = (1 << _DIGIT_BITS) - 1
# In a tree no state comes again, and remembering each would only fill the memory. So past the first few, and a
# few for each that proved of use, only the states with much work below them are remembered.
_FREE_ENTRIES, _ENTRIES_A_HIT, _LEAST_WORK = 2000, 8, 64


class Counts(Part):
    """A stack of integers of any size, of which only the top one changes.

    Each is a run of digits, the lowest first, and 0 has none. Interpreted, one digit holds any number.
    """

    def __init__(self, engine: Engine):
        self.carries = engine.compiled
        self.digits, self.bases = engine.column("i8"), engine.column("i8")
        self.base = 0  # where the top one begins
        self.popped, self.one = engine.column("i8"), engine.column("i8", 1, 1)

    def push(self) -> None:
        self.bases.append(self.base)
        self.base = len(self.digits)

    def pop(self) -> None:
        """Add the top one to that below it. Its digits stay in `popped`."""
        first, self.base = self.base, self.bases.pop()
        self.popped.clear()
        if first < len(self.digits):
            for at in range(first, len(self.digits)):
                self.popped.append(self.digits[at])
            del self.digits[first:]
            self.add(self.popped, 0, len(self.popped))

    def add(self, source: Any, first: int, size: int) -> None:
        at = carry = 0
        while at < size or carry:
            if self.base + at == len(self.digits):
                self.digits.append(0)
            digit = self.digits[self.base + at] + carry + (source[first + at] if at < size else 0)
            if self.carries:
                digit, carry = digit & _DIGIT_MASK, digit >> _DIGIT_BITS
            self.digits[self.base + at] = digit
            at += 1

    def total(self) -> int:
        """The sum of them all. Called from Python."""
        digits, bases = self.digits[:], [*self.bases[:], self.base]
        spans = zip(bases, [*bases[1:], len(digits)], strict=True)
        return sum(digits[at] << _DIGIT_BITS * (at - base) for base, end in spans for at in range(base, end))


class Tally(Seen):
    """Drops a path to a state whose count is known, and adds that count instead.

    On a cycle, the count depends on which states the path has used. But it is the same each time that a path
    comes to the state from outside its strongly connected component. Those are found as in Tarjan's algorithm:
    a state heads one if no move below it leads back to a state above it.
    """

    def __init__(self, setup: Setup):
        column = setup.engine.column
        self.space, self.counts = setup.space, Counts(setup.engine)
        self.kept, self.reopened = True, 0
        # For each state that is remembered: where its count lies in `digits`, if that is known, and its component.
        self.keys, self.digits = column(setup.key_kind), column("i8")
        self.firsts, self.sizes, self.components = column("i8"), column("i4"), column("i4")
        self.index = setup.engine.index(self.keys)
        self.unplaced = column("i4")  # the entries on cycles whose component is still being gone through
        # For each state of the path, what `enter` has put aside.
        self.path_keys, self.path_numbers = column(setup.key_kind), column(4)
        self.entry = NONE  # of the path's last state
        self.found = NONE  # the entry of the key last asked about
        self.highest = NEVER  # the least depth to which a move below the last state leads back
        self.work = self.hits = 0

    def drops(self, state: State, key: Key, g: Cost, depth: int) -> bool:
        if self.space.one_goal and self.space.is_goal(state, key):  # No loop-free path goes on from there.
            self.counts.add(self.counts.one, 0, 1)
            return True
        self.found = self.index.get(key)
        if self.found == NONE or self.sizes[self.found] == NONE:
            return False
        if self.entry != NONE and self.components[self.entry] == self.components[self.found]:
            return False
        self.hits += 1
        self.counts.add(self.digits, self.firsts[self.found], self.sizes[self.found])
        return True

    def enter(self, state: State, key: Key) -> None:
        self.path_keys.append(key)
        self.path_numbers.append((self.entry, self.highest, self.work, len(self.unplaced)))
        self.entry, self.highest = self.found, NEVER
        self.work += 1
        self.counts.push()
        if not self.space.one_goal and self.space.is_goal(state, key):
            self.counts.add(self.counts.one, 0, 1)

    def leave(self, depth: int) -> None:
        key = self.path_keys.pop()
        parent_entry, parent_highest, work_before, first_unplaced = self.path_numbers.pop()
        self.counts.pop()
        if self.highest <= depth or self.is_worth_remembering(self.work - work_before):
            if self.entry == NONE:
                self.add_entry(key)
            if self.highest >= depth:
                self.keep_count(first_unplaced)
                self.work = work_before
        self.entry = parent_entry
        if parent_highest < self.highest:
            self.highest = parent_highest

    def is_worth_remembering(self, work: int) -> bool:
        entries = len(self.keys)
        return entries < _FREE_ENTRIES + _ENTRIES_A_HIT * self.hits or work > _LEAST_WORK + (entries >> 10)

    def add_entry(self, key: Key) -> None:
        self.entry = self.index.claim(key, len(self.keys))
        self.keys.append(key)
        self.firsts.append(0)
        self.sizes.append(NONE)
        self.components.append(NONE)
        self.unplaced.append(self.entry)

    def keep_count(self, first_unplaced: int) -> None:
        """The last state heads a component, which is then complete."""
        while len(self.unplaced) > first_unplaced:
            self.components[self.unplaced.pop()] = self.entry
        popped = self.counts.popped
        self.firsts[self.entry], self.sizes[self.entry] = len(self.digits), len(popped)
        for at in range(len(popped)):
            self.digits.append(popped[at])


class TalliedPath(CurrentPath):
    """The current path, which tells the tally of each step and of each move that leads back to it."""

    def __init__(self, setup: Setup, bounds: Bounds, tally: Tally):
        super().__init__(setup, bounds)
        self.tally = tally

    def holds(self, key: Key) -> bool:
        depth = self.keys.position(key)
        if 0 <= depth < self.size - 1:  # A move from a state to itself changes no count.
            self.tally.highest = min(self.tally.highest, depth)
        return depth >= 0

    def push(self, state: State, key: Key, g: Cost, h: Cost, action: Any, cursor: Any, recurs: bool) -> None:
        super().push(state, key, g, h, action, cursor, recurs)
        self.tally.enter(state, key)

    def pop(self, recurs: bool) -> Any:
        self.tally.leave(self.size - 1)
        return super().pop(recurs)


@dataclass(frozen=True)
class Counting(Strategy):
    takes_negative_costs = True
    properties = BritishMuseum().properties

    def procedure(self, setup: Setup) -> Procedure:
        return Count(setup)


class Count(Procedure):
    """It never gives FOUND. The answer is in `tally.counts` when it is EXHAUSTED."""

    def __init__(self, setup: Setup):
        super().__init__(setup)
        bounds = Bounds(setup, informed=False, trusting=False, improving=False)
        # Without pruning the moves leave out no step back, which the tally must see.
        self.loop = DepthFirstLoop(
            replace(setup, prune="none", goal_test="never"), bounds, False, False, False
        )
        self.loop.starts = setup.start_column()
        self.loop.seen = self.tally = Tally(setup)
        self.loop.line = TalliedPath(setup, bounds, self.tally)
        self.run = setup.engine.sliced(self.loop.advance)

    @property
    def steps(self) -> int:
        return int(self.loop.generated)

    def advance(self, budget: int) -> int:
        return self.run(budget)

    def stats(self, seconds: float) -> Stats:
        loop = self.loop
        counts = loop.tested, loop.expanded, loop.generated, 0, loop.line.longest
        return Stats(*counts, seconds, self.setup.engine.compiled)
