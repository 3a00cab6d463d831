"""The sum and the maximum of heuristics, as objects that pickle and compile."""

from collections.abc import Callable
from functools import reduce
from typing import Any

from rumbo.core.errors import ProblemError, brief
from rumbo.core.pickles import pickled_in

Estimate = Callable[[Any], Any]


class Heuristic:
    """A function of the state that can be added to another, by `+` or `sum`.

    A sum never overestimates only if no step's cost is counted in more than one of its terms.
    """

    def __call__(self, state: Any) -> Any:
        raise NotImplementedError

    def check_start(self, state: Any) -> None:
        """Raise a ProblemError if this cannot be a heuristic for such a state. `Problem` calls it."""

    def __add__(self, other: Estimate) -> "Heuristic":
        return Sum(self, other) if callable(other) else NotImplemented

    def __radd__(self, other: Any) -> "Heuristic":
        return Sum(other, self) if callable(other) else self if other == 0 else NotImplemented


class _Pair(Heuristic):
    def __init__(self, first: Estimate, second: Estimate):
        self.first, self.second = first, second

    def check_start(self, state: Any) -> None:
        for term in (self.first, self.second):
            if isinstance(term, Heuristic):
                term.check_start(state)


@pickled_in("rumbo.heuristics")
class Sum(_Pair):
    def __call__(self, state: Any) -> Any:
        return self.first(state) + self.second(state)


@pickled_in("rumbo.heuristics")
class Maximum(_Pair):
    def __call__(self, state: Any) -> Any:
        return max(self.first(state), self.second(state))


def maximum(*heuristics: Estimate) -> Estimate:
    """The highest of several estimates. It never overestimates if none of them does.

    >>> maximum(abs, lambda n: n * n)(-3)
    9
    """
    if not heuristics or not all(map(callable, heuristics)):
        raise ProblemError(f"maximum takes heuristics, as in maximum(first, second); not {brief(heuristics)}")
    return reduce(Maximum, heuristics)
