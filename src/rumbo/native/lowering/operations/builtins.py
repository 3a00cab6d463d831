"""The built-in functions that depend on kinds, and so cannot be written in the prelude."""

import copy
import functools
import operator
import typing
from collections import defaultdict
from collections.abc import Callable, Hashable, Mapping
from dataclasses import fields, is_dataclass
from typing import Any

from rumbo.core.freeze import freeze
from rumbo.native.lowering import primitives
from rumbo.native.lowering.emit import convert
from rumbo.native.lowering.emit.builder import Builder
from rumbo.native.lowering.model import kinds
from rumbo.native.lowering.model.values import Bundle, Known, Method, Stream, Value, boolean, integer
from rumbo.native.lowering.operations import (
    attributes,
    comparison,
    containers,
    folding,
    hashing,
    iteration,
    operators,
    subscripts,
)
from rumbo.native.lowering.prelude import iterators, tables
from rumbo.native.lowering.registry import REPLACEMENTS, Primitive, methods, replaces
from rumbo.native.lowering.syntax import calls

ast = operators.ast
_SEQUENCES = (*kinds.SPANS, *kinds.LISTS)
_RELATIONS = {"lt": ast.Lt, "le": ast.LtE, "gt": ast.Gt, "ge": ast.GtE, "eq": ast.Eq, "ne": ast.NotEq}


def _define(original: Any, write: Callable[..., Any]) -> None:
    REPLACEMENTS[original] = Primitive(write)


def _define_operator(name: str) -> None:
    if name in _RELATIONS:
        _define(
            getattr(operator, name), lambda b, x, y: boolean(comparison.compare(b, _RELATIONS[name], x, y))
        )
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
_define(len, lambda b, value: containers.length(b, value))
_define(bool, lambda b, value=None: boolean(comparison.truth(b, value) if value else "0"))
_define(tuple, lambda b, items=None: containers.convert_to(b, items or Bundle([]), tuple))
_define(
    list, lambda b, items=None: containers.convert_to(b, items, list) if items else containers.new(b, list)
)
_define(typing.cast, lambda b, _, value: value)
_define(functools.cache, lambda b, function: function)
_define(functools.lru_cache, lambda b, function=None, **_: _decorator(b, function))


def _decorator(b: Builder, function: Value | None) -> Value:
    return (
        function
        if function and not operators.is_number(b, function) and convert.class_of(function) is not type(None)
        else b.captured.literal(functools.cache)
    )


@replaces(functools.partial)
@Primitive
def _partial(b: Builder, function: Value, /, *arguments: Value, **keywords: Value) -> Value:
    if keywords:
        given = Bundle(list(keywords.values()), tuple, tuple(keywords))
        function = Method(Method(b.captured.literal(_with_keywords), function), given)
    return functools.reduce(Method, arguments, function)


@Primitive
def _with_keywords(
    b: Builder, function: Value, given: Bundle, /, *arguments: Value, **keywords: Value
) -> Value:
    return calls.call(b, function, *arguments, **dict(zip(given.names, given.fields, strict=True)) | keywords)


@replaces(isinstance)
@Primitive
def _isinstance(b: Builder, value: Value, classes: Value) -> Value:
    if not isinstance(classes, Known):
        b.refuse("this `isinstance`; name the classes")

    def act(one: Value) -> Value:
        cls = convert.class_of(one)
        if getattr(one, "kind", None) is kinds.INT_OR_BOOL and issubclass(bool, classes.value) > issubclass(
            int, classes.value
        ):
            b.refuse("a test for `bool` on a value that is sometimes an int; keep to one of the two")
        return boolean(str(int(issubclass(cls, classes.value))))

    return convert.cases(b, value, act)


@replaces(type)
@Primitive
def _type(b: Builder, value: Value) -> Value:
    if getattr(value, "kind", None) is kinds.INT_OR_BOOL:
        b.refuse("`type` of a value that is sometimes an int and sometimes a bool; keep to one of the two")
    return convert.cases(b, value, lambda one: b.captured.literal(convert.class_of(one)))


@replaces(getattr)
@Primitive
def _getattr(b: Builder, value: Value, name: Value) -> Value:
    if isinstance(name, Known):
        return attributes.get_attribute(b, value, name.value)

    def among(names: tuple[str, ...]) -> Value:
        if not names:
            b.throw(None, "`getattr` with a name that varies can only read a field")
        found = comparison.equal(b, name, b.captured.literal(names[0]))
        return b.branch(found, lambda: attributes.get_attribute(b, value, names[0]), lambda: among(names[1:]))

    return among(getattr(convert.kind_of(b, value), "names", ()))


