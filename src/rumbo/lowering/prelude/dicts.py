"""Dicts, defaultdicts and Counters."""

from collections import Counter, OrderedDict, defaultdict
from types import MappingProxyType
from typing import Any

from rumbo.lowering import primitives as low
from rumbo.lowering.model.kinds import ITEMS, KEYS, VALUES
from rumbo.lowering.prelude.general import Missing
from rumbo.lowering.registry import commutes, methods, replaces

READABLE = (dict, OrderedDict, MappingProxyType)


def made_from(source: Any) -> Any:
    if isinstance(source, dict):
        return low.copy(source, dict)
    made = low.new(dict)
    _update(made, source)
    return made


@replaces(dict.fromkeys)
def _from_keys(keys: Any, value: Any = None) -> Any:
    return dict((key, value) for key in keys)  # noqa: C402


@replaces(*methods("__getitem__", *READABLE))
def _get_item(table: Any, key: Any) -> Any:
    if low.notes_missing_keys(table):
        return low.read_or_note(table, key)
    if isinstance(table, defaultdict) and low.has_plain_default(table) and not low.is_known(table):
        return _get_or_add(table, key)
    if (at := low.locate(table, key)) >= 0:
        return low.found_under(key, low.item_at(table, at)[1])
    if isinstance(table, Counter):
        return 0
    if low.default_factory(table) is None:
        raise KeyError
    if low.is_known(table):
        low.fail(
            "a missing key is added to a captured defaultdict, and the functions could see that; use `.get`"
        )
    table[key] = value = low.default_factory(table)()
    return value


@commutes("default")
def _get_or_add(table: Any, key: Any) -> Any:
    if (at := low.locate(table, key)) >= 0:
        return low.found_under(key, low.item_at(table, at)[1])
    table[key] = value = low.plain_default(table)
    return value


@replaces(*methods("get", *READABLE))
def _get(table: Any, key: Any, default: Any = None) -> Any:
    at = low.locate(table, key)
    return low.found_under(key, low.item_at(table, at)[1]) if at >= 0 else default


@replaces(dict.__setitem__)
@commutes("assign")
def _set_item(table: Any, key: Any, value: Any) -> None:
    low.changeable(table)
    low.note_under(key, value)
    pair = low.admit(table, (key, value))
    if (at := low.locate(table, key)) < 0:
        low.push(table, pair)
    else:
        low.put_at(table, at, (low.item_at(table, at)[0], value))


@replaces(dict.setdefault)
def _set_default(table: Any, key: Any, default: Any = None) -> Any:
    if key not in table:
        table[key] = default
    return table[key]


@replaces(dict.pop)
def _pop(table: Any, key: Any, default: Any = Missing) -> Any:
    low.changeable(table)
    if (at := low.locate(table, key)) >= 0:
        value = low.item_at(table, at)[1]
        low.splice(table, at, 1, 0)
        return value
    if default is Missing:
        raise KeyError
    return default


@replaces(dict.popitem)
def _pop_item(table: Any) -> Any:
    if not table:
        raise KeyError
    low.require_ordered(table)
    key = low.item_at(table, len(table) - 1)[0]
    return key, _pop(table, key)


@replaces(dict.__delitem__, Counter.__delitem__)
@commutes("exclude")
def _delete(table: Any, key: Any) -> None:
    _pop(table, key, 0 if isinstance(table, Counter) else Missing)


@replaces(dict.update)
def _update(table: Any, source: Any = (), /, **named: Any) -> None:
    for key, value in source.items() if isinstance(source, dict) else source:
        table[key] = value
    if low.has_fields(named):
        _update(table, dict(**named))


@replaces(dict.__or__)
def _merged(table: Any, other: Any) -> Any:
    if not isinstance(other, dict):
        low.refuse("`|` between a dict and something else; use `update`")
    if isinstance(other, defaultdict | OrderedDict) and type(table) is dict:
        # The class on the right is the more special, so it decides the class of the result.
        return _merge(_merge(low.new_like(other), table), other)
    return _merge(low.copy(table), other)


@replaces(dict.__ior__)
def _merge(table: Any, other: Any) -> Any:
    _update(table, other)
    return table


@replaces(*methods("keys", *READABLE))
def _keys(table: Any) -> Any:
    return low.recast(table, KEYS)


@replaces(*methods("values", *READABLE))
def _values(table: Any) -> Any:
    return low.recast(table, VALUES)


@replaces(*methods("items", *READABLE))
def _items(table: Any) -> Any:
    return low.recast(table, ITEMS)


@replaces(defaultdict.copy, Counter.copy)
def _copy(table: Any) -> Any:
    return low.copy(table)


@replaces(Counter)
def _counter(source: Any = (), /, **named: Any) -> Any:
    made = low.new(Counter)
    _count(made, dict(source, **named) if low.has_fields(named) else source)
    return made


@replaces(Counter.update)
def _count(counts: Any, source: Any, sign: int = 1) -> None:
    for key in source:
        counts[key] += sign * (source[key] if isinstance(source, dict) else 1)


@replaces(Counter.subtract)
def _uncount(counts: Any, source: Any) -> None:
    _count(counts, source, -1)


@replaces(Counter.most_common)
def _most_common(counts: Any, n: Any = None) -> Any:
    return sorted(counts.items(), key=lambda pair: pair[1], reverse=True)[: None if n is None else max(n, 0)]


@replaces(Counter.elements)
def _elements(counts: Any) -> Any:
    return (key for key, count in counts.items() for _ in range(count))
