"""The classes and protocols whose meaning the lowering models. An object of any other class is refused.

Python calls special methods and descriptors without being asked to, so code that only looks at the source
would miss them. Each is therefore either listed here, or a reason to refuse the class.
"""

import abc
import dataclasses
import enum
import functools
import sys
import types
import typing
from collections import namedtuple
from collections.abc import Iterator
from typing import Any

from rumbo.lowering.model import kinds
from rumbo.lowering.model.kinds import Real, Unrepresentable

ABSENT = object()
CONTAINERS = (
    tuple,
    bytes,
    kinds.Box,
    types.MappingProxyType,
    *kinds.LISTS,
    *kinds.SETS,
    *kinds.DICTS,
    *kinds.VIEWS,
)
_EXTENSIBLE = (str, dict, list, set, frozenset)  # a subclass that only adds to one of these is taken for it
_IMMUTABLE_TYPE, _HEAP_TYPE = 1 << 8, 1 << 9  # a class written in Python has only the second flag


def _special(names: str) -> frozenset[str]:
    return frozenset(f"__{name}__" for name in names.split())


_ARITHMETIC = "add sub mul truediv floordiv mod pow lshift rshift and or xor matmul"
# The lowering calls these wherever Python would.
_MODELLED = _special(
    "eq ne lt le gt ge hash bool len iter contains getitem setitem delitem call neg pos invert abs copy deepcopy "
    + " ".join(f"{name} r{name} i{name}" for name in _ARITHMETIC.split())
)
# These are only called by what is refused, or looked at, where it is used.
_PASSIVE = _special(
    "int float complex index round floor ceil trunc divmod rdivmod bytes next reversed length_hint missing "
    "enter exit setattr delattr dir sizeof array fspath reduce reduce_ex getstate setstate getnewargs replace"
)
# These make a class or an object, or describe one.
_DECLARING = _special(
    "new init post_init init_subclass subclasshook class_getitem set_name prepare repr str format "
    "annotate annotate_func new_member"
)
_TUPLE_FIELD = type(vars(namedtuple("Row", "item"))["item"])
_DESCRIPTORS = (
    types.FunctionType, staticmethod, classmethod, property, functools.cached_property, type(functools.cache(len)),
    types.MethodDescriptorType, types.WrapperDescriptorType, types.ClassMethodDescriptorType, types.MethodType,
    types.MemberDescriptorType, types.GetSetDescriptorType, enum.property, _TUPLE_FIELD,
)  # fmt: skip
_METACLASSES = (type, abc.ABCMeta, enum.EnumType, type(typing.Protocol))
_ENUM_BASES = (int, float, str, tuple)
_LIBRARIES = sys.stdlib_module_names - {"enum"} | {"numpy", "scipy", "pandas", "networkx"}


def numpy_scalar(cls: Any) -> Real:
    described = sys.modules["numpy"].dtype(cls)
    is_modelled = described.kind in "biu" or (described.kind == "f" and described.itemsize in (4, 8))
    if not is_modelled or cls is not described.type:
        raise Unrepresentable(f"NumPy's {cls.__name__}; use integers, floats, or a list made by .tolist()")
    return kinds.real_of(cls)


def is_plain_class(cls: type) -> bool:
    return cls is types.SimpleNamespace or all(map(is_written_in_python, cls.__mro__[:-1]))


def is_written_in_python(cls: type) -> bool:
    return cls.__flags__ & (_IMMUTABLE_TYPE | _HEAP_TYPE) == _HEAP_TYPE and cls.__module__ != "_random"


def class_attribute(cls: type, name: str) -> Any:
    """What the class or a base of it holds under this name, without running any descriptor."""
    return next((vars(base)[name] for base in cls.__mro__ if name in vars(base)), ABSENT)


def _added(cls: type) -> Iterator[tuple[str, Any]]:
    """All that the class takes from classes written in Python."""
    names = {name: None for base in filter(is_written_in_python, cls.__mro__) for name in vars(base)}
    for name in names:
        owner = next(base for base in cls.__mro__ if name in vars(base))
        if is_written_in_python(owner):
            yield name, vars(owner)[name]


def _is_hook(name: str, value: Any) -> bool:
    """Whether it is a special method, and not data such as `__doc__` or `__slots__`."""
    is_code = callable(value) or isinstance(value, staticmethod | classmethod | property)
    is_special = name.startswith("__") and name.endswith("__")
    return is_special and name not in _DECLARING and (is_code or name in _MODELLED)


def require_modelled(cls: Any) -> None:
    """Refuse a class of records, or of numbered objects, that has a meaning of its own for something."""
    require_plain_metaclass(cls)
    for name, value in _added(cls):
        hides_field = issubclass(cls, tuple) and name in field_names(cls) and type(value) is not _TUPLE_FIELD
        if hides_field or (_is_hook(name, value) and not _is_modelled(cls, name, value)):
            raise Unrepresentable(
                f"an object of class {cls.__name__}, which has its own `{name}`; use plain attributes and methods"
            )


