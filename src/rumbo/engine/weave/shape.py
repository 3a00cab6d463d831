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
        key += type(part), tuple(fields)
        if typed:
            key += map(type, fields.values())
        for name, value in fields.items():
            cls = type(value)
            if cls in _VARIABLE:  # The usual cases come first, since a short search pays for all of this.
                continue
            if not typed and name in part.users_fields:
                continue
            if cls is bool:
                key += name, value
            elif isinstance(value, Part):
                number = numbers.setdefault(id(value), len(parts))
                if number == len(parts):
                    parts.append(value)
                key += name, Part, number
            elif is_constant(value):
                key += name, _constant(value, parts, numbers)
            elif typed and cls is tuple:
                key.append(tuple(map(type, value)))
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
