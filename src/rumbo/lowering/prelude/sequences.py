"""The methods of tuples, lists and deques, with heapq and bisect."""

import bisect
import heapq
from collections import deque
from collections.abc import Iterator
from typing import Any

from rumbo.lowering import primitives as low
from rumbo.lowering.registry import methods, minds_order, replaces, shared

LISTS = (list, deque, bytearray)


def byte(number: Any) -> Any:
    if not 0 <= number < 256:
        raise ValueError
    return low.as_int(number)


def _item_for(items: Any, item: Any) -> Any:
    return byte(item) if isinstance(items, bytearray) else item


@replaces(deque)
def _deque(iterable: Any = ()) -> Any:
    return low.recast(list(iterable), deque)


@replaces(bytearray)
def _bytearray(source: Any = 0) -> Any:
    # Of an array, Python takes the memory and not the items.
    if low.is_array(source) and not isinstance(source, bytes | bytearray):
        return low.recast(list(source.tobytes()), bytearray)
    if isinstance(source, int) and source < 0:
        raise ValueError
    return low.recast(
        [byte(item) for item in ([0] * source if isinstance(source, int) else source)], bytearray
    )


@replaces(bytes)
def _bytes(source: Any = 0) -> Any:
    return low.recast(bytearray(source), bytes)


def repeated(items: Any, times: Any) -> Any:
    made = low.new_like(items)
    count = low.as_int(times)
    for _ in range(count if items else 0):
        for item in items:
            low.push(made, item)
    return low.finish_like(made, items)


def slice_indices(length: int, start: Any, stop: Any, step: Any) -> Any:
    step = 1 if step is None else step
    lowest, highest = (0, length) if step > 0 else (-1, length - 1)

    def bound(index: Any, default: int) -> Any:
        if index is None:
            return default
        place = low.as_index(index)
        return max(place + length, lowest) if place < 0 else min(place, highest)

    return range(
        bound(start, lowest if step > 0 else highest), bound(stop, highest if step > 0 else lowest), step
    )


def stepped_slice(whole: Any, start: Any, stop: Any, step: Any) -> Any:
    items, made = low.items(whole), low.new_like(whole)
    places = slice_indices(len(items), start, stop, step)
    low.splice(made, 0, 0, len(places))
    for to, at in enumerate(places):
        low.put_at(made, to, low.item_at(items, at))
    return low.finish_like(made, whole)


def range_slice(whole: Any, start: Any, stop: Any, step: Any) -> Any:
    places = slice_indices(len(whole), start, stop, step)
    first, stride = whole.start, whole.step
    return range(first + places.start * stride, first + places.stop * stride, places.step * stride)


def replace_slice(items: Any, start: int, count: int, given: Any) -> None:
    low.changeable(items)
    new = [low.admit(items, _item_for(items, item)) for item in given]
    if len(new) != count:
        low.splice(items, start, count, len(new))
    for at in range(len(new)):
        low.put_at(items, start + at, low.item_at(new, at))


def replace_stepped(items: Any, start: Any, stop: Any, step: Any, given: Any) -> None:
    if step == 1:
        items[start:stop] = given
        return
    places, new = slice_indices(len(items), start, stop, step), tuple(given)
    if len(places) != len(new):
        raise ValueError
    for at, item in zip(places, new, strict=False):
        items[at] = item


@replaces(*methods("index", tuple, list, deque))
def _index(items: Any, wanted: Any, start: Any = 0, stop: Any = None) -> Any:
    start = low.as_index(start)
    first = start if start >= 0 else max(start + len(items), 0)
    for at, item in enumerate(items if start == 0 and stop is None else low.items(items)[start:stop]):
        if low.matches(item, wanted):
            return first + at
    raise ValueError


@replaces(*methods("count", tuple, list, deque))
@minds_order
def _count(items: Any, wanted: Any) -> Any:
    count = 0
    for item in items:
        count = low.raw("{} + {}", count, low.matches(item, wanted))
    return count


@replaces(*methods("copy", *LISTS, set, frozenset, dict))
def _copy(items: Any) -> Any:
    return low.copy(items)


@replaces(*methods("append", *LISTS))
def _append(items: Any, item: Any) -> None:
    low.changeable(items)
    low.push(items, _item_for(items, item))


@replaces(*methods("extend", list, deque))
def _extend(items: Any, more: Any) -> None:
    low.changeable(items)
    low.extend(items, more)


@replaces(*methods("__iadd__", list, deque))
def _add_in_place(items: Any, more: Any) -> Any:
    _extend(items, more)
    return items


@replaces(list.__imul__)
def _repeat_in_place(items: Any, times: Any) -> Any:
    items[:] = items * times
    return items


@replaces(*methods("insert", *LISTS))
def _insert(items: Any, index: Any, item: Any) -> None:
    low.changeable(items)
    place, admitted = (
        low.raw("clamp({}, {})", low.as_int(index), len(items)),
        low.admit(items, _item_for(items, item)),
    )
    low.splice(items, place, 0, 1)
    low.put_at(items, place, admitted)


@replaces(deque.appendleft)
def _append_left(items: Any, item: Any) -> None:
    _insert(items, 0, item)


