"""Users' values as the plain data that JSON can hold."""

import math
from collections.abc import Mapping, Set
from dataclasses import fields, is_dataclass
from enum import Enum
from numbers import Number
from typing import Any


def plain(value: Any) -> Any:
    """Lists, dicts, strings, finite numbers and None. Infinity becomes None, and a strange object its text."""
    if isinstance(value, Enum):
        return value.name
    if value is None or isinstance(value, str | int):
        return value
    if isinstance(value, list | tuple):
        return [plain(item) for item in value]
    if isinstance(value, Set):
        return [plain(item) for item in sorted(value, key=repr)]
    if isinstance(value, Mapping):
        return {str(name): plain(item) for name, item in value.items()}
    if is_dataclass(value):
        return {field.name: plain(getattr(value, field.name)) for field in fields(value)}
    if hasattr(value, "tolist"):
        return plain(value.tolist())
    if isinstance(value, Number) and not isinstance(value, complex):
        real = float(value)  # type: ignore[arg-type]
        return real if math.isfinite(real) else None
    return str(value)
