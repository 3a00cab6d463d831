"""NumPy's functions and operators, on numbers and on arrays of one dimension. It is loaded only if NumPy is."""

import math
import operator
from typing import Any

import numpy as np

from rumbo.lowering import primitives as low
from rumbo.lowering.evaluate.operations import numpy_rows as rows
from rumbo.lowering.registry import REPLACEMENTS, replaces, shared

LANES, BLOCK = 8, 128  # NumPy adds up a block of floats in lanes, and halves anything longer
EXACT = 2.0**53
_SEQUENCES = (np.ndarray, tuple, list, range)
_CLASSES = "bool_ int8 int16 int32 int64 uint8 uint16 uint32 float32 float64"


@replaces(np.ndarray.copy)
def _row(items: Any) -> Any:
    return rows.as_array(list(items))


@replaces(np.array, np.asarray)
def _array(items: Any) -> Any:
    if not isinstance(items, _SEQUENCES):
        low.refuse("this use of NumPy, which takes only lists, tuples and rows for arrays; make a list of it")
    return _row(items)


def _as_row(items: Any) -> Any:
    return items if isinstance(items, np.ndarray) else _array(items)


def gathered(whole: Any, before: Any, picks: Any, after: Any) -> Any:
    if not isinstance(picks, range):
        picks = _as_row(picks)
        if isinstance(rows.example(picks), bool):
            if len(picks) != whole.shape[len(before)]:
                low.fail("a mask must be as long as the row that it picks from")
            picks = _places(picks)
    return _row(whole[(*before, at, *after)] for at in picks)


def _of_each(function: Any) -> Any:
    def spread(items: Any) -> Any:
        return _row(map(function, _as_row(items))) if isinstance(items, _SEQUENCES) else function(items)

    return lambda items: low.each_case(spread, items)


def _of_pairs(function: Any, reflected: bool = False) -> Any:
    def spread(left: Any, right: Any) -> Any:
        if not isinstance(left, _SEQUENCES):
            if not isinstance(right, _SEQUENCES):
                return function(left, right)
            return _row(function(left, y) for y in _as_row(right))
        if not isinstance(right, _SEQUENCES):
            return _row(function(x, right) for x in _as_row(left))
        left, right = _as_row(left), _as_row(right)
        if len(left) != len(right):
            low.fail("arrays of different lengths are not broadcast; take the one item out")
        return _row(function(left[at], right[at]) for at in range(len(left)))

    return lambda x, y: low.each_case(spread, y, x) if reflected else low.each_case(spread, x, y)


def _unary(theirs: Any, ours: Any) -> Any:
    """Ours works on the number in the class that NumPy's own function gives."""
    return _of_each(lambda x: low.cast(ours(low.cast(x, theirs, x)), theirs, x))


def _binary(theirs: Any, ours: Any) -> Any:
    def function(x: Any, y: Any) -> Any:
        return low.cast(ours(low.cast(x, theirs, x, y), low.cast(y, theirs, x, y)), theirs, x, y)

    return _of_pairs(function)


def _power(base: Any, exponent: Any) -> Any:
    if low.is_integer(base, exponent):
        if isinstance(base, bool):
            low.refuse("a power of a mask; multiply it by 1 first")
        return base**exponent
    if exponent != 2 and exponent != 0.5:
        low.fail("an array of floats is compiled to the powers 2 and 0.5 only; loop over its items")
    number = low.cast(base, np.power, base, exponent)
    if exponent == 0.5 and not number > 0.0 and math.isinf(number):
        low.fail("the power 0.5 of -inf depends on NumPy's version; use numpy.sqrt")
    return number * number if exponent == 2 else low.cast(_root(number), abs, number)


def _root(x: Any) -> Any:
    return low.raw_float("math.sqrt({})", x)


def _floor(x: Any) -> Any:
    if low.is_integer(x):
        return x
    return float(x) // 1.0 if math.isfinite(x) else float(x)


def _unless_tied_zeros(chosen: Any, other: Any) -> Any:
    are_zeros = rows.signs_of_zero_matter() and not low.is_integer(chosen) and chosen == other == 0.0
    if are_zeros and math.copysign(1.0, chosen) != math.copysign(1.0, other):
        low.fail("NumPy's choice between 0.0 and -0.0 depends on the processor; use min() or max()")
    return chosen


def _converter(cls: Any) -> Any:
    plain = bool if cls is np.bool_ else float if issubclass(cls, np.floating) else int
    return _of_each(lambda x: low.cast(plain(x), cls, 1))


