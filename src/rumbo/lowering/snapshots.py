"""All that lowering can tell about some objects, as bytes: equal snapshots mean that nothing has changed."""

import functools
import hashlib
import math
import operator
import pickle
from collections import deque
from collections.abc import Collection, Iterator, Mapping, MappingView
from numbers import Number
from types import BuiltinMethodType, FunctionType, MethodType, MethodWrapperType, ModuleType
from typing import Any

from rumbo.lowering.evaluate.syntax.source import is_ours
from rumbo.lowering.model.captured import Captured, is_buffer
from rumbo.lowering.model.classes import attribute_names, is_plain_class, is_written_in_python

# Past either of these, a snapshot takes about as long as lowering does.
MAX_BYTES, MAX_OBJECTS = 1 << 19, 3000
_PLAIN = (tuple, list, set, frozenset, deque, MappingView, Mapping)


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
        """An adapter's wrapper is made anew for each search. What any other function reads is asked for apart."""
        code = self._identity(function.__code__)
        if is_ours(function):
            return [code, [cell.cell_contents for cell in function.__closure__ or ()]]
        return [code, self._identity(function), function.__defaults__, function.__kwdefaults__]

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


class Watch:
    """Tells whether anything that a lowering read has changed since this was made."""

    def __init__(self, captured: Captured, bounded: bool):
        self._captured, self._bounded = captured, bounded
        self._before = Snapshot(captured.read(), bounded)

    def sees_change(self) -> bool:
        """What was read must be unchanged, and be read again; or its like, if each reading makes a new object."""
        earlier, now = self._captured.read(), self._captured.read_again()
        later = now if all(map(operator.is_, earlier, now)) else self._captured.read_again()
        try:
            return self._content(earlier) != self._before.content or not all(
                new is old or (new is not newer and self._content(new) == self._content(old))
                for old, new, newer in zip(earlier, now, later, strict=True)
            )
        except TooLarge:
            return True

    def _content(self, value: Any) -> bytes:
        return Snapshot(value, self._bounded).content
