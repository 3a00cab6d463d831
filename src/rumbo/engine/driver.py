"""Runs any search in slices, and begins it again when that is needed.

Between slices it checks the limits, reports progress, sees Ctrl-C, and goes over to machine code or back.
"""

import gc
import math
from collections.abc import Callable
from time import perf_counter
from typing import Any

from rumbo.core.errors import CompileError, ProblemError, brief
from rumbo.core.limits import Limits
from rumbo.core.status import EXHAUSTED, RUNNING, SPENT
from rumbo.core.system.interrupts import Interrupts
from rumbo.engine.engine import INTERPRETED, can_compile, compiled_engine
from rumbo.engine.job import Job, MustInterpret, Outgrown
from rumbo.engine.policy import Account
from rumbo.engine.switch import Switch

Progress = bool | Callable[[Any], object] | None

_SLICE = 0.01  # seconds
_MOST_GROWTH = 8
_SECOND_BUDGET = 64  # steps at the most, with no clock to watch, so that a tiny search takes two slices
_REPORT_EVERY = 0.1
_WEIGH_EVERY = _SLICE / 4  # asking for the memory in use costs more than a single step or solution does
_BRIEF = 0.05  # a search this short pays for no guard against Ctrl-C
# A dictionary or a hash table that doubles needs the old and the new at once.
_SHARE_OF_HEADROOM = 0.6
_FIRST_WEIGHING = 0.1  # seconds; no search takes much memory sooner, and weighing begins with an import
_MEMORY_TO_COMPILE = 150 << 20  # LLVM itself must not be what takes a search to its max_memory
_OVERHEAD_ALLOWED = 10  # times the time of the compiled search; beyond that, interpreting would be quicker


