"""Which operand's special method an operator calls, in the order that Python tries them."""

import ast
import functools
from contextlib import nullcontext
from types import FunctionType
from typing import Any

from rumbo.lowering.emit import convert
from rumbo.lowering.emit.builder import Builder
from rumbo.lowering.evaluate.operations import attributes, comparison, numpy_numbers
from rumbo.lowering.evaluate.syntax import calls
from rumbo.lowering.model import kinds
from rumbo.lowering.model.classes import class_attribute
from rumbo.lowering.model.values import Value, boolean
from rumbo.lowering.writes import history

MIRRORED = {"eq": "eq", "ne": "ne", "lt": "gt", "le": "ge", "gt": "lt", "ge": "le"}


def compares_itself(cls: Any) -> bool:
    """Whether the user wrote any of the comparisons of the class."""
    return any(attributes.own_method(cls, f"__{name}__") for name in MIRRORED)


def try_operator(b: Builder, name: str, left: Value, right: Value) -> Value | None:
    """What the user's own special method gives. It is None if they all decline, or one of Python's goes first."""
    one, other = convert.class_of(left), convert.class_of(right)
    reflected = MIRRORED.get(name, f"r{name}")
    attempts = [(left, name, right), (right, reflected, left)]
    if one is other:
        if name not in MIRRORED:
            attempts.pop()
    elif issubclass(other, one) and (
        name in MIRRORED or _method(other, reflected) is not _method(one, reflected)
    ):
        attempts.reverse()
    for first, method, second in attempts:
        if (result := _attempt(b, first, method, second, first is not left)) is not None:
            return result
        if _built_in_accepts(convert.class_of(first), method, convert.class_of(second)):
            return None
    return None


def _method(cls: type, name: str) -> Any:
    return class_attribute(cls, f"__{name}__")


def _attempt(b: Builder, first: Value, name: str, second: Value, is_reflected: bool) -> Value | None:
    cls = convert.class_of(first)
    if name == "ne" and _method(cls, "ne") is object.__ne__:
        same = _attempt(b, first, "eq", second, is_reflected)
        return None if same is None else boolean(comparison.negation(b, comparison.truth(b, same)))
    if root := _ordered_by(_method(cls, name)):
        return _from_root(b, first, name, root, second, is_reflected)
    if not attributes.own_method(cls, f"__{name}__"):
        return None
    if is_reflected and any(each.__module__ == "numpy" for each in convert.classes_of(second)):
        second = _as_numpy_passes_it(b, second, cls)
    # Compiled containers compare their items in another order than Python's do.
    with history.read_only(b, f"__{name}__") if name in MIRRORED else nullcontext():
        return unless_declined(b, name, attributes.call_method(b, first, f"__{name}__", second))


def _ordered_by(method: Any) -> str | None:
    """The comparison that `functools.total_ordering` made this one from, if it did."""
    if getattr(method, "__globals__", None) is not vars(functools):
        return None
    return str(method.__code__.co_name.partition("_from_")[2])


def _from_root(
    b: Builder, first: Value, name: str, root: str, second: Value, is_reflected: bool
) -> Value | None:
    if not attributes.own_method(convert.class_of(first), f"__{root}__"):
        b.refuse(f"a total ordering of {convert.describe(first)} that rests on a method of Python's")
    result = _attempt(b, first, root, second, is_reflected)
    if result is None:
        return None
    is_turned = name[0] != root[0]
    if is_turned:
        result = boolean(comparison.negation(b, comparison.truth(b, result)))
    allows_equal = name[1] == "e"
    if allows_equal == ((root[1] == "e") != is_turned):
        return result
    # Only for equal values is the answer so far the wrong one.
    arms = [
        lambda: result,
        lambda: comparison.outcome(b, ast.Eq if allows_equal else ast.NotEq, first, second),
    ]
    return b.branch(comparison.truth(b, result), *(arms if allows_equal else reversed(arms)))


def _as_numpy_passes_it(b: Builder, number: Value, cls: type) -> Value:
    """NumPy's operator goes first. It takes a sequence for an array, and gives any other object a plain number."""
    kind = convert.kind_of(b, number)
    if hasattr(cls, "__len__") or not isinstance(kind, kinds.Real):
        b.refuse(f"an operator between NumPy's {kind} and a {cls.__name__}; {numpy_numbers.CONVERT}")
    return calls.call_ours(b, float if kind.is_float else bool if kind.is_truth else int, number)


def unless_declined(b: Builder, name: str, result: Value) -> Value | None:
    if any(
        member.cls is type(NotImplemented) for member in kinds.members(getattr(result, "kind", kinds.NEVER))
    ):
        b.refuse(f"a `__{name}__` that gives NotImplemented for some values of a class; return False")
    return None if getattr(result, "value", None) is NotImplemented else result


def _built_in_accepts(cls: type, name: str, other: type) -> bool:
    """Whether the class has this method from Python, and it takes such an operand."""
    if attributes.own_method(cls, f"__{name}__"):
        return False
    found = _method(cls, name)
    if isinstance(found, FunctionType):  # written by dataclass
        return cls is other
    owner = getattr(found, "__objclass__", None)
    if owner in (int, float, complex):
        return issubclass(other, (int, float, complex)[: (int, float, complex).index(owner) + 1])
    if owner is str and name == "mod":
        return True
    # A sequence is only joined or repeated once the other operand has declined.
    return name in MIRRORED and owner in (tuple, str) and issubclass(other, owner)
