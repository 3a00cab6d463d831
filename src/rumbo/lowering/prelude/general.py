"""sum, min, sorted and the other functions that take any iterable."""

import functools
import math
import operator
import sys
from collections.abc import Iterator
from typing import Any

from rumbo.lowering import primitives as low
from rumbo.lowering.emit.builder import Builder
from rumbo.lowering.model.values import Value
from rumbo.lowering.prelude.regrouping import are_alike
from rumbo.lowering.registry import Primitive, minds_order, replaces, shared

COMPENSATES = sys.version_info >= (3, 12)
COMPENSATES_INTEGERS = COMPENSATES_COMPLEXES = sys.version_info >= (3, 14)
REVERSE_IS_ANY_VALUE = sys.version_info >= (3, 12)  # Before that, `sorted` wants an integer.
RUN = 16  # so many items are sorted by insertion before any merging
_OPERATIONS = (
    (operator.add, "add"), (operator.mul, "mul"), (operator.or_, "or"), (operator.and_, "and"),
    (operator.xor, "xor"), (min, "min"), (max, "max"), (set.union, "or"), (frozenset.union, "or"),
)  # fmt: skip


class Missing:
    """Stands for an argument that was not given."""


@replaces(sum)
@minds_order
def _sum(items: Any, start: Any = 0) -> Any:
    if isinstance(start, str | bytes | bytearray):
        raise TypeError
    if not COMPENSATES:
        for item in items:
            low.regroup("add", start, item)
            start = start + item
        return start
    total, lost, lost_imaginary = start, 0.0, 0.0
    for item in items:
        low.regroup("add", total, item)
        total, lost, lost_imaginary = low.each_case(_add_to_sum, total, lost, lost_imaginary, item)
    return low.each_case(_restored, total, lost, lost_imaginary)


def _add_to_sum(total: Any, lost: float, lost_imaginary: float, item: Any) -> Any:
    """Python keeps what rounding lost only while it adds its own floats. Any other item ends that."""
    if _is_long_among_floats(total, item) or _is_long_among_floats(item, total):
        low.fail("`sum` of floats and an integer of more than 64 bits; convert it with float()")
    if COMPENSATES_COMPLEXES and isinstance(total, complex):
        new = total + item
        lost += _rounding_error(total.real, float(item.real))
        return new, lost, lost_imaginary + _rounding_error(total.imag, float(item.imag))
    if not (low.is_real(total) and isinstance(total, float)) or low.is_numpy(total):
        return total + item, lost, 0.0
    if not low.is_real(item) or low.is_numpy(item):
        return _restored(total, lost, 0.0) + item, 0.0, 0.0
    new = total + item
    if COMPENSATES_INTEGERS or isinstance(item, float):
        lost += _rounding_error(float(total), float(item))
    if (low.may_be_numpy(total) or low.may_be_numpy(item)) and lost and math.isfinite(lost):
        low.fail("`sum` rounds Python's floats and NumPy's differently, and these may be either; use float()")
    return new, lost, 0.0


def _is_long_among_floats(number: Any, other: Any) -> bool:
    return low.is_wide(number) and isinstance(other, float) and not -(2**63) <= number < 2**63


def _rounding_error(x: float, y: float) -> float:
    total = x + y
    return (x - total) + y if abs(x) >= abs(y) else (y - total) + x


def _restored(total: Any, lost: float, lost_imaginary: float) -> Any:
    """A sum, with what rounding lost put back."""
    if COMPENSATES_COMPLEXES and isinstance(total, complex):
        return low.make_complex(_restored_part(total.real, lost), _restored_part(total.imag, lost_imaginary))
    return _restored_part(total, lost) if low.is_real(total) and isinstance(total, float) else total


def _restored_part(total: Any, lost: float) -> Any:
    return total + lost if lost and math.isfinite(lost) else total


@replaces(math.fsum)
def _fsum(items: Any) -> Any:
    return _exact_sum(low.as_ordered([float(item) for item in items]))


