"""The built-in functions that depend on kinds, and so cannot be written in the prelude."""

import ast
import copy
import enum
import functools
import operator
import typing
from collections import defaultdict
from collections.abc import Callable, Hashable, Mapping
from dataclasses import fields, is_dataclass
from typing import Any

from rumbo.core.freeze import freeze
from rumbo.lowering import primitives
from rumbo.lowering.emit import convert
from rumbo.lowering.emit.builder import Builder
from rumbo.lowering.evaluate.operations import (
    attributes,
    comparison,
    containers,
    folding,
    hashing,
    iteration,
    laziness,
    objects,
    operators,
    subscripts,
)
from rumbo.lowering.evaluate.syntax import calls, frames, memo, stars
from rumbo.lowering.model import kinds
from rumbo.lowering.model.values import (
    NOTHING,
    Bundle,
    Known,
    Method,
    Runtime,
    Stream,
    Value,
    boolean,
    integer,
)
from rumbo.lowering.packing import sharing
from rumbo.lowering.prelude import dicts, iterators, tables
from rumbo.lowering.registry import REPLACEMENTS, Primitive, methods, replaces

_LRU_SIZE = 128  # the default of `functools.lru_cache`
_SEQUENCES = (*kinds.SPANS, *kinds.LISTS)
_RELATIONS = {"lt": ast.Lt, "le": ast.LtE, "gt": ast.Gt, "ge": ast.GtE, "eq": ast.Eq, "ne": ast.NotEq}


def _define(original: Any, write: Callable[..., Any]) -> None:
    REPLACEMENTS[original] = Primitive(write)


def _define_operator(name: str) -> None:
    if name in _RELATIONS:
        _define(getattr(operator, name), lambda b, x, y: comparison.outcome(b, _RELATIONS[name], x, y))
    elif name in ("neg", "pos", "invert"):
        _define(getattr(operator, name), lambda b, x: operators.unary(b, name, x))
    else:
        _define(getattr(operator, f"__{name}__"), lambda b, x, y: operators.binary(b, name, x, y))


for _name in (*_RELATIONS, *operators.NAMES.values()):
    _define_operator(_name)
for _method in methods("__add__", *_SEQUENCES):
    _define(_method, lambda b, x, y: containers.concatenate(b, x, y))
for _method in methods("__mul__", *_SEQUENCES):
    _define(_method, lambda b, x, y: containers.repeat(b, x, y))
for _method in (operator.getitem, *methods("__getitem__", *_SEQUENCES)):
    _define(_method, lambda b, whole, index: subscripts.get_item(b, whole, index))
for _method in methods("__eq__", *_SEQUENCES, int, *kinds.SETS):
    REPLACEMENTS[_method] = REPLACEMENTS[operator.eq]
_define(operator.contains, lambda b, whole, item: boolean(subscripts.holds(b, whole, item)))
_define(operator.not_, lambda b, value: boolean(comparison.negation(b, comparison.truth(b, value))))
_define(len, lambda b, value: containers.length(b, value))
_define(bool, lambda b, value=None: boolean(comparison.truth(b, value) if value else "0"))
_define(tuple, lambda b, items=None: containers.convert_to(b, items or Bundle([]), tuple))
_define(
    list, lambda b, items=None: containers.convert_to(b, items, list) if items else containers.new(b, list)
)
_define(typing.cast, lambda b, _, value: value)
_define(functools.cache, lambda b, function: memo.cache_locally.write(b, NOTHING, function))


@replaces(slice)
@Primitive
def _slice(b: Builder, first: Value, stop: Value | None = None, step: Value = NOTHING, /) -> Value:
    if stop is None:
        return subscripts.Slice(NOTHING, first, NOTHING)
    return subscripts.Slice(first, stop, step)


@replaces(functools.lru_cache)
@Primitive
def _lru_cache(b: Builder, maxsize: Value | None = None) -> Value:
    default = b.captured.literal(_LRU_SIZE)
    if maxsize and isinstance(getattr(maxsize, "value", None), frames.Closure):
        return memo.cache_locally.write(b, default, maxsize)
    return Method(b.captured.literal(memo.cache_locally), maxsize or default)


