"""What a search has found and proven so far, and the result that this earns."""

import math
from collections.abc import Mapping
from contextlib import suppress
from typing import Any, Protocol, runtime_checkable

from rumbo.core.numbers import EXACT_AS_FLOAT, exceeds
from rumbo.core.text import label
from rumbo.core.totals import as_given, spread
from rumbo.paths.result import Result
from rumbo.paths.run.procedure import Procedure
from rumbo.paths.space.base import Route
from rumbo.paths.space.function_space import FunctionSpace
from rumbo.paths.space.overestimates import Overestimate, overestimate_along, overestimate_of_item


@runtime_checkable
class KnowsSolution(Protocol):
    """A space that has a solution before any search, which is better than none when time runs out."""

    def known_solution(self) -> Route:
        """The solution, in the user's terms."""


class Findings:
    """The findings outlast a procedure that is built again.

    Pass None for a procedure that proves nothing more, such as one that an exception broke off.
    """

    def __init__(self, approximate: bool, least_cost: Any, negative: bool = False):
        self.hides_endless_bound = negative
        self.approximate = approximate
        self.overestimate: Overestimate | None = None
        self.examined = False  # whether `examine_heuristic` has run
        self.trusts_heuristic = False
        self.count = 0
        self.best: Route | None = None
        self.lowest_cost: Any = math.inf
        self.bound = -math.inf if negative else least_cost

    def note(self, procedure: Procedure) -> None:
        """Take the solution just found."""
        route = self.latest = procedure.narrated()
        if len(route.states) == 1:
            route.costs[-1] = cost_of_staying(procedure.setup.problem, route.costs[-1])
        cost = route.costs[-1]
        self.examine_heuristic(procedure)
        if procedure.estimates_cost_left and self.overestimate is None:
            self.overestimate = overestimate_along(route, by_item=procedure.setup.trusts_items)
        if self.best is None or cost < self.lowest_cost:
            self.best, self.lowest_cost = route, cost
        self.count += 1

    def examine_heuristic(self, procedure: Procedure) -> None:
        """Before the first claim that rests on the heuristic, check it if that can be done."""
        if self.examined:
            return
        problem = procedure.setup.problem
        if procedure.uses_heuristic and not self.approximate and not problem.negative:
            if problem.has_checkable_heuristic:
                self.overestimate = problem.overestimate()
                if self.overestimate is None and procedure.setup.trusts_items:
                    self.overestimate = overestimate_of_item(problem.heuristic, FunctionSpace(problem))
            else:
                self.trusts_heuristic = not problem.heuristic_is_proven
        self.examined = True

    def proven_bound(self, procedure: Procedure | None) -> Any:
        if procedure is not None and self.bound < self.lowest_cost:
            self.examine_heuristic(procedure)
            bound = procedure.setup.space.decode_cost(procedure.bound())
            if isinstance(bound, tuple) and self.bound == 0:
                self.bound = spread(0, len(bound))
            # With negative costs, nothing is proven until every path has been seen.
            if bound == math.inf or not procedure.setup.problem.negative:
                self.bound = max(self.bound, min(self.lowest_cost, bound))
        if self.bound == -math.inf and self.hides_endless_bound:
            return None
        return None if self.approximate or self.overestimate is not None else self.bound

    def solved(self, route: Route, procedure: Procedure | None, limit: str | None = None) -> Result:
        cost, bound = route.costs[-1], self.proven_bound(procedure)
        if bound is not None and _ranked_with_rounding(route):
            bound = min(bound, cost - cost // 10**11)  # a margin that is wider than any rounding
        optimal = bound is not None and not exceeds(cost, bound)
        return self.qualified(
            Result("solved", limit, route.states, route.actions, cost, optimal, cost if optimal else bound)
        )

    def qualified(self, result: Result) -> Result:
        result.cost, result.bound = as_given(result.cost), as_given(result.bound)
        result.overestimate, result.trusts_heuristic = self.overestimate, self.trusts_heuristic
        return result

    def at_limit(self, limit: str, procedure: Procedure | None) -> Result:
        if limit == "max_seconds" and procedure is not None and _wants_best_so_far(procedure):
            space = procedure.setup.space
            if isinstance(space, KnowsSolution):
                return self.solved(space.known_solution(), procedure, limit)
        return self.unsolved("limit", limit, procedure)

    def exhausted(self, procedure: Procedure) -> Result:
        """The procedure ended without a solution."""
        if procedure.threw_away():
            return self.unsolved(
                "gave_up", "the strategy threw nodes away, so a path may still exist", procedure
            )
        if (bound := procedure.cut_by()) is not None:
            return self.at_limit(bound, procedure)
        if self.approximate and not procedure.setup.problem.dead_ends_are_proven:
            return self.unsolved(
                "gave_up", "the problem is approximate, so a path may still exist", procedure
            )
        self.examine_heuristic(procedure)
        if self.overestimate is not None and self.overestimate.estimate == math.inf:
            reason = f"the heuristic wrongly calls {label(self.overestimate.state)} a dead end"
            return self.unsolved("gave_up", f"{reason}, so a path may still exist", procedure)
        reason = "every reachable state was tried"
        if self.trusts_heuristic:
            reason += ", except any that the heuristic calls a dead end"
        return self.unsolved("unsolvable", reason, procedure)

    def unsolved(self, status: Any, reason: str, procedure: Procedure | None) -> Result:
        result: Result = Result(
            status, reason, bound=math.inf if status == "unsolvable" else self.proven_bound(procedure)
        )
        if procedure is not None:
            setup = procedure.setup
            if result.bound == math.inf and status != "unsolvable":
                # No path lies within max_depth and max_cost, but one may lie beyond them.
                result.bound = setup.max_cost if reason == "max_cost" else procedure.floor()
                result.bound = None if setup.problem.negative else setup.space.decode_cost(result.bound)
            with suppress(MemoryError):  # the way to it is too long to hold
                result.find_closest = procedure.closest(_as_function(setup.problem.heuristic))
        return self.qualified(result)


def cost_of_staying(problem: Any, cost: Any) -> Any:
    """The cost of a path with no steps. The search may never have asked for a move, so its 0 may stand for a tuple."""
    if cost == 0 and (problem.edges is not None or problem.cost is not None):
        with suppress(Exception):  # A function need not be ready for a goal.
            return spread(0, width) if (width := problem.cost_width()) else cost
    return cost


def _wants_best_so_far(procedure: Procedure) -> bool:
    """Whether any solution at all would be an answer, since the strategy improves on those that it has."""
    setup = procedure.setup
    return procedure.goes_on and not setup.every and setup.max_depth is None and setup.max_cost is None


def _ranked_with_rounding(route: Route) -> bool:
    """Whether adding float estimates may have hidden a difference between whole costs, which are exact."""
    cost = route.costs[-1]
    return type(cost) is int and cost > 2 * EXACT_AS_FLOAT and float in map(type, route.estimates)


def _as_function(heuristic: Any) -> Any:
    return (lambda state: heuristic.get(state, 0)) if isinstance(heuristic, Mapping) else heuristic
