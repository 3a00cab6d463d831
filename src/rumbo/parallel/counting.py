"""`count_solutions`: how many there are, without building each one."""

from time import perf_counter
from typing import Any, Unpack

from rumbo.core.errors import RumboError
from rumbo.core.status import EXHAUSTED, FOUND, RUNNING
from rumbo.paths.keywords import SearchOptions, lists_options
from rumbo.paths.many.bounded_count import CountingWithinBounds
from rumbo.paths.many.tally import Counting
from rumbo.paths.options import checked_options
from rumbo.paths.problem import Problem
from rumbo.paths.search import Enumeration
from rumbo.paths.strategies import BritishMuseum

_TRIAL = 2000  # expansions, to see whether paths meet before a count is split among workers


@lists_options
def count_solutions(problem: Problem, **options: Unpack[SearchOptions]) -> int:
    """How many solutions `solutions` would yield. It takes the same options, and a limit is an error.

    The count is exact at any size. Where there is no cycle, it takes time for the states and not for the paths.

    >>> stairs = Problem(start=0, goal=20, successors=lambda n: [m for m in (n + 1, n + 2) if m <= 20])
    >>> count_solutions(stairs, workers=2)
    10946
    """
    given = checked_options(options)
    serial: Any = {**options, "workers": None, "executor": None}
    is_bounded = (given.max_depth, given.max_cost, given.budget) != (None, None, None)
    can_split = getattr(problem, "goal_cost", None) is None
    is_plain = not given.trace and given.prune in (None, "cycles")
    if is_bounded and is_plain:
        began, grouped = perf_counter(), _InGroups(problem, CountingWithinBounds(), **serial)
        count = grouped.total()
        if grouped.attempt.is_whole or problem.refutation() is not None:
            return count
        del grouped
        if given.max_seconds is not None:
            options["max_seconds"] = max(0, given.max_seconds - (perf_counter() - began))
    if is_bounded or not is_plain:
        kind = _PathByPath if can_split else _Unsplit
        return kind(problem, BritishMuseum(), **options).total()
    if given.parallel and can_split and not _paths_meet(problem):
        return _PathByPath(problem, BritishMuseum(), **options).total()
    return _Count(problem, Counting(), **serial).total()


def _paths_meet(problem: Problem) -> bool:
    """Remembering counts then gains more than workers would."""
    trial = _Count(problem, Counting(), compile=False, max_expansions=_TRIAL)
    trial.run()
    return bool(trial.attempt.tally.hits)


class _Count(Enumeration):
    def so_far(self) -> int:
        return int(self.attempt.tally.counts.total())

    def total(self) -> int:
        if self.problem.refutation() is not None:
            return 0
        self._allow({})
        try:
            signal = self._drive()
        finally:
            self.procedure.pause()
        count = self.so_far()
        if signal != EXHAUSTED:
            raise CountStopped(str(signal), count)
        return count


class CountStopped(RumboError):
    """A limit, which `reason` names, stopped the count when it had come to `count`."""

    def __init__(self, reason: str, count: int):
        super().__init__(reason, count)
        self.reason, self.count = reason, count

    def __str__(self) -> str:
        # Python refuses to write out an integer of thousands of digits.
        written = f"{self.count:,}" if self.count < 10**100 else f"over 2**{self.count.bit_length() - 1}"
        return f"{self.reason} stopped the count, at {written} solutions so far"


class _InGroups(_Count):
    def may_go_over(self) -> bool:
        return self.attempt.counting is None

    def so_far(self) -> int:
        return int(self.attempt.count)


class _Unsplit(_Count):
    """Path by path on one thread, for a problem that cannot be split."""

    def advance(self, budget: int) -> int:
        signal = super().advance(budget)
        self.attempt.unnoted = False
        return RUNNING if signal == FOUND else signal

    def so_far(self) -> int:
        return int(self.attempt.found)


class _PathByPath(_Count):
    counts_only = True

    def _procedure_for(self, setup: Any) -> Any:
        from rumbo.paths.depth_first.split.procedure import split_procedure

        self.on_many_threads = True
        if not self.options.parallel:
            self.options.workers = 1
        return split_procedure(self, setup)

    def so_far(self) -> int:
        return int(self.attempt.scheduler.solutions)
