"""A result that is quick to make, for the searches that are kept."""

import math
from collections.abc import Callable, Sequence
from dataclasses import fields
from functools import cached_property
from typing import Any

from rumbo.core.status import Stats, Status
from rumbo.paths.result import Result


class KeptResult(Result):
    """Take `object.__new__` of it, and set the fields that differ from those of a proven solution."""

    status: Status = "solved"
    optimal = True
    work: tuple[Sequence[int], float]
    """The counts of `Stats`, and the seconds."""
    was_compiled = True

    @cached_property
    def stats(self) -> Stats:  # type: ignore[override]
        counts, seconds = self.work
        return Stats(*counts, seconds, self.was_compiled)  # type: ignore[call-arg, arg-type]

    def fail(self, closest: Callable[[], Any]) -> None:
        self.status, self.reason = "unsolvable", "every reachable state was tried"
        self.optimal, self.bound, self.actions, self.find_closest = False, math.inf, None, closest

    def __reduce__(self) -> tuple[Any, ...]:
        whole = Result(**{field.name: getattr(self, field.name) for field in fields(Result)})
        return Result, (self.status,), whole.__getstate__()
