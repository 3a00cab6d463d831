"""The options of a search for a path, checked."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import Any

from rumbo.core.errors import ProblemError, brief
from rumbo.core.limits import Limits, checked_limit
from rumbo.core.names import suggestion
from rumbo.core.numbers import plain_number
from rumbo.core.workers import checked_workers
from rumbo.engine.driver import Progress
from rumbo.paths.run.budget import checked_budget
from rumbo.paths.run.setup import Ties


@dataclass
class Options(Limits):
    """rumbo.paths.keywords says what each means."""

    prune: str | None = None
    ties: Ties = None
    max_depth: int | None = None
    max_cost: Any = None
    budget: Any = None
    goal_test: str = "taken"
    children: Any = "given"
    compile: bool | None = None
    trace: bool = False
    progress: Progress = None
    workers: int | None = None
    executor: Any = None

    def __post_init__(self) -> None:
        super().__post_init__()
        self.max_depth = checked_limit("max_depth", self.max_depth, whole=True)
        self.max_cost = checked_limit("max_cost", self.max_cost)
        if self.max_cost is not None:
            self.max_cost = plain_number(self.max_cost, lambda: "max_cost")
        if self.budget is not None:
            self.budget = checked_budget(self.budget)
        if self.workers is not None:
            self.workers = checked_workers(self.workers, self.executor)
        self._choose("prune", None, "paths", "cycles", "none")
        self._choose("goal_test", "taken", "generated")
        self._choose("compile", None, True, False)
        if not callable(self.ties):
            self._choose("ties", None, "newest", "oldest", or_else="a function of the node")
        if not callable(self.children):
            self._choose(
                "children", "given", "reversed", "sorted", or_else="a function of the state to sort by"
            )

    def _choose(self, name: str, *choices: Any, or_else: str = "") -> None:
        if getattr(self, name) not in choices:
            listed = ", ".join([*map(repr, choices), *filter(None, [or_else])])
            raise ProblemError(f"{name} must be one of {listed}; not {brief(getattr(self, name))}")

    @property
    def parallel(self) -> bool:
        return self.executor is not None or self.workers not in (None, 1)


def checked_options(given: Mapping[str, Any]) -> Options:
    for name in given.keys() - _NAMES:
        raise TypeError(f"there is no option {name!r}{suggestion(name, _NAMES)}")
    return Options(**given)


_NAMES = frozenset(field.name for field in fields(Options))