for _name in "add sub mul truediv floordiv mod lshift rshift and or xor pow eq ne lt le gt ge".split():  # noqa: SIM905
    _operation = _power if _name == "pow" else getattr(operator, f"__{_name}__")
    REPLACEMENTS[getattr(np.ndarray, f"__{_name}__")] = _of_pairs(_operation)
    if _reflected := getattr(np.ndarray, f"__r{_name}__", None):
        REPLACEMENTS[_reflected] = _of_pairs(_operation, reflected=True)
for _theirs, _ours in {
    np.add: operator.add, np.subtract: operator.sub, np.multiply: operator.mul,
    np.minimum: lambda x, y: x if x < y or x != x else _unless_tied_zeros(y, x),
    np.maximum: lambda x, y: x if x > y or x != x else _unless_tied_zeros(y, x),
    np.hypot: lambda x, y: low.raw_float("math.hypot({}, {})", x, y),
}.items():  # fmt: skip
    REPLACEMENTS[_theirs] = _binary(_theirs, _ours)
for _single, _plain in {
    np.absolute: abs, np.negative: operator.neg, np.invert: operator.invert, np.sqrt: _root, np.floor: _floor,
    np.ceil: lambda x: x if low.is_integer(x) else -_floor(-x),
    np.sign: lambda x: x if x != x else low.cast((x > 0) - (x < 0), abs, x),
    np.square: lambda x: x * x,
}.items():  # fmt: skip
    REPLACEMENTS[_single] = _unary(_single, _plain)
for _name, _single in {"abs": np.absolute, "neg": np.negative, "invert": np.invert}.items():
    REPLACEMENTS[getattr(np.ndarray, f"__{_name}__")] = REPLACEMENTS[_single]
for _name in _CLASSES.split():
    REPLACEMENTS[getattr(np, _name)] = _converter(getattr(np, _name))
REPLACEMENTS[np.isnan] = _of_each(lambda x: np.bool_(math.isnan(x)))
REPLACEMENTS[np.isinf] = _of_each(lambda x: np.bool_(math.isinf(x)))
REPLACEMENTS[np.isfinite] = _of_each(lambda x: np.bool_(math.isfinite(x)))
REPLACEMENTS[np.logical_not] = _of_each(lambda x: ~np.bool_(x))
REPLACEMENTS[np.logical_and] = _of_pairs(lambda x, y: np.bool_(x) & np.bool_(y))
REPLACEMENTS[np.logical_or] = _of_pairs(lambda x, y: np.bool_(x) | np.bool_(y))
REPLACEMENTS[np.float64.is_integer] = REPLACEMENTS[np.float32.is_integer] = lambda x: float(x).is_integer()


@replaces(np.clip)
def _clip(numbers: Any, lowest: Any, highest: Any) -> Any:
    # Python's own number is given a class by itself first, not by the bounds.
    given = numbers if isinstance(numbers, _SEQUENCES) else np.maximum(numbers, numbers)
    return np.minimum(np.maximum(given, lowest), highest)


def _plain_number(number: Any) -> Any:
    if not low.is_real(number):
        return number
    return (
        bool(number) if isinstance(number, bool) else int(number) if low.is_integer(number) else float(number)
    )


@replaces(np.ndarray.item, np.generic.item)
def _item(value: Any, *index: Any) -> Any:
    return _to_item(value[index] if index else value)


def _to_item(number: Any) -> Any:
    if isinstance(number, np.ndarray):
        low.refuse("this use of NumPy, which is compiled for one row or one item; index it first")
    return _plain_number(number)


@replaces(np.ndarray.tolist)
def _to_list(row: Any) -> Any:
    return [_to_item(number) for number in row]


@replaces(np.sum, np.ndarray.sum)
def _total(items: Any) -> Any:
    row = _array(items)
    zero = rows.example(row)
    total = sum(map(low.as_int, row)) if low.is_integer(zero) else _total_of_floats(row)
    return low.cast(total, np.sum, zero)


@shared
def _total_of_floats(row: Any) -> Any:
    """In NumPy's order, on which the last bits depend."""
    if len(row) > BLOCK:
        low.fail("the sum of an array of floats is compiled for up to 128; use the built-in `sum`")
    whole, total = len(row) - len(row) % LANES, rows.example(row)
    if whole:
        lanes = [row[at] for at in range(LANES)]
        for at in range(LANES, whole):
            lanes[at % LANES] += row[at]
        total += (lanes[0] + lanes[1] + (lanes[2] + lanes[3])) + (lanes[4] + lanes[5] + (lanes[6] + lanes[7]))
    for at in range(whole, len(row)):
        total += row[at]
    return total


