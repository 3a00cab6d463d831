"""The methods of strings. Those that depend on Unicode's tables are compiled for ASCII only."""

from typing import Any

from rumbo.lowering import primitives as low
from rumbo.lowering.registry import replaces, shared

BLANKS = " \t\n\r\x0b\x0c\x1c\x1d\x1e\x1f"


@replaces(ord)
def _ord(text: Any) -> Any:
    return low.each_case(_code_point, text)


def _code_point(text: Any) -> Any:
    if not isinstance(text, str) or len(text) != 1:
        raise TypeError
    return low.raw("{}", text if low.is_character(text) else text[0])


@replaces(chr)
def _chr(code: Any) -> Any:
    if not 0 <= code < 0x110000:
        raise ValueError
    return low.character(code)


def _add(made: Any, text: Any) -> None:
    if not isinstance(text, str):
        raise TypeError
    if low.is_character(text):
        low.push(made, text)
    else:
        low.extend(made, text)


@replaces(str.join)
def _join(separator: Any, parts: Any) -> Any:
    # Its order cannot matter as long as it only names an action.
    if not low.spells() and low.is_unordered(parts):
        return low.unspelt()
    made, started = low.new_text(), False
    if low.is_row_of_characters(parts) and not low.is_unordered(parts) and not separator:
        low.extend(made, parts)
        return low.recast(made, str)
    for part in parts:
        if separator and started:
            _add(made, separator)
        low.each_case(_add, made, part)
        started = True
    return low.recast(made, str)


def _search(text: Any, wanted: Any, start: int, step: int) -> Any:
    if not low.is_character(wanted):
        return _search_for_text(text, low.items(wanted), start, step)
    while 0 <= start < len(text):
        if low.item_at(text, start) == wanted:
            return start
        start += step
    return -1


@shared
def _search_for_text(text: Any, wanted: Any, start: int, step: int) -> Any:
    count = len(wanted)
    if count == 0:
        return start if 0 <= start <= len(text) else -1
    first, last = low.item_at(wanted, 0), low.item_at(wanted, count - 1)
    while 0 <= start <= len(text) - count:
        # One branch for both ends is seldom mispredicted, where one for each letter often is.
        is_likely = (low.item_at(text, start) == first) & (low.item_at(text, start + count - 1) == last)
        if is_likely and (count <= 2 or text[start : start + count] == wanted):
            return start
        start += step
    return -1


def _string(text: Any) -> Any:
    if not isinstance(text, str):
        raise TypeError
    return text


def _from_front(text: Any, start: Any) -> Any:
    if start is None:
        return 0
    return max(low.as_int(start) + len(text), 0) if start < 0 else low.as_int(start)


def _find_from(text: Any, wanted: Any, start: Any) -> Any:
    return _search(low.items(text), _string(wanted), _from_front(text, start), 1)


@replaces(str.find)
def _find(text: Any, wanted: Any, start: Any = 0, stop: Any = None) -> Any:
    if stop is None:
        return low.each_case(_find_from, text, wanted, start)
    return _find(text[:stop], wanted, low.each_case(_from_front, text, start))


@replaces(str.rfind)
def _rfind(text: Any, wanted: Any, start: Any = None, stop: Any = None) -> Any:
    before = text if stop is None else text[:stop]
    at = _search(low.items(before), _string(wanted), len(before) - len(wanted), -1)
    return at if start is None or at >= low.each_case(_from_front, text, start) else -1


def _found(at: int) -> int:
    if at < 0:
        raise ValueError
    return at


@replaces(str.index)
def _index(text: Any, wanted: Any, start: Any = 0, stop: Any = None) -> Any:
    return _found(_find(text, wanted, start, stop))


@replaces(str.rindex)
def _rindex(text: Any, wanted: Any, start: Any = None, stop: Any = None) -> Any:
    return _found(_rfind(text, wanted, start, stop))


