"""`functools.cache`. The results stay in the arena, which starts above them from then on, until it is half full."""

from collections.abc import Sequence
from types import FunctionType

from rumbo.lowering import primitives as low
from rumbo.lowering.emit import convert
from rumbo.lowering.emit.builder import Builder
from rumbo.lowering.emit.unit import KEEPS
from rumbo.lowering.evaluate.operations import containers, effects
from rumbo.lowering.evaluate.syntax import calls, frames
from rumbo.lowering.evaluate.syntax.source import definition_of
from rumbo.lowering.model import kinds
from rumbo.lowering.model.values import Known, Runtime, Value
from rumbo.lowering.registry import Primitive
from rumbo.lowering.writes import history


def call_cached(b: Builder, function: Known, arguments: Sequence[Value]) -> Value:
    plain = function.value
    if not isinstance(plain, FunctionType) or calls.is_foreign(plain) or definition_of(plain).is_quick:
        with history.remembered(b):
            return calls.call(b, function, *arguments)
    kind = kinds.Container(dict, kinds.cell_at(b.unit.site["memo"][plain]))
    table = Runtime(kind, b.run("lasting_table", b.unit.reserve(("memo", plain), 2)))
    with history.remembered(b):
        return call_remembered(b, table, function, arguments, lasts=True)


def _class_mark(b: Builder, arguments: Sequence[Value]) -> list[Value]:
    """A further part of the key. Python keeps a lone int or str apart from its equals, such as 1.0 or an enum."""

    def mark(argument: Value) -> Value:
        return b.captured.literal(convert.class_of(argument) in (int, str))

    return [convert.cases(b, arguments[0], mark)] if len(arguments) == 1 else []


def _is_fleeting(b: Builder, value: Value) -> bool:
    """Whether it holds a library's object, which Python keeps for compiled code only until the entry returns."""
    if not b.captured.guesses.reaches:
        return False
    return any(hasattr(part.cls, "lives_in_call") for part in kinds.parts(convert.kind_of(b, value)))


def call_remembered(
    b: Builder,
    table: Value,
    function: Value,
    arguments: Sequence[Value],
    lasts: bool,
    most: int | None = None,
) -> Value:
    if not all(map(convert.is_storable, arguments)) or any(_is_fleeting(b, each) for each in arguments):
        return calls.call(b, function, *arguments)

    def compute() -> Value:
        result = convert.in_words(b, calls.call(b, function, *arguments))
        if lasts and _is_fleeting(b, result):
            return result
        with effects.unwatched(b):
            if most is not None:  # Python would now forget a result, and might work it out again.
                count = containers.span(b, table, by_position=False).length
                reason = "cannot compile an `lru_cache` that fills up within one call; give it `maxsize=None`"
                b.require(f"{count} < {most}", None, reason)
            pair = low.admit.write(b, table, containers.bundle(b, [key, result]))
            containers.push(b, convert.in_words(b, table), pair)
        if lasts and any(
            isinstance(part, kinds.Container | kinds.Array) for part in kinds.parts(convert.kind_of(b, pair))
        ):
            b.do(f"store_state(w, {KEEPS}, 1)")
        return result

    key = containers.bundle(b, [*arguments, *_class_mark(b, arguments)])
    at = convert.in_words(b, low.locate.write(b, table, key)).word
    is_new = "1" if at == "-1" else f"({at} < 0)"
    return b.branch(is_new, compute, lambda: (convert.fields(b, containers.item_at(b, table, at)) or [])[1])


@Primitive
def cache_locally(b: Builder, maxsize: Value, function: Value) -> Value:
    """The decorator, on a function that is defined inside lowered code."""
    closure = getattr(function, "value", None)
    if not (isinstance(maxsize, Known) and isinstance(maxsize.value, int | None)):
        b.refuse("an `lru_cache` whose size varies; give it `maxsize=None`")
    if not isinstance(closure, frames.Closure) or (maxsize.value is not None and maxsize.value <= 0):
        return function
    # The function itself may still be called by another name, and then nothing is remembered.
    known = b.captured.derive(
        (b.site, closure), lambda: frames.Closure(closure.definition, closure.frame), fixed=True
    )
    cached = known.value
    cached.most_results = maxsize.value
    cached.defaults, cached.memo = closure.defaults, (closure.frame, f"results of {id(cached)}")
    for name in closure.defaults:
        if closure.default_variable(name) in b.variables:
            b.variables[cached.default_variable(name)] = b.variables[closure.default_variable(name)]
    b.variables[cached.memo] = containers.new(b, dict)
    return known
