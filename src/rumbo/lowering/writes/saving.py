"""Puts the user's objects back as they were, after calls that an interpreted search would not have made."""

import operator
from collections import OrderedDict, deque
from collections.abc import Collection, Iterable
from copy import copy
from typing import Any

from rumbo.lowering.model.written import Variable, containers_within


class Saved:
    """What these variables hold, and the containers in them and in these other values."""

    def __init__(
        self,
        variables: Iterable[Variable],
        values: Iterable[Any],
        by_value: Collection[type],
        buffers: Iterable[Any] = (),
    ):
        self._variables = [(variable, variable.get()) for variable in variables]
        inside = containers_within([*values, *(value for _, value in self._variables)], by_value)
        self._containers = [(each, _items(each)) for each in inside.values()]
        self._buffers = [(each, copy(each)) for each in buffers if not memoryview(each).readonly]

    def include(self, other: "Saved") -> None:
        self._variables += other._variables
        self._containers += other._containers
        self._buffers += other._buffers

    def is_current(self) -> bool:
        return (
            all(variable.get() is value for variable, value in self._variables)
            and all(_is_same(_items(each), items) for each, items in self._containers)
            and all(bytes(buffer) == bytes(items) for buffer, items in self._buffers)
        )

    def restore(self) -> None:
        for variable, value in self._variables:
            variable.set(value)
        for buffer, items in self._buffers:
            buffer[:] = items
        for each, items in self._containers:
            if isinstance(each, dict):
                # A memo has usually just gained some keys, which is much quicker to undo.
                pop = _base(each).popitem
                for _ in range(dict.__len__(each) - len(items) // 2):
                    pop(each)
            if not _is_same(_items(each), items):
                half = len(items) // 2
                refill(
                    each, zip(items[:half], items[half:], strict=True) if isinstance(each, dict) else items
                )


def _base(container: Any) -> Any:
    """The built-in class, whose methods run no code of the user's."""
    return next(cls for cls in (OrderedDict, dict, list, set, deque, bytearray) if isinstance(container, cls))


def _items(container: Any) -> list[Any]:
    base = _base(container)
    items = list(base.__iter__(container))
    if isinstance(container, dict):
        items += base.values(container)
    return items


def _is_same(items: list[Any], others: list[Any]) -> bool:
    return len(items) == len(others) and all(map(operator.is_, items, others))


def add_all(container: Any, items: Iterable[Any]) -> None:
    """The items of a dict are pairs."""
    base = _base(container)
    (base.update if base in (OrderedDict, dict, set) else base.extend)(container, items)


def refill(container: Any, items: Iterable[Any]) -> None:
    _base(container).clear(container)
    add_all(container, items)
