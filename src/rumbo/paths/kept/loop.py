"""The interpreted agenda loop of one shape of search, woven once and reset after each use.

It takes the first few hundred nodes by itself, with no driver. That ends most small searches, and any other goes on
as an ordinary `Search`.
"""

from collections.abc import Mapping
from time import perf_counter
from typing import Any

from rumbo.core.numbers import EXACT_AS_FLOAT, exceeds
from rumbo.core.status import EXHAUSTED, FOUND, RUNNING, SPENT
from rumbo.engine.driver import Progress
from rumbo.engine.engine import NEVER, Engine
from rumbo.engine.parts import SourceMissing
from rumbo.engine.switch import FIRST_MARK
from rumbo.engine.weave.interpreted import weave
from rumbo.engine.weave.resetting import resetter
from rumbo.paths.best_first.nodes import NONE
from rumbo.paths.best_first.procedure import AgendaProcedure
from rumbo.paths.best_first.pruning import ClosedPaths
from rumbo.paths.kept.result import KeptResult
from rumbo.paths.kept.shapes import Shape
from rumbo.paths.problem import Problem
from rumbo.paths.result import Result
from rumbo.paths.run.findings import Findings
from rumbo.paths.run.posing import complete_setup
from rumbo.paths.search import Search
from rumbo.paths.space.cost_form import NUMBERS
from rumbo.paths.space.function_space import FunctionSpace
from rumbo.paths.strategy import Strategy

# The budgets of the slices. They are no larger than the driver's, and end where it must first be asked.
_FIRST_BUDGET = 64
_BUDGETS = (_FIRST_BUDGET, FIRST_MARK - _FIRST_BUDGET)
_TIMED_BUDGETS = (1, 8, _FIRST_BUDGET, FIRST_MARK - _FIRST_BUDGET - 9)
_TINY = 0.0001  # seconds; such searches would gain nothing from machine code, so their time is not added up
_BRIEF = 0.001  # seconds, after which the driver takes over
_LEAST_MAX_SECONDS = 10 * _BRIEF


def build(shape: Shape, problem: Problem, strategy: Any, options: Mapping[str, Any]) -> "KeptLoop | None":
    """A loop that has taken up the problem, or None if this search should not be kept."""
    if not _begins_interpreted(problem, options):
        return None
    search = Search(problem, strategy, **{**options, "compile": False})
    procedure, seconds = search.procedure, search.options.max_seconds
    shape.can_be_kept = (
        type(procedure) is AgendaProcedure
        and not procedure.goes_on
        and (seconds is None or seconds >= _LEAST_MAX_SECONDS)
        # The loop is built for whether all steps cost the same, which differs from one mapping to the next.
        and not (procedure.proof == "steps" and isinstance(problem.edges, Mapping))
    )
    try:
        return KeptLoop(shape, search) if shape.can_be_kept else None
    except SourceMissing:
        shape.can_be_kept = False
        return None


def _begins_interpreted(problem: Problem, options: Mapping[str, Any]) -> bool:
    """Whether the policy would have the next search interpreted for at least the first slice."""
    account = problem.account() if options.get("compile") is None else None
    return account is None or account.patience() > _FIRST_BUDGET * account.seconds_a_step


class _Result(KeptResult):
    was_compiled = False


