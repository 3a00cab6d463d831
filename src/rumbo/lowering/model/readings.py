"""What a lowering read from outside the functions, as steps that can be taken again for other functions.

Each step works out one value from the entries' functions or from the values of earlier steps: the contents of a
closure's cell, a global, an attribute, the sum of two captured numbers.
"""

from collections.abc import Callable, Iterator, Sequence
from types import FunctionType, GenericAlias, UnionType
from typing import Any, NamedTuple

from rumbo.lowering.model.values import Known


class Reading(NamedTuple):
    compute: Callable[[], Any]
    known: Known | None
    """None if `compute` raised."""
    first: Any
    """What it gave while the functions were lowered, or the class of the exception."""


class Differs(Exception):
    """The lowering does not serve for these functions or these data."""

    def __init__(self, known: Known | None = None):
        self.known = known


class Readings:
    def __init__(self) -> None:
        self.steps: dict[Any, Reading] = {}
        self.functions: Sequence[Any] = ()
        """Those of the entries, in their order."""
        self._counterparts: dict[FunctionType, FunctionType] = {}
        self._taken: set[FunctionType] = set()

    def counterpart(self, value: Any) -> Any:
        """The function that now stands where this one stood in the lowering. Any other value stands for itself."""
        if type(value) is not FunctionType:
            return value
        if value not in self._counterparts:
            self._pair(value, value)
        return self._counterparts[value]

    def _pair(self, old: FunctionType, new: FunctionType) -> None:
        """The pairs are one to one, so two functions are the same object just where they were."""
        if self._counterparts.get(old) is not new:
            is_alike = old.__code__ is new.__code__ and old.__globals__ is new.__globals__
            if not is_alike or old in self._counterparts or new in self._taken:
                raise Differs
            self._counterparts[old] = new
            self._taken.add(new)

    def again(self, functions: Sequence[Any]) -> Iterator[tuple[Known, Any, Any]]:
        """Take the steps for these functions. Yield each `Known` with its first value and its value now.

        A value of another class raises Differs at once, since later steps might run its methods. The `Known`s are
        changed as this goes, so the caller must hold `BUILDING`.
        """
        self.functions, self._counterparts, self._taken = functions, {}, set()
        for compute, known, first in self.steps.values():
            try:
                value = compute()
            except Exception as error:
                if known is None and type(error) is first:
                    continue
                raise Differs from None
            if known is None or type(value) is not type(first):
                raise Differs
            if type(value) in (UnionType, GenericAlias) and value == first:
                value = first  # `int | str` is a new object each time, and must not pass for changed data.
            known.held = value
            if type(value) is FunctionType:
                self._pair(first, value)
            yield known, first, value
