"""The order of a set, which in compiled code is not CPython's.

There is one rule. A set that compiled code makes is unordered, and so is any list, tuple or dict that is filled
in its order. A loop over something unordered must give the same result whichever turn comes first, and nothing
may read it by position. Where that cannot be shown, running code checks that there is at most one item.
The rows that an entry gives are the one exception: they are the moves, which may come in any order.
"""

from collections.abc import Callable, Iterator
from typing import Any, NoReturn

from rumbo.lowering.emit import convert
from rumbo.lowering.emit.builder import Builder, Unreachable
from rumbo.lowering.evaluate.operations import comparison, containers, effects
from rumbo.lowering.evaluate.syntax import calls, turns
from rumbo.lowering.model import kinds, memory
from rumbo.lowering.model.kinds import Container, Kind
from rumbo.lowering.model.sites import Site
from rumbo.lowering.model.values import Bundle, Runtime, Value, Word, boolean, integer
from rumbo.lowering.prelude import regrouping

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
MAY_TIE = "holds pairs of a key and an item, where different items may have one key"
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
        return marks[SHUFFLED]
    if kind.cls is list:
        is_sorted = b.let(f"load_head({whole.word}, {memory.END}) & 1 == 0")
        require(b, f"{is_sorted} | {_is_single(b, whole)}", marks[SHUFFLED])
    return None


def require_ordered(b: Builder, whole: Value) -> None:
    """The container is about to be read by position."""
    if origin := origin_of(b, whole):
        require(b, _is_single(b, whole), origin)


def _is_single(b: Builder, whole: Value) -> Word:
    return b.let(f"{containers.span(b, whole, by_position=False).length} <= 1")


def require(b: Builder, condition: Word, origin: Origin) -> None:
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


def _loops(watches: list[effects.Watch]) -> list["turns.Loop"]:
    return [watch for watch in watches if isinstance(watch, turns.Loop)]


def open_loops(b: Builder) -> list["turns.Loop"]:
    return _loops(effects.watches(b))


def is_in_loop(b: Builder) -> bool:
    return bool(_loops(effects.watches(b)))


def loops_in_call(b: Builder) -> list["turns.Loop"]:
    """The unordered loops that began during the call that is being lowered."""
    return [loop for loop in _loops(effects.watches(b)) if loop.age > b.context.frame.age]


def loops_around(b: Builder, place: effects.Variable | Runtime) -> list["turns.Loop"]:
    """The unordered loops whose turns all share a variable or a container."""
    loops = _loops(effects.watches(b))
    if isinstance(place, Runtime):
        return [loop for loop in loops if loop.is_older(place.word) or place.kind.cell not in loop.made]  # type: ignore[attr-defined]
    return [loop for loop in loops if loop.is_shared(b, place)]


def way_to_combine(b: Builder, name: str, values: list[Value], loops: list["turns.Loop"]) -> str | None:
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
    can_skip: bool = False,
) -> None:
    """`produce(consume)`, where the items come in an order that is not Python's.

    If `can_skip`, the producer is one loop that has nothing left to do in a turn once it has given the item.
    """
    loop = turns.Loop(b, origin, can_skip)
    try:
        produce(lambda item: loop.turn(b, count(), lambda: consume(item)))
    except Unreachable:
        loop.finish(b, ends=False)
        raise
    loop.finish(b, ends=True)


def refuse_variable(b: Builder, name: str, loop: Site) -> NoReturn:
    """A variable is read that a loop has dropped. In the next round that loop is checked, and keeps it."""
    loop.rounds.stale |= not loop.note
    loop.note = True
    b.refuse(DEPENDS.format(f" (in `{name}`)"))
