"""`plan` and `Planner`: a search of an AND/OR graph driven under limits, and its result."""

import math
from collections.abc import Hashable, Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any, Generic, Unpack

from rumbo.andor.explored import reader_of
from rumbo.andor.extraction import extract
from rumbo.andor.loops.ao_star import CYCLE, AOStarLoop
from rumbo.andor.loops.ao_star_cyclic import CyclicAOStarLoop
from rumbo.andor.loops.backtracking import Backtracking
from rumbo.andor.loops.graph import NONE, ROOT, SOLVED, Graph
from rumbo.andor.problem import AndOr, checked_combine
from rumbo.andor.result import PlanResult
from rumbo.andor.sources.depth_layers import Layers
from rumbo.andor.sources.source import Source
from rumbo.andor.strategy import AOStar, plan_strategy
from rumbo.core.errors import CompileError, ProblemError, brief
from rumbo.core.limits import Limits
from rumbo.core.numbers import exceeds, padded
from rumbo.core.status import RUNNING, Stats
from rumbo.core.types import StateT
from rumbo.engine.driver import Driver
from rumbo.engine.engine import NEVER, Engine, compiled_engine
from rumbo.engine.job import Guard, Job
from rumbo.engine.policy import Account, is_unasked
from rumbo.paths.keywords import LimitOptions, SerialOptions, StrategyLike, lists_options
from rumbo.paths.options import Options, checked_options
from rumbo.paths.problem import Problem
from rumbo.paths.run.set_order import fixed_count
from rumbo.paths.search import Search
from rumbo.paths.space.base import Space
from rumbo.paths.strategies import DepthFirst

_NO_PLAN = "every option needs a subproblem that has no plan"
_UNSURE = {
    "approximate": "the problem is approximate, so a plan may still exist",
    "overestimate": "the heuristic overestimates, so a plan may still exist",
    "gave_up": "the strategy threw partial plans away, so a plan may still exist",
}


@lists_options
def plan(
    problem: AndOr[StateT],
    strategy: StrategyLike | None = None,
    *,
    combine: str | None = None,
    **options: Unpack[SerialOptions],
) -> PlanResult[StateT]:
    """Find a plan. With no strategy, a cheapest one, by AO*.

    A plan costs its action plus the "sum" of its parts, or with combine="max" the dearest of them. The
    default is the problem's own `combine`.
    """
    planner = Planner(problem, strategy, combine=combine, **options)
    try:
        return planner.run()
    finally:
        # The two refer to each other, which would keep the search in memory until the collector next runs.
        del planner._way


class Planner(Generic[StateT]):
    """The same search as an object, whose `run` can be called again to go on after a limit or Ctrl-C."""

    @lists_options
    def __init__(
        self,
        problem: AndOr[StateT],
        strategy: StrategyLike | None = None,
        *,
        combine: str | None = None,
        **options: Unpack[SerialOptions],
    ):
        if not isinstance(problem, AndOr):
            raise ProblemError(f"plan needs an AndOr, not {brief(problem)}")
        self.problem, self.strategy = problem, plan_strategy(strategy)
        self.combine = problem.combine if combine is None else checked_combine(combine)
        self.options = checked_options(options)
        if self.options.parallel:
            raise ProblemError("an AND/OR search runs on one thread: leave out workers= and executor=")
        if self.options.budget is not None:
            raise ProblemError("budget= is for paths with tuple costs; a plan's cost is bounded by max_cost=")
        backtracks = self.strategy == DepthFirst() and self.options.max_cost is None
        self._way = (_OnGraph if backtracks or isinstance(self.strategy, AOStar) else _OverPlans)(
            self, options
        )

    @lists_options
    def run(self, **limits: Unpack[LimitOptions]) -> PlanResult[StateT]:
        """Search to the end, or to a limit. Limits count from each call."""
        result = self._way.run(limits)
        source = self.graph.source
        cut = isinstance(source, Layers) and source.cut
        if result.status == "unsolvable" and cut:
            result.status, result.reason, result.bound = "limit", "max_depth", 0
        elif result.status == "unsolvable" and self.problem.approximate:
            result.status, result.reason = "gave_up", _UNSURE["approximate"]
        self._examine_heuristic(result)
        if self.problem.approximate or self.graph.misled or result.overestimate is not None:
            result.optimal, result.bound = False, None
        result.combine, result.strategy, result.problem = self.combine, self.strategy, self.problem
        result.open_graph = reader_of(source.graph if isinstance(source, Layers) else self.graph)
        return result

    def _examine_heuristic(self, result: PlanResult) -> None:
        """Check the heuristic that the result rests on, if that can be done."""
        problem = self.problem
        if problem.approximate or not self._way.uses_heuristic:
            return
        if not problem.has_checkable_heuristic or self._way.asks_plan_heuristic:
            result.trusts_heuristic = True
        if problem.has_checkable_heuristic:
            result.overestimate = problem.overestimate(self.combine)
        if result.overestimate is not None and result.status == "unsolvable" and self._marks_dead_ends():
            result.status, result.reason = "gave_up", _UNSURE["overestimate"]
        elif result.status == "unsolvable" and result.trusts_heuristic:
            result.reason = f"{_NO_PLAN}, or that the heuristic calls a dead end"

    def _marks_dead_ends(self) -> bool:
        return math.inf in self.problem.heuristic.values()  # type: ignore[union-attr]

    def new_graph(self, engine: Engine, informed: bool, source: Source | None = None) -> Graph:
        worst_case, depth = self.combine == "max", self.options.max_depth
        graph = Graph(source or self.problem.source(engine), engine, worst_case, informed)
        return graph if depth is None else Graph(Layers(graph, depth), engine, worst_case, informed)

    @property
    def graph(self) -> Graph:
        return self._way.graph


