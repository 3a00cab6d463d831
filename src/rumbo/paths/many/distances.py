"""`distances`: the cost of, and a path to, every state that can be reached."""

from collections.abc import ItemsView, Iterator, Mapping, ValuesView
from functools import cached_property, partial
from typing import Any, Self, Unpack

from rumbo.core.status import Stats
from rumbo.core.system.room import has_room
from rumbo.core.types import Cost, StateT
from rumbo.engine.engine import Engine
from rumbo.engine.policy import is_unasked
from rumbo.paths.keywords import LimitOptions, SerialOptions, lists_options
from rumbo.paths.many.reached import Reached
from rumbo.paths.problem import Problem
from rumbo.paths.run.setup import Setup
from rumbo.paths.search import Search
from rumbo.paths.space.base import Space
from rumbo.paths.space.function_space import FunctionSpace
from rumbo.paths.strategies import BreadthFirst, UniformCost
from rumbo.paths.strategy import Strategy

_BYTES_TO_READ, _BYTES_A_STATE = 256 << 20, 100  # with some to spare for the user


@lists_options
def distances(problem: Problem[StateT], **options: Unpack[SerialOptions]) -> "Distances[StateT]":
    """Map every reachable state to its lowest cost, nearest first. The problem needs no goal.

    >>> far = distances(Problem(start="A", edges={"A": {"B": 1, "C": 5}, "B": {"C": 2}}))
    >>> dict(far), far.path("C")
    ({'A': 0, 'B': 1, 'C': 3}, ['A', 'B', 'C'])
    """
    return Distances(problem, **options).run()


class _ExhaustiveSearch(Search):
    refutable = False

    def _check_ends(self) -> None:
        pass

    def _default_strategy(self) -> Strategy:
        return BreadthFirst() if FunctionSpace(self.problem).even else UniformCost()

    def _setup(self, engine: Engine, space: Space) -> Setup:
        setup = super()._setup(engine, space)
        if is_unasked():  # The states and the costs are given as they are decoded.
            setup.space.require_exact_values()
        setup.goal_test, setup.prune = "never", "paths"
        return setup


class Distances(Mapping[StateT, Cost]):
    """Every cost in it is final. After a limit it holds the nearest states, and `run` goes on."""

    def __init__(self, problem: Problem[StateT], **options: Unpack[SerialOptions]):
        self._new_search = partial(_ExhaustiveSearch, problem, **options)
        self._search: _ExhaustiveSearch | None = self._new_search()
        self._found_all = False
        self._key = None if problem.key is None else FunctionSpace(problem).key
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
        return Reached(self._search.procedure, self._key)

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
        """A cheapest path to the state."""
        return self._reached.path(state)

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
