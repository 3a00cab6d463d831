"""NumPy's sums, extremes and searches, over a whole array or along one axis."""

import operator
from collections.abc import Iterator
from typing import Any

import numpy as np

from rumbo.lowering import primitives as low
from rumbo.lowering.arrays import primitives as arrays
from rumbo.lowering.arrays.elementwise import unless_tied_zeros
from rumbo.lowering.arrays.making import SEQUENCES, as_array, made_of
from rumbo.lowering.registry import replaces, shared

LANES, BLOCK = 8, 128  # NumPy adds up a block of floats in lanes, and halves anything longer
EXACT = 2.0**53
_EXACT_IN_SINGLES = 2.0**24
_GRAIN = 64.0  # a sum of multiples of its inverse is not rounded, as long as it is small


def _reduces(name: str, of_all: Any, of_lane: Any = None) -> None:
    """`of_lane` serves along an axis of a larger array, if `of_all` does not."""

    def reduce(items: Any, axis: Any = None) -> Any:
        array = as_array(items)
        if axis is None:
            return of_all(array)
        lanes = arrays.axis_first(array, axis)
        return arrays.of_each_lane(of_all if of_lane is None or array.ndim == 1 else of_lane, lanes)

    replaces(getattr(np, name))(reduce)
    if hasattr(np.ndarray, name):
        replaces(getattr(np.ndarray, name))(reduce)


def _total(array: Any) -> Any:
    zero = arrays.example(array)
    if low.is_integer(zero):
        return low.cast(sum(map(low.as_int, arrays.flat(array))), np.sum, zero)
    if array.size <= BLOCK and (array.ndim == 1 or arrays.lies_in_rows(array)):
        return _total_in_lanes(array if array.ndim == 1 else array.ravel())
    return _total_in_any_order(array)


def _total_of_lane(lane: Any) -> Any:
    """Whether NumPy adds these in lanes depends on how the larger array lies in memory."""
    if low.is_integer(arrays.example(lane)) or len(lane) < LANES:
        return _total(lane)
    return _total_in_any_order(lane)


@shared
def _total_in_lanes(row: Any) -> Any:
    """In NumPy's order, on which the last bits depend."""
    whole, total = len(row) - len(row) % LANES, arrays.example(row)
    if whole:
        lanes = [row[at] for at in range(LANES)]
        for at in range(LANES, whole):
            lanes[at % LANES] += row[at]
        total += (lanes[0] + lanes[1] + (lanes[2] + lanes[3])) + (lanes[4] + lanes[5] + (lanes[6] + lanes[7]))
    for at in range(whole, len(row)):
        total += row[at]
    return total


@shared
def _total_in_any_order(array: Any) -> Any:
    total, size, are_round = arrays.example(array), 0.0, True
    for number in arrays.flat(array):
        total += number
        size += abs(float(number)) * _GRAIN
        are_round = are_round and (float(number) * _GRAIN).is_integer()
    if not (are_round and size < (_EXACT_IN_SINGLES if type(total) is np.float32 else EXACT)):
        low.fail(
            "the last bit of this sum of floats is NumPy's own; use the built-in `sum` on the flat array"
        )
    return total


def _mean_by(total_of: Any) -> Any:
    def mean(array: Any) -> Any:
        if not array.size:
            low.fail("the mean of an empty array is not compiled")
        if low.is_integer(arrays.example(array)):
            if sum(abs(float(number)) for number in arrays.flat(array)) >= EXACT:
                low.fail("the mean of integers is compiled for sums below 2**53")
            return np.float64(float(total_of(array)) / array.size)
        return low.cast(float(total_of(array)) / array.size, abs, arrays.example(array))

    return mean


def _product(array: Any) -> Any:
    if not low.is_integer(arrays.example(array)):
        low.refuse("NumPy's product of floats, whose last bit is its own; use math.prod")
    product = 1
    for number in arrays.flat(array):
        product *= low.as_int(number)
    return low.cast(product, np.prod, arrays.example(array))


def _ordered(array: Any) -> Iterator[Any]:
    zero, has_zero = arrays.example(array), False
    if isinstance(zero, str):
        low.refuse("the least or the greatest of an array of strings; use min() or max()")
    for number in arrays.flat(array):
        if arrays.signs_of_zero_matter() and number == 0:
            zero, has_zero = unless_tied_zeros(number, zero) if has_zero else number, True
        if number != number:
            low.fail("NumPy's minimum and maximum are not compiled for NaN; use math.inf")
        yield number


def _count_example(number: Any) -> Any:
    return np.count_nonzero([number])


