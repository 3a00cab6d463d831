"""`read_pddl`: a planning task as a Problem."""

import math
from collections.abc import Iterable
from functools import cached_property
from threading import RLock
from typing import TYPE_CHECKING, Any

from rumbo.core.errors import ProblemError, brief
from rumbo.core.limits import Limits
from rumbo.core.names import suggestion
from rumbo.core.pickles import pickled_in
from rumbo.core.system.collector import collector_paused
from rumbo.engine.engine import INTERPRETED, Engine
from rumbo.engine.policy import SECONDS_TO_COMPILE_A_LOOP, Account, AtOnce, BuiltIn, account_of
from rumbo.files.text import FilePath, read_text
from rumbo.paths import strategies
from rumbo.paths.options import Options
from rumbo.paths.problem import Problem
from rumbo.paths.strategy import Strategy
from rumbo.spaces.pddl.grounded import Grounded
from rumbo.spaces.pddl.grounding.budget import Budget
from rumbo.spaces.pddl.heuristics import stages
from rumbo.spaces.pddl.heuristics.catalogue import Catalogue, Choice
from rumbo.spaces.pddl.language.reader import read_task
from rumbo.spaces.pddl.language.syntax import Source
from rumbo.spaces.pddl.space import PlanningSpace

if TYPE_CHECKING:
    from rumbo.paths.result import Result

HEURISTICS = ("blind", "hmax", "hadd", "ff", "lmcut", "patterns")
MAX_BYTES = 64 << 20
_MAY_OVERESTIMATE = ("hadd", "ff", "steps")
_LONG_STEP = 2000  # units of work; interpreted, a few dozen such steps take as long as compiling
_MANY_BITS = 18  # of a state
State = frozenset[str]


def read_pddl(domain: FilePath, task: FilePath, heuristic: str | None = None) -> Problem[State]:
    """The planning task in two PDDL files. A state is a set of facts such as "(at a)", and an action is "(move a b)".

    `heuristic` is "blind", "hmax", "lmcut" or "patterns", which never overestimate, or "hadd" or "ff", which may.
    By default it is what ends soonest and never overestimates; but a strategy that only wants some plan, such as
    "greedy", gets FF. The task is grounded by its first search, within that search's limits.
    """
    check_heuristic(heuristic)
    texts = [(str(path), read_text(path, MAX_BYTES)) for path in (domain, task)]
    return PlanningProblem(PlanningFiles(*texts), heuristic)


def check_heuristic(heuristic: Any) -> None:
    if heuristic is not None and heuristic not in HEURISTICS:
        raise ProblemError(
            f"there is no heuristic {brief(heuristic)}{suggestion(str(heuristic), HEURISTICS)}. "
            f"Choose from {', '.join(HEURISTICS)}"
        )


@pickled_in("rumbo.stored")
class PlanningFiles:
    """A domain and a task, each as its name and its text, and what has been worked out from them."""

    def __init__(self, domain: tuple[str, str], task: tuple[str, str]):
        self.texts = domain, task
        with collector_paused():
            self.task = read_task(Source(*domain, "domain"), Source(*task, "problem"))
        self.lock = (
            RLock()
        )  # Searches on several threads share the catalogue, and its spaces have scratch memory.
        self._catalogue: Catalogue | None = None

    def catalogue(self, budget: Budget | None = None) -> Catalogue:
        with self.lock:
            if self._catalogue is None:
                with collector_paused():
                    self._catalogue = Catalogue(Grounded(self.task, budget or Budget(Limits())))
            return self._catalogue

    def __reduce__(self) -> tuple[Any, ...]:
        return PlanningFiles, self.texts


