"""The containers that the parts of a planning task share."""

from array import array
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import accumulate, chain
from typing import Any

from rumbo.engine.engine import Engine
from rumbo.engine.parts import Part, compiles_to


def integers(engine: Engine, items: Iterable[Any], code: str = "i") -> Any:
    """A table of these numbers, of the type that `array` knows by `code`. The interpreter indexes a list fastest."""
    return engine.table(array(code, items)) if engine.compiled else list(items)


def zeros(engine: Engine, size: int, code: str = "i") -> Any:
    """Compiled, it takes memory only where it is written to."""
    return engine.column(f"i{array(code).itemsize}", size)


def inverted(lists: Iterable[Iterable[int]], size: int) -> list[list[int]]:
    """For each number below `size`, the lists that hold it."""
    holders: list[list[int]] = [[] for _ in range(size)]
    for number, items in enumerate(lists):
        for item in items:
            holders[item].append(number)
    return holders


class Lists:
    """Lists of integers, which are laid end to end once compiled code asks for them."""

    def __init__(self, lists: Sequence[Sequence[int]]):
        self.lists = lists

    @cached_property
    def flat(self) -> tuple["array[int]", "array[int]"]:
        starts = array("i", accumulate(map(len, self.lists), initial=0))
        return starts, array("i", list(chain.from_iterable(self.lists)))


class Rows(Part):
    """`Lists` for one engine."""

    def __init__(self, engine: Engine, lists: Lists):
        self.lists = lists.lists
        if engine.compiled:
            self.starts, self.items = map(engine.table, lists.flat)

    def of(self, row: int) -> Iterable[int]:
        return self.lists[row]

    def native_of(self, row: int) -> Iterator[int]:
        for at in range(self.starts[row], self.starts[row + 1]):
            yield self.items[at]


@compiles_to("copy_bytes({0}, {1}, {2})")
def _copy(to: int, source: int, count: int) -> None:
    import ctypes

    ctypes.memmove(to, source, count)


class Scratch(Part):
    """A table of `items` that is often `reset` to what it first held."""

    def __init__(self, engine: Engine, items: Sequence[int], code: str = "i"):
        self.compiled = engine.compiled
        self.items, self.original = integers(engine, items, code), integers(engine, items, code)
        self.bytes = len(items) * array(code).itemsize

    def reset(self) -> None:
        self.copy(self.items, self.original)

    def copy(self, to: Any, source: Any) -> None:
        """Copy one table of this size and type over another."""
        if self.compiled:
            _copy(to.address, source.address, self.bytes)
        else:
            to[:] = source