@replaces(str.__contains__)
def _holds(text: Any, wanted: Any) -> Any:
    return _find(text, wanted) >= 0


@replaces(str.count)
def _count(text: Any, wanted: Any, start: Any = 0, stop: Any = None) -> Any:
    if low.is_character(wanted):
        return sum(letter == wanted for letter in text[start:stop])
    count, at = 0, low.each_case(_from_front, text, start)
    while (at := _find(text, wanted, at, stop)) >= 0:
        count, at = count + 1, at + max(len(wanted), 1)
    return count


@replaces(str.startswith)
def _starts_with(text: Any, prefix: Any, start: Any = 0) -> Any:
    if isinstance(prefix, tuple):
        return any(_starts_with(text, each, start) for each in prefix)
    return _string(prefix) == text[start:][: len(prefix)] and (start is None or start <= len(text))


@replaces(str.endswith)
def _ends_with(text: Any, suffix: Any) -> Any:
    if isinstance(suffix, tuple):
        return any(_ends_with(text, each) for each in suffix)
    return len(_string(suffix)) <= len(text) and text[len(text) - len(suffix) :] == suffix


@replaces(str.removeprefix)
def _remove_prefix(text: Any, prefix: Any) -> Any:
    return text[len(prefix) if text.startswith(_string(prefix)) else 0 :]


@replaces(str.removesuffix)
def _remove_suffix(text: Any, suffix: Any) -> Any:
    return text[: len(text) - (len(suffix) if text.endswith(_string(suffix)) else 0)]


@replaces(str.replace)
@shared
def _replace(text: Any, old: Any, new: Any, count: Any = -1) -> Any:
    made, done, at = low.new_text(), 0, 0
    old, new, count = _string(old), _string(new), low.as_index(count)
    while count != 0 and (at := _find(text, old, at)) >= 0:
        _add(made, text[done:at])
        _add(made, new)
        count, done, at = count - 1, at + len(old), at + max(len(old), 1)
    _add(made, text[done:])
    return low.recast(made, str)


@replaces(str.split)
def _split(text: Any, sep: Any = None, maxsplit: Any = -1) -> Any:
    parts: Any = []
    rest = text.lstrip() if sep is None else text[:]
    if sep == "":
        raise ValueError
    while len(parts) != maxsplit:
        at = (
            next((at for at, each in enumerate(rest) if each.isspace()), -1)
            if sep is None
            else rest.find(sep)
        )
        if at < 0:
            break
        parts.append(rest[:at])
        rest = rest[at:].lstrip() if sep is None else rest[at + len(sep) :]
    if rest or sep is not None:
        parts.append(rest)
    return parts


def _separator(text: Any) -> Any:
    if not _string(text):
        raise ValueError
    return text


@replaces(str.partition)
def _partition(text: Any, separator: Any) -> Any:
    at = text.find(_separator(separator))
    return (text, "", "") if at < 0 else (text[:at], separator, text[at + len(separator) :])


@replaces(str.rpartition)
def _partition_right(text: Any, separator: Any) -> Any:
    at = text.rfind(_separator(separator))
    return ("", "", text) if at < 0 else (text[:at], separator, text[at + len(separator) :])


@replaces(str.rsplit)
def _split_right(text: Any, sep: Any = None, maxsplit: Any = -1) -> Any:
    return [part[::-1] for part in reversed(text[::-1].split(None if sep is None else sep[::-1], maxsplit))]


@replaces(str.splitlines)
def _split_lines(text: Any) -> Any:
    if any(letter != "\n" and _ascii(letter) in BLANKS[3:-1] for letter in text):
        low.fail("`splitlines` is compiled for lines that end in a newline alone; use `split`")
    return text.removesuffix("\n").split("\n") if text else []


@replaces(str.lstrip)
def _strip_left(text: Any, letters: Any = None) -> Any:
    at, letters = 0, None if letters is None else _string(letters)
    while at < len(text) and (text[at].isspace() if letters is None else text[at] in letters):
        at += 1
    return text[at:]


