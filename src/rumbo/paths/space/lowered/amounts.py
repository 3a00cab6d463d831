"""Tuple costs, goal costs and resources for lowered problems: the functions to lower, and reading what they give.

Each of the functions yields rows of numbers. An infinite cost or estimate is no row.
"""

from collections.abc import Callable, Iterator, Sequence
from math import inf
from typing import Any

from rumbo.core.numbers import DISTINCT_AS_FLOAT
from rumbo.core.totals import Totals, spread
from rumbo.core.types import Cost
from rumbo.engine.parts import Fixed, Operation, Part
from rumbo.engine.vectors import item_of, vector_kind
from rumbo.lowering import primitives as low
from rumbo.lowering.model.memory import float_of, words_at
from rumbo.lowering.roles import Number
from rumbo.paths.space.resources import as_amounts

Function = Callable[..., Any]


def is_finite(cost: Any, signed: bool) -> bool:
    """Whether a tuple cost has no infinite item. Anything that is no such cost raises, and Python then says why."""
    if not isinstance(cost, tuple):
        if cost != inf:
            raise ValueError
        return False
    finite = True
    for item in cost:
        if not (item > -inf if signed else item >= 0):
            raise ValueError
        if isinstance(item, float):
            finite = finite and item != inf
        elif not -DISTINCT_AS_FLOAT < item < DISTINCT_AS_FLOAT:
            low.fail("an integer in a tuple cost must be below 2**38")
    return finite


def items_of(cost: Any) -> Any:
    if not isinstance(cost, tuple):
        raise ValueError
    return cost


def _only_item(cost: Any) -> Any:
    [item] = items_of(cost)
    return item


def tuple_rows(function: Function, width: int, signed: bool, zero_fits: bool) -> Function:
    """For a heuristic or a goal cost. If `zero_fits`, the number 0 stands for a tuple of zeros."""
    zeros = (0,) * width if width > 1 else 0
    row_of = items_of if width > 1 else _only_item

    def is_zero(cost: Any) -> bool:
        return not isinstance(cost, tuple) and cost == 0

    def rows(state: Any) -> Iterator[Any]:
        cost = function(state)
        if zero_fits and low.each_case(is_zero, cost):
            yield zeros
        elif low.each_case(is_finite, cost, signed):
            yield low.each_case(row_of, cost)

    return rows


def resource_rows(resources: Function, count: int) -> Function:
    def rows(state: Any) -> Iterator[Any]:
        amounts = low.each_case(as_amounts, resources(state))
        if len(amounts) != count:
            raise ValueError
        for amount in amounts:
            if amount != amount:
                raise ValueError
            yield amount

    return rows


class Vectors(Part):
    """Reads a tuple cost from a row, in which each item is an integer or a float as its role says."""

    def __init__(self, roles: Sequence[Number]):
        self.kind = vector_kind(len(roles))
        self.are_floats = tuple(bool(role.is_float) for role in roles)
        loads = [f"load_{'f8' if role.is_float else 'i8'}({{0}}, {at})" for at, role in enumerate(roles)]
        self.load = Operation(f"vector({', '.join(loads)})")
        exact = [at for at, role in enumerate(roles) if role.is_mixed or not role.is_float]
        self.has_integers, self.integers = bool(exact), tuple(map(Fixed, exact))

    def __getitem__(self, address: int) -> Cost:
        words = zip(words_at(address, len(self.are_floats)), self.are_floats, strict=True)
        return Totals(float_of(word) if is_float else float(word) for word, is_float in words)

    def native_getitem(self, address: int) -> Cost:
        return self.load(address)

    def might_round(self, total: Cost) -> bool:
        """Whether an item that is an integer to Python is too large to be trusted as a float."""
        if self.has_integers:
            for item in self.integers:
                if abs(item_of(total, item)) >= DISTINCT_AS_FLOAT:
                    return True
        return False

    def decoded(self, cost: Any) -> Any:
        items = spread(cost, len(self.are_floats))
        if inf in items or -inf in items:
            return inf if inf in items else -inf
        pairs = zip(items, self.are_floats, strict=True)
        return Totals(item if is_float or item % 1 else int(item) for item, is_float in pairs)