@shared
def _exact_sum(numbers: Any) -> Any:
    """Shewchuk's method: the sum is kept as floats that do not overlap, the smallest first."""
    parts: Any = []
    for carry in numbers:
        kept = 0
        for part in parts:
            carry, lost = _sum_and_error(carry, part)
            if lost:
                parts[kept], kept = lost, kept + 1
        if not math.isfinite(carry):
            low.fail("`fsum` is compiled for finite sums; use `sum`")
        parts[kept:] = [carry]
    total = lost = 0.0
    while parts and not lost:
        total, lost = _sum_and_error(total, parts.pop())
    # What seems to be halfway between two floats is not, if more of the same sign remains.
    beyond = parts and (lost < 0.0) == (parts[-1] < 0.0) and (total + 2.0 * lost) - total == 2.0 * lost
    return total + 2.0 * lost if beyond else total


def _sum_and_error(x: float, y: float) -> Any:
    total = x + y
    return total, y - (total - x) if abs(x) >= abs(y) else x - (total - y)


@replaces(math.prod)
@minds_order
def _prod(items: Any, start: Any = 1) -> Any:
    for item in items:
        low.regroup("mul", start, item)
        start = start * item
    return start


@replaces(any)
def _any(items: Any) -> bool:
    for item in items:  # noqa: SIM110
        if item:
            return True
    return False


@replaces(all)
def _all(items: Any) -> bool:
    for item in items:  # noqa: SIM110
        if not item:
            return False
    return True


@minds_order
def _extreme(given: Any, key: Any, default: Any, highest: bool) -> Any:
    if default is not Missing and len(given) != 1:
        raise TypeError
    if low.is_fixed(given) and len(given) > 1 and key is None:
        first, second = given[0], given[1]
        if low.are_integers(first, second):
            best = low.raw("max({}, {})" if highest else "min({}, {})", first, second)
        else:
            best = second if (second > first if highest else second < first) else first
        return best if len(given) == 2 else _extreme((best, *given[2:]), key, default, highest)
    if not low.is_fixed(given) and len(given) < 2:  # A star gave them, and one alone would be an iterable.
        raise TypeError
    found, is_tied, best, best_key = False, False, low.placeholder(), low.placeholder()
    for item in given[0] if low.is_fixed(given) and len(given) == 1 else given:
        item_key = item if key is None else key(item)
        if not found or (item_key > best_key if highest else item_key < best_key):
            found, is_tied, best, best_key = True, False, item, item_key
        elif low.is_in_any_order() and not (key is None and low.has_total_order(item)):
            if low.may_not_compare(item_key) and not _are_comparable(item_key, best_key):
                low.fail_by_order()
            if not (best_key > item_key if highest else best_key < item_key) and not are_alike(item, best):
                is_tied = True
    if is_tied:
        low.fail_by_order()
    if found:
        return best
    if default is Missing:
        raise ValueError
    return default


def _are_comparable(first: Any, second: Any) -> Any:
    return first < second or second < first or first == second


@replaces(min)
def _min(*given: Any, key: Any = None, default: Any = Missing) -> Any:
    return _extreme(given, key, default, False)


@replaces(max)
def _max(*given: Any, key: Any = None, default: Any = Missing) -> Any:
    return _extreme(given, key, default, True)


@Primitive
def _name_of(b: Builder, function: Value) -> Value:
    """The name of an operation that may give one result in any order, or "" for any other function."""
    given = getattr(function, "value", None)
    return b.captured.literal(next((name for known, name in _OPERATIONS if given is known), ""))


@replaces(functools.reduce)
@minds_order
def _reduce(function: Any, items: Any, initial: Any = Missing) -> Any:
    found, total = initial is not Missing, low.placeholder() if initial is Missing else initial
    for item in items:
        if found:
            low.regroup(_name_of(function), total, item)
        found, total = True, function(total, item) if found else item
    if not found:
        raise TypeError
    return total


