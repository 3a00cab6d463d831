"""Statements that fold one more value into a total, such as `total += cost` or `best = min(best, cost)`.

They read what an earlier turn of a loop has left, yet may give the same result in any order. They are only
looked for inside a loop over something unordered.
"""

import ast
from typing import Any

from rumbo.lowering.emit import convert
from rumbo.lowering.emit.builder import Builder
from rumbo.lowering.evaluate.operations import attributes, effects, operators, order, subscripts
from rumbo.lowering.evaluate.syntax import calls, conditions, expressions, frames, statements, turns
from rumbo.lowering.model import kinds
from rumbo.lowering.model.values import Known, Runtime, Value
from rumbo.lowering.writes import places

_SYMMETRIC = (ast.Add, ast.Mult, ast.BitOr, ast.BitAnd, ast.BitXor)


def lower(b: Builder, node: ast.stmt) -> bool:
    """Write the statement if it is one of these, and tell whether it was."""
    if not order.is_in_loop(b):
        return False
    if isinstance(node, ast.If):
        return _record_holder(b, node)
    if isinstance(node, ast.AugAssign) and _counter(b, node):
        return True
    if isinstance(node, ast.AugAssign) and isinstance(node.target, ast.Name | ast.Subscript):
        name = operators.NAMES[type(node.op)]
        _fold(b, node.target, node.target, node.value, name, lambda x, y: operators.in_place(b, name, x, y))
        return True
    if isinstance(node, ast.Assign) and len(node.targets) == 1:
        return _assignment(b, node.targets[0], node.value)
    return False


def _counter(b: Builder, node: ast.AugAssign) -> bool:
    """`self.calls += 1`, where the attribute or the variable is a captured one."""
    target, name = node.target, operators.NAMES[type(node.op)]
    if not (b.captured.guesses.written and _is_simple(target)):
        return False
    whole = expressions.evaluate(b, target.value) if isinstance(target, ast.Attribute) else None
    if (place := places.place_of(b, target, whole)) is None:
        return False
    with effects.updating(b, place.box, turns.PEEK):
        old = place.read(b, lambda: b.throw(None, "this counter has no first value"))
    value = expressions.evaluate(b, node.value)
    way = order.way_to_combine(b, name, [old, value], order.loops_around(b, place.box))
    if way is None:
        effects.read(b, place.box)
    new = operators.in_place(b, name, old, value)
    with effects.updating(b, place.box, way):
        place.assign(b, new)
    return True


def _assignment(b: Builder, target: ast.expr, value: ast.expr) -> bool:
    if not isinstance(target, ast.Name | ast.Subscript) or not _is_simple(target):
        return False
    if isinstance(value, ast.BinOp) and _reads(value.left, target):
        name = operators.NAMES[type(value.op)]
        _fold(b, target, value.left, value.right, name, lambda x, y: operators.binary(b, name, x, y))
        return True
    if isinstance(value, ast.BinOp) and isinstance(value.op, _SYMMETRIC) and _is_simple(value.left):
        name = operators.NAMES[type(value.op)]
        if _reads(value.right, target):
            _fold(b, target, value.right, value.left, name, lambda x, y: operators.binary(b, name, y, x))
            return True
    if isinstance(value, ast.BoolOp) and isinstance(target, ast.Name) and _reads(value.values[0], target):
        return _verdict(b, target, value)
    if not (isinstance(value, ast.Call) and isinstance(value.func, ast.Name)):
        return False
    if len(value.args) != 2 or value.keywords or any(isinstance(each, ast.Starred) for each in value.args):
        return False
    function, (first, second) = expressions.evaluate(b, value.func), value.args
    if not isinstance(function, Known) or not (function.value is min or function.value is max):
        return False
    if _reads(first, target):
        _fold(b, target, first, second, function.value.__name__, lambda x, y: calls.call(b, function, x, y))
    elif _reads(second, target) and _is_simple(first):
        _fold(b, target, second, first, function.value.__name__, lambda x, y: calls.call(b, function, y, x))
    else:
        return False
    return True


