"""What makes two objects the same state, where their class has its own idea of that."""

import ast
import dataclasses
import sys
from functools import cache
from typing import Any

from rumbo.lowering.emit import convert
from rumbo.lowering.emit.builder import Builder
from rumbo.lowering.evaluate.operations import attributes, comparison, objects
from rumbo.lowering.evaluate.syntax import calls
from rumbo.lowering.evaluate.syntax.source import Definition, definition_of
from rumbo.lowering.model.classes import compared_fields
from rumbo.lowering.model.kinds import Kind, Member, Record, Unrepresentable, decides_equality
from rumbo.lowering.model.values import Bundle, Runtime, Value


def has_own_identity(kind: Kind) -> bool:
    """Whether equality is anything but that of all the fields."""
    if not isinstance(kind, Record | Member):
        return False
    if attributes.own_method(kind.cls, "__eq__"):
        return True
    if not isinstance(kind, Record):
        return False
    if dataclasses.is_dataclass(kind.cls) and compared_fields(kind.cls) != kind.names:
        return True
    return kind.cls.__eq__ is object.__eq__


def identity_of(b: Builder, value: Value) -> Value:
    cls = convert.class_of(value)
    if cls is objects.Keywords:  # `self.__dict__ == other.__dict__`
        names = getattr(convert.kind_of(b, value), "names", ())
        return Bundle([b.captured.literal(" ".join(names)), *(convert.fields(b, value) or ())])
    if attributes.own_method(cls, "__eq__"):
        kind = convert.kind_of(b, value)
        if not _accepts(b, kind, kind):
            b.refuse(f"states of class {cls.__name__}, whose `__eq__` turns that class down; give key=")
        compared, _ = _read(cls.__eq__)
        return calls.inline(b, cls.__eq__, compared, {compared.node.args.args[0].arg: value})
    if cls.__eq__ is object.__eq__:
        b.refuse(f"states of class {cls.__name__}, no two of which are equal; define `__eq__`, or give key=")
    return Bundle([attributes.get_attribute(b, value, name) for name in compared_fields(cls)])


def share_identity(b: Builder, one: Kind, other: Kind) -> bool:
    """Whether objects of these two kinds are the same state when their identities are. If not, they never are."""
    if one == other or (one.cls is other.cls and dataclasses.is_dataclass(one.cls)):
        return True
    answers = {_accepts(b, x, y) for x, y in ((one, other), (other, one)) if decides_equality(x)}
    are_tuples = issubclass(one.cls, tuple) and issubclass(other.cls, tuple)
    if answers == {False} and not are_tuples:
        return False
    if answers != {True} or (one.cls.__eq__, one.cls.__hash__) != (other.cls.__eq__, other.cls.__hash__):
        b.refuse(f"states of the classes {one} and {other}, which `__eq__` may make equal; give key=")
    return True


def _accepts(b: Builder, mine: Kind, theirs: Kind) -> bool:
    """Whether `__eq__` gets past its tests of the other object's class. They are decided while compiling."""
    _, tests = _read(mine.cls.__eq__)
    names = [each.arg for each in tests.node.args.args]
    examples: list[Value] = [Runtime(kind, ["0"] * kind.width) for kind in (mine, theirs)]
    passed = calls.inline(b, mine.cls.__eq__, tests, dict(zip(names, examples, strict=True)))
    answer = comparison.truth(b, passed)
    if answer not in ("0", "1"):
        b.refuse(f"states of class {mine}, whose `__eq__` is more than a row of `==` tests; give key=")
    return answer == "1"


@cache
def _read(equal: Any) -> tuple[Definition, Definition]:
    """Two functions: of `self`, for all that `__eq__` compares; and of both objects, for its tests of class."""
    definition = definition_of(equal)
    arguments = definition.node.args
    reader = _Reader(equal.__globals__, *(each.arg for each in arguments.args))
    if not (reader.statements(definition.body) and reader.parts):
        raise Unrepresentable(
            f"states whose `{equal.__qualname__}` is more than a row of `==` tests; give key="
        )

    def function(count: int, body: ast.expr) -> Definition:
        node = ast.Lambda(ast.arguments([], arguments.args[:count], None, [], [], None, []), body)
        return Definition(ast.fix_missing_locations(ast.copy_location(node, definition.node)))

    tests = ast.BoolOp(ast.And(), [*reader.class_tests, ast.Constant(True)])
    return function(1, ast.Tuple(reader.parts, ast.Load())), function(2, tests)


