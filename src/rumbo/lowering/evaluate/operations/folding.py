"""Operations on values that are all known are done now, by Python."""

import math
from collections import deque
from collections.abc import Callable, Iterator
from typing import Any

from rumbo.lowering.emit import convert
from rumbo.lowering.emit.builder import Builder
from rumbo.lowering.model.values import Known, Value

_CHANGEABLE = (list, set, dict, deque, bytearray, Iterator)


def fold(b: Builder, operation: Callable[..., Any], /, *operands: Value, **keywords: Value) -> Any:
    """The result, unless it is an object that each call would make anew and might change."""
    if any(callable(getattr(value, "value", None)) for value in keywords.values()):
        return None
    result = fold_part(b, operation, *operands, **keywords)
    if result is not None and type(result.held) is float and b.captured.ask(result, math.isnan):
        # Each call makes a new NaN, which a container does not take for the one that it holds.
        return convert.in_words(b, result)
    return None if result is None or _is_changeable(result.held) else result


def fold_part(b: Builder, operation: Callable[..., Any], /, *operands: Any, **keywords: Any) -> Known | None:
    """For an operation that gives a part of its operand."""
    given = (*operands, *keywords.values())
    if not all(isinstance(value, Known) and not isinstance(value.held, Iterator) for value in given):
        return None
    if any(getattr(type(value.held), "lives_in_frame", False) for value in given):
        return None  # Python cannot call a function that is defined inside lowered code.

    now = b.captured.readings.counterpart

    def compute() -> Any:
        # A literal may be a function of the first lowering, which no reading has brought up to date.
        values = [now(each.held) if each.literal else each.held for each in operands]
        return operation(*values, **{name: each.held for name, each in keywords.items()})

    try:
        return b.captured.derive(
            (operation, *given, *keywords), compute, all(value.literal for value in given)
        )
    except Exception as error:
        b.throw(type(error))


def _is_changeable(value: Any) -> bool:
    return isinstance(value, _CHANGEABLE)
