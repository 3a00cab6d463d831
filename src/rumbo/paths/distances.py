"""`distances`: the cost of, and a path to, every state that can be reached."""

from collections.abc import ItemsView, Iterator, Mapping
from functools import cached_property
from typing import Any, Self, Unpack

from rumbo.core.engine import Engine
from rumbo.core.status import Stats
from rumbo.core.types import Cost, StateT
from rumbo.paths.function_space import FunctionSpace
from rumbo.paths.keywords import LimitOptions, SerialOptions, lists_options
from rumbo.paths.nodes import TAKEN
from rumbo.paths.problem import Problem
from rumbo.paths.search import Search
from rumbo.paths.setup import Setup
from rumbo.paths.strategies import BreadthFirst, UniformCost
from rumbo.paths.strategy import Strategy


@lists_options
def distances(problem: Problem[StateT], **options: Unpack[SerialOptions]) -> "Distances[StateT]":
    """Map every reachable state to its lowest cost, nearest first. The problem needs no goal.

    >>> far = distances(Problem(start="A", edges={"A": {"B": 1, "C": 5}, "B": {"C": 2}}))
    >>> dict(far), far.path("C")
    ({'A': 0, 'B': 1, 'C': 3}, ['A', 'B', 'C'])
    """
    return Distances(problem, **options).run()


class _Flood(Search):
    refutable = False

    def _check_ends(self) -> None:
        pass

    def _default_strategy(self) -> Strategy:
        return BreadthFirst() if FunctionSpace(self.problem).even else UniformCost()

    def _setup(self, engine: Engine) -> Setup:
        setup = super()._setup(engine)
        setup.goal_test, setup.prune = "never", "paths"
        return setup


class Distances(Mapping[StateT, Cost]):
    """Every cost in it is final. After a limit it holds the nearest states, and `run` goes on."""

    def __init__(self, problem: Problem[StateT], **options: Unpack[SerialOptions]):
        self._search = _Flood(problem, **options)
        self._key = FunctionSpace(problem).key
        self.reason: str | None = None
        """The limit or bound that kept states out, or None if all are here."""
        self.stats = Stats()

    @lists_options
    def run(self, **limits: Unpack[LimitOptions]) -> Self:
        vars(self).pop("_entries", None)
        self.reason = "interrupted"
        result = self._search.run(**limits)
        self.reason, self.stats = result.reason if result.status == "limit" else None, result.stats
        return self

    @property
    def complete(self) -> bool:
        return self.reason is None

    @property
    def status(self) -> str:
        return "solved" if self.complete else "limit"

    @cached_property
    def _entries(self) -> dict[Any, tuple[Any, Any, int]]:
        """For each key, its state, its cost and the number of its node."""
        loop = self._search.procedure.loop
        nodes, space = loop.nodes, loop.space
        costs, states = nodes.costs[:], nodes.states[:]
        if nodes.has_marks:
            taken = sorted(
                (node for node, mark in enumerate(nodes.marks[:]) if mark == TAKEN), key=costs.__getitem__
            )
        else:
            taken = list(range(loop.tested))
        entries: dict[Any, tuple[Any, Any, int]] = {}
        for node in taken:
            state = space.decode(states[node])
            entries.setdefault(self._key(state), (state, space.decode_cost(costs[node]), node))
        return entries

    def __getitem__(self, state: StateT) -> Cost:
        return self._entries[self._key(state)][1]

    def __iter__(self) -> Iterator[StateT]:
        return (state for state, _, _ in self._entries.values())

    def __len__(self) -> int:
        return len(self._entries)

    def items(self) -> ItemsView[StateT, Cost]:
        return _Items(self)

    def path(self, state: StateT) -> list[StateT]:
        """A cheapest path to the state."""
        loop = self._search.procedure.loop
        return loop.space.narrate(loop.nodes.route(self._entries[self._key(state)][2])).states

    def __repr__(self) -> str:
        return f"<Distances to {len(self):,} states{f', stopped by {self.reason}' if self.reason else ''}>"


class _Items(ItemsView[Any, Any]):
    _mapping: Distances

    def __iter__(self) -> Iterator[tuple[Any, Any]]:
        return ((state, cost) for state, cost, _ in self._mapping._entries.values())
