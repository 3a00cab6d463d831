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

_FIRST_MARK = 256  # steps
_SHORT_SLICE, _LONG_SLICE = 0.0002, 0.002  # seconds
_CATCH_UP_SLICE = 20_000  # steps between two chances for Ctrl-C


class Switch:
    def __init__(self, account: Account):
        self.account = account
        self.patience = account.patience()
        """The seconds that are still to be interpreted."""
        self.why_interpreted: str | None = None
        # The fixed count is looked for only at these steps, so that the size of the slices has no say.
        self._mark = math.inf if account.set_order is False or account.refusal else _FIRST_MARK
        self._at_fixed_count = False
        self._is_comparable = True
        self._processor_time: float | None = None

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

    def attempt(self, job: Job, seconds_left: float) -> bool:
        """Give the job a compiled attempt that has come as far as the interpreted one, or leave it as it is."""
        account, interpreted, began = self.account, job.attempt, perf_counter()
        allowance = Allowance(account.spent, seconds_left, self._at_fixed_count)
        allowance.rehearse = None if job.on_many_threads else job.rehearse
        self._at_fixed_count = switched = False
        began_on_processor = thread_time()  # The clock would also count waiting for the GIL, or for a core.
        job.pause()
        try:
            with allowance.in_force(), collector_paused():
                _catch_up(job)
            switched = True
        except NotYet as wait:
            self.patience = max(wait.seconds, perf_counter() - began)
            if not allowance.set_order:
                account.due, self._mark = account.spent + self.patience, math.inf
        except Exception as error:
            self.refuse(error, perf_counter() - began)
        finally:
            if not switched:
                job.pause()
                job.attempt = interpreted
        if switched:
            account.note_compiled(thread_time() - began_on_processor)
            self.why_interpreted = None
        if switched or allowance.set_order:
            account.set_order = allowance.set_order
        return switched

    def refuse(self, error: Exception, seconds: float) -> None:
        """The rest of this search is interpreted."""
        self.why_interpreted = str(error) if isinstance(error, RumboError) else f"compiling failed: {error!r}"
        self.account.note_refused(self.why_interpreted, seconds)
        self.patience = self._mark = math.inf


def _catch_up(job: Job) -> None:
    steps, position = job.steps, job.position()
    while True:
        job.begin(compiled_engine())
        if position is None or job.position() is None:
            return
        signal = RUNNING
        try:
            while job.steps < steps and signal == RUNNING:
                signal = job.advance(min(steps - job.steps, _CATCH_UP_SLICE))
        except Outgrown:
            continue
        if signal != RUNNING or (job.steps == steps and job.position() != position):
            raise CompileError("the compiled search did not repeat the interpreted one")
        return
