"""Flood fills, whose turns read what other turns have changed, but which reach the same items in any order.

Three things are recognised, where the order is that of a set:

- A work list, `while todo: cell = todo.pop()`, is a loop over all that is ever put in it.
- `if cell not in seen: seen.add(cell)` runs its block once for each cell, whichever turn comes to it first.
- `if cell not in seen: todo.add(cell)` only saves a turn, if cells get into `seen` by having their turn.
"""

import ast
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from typing import Any

from rumbo.lowering.emit import convert
from rumbo.lowering.emit.builder import Builder, Label
from rumbo.lowering.evaluate.operations import containers, effects, order
from rumbo.lowering.evaluate.syntax import calls, conditions, frames, statements, turns
from rumbo.lowering.model import kinds
from rumbo.lowering.model.values import Runtime, Value
from rumbo.lowering.prelude import regrouping

_TAKES = ("pop()", "pop(0)", "popleft()")


def work_list(b: Builder, node: ast.While, write_body: Callable[[list[ast.stmt]], None]) -> bool:
    """Write the loop if it empties an unordered work list, and tell whether it does."""
    first, *rest = node.body
    if not (isinstance(node.test, ast.Name) and isinstance(first, ast.Assign) and len(first.targets) == 1):
        return False
    name, target = node.test.id, first.targets[0]
    if ast.unparse(first.value) not in [f"{name}.{take}" for take in _TAKES] or not _names_in(target):
        return False
    todo = _container(b, node.test)
    if name in _stored(node.body) or todo is None or not hasattr(todo.kind.cls, first.value.func.attr):  # type: ignore[attr-defined]
        return False
    origin = order.origin_of(b, todo)
    if origin is None or todo.kind.cls not in (set, list, kinds.deque):
        return False
    most, repeats = b.let("0"), b.let("0")

    def produce(turn: Callable[[Value], None]) -> None:
        def once(done: Label) -> None:
            statements.limit_repeats(b, repeats)
            length = containers.span(b, todo, by_position=False).length
            b.branch(f"({length} > 0)", None, lambda: b.jump(done))
            b.assign(most, f"max({most}, {length})")
            turn(calls.call_ours(b, regrouping.take_any, todo))

        b.block(lambda done: b.loop(lambda: once(done)))

    def consume(item: Value) -> None:
        loop = order.open_loops(b)[-1]
        with loop.adding_work():  # Any other change to the list must count as a rival of this one.
            loop.changes(b, todo.kind, todo.word, "include" if todo.kind.cls is set else "append")  # type: ignore[arg-type]
        loop.may_repeat |= todo.kind.cls is set  # An item that is added while it waits has one turn, not two.
        if not set(_names_in(target)) & _stored(rest) and order.is_plain(convert.kind_of(b, item)):
            loop.work = b.context.frame, name, _names_in(target)
        statements.assign(b, target, item)
        write_body(rest)

    order.in_any_order(b, origin, lambda: most, produce, consume)
    return True


def without_skips(b: Builder, body: list[ast.stmt]) -> list[ast.stmt]:
    """The body of a loop, with `if cell in seen: continue` turned into a test around the rest."""
    if not order.is_in_loop(b):
        return body
    site = b.unit.site["without skips"][body[0] if body else None]
    site.note = site.note or _without_skips(body)  # The nodes name sites, so each round must have the same.
    return list(site.note)


def _without_skips(body: list[ast.stmt]) -> list[ast.stmt]:
    first = next((at for at, node in enumerate(body) if _is_skip(node)), len(body))
    end = next((at for at in range(first, len(body)) if not _is_skip(body[at])), len(body))
    if end == len(body):
        return body
    tests = [_negated(part) for node in body[first:end] for part in _parts(node.test, ast.Or)]  # type: ignore[attr-defined]
    guarded = ast.If(ast.BoolOp(ast.And(), tests), _without_skips(body[end:]), [])
    return [*body[:first], ast.fix_missing_locations(ast.copy_location(guarded, body[first]))]


def _is_skip(node: ast.stmt) -> bool:
    return isinstance(node, ast.If) and not node.orelse and isinstance(node.body[0], ast.Continue)


def _negated(test: ast.expr) -> ast.expr:
    if isinstance(test, ast.Compare) and [type(op) for op in test.ops] == [ast.In]:
        return ast.copy_location(ast.Compare(test.left, [ast.NotIn()], test.comparators), test)
    return ast.copy_location(ast.UnaryOp(ast.Not(), test), test)


def visit(b: Builder, node: ast.stmt) -> bool:
    """Write `seen.add(cell)` for the cell whose turn it is, and tell whether the statement was that."""
    loop, added = _working_loop(b), _addition(node)
    if not (loop and added and _names_in(added[1]) == loop.work[2] and added[0].id != loop.work[1]):
        return False
    seen = _container(b, added[0])
    if seen is None or seen.kind.cls is not set or effects.way_of(b, seen):
        return False
    with effects.updating(b, seen, (turns.VISIT, loop)):
        statements.execute(b, [node])
    return True


def guarded(b: Builder, node: ast.If) -> bool:
    """Write an `if` that tests `cell not in seen` in one of the two ways, and tell whether it does."""
    if node.orelse or b.context.handlers or not order.is_in_loop(b):
        return False
    tests = _parts(node.test, ast.And)
    for test in tests:
        if not (isinstance(test, ast.Compare) and [type(op) for op in test.ops] == [ast.NotIn]):
            continue
        seen, names = _container(b, test.comparators[0]), _names_in(test.left)
        if seen is None or seen.kind.cls not in (set, dict) or not names:
            continue
        if any(isinstance(each, ast.NamedExpr) for each in ast.walk(node.test)):
            return False
        if _first_time(b, node, test, seen) or _saving(b, node, test, seen):
            return True
    return False


