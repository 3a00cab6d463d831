"""A woven routine as a Python function.

Weaving was measured to make interpreted searches 1.5 to 2.6 times as fast as calling the parts' methods.
"""

import math
from collections.abc import Callable, Hashable
from functools import partial
from typing import Any, NamedTuple

from rumbo.engine.code import indent
from rumbo.engine.parts import BUILDING, Part
from rumbo.engine.weave.copies import remove_copies
from rumbo.engine.weave.defining import define
from rumbo.engine.weave.jumps import python_lines
from rumbo.engine.weave.shape import survey
from rumbo.engine.weave.statements import Woven, weave_method


class Routine(NamedTuple):
    """`function` takes the list of parts first. `Woven` explains the rest."""

    function: Callable[..., Any]
    fields: dict[str, tuple[int, str]]
    assigned: list[str]


_routines: dict[Hashable, Routine] = {}


def weave(method: Any) -> Callable[..., Any]:
    routine, parts = routine_of(method)
    return partial(routine.function, parts)


def routine_of(method: Any) -> tuple[Routine, list[Part]]:
    parts, shape = survey(method.__self__, typed=False)
    key = method.__func__, shape
    if key not in _routines:
        with BUILDING:
            _routines[key] = _routines.get(key) or _define(
                method, weave_method(method, parts, compiled=False)
            )
    return _routines[key], parts


def _define(method: Any, woven: Woven) -> Routine:
    places = {name: f"part_{number}.{attribute}" for name, (number, attribute) in woven.fields.items()}
    numbers = sorted({number for number, _ in woven.fields.values()})
    body = [
        *(f"part_{number} = parts[{number}]" for number in numbers),
        *(f"{name} = {place}" for name, place in places.items()),
        "result, raised = None, 0",
        "try:",
        *indent(python_lines(woven.body)),
        "finally:",
        *indent([f"{places[name]} = {name}" for name in woven.assigned]),
        *woven.raising(),
        "return result",
    ]
    namespace = {"inf": math.inf, "nan": math.nan, **woven.objects}
    function = define(method, body, namespace, partial(remove_copies, fields=places))
    return Routine(function, woven.fields, woven.assigned)
