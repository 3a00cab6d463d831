"""Sets and frozensets."""

from types import MappingProxyType
from typing import Any

from rumbo.lowering import primitives as low
from rumbo.lowering.emit.builder import Builder
from rumbo.lowering.evaluate.operations import containers
from rumbo.lowering.model import kinds
from rumbo.lowering.model.kinds import KEYS
from rumbo.lowering.model.values import Value
from rumbo.lowering.registry import Primitive, commutes, methods, replaces

SETS = (set, frozenset)


@Primitive
def _holds_exact(b: Builder, items: Value) -> Value:
    """Whether the items are equal just when their words are, so that comparing them runs no code of the user's."""
    return b.captured.literal(kinds.is_exact(containers.span(b, items, by_position=False).cell.item))


@commutes("include")
def _include(items: Any, item: Any) -> None:
    low.require_hashable(item)
    if not low.holds(items, item):
        low.push(items, item)


def _include_all(made: Any, sources: Any) -> Any:
    for source in sources:
        for item in source:
            _include(made, item)
    return made


def _made_of(items: Any, cls: Any) -> Any:
    if isinstance(items, SETS):
        return low.copy(items, cls)
    return _include_all(low.new(cls), (items,))


@replaces(set)
def _set(items: Any = ()) -> Any:
    return low.each_case(_made_of, items, set)


@replaces(frozenset)
def _frozenset(items: Any = ()) -> Any:
    return low.each_case(_made_of, items, frozenset)


def _searchable(items: Any) -> Any:
    return items if isinstance(items, (set, frozenset, dict, KEYS)) else set(items)


def _operand(other: Any) -> Any:
    if not isinstance(other, (set, frozenset, KEYS)):
        raise TypeError
    return other


@replaces(*methods("__contains__", *SETS, dict, KEYS, MappingProxyType))
def _holds(items: Any, item: Any) -> Any:
    return low.holds(items, item)


@replaces(set.add)
def _add(items: Any, item: Any) -> None:
    low.changeable(items)
    _include(items, item)


@replaces(set.discard)
@commutes("exclude")
def _discard(items: Any, item: Any) -> None:
    low.changeable(items)
    if (at := low.locate(items, item)) >= 0:
        low.splice(items, at, 1, 0)


@replaces(set.remove)
@commutes("exclude")
def _remove(items: Any, item: Any) -> None:
    low.changeable(items)
    if (at := low.locate(items, item)) < 0:
        raise KeyError
    low.splice(items, at, 1, 0)


@replaces(set.pop)
def _pop(items: Any) -> Any:
    low.changeable(items)
    if not items:
        raise KeyError
    low.require_ordered(items)
    item = low.item_at(items, 0)
    low.splice(items, 0, 1, 0)
    return item


@replaces(*methods("union", *SETS))
def _union(items: Any, *others: Any) -> Any:
    return _include_all(set(items) if isinstance(items, KEYS) else low.copy(items), others)


def _sifted(items: Any, other: Any, inside: bool) -> Any:
    """The items that are in the other set, or those that are not."""
    if not (isinstance(items, SETS) and _holds_exact(items)):
        made = low.new_like(items)
        for item in items:
            if (item in other) == inside:
                low.push(made, item)
        return made
    # Every item is written, and only those that stay are counted, since a branch would be mispredicted.
    made, count = low.copy(items), 0
    for at in range(len(items)):
        item = low.any_item_at(items, at)
        low.put_at(made, count, item)
        count = low.raw("{} + {}", count, (item in other) == inside)
    low.splice(made, count, len(items) - count, 0)
    return made


def _without(items: Any, others: Any) -> Any:
    """The items that are in none of the others."""
    if len(others) == 0:
        return low.copy(items)
    if not low.is_fixed(others):
        for other in others:
            items = _without(items, (other,))
        return items
    made = _sifted(items, _searchable(others[0]), False)
    return made if len(others) == 1 else _without(made, others[1:])


@replaces(*methods("intersection", *SETS))
def _intersection(items: Any, *others: Any) -> Any:
    if low.is_fixed(others) and len(others) == 1:
        return low.each_case(_common, items, others[0])
    common = low.copy(items)
    for other in others:
        common = low.each_case(_common, common, other)
    return common


def _common(items: Any, other: Any) -> Any:
    if isinstance(other, SETS):
        return items & other
    return _include_all(low.new_like(items), ((item for item in other if item in items),))


@replaces(*methods("difference", *SETS))
def _difference(items: Any, *others: Any) -> Any:
    return _without(items, others)


@replaces(*methods("symmetric_difference", *SETS))
def _symmetric_difference(items: Any, other: Any) -> Any:
    theirs = _searchable(other)
    made = _without(items, (theirs,))
    for item in theirs:
        if item not in items:
            low.push(made, item)
    return made


@replaces(*methods("issubset", *SETS))
def _is_subset(items: Any, other: Any) -> Any:
    theirs = _searchable(other)
    return all(item in theirs for item in items)


@replaces(*methods("issuperset", *SETS))
def _is_superset(items: Any, other: Any) -> Any:
    return all(item in items for item in other)


@replaces(*methods("isdisjoint", *SETS, KEYS))
def _is_disjoint(items: Any, other: Any) -> Any:
    if isinstance(other, SETS) and len(items) < len(other):
        return not any(item in other for item in items)
    return not any(item in items for item in other)


@replaces(*methods("__or__", *SETS, KEYS))
def _or(items: Any, other: Any) -> Any:
    return _union(items, _operand(other))


@replaces(*methods("__and__", *SETS, KEYS))
def _and(items: Any, other: Any) -> Any:
    made = low.new_like(items)
    # The smaller is gone through, as in CPython, which decides whether 1 or 1.0 is kept.
    if len(items) < len(_operand(other)):
        low.extend(made, (item for item in items if item in other))
    else:
        low.extend(made, (item for item in other if item in items))
    return made


@replaces(*methods("__sub__", *SETS, KEYS))
def _subtract(items: Any, other: Any) -> Any:
    return _without(items, (_operand(other),))


@replaces(*methods("__xor__", *SETS, KEYS))
def _xor(items: Any, other: Any) -> Any:
    return _symmetric_difference(items, _operand(other))


def _become(items: Any, other: Any) -> Any:
    items.clear()
    low.extend(items, low.items(other))
    return items


@replaces(set.update)
def _update(items: Any, *others: Any) -> None:
    low.changeable(items)
    _include_all(items, others)


@replaces(set.difference_update)
def _difference_update(items: Any, *others: Any) -> None:
    _become(items, _without(items, others))


@replaces(set.intersection_update)
def _intersection_update(items: Any, *others: Any) -> None:
    _become(items, _intersection(items, *others))


@replaces(set.symmetric_difference_update)
def _symmetric_difference_update(items: Any, other: Any) -> None:
    _become(items, _symmetric_difference(items, other))


@replaces(set.__ior__)
def _or_in_place(items: Any, other: Any) -> Any:
    _update(items, _operand(other))
    return items


@replaces(set.__iand__)
@commutes("intersect")
def _and_in_place(items: Any, other: Any) -> Any:
    return _become(items, items & other)


@replaces(set.__isub__)
@commutes("exclude")
def _subtract_in_place(items: Any, other: Any) -> Any:
    return _become(items, items - other)


@replaces(set.__ixor__)
@commutes("toggle")
def _xor_in_place(items: Any, other: Any) -> Any:
    return _become(items, items ^ other)