class KeptLoop:
    """It serves one search at a time. An exception leaves it unfit, and it is then never given back."""

    def __init__(self, shape: Shape, search: Search):
        procedure, problem, limits = search.procedure, search.problem, search.options
        assert isinstance(procedure, AgendaProcedure) and isinstance(procedure.setup.space, FunctionSpace)
        self.idle, self.strategy = shape.idle, search.strategy
        self.procedure, self.loop, self.space = procedure, procedure.loop, procedure.setup.space
        self.loop.allowed = NEVER if limits.max_expansions is None else min(limits.max_expansions, NEVER)
        self.advance = procedure.run = weave(self.loop.advance)
        self.reset = resetter(self.loop.advance)
        self.budgets = _BUDGETS if limits.max_seconds is None else _TIMED_BUDGETS
        parts = (
            problem.successors,
            problem.edges,
            problem.cost,
            problem.heuristic,
            problem.key,
            problem.is_goal,
        )
        self.has_mappings = any(isinstance(part, Mapping) for part in parts)
        self.bounds_cost = limits.max_cost is not None
        self.proves_first_solution = (
            (procedure.proof == "order" or (procedure.proof == "steps" and self.space.even))
            and limits.goal_test == "taken"
            and not isinstance(self.loop.pruning, ClosedPaths)
            and not isinstance(problem.heuristic, Mapping)
        )
        """Whether a solution is a cheapest one, unless the heuristic overestimates along it."""
        procedure.setup.problem = None

    def take_up(self, problem: Problem) -> None:
        if self.has_mappings:
            FunctionSpace.__init__(self.space, problem)
        else:
            self.space.take_up(problem)
        if self.bounds_cost:
            complete_setup(self.procedure.setup, stops=False)
        starts = problem.starts
        self.loop.starts = starts if len(starts) == 1 else self.procedure.setup.start_column()  # type: ignore[assignment]

    def give_back(self) -> None:
        """Let go of all the user's objects, and be ready for another search."""
        self.reset()
        self.space.let_go()
        self.loop.starts = None  # type: ignore[assignment]
        self.idle.give_back(self)

    def run(self, problem: Problem, strategy: Any, options: Mapping[str, Any]) -> "Result | _Continued":
        """The result, or a search that goes on from here."""
        began = perf_counter()
        signal: int | str
        try:
            for budget in self.budgets:
                signal = self.advance(budget)
                seconds = perf_counter() - began
                if signal != RUNNING or seconds > _BRIEF:
                    break
        except MemoryError:
            signal, seconds = "max_memory", perf_counter() - began
        if seconds > _BRIEF or (signal != FOUND and signal != EXHAUSTED):
            return _Continued(self, problem, strategy, options, signal, seconds)
        result = self.proven_solution(seconds) if signal == FOUND and self.proves_first_solution else None
        if result is None:
            result = self.judged(problem, signal, seconds)
        if self.space.keyed:
            self.space.audit()
        result.problem = problem
        result.strategy = strategy if isinstance(strategy, Strategy) else self.strategy
        if seconds > _TINY and not self.has_noted(problem, options, seconds):
            return result
        if result.find_closest is None or self.has_freed(result):
            self.give_back()
        return result

    def proven_solution(self, seconds: float) -> Result | None:
        """What `Findings` would make of the usual solution, in a tenth of the time. None leaves it to them."""
        loop, nodes, form = self.loop, self.loop.nodes, self.space.form
        states, parents, node = nodes.states, nodes.parents, loop.node
        cost = nodes.costs[node]
        if form.width != NUMBERS or form.decimal is not None or not 0 < cost <= EXACT_AS_FLOAT:
            return None
        result = object.__new__(_Result)
        if nodes.informed:
            if self.overestimates_along(node, cost):
                return None
            result.trusts_heuristic = True
        path = []
        while node != NONE:
            path.append(states[node])
            node = parents[node]
        path.reverse()
        result.path = path
        result.actions = nodes.route(loop.node).actions if nodes.actions else [None] * (len(path) - 1)
        result.cost = result.bound = cost
        counts = loop.tested, loop.expanded, loop.generated, loop.pruning.reopened, loop.peak_agenda
        result.work = counts, seconds
        return result

    def overestimates_along(self, node: int, cost: Any) -> bool:
        nodes = self.loop.nodes
        costs, estimates, parents = nodes.costs, nodes.estimates, nodes.parents
        while node != NONE:
            if (foreseen := costs[node] + estimates[node]) > cost and exceeds(foreseen, cost):
                return True
            node = parents[node]
        return False

    def judged(self, problem: Problem, signal: int, seconds: float) -> Result:
        """The result of a search that has ended, by the general rules."""
        procedure, findings = self.procedure, Findings(approximate=False, least_cost=0)
        procedure.setup.problem, procedure.signal = problem, signal
        if signal == FOUND:
            findings.note(procedure)
            result = findings.solved(findings.latest, procedure)
        else:
            result = findings.exhausted(procedure)
        procedure.setup.problem = None
        result.stats = procedure.stats(seconds)
        return result

    def has_noted(self, problem: Problem, options: Mapping[str, Any], seconds: float) -> bool:
        """Add the search to its account. Gives whether the next one should still come here."""
        if options.get("compile") is None and (account := problem.account()) is not None:
            account.note_interpreted(seconds, self.loop.tested)
            account.note_ended(self.loop.tested)
        return _begins_interpreted(problem, options)

    def has_freed(self, result: Result) -> bool:
        """An unsolved result finds `closest` through the loop. Find it now, if that is cheap and calls no function."""
        if self.loop.tested > FIRST_MARK or (self.space.informed and not self.loop.nodes.informed):
            return False
        return result.closest is not None


class _Continued(Search):
    """A search whose first slices a kept loop has run."""

    resumable = False

    def __init__(
        self,
        kept: KeptLoop,
        problem: Problem,
        strategy: Any,
        options: Mapping[str, Any],
        signal: int | str,
        seconds: float,
    ):
        self._kept: KeptLoop | None = kept
        self._options_given, self._signal = options, "max_expansions" if signal == SPENT else signal
        super().__init__(problem, strategy, **options)
        procedure = kept.procedure
        procedure.setup.problem = problem
        procedure.signal = signal if isinstance(signal, int) else RUNNING
        procedure.found, procedure.unnoted = int(signal == FOUND), signal == FOUND
        self._allowed = kept.loop.allowed
        self._driver.allow(self.options)
        self._driver.take_over(self, seconds, is_whole=signal == RUNNING)
        self._driver.needs_restart = signal == "max_memory"

    def begin(self, engine: Engine) -> None:
        if self._kept is not None and self.attempt is None:
            self.attempt = self._kept.procedure
        else:
            self._kept = None
            super().begin(engine)

    def _drive(self) -> int | str:
        return super()._drive() if self._signal in (RUNNING, FOUND) else self._signal

    def finish(self, watch: Progress) -> Result:
        self._driver.progress = watch
        result = self._finish()
        assert result is not None
        kept = self._kept
        if (
            kept is not None
            and not self._driver.needs_restart
            and _begins_interpreted(self.problem, self._options_given)
            and (result.find_closest is None or kept.has_freed(result))
        ):
            kept.procedure.setup.problem = None
            kept.give_back()
        return result
