"""How values cross between lowered functions and the loops that call them."""

from collections.abc import Callable, Iterable
from functools import cache, partial
from types import FunctionType, MethodType
from typing import Any, NamedTuple

from rumbo.lowering.evaluate.syntax.source import is_rumbos
from rumbo.lowering.model import kinds
from rumbo.lowering.model.classes import class_attribute
from rumbo.lowering.packing.identity import has_own_identity
from rumbo.lowering.packing.layout import Layout

_WRAPPED_IN = {partial: "func", MethodType: "__func__", type(cache(len)): "__wrapped__"}


class Packed:
    """Values of any one shape, as `words` 64-bit words. Equal words mean equal values.

    The shape is inferred from the samples, and from whatever the functions give in this role. Values that
    `is_key` only serve to be compared: they cannot be passed on or decoded.
    """

    kind: kinds.Kind
    layout: Layout

    def __init__(self, samples: Iterable[Any] = (), is_key: bool = False):
        self.samples, self.is_key = list(samples), is_key

    @property
    def words(self) -> int:
        """Final only until the next widening."""
        return self.layout.words

    @property
    def needs_key(self) -> bool:
        """Whether equal values, such as 1 and 1.0, may differ in their words. A key would not."""
        return self.layout.has_signed_zeros or any(
            has_own_identity(part)
            or part is kinds.UNSPELT
            or (isinstance(part, kinds.Union) and kinds.is_ambiguous(part))
            for part in kinds.parts(self.kind)
        )


class Number:
    """An int if the functions only ever give integers in this role; otherwise a float.

    An integer that must become a float stops compiled code if that would round it. If the loops add these
    numbers up, they are `summed`, and the limit is lower.
    """

    is_float = False
    is_mixed = False  # whether some of the floats stand for integers

    def __init__(self, summed: bool = False):
        self.summed = summed


class Rows:
    """What a generator yields or a list holds: tuples with a role for each place, or single values."""

    def __init__(self, *columns: Any):
        self.columns = columns

    @property
    def width(self) -> int:
        """Words in a row."""
        return sum(column.words if isinstance(column, Packed) else 1 for column in self.columns)


class Entry(NamedTuple):
    """A function to compile. A role is `int`, `float`, `bool`, a `Number` or a `Packed`; a result may be `Rows`.

    Errors that have no line of the user's are laid at the first line of `blame`.
    """

    function: Callable[..., Any]
    parameters: tuple[Any, ...]
    result: Any
    blame: Any = None

    @property
    def site(self) -> tuple[str | None, int | None]:
        """The first line of the user's function, unless it is one of Rumbo's own."""
        function = self.blame or self.function
        while type(function) in _WRAPPED_IN:
            function = getattr(function, _WRAPPED_IN[type(function)])
        if not isinstance(function, FunctionType):
            function = class_attribute(type(function), "__call__")
        if not isinstance(function, FunctionType) or is_rumbos(function):
            return None, None
        return function.__code__.co_filename, function.__code__.co_firstlineno
