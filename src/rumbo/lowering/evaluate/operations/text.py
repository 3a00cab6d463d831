"""Formatted text. Mostly it names an action, which Python works out afterwards, so it is not made at all."""

import re
import string
from collections.abc import Callable, Sequence
from functools import partial

from rumbo.engine.policy import is_unasked
from rumbo.lowering.emit import convert
from rumbo.lowering.emit.builder import Builder
from rumbo.lowering.evaluate.operations import arithmetic, containers, folding, hooks, object_text, operators
from rumbo.lowering.evaluate.syntax import calls, stars
from rumbo.lowering.model import kinds
from rumbo.lowering.model.values import Bundle, Known, Runtime, Value
from rumbo.lowering.prelude import numerals
from rumbo.lowering.registry import Primitive, replaces
from rumbo.lowering.writes import history

UNSPELT = Runtime(kinds.UNSPELT, [])
_LISTINGS = {str: numerals.quoted, tuple: numerals.listing, list: numerals.listing, dict: numerals.pairs}
_EXAMPLES = {int: 1, bool: True, float: 1.0, str: "a", type(None): None}


def is_unspelt(b: Builder, value: Value) -> bool:
    return isinstance(value, Runtime) and value.kind is kinds.UNSPELT


def joined(b: Builder, parts: Sequence[Value]) -> Value:
    if any(is_unspelt(b, part) for part in parts):
        return UNSPELT
    whole: Value = parts[0] if parts else b.captured.literal("")
    for part in parts[1:]:
        whole = operators.binary(b, "add", whole, part)
    return whole


def _rehearse(b: Builder, write: Callable[..., str], values: Sequence[Value]) -> None:
    """Raise what Python raises for a format that does not suit these classes, even if the text is never made."""
    classes = [convert.class_of(value) for value in values]
    if all(cls in _EXAMPLES for cls in classes):
        try:
            write(*map(_EXAMPLES.get, classes))
        except (LookupError, TypeError, ValueError) as error:
            b.throw(type(error))


def _call_own_writers(b: Builder, values: Sequence[Value]) -> None:
    """The text of an object may not be made, so its `__repr__` and the like must be seen to have no side effects."""

    def call_each(one: Value) -> None:
        cls = convert.class_of(one)
        for name in sorted(hooks.special_methods(cls) & hooks.TEXT):
            style = [b.captured.literal("")] if name == "__format__" else []
            if getattr(cls, name) not in b.context.callers:
                with history.read_only(b, name):
                    calls.call_ours(b, getattr(cls, name), one, *style)

    for value in values if is_unasked() else ():
        parts = kinds.members(value.kind) if isinstance(value, Runtime) else ()
        if any(
            hooks.special_methods(cls) & hooks.TEXT
            for cls in (convert.class_of(value), *(p.cls for p in parts))
        ):
            convert.cases(b, value, call_each)


def formatted(b: Builder, value: Value, style: Value, conversion: str = "") -> Value:
    _call_own_writers(b, [value])
    if not conversion and (folded := folding.fold(b, format, value, style)):
        return folded
    if isinstance(style, Known) and style.value and not conversion and "{" not in style.value:
        convert.cases(b, value, lambda one: _rehearse(b, lambda example: format(example, style.value), [one]))
    if not b.captured.guesses.spells or not isinstance(style, Known) or is_unspelt(b, value):
        return UNSPELT
    spec = style.value

    def act(one: Value) -> Value:
        kind = convert.kind_of(b, one)
        if containers.is_ndarray(one) and not spec and conversion in ("", "s"):
            return calls.call_ours(b, kind.cls.__str__, one)
        stand_ins = {cls for part in kinds.parts(kind) for cls in b.captured.classes_compiled_as(part.cls)}
        is_plain_text = kind.cls is str and conversion in ("", "s")
        if any(not (is_plain_text and cls.__module__ == "numpy") for cls in stand_ins):
            return UNSPELT  # a subclass may be written in another way
        if kind.cls is str and not spec and conversion in ("", "s"):
            return one
        if not spec and kind.cls in _LISTINGS and all(map(_has_plain_repr, kinds.parts(kind))):
            return calls.call_ours(b, _LISTINGS[kind.cls], one)
        if not spec and isinstance(kind, kinds.Record | kinds.Member):
            return object_text.spell(b, one, conversion)
        if (kind in (kinds.BOOL, kinds.NONE) or (kinds.is_truth(kind) and conversion != "r")) and not spec:
            return calls.call_ours(b, numerals.constant_name, one)
        padding, letter = (spec[:-1], spec[-1]) if spec[-1:] in ("d", "b") else (spec, "d")
        is_whole = kinds.is_integer(kind) and all(cls.__name__ != "bool" for cls in kind.classes)
        if kinds.has_numpy(kind) and conversion not in ("", "s"):
            return UNSPELT
        if not is_whole or (padding and not padding.isdigit()) or (conversion and spec):
            return UNSPELT
        options = 2 if letter == "b" else 10, int(padding or 0), padding.startswith("0")
        return calls.call_ours(
            b,
            numerals.digits,
            one if kind is kinds.WIDE else Runtime(kinds.INT, convert.in_words(b, one).words),
            *map(b.captured.literal, options),
        )

    return convert.apply(b, act, value)


