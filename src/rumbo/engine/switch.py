"""Takes a search that did not ask for it over to machine code, when the policy says that this pays.

The compiled search begins again, and must reproduce the counts of the interpreted beginning before it takes over.
Whatever goes wrong, the search goes on interpreted.
"""

import math
from contextlib import suppress
from time import perf_counter, thread_time

from rumbo.core.errors import CompileError, RumboError
from rumbo.core.status import RUNNING
from rumbo.core.system.collector import collector_paused
from rumbo.engine.engine import compiled_engine
from rumbo.engine.job import Job, Outgrown
from rumbo.engine.policy import Account, Allowance, NotYet

FIRST_MARK = 256  # steps
_SHORT_SLICE, _LONG_SLICE = 0.0002, 0.002  # seconds
_FEW_STEPS = 8
_RACED_SLICE = 0.005  # seconds of the interpreter's
_MOST_OF_THE_TIME, _SLICES_TO_LOSE = 0.9, 4
_CATCH_UP_SLICE = 20_000  # steps between two chances for Ctrl-C


class Switch:
    def __init__(self, account: Account):
        self.account = account
        self.patience = account.patience()
        """The seconds that are still to be interpreted."""
        self.why_interpreted: str | None = None
        # The fixed count is looked for only at these steps, so that the size of the slices has no say.
        self._mark = math.inf if account.set_order is False or account.refusal else FIRST_MARK
        self._at_fixed_count = False
        self._is_comparable = True
        self._processor_time: float | None = None
        self._seconds = 0.0  # that this search has been interpreted

    def bounded(self, job: Job, budget: int) -> int:
        if self._has_waited(job):
            return 1  # A search that finds many solutions would otherwise never end a whole slice.
        return budget if self._mark == math.inf else max(1, min(budget, int(self._mark) - job.steps))

    def note_slice(self, job: Job, seconds: float, steps: int, is_whole: bool) -> None:
        """A slice `is_whole` if only its budget stopped it. The other engine would then stop at the same place."""
        self._is_comparable = is_whole
        if seconds > _SHORT_SLICE and not job.on_many_threads:
            # Time spent asleep, or waiting for a core, is not time that compiling would save.
            before, self._processor_time = self._processor_time, thread_time()
            seconds = min(seconds, _LONG_SLICE if before is None else max(0.0, self._processor_time - before))
        self.account.note_interpreted(seconds, steps)
        self.patience -= seconds
        self._seconds += seconds
        if self.patience > 0 and self.account.is_known_to_be_long():
            self.patience = self.account.due = 0
        elif self.account.is_half_due():
            with suppress(CompileError):
                compiled_engine().expect(self.account)
        if seconds > _LONG_SLICE or self.patience <= 0:
            self.why_interpreted = self.account.refusal or self.why_interpreted

    def is_due(self, job: Job) -> bool:
        if job.on_many_threads:  # Its counts differ from run to run anyway.
            self._at_fixed_count, self._mark = True, math.inf
            return self.patience <= 0 and job.may_go_over()
        if not self._is_comparable:
            return False
        if job.steps >= self._mark:
            self._mark += self._mark // 4
            if job.has_reached_fixed_count():
                self._at_fixed_count, self._mark = True, math.inf
                return job.may_go_over()
        return self._has_waited(job)

    def _has_waited(self, job: Job) -> bool:
        return self.patience <= 0 and not self.account.set_order and job.may_go_over()

    def attempt(self, job: Job, seconds_left: float, overtime: float = 0) -> bool:
        """Give the job a compiled attempt that has come as far as the interpreted one, or leave it as it is."""
        account, interpreted, began = self.account, job.attempt, perf_counter()
        allowance = Allowance(account.spent, seconds_left, self._at_fixed_count, overtime)
        allowance.seconds_a_step = (
            self._seconds / job.steps if job.steps > _FEW_STEPS else account.seconds_a_step
        )
        allowance.has_paid_before = not account.has_been_lowered and account.was_compiled_before()
        allowance.rehearse = None if job.on_many_threads else job.rehearse
        self._at_fixed_count = switched = False
        began_on_processor = thread_time()  # The clock would also count waiting for the GIL, or for a core.
        job.pause()
        try:
            with allowance.in_force(), collector_paused():
                _catch_up(job, self._seconds)
            switched = True
        except NotYet as wait:
            self.patience = max(wait.seconds, perf_counter() - began)
            self.why_interpreted = account.refusal = wait.reason or account.refusal
            if not allowance.set_order:
                account.due, self._mark = account.spent + self.patience, math.inf
        except Exception as error:
            self.refuse(error, perf_counter() - began)
        finally:
            if not switched:
                job.pause()
                job.put_back(interpreted)
        if switched:
            account.note_compiled(thread_time() - began_on_processor)
            self.why_interpreted = None
        if switched or allowance.set_order:
            account.set_order = allowance.set_order
        return switched

    def refuse(self, error: Exception, seconds: float) -> None:
        """The rest of this search is interpreted."""
        if isinstance(error, CompileError):
            self.why_interpreted = ". Also ".join(map(str, error.refusals))
        else:
            self.why_interpreted = (
                str(error) if isinstance(error, RumboError) else f"compiling failed: {error!r}"
            )
        self.account.note_refused(self.why_interpreted, seconds)
        self.patience = self._mark = math.inf


class _Race:
    """Gives machine code up if it is no quicker than the interpreter, as when it is mostly calling back into Python.

    One slow slice says little, since it may have had to wait for memory, or have optimised the code.
    """

    def __init__(self, seconds_a_step: float):
        self._seconds_a_step = seconds_a_step
        self._budget = min(_CATCH_UP_SLICE, 1 + int(_RACED_SLICE / (seconds_a_step or _RACED_SLICE)))
        self._lead = 0

    def advance(self, job: Job, most: int) -> int:
        steps, began = job.steps, thread_time()
        signal = job.advance(min(most, self._budget if self._seconds_a_step else _CATCH_UP_SLICE))
        interpreted = (job.steps - steps) * self._seconds_a_step
        if interpreted > _RACED_SLICE / 2:
            self._lead += 1 if thread_time() - began < _MOST_OF_THE_TIME * interpreted else -1
        if self._lead <= -_SLICES_TO_LOSE:
            raise CompileError("compiling would not pay, since machine code was no quicker than Python")
        return signal


def _catch_up(job: Job, seconds: float) -> None:
    """Repeat the steps that took the interpreter so long."""
    steps, position = job.steps, job.position()
    while True:
        job.begin(compiled_engine())
        if position is None or job.position() is None:
            return
        signal, race = RUNNING, _Race(seconds / max(steps, 1))
        try:
            while job.steps < steps and signal == RUNNING:
                signal = race.advance(job, steps - job.steps)
        except Outgrown:
            continue
        if signal != RUNNING or (job.steps == steps and job.position() != position):
            raise CompileError("the compiled search did not repeat the interpreted one")
        return
