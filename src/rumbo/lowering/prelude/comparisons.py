"""Comparing containers, item by item."""

from typing import Any

from rumbo.lowering import primitives as low
from rumbo.lowering.registry import shared


def same_complex(first: Any, second: Any) -> Any:
    return first.real == second.real and first.imag == second.imag


@shared
def same_items(first: Any, second: Any) -> bool:
    if len(first) != len(second):
        return False
    for at in range(len(first)):  # noqa: SIM110
        if not low.matches(low.item_at(first, at), low.item_at(second, at)):
            return False
    return True


@shared
def in_order(first: Any, second: Any, relation: Any) -> Any:
    for at in range(min(len(first), len(second))):
        if not low.matches(low.item_at(first, at), low.item_at(second, at)):
            return relation(low.item_at(first, at), low.item_at(second, at))
    return relation(len(first), len(second))


def occurs(items: Any, wanted: Any) -> bool:
    for item in items:  # noqa: SIM110
        if low.matches(item, wanted):
            return True
    return False


@shared
def _subset(first: Any, second: Any) -> bool:
    return len(first) <= len(second) and all(item in second for item in first)


def _proper_subset(first: Any, second: Any) -> bool:
    return len(first) < len(second) and _subset(first, second)


def _same_set(first: Any, second: Any) -> bool:
    return len(first) == len(second) and _subset(first, second)


SET_RELATIONS = {"eq": _same_set, "le": _subset, "lt": _proper_subset}


@shared
def same_dicts(first: Any, second: Any) -> bool:
    return len(first) == len(second) and all(
        key in second and low.matches(value, second[key]) for key, value in first.items()
    )
