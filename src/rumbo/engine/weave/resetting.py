"""Puts the parts of an interpreted routine back as they were, so that they can serve another search."""

from collections.abc import Callable
from functools import cache
from types import CodeType, FunctionType
from typing import Any

from rumbo.engine.weave.interpreted import routine_of


def resetter(method: Any) -> Callable[[], None]:
    """A function that undoes whatever the woven method will have done to its parts. Call this before it first runs.

    The variables that it assigns get their present values back, and the containers that are empty now are emptied.
    What a method marked `@outside` changes is the caller's to reset.
    """
    routine, parts = routine_of(method)
    for part in parts:
        # Once `vars` has been called on an object, CPython 3.11 reads its fields quickly only from a new dictionary.
        part.__dict__ = dict(vars(part).items())
    lines: list[str] = []
    values: list[Any] = []
    for name, (number, attribute) in routine.fields.items():
        value = getattr(parts[number], attribute)
        if name in routine.assigned:
            lines.append(f"part_{number}.{attribute} = value_{len(values)}")
            values.append(value)
        if type(value) in (list, dict, set) and not value:
            lines.append(f"value_{len(values)}.clear()")
            values.append(value)
    names = {f"part_{number}": part for number, part in enumerate(parts)}
    names |= {f"value_{at}": value for at, value in enumerate(values)}
    return FunctionType(
        _code(tuple(lines)).replace(), names
    )  # Python tunes each code object to one namespace.


@cache
def _code(lines: tuple[str, ...]) -> CodeType:
    namespace: dict[str, Any] = {}
    exec("\n    ".join(["def reset():", *(lines or ["pass"])]), namespace)
    return namespace["reset"].__code__
