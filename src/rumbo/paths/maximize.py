"""`maximize`: branch and bound, depth first or by a widening beam, on values turned negative."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Any, Unpack

from rumbo.core.errors import ProblemError, brief
from rumbo.core.numbers import exceeds, plain_number
from rumbo.core.pickles import pickled_in
from rumbo.core.status import EXHAUSTED, FOUND
from rumbo.core.text import label, number
from rumbo.core.types import Cost, Key, State, StateT
from rumbo.engine.engine import Engine
from rumbo.engine.parts import Part
from rumbo.paths.best_first.anytime_beam import Widening
from rumbo.paths.best_first.procedure import AgendaProcedure
from rumbo.paths.depth_first.loop import DepthFirstLoop
from rumbo.paths.depth_first.moves import Moves
from rumbo.paths.depth_first.procedure import OneRound
from rumbo.paths.keywords import SerialOptions, StrategyLike, lists_options
from rumbo.paths.problem import Function, Problem, Successors
from rumbo.paths.result import Result
from rumbo.paths.run.procedure import Procedure
from rumbo.paths.run.setup import Setup
from rumbo.paths.search import Search
from rumbo.paths.space.base import Route, Space
from rumbo.paths.space.function_space import FunctionSpace
from rumbo.paths.space.overestimates import Overestimate
from rumbo.paths.strategies import AnytimeBeam, BranchAndBound
from rumbo.paths.strategy import Strategy
from rumbo.paths.strategy_names import as_strategy

_STATES_TOLD_AT_FIRST, _STEPS_A_STATE_TOLD = 300, 2000


@pickled_in("rumbo.stored")
class Maximum(Result[StateT]):
    """A result whose `state` is the best found. `value`, like `cost`, is its value, and `bound` is an upper one."""

    @property
    def state(self) -> StateT | None:
        return self.path[-1] if self.path else None

    @property
    def value(self) -> Any:
        return self.cost

    def __repr__(self) -> str:
        proof = "optimal" if self.optimal else "not proven optimal"
        if self.overestimate is not None:
            proof += f", since the upper bound of {label(self.overestimate.state)} is too low"
        return (
            f"Maximum({number(self.value)}, {proof}, at {label(self.state)})" if self else super().__repr__()
        )


@lists_options
def maximize(
    *,
    start: StateT,
    successors: Successors[StateT],
    value: Function,
    upper_bound: Function | None = None,
    key: Function | None = None,
    resources: Function | None = None,
    strategy: StrategyLike | None = None,
    **options: Unpack[SerialOptions],
) -> Maximum[StateT]:
    """Find the reachable state of highest `value(state)`.

    `upper_bound(state)` is at least the value of the state and of all that can be reached from it. Give the
    promising successors first. At a limit the result is the best so far, and not `optimal`.

    `resources(state)` gives a tuple of numbers. Of two states with one `key`, one that has at least the value of
    the other and at least as much of each resource drops it. `strategy` is `BranchAndBound(depth_first=True)`
    or `AnytimeBeam()`, which is the default where there are resources.

    >>> maximize(start=0, successors=lambda n: [m for m in (n + 7, n + 11) if m <= 30], value=lambda n: n)
    Maximum(29, optimal, at 29)
    """
    problem = Maximization(
        value, start=start, successors=successors, heuristic=upper_bound, key=key, resources=resources
    )
    result = _MaximumSearch(problem, _for_maximizing(strategy, resources is not None), **options).run()
    cost, bound = (None if negative is None else 0 - negative for negative in (result.cost, result.bound))
    wrong = result.overestimate
    if wrong is not None:
        wrong = LowUpperBound(wrong.state, 0 - wrong.estimate, 0 - wrong.cost)
    return Maximum(**{**vars(result), "cost": cost, "bound": bound, "overestimate": wrong})


def _for_maximizing(given: StrategyLike | None, has_resources: bool) -> Strategy:
    if given is None:
        return HighestBeam() if has_resources else Highest()
    strategy = as_strategy(given)
    if isinstance(strategy, AnytimeBeam):
        return HighestBeam(strategy.width)
    if strategy == BranchAndBound(depth_first=True):
        return Highest()
    raise ProblemError(f"maximize takes BranchAndBound(depth_first=True) or AnytimeBeam(), not {strategy!r}")


class LowUpperBound(Overestimate):
    """`estimate` is the upper bound of `state`, and `cost` is a higher value that can be reached from it."""

    def __str__(self) -> str:
        return (
            f"the upper bound of {label(self.state)} is {number(self.estimate)}, "
            f"but {number(self.cost)} can be reached from it"
        )


class Maximization(Problem):
    def __init__(self, value: Any, **parts: Any):
        super().__init__(**parts)
        if not (callable(value) or hasattr(value, "keys")):
            raise ProblemError(f"value= takes a function or a mapping, not {brief(value)}")
        self.value = value

    def checked_value(self, state: State) -> Any:
        return self.plain_value(
            state, self.value(state) if callable(self.value) else self.value.get(state, 0)
        )

    def plain_value(self, state: State, value: Any) -> Any:
        return value if type(value) is int else plain_number(value, lambda: f"the value of {brief(state)}")

    def overestimate(self) -> Overestimate | None:
        """A reachable state whose upper bound is too low, with both numbers turned negative."""
        space = FunctionSpace(self)
        states = list(self.starts)
        parents: dict[Any, list[Any]] = {state: [] for state in states}
        for state in states:
            for child, _, _ in space.edges(state):
                if child not in parents:
                    parents[child] = []
                    states.append(child)
                parents[child].append(state)
        # Going back from the highest value first, each state is met once, from the best that it can reach.
        values = {state: self.checked_value(state) for state in states}
        for best in sorted(states, key=values.__getitem__, reverse=True):
            above = [best]
            while above:
                state = above.pop()
                if state in parents:
                    if exceeds(values[best], space.estimate(state)):
                        return Overestimate(state, -space.estimate(state), -values[best])
                    above += parents.pop(state)
        return None


class _MaximumSearch(Search):
    least_cost = -math.inf

    def _check_ends(self) -> None:
        pass


@pickled_in("rumbo.stored")
@dataclass(frozen=True)
class Highest(Strategy):
    properties = BranchAndBound(depth_first=True).properties

    def procedure(self, setup: Setup) -> Procedure:
        return _Records(_negated(setup))


@pickled_in("rumbo.stored")
@dataclass(frozen=True)
class HighestBeam(Strategy):
    width: int = 1
    properties = AnytimeBeam.properties

    def procedure(self, setup: Setup) -> Procedure:
        # The promising successors are given first.
        return _BeamRecords(replace(_negated(setup), ties=setup.ties or "oldest"), self.width)


def _negated(setup: Setup) -> Setup:
    if setup.max_cost is not None:
        raise ProblemError("max_cost does not apply to maximize: keep the budget in the state")
    return replace(setup, space=Negated(setup.space))


class Negated(Space):
    """Steps are free, the estimate is minus the upper bound, and a goal is a state that sets a record."""

    estimate_kind = "f8"
    informed = has_free_steps = True

    def __init__(self, inner: Space):
        self.inner = inner
        self.state_kind, self.key_kind, self.action_kind = inner.state_kind, inner.key_kind, inner.action_kind
        self.keyed = inner.keyed
        self.resource_count = inner.resource_count
        self.guard, self.set_order_site = inner.guard, inner.set_order_site
        self.record = -math.inf
        self.decode: Callable[[Any], Any] = inner.decode  # type: ignore[assignment]

    def starts(self) -> list[Any]:
        return self.inner.starts()

    def expand(self, state: State) -> None:
        self.inner.expand(state)

    def edges(self, state: State) -> Iterator[tuple[Any, Any, Any]]:
        for child, _, action in self.inner.edges(state):
            yield child, 0, action

    def moves(self, engine: Engine, may_return: bool) -> Moves:
        if engine.compiled:
            return super().moves(engine, may_return)
        return _FreeMoves(self.inner.moves(engine, may_return))

    def key(self, state: State) -> Any:
        return self.inner.key(state)

    def estimate(self, state: State) -> Cost:
        return -self.inner.estimate(state) if self.inner.informed else -math.inf

    def is_goal(self, state: State, key: Key) -> bool:
        worth = self.inner.worth(state)
        if worth > self.record:
            self.record = worth
            return True
        return False

    def resources(self, state: State) -> Iterator[Any]:
        yield from self.inner.resources(state)

    def worth(self, state: State) -> Any:
        return self.inner.worth(state)

    def replay(self, paused: Any) -> Any:
        return self.inner.replay(paused)

    def prepare_for_floats(self) -> None:
        self.inner.prepare_for_floats()

    def reader(self) -> Callable[[], Space]:
        open_inner = self.inner.reader()
        return lambda: Negated(open_inner())

    def audit(self) -> None:
        self.inner.audit()


class _FreeMoves(Moves):
    """The interpreted space's own moves at no cost, which spares each of them two generators."""

    def __init__(self, inner: Moves):
        self.inner = inner

    @property
    def cursor(self) -> Any:
        return self.inner.cursor

    def open(self, state: State, estimate: Any, slack: Any) -> Any:
        return self.inner.open(state, estimate, slack)

    def rest(self, state: State) -> Iterator[tuple[Any, Any, Any]]:
        for child, _, action in self.inner.rest(state):
            yield child, 0, action

    def resume(self, cursor: Any) -> None:
        self.inner.resume(cursor)


