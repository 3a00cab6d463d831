"""The statements of one routine, as LLVM's basic blocks."""

import ast
from collections import defaultdict
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from rumbo.core.errors import CompileError
from rumbo.engine.native.llvm import operators
from rumbo.engine.native.llvm.expressions import Expressions, called_name
from rumbo.engine.native.llvm.frame import Frame
from rumbo.engine.native.llvm.variables import Variables
from rumbo.engine.native.llvm.writer import BOOL, INT, Label, Mistyped, Type, Value, literal

if TYPE_CHECKING:
    from rumbo.engine.native.llvm.module import Module


class Statements(Expressions):
    def __init__(self, module: "Module", out: Frame, variables: Variables, result: Type):
        super().__init__(module, out, variables)
        self._result = result
        self._labels: dict[int, Label] = defaultdict(out.label)
        self._loops: list[tuple[Label, Label]] = []  # where `continue` and `break` go

    def body(self, statements: list[ast.stmt]) -> None:
        out = self.out
        for statement in statements:
            called = called_name(statement.value) if isinstance(statement, ast.Expr | ast.Assign) else None
            if not out.reachable and called != "label":
                continue
            if called != "proceed":
                out.last_call_can_fail = called not in self.module.definitions
            try:
                _WRITERS.get(type(statement), Statements._unknown)(self, statement)
            except Mistyped as error:
                line = ast.unparse(statement).partition("\n")[0]
                raise CompileError(f"cannot compile `{line}`: {error}") from None
        out.last_call_can_fail = True

    def assign(self, target: ast.expr, value: Value) -> None:
        if isinstance(target, ast.Name):
            self.variables.write(target.id, value)
            return
        value = self.out.items(value)
        if isinstance(target, ast.Tuple) and isinstance(value, list) and len(value) == len(target.elts):
            for item_target, item in zip(target.elts, value, strict=True):
                self.assign(item_target, item)
        else:
            raise Mistyped("the value does not fit what it is assigned to")

    def _assignment(self, node: ast.Assign) -> None:
        value = self.value(node.value)
        for target in node.targets:
            self.assign(target, value)

    def _field(self, node: Any) -> None:
        self.variables.declare_field(node.target.id)
        self.assign(node.target, self.value(node.value))

    def _augmented(self, node: ast.AugAssign) -> None:
        before, change = self.value(node.target), self.value(node.value)
        self.assign(node.target, self.operate(type(node.op), before, change))

    def _expression(self, node: Any) -> None:
        called = called_name(node.value)
        if called == "goto":
            self.out.jump(self._labels[node.value.args[0].value])
        elif called == "label":
            self.out.begin(self._labels[node.value.args[0].value])
        elif not isinstance(node.value, ast.Constant):  # a docstring
            self.value(node.value)

    def _return(self, node: ast.Return) -> None:
        value = self.out.convert(self.value(node.value) if node.value else literal(0), self._result)
        self.out.end(f"ret {self.out.gathered(value)}")

    def _if(self, node: ast.If) -> None:
        out = self.out
        yes, after = out.label(), out.label()
        no = out.label() if node.orelse else after
        self.test(node.test, yes, no)
        out.begin(yes)
        self.body(node.body)
        if node.orelse:
            out.jump(after)
            out.begin(no)
            self.body(node.orelse)
        out.begin(after)

    def _loop(self, node: ast.While | ast.For, enter: Callable[[Label, Label], None]) -> None:
        """`enter` goes to the first label for another round, and to the second when the loop has ended."""
        out = self.out
        head, inside, after = out.label(), out.label(), out.label()
        ended = out.label() if node.orelse else after
        out.begin(head)
        enter(inside, ended)
        self._loops.append((head, after))
        self.body(node.body)
        self._loops.pop()
        out.jump(head)
        if node.orelse:
            out.begin(ended)
            self.body(node.orelse)
        out.begin(after)

    def _while(self, node: ast.While) -> None:
        def enter(inside: Label, ended: Label) -> None:
            self.test(node.test, inside, ended)
            self.out.begin(inside)

        self._loop(node, enter)

    def _for(self, node: ast.For) -> None:
        if not isinstance(node.iter, ast.Call) or called_name(node.iter) != "range":
            raise Mistyped("a low-level `for` goes over a range")
        out, counter = self.out, self._result_of(node.iter)
        given = [out.scalar(self.value(argument), INT) for argument in node.iter.args]
        start, stop, step = [*([literal(0), *given] if len(given) == 1 else given), literal(1)][:3]
        self.variables.write(counter, start)

        def enter(inside: Label, ended: Label) -> None:
            now = self.variables.read(counter)
            goes_on: Value = operators.compare(out, ast.Gt if (step.constant or 0) < 0 else ast.Lt, now, stop)
            if step.constant is None:
                falls = operators.compare(out, ast.Lt, step, literal(0))
                goes_on = out.select(falls, operators.compare(out, ast.Gt, now, stop), goes_on)
            out.branch(out.scalar(goes_on, BOOL), inside, ended)
            out.begin(inside)
            self.assign(node.target, now)
            self.variables.write(counter, operators.binary(out, ast.Add, now, step))

        self._loop(node, enter)


_WRITERS: dict[type, Callable[[Statements, Any], object]] = {
    ast.Assign: Statements._assignment,
    ast.AnnAssign: Statements._field,
    ast.AugAssign: Statements._augmented,
    ast.Expr: Statements._expression,
    ast.Return: Statements._return,
    ast.If: Statements._if,
    ast.While: Statements._while,
    ast.For: Statements._for,
    ast.Continue: lambda self, _: self.out.jump(self._loops[-1][0]),
    ast.Break: lambda self, _: self.out.jump(self._loops[-1][1]),
    ast.Pass: lambda self, _: None,
}