@pickled_in("rumbo.stored")
class PlanningProblem(Problem):
    """`named` is the heuristic that the user asked for, and `choice` is the one in use."""

    heuristic_names = HEURISTICS
    dead_ends_are_proven = has_plan_file = True
    goals = successors = cost = key = predecessors = reverse_edges = None

    def __init__(self, files: PlanningFiles, named: str | None, choice: tuple[str, int] | None = None):
        # The base class wants the start at once, but that takes the grounding, which must wait for a search's limits.
        self.files, self.named = files, named
        if choice is None:
            choice = ("patterns", stages.FAIR_EFFORT) if named is None or named == "patterns" else (named, 0)
        self.choice = Choice(*choice)
        self.approximate = self.choice.name in _MAY_OVERESTIMATE
        self.heuristic_is_proven = not self.approximate
        self.may_compile = True
        self.has_given_up = False  # on a better heuristic, for lack of time or memory
        self.show = _shown

    def _with(self, choice: Choice) -> "PlanningProblem":
        other = PlanningProblem(self.files, self.named, choice)
        other.may_compile = self.may_compile
        return other

    def _catalogue(self, budget: Budget | None = None) -> Catalogue:
        """The catalogue, ready for this problem's heuristic."""
        with self.files.lock, collector_paused():
            catalogue = self.files.catalogue(budget)
            catalogue.prepare(self.choice, None if self.may_compile else INTERPRETED, budget)
            return catalogue

    # Searching

    def prepared_for(self, strategy: Strategy, options: Options) -> Problem:
        problem = self._with(self._first_choice(strategy, options))
        problem.may_compile = options.compile is not False
        budget = Budget(options)
        try:
            problem._catalogue(budget)
        except (MemoryError, TimeoutError) as error:
            return _Ungrounded("max_memory" if isinstance(error, MemoryError) else "max_seconds")
        budget.take_from(options)
        return problem

    def _first_choice(self, strategy: Strategy, options: Options) -> Choice:
        if self.named not in (None, "patterns"):
            return self.choice
        if _goes_by_f(strategy):
            # A search that must end after so many nodes cannot wait for a better heuristic.
            return Choice(
                "patterns", stages.FIRST_EFFORT if options.max_expansions is None else stages.FAIR_EFFORT
            )
        if strategy.properties.admissible == "no" and strategy != strategies.DepthFirst():
            return Choice("patterns", stages.FAIR_EFFORT) if self.named else Choice("steps")
        return Choice("patterns", stages.FIRST_EFFORT)

    def space(self, engine: Engine) -> PlanningSpace:
        with self.files.lock, collector_paused():
            return self._catalogue().space(self.choice, engine)

    def account(self) -> Account:
        with self.files.lock, collector_paused():
            catalogue = self._catalogue()
            if catalogue.work_of_a_step(self.choice) > _LONG_STEP:
                return AtOnce()
        is_large = sum(map(math.log2, catalogue.encoding.sizes[: catalogue.encoding.stored])) > _MANY_BITS
        return account_of((PlanningProblem, self.choice.name, is_large), _Impatient if is_large else BuiltIn)

    def refutation(self) -> str | None:
        if self.files.catalogue().encoding.is_refuted:
            return "no sequence of actions makes all of the goal true at once"
        return None

    def trial(self, strategy: Strategy) -> int | None:
        if self.named not in (None, "patterns") or self.approximate or not _goes_by_f(strategy):
            return None
        with self.files.lock:
            return stages.trial_steps(self._catalogue(), self.choice, may_cut=self.named is None)

    def sharper(self, seconds: float, seconds_left: float, max_memory: int | None) -> Problem | None:
        with self.files.lock:
            choice = stages.following(self._catalogue(), self.choice, may_cut=self.named is None)
        if choice is None or self.has_given_up:
            return None
        problem = self._with(choice)
        try:
            problem._catalogue(Budget(Limits(max_seconds=max(0.0, seconds_left), max_memory=max_memory)))
        except (MemoryError, TimeoutError):
            self.has_given_up = True
            return None
        return problem

    # Studying and drawing

    def with_heuristic(self, heuristic: Any) -> Problem:
        if not isinstance(heuristic, str):
            return super().with_heuristic(heuristic)
        check_heuristic(heuristic)
        return PlanningProblem(self.files, heuristic)

    def sketch(self, result: "Result") -> list[str]:
        return [f"  {action}" for action in result.actions or ()]

    # The same task as ordinary functions of a state, for `replace` and for tools

    @cached_property
    def starts(self) -> list[State]:  # type: ignore[override]
        task = self.files.catalogue().task
        return [task.decode(task.start)]

    def is_goal(self, state: Iterable[str]) -> bool:
        with self.files.lock:
            space = self.files.catalogue().plain(Choice("blind"))
            return space.successors.is_goal(space.task.encode(state))

    def edges(self, state: Iterable[str]) -> list[tuple[State, Any, str]]:
        with self.files.lock:
            space = self.files.catalogue().plain(Choice("blind"))
            task = space.task
            space.expand(bits := task.encode(state))
            return [(task.decode(child), cost, task.name_of(at)) for child, cost, at in space.edges(bits)]

    def heuristic(self, state: Iterable[str]) -> Any:
        with self.files.lock:
            space = self._catalogue().plain(self.choice)
            return space.advise(space.task.encode(state))

    def __reduce__(self) -> tuple[Any, ...]:
        return PlanningProblem, (self.files, self.named, tuple(self.choice))


class _Impatient(BuiltIn):
    """For a task with so many states that a search which does not end at once will probably be long."""

    def __init__(self) -> None:
        super().__init__()
        self.spent = 0.73 * SECONDS_TO_COMPILE_A_LOOP


class _Ungrounded(Problem):
    """Stands in for a task whose grounding met a limit, so that its search ends as any other would."""

    def __init__(self, limit: str):
        super().__init__(start=frozenset(), goals=[], successors={frozenset(): []})
        self.limit_met = limit


def _shown(state: State) -> str:
    return " ".join(sorted(state)) or "()"


def _goes_by_f(strategy: Strategy) -> bool:
    kinds = (
        strategies.AStar,
        strategies.IDAStar,
        strategies.Focal,
        strategies.SMAStar,
        strategies.BranchAndBound,
    )
    return isinstance(strategy, kinds) and getattr(strategy, "by", "f") == "f"
