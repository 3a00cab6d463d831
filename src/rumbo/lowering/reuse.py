"""The last few lowerings. Each serves again for any functions of the same code, with data of the same kinds.

Lowering takes 10 to 50 ms, which is longer than many a compiled search.
"""

import copy
from collections.abc import Hashable, Mapping
from contextlib import suppress
from time import perf_counter
from typing import Any, NamedTuple

from rumbo.core.errors import CompileError
from rumbo.engine.parts import BUILDING
from rumbo.lowering.entries import roles_of
from rumbo.lowering.image import Image
from rumbo.lowering.inference import infer
from rumbo.lowering.model import kinds
from rumbo.lowering.model.captured import ANY_DIVISOR
from rumbo.lowering.model.readings import Differs
from rumbo.lowering.model.values import Known
from rumbo.lowering.packing.layout import Layout
from rumbo.lowering.premises import Datum, Premises
from rumbo.lowering.roles import Entry, Number, Packed, Rows
from rumbo.lowering.snapshots import TooLarge

_MOST_REQUESTS, _MOST_VARIANTS = 8, 12
_LARGE = 50_000  # items of captured data


class Lowering:
    """What inference found."""

    def __init__(self, entries: Mapping[str, Entry], wide: tuple[str, ...]):
        began = perf_counter()
        lowered = infer(entries, wide)
        self.unit = lowered.unit
        self.exports = [*lowered.exports, *dict.fromkeys(self.unit.indexers.values())]
        self.source = self.unit.source()
        self.library: Any = None  # the machine code, once it is loaded
        self.image = Image(self.unit)  # of the data of the last search
        self.premises: Premises | None = None  # None unless it is kept
        self.seconds = perf_counter() - began
        self.sized: list[Layout] = []  # of the packed roles, as the searches so far have left them
        self.unsized = [role.layout for role in lowered.roles if isinstance(role, Packed)]
        self.learnt: dict[str, Any] = {}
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

    def require_serves(self, functions: list[Any], roles: list[Any]) -> None:
        """Raise Differs unless this serves for these functions, and for the samples of these roles."""
        assert self.premises is not None
        for role, found in zip(roles, self._findings, strict=True):
            if isinstance(role, Packed) and role.samples:
                self.unit.captured.require_within(role.samples, [found[0]])
        self.premises.check(functions)

    @property
    def data(self) -> Mapping[Known, Datum]:
        return self.premises.data if self.premises else {}

    @property
    def is_large(self) -> bool:
        captured = self.unit.captured
        return (
            captured.items_read + captured.items_lent + sum(datum.size for datum in self.data.values())
            > _LARGE
        )

    def holds_functions(self) -> bool:
        """In its states, which are then decoded to the very objects that were lowered."""
        packed = (found[0] for found in self._findings if isinstance(found, tuple))
        parts = (part for kind in packed for part in kinds.parts(kind))
        return any(isinstance(part, kinds.Static) and part != kinds.NONE for part in parts)


class Bound(NamedTuple):
    """A lowering, with the data that one search is to give it."""

    lowering: Lowering
    data: Mapping[Known, Datum]


class _Variants:
    """The lowerings of one request, the latest first."""

    def __init__(self, codes: list[Any]):
        self.codes = codes  # The request names them by id, so no other object may take those ids.
        self.lowerings: list[Lowering] = []
        self.is_new = True
        self.divisors_vary = False

    def serving(self, functions: list[Any], roles: list[Any]) -> Lowering | None:
        for lowering in self.lowerings:
            try:
                lowering.require_serves(functions, roles)
            except Differs as difference:
                self.divisors_vary |= difference.known in lowering.unit.captured.divisors
            else:
                self.lowerings.remove(lowering)
                self.lowerings.insert(0, lowering)
                return lowering
        return None

    def lower(self, entries: Mapping[str, Entry], wide: tuple[str, ...]) -> Lowering:
        lowering = None
        if self.divisors_vary:
            with suppress(CompileError):
                lowering = Lowering(entries, (*wide, ANY_DIVISOR))
        lowering = lowering or Lowering(entries, wide)
        # Large data are held on to, and watched, only once the same functions have come a second time.
        if not (
            lowering.holds_functions()
            or lowering.unit.first_changes
            or lowering.unit.callbacks
            or (self.is_new and lowering.is_large)
        ):
            with suppress(TooLarge):
                lowering.premises = Premises(lowering.unit)
                self.lowerings = [lowering, *self.lowerings[: _MOST_VARIANTS - 1]]
        self.is_new = False
        return lowering


_recent: dict[Hashable, _Variants] = {}


def lowering_of(entries: Mapping[str, Entry], wide: tuple[str, ...] = ()) -> Bound:
    roles, functions = roles_of(entries), [entry.function for entry in entries.values()]
    codes = [_code_of(each) for entry in entries.values() for each in (entry.function, entry.blame)]
    request = _outline(entries, roles), tuple(map(id, codes)), wide
    with BUILDING:
        variants = _recent.pop(request) if request in _recent else _Variants(codes)
        _recent[request] = variants
        if len(_recent) > _MOST_REQUESTS:
            del _recent[next(iter(_recent))]
        lowering = variants.serving(functions, roles) or variants.lower(entries, wide)
        if lowering.is_large:
            for other in _recent.values():
                other.lowerings = [each for each in other.lowerings if each is lowering or not each.is_large]
        return Bound(lowering, lowering.data)


def _code_of(function: Any) -> Any:
    return getattr(function, "__code__", None) or type(function)


def _outline(entries: Mapping[str, Entry], roles: list[Any]) -> Hashable:
    def named(role: Any) -> Any:
        if isinstance(role, Rows):
            return tuple(map(named, role.columns))
        if isinstance(role, Packed):
            return roles.index(role), "packed", role.is_key
        return (roles.index(role), "number", role.summed) if isinstance(role, Number) else role

    return tuple(
        (name, *map(named, entry.parameters), named(entry.result)) for name, entry in entries.items()
    )