@replaces(next)
@minds_order
def _next(items: Any, default: Any = Missing) -> Any:
    if not isinstance(items, Iterator):
        raise TypeError
    found, first = False, low.placeholder()
    for item in items:
        if found and not (low.is_in_any_order() and are_alike(item, first)):
            low.fail_by_order()
        if not low.is_in_any_order():
            return item
        low.would_stop()
        found, first = True, item
    if found:
        return first
    if default is Missing:
        raise StopIteration
    return default


@replaces(sorted)
def _sorted(items: Any, key: Any = None, reverse: Any = False) -> Any:
    listed = list(items)
    ordered = low.as_ordered(listed)
    _sort_list(ordered, key, reverse, low.is_unordered(listed))
    return ordered


@replaces(list.sort)
def _sort(items: Any, key: Any = None, reverse: Any = False) -> None:
    low.changeable(items)
    guarded = None if key is None else lambda item: low.call_apart_from(items, key, item)
    _sort_list(items, guarded, reverse, low.begin_sort(items))


def sorted_moves(moves: Any, key: Any) -> Any:
    """Ties may fall as the order of a set has them, since that decides only the order of the moves."""
    listed = list(moves)
    return low.ordered_like(sorted(low.as_ordered(listed), key=key), listed)


def _sort_list(items: Any, key: Any, reverse: Any, was_unordered: Any) -> None:
    if not REVERSE_IS_ANY_VALUE and not isinstance(reverse, int):
        raise TypeError
    # To sort backwards, the items are reversed before and after, so that equal ones keep their order.
    if key is None:
        if reverse:
            items.reverse()
        _merge_sort(items, False)
        _check_sorted(items, False, was_unordered)
    else:
        pairs: Any = []
        for item in items:
            low.push_with_key(pairs, key(item), item)
        if reverse:
            pairs.reverse()
        _merge_sort(pairs, True)
        _check_sorted(pairs, True, was_unordered)
        for at in range(len(pairs)):
            low.put_at(items, at, low.item_at(pairs, at)[1])
    if reverse:
        items.reverse()


def _check_sorted(items: Any, paired: bool, was_unordered: Any) -> None:
    """Stop if CPython's own way of sorting, or its order of a set, could have given another result."""
    if not low.may_sort_otherwise(items, paired, was_unordered):
        return
    for at in range(1, len(items)):
        first, second = low.item_at(items, at - 1), low.item_at(items, at)
        if not _before(first, second, paired):
            keys = (first[0], second[0]) if paired else (first, second)
            if low.may_not_compare(keys[0]) and keys[0] != keys[1]:
                low.fail(
                    "cannot compile a sort of values that have no order, such as NaN or sets; give a key"
                )
            if was_unordered and not (are_alike(first[1], second[1]) if paired else are_alike(first, second)):
                low.fail_by_order()


class _Compared:
    def __init__(self, compare: Any, item: Any):
        self.compare, self.item = compare, item

    def __lt__(self, other: Any) -> Any:
        return self.compare(self.item, other.item) < 0


@replaces(functools.cmp_to_key)
def _cmp_to_key(compare: Any) -> Any:
    return lambda item: _Compared(compare, item)


def _before(first: Any, second: Any, paired: bool) -> Any:
    return first[0] < second[0] if paired else first < second


@shared
def _merge_sort(items: Any, paired: bool) -> None:
    count = len(items)
    for end in range(1, count):
        item, place = low.item_at(items, end), end
        while place % RUN and _before(item, low.item_at(items, place - 1), paired):
            low.put_at(items, place, low.item_at(items, place - 1))
            place -= 1
        low.put_at(items, place, item)
    run = RUN
    while run < count:
        source, left, right, middle, end = tuple(items), 0, 0, 0, 0
        for place in range(count):
            if place == end:
                left, middle, end = place, min(place + run, count), min(place + 2 * run, count)
                right = middle
            if left == middle or (
                right < end and _before(low.item_at(source, right), low.item_at(source, left), paired)
            ):
                taken, right = right, right + 1
            else:
                taken, left = left, left + 1
            low.put_at(items, place, low.item_at(source, taken))
        run *= 2
