"""Making NamedTuples, dataclasses, members of enums and objects of plain classes. All but enums are records."""

import dataclasses
import enum
import functools
import inspect
from collections.abc import Sequence
from types import FunctionType
from typing import Any

from rumbo.lowering.emit import convert
from rumbo.lowering.emit.builder import Builder, ages
from rumbo.lowering.evaluate.operations import attributes, comparison, containers, folding, hooks, subscripts
from rumbo.lowering.evaluate.syntax import calls
from rumbo.lowering.model import classes, kinds
from rumbo.lowering.model.captured import StartOver
from rumbo.lowering.model.classes import field_names
from rumbo.lowering.model.kinds import Box
from rumbo.lowering.model.values import Bundle, Draft, Known, Runtime, Value
from rumbo.lowering.registry import Primitive, replaces

MAX_FLAGS = 12


class Keywords:
    """The class of `**keywords`, which can only be passed on."""


class _Attributes:
    """Stands as the frame of the attributes of a draft."""

    def __init__(self, cls: type) -> None:
        self.cls, self.age = cls, next(ages)
        self.assigned: dict[str, None] = {}  # on any way through, this time
        self.defaulted: dict[
            str, None
        ] = {}  # those that start as the class's, in case only some ways set them

    def assign(self, b: Builder, name: str, value: Value) -> None:
        b.variables[self, name], self.assigned[name] = value, None

    def begin(self, b: Builder) -> None:
        self.age, self.assigned = next(ages), {}
        for name in self.defaulted:
            default = b.captured.derive((self.cls, name), functools.partial(getattr, self.cls, name))
            b.variables[self, name] = default

    def finish(self, b: Builder) -> dict[str, Value]:
        values = {key[1]: b.variables.pop(key) for key in list(b.variables) if key[0] is self}
        for name in self.assigned:
            if name in values:
                continue
            default = classes.class_attribute(self.cls, name)
            if (
                default is not classes.ABSENT
                and not hasattr(default, "__get__")
                and name not in self.defaulted
            ):
                self.defaulted[name] = None
                b.site.rounds.stale = True
            b.refuse(f"making a {self.cls.__name__}, whose `{name}` is not always set; give it a first value")
        return values


def can_construct(cls: Any) -> bool:
    return bool(issubclass(cls, enum.Enum) or field_names(cls) or attributes.own_method(cls, "__init__"))


def construct(b: Builder, cls: Any, arguments: Sequence[Value], keywords: dict[str, Value]) -> Value:
    b.captured.admit(cls)
    if issubclass(cls, enum.Enum):
        return _member_with_value(b, cls, *arguments)
    if attributes.own_method(cls, "__new__") or attributes.own_method(cls, "__setattr__"):
        b.refuse(
            f"making a {cls.__name__}, which has its own `__new__` or `__setattr__`; use a plain function"
        )
    has_own_init = attributes.own_method(cls, "__init__")
    if issubclass(cls, tuple) and not has_own_init:
        return _record(b, cls, _field_values(b, cls, arguments, keywords))
    if not classes.is_plain_class(cls) or not (has_own_init or is_generated(cls.__init__)):
        b.refuse(
            f"making a {cls.__name__}, which extends a class of Python's; use a plain class or a dataclass"
        )
    if inspect.isabstract(cls):
        b.throw(TypeError)
    site = b.site.next("draft")[cls]
    frame = site.note = site.note or _Attributes(cls)
    frame.begin(b)
    draft = Draft(cls, frame)
    if has_own_init:
        calls.call(b, attributes.get_attribute(b, draft, "__init__"), *arguments, **keywords)
    else:
        owner = next(base for base in cls.__mro__ if "__init__" in vars(base))
        set_fields.write(b, Known(owner), draft, *arguments, **keywords)
    return _record(b, cls, frame.finish(b))


def is_generated(method: Any) -> bool:
    """Whether `dataclass` wrote it."""
    return isinstance(method, FunctionType) and method.__code__.co_qualname.startswith("__create_fn__")


@Primitive
def set_fields(b: Builder, owner: Known, whole: Value, /, *arguments: Value, **keywords: Value) -> None:
    """Do what the `__init__` of this dataclass does."""
    cls = owner.value
    values = _field_values(b, cls, arguments, keywords)
    for name in field_names(cls):
        if name in values:
            attributes.set_attribute(b, whole, name, values.pop(name), cls.__dataclass_params__.frozen)
    if "__post_init__" in cls.__init__.__code__.co_names:  # what is left is the InitVars
        rest = [values[name] for name in cls.__dataclass_fields__ if name in values]
        attributes.call_method(b, whole, "__post_init__", *rest)


def _member_with_value(b: Builder, cls: Any, value: Value) -> Value:
    has_own_fallback = hooks.is_users(classes.class_attribute(cls, "_missing_"))
    if not has_own_fallback and (folded := folding.fold(b, cls, value)):
        return folded

    def table() -> dict[Any, Any]:
        if issubclass(cls, enum.Flag) and not has_own_fallback and cls._flag_mask_.bit_length() <= MAX_FLAGS:
            return {bits: cls(bits) for bits in range(cls._flag_mask_ + 1) if not bits & ~cls._flag_mask_}
        return {member.value: member for member in cls}

    if convert.class_of(value) is cls:
        return value
    known = b.captured.derive((cls, "by its value"), table)
    if issubclass(cls, enum.Flag) or cls._missing_.__func__ is not enum.Enum._missing_.__func__:  # type: ignore[attr-defined]
        b.require(subscripts.holds(b, known, value), None, f"{cls.__name__} has no member with this value")
    else:
        b.require(subscripts.holds(b, known, value), ValueError)
    return subscripts.get_item(b, known, value)


