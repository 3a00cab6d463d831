"""A user's functions as a space, interpreted."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from math import inf
from numbers import Real
from typing import TYPE_CHECKING, Any

from rumbo.core.errors import ProblemError, brief
from rumbo.core.numbers import CONVERTERS
from rumbo.core.types import Cost, Key, State
from rumbo.engine.containers import unhashable
from rumbo.engine.engine import Engine
from rumbo.engine.parts import outside
from rumbo.paths.depth_first.moves import Moves
from rumbo.paths.space import checks
from rumbo.paths.space.base import Route, Space

if TYPE_CHECKING:
    from rumbo.paths.problem import Problem

_REQUIRED: Any = object()


class FunctionSpace(Space):
    action_kind = "i8"
    dead_ends = signed = True

    def __init__(self, problem: "Problem", backward: bool = False):
        self.problem = problem
        self.backward = backward
        self.origins = list(problem.goals or []) if backward else problem.starts
        states, edges = (
            (problem.predecessors, problem.reverse_edges) if backward else (problem.successors, problem.edges)
        )
        self.weighted = edges is not None
        self.named = 0  # whether the last edge had an action, which the next is then expected to have
        self.good_step: Any = 1  # the last cost that was checked
        self.priced = problem.cost is not None
        self.even = _all_equal(edges) if self.weighted else not self.priced
        self.given_moves = _function("moves", states if edges is None else edges, ())
        self.find_moves = (
            self.given_moves if isinstance(states, Mapping) or self.weighted else self.first_moves
        )
        self.price = _price(problem.cost)
        self.informed = problem.heuristic is not None and not backward
        self.heuristic = _function("heuristic", problem.heuristic, 0)
        self.keyed = problem.key is not None
        self.find_key = _function("key", problem.key, _REQUIRED)
        self.origin_keys = list(map(self.key, self.origins))
        self.decimal: Any = None  # the Decimal class, once a cost was one
        self.tests_goal = problem.is_goal is not None
        self.goal_test = _function("is_goal", problem.is_goal, False)
        goals = [self.key(goal) for goal in problem.goals or []]
        self.one_goal = len(goals) == 1
        self.goals: Any = goals
        if not self.one_goal and all(map(_can_hash, goals)):
            self.goals = frozenset(goals)

    def starts(self) -> list[Any]:
        return self.origins

    def edges(self, state: State) -> Iterator[tuple[Any, Any, Any]]:
        yield from self.read(state, self.draw(state))

    def draw(self, state: State) -> Iterator[Any]:
        found = self.find_moves(state)
        if self.weighted and isinstance(found, dict):
            found = found.items()
        try:
            return iter(found)
        except TypeError:
            raise checks.no_moves(state, found) from None

    def read(self, state: State, drawn: Iterator[Any]) -> Iterator[tuple[Any, Any, Any]]:
        for edge in drawn:
            if not self.weighted:
                child, step, action = edge, self.step_cost(state, edge), None
            else:
                try:
                    if self.named:
                        child, step, action = edge
                    else:
                        child, step = edge
                        action = None
                except (TypeError, ValueError):
                    child, step, action = checks.checked_edge(state, edge)
                    self.named = len(edge) - 2
            if (self.weighted or self.priced) and step is not self.good_step:
                if step >= 0 if type(step) is int else type(step) is float and 0.0 <= step < inf:
                    self.good_step = step
                else:
                    step = self.odd_cost(state, edge, child, step)
                    if step == inf:
                        continue
            if self.keyed and child is state:
                self.audit()
            yield child, step, action

    def step_cost(self, state: State, child: State) -> Any:
        if not self.priced:
            return 1
        return self.price(child, state) if self.backward else self.price(state, child)

    def is_goal(self, state: State, key: Key) -> bool:
        if self.tests_goal:
            return self.goal_test(state)
        if self.one_goal:
            return key == self.goals[0]
        try:
            return key in self.goals
        except TypeError:
            raise unhashable(key) from None

    def key(self, state: State) -> Any:
        return self.find_key(state) if self.keyed else state

    def estimate(self, state: State) -> Cost:
        estimate = self.heuristic(state)
        if type(estimate) is not int and (type(estimate) is not float or estimate != estimate):
            estimate = checks.checked_estimate(state, estimate)
        return estimate

    def worth(self, state: State) -> Any:
        return self.problem.checked_value(state)  # type: ignore[attr-defined]

    def first_moves(self, state: State) -> Iterator[Any]:
        """Check that the user's first successors are not edges with costs. Later calls skip this, for speed."""
        self.find_moves = self.given_moves
        name = "predecessors" if self.backward else "successors"
        found = self.given_moves(state)
        if checks.holds_costs(found):
            raise checks.misplaced_costs(name, state, found)
        if not isinstance(found, Iterable):
            raise checks.no_moves(state, found)
        for child in found:
            if checks.looks_like_edge(state, child):
                raise checks.misplaced_costs(name, state, child)
            yield child

    @outside
    def odd_cost(self, state: State, edge: Any, child: State, cost: Any) -> Any:
        if self.weighted and type(edge) is not tuple:
            checks.checked_edge(state, edge)
        if (convert := CONVERTERS.get(type(cost))) and (number := convert(cost)) >= 0:
            return number
        number = checks.checked_cost(*((child, state) if self.backward else (state, child)), cost)
        if not isinstance(cost, Real) and hasattr(cost, "as_tuple"):
            self.decimal = type(cost)
        return number

    def moves(self, engine: Engine, may_return: bool) -> Moves:
        return _OwnMoves(self)

    def backwards(self) -> Space:
        if self.problem.goals is None:
            raise ProblemError("searching from the goal needs to know it: give goal= or goals=, not is_goal=")
        if self.problem.predecessors is None and self.problem.reverse_edges is None:
            return super().backwards()
        return FunctionSpace(self.problem, backward=True)

    def decode_cost(self, cost: Any) -> Any:
        if self.decimal and hasattr(cost, "denominator"):
            return self.decimal(cost.numerator) / cost.denominator
        return cost

    def narrate(self, route: Route) -> Route:
        return super().narrate(route) if self.decimal else route

    @outside
    def audit(self) -> None:
        for state, key in zip(self.origins, self.origin_keys, strict=True):
            if self.keyed and self.key(state) != key:
                raise ProblemError(
                    f"the state with key {brief(key)} was changed in place, to {brief(state)}: copy a state, "
                    "and each list inside it, before changing it"
                )


