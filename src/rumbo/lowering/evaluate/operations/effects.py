"""Records what a stretch of lowered code reads and changes outside itself.

Compiled code sometimes does things in another order than Python: it goes through a set in its own order
(`order.py`), and it runs a generator ahead (`laziness.py`). Each opens a `Watch` to find out whether that can
be noticed. While one is open every call is inlined, so that nothing escapes it.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any
from weakref import WeakKeyDictionary

from rumbo.lowering.emit.builder import Builder
from rumbo.lowering.emit.unit import TOP
from rumbo.lowering.model import kinds
from rumbo.lowering.model.kinds import Cell, Container, Kind
from rumbo.lowering.model.values import Runtime, Value, Word

Variable = tuple[Any, str]  # a frame and a name
CHANGED = "changed"  # marks the cell of containers that some code changes after making them
CHANGEABLE = (*kinds.LISTS, set, *kinds.DICTS, *kinds.VIEWS, kinds.Box, kinds.Iterator)


class Watch:
    """Is told what its code does to variables and containers that were there before that code began.

    A `way` names a family of changes that give the same result in any order, such as adding to a sum.
    It is None for any other change.
    """

    def __init__(self, b: Builder):
        self.made: list[Cell] = []
        self.top: Word = "0"  # containers at or above this address were made by the watched code
        self._first_word = b.name()

    def own_from(self, cell: Cell) -> Word:
        """The address from which such containers are known to the watched code alone."""
        return self.top

    def is_older(self, word: Word) -> bool:
        """Whether a word was set before the watched code. Words are numbered in the order of writing."""
        return word[1:].isdigit() and int(word[1:]) < int(self._first_word[1:])

    def reads_variable(self, b: Builder, variable: Variable) -> None:
        raise NotImplementedError

    def assigns_variable(self, b: Builder, variable: Variable, way: Any) -> None:
        raise NotImplementedError

    def reads(self, b: Builder, kind: Container, header: Word | None) -> None:
        raise NotImplementedError

    def changes(self, b: Builder, kind: Container, header: Word | None, way: Any) -> None:
        raise NotImplementedError

    def require(self, b: Builder, condition: Word) -> None:
        """Stop unless the condition holds, because Python might then give another result."""
        raise NotImplementedError


class _Open:
    def __init__(self) -> None:
        self.watches: list[Watch] = []
        self.update: tuple[Any, Any] = None, None  # the variable or header that is being updated, and the way


_open: WeakKeyDictionary[Builder, _Open] = WeakKeyDictionary()


def watches(b: Builder) -> list[Watch]:
    """Those that are open, outermost first."""
    return _open[b].watches if b in _open else []


@contextmanager
def watching(b: Builder, watch: Watch) -> Iterator[None]:
    watch.top = b.let(f"load_state(w, {TOP})")
    with _only(b, [*watches(b), watch]):
        yield


@contextmanager
def unwatched(b: Builder) -> Iterator[None]:
    """For bookkeeping of ours that the user's code cannot see."""
    with _only(b, []):
        yield


@contextmanager
def _only(b: Builder, listed: list[Watch]) -> Iterator[None]:
    state = _open.setdefault(b, _Open())
    outer, state.watches = state.watches, listed
    try:
        yield
    finally:
        state.watches = outer


@contextmanager
def updating(b: Builder, place: Variable | Value, way: Any) -> Iterator[None]:
    """Within this, a variable or container is read only to be changed in this way."""
    state = _open.setdefault(b, _Open())
    outer, state.update = state.update, (place.words if isinstance(place, Runtime) else place, way)
    try:
        yield
    finally:
        state.update = outer


def way_of(b: Builder, place: Variable | Value) -> Any:
    updated, way = _open[b].update if b in _open else (None, None)
    return way if updated == (place.words if isinstance(place, Runtime) else place) else None


def read_variable(b: Builder, variable: Variable) -> None:
    for watch in watches(b):
        watch.reads_variable(b, variable)


def assign_variable(b: Builder, variable: Variable) -> None:
    for watch in watches(b):
        watch.assigns_variable(b, variable, way_of(b, variable))


def make(b: Builder, cell: Cell) -> None:
    for watch in watches(b):
        watch.made.append(cell)


def read(b: Builder, whole: Runtime) -> None:
    assert isinstance(whole.kind, Container)
    for watch in watches(b):
        watch.reads(b, whole.kind, whole.word)


def change(b: Builder, whole: Runtime, way: Any = None) -> list[Watch]:
    """Give the watches that the container is older than. For the others, running code checks that it is not."""
    assert isinstance(whole.kind, Container)
    older = []
    for watch in watches(b):
        if whole.kind.cell in watch.made and not watch.is_older(whole.word):
            watch.require(b, f"({whole.word} >= {watch.own_from(whole.kind.cell)})")
        else:
            watch.changes(b, whole.kind, whole.word, way_of(b, whole) or way)
            older.append(watch)
    return older


def note_change_to_arrays(b: Builder) -> None:
    _all_arrays(b).mark(CHANGED, True)


def _all_arrays(b: Builder) -> Cell:
    """Arrays have no cells, so this one carries the marks of them all."""
    return kinds.cell_at(b.unit.site["arrays"])


def call_unseen(b: Builder, given: list[Kind], result: Kind) -> None:
    """A recursive call cannot be inlined, so it counts as doing all that it could to what it is given."""
    has_arrays = any(isinstance(part, kinds.Array) for whole in given for part in kinds.parts(whole))
    for watch in watches(b):
        if has_arrays and CHANGED in _all_arrays(b).marks:
            watch.require(b, "0")
        for kind in changeable_parts(given):
            watch.reads(b, kind, None)
            if CHANGED in kind.cell.marks and not any(kind.cell is cell for cell in watch.made):
                watch.changes(b, kind, None, None)
        watch.made += [kind.cell for kind in changeable_parts([result])]


def changeable_parts(wholes: list[Kind]) -> list[Container]:
    parts = (part for whole in wholes for part in kinds.parts(whole))
    return [part for part in parts if isinstance(part, Container) and part.cls in CHANGEABLE]


class KeepOut(Watch):
    """Stops compiled code if the watched code uses this list."""

    def __init__(self, b: Builder, items: Runtime, reason: str):
        super().__init__(b)
        self._items, self._reason = items, reason

    def reads_variable(self, b: Builder, variable: Variable) -> None:
        pass

    def assigns_variable(self, b: Builder, variable: Variable, way: Any) -> None:
        pass

    def reads(self, b: Builder, kind: Container, header: Word | None) -> None:
        if header is not None and kind.cls is list:
            b.require(f"{header} != {self._items.word}", None, self._reason)
        elif kind == self._items.kind:
            b.throw(None, self._reason)

    def changes(self, b: Builder, kind: Container, header: Word | None, way: Any) -> None:
        self.reads(b, kind, header)

    def require(self, b: Builder, condition: Word) -> None:
        pass
