"""Expressions whose truth is all that is wanted, and what their outcome tells about variables."""

import ast
from collections.abc import Callable

from rumbo.lowering.emit.builder import Builder
from rumbo.lowering.evaluate.operations import comparison
from rumbo.lowering.evaluate.syntax import expressions, frames
from rumbo.lowering.model.kinds import NONE, Union
from rumbo.lowering.model.values import Runtime, Value, Word

Arm = Callable[[], Value | None] | None


def test(b: Builder, node: ast.expr) -> Word:
    if isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.Not):
        return comparison.negation(b, test(b, node.operand))
    if isinstance(node, ast.BoolOp):
        return _all_or_any(b, node.values, isinstance(node.op, ast.And))
    return comparison.truth(b, expressions.evaluate(b, node))


def _all_or_any(b: Builder, nodes: list[ast.expr], every: bool) -> Word:
    first = test(b, nodes[0])
    if len(nodes) == 1:
        return first

    def rest() -> Word:
        before = dict(b.variables)
        narrow(b, nodes[0], every)
        narrowed = {key: value for key, value in b.variables.items() if value is not before.get(key)}
        outcome = _all_or_any(b, nodes[1:], every)
        b.variables.update(
            {key: before[key] for key, value in narrowed.items() if b.variables.get(key) is value}
        )
        return outcome

    return (comparison.both if every else comparison.either)(b, first, rest)


def choose(b: Builder, node: ast.expr, then: Arm, otherwise: Arm) -> Value:
    def arm(outcome: bool, write: Arm) -> Value | None:
        narrow(b, node, outcome)
        return write() if write else None

    return b.branch(test(b, node), lambda: arm(True, then), lambda: arm(False, otherwise))


def narrow(b: Builder, node: ast.expr, outcome: bool) -> None:
    """Drop None from the kind of each variable that this outcome shows to be something else."""
    if isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.Not):
        narrow(b, node.operand, not outcome)
    elif isinstance(node, ast.BoolOp) and isinstance(node.op, ast.And) == outcome:
        for at, part in enumerate(node.values):
            later = (each for rest in node.values[at + 1 :] for each in ast.walk(rest))
            if not any(isinstance(each, ast.NamedExpr | ast.Call) for each in later):  # nothing assigns again
                narrow(b, part, outcome)
    elif isinstance(node, ast.Compare) and len(node.ops) == 1:
        other = node.comparators[0]
        if isinstance(other, ast.Constant) and other.value is None:
            wanted = (ast.IsNot, ast.NotEq) if outcome else (ast.Is, ast.Eq)
            if isinstance(node.ops[0], wanted) and isinstance(node.left, ast.Name | ast.NamedExpr):
                narrow(b, node.left, True)
    elif isinstance(node, ast.Name | ast.NamedExpr) and outcome:
        name = node.id if isinstance(node, ast.Name) else node.target.id
        key = b.context.frame.owner(name), name
        if key in b.variables:
            b.variables[key] = not_none(b, b.variables[key])


def not_none(b: Builder, value: Value) -> Value:
    if isinstance(value, Runtime) and isinstance(value.kind, Union) and NONE in value.kind.members:
        return frames.without(b, value, NONE)
    return value