class _Reader:
    """Each method tells whether its code is of a form that it knows."""

    def __init__(self, names: dict[str, Any], mine: str, theirs: str):
        self.names, self.mine, self.theirs = names, mine, theirs
        self.parts: list[ast.expr] = []
        self.class_tests: list[ast.expr] = []

    def _is_object(self, node: ast.expr) -> bool:
        return isinstance(node, ast.Name) and node.id in (self.mine, self.theirs)

    def statements(self, body: list[ast.stmt]) -> bool:
        node, rest = body[0], body[1:]
        if isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant):
            return self.statements(rest)
        if isinstance(node, ast.Return):
            return node.value is not None and self.demands(node.value, True)
        if not isinstance(node, ast.If) or not (otherwise := node.orelse + rest):
            return False
        if (
            ast.unparse(node.test) == f"{self.mine} is {self.theirs}"
            and ast.unparse(node.body[0]) == "return True"
        ):
            return self.statements(otherwise)
        if _denies(node.body):
            return self.demands(node.test, False) and self.statements(otherwise)
        return _denies(otherwise) and self.demands(node.test, True) and self.statements(node.body + rest)

    def _of_all_items(self, test: ast.expr) -> ast.expr | None:
        """The `a == b` that NumPy's `array_equal(a, b)`, `all(a == b)` or `(a == b).all()` stands for."""
        numpy: Any = sys.modules.get("numpy")
        if numpy is None or not isinstance(test, ast.Call) or test.keywords:
            return None
        callee, function = test.func, None
        if isinstance(callee, ast.Name):
            function = self.names.get(callee.id)
        elif isinstance(callee, ast.Attribute) and self.names.get(getattr(callee.value, "id", "")) is numpy:
            function = getattr(numpy, callee.attr, None)
        elif isinstance(callee, ast.Attribute) and callee.attr == "all" and not test.args:
            return callee.value
        if function is numpy.array_equal and len(test.args) == 2:
            return ast.Compare(test.args[0], [ast.Eq()], [test.args[1]])
        return test.args[0] if function is numpy.all and len(test.args) == 1 else None

    def demands(self, test: ast.expr, outcome: bool) -> bool:
        if isinstance(test, ast.UnaryOp) and isinstance(test.op, ast.Not):
            return self.demands(test.operand, not outcome)
        if isinstance(test, ast.BoolOp) and isinstance(test.op, ast.And) == outcome:
            return all(self.demands(part, outcome) for part in test.values)
        text = ast.unparse(test)
        if text in (str(outcome), f"{self.theirs} is not None" if outcome else f"{self.theirs} is None"):
            return True
        if text == self.theirs or any(map(_asks_for_class, ast.walk(test))):
            self.class_tests.append(test if outcome else ast.UnaryOp(ast.Not(), test))
            read = {
                each.attr
                for each in ast.walk(test)
                if isinstance(each, ast.Attribute) and self._is_object(each.value)
            }
            return read <= {"__class__"}
        if outcome and (comparison_of_arrays := self._of_all_items(test)):
            test = comparison_of_arrays
        if not (isinstance(test, ast.Compare) and isinstance(test.ops[0], ast.Eq if outcome else ast.NotEq)):
            return False
        for mine, theirs in ((test.left, test.comparators[-1]), (test.comparators[-1], test.left)):
            mirrored = ast.dump(theirs).replace(f"id={self.theirs!r}", f"id={self.mine!r}")
            is_mixed = f"id={self.mine!r}" in ast.dump(theirs)
            if len(test.ops) == 1 and not is_mixed and ast.dump(mine) == mirrored != ast.dump(theirs):
                self.parts.append(mine)
                return not isinstance(mine, ast.Name)
        return False


def _denies(body: list[ast.stmt]) -> bool:
    return ast.unparse(body[0]) in ("return False", "return NotImplemented")


def _asks_for_class(node: ast.AST) -> bool:
    if isinstance(node, ast.Call):
        return isinstance(node.func, ast.Name) and node.func.id in ("isinstance", "type")
    return isinstance(node, ast.Attribute) and node.attr == "__class__"
