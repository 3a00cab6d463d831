"""The tests by which running code shows that the order of a set makes no difference."""

import math
from typing import Any

from rumbo.lowering import primitives as low


def add_exactly(total: Any, term: Any) -> Any:
    """Whether these belong to a sum that is never rounded, however its terms are grouped."""
    if low.each_case(_are_integers, total, term) or total == math.inf or term == math.inf:
        return True
    return _is_short(total) and _is_short(term)


def _are_integers(first: Any, second: Any) -> Any:
    return low.is_integer(first, second)


def _is_short(number: Any) -> Any:
    # 30 bits leave room for more terms than fit in memory.
    return -(2**20) < number < 2**20 and number * 1024.0 % 1.0 == 0.0


def are_numbers(first: Any, second: Any) -> Any:
    return first == first and second == second


def are_alike(first: Any, second: Any) -> Any:
    """Whether it cannot matter which of the two is taken."""
    return low.is_plain(first, second) and first == second


def agrees(assigned: Any, place: Any, item: Any) -> Any:
    """Whether no earlier turn of a loop has put anything else in this place."""
    if place in assigned:
        return low.is_plain(item) and assigned[place] == item
    assigned[place] = item if low.is_plain(item) else None
    return True


def take_any(todo: Any) -> Any:
    low.changeable(todo)
    item = low.any_item_at(todo, 0)
    low.splice(todo, 0, 1, 0)
    return item
