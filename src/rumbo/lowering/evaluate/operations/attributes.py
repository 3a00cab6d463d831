"""Attributes and methods."""

import enum
import functools
import inspect
import operator
from collections.abc import Hashable
from contextlib import nullcontext
from types import FunctionType, MethodDescriptorType, ModuleType, SimpleNamespace, WrapperDescriptorType
from typing import Any

from rumbo.engine.policy import is_unasked
from rumbo.lowering.arrays import indexing
from rumbo.lowering.emit import convert
from rumbo.lowering.emit.builder import Builder
from rumbo.lowering.evaluate.operations import (
    containers,
    effects,
    folding,
    hooks,
    numpy_numbers,
    objects,
    operators,
)
from rumbo.lowering.evaluate.syntax import calls
from rumbo.lowering.model import classes, kinds
from rumbo.lowering.model.classes import ABSENT, class_attribute
from rumbo.lowering.model.kinds import COMPLEX, FLOAT, Array, Member, Record
from rumbo.lowering.model.values import Bundle, Draft, Known, Method, Runtime, Value
from rumbo.lowering.registry import REPLACEMENTS
from rumbo.lowering.writes import history, places

_PARTS = {name: operator.attrgetter(name) for name in ("real", "imag")}
_METHODS = (FunctionType, MethodDescriptorType, WrapperDescriptorType, type(functools.cache(len)))
_PROPERTIES = (property, enum.property)
_PLAIN_SETTERS = [cls.__setattr__ for cls in (object, type, ModuleType, SimpleNamespace)]


class Super(Value):
    def __init__(self, below: type, receiver: Value):
        self.below, self.receiver = below, receiver


def own_method(cls: type, name: str) -> bool:
    """Whether the user wrote this method of the class."""
    found = class_attribute(cls, name)
    return not calls.is_foreign(found.__func__ if isinstance(found, staticmethod) else found)


def has_replacement(cls: type, name: str) -> bool:
    found = class_attribute(cls, name)
    return isinstance(found, Hashable) and found in REPLACEMENTS


def call_method(b: Builder, receiver: Value, name: str, *arguments: Value) -> Value:
    return calls.call(b, get_attribute(b, receiver, name), *arguments)


def get_attribute(b: Builder, value: Value, name: str) -> Value:
    if isinstance(value, Super):
        return convert.apply(b, lambda one: _inherited(b, value.below, one, name), value.receiver)
    if isinstance(value, Runtime) and isinstance(value.kind, kinds.Union):
        found = [class_attribute(member.cls, name) for member in value.kind.members]
        found += [
            getattr(each.cls.real, name, None)
            for each in value.kind.members
            if hasattr(each.cls, "lives_in_call")
        ]
        if any(isinstance(each, _METHODS) for each in found):
            return Method(Method(b.captured.literal(objects.dispatch), b.captured.literal(name)), value)
    return convert.apply(b, lambda one: _attribute(b, one, name), value)


def _inherited(b: Builder, below: type, receiver: Value, name: str) -> Value:
    bases = convert.class_of(receiver).__mro__
    later = bases[bases.index(below) + 1 :] if below in bases else ()
    found = next((vars(base)[name] for base in later if name in vars(base)), None)
    if found is object.__init__:
        return b.captured.literal(tuple)  # which, like it, does nothing
    if name == "__init__" and objects.is_generated(found):
        owner = next(base for base in later if name in vars(base))
        return Method(
            Method(b.captured.literal(objects.set_fields), b.captured.derive(owner, lambda: owner)), receiver
        )
    if type(found) is property:
        return calls.call_ours(b, found.fget, receiver)
    if not isinstance(found, _METHODS):
        b.refuse(f"`super().{name}`; name the class")
    return Method(b.captured.derive(found, lambda: found), receiver)


