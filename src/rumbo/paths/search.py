"""`search`, `solutions` and `Search`: a procedure driven under limits, and the result that it earns."""

import math
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from typing import Any

from rumbo.core.driver import Driver
from rumbo.core.engine import INTERPRETED, NEVER, Engine, compiled_engine
from rumbo.core.errors import CompileError, ProblemError, brief
from rumbo.core.limits import Limits
from rumbo.core.numbers import exceeds
from rumbo.core.status import EXHAUSTED, FOUND, RUNNING, Stats
from rumbo.paths.names import as_strategy
from rumbo.paths.options import checked_options
from rumbo.paths.problem import Problem
from rumbo.paths.procedure import Procedure
from rumbo.paths.result import Result
from rumbo.paths.setup import Setup
from rumbo.paths.space import Outgrown, Route
from rumbo.paths.strategies import AStar, BreadthFirst, IDAStar, UniformCost
from rumbo.paths.strategy import Strategy
from rumbo.paths.trace import Record, Trace

_STEPPED, _REBUILD, _SHARPEN = 10, 11, 12  # signals of our own
_TIME_TO_COMPILE = 10  # seconds that must be left, to compile unasked what is not cached


def search(problem: Problem, strategy: Any = None, **options: Any) -> Result:
    """Find a path. With no strategy, a cheapest one, in the fastest way known.

    >>> roads = {"A": {"B": 1, "C": 5}, "B": {"C": 2}}
    >>> search(Problem(start="A", goal="C", edges=roads))
    Result(solved, cost 3, optimal: A → B → C)
    """
    answer = None
    if strategy is None and isinstance(problem, Problem):
        if not options or options == {"compile": True}:
            answer = problem.shortcut(bool(options))
        elif options.keys() <= {"max_seconds", "max_expansions"}:
            answer = problem.shortcut_within(Limits(**options))
    return Search(problem, strategy, **options).run() if answer is None else answer


def solutions(problem: Problem, strategy: Any = None, **options: Any) -> Iterator[Result]:
    """Yield every solution, in the order that the strategy meets them; with none named, cheapest first.

    A strategy that improves on its solutions yields each better one. If max_expansions, max_seconds or
    max_memory stops the search, the last result is a false one with the status "limit".
    """
    return Enumeration(problem, strategy, **options).results()


