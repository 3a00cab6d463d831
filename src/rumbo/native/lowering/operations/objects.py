"""Making NamedTuples, dataclasses, members of enums and objects of plain classes. All but enums are records."""

import dataclasses
import enum
import inspect
from collections.abc import Sequence
from typing import Any

from rumbo.native.lowering.emit import convert
from rumbo.native.lowering.emit.builder import Builder, ages
from rumbo.native.lowering.model import kinds
from rumbo.native.lowering.model.captured import field_names
from rumbo.native.lowering.model.kinds import Box
from rumbo.native.lowering.model.values import Bundle, Draft, Known, Value
from rumbo.native.lowering.operations import attributes, comparison, containers, folding, subscripts
from rumbo.native.lowering.registry import Primitive, replaces
from rumbo.native.lowering.syntax import calls

MAX_FLAGS = 12


class Keywords:
    """The class of `**keywords`, which can only be passed on."""


class _Attributes:
    """Stands as the frame of the attributes of a draft."""

    def __init__(self) -> None:
        self.age = next(ages)


def can_construct(cls: Any) -> bool:
    return bool(issubclass(cls, enum.Enum) or field_names(cls) or attributes.own_method(cls, "__init__"))


def construct(b: Builder, cls: Any, arguments: Sequence[Value], keywords: dict[str, Value]) -> Value:
    if issubclass(cls, enum.Enum):
        return _member_with_value(b, cls, *arguments)
    if attributes.own_method(cls, "__new__") or attributes.own_method(cls, "__setattr__"):
        b.refuse(
            f"making a {cls.__name__}, which has its own `__new__` or `__setattr__`; use a plain function"
        )
    if attributes.own_method(cls, "__init__"):
        return _initialised(b, cls, {}, "__init__", arguments, keywords)
    values = _field_values(
        b, cls, calls.spell_out(b, arguments, len(field_names(cls)) - len(keywords)), keywords
    )
    if attributes.own_method(cls, "__post_init__"):
        return _initialised(b, cls, values, "__post_init__", (), {})
    return _record(b, cls, values)


def _member_with_value(b: Builder, cls: Any, value: Value) -> Value:
    if folded := folding.fold(b, cls, value):
        return folded

    def table() -> dict[Any, Any]:
        if issubclass(cls, enum.Flag) and cls._flag_mask_.bit_length() <= MAX_FLAGS:
            return {bits: cls(bits) for bits in range(cls._flag_mask_ + 1) if not bits & ~cls._flag_mask_}
        return {member.value: member for member in cls}

    if convert.class_of(value) is cls:
        return value
    known = b.captured.derive((cls, "by its value"), table)
    b.require(subscripts.holds(b, known, value), ValueError)
    return subscripts.get_item(b, known, value)


def _field_values(
    b: Builder, cls: Any, arguments: list[Value], keywords: dict[str, Value]
) -> dict[str, Value]:
    signature = b.captured.derive((cls, "signature"), lambda: inspect.signature(cls), fixed=True).value
    try:
        values = dict(signature.bind(*arguments, **keywords).arguments)
    except TypeError as error:
        b.refuse(f"this call of `{cls.__name__}`: {error}")
    if issubclass(cls, tuple):
        defaults = cls._field_defaults
    else:
        defaults = {each.name: each.default for each in dataclasses.fields(cls)}
        for each in dataclasses.fields(cls):
            if each.name not in values and callable(each.default_factory):
                values[each.name] = calls.call_ours(b, each.default_factory)
    for name, default in defaults.items():
        if name not in values and default is not dataclasses.MISSING:
            values[name] = b.captured.derive((cls, "default", name), lambda default=default: default)  # type: ignore[misc]
    return values


def _initialised(
    b: Builder, cls: Any, values: dict[str, Value], method: str, arguments: Any, keywords: dict[str, Value]
) -> Value:
    site = b.site.next("draft")
    frame = site.note = site.note or _Attributes()
    frame.age = next(ages)
    b.variables.update({(frame, name): value for name, value in values.items()})
    calls.call(b, attributes.get_attribute(b, Draft(cls, frame), method), *arguments, **keywords)
    return _record(b, cls, {key[1]: b.variables.pop(key) for key in list(b.variables) if key[0] is frame})


def _record(b: Builder, cls: Any, values: dict[str, Value]) -> Value:
    b.captured.keep_by_value(cls)
    names = field_names(cls) or tuple(sorted(values))
    if odd := set(names) ^ set(values):
        b.refuse(f"making a {cls.__name__}, because `{min(odd)}` is not both a field and always set")
    return assemble(b, cls, {name: convert.settle(b, values[name]) for name in names})


def assemble(b: Builder, cls: Any, values: dict[str, Value]) -> Value:
    def field(name: str, value: Value) -> Value:
        if (cls, name) not in b.captured.guesses.boxed:
            return value
        return containers.recast(b, containers.display(b, list, [value]), Box)

    return Bundle([field(name, value) for name, value in values.items()], cls, tuple(values))


@replaces(dataclasses.replace)
@Primitive
def replace(b: Builder, whole: Value, /, **changes: Value) -> Value:
    def act(one: Value) -> Value:
        cls = convert.class_of(one)
        names = field_names(cls)
        if dataclasses.is_dataclass(cls):
            names = tuple(each.name for each in dataclasses.fields(cls) if each.init)
        values = {name: attributes.get_attribute(b, one, name) for name in names} | changes
        if named := values.pop("**", None):
            known = b.captured.literal(frozenset(names))
            b.require(comparison.truth(b, attributes.call_method(b, known, "issuperset", named)), TypeError)
            values = {
                name: attributes.call_method(b, named, "get", b.captured.literal(name), values[name])
                for name in values
            }
        return construct(b, cls, (), values)

    return convert.apply(b, act, whole)


@replaces(dataclasses.astuple)
@Primitive
def _as_tuple(b: Builder, whole: Value) -> Value:
    parts = [attributes.get_attribute(b, whole, name) for name in field_names(convert.class_of(whole))]
    inside = [kind.cls for part in parts for kind in kinds.parts(convert.kind_of(b, part))]
    if not parts or any(dataclasses.is_dataclass(cls) or cls.__hash__ is None for cls in inside):
        b.refuse("`astuple` of anything but a dataclass of plain, unchanging values; list the fields")
    return Bundle(parts)


@Primitive
def as_keywords(b: Builder, whole: Value) -> Value:
    return Bundle(convert.fields(b, whole) or [], Keywords, field_names(convert.class_of(whole)))


@Primitive
def make(b: Builder, cls: Known, values: Value) -> Value:
    return construct(b, cls.value, subscripts.unpack(b, values, len(field_names(cls.value)), None), {})


@Primitive
def dispatch(b: Builder, name: Known, receiver: Value, /, *arguments: Value, **keywords: Value) -> Value:
    """Call a method of a value that may be of several classes."""
    return convert.apply(
        b,
        lambda one: calls.call(b, attributes.get_attribute(b, one, name.value), *arguments, **keywords),
        receiver,
    )


@replaces(object.__setattr__, setattr)
@Primitive
def _setattr(b: Builder, whole: Value, name: Value, value: Value) -> None:
    attributes.set_attribute(b, whole, getattr(name, "value", "…"), value)
