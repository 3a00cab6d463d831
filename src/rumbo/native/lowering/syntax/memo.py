"""`functools.cache`. The results stay in the arena, which starts above them from then on, until it is half full."""

from collections.abc import Sequence
from functools import partial
from types import FunctionType
from typing import Any

from rumbo.native.lowering import primitives as low
from rumbo.native.lowering.emit import convert
from rumbo.native.lowering.emit.builder import Builder
from rumbo.native.lowering.emit.unit import KEEPS
from rumbo.native.lowering.model import kinds
from rumbo.native.lowering.model.values import Known, Runtime, Value
from rumbo.native.lowering.operations import containers
from rumbo.native.lowering.registry import Primitive
from rumbo.native.lowering.syntax import calls
from rumbo.native.lowering.syntax.source import definition_of


def call_cached(b: Builder, function: Known, arguments: Sequence[Value]) -> Value:
    plain = function.value
    if not isinstance(plain, FunctionType) or calls.is_foreign(plain) or definition_of(plain).is_quick:
        return calls.call(b, function, *arguments)
    for at, argument in enumerate(arguments):
        if _mixes_floats(argument):
            before, after = arguments[:at], arguments[at + 1 :]
            return convert.apply(b, partial(_call_with, b, function, before, after), argument)
    # The result for 1.0 must not serve for 1, so each way of passing floats has a table of its own.
    name = plain, *(convert.class_of(argument) is float for argument in arguments)
    kind = kinds.Container(dict, kinds.cell_at(b.unit.site["memo"][name]))
    table = Runtime(kind, b.run("lasting_table", b.unit.reserve(("memo", name), 2)))
    return call_remembered(b, table, function, arguments, lasts=True)


def _mixes_floats(value: Value) -> bool:
    return (
        isinstance(value, Runtime)
        and isinstance(value.kind, kinds.Union)
        and kinds.FLOAT in value.kind.members
    )


def _call_with(
    b: Builder, function: Known, before: Sequence[Value], after: Sequence[Value], one: Value
) -> Value:
    return call_cached(b, function, [*before, one, *after])


def call_remembered(
    b: Builder, table: Value, function: Value, arguments: Sequence[Value], lasts: bool
) -> Value:
    if not all(map(convert.is_storable, arguments)):
        return calls.call(b, function, *arguments)

    def compute() -> Value:
        result = convert.in_words(b, calls.call(b, function, *arguments))
        pair = low.admit.write(b, table, containers.bundle(b, [key, result]))
        containers.push(b, convert.in_words(b, table), pair)
        if lasts and any(isinstance(part, kinds.Container) for part in kinds.parts(convert.kind_of(b, pair))):
            b.do(f"store_state(w, {KEEPS}, 1)")
        return result

    key = containers.bundle(b, arguments)
    at = convert.in_words(b, low.locate.write(b, table, key)).word
    is_new = "1" if at == "-1" else f"({at} < 0)"
    return b.branch(is_new, compute, lambda: (convert.fields(b, containers.item_at(b, table, at)) or [])[1])


@Primitive
def cache_locally(b: Builder, function: Value) -> Value:
    """The decorator, on a function that is defined inside lowered code."""
    closure: Any = getattr(function, "value", None)
    if hasattr(closure, "memo"):
        closure.memo = closure.frame, f"results of {id(closure)}"
        b.variables[closure.memo] = containers.new(b, dict)
    return function
