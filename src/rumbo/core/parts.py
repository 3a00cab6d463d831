"""The vocabulary in which an algorithm is written once for both engines. See docs/architecture.md."""

import linecache
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from threading import RLock
from typing import Any, TypeVar

from rumbo.core.errors import CompileError

Function = TypeVar("Function", bound=Callable[..., Any])

# What a column holds: "i1" "u1" "i2" "u2" "i4" "u4" "i8" "f4" "f8", or n for a tuple of n 64-bit words.
Kind = str | int
# A list when interpreted, a rumbo.native.column.Column when compiled.
Column = Any
# Held while code is woven or lowered. CPython 3.11 fails if two threads parse at once.
BUILDING = RLock()


class Part:
    """An object whose methods run as they are, and can also be woven into one flat routine.

    Weaving treats a field as a constant if it holds a Part, a bool, a `Fixed` integer, an `Operation`, or a
    tuple of these; so are class attributes and globals. Any other field is a variable.
    """

    def __init_subclass__(cls) -> None:
        for member in vars(cls).values():
            if hasattr(member, "__code__"):
                _read_source(member.__code__.co_filename)


class SourceMissing(CompileError):
    """Weaving reads source, which an installation of .pyc files alone does not have."""


def source_of(file: str) -> str:
    if text := _read_source(file):
        return text
    raise SourceMissing("compiling needs the source of this file, which cannot be found", file)


@cache
def _read_source(file: str) -> str:
    """Read when its parts are defined, since the package may be upgraded before they are woven."""
    return "".join(linecache.getlines(file))


class Fixed(int):
    """An integer that is compiled in: a shape, a divisor, a mode. Each value is compiled separately."""


@dataclass(frozen=True)
class Operation:
    """Low-level source that stands for a call in compiled code. `{0}` is the first argument."""

    template: str


def inline(function: Function) -> Function:
    """Mark a plain function to be woven into its callers, as the methods of parts are."""
    _read_source(function.__code__.co_filename)
    function.inline = True  # type: ignore[attr-defined]
    return function


def outside(method: Function) -> Function:
    """Mark a part's method to be called, not woven. Interpreted only; it sees no changes to variables."""
    method.outside = True  # type: ignore[attr-defined]
    return method


def compiles_to(template: str) -> Callable[[Function], Function]:
    """Give a Python function the `Operation` that replaces it in compiled code."""

    def mark(function: Function) -> Function:
        function.operation = Operation(template)  # type: ignore[attr-defined]
        return function

    return mark


@inline
def pad(column: Column, size: int, fill: Any) -> None:
    """Lengthen the column to `size`."""
    while len(column) < size:
        column.append(fill)
