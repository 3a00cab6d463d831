"""Runs any loop in slices. Between them it checks the limits, reports progress and sees Ctrl-C."""

import gc
import math
from collections.abc import Callable
from time import perf_counter
from typing import Any, Protocol

from rumbo.core.errors import ProblemError, brief
from rumbo.core.interrupts import Interrupts
from rumbo.core.limits import Limits
from rumbo.core.status import RUNNING, SPENT

Progress = bool | Callable[[Any], object] | None

_SLICE = 0.01  # seconds
_MOST_GROWTH = 8
_REPORT_EVERY = 0.1
_WEIGH_EVERY = _SLICE / 4  # asking for the memory in use costs more than a single step or solution does
_BRIEF = 0.05  # a search this short pays for no guard against Ctrl-C or the default memory limit
# A dictionary or a hash table that doubles needs the old and the new at once.
_SHARE_OF_HEADROOM = 0.6


class Job(Protocol):
    @property
    def steps(self) -> int:
        """The work done so far, in the unit of `budget`."""

    def advance(self, budget: int) -> int:
        """Do about `budget` steps, and give a signal from rumbo.core.status."""

    def stats(self, seconds: float) -> Any:
        """What a progress function is given."""


class Driver:
    """One clock and one allowance of memory, over any number of calls of `drive`."""

    def __init__(self, progress: Progress = None):
        if not (progress is None or isinstance(progress, bool) or callable(progress)):
            raise ProblemError(f"progress must be True or a function of the stats, not {brief(progress)}")
        self.progress = progress
        self.seconds = 0.0
        self.torn = False
        """Whether an exception broke off a slice, which leaves the job unfit to go on."""
        self._budget = 1
        self._deadline = math.inf
        self._next_report, self._next_weighing = 0.0, _BRIEF
        self.max_memory: int | None = None
        self._memory_before: int | None = None
        self._default_memory: int | None = None

    def allow(self, limits: Limits) -> None:
        """Begin a run under these limits. The job itself counts the expansions."""
        self._deadline = math.inf if limits.max_seconds is None else self.seconds + float(limits.max_seconds)
        self.max_memory = limits.max_memory
        if limits.max_memory is not None and self._memory_before is None:
            self._out_of_memory()

    @property
    def seconds_left(self) -> float:
        return self._deadline - self.seconds

    def drive(self, job: Job) -> int | str:
        """Advance the job until it gives a signal, or until a limit, whose name is returned."""
        interrupts = None
        bar = None
        report = self.progress if callable(self.progress) else None
        try:
            while True:
                if self.seconds >= self._deadline:
                    return "max_seconds"
                if self.max_memory is not None or self.seconds > self._next_weighing:
                    if self._out_of_memory():
                        return "max_memory"
                    self._next_weighing = self.seconds + _WEIGH_EVERY
                if interrupts is None and self.seconds > _BRIEF:
                    interrupts = Interrupts()
                    interrupts.hold()
                    if self.progress is True:
                        from rumbo.core.progress import Bar

                        report = bar = Bar()
                signal = self._slice(job)
                if report and (self.seconds >= self._next_report or signal != RUNNING):
                    self._next_report = self.seconds + _REPORT_EVERY
                    report(job.stats(self.seconds))
                if signal != RUNNING or (interrupts and interrupts.pending):
                    return "max_expansions" if signal == SPENT else signal
        except MemoryError:
            return "max_memory"
        finally:
            if bar:
                bar.close()
            if interrupts:
                interrupts.release()
                if interrupts.pending:
                    raise KeyboardInterrupt from None

    def _slice(self, job: Job) -> int:
        steps, began = job.steps, perf_counter()
        self.torn = True
        # A search makes many objects and little garbage, so it is collected between slices only.
        pauses = self.seconds > _BRIEF and gc.isenabled()
        try:
            if pauses:
                gc.disable()
            signal = job.advance(self._budget)
        finally:
            if pauses:
                gc.enable()
        self.torn = False
        took = perf_counter() - began
        self.seconds += took
        done = job.steps - steps
        wanted = min(_SLICE, self.seconds_left + _SLICE / 20)
        if done > 0:
            self._budget = max(1, min(int(done * wanted / (took or 1e-9)), self._budget * _MOST_GROWTH))
        return signal

    def _out_of_memory(self) -> bool:
        from rumbo.core import memory

        now = memory.resident()
        if self._memory_before is None:
            self._memory_before = now
        if self._default_memory is None:
            self._default_memory = int(memory.headroom() * _SHARE_OF_HEADROOM)
        allowed = self._default_memory if self.max_memory is None else self.max_memory
        return max(0, now - self._memory_before) >= allowed
