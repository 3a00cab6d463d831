"""`distances`: the cost of, and a path to, every state that can be reached."""

from collections.abc import ItemsView, Iterator, Mapping, ValuesView
from functools import cached_property, partial
from typing import Any, Self, Unpack

from rumbo.core.errors import ProblemError
from rumbo.core.status import Stats
from rumbo.core.system.room import has_room
from rumbo.core.types import Cost, StateT
from rumbo.engine.engine import Engine
from rumbo.engine.policy import is_unasked
from rumbo.paths.keywords import LimitOptions, SerialOptions, lists_options
from rumbo.paths.many.reached import Reached
from rumbo.paths.problem import Problem
from rumbo.paths.run.posing import posed
from rumbo.paths.run.setup import Setup
from rumbo.paths.search import Search
from rumbo.paths.space.base import Space
from rumbo.paths.space.function_space import FunctionSpace
from rumbo.paths.strategies import BellmanFord, BreadthFirst, UniformCost
from rumbo.paths.strategy import Strategy

_BYTES_TO_READ, _BYTES_A_STATE = 256 << 20, 100  # with some to spare for the user


@lists_options
def distances(
    problem: Problem[StateT], *, backward: bool = False, **options: Unpack[SerialOptions]
) -> "Distances[StateT]":
    """Map every reachable state to its lowest cost, nearest first. The problem needs no goal.

    With `backward`, map every state that can reach a goal to the cost from there to the nearest one. That needs
    the moves backwards, which a mapping, a graph and a grid have by themselves.

    >>> far = distances(Problem(start="A", edges={"A": {"B": 1, "C": 5}, "B": {"C": 2}}))
    >>> dict(far), far.path("C")
    ({'A': 0, 'B': 1, 'C': 3}, ['A', 'B', 'C'])
    """
    return Distances(problem, backward=backward, **options).run()


class _ExhaustiveSearch(Search):
    refutable = pays_to_stop = False

    def _check_ends(self) -> None:
        pass

    def _default_strategy(self) -> Strategy:
        if self.problem.negative:
            return BellmanFord()
        return BreadthFirst() if self._steps_are_even() else UniformCost()

    def _steps_are_even(self) -> bool:
        return FunctionSpace(self.problem).even

    def _pose(self, problem: Problem) -> Problem:
        # Every state is wanted, so none may be dropped for its resources or for its distance from the goal.
        return posed(problem, self.strategy, self.options, keeps_table=False)

    def _setup(self, engine: Engine, space: Space) -> Setup:
        setup = super()._setup(engine, space)
        if is_unasked():  # The states and the costs are given as they are decoded.
            setup.space.require_exact_values()
        setup.goal_test = "never"
        return setup


class BackwardSearch(_ExhaustiveSearch):
    def _check_ends(self) -> None:
        if self.problem.resources is not None:
            raise ProblemError("distances(backward=True) cannot honour resources=")
        Search._check_ends(self)

    def _steps_are_even(self) -> bool:
        if self.problem.goal_cost is not None or not super()._steps_are_even():
            return False
        return FunctionSpace(self.problem, backward=True).even

    def _setup(self, engine: Engine, space: Space) -> Setup:
        return super()._setup(engine, space.backwards())


def _with_moves_backwards(problem: Problem) -> Problem:
    """Moves that are written out can be turned round, and the goals can be picked out from their states."""
    moves = problem.successors if problem.edges is None else problem.edges
    if not isinstance(moves, Mapping) or problem.key is not None:
        return problem
    space, into = FunctionSpace(problem), {state: list[Any]() for state in (*problem.starts, *moves)}
    for state in moves:
        for move in moves[state]:
            head, back = (move[0], (state, *move[1:])) if space.weighted else (move, state)
            into.setdefault(head, []).append(back)
    changes: dict[str, Any] = {}
    if problem.predecessors is None and problem.reverse_edges is None:
        changes["reverse_edges" if space.weighted else "predecessors"] = into
    if problem.is_goal is not None:
        changes["goals"] = [state for state in into if space.is_goal(state, state)]
    return problem.replace(**changes) if changes else problem


class Distances(Mapping[StateT, Cost]):
    """Every cost in it is final. After a limit it holds the nearest states, and `run` goes on."""

    def __init__(self, problem: Problem[StateT], *, backward: bool = False, **options: Unpack[SerialOptions]):
        if backward and isinstance(problem, Problem):
            problem = _with_moves_backwards(problem)
        self._backward = bool(backward)
        options["prune"] = "paths"
        self._new_search = partial(BackwardSearch if backward else _ExhaustiveSearch, problem, **options)
        self._search: _ExhaustiveSearch | None = self._new_search()
        self._found_all = False
        self._key = None if problem.key is None else FunctionSpace(self._search.procedure.setup.problem).key
        self.reason: str | None = None
        """The limit or bound that kept states out, or None if all are here."""
        self.stats = Stats()

    @lists_options
    def run(self, **limits: Unpack[LimitOptions]) -> Self:
        if self._found_all:
            return self
        search = self._search = self._search or self._new_search()
        vars(self).pop("_reached", None)
        self.reason = "interrupted"
        result = search.run(**limits)
        self.reason, self.stats = result.reason if result.status == "limit" else None, result.stats
        self._found_all = self.complete
        crowded = self.reason == "max_memory" and not has_room(
            _BYTES_TO_READ + self.stats.tested * _BYTES_A_STATE
        )
        if self.complete or crowded:  # let the index and the agenda go
            self._reached, self._search = self._reached, None
        return self

    @property
    def complete(self) -> bool:
        return self.reason is None

    @property
    def status(self) -> str:
        return "solved" if self.complete else "limit"

    @cached_property
    def _reached(self) -> Reached:
        assert self._search
        # With negative costs, none is final before the end.
        return Reached(self._search.procedure, self._key, self.complete or not self._search.problem.negative)

    def __getitem__(self, state: StateT) -> Cost:
        reached = self._reached
        return reached.known[state] if reached.known else reached.cost(state)

    def __iter__(self) -> Iterator[StateT]:
        if self._key is None:  # The states are likely to be looked up next, and are then decoded only once.
            _ = self._reached.table
        return self._reached.states()

    def __len__(self) -> int:
        return self._reached.count

    def values(self) -> ValuesView[Cost]:
        return _Values(self)

    def items(self) -> ItemsView[StateT, Cost]:
        return _Items(self)

    def path(self, state: StateT) -> list[StateT]:
        """A cheapest path to the state; or, if the distances are backward, from it to a goal."""
        path = self._reached.path(state)
        return path[::-1] if self._backward else path

    def __repr__(self) -> str:
        return f"<Distances to {len(self):,} states{f', stopped by {self.reason}' if self.reason else ''}>"


class _Items(ItemsView[Any, Any]):
    _mapping: Distances

    def __iter__(self) -> Iterator[tuple[Any, Any]]:
        reached = self._mapping._reached
        return zip(reached.states(), reached.costs(), strict=True)


class _Values(ValuesView[Any]):
    _mapping: Distances

    def __iter__(self) -> Iterator[Any]:
        return self._mapping._reached.costs()