class Search:
    """A search as an object, which can be taken a step at a time, and resumed after a limit or Ctrl-C."""

    every = counts_only = False
    refutable = True
    least_cost: Any = 0

    def __init__(self, problem: Problem, strategy: Any = None, **options: Any):
        if not isinstance(problem, Problem):
            raise ProblemError(f"search needs a Problem, not {brief(problem)}")
        self.problem = problem
        self.options = checked_options(options)
        self._check_ends()
        self.strategy_was_named = strategy is not None
        self.strategy = self._default_strategy() if strategy is None else as_strategy(strategy)
        self._driver = Driver(self.options.progress)
        self._result: Result | None = None  # once the search has ended
        self._best: Route | None = None
        self._lowest_cost: Any = math.inf
        self._bound = self.least_cost
        self._misled = problem.approximate  # whether the heuristic is not to be trusted
        self._found = 0  # solutions taken from the procedure
        self._furthest = Stats()
        self._stop_at_tested = NEVER
        self._allowed = NEVER
        self._trial, self._asked_at = problem.trial(self.strategy), 0.0
        teaching = self.options.trace or self.options.children != "given"
        self._patience = problem.patience() if self.options.compile is None and not teaching else None
        if self.options.compile and self.options.children != "given":
            raise CompileError(
                "children= cannot be compiled: give the moves in that order, or use compile=False"
            )
        self._build(compiled_engine() if self.options.compile and not teaching else INTERPRETED)

    def _check_ends(self) -> None:
        if self.problem.goals is None and self.problem.is_goal is None:
            raise ProblemError("give where to end: goal=state, goals=[...] or is_goal=f(state)")

    def _default_strategy(self) -> Strategy:
        problem = self.problem
        if (own := problem.strategy_for(self.options)) is not None:
            return own
        if problem.heuristic is not None:
            return AStar()
        return BreadthFirst() if problem.successors is not None and problem.cost is None else UniformCost()

    def _setup(self, engine: Engine) -> Setup:
        options, space = self.options, self.problem.space(engine)
        if options.children != "given":
            from rumbo.paths.reordered import reordered

            space = reordered(space, options.children)
        return Setup(
            space,
            engine,
            self.problem,
            prune=options.prune or ("cycles" if self.every else self.strategy.prune),
            ties=options.ties,
            max_depth=options.max_depth,
            max_cost=options.max_cost,
            goal_test=options.goal_test,
            approximate=self.problem.approximate,
            every=self.every,
            record=Record() if options.trace else None,
        )

    def _procedure_for(self, setup: Setup) -> Procedure:
        if self.options.parallel:
            from rumbo.parallel import split_procedure

            return split_procedure(self, setup)
        return self.strategy.procedure(setup)

    def _build(self, engine: Engine) -> None:
        """Begin, or begin again. A search is deterministic, so it comes back to where it was."""
        self.procedure = self._procedure_for(self._setup(engine))
        self._to_skip = self._found
        self._unnoted = False  # whether Ctrl-C came between a solution and its noting
        self._driver.torn = False

    # What the driver calls

    @property
    def steps(self) -> int:
        return self.procedure.steps

    def advance(self, budget: int) -> int:
        procedure = self.procedure
        if self._trial is not None and not self._found and self._stop_at_tested == NEVER:
            if procedure.steps < self._trial:
                budget = min(budget, self._trial - procedure.steps)
            elif self._took_sharper():
                return _SHARPEN
        if self._patience is not None and procedure.steps >= self._patience:
            return _REBUILD
        if self._stop_at_tested != NEVER:
            if procedure.stats(0).tested >= self._stop_at_tested:
                return _STEPPED
            budget = 1
        signal = procedure.advance(budget)
        if signal == FOUND and self._to_skip:
            self._to_skip -= 1
            return RUNNING
        self._unnoted = signal == FOUND
        return signal

    def stats(self, seconds: float | None = None) -> Stats:
        """The work done so far."""
        return self.procedure.stats(self._driver.seconds if seconds is None else seconds)

    # Running

    def run(self, **limits: Any) -> Result:
        """Search to the end, or to a limit; call it again to go on. Limits count from each call."""
        self._allow(limits)
        return self._finish()  # type: ignore[return-value]

    def step(self) -> Result | None:
        """Take one node. Gives the result once the search has ended, and None before."""
        self._allow({})
        self._stop_at_tested = self._done().tested + 1
        try:
            return self._finish()
        finally:
            self._stop_at_tested = NEVER

    def _done(self) -> Stats:
        """The work done, counting what a search that begins again has yet to redo."""
        if self.stats().tested >= self._furthest.tested:
            self._furthest = self.stats()
        return self._furthest

    def _allow(self, given: dict[str, Any]) -> None:
        options = self.options
        limits = (
            replace(Limits(options.max_expansions, options.max_seconds, options.max_memory), **given)
            if given
            else options
        )
        self._driver.allow(limits)
        more = limits.max_expansions
        self._allowed = NEVER if more is None else min(NEVER, self._done().expanded + more)

    def _finish(self) -> Result | None:
        if self._result is not None:
            return self._result
        if self.refutable and (why := self.problem.refutation()) is not None:
            self._result = self._unsolved("unsolvable", why)
            return self._result
        signal: int | str = FOUND
        try:
            while signal == FOUND and (self._best is None or self.procedure.goes_on):
                signal = self._drive()
        finally:
            self.procedure.pause()
        if signal == _STEPPED:
            return None
        result = self._outcome(signal)
        if not isinstance(signal, str):
            self._result = result
        return result

    def _drive(self) -> int | str:
        """Go on to the next solution, which is noted, or to whatever else stops the search."""
        signal: int | str = FOUND
        while self._driver.torn or not self._unnoted:
            if self._driver.torn:
                self._furthest = Stats() if signal == _SHARPEN else self._done()
                self.procedure.pause()
                self._build(self.procedure.setup.engine)
            self.procedure.allow(self._allowed)
            try:
                signal = self._driver.drive(self)
            except Outgrown:
                continue
            if signal == _SHARPEN:
                self._driver.torn = True
            elif signal == _REBUILD:
                self._compile_unasked()
            else:
                break
        if signal == FOUND:
            self._driver.torn = True
            self._note(self.procedure.narrated())
            self._unnoted = self._driver.torn = False
        return signal

    def _took_sharper(self) -> bool:
        driver = self._driver
        sharper = self.problem.sharper(
            driver.seconds - self._asked_at, driver.seconds_left, driver.max_memory
        )
        self._asked_at = driver.seconds
        if sharper is not None:
            self.problem, self._trial = sharper, sharper.trial(self.strategy)
            self._patience = self._patience and sharper.patience()
        return sharper is not None

    def _compile_unasked(self) -> None:
        from rumbo.native.loader import NotCached, may_compile

        self.procedure.pause()
        self._done()
        self._patience = None
        token = may_compile.set(self._driver.seconds_left > _TIME_TO_COMPILE)
        try:
            self._build(compiled_engine())
        except (NotCached, CompileError):  # nobody asked for it, and the interpreted search goes on
            pass
        finally:
            may_compile.reset(token)

    def _note(self, route: Route) -> None:
        cost = route.costs[-1]
        if self.procedure.estimates_cost_left:
            pairs = zip(route.costs, route.estimates, strict=True)
            # A Decimal cost cannot be added to a float estimate.
            sums = ((float(g) if type(h) is float else g) + h for g, h in pairs if h)
            self._misled = self._misled or exceeds(max(sums, default=0), cost)
        self._latest = route
        if self._best is None or cost < self._lowest_cost:
            self._best, self._lowest_cost = route, cost
        self._found += 1

    # Results

    def _outcome(self, signal: int | str) -> Result:
        procedure = self.procedure
        reason = signal if isinstance(signal, str) else None
        if self._best is not None:
            return self._solved(self._best, reason)
        if reason is not None:
            return self._unsolved("limit", reason)
        if procedure.threw_away():
            return self._unsolved("gave_up", "the strategy threw nodes away, so a path may still exist")
        if (bound := procedure.cut_by()) is not None:
            return self._unsolved("limit", bound)
        if self.problem.approximate:
            return self._unsolved("gave_up", "the problem is approximate, so a path may still exist")
        return self._unsolved("unsolvable", "every reachable state was tried")

    def _proven_bound(self) -> Any:
        procedure = self.procedure
        if not self._driver.torn and self._bound < self._lowest_cost:
            bound = procedure.setup.space.decode_cost(procedure.bound())
            self._bound = max(self._bound, min(self._lowest_cost, bound))
        return None if self._misled else self._bound

    def _solved(self, route: Route, reason: str | None = None) -> Result:
        cost = route.costs[-1]
        # Listing further solutions proves nothing more about the lowest cost.
        listing = self.every and self._found > 1 and not self.procedure.goes_on
        bound = (None if self._misled else self._bound) if listing else self._proven_bound()
        optimal = bound is not None and not exceeds(cost, bound)
        return self._result_of(
            "solved", reason, route.states, route.actions, cost, optimal, cost if optimal else bound
        )

    def _unsolved(self, status: Any, reason: str) -> Result:
        bound = math.inf if status == "unsolvable" else self._proven_bound()
        if bound == math.inf and status != "unsolvable":  # only the paths within the bounds are ruled out
            bound = self.options.max_cost if reason == "max_cost" else self.procedure.floor()
        result = self._result_of(status, reason, bound=bound)
        if not self._driver.torn:
            result.find_closest = self.procedure.closest(_as_function(self.problem.heuristic))
        return result

    def _result_of(self, *fields: Any, **named: Any) -> Result:
        setup = self.procedure.setup
        setup.space.audit()
        trace = None if setup.record is None else Trace(setup.record)
        return Result(
            *fields, **named, stats=self.stats(), trace=trace, strategy=self.strategy, problem=self.problem
        )  # type: ignore[misc]


class Enumeration(Search):
    every = True

    def _default_strategy(self) -> Strategy:
        from rumbo.paths.cheapest_first import CheapestFirst

        options = self.options
        if (
            options.parallel
            and type(self.problem) is Problem
            and not options.trace
            and options.prune != "paths"
        ):
            return IDAStar()  # cheapest first too, and it can be split
        if options.trace or options.prune in ("none", "paths") or options.ties is not None:
            return AStar()
        return CheapestFirst()

    def results(self, or_failure: bool = False) -> Iterator[Result]:
        """`or_failure`: if there is no solution, yield the result that says why."""
        self._allow({})
        if self.problem.refutation() is not None:
            yield from [self.run()] * or_failure
            return
        try:
            while (signal := self._drive()) == FOUND:
                yield self._solved(self._latest)
        finally:
            self.procedure.pause()
        if signal != EXHAUSTED:
            yield self._unsolved("limit", str(signal))
        elif or_failure and not self._found:
            yield self._outcome(signal)


def _as_function(heuristic: Any) -> Callable[[Any], Any] | None:
    return (lambda state: heuristic.get(state, 0)) if isinstance(heuristic, Mapping) else heuristic
