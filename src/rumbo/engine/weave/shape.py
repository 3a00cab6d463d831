"""What weaving a part depends on: the classes and constants that can be reached from it."""

from collections.abc import Hashable
from types import FunctionType
from typing import Any

from rumbo.engine.parts import Fixed, Operation, Part

_CONSTANT = Part, bool, Fixed, Operation
_VARIABLE = frozenset({int, float, list, dict, str, type(None), FunctionType})


def is_constant(value: Any) -> bool:
    if type(value) is tuple:
        return bool(value) and all(map(is_constant, value))
    return isinstance(value, _CONSTANT)


def survey(root: Part, typed: bool) -> tuple[list[Part], Hashable]:
    """The parts that `root` reaches, itself first, and a key that is equal wherever the weave is.

    `typed` adds the types of the variables, which compiled code depends on.
    """
    parts = [root]
    numbers = {id(root): 0}
    key: list[Any] = []
    for part in parts:
        fields = vars(part)
        key += type(part), *fields
        users = () if typed else part.users_fields
        for name, value in fields.items():
            cls = type(value)
            if name in users:
                key.append(None)
            elif cls is bool:  # the usual cases come first, since a short search pays for all of this
                key.append(value)
            elif cls in _VARIABLE or not is_constant(value):
                key.append((tuple(map(type, value)) if cls is tuple else cls) if typed else None)
            else:
                key.append(_constant(value, parts, numbers))
    return parts, tuple(key)


def _constant(value: Any, parts: list[Part], numbers: dict[int, int]) -> Any:
    if isinstance(value, Part):
        if id(value) not in numbers:
            numbers[id(value)] = len(parts)
            parts.append(value)
        return Part, numbers[id(value)]
    if type(value) is tuple:
        return tuple(_constant(item, parts, numbers) for item in value)
    return type(value), value
