"""Ordinary Python functions as compiled routines. See docs/compiling.md."""

import copy
import time
from array import array
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

from rumbo.core.errors import CompileError, brief
from rumbo.engine import policy
from rumbo.engine.native import loader
from rumbo.engine.parts import BUILDING
from rumbo.lowering.calling import run
from rumbo.lowering.emit import unit
from rumbo.lowering.entries import STRIDE, roles_of
from rumbo.lowering.evaluate.operations import effects, hooks
from rumbo.lowering.image import Image
from rumbo.lowering.model import kinds
from rumbo.lowering.model.decoding import Decoder, all_memory
from rumbo.lowering.model.memory import Memory, bits_of, float_of, words_at
from rumbo.lowering.model.readings import Differs
from rumbo.lowering.model.written import INNER_WRITES, WRITES
from rumbo.lowering.packing.layout import MAX_WORDS, WORDS, Layout
from rumbo.lowering.premises import Watch
from rumbo.lowering.primitives import indexed_as
from rumbo.lowering.reuse import lowering_of
from rumbo.lowering.roles import Entry, Number, Packed, Rows
from rumbo.lowering.workspace import Workspace
from rumbo.lowering.writes import history, review
from rumbo.lowering.writes.saving import Saved
from rumbo.lowering.writes.world import World, value_of

_WALKS, _WALK_STEPS, _WALK_SECONDS = 12, 100, 0.015
_WORDS_DECODED_AT_ONCE = 4096
Words = tuple[int, ...]


