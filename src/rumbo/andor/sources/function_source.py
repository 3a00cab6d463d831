"""A user's functions as a source, interpreted."""

from collections.abc import Callable, Iterator, Mapping
from math import inf
from numbers import Real
from types import GeneratorType
from typing import TYPE_CHECKING, Any

from rumbo.andor import checks
from rumbo.andor.sources.source import Source
from rumbo.core.types import Cost, State
from rumbo.engine.parts import outside
from rumbo.paths.space.checks import checked_estimate

if TYPE_CHECKING:
    from rumbo.andor.problem import AndOr


class FunctionSource(Source):
    action_kind = "i8"

    def __init__(self, problem: "AndOr"):
        self.problem = problem
        self.find_options = _function(problem.options, ())
        solved = problem.is_solved
        self.test = solved if callable(solved) else solved.__contains__
        self.informed = problem.heuristic is not None
        self.heuristic = _function(problem.heuristic, 0)
        self.keyed = problem.key is not None
        self.find_key: Any = problem.key
        self.decimal: Any = None  # the Decimal class, once a cost was one

    def start(self) -> Any:
        return self.problem.start

    def options(self, state: State) -> Iterator[tuple[Any, Any, Any]]:
        found = self.find_options(state)
        if type(found) is not list and type(found) is not GeneratorType:
            found = checks.each_option(state, found)
        for option in found:
            try:
                action, cost, parts = option
            except (TypeError, ValueError):
                raise checks.malformed(state, option) from None
            if type(parts) is not list and type(parts) is not tuple:
                parts = checks.checked_parts(state, action, parts)
            if not (cost >= 0 if type(cost) is int else type(cost) is float and 0.0 <= cost < inf):
                cost = self.odd_cost(state, action, cost)
                if cost == inf:
                    continue
            yield action, cost, parts

    def parts(self, option: Any) -> Iterator[Any]:
        for part in option:  # noqa: UP028 (only a generator can be woven into `yield from`)
            yield part

    def is_solved(self, state: State) -> bool:
        return self.test(state)

    def key(self, state: State) -> Any:
        return self.find_key(state) if self.keyed else state

    def estimate(self, state: State) -> Cost:
        estimate = self.heuristic(state)
        if type(estimate) is not int and (type(estimate) is not float or estimate != estimate):
            estimate = checked_estimate(state, estimate)
        return estimate

    @outside
    def odd_cost(self, state: State, action: Any, cost: Any) -> Any:
        number = checks.checked_cost(state, action, cost)
        if not isinstance(cost, Real) and hasattr(cost, "as_tuple"):
            self.decimal = type(cost)
        return number

    def decode_cost(self, cost: Any) -> Any:
        if self.decimal and hasattr(cost, "denominator"):
            return self.decimal(cost.numerator) / cost.denominator
        return cost


def _function(given: Any, missing: Any) -> Callable[[Any], Any]:
    return (lambda state: given.get(state, missing)) if isinstance(given, Mapping) else given
