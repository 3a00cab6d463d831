"""The numbers that a user's functions give, checked and made plain."""

import math
from collections.abc import Callable
from numbers import Number, Real
from typing import Any

from rumbo.core.errors import ProblemError, brief
from rumbo.core.totals import spread

ROUNDING = 1e-12  # floats whose relative difference is smaller count as equal
# Compiled code may hold integers as floats. Two below the first limit add up exactly. Below the second,
# `ROUNDING` also never takes two different sums for equal.
EXACT_AS_FLOAT = 1 << 52
DISTINCT_AS_FLOAT = 1 << 38
# The full checks take 2 µs, so each of NumPy's scalar types is added here when it is first met.
CONVERTERS: dict[type, Any] = {int: int, float: float, bool: int}


def plain_number(value: Any, what: Callable[[], str]) -> Any:
    """An int, a float or a Fraction. NumPy's sums wrap, and a Decimal cannot be added to a float."""
    if (convert := CONVERTERS.get(type(value))) and (plain := convert(value)) == plain:
        return plain
    if type(value).__module__ == "numpy" and getattr(value, "size", 0) == 1:
        given, value = value, value.item()
        if not hasattr(given, "__len__") and given.dtype.kind in "biuf" and type(value) in CONVERTERS:
            CONVERTERS[type(given)] = CONVERTERS[type(value)]
    if not isinstance(value, Number) or isinstance(value, complex):
        raise ProblemError(f"{what()} is {brief(value)}, which is not a number")
    number: Any = value
    if not isinstance(value, Real):
        from fractions import Fraction

        number = Fraction(number) if number.is_finite() else math.nan if number.is_nan() else float(number)
    if number != number:
        raise ProblemError(f"{what()} is NaN; give a number, or inf for what cannot be done")
    return int(number) if isinstance(number, int) else number


def padded(number: Any) -> Any:
    """The highest sum that still counts as equal to `number`, allowing for the rounding of floats."""
    return number + abs(number) * ROUNDING if isinstance(number, float) and math.isfinite(number) else number


def exceeds(a: Any, b: Any) -> bool:
    """Whether `a` is more than `b`, by more than the rounding of floats."""
    if not a > b:
        return False
    if isinstance(a, tuple) or isinstance(b, tuple):  # The first items that differ by more than that decide.
        width = len(a if isinstance(a, tuple) else b)
        pairs = zip(spread(a, width), spread(b, width), strict=True)
        return next((x > y for x, y in pairs if exceeds(x, y) or exceeds(y, x)), False)
    return not (isinstance(a, float) or isinstance(b, float)) or bool(a > padded(float(b)))
