"""range, enumerate, map and their like, and itertools."""

import itertools
from collections import deque
from collections.abc import Iterator
from enum import EnumType
from typing import Any

from rumbo.lowering import primitives as low
from rumbo.lowering.model.kinds import ITEMS, KEYS, VALUES
from rumbo.lowering.registry import replaces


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


def items_of(keys: Any, whole: Any) -> Any:
    """What an `itemgetter` gives."""
    return whole[keys[0]] if len(keys) == 1 else tuple(whole[key] for key in keys)


def call_after(function: Any, first: Any, /, *rest: Any, **keywords: Any) -> Any:
    """What a `partial` gives."""
    return function(*first, *rest, **keywords)


def _source(items: Any) -> Any:
    """What `_reaches` and `_item` can read: a sequence, which may change meanwhile, or a kept iterator."""
    if isinstance(items, (tuple, list, str, range, bytes, bytearray)) or low.is_array(items):
        return items
    return low.keep(iter(items))


def _reaches(source: Any, at: int) -> Any:
    return low.has_next(source) if isinstance(source, Iterator) else at < len(source)


def _item(source: Any, at: int) -> Any:
    return low.take(source) if isinstance(source, Iterator) else source[at]


def _sources(listed: Any) -> Any:
    return (_source(listed[0]), *_sources(listed[1:])) if listed else ()


def _row(sources: Any, at: int) -> Any:
    return (_item(sources[0], at), *_row(sources[1:], at)) if sources else ()


def _all_reach(sources: Any, at: int) -> Any:
    return _reaches(sources[0], at) and _all_reach(sources[1:], at) if sources else True


def _any_reach(sources: Any, at: int) -> Any:
    return _reaches(sources[0], at) or _any_reach(sources[1:], at) if sources else False


def zipped(leader: Any, others: Any, place: int, strict: Any) -> Iterator[Any]:
    """The leader is looped over, and the others are indexed. It is not drawn from once one before it has ended."""
    others, at = _sources(others), 0
    if not strict and not _all_reach(others[:place], at):
        return
    for item in leader:
        if not _all_reach(others, at):
            if strict:
                raise ValueError
            return
        row = _row(others, at)
        yield (*row[:place], item, *row[place:])
        at += 1
        if not strict and not _all_reach(others[:place], at):
            return
    if strict and _any_reach(others, at):
        raise ValueError


def columns(rows: Any, strict: Any) -> Iterator[Any]:
    if low.holds_iterators(rows):
        return drawn_in_turn(rows, strict)
    return _columns(
        [row if isinstance(row, (tuple, list, str, range)) else tuple(row) for row in rows], strict
    )


def drawn_in_turn(iterators: Any, strict: Any) -> Iterator[Any]:
    """The same iterator may stand in several places."""
    while len(iterators):
        row: Any = []
        for iterator in iterators:
            if not low.has_next(iterator):
                if strict and (row or any(low.has_next(each) for each in iterators)):
                    raise ValueError
                return
            row.append(low.take(iterator))
        yield tuple(row)


def _columns(listed: Any, strict: Any) -> Iterator[Any]:
    at, width = 0, min((len(row) for row in listed), default=0)
    # Lists may grow or shrink between one column and the next.
    while listed and all(at < len(row) for row in listed) if low.holds_lists(listed) else at < width:
        yield tuple(row[at] for row in listed)
        at += 1
    if strict and any(at < len(row) for row in listed):
        raise ValueError


@replaces(iter)
def _iter(items: Any) -> Any:
    return items if isinstance(items, Iterator) else (item for item in items)


@replaces(enumerate)
def _enumerate(iterable: Any, start: Any = 0) -> Any:
    if isinstance(start, float):
        raise TypeError
    return _numbered(iterable, low.as_index(start) if low.may_be_numpy(start) else start)


def _numbered(iterable: Any, start: Any) -> Iterator[Any]:
    from_zero = low.is_known(start) and 0 <= start <= 1
    counter = low.new_counter(start if from_zero else 0)
    for item in iterable:
        yield low.next_count(counter) if from_zero else start + low.next_count(counter), item


@replaces(reversed)
def _reversed(items: Any) -> Any:
    if low.has_own(items, "__reversed__"):
        return items.__reversed__()
    if isinstance(items, (Iterator, set, frozenset)):
        raise TypeError
    if isinstance(items, (dict, deque, KEYS, VALUES, ITEMS)):
        return low.keep(_backwards_through_copy(items))
    listed: Any = tuple(items) if isinstance(items, EnumType) else items
    return _backwards(listed, len(listed))


def _backwards_through_copy(items: Any) -> Iterator[Any]:
    yield from reversed(tuple(items))


def _backwards(listed: Any, at: int) -> Iterator[Any]:
    while 0 < at <= len(listed):
        at -= 1
        yield listed[at]


@replaces(map)
def _map(function: Any, *sources: Any) -> Any:
    if len(sources) == 0:
        raise TypeError
    if low.is_fixed(sources) and len(sources) == 1:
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
    seen = []
    for item in items:
        seen.append(item)
        yield item
    low.require_ordered(seen)
    for _ in _repeat(None, None if seen else 0):
        yield from seen


@replaces(itertools.islice)
def _islice(items: Any, *bounds: Any) -> Any:
    if not 1 <= len(bounds) <= 3:
        raise TypeError
    start, stop = (0, bounds[0]) if len(bounds) == 1 else (bounds[0] or 0, bounds[1])
    step = bounds[2] if len(bounds) == 3 and bounds[2] is not None else 1
    if start < 0 or step < 1 or (stop is not None and stop < 0):
        raise ValueError
    # The items before the start are drawn even if none of them is wanted.
    return _between(items, start, stop if stop is None else max(start, stop), step)


def _between(items: Any, start: Any, stop: Any, step: Any) -> Iterator[Any]:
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
    source = low.keep(item if key is None else (key(item), item) for item in iterable)
    listed = low.items(source)
    start = 0
    for end in range(1, len(listed) + 1):
        name = _key_at(listed, start, key)
        if end == len(listed) or not low.matches(name, _key_at(listed, end, key)):
            # A group reads `start`, so that one which is kept cannot be drawn from once the next has begun.
            yield name, (item if key is None else item[1] for item in listed[start:end] if start < end)
            low.resume(source, end == len(listed))
            start = end
    low.resume(source, True)


def _key_at(listed: Any, at: int, key: Any) -> Any:
    return low.item_at(listed, at) if key is None else low.item_at(listed, at)[0]


@replaces(itertools.zip_longest)
def _zip_longest(*sources: Any, fillvalue: Any = None) -> Any:
    if low.is_fixed(sources) and len(sources) == 2:
        return _pairs_to_the_end(sources[0], sources[1], fillvalue)
    return _rows_to_the_end([low.keep(iter(source)) for source in sources], fillvalue)


def _rows_to_the_end(iterators: Any, fillvalue: Any) -> Iterator[Any]:
    while True:
        row: Any = []
        has_any = False
        for iterator in iterators:
            has_item = low.has_next(iterator)
            row.append(low.take(iterator) if has_item else fillvalue)
            has_any = has_any or has_item
        if not has_any:
            return
        yield tuple(row)


def _pairs_to_the_end(first: Any, second: Any, fillvalue: Any) -> Iterator[Any]:
    left, right, at = _source(first), _source(second), 0
    has_left = has_right = True
    while True:
        has_left = has_left and _reaches(left, at)
        one = _item(left, at) if has_left else fillvalue
        has_right = has_right and _reaches(right, at)
        if not (has_left or has_right):
            return
        yield one, _item(right, at) if has_right else fillvalue
        at += 1
