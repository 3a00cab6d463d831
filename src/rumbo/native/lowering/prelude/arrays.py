"""NumPy's functions and operators, on numbers and on arrays of one dimension. It is loaded only if NumPy is."""

import math
import operator
from typing import Any

import numpy as np

from rumbo.native.lowering import primitives as low
from rumbo.native.lowering.registry import REPLACEMENTS, replaces, shared

LANES, BLOCK = 8, 128  # NumPy adds up a block of floats in lanes, and halves anything longer
FUSES = bool(np.dot([1.0, 1 + 2.0**-30], [-1.0, 1 + 2.0**-30]) != 2.0**-29)  # whether products are unrounded
_SEQUENCES = (np.ndarray, tuple, list, range)


@replaces(np.array, np.asarray, np.ndarray.copy)
def _array(items: Any) -> Any:
    return low.as_array(list(items), np.ndarray, np.bool_)


def gathered(whole: Any, before: Any, picks: Any, after: Any) -> Any:
    def item(at: Any) -> Any:
        if isinstance(at, (bool, np.bool_)):
            low.refuse("an array that is indexed by a mask; use a comprehension with `if`")
        return whole[(*before, at, *after)]

    return _array(map(item, picks))


def _of_each(function: Any) -> Any:
    def spread(items: Any) -> Any:
        return _array(map(function, items)) if isinstance(items, _SEQUENCES) else function(items)

    return spread


def _of_pairs(function: Any, reflected: bool = False) -> Any:
    def spread(first: Any, second: Any) -> Any:
        left, right = (second, first) if reflected else (first, second)
        if not isinstance(left, _SEQUENCES):
            return (
                _array(function(left, y) for y in right)
                if isinstance(right, _SEQUENCES)
                else function(left, right)
            )
        if not isinstance(right, _SEQUENCES):
            return _array(function(x, right) for x in left)
        if len(left) != len(right):
            low.fail("arrays of different lengths are not broadcast; take the one item out")
        return _array(function(left[at], right[at]) for at in range(len(left)))

    return spread


def _power(base: Any, exponent: Any) -> Any:
    if low.is_integer(base) and low.is_integer(exponent):
        return base**exponent
    if exponent != 2 and exponent != 0.5:
        low.fail("an array of floats is compiled to the powers 2 and 0.5 only; loop over its items")
    return 1.0 * base * base if exponent == 2 else math.sqrt(base)


def _hypot(x: Any, y: Any) -> Any:
    return low.raw_float("math.hypot({}, {})", float(x), float(y))


for _name in "add sub mul truediv floordiv mod and or xor pow eq ne lt le gt ge".split():  # noqa: SIM905
    _operation = _power if _name == "pow" else getattr(operator, f"__{_name}__")
    REPLACEMENTS[getattr(np.ndarray, f"__{_name}__")] = _of_pairs(_operation)
    if _reflected := getattr(np.ndarray, f"__r{_name}__", None):
        REPLACEMENTS[_reflected] = _of_pairs(_operation, reflected=True)
for _theirs, _ours in {
    np.add: operator.add, np.subtract: operator.sub, np.multiply: operator.mul, np.minimum: min, np.maximum: max,
    np.hypot: _hypot,
}.items():  # fmt: skip
    REPLACEMENTS[_theirs] = _of_pairs(_ours)
for _single, _plain in {
    np.absolute: abs, np.ndarray.__abs__: abs, np.ndarray.__neg__: operator.neg, np.int64: int, np.float64: float,
    np.sqrt: math.sqrt, np.isnan: math.isnan, np.isinf: math.isinf, np.isfinite: math.isfinite,
    np.sign: lambda x: (x > 0) - (x < 0) + 0 * x,
    np.square: lambda x: x * x,
    np.floor: lambda x: x // 1,
    np.ceil: lambda x: -(-x // 1),
}.items():  # fmt: skip
    REPLACEMENTS[_single] = _of_each(_plain)


@replaces(np.clip)
def _clip(number: Any, lowest: Any, highest: Any) -> Any:
    return np.minimum(np.maximum(number, lowest), highest)


@replaces(np.ndarray.item)
def _item(value: Any, *index: Any) -> Any:
    number = value[index] if index else value
    return low.as_int(number) if low.is_integer(number) else low.as_float(number)


@replaces(np.ndarray.tolist)
def _to_list(row: Any) -> Any:
    return [_item(number) for number in row]


@replaces(np.sum, np.ndarray.sum)
def _total(items: Any) -> Any:
    row = _array(items)
    return sum(map(low.as_int, row)) if low.holds_integers(row) else _total_of_floats(row)


@shared
def _total_of_floats(row: Any) -> Any:
    """In NumPy's order, on which the last bits depend."""
    if len(row) > BLOCK:
        low.fail("the sum of an array of floats is compiled for up to 128; use the built-in `sum`")
    whole, total = len(row) - len(row) % LANES, 0.0
    if whole:
        lanes = [row[at] for at in range(LANES)]
        for at in range(LANES, whole):
            lanes[at % LANES] += row[at]
        total = (lanes[0] + lanes[1] + (lanes[2] + lanes[3])) + (lanes[4] + lanes[5] + (lanes[6] + lanes[7]))
    for at in range(whole, len(row)):
        total += row[at]
    return total


@replaces(np.mean, np.ndarray.mean)
def _mean(items: Any) -> Any:
    return _total(items) / len(items)


@replaces(np.dot, np.ndarray.dot, np.ndarray.__matmul__)
def _dot(first: Any, second: Any) -> Any:
    left, right = _array(first), _array(second)
    if low.holds_integers(left, right):
        return sum(x * y for x, y in zip(left, right, strict=True))
    total = 0.0
    for x, y in zip(map(float, left), map(float, right), strict=True):
        total = low.raw_float("fused({}, {}, {})", x, y, total) if FUSES else x * y + total
    return total


@replaces(np.linalg.norm)
def _norm(items: Any, ord: Any = 2) -> Any:
    row = _array(map(float, items))
    if ord not in (1, 2, math.inf):
        low.fail("a norm is compiled for ord=1, 2 and inf")
    return math.sqrt(_dot(row, row)) if ord == 2 else _total(abs(row)) if ord == 1 else max(abs(row))


def _ordered(items: Any) -> Any:
    for number in _array(items):
        if number != number:
            low.fail("NumPy's minimum and maximum are not compiled for NaN; use math.inf")
        yield number


for _name, _reduction in {
    "min": lambda row: min(_ordered(row)),
    "max": lambda row: max(_ordered(row)),
    "argmin": lambda row: min(enumerate(_ordered(row)), key=lambda pair: pair[1])[0],
    "argmax": lambda row: max(enumerate(_ordered(row)), key=lambda pair: pair[1])[0],
    "any": lambda row: any(_array(row)),
    "all": lambda row: all(_array(row)),
}.items():
    replaces(getattr(np, _name), getattr(np.ndarray, _name))(_reduction)


@replaces(np.count_nonzero)
def _count_nonzero(items: Any) -> Any:
    return sum(map(bool, _array(items)))


@replaces(np.flatnonzero)
def _places(items: Any) -> Any:
    return _array(at for at, number in enumerate(_array(items)) if number)


@replaces(np.nonzero, np.where, np.ndarray.nonzero)
def _nonzero(items: Any) -> Any:
    return (_places(items),)


@replaces(np.array_equal)
def _same(first: Any, second: Any) -> Any:
    return list(_array(first)) == list(_array(second))
