"""The order of a set, which in compiled code is not CPython's.

There is one rule. A set that compiled code makes is unordered, and so is any list, tuple or dict that is filled
in its order. A loop over something unordered must give the same result whichever turn comes first, and nothing
may read it by position. Where that cannot be shown, running code checks that there is at most one item.
The rows that an entry gives are the one exception: they are the moves, which may come in any order.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import combinations_with_replacement
from typing import Any, NoReturn

from rumbo.native.lowering.emit import convert
from rumbo.native.lowering.emit.builder import Builder, Unreachable, ages
from rumbo.native.lowering.emit.code import Code
from rumbo.native.lowering.emit.unit import FRESH
from rumbo.native.lowering.model import kinds, memory
from rumbo.native.lowering.model.kinds import Container, Kind
from rumbo.native.lowering.model.sites import Site
from rumbo.native.lowering.model.values import Bundle, Known, Runtime, Value, Word, boolean, integer, same
from rumbo.native.lowering.operations import comparison, containers, effects
from rumbo.native.lowering.prelude import regrouping
from rumbo.native.lowering.syntax import calls

Origin = tuple[str | None, int | None]  # the file and line where a set was gone through
Consume = Callable[[Any], None]
DEPENDS = (
    "a result that may depend on the order of a set{}; go through sorted() of it, or break ties in the key"
)

# The marks of a cell. Captured sets have none, since they lie in memory in CPython's order.
MADE = "holds sets that compiled code made"
WRITTEN = "is a set of constants that is written out in the source"
SHUFFLED = "is filled in the order of a set"
SORTED = "is sorted in place"  # then the lowest bit of a list's END says whether it is unordered just now
ASSIGN = "assign"  # the way of changing a container in which no two turns may give one place different values


def origin_of(b: Builder, whole: Value) -> Origin | None:
    """Where the order of a container comes from, if it is not Python's."""
    kind = convert.kind_of(b, whole) if convert.is_storable(whole) else None
    if not isinstance(kind, Container) or kind.cls is str:
        return None
    marks = kind.cell.marks
    if kind.cls in kinds.SETS:
        is_unordered = WRITTEN in marks or (MADE in marks and isinstance(whole, Runtime))
        return (b.context.file, b.context.line) if is_unordered else None
    if SHUFFLED not in marks or not isinstance(whole, Runtime):
        return None
    if SORTED not in marks:
        return marks[SHUFFLED]  # type: ignore[no-any-return]
    if kind.cls is list:
        is_sorted = b.let(f"load_head({whole.word}, {memory.END}) & 1 == 0")
        _require(b, f"{is_sorted} | {_is_single(b, whole)}", marks[SHUFFLED])
    return None


def require_ordered(b: Builder, whole: Value) -> None:
    """The container is about to be read by position."""
    if origin := origin_of(b, whole):
        _require(b, _is_single(b, whole), origin)


def _is_single(b: Builder, whole: Value) -> Word:
    return b.let(f"{containers.span(b, whole, by_position=False).length} <= 1")


def _require(b: Builder, condition: Word, origin: Origin) -> None:
    elsewhere = f" (that of line {origin[1]})" if origin[1] not in (None, b.context.line) else ""
    b.do(f"require(w, {condition}, {b.fault('cannot compile ' + DEPENDS.format(elsewhere))})")


def shuffle(b: Builder, whole: Runtime, origin: Origin | None) -> Runtime:
    """Note that a container has been given items in the order that comes from `origin`, if there is one."""
    kind = whole.kind
    assert isinstance(kind, Container)
    if origin and kind.cls not in kinds.SETS:
        kind.cell.mark(SHUFFLED, origin)
        if SORTED in kind.cell.marks and kind.cls is list:
            end = b.let(f"load_head({whole.word}, {memory.END})")
            b.do(f"store_head({whole.word}, {memory.END}, {end} | 1)")
    return whole


def begin_sort(b: Builder, items: Runtime) -> Value:
    """Whether the list was unordered. From here on it counts as ordered, so the caller must rule out ties."""
    assert isinstance(items.kind, Container)
    items.kind.cell.mark(SORTED, True)
    if SHUFFLED not in items.kind.cell.marks:
        return boolean("0")
    end = b.let(f"load_head({items.word}, {memory.END})")
    b.do(f"store_head({items.word}, {memory.END}, {end} & -2)")
    return boolean(b.let(f"{end} & 1"))


