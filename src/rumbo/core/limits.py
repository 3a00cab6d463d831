"""The limits on one run of any search."""

import math
from dataclasses import dataclass
from numbers import Number
from typing import Any

from rumbo.core.errors import ProblemError, brief


def checked_limit(name: str, value: Any, whole: bool = False) -> Any:
    """The limit as a plain number, or None if there is none."""
    if value is None or value == math.inf:
        return None
    number: Any = value
    if isinstance(value, bool | complex) or not isinstance(value, Number) or value != value or number < 0:
        raise ProblemError(f"{name} must be a number, zero or more, or None for no limit; not {brief(value)}")
    return int(number) if whole else number.item() if hasattr(number, "item") else number


@dataclass
class Limits:
    max_expansions: int | None = None
    max_seconds: float | None = None
    max_memory: int | None = None
    """Bytes that the process may grow by. None is most of what it can still have."""

    def __post_init__(self) -> None:
        self.max_expansions = checked_limit("max_expansions", self.max_expansions, whole=True)
        self.max_seconds = checked_limit("max_seconds", self.max_seconds)
        self.max_memory = checked_limit("max_memory", self.max_memory, whole=True)
