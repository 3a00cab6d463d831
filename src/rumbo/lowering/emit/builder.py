"""Writes one routine: statements, checks, and branches and loops through which variables keep their kinds."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import count
from typing import Any, NamedTuple, NoReturn

from rumbo.engine.code import Block, If, Leave, Loop
from rumbo.lowering.emit import convert
from rumbo.lowering.emit.code import Assign, Code, Fail
from rumbo.lowering.emit.unit import Fault, Unit
from rumbo.lowering.model.kinds import Kind, join, join_all
from rumbo.lowering.model.sites import Site
from rumbo.lowering.model.values import NOTHING, Runtime, Stream, Value, Word, is_literal, same

MAX_INDENT = 40  # Python allows 100
Variables = dict[tuple[Any, str], Value]  # by frame and name
ages = count()


class Unreachable(Exception):
    """Control does not get past this point. The nearest branch or loop goes on with its other paths."""


class Context(NamedTuple):
    """Whose code is being lowered."""

    frame: Any = None
    file: str | None = None
    line: int | None = None
    handlers: tuple[tuple[Any, "Label"], ...] = ()  # innermost first
    callers: tuple[Any, ...] = ()
    loop: tuple["Label", ...] = ()  # where `break` and `continue` go


class Label:
    def __init__(self) -> None:
        self.age = next(ages)


class _Arrival:
    def __init__(self, label: Label, code: Code, variables: Variables, value: Value):
        self.label, self.code, self.variables, self.value = label, code, variables, value


class Builder:
    def __init__(self, unit: Unit, site: Site, context: Context):
        self.unit, self.captured = unit, unit.captured
        self.site, self.context = site, context
        self.code = self.body = Code()
        self.variables: Variables = {}
        self._arrivals: list[_Arrival] = []
        self._names = count()
        self.next_turn: Label | None = None  # the end of the body of the innermost loop
        self.of_state: set[Word] = set()  # the words that surely belong to a state that was passed in
        self.captured_arrays: dict[Word, Any] = {}  # by the word of their owner
        self.raises = 0  # how many places that may raise an exception have been written

    def name(self) -> str:
        return f"t{next(self._names)}"

    def let(self, expression: str) -> Word:
        """A variable with the value of an expression that has no effect."""
        self.assign(variable := self.name(), expression)
        return variable

    def assign(self, variable: str, expression: str) -> None:
        self.code.append(Assign(variable, expression))

    def do(self, expression: str, results: int = 0) -> list[Word]:
        variables = [self.name() for _ in range(results)]
        self.code.append(f"{', '.join(variables)} = {expression}" if results else expression)
        return variables

    def run(self, routine: str, *arguments: object, results: int = 1) -> list[Word]:
        """Call a routine that may fail."""
        variables = self.do(f"{routine}({', '.join(map(str, ('w', *arguments)))})", results)
        self.do("proceed(w)")
        return variables

    def fault(self, reason: str, replay: bool = True, widens: str | None = None) -> int:
        return self.unit.fault(Fault(reason, self.context.file, self.context.line, replay, widens))

    def handler(self, error: Any) -> Label | None:
        return next(
            (label for caught, label in self.context.handlers if error and issubclass(error, caught)), None
        )

    def require(self, condition: Word, error: type[BaseException] | None, reason: str = "") -> None:
        """Unless the condition holds, Python raises `error`; or, if that is None, only compiled code fails."""
        if condition == "0" or self.handler(error):
            test = condition if is_literal(condition) else f"({condition})"
            self.branch(test, None, lambda: self.throw(error, reason))
        elif condition != "1":
            self.do(f"require(w, {condition}, {self.raising(error, reason)})")

    def raising(self, error: type[BaseException] | None, reason: str = "") -> int:
        self.raises += error is not None
        reason = reason or f"compiled code met {getattr(error, '__name__', '')} here, but Python does not"
        return self.unit.fault(Fault(reason, self.context.file, self.context.line, raises=error is not None))

    def throw(self, error: type[BaseException] | None, reason: str = "") -> NoReturn:
        if label := self.handler(error):
            self.jump(label)
        self.code.append(Fail(self.raising(error, reason)))
        raise Unreachable

    def refuse(self, construct: str, python_could: bool = True) -> NoReturn:
        """A CompileError, if this is still reached when the kinds have settled.

        If `python_could` do it for compiled code, a function around it may be called back whole instead.
        """
        fault = Fault(f"cannot compile {construct}", self.context.file, self.context.line)
        self.unit.refusals.append(fault)
        self.unit.callers[fault] = self.context.callers if python_could else ()
        self.unit.has_gaps = True
        self.code.append(Fail(self.unit.fault(fault)))
        raise Unreachable

    @contextmanager
    def within(self, context: Context, site: Site | None = None) -> Iterator[None]:
        outer = self.context, self.site
        self.context, self.site = context, site or self.site
        try:
            yield
        finally:
            self.context, self.site = outer

    def jump(self, label: Label, value: Value = NOTHING) -> NoReturn:
        last = Code(self.code.depth, self.code.loops)
        self.code.append(last)
        self._arrivals.append(_Arrival(label, last, dict(self.variables), value))
        raise Unreachable

    def block(self, body: Callable[[Label], Value | None]) -> Value:
        """Go on from wherever the body ends or jumps to its label, with the value that it gave there."""
        label, outer, inner = Label(), self.code, Code(self.code.depth, self.code.loops)
        first = len(self._arrivals)
        self.code = inner
        with suppress(Unreachable):
            self.jump(label, body(label) or NOTHING)
        arrivals = self._take(label, first)
        if len(arrivals) == 1 and (last := arrivals[0].code).loops == outer.loops and last.depth < MAX_INDENT:
            outer.append(inner)
            self.code, self.variables = last, arrivals[0].variables
            return arrivals[0].value
        outer.append(Block(label, inner))
        if not arrivals:
            raise Unreachable
        value = self._merge(label, arrivals)
        self.code = outer
        return value

    def branch(
        self, condition: Word, then: Callable[[], Value | None] | None, otherwise: Any = None
    ) -> Value:
        def arm(write: Callable[[], Value | None] | None) -> Value:
            return (write and write()) or NOTHING

        if is_literal(condition):
            return arm(then if int(condition) else otherwise)

        def both(label: Label) -> None:
            arms = [Code(self.code.depth + 1, self.code.loops) for _ in range(2)]
            self.code.append(If(condition, *arms))
            variables = self.variables
            for code, write in zip(arms, (then, otherwise), strict=True):
                self.code, self.variables = code, dict(variables)
                with suppress(Unreachable):
                    self.jump(label, arm(write))
            raise Unreachable

        return self.block(both)

    def loop(self, body: Callable[[], object]) -> NoReturn:
        """Repeat the body until it jumps out. It is written again until its variables' kinds have settled."""
        site, outer, entry = self.site.next("loop"), self.code, self.variables
        carried: dict[Any, Kind | None] = site.note or {}
        site.note = carried
        first, refusals = len(self._arrivals), len(self.unit.refusals)
        while True:
            self.code = before = Code(outer.depth, outer.loops)
            self.variables = entry
            with self.within(self.context, site.rewind()):
                head = self._loop_head(entry, carried)
                label, inner = Label(), Code(outer.depth + 1, outer.loops + 1)
                self.code.append(Loop("while True:", [Block(label, inner)]))
                self.code, self.variables = inner, dict(head)
                around, self.next_turn = self.next_turn, label
                with suppress(Unreachable):
                    body()
                    self.jump(label)
                self.next_turn = around
                arrivals = self._take(label, first)
                if not self._carry_more(head, arrivals, carried):
                    for arrival in arrivals:
                        self._loop_back(head, arrival, carried)
                    outer.append(before)
                    raise Unreachable
            del self._arrivals[first:], self.unit.refusals[refusals:]

    def on_every_exit(self, body: Callable[[], object], last: Callable[[], object]) -> None:
        """Write `last` wherever control leaves the body: at its end, and before each jump out of it."""

        def write(done: Label) -> None:
            first = len(self._arrivals)
            with suppress(Unreachable):
                body()
                self.jump(done)
            exits, self._arrivals[first:] = self._arrivals[first:], []
            for arrival in exits:
                self.code, self.variables = arrival.code, arrival.variables
                with suppress(Unreachable):
                    last()
                    self.jump(arrival.label, arrival.value)
            raise Unreachable

        self.block(write)

    def forbid_exits(self, body: Callable[[], object], reason: str) -> None:
        """Compiled code stops wherever the body would jump out."""
        first = len(self._arrivals)
        try:
            body()
        finally:
            for arrival in self._arrivals[first:]:
                arrival.code.append(Fail(self.raising(None, reason)))
            del self._arrivals[first:]

    def postpone(self, exits: list[tuple[Any, Label]], flag: Word) -> None:
        """Make these jumps, which are all alike, from here. Where each was, it sets the flag and goes to its label."""
        for arrival, label in exits:
            arrival.code += [Assign(flag, "1"), Leave(label)]
        first, *others = (arrival for arrival, _ in exits)
        self._arrivals[:] = [arrival for arrival in self._arrivals if arrival not in others]
        first.code = Code(self.code.depth + 1, self.code.loops)
        self.code.append(If(flag, first.code, Code()))

    def _take(self, label: Label, first: int) -> list[_Arrival]:
        recent = self._arrivals[first:]
        self._arrivals[first:] = [arrival for arrival in recent if arrival.label is not label]
        return [arrival for arrival in recent if arrival.label is label]

    def _merge(self, label: Label, arrivals: list[_Arrival]) -> Value:
        merged: Variables = {}
        for key, value in arrivals[0].variables.items():
            found = [arrival.variables[key] for arrival in arrivals if key in arrival.variables]
            if len(found) < len(arrivals):
                continue
            if all(same(value, other) for other in found):
                merged[key] = value
            elif key[0].age < label.age and all(convert.is_storable(each) for each in found):
                merged[key] = self._meet(arrivals, found, key)
        value = arrivals[0].value
        if not all(same(value, arrival.value) for arrival in arrivals):
            value = self._meet(arrivals, [arrival.value for arrival in arrivals], "value")
        for arrival in arrivals:
            arrival.code.append(Leave(label))
        self.variables = merged
        return value

    def _meet(self, arrivals: list[_Arrival], values: list[Value], key: Any) -> Runtime:
        """One value that is each of these, according to the way that control came."""

        def on_each_way(change: Callable[[Any], Any], given: Sequence[Value]) -> list[Any]:
            changed = []
            for arrival, value in zip(arrivals, given, strict=True):
                self.code, self.variables = arrival.code, arrival.variables
                changed.append(change(value))
                arrival.code = self.code
            return changed

        if any(isinstance(value, Stream) for value in values):
            values = on_each_way(lambda value: convert.settle(self, value), values)
        kind = join_all([convert.kind_of(self, value) for value in values], self.site.next(key))
        converted = on_each_way(lambda value: convert.coerce(self, value, kind).words, values)
        words = []
        for choices in zip(*converted, strict=True):
            words.append(choices[0] if len(set(choices)) == 1 else self.name())
            for arrival, choice in zip(arrivals, choices, strict=True):
                if choice != words[-1]:
                    arrival.code.append(f"{words[-1]} = {choice}")
        return Runtime(kind, words)

    def _loop_head(self, entry: Variables, carried: dict[Any, Kind | None]) -> Variables:
        head = dict(entry)
        for key, kind in carried.items():
            if key not in entry:
                continue
            if kind is None or not convert.is_storable(entry[key]):
                del head[key]
                continue
            carried[key] = kind = join(kind, convert.kind_of(self, entry[key]), self.site[key])
            head[key] = Runtime(
                kind, [self.let(word) for word in convert.coerce(self, entry[key], kind).words]
            )
        return head

    def _carry_more(self, head: Variables, arrivals: list[_Arrival], carried: dict[Any, Kind | None]) -> bool:
        grown = False
        for arrival in arrivals:
            for key, old in head.items():
                new = arrival.variables.get(key)
                if (new is not None and same(old, new)) or carried.get(key, old) is None:
                    continue
                kind = None
                if new is not None and convert.is_storable(new) and convert.is_storable(old):
                    so_far = carried.get(key) or convert.kind_of(self, old)
                    kind = join(so_far, convert.kind_of(self, new), self.site[key])
                grown |= key not in carried or kind != carried[key]
                carried[key] = kind
        return grown

    def _loop_back(self, head: Variables, arrival: _Arrival, carried: dict[Any, Kind | None]) -> None:
        self.code, self.variables = arrival.code, arrival.variables
        moves = []
        for key, old in head.items():
            if key in carried and isinstance(old, Runtime):
                new = convert.coerce(self, arrival.variables[key], old.kind)
                moves += [
                    (to, self.let(word)) for to, word in zip(old.words, new.words, strict=True) if to != word
                ]
        self.code += [*(f"{to} = {word}" for to, word in moves), Leave(arrival.label)]
