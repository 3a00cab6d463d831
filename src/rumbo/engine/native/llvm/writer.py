"""The instructions and basic blocks of one LLVM function, as text.

llvmlite's own builder takes several times as long to make the same text. Pointers are written with their
types, which every LLVM from 15 on accepts.
"""

import struct
from typing import NamedTuple

BOOL, INT, FLOAT = "i1", "i64", "double"
UNLIKELY = ", !prof !0"  # the module defines this weight


class Mistyped(Exception):
    """The low-level source uses a value or a construct where it has no meaning."""


class Long(str):
    """The type of a tuple of integers that lies in memory. See `long_tuples.py`."""

    length: int

    def __new__(cls, length: int) -> "Long":
        kind = super().__new__(cls, f"[{length} x {INT}]")
        kind.length = length
        return kind


class Vector(str):
    """The type of a few floats that are added item by item and compared in order, as `core.totals.Totals` are."""

    length: int

    def __new__(cls, length: int) -> "Vector":
        kind = super().__new__(cls, f"[{length} x {FLOAT}]")
        kind.length = length
        return kind


class Scalar(NamedTuple):
    type: str
    text: str

    def __str__(self) -> str:
        return f"{self.type} {self.text}"

    @property
    def constant(self) -> int | None:
        """The value, if it is an integer that is known now."""
        return None if self.type == FLOAT or self.text[0] == "%" else int(self.text)


Value = Scalar | list["Value"]  # a list holds the items of a tuple
Type = str | tuple["Type", ...]


def literal(number: float) -> Scalar:
    if isinstance(number, float):
        return Scalar(FLOAT, "0x" + struct.pack(">d", number).hex())
    if isinstance(number, bool):
        return Scalar(BOOL, str(int(number)))
    if not -(1 << 63) <= number < 1 << 64:
        raise Mistyped(f"{number} does not fit in 64 bits")
    return Scalar(INT, str(number - (1 << 64) if number >= 1 << 63 else number))


def type_of(value: Value) -> Type:
    return tuple(map(type_of, value)) if isinstance(value, list) else value.type


def spelled(kind: Type) -> str:
    return kind if isinstance(kind, str) else "{" + ", ".join(map(spelled, kind)) + "}"


def wider(first: Type, second: Type) -> Type:
    """The type that holds the values of both."""
    if first == second:
        return first
    if isinstance(first, Long | Vector) or isinstance(second, Long | Vector):
        return first if isinstance(first, Long | Vector) else second  # Converting to it checks the other.
    if isinstance(first, str) and isinstance(second, str):
        return FLOAT if FLOAT in (first, second) else INT
    if isinstance(first, str) or isinstance(second, str) or len(first) != len(second):
        raise Mistyped(f"one value cannot be both {spelled(first)} and {spelled(second)}")
    return tuple(map(wider, first, second))


class Label:
    """A basic block, and what is known of it from the jumps to it so far."""

    def __init__(self, name: str):
        self.name = name
        self.dominators: list[Label] | None = None  # None until something jumps here
        self.entries = 0


