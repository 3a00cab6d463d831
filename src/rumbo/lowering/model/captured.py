"""The kinds of the objects that the user's functions start from or refer to."""

import array
import copy
import enum
import numbers
import sys
from collections import defaultdict, deque
from collections.abc import Callable, Collection, Iterable, Sequence
from itertools import chain
from operator import itemgetter, methodcaller
from types import FunctionType, MappingProxyType, ModuleType
from typing import Any, NoReturn

from rumbo.core.errors import CompileError
from rumbo.engine.policy import afford_data
from rumbo.lowering.model import classes, kinds
from rumbo.lowering.model.classes import field_names, is_plain_class, numpy_scalar
from rumbo.lowering.model.kinds import Array, Container, Kind, Record, Unrepresentable, cell_at
from rumbo.lowering.model.readings import Differs, Reading, Readings
from rumbo.lowering.model.sites import Rounds, Site
from rumbo.lowering.model.values import Known
from rumbo.lowering.model.within import is_within
from rumbo.lowering.model.written import Written

MAX_FIELDS = 8  # a longer tuple of like items is kept in memory, not in variables
MAX_RECORD_WORDS = 24
MAX_SMALL_BYTES = 4096  # longer bytes are read where they lie
SHIFTS = "shifts"
ANY_DIVISOR = "any divisor"  # Captured divisors are then data, which is slower, but serves for all of them.
_SECONDS_AN_ITEM = 2e-7  # to find its kind and to copy it
_SCALARS = {bool: kinds.BOOL, float: kinds.FLOAT, complex: kinds.COMPLEX, type(None): kinds.NONE}
_STORED_AS = {MappingProxyType: dict, kinds.KEYS: frozenset, kinds.VALUES: tuple, kinds.ITEMS: tuple}


class Guesses:
    """What is assumed until the code shows otherwise. Each change starts the inference over."""

    def __init__(self, wide: Iterable[str] = ()) -> None:
        self.wide = set(wide)  # the operators that give more than 64 bits, and perhaps ANY_DIVISOR
        self.deep_copies = False  # whether the functions can tell that a value holds one list twice
        self.spells = False  # whether formatted text is really made
        self.real_hashes = False  # whether the functions can see what `hash` gives
        self.signed_zeros = False  # whether the functions can tell -0.0 from 0.0
        self.by_value: set[type] = set()  # classes whose objects are records, not numbered members
        self.boxed: set[tuple[type, str]] = set()  # attributes that are assigned to
        self.links: set[tuple[type, str]] = set()  # attributes that hold an object of their own class
        self.left_out: set[tuple[type, str]] = set()  # those of them that would make a state nest without end
        self.kept_once: set[tuple[type, str]] = set()  # those that are read, and so lead back one step only
        self.written = Written()
        self.in_python: dict[Any, Any] = {}  # the functions that Python runs whole, and a refusal in each
        self.reaches: dict[Any, Any] = {}  # what the calls back into Python can touch
        self.python_writes = False  # whether Python that is called back may change the user's objects


