"""The captured data of a lowering, written into memory. What has not changed since the last search is kept."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from rumbo.core.system.collector import collector_paused
from rumbo.lowering.emit import unit
from rumbo.lowering.model import kinds
from rumbo.lowering.model.memory import Memory
from rumbo.lowering.model.values import Known
from rumbo.lowering.premises import Datum

Names = dict[str, int]


class _Piece(NamedTuple):
    datum: Datum | None  # None for a pinned value
    words: list[int]
    memory: Memory
    names_before: Names


class Image:
    """`slots` are the first words of a workspace. Compiled code only reads the rest, so searches can share it."""

    def __init__(self, lowered: unit.Unit):
        self._unit = lowered
        self.slots = [0] * lowered.size
        self.names: Names = {}
        self._no_names = self.names
        self._name_table = Memory(lowered.captured)
        self._pieces: dict[int, _Piece] = {}
        # A goal's name changes more often than a graph does, so it comes last, where it renumbers nothing.
        ordered = sorted(lowered.data, key=lambda each: not isinstance(each[2], kinds.Container))
        self._places = [(slot, known, known.held, kind, _holds_names(kind)) for slot, known, kind in ordered]
        self._lent = {slot for slot, _, kind in ordered if _holds_buffers(kind)}

    def updated(self, data: Mapping[Known, Datum], index: Callable[["Image", Memory], None]) -> "Image":
        """The image of these data. `index` builds the hash indices of what is newly written."""
        new = self._copy()
        names, written = self._no_names, []
        with collector_paused():
            for slot, known, pinned, kind, holds_names in self._places:
                datum, piece = data.get(known), self._pieces.get(slot)
                if (
                    piece is None
                    or piece.datum is not datum
                    or (holds_names and piece.names_before is not names)
                ):
                    memory = Memory(self._unit.captured, dict(names) if holds_names else names)
                    words = memory.write(pinned if datum is None else datum.value, kind)
                    if len(memory.names) == len(names):
                        memory.names = names
                    piece = new._pieces[slot] = _Piece(datum, words, memory, names)
                    new.slots[slot : slot + kind.width] = words
                    written.append(memory)
                if holds_names:
                    names = piece.memory.names
            if names is not self.names:
                new.names, new._name_table = names, Memory(self._unit.captured, names)
                new.slots[unit.NAMES] = new._name_table.write_names()
        for memory in written:
            if memory.unindexed:
                index(new, memory)
        return new

    def to_keep(self) -> "Image":
        """Without the views of the user's buffers, which cannot be resized for as long as there is one."""
        kept = self._copy()
        for slot in self._lent:
            del kept._pieces[slot]
        return kept

    def _copy(self) -> "Image":
        twin: Any = object.__new__(Image)
        vars(twin).update(vars(self), slots=list(self.slots), _pieces=dict(self._pieces))
        return twin


def _holds_names(kind: kinds.Kind) -> bool:
    return any(part is kinds.NAME for part in kinds.parts(kind))


def _holds_buffers(kind: kinds.Kind) -> bool:
    return any(isinstance(part, kinds.Array) for part in kinds.parts(kind))
