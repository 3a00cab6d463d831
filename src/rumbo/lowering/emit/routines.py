"""Code that is written once and called, instead of being inlined at each use."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from rumbo.engine.code import low_level_lines
from rumbo.lowering.emit import convert
from rumbo.lowering.emit.builder import Builder, Unreachable
from rumbo.lowering.emit.code import finished
from rumbo.lowering.emit.unit import Fault
from rumbo.lowering.model.kinds import NEVER, Kind
from rumbo.lowering.model.sites import Site
from rumbo.lowering.model.values import NOTHING, Known, Runtime, Value

Body = Callable[..., Value | None]  # takes a builder and the parameters


class Routine(NamedTuple):
    name: str
    result: Kind
    refusals: Sequence[Fault] = ()


def outline(b: Builder, key: Any, arguments: Sequence[Value], body: Body) -> Value:
    """Call the routine for this key and these kinds. A `Known` argument gets a routine of its own."""
    given = [value if isinstance(value, Known) else convert.in_words(b, value) for value in arguments]
    return invoke(b, routine_for(b, key, [getattr(value, "kind", value) for value in given], body), given)


def routine_for(b: Builder, key: Any, parameters: Sequence[Kind | Known], body: Body) -> Routine:
    site = b.site.next("routine")
    signature = key, *parameters
    if signature not in b.unit.outlined:
        b.unit.outlined[signature] = write_routine(b, site, parameters, body)
    routine: Routine = b.unit.outlined[signature]
    return routine


def write_routine(
    b: Builder, site: Site, parameters: Sequence[Kind | Known], body: Body, name: str | None = None
) -> Routine:
    inner = Builder(b.unit, site, b.context._replace(handlers=()))
    given = [
        kind if isinstance(kind, Known) else Runtime(kind, [inner.name() for _ in range(kind.width)])
        for kind in parameters
    ]
    before = len(b.unit.refusals)
    result: Kind = NEVER
    with suppress(Unreachable):
        values = [convert.from_words(inner, v.kind, v.words) if isinstance(v, Runtime) else v for v in given]
        returned = convert.in_words(inner, body(inner, *values) or NOTHING)
        result = returned.kind
        inner.do(f"return {', '.join(returned.words) or 0}")
    refusals = b.unit.refusals[before:]
    del b.unit.refusals[before:]
    words = ["w", *(word for value in given if isinstance(value, Runtime) for word in value.words)]
    shape = f"tuple[{', '.join(['int'] * result.width)}]" if result.width > 1 else "int"
    header = f"({', '.join(word + ': int' for word in words)}) -> {shape}:"
    text = "\n".join([header, *low_level_lines(finished(inner.body))])
    return Routine(b.unit.define(text, name), result, refusals)


def invoke(b: Builder, routine: Routine, arguments: Sequence[Value]) -> Value:
    b.unit.refusals += routine.refusals
    words = ["w", *(word for value in arguments if isinstance(value, Runtime) for word in value.words)]
    results = b.do(f"{routine.name}({', '.join(words)})", routine.result.width)
    b.do("proceed(w)")
    return convert.from_words(b, routine.result, results)
