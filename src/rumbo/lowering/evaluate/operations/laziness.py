"""Generators that must be kept, because they are read more than once or are put in a container.

Any other generator is inlined where it is read, and is as lazy as Python's. One that is kept runs to its end at
once. That is the same as running it step by step unless the code between the steps meets it: running code stops
if an item is drawn after a change to what the generator read, or if something that the generator changes is used
before its last item is drawn.
"""

from typing import Any

from rumbo.lowering.emit import convert
from rumbo.lowering.emit.builder import Builder, ages
from rumbo.lowering.emit.unit import TOP
from rumbo.lowering.evaluate.operations import containers, effects, iteration
from rumbo.lowering.evaluate.operations.effects import Variable, Watch
from rumbo.lowering.model import kinds, memory
from rumbo.lowering.model.kinds import Cell, Container, cell_at
from rumbo.lowering.model.sites import Site
from rumbo.lowering.model.values import Bundle, Runtime, Value, Word

OVERLAPS = (
    "cannot compile a generator that is kept while other code changes what it reads, or uses what it changes; "
    "read it in one `for` loop, or make a list of it"
)
# The marks of a cell are CHANGED_AHEAD, and the site of each kept generator that reads its containers.
CHANGED_AHEAD = "is changed by a generator that runs ahead"
_GUARDED = "can be noticed to run ahead"  # marks the cell of a kept generator, and that of its site
# The END of such a generator's header is the address of these words.
_SLOT, _CHANGES, _IS_OPEN, _HAS_EFFECTS = range(4)


def keep(b: Builder, stream: Value) -> Runtime:
    site = b.site.next("kept")
    watch = _Ahead(b, site)
    # A `try` around the making of a generator does not catch what it raises later.
    with effects.watching(b, watch), b.within(b.context._replace(handlers=())):
        made = containers.new(b, kinds.Iterator)
        iteration.iterate(b, stream, lambda item: watch.hand_over(b, made, item))
    cell = containers.span(b, made, by_position=False).cell
    if watch.has_effects or _GUARDED in cell_at(site).marks:
        cell.mark(_GUARDED, True)
    if _GUARDED not in cell.marks:
        return made
    slot = b.unit.reserve(site, 1)
    words = [str(slot), b.let(f"load_state(w, {slot})"), "1", str(int(watch.has_effects))]
    record = convert.lay_out(b, [Runtime(kinds.INT, [word]) for word in words], kinds.INT)
    b.do(f"store_head({made.word}, {memory.END}, {record})")
    if watch.has_effects:
        _add(b, _unfinished(b), "1")
    return made


def runs_ahead(watch: Watch) -> bool:
    return isinstance(watch, _Ahead)


def is_running_ahead(b: Builder) -> bool:
    return any(map(runs_ahead, effects.watches(b)))


def keep_all(b: Builder, value: Value) -> Value:
    """The value, with any generator in it kept."""
    if isinstance(value, Bundle):
        return Bundle([keep_all(b, field) for field in value.fields], value.cls, value.names)
    return convert.settle(b, value)


def draw(b: Builder, iterator: Runtime, is_last: Word) -> None:
    """Python would now run the generator on: to its next item or, if this `is_last`, to its end."""
    assert isinstance(iterator.kind, Container)
    if _GUARDED not in iterator.kind.cell.marks:
        return
    record = b.let(f"load_head({iterator.word}, {memory.END})")
    slot, changes, is_open, has_effects = (b.let(f"load_item({record}, {at})") for at in range(4))
    now = b.let(f"load_state(w, {slot})")
    b.do(f"require(w, ({is_open} == 0) | ({now} == {changes}), {b.fault(OVERLAPS)})")
    b.do(f"store_item({record}, {_IS_OPEN}, select({is_last}, 0, {is_open}))")
    if CHANGED_AHEAD in _program(b).marks:
        _add(b, _unfinished(b), b.let(f"select({is_last}, 0 - ({is_open} & {has_effects}), 0)"))


def begin_call(b: Builder) -> None:
    if CHANGED_AHEAD in _program(b).marks:
        b.do(f"store_state(w, {_unfinished(b)}, 0)")


def touch(b: Builder, cell: Cell) -> None:
    """A container is read or changed."""
    if CHANGED_AHEAD in cell.marks:
        count = b.let(f"load_state(w, {_unfinished(b)})")
        b.do(f"require(w, {count} == 0, {b.fault(OVERLAPS)})")


def change(b: Builder, cell: Cell) -> None:
    touch(b, cell)
    outdate(b, [mark for mark in cell.marks if isinstance(mark, Site)])


def outdate(b: Builder, readers: Any) -> None:
    """Something has changed that the generators kept at these sites have read."""
    for site in readers:
        cell_at(site).mark(_GUARDED, True)
        _add(b, b.unit.reserve(site, 1), "1")


def _add(b: Builder, slot: int, amount: Word) -> None:
    b.do(f"store_state(w, {slot}, {b.let(f'load_state(w, {slot})')} + {amount})")


def _unfinished(b: Builder) -> int:
    """The slot that counts the kept generators whose changes Python has not made yet."""
    return b.unit.reserve(CHANGED_AHEAD, 1)


def _program(b: Builder) -> Cell:
    """Carries the marks that concern all the entries."""
    return cell_at(b.unit.site["laziness"])


class _Ahead(Watch):
    def __init__(self, b: Builder, site: Site):
        super().__init__(b)
        self.has_effects = False
        self._site, self._age = site, next(ages)
        self._yielded = site, "yields it"  # marks the cells of the containers in its items
        self._top_at_yield = b.let(f"load_state(w, {TOP})")

    def hand_over(self, b: Builder, kept: Runtime, item: Value) -> None:
        """Python's reader would have the item now, and see any later change to it only later."""
        containers.push(b, kept, item := convert.settle(b, item))
        for part in effects.changeable_parts([convert.kind_of(b, item)]):
            part.cell.mark(self._yielded, True)
        b.assign(self._top_at_yield, f"load_state(w, {TOP})")

    def own_from(self, cell: Cell) -> Word:
        return self._top_at_yield if self._yielded in cell.marks else self.top

    def reads_variable(self, b: Builder, variable: Variable) -> None:
        frame, name = variable
        if frame.age < self._age and self._site not in frame.read_ahead.setdefault(name, []):
            frame.read_ahead[name].append(self._site)
            self._site.rounds.stale = True

    def assigns_variable(self, b: Builder, variable: Variable, way: Any) -> None:
        if variable[0].age < self._age:
            b.refuse(f"a generator that assigns to `{variable[1]}` and is kept; read it in one `for` loop")

    def reads(self, b: Builder, kind: Container, header: Word | None) -> None:
        if not any(kind.cell is cell for cell in self.made):
            kind.cell.mark(self._site, True)
        elif self._yielded in kind.cell.marks and header is not None:
            self.require(b, f"({header} >= {self._top_at_yield}) | ({header} < {self.top})")

    def changes(self, b: Builder, kind: Container, header: Word | None, way: Any) -> None:
        self.has_effects = True
        kind.cell.mark(CHANGED_AHEAD, True)
        _program(b).mark(CHANGED_AHEAD, True)

    def require(self, b: Builder, condition: Word) -> None:
        b.do(f"require(w, {condition}, {b.fault(OVERLAPS)})")
