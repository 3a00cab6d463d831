"""What an expression stands for while it is being lowered."""

from collections.abc import Callable, Sequence
from typing import Any

from rumbo.lowering.model.kinds import BOOL, FLOAT, INT, WIDE, Kind

# Low-level source for one 64-bit integer: a literal, or a variable that is not assigned again.
Word = str


class Value:
    __slots__ = ()


class Known(Value):
    """An object that exists already. Only a `literal` is written into the source; the rest is data.

    Reading `value` pins it: the lowering then serves again only where the object is equal to this one. Code that
    relies on nothing but its class or its kind reads `held`, and so serves for other data too.
    """

    __slots__ = ("held", "is_pinned", "literal")

    def __init__(self, value: Any, literal: bool = True):
        self.held, self.literal, self.is_pinned = value, literal, literal

    @property
    def value(self) -> Any:
        self.is_pinned = True
        return self.held


class Runtime(Value):
    __slots__ = ("kind", "words")

    def __init__(self, kind: Kind, words: Sequence[Word]):
        self.kind, self.words = kind, tuple(words)

    @property
    def word(self) -> Word:
        assert self.kind is not WIDE, "narrow it first"
        return self.words[0]


class Bundle(Value):
    """A record whose fields are still separate values."""

    __slots__ = ("cls", "fields", "names")

    def __init__(self, fields: Sequence[Value], cls: type = tuple, names: tuple[str, ...] = ()):
        self.fields, self.cls, self.names = list(fields), cls, names


class Stream(Value):
    """A generator that has not run. `run(consume)` writes its loops, with the consumer at each yield."""

    __slots__ = ("run",)

    def __init__(self, run: Callable[[Callable[[Value], None]], None]):
        self.run = run


class Method(Value):
    __slots__ = ("function", "receiver")

    def __init__(self, function: Value, receiver: Value):
        self.function, self.receiver = function, receiver


class Draft(Value):
    """An object whose `__init__` is running. Its attributes are variables of `frame`."""

    __slots__ = ("cls", "frame")

    def __init__(self, cls: type, frame: Any):
        self.cls, self.frame = cls, frame


NOTHING, TRUE, FALSE = Known(None), Known(True), Known(False)


def integer(word: Word) -> Runtime:
    return Runtime(INT, [word])


def boolean(word: Word) -> Value:
    return TRUE if word == "1" else FALSE if word == "0" else Runtime(BOOL, [word])


def real(variable: str, kind: Kind = FLOAT) -> Runtime:
    return Runtime(kind, [f"float_bits({variable})"])


def float_in(word: Word) -> str:
    """Source for the float whose bits these are."""
    return word[len("float_bits(") : -1] if word.startswith("float_bits(") else f"bits_float({word})"


def is_literal(word: Word) -> bool:
    return word.lstrip("-").isdigit()


def same(a: Value, b: Value) -> bool:
    if isinstance(a, Known) and isinstance(b, Known):
        # Captured numbers that merely happen to be equal must not shape the source.
        return a is b or (a.literal and b.literal and a.value is b.value)
    return a is b
