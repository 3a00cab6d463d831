"""`longest_path`: every state is first seen once, and then only the cycles among them are searched."""

from dataclasses import dataclass
from typing import Unpack

from rumbo.core.errors import ProblemError
from rumbo.core.limits import Limits
from rumbo.core.pickles import pickled_in
from rumbo.core.status import EXHAUSTED, FOUND, RUNNING, Stats
from rumbo.core.totals import as_given
from rumbo.core.types import Cost, StateT
from rumbo.engine import policy
from rumbo.engine.driver import Driver
from rumbo.paths.depth_first.procedure import OneRound
from rumbo.paths.keywords import SerialOptions, lists_options
from rumbo.paths.longest.acyclic import Peeling
from rumbo.paths.longest.cyclic import RegionSearches, Ways
from rumbo.paths.many.explored import Explored, Survey
from rumbo.paths.problem import Problem
from rumbo.paths.result import Result
from rumbo.paths.run.findings import cost_of_staying
from rumbo.paths.run.procedure import Procedure
from rumbo.paths.run.setup import Setup
from rumbo.paths.search import Search
from rumbo.paths.space.base import Route
from rumbo.paths.strategies import BritishMuseum
from rumbo.paths.strategy import Strategy

_SLICE = 1 << 14  # vertices between two chances for Ctrl-C


@lists_options
def longest_path(problem: Problem[StateT], **options: Unpack[SerialOptions]) -> Result[StateT]:
    """Find the dearest loop-free path from a start to a goal. The heuristic is not used.

    Where there is no cycle, this takes time for the states and edges. Among cycles it may take exponential
    time, and at a limit the result is the best so far, and not `optimal`.

    >>> longest_path(Problem(start="A", goal="C", edges={"A": {"B": 1, "C": 2}, "B": {"A": 1, "C": 2}}))
    Result(solved, cost 3, optimal: A → B → C)
    """
    # A problem with resources would otherwise be pruned by dominance.
    options["prune"] = options.get("prune") or "cycles"
    return _LongestSearch(problem, Dearest(), **options).run()


@pickled_in("rumbo.stored")
@dataclass(frozen=True)
class Dearest(Strategy):
    name = "longest"
    prune = "cycles"
    takes_negative_costs = True
    uses_dominance = False
    properties = BritishMuseum().properties

    def procedure(self, setup: Setup) -> Procedure:
        if setup.prune != "cycles" or setup.goal_test != "taken":
            raise ProblemError(
                "longest_path must see every loop-free path, so it takes no prune= or goal_test="
            )
        # Under a bound, the best way on from a state depends on the path to it. A trace shows whole paths too.
        bounds = setup.max_depth, setup.max_cost, setup.budget, setup.record
        return _LongestSurvey(setup) if bounds == (None,) * 4 else _EveryPath(setup)


class _EveryPath(OneRound):
    """Goes through every loop-free path, and gives FOUND for each that is dearer than all before it."""

    def __init__(self, setup: Setup):
        super().__init__(setup, informed=False, improving=False)
        self.record: Cost = None

    def advance(self, budget: int) -> int:
        signal = super().advance(budget)
        if signal == FOUND:
            cost = self.loop.line.last()[1]
            if self.record is not None and cost <= self.record:
                return RUNNING
            self.record = cost
        return signal


class _LongestSurvey(Survey):
    def ways(self) -> Ways:
        links = self.links()
        graph = Explored(links, self.goals)
        peeling = Peeling(self.setup, links, list(graph.goals))
        peel = self.setup.engine.sliced(peeling.advance)
        while peel(_SLICE) == RUNNING:
            pass
        return Ways(graph, peeling)

    def first_answer(self) -> Route | None:
        """The dearest of the paths by which goals were first reached."""
        nodes = self.loop.nodes
        goal = max(self.goals, key=nodes.costs.__getitem__, default=None)
        return None if goal is None else self.setup.space.narrate(nodes.route(goal))


class _LongestSearch(Search):
    resumable = False

    def _outcome(self, signal: int | str) -> Result:
        survey, stats = self._whole, None
        route = self.findings.latest if self.findings.count else None
        if isinstance(survey, _LongestSurvey) and survey.goals:
            try:
                if signal == EXHAUSTED:
                    ways = survey.ways()
                    signal, stats = self._search_regions(ways)
                    route = survey.route(path) if (path := ways.best_path()) else None
                route = route or survey.first_answer()
            except MemoryError:
                signal, route = "max_memory", None
        if route is None:
            result = super()._outcome(signal)
            result.bound = None
            return result
        if len(route.states) == 1:
            route.costs[-1] = cost_of_staying(self.problem, route.costs[-1])
        cost, limit = as_given(route.costs[-1]), signal if isinstance(signal, str) else None
        optimal = limit is None and not self.problem.approximate
        result = self._signed(
            Result("solved", limit, route.states, route.actions, cost, optimal, cost if optimal else None)
        )
        result.stats = stats or result.stats
        return result

    def _search_regions(self, ways: Ways) -> tuple[int | str, Stats]:
        """This calls none of the user's functions, so it goes over to machine code by an account of its own."""
        options, driver = self.options, Driver(self.options.progress)
        job = RegionSearches(ways, self.stats(), self._allowed)
        job.is_timed = self.is_timed
        driver.begin(job, options.compile, policy.account_of(RegionSearches, policy.BuiltIn))
        seconds = None if options.max_seconds is None else max(0.0, self._driver.seconds_left)
        driver.allow(Limits(None, seconds, options.max_memory))
        return driver.drive(job), job.stats(driver.seconds)
