"""Lowers the reading and changing of captured variables and containers that the functions write to.

Such data are not constants. Each is a place in the world of `world.py`, which lasts from call to call. A variable is
a box with one item, and an attribute of many objects is a box with an item for each. The first write that is met
adds its place to the guesses, and the inference starts over at the end of that round.
"""

import ast
from collections.abc import Callable
from types import FunctionType, ModuleType
from typing import Any

from rumbo.lowering.emit import convert
from rumbo.lowering.emit.builder import Builder
from rumbo.lowering.emit.unit import BASE, FRESH, KEEPS, Place
from rumbo.lowering.evaluate.operations import containers, effects, laziness
from rumbo.lowering.evaluate.syntax import frames
from rumbo.lowering.model import classes, kinds
from rumbo.lowering.model.captured import StartOver
from rumbo.lowering.model.kinds import LASTING, UNBOUND, Container, Unbound
from rumbo.lowering.model.values import Known, Runtime, Value, Word, boolean
from rumbo.lowering.model.written import CHANGEABLE, HOLDERS, WRITES, Variable
from rumbo.lowering.writes import history

Otherwise = Callable[[], Value]


def require_allowed(b: Builder, change: str) -> None:
    if WRITES not in b.captured.guesses.wide:
        advice = "change a `.copy()` of it" if change.startswith("a change") else "leave it out"
        b.refuse(
            f"{change} here: changes that outlive a call compile only in a search for paths, on one thread, and "
            f"not in its `key`; {advice}, or use compile=False"
        )


# Containers


def live(b: Builder, value: Value) -> Value:
    """A captured container that changes, or holds one that does, as it is in the world. Other values stay."""
    guesses = b.captured.guesses
    if not (guesses.written.containers and isinstance(value, Known) and isinstance(value.held, HOLDERS)):
        return value
    if not guesses.written.reaches(value.held, guesses.by_value):
        return value
    return _root(b, id(value.held), convert.kind_of(b, value), value.held)


def _root(b: Builder, key: Any, kind: kinds.Kind, held: Any, is_box: bool = False) -> Runtime:
    slot = b.unit.reserve(("place", key), kind.width)
    b.unit.places[key] = Place(slot, kind, held, is_box, b.context.file, b.context.line)
    mark_lasting(kind)
    return Runtime(kind, [b.let(f"load_constant(w, {slot + at})") for at in range(kind.width)])


def mark_lasting(kind: kinds.Kind) -> None:
    """The attributes of a record are left out, since Python's object for a changed one could not be found."""
    for part in kinds.parts(kind):
        if isinstance(part, Container) and part.cls in kinds.CHANGEABLE and part.cls is not kinds.Box:
            part.cell.mark(LASTING, True)


def start_changing(b: Builder, value: Value) -> Runtime:
    """The functions change a captured container that was taken for a constant."""
    what = f"a change to a captured {convert.describe(value)}"
    require_allowed(b, what)
    if isinstance(value, Known) and isinstance(value.held, CHANGEABLE):
        guesses = b.captured.guesses
        whole = b.unit.defaults.get(value, value)
        if guesses.written.add_containers([whole.held], guesses.by_value):
            guesses.written.has_grown = True
        if isinstance(found := live(b, value), Runtime):
            return found
        if guesses.written.has_grown:
            raise StartOver
    b.refuse(f"{what} that is reached in this way; give it a variable or an attribute of its own")


def change(b: Builder, whole: Runtime, fault: int) -> None:
    """A container that may belong to the world is about to be changed. One of the call's own state may not be."""
    kind = whole.kind
    assert isinstance(kind, Container)

    def outlives_call() -> None:
        base = b.let(f"load_state(w, {BASE})")
        b.do(f"require(w, not below({whole.word} - {base}, load_state(w, {FRESH}) - {base}), {fault})")
        history.note_change(b, kind.cell, f"a captured {kind.cls.__name__}")
        _keep_items(b, kind.cell)

    b.branch(b.let(containers.is_fresh(b, whole)), None, outlives_call)


def _keep_items(b: Builder, cell: kinds.Cell) -> None:
    """An item that has memory of its own lies in the arena, so all that this call has put there must last."""
    if any(isinstance(part, Container | kinds.Array) for part in kinds.parts(cell.item)):
        b.do(f"store_state(w, {KEEPS}, 1)")


# Arrays


def note_array(b: Builder, array: Known, owner: Word) -> None:
    """A captured array is used. Every view that is taken of it has the same word for its owner."""
    b.captured_arrays[owner] = array
    if b.captured.guesses.written.shares_memory(array.held):
        history.note_read(b, "arrays")