def _count_nonzero(array: Any) -> Any:
    return low.cast(sum(map(bool, arrays.flat(array))), _count_example, 1)


_reduces("sum", _total, _total_of_lane)
_reduces("mean", _mean_by(_total), _mean_by(_total_of_lane))
_reduces("prod", _product)
_reduces("min", lambda array: min(_ordered(array)))
_reduces("amin", lambda array: min(_ordered(array)))
_reduces("max", lambda array: max(_ordered(array)))
_reduces("amax", lambda array: max(_ordered(array)))
_reduces("argmin", lambda array: np.int64(min(enumerate(_ordered(array)), key=lambda pair: pair[1])[0]))
_reduces("argmax", lambda array: np.int64(max(enumerate(_ordered(array)), key=lambda pair: pair[1])[0]))
_reduces("count_nonzero", _count_nonzero)
_reduces("any", lambda array: np.bool_(any(arrays.flat(array))))
_reduces("all", lambda array: np.bool_(all(arrays.flat(array))))


def _taking_anything(reduce: Any) -> Any:
    """`any` and `all` are often given an empty list or a single truth, and do not mind the class of an array."""

    def test(items: Any, axis: Any = None) -> Any:
        if isinstance(items, np.ndarray):
            return reduce(items, axis)
        return reduce(made_of(items if isinstance(items, SEQUENCES) else (items,), bool), axis)

    return test


replaces(np.any)(_taking_anything(np.ndarray.any))
replaces(np.all)(_taking_anything(np.ndarray.all))


@replaces(np.trace, np.ndarray.trace)
def _trace(items: Any) -> Any:
    return _total(np.diagonal(items))


@replaces(np.cumsum, np.ndarray.cumsum)
def _cumsum(items: Any, axis: Any = None) -> Any:
    array, along = (as_array(items).flatten(), 0) if axis is None else (as_array(items), axis)
    made = made_of(array, arrays.common_dtype((low.cast(0, np.sum, arrays.example(array)),)))
    lanes = arrays.swapped(made, 0, along)
    for at in range(1, len(lanes)):
        arrays.put_all(lanes[at : at + 1], lanes[at - 1] + lanes[at])
    return made


@replaces(np.bincount)
def _bincount(items: Any, *, minlength: Any = 0) -> Any:
    row = as_array(items)
    if row.ndim != 1 or minlength < 0 or any(number < 0 for number in row):
        raise ValueError
    size = max(low.as_index(minlength), max((low.as_int(number) + 1 for number in row), default=0))
    counts = [0] * size
    for number in row:
        counts[low.as_int(number)] += 1
    return made_of(counts, int)


@replaces(np.argwhere)
@shared
def _argwhere(items: Any) -> Any:
    array = as_array(items)
    made = arrays.empty((sum(map(bool, arrays.flat(array))), array.ndim), int, arrays.of_shape((1, 1)))
    return arrays.fill(made, (at for place in arrays.places(array.shape) if array[place] for at in place))


def _columns(table: Any, count: int) -> Any:
    return (*_columns(table, count - 1), table[:, count - 1]) if count else ()


@replaces(np.nonzero, np.ndarray.nonzero)
def _nonzero(items: Any) -> Any:
    array = as_array(items)
    return _columns(_argwhere(array), array.ndim)


@replaces(np.flatnonzero)
def _flatnonzero(items: Any) -> Any:
    return made_of([at for at, item in enumerate(arrays.flat(as_array(items))) if item], int)


@replaces(np.unravel_index)
def _unravel_index(index: Any, shape: Any) -> Any:
    if not low.is_fixed(shape):
        low.refuse("`unravel_index` with a shape that is not a tuple of fixed length; use divmod")
    if len(shape) == 0:
        if index != 0:
            raise ValueError
        return ()
    if shape[-1] <= 0 or index < 0:
        raise ValueError
    rest, last = divmod(low.as_int(index), low.as_int(shape[-1]))
    return *_unravel_index(rest, shape[:-1]), np.int64(last)


@replaces(np.array_equal)
def _array_equal(first: Any, second: Any) -> Any:
    left, right = as_array(first), as_array(second)
    if left.shape != right.shape:
        return False
    return left.ndim == right.ndim and arrays.all_pairs_equal(left, right)


@replaces(np.ndarray.__contains__)
def _holds(array: Any, wanted: Any) -> Any:
    return bool(operator.eq(array, wanted).any())


@replaces(np.ndarray.__bool__)
def _truth(array: Any) -> Any:
    if array.size != 1:
        low.fail("only an array of one item has a truth; use `.any()`, `.all()` or `.size`")
    return bool(array.item())
