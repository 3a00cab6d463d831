"""`search`, `solutions` and `Search`: a procedure driven under limits, and the result that it earns."""

from collections.abc import Hashable, Iterator
from contextlib import suppress
from dataclasses import replace
from time import perf_counter
from typing import Any, Generic, Unpack

from rumbo.core.errors import CompileError, ProblemError, brief
from rumbo.core.limits import Limits
from rumbo.core.status import EXHAUSTED, FOUND, RUNNING, Stats
from rumbo.core.types import StateT
from rumbo.engine import policy
from rumbo.engine.driver import Driver
from rumbo.engine.engine import NEVER, Engine, compiled_engine
from rumbo.engine.job import Guard, Job
from rumbo.paths.kept.shapes import kept_search
from rumbo.paths.keywords import LimitOptions, SearchOptions, StrategyLike, lists_options
from rumbo.paths.options import checked_options
from rumbo.paths.problem import Problem
from rumbo.paths.result import Result
from rumbo.paths.run.findings import Findings
from rumbo.paths.run.given import Given
from rumbo.paths.run.ledger import Ledger, keeping
from rumbo.paths.run.posing import complete_setup, default_prune, posed
from rumbo.paths.run.procedure import Procedure
from rumbo.paths.run.set_order import fixed_count, require_any_order
from rumbo.paths.run.setup import Setup
from rumbo.paths.space.base import Space
from rumbo.paths.space.function_space import FunctionSpace
from rumbo.paths.strategies import AStar, BellmanFord, BreadthFirst, IDAStar, UniformCost
from rumbo.paths.strategy import Strategy
from rumbo.paths.strategy_names import as_strategy
from rumbo.paths.trace import Record, Trace

_STEPPED, _SHARPEN = 10, 11  # signals of our own
_STEPS_A_STATE = 10  # Telling one state of a compiled path takes as long as so many interpreted steps.


@lists_options
def search(
    problem: Problem[StateT], strategy: StrategyLike | None = None, **options: Unpack[SearchOptions]
) -> Result[StateT]:
    """Find a path. With no strategy, a cheapest one, in the fastest way known.

    `strategy` is one such as `AStar(weight=2)`, its short name such as "bfs", or an agenda of your own.

    >>> roads = {"A": {"B": 1, "C": 5}, "B": {"C": 2}}
    >>> search(Problem(start="A", goal="C", edges=roads))
    Result(solved, cost 3, optimal: A → B → C)
    """
    answer = None
    if type(problem) is Problem:
        answer = kept_search(problem, strategy, options)
    elif strategy is None and isinstance(problem, Problem):
        if not options or options == {"compile": True}:
            answer = problem.shortcut(bool(options))
        elif options.keys() <= {"max_seconds", "max_expansions"}:
            answer = problem.shortcut_within(Limits(**options))  # type: ignore[misc]
    return run_search(problem, strategy, options) if answer is None else answer


def run_search(problem: Problem, strategy: StrategyLike | None, options: Any) -> Result:
    """A search that has no memory even to begin in, or to begin again in, has met its limit too."""
    try:
        once = Search(problem, strategy, **options)
        once.resumable = False
        return once.run()
    except MemoryError:
        return Result("limit", "max_memory", problem=problem)


@lists_options
def solutions(
    problem: Problem[StateT], strategy: StrategyLike | None = None, **options: Unpack[SearchOptions]
) -> Iterator[Result[StateT]]:
    """Yield every solution, in the order that the strategy meets them; with none named, cheapest first.

    A strategy that improves on its solutions yields each better one. If max_expansions, max_seconds or
    max_memory stops the search, the last result is a false one with the status "limit".
    """
    return Enumeration(problem, strategy, **options).results()