@replaces(functools.partial)
@Primitive
def _partial(b: Builder, function: Value, /, *arguments: Value, **keywords: Value) -> Value:
    arguments = tuple(laziness.keep_all(b, each) for each in arguments)  # Each call may draw from them.
    if arguments and isinstance(arguments[-1], stars.Starred):
        named = _partial.write(b, function, **keywords)
        return Method(Method(b.captured.literal(iterators.call_after), named), stars.gathered(b, arguments))
    if keywords:
        given = Bundle(list(keywords.values()), tuple, tuple(keywords))
        function = Method(Method(b.captured.literal(_with_keywords), function), given)
    return functools.reduce(Method, arguments, function)


@Primitive
def _with_keywords(
    b: Builder, function: Value, given: Bundle, /, *arguments: Value, **keywords: Value
) -> Value:
    return calls.call(b, function, *arguments, **dict(zip(given.names, given.fields, strict=True)) | keywords)


@replaces(super)
@Primitive
def _super(b: Builder, cls: Any = None, receiver: Value | None = None) -> Value:
    below: Any = cls or frames.look_up(b, "__class__")
    first = b.context.frame.definition.node.args.args[0].arg
    return attributes.Super(below.value, receiver or frames.look_up(b, first))


@replaces(hash)
@Primitive
def _hash(b: Builder, value: Value) -> Value:
    return hashing.hash_of(b, value)


@replaces(defaultdict)
@Primitive
def _defaultdict(b: Builder, factory: Value, source: Value | None = None) -> Value:
    if not (isinstance(factory, Known) and convert.is_storable(factory)):
        b.refuse("a defaultdict whose default depends on a variable; use `.get`")
    made = containers.new(b, defaultdict, None, factory.value)
    attributes.call_method(b, made, "update", source or Bundle([]))
    return made


@replaces(dict)
@Primitive
def _dict(b: Builder, source: Value | None = None, /, **named: Value) -> Value:
    made = calls.call_ours(b, dicts.made_from, source or Bundle([]))
    for name, value in named.items():
        method = ("update", value) if name == "**" else ("__setitem__", b.captured.literal(name), value)
        attributes.call_method(b, made, *method)
    return made


@replaces(zip)
@Primitive
def _zip(b: Builder, *sources: Value, strict: Value | None = None) -> Value:
    checked = strict or Known(False)
    if sources and isinstance(sources[-1], stars.Starred):
        return calls.call_ours(b, iterators.columns, stars.gathered(b, sources), checked)
    listed = [containers.fixed_items(b, source) for source in sources]
    if None not in listed and len(set(map(len, listed))) < 2:  # type: ignore[arg-type]
        rows = Bundle([containers.bundle(b, row) for row in zip(*listed, strict=True)])
        return Stream(lambda consume: iteration.iterate(b, rows, consume))
    if any(convert.class_of(each) is kinds.Iterator and not isinstance(each, Stream) for each in sources):
        kept = Bundle([convert.settle(b, calls.call_ours(b, iter, each)) for each in sources])
        return calls.call_ours(b, iterators.drawn_in_turn, kept, checked)
    leader = next((at for at, each in enumerate(sources) if isinstance(each, Stream)), 0)
    others = Bundle([*sources[:leader], *sources[leader + 1 :]])
    return calls.call_ours(b, iterators.zipped, sources[leader], others, b.captured.literal(leader), checked)


_zip.takes_stars = _with_keywords.takes_stars = objects.dispatch.takes_stars = True  # type: ignore[attr-defined]


