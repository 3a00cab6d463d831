"""An AND/OR problem, as the user describes it."""

from collections.abc import Callable, Collection, Iterable, Mapping
from typing import TYPE_CHECKING, Any, Generic

from rumbo.andor.checks import checked_options
from rumbo.andor.overestimates import overestimate_in
from rumbo.andor.sources.function_source import FunctionSource
from rumbo.andor.sources.source import Source
from rumbo.core.errors import ProblemError, brief
from rumbo.core.pickles import pickled_in
from rumbo.core.searchable import Searchable
from rumbo.core.types import StateT
from rumbo.engine.engine import Engine
from rumbo.engine.policy import Account, account_of_functions
from rumbo.paths.space.mappings import checked_estimates
from rumbo.paths.space.overestimates import Overestimate

if TYPE_CHECKING:
    from rumbo.andor.sources.table_source import Tables

Function = Callable[..., Any] | Mapping[Any, Any]
_ONLY_FUNCTIONS = ("plan_heuristic", "key", "show", "explain")


@pickled_in("rumbo")
class AndOr(Searchable, Generic[StateT]):
    """A problem that is solved by choosing one option and solving all the subproblems of that option.

    Args:
        start: the problem to solve.
        options: `f(problem)`, or a mapping, gives `(action, cost, [subproblems])` for each option.
        is_solved: `f(problem)`, a mapping or a collection, tells the problems that need no work.
        heuristic: `f(problem)`, or a mapping, estimates its cost, and `inf` marks a dead end. A plan is
            only proven best if it never overestimates. That is checked where it and the options are mappings.
        combine: how `plan` joins the costs of subproblems unless told otherwise: "sum", or "max".
        plan_heuristic: `f(partial_plan)` estimates the cost left, for the strategies that rank partial plans.
        key: `f(problem)`, hashable. Problems with equal keys count as one.
        approximate: a heuristic may overestimate, or the key merges unlike problems.
        show: `f(problem)` gives the text that stands for a problem when a plan is printed.
        explain: `f(plan)` gives the lines that `rumbo solve` prints in place of the tree.

    >>> from rumbo import plan
    >>> ways = {"tea": [("brew", 2, ["water", "leaves"]), ("buy", 5, [])], "water": [("boil", 1, [])]}
    >>> plan(AndOr(start="tea", options=ways, is_solved={"leaves"})).cost
    3
    """

    family = "plan"

    def __init__(
        self,
        *,
        start: StateT,
        options: Function,
        is_solved: Function | Collection[Any] = (),
        heuristic: Function | None = None,
        combine: str = "sum",
        plan_heuristic: Callable[[Any], Any] | None = None,
        key: Callable[[Any], Any] | None = None,
        approximate: bool = False,
        show: Callable[[Any], str] | None = None,
        explain: Callable[[Any], Iterable[str]] | None = None,
    ):
        self.start, self.combine, self.approximate = start, checked_combine(combine), bool(approximate)
        self.options = _function("options", options, checked_options)
        self.is_solved = _test(is_solved)
        self.heuristic = None if heuristic is None else _function("heuristic", heuristic, checked_estimates)
        self.plan_heuristic, self.key, self.show, self.explain = plan_heuristic, key, show, explain
        for name in _ONLY_FUNCTIONS:
            if not (getattr(self, name) is None or callable(getattr(self, name))):
                raise ProblemError(f"{name}= takes a function, not {brief(getattr(self, name))}")
        self._tables: Tables | None = None
        self._overestimates: dict[str, Overestimate | None] = {}  # for each way to combine

    def replace(self, **changes: Any) -> "AndOr[StateT]":
        """A problem like this one, but for the parts given."""
        names = ("start", "options", "is_solved", "heuristic", "combine", "approximate", *_ONLY_FUNCTIONS)
        return AndOr(**{**{name: getattr(self, name) for name in names}, **changes})

    @property
    def has_checkable_heuristic(self) -> bool:
        return isinstance(self.options, Mapping) and isinstance(self.heuristic, Mapping)

    def overestimate(self, combine: str) -> Overestimate | None:
        """Where the heuristic overestimates, if anywhere. Only for a problem with a checkable heuristic."""
        if combine not in self._overestimates or callable(self.is_solved):
            self._overestimates[combine] = overestimate_in(self, worst_case=combine == "max")
        return self._overestimates[combine]

    def account(self) -> Account:
        """With compile=None, this decides when the search goes over to machine code."""
        return account_of_functions(self.options, self.is_solved, self.heuristic)

    def source(self, engine: Engine) -> Source:
        """The problem as the loops see it. Each search asks for its own."""
        if not engine.compiled:
            return FunctionSource(self)
        if callable(self.options):
            with engine.lowering(self.account()):
                from rumbo.andor.sources.lowered_source import lower_andor

                return lower_andor(self)
        from rumbo.andor.sources.table_source import Tables, TableSource

        # A function may answer differently next time, but the mappings are our own copies.
        if self._tables is None or any(map(callable, (self.is_solved, self.heuristic, self.key))):
            self._tables = Tables(self)
        return TableSource(self._tables, self.heuristic is not None, engine)


def checked_combine(combine: Any) -> str:
    name = {sum: "sum", max: "max"}.get(combine, combine) if callable(combine) else combine
    if name not in ("sum", "max"):
        raise ProblemError(f'combine must be "sum" or "max", not {brief(combine)}')
    return str(name)


def _function(name: str, given: Any, checked: Callable[[Any], Any]) -> Any:
    if isinstance(given, Mapping):
        return checked(given)
    if not callable(given):
        raise ProblemError(f"{name}= takes a function or a mapping, not {brief(given)}")
    return given


def _test(given: Any) -> Any:
    """A function, or the set of the solved problems."""
    if isinstance(given, Mapping):
        return frozenset(problem for problem, solved in given.items() if solved)
    if callable(given):
        return given
    if isinstance(given, str | bytes) or not isinstance(given, Iterable):
        raise ProblemError(f"is_solved= takes a function or a collection of problems, not {brief(given)}")
    listed = list(given)
    try:
        return frozenset(listed) or []  # a list can be asked about a problem that cannot be hashed
    except TypeError:
        return listed