class Program:
    """Making one infers the kinds, or raises CompileError; `load` then compiles.

    `run(addresses[name], workspace.address, *arguments)` runs an entry. Every argument and result is one word: a
    float is its bits, and a packed value is the address of its words, of which one more must be readable. Rows
    give their count. After a fault every routine gives 0, until `recover`.
    """

    def __init__(self, entries: Mapping[str, Entry], wide: tuple[str, ...] = ()):
        self.entries = entries
        self._walk: tuple[str, Sequence[str]] | None = None
        self._is_unasked = policy.is_unasked()
        self._lower(wide)

    def _lower(self, wide: tuple[str, ...]) -> None:
        self.wide = wide
        """The operators that were seen to overflow."""
        with BUILDING:
            lowering, self._data = lowering_of(self.entries, wide)
            self.defaultdicts = [(known.held, *place) for known, place in lowering.unit.missed.items()]
            """Each captured one whose missing keys are noted, with the slot and the kind of those notes."""
        self._lowering, self.set_order_site = lowering, lowering.unit.set_order_site
        self._unit, self.source = lowering.unit, lowering.source
        lowering.describe(roles := roles_of(self.entries))
        self._packed = [role for role in roles if isinstance(role, Packed)]
        # A fork that is lowered again changes the roles, and this program must still decode.
        self._kinds = {role: role.kind for role in self._packed}

    def _lower_again(self, wide: tuple[str, ...]) -> None:
        self._lower(wide)
        self.load()
        if self._walk:
            self.wander(*self._walk)

    def order(self) -> bool:
        """Have another process begin to compile it, if one is ready to. `load` must follow."""
        self._ask_policy()
        return loader.order([unit.runtime_source(), self.source], self._lowering.exports)

    def _ask_policy(self) -> None:
        if self.orders_sets:
            policy.note_set_order()
        # Behind a memo or a cache, a call is made too seldom for its own time to say anything.
        if self.calls_python and not self._unit.remembers:
            calls = [callback for _, callback in self._unit.callbacks.values()]
            dearest = max(calls, key=lambda callback: callback.examples.seconds)
            policy.afford_callbacks(
                [callback.examples.seconds for callback in calls], dearest.name, dearest.file, dearest.line
            )

    @property
    def calls_python(self) -> bool:
        return bool(self._unit.callbacks)

    def shared_with_python(self) -> Saved | None:
        """The captured containers that a call back into Python must not change, since compiled code has copies."""
        if not self.calls_python:
            return None
        from rumbo.lowering.callbacks.choosing import shared_with_python

        return shared_with_python(self._unit)

    @property
    def slot_count(self) -> int:
        return self._unit.size

    def load(self) -> "Program":
        lowering = self._lowering
        self._ask_policy()
        try:
            if lowering.library is None:
                lowering.library = loader.load([unit.runtime_source(), self.source], lowering.exports)
        except (SyntaxError, MemoryError):
            raise CompileError(
                "cannot compile loops and branches that nest so deeply; simplify them"
            ) from None
        self.library: loader.Library = lowering.library
        self.addresses = {name: self.library.slots[f"entry_{name}"] for name in self.entries}
        self._image = lowering.image.updated(self._data, self._index)
        if lowering.premises is not None:
            lowering.image = self._image.to_keep()
        self._memory = Memory(self._unit.captured, dict(self._image.names))
        self._slots = list(self._image.slots)
        self._slots[unit.LASTS] = bool(self._unit.places)
        self._spelt: list[str] = []
        self._server = self._serve(self._slots, self._spelt_names)
        self._is_sized = False
        self.workspace = self.new_workspace()
        if not (lowering.sized and self._begin_from(lowering.sized)):
            self._adopt(lowering.unsized)
            self.encode_all()
        return self

    def _serve(self, slots: list[int], names: Callable[[], Sequence[str]]) -> Any:
        """Let code that runs on these slots call Python, for as long as the result is kept."""
        if not self.calls_python:
            return None
        from rumbo.lowering.callbacks.serving import Server

        server = Server(self._unit, names)
        slots[unit.PYTHON] = server.address
        return server

    def _begin_from(self, sized: list[Layout]) -> bool:
        """Take the layouts of the earlier searches, since another number of words would need another loop."""
        self._adopt(sized)
        self._is_sized = all(self.fits(role, sample) for role in self._packed for sample in role.samples)
        if not self._is_sized:
            for role in self._packed:
                role.layout.unsettle()
            self._publish()
            try:
                self.encode_all()
            except CompileError:  # These samples alone may still fit.
                return False
        return True

    def _index(self, image: Image, memory: Memory) -> None:
        slots, names = list(image.slots), list(image.names)
        server = self._serve(slots, lambda: names)  # A key's `__hash__` may call back into Python.
        self._build_indices(Workspace(slots), memory)
        if server is not None:
            server.raise_interruption()

    def _build_indices(self, workspace: Workspace, memory: Memory) -> None:
        for kind, header in memory.unindexed:
            if indexer := self._unit.indexers.get(indexed_as(kind)):
                run(self.library.slots[indexer], workspace.address, header)
                workspace.clear_fault()

    @property
    def writes(self) -> bool:
        """Whether the functions change captured objects."""
        return bool(self._unit.places or self._unit.first_changes)

    @property
    def may_write(self) -> bool:
        """Whether they do, or may yet be found to, by a fault that has them lowered again."""
        return self.writes or (WRITES in self.wide and review.may_change_data(self._unit))

    def refusal_of_writes(self, where: str) -> CompileError:
        name, file, line = next(iter(self._unit.first_changes.values()), ("captured data", None, None))
        message = f"cannot compile a change to {name} {where}; leave it out, or use compile=False"
        return CompileError(message, file, line)

    def saved(self) -> Saved:
        """The user's objects that the functions change, as they are now."""
        return review.saved(self._unit)

    def require_world_fits(self) -> None:
        """The user has changed those objects, perhaps to values that the code was not written for."""
        try:
            for place in self._unit.places.values():
                self._unit.captured.require_within([value_of(place)], [place.kind])
        except Differs:
            raise CompileError(
                "the data that the functions change were given values of another kind"
            ) from None

    def load_world(self) -> World:
        """Give the workspace a new copy of those objects."""
        workspace, known = self.workspace, len(self._memory.names)
        workspace.clear_fault()
        world = World(self._unit, workspace, self._memory.names)
        if len(self._memory.names) > known:
            self._slots[unit.NAMES] = self._memory.write_names()
        workspace.slots[unit.NAMES] = self._slots[unit.NAMES]
        if world.memory.unindexed:
            self._build_indices(Workspace(self._slots, small=True), world.memory)
        history.forget(self._unit, workspace.slots)
        workspace.world = world
        return world

    def write_world_back(self) -> None:
        self.workspace.world.write_back(self._spelt_names)

    def check_history(self, draws_lazily: bool) -> None:
        history.check(self._unit, self.workspace.slots, draws_lazily)

    def watch(self) -> Watch:
        return Watch(self._unit.captured, [entry.function for entry in self.entries.values()])

    def new_workspace(self) -> Workspace:
        """Each thread needs its own, and a new one after any widening."""
        return Workspace(self._slots)

    def fork(self, small: bool = False) -> "Program":
        """The same program in a workspace of its own. A widening through one leaves the other able to decode."""
        twin = copy.copy(self)
        twin.workspace = Workspace(self._slots, small)
        return twin

    @property
    def learnt(self) -> dict[str, Any]:
        """Where an adapter keeps what it has found out, for the later searches that use the same lowering."""
        return self._lowering.learnt

    @property
    def orders_sets(self) -> bool:
        return self._unit.orders_sets

    def may_fail_with(self, message: str) -> bool:
        """Whether the code holds a fault with this message. Lowering leaves out those that cannot be reached."""
        return any(message in fault.message for fault in self._unit.faults)

    def may_hide_side_effects(self) -> bool:
        """Whether only running it can show that it has none. Where there is one, compiled code stops."""
        parts = (part for _, _, kind in self._unit.data for part in kinds.parts(kind))
        cells = (part.cell for part in parts if isinstance(part, kinds.Container))
        return self._unit.has_gaps or any(effects.CHANGED in cell.marks for cell in cells)

    def take_seconds_lowering(self) -> float:
        """How long the lowering took, for the first that asks."""
        seconds, self._lowering.seconds = self._lowering.seconds, 0.0
        return seconds

    def _run(self, export: str, *words: int) -> int:
        return run(self.library.slots[export], self.workspace.address, *words)

    def encode_all(self) -> None:
        """Widen the layouts until all the samples fit."""
        self._with_room(lambda: [self._encode(role, each) for role in self._packed for each in role.samples])

    def _with_room(self, attempt: Callable[[], Any]) -> Any:
        while True:
            result = attempt()
            if not self.workspace.fault:
                return result
            self.recover()

    def _encode(self, role: Packed, value: Any) -> Words:
        memory = Memory(self._unit.captured, self._memory.names)
        known = len(memory.names)
        address = memory.keep(memory.write(value, self._kinds[role]))
        if len(memory.names) > known:
            self._slots[unit.NAMES] = self.workspace.slots[unit.NAMES] = self._memory.write_names()
        self._run(f"encode_{self._packed.index(role)}", address)
        return tuple(words_at(self.workspace.result, self.workspace.slots[role.layout.slot + WORDS]))

    def encode(self, role: Packed, value: Any) -> Words:
        """The words of a sample, or of a value that the functions gave in this role. It may widen the layout."""
        try:
            return self._with_room(lambda: self._encode(role, value))
        except OverflowError:  # another worker's integers are wider than these
            role.samples.append(value)
            self._lower_again(self.wide)
            return self._encode(role, value)

    def fits(self, role: Packed, value: Any) -> Words | None:
        """As `encode`, but None instead of widening."""
        try:
            words = self._encode(role, value)
        except OverflowError:
            return None
        if self.workspace.fault:
            self.workspace.clear_fault()
            return None
        return words

    def decode(self, role: Packed, words: Sequence[int]) -> Any:
        return self.decode_all(role, array("q", words))[0]

    def decode_all(self, role: Packed, words: "array[int]") -> list[Any]:
        """The values whose words lie side by side. The array is given one more word, which is read but not used."""
        workspace = self.workspace
        size = workspace.slots[role.layout.slot + WORDS]
        left, most = len(words) // size, max(1, _WORDS_DECODED_AT_ONCE // size)
        words.append(0)
        address, values = words.buffer_info()[0], list[Any]()
        decoder = Decoder(self._unit.captured, self._spelt_names, workspace.words, workspace.address)
        while left:
            count = min(left, most)
            found = self._run(f"decode_{self._packed.index(role)}", address, count)
            if workspace.fault:  # They are too large for the arena to hold together.
                workspace.clear_fault()
                if count == 1:
                    raise MemoryError("a state is too large to be unpacked")
                most = count // 2
            else:
                values += decoder.rows(found, count, self._kinds[role])
                address, left = address + 8 * size * count, left - count
        return values

    def _spelt_names(self) -> list[str]:
        if len(self._spelt) < len(self._memory.names):
            self._spelt = list(self._memory.names)
        return self._spelt

    @property
    def leaves_links_out(self) -> bool:
        """Whether decoded states lack an attribute, such as their parent, that the functions never read."""
        return bool(self._unit.captured.guesses.left_out)

    def decodes_exactly(self, role: Packed) -> bool:
        """Whether decoding gives objects of the very classes that Python makes, and not only equal ones."""
        stand_ins = self._unit.captured.stand_ins
        return not any(
            len(part.classes) > 1 or part in (kinds.UNSPELT, kinds.LEFT_OUT) or stand_ins.get(part.cls)
            for part in kinds.parts(self._kinds[role])
        )

    def find_words(self, role: Packed, value: Any) -> Words | None:
        """As `fits`, for any object at all."""
        try:
            self._unit.captured.require_within([value], [self._kinds[role]])
        except Differs:
            return None
        return self.fits(role, value)

    def read_rows(self, address: int, count: int, kind: kinds.Kind) -> list[Any]:
        """Values that lie side by side and are not packed. Their parts may be captured data."""
        return Decoder(self._unit.captured, self._spelt_names, all_memory(), 0).rows(address, count, kind)

    def call_words(self, name: str, *arguments: Words) -> int:
        """Run an entry on encoded arguments. The caller looks at `workspace.fault`."""
        world = self.workspace.world
        is_void = world is None or world.era != self.workspace.slots[unit.ERA] or world.is_full
        if is_void and self._unit.places and not self.workspace.fault:
            self.load_world()
        pairs = enumerate(zip(self.entries[name].parameters, arguments, strict=True))
        put, self.workspace.slots[unit.ROWS] = self.workspace.put_argument, self.workspace.rows
        word = self._run(
            f"entry_{name}", *(put(at, w) if isinstance(r, Packed) else w[0] for at, (r, w) in pairs)
        )
        if self._server is not None:
            self._server.raise_interruption()
        self.check_history(draws_lazily=False)  # The caller may be about to let Python make the same call.
        return word

    def call(self, name: str, *arguments: Any) -> Any:
        """Run an entry on Python values, widening as needed. Rows come as a list, and a key as its words."""
        entry = self.entries[name]

        def attempt() -> int:
            pairs = zip(entry.parameters, arguments, strict=True)
            return self.call_words(name, *[self._words_of(role, value) for role, value in pairs])

        word = self._with_room(attempt)
        if isinstance(entry.result, Packed):
            return self._values(iter(words_at(self.workspace.result, entry.result.words)), [entry.result])[0]
        if not isinstance(entry.result, Rows):
            return self._values(iter([word]), [entry.result])[0]
        words = iter(words_at(self.workspace.rows, word * entry.result.width))
        rows = [self._values(words, entry.result.columns) for _ in range(word)]
        return [row[0] if len(row) == 1 else tuple(row) for row in rows]

    def _words_of(self, role: Any, value: Any) -> Words:
        if isinstance(role, Packed):
            return self._encode(role, value)
        return (bits_of(value) if _is_float(role) else int(value),)

    def _values(self, words: Any, roles: Iterable[Any]) -> list[Any]:
        def value(role: Any) -> Any:
            if isinstance(role, Packed):
                packed = tuple(next(words) for _ in range(role.words))
                return packed if role.is_key else self.decode(role, packed)
            return (
                float_of(next(words))
                if _is_float(role)
                else bool(next(words))
                if role is bool
                else next(words)
            )

        return list(map(value, roles))

    def wander(self, name: str, also: Sequence[str] = ()) -> None:
        """Size the layouts by random walks, since a search must start again whenever one proves too narrow.

        The entry takes a state and gives rows that begin with one. Those in `also` are run on each state met.
        """
        self._walk = name, also
        if self._is_sized:
            return
        sized_before = self._lowering.sized
        [role], rows = self.entries[name].parameters, self.entries[name].result
        deadline, most_words, luck = time.perf_counter() + _WALK_SECONDS, 2 * role.words + 2, 1
        for walk in range(_WALKS if role.samples else 0):
            state = self.encode(role, role.samples[walk % len(role.samples)])
            for _ in range(_WALK_STEPS):
                for other in also:
                    self.call_words(other, state)
                count = self.call_words(name, state)
                if self.workspace.fault == unit.MISFIT and role.words < most_words:
                    self.workspace.clear_fault()
                    value = self.decode(role, state)
                    self._widen()
                    state = self.encode(role, value)
                elif self.workspace.fault or not count or time.perf_counter() > deadline:
                    break
                else:
                    luck = luck * 48271 % 2147483647
                    state = tuple(words_at(self.workspace.rows + 8 * rows.width * (luck % count), role.words))
            if self.workspace.fault:
                self.workspace.clear_fault()
            if time.perf_counter() > deadline:
                break
        for at, role in enumerate(self._packed):
            role.layout.settle(self.workspace.slots, sized_before[at].words if sized_before else None)
        self._publish()
        self._is_sized = True
        self._share_layouts()

    def _share_layouts(self) -> None:
        """The next search begins with what this one has learnt."""
        self._lowering.sized = [copy.copy(role.layout) for role in self._packed]

    def adopt_layouts(self, other: "Program") -> None:
        """Instead of `wander`, for a program that has the other's packed roles and more entries."""
        self._walk, self._is_sized = other._walk, False
        self._adopt([role.layout for role in other._packed])

    def _adopt(self, layouts: list[Layout]) -> None:
        for role, layout in zip(self._packed, layouts, strict=True):
            role.layout.adopt(layout)
        self._publish()

    def _widen(self, workspace: Workspace | None = None) -> None:
        for role in self._packed:
            role.layout.widen((workspace or self.workspace).slots)
        if any(role.words > MAX_WORDS for role in self._packed):
            for role in self._packed:
                role.layout.words = min(role.words, MAX_WORDS)
            raise CompileError(f"cannot compile states that take more than {8 * MAX_WORDS} bytes when packed")
        self._publish()
        if self._is_sized:
            self._share_layouts()

    def _publish(self) -> None:
        for role in self._packed:
            role.layout.write(self._slots)
            role.layout.write(self.workspace.slots)

    def _learn(self, fault: unit.Fault) -> None:
        """Python has given a result of a new kind. The adapter chose its entries by the kinds of the old states."""
        needed_keys = [role.needs_key for role in self._packed]
        if not self._server.learn():
            raise fault.error()
        self._lower_again(self.wide)
        if any(
            role.needs_key and not (was or role.is_key)
            for role, was in zip(self._packed, needed_keys, strict=True)
        ):
            raise fault.error()

    def fault_of(self, workspace: Workspace) -> unit.Fault:
        return list(self._unit.faults)[workspace.fault]

    def faulted_call(self, workspace: Workspace) -> tuple[str, list[Any]] | None:
        """The entry that met the fault, and its arguments."""
        number = workspace.slots[unit.FAULTED]
        if number < 0:
            return None
        name = list(self.entries)[number]
        places = enumerate(self.entries[name].parameters)
        return name, [
            self._values(iter(words_at(workspace.saved + 8 * STRIDE * at, STRIDE)), [role])[0]
            for at, role in places
        ]

    def recover(self, workspace: Workspace | None = None, replay: Callable[..., Any] | None = None) -> None:
        """Deal with a fault. If this returns, a layout or an integer is wider, and every packed value so far is void.

        Otherwise it raises what Python raises for the same call, or a CompileError if Python raises nothing.
        `replay(name, *arguments)` may stand in for the entry's function.
        """
        workspace = workspace or self.workspace
        number = workspace.fault
        workspace.clear_fault()
        if number == unit.MISFIT:
            return self._widen(workspace)
        fault = list(self._unit.faults)[number]
        if self._server is not None:
            self._server.raise_interruption()
        if fault.widens == unit.LEARNS:
            return self._learn(fault)
        if fault.widens and (fault.widens != INNER_WRITES or review.may_change_data(self._unit)):
            return self._lower_again((*self.wide, fault.widens))
        if faulted := self.faulted_call(workspace):
            name, arguments = faulted
            # Past any other fault lies code that was never lowered. The interpreted search will run it, just once.
            replays = fault.replay and (fault.raises or not self._is_unasked)
            if replays and replay:
                replay(name, *arguments)
            elif replays:
                result = self.entries[name].function(*arguments)
                list(result if isinstance(self.entries[name].result, Rows) else ())
            if not (self._is_unasked and hooks.any_within(arguments, hooks.TEXT.intersection)):
                fault = fault._replace(message=f"{fault.message} (met at {', '.join(map(brief, arguments))})")
        raise fault.error()


def _is_float(role: Any) -> bool:
    return role is float or (isinstance(role, Number) and role.is_float)