def _verdict(b: Builder, target: ast.Name, value: ast.BoolOp) -> bool:
    """`ok = ok and test`, or the same with `or`. The test is skipped in some turns, so it may change nothing."""
    variable = b.context.frame.owner(target.id), target.id
    if (
        variable not in b.variables
        or sum(getattr(each, "id", None) == target.id for each in ast.walk(value)) > 1
    ):
        return False
    old, loops = b.variables[variable], order.open_loops(b)
    before = [loop.count_changes() for loop in loops]
    with effects.updating(b, variable, turns.PEEK):
        new = expressions.evaluate(b, value)
    way: str | None = "and" if isinstance(value.op, ast.And) else "or"
    are_truths = all(
        convert.is_storable(each) and convert.kind_of(b, each) is kinds.BOOL for each in (old, new)
    )
    if not are_truths or before != [loop.count_changes() for loop in loops]:
        way = None
        effects.read_variable(b, variable)
    with effects.updating(b, variable, way):
        frames.bind(b, target.id, new)
    return True


def _is_simple(node: ast.expr) -> bool:
    """Whether it may be worked out earlier, later or only once without anything noticing."""
    return not any(isinstance(each, ast.Call | ast.NamedExpr | ast.Yield) for each in ast.walk(node))


def _reads(node: ast.expr, target: ast.expr) -> bool:
    """Whether it is the target, or `table.get(key, constant)` for the target `table[key]`."""
    if isinstance(node, ast.Call) and isinstance(target, ast.Subscript):
        return (
            ast.unparse(node.func) == f"{ast.unparse(target.value)}.get"
            and len(node.args) == 2
            and ast.dump(node.args[0]) == ast.dump(target.slice)
            and isinstance(node.args[1], ast.Constant)
        )
    return ast.unparse(node) == ast.unparse(target)


def _fold(b: Builder, target: Any, source: ast.expr, operand: ast.expr, name: str, combine: Any) -> None:
    if isinstance(target, ast.Name):
        variable = b.context.frame.owner(target.id), target.id
        with effects.updating(b, variable, turns.PEEK):
            old = frames.look_up(b, target.id)
        value = expressions.evaluate(b, operand)
        way = (
            order.way_to_combine(b, name, [old, value], order.loops_around(b, variable))
            if variable[0]
            else None
        )
        if way is None and variable[0]:
            effects.read_variable(b, variable)
        new = combine(old, value)
        with effects.updating(b, variable, way):
            frames.bind(b, target.id, new)
        return
    whole, index = expressions.evaluate(b, target.value), expressions.evaluate(b, target.slice)
    is_container = isinstance(whole, Runtime) and isinstance(whole.kind, kinds.Container)
    with effects.updating(b, whole, turns.PEEK if is_container else None):
        if isinstance(source, ast.Call):
            old = attributes.call_method(b, whole, "get", index, expressions.evaluate(b, source.args[1]))
        else:
            old = subscripts.get_item(b, whole, index)
    value, way = expressions.evaluate(b, operand), None
    if is_container:
        assert isinstance(whole, Runtime)
        way = order.way_to_combine(b, name, [old, value], order.loops_around(b, whole))
        if way is None:
            effects.read(b, whole)
    new = combine(old, value)
    with effects.updating(b, whole, way):
        subscripts.set_item(b, whole, index, new)


def _record_holder(b: Builder, node: ast.If) -> bool:
    """`if value < best: best = value`, where the test may begin with `best is None or`."""
    update, test = node.body[0], node.test
    if node.orelse or len(node.body) > 1 or not isinstance(update, ast.Assign):
        return False
    target = update.targets[0]
    if len(update.targets) > 1 or not isinstance(target, ast.Name) or not _is_simple(update.value):
        return False
    if isinstance(test, ast.BoolOp) and isinstance(test.op, ast.Or) and len(test.values) == 2:
        test = test.values[1] if ast.unparse(test.values[0]) == f"{target.id} is None" else test
    if not isinstance(test, ast.Compare) or not isinstance(test.ops[0], ast.Lt | ast.LtE | ast.Gt | ast.GtE):
        return False
    sides, wanted = (
        list(map(ast.unparse, (test.left, *test.comparators))),
        [ast.unparse(update.value), target.id],
    )
    variable = b.context.frame.owner(target.id), target.id
    mentions = any(getattr(each, "id", None) == target.id for each in ast.walk(update.value))
    if sides not in (wanted, wanted[::-1]) or mentions or variable not in b.variables:
        return False
    name = "min" if isinstance(test.ops[0], ast.Lt | ast.LtE) == (sides == wanted) else "max"
    values: list[Value] = [b.variables[variable], convert.settle(b, expressions.evaluate(b, update.value))]
    with effects.updating(
        b, variable, order.way_to_combine(b, name, values, order.loops_around(b, variable))
    ):
        conditions.choose(b, node.test, lambda: statements.assign(b, target, values[1]), None)
    return True
