"""`+`, `-` and the rest: arithmetic for numbers, and the special method for anything else."""

import ast
import enum
import operator

from rumbo.lowering.emit import convert
from rumbo.lowering.emit.builder import Builder
from rumbo.lowering.evaluate.operations import arithmetic, attributes, containers, folding, special, text
from rumbo.lowering.evaluate.syntax import calls
from rumbo.lowering.model import kinds
from rumbo.lowering.model.values import Known, Runtime, Value

NAMES: dict[type, str] = {
    ast.Add: "add", ast.Sub: "sub", ast.Mult: "mul", ast.Div: "truediv", ast.FloorDiv: "floordiv",
    ast.Mod: "mod", ast.Pow: "pow", ast.LShift: "lshift", ast.RShift: "rshift", ast.BitAnd: "and",
    ast.BitOr: "or", ast.BitXor: "xor", ast.MatMult: "matmul", ast.USub: "neg", ast.UAdd: "pos",
    ast.Invert: "invert",
}  # fmt: skip
_SIGNS = dict(zip(NAMES.values(), "+ - * / // % ** << >> & | ^ @ - + ~".split(), strict=True))  # noqa: SIM905


def binary(b: Builder, name: str, left: Value, right: Value) -> Value:
    if name == "add" and (text.is_unspelt(b, left) or text.is_unspelt(b, right)):
        return text.UNSPELT
    return convert.apply(b, lambda x, y: _binary(b, name, x, y), left, right)


def _binary(b: Builder, name: str, left: Value, right: Value) -> Value:
    if folded := folding.fold(b, getattr(operator, f"__{name}__"), left, right):
        return folded
    if result := special.try_operator(b, name, left, right):
        return result
    if containers.is_ndarray(right) and not containers.is_ndarray(left):
        return attributes.call_method(b, right, f"__r{name}__", left)
    if name in arithmetic.BITWISE and (flags := _flag_class(b, left, right)):
        values = [
            attributes.get_attribute(b, each, "_value_") if convert.class_of(each) is flags else each
            for each in (left, right)
        ]
        return calls.call(b, b.captured.derive(flags, lambda: flags), binary(b, name, *values))
    left = underlying(b, left)
    if not (name == "mod" and convert.class_of(left) is str):  # A member is not written as its value is.
        right = underlying(b, right)
    if is_number(b, left) and is_number(b, right):
        return arithmetic.binary(b, name, left, right)
    if name == "mul" and is_number(b, left):
        left, right = right, left
    if not is_number(b, left) and attributes.has_replacement(convert.class_of(left), f"__{name}__"):
        return attributes.call_method(b, left, f"__{name}__", right)
    b.refuse(f"`{_SIGNS[name]}` between {convert.describe(left)} and {convert.describe(right)}")


def _flag_class(b: Builder, left: Value, right: Value) -> type | None:
    """The Flag that a bitwise operator on these gives, if either is one."""
    present = {*convert.classes_of(left), *convert.classes_of(right)}
    flags = next((cls for cls in present if issubclass(cls, enum.Flag)), None)
    if flags and not present <= {flags, int if issubclass(flags, int) else flags}:
        b.refuse(
            f"a bitwise operator between {convert.describe(left)} and {convert.describe(right)}; use `.value`"
        )
    return flags


def in_place(b: Builder, name: str, left: Value, right: Value) -> Value:
    def act(one: Value) -> Value:
        if not hasattr(convert.class_of(one), f"__i{name}__"):
            return binary(b, name, one, right)
        result = attributes.call_method(b, one, f"__i{name}__", right)
        return special.unless_declined(b, f"i{name}", result) or binary(b, name, one, right)

    return convert.cases(b, left, act)


def unary(b: Builder, name: str, value: Value) -> Value:
    def act(one: Value) -> Value:
        if folded := folding.fold(b, getattr(operator, name), one):
            return folded
        if attributes.own_method(convert.class_of(one), f"__{name}__") or containers.is_ndarray(one):
            return attributes.call_method(b, one, f"__{name}__")
        if not is_number(b, number := underlying(b, one)) or issubclass(convert.class_of(one), enum.Flag):
            b.refuse(f"`{_SIGNS[name]}` before {convert.describe(one)}")
        return arithmetic.unary(b, name, number)

    return convert.apply(b, act, value)


def is_number(b: Builder, value: Value) -> bool:
    if isinstance(value, Known):
        return hasattr(type(value.held), "imag") and kinds.is_number(convert.kind_of(b, value))
    return isinstance(value, Runtime) and kinds.is_number(value.kind)


def underlying(b: Builder, value: Value) -> Value:
    """The number or string that a member of an IntEnum or a StrEnum also is."""
    cls = convert.class_of(value)
    if isinstance(cls, enum.EnumType) and issubclass(cls, int | str | float | tuple):
        b.captured.admit(cls)
        return attributes.get_attribute(b, value, "_value_")
    return value
