"""Whether two objects hold the same, without asking any `__eq__` of the user's."""

from collections import deque
from typing import Any

from rumbo.lowering.model import classes


def is_alike(one: Any, other: Any) -> bool:
    if one is other:
        return True
    cls = type(one)
    if cls is not type(other):
        return False
    if issubclass(cls, dict):
        return is_alike(list(dict.items(one)), list(dict.items(other)))
    if issubclass(cls, list | tuple | deque):
        return len(one) == len(other) and all(map(is_alike, one, other))
    if classes.is_plain_class(cls):
        return cls is object or is_alike(object.__getstate__(one), object.__getstate__(other))
    if cls.__name__ == "ndarray":
        return bool(one.shape == other.shape and one.tobytes() == other.tobytes())
    return cls.__eq__ is object.__eq__ or bool(one == other) or bool(one != one and other != other)
