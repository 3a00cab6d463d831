"""Compiled code's own copy of the captured data that the functions change, and its way back to the user's objects.

The copy is laid out like any other data. What is added to it lies in the workspace's arena, which then keeps all that
the call has made, garbage included. When the arena gets full, the world is written back and loaded afresh.
"""

import ctypes
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from rumbo.core.errors import CompileError
from rumbo.core.system.collector import collector_paused
from rumbo.lowering.emit import unit
from rumbo.lowering.evaluate.operations.effects import CHANGED
from rumbo.lowering.model import kinds
from rumbo.lowering.model.captured import Captured
from rumbo.lowering.model.decoding import Column, Decoder, all_memory
from rumbo.lowering.model.kinds import Container
from rumbo.lowering.model.memory import Memory
from rumbo.lowering.workspace import Workspace
from rumbo.lowering.writes import saving

_LEAST_GARBAGE, _GARBAGE_AN_ITEM = 48 << 20, 500  # bytes; loading an item costs as much as touching so many


class _Held(NamedTuple):
    """A container of the user's, or the box of some variables, and its copy."""

    original: Any
    kind: Container
    header: int


class World:
    def __init__(self, lowered: unit.Unit, workspace: Workspace, names: dict[str, int]):
        """The caller builds the indices of `memory`, and publishes its names."""
        self._captured, self._slots = lowered.captured, workspace.slots
        self.era = self._slots[unit.ERA]
        """Emptying the arena begins another era, in which this world is void."""
        self.memory = _Memory(lowered.captured, names)
        self._variables: dict[int, list[Any]] = {}
        with collector_paused():
            for place in lowered.places.values():
                words = self.memory.write(value := value_of(place), place.kind)
                workspace.put(workspace.address + 8 * place.slot, words)
                if place.is_box:
                    self._variables[words[0]] = place.held
                    self.memory.held[words[0]] = _Held(value, place.kind, words[0])  # type: ignore[arg-type]
            changing = (each for each in self.memory.held.values() if CHANGED in each.kind.cell.marks)
            self._first = [(each, *_rows(each)) for each in changing]

    @property
    def is_full(self) -> bool:
        used, room = (self._slots[at] - self._slots[unit.ARENA] for at in (unit.BASE, unit.END))
        items = self.memory.count
        return bool(used > min(max(_LEAST_GARBAGE, _GARBAGE_AN_ITEM * items), room // 2))

    def write_back(self, names: Callable[[], Sequence[str]]) -> None:
        """Give the user's objects the changes. This can be done only once."""
        decoder = _Decoder(self._captured, names, self.memory.held)
        with collector_paused():
            for held, count_before, before in self._first:
                count, now = _rows(held)
                if (count, now) != (count_before, before):
                    self._write(decoder, held, count_before, before, count, now)

    def _write(
        self, decoder: Decoder, held: _Held, count_before: int, before: bytes, count: int, now: bytes
    ) -> None:
        original, item = held.original, held.kind.cell.item
        address, size = all_memory()[held.header >> 3], 8 * item.width
        if count >= count_before and now.startswith(before):
            saving.add_all(original, decoder.rows(address + len(before), count - count_before, item))
            return
        items = decoder.rows(address, count, item)
        # What has not changed stays the very object that it was.
        for at, old in enumerate(list(original.items() if isinstance(original, dict) else original)[:count]):
            if now[at * size : (at + 1) * size] == before[at * size : (at + 1) * size]:
                items[at] = old
        if held.header in self._variables:
            for variable, value in zip(self._variables[held.header], items, strict=True):
                variable.set(value)
        else:
            saving.refill(original, items)


def value_of(place: unit.Place) -> Any:
    return kinds.Box(variable.get() for variable in place.held) if place.is_box else place.held


def _rows(held: _Held) -> tuple[int, bytes]:
    address, count = all_memory()[held.header >> 3 : (held.header >> 3) + 2]
    return count, ctypes.string_at(address, 8 * count * held.kind.cell.item.width)


def _has_identity(kind: Container) -> bool:
    return kind.cls in kinds.CHANGEABLE and kind.cls is not kinds.Box


class _Memory(Memory):
    """Writes each list, set and dict once, however many places hold it, and remembers where."""

    def __init__(self, captured: Captured, names: dict[str, int]):
        super().__init__(captured, names)
        self.held: dict[int, _Held] = {}  # by header
        self.count = 0
        self._by_id: dict[int, _Held] = {}

    def _containers(self, values: Sequence[Any], kind: Container) -> list[Sequence[int]]:
        if not _has_identity(kind):
            return super()._containers(values, kind)
        new = list({id(each): each for each in values if not self._is_written(each, kind)}.values())
        self.count += sum(map(len, new))
        for each, header in zip(new, super()._containers(new, kind)[0] if new else (), strict=True):
            self._by_id[id(each)] = self.held[header] = _Held(each, kind, header)
        return [[self._by_id[id(each)].header for each in values]]

    def _is_written(self, value: Any, kind: Container) -> bool:
        if (held := self._by_id.get(id(value))) is None:
            return False
        if held.kind != kind and (CHANGED in kind.cell.marks or CHANGED in held.kind.cell.marks):
            raise CompileError(
                f"cannot compile a change to a captured {type(value).__name__} that the functions reach both "
                "through a variable and as part of other data; reach it in one way"
            )
        return held.kind == kind


class _Decoder(Decoder):
    """Gives the user's own container for each copy of one, and makes each new container once."""

    def __init__(self, captured: Captured, names: Callable[[], Sequence[str]], held: dict[int, _Held]):
        super().__init__(captured, names, all_memory(), 0)
        self._made = {header: each.original for header, each in held.items()}

    def _containers(self, columns: list[Column], kind: Container) -> list[Any]:
        if not _has_identity(kind):
            return super()._containers(columns, kind)
        new = [header for header in dict.fromkeys(columns[0]) if header not in self._made]
        if new:
            self._made.update(zip(new, super()._containers([new], kind), strict=True))
        return list(map(self._made.__getitem__, columns[0]))