class Search(Job, Generic[StateT]):
    """A search as an object, which can be taken a step at a time, and resumed after a limit or Ctrl-C."""

    every = counts_only = False
    refutable = resumable = pays_to_stop = True
    least_cost: Any = 0

    @lists_options
    def __init__(
        self, problem: Problem[StateT], strategy: StrategyLike | None = None, **options: Unpack[SearchOptions]
    ):
        if not isinstance(problem, Problem):
            raise ProblemError(
                f"search needs a Problem, not {brief(problem)}. A graph or a grid gives one by "
                ".problem(start, goal); a Game goes to best_move, and an AndOr to plan"
            )
        self.problem = problem
        self.options = checked_options(options)
        self.strategy_was_named = strategy is not None
        self.strategy = self._default_strategy() if strategy is None else as_strategy(strategy)
        self.problem = problem = problem.prepared_for(self.strategy, self.options)
        self._check_ends()
        self._was_held_up = False  # whether a run has ended at a limit that preparing the problem met
        self._prune = self.options.prune or default_prune(problem, self.strategy, self.options, self.every)
        self._posed = self._pose(problem)
        self._driver = Driver(self.options.progress)
        self._result: Result | None = None  # once the search has ended
        self.findings = Findings(problem.approximate, self.least_cost, problem.negative)
        self._furthest = Stats()
        self._stop_at_tested = NEVER
        self._allowed = NEVER
        self._trial, self._asked_at = problem.trial(self.strategy), 0.0
        teaching = self.options.trace or self.options.children != "given"
        if self.options.compile and self.options.children != "given":
            raise CompileError(
                "children= cannot be compiled: give the moves in that order, or use compile=False"
            )
        compile = False if teaching else self.options.compile
        self._given = Given() if self.every and compile is None else None
        self._reordered = False  # whether solutions may come in another order than they did before
        self._replay: Any = None
        self._ledger: Ledger | None = None
        self.is_timed = self.options.max_seconds is not None
        self._driver.begin(self, compile, problem.account() if compile is None else None)

    def _check_ends(self) -> None:
        if self.problem.goals is None and self.problem.is_goal is None:
            raise ProblemError("give where to end: goal=state, goals=[...] or is_goal=f(state)")

    def _pose(self, problem: Problem) -> Problem:
        """The problem as this search's strategy and options need it."""
        return posed(problem, self.strategy, self.options, self._prune == "paths" and not self.every)

    def _default_strategy(self) -> Strategy:
        problem = self.problem
        if problem.negative:
            return BellmanFord()
        if (own := problem.strategy_for(self.options)) is not None:
            return own
        if problem.heuristic is not None or self.options.budget is not None:
            return AStar()
        is_even = problem.successors is not None and problem.cost is None and problem.goal_cost is None
        return BreadthFirst() if is_even else UniformCost()

    def _setup(self, engine: Engine, space: Space) -> Setup:
        options = self.options
        if options.children != "given":
            from rumbo.paths.space.reordered import reordered

            space = reordered(space, options.children)
        setup = Setup(
            space,
            engine,
            self._posed,
            prune=self._prune,
            ties=options.ties,
            max_depth=options.max_depth,
            max_cost=options.max_cost,
            goal_test=options.goal_test,
            approximate=self.problem.approximate,
            every=self.every,
            record=Record() if options.trace else None,
            budget=options.budget,
        )
        return complete_setup(setup, stops=self.pays_to_stop)

    def _procedure_for(self, setup: Setup) -> Procedure:
        if self.options.parallel:
            self.on_many_threads = True
            if self.options.executor is None and self.strategy in (AStar(), UniformCost()):
                from rumbo.paths.best_first.split.procedure import split_by_hash

                return split_by_hash(self, setup)
            from rumbo.paths.depth_first.split.procedure import split_procedure

            return split_procedure(self, setup)
        return self.strategy.procedure(setup)

    @property
    def procedure(self) -> Procedure:
        return self.attempt

    # What the driver calls

    def begin(self, engine: Engine) -> None:
        if self.attempt is not None:
            self._done()
        problem = self._posed
        if self._replay is not None:
            problem, self._replay.is_behind = self._replay.problem, True
        if self._resumes_interpreted(engine):
            return
        with keeping(engine.compiled and self._may_keep_ledger()):
            space = problem.space(engine)
        setup, given = self._setup(engine, space), self._given
        reordered = self._reordered or self._driver.data_changed
        if setup.space.set_order_site is not None:
            require_any_order(setup, self.strategy, policy.is_unasked() and self._allowed != NEVER)
            reordered = reordered or self.options.compile is None
        procedure = self._procedure_for(setup)
        if given is not None and setup.space.guard is not None:
            given.keep_marks(FunctionSpace(self._posed).key)
        if not reordered:
            procedure.to_skip = self.findings.count
        elif given is not None:
            procedure.to_skip = given.marks()
        writer = space.guard.writer if space.guard is not None else None
        if writer is not None and self._ledger is None:
            self._ledger = Ledger(self.attempt)
        if self._ledger is not None:
            self._ledger.follow(writer)
        self.attempt, self._reordered = procedure, reordered

    def _may_keep_ledger(self) -> bool:
        """Other threads, such as those of a batch, may be running the same functions on the same objects."""
        import threading

        return not self.options.parallel and threading.current_thread() is threading.main_thread()

    def _resumes_interpreted(self, engine: Engine) -> bool:
        """Where compiled code that writes must stop, it is undone, and the interpreted attempt goes on."""
        if (ledger := self._ledger) is None:
            return False
        ledger.close(None, is_watched=False)
        if engine.compiled:
            return False
        if not ledger.has_writes:
            self._ledger = None
            return False
        if self._replay is not None or self._driver.data_changed or not ledger.undo_all():
            return False
        self._ledger = None
        if ledger.interpreted is not None:
            self.attempt = ledger.interpreted
            self.attempt.to_skip = self.findings.count
        return ledger.interpreted is not None

    def write_back(self, is_intact: bool, is_watched: bool = False) -> None:
        if self._ledger is not None:
            self._ledger.close(self.attempt if is_intact else None, is_watched or self.resumable)

    def put_back(self, attempt: Procedure) -> None:
        self.write_back(is_intact=False)
        self.attempt, self._ledger = attempt, None

    @property
    def steps(self) -> int:
        return self.attempt.steps

    def advance(self, budget: int) -> int:
        procedure: Procedure = self.attempt
        if self._trial is not None and not self.findings.count and self._stop_at_tested == NEVER:
            if procedure.steps < self._trial:
                budget = min(budget, self._trial - procedure.steps)
            elif self._took_sharper():
                return _SHARPEN
        if self._stop_at_tested != NEVER:
            if procedure.stats(0).tested >= self._stop_at_tested:
                return _STEPPED
            budget = 1
        signal = None if self._ledger is None else self._ledger.advance(procedure, budget, self._allowed)
        if signal is None and self._replay is not None and self._replay.is_behind:
            signal = self._replay.advance(procedure, budget, self._allowed)
        if signal is None:
            procedure.allow(self._allowed)
            signal = procedure.advance(budget)
        if self._ledger is not None:
            self._ledger.check()
        if signal == FOUND:
            procedure.found += 1
            if procedure.to_skip and self._was_met_before(procedure):
                return RUNNING
        procedure.unnoted = signal == FOUND
        return signal

    def _was_met_before(self, procedure: Procedure) -> bool:
        if isinstance(procedure.to_skip, int):
            return procedure.found <= procedure.to_skip
        assert self._given is not None
        route = procedure.narrated()
        mark = self._given.mark(route.states, route.costs[-1])
        procedure.to_skip[mark] -= 1
        return bool(procedure.to_skip[mark] >= 0)

    def stats(self, seconds: float | None = None) -> Stats:
        """The work done so far."""
        stats = self.procedure.stats(self._driver.seconds if seconds is None else seconds)
        why = self._driver.why_interpreted
        return stats if why is None else replace(stats, why_interpreted=why)

    def pause(self) -> None:
        self.attempt.pause()

    @property
    def guard(self) -> Guard | None:
        guard = self.procedure.setup.space.guard
        if guard is not None:
            guard.concurrent = self.on_many_threads
        return guard

    def keep_old_data(self) -> bool:
        if not self.on_many_threads and not self._driver.needs_restart:
            self._replay = self.procedure.setup.space.replay(self.procedure)
        return self._replay is not None

    def rehearse(self, stand_in: Space) -> None:
        # The real attempt will raise it too, unless it was the stand-in's fault.
        with suppress(CompileError):
            self.strategy.procedure(self._setup(compiled_engine(), stand_in))

    def may_go_over(self) -> bool:
        if self._stop_at_tested != NEVER:
            return False
        given = self._given
        return given is None or (given.is_whole and given.states * _STEPS_A_STATE <= self.steps)

    def position(self) -> Hashable | None:
        procedure = self.procedure
        if self.on_many_threads or procedure.setup.space.set_order_site is not None:
            return None
        stats = procedure.stats(0)
        return (
            procedure.found,
            stats.tested,
            stats.expanded,
            stats.generated,
            stats.reopened,
            stats.peak_agenda,
        )

    def has_reached_fixed_count(self) -> bool:
        return self.procedure.stats(0).generated >= fixed_count(self.problem.start)

    # Running

    @lists_options
    def run(self, **limits: Unpack[LimitOptions]) -> Result[StateT]:
        """Search to the end, or to a limit; call it again to go on. Limits count from each call."""
        self._allow(limits)
        return self._finish()  # type: ignore[return-value]

    def step(self) -> Result[StateT] | None:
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

    def _allow(self, given: LimitOptions) -> None:
        options = self.options
        if self._was_held_up:
            self._prepare_again(given)
        limits = (
            replace(Limits(options.max_expansions, options.max_seconds, options.max_memory), **given)
            if given
            else options
        )
        self._driver.allow(limits)
        more = limits.max_expansions
        self._allowed = NEVER if more is None else min(NEVER, self._done().expanded + more)

    def _prepare_again(self, given: LimitOptions) -> None:
        """Let a problem whose preparation met a limit go on with it."""
        self._was_held_up = False
        self.problem = self.problem.prepared_for(self.strategy, replace(self.options, **given))
        if self.problem.limit_met is None:
            self._posed = self._pose(self.problem)
            self._begin_afresh()

    def _finish(self) -> Result | None:
        if self._result is not None:
            return self._result
        if self.refutable and (why := self.problem.refutation()) is not None:
            self._result = self._signed(self.findings.unsolved("unsolvable", why, None))
            return self._result
        signal: int | str = FOUND
        try:
            while signal == FOUND and (self.findings.best is None or self.procedure.goes_on):
                signal = self._drive()
        finally:
            self.procedure.pause()
        if self.resumable and (signal == _STEPPED or isinstance(signal, str)):
            self._driver.hand_back(self)
        if signal == _STEPPED:
            return None
        result = self._outcome(signal)
        if not isinstance(signal, str):
            self._driver.note_end(self)
            self._result = result
        return result

    def _drive(self) -> int | str:
        """Go on to the next solution, which is noted, or to whatever else stops the search."""
        driver = self._driver
        if self.problem.limit_met is not None:
            self._was_held_up = True
            return self.problem.limit_met
        while True:
            signal = FOUND if self.procedure.unnoted and not driver.needs_restart else driver.drive(self)
            if signal == _SHARPEN:
                self._begin_afresh()
            elif signal != FOUND:
                return signal
            else:
                try:
                    self._note_solution()
                    return FOUND
                except MemoryError:  # the path is too long to hold
                    return "max_memory"
                except CompileError as error:  # Python does not take the path that compiled code found
                    driver.fall_back(self, error)

    def _note_solution(self) -> None:
        driver, began = self._driver, perf_counter()
        driver.needs_restart = True
        self.findings.note(self.procedure)
        if self._given is not None:
            self._given.add(self.findings.latest)
        self.procedure.unnoted = driver.needs_restart = False
        if self.procedure.setup.space.guard is not None:
            driver.overhead += perf_counter() - began

    def _begin_afresh(self) -> None:
        """The search begins again on the problem as it now is, and so do its counts."""
        self.pause()
        self._driver.begin_another(self, self.problem.account())
        self._furthest = Stats()

    def _took_sharper(self) -> bool:
        driver = self._driver
        sharper = self.problem.sharper(
            driver.seconds - self._asked_at, driver.seconds_left, driver.max_memory
        )
        self._asked_at = driver.seconds
        if sharper is not None:
            self.problem, self._trial = sharper, sharper.trial(self.strategy)
            self._posed = self._pose(sharper)
        return sharper is not None

    # Results

    @property
    def _whole(self) -> Procedure | None:
        return None if self._driver.needs_restart else self.procedure

    def _outcome(self, signal: int | str) -> Result:
        findings, limit = self.findings, signal if isinstance(signal, str) else None
        if limit and self._whole is not None and self.procedure.has_untold_solution():
            findings.note(self.procedure)
            findings.count -= 1  # It is not one that a new attempt must skip.
        if findings.best is not None:
            return self._signed(findings.solved(findings.best, self._whole, limit))
        return self._signed(
            findings.at_limit(limit, self._whole) if limit else findings.exhausted(self.procedure)
        )

    def _signed(self, result: Result) -> Result:
        setup = self.procedure.setup
        setup.space.audit()
        result.stats, result.strategy, result.problem = self.stats(), self.strategy, self.problem
        result.trace = None if setup.record is None else Trace(setup.record)
        if self.problem.outward is not None and result.path is not None:
            result.path = list(map(self.problem.outward, result.path))
        return result


class Enumeration(Search):
    every = True

    def _default_strategy(self) -> Strategy:
        from rumbo.paths.many.cheapest_first import CheapestFirst

        options = self.options
        if self.problem.negative:
            raise ProblemError(
                "with negative costs, solutions cannot be listed cheapest first; BritishMuseum() lists them all"
            )
        if options.budget is not None:
            return AStar()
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
        """Yield each solution. With `or_failure`, if there is none, yield the result that says why."""
        self._allow({})
        if self.problem.refutation() is not None:
            if or_failure:
                yield self.run()
            return
        try:
            while (signal := self._drive()) == FOUND:
                # Listing further solutions proves nothing more about the lowest cost.
                proves = self.findings.count == 1 or self.procedure.goes_on
                self._driver.hand_back(self)
                yield self._signed(
                    self.findings.solved(self.findings.latest, self.procedure if proves else None)
                )
        finally:
            self.procedure.pause()
        if signal != EXHAUSTED:
            yield self._signed(self.findings.at_limit(str(signal), self._whole))
        elif or_failure and not self.findings.count:
            yield self._outcome(signal)
