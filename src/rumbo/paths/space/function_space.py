"""A user's functions as a space, interpreted."""

from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Mapping
from math import inf
from types import GeneratorType
from typing import TYPE_CHECKING, Any

from rumbo.core.errors import ProblemError, brief
from rumbo.core.numbers import CONVERTERS
from rumbo.core.totals import Totals
from rumbo.core.types import Cost, Key, State
from rumbo.engine.containers import unhashable
from rumbo.engine.engine import Engine
from rumbo.engine.parts import Fixed, outside
from rumbo.paths.depth_first.moves import Moves
from rumbo.paths.space import checks
from rumbo.paths.space.base import Route, Space
from rumbo.paths.space.cost_form import NUMBERS, CostForm
from rumbo.paths.space.resources import checked_amounts

if TYPE_CHECKING:
    from rumbo.paths.problem import Problem

_REQUIRED: Any = object()
_FREE: Any = object()  # the goal cost of a state that the mapping lacks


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
        self.good_step: Any = _REQUIRED  # a cost that has been checked, which is often the only one
        self.priced = problem.cost is not None
        self.form = CostForm(problem.negative)
        if not (self.weighted or self.priced):
            self.form.expect(NUMBERS, "every step costs 1")
        elif width := getattr(edges or problem.cost, "cost_width", None):
            self.form.expect(width, f"the costs in the mapping are tuples of {width}")
        # These are None until plain numbers are known to be right, so that one comparison tests for both.
        self.int_type: Any = int if self.form.width == NUMBERS else None
        self.float_type: Any = float if self.form.width == NUMBERS else None
        self.other_type: Any = None  # the last class of cost, such as NumPy's, that `convert` made plain
        self.convert: Any = None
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
        self.begins_with_cost = backward and problem.goal_cost is not None
        if problem.goal_cost is not None:
            self.find_goal_cost = _function("goal_cost", problem.goal_cost, _FREE)
            if backward:
                self.origins = [goal for goal in self.origins if list(self.goal_cost(goal))]
                self.origin_keys = list(map(self.key, self.origins))
        if problem.resources is not None:
            self.find_resources = _function("resources", problem.resources, _REQUIRED)
            first = problem.start
            self.resource_count = Fixed(len(checked_amounts(first, self.find_resources(first), None)))
        if (value := getattr(problem, "value", None)) is not None:  # as the problem of `maximize` has
            self.find_worth = value if callable(value) else lambda state: value.get(state, 0)
        self.tests_goal = problem.is_goal is not None
        self.goal_test = _function("is_goal", problem.is_goal, False)
        goals = [self.key(goal) for goal in problem.goals or []]
        self.one_goal = len(goals) == 1
        self.goals: Any = goals if self.one_goal else _as_set(goals)

    def take_up(self, problem: "Problem") -> None:
        """Serve another problem, sooner than a new space could.

        It has the same parts as the last, and they are functions. `rumbo.paths.kept` sees to that.
        """
        self.problem, self.origins = problem, problem.starts
        self.form = form = CostForm(False)
        if self.weighted:
            self.given_moves = self.find_moves = problem.edges  # type: ignore[assignment]
        else:
            self.given_moves, self.find_moves = problem.successors, self.first_moves  # type: ignore[assignment]
            if self.priced:
                self.price = problem.cost  # type: ignore[assignment]
            else:
                form.expect(NUMBERS, "every step costs 1")
        self.heuristic, self.goal_test = problem.heuristic, problem.is_goal  # type: ignore[assignment]
        self.goals = problem.goals
        if self.keyed:
            self.find_key = problem.key  # type: ignore[assignment]
            self.origin_keys = list(map(self.find_key, self.origins))
            self.goals = list(map(self.find_key, self.goals or ()))
        if not (self.one_goal or self.tests_goal):
            self.goals = _as_set(self.goals)

    def let_go(self) -> None:
        """Hold nothing of the user's until the next problem is taken up."""
        nothing: Any = None
        self.problem = self.origins = self.origin_keys = self.goals = self.form = nothing
        self.given_moves = self.find_moves = self.price = nothing
        self.heuristic = self.find_key = self.goal_test = nothing

    def starts(self) -> list[Any]:
        return self.origins

    def edges(self, state: State) -> Iterator[tuple[Any, Any, Any]]:
        found = self.find_moves(state)
        if type(found) is not list and type(found) is not GeneratorType:
            found = self.opened(state, found)
        yield from self.read(state, found)

    def draw(self, state: State) -> Iterator[Any]:
        return self.opened(state, self.find_moves(state))

    def opened(self, state: State, found: Any) -> Iterator[Any]:
        if self.weighted and isinstance(found, dict):
            found = found.items()
        try:
            return iter(found)
        except TypeError:
            raise checks.no_moves(state, found) from None

    def read(self, state: State, drawn: Iterable[Any]) -> Iterator[tuple[Any, Any, Any]]:
        if not (self.weighted or self.priced):
            for successor in drawn:
                self.audit_if_same(state, successor)
                yield successor, 1, None
            return
        for edge in drawn:
            if self.priced:
                child, action = edge, None
                step = self.price(edge, state) if self.backward else self.price(state, edge)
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
            if step is not self.good_step and not self.is_plain(step):
                step = self.made_plain(state, edge, child, step)
                if step == inf:
                    continue
            self.audit_if_same(state, child)
            yield child, step, action

    def audit_if_same(self, state: State, child: State) -> None:
        if self.keyed and child is state:
            self.audit()

    def is_plain(self, step: Any) -> bool:
        return (
            step >= 0 if type(step) is self.int_type else type(step) is self.float_type and 0.0 <= step < inf
        )

    def made_plain(self, state: State, edge: Any, child: State, step: Any) -> Any:
        """A cost as the loops take it. This also learns how to pass the next one like it more quickly."""
        if type(step) is self.other_type:
            number = self.convert(step)
            if 0 <= number < inf:
                return number
        cost = self.odd_cost(state, edge, child, step)
        if self.form.width == NUMBERS:
            self.int_type, self.float_type = int, float
            if self.is_plain(step):
                self.good_step = step
            elif type(step) in CONVERTERS:
                self.other_type, self.convert = type(step), CONVERTERS[type(step)]
        return cost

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
        if type(estimate) is not self.int_type and (
            type(estimate) is not self.float_type or estimate != estimate
        ):
            estimate = self.odd_estimate(state, estimate)
        return estimate

    def start_cost(self, start: State) -> Cost:
        return next(self.plain_goal_cost(start)) if self.begins_with_cost else 0

    def goal_cost(self, state: State) -> Iterator[Cost]:
        for cost in self.plain_goal_cost(state):  # noqa: UP028 - only a woven generator can be yielded from
            yield cost

    @outside
    def plain_goal_cost(self, state: State) -> Iterator[Cost]:
        given = self.find_goal_cost(state)
        cost = 0 if given is _FREE else checks.checked_goal_cost(self.form, state, given)
        if cost != inf:
            yield cost

    def resources(self, state: State) -> Iterator[Any]:
        for amount in checked_amounts(state, self.find_resources(state), self.resource_count):  # noqa: UP028
            yield amount

    def worth(self, state: State) -> Any:
        value = self.find_worth(state)
        return value if type(value) is int else self.problem.plain_value(state, value)  # type: ignore[attr-defined]

    def first_moves(self, state: State) -> Iterator[Any]:
        """Check that the user's first successors are not edges with costs. Later calls skip this, for speed."""
        self.find_moves = self.given_moves
        name = "predecessors" if self.backward else "successors"
        found = self.given_moves(state)
        if type(found) is not list:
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
        form = self.form
        is_plain = type(cost) is int or type(cost) is float
        if form.width is None and is_plain and 0 <= cost < inf:  # Most searches begin so.
            form.begin_with_number(
                cost, checks.name_of_cost, (child, state) if self.backward else (state, child)
            )
            return cost
        if form.width == NUMBERS and (convert := CONVERTERS.get(type(cost))):
            number = convert(cost)
            if number >= 0 or (form.negative and number > -inf):
                return number
        elif form.width and type(cost) is tuple and len(cost) == form.width and _are_plain_costs(cost):
            return Totals(cost) if any(cost) else 0
        elif self.weighted and not isinstance(cost, tuple | list):
            checks.require_cost_before_action(state, edge)
        return checks.checked_cost(form, *((child, state) if self.backward else (state, child)), cost)

    @outside
    def odd_estimate(self, state: State, estimate: Any) -> Any:
        if type(estimate) is int and estimate == 0 and isinstance(self.problem.heuristic, Mapping):
            return 0  # The mapping may lack the state, whatever form the costs have.
        if self.form.width is None and type(estimate) in (int, float) and estimate < inf:
            self.form.begin_with_number(estimate, checks.name_of_estimate, (state,))
            return estimate
        return checks.checked_estimate(state, estimate, self.form)

    def require_cost_width(self, width: int, reason: str) -> None:
        self.form.expect(width, reason)

    def find_cost_width(self) -> int | None:
        """The items in a cost, by a look at the starts. None means that they have no moves to tell by."""
        for start in self.origins:
            if self.form.width is None:
                next(self.edges(start), None)
            if self.form.width is None and self.informed:
                self.estimate(start)
            if self.form.width is None and self.problem.goal_cost and self.is_goal(start, self.key(start)):
                next(self.goal_cost(start), None)
        return self.form.width

    def stop_at_end(self, route: Route) -> Route:
        costs = [
            *route.costs[:-1],
            route.costs[-1] + self.decode_cost(next(self.goal_cost(route.states[-1]))),
        ]
        return Route(route.states, route.actions, costs, [*route.estimates[:-1], 0])

    def moves(self, engine: Engine, may_return: bool) -> Moves:
        return _OwnMoves(self)

    def backwards(self) -> Space:
        if self.problem.goals is None:
            raise ProblemError("searching from the goal needs to know it: give goal= or goals=, not is_goal=")
        if self.problem.predecessors is None and self.problem.reverse_edges is None:
            return super().backwards()
        return FunctionSpace(self.problem, backward=True)

    def decode_cost(self, cost: Any) -> Any:
        return self.form.decoded(cost) if self.form.decimal or self.form.width else cost

    def narrate(self, route: Route) -> Route:
        return super().narrate(route) if self.form.decimal or self.form.width else route

    @outside
    def audit(self) -> None:
        if not self.keyed:
            return
        for state, key in zip(self.origins, self.origin_keys, strict=True):
            if self.key(state) != key:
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


def _are_plain_costs(items: tuple[Any, ...]) -> bool:
    for item in items:  # noqa: SIM110 - this is twice as quick as `all`, and is asked of every edge
        if (type(item) is not int and type(item) is not float) or not 0 <= item < inf:
            return False
    return True


def _all_equal(edges: Any) -> bool:
    costs = (edge[1] for found in edges.values() for edge in found) if isinstance(edges, Mapping) else None
    first = next(costs, None) if costs else None
    return costs is not None and all(cost == first for cost in costs)


def _as_set(keys: list[Hashable]) -> Collection[Any]:
    """A set of the keys, or the list itself if one of them cannot be hashed."""
    try:
        return frozenset(keys)
    except TypeError:
        return keys