def change_array(b: Builder, array: Known) -> None:
    require_allowed(b, "a change to a captured array")
    held, written = array.held, b.captured.guesses.written
    if not (held.flags.writeable and is_lent(held)):
        b.refuse("a change to a captured array that is read-only or not in rows; use numpy.ascontiguousarray")
    if not written.shares_memory(held):
        written.has_grown = True
    written.arrays[id(held)] = held
    history.note_change(b, "arrays", "a captured array")


def is_lent(array: Any) -> bool:
    """Whether compiled code is given the array's own memory, and not a copy."""
    return bool(array.flags.c_contiguous and array.dtype.isnative)


# Variables


def _box(b: Builder, key: Any, variables: list[Variable]) -> Runtime:
    site = b.unit.site["places"][key]
    cell, guesses = kinds.cell_at(site), b.captured.guesses
    if site.note != len(variables):
        values = [variable.get() for variable in variables]
        if guesses.written.add_containers(values, guesses.by_value):
            site.rounds.stale = True
        cell.widen(b.captured.kind_of_all(values, site["first"]))
        site.note = len(variables)
    return _root(b, key, Container(kinds.Box, cell), variables, is_box=True)


class Located:
    """One item of a box."""

    def __init__(self, box: Runtime, index: Word, name: str, is_single: bool):
        assert isinstance(box.kind, Container)
        self.box, self.cell, self.index, self.name, self.is_single = (
            box,
            box.kind.cell,
            index,
            name,
            is_single,
        )

    def _item(self, b: Builder) -> Value:
        history.note_read(b, self.cell)
        return containers.item_at(b, self.box, self.index)

    def read(self, b: Builder, otherwise: Otherwise) -> Value:
        """`otherwise` gives what Python finds while the variable is not set."""
        item = self._item(b)
        listed = kinds.members(self.cell.item)
        if UNBOUND not in listed:
            return item
        if not isinstance(item, Runtime):
            return otherwise()
        is_set = f"({item.word} != {listed.index(UNBOUND)})"
        return b.branch(is_set, lambda: frames.without(b, item, UNBOUND), otherwise)

    def is_set(self, b: Builder) -> Value:
        item, listed = self._item(b), kinds.members(self.cell.item)
        if UNBOUND in listed and isinstance(item, Runtime):
            return boolean(b.let(f"{item.word} != {listed.index(UNBOUND)}"))
        return boolean(str(int(UNBOUND not in listed)))

    def assign(self, b: Builder, value: Value) -> None:
        require_allowed(b, f"an assignment to `{self.name}`")
        value = live(b, convert.settle(b, value))
        self.cell.mark(effects.CHANGED, True)
        laziness.change(b, self.cell)
        containers.put_at(b, self.box, self.index, value)
        history.note_change(b, self.cell, f"`{self.name}`", self.is_single)
        _keep_items(b, self.cell)


def located(b: Builder, variable: Variable) -> Located | None:
    if variable.key not in b.captured.guesses.written.variables:
        return None
    return Located(_box(b, variable.key, [variable]), "0", variable.name, is_single=True)


def assign(b: Builder, variable: Variable, value: Value) -> None:
    require_allowed(b, f"an assignment to `{variable.name}`")
    written = b.captured.guesses.written
    if variable.key not in written.variables:
        written.add_variable(variable)
        written.has_grown = True
    Located(_box(b, variable.key, [variable]), "0", variable.name, is_single=True).assign(b, value)


def outer_variable(frame: "frames.Frame", name: str) -> Variable:
    function = frame.function
    free = function.__code__.co_freevars
    if name in free and name not in frame.definition.globals:
        return Variable((function.__closure__ or ())[free.index(name)], name)
    return Variable(function.__globals__, name)


# Attributes


def _attribute_of(whole: Any, name: str) -> Variable:
    return Variable(vars(whole) if isinstance(whole, ModuleType) else whole, name)


def own_attribute(b: Builder, whole: Value, name: str) -> Located | None:
    """Where the attribute is that this captured object holds itself, if the functions assign to it."""
    written, cls = b.captured.guesses.written, convert.class_of(whole)
    if name not in written.names:
        return None
    if (cls, name) in written.columns:
        member = convert.in_words(b, whole)
        if not isinstance(member.kind, kinds.Member):
            b.refuse(
                f"an assignment to `.{name}` of a captured {cls.__name__}, since the functions make others"
            )
        variables = [Variable(each, name) for each in b.captured.all_members(cls)]
        return Located(_box(b, (cls, name), variables), member.word, name, is_single=len(variables) == 1)
    if isinstance(whole, Known):
        return located(b, _attribute_of(whole.held, name))
    is_assigned = any(type(owner) is cls and each == name for owner, each in written.variables.values())
    if is_assigned and isinstance(getattr(whole, "kind", None), kinds.Member):
        written.add_column(cls, name)
        raise StartOver
    return None


