"""Tuple costs as the loops handle them: added item by item, and compared in order."""

import operator
from collections.abc import Callable
from itertools import repeat
from typing import Any

from rumbo.core.pickles import pickled_in


def _itemwise(operation: Callable[[Any, Any], Any], reflected: bool = False) -> Any:
    def method(self: "Totals", other: Any) -> "Totals":
        others = other if isinstance(other, tuple) else repeat(other)
        return Totals(map(operation, others, self) if reflected else map(operation, self, others))

    return method


def _in_order(comparison: Callable[[Any, Any], bool]) -> Any:
    def method(self: "Totals", other: Any) -> bool:
        return comparison(self, other if isinstance(other, tuple) else (other,) * len(self))

    return method


@pickled_in("rumbo.stored")
class Totals(tuple[Any, ...]):
    """A tuple that behaves as a number does, so that the loops need not know which of the two a cost is.

    In sums and in order, a plain number stands for the tuple that has it in every place. That is how the loops'
    own 0 and infinity meet tuples. Equality remains that of tuples.

    >>> 0 + Totals((1, 5)) + Totals((0, 2)), Totals((1, 7)) < Totals((2, 0)) < float("inf")
    ((1, 7), True)
    """

    __slots__ = ()
    __add__ = __radd__ = _itemwise(operator.add)
    __mul__ = __rmul__ = _itemwise(operator.mul)
    __sub__, __rsub__ = _itemwise(operator.sub), _itemwise(operator.sub, reflected=True)
    __truediv__ = _itemwise(operator.truediv)
    __lt__, __le__ = _in_order(tuple.__lt__), _in_order(tuple.__le__)
    __gt__, __ge__ = _in_order(tuple.__gt__), _in_order(tuple.__ge__)

    def __neg__(self) -> "Totals":
        return Totals(map(operator.neg, self))

    def __abs__(self) -> "Totals":
        return Totals(map(abs, self))

    def __bool__(self) -> bool:
        return any(self)


def spread(cost: Any, width: int) -> Totals:
    """The cost as a tuple of so many items, also if it is a number that stands for one."""
    return Totals(cost if isinstance(cost, tuple) else repeat(cost, width))


def as_given(cost: Any) -> Any:
    """The cost as users write it, which for `Totals` is a plain tuple."""
    return tuple(cost) if type(cost) is Totals else cost