class Captured:
    """Numbers the captured objects, and remembers what was worked out from them in earlier rounds."""

    def __init__(self, site: Site, guesses: Guesses):
        self._site, self.guesses = site, guesses
        self._kinds: dict[int, tuple[Any, Kind]] = {}
        self._derived: dict[Any, Known] = {}
        self.items_read = 0
        self.items_lent = 0  # those of buffers, which are not copied
        self._mixed_columns = 0  # those that held both integers and floats
        self._mixed: set[int] = set()  # the ids of the objects that have such a column
        self.members: dict[type, list[Any]] = {}
        self._columns_read: dict[tuple[type, str], Known] = {}
        self.records: dict[str, set[type]] = {}  # the classes that dicts hold under each name
        self.stand_ins: dict[type, list[type]] = {}  # the other classes that are compiled as each one
        self._admitted: set[type] = set()
        self.readings = Readings()
        self.divisors: set[Known] = set()  # the captured numbers that were compiled in for speed
        self._is_closed = self._notes_every_dict = False  # for `require_within`
        self._in_states = False
        self.numbers: dict[int, int] = {}
        # The ids of the defaultdicts that are subscripted, and of those that are used in any other way.
        self._subscripted: dict[Known, int] = {}
        self._read_whole: set[int] = set()
        self._held: set[int] = set()  # the changeable containers in the object whose kind is being found
        self.holds_any_twice = False
        self.recorded: set[int] = set()  # the ids of the objects that were copied field by field
        self._cached: list[tuple[Any, str]] = []  # the objects that have a cached property, and its name
        self.recomputed: set[tuple[type, str]] = set()  # the cached properties that have been lowered

    def derive(
        self, key: Any, compute: Callable[[], Any], literal: bool = False, fixed: bool = False
    ) -> Known:
        """The same `Known` in each round, so that its cells and its place in the data are the same too.

        Unless it is `fixed` by the source alone, `compute` is run again before the lowering is used again.
        It should then reach what it reads through `Known.held` or `readings.counterpart`.
        """
        if key not in self._derived:
            try:
                value = compute()
            except Exception as error:
                self.readings.steps[key] = Reading(compute, None, type(error))
                raise
            self._derived[key] = Known(value, literal)
            if not fixed:
                self.readings.steps[key] = Reading(compute, self._derived[key], value)
        return self._derived[key]

    def ask(self, known: Known, question: Callable[..., Any], *details: Any) -> Any:
        """`question(the object, *details)`, which pins only the answer."""
        if known.literal:
            return question(known.value, *details)
        return self.derive((known, question, *details, "asked"), lambda: question(known.held, *details)).value

    def kinds_given_to(self, value: Any) -> list[Kind]:
        """The kind that this very object was found to have, if that was ever asked."""
        return [self._kinds[id(value)][1]] if id(value) in self._kinds else []

    def mixes_numbers(self, value: Any) -> bool:
        """Code for data that mix integers and floats has lower limits, so it serves only for other such data."""
        return id(value) in self._mixed

    def classes(self) -> list[type]:
        """Those of the objects in the data, whose methods the lowering may have read."""
        return [*self._admitted, *chain.from_iterable(self.stand_ins.values())]

    def stored_functions(self) -> list[FunctionType]:
        """The functions that the data may hold. Compiled code knows each of them by its identity."""
        holders = (kind for value, kind in self._kinds.values() if type(value) is not FunctionType)
        parts = (part for kind in holders for part in kinds.parts(kind))
        return [part.value for part in parts if isinstance(part, kinds.Static) and part.cls is FunctionType]

    def require_within(self, values: Collection[Any], allowed: Sequence[Kind], mixed: bool = False) -> int:
        """Raise Differs unless code that was lowered for these kinds is right for the values. Gives their size."""
        if all(kind is kinds.INT for kind in allowed) and all(map(_is_word, values)):
            return 0  # This is the usual case, and a short search would notice the rest.
        site = Site(Rounds())
        trial = Captured(site["captured"], copy.copy(self.guesses))
        trial.guesses.wide = set(self.guesses.wide)
        trial.numbers, trial._admitted = self.numbers, set(self._admitted)
        trial._is_closed, trial._notes_every_dict = True, bool(self.records)
        try:
            is_lent = any(
                isinstance(part, Array) and part.cls is memoryview
                for each in allowed
                for part in kinds.parts(each)
            )
            kind = trial.kind_of_all(values, site) if is_lent else trial.kind_of_states(values, site)
            trial.require_current(self.recomputed)
        except (Unrepresentable, StartOver, CompileError):
            raise Differs from None
        if trial.holds_any_twice and self.guesses.deep_copies:
            raise Differs
        if any(
            id(known.held) in trial._read_whole for known in self._subscripted if self.only_subscripts(known)
        ):
            raise Differs
        noted: list[Any] = [(trial.stand_ins, self.stand_ins), (trial.records, self.records)]
        if not all(set(new[key]).issubset(old.get(key, ())) for new, old in noted for key in new):
            raise Differs
        if (mixed and not trial._mixed_columns) or not all(is_within(kind, each) for each in allowed):
            raise Differs
        return trial.items_read + trial.items_lent

    def literal(self, value: Any) -> Known:
        return self.derive((type(value), repr(value)), lambda: value, literal=True, fixed=True)

    def kind_of(self, value: Any) -> Kind:
        if id(value) not in self._kinds:
            before = self._mixed_columns
            self._kinds[id(value)] = value, self.kind_of_all([value], self._site[id(value)])
            if self._mixed_columns > before:
                self._mixed.add(id(value))
        return self._kinds[id(value)][1]

    def kind_of_states(self, values: Collection[Any], site: Site) -> Kind:
        """States and keys are packed, so long bytes in them are not lent as captured ones are."""
        self._in_states = True
        try:
            return self.kind_of_all(values, site)
        finally:
            self._in_states = False

    def kind_of_all(self, values: Collection[Any], site: Site, depth: int = 0) -> Kind:
        """One kind for all. It works a column at a time, which keeps large tables quick."""
        if depth == 0:
            self._held.clear()
        if depth > kinds.MAX_NESTING:
            raise Unrepresentable("data that nests without end, or contains itself; refer to parts by number")
        present = dict.fromkeys(map(type, values))
        self._mixed_columns += int in present and float in present
        found = []
        for cls in present:
            alike = values if len(present) == 1 else [value for value in values if type(value) is cls]
            found.append(self._kind_of_alike(cls, alike, site[cls], depth + 1))
            for kind in kinds.members(found[-1]):
                self.stands_in(kind.cls, cls)
                if isinstance(kind, Array) and kind.item.cls is str:
                    self.stands_in(str, sys.modules["numpy"].str_)
        return kinds.join_all(found, site)

    def stands_in(self, compiled: type, real: type) -> None:
        if real is not compiled and real not in (listed := self.stand_ins.setdefault(compiled, [])):
            listed.append(real)
            self._changed(compiled)

    def classes_compiled_as(self, cls: type) -> list[type]:
        """Those of the captured objects, such as a subclass of list, that cannot be told from this class."""
        self._relies_on(cls)
        return self.stand_ins.get(cls, [])

    def _relies_on(self, key: Any) -> None:
        self._site[key].note = self._site.rounds.number

    def _changed(self, key: Any) -> None:
        self._site.rounds.stale |= self._site[key].note == self._site.rounds.number

    def admit(self, cls: type) -> None:
        """Refuse the class of a record or a member unless all that it does is modelled."""
        if cls not in self._admitted:
            (classes.require_plain_enum if issubclass(cls, enum.Enum) else classes.require_modelled)(cls)
            self._admitted.add(cls)

    def has_admitted(self, cls: type) -> bool:
        return cls in self._admitted

    def _kind_of_alike(self, cls: Any, values: Collection[Any], site: Site, depth: int) -> Kind:
        first, numpy = next(iter(values)), sys.modules.get("numpy")
        if cls in _SCALARS:
            return _SCALARS[cls]
        if cls is int:
            return self._integer(max(max(values), ~min(values), 0).bit_length())
        if cls is str or (numpy and cls is numpy.str_):
            return kinds.CHAR if set(map(len, values)) == {1} else kinds.NAME
        if issubclass(cls, enum.Enum):
            return self.member_kind(cls, [*cls, *values])
        if numpy and issubclass(cls, numpy.generic):
            if issubclass(cls, numpy.unsignedinteger) and int(max(values)) >= 2**63:
                raise Unrepresentable("NumPy's integer of 2**63 or more; convert it with int()")
            return numpy_scalar(cls)
        if is_buffer(first) and not (self._in_states and isinstance(first, bytes | bytearray)):
            self.items_lent += sum(value.size if hasattr(value, "dtype") else len(value) for value in values)
            return kinds.join_all(map(array_kind, values), site)
        if cls is tuple and (record := self._short_tuple(values, site, depth)):
            return record
        if cls in classes.CONTAINERS:
            return self._container(cls, values, site, depth)
        if base := classes.extended_type(cls):
            if any(hasattr(base, name) for value in values for name in getattr(value, "__dict__", ())):
                raise Unrepresentable(f"a {cls.__name__} whose attribute hides a method of {base.__name__}")
            if base is str:
                return self._kind_of_alike(str, values, site, depth)
            return self._container(base, values, site, depth)
        return self._kind_of_objects(cls, values, site, depth)

    def _kind_of_objects(self, cls: Any, values: Collection[Any], site: Site, depth: int) -> Kind:
        if issubclass(cls, type):
            for value in values:
                classes.require_plain_metaclass(value)
        is_function = hasattr(cls, "lives_in_frame") or (
            callable(next(iter(values))) and not is_plain_class(cls)
        )
        is_tuple = issubclass(cls, tuple) and bool(field_names(cls))
        if (is_function and not is_tuple) or issubclass(cls, type | ModuleType):
            return kinds.join_all(map(kinds.Static, values), site)
        if issubclass(cls, numbers.Number):
            raise Unrepresentable(f"a {cls.__name__}; use integers or floats")
        if not (is_plain_class(cls) or is_tuple or cls is range):
            raise Unrepresentable(
                f"an object of type {cls.__name__}; copy its data into lists, dicts or sets"
            )
        if cls.__eq__ is object.__eq__ and cls not in self.guesses.by_value:
            return self.member_kind(cls, values)
        self.admit(cls)
        records = [
            self._record(cls, alike, site[at], depth) for at, alike in enumerate(_by_attributes(values))
        ]
        return kinds.join_all(records, site)

    def _integer(self, bits: int) -> Kind:
        if bits > kinds.WIDE_BITS:
            raise Unrepresentable(f"an integer of more than {kinds.WIDE_BITS} bits; {kinds.NARROWER}")
        if bits > 63 and SHIFTS not in self.guesses.wide:  # they would overflow, and need a second compile
            self.guesses.wide.add(SHIFTS)
            raise StartOver
        return kinds.WIDE if bits > 63 else kinds.INT

    def _record(self, cls: type, values: Collection[Any], site: Site, depth: int) -> Kind:
        first = next(iter(values))
        names = classes.record_names(first)
        if issubclass(cls, tuple) and names != field_names(cls):
            raise Unrepresentable(f"a {cls.__name__} with an attribute `{names[-1]}` that is not a field")
        for name in names:
            found = classes.require_plain_attribute(cls, name)
            if isinstance(found, property) or name.endswith("__") or not hasattr(first, name):
                raise Unrepresentable(
                    f"a {cls.__name__} whose `{name}` is not a plain attribute with a value"
                )
        for name in getattr(first, "__dict__", ()):
            if classes.is_cached(cls, name):
                self._cached += [(value, name) for value in values]
        if self.guesses.written.names.intersection(names):
            self.recorded.update(map(id, values))
        columns = self.columns_of(values, len(names), names)
        return Record(cls, self._columns(columns, site, depth), names)

    def require_current(self, recomputed: Collection[tuple[type, str]]) -> None:
        """Compiled code works these cached properties out afresh. They were lowered, so they are safe to call."""
        for value, name in self._cached:
            if (type(value), name) in recomputed and not _is_current(value, name):
                cls = type(value)
                code = classes.class_attribute(cls, name).func.__code__
                message = f"cannot compile a {cls.__name__} whose cached `{name}` is not what it would be now"
                raise CompileError(message, code.co_filename, code.co_firstlineno)

    def columns_of(self, records: Collection[Any], count: int, names: Sequence[str]) -> list[list[Any]]:
        if not isinstance(next(iter(records)), tuple):
            if not any(name in names for _, name in self.guesses.boxed | self.guesses.left_out):
                return [[getattr(record, name, None) for record in records] for name in names]
            records = [self.fields_of(record, names) for record in records]
        return [list(map(itemgetter(at), records)) for at in range(count)]

    def fields_of(self, value: Any, names: Sequence[str]) -> Sequence[Any]:
        if isinstance(value, tuple):
            return value
        return [self._field_of(value, name) for name in names]

    def _field_of(self, value: Any, name: str) -> Any:
        guesses, attribute, part = self.guesses, (type(value), name), getattr(value, name, None)
        if attribute in guesses.left_out:
            if attribute not in guesses.kept_once or part is kinds.LeftOut:
                return kinds.LeftOut
            part = self._without_links(part)
        return kinds.Box([part]) if attribute in guesses.boxed else part

    def _without_links(self, value: Any) -> Any:
        """A shallow copy of a parent, that does not lead on to its own."""
        cls: Any = type(value)
        links = [name for owner, name in self.guesses.left_out if owner is cls]
        if not links:
            return value
        twin = object.__new__(cls)
        for name in classes.record_names(value):
            object.__setattr__(twin, name, kinds.LeftOut if name in links else getattr(value, name))
        return twin

    def _columns(self, columns: Any, site: Site, depth: int) -> list[Kind]:
        return [self.kind_of_all(column, site[at], depth) for at, column in enumerate(columns)]

    def _short_tuple(self, values: Collection[Any], site: Site, depth: int) -> Record | None:
        lengths = set(map(len, values))
        if len(lengths) > 1 or max(lengths) > MAX_RECORD_WORDS:
            return None
        fields = self._columns(self.columns_of(values, max(lengths), ()), site, depth)
        record = Record(tuple, fields)
        mixed = len({field.cls for field in fields} - {type(None)}) > 1
        return record if mixed or (len(fields) <= MAX_FIELDS and record.width <= MAX_RECORD_WORDS) else None

    def _container(self, cls: Any, values: Collection[Any], site: Site, depth: int) -> Kind:
        if cls is deque and any(value.maxlen is not None for value in values):
            raise Unrepresentable("a deque with a maxlen; use a slice")
        cls, factory = _STORED_AS.get(cls, cls), None
        if cls is defaultdict:
            for new in set(map(id, values)) - self._read_whole:
                self._read_whole.add(new)
                self._site.rounds.stale |= new in self._subscripted.values()
            factory, *others = {value.default_factory for value in values}
            if others:
                raise Unrepresentable(
                    "defaultdicts with different defaults side by side; use dicts and `.get`"
                )
        cell = cell_at(site)
        if cls in kinds.CHANGEABLE and cls is not kinds.Box and depth > 1:
            expected = len(self._held) + len(values)
            self._held.update(map(id, values))
            if len(self._held) < expected:
                self.holds_any_twice = True
                cell.mark(kinds.HELD_TWICE, True)
        self.items_read += sum(map(len, values))
        afford_data(self.items_read * _SECONDS_AN_ITEM)
        if cls not in kinds.DICTS:
            cell.widen(self.kind_of_all(items_of(values), site["items"], depth))
        elif any(map(len, values)):
            cell.widen(self._pair(items_of(values), values_of(values), site["items"], depth + 1))
        return Container(cls, cell, factory)

    def _pair(self, keys: list[Any], values: list[Any], site: Site, depth: int) -> Record:
        """The kind of a dict's items. Making a tuple of each would take longer than all the rest."""
        pair = Record(tuple, self._columns([keys, values], site[tuple], depth))
        if isinstance(pair.fields[1], kinds.Union) or self._notes_every_dict:
            for key, value in zip(keys, values, strict=True):
                self.note_under(key, type(value))
        return pair

    def only_subscripts(self, table: Known) -> bool:
        """Any other use of a defaultdict asks for its kind, and then this round is done again."""
        return self._subscripted.setdefault(table, id(table.held)) not in self._read_whole

    def note_under(self, key: Any, cls: type) -> None:
        """A dict often serves as a record, with a list under one name and a number under another."""
        if type(key) is str and cls not in (held := self.records.setdefault(key, set())):
            held.add(cls)
            self._changed(key)

    def classes_under(self, key: str) -> set[type]:
        self._relies_on(key)
        return self.records.get(key, set())

    def member_kind(self, cls: type, values: Collection[Any]) -> Kind:
        self.admit(cls)
        listed = self.members.setdefault(cls, [])
        for value in values:
            if id(value) not in self.numbers:
                if self._is_closed:
                    raise Differs
                self.numbers[id(value)] = len(listed)
                listed.append(value)
                self._changed(cls)
        return kinds.Member(cls)

    def all_members(self, cls: type) -> list[Any]:
        self._relies_on(cls)
        return self.members[cls]

    def column(self, cls: type, name: str) -> Known:
        """An attribute of every member of the class, as a list."""
        self._relies_on(cls)
        listed = self.members[cls]
        column = self.derive((cls, name, len(listed)), lambda: [getattr(member, name) for member in listed])
        self._columns_read[cls, name] = column
        return column

    def links(self) -> dict[type, list[str]]:
        """For each class, the attributes of its members that were read and that hold members in turn."""
        found: dict[type, list[str]] = {}
        for (cls, name), column in self._columns_read.items():
            parts = (part for kind in self.kinds_given_to(column.held) for part in kinds.parts(kind))
            if any(isinstance(part, kinds.Member) and not issubclass(part.cls, enum.Enum) for part in parts):
                found.setdefault(cls, []).append(name)
        return found

    def members_have(self, cls: type, name: str) -> bool:
        self._relies_on(cls)
        listed = self.members[cls]
        answers = self.derive(
            (cls, "has", name, len(listed)), lambda: {hasattr(each, name) for each in listed}
        )
        if len(answers.value) > 1:
            raise Unrepresentable(f"asking for `.{name}`, which not every {cls.__name__} has; give each one")
        return True in answers.value

    def members_hide(self, cls: type, name: str) -> bool:
        """Whether some member has an attribute of its own under this name, over that of its class."""
        self._relies_on(cls)
        listed = self.members[cls]
        return bool(
            self.derive(
                (cls, "hides", name, len(listed)),
                lambda: any(name in getattr(each, "__dict__", ()) for each in listed),
            ).value
        )

    def keep_by_value(self, cls: type) -> None:
        """The functions make or copy objects of this class, so its captured objects are records too."""
        self.guesses.by_value.add(cls)
        if cls in self.members:
            raise StartOver

    def read_sign_of_zero(self) -> None:
        """The functions can tell -0.0 from 0.0, so states must keep the sign."""
        if not self.guesses.signed_zeros:
            self.guesses.signed_zeros = True
            self._site.rounds.stale = True

    def note_deep_copy(self) -> None:
        self._site.rounds.stale |= not self.guesses.deep_copies
        self.guesses.deep_copies = True

    def box(self, cls: type, name: str) -> NoReturn:
        self.guesses.boxed.add((cls, name))
        raise StartOver


