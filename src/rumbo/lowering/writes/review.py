"""What must hold of a settled lowering that writes to captured objects."""

from collections.abc import Iterator
from typing import Any

from rumbo.lowering.emit.unit import Fault, Place, Unit
from rumbo.lowering.evaluate.operations import effects, order
from rumbo.lowering.model import classes, kinds
from rumbo.lowering.model.captured import StartOver
from rumbo.lowering.model.values import Known
from rumbo.lowering.model.written import INNER_WRITES, Variable
from rumbo.lowering.writes.places import is_lent, mark_lasting
from rumbo.lowering.writes.saving import Saved


def widen(unit: Unit) -> None:
    """After each round: what is put in the world belongs to it, and so may the constants of the same kind."""
    guesses = unit.captured.guesses
    if guesses.written.has_grown:
        guesses.written.has_grown = False
        raise StartOver
    for place in unit.places.values():
        mark_lasting(place.kind)
        for part in _containers(place.kind):
            if part.cls in kinds.SETS and effects.CHANGED in part.cell.marks:
                part.cell.mark(order.MADE, True)
        if not guesses.spells and any(part is kinds.UNSPELT for part in kinds.parts(place.kind)):
            guesses.spells = True
            raise StartOver
    if unit.site.rounds.stale or not (guesses.written or INNER_WRITES in guesses.wide):
        return
    changed = [
        unit.defaults.get(known, known).held
        for _, known, kind in unit.data
        for part in _containers(kind)
        if _may_change(part) and (INNER_WRITES in guesses.wide or kinds.LASTING in part.cell.marks)
    ]
    if changed and guesses.written.add_containers(changed, guesses.by_value):
        raise StartOver


def saved(unit: Unit) -> Saved:
    """The user's objects that the functions change, as they are now."""
    places = unit.places.values()
    variables = [variable for place in places if place.is_box for variable in place.held]
    values = [place.held for place in places if not place.is_box]
    whole = Saved(
        variables, values, unit.captured.guesses.by_value, unit.captured.guesses.written.arrays.values()
    )
    if unit.callbacks:
        from rumbo.lowering.callbacks.choosing import saved_by

        whole.include(saved_by(unit.reaches.values()))
    return whole


def may_change_data(unit: Unit) -> bool:
    """Whether some constant is of a kind that the functions change, though perhaps only in copies of it."""
    return any(_may_change(part) for _, _, kind in unit.data for part in _containers(kind))


def _may_change(kind: kinds.Container) -> bool:
    return kind.cls in kinds.CHANGEABLE and effects.CHANGED in kind.cell.marks


def _containers(kind: kinds.Kind) -> list[kinds.Container]:
    return [part for part in kinds.parts(kind) if isinstance(part, kinds.Container)]


def refusals(unit: Unit) -> Iterator[Fault]:
    if unit.set_order_site and unit.first_changes:
        name, file, line = next(iter(unit.first_changes.values()))
        yield Fault(
            f"cannot compile a change to {name} while the moves come in the order of a set (that of line "
            f"{unit.set_order_site[1]}), since the functions are then called on other states; use sorted()",
            file,
            line,
        )
    written = unit.captured.guesses.written
    if any(written.shares_memory(known.held) and not is_lent(known.held) for _, known, _ in unit.data):
        _, file, line = next(iter(unit.first_changes.values()))
        yield Fault(
            "cannot compile a change to a captured array that is also read through a view; use one name",
            file,
            line,
        )
    for place in unit.places.values():
        if reason := _inexactness(unit, place) or _copy_of(unit, place):
            name = f"`{place.held[0].name}`" if place.is_box else f"a captured {type(place.held).__name__}"
            yield Fault(f"cannot compile a change to {name}, {reason}", place.file, place.line)


def _inexactness(unit: Unit, place: Place) -> str | None:
    """Why Python's own objects could not be made from the words of the place."""
    for part in kinds.parts(place.kind):
        if len(part.classes) > 1 or unit.captured.stand_ins.get(part.cls):
            names = {cls.__name__ for cls in (*part.classes, *unit.captured.stand_ins.get(part.cls, ()))}
            return f"which holds {' and '.join(sorted(names))} in one place; keep to one class"
        if part == kinds.LEFT_OUT:
            return "which is given a state that holds its parent; keep only a part of it"
        if part is kinds.UNSPELT:
            return "which is given text in a format that does not compile; use a tuple"
        is_fleeting = part.cls in (kinds.Iterator, *kinds.VIEWS) or hasattr(part.cls, "lives_in_call")
        if is_fleeting or isinstance(part, kinds.Array):
            return "which is given an array, an iterator, a view or a library's object; use a tuple or a list"
        marks = part.cell.marks if isinstance(part, kinds.Container) and part.cls not in kinds.SETS else {}
        if order.SHUFFLED in marks and order.SORTED not in marks:
            return "which is filled in the order of a set; go through sorted() of the set"
    return None


def _copy_of(unit: Unit, place: Place) -> str | None:
    """Why compiled code would also read a copy of the place, which would not change."""
    captured, guesses = unit.captured, unit.captured.guesses
    if any(guesses.written.reaches(known.held, guesses.by_value) for _, known, _ in unit.data):
        return "since some data that change are also read as part of another object; read them by one name"
    if not place.is_box:
        return None
    read = {id(known.held) for known in _knowns(unit)}
    variable: Variable
    for variable in place.held:
        owner: Any = variable.owner
        if id(owner) in captured.recorded:
            return (
                f"since its {type(owner).__name__} is also copied or compared as a whole; keep it elsewhere"
            )
        if id(owner if type(owner) is dict else classes.instance_dict(owner) or variable) in read:
            return "which is also read through `__dict__`; read it by its name"
    return None


def _knowns(unit: Unit) -> list[Known]:
    return [step.known for step in unit.captured.readings.steps.values() if step.known is not None]
