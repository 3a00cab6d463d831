"""The last few lowerings, which serve again for as long as nothing that they rest on has changed.

Lowering takes 10 to 50 ms, which is longer than many a compiled search.
"""

import copy
import threading
from collections.abc import Mapping
from time import perf_counter
from typing import Any

from rumbo.lowering.entries import roles_of
from rumbo.lowering.inference import infer
from rumbo.lowering.model import kinds
from rumbo.lowering.model.captured import SHIFTS, Captured, Guesses
from rumbo.lowering.model.sites import Rounds, Site
from rumbo.lowering.packing.layout import Layout
from rumbo.lowering.roles import Entry, Packed, Rows
from rumbo.lowering.snapshots import Snapshot, TooLarge, Watch

_KEPT = 8
_recent: dict[bytes, tuple["Lowering", Snapshot, Watch]] = {}
_lock = threading.Lock()


class Lowering:
    """What inference found. It serves any entries of the same functions, with samples of the same kinds."""

    def __init__(self, entries: Mapping[str, Entry], wide: tuple[str, ...]):
        began = perf_counter()
        lowered = infer(entries, wide)
        self.unit = lowered.unit
        self.exports = [*lowered.exports, *dict.fromkeys(self.unit.indexers.values())]
        self.source = self.unit.source()
        self.library: Any = None  # the machine code, once it is loaded
        self.seconds = perf_counter() - began
        self.sized: list[Layout] = []  # of the packed roles, as the first random walks left them
        self._findings: list[Any] = [
            (role.kind, role.layout) if isinstance(role, Packed) else copy.copy(role)
            for role in lowered.roles
        ]

    def describe(self, roles: list[Any]) -> None:
        for role, found in zip(roles, self._findings, strict=True):
            if isinstance(role, Packed):
                role.kind, role.layout = found[0], copy.copy(found[1])
            else:
                role.is_float, role.is_mixed = found.is_float, found.is_mixed

    def holds_functions(self) -> bool:
        """In its states, which are then decoded to the very objects that were lowered."""
        packed = (found[0] for found in self._findings if isinstance(found, tuple))
        parts = (part for kind in packed for part in kinds.parts(kind))
        return any(isinstance(part, kinds.Static) and part != kinds.NONE for part in parts)


def lowering_of(entries: Mapping[str, Entry], wide: tuple[str, ...] = ()) -> Lowering:
    try:
        request = Snapshot([_request(entries), wide])
    except (TooLarge, kinds.Unrepresentable):
        return Lowering(entries, wide)
    with _lock:
        kept = _recent.pop(request.content, None)
    if kept is None or kept[2].sees_change():
        lowering = Lowering(entries, wide)
        if lowering.holds_functions():
            return lowering
        try:
            kept = lowering, request, Watch(lowering.unit.captured, bounded=True)
        except TooLarge:
            return lowering
    with _lock:
        _recent[request.content] = kept
        if len(_recent) > _KEPT:
            del _recent[next(iter(_recent))]
    return kept[0]


def _request(entries: Mapping[str, Entry]) -> list[Any]:
    roles, site = roles_of(entries), Site(Rounds())
    captured = Captured(site["captured"], Guesses([SHIFTS]))

    def named(role: Any) -> Any:
        return (
            list(map(named, role.columns))
            if isinstance(role, Rows)
            else roles.index(role)
            if role in roles
            else role
        )

    functions = [
        (name, entry.function, entry.blame, list(map(named, entry.parameters)), named(entry.result))
        for name, entry in entries.items()
    ]
    samples = [
        (role.is_key, _outline(captured.kind_of_all(role.samples, site[role])))
        if isinstance(role, Packed)
        else None
        for role in roles
    ]
    return [functions, samples, captured.members, captured.records, captured.stand_ins]


def _outline(kind: kinds.Kind) -> list[Any]:
    """Alike for two kinds that were inferred apart, if they are the same."""

    def own(part: Any) -> Any:
        if isinstance(part, kinds.Record):
            return len(part.fields), part.names
        if isinstance(part, kinds.Array):
            return part.code, part.dimensions, part.item.identity
        if isinstance(part, kinds.Union):
            return len(part.members)
        return part.factory if isinstance(part, kinds.Container) else part.identity

    return [(type(part).__name__, part.classes, own(part)) for part in kinds.parts(kind)]