class _Attempt:
    """A graph, and the loop that is growing it."""

    def __init__(self, graph: Graph, loop: AOStarLoop | Backtracking):
        self.graph, self.earlier_steps = graph, 0
        self.use(loop)

    def use(self, loop: AOStarLoop | CyclicAOStarLoop | Backtracking) -> None:
        self.loop, self.run = loop, self.graph.engine.sliced(loop.advance)


class _OnGraph(Job):
    """AO* and depth-first search, which work on the graph itself."""

    attempt: _Attempt
    asks_plan_heuristic = False

    def __init__(self, planner: Planner, given: Mapping[str, Any]):
        self.planner, self.options = planner, planner.options
        for name in ("prune", "ties", "goal_test", "children"):
            if getattr(self.options, name) != getattr(Options, name):
                raise ProblemError(f"{name}= does not apply to {planner.strategy} on an AND/OR problem")
        self.best_first = isinstance(planner.strategy, AOStar)
        self.driver = Driver(self.options.progress)
        self.allowed = NEVER
        self.driver.begin(self, self.options.compile, planner.problem.account())

    @property
    def graph(self) -> Graph:
        return self.attempt.graph

    @property
    def uses_heuristic(self) -> bool:
        return self.graph.informed

    # What the driver calls

    def begin(self, engine: Engine) -> None:
        graph = self.planner.new_graph(engine, self.best_first)
        counts_decide = is_unasked() and self.allowed != NEVER
        is_cheapest = self.best_first and not self.planner.problem.approximate
        if (site := graph.source.set_order_site) is not None and (counts_decide or not is_cheapest):
            raise CompileError(
                "cannot compile options that come in the order of a set, since the answer depends on it; use sorted()",
                *site,
            )
        self.attempt = self.attempt_on(graph)

    def attempt_on(self, graph: Graph) -> _Attempt:
        return _Attempt(
            graph, AOStarLoop(graph, self.max_cost(graph)) if self.best_first else Backtracking(graph)
        )

    def rehearse(self, stand_in: Source) -> None:
        # The real attempt will raise it too, unless it was the stand-in's fault.
        with suppress(CompileError):
            self.attempt_on(self.planner.new_graph(compiled_engine(), self.best_first, stand_in))

    def max_cost(self, graph: Graph) -> Any:
        most = graph.endless if self.options.max_cost is None else padded(self.options.max_cost)
        return type(graph.endless)(min(most, graph.endless)) if graph.compiled else most

    @property
    def steps(self) -> int:
        return self.attempt.earlier_steps + self.attempt.loop.steps

    def advance(self, budget: int) -> int:
        attempt = self.attempt
        attempt.loop.allowed = self.allowed
        signal = attempt.run(budget)
        if signal != CYCLE:
            return signal
        attempt.earlier_steps = self.steps
        attempt.use(CyclicAOStarLoop(attempt.graph, self.max_cost(attempt.graph)))
        return RUNNING

    def stats(self, seconds: float) -> Stats:
        graph, why = self.graph, self.driver.why_interpreted
        counts = graph.size, graph.expanded, graph.generated
        return Stats(*counts, seconds=seconds, compiled=graph.compiled, why_interpreted=why)

    @property
    def guard(self) -> Guard | None:
        return self.graph.source.guard

    def has_answer(self) -> bool:
        return len(self.graph.values) > 0 and self.graph.marks[ROOT] == SOLVED

    def position(self) -> Hashable | None:
        graph = self.graph
        return None if graph.source.set_order_site else (graph.size, graph.expanded, graph.generated)

    def has_reached_fixed_count(self) -> bool:
        return self.graph.generated >= fixed_count(self.planner.problem.start)

    # Running

    def run(self, given: Mapping[str, Any]) -> PlanResult:
        options = self.options
        limits = replace(Limits(options.max_expansions, options.max_seconds, options.max_memory), **given)
        self.driver.allow(limits)
        more = limits.max_expansions
        self.allowed = NEVER if more is None else min(NEVER, self.graph.expanded + more)
        while True:
            signal = self.driver.drive(self)
            if isinstance(signal, str):
                self.driver.hand_back(self)
            else:
                self.driver.note_end(self)
            try:
                return self.outcome(signal)
            except CompileError as error:  # The cost is too large for compiled code to have added up exactly.
                self.driver.fall_back(self, error)

    def outcome(self, signal: int | str) -> PlanResult:
        graph, stats, most = self.graph, self.stats(self.driver.seconds), self.options.max_cost
        value = graph.number(graph.values[ROOT]) if len(graph.values) else 0
        solved = self.has_answer()
        if solved:
            graph.require_exact(value)
        if solved and (most is None or not exceeds(value, most)):
            optimal = self.best_first or value == 0
            result: PlanResult = PlanResult("solved", None, value, optimal, value if optimal else 0, stats)
            if self.options.max_depth is not None:  # `extract` may swap a part for a cheaper one.
                result.tree = extract(graph, graph.choice_of)
                result.cost = result.tree.cost
            return result
        if isinstance(signal, str):
            return PlanResult("limit", signal, bound=value if value != math.inf else 0, stats=stats)
        if self.best_first and value != math.inf:
            return PlanResult("limit", "max_cost", bound=value, stats=stats)
        return PlanResult("unsolvable", _NO_PLAN, bound=math.inf, stats=stats)