def append(b: Builder, whole: Runtime) -> None:
    """Items have been added at the end of a container."""
    assert isinstance(whole.kind, Container)
    if whole.kind.cell == kinds.TEXT.cell:  # all strings share it, so it cannot be marked
        effects.change(b, whole)
        return
    for loop in _loops(effects.change(b, whole, "append")):
        shuffle(b, whole, loop.origin)


def assign(b: Builder, whole: Runtime, index: Word, item: Runtime) -> None:
    """One place of a container has been given an item."""
    for loop in _loops(effects.change(b, whole)):
        if effects.way_of(b, whole) == ASSIGN:
            loop.note_assignment(b, Bundle([integer(whole.word), integer(index)]), item)


def give_row(b: Builder) -> None:
    for loop in _loops(effects.watches(b)):
        loop.has_output = True
        b.unit.set_order_site = b.unit.set_order_site or loop.origin


def _loops(watches: list[effects.Watch]) -> list["Loop"]:
    return [watch for watch in watches if isinstance(watch, Loop)]


def is_in_loop(b: Builder) -> bool:
    return bool(_loops(effects.watches(b)))


def loops_in_call(b: Builder) -> list["Loop"]:
    """The unordered loops that began during the call that is being lowered."""
    return [loop for loop in _loops(effects.watches(b)) if loop.age > b.context.frame.age]


def loops_around(b: Builder, place: effects.Variable | Runtime) -> list["Loop"]:
    """The unordered loops whose turns all share a variable or a container."""
    loops = _loops(effects.watches(b))
    if isinstance(place, Runtime):
        return [loop for loop in loops if loop.is_older(place.word) or place.kind.cell not in loop.made]  # type: ignore[attr-defined]
    return [loop for loop in loops if loop.is_shared(b, place)]


def way_to_combine(b: Builder, name: str, values: list[Value], loops: list["Loop"]) -> str | None:
    """The family of this operation, if it gives the same result for such values in any order."""
    if not all(map(convert.is_storable, values)):
        return None
    found = [member for value in values for member in kinds.members(convert.kind_of(b, value))]
    if all(member.cls in kinds.SETS for member in found):
        return name if name in ("or", "and", "xor", "sub") else None
    way = "add" if name == "sub" else name
    if all(map(kinds.is_integer, found)):
        return way if way in ("add", "mul", "or", "and", "xor", "min", "max") else None
    if way in ("min", "max") and all(map(has_total_order, found)):
        return way
    if way not in ("add", "min", "max") or not all(
        kinds.is_real(each) or each == kinds.NONE for each in found
    ):
        return None
    test = regrouping.add_exactly if way == "add" else regrouping.are_numbers
    holds = comparison.truth(b, calls.call_ours(b, test, *values))
    for loop in loops:
        loop.require(b, holds)
    return way


def has_total_order(kind: Kind) -> bool:
    """Whether values that tie in a comparison are the same value."""
    return all(
        kinds.is_integer(part)
        or part.cls is str
        or _only_holds_parts(part)
        or part in (kinds.NEVER, kinds.NONE)
        for part in kinds.parts(kind)
    )


def may_not_compare(kind: Kind) -> bool:
    """Whether two values may be neither less, equal nor greater, as NaNs and sets may."""
    return any(
        part.cls in kinds.SETS or (kinds.is_real(part) and not kinds.is_integer(part))
        for part in _compared_parts(kind)
    )


def _compared_parts(kind: Kind, depth: int = 0) -> Iterator[Kind]:
    """The parts that `<` reaches without passing through a class of the user's."""
    yield kind
    if depth < kinds.MAX_NESTING and (kind.cls is list or _only_holds_parts(kind)):
        inside = getattr(kind, "members", None) or getattr(kind, "fields", ())
        for part in [kind.cell.item] if isinstance(kind, Container) else inside:
            yield from _compared_parts(part, depth + 1)


def is_plain(kind: Kind) -> bool:
    """Whether nothing but `is` could tell two equal values apart."""
    return all(
        kinds.is_exact(part)
        or isinstance(part, kinds.Scalar)
        or part.cls in (str, frozenset)
        or _only_holds_parts(part)
        for part in kinds.parts(kind)
    )