class StartOver(Exception):
    """The kinds found so far rest on a guess that was wrong."""


def _is_word(value: Any) -> bool:
    return type(value) is int and -(2**63) <= value < 2**63


def items_of(containers: Iterable[Any]) -> list[Any]:
    """The items of all the containers, or the keys of all the dicts."""
    return list(chain.from_iterable(containers))


def values_of(dicts: Iterable[Any]) -> list[Any]:
    return items_of(map(methodcaller("values"), dicts))


def _by_attributes(objects: Collection[Any]) -> Iterable[Collection[Any]]:
    """The objects of one class, in groups that hold the same attributes."""
    first = next(iter(objects))
    has_slots = not isinstance(first, tuple) and hasattr(first, "__slots__")
    if not (has_slots or hasattr(first, "__dict__")):
        return [objects]
    slots = [
        name for base in type(first).__mro__ for name in vars(base) if classes.is_slot(type(first), name)
    ]
    groups: dict[Any, list[Any]] = {}
    for each in objects:
        held = tuple(getattr(each, "__dict__", ()))
        if slots:
            held += tuple(name for name in slots if hasattr(each, name))
        groups.setdefault(held, []).append(each)
    return groups.values()


def _is_current(value: Any, name: str) -> bool:
    try:
        return bool(classes.class_attribute(type(value), name).func(value) == vars(value)[name])
    except Exception:
        return False


