"""The methods of bytes and bytearrays that look for a pattern, which is one byte or a row of them."""

from typing import Any

from rumbo.lowering import primitives as low
from rumbo.lowering.prelude.sequences import byte
from rumbo.lowering.registry import methods, replaces

BYTES = (bytes, bytearray)
_LIKE_ASCII = ("utf-8", "utf8", "UTF-8", "UTF8", "ascii", "latin-1", "latin1")


@replaces(str.encode)
def _encode(text: Any, encoding: Any = "utf-8", errors: Any = "strict") -> Any:
    if encoding not in _LIKE_ASCII:
        low.fail("`encode` is compiled only for UTF-8, ASCII and Latin-1")
    for letter in text:
        if ord(letter) > 127:
            low.fail("`encode` is compiled only for letters of ASCII")
    return low.as_bytes(text)


def _row(given: Any) -> Any:
    if not isinstance(given, (*BYTES, memoryview)):
        raise TypeError
    return given


def _pattern(given: Any) -> Any:
    return (byte(given),) if low.is_integer(given) else _row(given)


def _is_at(data: Any, pattern: Any, start: int) -> Any:
    return all(data[start + at] == pattern[at] for at in range(len(pattern)))


def _bounds(length: int, start: Any, stop: Any) -> Any:
    """Unlike that of a slice, the start may lie past the end, where not even an empty pattern is found."""
    first = 0 if start is None else max(start + length, 0) if start < 0 else start
    return first, length if stop is None else max(stop + length, 0) if stop < 0 else min(stop, length)


def _search(data: Any, wanted: Any, start: Any, stop: Any, step: int) -> Any:
    pattern, (first, end) = _pattern(wanted), _bounds(len(data), start, stop)
    last = end - len(pattern)
    at = first if step > 0 else last
    while first <= at <= last:
        if _is_at(data, pattern, at):
            return at
        at += step
    return -1


@replaces(*methods("find", *BYTES))
def _find(data: Any, wanted: Any, start: Any = None, stop: Any = None) -> Any:
    return low.each_case(_search, data, wanted, start, stop, 1)


@replaces(*methods("rfind", *BYTES))
def _find_last(data: Any, wanted: Any, start: Any = None, stop: Any = None) -> Any:
    return low.each_case(_search, data, wanted, start, stop, -1)


def _found(at: int) -> int:
    if at < 0:
        raise ValueError
    return at


@replaces(*methods("index", *BYTES))
def _index(data: Any, wanted: Any, start: Any = None, stop: Any = None) -> Any:
    return _found(_find(data, wanted, start, stop))


@replaces(*methods("rindex", *BYTES))
def _last_index(data: Any, wanted: Any, start: Any = None, stop: Any = None) -> Any:
    return _found(_find_last(data, wanted, start, stop))


@replaces(*methods("__contains__", *BYTES))
def _holds(data: Any, wanted: Any) -> Any:
    return _find(data, wanted) >= 0


def _count_in(data: Any, wanted: Any, start: Any, stop: Any) -> Any:
    pattern, (at, end), count = _pattern(wanted), _bounds(len(data), start, stop), 0
    while at <= end - len(pattern):
        if _is_at(data, pattern, at):
            count, at = count + 1, at + max(len(pattern), 1)
        else:
            at += 1
    return count


@replaces(*methods("count", *BYTES))
def _count(data: Any, wanted: Any, start: Any = None, stop: Any = None) -> Any:
    return low.each_case(_count_in, data, wanted, start, stop)


def _has_at_edge(data: Any, given: Any, start: Any, stop: Any, is_suffix: bool) -> Any:
    first, end = _bounds(len(data), start, stop)
    for pattern in given if isinstance(given, tuple) else (given,):
        last = end - len(_row(pattern))
        if first <= last and _is_at(data, pattern, last if is_suffix else first):
            return True
    return False


@replaces(*methods("startswith", *BYTES))
def _starts_with(data: Any, prefix: Any, start: Any = None, stop: Any = None) -> Any:
    return _has_at_edge(data, prefix, start, stop, False)


@replaces(*methods("endswith", *BYTES))
def _ends_with(data: Any, suffix: Any, start: Any = None, stop: Any = None) -> Any:
    return _has_at_edge(data, suffix, start, stop, True)


@replaces(*methods("replace", *BYTES))
def _replace(data: Any, old: Any, new: Any, count: Any = -1) -> Any:
    made, done, at = bytearray(), 0, 0
    while count != 0 and (at := _find(data, _row(old), at)) >= 0:
        low.extend(made, data[done:at])
        low.extend(made, _row(new))
        count, done, at = count - 1, at + len(old), at + max(len(old), 1)
    low.extend(made, data[done:])
    return made if isinstance(data, bytearray) else low.recast(made, bytes)


@replaces(bytearray.extend)
def _extend(data: Any, more: Any) -> None:
    low.changeable(data)
    low.extend(data, [byte(item) for item in more])


@replaces(bytearray.__iadd__)
def _add_in_place(data: Any, more: Any) -> Any:
    _extend(data, _row(more))
    return data