class Driver:
    """One clock and one allowance of memory, over any number of calls of `drive`."""

    def __init__(self, progress: Progress = None):
        if not (progress is None or isinstance(progress, bool) or callable(progress)):
            raise ProblemError(f"progress must be True or a function of the stats, not {brief(progress)}")
        self.progress = progress
        self.seconds = 0.0
        self.needs_restart = False
        """Whether an exception broke off a slice, which leaves the job unfit to go on."""
        self._budget = 1
        self._deadline = math.inf
        self._next_report, self._next_weighing = 0.0, _FIRST_WEIGHING
        self.max_memory: int | None = None
        self._memory_before: int | None = None
        self._default_memory: int | None = None
        self.engine = INTERPRETED
        self._switch: Switch | None = None
        self._has_handed_back = False
        self.data_changed = False
        """Whether the search must begin again on data that the user has changed since it first began."""
        self.overhead = 0.0
        """The seconds that compiled code has cost outside its slices, and that interpreting would not have."""

    def begin(self, job: Job, compile: bool | None, account: Account | None = None) -> None:
        """With `compile=None` and an account, the job begins interpreted and goes over when that pays."""
        if compile:
            self.engine = compiled_engine()
        elif compile is None and account is not None:
            self._switch = Switch(account)
            if account.is_long and not job.is_timed and can_compile():
                self.engine = compiled_engine()
                return self._begin_again(job)
        job.begin(self.engine)

    def begin_another(self, job: Job, account: Account | None) -> None:
        """The job has become another one, which begins in the engine that the first had come to."""
        if self._switch is not None and account is not None and not self.engine.compiled:
            self._switch = Switch(account)
        self.needs_restart = True
        self._begin_again(job)

    def take_over(self, job: Job, seconds: float, is_whole: bool) -> None:
        """The job has already been interpreted for so long, which counts as a slice. Call `allow` first."""
        self.seconds = seconds
        if self._switch is not None:
            self._switch.note_slice(job, seconds, job.steps, is_whole)
        self._budget = max(1, job.steps)
        self._size_next_slice(self._switch, job.steps, seconds)

    @property
    def compiled_unasked(self) -> bool:
        return self._switch is not None and self.engine.compiled

    @property
    def why_interpreted(self) -> str | None:
        return None if self._switch is None else self._switch.why_interpreted

    def note_end(self, job: Job) -> None:
        """The search is over. Its length tells whether the next one like it should be compiled from the start."""
        if self._switch is not None and not self.needs_restart:
            self._switch.account.note_ended(job.steps, self.overhead)

    def fall_back(self, job: Job, error: Exception) -> None:
        """Compiled code cannot go on. Begin again interpreted, or raise the error if that code was asked for."""
        if not self.engine.compiled or (self._switch is None and not isinstance(error, MustInterpret)):
            raise error
        if self._switch is not None:
            self._switch.refuse(error, self.seconds)
        self.engine, self.needs_restart = INTERPRETED, True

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
        while True:
            try:
                if self._has_handed_back:
                    self._has_handed_back = False
                    self._watch(job, before=False)
                if self.needs_restart:
                    self._begin_again(job)
                return self._run_slices(job, None if self.engine.compiled else self._switch)
            except Outgrown:
                self.needs_restart = True
            except CompileError as error:
                self.fall_back(job, error)

    def hand_back(self, job: Job) -> None:
        """The search may be resumed after the user's own code has run."""
        if self.compiled_unasked:
            self._watch(job, before=True)
            self._has_handed_back = True

    def _watch(self, job: Job, before: bool) -> None:
        """Compiled code has its own copy of the user's data, so it must stop once the original changes."""
        if (guard := job.guard) is None:
            return
        began = perf_counter()
        if before:
            guard.remember_data()
        elif guard.data_has_changed():
            self.data_changed = not job.keep_old_data()
            raise CompileError("the data that the functions read was changed in the middle of the search")
        self.overhead += perf_counter() - began
        if not before and self.overhead > _BRIEF + _OVERHEAD_ALLOWED * self.seconds:
            raise CompileError("the search pauses, or finds solutions, too often for machine code to pay")

    def _begin_again(self, job: Job) -> None:
        if job.attempt is not None:
            job.pause()
        try:
            job.begin(self.engine)
        except Exception as error:
            self.fall_back(job, error)
            job.begin(self.engine)
        self.needs_restart = False

    def _go_over(self, job: Job, switch: Switch) -> None:
        if self.max_memory is not None and self.max_memory < _MEMORY_TO_COMPILE:
            switch.patience = math.inf
            return
        began = perf_counter()
        overtime = switch.account.overtime(self.seconds_left) if job.may_run_late else 0
        if switch.attempt(job, self.seconds_left, overtime):
            self.engine = compiled_engine()
        # The stats leave compiling out, but the user's clock does not.
        self._deadline -= max(0, perf_counter() - began - overtime)

    def _run_slices(self, job: Job, switch: Switch | None) -> int | str:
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
                if interrupts is None and (self.seconds > _BRIEF or job.changes_users_state):
                    interrupts = Interrupts()
                    interrupts.hold()
                    if self.progress is True:
                        from rumbo.core.progress import Bar

                        report = bar = Bar()
                if switch is not None and switch.is_due(job):
                    self._go_over(job, switch)
                    switch = None if self.engine.compiled else switch
                signal = self._slice(job, switch)
                if report and (self.seconds >= self._next_report or signal != RUNNING):
                    self._next_report = self.seconds + _REPORT_EVERY
                    self._report(job, report, signal)
                if signal != RUNNING or (interrupts and interrupts.pending):
                    return "max_expansions" if signal == SPENT else signal
        except MemoryError:
            return "max_memory"
        finally:
            try:
                self._write_back(job)
            finally:
                if bar:
                    bar.close()
                if interrupts:
                    interrupts.release()
                    if interrupts.pending:
                        raise KeyboardInterrupt from None

    def _write_back(self, job: Job, is_watched: bool = False) -> None:
        began = perf_counter()
        job.write_back(not self.needs_restart, is_watched)
        self.overhead += perf_counter() - began

    def _report(self, job: Job, report: Callable[[Any], object], signal: int) -> None:
        is_users = not hasattr(report, "leaves_data_alone")
        if is_users:
            self._write_back(job, is_watched=True)
        watches = self.compiled_unasked and is_users
        if watches:
            self._watch(job, before=True)
        report(job.stats(self.seconds))
        if watches and signal == RUNNING:
            self._watch(job, before=False)
        elif watches:
            self._has_handed_back = True

    def _slice(self, job: Job, switch: Switch | None) -> int:
        self._budget = max(self._budget, job.least_budget)
        steps, began = job.steps, perf_counter()
        self.needs_restart = True
        # A search makes many objects and little garbage, so it is collected between slices only.
        pauses = self.seconds > _BRIEF and gc.isenabled()
        try:
            if pauses:
                gc.disable()
            budget = self._budget if switch is None else switch.bounded(job, self._budget)
            signal = job.advance(budget)
        finally:
            if pauses:
                gc.enable()
        self.needs_restart = False
        took = perf_counter() - began
        self.seconds += took
        done = job.steps - steps
        if switch is not None:
            switch.note_slice(job, took, done, signal == RUNNING and done >= budget)
        elif self.engine.compiled and (guard := job.guard) is not None:
            # A search that fails the comparison must not be resumed as if it had passed.
            self.needs_restart = True
            guard.after_slice(took, proves=signal == EXHAUSTED and not job.has_answer())
            self.needs_restart = False
        self._size_next_slice(switch, done, took)
        return signal

    def _size_next_slice(self, switch: Switch | None, done: int, took: float) -> None:
        if done <= 0:
            return
        wanted = min(_SLICE, self.seconds_left + _SLICE / 20)
        if switch is not None and switch.patience > 0:
            wanted = min(wanted, switch.patience / 2 + _SLICE / 10)
        most = self._budget * _MOST_GROWTH
        if self._deadline == math.inf:
            most = max(most, _SECOND_BUDGET)
        self._budget = max(1, min(int(done * wanted / (took or 1e-9)), most))

    def _out_of_memory(self) -> bool:
        from rumbo.core.system import memory

        now = memory.resident()
        if self._memory_before is None:
            self._memory_before = now
        if self._default_memory is None:
            self._default_memory = int(memory.headroom() * _SHARE_OF_HEADROOM)
        allowed = self._default_memory if self.max_memory is None else self.max_memory
        return max(0, now - self._memory_before) >= allowed
