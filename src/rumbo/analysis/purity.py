"""Watches a user's functions: each is called twice, and its arguments are compared before and after."""

from collections.abc import Callable, Iterable, Mapping
from enum import Enum
from functools import cached_property
from itertools import islice
from typing import Any

from rumbo.core.errors import brief
from rumbo.paths.problem import Problem

_MOVES = ("successors", "edges", "predecessors", "reverse_edges")
_ATOMS = frozenset({int, str, float, bool, type(None), bytes, frozenset})
_MOST_MOVES = 1_000_000


class Misconduct(Exception):
    """`kind` is "pure" or "repeatable": the property that the function lacks."""

    def __init__(self, kind: str, text: str, **example: Any):
        super().__init__(text)
        self.kind, self.text, self.example = kind, text, example


def own_functions(problem: Problem) -> dict[str, Any]:
    """The functions that the user wrote, which leaves out mappings and a built-in space's methods."""
    given = {name: getattr(problem, name, None) for name in (*_MOVES, "cost", "heuristic", "is_goal", "key")}
    return {
        name: function
        for name, function in given.items()
        if callable(function) and getattr(function, "__self__", None) is not problem
    }


def watched(problem: Problem) -> Problem:
    """The same problem, except that it raises Misconduct."""
    kept = {name: getattr(problem, name) for name in ("heuristic", "predecessors", "reverse_edges")}
    return problem.replace(
        **kept | {name: _watched(name, one) for name, one in own_functions(problem).items()}
    )


def _watched(name: str, function: Callable[..., Any]) -> Callable[..., Any]:
    lists_moves = name in _MOVES

    def answer(arguments: tuple[Any, ...], before: Any) -> tuple[Any, Any]:
        found = function(*arguments)
        lazy = lists_moves and isinstance(found, Iterable) and not hasattr(found, "__len__")
        if lazy:
            drawn = [(move, snapshot(move)) for move in islice(found, _MOST_MOVES)]
            found = [move for move, _ in drawn]
        if before is not arguments and snapshot(arguments) != before:
            raise Misconduct(
                "pure",
                f"{name} changed its argument from {_shown(before)} to {_shown(snapshot(arguments))}: "
                "copy a state, and each list inside it, before changing it",
                function=name,
                state=before[0],
            )
        picture = snapshot(found)
        if lazy and picture != tuple(then for _, then in drawn):
            raise Misconduct(
                "pure",
                f"{name} of {brief(arguments[0])} changed a state after yielding it: yield a copy",
                function=name,
                state=arguments[0],
            )
        return found, picture

    def call(*arguments: Any) -> Any:
        before = snapshot(arguments)
        found, first = answer(arguments, before)
        again, second = answer(arguments, before)
        if first != second and repr(first) != repr(second):  # NaN differs from itself
            raise Misconduct(
                "repeatable",
                f"{name} of {_shown(arguments)} gave {brief(found)}, and then {brief(again)}",
                function=name,
                state=arguments[0],
            )
        return again

    return call


def _shown(arguments: Iterable[Any]) -> str:
    return " and ".join(map(brief, arguments))


def snapshot(value: Any, objects: int = 2) -> Any:
    """What the value holds now, as something that `==` compares. What cannot change is its own snapshot.

    It looks `objects` deep into objects, since a state may point to its parent or to the whole world.
    """
    if type(value) in _ATOMS:
        return value
    if isinstance(value, (tuple, list)):
        if _ATOMS.issuperset(map(type, value)):
            return value if isinstance(value, tuple) else tuple(value)
        return tuple([snapshot(item, objects) for item in value])
    if isinstance(value, set):
        return frozenset(value)
    if isinstance(value, Mapping):
        return {name: snapshot(item, objects) for name, item in value.items()}
    if hasattr(value, "tolist"):
        return snapshot(value.tolist(), objects)
    if isinstance(value, Enum | type):
        return value
    kind = type(value)
    if hasattr(kind, "__len__") and hasattr(kind, "__iter__"):
        return snapshot(list(value), objects - 1) if objects > 0 else None
    slots = [name for base in kind.__mro__ for name in vars(base).get("__slots__", ())]
    fields = {
        name: snapshot(getattr(value, name, None), objects - 1)
        for name in (*getattr(value, "__dict__", ()), *slots)
        if objects > 0 and name[0] != "_" and not isinstance(getattr(kind, name, None), cached_property)
    }
    by_content = kind.__hash__ not in (None, object.__hash__)
    return fields or (value if by_content else None)
