"""NumPy's functions that move items about without changing them."""

from typing import Any

import numpy as np

from rumbo.lowering import primitives as low
from rumbo.lowering.arrays import primitives as arrays
from rumbo.lowering.arrays.making import SEQUENCES, as_array, made_of, stacked
from rumbo.lowering.registry import replaces, shared


@replaces(np.ndarray.flatten)
def _flatten(array: Any) -> Any:
    return arrays.reshaped(array.copy(), array.size)


@replaces(np.ravel, np.ndarray.ravel)
def _ravel(items: Any) -> Any:
    return arrays.reshaped(as_array(items), -1)


@replaces(np.reshape)
def _reshape(items: Any, shape: Any) -> Any:
    return arrays.reshaped(as_array(items), shape)


@replaces(np.ndarray.reshape)
def _reshape_method(array: Any, *shape: Any) -> Any:
    return arrays.reshaped(array, shape[0] if len(shape) == 1 else shape)


@replaces(np.transpose)
def _transpose(items: Any, axes: Any = None) -> Any:
    return as_array(items).T if axes is None else arrays.permuted(as_array(items), axes)


@replaces(np.ndarray.transpose)
def _transpose_method(array: Any, *axes: Any) -> Any:
    return _transpose(array, None if len(axes) == 0 else axes[0] if len(axes) == 1 else axes)


@replaces(np.swapaxes, np.ndarray.swapaxes)
def _swapaxes(items: Any, axis1: Any, axis2: Any) -> Any:
    return arrays.swapped(as_array(items), axis1, axis2)


@replaces(np.flip)
def _flip(items: Any, axis: Any = None) -> Any:
    array = as_array(items)
    if isinstance(axis, tuple):
        if len({each % array.ndim for each in axis}) != len(axis):
            raise ValueError
        return _flipped(array, axis)
    return _flipped(array, range(array.ndim) if axis is None else (axis,))


def _flipped(array: Any, axes: Any) -> Any:
    for axis in axes:
        array = arrays.swapped(arrays.swapped(array, 0, axis)[::-1], 0, axis)
    return array


@replaces(np.flipud)
def _flipud(items: Any) -> Any:
    return as_array(items)[::-1]


@replaces(np.fliplr)
def _fliplr(items: Any) -> Any:
    return _flipped(as_array(items), (1,))


@replaces(np.rot90)
@shared
def _rot90(items: Any, k: Any = 1, axes: Any = (0, 1)) -> Any:
    array, turns = as_array(items), low.as_index(k) % 4
    first, second = axes
    if (first - second) % array.ndim == 0:
        raise ValueError
    turned = arrays.swapped(array, first, second)
    if turns % 2 == 1:
        return _flipped(turned, (first if turns == 1 else second,))
    return _flipped(array, (first, second)) if turns == 2 else array


@replaces(np.roll)
def _roll(items: Any, shift: Any, axis: Any = None) -> Any:
    array = as_array(items)
    if axis is None:
        return arrays.reshaped(_rolled(_flatten(array), shift, 0), array.shape)
    if not isinstance(axis, SEQUENCES):
        return _rolled(array, shift, axis)
    shifts = shift if isinstance(shift, SEQUENCES) else [shift] * len(axis)
    if len(shifts) != len(axis) or not len(axis):
        low.fail("`roll` is compiled for one shift along each axis")
    for steps, along in zip(shifts, axis, strict=True):
        array = _rolled(array, steps, along)
    return array


@shared
def _rolled(array: Any, shift: Any, axis: Any) -> Any:
    made = arrays.empty(array.shape, array.dtype, array)
    source, target = arrays.swapped(array, 0, axis), arrays.swapped(made, 0, axis)
    count = len(source)
    cut = low.as_int(shift) % max(count, 1)
    for start, stop, to in ((0, count - cut, cut), (count - cut, count, 0)):
        arrays.put_all(target[to : to + stop - start], source[start:stop])
    return made


def _arrays_in(parts: Any) -> Any:
    if low.is_fixed(parts):
        return (as_array(parts[0]), *_arrays_in(parts[1:])) if len(parts) else ()
    return [low.each_case(as_array, part) for part in parts]


@replaces(np.concatenate)
def _concatenate(parts: Any, axis: Any = 0) -> Any:
    if axis is None:
        return _joined([part.flatten() for part in _arrays_in(parts)], 0)
    return _joined(_arrays_in(parts), axis)


@shared
def _joined(parts: Any, axis: Any) -> Any:
    if not len(parts):
        raise ValueError
    rest = low.each_case(arrays.swapped, parts[0], 0, axis).shape[1:]
    length = sum(low.each_case(arrays.swapped, part, 0, axis).shape[0] for part in parts)
    # The shape is found by swapping the axes of a view that has it, and no items of its own.
    shape = arrays.swapped(arrays.of_shape((length, *rest)), 0, axis).shape
    made, at = arrays.empty(shape, arrays.common_dtype(parts), arrays.of_shape(shape)), 0
    for part in parts:
        piece = low.each_case(arrays.swapped, part, 0, axis)
        if piece.shape[1:] != rest:
            raise ValueError
        arrays.put_all(arrays.swapped(made, 0, axis)[at : at + len(piece)], piece)
        at += len(piece)
    return made


def _at_least_one(item: Any) -> Any:
    return as_array(item if isinstance(item, SEQUENCES) else (item,))