def is_buffer(value: Any) -> bool:
    if isinstance(value, bytes | bytearray):
        return len(value) > MAX_SMALL_BYTES
    numpy = sys.modules.get("numpy")
    return isinstance(value, array.array | memoryview) or bool(numpy and isinstance(value, numpy.ndarray))


def array_kind(value: Any) -> Array:
    if hasattr(value, "dtype"):
        numpy = sys.modules["numpy"]
        if type(value) not in (numpy.ndarray, numpy.memmap):
            raise Unrepresentable(f"a {type(value).__name__}; make it a plain array with numpy.asarray")
        if not value.ndim:
            raise Unrepresentable("an array without dimensions; take its number out with .item()")
        letter, size = value.dtype.kind, value.dtype.itemsize
        if letter == "U" and size == 4:
            item = kinds.NAME if (value == "").any() else kinds.CHAR
            return Array(
                sys.modules["numpy"].ndarray,
                "u4",
                item,
                value.ndim,
                value.dtype.isnative and item is kinds.CHAR,
            )
        item = numpy_scalar(value.dtype.type)
        code = f"{'u' if letter == 'b' else 'i' if size == 8 and letter == 'u' else letter}{size}"
        if letter == "u" and size == 8 and value.size and value.max() >= 2**63:
            raise Unrepresentable("an array with integers of 2**63 or more; use int64")
        return Array(sys.modules["numpy"].ndarray, code, item, value.ndim, value.dtype.isnative)
    if type(value) not in (bytes, bytearray, array.array, memoryview):
        raise Unrepresentable(f"a {type(value).__name__}; use a plain array or bytes")
    view = memoryview(value)
    letter = "f" if view.format in "fd" else "u" if view.format.isupper() else "i"
    if (
        view.ndim != 1
        or view.format not in "bBhHiIlLqQfd"
        or (letter == "u" and max(view, default=0) >= 2**63)
    ):
        raise Unrepresentable(f"a buffer of format {view.format!r}; use a NumPy array of integers or floats")
    code = f"{letter}{view.itemsize}".replace("u8", "i8")
    return Array(memoryview, code, kinds.FLOAT if letter == "f" else kinds.INT, 1)