def _only_holds_parts(kind: Kind) -> bool:
    if isinstance(kind, kinds.Union):
        return True
    return issubclass(kind.cls, tuple) and (kind.cls.__lt__, kind.cls.__eq__) == (tuple.__lt__, tuple.__eq__)


def in_any_order(
    b: Builder,
    origin: Origin,
    count: Callable[[], Word],
    produce: Callable[[Consume], None],
    consume: Consume,
) -> None:
    """`produce(consume)`, where the items come in an order that is not Python's."""
    loop = Loop(b, origin)
    try:
        produce(lambda item: loop.turn(b, count(), lambda: consume(item)))
    except Unreachable:
        loop.finish(b, {})
        raise
    loop.finish(b, b.variables)


class Loop(effects.Watch):
    """Finds out whether the turns of a loop give the same result in any order, and has that checked if not."""

    def __init__(self, b: Builder, origin: Origin):
        super().__init__(b)
        self.origin, self.age = origin, next(ages)
        self.has_output = False
        self.may_stop = False  # whether Python stops at some turn, though compiled code goes on
        self.must_be_single = False
        self._site, self._context, self._entry = b.site.next("unordered"), b.context, dict(b.variables)
        self._before = _leave_gap(b)
        self._is_single: Word = "0"
        self._starts: list[tuple[Code, Word]] = []
        self._exits: list[Any] = []
        self._read: set[effects.Variable] = set()
        self._ways: dict[effects.Variable, list[Any]] = {}
        self._carried: set[effects.Variable] = set()  # the variables that a turn leaves changed for the next
        self._readings: list[tuple[Container, Word | None, Code, Word, Word]] = []
        self._changes: list[tuple[Container, Word | None, Any]] = []
        self._assigned: Runtime | None = None

    def turn(self, b: Builder, count: Word, write: Callable[[], None]) -> None:
        self._is_single = b.let(f"{count} <= 1")
        self._starts.append((_leave_gap(b), self._is_single))
        start, first = dict(b.variables), len(b._arrivals)
        try:
            with effects.watching(b, self):
                write()
        finally:
            self._exits += b._arrivals[first:]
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

    def reads_variable(self, b: Builder, variable: effects.Variable) -> None:
        if self.is_shared(b, variable) and not effects.way_of(b, variable):
            self._read.add(variable)

    def assigns_variable(self, b: Builder, variable: effects.Variable, way: Any) -> None:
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
        self._changes.append((kind, header, way))

    def require(self, b: Builder, condition: Word) -> None:
        if condition != "1":
            _require(b, f"{self._is_single} | {condition}", self.origin)

    def note_assignment(self, b: Builder, place: Value, item: Value) -> None:
        with effects.unwatched(b):
            if self._assigned is None:
                with _filling(b, self._before):
                    self._assigned = containers.new(b, dict)
            self.require(
                b, comparison.truth(b, calls.call_ours(b, regrouping.agrees, self._assigned, place, item))
            )

    def finish(self, b: Builder, variables: dict[Any, Value]) -> None:
        """`variables` are those after the last turn."""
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

    def _require_each_turn(self, b: Builder, condition: str) -> None:
        for gap, is_single in self._starts:
            with _filling(b, gap):
                _require(b, f"{is_single} | {condition}", self.origin)

    def _commutes(self, exits: list[Any]) -> bool:
        if self.must_be_single or self._read & self._carried & self._ways.keys():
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
                    _require(b, f"{is_single} | {apart}", self.origin)

    def _drop(self, variable: effects.Variable, scopes: list[dict[Any, Value]]) -> None:
        """What the variable holds now depends on the order. If it is read, `frames` has the loop checked."""
        variable[0].dropped_by[variable[1]] = self._site
        for scope in scopes:
            scope.pop(variable, None)


def refuse_variable(b: Builder, name: str, loop: Site) -> NoReturn:
    """A variable is read that a loop has dropped. In the next round that loop is checked, and keeps it."""
    loop.rounds.stale |= not loop.note
    loop.note = True
    b.refuse(DEPENDS.format(f" (in `{name}`)"))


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
