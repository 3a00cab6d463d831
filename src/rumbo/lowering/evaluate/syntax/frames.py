"""Variables: which scope a name belongs to, and what it holds."""

import builtins
from collections.abc import Collection, Iterator
from types import FunctionType
from typing import Any

from rumbo.lowering.emit import convert
from rumbo.lowering.emit.builder import Builder, Label, ages
from rumbo.lowering.evaluate.operations import effects, laziness, order
from rumbo.lowering.evaluate.syntax import surveying
from rumbo.lowering.evaluate.syntax.source import Definition, is_ours, is_rumbos
from rumbo.lowering.model.kinds import UNBOUND, Kind, Unbound, Union, members
from rumbo.lowering.model.sites import Site
from rumbo.lowering.model.values import Bundle, Known, Runtime, Stream, Value
from rumbo.lowering.writes import places


class Frame:
    """One inlined call, or one comprehension. `function` supplies the globals and the closure."""

    exit: Label
    consume: Any  # what a `yield` does

    def __init__(self, function: FunctionType, definition: Definition, names: Collection[str]):
        self.function, self.definition, self.names = function, definition, names
        self.is_ours = is_ours(function)
        self.shows_lines = not self.is_ours  # whether an error names its lines, or the line that called it
        self.parent: Frame | None = None
        self.maybe_unbound: dict[str, None] = {}
        self.read_ahead: dict[str, list[Site]] = {}  # the kept generators that read each variable
        self.dropped_by: dict[str, Site] = {}  # the loop over a set whose order decides each variable
        self.age = 0

    def chain(self) -> Iterator["Frame"]:
        frame: Frame | None = self
        while frame:
            yield frame
            frame = frame.parent

    def owner(self, name: str) -> "Frame | None":
        return next((frame for frame in self.chain() if name in frame.names), None)


class Closure:
    """A function defined inside lowered code."""

    lives_in_frame = True
    defaults: dict[str, Value]
    memo: Any = None  # the variable that holds its cached results
    most_results: int | None = None  # how many of them Python keeps

    def __init__(self, definition: Definition, frame: Frame):
        self.definition, self.frame = definition, frame

    def default_variable(self, name: str) -> tuple[Frame, str]:
        """A default is kept as a variable, so that it reaches a recursive routine as outer variables do."""
        return self.frame, f"default of {name} in {id(self)}"

    @property
    def stands_alone(self) -> bool:
        uses_variables = self.memo or any(map(self.frame.owner, self.definition.free_names))
        return not uses_variables and all(isinstance(value, Known) for value in self.defaults.values())


def open_frame(
    b: Builder, function: FunctionType, definition: Definition, names: Collection[str], parent: Frame | None
) -> Frame:
    site = b.site.next("frame")
    if site.note is None or site.note.definition is not definition or site.note.function is not function:
        site.note = Frame(function, definition, names)
    frame: Frame = site.note
    frame.parent, frame.age = parent, next(ages)
    is_installed = "-packages" in function.__code__.co_filename and "-packages" not in (
        b.context.file or "-packages"
    )
    frame.shows_lines = not (frame.is_ours or is_rumbos(function) or is_installed)
    for name in frame.maybe_unbound:
        b.variables[frame, name] = b.captured.literal(Unbound)
    return frame


def close_frame(b: Builder, frame: Frame) -> None:
    for name in frame.names:
        b.variables.pop((frame, name), None)


def bind(b: Builder, name: str, value: Value, is_parameter: bool = False) -> None:
    frame = b.context.frame
    owner = None if name in frame.definition.globals else frame.owner(name)
    if owner is None:
        return places.assign(b, places.outer_variable(frame, name), value)
    if not owner.is_ours and _holds_stream(value) and not owner.definition.reads_once(name):
        value = laziness.keep_all(b, value)
    b.variables[owner, name] = value
    effects.assign_variable(b, (owner, name))
    if not is_parameter:  # A new call has new variables, which no generator has read.
        laziness.outdate(b, owner.read_ahead.get(name, ()))


def _holds_stream(value: Value) -> bool:
    return isinstance(value, Stream) or (isinstance(value, Bundle) and any(map(_holds_stream, value.fields)))


def look_up(b: Builder, name: str) -> Value:
    frame = b.context.frame
    owner = None if name in frame.definition.globals else frame.owner(name)
    if owner is None:
        return _outer(b, frame, name)
    effects.read_variable(b, (owner, name))
    value = b.variables.get((owner, name))
    if value is None:
        surveying.pass_over_if_lost(b, (owner, name))
        b.unit.site.rounds.stale |= name not in owner.maybe_unbound
        owner.maybe_unbound[name] = None
        if loop := owner.dropped_by.get(name):
            order.refuse_variable(b, name, loop)
        b.refuse(f"`{name}`, which holds different local functions or generators; choose where it is used")
    error = UnboundLocalError if owner.definition is frame.definition else NameError
    if isinstance(value, Known) and value.held is Unbound:
        b.throw(error)
    if isinstance(value, Runtime) and UNBOUND in members(value.kind):
        b.require(f"{value.word} != {members(value.kind).index(UNBOUND)}", error)
        value = b.variables[owner, name] = without(b, value, UNBOUND)
    return value


def without(b: Builder, value: Runtime, absent: Kind) -> Value:
    """A union, once it is known not to be one of its members."""
    rest = [member for member in members(value.kind) if member != absent]
    if len(rest) == 1:
        return convert.from_words(b, rest[0], value.words[1 : 1 + rest[0].width])
    tag = b.let(f"{value.word} - ({value.word} > {members(value.kind).index(absent)})")
    return Runtime(Union(rest), [tag, *value.words[1:]])


def _outer(b: Builder, frame: Frame, name: str) -> Value:
    if name in b.captured.guesses.written.names and (
        place := places.located(b, places.outer_variable(frame, name))
    ):
        return place.read(b, lambda: b.throw(None, f"`{name}` is read before it has a value"))
    return _constant(b, frame, name)


def _constant(b: Builder, frame: Frame, name: str) -> Known:
    function = frame.function
    free = function.__code__.co_freevars
    try:
        if name in free:
            return _in_cell(b, function, free.index(name))
        space, ours = function.__globals__, frame.is_ours
        return b.captured.derive(
            (id(space), name), lambda: (space if name in space else vars(builtins))[name], ours, fixed=ours
        )
    except (KeyError, ValueError):
        b.throw(NameError)


def _in_cell(b: Builder, function: FunctionType, at: int) -> Known:
    """Functions that share a cell share its `Known`, so their counterparts must agree on what it holds."""
    readings = b.captured.readings

    def contents() -> Any:
        return readings.counterpart(function).__closure__[at].cell_contents

    known = b.captured.derive(id((function.__closure__ or ())[at]), contents)
    b.captured.derive((function, at, "shares"), lambda: contents() is known.held, literal=True)
    return known