def _first_time(b: Builder, node: ast.If, test: ast.Compare, seen: Runtime) -> bool:
    names, wanted = _names_in(test.left), (ast.unparse(test.comparators[0]), _names_in(test.left))
    additions = [_addition(each) for each in node.body]
    at = next(
        (at for at, each in enumerate(additions) if each and (each[0].id, _names_in(each[1])) == wanted), None
    )
    if at is None or {*names, wanted[0]} & _stored(node.body) or _may_leave(node.body):
        return False
    variables = [(b.context.frame.owner(name), name) for name in names]
    if not all(each in b.variables and _is_plain(b, b.variables[each]) for each in variables):
        return False
    loop = _working_loop(b)
    way = (turns.VISIT, loop) if loop and names == loop.work[2] else (turns.VISIT, node)

    def write() -> None:
        with ExitStack() as stack:
            for each in order.loops_around(b, seen):
                stack.enter_context(each.once_for(variables))
            statements.execute(b, node.body[:at])
            with effects.updating(b, seen, way):
                statements.execute(b, node.body[at : at + 1])
            statements.execute(b, node.body[at + 1 :])

    _write_test(b, node, test, seen, way, write)
    return True


def _saving(b: Builder, node: ast.If, test: ast.Compare, seen: Runtime) -> bool:
    loop, cell = _working_loop(b), ast.unparse(test.left)
    if loop is None or len(node.body) > 1:
        return False
    if ast.unparse(node.body[0]) not in (f"{loop.work[1]}.{method}({cell})" for method in ("add", "append")):
        return False
    loop.may_repeat = True
    loop.changes(b, seen.kind, seen.word, (turns.VISIT, loop))  # type: ignore[arg-type]
    for other in effects.watches(b):
        if other is not loop:
            other.reads(b, seen.kind, seen.word)  # type: ignore[arg-type]

    def write() -> None:
        with loop.adding_work():
            statements.execute(b, node.body)

    _write_test(b, node, test, seen, (turns.VISIT, loop), write)
    return True


def _write_test(
    b: Builder, node: ast.If, test: ast.expr, seen: Runtime, way: Any, write: Callable[[], None]
) -> None:
    """Which turns get as far as the later parts of the test depends on the order, so those may change nothing."""
    loops = order.open_loops(b)
    before = [loop.count_changes() for loop in loops]

    def go_on(tests: list[ast.expr]) -> None:
        if not tests:
            for loop, count in zip(loops, before, strict=True):
                loop.must_be_single |= loop.count_changes() != count
            return write()
        with effects.updating(b, seen, way if tests[0] is test else None):
            outcome = conditions.test(b, tests[0])

        def holds() -> None:
            conditions.narrow(b, tests[0], True)
            go_on(tests[1:])

        b.branch(outcome, holds)

    go_on(_parts(node.test, ast.And))


def _working_loop(b: Builder) -> "turns.Loop | None":
    """The loop over a work list that this statement stands in."""
    return next((loop for loop in order.open_loops(b)[::-1] if loop.work[0] is b.context.frame), None)


def _container(b: Builder, node: ast.expr) -> Runtime | None:
    if not isinstance(node, ast.Name):
        return None
    value = b.variables.get((b.context.frame.owner(node.id), node.id))
    if not (isinstance(value, Runtime) and isinstance(value.kind, kinds.Container)):
        return None
    frames.look_up(b, node.id)
    return value


def _is_plain(b: Builder, value: Value) -> bool:
    return convert.is_storable(value) and order.is_plain(convert.kind_of(b, value))


def _addition(node: ast.stmt) -> tuple[ast.Name, ast.expr] | None:
    """The table and the key of `table.add(key)`, or of `table[key] = value` with a name or constant as the value."""
    match node:
        case ast.Expr(ast.Call(ast.Attribute(ast.Name() as table, "add"), [key], [])):
            return table, key
        case ast.Assign([ast.Subscript(ast.Name() as table, key)], ast.Name() | ast.Constant()):
            return table, key
    return None


def _names_in(node: ast.expr) -> tuple[str, ...]:
    """The names of `cell` or of `(row, column)`. Anything else has none."""
    if isinstance(node, ast.Name):
        return (node.id,)
    if (
        isinstance(node, ast.Tuple)
        and len(node.elts) > 1
        and all(isinstance(each, ast.Name) for each in node.elts)
    ):
        return tuple(each.id for each in node.elts)  # type: ignore[attr-defined]
    return ()


def _stored(body: Sequence[ast.stmt]) -> set[str]:
    names = (each for node in body for each in ast.walk(node) if isinstance(each, ast.Name))
    return {each.id for each in names if not isinstance(each.ctx, ast.Load)}


def _may_leave(body: Sequence[ast.AST], in_loop: bool = False) -> bool:
    """Whether control may go elsewhere before the end of these statements, which other code would notice."""
    for node in body:
        if isinstance(node, ast.Return | ast.Yield | ast.YieldFrom):
            return True
        if isinstance(node, ast.Break | ast.Continue) and not in_loop:
            return True
        is_loop = isinstance(node, ast.For | ast.While) and not node.orelse
        if _may_leave(list(ast.iter_child_nodes(node)), in_loop or is_loop):
            return True
    return False


def _parts(test: ast.expr, operator: type) -> list[ast.expr]:
    return test.values if isinstance(test, ast.BoolOp) and isinstance(test.op, operator) else [test]
