"""The text of an object: what its own `__str__` or `__repr__` gives, or what Python writes for a record or an enum."""

import dataclasses
import enum
from typing import Any

from rumbo.lowering.emit import convert
from rumbo.lowering.emit.builder import Builder
from rumbo.lowering.evaluate.operations import attributes, containers, hooks, objects, text
from rumbo.lowering.model import classes, kinds
from rumbo.lowering.model.values import Value
from rumbo.lowering.writes import history

_WRITERS = {"": "__format__", "s": "__str__", "r": "__repr__"}


def spell(b: Builder, value: Value, conversion: str) -> Value:
    """As `f"{value!conversion}"`. The text is unspelt if Python's cannot be matched, as when it holds an address."""
    kind = convert.kind_of(b, value)
    if conversion not in _WRITERS or not can_spell(kind, conversion):
        return text.UNSPELT
    cls, writer = kind.cls, _writer(kind.cls, conversion)
    if attributes.own_method(cls, writer):
        style = [b.captured.literal("")] if writer == "__format__" else []
        with history.read_only(b, writer):
            written = attributes.call_method(b, value, writer, *style)
        return written if convert.possible_classes(b, written) == (str,) else text.UNSPELT
    if issubclass(cls, enum.Enum):
        return _of_member(b, value, writer)
    return _of_record(b, value)


def can_spell(kind: kinds.Kind, conversion: str) -> bool:
    """Whether the class allows it. The fields of a record must allow it too."""
    if not isinstance(kind, kinds.Record | kinds.Member) or len(kind.classes) > 1:
        return False
    cls = kind.cls
    writer = _writer(cls, conversion)
    if attributes.own_method(cls, writer):
        return True
    if issubclass(cls, enum.Enum):
        return not hooks.special_methods(cls) & hooks.TEXT
    return writer == "__repr__" and _shown_fields(cls) is not None


def _writer(cls: Any, conversion: str) -> str:
    """The method that does the work. Python's own `__format__` calls `__str__`, whose default calls `__repr__`."""
    writer = _WRITERS[conversion]
    if writer == "__format__" and cls.__format__ in (object.__format__, enum.Enum.__format__):
        writer = "__str__"
    if writer == "__str__" and cls.__str__ is object.__str__:
        writer = "__repr__"
    return writer


def _shown_fields(cls: Any) -> tuple[str, ...] | None:
    """Those that the `__repr__` shows, if `dataclass` or `namedtuple` wrote it."""
    owner = next(base for base in cls.__mro__ if "__repr__" in vars(base))
    if objects.is_generated(getattr(cls.__repr__, "__wrapped__", None)):
        return tuple(field.name for field in dataclasses.fields(owner) if field.repr)
    if issubclass(cls, tuple) and "_fields" in vars(owner):
        return classes.field_names(owner)
    return None


def _of_record(b: Builder, value: Value) -> Value:
    cls = convert.class_of(value)
    parts: list[Value] = [b.captured.literal(cls.__name__ if issubclass(cls, tuple) else cls.__qualname__)]
    parts.append(b.captured.literal("("))
    for at, name in enumerate(_shown_fields(cls) or ()):
        parts.append(b.captured.literal(f", {name}=" if at else f"{name}="))
        parts.append(text.formatted(b, attributes.get_attribute(b, value, name), b.captured.literal(""), "r"))
    return text.joined(b, [*parts, b.captured.literal(")")])


def _of_member(b: Builder, member: Value, writer: str) -> Value:
    cls = convert.class_of(member)
    number, listed = convert.in_words(b, member).word, b.captured.all_members(cls)
    write: Any = {"__format__": format, "__str__": str, "__repr__": repr}[writer]
    if writer == "__repr__" and hooks.any_within([each.value for each in listed]):
        return text.UNSPELT  # Writing its value would run code of the user's.
    texts = b.captured.derive((cls, writer, "text", len(listed)), lambda: list(map(write, listed)))
    return containers.item_at(b, texts, number)