class _OwnMoves(Moves):
    """The cursor is the user's own iterator, so that reading it is woven into the loop."""

    def __init__(self, space: FunctionSpace):
        self.space = space
        self.cursor = None

    def open(self, state: State, estimate: Any, slack: Any) -> Any:
        self.cursor = self.space.draw(state)
        return 0

    def rest(self, state: State) -> Iterator[tuple[Any, Any, Any]]:
        yield from self.space.read(state, self.cursor)


def _function(name: str, given: Any, missing: Any) -> Callable[[Any], Any]:
    if not isinstance(given, Mapping):
        return given

    def look_up(state: Any) -> Any:
        try:
            found = given.get(state, missing)
        except TypeError:
            raise unhashable(state) from None
        if found is _REQUIRED:
            raise ProblemError(f"the mapping given as {name}= has nothing for {brief(state)}")
        return found

    return look_up


def _price(given: Any) -> Callable[[Any, Any], Any]:
    if not isinstance(given, Mapping):
        return given
    look_up = _function("cost", given, _REQUIRED)
    return lambda state, child: look_up((state, child))


def _all_equal(edges: Any) -> bool:
    costs = (edge[1] for found in edges.values() for edge in found) if isinstance(edges, Mapping) else None
    first = next(costs, None) if costs else None
    return costs is not None and all(cost == first for cost in costs)


def _can_hash(key: Hashable) -> bool:
    try:
        hash(key)
    except TypeError:
        return False
    return True