def _at_least_two(item: Any) -> Any:
    array = _at_least_one(item)
    return array[None] if array.ndim == 1 else array


@replaces(np.hstack)
def _hstack(parts: Any) -> Any:
    listed = [low.each_case(_at_least_one, part) for part in parts]
    return _joined(listed, 0 if not listed or listed[0].ndim == 1 else 1)


@replaces(np.vstack)
def _vstack(parts: Any) -> Any:
    return _joined([low.each_case(_at_least_two, part) for part in parts], 0)


@replaces(np.stack)
def _stack(parts: Any) -> Any:
    return arrays.laid_out_unsurely(stacked(_arrays_in(parts)))


@replaces(np.append)
def _append(items: Any, values: Any, axis: Any = None) -> Any:
    return _concatenate((items, _at_least_one(values) if axis is None else values), axis)


@replaces(np.delete)
def _delete(items: Any, index: Any, axis: Any = None) -> Any:
    array, along = (_flatten(as_array(items)), 0) if axis is None else (as_array(items), axis)
    source = arrays.swapped(array, 0, along)
    is_kept = np.ones(len(source), bool)
    is_kept[list(index) if isinstance(index, tuple) else index] = False
    return arrays.laid_out_unsurely(arrays.swapped(source[is_kept], 0, along).copy())


@replaces(np.insert)
def _insert(items: Any, index: Any, values: Any) -> Any:
    row = _flatten(as_array(items))
    if not -len(row) <= low.as_index(index) <= len(row):
        raise IndexError
    return _joined((row[:index], made_of(_at_least_one(values), row.dtype), row[index:]), 0)


@replaces(np.repeat, np.ndarray.repeat)
def _repeat(items: Any, repeats: Any) -> Any:
    array, count = _at_least_one(items), low.as_index(repeats)
    made = arrays.empty(array.size * count, array.dtype)
    return arrays.fill(made, (item for item in arrays.flat(array) for _ in range(count)))


@replaces(np.take, np.ndarray.take)
def _take(items: Any, indices: Any) -> Any:
    if isinstance(indices, SEQUENCES) and not isinstance(arrays.example(as_array(indices)), bool):
        return _flatten(as_array(items))[as_array(indices)]
    return _flatten(as_array(items))[low.as_index(indices)]


@replaces(np.pad)
def _pad(items: Any, pad_width: Any, mode: Any = "constant", *, constant_values: Any = 0) -> Any:
    array, width = as_array(items), low.as_index(pad_width)
    if mode != "constant" or isinstance(constant_values, SEQUENCES):
        low.fail("`pad` is compiled for one width and one constant")
    if width < 0:
        raise ValueError
    made = arrays.put_all(arrays.empty(_widened(array.shape, width), array.dtype, array), constant_values)
    arrays.put_all(made[_inside(array.shape, width)], array)
    return made


def _widened(shape: Any, width: int) -> Any:
    return (shape[0] + 2 * width, *_widened(shape[1:], width)) if len(shape) else ()


def _inside(shape: Any, width: int) -> Any:
    return (slice(width, width + shape[0]), *_inside(shape[1:], width)) if len(shape) else ()


@replaces(np.diagonal, np.ndarray.diagonal, np.diag)
def _diagonal(items: Any) -> Any:
    matrix = as_array(items)
    if matrix.ndim != 2:
        low.refuse("a diagonal of anything but a matrix; loop over the items")
    return arrays.diagonal(matrix)


def _may_sort_otherwise(numbers: Any) -> Any:
    return any(number != number for number in numbers) or (
        arrays.signs_of_zero_matter() and numbers.count(0) > 1
    )


def _sorted_lanes(array: Any, axis: Any) -> Any:
    def sort(lane: Any) -> Any:
        listed = sorted(lane)
        if isinstance(arrays.example(lane), float) and _may_sort_otherwise(listed):
            low.fail("NumPy's sort is not compiled for NaN, nor where the sign of a zero may matter")
        for at, item in enumerate(listed):
            arrays.put_all(lane[at : at + 1], item)
        return 0

    arrays.of_each_lane(sort, arrays.axis_first(array, axis))
    return array


@replaces(np.sort)
def _sort(items: Any, axis: Any = -1) -> Any:
    if axis is None:
        return _sorted_lanes(_flatten(as_array(items)), 0)
    return _sorted_lanes(made_of(items, None), axis)


@replaces(np.ndarray.sort)
def _sort_in_place(array: Any, axis: Any = -1) -> None:
    array[:] = _sort(array, low.as_index(axis))


@replaces(np.argsort, np.ndarray.argsort)
def _argsort(items: Any, *, kind: Any = None) -> Any:
    row = as_array(items)
    if row.ndim != 1:
        low.refuse("`argsort` of anything but a row; loop over the rows")
    order = sorted(range(len(row)), key=lambda at: row[at])
    for at in range(1, len(row)):
        first, second = row[order[at - 1]], row[order[at]]
        if not first < second and not (first == second and kind == "stable"):
            low.fail('the order of ties and NaN in `argsort` is NumPy\'s own; give it kind="stable"')
    return made_of(order, int)


@replaces(np.unique)
def _unique(items: Any, *, return_counts: Any = False) -> Any:
    row = _sort(items, None)
    firsts = made_of([at for at in range(len(row)) if at == 0 or row[at] != row[at - 1]], int)
    return (row[firsts], np.diff(np.append(firsts, len(row)))) if return_counts else row[firsts]