@replaces(str.rstrip)
def _strip_right(text: Any, letters: Any = None) -> Any:
    end, letters = len(text), None if letters is None else _string(letters)
    while end and (text[end - 1].isspace() if letters is None else text[end - 1] in letters):
        end -= 1
    return text[:end]


@replaces(str.strip)
def _strip(text: Any, letters: Any = None) -> Any:
    return _strip_right(_strip_left(text, letters), letters)


def _filling(text: Any) -> Any:
    if len(_string(text)) != 1:
        raise TypeError
    return text


@replaces(str.ljust)
def _pad_right(text: Any, width: Any, fill: Any = " ") -> Any:
    return text + _filling(fill) * (width - len(text))


@replaces(str.rjust)
def _pad_left(text: Any, width: Any, fill: Any = " ") -> Any:
    return _filling(fill) * (width - len(text)) + text


@replaces(str.zfill)
def _pad_zeros(text: Any, width: Any) -> Any:
    signed = int(text[:1] == "-" or text[:1] == "+")
    return text[:signed] + "0" * (width - len(text)) + text[signed:]


def _ascii(letter: Any) -> Any:
    if letter > "\x7f":
        low.fail("tests and changes of case are compiled for ASCII only; use a set or a dict of the letters")
    return letter


def _is_lower(letter: Any) -> Any:
    return "a" <= _ascii(letter) <= "z"


def _is_upper(letter: Any) -> Any:
    return "A" <= _ascii(letter) <= "Z"


def _is_digit(letter: Any) -> Any:
    return "0" <= _ascii(letter) <= "9"


def _each(text: Any, test: Any) -> Any:
    return test(text) if low.is_character(text) else len(text) > 0 and all(test(letter) for letter in text)


def _cased(text: Any, test: Any, opposite: Any) -> Any:
    if low.is_character(text):
        return test(text)
    return any(test(letter) for letter in text) and not any(opposite(letter) for letter in text)


def _changed(text: Any, change: Any) -> Any:
    return change(text) if low.is_character(text) else "".join(change(letter) for letter in text)


@replaces(str.islower)
def _islower(text: Any) -> Any:
    return _cased(text, _is_lower, _is_upper)


@replaces(str.isupper)
def _isupper(text: Any) -> Any:
    return _cased(text, _is_upper, _is_lower)


@replaces(str.isdigit, str.isdecimal, str.isnumeric)
def _isdigit(text: Any) -> Any:
    return _each(text, _is_digit)


@replaces(str.isalpha)
def _isalpha(text: Any) -> Any:
    return _each(text, lambda letter: _is_lower(letter) or _is_upper(letter))


@replaces(str.isalnum)
def _isalnum(text: Any) -> Any:
    return _each(text, lambda letter: _is_lower(letter) or _is_upper(letter) or _is_digit(letter))


@replaces(str.isspace)
def _isspace(text: Any) -> Any:
    return _each(text, lambda letter: _ascii(letter) in BLANKS)


@replaces(str.lower)
def _lower(text: Any) -> Any:
    return _changed(text, lambda letter: low.character(ord(letter) + 32 * _is_upper(letter)))


@replaces(str.upper)
def _upper(text: Any) -> Any:
    return _changed(text, lambda letter: low.character(ord(letter) - 32 * _is_lower(letter)))


@replaces(str.swapcase)
def _swapcase(text: Any) -> Any:
    return _changed(text, lambda letter: low.character(ord(letter) ^ 32 * letter.isalpha()))


@replaces(str.translate)
def _translate(text: Any, table: Any) -> Any:
    def change(found: Any) -> Any:
        return "" if found is None else chr(found) if isinstance(found, int) else found

    return "".join(low.each_case(change, table.get(ord(letter), letter)) for letter in text)