@replaces(np.mean, np.ndarray.mean)
def _mean(items: Any) -> Any:
    row = _array(items)
    if not len(row):
        low.fail("the mean of an empty array is not compiled")
    if low.is_integer(rows.example(row)):
        if sum(abs(float(number)) for number in row) >= EXACT:
            low.fail("the mean of integers is compiled for sums below 2**53")
        return np.float64(float(_total(row)) / len(row))
    return low.cast(float(_total(row)) / len(row), abs, rows.example(row))


@replaces(np.dot, np.ndarray.dot)
def _dot(first: Any, second: Any) -> Any:
    return _product(first, second, np.dot)


@replaces(np.ndarray.__matmul__)
def _matmul(first: Any, second: Any) -> Any:
    return _product(first, second, np.matmul)


def _product(first: Any, second: Any, theirs: Any) -> Any:
    left, right = _array(first), _array(second)
    total = rows.example(left) * rows.example(right)
    if len(left) != len(right):
        raise ValueError
    if rows.is_instance(total, np.float32):
        low.refuse("a product or a norm of rows of float32; make the array one of float64")
    if not low.is_integer(total):
        return np.float64(_dot_of_floats(left, right, theirs))
    for x, y in zip(left, right, strict=True):
        total = total + x * y
    return total


def _dot_of_floats(left: Any, right: Any, theirs: Any) -> Any:
    longest, fuses = rows.dot_method(theirs)
    total, size, are_whole = 0.0, 0.0, True
    for x, y in zip(map(float, left), map(float, right), strict=True):
        total = low.raw_float("fused({}, {}, {})", x, y, total) if fuses else x * y + total
        if len(left) > longest:
            size, are_whole = size + abs(x * y), are_whole and x.is_integer() and y.is_integer()
    if not (are_whole and size < EXACT):  # otherwise nothing is rounded, in any order
        low.fail("the last bit of NumPy's product or norm is its own here; use `(a * b).sum()`")
    return total


@replaces(np.linalg.norm)
def _norm(items: Any, ord: Any = 2) -> Any:
    row = _array(items)
    if low.is_integer(rows.example(row)):
        row = np.float64(row)
    if ord not in (1, 2, math.inf):
        low.fail("a norm is compiled for ord=1, 2 and inf")
    return np.sqrt(_dot(row, row)) if ord == 2 else _total(abs(row)) if ord == 1 else np.max(abs(row))


def _ordered(items: Any) -> Any:
    row = _array(items)
    zero, has_zero = rows.example(row), False
    for number in row:
        if rows.signs_of_zero_matter() and number == 0:
            zero, has_zero = _unless_tied_zeros(number, zero) if has_zero else number, True
        if number != number:
            low.fail("NumPy's minimum and maximum are not compiled for NaN; use math.inf")
        yield number


for _name, _reduction in {
    "min": lambda row: min(_ordered(row)),
    "max": lambda row: max(_ordered(row)),
    "argmin": lambda row: np.int64(min(enumerate(_ordered(row)), key=lambda pair: pair[1])[0]),
    "argmax": lambda row: np.int64(max(enumerate(_ordered(row)), key=lambda pair: pair[1])[0]),
    "any": lambda row: np.bool_(any(_array(row))),
    "all": lambda row: np.bool_(all(_array(row))),
}.items():
    replaces(getattr(np, _name), getattr(np.ndarray, _name))(_reduction)


def _count_example(number: Any) -> Any:
    return np.count_nonzero([number])


@replaces(np.count_nonzero)
def _count_nonzero(items: Any) -> Any:
    return low.cast(sum(map(bool, _array(items))), _count_example, 1)


@replaces(np.flatnonzero)
def _places(items: Any) -> Any:
    return _row(at for at, number in enumerate(_array(items)) if number)


@replaces(np.nonzero, np.ndarray.nonzero)
def _nonzero(items: Any) -> Any:
    return (_places(items),)


def _choice_example(x: Any, y: Any) -> Any:
    return np.where([True], x, y)[0]


@replaces(np.where)
def _where(mask: Any, then: Any = None, otherwise: Any = None) -> Any:
    if then is None and otherwise is None:
        return _nonzero(mask)
    picks = _array(mask)
    pairs = zip(picks, _spread(then, len(picks)), _spread(otherwise, len(picks)), strict=True)
    return _row(
        low.cast(x, _choice_example, x, y) if pick else low.cast(y, _choice_example, x, y)
        for pick, x, y in pairs
    )


def _spread(items: Any, count: int) -> Any:
    if not isinstance(items, _SEQUENCES):
        return [items] * count
    if len(items) != count:
        low.fail("arrays of different lengths are not broadcast; take the one item out")
    return _as_row(items)


@replaces(np.array_equal)
def _same(first: Any, second: Any) -> Any:
    return list(_array(first)) == list(_array(second))
