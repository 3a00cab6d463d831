"""product, combinations and permutations, in the order that itertools has."""

import itertools
from collections.abc import Iterator
from typing import Any

from rumbo.lowering import primitives as low
from rumbo.lowering.registry import replaces

MAX_NESTED = 4  # up to so many known positions are a loop each


def _pools(sources: Any) -> Any:
    return (
        (sources[0] if isinstance(sources[0], range) else tuple(sources[0]), *_pools(sources[1:]))
        if sources
        else ()
    )


@replaces(itertools.product)
def _product(*sources: Any, repeat: Any = 1) -> Any:
    if repeat < 0:
        raise ValueError
    if low.is_fixed(sources) and low.is_known(repeat) and len(sources) * repeat <= MAX_NESTED:
        return _nested_product(_pools(sources) * repeat, ())
    return _counted_product([tuple(source) for source in sources] * repeat)


def _nested_product(pools: Any, chosen: Any) -> Iterator[Any]:
    if not pools:
        yield chosen
        return
    for item in pools[0]:
        yield from _nested_product(pools[1:], (*chosen, item))


def _counted_product(pools: Any) -> Iterator[Any]:
    places = [0] * len(pools)
    more = all(pools)
    while more:
        yield tuple(pools[at][place] for at, place in enumerate(places))
        at = len(pools) - 1
        while at >= 0 and places[at] == len(pools[at]) - 1:
            places[at] = 0
            at -= 1
        more = at >= 0
        if more:
            places[at] += 1


@replaces(itertools.combinations)
def _combinations(iterable: Any, r: Any) -> Any:
    return _choices_from(tuple(iterable), r, 1)


@replaces(itertools.combinations_with_replacement)
def _with_replacement(iterable: Any, r: Any) -> Any:
    return _choices_from(tuple(iterable), r, 0)


def _choices_from(pool: Any, size: Any, gap: int) -> Any:
    choices = low.ordered_like(_choices(low.items(low.as_ordered(pool)), size, gap), pool)
    if low.is_unordered(pool) and not (low.is_known(size) and size <= 1):
        # The order of a set decides the order within each choice too.
        return (low.ordered_like(choice, pool) for choice in choices)
    return choices


def _choices(pool: Any, size: Any, gap: int) -> Any:
    if size < 0:
        raise ValueError
    if low.is_known(size) and size <= MAX_NESTED:
        return _nested_choices(pool, size, gap, 0, ())
    return _counted_choices(pool, size, gap)


def _nested_choices(pool: Any, size: int, gap: int, start: int, chosen: Any) -> Iterator[Any]:
    if len(chosen) == size:
        yield chosen
        return
    for at in range(start, len(pool)):
        yield from _nested_choices(pool, size, gap, at + gap, (*chosen, low.item_at(pool, at)))


def _counted_choices(pool: Any, size: int, gap: int) -> Iterator[Any]:
    places = [at * gap for at in range(size)]
    more = size == 0 or places[-1] < len(pool)
    while more:
        yield tuple(low.item_at(pool, place) for place in places)
        at = size - 1
        while at >= 0 and places[at] == len(pool) - 1 - (size - 1 - at) * gap:
            at -= 1
        more = at >= 0
        if more:
            places[at] += 1
            for later in range(at + 1, size):
                places[later] = places[later - 1] + gap


@replaces(itertools.permutations)
def _permutations(iterable: Any, r: Any = None) -> Any:
    pool = tuple(iterable)
    size = len(pool) if r is None else r
    if size < 0:
        raise ValueError
    if low.is_known(size) and size <= MAX_NESTED:
        return low.ordered_like(_nested_orders(low.items(low.as_ordered(pool)), size, (), ()), pool)
    return low.ordered_like(_counted_orders(low.items(low.as_ordered(pool)), size), pool)


def _nested_orders(pool: Any, size: int, places: Any, chosen: Any) -> Iterator[Any]:
    if len(chosen) == size:
        yield chosen
        return
    for at in range(len(pool)):
        if at not in places:
            yield from _nested_orders(pool, size, (*places, at), (*chosen, low.item_at(pool, at)))


def _counted_orders(pool: Any, size: int) -> Iterator[Any]:
    places: Any = []
    used, candidate = [False] * len(pool), 0
    while size <= len(pool):
        if len(places) == size:
            yield tuple(low.item_at(pool, place) for place in places)
            candidate = len(pool)
        if candidate == len(pool):
            if not places:
                return
            candidate = places.pop()
            used[candidate] = False
            candidate += 1
        elif used[candidate]:
            candidate += 1
        else:
            used[candidate] = True
            places.append(candidate)
            candidate = 0