class _RecordKeeper(Part):
    """Runs the depth-first loop on through its records, and gives FOUND only for those that are to be told.

    A dive may set a record at every step, and telling each of their paths would take quadratic time. So beyond the
    first few, a record is told only as often as that takes a small share of the time. The path to the last one is
    always remembered, and is told when the search stops.
    """

    def __init__(self, loop: DepthFirstLoop, space: Any):
        self.loop, self.space = loop, space
        self.states_told = 0
        self.is_untold = 0

    def advance(self, budget: int) -> int:
        loop = self.loop
        stop = loop.generated + budget
        while True:
            signal = loop.advance(stop - loop.generated)
            if signal == EXHAUSTED and self.is_untold:
                break
            if signal != FOUND:
                return signal
            loop.bounds.incumbent = -self.space.record
            loop.line.remember()
            self.is_untold = 1
            allowance = _STATES_TOLD_AT_FIRST + loop.generated // _STEPS_A_STATE_TOLD
            if self.states_told + len(loop.line) <= allowance:
                break
        self.states_told += len(loop.line)
        self.is_untold = 0
        return FOUND


class _Records(OneRound):
    def __init__(self, setup: Setup):
        self.space: Any = setup.space
        super().__init__(setup, informed=True, improving=True, by_cost=False)

    def outermost_part(self) -> Part:
        self.keeper = _RecordKeeper(self.loop, self.space)
        return self.keeper

    @property
    def uses_heuristic(self) -> bool:
        return self.space.inner.informed

    def advance(self, budget: int) -> int:
        self.signal = self.run(budget)
        return self.signal

    def has_untold_solution(self) -> bool:
        return bool(self.keeper.is_untold)

    def narrated(self) -> Route:
        return _narrated(self.loop.line.closest(), self.setup)

    def bound(self) -> Cost:
        if self.signal == EXHAUSTED:
            return math.inf
        return self.loop.bounds.lowest_start if self.loop.started else -math.inf