def _is_modelled(cls: type, name: str, method: Any) -> bool:
    if name not in _MODELLED:
        return name in _PASSIVE
    if issubclass(cls, tuple) and name in _special("len iter getitem"):  # its items are read without them
        return False
    if isinstance(method, types.FunctionType):
        # Another library's operator is refused where it is called, but these have a default that would be used.
        module = method.__globals__.get("__name__", "").partition(".")[0]
        is_generated = method.__code__.co_qualname.startswith("__create_fn__")
        return is_generated or module not in _LIBRARIES or name not in _special("eq ne bool")
    is_inherited = any(
        vars(base).get(name) is method for base in cls.__mro__ if not is_written_in_python(base)
    )
    return is_inherited or (name == "__hash__" and method is None)


def require_plain_metaclass(cls: type) -> None:
    for base in type.mro(type(cls))[:-1]:
        hooks = [
            name for name, value in vars(base).items() if _is_hook(name, value) or hasattr(value, "__set__")
        ]
        if base not in _METACLASSES and set(hooks) - {"__dict__", "__weakref__"}:
            raise Unrepresentable(
                f"the class {cls.__name__}, whose metaclass has its own `{hooks[0]}`; use a plain class"
            )


def require_plain_attribute(cls: type, name: str) -> Any:
    """The attribute of the class, unless it is a descriptor of an unknown sort."""
    found = class_attribute(cls, name)
    is_descriptor = any(hasattr(type(found), method) for method in ("__get__", "__set__"))
    if is_descriptor and type(found) not in _DESCRIPTORS:
        raise Unrepresentable(f"`{cls.__name__}.{name}`, which is a {type(found).__name__}; use a property")
    return found


def require_plain_enum(cls: Any) -> None:
    """A member that is also a number, a string or a tuple is compiled as its value, so the two must agree."""
    require_modelled(cls)
    base = cls._member_type_
    if base is not object and not (
        issubclass(base, _ENUM_BASES) and all(base.__eq__(member, member._value_) is True for member in cls)
    ):
        raise Unrepresentable(
            f"the enum {cls.__name__}, which extends {base.__name__} in a way of its own; use its members' values"
        )


def extended_type(cls: type) -> type | None:
    """The built-in string or container that this subclass only adds to. One that changes it is refused."""
    base = next((base for base in _EXTENSIBLE if issubclass(cls, base)), None)
    if base is None:
        return None
    require_plain_metaclass(cls)
    changes = [
        f"has its own `{name}`"
        for name, value in _added(cls)
        if _is_hook(name, value) or (hasattr(base, name) and not name.startswith("__"))
    ]
    changes += [
        f"is also a {other.__name__}"
        for other in cls.__mro__[:-1]
        if other is not base and not is_written_in_python(other)
    ]
    if changes:
        raise Unrepresentable(
            f"an object of class {cls.__name__}, a {base.__name__} that {changes[0]}; use a plain {base.__name__}"
        )
    return base


@functools.cache
def field_names(cls: Any) -> tuple[str, ...]:
    if cls is range:
        return "start", "stop", "step"
    if dataclasses.is_dataclass(cls):
        return tuple(field.name for field in dataclasses.fields(cls))
    return tuple(getattr(cls, "_fields", ())) if issubclass(cls, tuple) else ()


def compared_fields(cls: Any, method: str = "__eq__") -> tuple[str, ...]:
    """The fields that a dataclass's method compares. An inherited one knows only those of its own class."""
    owner = next(base for base in cls.__mro__ if method in vars(base))
    fields = dataclasses.fields(owner) if dataclasses.is_dataclass(owner) else ()
    return tuple(field.name for field in fields if field.compare)


def instance_dict(value: Any) -> Any:
    """The object's `__dict__`, if it has one, without running any hook of its class."""
    try:
        return object.__getattribute__(value, "__dict__")
    except AttributeError:
        return {}


def attribute_names(value: Any) -> tuple[str, ...]:
    """The attributes that the object itself holds."""
    cls = type(value)
    slots = [
        name
        for base in cls.__mro__
        if "__slots__" in vars(base)
        for name in vars(base)
        if is_slot(cls, name) and _is_filled(value, name)
    ]
    return tuple(sorted({*instance_dict(value), *slots}))


def _is_filled(value: Any, slot: str) -> bool:
    try:
        object.__getattribute__(value, slot)
    except AttributeError:
        return False
    return True


def record_names(value: Any) -> tuple[str, ...]:
    """The fields of the object as a record: those that its class declares, and then any others that it has."""
    cls: Any = type(value)
    declared = field_names(cls)
    if cls in (tuple, range):
        return declared
    others = (name for name in attribute_names(value) if name not in declared and name != "__orig_class__")
    return *declared, *(name for name in others if not is_cached(cls, name))


def is_slot(cls: type, name: str) -> bool:
    found = class_attribute(cls, name)
    return type(found) is types.MemberDescriptorType and is_written_in_python(found.__objclass__)


def is_cached(cls: type, name: str) -> bool:
    return type(class_attribute(cls, name)) is functools.cached_property
