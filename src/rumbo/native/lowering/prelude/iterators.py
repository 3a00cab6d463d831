"""range, enumerate, map and their like, and itertools."""

import itertools
from collections.abc import Iterator
from typing import Any

from rumbo.native.lowering import primitives as low
from rumbo.native.lowering.registry import replaces


@replaces(range)
def _range(first: Any, second: Any = None, step: Any = 1) -> Any:
    if step == 0:
        raise ValueError
    return low.make_range(0, first, 1) if second is None else low.make_range(first, second, step)


@replaces(range.__len__)
def _range_length(numbers: Any) -> Any:
    return max(0, -((numbers.start - numbers.stop) // numbers.step))


@replaces(range.__contains__)
def _range_holds(numbers: Any, number: Any) -> Any:
    if numbers.step > 0:
        return numbers.start <= number < numbers.stop and (number - numbers.start) % numbers.step == 0
    return numbers.stop < number <= numbers.start and (number - numbers.start) % numbers.step == 0


@replaces(range.__getitem__)
def _range_item(numbers: Any, index: Any) -> Any:
    count = len(numbers)
    if not -count <= index < count:
        raise IndexError
    return numbers.start + (index + count if index < 0 else index) * numbers.step


def by_index(items: Any) -> Iterator[Any]:
    for at in range(len(items)):
        yield items[at]


def drain(iterator: Any) -> Iterator[Any]:
    while len(low.items(iterator)):
        item = low.item_at(iterator, 0)
        low.splice(iterator, 0, 1, 0)
        yield item


def item_of(key: Any, whole: Any) -> Any:
    return whole[key]


def indexable(items: Any) -> Any:
    return items if isinstance(items, (tuple, list, str, range)) else tuple(items)


def _each_indexable(sources: Any) -> Any:
    return (indexable(sources[0]), *_each_indexable(sources[1:])) if sources else ()


def _row(sources: Any, at: int) -> Any:
    return (sources[0][at], *_row(sources[1:], at)) if sources else ()


def _all_reach(sources: Any, at: int) -> Any:
    return at < len(sources[0]) and _all_reach(sources[1:], at) if sources else True


def _any_reach(sources: Any, at: int) -> Any:
    return at < len(sources[0]) or _any_reach(sources[1:], at) if sources else False


def zipped(leader: Any, others: Any, place: int, strict: Any) -> Iterator[Any]:
    """The leader is looped over, and the others are indexed."""
    others, at = _each_indexable(others), 0
    for item in leader:
        if not _all_reach(others, at):
            if strict:
                raise ValueError
            return
        row = _row(others, at)
        yield (*row[:place], item, *row[place:])
        at += 1
    if strict and _any_reach(others, at):
        raise ValueError


def columns(rows: Any, strict: Any) -> Iterator[Any]:
    if low.holds_iterators(rows):
        return drawn_in_turn(rows, strict)
    return _columns([indexable(row) for row in rows], strict)


def drawn_in_turn(iterators: Any, strict: Any) -> Iterator[Any]:
    """The same iterator may stand in several places."""
    while True:
        row: Any = []
        for iterator in iterators:
            if not len(low.items(iterator)):
                if strict and (row or any(len(low.items(each)) for each in iterators)):
                    raise ValueError
                return
            row.append(next(iterator))
        yield tuple(row)


def _columns(listed: Any, strict: Any) -> Iterator[Any]:
    width = min((len(row) for row in listed), default=0)
    if strict and any(len(row) != width for row in listed):
        raise ValueError
    for at in range(width):
        yield tuple(row[at] for row in listed)


@replaces(iter)
def _iter(items: Any) -> Any:
    return items if isinstance(items, Iterator) else (item for item in items)


@replaces(enumerate)
def _enumerate(iterable: Any, start: Any = 0) -> Iterator[Any]:
    from_zero = low.is_known(start) and 0 <= start <= 1
    counter = low.new_counter(start if from_zero else 0)
    for item in iterable:
        yield low.next_count(counter) if from_zero else start + low.next_count(counter), item


@replaces(reversed)
def _reversed(items: Any) -> Iterator[Any]:
    listed = indexable(items)
    at = len(listed)
    while 0 < at <= len(listed):
        at -= 1
        yield listed[at]


@replaces(map)
def _map(function: Any, *sources: Any) -> Any:
    if len(sources) == 1:
        return (function(item) for item in sources[0])
    return (function(*row) for row in zip(*sources))  # noqa: B905


@replaces(itertools.starmap)
def _starmap(function: Any, rows: Any) -> Any:
    return (function(*row) for row in rows)


@replaces(filter)
def _filter(test: Any, items: Any) -> Any:
    return (item for item in items if (item if test is None else test(item)))


@replaces(itertools.filterfalse)
def _filterfalse(test: Any, items: Any) -> Any:
    return (item for item in items if not (item if test is None else test(item)))


@replaces(itertools.compress)
def _compress(data: Any, selectors: Any) -> Any:
    return (item for item, chosen in zip(data, selectors) if chosen)  # noqa: B905


@replaces(itertools.chain)
def _chain(*sources: Any) -> Any:
    return _flatten(sources)


@replaces(itertools.chain.from_iterable)
def _flatten(sources: Any) -> Iterator[Any]:
    for source in sources:
        yield from source


@replaces(itertools.count)
def _count(start: Any = 0, step: Any = 1) -> Iterator[Any]:
    for _ in _repeat(None):
        yield start
        start += step


@replaces(itertools.repeat)
def _repeat(item: Any, times: Any = None) -> Iterator[Any]:
    done = 0
    while times is None or done < times:
        low.limit_repeats(done)
        yield item
        done += 1


@replaces(itertools.cycle)
def _cycle(items: Any) -> Iterator[Any]:
    listed = tuple(items)
    for _ in _repeat(None, None if listed else 0):
        yield from listed


@replaces(itertools.islice)
def _islice(items: Any, *bounds: Any) -> Iterator[Any]:
    start, stop = (0, bounds[0]) if len(bounds) == 1 else (bounds[0] or 0, bounds[1])
    step = bounds[2] or 1 if len(bounds) == 3 else 1
    if start < 0 or step < 0 or (stop is not None and stop < 0):
        raise ValueError
    if stop != 0:
        for at, item in enumerate(items):
            if at >= start and (at - start) % step == 0:
                yield item
            if at + 1 == stop:
                return


@replaces(itertools.takewhile)
def _takewhile(test: Any, items: Any) -> Iterator[Any]:
    for item in items:
        if not test(item):
            return
        yield item


@replaces(itertools.dropwhile)
def _dropwhile(test: Any, items: Any) -> Iterator[Any]:
    started = False
    for item in items:
        if started or not test(item):
            started = True
            yield item


@replaces(itertools.pairwise)
def _pairwise(items: Any) -> Iterator[Any]:
    started, previous = False, low.placeholder()
    for item in items:
        if started:
            yield previous, item
        started, previous = True, item


@replaces(itertools.accumulate)
def _accumulate(iterable: Any, func: Any = None, initial: Any = None) -> Iterator[Any]:
    started, total = initial is not None, low.placeholder() if initial is None else initial
    if started:
        yield total
    for item in iterable:
        total = (total + item if func is None else func(total, item)) if started else item
        started = True
        yield total


@replaces(itertools.groupby)
def _groupby(iterable: Any, key: Any = None) -> Iterator[Any]:
    listed, start = tuple(iterable), 0
    keys = listed if key is None else tuple(key(item) for item in listed)
    for end in range(1, len(listed) + 1):
        if end == len(listed) or keys[end] != keys[start]:
            yield keys[start], iter(listed[start:end])
            start = end


@replaces(itertools.zip_longest)
def _zip_longest(first: Any, second: Any, fillvalue: Any = None) -> Iterator[Any]:
    left, right = indexable(first), indexable(second)
    for at in range(max(len(left), len(right))):
        yield left[at] if at < len(left) else fillvalue, right[at] if at < len(right) else fillvalue