class _BeamRecords(Widening):
    """A round may set a record at every step, and telling a path takes long. So it tells only its last one."""

    def __init__(self, setup: Setup, width: int):
        super().__init__(setup, width)
        self.space: Any = setup.space
        self.record_node, self.is_untold = 0, False

    @property
    def uses_heuristic(self) -> bool:
        return self.space.inner.informed

    def advance(self, budget: int) -> int:
        stop = self.loop.tested + budget
        while (signal := AgendaProcedure.advance(self, stop - self.loop.tested)) == FOUND:
            self.record_node, self.is_untold = self.loop.node, True
        if signal == EXHAUSTED and self.is_untold:
            self.is_untold = False
            return FOUND
        return self.end_round() if signal == EXHAUSTED else signal

    def pass_solution(self) -> None:
        self.loop.bounds.beat(-self.space.record)

    def has_untold_solution(self) -> bool:
        return self.is_untold

    def narrated(self) -> Route:
        return _narrated(self.loop.nodes.route(self.record_node), self.setup)

    def floor(self) -> Cost:
        return self.loop.bounds.lowest_start if self.loop.tested else -math.inf


def _narrated(found: Route, setup: Setup) -> Route:
    steps, space = len(found.states), setup.space
    assert isinstance(space, Negated)
    route = space.inner.narrate(Route(found.states, found.actions, list(range(steps)), [0] * steps))
    costs = [0] * (steps - 1) + [-setup.problem.checked_value(route.states[-1])]
    return Route(route.states, route.actions, costs, [*found.estimates[:-1], 0])
