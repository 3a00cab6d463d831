"""Chooses the functions that Python is to run whole, and checks that they share no changing data with the rest."""

import inspect
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from time import perf_counter
from types import FunctionType
from typing import Any

from rumbo.lowering.callbacks.examples import examples_at
from rumbo.lowering.callbacks.reach import Reach, Unsafe
from rumbo.lowering.emit.unit import Fault, Unit
from rumbo.lowering.evaluate.syntax.source import is_ours
from rumbo.lowering.model import kinds
from rumbo.lowering.model.values import Known
from rumbo.lowering.model.written import HOLDERS, Variable, Written, containers_within
from rumbo.lowering.roles import Entry, Number, Packed, Rows
from rumbo.lowering.writes.saving import Saved


def leave_to_python(unit: Unit, entries: Mapping[str, Entry]) -> bool:
    """Choose a function around each refusal for Python to run, and tell whether there was one for each."""
    guesses = unit.captured.guesses
    chosen = {}
    for fault in unit.refusals:
        if "nest ever deeper" in fault.message:  # Python would give the same values.
            return False
        around = [each for each in reversed(unit.callers.get(fault, ())) if each not in guesses.in_python]
        if function := next((each for each in around if _may_run_whole(each, entries)), None):
            chosen[function] = fault
        else:
            return False
    guesses.written = Written()  # What those functions write to is no longer compiled code's business.
    for function, fault in chosen.items():
        guesses.in_python[function] = fault
        _try_on_a_start(function, entries)
    return True


def _plain(function: Any) -> Any:
    return getattr(function, "__func__", function)


def _may_run_whole(function: Any, entries: Mapping[str, Entry]) -> bool:
    if type(function) is not FunctionType or is_ours(function) or function.__name__.startswith("__"):
        return False
    gives_moves = any(
        isinstance(each.result, Rows) and _plain(each.blame) is function for each in entries.values()
    )
    if gives_moves and not any(isinstance(each.result, Number) for each in entries.values()):
        return False  # Without a heuristic, nothing much would be left to compile.
    try:
        Reach().add([function])
    except Unsafe:
        return False
    return True


def _try_on_a_start(function: FunctionType, entries: Mapping[str, Entry]) -> None:
    """If it is one of the problem's own functions, a first example of its result spares a compile."""
    examples = examples_at(function.__code__)
    for entry in entries.values():
        given, role = entry.blame or entry.function, entry.parameters[0]
        if _plain(given) is not function or len(entry.parameters) > 1 or not getattr(role, "samples", None):
            continue
        with suppress(Exception):
            (reach := Reach()).add([given, role.samples[0]])
            saved = saved_by([reach])
            try:
                for _ in range(2):  # The first call may import or work out something once.
                    began = perf_counter()
                    result = given(role.samples[0])
                    result = list(result) if inspect.isgenerator(result) else result
                    examples.seconds = perf_counter() - began
            finally:
                saved.restore()
            if not examples.is_tried:
                examples.is_tried = examples.add(result)


def saved_by(reaches: Iterable[Reach]) -> Saved:
    """All that Python may change in these calls, as it is now."""
    writing = [reach for reach in reaches if reach.may_write]
    return Saved(
        [variable for reach in writing for variable in reach.variables],
        [each for reach in writing for each in reach.containers],
        (),
        [each for reach in writing for each in reach.arrays],
    )


def shared_with_python(unit: Unit) -> Saved | None:
    """The containers that Python may change while compiled code reads a copy of them."""
    theirs = {id(each) for reach in unit.reaches.values() if reach.may_write for each in reach.containers}
    if not theirs:
        return None
    handed = {
        each
        for _, callback in unit.callbacks.values()
        for each in callback.parameters
        if isinstance(each, Known)
    }
    copied = {known for _, known, _ in unit.data}
    knowns = (step.known for step in unit.captured.readings.steps.values() if step.known is not None)
    read = [
        each.held
        for each in knowns
        if isinstance(each.held, HOLDERS) and (each in copied or each not in handed)
    ]
    ours = containers_within(read, unit.captured.guesses.by_value)
    return Saved((), [ours[key] for key in theirs & ours.keys()], ())


def refusals(unit: Unit, roles: list[Any]) -> Iterator[Fault]:
    if not unit.callbacks:
        return
    first = next(iter(unit.callbacks.values()))[1]
    for role in roles:
        for part in kinds.parts(role.kind) if isinstance(role, Packed) else ():
            if hasattr(part.cls, "lives_in_call"):
                message = (
                    f"a state that holds a library's {part}; keep a string or a tuple that stands for it"
                )
                yield Fault(f"cannot compile {message}", first.file, first.line)
    for reach in unit.reaches.values():
        if name := _changed_on_one_side(unit, reach):
            message = f"{name}, which changes, and which both compiled code and a call back into Python use"
            yield Fault(f"cannot compile {message}; give each its own", first.file, first.line)


def _changed_on_one_side(unit: Unit, reach: Reach) -> str | None:
    written, steps = unit.captured.guesses.written, unit.captured.readings.steps
    theirs = {variable.key for variable in reach.outer}
    owners = {id(vars(owner) if inspect.ismodule(owner) else owner) for owner in reach.owners}
    owners |= {id(base) for owner in reach.owners for base in type(owner).__mro__}
    for place in unit.places.values():
        for variable in place.held if place.is_box else ():
            if variable.key in theirs or (id(variable.owner) in owners and variable.name in reach.names):
                return f"`{variable.name}`"
    for container in reach.containers:
        if id(container) in written.containers:
            return f"a captured {type(container).__name__}"
    for variable in reach.variables if reach.may_write else ():
        if _is_read(variable, unit, steps):
            return f"`{variable.name}`"
    return None


def _is_read(variable: Variable, unit: Unit, steps: Mapping[Any, Any]) -> bool:
    """Whether compiled code has taken the variable for a constant."""
    is_outer = variable.key in steps or id(variable.owner) in steps
    owner = variable.owner
    readers = [owner, *type.__subclasses__(owner)] if isinstance(owner, type) else [owner, type(owner)]
    return is_outer or any((id(each), variable.name) in unit.attributes_read for each in readers)
