"""Questions about the class of a value. Each is answered while compiling, or refused if the kind cannot say."""

import abc
import enum
import functools
import typing
from collections.abc import Iterator
from types import UnionType
from typing import Any, NoReturn

from rumbo.lowering.emit import convert
from rumbo.lowering.emit.builder import Builder
from rumbo.lowering.evaluate.operations import attributes, comparison, folding, hooks, objects
from rumbo.lowering.model import classes, kinds
from rumbo.lowering.model.values import Known, Method, Value, boolean
from rumbo.lowering.registry import Primitive, replaces
from rumbo.lowering.writes import places

_DATA = (type(None), bool, int, float, complex, str, range, *classes.CONTAINERS)


def _is_opaque(value: Value) -> bool:
    """Whether it stands for an iterator, a function or `**keywords`, whose real class is not kept."""
    cls = convert.class_of(value)
    return (
        isinstance(value, Method)
        or cls in (kinds.Iterator, objects.Keywords)
        or hasattr(cls, "lives_in_frame")
    )


def _refuse_unsure(b: Builder, question: str, possible: tuple[Any, ...]) -> NoReturn:
    names = (f"{cls.__module__}.{cls.__name__}".removeprefix("builtins.") for cls in possible)
    b.refuse(f"{question} of a value that is sometimes {' and sometimes '.join(names)}; keep to one class")


def _listed(wanted: Any) -> Iterator[Any]:
    if isinstance(wanted, tuple | UnionType) or typing.get_origin(wanted) is typing.Union:
        for each in wanted if isinstance(wanted, tuple) else typing.get_args(wanted):
            yield from _listed(each)
    else:
        yield wanted


@replaces(isinstance)
@Primitive
def _isinstance(b: Builder, value: Value, wanted: Value) -> Value:
    if not isinstance(wanted, Known):
        b.refuse("this `isinstance`; name the classes")
    ask = _is_of_sort if b.context.frame.is_ours else _is_instance
    return convert.cases(b, value, lambda one: boolean(str(int(ask(b, one, wanted)))))


def _is_of_sort(b: Builder, value: Value, wanted: Known) -> bool:
    """The prelude only asks what sort of number a value is, and not whether it is Python's or NumPy's."""
    cls = convert.class_of(value)
    if cls.__module__ == "numpy" and isinstance(kind := convert.kind_of(b, value), kinds.Real):
        cls = float if kind.is_float else bool if kind.is_truth else int
    return issubclass(cls, wanted.value)


def _is_instance(b: Builder, value: Value, wanted: Known) -> bool:
    listed = list(_listed(wanted.value))
    if _is_opaque(value):
        is_data = all(
            cls in _DATA or type(cls) is enum.EnumType or classes.field_names(cls) for cls in listed
        )
        if not is_data or convert.class_of(value) is objects.Keywords:
            b.refuse(
                "this `isinstance` of an iterator, a function or `**keywords`; test for the other classes"
            )
        return False
    has_own_test = any("__instancecheck__" in hooks.special_methods(type(cls)) for cls in listed)
    if not has_own_test and (folded := folding.fold(b, isinstance, value, wanted)):
        return bool(folded.value)
    for cls in listed:
        if type(cls).__instancecheck__ not in (type.__instancecheck__, abc.ABCMeta.__instancecheck__):
            b.refuse(f"`isinstance` with {cls!r}, which has a test of its own; name plain classes")
    possible = convert.possible_classes(b, value)
    answers = {issubclass(cls, wanted.value) for cls in possible}
    if len(answers) > 1:
        _refuse_unsure(b, "this `isinstance`", possible)
    return answers.pop()


@replaces(type)
@Primitive
def _type(b: Builder, value: Value) -> Value:
    def act(one: Value) -> Value:
        if _is_opaque(one):
            b.refuse("`type` of an iterator, a function or `**keywords`")
        possible = convert.possible_classes(b, one)
        if len(possible) > 1:
            _refuse_unsure(b, "`type`", possible)
        return b.captured.derive(possible[0], lambda: possible[0], literal=True, fixed=True)

    return convert.cases(b, value, act)


def _has_attribute(b: Builder, value: Value, name: Value) -> bool:
    if not isinstance(name, Known) or _is_opaque(value):
        b.refuse("this `hasattr`, or `getattr` with a default; use `isinstance`")
    found = classes.class_attribute(convert.class_of(value), name.value)
    is_getter = isinstance(found, property | functools.cached_property) and hooks.is_users(found)
    if is_getter or (isinstance(value, Known) and hooks.getter_of(value.value, name.value)):
        b.refuse(f"asking whether the property `{name.value}` is there, which depends on what it does")
    if folded := folding.fold(b, hasattr, value, name):
        return bool(folded.value)
    kind = convert.kind_of(b, value)
    if isinstance(kind, kinds.Member):
        classes.require_plain_attribute(kind.cls, name.value)
        return b.captured.members_have(kind.cls, name.value)
    answers = set()
    for cls in (possible := convert.possible_classes(b, value)):
        found = classes.require_plain_attribute(cls, name.value)
        if cls is kind.cls and name.value in getattr(kind, "names", ()):
            answers.add(True)
        elif isinstance(found, property) or classes.is_cached(cls, name.value):
            b.refuse(f"asking whether the property `{name.value}` is there, which depends on what it does")
        elif cls is not kind.cls and cls.__dictoffset__:  # the attributes of such an object are not kept
            answers |= {True, False}
        else:
            answers.add(found is not classes.ABSENT and not classes.is_slot(cls, name.value))
    if len(answers) > 1:
        _refuse_unsure(b, f"asking for `.{name.value}`", possible)
    return answers.pop()


@replaces(hasattr)
@Primitive
def _hasattr(b: Builder, value: Value, name: Value) -> Value:
    def act(one: Value) -> Value:
        is_set = places.has_attribute(b, one, name.value) if isinstance(name, Known) else None
        return is_set or boolean(str(int(_has_attribute(b, one, name))))

    return convert.cases(b, value, act)


@replaces(getattr)
@Primitive
def _getattr(b: Builder, value: Value, name: Value, default: Value | None = None) -> Value:
    def or_default(one: Value) -> Value:
        is_there = comparison.truth(b, _hasattr.write(b, one, name))
        return b.branch(is_there, lambda: _getattr.write(b, one, name), lambda: default)

    if default:
        return convert.cases(b, value, or_default)
    if isinstance(name, Known):
        return attributes.get_attribute(b, value, name.value)

    def among(names: tuple[str, ...]) -> Value:
        if not names:
            b.throw(None, "`getattr` with a name that varies can only read a field")
        found = comparison.equal(b, name, b.captured.literal(names[0]))
        return b.branch(found, lambda: attributes.get_attribute(b, value, names[0]), lambda: among(names[1:]))

    return among(getattr(convert.kind_of(b, value), "names", ()))
