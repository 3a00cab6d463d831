"""The expressions of low-level source, as LLVM's instructions."""

import ast
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from rumbo.engine.native.llvm import long_tuples, operators
from rumbo.engine.native.llvm.frame import Frame
from rumbo.engine.native.llvm.intrinsics import INTRINSICS
from rumbo.engine.native.llvm.variables import Variables
from rumbo.engine.native.llvm.writer import (
    BOOL,
    FLOAT,
    UNLIKELY,
    Label,
    Long,
    Mistyped,
    Scalar,
    Value,
    literal,
    spelled,
    type_of,
)

if TYPE_CHECKING:
    from rumbo.engine.native.llvm.module import Module


class Expressions:
    def __init__(self, module: "Module", out: Frame, variables: Variables):
        self.module, self.out, self.variables = module, out, variables

    def value(self, node: ast.expr) -> Value:
        return _WRITERS.get(type(node), Expressions._unknown)(self, node)

    def test(self, node: ast.expr, yes: Label, no: Label) -> None:
        """Go to one of the two blocks, by the truth of the expression."""
        out = self.out
        if isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.Not):
            self.test(node.operand, no, yes)
        elif isinstance(node, ast.BoolOp):
            for operand in node.values[:-1]:
                undecided = out.label()
                self.test(operand, *((undecided, no) if isinstance(node.op, ast.And) else (yes, undecided)))
                out.begin(undecided)
                if not out.reachable:
                    return
            self.test(node.values[-1], yes, no)
        else:
            weight = UNLIKELY if called_name(node) == "unlikely" else ""
            out.branch(out.scalar(self.value(node), BOOL), yes, no, weight)

    def _unknown(self, node: ast.expr) -> Value:
        raise Mistyped(f"{type(node).__name__} is not a low-level expression")

    def _constant(self, node: ast.Constant) -> Value:
        if not isinstance(node.value, int | float):
            raise Mistyped(f"{node.value!r} is not a number")
        return literal(node.value)

    def _name(self, node: ast.Name) -> Value:
        return self.module.constants.get(node.id) or self.variables.read(node.id)

    def _attribute(self, node: ast.Attribute) -> Value:
        if (name := dotted(node)) not in self.module.constants:
            raise Mistyped(f"{name} is not a constant")
        return self.module.constants[name]

    def _tuple(self, node: ast.Tuple) -> Value:
        return [self.out.detached(self.value(item)) for item in node.elts]

    def _subscript(self, node: ast.Subscript) -> Value:
        return operators.item(self.out, self.value(node.value), self.value(node.slice))

    def _unary(self, node: ast.UnaryOp) -> Value:
        return operators.unary(self.out, type(node.op), self.value(node.operand))

    def _binary(self, node: ast.BinOp) -> Value:
        return self.operate(type(node.op), self.value(node.left), self.value(node.right))

    def operate(self, sign: type, left: Value, right: Value) -> Value:
        if sign in operators.FLOAT_ROUTINES and FLOAT in (type_of(left), type_of(right)):
            return self._call_routine(operators.FLOAT_ROUTINES[sign], [left, right])
        return operators.binary(self.out, sign, self.out.items(left), self.out.items(right))

    def _compare(self, node: ast.Compare) -> Value:
        left = self.value(node.left)
        if len(node.ops) == 1:
            return self._relate(type(node.ops[0]), left, self.value(node.comparators[0]))
        result, after = self.out.fresh(), self.out.label()
        for sign, operand in zip(node.ops, node.comparators, strict=True):
            right = self.value(operand)
            holds = self._relate(type(sign), left, right)
            self.variables.write(result, holds)
            self.out.branch(holds, onward := self.out.label(), after)
            self.out.begin(onward)
            left = right
        self.out.begin(after)
        return self.variables.read(result)

    def _relate(self, sign: type, left: Value, right: Value) -> Scalar:
        out, kind = self.out, type_of(left)
        if isinstance(kind, Long) and kind == type_of(right) and sign in (ast.Eq, ast.NotEq):
            ends: list[Value] = [long_tuples.address_of(side) for side in (left, right)]  # type: ignore[arg-type]
            same = out.scalar(self._call_routine("same_words", [*ends, literal(kind.length)]), BOOL)
            return same if sign is ast.Eq else operators.unary(out, ast.Not, same)
        return operators.compare(out, sign, out.items(left), out.items(right))

    def _boolean(self, node: ast.BoolOp) -> Value:
        out, result, after = self.out, self._result_of(node), self.out.label()
        for operand in node.values:
            self.variables.write(result, value := self.value(operand))
            if operand is not node.values[-1]:
                onward = out.label()
                ways = (onward, after) if isinstance(node.op, ast.And) else (after, onward)
                out.branch(out.scalar(value, BOOL), *ways)
                out.begin(onward)
                if not out.reachable:
                    break
        out.begin(after)
        return self.variables.read(result)

    def _conditional(self, node: ast.IfExp) -> Value:
        out, result = self.out, self._result_of(node)
        yes, no, after = out.label(), out.label(), out.label()
        self.test(node.test, yes, no)
        for label, arm in ((yes, node.body), (no, node.orelse)):
            out.begin(label)
            if out.reachable:
                self.variables.write(result, self.value(arm))
                out.jump(after)
        out.begin(after)
        return self.variables.read(result)

    @staticmethod
    def _result_of(node: ast.expr) -> str:
        """A variable for the value of an expression that branches. It keeps its name if it is written again."""
        return f"{node.lineno}.{node.col_offset}.{node.end_lineno}.{node.end_col_offset}"

    def _call(self, node: ast.Call) -> Value:
        out, name = self.out, dotted(node.func)
        arguments = [self.value(argument) for argument in node.args]
        if name in self.module.definitions:
            return self._call_routine(name, arguments)
        if name not in INTRINSICS:
            raise Mistyped(f"{name} is no routine or intrinsic")
        write, parameters, can_fail = INTRINSICS[name]
        out.can_fail |= can_fail
        return write(out, *(arguments if parameters is None else out.convert(arguments, parameters))) or []

    def _call_routine(self, name: str, arguments: list[Value]) -> Value:
        out, routine = self.out, self.module.routine(name)
        given = out.convert(arguments, routine.parameters)
        listed = ", ".join(str(out.gathered(argument)) for argument in given)  # type: ignore[arg-type]
        result = spelled(routine.result)
        out.can_fail |= routine.can_fail
        out.last_call_can_fail |= routine.can_fail
        return out.spread(out.emit(result, f"call {result} @{routine.symbol}({listed})"), routine.result)


def dotted(node: ast.expr) -> str:
    """`name`, or `name.attribute`."""
    if isinstance(node, ast.Name):
        return node.id
    if isinstance(node, ast.Attribute):
        return f"{dotted(node.value)}.{node.attr}"
    raise Mistyped(f"{type(node).__name__} stands where a name should")


def called_name(node: ast.expr) -> str | None:
    return dotted(node.func) if isinstance(node, ast.Call) else None


_WRITERS: dict[type, Callable[[Expressions, Any], Value]] = {
    ast.Constant: Expressions._constant,
    ast.Name: Expressions._name,
    ast.Attribute: Expressions._attribute,
    ast.Tuple: Expressions._tuple,
    ast.Subscript: Expressions._subscript,
    ast.UnaryOp: Expressions._unary,
    ast.BinOp: Expressions._binary,
    ast.Compare: Expressions._compare,
    ast.BoolOp: Expressions._boolean,
    ast.IfExp: Expressions._conditional,
    ast.Call: Expressions._call,
}
