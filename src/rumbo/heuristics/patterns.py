"""`pattern_database`: the exact costs of a simpler problem, as a heuristic for the real one."""

import math
from collections.abc import Callable, Mapping
from contextlib import suppress
from numbers import Number
from typing import Any, Unpack

from rumbo.core.errors import ProblemError, brief
from rumbo.core.pickles import pickled_in
from rumbo.core.system.room import Allowance
from rumbo.heuristics.combining import Heuristic
from rumbo.paths.keywords import RunOptions, lists_options
from rumbo.paths.many.distances import distances
from rumbo.paths.problem import Problem

_SHARE_OF_MEMORY = 0.6  # a dictionary that doubles needs the old and the new at once


@pickled_in("rumbo.heuristics")
class PatternDatabase(Heuristic):
    """Call it with a state of the real problem."""

    def __init__(self, costs: dict[Any, Any], project: Callable[[Any], Any], complete: bool):
        self.costs = costs
        """From each simple state, or its key, to the cost left."""
        self.project = project
        self.complete = complete
        """False if a limit ended the search backwards."""
        # That search takes the nearest first, so what it left out is no nearer than the last.
        self.beyond = math.inf if complete else max(costs.values(), default=0)

    def __call__(self, state: Any) -> Any:
        return self.costs.get(self.project(state), self.beyond)

    def check_start(self, state: Any) -> None:
        """A projection of the wrong form is never in the table, so it would make the problem look unsolvable."""
        if not self.complete or not self.costs:
            return
        simple, example = self.project(state), next(iter(self.costs))
        form = _form(example)
        if (
            _form(simple) != form
            and simple not in self.costs
            and all(_form(one) == form for one in self.costs)
        ):
            raise ProblemError(
                f"the pattern database holds states such as {brief(example)}, but its projection turns "
                f"{brief(state)} into {brief(simple)}. The projection must give states of the simpler problem"
            )

    def __repr__(self) -> str:
        return f"<PatternDatabase of {len(self.costs):,} states{'' if self.complete else ', partial'}>"


def _form(state: Any) -> Any:
    """What two states must share to have a chance of being equal."""
    if isinstance(state, tuple):
        return tuple, len(state)
    return next((kind for kind in (Number, str, bytes, frozenset) if isinstance(state, kind)), None)


@pickled_in("rumbo.stored")
class _KeyOf:
    def __init__(self, key: Callable[[Any], Any], project: Callable[[Any], Any]):
        self.key, self.project = key, project

    def __call__(self, state: Any) -> Any:
        return self.key(self.project(state))


@lists_options
def pattern_database(
    simple: Problem, project: Callable[[Any], Any], *, reversible: bool = False, **options: Unpack[RunOptions]
) -> PatternDatabase:
    """Search `simple` backwards from its goals, and give the costs found as a heuristic.

    It is admissible and consistent if `project` takes each goal to a goal, and each move to a move that
    costs no more, or to none. A state whose projection cannot reach a goal is a dead end.

    Args:
        simple: has `goal=` or `goals=`, and `predecessors=` or `reverse_edges=`. Its start is not used.
        project: `f(state)` gives the simple state that stands for a real one.
        reversible: each move can be undone at the same cost, so the moves backwards need not be given.

    A limit gives a partial table, which is still admissible.

    >>> rows = Problem(start=0, goal=2, successors={0: [1], 1: [0, 2], 2: [1]})
    >>> pattern_database(rows, lambda cell: cell[0], reversible=True)((0, 7))
    2
    """
    if not isinstance(simple, Problem) or not callable(project):
        raise ProblemError(
            "pattern_database takes the simpler Problem, then a function from a real state to a simple one; "
            f"not {brief(simple)} and {brief(project)}"
        )
    if simple.approximate:
        raise ProblemError(
            "an approximate problem's costs may overestimate, so they make no pattern database"
        )
    if options.get("max_depth") is not None:
        raise ProblemError("max_depth could hide a cheaper path and so overestimate; use max_cost")
    found = distances(_backwards(simple, reversible), **options)
    key = simple.key.__getitem__ if isinstance(simple.key, Mapping) else simple.key
    costs, allowance = {}, Allowance(_SHARE_OF_MEMORY)
    with suppress(MemoryError):
        # The nearest come first, so a table that is cut short here is as sound as one after a limit.
        for state, cost in found.items():
            costs[state if key is None else key(state)] = cost
            if allowance.is_spent():
                break
    complete = found.complete and len(costs) == len(found)
    return PatternDatabase(costs, project if key is None else _KeyOf(key, project), complete)


def _backwards(simple: Problem, reversible: bool) -> Problem:
    if not simple.goals:
        raise ProblemError("a pattern database is built from the goals: give goal= or goals=, not is_goal=")
    moves: dict[str, Any]
    if simple.reverse_edges is not None:
        moves = {"edges": simple.reverse_edges}
    elif simple.predecessors is not None:
        moves = {"successors": simple.predecessors, "cost": _turned(simple.cost)}
    elif reversible:
        moves = {"successors": simple.successors, "cost": simple.cost, "edges": simple.edges}
    else:
        raise ProblemError(
            "a pattern database needs the moves backwards: give the simpler problem predecessors= or "
            "reverse_edges=, or say reversible=True if each move can be undone at the same cost"
        )
    return Problem(starts=simple.goals, key=simple.key, **moves)


def _turned(cost: Any) -> Any:
    if isinstance(cost, Mapping):
        return {(after, before): step for (before, after), step in cost.items()}
    return cost and (lambda after, before: cost(before, after))
