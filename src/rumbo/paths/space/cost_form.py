"""Whether a problem's costs are numbers or tuples. The first one decides, and all the others must be like it."""

from collections.abc import Callable
from math import inf
from numbers import Real
from typing import Any

from rumbo.core.errors import ProblemError, brief
from rumbo.core.numbers import plain_number
from rumbo.core.totals import Totals, spread

NUMBERS = 0  # the width of costs that are not tuples


class CostForm:
    """Checks costs and estimates, and gives them as the loops take them.

    A tuple of zeros is given as 0, and one with an infinite item as infinity. Then neither can be mistaken for
    something other than the loops' own 0 and infinity.
    """

    width: int | None = None
    """The items in a cost, or None until one has been seen."""
    decimal: Any = None
    """The Decimal class, once a cost was one. Such costs are added as fractions."""
    _decimal_items: frozenset[int] = frozenset()
    _reason: Any = (
        None  # why costs have that width: the words, or the first cost, what names it, and its arguments
    )

    def __init__(self, negative: bool):
        self.negative = negative

    def expect(self, width: int, reason: str) -> None:
        """From now on costs must have this width, because of something other than an earlier cost."""
        if self.width is None:
            self.width, self._reason = width, reason
        elif self.width != width:
            raise ProblemError(f"{self._why()}, but {reason}")

    def begin_with_number(self, given: Any, what: Callable[..., str], arguments: tuple[Any, ...]) -> None:
        """The first cost or estimate is a sound int or float, which `what(*arguments)` names."""
        self.width, self._reason = NUMBERS, (given, what, arguments)

    def _why(self) -> str:
        if isinstance(self._reason, str):
            return self._reason
        given, what, arguments = self._reason
        return f"{what(*arguments)} is {brief(given)}"

    def cost(self, given: Any, what: Callable[[], str]) -> Any:
        if self.width is None and type(given) in (int, float) and 0 <= given < inf:
            self.begin_with_number(given, what, ())
            return given
        cost = self.estimate(given, what)
        lowest = min(cost) if type(cost) is Totals else cost
        if lowest < 0 and not self.negative:
            raise ProblemError(
                f"{what()} is negative, {given}. Give negative=True if that is meant; to collect the most of "
                "something, use rumbo.maximize"
            )
        if lowest == -inf:
            raise ProblemError(f"{what()} is {given}; a cost may be negative, but not infinitely so")
        for place, item in enumerate(given if isinstance(given, tuple) else (given,)):
            if type(item) not in (int, float) and not isinstance(item, Real) and hasattr(item, "as_tuple"):
                self.decimal, self._decimal_items = type(item), self._decimal_items | {place}
        return cost

    def estimate(self, given: Any, what: Callable[[], str]) -> Any:
        if not isinstance(given, tuple) or len(given) == 0:
            number = plain_number(given, what)
            if number != inf:
                self._require_width(NUMBERS, given, what)
            return number
        self._require_width(len(given), given, what)
        items = Totals([plain_number(item, lambda: f"an item of {what()}") for item in given])
        if inf in items:
            return inf
        return items or 0

    def _require_width(self, width: int, given: Any, what: Callable[[], str]) -> None:
        if self.width is None:
            self.width, self._reason = width, (given, what, ())
        elif self.width != width:
            raise ProblemError(
                f"{what()} is {brief(given)}, but {self._why()}. Costs and estimates must all be numbers, or "
                "all be tuples of one length"
            )

    def decoded(self, cost: Any) -> Any:
        """A sum of costs, in the form that the user's own have."""
        if not self.width or cost is None or cost in (inf, -inf):
            return self._decoded_number(cost, 0)
        return Totals(map(self._decoded_number, spread(cost, self.width), range(self.width)))

    def _decoded_number(self, number: Any, item: int) -> Any:
        if item in self._decimal_items and hasattr(number, "denominator"):
            return self.decimal(number.numerator) / number.denominator
        return number


def plain_cost(cost: Any) -> Any:
    """The inverse of `CostForm.decoded`, for a cost that is known to be sound."""
    if isinstance(cost, tuple):
        return Totals(plain_number(item, str) for item in cost)
    return plain_number(cost, str)