class Writer:
    def __init__(self, declarations: dict[str, None]):
        self.declarations = declarations
        self.lines: list[str] = []
        self._count = 0
        self.block = "entry"
        self.dominators = [Label("entry")]
        """The blocks that control must have passed to get here, in order."""
        self.reachable = True
        self.room = 0
        """How many bytes the long tuples need."""

    def fresh(self) -> str:
        self._count += 1
        return f"v{self._count}"

    def emit(self, kind: str, instruction: str) -> Scalar:
        self._count += 1
        name = f"%v{self._count}"
        self.lines.append(f"{name} = {instruction}")
        return Scalar(kind, name)

    def call_external(self, kind: str, name: str, *arguments: Scalar, attributes: str = "") -> Scalar:
        """Call one of LLVM's intrinsics, or a function of the C library."""
        types = ", ".join(argument.type for argument in arguments)
        self.declarations[f"declare {kind} @{name}({types}) {attributes}"] = None
        call = f"call {kind} @{name}({', '.join(map(str, arguments))})"
        if kind != "void":
            return self.emit(kind, call)
        self.lines.append(call)
        return literal(0)

    # Long tuples

    def reserve(self, kind: Long) -> int:
        """Where in the routine's room one more tuple can lie."""
        self.room += 8 * kind.length
        return self.room - 8 * kind.length

    def in_room(self, kind: Long, offset: int) -> Scalar:
        return self.emit(kind, f"add i64 %room, {offset}")

    def word_of(self, whole: Scalar, index: Scalar) -> Scalar:
        """A pointer to one word of a long tuple."""
        start = self.emit("i64*", f"inttoptr i64 {whole.text} to i64*")
        return self.emit("i64*", f"getelementptr i64, {start}, {index}")

    def copy_long(self, to: Scalar, value: Scalar) -> None:
        assert isinstance(value.type, Long)
        ends = [self.emit("i8*", f"inttoptr i64 {end.text} to i8*") for end in (to, value)]
        size = literal(8 * value.type.length)
        self.call_external("void", "llvm.memmove.p0i8.p0i8.i64", *ends, size, literal(False))

    def detached(self, value: Value) -> Value:
        """The value, safe from a later change to the variable or the memory that it was read from."""
        if isinstance(value, list) or not isinstance(value.type, Long):
            return value
        self.copy_long(copy := self.in_room(value.type, self.reserve(value.type)), value)
        return copy

    def items(self, value: Value) -> Value:
        """A long tuple as a short one. Any other value stays as it is."""
        if isinstance(value, list) or not isinstance(value.type, Long):
            return value
        places = (self.word_of(value, literal(at)) for at in range(value.type.length))
        return [self.emit(INT, f"load i64, {place}") for place in places]

    def _as_long(self, value: Value, kind: Long) -> Scalar:
        if not isinstance(value, list) and value.type == kind:
            return value
        if not isinstance(value, list) or len(value) != kind.length:
            raise Mistyped(f"{spelled(type_of(value))} stands where {kind} should")
        whole = self.in_room(kind, self.reserve(kind))
        for at, item in enumerate(value):
            self.lines.append(f"store {self.scalar(item, INT)}, {self.word_of(whole, literal(at))}")
        return whole

    # Vectors

    def vector(self, items: list[Value]) -> Scalar:
        whole = Scalar(Vector(len(items)), "undef")
        for at, item in enumerate(items):
            whole = self.emit(whole.type, f"insertvalue {whole}, {self.scalar(item, FLOAT)}, {at}")
        return whole

    def vector_items(self, value: Value, kind: Vector) -> list[Value]:
        """A number stands for the vector that has it in every place."""
        if isinstance(value, list) or value.type != kind:
            return [self.scalar(value, FLOAT)] * kind.length
        return [self.emit(FLOAT, f"extractvalue {value}, {at}") for at in range(kind.length)]

    # Conversions

    def scalar(self, value: Value, kind: str) -> Scalar:
        """The value as a bool, an integer or a float. A float never becomes an integer unasked."""
        if isinstance(value, list) or isinstance(value.type, Long):
            raise Mistyped("a tuple stands where a number should")
        given, text = value
        if given == kind:
            return value
        if isinstance(given, Vector):
            raise Mistyped("a vector stands where a number should")
        if text[0] != "%" and given != FLOAT:
            return literal({BOOL: bool, INT: int, FLOAT: float}[kind](int(text)))
        if kind == BOOL:
            return self.emit(BOOL, f"fcmp une {value}, 0.0" if given == FLOAT else f"icmp ne {value}, 0")
        if given == FLOAT:
            raise Mistyped("a float stands where an integer should")
        verb = "zext" if kind == INT else "uitofp" if given == BOOL else "sitofp"
        return self.emit(kind, f"{verb} {value} to {kind}")

    def convert(self, value: Value, kind: Type) -> Value:
        if isinstance(kind, Long):
            return self._as_long(value, kind)
        if isinstance(kind, Vector) and type_of(value) != kind:
            return self.vector(self.vector_items(value, kind))
        if isinstance(kind, str):
            return self.scalar(value, kind)
        if not isinstance(value, list) or len(value) != len(kind):
            raise Mistyped(f"{spelled(type_of(value))} stands where {spelled(kind)} should")
        return list(map(self.convert, value, kind))

    def gathered(self, value: Value) -> Scalar:
        """A tuple as one structure, to be passed or returned."""
        if not isinstance(value, list):
            return value
        whole = Scalar(spelled(type_of(value)), "undef")
        for at, item in enumerate(value):
            whole = self.emit(whole.type, f"insertvalue {whole}, {self.gathered(item)}, {at}")
        return whole

    def spread(self, whole: Scalar, kind: Type) -> Value:
        """The inverse of `gathered`."""
        if isinstance(kind, str):
            return whole
        return [
            self.spread(self.emit(spelled(item), f"extractvalue {whole}, {at}"), item)
            for at, item in enumerate(kind)
        ]

    def select(self, condition: Scalar, yes: Value, no: Value) -> Value:
        kind = wider(type_of(yes), type_of(no))
        yes, no = self.convert(yes, kind), self.convert(no, kind)
        if isinstance(yes, list):
            return [self.select(condition, *pair) for pair in zip(yes, no, strict=True)]  # type: ignore[arg-type]
        if isinstance(kind, Long):
            return self.emit(kind, f"select {condition}, i64 {yes.text}, i64 {no.text}")  # type: ignore[union-attr]
        return self.emit(yes.type, f"select {condition}, {yes}, {no}")

    # Control

    def label(self) -> Label:
        return Label(self.fresh())

    def end(self, instruction: str, *targets: Label) -> None:
        """End the block with an instruction that goes on to these blocks."""
        if not self.reachable:
            return
        self.lines.append(instruction)
        self.reachable = False
        for target in targets:
            target.entries += 1
            target.dominators = _shared(target.dominators, self.dominators)

    def jump(self, target: Label) -> None:
        self.end(f"br label %{target.name}", target)

    def branch(self, condition: Scalar, yes: Label, no: Label, weight: str = "") -> None:
        if condition.text[0] != "%":
            self.jump(yes if condition.constant else no)
        else:
            self.end(f"br {condition}, label %{yes.name}, label %{no.name}{weight}", yes, no)

    def begin(self, label: Label) -> None:
        """Go on in this block, falling into it from the present one. Nothing is written if nothing leads there."""
        self.jump(label)
        if label.dominators is not None:
            self.lines.append(f"{label.name}:")
            self.block, self.dominators, self.reachable = label.name, [*label.dominators, label], True

    def leave_if(self, condition: Scalar, exit_block: str) -> None:
        """A branch that is seldom taken, to a block that does not come back."""
        self.block = self.fresh()
        self.lines.append(
            f"br {condition}, label %{exit_block}, label %{self.block}{UNLIKELY}\n{self.block}:"
        )


def _shared(first: list[Label] | None, second: list[Label]) -> list[Label]:
    """The beginning that two chains of dominators have in common."""
    if first is None:
        return second
    length = min(len(first), len(second))
    while first[length - 1] is not second[length - 1]:
        length -= 1
    return first[:length]
