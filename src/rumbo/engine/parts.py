"""The vocabulary in which an algorithm is written once for both engines. See docs/architecture.md."""

import linecache
import os
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cache
from threading import RLock
from typing import Any, Protocol, TypeVar

from rumbo.core.errors import CompileError

Function = TypeVar("Function", bound=Callable[..., Any])

# What a column holds: "i1" "u1" "i2" "u2" "i4" "u4" "i8" "f4" "f8", or n for a tuple of n 64-bit words.
Kind = str | int
# Held while code is woven, lowered or compiled. CPython 3.11 fails if two threads parse at once.
BUILDING = RLock()
if hasattr(os, "register_at_fork"):  # A child must not inherit the lock from a thread that it does not have.
    os.register_at_fork(
        before=BUILDING.acquire, after_in_parent=BUILDING.release, after_in_child=BUILDING.release
    )
LOADED_AT = time.time_ns()  # A source file that changed later may not be the one that this process runs.


class Table(Protocol):
    """A fixed number of items that a part keeps: a memoryview when interpreted, and raw memory when compiled."""

    def __len__(self) -> int: ...
    def __iter__(self) -> Iterator[Any]: ...
    def __getitem__(self, at: Any, /) -> Any: ...
    def __setitem__(self, at: int, value: Any, /) -> None: ...

    # Only a compiled one has the rest, so a part guards each use with a constant.

    kind: Any
    size: int
    address: int

    def view(self) -> memoryview:
        """The items without a copy, valid until a column grows."""

    def prefetch(self, at: int, /) -> None:
        """Say that the item will soon be read."""


class Column(Table, Protocol):
    """A table that can grow and shrink. Interpreted, it is a list."""

    def append(self, value: Any, /) -> None: ...
    def insert(self, at: int, value: Any, /) -> None: ...
    def pop(self) -> Any: ...
    def clear(self) -> None: ...
    def __delitem__(self, tail: slice, /) -> None: ...

    # Only a compiled one has the rest.

    @property
    def pointer(self) -> Any:
        """The items, as a ctypes pointer."""

    def reserve(self, room: int, /) -> None:
        """Make room for at least so many items."""

    def point_at(self, address: int, size: int, /) -> None:
        """Show the items of another column."""

    def renew(self, size: int, /) -> None:
        """Replace the items with so many zeros."""


class Part:
    """An object whose methods run as they are, and can also be woven into one flat routine.

    Weaving treats a field as a constant if it holds a Part, a bool, a `Fixed` integer, an `Operation`, or a
    tuple of these; so are class attributes and globals. Any other field is a variable.
    """

    users_fields: tuple[str, ...] = ()
    """Fields that hold the user's states or moves. They are variables, even if those are bools."""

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
    in_python: Callable[..., Any] | None = field(default=None, compare=False, repr=False)

    def __call__(self, *arguments: Any) -> Any:
        if self.in_python is None:
            raise TypeError(f"{self.template} runs only in compiled code")
        return self.in_python(*arguments)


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
