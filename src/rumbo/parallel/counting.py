"""`count_solutions`: how many there are, without building each one."""

from typing import Any, Unpack

from rumbo.core.errors import RumboError
from rumbo.core.status import EXHAUSTED
from rumbo.paths.keywords import SearchOptions, lists_options
from rumbo.paths.problem import Problem
from rumbo.paths.search import Enumeration
from rumbo.paths.strategies import BritishMuseum


@lists_options
def count_solutions(problem: Problem, **options: Unpack[SearchOptions]) -> int:
    """How many solutions `solutions` would yield. It takes the same options, and a limit is an error.

    >>> stairs = Problem(start=0, goal=20, successors=lambda n: [m for m in (n + 1, n + 2) if m <= 20])
    >>> count_solutions(stairs, workers=2)
    10946
    """
    return _Count(problem, BritishMuseum(), **options).total()


class _Count(Enumeration):
    counts_only = True

    def _procedure_for(self, setup: Any) -> Any:
        from rumbo.paths.depth_first.split.procedure import split_procedure

        self.on_many_threads = True
        if not self.options.parallel:
            self.options.workers = 1
        return split_procedure(self, setup)

    def total(self) -> int:
        if self.problem.refutation() is not None:
            return 0
        self._allow({})
        try:
            signal = self._drive()
        finally:
            self.procedure.pause()
        count: int = self.procedure.scheduler.solutions  # type: ignore[attr-defined]
        if signal != EXHAUSTED:
            raise RumboError(f"{signal} stopped the count, at {count:,} solutions so far")
        return count
