"""Calls with a star before a sequence whose length is only known when the code runs."""

import ast
import inspect
from collections.abc import Callable, Collection, Sequence
from typing import Any

from rumbo.lowering.emit.builder import Builder
from rumbo.lowering.evaluate.operations import comparison, containers, subscripts
from rumbo.lowering.model.values import Bundle, Value

Call = Callable[..., Value]  # takes the positional arguments


class Starred(Value):
    """The last arguments of a call, as a tuple."""

    def __init__(self, values: Value):
        self.values = values


def gathered(b: Builder, arguments: Sequence[Any]) -> Value:
    """All the arguments as one tuple."""
    *first, star = arguments
    return containers.concatenate(b, Bundle(first), star.values) if first else star.values


def fit(
    b: Builder, shape: ast.arguments, arguments: Sequence[Any], keywords: Collection[str], call: Call
) -> Value:
    """Call a function so that a star, if one remains, stands for just its `*rest`."""
    names = [each.arg for each in shape.posonlyargs + shape.args]
    if not shape.vararg:
        return _by_count(b, arguments, _counts(names, len(shape.defaults), keywords), call)
    missing = len(names) - len(arguments) + 1
    if missing < 0:
        return call(*arguments[: len(names)], Starred(gathered(b, arguments[len(names) :])))
    values = arguments[-1].values

    def with_rest() -> Value:
        *first, rest = subscripts.unpack(b, values, missing + 1, missing)
        return call(*arguments[:-1], *first, Starred(containers.convert_to(b, rest, tuple)))

    enough = comparison.compare(b, ast.GtE, containers.length(b, values), b.captured.literal(missing))
    fewer = _counts(names, len(shape.defaults), keywords)[:-1]
    return b.branch(enough, with_rest, lambda: _by_count(b, arguments, fewer, call))


def spell_out(
    b: Builder, function: Any, arguments: Sequence[Value], keywords: Collection[str], call: Call
) -> Value:
    """Call a class or a primitive without any star."""
    if not (arguments and isinstance(arguments[-1], Starred)):
        return call(*arguments)
    listed = inspect.signature(function).parameters.values()
    if any(each.kind is each.VAR_POSITIONAL for each in listed):
        return call(*arguments)
    named = [each for each in listed if each.kind in (each.POSITIONAL_ONLY, each.POSITIONAL_OR_KEYWORD)]
    defaults = sum(each.default is not each.empty for each in named)
    return _by_count(b, arguments, _counts([each.name for each in named], defaults, keywords), call)


def _counts(names: list[str], defaults: int, keywords: Collection[str]) -> range:
    """How many positional arguments a call with these keywords may have."""
    most = next((at for at, name in enumerate(names) if name in keywords), len(names))
    return range(min(len(names) - defaults, most), most + 1)


def _by_count(b: Builder, arguments: Sequence[Any], counts: range, call: Call) -> Value:
    """The call is written once for each number of arguments that the function takes."""
    *first, star = arguments
    if not counts:
        b.throw(TypeError)
    wanted = counts[0] - len(first)
    if wanted < 0:
        return _by_count(b, arguments, counts[1:], call)
    has_so_many = comparison.equal(b, containers.length(b, star.values), b.captured.literal(wanted))
    return b.branch(
        has_so_many,
        lambda: call(*first, *subscripts.unpack(b, star.values, wanted, None)),
        lambda: _by_count(b, arguments, counts[1:], call),
    )