class _PlanProblem(Problem):
    def __init__(self, planner: Planner):
        # These arguments are never read, since all the states come from `space`.
        super().__init__(start=0, goals=[], edges={}, approximate=planner.problem.approximate)
        self.planner = planner

    def account(self) -> Account:
        return self.planner.problem.account()

    def space(self, engine: Engine) -> Space:
        from rumbo.andor.loops.partial_plans import PartialPlans

        own = self.planner.problem.plan_heuristic
        if engine.compiled and own is not None:
            raise CompileError("plan_heuristic cannot be compiled; use compile=False")
        return PartialPlans(self.planner.new_graph(engine, informed=True), own)


class _PlanSearch(Search):
    def rehearse(self, stand_in: Any) -> None:
        """The stand-in is a source, and not a space, so this search only waits for its functions."""


class _OverPlans:
    """The other strategies, as searches for a path through partial plans."""

    def __init__(self, planner: Planner, given: Mapping[str, Any]):
        self.problem = _PlanProblem(planner)
        # No partial plan is met twice, and the graph sees to the depth.
        self.options: dict[str, Any] = {**given, "prune": "none", "max_depth": None}
        self.search = _PlanSearch(self.problem, planner.strategy, **self.options)

    @property
    def plans(self) -> Any:
        return self.search.procedure.setup.space

    @property
    def graph(self) -> Graph:
        return self.plans.graph

    @property
    def uses_heuristic(self) -> bool:
        """Even a blind strategy leaves out the options that the heuristic calls dead ends."""
        graph = self.plans.graph
        return self.search.findings.trusts_heuristic or (graph.informed and graph.endless in graph.values[:])

    @property
    def asks_plan_heuristic(self) -> bool:
        return self.plans.asks_user

    def run(self, limits: LimitOptions) -> PlanResult:
        try:
            return self.outcome(self.search.run(**limits))
        except CompileError as error:  # The cost is too large for compiled code to have added up exactly.
            if self.search.options.compile or not self.graph.compiled:
                raise
            self.options["compile"] = False
            self.search = _PlanSearch(self.problem, self.search.strategy, **self.options)
            result = self.run(limits)
            result.stats = replace(result.stats, why_interpreted=str(error))
            return result

    def outcome(self, found: Any) -> PlanResult:
        reason = {"unsolvable": _NO_PLAN, **_UNSURE}.get(found.status, found.reason)
        result: PlanResult = PlanResult(
            found.status, reason, None, found.optimal, found.bound, found.stats, found.trace
        )
        if found.path is not None:
            plans = self.plans
            choices = plans.choices(found.path[-1].number)
            result.tree = tree = extract(plans.graph, lambda node: choices.get(node, NONE))
            plans.graph.require_exact(tree.cost)
            result.cost = tree.cost
            result.bound = tree.cost if found.optimal else found.bound
        return result