@replaces(freeze)
@Primitive
def _freeze(b: Builder, value: Value) -> Value:
    def act(one: Value) -> Value:
        cls = convert.class_of(one)
        if containers.is_ndarray(one):
            return act(attributes.call_method(b, one, "tolist"))
        if issubclass(cls, list | tuple | kinds.deque):
            listed = containers.fixed_items(b, one)
            if listed is not None:
                return Bundle([_freeze.write(b, item) for item in listed])
            if _is_frozen(containers.span(b, one).cell.item):
                return containers.convert_to(b, one, tuple)
            return containers.convert_to(b, calls.call_ours(b, map, b.captured.literal(freeze), one), tuple)
        if cls is set or issubclass(cls, Mapping):
            return calls.call_ours(b, frozenset if cls is set else tables.frozen_pairs, one)
        if not issubclass(cls, Hashable) and is_dataclass(cls):
            parts = [attributes.get_attribute(b, one, field.name) for field in fields(cls) if field.compare]
            return Bundle([b.captured.literal(cls), *(_freeze.write(b, part) for part in parts)])
        return one

    return convert.apply(b, act, value)


def _is_frozen(kind: kinds.Kind) -> bool:
    return all(
        isinstance(member, kinds.Scalar | kinds.Static | kinds.Member) for member in kinds.members(kind)
    )


def _copied(b: Builder, value: Value, seen: Value | None) -> Value:
    """A deep copy, if `seen` is there to collect what has been copied; otherwise a shallow one."""
    deep = seen is not None
    kind, special = convert.kind_of(b, value), "__deepcopy__" if deep else "__copy__"
    if attributes.own_method(kind.cls, special):
        if deep:
            return attributes.call_method(b, value, special, containers.new(b, dict))
        return attributes.call_method(b, value, special)
    for hook in ("__reduce_ex__", "__reduce__", "__getstate__", "__setstate__", "__getnewargs__"):
        if attributes.own_method(kind.cls, hook):
            b.refuse(f"a copy of a {kind}, which has its own `{hook}`; give it a `{special}`")
    if isinstance(kind, kinds.Member) and not issubclass(kind.cls, enum.Enum):
        b.captured.keep_by_value(kind.cls)
    if isinstance(kind, kinds.Record):
        parts = [
            convert.apply(b, lambda one: _copied(b, one, seen), field)
            if deep or convert.class_of(field) is kinds.Box
            else field
            for field in convert.fields(b, value) or ()
        ]
        return Bundle(parts, kind.cls, kind.names)
    if containers.is_ndarray(value):
        if seen:
            calls.call_ours(b, tables.note_copied, seen, integer(convert.in_words(b, value).word))
        return calls.call_ours(b, kind.cls.__copy__, value)
    is_changeable = kind.cls in kinds.CHANGEABLE
    if seen and is_changeable and isinstance(value, Runtime):
        calls.call_ours(b, tables.note_copied, seen, integer(value.word))
    if seen and isinstance(kind, kinds.Container) and not _is_frozen(kind.cell.item):
        return calls.call_ours(b, tables.deep_copy, value, b.captured.literal(_copy_part), seen)
    return primitives.copy.write(b, value) if is_changeable else value


@Primitive
def _copy_part(b: Builder, value: Value, seen: Value | None = None) -> Value:
    return convert.apply(b, lambda one: _copied(b, one, seen), value)


_define(copy.copy, lambda b, value: _copy_part.write(b, value))


@replaces(copy.deepcopy)
@Primitive
def _deepcopy(b: Builder, value: Value, memo: Value | None = None) -> Value:
    sharing.begin_deep_copy(b, convert.kind_of(b, value))
    return _copy_part.write(b, value, containers.new(b, set))


@replaces(operator.itemgetter)
@Primitive
def _itemgetter(b: Builder, *given: Value) -> Value:
    keys = stars.gathered(b, given) if given and isinstance(given[-1], stars.Starred) else Bundle(given)
    b.require(comparison.truth(b, keys), TypeError)
    return folding.fold(b, operator.itemgetter, *given) or Method(
        b.captured.literal(iterators.items_of), keys
    )


_itemgetter.takes_stars = _partial.takes_stars = True  # type: ignore[attr-defined]