@replaces(deque.extendleft)
def _extend_left(items: Any, more: Any) -> None:
    for item in more if isinstance(more, Iterator) else tuple(more):
        _insert(items, 0, item)


@replaces(list.pop, bytearray.pop, *methods("__delitem__", *LISTS))
def _pop(items: Any, index: Any = -1) -> Any:
    low.changeable(items)
    item = items[index]
    low.splice(items, index + len(items) if index < 0 else index, 1, 0)
    return item


@replaces(deque.pop)
def _pop_right(items: Any) -> Any:
    return _pop(items)


@replaces(deque.popleft)
def _pop_left(items: Any) -> Any:
    return _pop(items, 0)


@replaces(*methods("remove", *LISTS))
def _remove(items: Any, wanted: Any) -> None:
    _pop(items, _index(items, wanted))


@replaces(*methods("clear", *LISTS, set, dict))
def _clear(items: Any) -> None:
    low.changeable(items)
    low.splice(items, 0, len(items), 0)


@replaces(*methods("reverse", *LISTS))
@shared
def _reverse(items: Any) -> None:
    low.changeable(items)
    last = len(items) - 1
    for at in range(len(items) // 2):
        first = low.item_at(items, at)
        low.put_at(items, at, low.item_at(items, last - at))
        low.put_at(items, last - at, first)


@replaces(deque.rotate)
def _rotate(items: Any, steps: Any = 1) -> None:
    steps = low.as_index(steps)
    low.changeable(items)
    if len(items) > 1:
        # Each item leaves at the front, so that a loop over the deque sees that it has changed.
        for _ in range(-steps % len(items) or len(items)):
            _append(items, _pop_left(items))


@shared
def _rise(heap: Any, top: int, place: int, item: Any) -> None:
    while place > top and item < low.item_at(heap, (place - 1) >> 1):
        low.put_at(heap, place, low.item_at(heap, (place - 1) >> 1))
        place = (place - 1) >> 1
    low.put_at(heap, place, item)


@shared
def _sink(heap: Any, top: int, item: Any) -> None:
    """Down to a leaf and up again, so that ties fall as they do in heapq."""
    place = top
    while (child := 2 * place + 1) < len(heap):
        if child + 1 < len(heap) and not low.item_at(heap, child) < low.item_at(heap, child + 1):
            child += 1
        low.put_at(heap, place, low.item_at(heap, child))
        place = child
    _rise(heap, top, place, item)


def _require_list(heap: Any) -> None:
    if not isinstance(heap, list):
        raise TypeError


@replaces(heapq.heappush)
def _heappush(heap: Any, item: Any) -> None:
    _require_list(heap)
    heap.append(item)
    _rise(heap, 0, len(heap) - 1, heap[-1])


@replaces(heapq.heappop)
def _heappop(heap: Any) -> Any:
    _require_list(heap)
    first, last = heap[0], heap.pop()
    if heap:
        _sink(heap, 0, last)
    return first


@replaces(heapq.heapreplace)
def _heapreplace(heap: Any, item: Any) -> Any:
    _require_list(heap)
    first, heap[0] = heap[0], item
    _sink(heap, 0, heap[0])
    return first


@replaces(heapq.heappushpop)
def _heappushpop(heap: Any, item: Any) -> Any:
    _require_list(heap)
    return _heapreplace(heap, item) if heap and heap[0] < item else item


@replaces(heapq.heapify)
def _heapify(heap: Any) -> None:
    _require_list(heap)
    low.changeable(heap)
    for top in range(len(heap) // 2 - 1, -1, -1):
        _sink(heap, top, heap[top])


@replaces(heapq.nsmallest)
def _nsmallest(n: Any, iterable: Any, key: Any = None) -> Any:
    return sorted(iterable, key=key)[: max(n, 0)]


@replaces(heapq.nlargest)
def _nlargest(n: Any, iterable: Any, key: Any = None) -> Any:
    return sorted(iterable, key=key, reverse=True)[: max(n, 0)]


def _bisect(items: Any, wanted: Any, start: Any, stop: Any, key: Any, right: bool) -> Any:
    if start < 0:
        raise ValueError
    end = len(items) if stop is None or stop == -1 else low.as_index(stop)  # CPython's own default is -1.
    start = low.as_index(start)
    while start < end:
        middle = (start + end) // 2
        found = items[middle] if key is None else key(items[middle])
        if not wanted < found if right else found < wanted:
            start = middle + 1
        else:
            end = middle
    return start


@replaces(bisect.bisect_left)
def _bisect_left(a: Any, x: Any, lo: Any = 0, hi: Any = None, key: Any = None) -> Any:
    return _bisect(a, x, lo, hi, key, False)


@replaces(bisect.bisect_right)
def _bisect_right(a: Any, x: Any, lo: Any = 0, hi: Any = None, key: Any = None) -> Any:
    return _bisect(a, x, lo, hi, key, True)


@replaces(bisect.insort_right)
def _insort(a: Any, x: Any, lo: Any = 0, hi: Any = None, *, key: Any = None) -> None:
    a.insert(_bisect(a, x if key is None else key(x), lo, hi, key, True), x)
