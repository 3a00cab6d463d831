"""Whether the turns of a loop over something unordered give the same result in any order. See `order.py`."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import combinations_with_replacement
from typing import Any

from rumbo.lowering.emit.builder import Builder, ages
from rumbo.lowering.emit.code import Code
from rumbo.lowering.emit.unit import FRESH
from rumbo.lowering.evaluate.operations import comparison, containers, effects, order
from rumbo.lowering.evaluate.syntax import calls
from rumbo.lowering.model import kinds
from rumbo.lowering.model.kinds import Container
from rumbo.lowering.model.values import Known, Runtime, Value, Word, boolean, same
from rumbo.lowering.prelude import regrouping

VISIT = "visit"  # with a loop or a node, the way in which a flood fill adds to what it has seen
PEEK = "peek"  # the way of a reading for an update whose family is only known once the other operand is
_COUNTING = ("add", "mul", "xor", "toggle", "append")  # the ways in which two changes are not the same as one


class Loop(effects.Watch):
    """Finds out whether the turns of a loop give the same result in any order, and has that checked if not."""

    def __init__(self, b: Builder, origin: "order.Origin", can_skip: bool = False):
        super().__init__(b)
        self._can_skip = can_skip
        self.origin, self.age = origin, next(ages)
        self.has_output = False
        self.may_stop = False  # whether Python stops at some turn, though compiled code goes on
        self.must_be_single = False
        # These are for `flooding.py`.
        self.work: tuple[Any, str, tuple[str, ...]] = (
            None,
            "",
            (),
        )  # the frame, and the names of list and item
        self.may_repeat = False  # whether the number of turns that one item has depends on the order
        self._adds_work = False
        self._counts = False
        self._keys: list[effects.Variable] | None = None  # what the block in hand runs once for
        self._uses: dict[tuple[str, bool], set[effects.Variable]] = defaultdict(
            set
        )  # inside such blocks or not
        self._site, self._context, self._entry = b.site.next("unordered"), b.context, dict(b.variables)
        self._before = _leave_gap(b)
        self._is_single: Word = "0"
        self._starts: list[tuple[Code, Word]] = []
        self._exits: dict[Any, Any] = {}  # each jump out of a turn, and the label of the next turn
        self._may_raise = False
        self._read: set[effects.Variable] = set()
        self._ways: dict[effects.Variable, list[Any]] = {}
        self._carried: set[effects.Variable] = set()  # the variables that a turn leaves changed for the next
        self._readings: list[tuple[Container, Word | None, Code, Word, Word]] = []
        self._changes: list[tuple[Container, Word | None, Any]] = []
        self._assigned: Runtime | None = None

    def turn(self, b: Builder, count: Word, write: Callable[[], None]) -> None:
        self._is_single = b.let(f"{count} <= 1")
        self._starts.append((_leave_gap(b), self._is_single))
        start, first, raises, next_turn = dict(b.variables), len(b._arrivals), b.raises, b.next_turn
        try:
            with effects.watching(b, self):
                write()
        finally:
            self._exits |= dict.fromkeys(b._arrivals[first:], next_turn)
            self._may_raise |= b.raises > raises
        self._forget_assignments(b.variables)
        for variable, old in start.items():
            if variable not in b.variables or not same(old, b.variables[variable]):
                # The attributes of an object that is being made are variables too, but no watch sees them.
                self.must_be_single |= not hasattr(variable[0], "definition")
                self._carried.add(variable)

    def is_shared(self, b: Builder, variable: effects.Variable) -> bool:
        """Whether the variable may hold what an earlier turn left in it."""
        is_excused = hasattr(variable[0].function, "minds_order")
        return variable in self._entry and not is_excused and self._assignment_of(variable) not in b.variables

    def _assignment_of(self, variable: effects.Variable) -> Any:
        """A key among the variables that is there only if every path through this turn has assigned this one."""
        return variable[0], (variable[1], self)

    def _forget_assignments(self, variables: dict[Any, Value]) -> None:
        for variable in self._ways:
            variables.pop(self._assignment_of(variable), None)

    @contextmanager
    def once_for(self, keys: list[effects.Variable]) -> Iterator[None]:
        """A block that runs in whichever turn first meets these keys, so it may know nothing else of the turn."""
        self.must_be_single |= self._keys is not None
        outer, self._keys = self._keys, keys
        try:
            yield
        finally:
            self._keys = outer

    @contextmanager
    def adding_work(self) -> Iterator[None]:
        """Code that only adds to the work list, which may be done twice if no turn counts anything."""
        self._adds_work = True
        try:
            yield
        finally:
            self._adds_work = False

    def count_changes(self) -> int:
        return len(self._changes) + sum(map(len, self._ways.values()))

    def reads_variable(self, b: Builder, variable: effects.Variable) -> None:
        if variable not in (self._keys or ()) and not effects.way_of(b, variable):
            self._uses["read", self._keys is not None].add(variable)
        if self.is_shared(b, variable) and not effects.way_of(b, variable):
            self._read.add(variable)

    def assigns_variable(self, b: Builder, variable: effects.Variable, way: Any) -> None:
        self._uses["assigned", self._keys is not None].add(variable)
        self._counts |= way in _COUNTING and self._keys is None and self.is_shared(b, variable)
        if variable[0].age > self.age or hasattr(variable[0].function, "minds_order"):
            return
        value = b.variables[variable]
        if way is None and variable in self._entry:
            b.variables[self._assignment_of(variable)] = boolean("1")
        self._ways.setdefault(variable, []).append(way or (value if isinstance(value, Known) else None))

    def reads(self, b: Builder, kind: Container, header: Word | None) -> None:
        if header is None or not effects.way_of(b, Runtime(kind, [header])):
            self._readings.append((kind, header, _leave_gap(b), self._is_single, self.top))

    def changes(self, b: Builder, kind: Container, header: Word | None, way: Any) -> None:
        if way == PEEK:  # A defaultdict gains the key, and the assignment that follows tells in which way.
            return
        self._counts |= way in _COUNTING and self._keys is None and not self._adds_work
        self._changes.append((kind, header, way))

    def require(self, b: Builder, condition: Word) -> None:
        if condition != "1":
            order.require(b, f"{self._is_single} | {condition}", self.origin)

    def note_assignment(self, b: Builder, place: Value, item: Value) -> None:
        with effects.unwatched(b):
            if self._assigned is None:
                with _filling(b, self._before):
                    self._assigned = containers.new(b, dict)
            self.require(
                b, comparison.truth(b, calls.call_ours(b, regrouping.agrees, self._assigned, place, item))
            )

    def finish(self, b: Builder, ends: bool) -> None:
        """The loop `ends` if control can get past its last turn."""
        variables = b.variables if ends else {}
        waiting = set(map(id, b._arrivals))  # the others belong to a writing of the loop that was thrown away
        exits = [each for each in self._exits if id(each) in waiting]
        for arrival in exits:
            self._forget_assignments(arrival.variables)
        with b.within(self._context):
            if self._site.note or not self._commutes(exits):
                self._require_each_turn(b, "0")
                return
            self._keep_apart(b)
        for variable, ways in self._ways.items():
            if variable in self._carried and (self.may_stop or not _are_one(ways)):
                self._drop(variable, [variables])
            left = [arrival.variables.get(variable) for arrival in exits]
            if exits and not self._is_one_value(left):
                self._drop(variable, [arrival.variables for arrival in exits])
        if exits and self._may_raise:
            self._leave_last(b, exits, ends)

    def _leave_last(self, b: Builder, exits: list[Any], ends: bool) -> None:
        """Python may come to an item that raises before one that leaves the loop, so every item has its turn."""
        if not (ends and self._can_skip):
            with b.within(self._context):
                return self._require_each_turn(b, "0")
        with _filling(b, self._before):
            is_left = b.let("0")
        b.postpone([(arrival, self._exits[arrival]) for arrival in exits], is_left)

    def _require_each_turn(self, b: Builder, condition: str) -> None:
        for gap, is_single in self._starts:
            with _filling(b, gap):
                order.require(b, f"{is_single} | {condition}", self.origin)

    def _commutes(self, exits: list[Any]) -> bool:
        if self.must_be_single or self._read & self._carried & self._ways.keys():
            return False
        if self.may_repeat and (self._counts or self.has_output):
            return False
        if any(self._uses["read", inside] & self._uses["assigned", not inside] for inside in (False, True)):
            return False
        for one, other in self._rival_changes():
            if not (one and other and one != other and self.is_older(one) and self.is_older(other)):
                return False
        if (exits or self.may_stop) and (self._changes or self.has_output):
            return False
        return not exits or (
            len({each.label for each in exits}) == 1 and self._is_one_value([each.value for each in exits])
        )

    def _rival_changes(self) -> Iterator[tuple[Word | None, Word | None]]:
        """The headers of each two changes whose order would matter, if they were to one container."""
        for (kind, one, way), (other_kind, other, other_way) in combinations_with_replacement(
            self._changes, 2
        ):
            if _may_be_same(kind, other_kind) and (way is None or way != other_way):
                yield one, other

    def _is_one_value(self, values: list[Any]) -> bool:
        """Whether these are all one value that no turn has a say in."""
        first = values[0]
        is_fixed = isinstance(first, Known) or any(first is value for value in self._entry.values())
        return is_fixed and all(value is not None and same(first, value) for value in values)

    def _keep_apart(self, b: Builder) -> None:
        """No turn may use a container that another changes. Kinds cannot tell two apart, but addresses can."""
        for one, other in dict.fromkeys(self._rival_changes()):
            self._require_each_turn(b, f"({one} != {other})")
        for kind, header, gap, is_single, top in self._readings:
            changed = dict.fromkeys(word for other, word, _ in self._changes if _may_be_same(kind, other))
            for other in changed:
                with _filling(b, gap):
                    if header is None:
                        apart = "0"
                    elif other and self.is_older(other):
                        apart = f"({header} != {other})"
                    else:  # only what was made in this call, but before this turn, can be changed by another
                        fresh = b.let(f"load_state(w, {FRESH})")
                        apart = b.let(f"not below({header} - {fresh}, {top} - {fresh})")
                    order.require(b, f"{is_single} | {apart}", self.origin)

    def _drop(self, variable: effects.Variable, scopes: list[dict[Any, Value]]) -> None:
        """What the variable holds now depends on the order. If it is read, `frames` has the loop checked."""
        variable[0].dropped_by[variable[1]] = self._site
        for scope in scopes:
            scope.pop(variable, None)


def _are_one(ways: list[Any]) -> bool:
    """Whether all changes are of one family, or all assign one constant."""
    if isinstance(ways[0], Known):
        return all(isinstance(way, Known) and same(way, ways[0]) for way in ways)
    return ways[0] is not None and all(way == ways[0] for way in ways)


def _may_be_same(one: Container, other: Container) -> bool:
    return one.cell == other.cell and (one.cls is other.cls or one.cls in kinds.VIEWS)


def _leave_gap(b: Builder) -> Code:
    """A place for checks whose need is only known once the rest of the loop has been written."""
    b.code.append(gap := Code(b.code.depth, b.code.loops))
    return gap


@contextmanager
def _filling(b: Builder, gap: Code) -> Iterator[None]:
    outer, b.code = b.code, gap
    try:
        yield
    finally:
        b.code = outer
