"""Reading a captured defaultdict, to which Python adds each key that is missing.

If the functions only ever subscript the dict, the added keys cannot change what they give. Compiled code then reads
a plain copy, and notes each key that it misses, with the time at which Python would have added it. `adding.py` adds
the keys to the user's dict afterwards. Time is counted in moves drawn, since Python draws them one at a time and may
ask for an estimate between two of them.
"""

from collections import Counter, defaultdict, deque

from rumbo.lowering import primitives as low
from rumbo.lowering.emit import convert
from rumbo.lowering.emit.builder import Builder
from rumbo.lowering.emit.unit import KEEPS, LAST_TIME, NOTED, NOW, STAMPS
from rumbo.lowering.evaluate.operations import containers, effects, laziness, order
from rumbo.lowering.evaluate.syntax import calls
from rumbo.lowering.model import kinds
from rumbo.lowering.model.values import Bundle, Known, Runtime, Value, integer
from rumbo.lowering.writes import history

STOPS = "cannot compile the reading of a missing key of a captured defaultdict {}; use `.get`"
_EMPTY = (
    bool,
    int,
    float,
    str,
    tuple,
    list,
    set,
    frozenset,
    dict,
    deque,
    Counter,
)  # safe to call while compiling
_HAS_CLOCK = "counts the moves that are drawn"


def is_noted(b: Builder, table: Value) -> bool:
    """Whether this is a captured defaultdict whose missing keys are noted."""
    if not (isinstance(table, Known) and type(table.held) is defaultdict):
        return False
    return _factory(b, table).value is not None and b.captured.only_subscripts(table)


def _factory(b: Builder, table: Known) -> Known:
    return b.captured.derive((table, "its default"), lambda: table.held.default_factory)


def read(b: Builder, table: Known, key: Value) -> Value:
    copy = b.captured.derive((table, "as a dict"), lambda: dict(table.held))
    b.unit.defaults[copy] = table
    at = convert.in_words(b, low.locate.write(b, copy, key)).word

    def found() -> Value:
        pair = convert.fields(b, containers.item_at(b, copy, at)) or []
        return low.found_under.write(b, key, pair[1])

    def missing() -> Value:
        value = _default(b, _factory(b, table))
        if isinstance(value, Known):
            b.unit.defaults[value] = table
        _note(b, table, key)
        return value

    return b.branch("0" if at == "-1" else f"({at} >= 0)", found, missing)


def _default(b: Builder, factory: Known) -> Value:
    """An empty container is captured data like the rest of the dict, so that no code can change it."""
    if any(factory.value is cls for cls in _EMPTY):
        return b.captured.derive((factory, "empty"), factory.value, fixed=True)
    with history.remembered(b):
        value = calls.call(b, factory)
    if not isinstance(value, Known) and any(
        part.cls in kinds.CHANGEABLE for part in kinds.parts(convert.kind_of(b, value))
    ):
        b.throw(None, STOPS.format("whose default is a new container"))
    return value


def _note(b: Builder, table: Known, key: Value) -> None:
    if order.is_in_loop(b) or laziness.is_running_ahead(b):
        b.throw(None, STOPS.format("in a loop over a set, or in a generator that is kept"))
    _program(b).mark(_HAS_CLOCK, True)
    slot = b.unit.reserve(("missed", table), 2)
    kind = kinds.Container(dict, kinds.cell_at(b.unit.site["missed"][table]))
    b.unit.missed[table] = slot, kind
    noted, now = Runtime(kind, b.run("lasting_table", slot)), b.let(f"load_state(w, {NOW})")

    def entry() -> Value:
        b.require(
            f"{now} < {b.let(f'load_state(w, {LAST_TIME})')}", None, STOPS.format("in this kind of search")
        )
        return low.admit.write(b, noted, Bundle([key, Bundle([integer(now), integer(_count(b, STAMPS))])]))

    def add() -> None:
        containers.push(b, noted, entry())
        _count(b, NOTED)
        if any(len(part.classes) > 1 for part in kinds.parts(kind.cell.item)):
            b.throw(
                None, STOPS.format("whose keys are of classes that it cannot tell apart, as True and 1 are")
            )
        if any(isinstance(part, kinds.Container) for part in kinds.parts(kind.cell.item)):
            b.do(f"store_state(w, {KEEPS}, 1)")

    def bring_forward() -> None:
        """A later move has missed the key, but Python asks for this estimate before it draws that move."""
        then = convert.in_words(b, (convert.fields(b, containers.item_at(b, noted, at)) or [])[1]).words[0]
        b.branch(f"({now} < {then})", lambda: containers.put_at(b, noted, at, entry()))

    with effects.unwatched(b):
        at = convert.in_words(b, low.locate.write(b, noted, key)).word
        b.branch("1" if at == "-1" else f"({at} < 0)", add, bring_forward)


def note_row(b: Builder) -> None:
    """An entry has given a move. What it does next, Python does when it draws the next."""
    if _HAS_CLOCK in _program(b).marks:
        _count(b, NOW)


def _count(b: Builder, slot: int) -> str:
    count = b.let(f"load_state(w, {slot})")
    b.do(f"store_state(w, {slot}, {count} + 1)")
    return count


def _program(b: Builder) -> kinds.Cell:
    return kinds.cell_at(b.unit.site["defaults"])