def _attribute(b: Builder, value: Value, name: str) -> Value:
    # An object of Rumbo's own may give another that answers alike, and whose methods can be compiled.
    if (
        isinstance(known := value, Known)
        and class_attribute(type(known.held), "in_compiled_code") is not ABSENT
    ):
        value = b.captured.derive((known, "in compiled code"), lambda: known.held.in_compiled_code())
    cls = convert.class_of(value)
    found = class_attribute(cls, name)
    if hasattr(cls, "lives_in_call") and not (name.startswith("__") and isinstance(found, FunctionType)):
        return calls.python().get_attribute(b, value, name)
    if getattr(getattr(value, "kind", None), "or_tuple", False) and not hasattr(tuple, name):
        b.refuse(
            f"`.{name}` of a value that is now a {cls.__name__} and now a plain tuple; keep to one class"
        )
    if name in ("_replace", "_asdict") and issubclass(cls, tuple) and not own_method(cls, name):
        return Method(
            b.captured.literal(objects.replace if name == "_replace" else objects.as_keywords), value
        )
    others = [each for each in convert.classes_of(value) if not issubclass(each, tuple)]
    if len({class_attribute(each, name) is ABSENT for each in others}) > 1:
        b.refuse(f"`.{name}` of {numpy_numbers.UNSURE}; {numpy_numbers.CONVERT}")
    if isinstance(value, Known) and not (name == "flat" and containers.is_ndarray(value)):
        return places.read_attribute(b, value, name) or places.live(b, _of_known(b, value, name, found))
    if name == "__class__":
        return calls.call_ours(b, type, value)
    if b.handler(AttributeError) and len(convert.possible_classes(b, value)) > 1:
        b.refuse(f"catching the lack of `.{name}` on a value that is of several classes; keep to one")
    if name == "flat" and containers.is_ndarray(value):
        return indexing.flat(b, value)
    if (field := _field(b, value, name)) is not None:
        return field
    if (written := places.read_attribute(b, value, name)) is not None:
        return written
    if isinstance(value, Runtime) and isinstance(value.kind, Member):
        if isinstance(found, _METHODS):
            if b.captured.members_hide(cls, name):
                b.refuse(f"`.{name}`, which some {cls.__name__} has in place of the method; use a subclass")
            if calls.is_foreign(found) and issubclass(cls, int | str | float | tuple):
                return get_attribute(b, operators.underlying(b, value), name)
        elif calls.is_foreign(getattr(found, "fget", None) if type(found) in _PROPERTIES else None):
            is_shared = isinstance(found, classmethod | staticmethod) and not b.captured.members_hide(
                cls, name
            )
            if not is_shared:
                return _of_member(b, value, name)
    return _of_class(b, value, name)


def _of_class(b: Builder, value: Value, name: str) -> Value:
    """An attribute that the object does not hold itself."""
    cls = convert.class_of(value)
    found = classes.require_plain_attribute(cls, name)
    known = b.captured.derive((cls, name), lambda: getattr(cls, name, None))
    b.unit.attributes_read.add((id(cls), name))
    is_cached = classes.is_cached(cls, name)
    getter = found.func if is_cached else found.fget if type(found) in _PROPERTIES else None
    if not calls.is_foreign(getter):
        if is_cached:
            b.captured.recomputed.add((cls, name))
        with history.remembered(b) if is_cached else nullcontext():
            result = calls.call(b, b.captured.derive(getter, lambda: getter), value)
        return _as_cached(b, value, name, result) if is_cached else result
    if isinstance(found, _METHODS):
        return Method(known, value)
    if found is ABSENT or is_cached or inspect.isdatadescriptor(found):
        b.refuse(f"`.{name}` of {convert.describe(value)}")
    return known


def _as_cached(b: Builder, whole: Value, name: str, result: Value) -> Value:
    """Compiled code works a cached property out each time, which is the same if nothing that it rests on changes."""
    if isinstance(result, Runtime) and result.kind.cls in (list, set, dict):
        result = call_method(b, result, "copy")  # The copy bears no marks of how the first was filled.
    if _may_change(b, whole) or _may_change(b, result):
        owner = convert.describe(whole)
        b.refuse(f"the cached `{name}`, since it or its {owner} may change; use a property, or tuples")
    return result


def _may_change(b: Builder, value: Value) -> bool:
    if not convert.is_storable(value):
        return True
    return any(
        part.cls not in (list, set, dict) or effects.CHANGED in part.cell.marks
        for part in effects.changeable_parts([convert.kind_of(b, value)])
    )


def _has_own(whole: Any, name: str) -> bool:
    return name in classes.instance_dict(whole)


def _has_getter(whole: Any, name: str) -> bool:
    return hooks.getter_of(whole, name) is not None


def _must_stay_uncached(whole: Any, name: str) -> bool:
    return is_unasked() and hooks.awaits_caching(whole, name)


def _read_once(cls: type) -> tuple[str, ...]:
    """The properties that a class of Rumbo's own asks to have worked out by Python, before the search."""
    names = class_attribute(cls, "_read_once_when_compiled")
    return () if names is ABSENT else names


def _of_known(b: Builder, value: Known, name: str, found: Any) -> Value:
    whole = value.value if isinstance(value.held, type) else value.held
    if own_method(type(whole), "__getattribute__"):
        b.refuse(f"`.{name}` of a {type(whole).__name__}, which has its own `__getattribute__`")
    if (
        issubclass(cls := type(whole), dict | list | set)
        and cls not in classes.CONTAINERS
        and (hooks.special_methods(cls) or hooks.is_users(class_attribute(cls, "items")))
    ):
        # Watching a container for changes goes through its methods, so it must not have any of the user's.
        classes.extended_type(cls)
    if name in _read_once(type(whole)):
        return b.captured.derive((value, name, "read once"), lambda: getattr(value.held, name))
    if b.captured.ask(value, _has_getter, name):
        getter = hooks.getter_of(value.value, name) or ()
        parts = (
            value
            if each is whole
            else b.captured.derive((value, name, at), lambda each=each: each, each is name)  # type: ignore[misc]
            for at, each in enumerate(getter)
        )
        return calls.call(b, *parts)
    if b.captured.ask(value, _must_stay_uncached, name):
        return _of_class(b, value, name)
    if isinstance(whole, type) and issubclass(whole, tuple) and name == "_make":
        return Method(b.captured.literal(objects.make), value)
    is_overridden = isinstance(whole, type | ModuleType) or b.captured.ask(value, _has_own, name)
    if isinstance(found, _METHODS) and not is_overridden:
        return Method(b.captured.derive((type(whole), name), lambda: found), value)
    b.unit.attributes_read.add((id(vars(whole) if isinstance(whole, ModuleType) else whole), name))
    part = folding.fold_part(b, getattr, value, b.captured.literal(name))
    if part is None:
        b.refuse(f"`.{name}` of {convert.describe(value)}, which changes as it is used")
    # An attribute of a class is data like any other, whatever led to the class.
    return b.captured.derive((part, "data"), lambda: part.held) if isinstance(whole, type) else part


