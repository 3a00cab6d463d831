"""Which of Python's own functions and methods can be compiled, and by what."""

from collections.abc import Callable
from typing import Any, TypeVar

Function = TypeVar("Function", bound=Callable[..., Any])
REPLACEMENTS: dict[Any, Any] = {}


class Primitive:
    """A function that lowered code can call, and that writes its own code: `write(builder, *values)`."""

    def __init__(self, write: Callable[..., Any]):
        self.write = write

    def __call__(self, *arguments: Any, **keywords: Any) -> Any:
        raise NotImplementedError("a primitive exists only in compiled code")


def replaces(*originals: Any) -> Callable[[Function], Function]:
    """Calls of the originals are compiled as calls of this function, plain or primitive."""

    def register(function: Function) -> Function:
        REPLACEMENTS.update(dict.fromkeys(originals, function))
        return function

    return register


def methods(name: str, *classes: Any) -> list[Any]:
    return [getattr(cls, name) for cls in classes if hasattr(cls, name)]


def shared(function: Function) -> Function:
    """Write this function once for each kind of arguments, instead of inlining it."""
    function.shared = True  # type: ignore[attr-defined]
    return function


def commutes(way: str) -> Callable[[Function], Function]:
    """This function changes its first argument, and all changes in this `way` give one result in any order."""

    def note(function: Function) -> Function:
        function.way = way  # type: ignore[attr-defined]
        return function

    return note


def minds_order(function: Function) -> Function:
    """This function sees to it that the order of a set has no say in it, so its variables are not watched."""
    function.minds_order = True  # type: ignore[attr-defined]
    return function
