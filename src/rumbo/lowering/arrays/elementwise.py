"""NumPy's operators and functions that work on each item, of an array or on a single number."""

import math
import operator
from typing import Any

import numpy as np

from rumbo.lowering import primitives as low
from rumbo.lowering.arrays import primitives as arrays
from rumbo.lowering.arrays.making import SEQUENCES, as_array
from rumbo.lowering.registry import REPLACEMENTS, replaces

_CLASSES = "bool_ int8 int16 int32 int64 uint8 uint16 uint32 float32 float64"
_ARITHMETIC = "add sub mul truediv floordiv mod lshift rshift and or xor pow"
_RELATIONS = {
    "eq": np.equal, "ne": np.not_equal, "lt": np.less, "le": np.less_equal, "gt": np.greater, "ge": np.greater_equal,
}  # fmt: skip


def _operand(given: Any) -> Any:
    return as_array(given) if isinstance(given, SEQUENCES) else given


def _of_each(function: Any) -> Any:
    return lambda items: low.each_case(lambda x: arrays.mapped(function, _operand(x)), items)


def _of_pairs(function: Any, reflected: bool = False) -> Any:
    def spread(left: Any, right: Any) -> Any:
        return arrays.mapped(function, _operand(left), _operand(right))

    return lambda x, y: low.each_case(spread, y, x) if reflected else low.each_case(spread, x, y)


def _in_place(operation: Any) -> Any:
    def update(array: Any, other: Any) -> Any:
        result = operation(array, other)
        if not arrays.same_kind(result.dtype, array.dtype):
            raise TypeError
        array[:] = result
        return array

    return update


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


def unless_tied_zeros(chosen: Any, other: Any) -> Any:
    are_zeros = arrays.signs_of_zero_matter() and not low.is_integer(chosen) and chosen == other == 0.0
    if are_zeros and math.copysign(1.0, chosen) != math.copysign(1.0, other):
        low.fail("NumPy's choice between 0.0 and -0.0 depends on the processor; use min() or max()")
    return chosen


def _converter(cls: Any) -> Any:
    plain = bool if cls is np.bool_ else float if issubclass(cls, np.floating) else int
    return _of_each(lambda x: low.cast(plain(x), cls, 1))


for _name in (*_ARITHMETIC.split(), *_RELATIONS):
    _operation = _power if _name == "pow" else getattr(operator, f"__{_name}__")
    REPLACEMENTS[getattr(np.ndarray, f"__{_name}__")] = _on_arrays = _of_pairs(_operation)
    if _name not in _RELATIONS:
        REPLACEMENTS[getattr(np.ndarray, f"__r{_name}__")] = _of_pairs(_operation, reflected=True)
        REPLACEMENTS[getattr(np.ndarray, f"__i{_name}__")] = _in_place(_on_arrays)
for _name, _relation in _RELATIONS.items():
    REPLACEMENTS[_relation] = _of_pairs(
        (lambda test: lambda x, y: np.bool_(test(x, y)))(getattr(operator, _name))
    )
for _theirs, _ours in {
    np.add: operator.add, np.subtract: operator.sub, np.multiply: operator.mul,
    np.true_divide: operator.truediv, np.floor_divide: operator.floordiv, np.remainder: operator.mod,
    np.bitwise_and: operator.and_, np.bitwise_or: operator.or_, np.bitwise_xor: operator.xor,
    np.minimum: lambda x, y: x if x < y or x != x else unless_tied_zeros(y, x),
    np.maximum: lambda x, y: x if x > y or x != x else unless_tied_zeros(y, x),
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
REPLACEMENTS[np.logical_xor] = _of_pairs(lambda x, y: np.bool_(x) ^ np.bool_(y))
REPLACEMENTS[np.float64.is_integer] = REPLACEMENTS[np.float32.is_integer] = lambda x: float(x).is_integer()


@replaces(np.clip, np.ndarray.clip)
def _clip(numbers: Any, lowest: Any, highest: Any) -> Any:
    # Python's own number is given a class by itself first, not by the bounds.
    given = numbers if isinstance(numbers, SEQUENCES) else np.maximum(numbers, numbers)
    return np.minimum(np.maximum(given, lowest), highest)


def _choice_example(x: Any, y: Any) -> Any:
    return np.where([True], x, y)[0]


def _choose(pick: Any, x: Any, y: Any) -> Any:
    if isinstance(x, str) and isinstance(y, str):
        return x if pick else y
    return low.cast(x, _choice_example, x, y) if pick else low.cast(y, _choice_example, x, y)


@replaces(np.where)
def _where(mask: Any, then: Any = None, otherwise: Any = None) -> Any:
    if then is None and otherwise is None:
        return np.nonzero(mask)
    return arrays.mapped(_choose, as_array(mask), _operand(then), _operand(otherwise))


@replaces(np.isin)
def _isin(items: Any, wanted: Any) -> Any:
    choices = as_array(wanted).flatten()
    return arrays.mapped(lambda item: np.bool_(any(item == choice for choice in choices)), as_array(items))


@replaces(np.diff)
def _diff(items: Any, *, axis: Any = -1) -> Any:
    lanes = arrays.swapped(as_array(items), 0, axis)
    steps = lanes[1:] ^ lanes[:-1] if isinstance(arrays.example(lanes), bool) else lanes[1:] - lanes[:-1]
    return arrays.laid_out_unsurely(arrays.swapped(steps, 0, axis))
