"""A depth-first strategy's procedure, with a pool in the place of its loop."""

import pickle
from collections.abc import Callable
from copy import copy
from functools import cache, partial
from typing import Any

from rumbo.core.errors import ProblemError, brief
from rumbo.paths.depth_first.procedure import OneRound, Rounds
from rumbo.paths.depth_first.split.branches import Found
from rumbo.paths.depth_first.split.scheduler import Scheduler
from rumbo.paths.depth_first.split.walker import Recipe, Walker
from rumbo.paths.node import last_node
from rumbo.paths.run.procedure import Procedure, node_later
from rumbo.paths.run.setup import Setup
from rumbo.paths.space.base import Route
from rumbo.workers.pickling import pack
from rumbo.workers.pool import WorkerPool

_SETTINGS = ("prune", "max_depth", "max_cost", "goal_test", "approximate", "every", "budget")


def split_procedure(search: Any, setup: Setup) -> Procedure:
    """A strategy that nobody named, and that cannot be split, runs on one thread."""
    options, strategy = search.options, search.strategy
    recipe = Recipe(
        copy(setup.problem),
        strategy,
        setup.engine.compiled,
        options.children,
        {name: getattr(setup, name) for name in _SETTINGS},
    )
    procedure = strategy.procedure(setup)
    obstacle = _obstacle(procedure, strategy)
    if obstacle and search.strategy_was_named:
        raise ProblemError(obstacle)
    walkers = (
        [] if obstacle else [Walker(recipe, setup)]
    )  # so that its code is compiled before any worker asks
    worker_pool = WorkerPool(recipe, options.workers, options.executor, walkers)
    if obstacle:
        return procedure
    if not worker_pool.local and (walkers[0].repacks or not setup.engine.compiled):
        _require_travelling_states(search.problem)
    procedure.__class__ = _split_kind(procedure.__class__)
    procedure.hire(worker_pool, search.counts_only)
    return procedure


def _obstacle(procedure: Procedure, strategy: Any) -> str | None:
    if type(procedure) not in (OneRound, Rounds):
        return (
            f"{strategy!r} cannot be split among workers. IDAStar(), IterativeDeepening(), BritishMuseum() "
            "and BranchAndBound(depth_first=True) can. So can AStar() and UniformCost(), but not with executor=. "
            "search_many shares out a batch under any strategy"
        )
    if procedure.setup.prune == "paths":
        return 'prune="paths" cannot be split among workers, since it keeps one table of states; use "cycles"'
    if procedure.setup.problem.goal_cost is not None:
        return (
            "a problem with goal_cost= cannot be split among workers; add that cost to the last move instead"
        )
    if procedure.setup.record is not None:
        return "a trace cannot be split among workers, since it follows one line of search"
    return None


def _require_travelling_states(problem: Any) -> None:
    """A copy that is not equal to its original would pass the goal, or a cycle, unseen."""
    key = problem.key if callable(problem.key) else lambda state: state
    for state in (problem.start, *(problem.goals or ())[:1]):
        if key(pickle.loads(pack(state))) != key(state):
            raise ProblemError(
                f"a copy of the state {brief(state)} is not equal to it, so it cannot go to another process: "
                "give its class __eq__ and __hash__, or give key=, or use workers= alone"
            )


class _FoundPath:
    """Stands for the loop's line, for a procedure that reads its solutions there."""

    def __init__(self, scheduler: Scheduler):
        self.scheduler = scheduler

    @property
    def longest(self) -> int:
        return self.scheduler.longest

    def route(self) -> Any:
        return self.scheduler.latest

    def last(self) -> tuple[Any, Any, Any]:
        found = self.route()
        return found.states[-1], found.costs[-1], found.estimates[-1]


@cache
def _split_kind(kind: Any) -> Any:
    class Split(kind):
        def hire(self, worker_pool: WorkerPool, counts_only: bool) -> None:
            improves = self.loop.bounds.improving and not isinstance(self, Rounds)
            if self.setup.every and not improves:
                wanted = "count" if counts_only else "all"
            else:
                wanted = "first" if improves or isinstance(self, Rounds) else "cheaper"
            self.scheduler = Scheduler(self.loop, worker_pool, wanted)
            self.loop.line = _FoundPath(self.scheduler)

        def advance_loop(self, budget: int, onward: bool) -> int:
            return self.scheduler.advance(onward)

        def pause(self) -> None:
            self.scheduler.pause()

        def narrated(self) -> Route:
            return self.told(self.solution())

        def told(self, found: Found) -> Route:
            return found.told or self.setup.space.narrate(found)

        def closest(self, heuristic: Callable[[Any], Any] | None) -> Any:
            found = self.scheduler.closest
            if found is None:
                return None
            return partial(last_node, found.told) if found.told else node_later(self.setup.space, found)

    return Split
