"""`best_paths`: all the cheapest paths, lazily, with their count and the states on them."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import count
from time import perf_counter
from typing import Any, Unpack

from rumbo.core.errors import ProblemError
from rumbo.core.freeze import freeze
from rumbo.core.numbers import exceeds
from rumbo.core.pickles import pickled_in
from rumbo.core.status import EXHAUSTED, FOUND, RUNNING, SPENT
from rumbo.core.system.collector import collector_paused
from rumbo.core.types import Cost, StateT
from rumbo.paths.keywords import SerialOptions, lists_options
from rumbo.paths.many.explored import Exploration
from rumbo.paths.many.links import SINK, SOURCE
from rumbo.paths.many.shortest_path_dag import Tight, census, walks
from rumbo.paths.options import Options
from rumbo.paths.problem import Problem
from rumbo.paths.result import Result
from rumbo.paths.run.procedure import Procedure
from rumbo.paths.run.setup import Setup
from rumbo.paths.search import Enumeration
from rumbo.paths.space.base import Route
from rumbo.paths.strategies import AStar
from rumbo.paths.strategy import Strategy

_Census = tuple[
    int, Callable[[], list[Any]]
]  # the number of paths, and a function that gives the states on them


@lists_options
def best_paths(problem: Problem[StateT], **options: Unpack[SerialOptions]) -> "BestPaths[StateT]":
    """All the cheapest loop-free paths. Float costs that differ only by rounding count as equal.

    >>> steps = lambda cell: [(x, y) for x, y in [(cell[0] + 1, cell[1]), (cell[0], cell[1] + 1)] if max(x, y) <= 9]
    >>> best = best_paths(Problem(start=(0, 0), goal=(9, 9), successors=steps))
    >>> best.cost, best.count, len(best.states)
    (18, 48620, 100)
    """
    return BestPaths(problem, **options)


@pickled_in("rumbo.stored")
@dataclass(frozen=True)
class AllCheapest(Strategy):
    properties = AStar().properties

    def procedure(self, setup: Setup) -> Procedure:
        return _Cheapest(setup)


class _Cheapest(Exploration):
    """Explores until the nodes cost more than the first goal, and then walks the tight edges."""

    walking: Iterator[Any] | None = None
    walked = 0

    @property
    def steps(self) -> int:
        return self.loop.tested + self.walked

    def advance(self, budget: int) -> int:
        if self.walking is None:
            signal = self.explore(min(budget, 1 + self.loop.tested // 16) if self.goals else budget)
            if self.goals and exceeds(self.frontier, self.bound()):
                self.tight = Tight(self.graph())
                self.walking = walks(self.tight, SOURCE, SINK.__ne__)
                return RUNNING
            return signal if signal in (SPENT, EXHAUSTED) else RUNNING
        for _, path in zip(range(budget), self.walking, strict=False):
            self.walked += 1
            if path:
                self.path = path
                return FOUND
            budget -= 1
        return EXHAUSTED if budget else RUNNING

    def narrated(self) -> Route:
        return self.route(self.path)

    def bound(self) -> Cost:
        return self.loop.nodes.costs[self.goals[0]] if self.goals else self.frontier


class _CheapestSearch(Enumeration):
    def may_go_over(self) -> bool:
        """Machine code speeds up the exploring, but not the walking that follows it."""
        return self.attempt.walking is None and super().may_go_over()


class BestPaths(Iterator[Result[StateT]]):
    """Yields a `Result` for each. If a limit stops it, the last is a false one, as with `solutions`."""

    def __init__(self, problem: Problem[StateT], **options: Unpack[SerialOptions]):
        if getattr(problem, "negative", False):
            raise ProblemError("best_paths cannot honour negative=True; search finds one cheapest path")
        self._problem, self._options = problem, options
        self._search = _CheapestSearch(problem, AllCheapest(), **options)
        results = self._search.results(or_failure=True)
        if self._is_bounded(self._search.options):
            results = self._listed()
        self._first, self._rest = next(results), results
        self._begun = False
        self.status, self.reason, self.cost = self._first.status, self._first.reason, self._first.cost
        self._stopped = self.reason is not None and self.reason.startswith(("max_e", "max_s", "max_m"))
        if not self._first:  # there is nothing to list or count, so the search need not be kept
            self._rest = iter(())
            del self._search

    @staticmethod
    def _is_bounded(options: Options) -> bool:
        """The tight edges know nothing of these bounds, so the paths must then be listed."""
        return options.max_depth is not None or options.budget is not None

    def _listed(self) -> Iterator[Result]:
        results = Enumeration(self._problem, **self._options).results(or_failure=True)
        yield (first := next(results))
        for result in results:
            if result and exceeds(result.cost, first.cost):
                return
            yield result

    def __next__(self) -> Result[StateT]:
        first, self._begun = not self._begun, True
        return self._first if first and (self._first or self._stopped) else next(self._rest)

    @property
    def count(self) -> int | None:
        """How many there are; None if a limit stopped the counting."""
        return self._census and self._census[0]

    @property
    def states(self) -> Any:
        """The set of states that lie on any of them, or a list if they cannot be hashed; None after a limit."""
        if self._census is None:
            return None
        try:
            return set(self._states)
        except TypeError:
            return self._states
        except MemoryError:
            return None

    @cached_property
    def _states(self) -> list[Any]:
        assert self._census is not None
        with collector_paused():
            return self._census[1]()

    @cached_property
    def _census(self) -> _Census | None:
        if not self._first:
            return None if self._stopped else (0, list)
        try:
            return self._counted()
        except MemoryError:
            return None

    def _counted(self) -> _Census | None:
        options = self._search.options
        if self._is_bounded(options):
            results = list(self._listed())
            states = {freeze(state): state for result in results for state in result.path or []}
            return (len(results), lambda: list(states.values())) if results[-1] else None
        deadline = perf_counter() + (math.inf if options.max_seconds is None else float(options.max_seconds))
        walked, most = count(1), math.inf if options.max_expansions is None else options.max_expansions
        procedure: Any = self._search.procedure
        counted = census(procedure.tight, lambda: next(walked) <= most and perf_counter() < deadline)
        return counted and (counted[0], partial(procedure.states, sorted(counted[1])))
