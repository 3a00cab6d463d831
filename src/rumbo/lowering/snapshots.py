"""Two ways to tell that objects have not changed: a digest of all that lowering can see, and a quicker check."""

import functools
import hashlib
import math
import operator
import pickle
from collections import Counter, OrderedDict, defaultdict, deque
from collections.abc import Collection, Iterable, Iterator, Mapping, MappingView
from itertools import chain
from numbers import Number
from types import BuiltinMethodType, FunctionType, MethodType, MethodWrapperType, ModuleType
from typing import Any

from rumbo.lowering.model.captured import is_buffer
from rumbo.lowering.model.classes import attribute_names, is_plain_class, is_written_in_python

# Past either of these, a snapshot takes about as long as lowering does.
MAX_BYTES, MAX_OBJECTS = 1 << 19, 3000
_PLAIN = (tuple, list, set, frozenset, deque, MappingView, Mapping)
ATOMS = frozenset({int, float, bool, complex, str, bytes, range, type(None)})
_CHANGEABLE = frozenset({list, set, deque, dict, defaultdict, Counter, OrderedDict})


class TooLarge(Exception):
    pass


class Snapshot(pickle.Pickler):
    """Containers count by value. Other objects count by identity and by their attributes.

    Pickle serves as a quick walk that is safe with cycles. The bytes are only ever compared.
    """

    def __init__(self, value: Any, bounded: bool = True):
        super().__init__(self, pickle.HIGHEST_PROTOCOL)
        self._most_bytes = MAX_BYTES if bounded else math.inf
        self._most_objects = MAX_OBJECTS if bounded else math.inf
        self._digest, self._bytes = hashlib.sha256(), 0
        self.objects = 0
        self.held: list[Any] = []  # so that no other object takes their ids
        try:
            self.dump(value)
        except RecursionError:
            raise TooLarge from None
        self.clear_memo()
        self.content = self._digest.digest()

    def write(self, piece: Any) -> None:
        self._bytes += len(piece)
        self._require_room(self._bytes)
        self._digest.update(piece)

    def _require_room(self, size: int) -> None:
        if size > self._most_bytes:
            raise TooLarge

    def reducer_override(self, value: Any) -> Any:
        self.objects += 1
        if self.objects > self._most_objects:
            raise TooLarge
        return NotImplemented if value is list else (list, (), self._parts(value))

    def _identity(self, value: Any) -> int:
        self.held.append(value)
        return id(value)

    def _parts(self, value: Any) -> list[Any]:
        cls = type(value)
        if cls is FunctionType:
            return self._function(value)
        if issubclass(cls, type):
            return self._class(value)
        if issubclass(cls, ModuleType):
            return [self._identity(value)]
        if cls in (MethodType, BuiltinMethodType, MethodWrapperType):
            return [getattr(value, "__func__", None), getattr(value, "__name__", None), value.__self__]
        if cls is functools.partial:
            return [value.func, value.args, value.keywords]
        if is_buffer(value):
            return [cls, *self._buffer(value)]
        if cls in (range, slice, complex) or (cls.__module__ == "numpy" and isinstance(value, Number)):
            return [cls, repr(value)]
        if issubclass(cls, Iterator) and not is_plain_class(cls):
            return [cls]  # lowering uses none that it did not make
        attributes = [(name, getattr(value, name, None)) for name in attribute_names(value)]
        if issubclass(cls, _PLAIN) and not is_plain_class(cls):
            return [
                cls,
                self._items(value),
                getattr(value, "default_factory", getattr(value, "maxlen", 0)),
                attributes,
            ]
        return [cls, self._identity(value), attributes]

    def _function(self, function: FunctionType) -> list[Any]:
        """Its code, its defaults and all that it reads are readings of their own."""
        return [self._identity(function)]

    def _class(self, cls: type) -> list[Any]:
        members = [
            (name, each) for base in cls.__mro__ if _can_change(base) for name, each in vars(base).items()
        ]
        described = [
            (name, each if type(each) is FunctionType else self._identity(each)) for name, each in members
        ]
        return [self._identity(cls), described]

    def _items(self, container: Any) -> list[Any]:
        self._require_room(len(container))
        return list(container.items() if isinstance(container, Mapping) else container)

    def _buffer(self, value: Collection[Any]) -> list[Any]:
        view: Any = value if hasattr(value, "dtype") else memoryview(value)  # type: ignore[arg-type]
        self._require_room(view.nbytes)
        return [str(getattr(view, "dtype", None) or view.format), view.shape, view.tobytes()]


def _can_change(cls: type) -> bool:
    return is_written_in_python(cls) and cls.__module__ not in ("enum", "typing", "collections")


class Contents:
    """Tells whether a value has been changed in place, several times as quickly as a new snapshot would.

    Every list, set and dict in it must still hold the very same objects. Tuples then need no second look.
    """

    def __init__(self, value: Any, bounded: bool = True):
        self._views: list[Collection[Any]] = []
        self._others: list[Any] = []
        self._bounded = bounded
        seen: set[int] = set()
        level = [value]
        while level:
            classes, below = set(map(type, level)), list[Any]()
            for cls in classes - ATOMS:
                alike = level if len(classes) == 1 else [each for each in level if type(each) is cls]
                if cls in _CHANGEABLE or _is_frozen(cls):
                    views = _views_of(cls, _unseen(alike, seen))
                    below += chain.from_iterable(views)
                    if cls in _CHANGEABLE:
                        self._views += views
                else:
                    self._others += alike
            level = below
        self._remember()

    @classmethod
    def of_classes(cls, classes: Iterable[type]) -> "Contents":
        """Their members count by identity."""
        contents = cls(None)
        for base in {base for each in set(classes) for base in each.__mro__ if _can_change(base)}:
            contents._views += [vars(base).keys(), vars(base).values()]
        contents._remember()
        return contents

    def _remember(self) -> None:
        self._lengths = list(map(len, self._views))
        self._items = list(chain.from_iterable(self._views))
        self._snapshot = Snapshot(self._others, self._bounded) if self._others else None

    def is_unchanged(self) -> bool:
        views = self._views
        if list(map(len, views)) != self._lengths:
            return False
        if not all(map(operator.is_, chain.from_iterable(views), self._items)):
            return False
        try:
            return (
                not self._snapshot or Snapshot(self._others, self._bounded).content == self._snapshot.content
            )
        except TooLarge:
            return False


def _is_frozen(cls: Any) -> bool:
    """Whether its objects hold nothing but their items, as those of a NamedTuple do."""
    return cls is frozenset or (
        issubclass(cls, tuple) and not cls.__dictoffset__ and cls.__iter__ is tuple.__iter__
    )


def _unseen(containers: list[Any], seen: set[int]) -> list[Any]:
    """Each container once, since data may share parts or contain themselves."""
    by_id = dict(zip(map(id, containers), containers, strict=True))
    for repeated in seen & by_id.keys():
        del by_id[repeated]
    seen.update(by_id)
    return list(by_id.values())


def _views_of(cls: type, containers: list[Any]) -> list[Any]:
    """Collections that follow any change to the containers."""
    if cls is defaultdict:
        return [*containers, *map(dict.values, containers), *map(_Factory, containers)]
    return [*containers, *(each.values() for each in containers)] if issubclass(cls, dict) else containers


class _Factory:
    """The default of a defaultdict, which can be assigned to, as a collection of one."""

    def __init__(self, owner: defaultdict[Any, Any]):
        self._owner = owner

    def __len__(self) -> int:
        return 1

    def __iter__(self) -> Iterator[Any]:
        yield self._owner.default_factory