def _has_plain_repr(kind: kinds.Kind) -> bool:
    is_nested = isinstance(kind, kinds.Union) or kind.cls in (*_LISTINGS, kinds.Box)
    is_plain = kind in (kinds.INT, kinds.WIDE, kinds.BOOL, kinds.NONE, kinds.NEVER)
    return is_nested or is_plain or object_text.can_spell(kind, "r")


@replaces(str)
@Primitive
def _str(b: Builder, value: Value | None = None) -> Value:
    if value is None or convert.possible_classes(b, value) == (str,):
        return value or b.captured.literal("")
    return formatted(b, value, b.captured.literal(""), "s")


@replaces(repr)
@Primitive
def _repr(b: Builder, value: Value) -> Value:
    return formatted(b, value, b.captured.literal(""), "r")


@replaces(format)
@Primitive
def _format(b: Builder, value: Value, style: Value | None = None) -> Value:
    return formatted(b, value, style or b.captured.literal(""))


@replaces(str.format)
@Primitive
def _fill(b: Builder, template: Value, /, *values: Value, **named: Value) -> Value:
    if values and isinstance(values[-1], stars.Starred):
        return UNSPELT

    _call_own_writers(b, [*values, *named.values()])

    def fill(text: str, *examples: object) -> str:
        by_name = dict(zip(named, examples[len(values) :], strict=True))
        return text.format(*examples[: len(values)], **by_name)

    # A field such as `{0[3]}` depends on the value, and not only on its class.
    if isinstance(template, Known) and not re.search(r"\{[^:}]*[.\[]|:[^}]*\{", template.value):
        _rehearse(b, partial(fill, template.value), [*values, *named.values()])
    if not (b.captured.guesses.spells and isinstance(template, Known)):
        return UNSPELT
    parts: list[Value] = []
    unnamed = iter(range(len(values) + 1))
    for before, name, spec, conversion in string.Formatter().parse(template.value):
        parts.append(b.captured.literal(before))
        if name is not None:
            value = (named | {str(at): each for at, each in enumerate(values)}).get(
                name or str(next(unnamed))
            )
            parts.append(
                formatted(b, value, b.captured.literal(spec), conversion or "") if value else UNSPELT
            )
    return joined(b, parts)


_fill.takes_stars = True  # type: ignore[attr-defined]


@replaces(str.__mod__)
@Primitive
def _percent(b: Builder, template: Value, values: Value) -> Value:
    if not isinstance(template, Known):
        return UNSPELT
    listed = containers.fixed_items(
        b, values if issubclass(convert.class_of(values), tuple) else Bundle([values])
    )
    if listed is not None:
        _call_own_writers(b, listed)
        _rehearse(b, lambda *examples: template.value % examples, listed)
    if not b.captured.guesses.spells:
        return UNSPELT
    first, *rest = re.split(r"%(s|\d*d)", template.value)
    if listed is None or 2 * len(listed) != len(rest) or any("%" in piece for piece in (first, *rest)):
        return UNSPELT
    parts: list[Value] = [b.captured.literal(first)]
    for value, spec, after in zip(listed, rest[::2], rest[1::2], strict=True):
        parts += [formatted(b, value, b.captured.literal(spec.strip("s"))), b.captured.literal(after)]
    return joined(b, parts)


@replaces(str.capitalize, str.casefold, str.title)
@Primitive
def _recased(b: Builder, text: Value, /) -> Value:
    """This and the two below are enough to name an action."""
    return UNSPELT


@replaces(str.center)
@Primitive
def _center(b: Builder, text: Value, width: Value, fill: Value | None = None, /) -> Value:
    arithmetic.as_index(b, width)
    if fill is not None and convert.kind_of(b, fill) is not kinds.CHAR:
        b.refuse("`center` with anything but one character to fill with")
    return UNSPELT


@replaces(str.expandtabs)
@Primitive
def _expand_tabs(b: Builder, text: Value, /, tabsize: Value | None = None) -> Value:
    if tabsize is not None:
        arithmetic.as_index(b, tabsize)
    return UNSPELT