def _field(b: Builder, value: Value, name: str) -> Value | None:
    if isinstance(value, Draft):
        return b.variables.get((value.frame, name))
    if convert.class_of(value) is slice and name in ("start", "stop", "step"):
        return getattr(value, name, None)
    kind = getattr(value, "kind", None)
    names = value.names if isinstance(value, Bundle) else kind.names if isinstance(kind, Record) else ()
    if name in names:
        field = (convert.fields(b, value) or [])[names.index(name)]
        objects.require_kept(b, convert.class_of(value), name, field)
        return containers.item_at(b, field, "0") if convert.class_of(field) is kinds.Box else field
    if name == "__dict__" and names:
        return Bundle([get_attribute(b, value, each) for each in names], objects.Keywords, names)
    if not isinstance(value, Runtime):
        return None
    if name in ("real", "imag") and kinds.is_number(value.kind):
        if kind is COMPLEX:
            return Runtime(FLOAT, [value.words[name == "imag"]])
        if not kinds.has_numpy(value.kind):
            return (
                operators.unary(b, "pos", value)
                if name == "real"
                else b.captured.literal(value.kind.cls(0).imag)
            )
        part = value if name == "real" else b.captured.literal(0)
        return numpy_numbers.cast(b, part, numpy_numbers.result_kind(b, _PARTS[name], value))
    if isinstance(kind, Array):
        return indexing.attribute(b, value, name)
    return None


def _of_member(b: Builder, member: Runtime, name: str) -> Value:
    cls = member.kind.cls
    if classes.is_cached(cls, name) and is_unasked():
        if any(hooks.awaits_caching(each, name) for each in b.captured.members[cls]):
            return _of_class(b, member, name)
    elif hooks.is_users(class_attribute(type(class_attribute(cls, name)), "__get__")):
        classes.require_plain_attribute(cls, name)
    b.unit.attributes_read.add((id(cls), name))
    try:
        column = b.captured.column(member.kind.cls, name)
    except Exception:
        b.refuse(f"`.{name}`, which not every {member.kind} has")
    return containers.item_at(b, places.live(b, column), member.word)


def set_attribute(b: Builder, whole: Value, name: str, value: Value, is_direct: bool = False) -> None:
    """`is_direct` stands for `object.__setattr__`, which a frozen dataclass does not stop."""
    convert.apply(b, lambda one: _set_attribute(b, one, name, value, is_direct), whole)


def _set_attribute(b: Builder, whole: Value, name: str, value: Value, is_direct: bool) -> None:
    cls = convert.class_of(whole)
    if hasattr(cls, "lives_in_call"):
        b.refuse(f"an assignment to `.{name}` of a library's {cls.__name__}; make a new one")
    found = classes.require_plain_attribute(cls, name)
    if cls.__setattr__ not in _PLAIN_SETTERS and not (is_direct and isinstance(whole, Draft | Known)):
        b.refuse(f"an assignment to `.{name}` of a {cls.__name__}; give it that value when it is made")
    if type(found) is property and not calls.is_foreign(found.fset):
        calls.call_ours(b, found.fset, whole, value)
        return
    if isinstance(whole, Draft):
        is_plain = cls.__dictoffset__ and not inspect.isdatadescriptor(found) and not name.endswith("__")
        if not (is_plain or classes.is_slot(cls, name)):
            b.refuse(f"an assignment to `.{name}`, for which a {cls.__name__} has no place")
        whole.frame.assign(b, name, convert.settle(b, value))
        return
    if isinstance(whole, Known) or isinstance(convert.kind_of(b, whole), Member):
        return places.assign_attribute(b, whole, name, value)
    names = getattr(convert.kind_of(b, whole), "names", ())
    if name not in names or issubclass(cls, tuple | range):
        b.refuse(f"an assignment to `.{name}` of a {cls.__name__}; give it that value when it is made")
    if objects.is_left_out(b, cls, name, value):
        return
    box = (convert.fields(b, whole) or [])[names.index(name)]
    objects.require_kept(b, cls, name, box)
    value = objects.as_kept(b, cls, name, value)
    if convert.class_of(box) is not kinds.Box:
        b.captured.box(cls, name)
    containers.put_at(b, containers.changeable(b, box, cls.__name__), "0", value)