def class_attribute(b: Builder, cls: type, name: str) -> Value | None:
    """The value of an attribute of the class or of a base, if the functions assign to it."""
    written = b.captured.guesses.written

    def among(bases: tuple[type, ...]) -> Value:
        for at, base in enumerate(bases):
            if place := located(b, Variable(base, name)):
                return place.read(b, lambda at=at: among(bases[at + 1 :]))  # type: ignore[misc]
            if name in vars(base):
                if hasattr(type(vars(base)[name]), "__get__") and not classes.is_slot(base, name):
                    b.refuse(f"`.{name}`, which is both a method or property and an attribute that changes")
                if classes.is_slot(base, name):
                    break
                return b.captured.derive((base, name), lambda base=base: vars(base)[name])  # type: ignore[misc]
        b.throw(AttributeError)

    is_written = any((id(base), name) in written.variables for base in cls.__mro__)
    return among(cls.__mro__) if is_written else None


def read_attribute(b: Builder, whole: Value, name: str) -> Value | None:
    """The attribute of a captured object, unless the functions never assign to it or to its class's."""
    if name not in b.captured.guesses.written.names:
        return None
    cls = convert.class_of(whole)
    if isinstance(whole, Known) and isinstance(whole.held, type):
        return class_attribute(b, whole.value, name)

    def of_class() -> Value:
        if (found := class_attribute(b, cls, name)) is not None:
            return found
        default = classes.class_attribute(cls, name)
        if default is classes.ABSENT or classes.is_slot(cls, name):
            b.throw(AttributeError)
        if hasattr(type(default), "__get__"):
            b.refuse(f"`.{name}`, which is both a method or property and an attribute that changes")
        return b.captured.derive((cls, name), lambda: getattr(cls, name))

    if place := own_attribute(b, whole, name):
        return place.read(b, of_class)
    if isinstance(whole, Known):
        is_own = Variable(whole.held, name).get() is not Unbound
        return None if is_own else class_attribute(b, cls, name)
    if isinstance(kind := getattr(whole, "kind", None), kinds.Member):
        if (found := class_attribute(b, cls, name)) is not None and b.captured.members_hide(kind.cls, name):
            b.refuse(f"`.{name}`, which changes in the class, and which some {cls.__name__} has for itself")
        return found
    return None


def has_attribute(b: Builder, whole: Value, name: str) -> Value | None:
    """As `hasattr`, unless the functions never assign to the attribute."""
    written = b.captured.guesses.written
    if name not in written.names:
        return None
    is_class = isinstance(whole, Known) and isinstance(whole.held, type)
    cls = whole.value if isinstance(whole, Known) and is_class else convert.class_of(whole)
    others = [base for base in cls.__mro__[is_class:] if (id(base), name) in written.variables]
    if others:
        b.refuse(
            f"asking for `.{name}`, which is assigned to in the class {others[0].__name__}; ask that class"
        )
    if (place := own_attribute(b, whole, name)) is None:
        return None
    if any(name in vars(base) and not classes.is_slot(base, name) for base in cls.__mro__[is_class:]):
        return boolean("1")
    return place.is_set(b)


def assign_attribute(b: Builder, whole: Value, name: str, value: Value) -> None:
    """`whole` is a captured object, class or module, or one of the captured objects of a class."""
    if place := own_attribute(b, whole, name):
        return place.assign(b, value)
    cls = convert.class_of(whole)
    require_allowed(b, f"an assignment to `.{name}`")
    found = classes.class_attribute(cls, name)
    has_place = classes.is_slot(cls, name) or (cls.__dictoffset__ and not hasattr(type(found), "__set__"))
    is_plain = classes.is_plain_class(cls) or issubclass(cls, ModuleType | FunctionType | type)
    if not (has_place and is_plain) or name.endswith("__"):
        b.refuse(
            f"an assignment to `.{name}` of a captured {cls.__name__}; keep it in an object of your own class"
        )
    if classes.class_attribute(cls, "__getattr__") is not classes.ABSENT:
        b.refuse(f"an assignment to `.{name}` of a {cls.__name__}, which has its own `__getattr__`")
    if isinstance(whole, Known):
        return assign(b, _attribute_of(whole.held, name), value)
    b.captured.guesses.written.add_column(cls, name)
    raise StartOver


def place_of(b: Builder, target: ast.expr, whole: Value | None) -> Located | None:
    """The place that an assignment to this name, or to this attribute of `whole`, would change."""
    if isinstance(target, ast.Attribute) and whole is not None:
        return own_attribute(b, whole, target.attr)
    frame = b.context.frame
    if isinstance(target, ast.Name) and (target.id in frame.definition.globals or not frame.owner(target.id)):
        return located(b, outer_variable(frame, target.id))
    return None
