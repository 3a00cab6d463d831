"""NumPy's functions that make an array, copy one, or turn one into Python's own values."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from rumbo.lowering import primitives as low
from rumbo.lowering.arrays import primitives as arrays
from rumbo.lowering.registry import replaces, shared

SEQUENCES = (np.ndarray, tuple, list, range)
_MOST_PRINTED, _LINE_WIDTH = 1000, 75  # NumPy's defaults


def made_of(items: Any, dtype: Any) -> Any:
    """A new array. Its class follows from the items if `dtype` is None."""
    if isinstance(items, np.ndarray):
        if dtype is None:
            return arrays.copy(items, True)
        return arrays.put_all(arrays.empty(items.shape, dtype, items), items)
    if not isinstance(items, SEQUENCES):
        low.refuse(
            "this use of NumPy, which takes only lists, tuples and ranges for arrays; make a list of it"
        )
    listed = tuple(items)
    if arrays.holds_rows(listed):
        return stacked([low.each_case(made_of, row, dtype) for row in listed])
    return arrays.fill(
        arrays.empty(len(listed), arrays.common_dtype(listed) if dtype is None else dtype), listed
    )


@shared
def stacked(rows: Any) -> Any:
    if not len(rows):
        low.fail("an array of no rows has one dimension fewer; test for that case")
    shape = low.each_case(np.shape, rows[0])
    made = arrays.empty((len(rows), *shape), arrays.common_dtype(rows))
    for at, row in enumerate(rows):
        if row.shape != shape:
            raise ValueError
        arrays.put_all(made[at], row)
    return made


def as_array(items: Any) -> Any:
    return items if isinstance(items, np.ndarray) else made_of(items, None)


def as_picks(items: Any) -> Any:
    """As an index, an empty list counts as one of integers."""
    if isinstance(items, np.ndarray):
        return items
    return made_of(items, int if arrays.holds_integers(tuple(items)) else None)


@replaces(np.array)
def _array(items: Any, dtype: Any = None, *, copy: Any = True) -> Any:
    if copy is not True:
        low.refuse("`array` with any copy= but True; use `asarray`")
    return low.each_case(made_of, items, dtype)


@replaces(np.ascontiguousarray)
def _in_rows(items: Any) -> Any:
    array = as_array(items)
    return arrays.reshaped(array, array.shape)


@replaces(np.frombuffer)
def _frombuffer(buffer: Any, dtype: Any = float) -> Any:
    if not isinstance(buffer, bytes):
        low.refuse("`frombuffer` of anything but bytes, since the two would share their memory")
    return arrays.read_only_as(arrays.fill(arrays.empty(len(buffer), np.uint8), buffer), dtype)


@replaces(np.asarray, np.asanyarray)
def _asarray(items: Any, dtype: Any = None) -> Any:
    if isinstance(items, np.ndarray) and (dtype is None or arrays.is_dtype(items, dtype)):
        return items
    return made_of(items, dtype)


@replaces(np.ndarray.astype)
def _astype(array: Any, dtype: Any) -> Any:
    if dtype is str and not isinstance(arrays.example(array), str):
        low.refuse("numbers as an array of strings; use a list")
    return made_of(array, dtype)


@replaces(np.ndarray.copy)
def _copy(array: Any) -> Any:
    return arrays.copy(array, False)


@replaces(np.copy, np.ndarray.__copy__)
def _copy_in_its_order(items: Any) -> Any:
    return made_of(items, None)


@replaces(np.shape)
def _shape(items: Any) -> Any:
    return as_array(items).shape


@replaces(np.full)
def _full(shape: Any, fill_value: Any, dtype: Any = None) -> Any:
    return arrays.put_all(
        arrays.empty(shape, arrays.common_dtype((fill_value,)) if dtype is None else dtype), fill_value
    )


@replaces(np.full_like)
def _full_like(model: Any, fill_value: Any, dtype: Any = None) -> Any:
    array = as_array(model)
    return arrays.put_all(
        arrays.empty(array.shape, array.dtype if dtype is None else dtype, array), fill_value
    )


# What `empty` leaves in an array is not defined, so it may as well be zeros.
for _number, _makers in {0: ("zeros", "empty"), 1: ("ones",)}.items():
    for _name in _makers:
        replaces(getattr(np, _name))((lambda n: lambda shape, dtype=float: _full(shape, n, dtype))(_number))
        replaces(getattr(np, f"{_name}_like"))(
            (lambda n: lambda a, dtype=None: _full_like(a, n, dtype))(_number)
        )


@replaces(np.arange)
def _arange(*bounds: Any, dtype: Any = int) -> Any:
    if not all(type(bound) is int for bound in bounds):
        low.fail("`arange` is compiled for Python's integers; convert its bounds with int()")
    numbers = range(*bounds)
    return arrays.fill(arrays.empty(len(numbers), dtype), numbers)


@replaces(np.eye, np.identity)
def _eye(size: Any, *, dtype: Any = float) -> Any:
    return arrays.fill(
        arrays.empty((size, size), dtype), (row == column for row, column in arrays.places((size, size)))
    )


@replaces(np.ndarray.fill)
def _fill(array: Any, value: Any) -> None:
    if isinstance(value, SEQUENCES):
        low.refuse("`fill` with a sequence; assign to a slice")
    array[:] = value


@replaces(np.ndarray.tobytes)
def _to_bytes(array: Any) -> Any:
    return arrays.as_bytes(array)


def _plain(item: Any) -> Any:
    if not low.is_real(item):
        return item
    return bool(item) if isinstance(item, bool) else int(item) if low.is_integer(item) else float(item)


@replaces(np.generic.item)
def _item_of_number(number: Any) -> Any:
    return _plain(number)


@replaces(np.ndarray.item)
def _item(array: Any, *index: Any) -> Any:
    if len(index) == 0:
        if array.size != 1:
            raise ValueError
        return _plain(next(arrays.flat(array)))
    if len(index) == 1 and not isinstance(index[0], tuple):
        return _plain(array.flatten()[index[0]] if array.ndim > 1 else array[index[0]])
    place = index[0] if len(index) == 1 else index
    if len(place) != array.ndim:
        raise ValueError
    return _plain(array[place])


@replaces(np.ndarray.tolist)
def _to_list(array: Any) -> Any:
    return [_plain(part) if array.ndim == 1 else _to_list(part) for part in array]


@replaces(np.ndarray.__str__, np.array_str)
@shared
def _text(array: Any) -> Any:
    """Boards of integers are often compared by their text."""
    if array.ndim > 2 or type(arrays.example(array).item()) is not int or not arrays.prints_as_usual():
        low.refuse("the text of this array; use `.tobytes()` to tell arrays apart")
    width = max((len(str(int(number))) for number in arrays.flat(array)), default=0)
    if not 0 < array.size <= _MOST_PRINTED or (width + 1) * array.shape[-1] + 2 * array.ndim > _LINE_WIDTH:
        low.fail("the text of an array is compiled only if NumPy shows it whole, with each row on one line")
    rows = array[None] if array.ndim == 1 else array
    lines = ["[" + " ".join(str(int(number)).rjust(width) for number in row) + "]" for row in rows]
    return lines[0] if array.ndim == 1 else "[" + "\n ".join(lines) + "]"


@replaces(np.ndindex)
def _ndindex(*shape: Any) -> Any:
    return arrays.places(shape[0] if len(shape) == 1 else shape)


@replaces(np.ndenumerate)
def _ndenumerate(items: Any) -> Iterator[Any]:
    array = as_array(items)
    for place in arrays.places(array.shape):
        yield place, array[place]
