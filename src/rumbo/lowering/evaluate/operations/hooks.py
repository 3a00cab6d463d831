"""Whether Python would run any of the user's code to do an operation on some objects.

Such an operation is never done while compiling, since the user's code might count, print or draw random numbers.
It is lowered like any other call. Nothing here runs a descriptor or a special method of the user's.
"""

from collections import defaultdict, deque
from collections.abc import Callable, Collection, Iterable
from functools import cache, cached_property
from itertools import chain
from types import FunctionType, MappingProxyType, ModuleType
from typing import Any

from rumbo.lowering.evaluate.syntax import calls
from rumbo.lowering.model import classes, kinds
from rumbo.lowering.model.classes import ABSENT, class_attribute, instance_dict

TEXT = frozenset({"__repr__", "__str__", "__format__"})
_NEVER_CALLED = frozenset(
    {"__init__", "__new__", "__post_init__", "__init_subclass__", "__set_name__", "__call__"}
)
_CACHED: Any = type(cache(len))
_HOLDERS = (tuple, list, set, frozenset, deque, kinds.KEYS, kinds.VALUES, kinds.ITEMS)


def is_users(attribute: Any) -> bool:
    """Whether this attribute of a class is a function of the user's, or wraps one."""
    for wrapper, name in (
        (staticmethod, "__func__"),
        (classmethod, "__func__"),
        (property, "fget"),
        (cached_property, "func"),
    ):
        if issubclass(type(attribute), wrapper):
            attribute = getattr(attribute, name)
    if type(attribute) is _CACHED:
        attribute = attribute.__wrapped__
    return type(attribute) is FunctionType and not calls.is_foreign(attribute)


def special_methods(cls: type) -> set[str]:
    """Those that the user wrote for the class."""
    return {
        name
        for base in cls.__mro__
        if classes.is_written_in_python(base)
        for name, attribute in vars(base).items()
        if name.startswith("__") and name not in _NEVER_CALLED and is_users(attribute)
    }


def any_within(values: Collection[Any], chosen: Callable[[set[str]], Collection[str]] = set) -> bool:
    """Whether any of these, or anything that they hold, is a defaultdict or has a `chosen` special method."""
    seen: dict[int, Any] = {}
    while values:
        inside: list[Any] = []
        for cls in set(map(type, values)):
            if chosen(special_methods(cls)) or issubclass(cls, defaultdict):
                return True
            if issubclass(cls, (*_HOLDERS, dict, MappingProxyType)) or classes.is_plain_class(cls):
                new = {id(each): each for each in values if type(each) is cls and id(each) not in seen}
                seen |= new
                inside += chain.from_iterable(map(_contents, new.values()))
        values = inside
    return False


def _contents(value: Any) -> Iterable[Any]:
    cls = type(value)
    if issubclass(cls, dict | MappingProxyType):
        return chain(value.keys(), value.values())
    if issubclass(cls, _HOLDERS):
        return iter(value)
    if cls.__eq__ is object.__eq__ and cls.__repr__ is object.__repr__:
        return ()  # Nothing looks inside it.
    return [object.__getattribute__(value, name) for name in classes.attribute_names(value)]


def getter_of(whole: Any, name: str) -> tuple[Any, ...] | None:
    """The function of the user's that Python calls to read this attribute, and then its arguments."""
    cls = type(whole)
    found, is_class = class_attribute(cls, name), issubclass(cls, type)
    own = class_attribute(whole, name) if is_class else instance_dict(whole).get(name, ABSENT)
    if own is ABSENT or class_attribute(type(found), "__set__") is not ABSENT:
        if is_users(get := class_attribute(type(found), "__get__")):
            return get, found, whole, cls
        if issubclass(type(found), property) and is_users(found):
            return found.fget, whole
    if is_class and is_users(get := class_attribute(type(own), "__get__")):
        return get, own, None, whole
    is_missing = found is ABSENT or (
        classes.is_slot(cls, name) and name not in classes.attribute_names(whole)
    )
    if own is ABSENT and is_missing:
        if is_users(hook := class_attribute(cls, "__getattr__")):
            return hook, whole, name
        if issubclass(cls, ModuleType) and is_users(hook := vars(whole).get("__getattr__")):
            return hook, name
    return None


def awaits_caching(whole: Any, name: str) -> bool:
    """Whether the attribute is a `cached_property` of the user's that nothing has read yet."""
    found = class_attribute(type(whole), name)
    return issubclass(type(found), cached_property) and is_users(found) and name not in instance_dict(whole)
