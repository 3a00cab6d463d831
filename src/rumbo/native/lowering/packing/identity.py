"""What makes two objects the same state, where their class has its own idea of that."""

import ast
import dataclasses
from functools import cache
from typing import Any

from rumbo.native.lowering.emit import convert
from rumbo.native.lowering.emit.builder import Builder
from rumbo.native.lowering.model.kinds import Kind, Member, Record, Unrepresentable
from rumbo.native.lowering.model.values import Bundle, Value
from rumbo.native.lowering.operations import attributes
from rumbo.native.lowering.syntax import calls
from rumbo.native.lowering.syntax.source import Definition, definition_of


def has_own_identity(kind: Kind) -> bool:
    """Whether equality is anything but that of all the fields."""
    if not isinstance(kind, Record | Member):
        return False
    if attributes.own_method(kind.cls, "__eq__"):
        return True
    if dataclasses.is_dataclass(kind.cls) and not all(
        field.compare for field in dataclasses.fields(kind.cls)
    ):
        return True
    return isinstance(kind, Record) and kind.cls.__eq__ is object.__eq__


def identity_of(b: Builder, value: Value) -> Value:
    cls = convert.class_of(value)
    if attributes.own_method(cls, "__eq__"):
        compared = _compared_parts(cls.__eq__)
        return calls.inline(b, cls.__eq__, compared, {compared.node.args.args[0].arg: value})
    if cls.__eq__ is object.__eq__:
        b.refuse(f"states of class {cls.__name__}, no two of which are equal; define `__eq__`, or give key=")
    return Bundle([attributes.get_attribute(b, value, f.name) for f in dataclasses.fields(cls) if f.compare])


@cache
def _compared_parts(equal: Any) -> Definition:
    """A function of `self` for all that `__eq__` compares with the same part of the other object."""
    definition = definition_of(equal)
    arguments = definition.node.args
    reader = _Reader(*(each.arg for each in arguments.args))
    if not (reader.statements(definition.body) and reader.parts):
        raise Unrepresentable(
            f"states whose `{equal.__qualname__}` is more than a row of `==` tests; give key="
        )
    only_self = ast.arguments([], arguments.args[:1], None, [], [], None, [])
    node = ast.copy_location(ast.Lambda(only_self, ast.Tuple(reader.parts, ast.Load())), definition.node)
    return Definition(ast.fix_missing_locations(node))


class _Reader:
    """Each method tells whether its code is of a form that it knows."""

    def __init__(self, mine: str, theirs: str):
        self.mine, self.theirs = mine, theirs
        self.parts: list[ast.expr] = []

    def statements(self, body: list[ast.stmt]) -> bool:
        node, rest = body[0], body[1:]
        if isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant):
            return self.statements(rest)
        if isinstance(node, ast.Return):
            return node.value is not None and self.demands(node.value, True)
        if not isinstance(node, ast.If) or not (otherwise := node.orelse + rest):
            return False
        if ast.unparse(node.test) == f"{self.mine} is {self.theirs}":
            return self.statements(otherwise)
        if _denies(node.body):
            return self.demands(node.test, False) and self.statements(otherwise)
        return _denies(otherwise) and self.demands(node.test, True) and self.statements(node.body + rest)

    def demands(self, test: ast.expr, outcome: bool) -> bool:
        if isinstance(test, ast.UnaryOp) and isinstance(test.op, ast.Not):
            return self.demands(test.operand, not outcome)
        if isinstance(test, ast.BoolOp) and isinstance(test.op, ast.And) == outcome:
            return all(self.demands(part, outcome) for part in test.values)
        text = ast.unparse(test)
        if text == str(outcome) or text in (
            self.theirs,
            f"{self.theirs} is None",
            f"{self.theirs} is not None",
        ):
            return True
        if text.startswith(("isinstance(", "type(")) or ".__class__" in text:
            return not isinstance(test, ast.BoolOp)
        if not (isinstance(test, ast.Compare) and isinstance(test.ops[0], ast.Eq if outcome else ast.NotEq)):
            return False
        for mine, theirs in ((test.left, test.comparators[-1]), (test.comparators[-1], test.left)):
            mirrored = ast.dump(theirs).replace(f"id={self.theirs!r}", f"id={self.mine!r}")
            if len(test.ops) == 1 and ast.dump(mine) == mirrored != ast.dump(theirs):
                self.parts.append(mine)
                return not isinstance(mine, ast.Name)
        return False


def _denies(body: list[ast.stmt]) -> bool:
    return ast.unparse(body[0]) in ("return False", "return NotImplemented")