def _field_values(
    b: Builder, cls: Any, arguments: Sequence[Value], keywords: dict[str, Value]
) -> dict[str, Value]:
    """The arguments of a call of a NamedTuple or a dataclass by name, with the defaults of the rest."""
    maker = cls.__new__ if issubclass(cls, tuple) else cls.__init__
    signature = b.captured.derive((cls, "signature"), lambda: inspect.signature(maker), fixed=True).value
    try:
        _, *given = signature.bind(cls, *arguments, **keywords).arguments.items()
    except TypeError as error:
        b.refuse(f"this call of `{cls.__name__}`: {error}")
    values = dict(given)
    defaults = {
        name: each.default for name, each in signature.parameters.items() if each.default is not each.empty
    }
    for field in dataclasses.fields(cls) if dataclasses.is_dataclass(cls) else ():
        if field.name not in values and callable(field.default_factory):
            values[field.name] = calls.call_ours(b, field.default_factory)
        elif field.default is not dataclasses.MISSING:
            defaults[field.name] = field.default
    for name, default in defaults.items():
        if name not in values:
            values[name] = b.captured.derive((cls, "default", name), lambda default=default: default)  # type: ignore[misc]
    return values


def _record(b: Builder, cls: Any, values: dict[str, Value]) -> Value:
    b.captured.keep_by_value(cls)
    declared = field_names(cls)
    if unset := set(declared) - set(values):
        b.refuse(f"making a {cls.__name__}, whose field `{min(unset)}` is not set as a plain attribute")
    names = (*declared, *sorted(set(values) - set(declared)))
    return assemble(b, cls, {name: convert.settle(b, values[name]) for name in names})


def is_left_out(b: Builder, cls: Any, name: str, value: Value) -> bool:
    """Whether compiled code keeps nothing of this attribute. The path is told by Python, which makes it again."""
    guesses = b.captured.guesses
    classes_held = (
        [each.cls for each in kinds.members(value.kind)]
        if isinstance(value, Runtime)
        else [convert.class_of(value)]
    )
    if cls in classes_held and not issubclass(cls, tuple):
        methods = [name for name in ("__eq__", "__hash__", "__lt__") if is_generated(getattr(cls, name))]
        if not any(name in classes.compared_fields(cls, method) for method in methods):
            guesses.links.add((cls, name))
    return (cls, name) in guesses.left_out and (cls, name) not in guesses.kept_once


def as_kept(b: Builder, cls: Any, name: str, value: Value) -> Value:
    """What the attribute holds of the value. Of a parent that is all but its own parent."""
    left_out = b.captured.guesses.left_out

    def without_links(one: Value) -> Value:
        kind = convert.kind_of(b, one)
        if not isinstance(kind, kinds.Record) or not any(owner is kind.cls for owner, _ in left_out):
            return one
        fields = [
            b.captured.literal(kinds.LeftOut) if (kind.cls, each) in left_out else field
            for each, field in zip(kind.names, convert.fields(b, one) or (), strict=True)
        ]
        return Bundle(fields, kind.cls, kind.names)

    return convert.cases(b, value, without_links) if (cls, name) in left_out else value


def require_kept(b: Builder, cls: Any, name: str, field: Value) -> None:
    """The attribute is about to be used."""
    if isinstance(field, Known):
        is_missing = field.held is kinds.LeftOut
    else:
        is_missing = isinstance(field, Runtime) and kinds.LEFT_OUT in kinds.members(field.kind)
    if not is_missing:
        return
    if (cls, name) not in b.captured.guesses.kept_once:
        b.captured.guesses.kept_once.add((cls, name))
        raise StartOver
    b.refuse(
        f"following `.{name}` from one {cls.__name__} to another for more than one step; keep what you need of "
        "those in an attribute of its own",
        python_could=False,
    )


def assemble(b: Builder, cls: Any, values: dict[str, Value]) -> Bundle:
    def field(name: str, value: Value) -> Value:
        if is_left_out(b, cls, name, value):
            return b.captured.literal(kinds.LeftOut)
        value = as_kept(b, cls, name, value)
        if (cls, name) not in b.captured.guesses.boxed:
            return value
        return containers.recast(b, containers.display(b, list, [value]), Box)

    return Bundle([field(name, value) for name, value in values.items()], cls, tuple(values))


def with_attribute(b: Builder, whole: Bundle, name: str, value: Value) -> Value:
    """The object with one more attribute, in the order in which `_record` has them."""
    added = assemble(b, whole.cls, {name: value})
    fields = dict(zip((*whole.names, name), (*whole.fields, *added.fields), strict=True))
    declared = field_names(whole.cls)
    names = (*declared, *sorted(set(fields) - set(declared)))
    return Bundle([fields[each] for each in names], whole.cls, names)


@replaces(object.__new__)
@Primitive
def _bare_object(b: Builder, cls: Value) -> Value:
    if not (isinstance(cls, Known) and isinstance(cls.value, type) and classes.is_plain_class(cls.value)):
        b.refuse("this call of `__new__`; call the class")
    b.captured.admit(cls.value)
    if inspect.isabstract(cls.value):
        b.throw(TypeError)
    return _record(b, cls.value, {})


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
        if issubclass(cls, tuple) and set(values) == set(names):  # which runs no `__new__`
            return _record(b, cls, values)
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


def _setter(is_direct: bool) -> Primitive:
    def write(b: Builder, whole: Value, name: Value, value: Value) -> None:
        if not isinstance(name, Known):
            b.refuse("`setattr` with a name that varies; assign to each attribute by its name")
        attributes.set_attribute(b, whole, name.value, value, is_direct)

    return Primitive(write)


replaces(setattr)(_setter(is_direct=False))
replaces(object.__setattr__)(_setter(is_direct=True))
