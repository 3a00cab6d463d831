"""Attributes that an object is given straight after it is made, as in `twin = Board.__new__(Board); twin.rows = rows`.

Nothing else holds the object yet, so its variable can simply be given a record with one more field.
"""

import ast
import inspect
from collections.abc import Sequence
from typing import Any

from rumbo.lowering.emit import convert
from rumbo.lowering.emit.builder import Builder
from rumbo.lowering.evaluate.operations import objects
from rumbo.lowering.evaluate.syntax import expressions, frames
from rumbo.lowering.model import classes
from rumbo.lowering.model.values import Bundle, Known


def additions(body: Sequence[ast.stmt]) -> dict[ast.stmt, ast.expr]:
    """The assignments to `x.name` that follow `x = maker(...)` and do not hand `x` on, each with that maker."""
    found: dict[ast.stmt, ast.expr] = {}
    variable, maker = "", None
    for node in body:
        target = node.targets[0] if isinstance(node, ast.Assign) and len(node.targets) == 1 else None
        value = getattr(node, "value", None)
        if isinstance(target, ast.Name) and isinstance(value, ast.Call):
            variable, maker = target.id, value.func
        elif maker and isinstance(target, ast.Attribute) and _count(node, variable) == 1:
            if getattr(target.value, "id", None) == variable:
                found[node] = maker
            else:
                maker = None
        else:
            maker = None
    return found


def _count(node: ast.AST, variable: str) -> int:
    return sum(isinstance(each, ast.Name) and each.id == variable for each in ast.walk(node))


def add_attribute(b: Builder, node: Any, maker: ast.expr) -> bool:
    """Lower the assignment and give True, if the object is new and lacks that attribute."""
    [target] = node.targets
    variable, name = target.value.id, expressions.attribute_name(b, target)
    whole = frames.look_up(b, variable)
    if not isinstance(whole, Bundle) or name in whole.names or not _has_place_for(whole.cls, name):
        return False
    if not _makes_anew(b, maker, whole.cls) or _is_seen_by_others(b, variable):
        return False
    value = convert.settle(b, expressions.evaluate(b, node.value))
    frames.bind(b, variable, objects.with_attribute(b, whole, name, value))
    return True


def _has_place_for(cls: Any, name: str) -> bool:
    if (
        not classes.is_plain_class(cls)
        or cls is objects.Keywords
        or cls.__setattr__ is not object.__setattr__
    ):
        return False
    found = classes.class_attribute(cls, name)
    is_plain = not hasattr(found, "__get__") and not inspect.isdatadescriptor(found)
    return classes.is_slot(cls, name) or (is_plain and cls.__dictoffset__ != 0 and not name.endswith("__"))


def _makes_anew(b: Builder, maker: ast.expr, cls: type) -> bool:
    if isinstance(maker, ast.Attribute):
        return maker.attr == "__new__" and cls.__new__ is object.__new__
    called = frames.look_up(b, maker.id) if isinstance(maker, ast.Name) else None
    return isinstance(called, Known) and called.held is cls


def _is_seen_by_others(b: Builder, variable: str) -> bool:
    """Whether another function can read the variable, and so keep the object while it is incomplete."""
    frame = b.context.frame
    inner = [
        each for each in ast.walk(frame.definition.node) if isinstance(each, ast.FunctionDef | ast.Lambda)
    ]
    return frame.owner(variable) is not frame or any(_count(each, variable) for each in inner[1:])
