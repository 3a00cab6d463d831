"""What weaving a part depends on: the classes and constants that can be reached from it."""

from collections.abc import Hashable
from typing import Any

from rumbo.core.parts import Fixed, Operation, Part


def is_constant(value: Any) -> bool:
    if type(value) is tuple:
        return bool(value) and all(map(is_constant, value))
    return isinstance(value, Part | bool | Fixed | Operation)


def survey(root: Part, typed: bool) -> tuple[list[Part], Hashable]:
    """The parts that `root` reaches, itself first, and a key that is equal wherever the weave is.

    `typed` adds the types of the variables, which compiled code depends on.
    """
    parts = [root]
    numbers = {id(root): 0}
    key: list[Any] = []
    for part in parts:
        key.append(type(part))
        for name, value in vars(part).items():
            if is_constant(value):
                key.append((name, _constant(value, parts, numbers)))
            elif typed:
                key.append((name, tuple(map(type, value)) if type(value) is tuple else type(value)))
            else:
                key.append(name)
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
