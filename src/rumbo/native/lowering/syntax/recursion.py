"""A function that calls itself becomes one routine, whose parameters hold whatever any call gives them."""

from types import FunctionType
from typing import Any

from rumbo.native.lowering.emit import convert, routines
from rumbo.native.lowering.emit.builder import Builder, Unreachable
from rumbo.native.lowering.emit.unit import DEPTH
from rumbo.native.lowering.model.kinds import cell_at
from rumbo.native.lowering.model.values import Known, Value
from rumbo.native.lowering.syntax import calls, frames
from rumbo.native.lowering.syntax.source import Definition

MAX_DEPTH = 1000  # Python's own limit, and little enough for the stack of any thread


def recurses(b: Builder, function: Any, values: dict[str, Value]) -> bool:
    site = b.unit.site["recursion"][function]
    # A function that is handed a closure may be met again inside it, without calling itself.
    if not site.note and function in b.context.callers and all(map(convert.is_storable, values.values())):
        site.note = site.rounds.stale = True
        raise Unreachable
    return bool(site.note)


def call_recursive(b: Builder, function: Any, definition: Definition, values: dict[str, Value]) -> Value:
    if b.context.handlers:
        b.refuse("a recursive call inside a `try`; test for the failure instead")
    site = b.unit.site["recursion"][function]
    outer = {} if isinstance(function, FunctionType) else _variables_read(b, function, {})
    passed = {key: value for key, value in outer.items() if not isinstance(value, Known)}
    given = [convert.settle(b, value) for value in (*values.values(), *passed.values())]
    cells = [cell_at(site[key]) for key in (*values, *passed)]
    for cell, value in zip(cells, given, strict=True):
        cell.widen(convert.kind_of(b, value))
    result = cell_at(site["result"])

    def body(inner: Builder, *parameters: Value) -> Value:
        inner.variables = outer | dict(zip(passed, parameters[len(values) :], strict=True))
        before = dict(inner.variables)
        depth = inner.let(f"load_state(w, {DEPTH})")
        inner.require(f"{depth} < {MAX_DEPTH}", None, f"calls nest more than {MAX_DEPTH} deep; use a loop")
        inner.do(f"store_state(w, {DEPTH}, {depth} + 1)")
        named = dict(zip(values, parameters, strict=False))
        returned = convert.settle(inner, calls.inline(inner, function, definition, named))
        if changed := [key[1] for key, value in before.items() if inner.variables.get(key) is not value]:
            inner.refuse(f"a recursive function that assigns to the outer `{changed[0]}`; return the value")
        inner.do(f"store_state(w, {DEPTH}, {depth})")
        result.widen(convert.kind_of(inner, returned))
        return convert.coerce(inner, returned, result.item)

    if site not in b.unit.outlined:
        name = f"recursive{len(b.unit.outlined)}"
        b.unit.outlined[site] = routines.Routine(name, result.item)
        b.unit.routines[name] = ""
        parameters = [cell.item for cell in cells]
        b.unit.outlined[site] = routines.write_routine(b, site["body"].rewind(), parameters, body, name)
    arguments = [convert.coerce(b, value, cell.item) for value, cell in zip(given, cells, strict=True)]
    return routines.invoke(b, b.unit.outlined[site], arguments)


def _variables_read(b: Builder, closure: "frames.Closure", found: dict[Any, Value]) -> dict[Any, Value]:
    keys = [(closure.frame.owner(name), name) for name in sorted(closure.definition.free_names)]
    for key in (*keys, closure.memo):
        if key in b.variables and key not in found:
            value = found[key] = b.variables[key]
            if isinstance(value, Known) and isinstance(value.value, frames.Closure):
                _variables_read(b, value.value, found)
    return found