@replaces(hash)
@Primitive
def _hash(b: Builder, value: Value) -> Value:
    if not any(getattr(caller, "__name__", "") == "__hash__" for caller in b.context.callers):
        b.refuse("`hash`, whose values differ from run to run; use the value itself")
    return integer(hashing.fingerprint(b, value))


@replaces(defaultdict)
@Primitive
def _defaultdict(b: Builder, factory: Value) -> Value:
    if not (isinstance(factory, Known) and convert.is_storable(factory)):
        b.refuse("a defaultdict whose default depends on a variable; use `.get`")
    return containers.new(b, defaultdict, None, factory.value)


@replaces(zip)
@Primitive
def _zip(b: Builder, *sources: Value, strict: Value | None = None) -> Value:
    checked = strict or Known(False)
    if sources and isinstance(sources[-1], calls.Starred):
        if len(sources) > 1:
            b.refuse("`zip` with a star after other arguments; put them in one list")
        return calls.call_ours(b, iterators.columns, sources[0].values, checked)
    listed = [containers.fixed_items(b, source) for source in sources]
    if None not in listed and len(set(map(len, listed))) < 2:  # type: ignore[arg-type]
        rows = Bundle([containers.bundle(b, row) for row in zip(*listed, strict=True)])
        return Stream(lambda consume: iteration.iterate(b, rows, consume))
    if sum(convert.class_of(each) is kinds.Iterator and not isinstance(each, Stream) for each in sources):
        b.refuse("`zip` over an iterator that is kept in a variable; use a list")
    leader = next((at for at, each in enumerate(sources) if isinstance(each, Stream)), 0)
    others = Bundle([*sources[:leader], *sources[leader + 1 :]])
    return calls.call_ours(b, iterators.zipped, sources[leader], others, b.captured.literal(leader), checked)


_zip.takes_stars = True  # type: ignore[attr-defined]


@replaces(freeze)
@Primitive
def _freeze(b: Builder, value: Value) -> Value:
    def act(one: Value) -> Value:
        cls = convert.class_of(one)
        if issubclass(cls, list | tuple | kinds.deque):
            listed = containers.fixed_items(b, one)
            if listed is not None:
                return Bundle([_freeze.write(b, item) for item in listed])
            if _is_frozen(containers.span(b, one).cell.item):
                return containers.convert_to(b, one, tuple)
            return containers.convert_to(b, calls.call_ours(b, map, b.captured.literal(freeze), one), tuple)
        if cls is set or issubclass(cls, Mapping):
            return calls.call_ours(b, frozenset if cls is set else tables.frozen_pairs, one)
        if is_dataclass(cls) and not issubclass(cls, Hashable):
            parts = [attributes.get_attribute(b, one, field.name) for field in fields(cls) if field.compare]
            return Bundle([b.captured.literal(cls), *(_freeze.write(b, part) for part in parts)])
        return one

    return convert.apply(b, act, value)


def _is_frozen(kind: kinds.Kind) -> bool:
    return all(
        isinstance(member, kinds.Scalar | kinds.Static | kinds.Member) for member in kinds.members(kind)
    )


@replaces(copy.copy)
@Primitive
def _copy(b: Builder, value: Value) -> Value:
    def act(one: Value) -> Value:
        if attributes.own_method(convert.class_of(one), "__copy__"):
            return attributes.call_method(b, one, "__copy__")
        return (
            primitives.copy.write(b, one)
            if convert.class_of(one) in (*kinds.LISTS, set, *kinds.DICTS)
            else one
        )

    return convert.apply(b, act, value)


@replaces(copy.deepcopy)
@Primitive
def _deepcopy(b: Builder, value: Value) -> Value:
    def act(one: Value) -> Value:
        kind = convert.kind_of(b, one)
        if attributes.own_method(kind.cls, "__deepcopy__"):
            b.refuse(f"`deepcopy` of a {kind}, which has its own `__deepcopy__`; call a plain method")
        if isinstance(kind, kinds.Record):
            return Bundle(
                [_deepcopy.write(b, field) for field in convert.fields(b, one) or ()], kind.cls, kind.names
            )
        if isinstance(kind, kinds.Container) and not _is_frozen(kind.cell.item):
            return calls.call_ours(b, tables.deep_copy, one)
        return _copy.write(b, one)

    return convert.apply(b, act, value)


@replaces(operator.itemgetter)
@Primitive
def _itemgetter(b: Builder, key: Value) -> Value:
    return folding.fold(b, operator.itemgetter, key) or Method(b.captured.literal(iterators.item_of), key)
