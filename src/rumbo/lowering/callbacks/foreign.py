"""A library's object in compiled code: a handle, of a class whose every operator calls back into Python.

The operators are lowered like those of any class of the user's, so the rest of the lowering need not know of them.
"""

import operator
from collections.abc import Iterator
from functools import cache
from typing import Any

from rumbo.lowering.callbacks import libraries
from rumbo.lowering.model import classes, kinds
from rumbo.lowering.model.kinds import Kind, Record, Unrepresentable
from rumbo.lowering.registry import Primitive


@Primitive
def python(b: Any, function: Any, *arguments: Any) -> Any:
    """`function(*arguments)`, as Python itself works it out."""
    from rumbo.lowering.callbacks.sites import call_operator

    return call_operator(b, function, arguments)


@Primitive
def _refuse_as_key(b: Any) -> Any:
    b.refuse("a library's object in a set or as a key; use a number, a string or a tuple that stands for it")


class Foreign:
    lives_in_call = True
    real: type
    is_own: bool
    """Whether the call has made it, so that changing it leaves no trace."""
    example: Any
    handle: int

    def __bool__(self) -> Any:
        return python(bool, self)

    def __len__(self) -> Any:
        return python(len, self)

    def __hash__(self) -> Any:
        return _refuse_as_key()

    def __contains__(self, item: Any) -> Any:
        return python(operator.contains, self, item)

    def __getitem__(self, index: Any) -> Any:
        return python(operator.getitem, self, index)

    def __setitem__(self, index: Any, value: Any) -> None:
        python(operator.setitem, self, index, value)

    def __iter__(self) -> Iterator[Any]:
        return _drawn(python(iter, self))


def _drawn(iterator: Any) -> Iterator[Any]:
    while True:
        try:
            item = python(next, iterator)
        except StopIteration:
            return
        yield item


def _define(name: str, function: Any) -> None:
    def unary(self: Any) -> Any:
        return python(function, self)

    def binary(self: Any, other: Any) -> Any:
        return python(function, self, other)

    def reflected(self: Any, other: Any) -> Any:
        return python(function, other, self)

    setattr(Foreign, f"__{name}__", unary if name in _UNARY else binary)
    if name in _ARITHMETIC:
        setattr(Foreign, f"__r{name}__", reflected)


_UNARY = ("neg", "pos", "invert", "abs")
_ARITHMETIC = (
    "add",
    "sub",
    "mul",
    "truediv",
    "floordiv",
    "mod",
    "pow",
    "lshift",
    "rshift",
    "and",
    "or",
    "xor",
    "matmul",
)
for _name in (
    *_UNARY,
    *_ARITHMETIC,
    *(f"i{each}" for each in _ARITHMETIC),
    "eq",
    "ne",
    "lt",
    "le",
    "gt",
    "ge",
):
    _define(_name, getattr(operator, f"__{_name}__"))


@cache
def _class_for(real: type, is_own: bool) -> Any:
    return type(real.__name__, (Foreign,), {"real": real, "is_own": is_own, "__module__": __name__})


def kind_for(value: Any, is_own: bool) -> Kind:
    if is_users_class(type(value)) or (callable(value) and not libraries.is_library_object(value)):
        raise Unrepresentable(
            f"a result of class {type(value).__name__} from Python; give numbers, strings or tuples"
        )
    real: Any = type(value)
    cls = _class_for(real, is_own)
    cls.example = value
    return Record(cls, [kinds.INT], ("handle",))


def is_users_class(cls: type) -> bool:
    return classes.is_written_in_python(cls) and not libraries.is_pure_module(cls.__module__)


def is_handle(kind: Any) -> bool:
    """For a kind, or a value that has a class."""
    return issubclass(getattr(kind, "cls", object), Foreign)
