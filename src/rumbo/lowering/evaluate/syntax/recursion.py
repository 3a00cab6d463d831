"""A function that calls itself becomes one routine, whose parameters hold whatever any call gives them."""

from types import FunctionType
from typing import Any

from rumbo.lowering.emit import convert, routines
from rumbo.lowering.emit.builder import Builder, Unreachable
from rumbo.lowering.emit.unit import DEPTH
from rumbo.lowering.evaluate.operations import effects, laziness
from rumbo.lowering.evaluate.syntax import calls, frames
from rumbo.lowering.evaluate.syntax.source import Definition
from rumbo.lowering.model.kinds import cell_at
from rumbo.lowering.model.sites import Site
from rumbo.lowering.model.values import Bundle, Known, Value, same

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
    # The outer variables that it assigns to go in as arguments, and come back with the result.
    assigned = site["assigned"].note or []
    varying = _varying_variables(b, site, outer)
    passed = {key: value for key, value in outer.items() if key in assigned or key in varying}
    returned_too = [key for key in passed if key in assigned]
    given = [convert.settle(b, value) for value in (*values.values(), *passed.values())]
    cells = [cell_at(site[key]) for key in (*values, *passed)]
    for cell, value in zip(cells, given, strict=True):
        cell.widen(convert.kind_of(b, value))
    result = cell_at(site["result", len(returned_too)])

    def body(inner: Builder, *parameters: Value) -> Value:
        inner.variables = outer | dict(zip(passed, parameters[len(values) :], strict=True))
        before = dict(inner.variables)
        depth = inner.let(f"load_state(w, {DEPTH})")
        inner.require(f"{depth} < {MAX_DEPTH}", None, f"calls nest more than {MAX_DEPTH} deep; use a loop")
        inner.do(f"store_state(w, {DEPTH}, {depth} + 1)")
        named = dict(zip(values, parameters, strict=False))
        returned = convert.settle(inner, calls.inline(inner, function, definition, named))
        for key, value in before.items():
            if inner.variables.get(key) is not value and key not in assigned:
                site["assigned"].note = [*(site["assigned"].note or ()), key]
                site.rounds.stale = True
        if not all(key in inner.variables for key in returned_too):
            inner.refuse("a recursive function that assigns a function to an outer variable; return it")
        returned = Bundle([returned, *(inner.variables[key] for key in returned_too)])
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
    answer, *changed = convert.fields(b, routines.invoke(b, b.unit.outlined[site], arguments)) or []
    effects.call_unseen(b, [value.kind for value in arguments], result.item)
    for key in outer:
        effects.read_variable(b, key)
    for key, value in zip(returned_too, changed, strict=True):
        b.variables[key] = value
        effects.assign_variable(b, key)
        laziness.outdate(b, key[0].read_ahead.get(key[1], ()))
    return answer


def _varying_variables(b: Builder, site: Site, outer: dict[Any, Value]) -> set[Any]:
    """The outer variables that are not the same constant at every call. The rest are compiled in."""
    varying: set[Any] = site["varying"].note or set()
    site["varying"].note = varying
    if site not in b.unit.outlined:
        site["first call"].note = outer
        varying.update(key for key, value in outer.items() if not isinstance(value, Known))
        return varying
    first = site["first call"].note
    if first.keys() != outer.keys():
        b.refuse("a recursive function whose outer variables hold other functions from call to call")
    if changed := {key for key in outer if not same(first[key], outer[key])} - varying:
        varying |= changed
        site.rounds.stale = True
        raise Unreachable
    return varying


def _variables_read(b: Builder, closure: "frames.Closure", found: dict[Any, Value]) -> dict[Any, Value]:
    keys = [(closure.frame.owner(name), name) for name in sorted(closure.definition.free_names)]
    for key in (*keys, closure.memo, *map(closure.default_variable, closure.defaults)):
        if key in b.variables and key not in found:
            value = found[key] = b.variables[key]
            if isinstance(value, Known) and isinstance(value.held, frames.Closure):
                _variables_read(b, value.value, found)
    return found
