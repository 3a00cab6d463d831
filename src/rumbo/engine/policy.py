"""The one rule for when to compile unasked: interpret until that has cost what getting machine code would.

Everything is counted in seconds. An `Account` adds up one kind of work over all the searches of a process, so
many short searches count as one long one.
"""

import math
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from time import perf_counter
from types import CodeType
from typing import Any, TypeVar

from rumbo.core.errors import CompileError

SECONDS_TO_LOAD = 0.025
"""What it costs to load LLVM. Weaving a loop for the interpreter, or lowering a few functions, costs as much."""
SECONDS_TO_SET_UP = 0.001
"""What it costs to begin a search in machine code that is already loaded."""
SECONDS_TO_COMPILE_A_LOOP = 4 * SECONDS_TO_LOAD
SECONDS_A_STEP = 5e-6
"""What an interpreted step of a built-in space takes, for those that count or foresee steps."""
# Compiled code is kept, and serves later runs too, so each piece may take this long beyond what was earned.
_GRACE_FOR_CODE, _GRACE_FOR_DATA = 0.25, 0.03
# Under max_seconds, an attempt may take so much of the time left. One of many such searches may give up more of it.
_SHARE_OF_TIME_LEFT, _SHARE_AMONG_MANY, _MANY = 0.3, 0.9, 5
_OVERTIME = 0.1  # seconds, which is enough for any one stage of compiling
_RETRY_AFTER = 40  # times what a failed attempt cost, so that such attempts take 2.5% of the time
_WORTH_A_LOOK = 0.004  # seconds, which is what the first look into the cache takes
_FADING = 0.995  # of a measured set-up, with each search, so that a slow one is some day measured again
_STEPS_WORTH_TIMING = 8
_SECONDS_TO_BE_WOVEN, _SEVERAL = 4 * SECONDS_TO_LOAD, 3
_STEPS_WORTH_WEAVING, _GAIN_OF_WEAVING = 2000, 3
# The usual length of a search is a mean of so many, and a longer one counts as so many seconds. A few long searches
# among short ones must not send them all to machine code.
_SEARCHES_REMEMBERED, _LONG_SEARCH = 64, 0.05
_MOST_ACCOUNTS = 1000
_SECONDS_TO_CALL_BACK = 3e-7  # beyond what the function itself takes
_SHARE_IN_PYTHON = (
    0.6  # of an interpreted step, above which a program with calls back into Python stays interpreted
)
_SECONDS_TO_TRY_ANYWAY = 4.0  # A compile that proves useless is then a small part of the time.

AccountT = TypeVar("AccountT", bound="Account")


def price_of_built_in() -> float:
    """What it would cost now to run one of Rumbo's own loops as machine code."""
    return 1.5 * SECONDS_TO_SET_UP if "llvmlite.binding" in sys.modules else SECONDS_TO_COMPILE_A_LOOP


def worth_compiling(seconds: float) -> bool:
    """Whether to compile a built-in job that would take so long to interpret."""
    return seconds > price_of_built_in()


class Account:
    """The time that one kind of work has spent interpreted, and what compiling it has been seen to cost."""

    is_long = False
    """Whether the work is known to gain from machine code, from its first step."""

    def __init__(self) -> None:
        self.spent = 0.0
        self.due = SECONDS_TO_LOAD
        """Compiling is next tried when `spent` reaches this."""
        self.refusal: str | None = None
        """Why the last attempt failed, if it did."""
        self.set_order: bool | None = None
        """Whether the moves come in the order of a set, or None until that is known."""
        self.codes: list[CodeType] = []
        """Those of the user's functions, by which a later run knows the account."""
        self.has_been_lowered = self._was_half_due = False
        self._in_cache: bool | None = None
        self._setups: tuple[float, ...] = ()
        self.seconds_a_step = 0.0
        self._usual_steps, self._ended = 0.0, 0

    def was_compiled_before(self) -> bool:
        """Whether the cache probably holds the code of these functions."""
        if self._in_cache is None:
            from rumbo.core.cache import is_stored

            self._in_cache = bool(self.codes) and is_stored(self._name())
        return self._in_cache

    def note_for_later_runs(self) -> None:
        from rumbo.core.cache import remember

        self._in_cache = True
        if self.codes:
            remember(self._name(), b"")

    def _name(self) -> str:
        from zlib import crc32

        places = [(code.co_filename, code.co_name, code.co_code) for code in self.codes]
        return f"code/{crc32(repr(places).encode()):08x}-compiled"

    def is_known_to_be_long(self) -> bool:
        """Whether an earlier run compiled these functions. That is asked only of work that is no longer tiny."""
        return (
            self.spent > _WORTH_A_LOOK
            and self.due == SECONDS_TO_LOAD
            and not self._setups
            and not self._are_too_short()
            and self.was_compiled_before()
        )

    def is_half_due(self) -> bool:
        """True once, when the user's functions have had half of their first interpreted time."""
        if self._was_half_due or not self.codes or self.spent < SECONDS_TO_LOAD / 2 or self._are_too_short():
            return False
        self._was_half_due = True
        return not self.has_been_lowered

    def note_interpreted(self, seconds: float, steps: int) -> None:
        self.spent += seconds
        if steps >= _STEPS_WORTH_TIMING:
            # One slow slice, such as that in which the loop is woven, must not count for much.
            usual = self.seconds_a_step or seconds / steps
            self.seconds_a_step = usual + (min(seconds / steps, 2 * usual) - usual) / 4

    def note_ended(self, steps: int, overhead: float = 0) -> None:
        """A search has ended, in either engine. `overhead` is what telling its compiled paths has cost."""
        if len(self._setups) == 2:
            self._setups = _FADING * self._setups[0], _FADING * self._setups[1] + overhead
        self._ended += 1
        if self.seconds_a_step:
            steps = min(steps, int(_LONG_SEARCH / self.seconds_a_step) + 1)
        self._usual_steps += (steps - self._usual_steps) / min(self._ended, _SEARCHES_REMEMBERED)

    def note_compiled(self, seconds: float) -> None:
        """A search went over to machine code, which took so long. The first time is no guide to the next."""
        if not self._setups and self.spent < _SECONDS_TO_BE_WOVEN:
            # The steps were timed before their loop was woven. If this is too low, the next searches correct it.
            self.seconds_a_step /= _GAIN_OF_WEAVING
        self._setups = (self._setups[-1], seconds) if self._setups else (SECONDS_TO_SET_UP,)
        self.refusal, self.due = None, min(self.due, self.spent)

    def note_refused(self, reason: str, seconds: float) -> None:
        """An attempt failed after so long. Other data may fare better, so there will be another."""
        self.refusal, self._setups = reason, ()
        self.due = self.spent + _RETRY_AFTER * max(seconds, SECONDS_TO_LOAD)

    def overtime(self, seconds_left: float) -> float:
        """How far past its max_seconds one of many short searches may run, since none could compile within it."""
        is_one_of_many = self.spent > max(_MANY * seconds_left, 2 * _OVERTIME)
        is_short = _SHARE_OF_TIME_LEFT * seconds_left < _OVERTIME
        return _OVERTIME if is_one_of_many and is_short and not (self._setups or self.refusal) else 0

    def _usual_seconds(self) -> float:
        return self._usual_steps * self.seconds_a_step

    def _are_too_short(self) -> bool:
        """Whether the searches so far would have gained nothing, however many there were."""
        return 0 < self._usual_seconds() < 1.5 * SECONDS_TO_SET_UP

    def _may_prove_too_short(self) -> bool:
        """The first searches run before their loop is woven, so several short ones wait to be timed again."""
        is_early = self.spent < _SECONDS_TO_BE_WOVEN and self._ended >= _SEVERAL
        return is_early and self._usual_seconds() < 2 * _GAIN_OF_WEAVING * 1.5 * SECONDS_TO_SET_UP

    def patience(self) -> float:
        """How long a search that begins now should be interpreted."""
        waiting = self.due - self.spent
        if not self._setups and self._may_prove_too_short():
            return max(waiting, _SECONDS_TO_BE_WOVEN - self.spent + SECONDS_TO_LOAD)
        if not self._setups:
            return max(waiting, SECONDS_TO_LOAD if self._are_too_short() else SECONDS_TO_SET_UP)
        setup, usual = min(self._setups), self._usual_seconds()
        # Where searches are usually too short to gain, only one that is far longer than usual goes over.
        return max(waiting, 0 if usual > 1.5 * setup else 3 * setup)


class BuiltIn(Account):
    """The account of a built-in space, which needs no lowering and has no sets."""

    def __init__(self) -> None:
        super().__init__()
        self.due, self.set_order = 0.0, False

    def steps_left(self) -> int:
        """For a space that keeps its searches, and so pays only once: how many more steps to interpret."""
        return max(0, int((price_of_built_in() - self.spent) / SECONDS_A_STEP))

    def note_steps(self, steps: int) -> None:
        self.note_interpreted(steps * SECONDS_A_STEP, steps)

    def patience(self) -> float:
        return max(price_of_built_in() - self.spent, self.due - self.spent, SECONDS_TO_SET_UP)


class AtOnce(BuiltIn):
    """For a built-in job that is known to be long, or whose compiled loop is waiting for it."""

    is_long = True

    def patience(self) -> float:
        return 0


class Unwoven(Account):
    """The time that one loop has run in the interpreter as its parts' plain methods."""

    steps = 0
    """The budgets of its slices."""

    def pays_to_weave(self) -> bool:
        """A search that may compile decides that first, and then needs no weaving for the interpreter.

        Weaving saves the calls between the parts, so it gains less where the steps are few and long.
        """
        return self.spent >= (1.25 if self.steps >= _STEPS_WORTH_WEAVING else 8) * SECONDS_TO_LOAD


_accounts: dict[object, Any] = {}


def account_of(work: object, kind: type[AccountT]) -> AccountT:
    """The one account in this process for that work."""
    found: AccountT | None = _accounts.get(work)
    if found is None:
        if len(_accounts) >= _MOST_ACCOUNTS:
            _accounts.clear()
        found = _accounts[work] = kind()
    return found


def account_of_functions(*functions: object) -> Account:
    """Closures that are made anew for each search have the same code, and so the same account."""
    codes = [getattr(function, "__code__", None) or type(function) for function in functions]
    account = account_of(tuple(codes), Account)
    if not account.spent:
        account.codes = [code for code in codes if isinstance(code, CodeType)]
    return account


class NotYet(Exception):
    """Going over to machine code would cost more than the search has earned. Ask again in `seconds`."""

    def __init__(self, seconds: float, reason: str | None = None):
        self.seconds, self.reason = seconds, reason


class Allowance:
    """What one attempt to go over to machine code may spend. Code that was asked for has no such bounds."""

    def __init__(self, earned: float, seconds_left: float, at_fixed_count: bool, overtime: float = 0):
        self.earned, self.seconds_left = earned, seconds_left
        share = _SHARE_AMONG_MANY if earned > _MANY * seconds_left else _SHARE_OF_TIME_LEFT
        self.deadline = perf_counter() + share * seconds_left + overtime
        self.at_fixed_count = at_fixed_count
        """Whether the search has come to the count at which one with moves in a set's order goes over."""
        self.seconds_a_step = 0.0
        """What an interpreted step of the search has taken."""
        self.has_paid_before = False
        """Whether an earlier run found these functions worth compiling, and so their data worth copying."""
        self.set_order = False
        self.rehearse: Callable[[Any], None] | None = None

    @contextmanager
    def in_force(self) -> Iterator[None]:
        token = _allowance.set(self)
        try:
            yield
        finally:
            _allowance.reset(token)

    def covers(self, seconds: float, grace: float) -> bool:
        return seconds <= min(grace + self.earned / 2, self.deadline - perf_counter())


_allowance: ContextVar[Allowance | None] = ContextVar("allowance", default=None)


def is_unasked() -> bool:
    return _allowance.get() is not None


def rehearsal() -> Callable[[Any], None] | None:
    """What the search could do while it waits for another process to compile its functions."""
    allowance = _allowance.get()
    return None if allowance is None else allowance.rehearse


def require_time(seconds: float) -> None:
    """Raise NotYet if a stage that takes so long would eat too much of the search's max_seconds.

    What the earlier stages made is kept, so a run of short searches gets there in the end.
    """
    allowance = _allowance.get()
    if allowance is not None and perf_counter() + seconds > allowance.deadline:
        raise NotYet(allowance.seconds_left)


def may_compile(seconds: float) -> bool:
    """Whether the search can wait so long for one piece of code."""
    allowance = _allowance.get()
    return allowance is None or allowance.covers(seconds, _GRACE_FOR_CODE)


def afford_data(seconds: float) -> None:
    """Raise NotYet unless the search can wait so long for the user's data to be copied."""
    allowance = _allowance.get()
    if allowance is None or seconds <= SECONDS_TO_SET_UP:
        return
    if not allowance.covers(seconds, _GRACE_FOR_CODE if allowance.has_paid_before else _GRACE_FOR_DATA):
        raise NotYet(max(2 * seconds - allowance.earned, allowance.earned))


def afford_callbacks(seconds: list[float], name: str, file: str | None, line: int | None) -> None:
    """Raise NotYet if calls back into Python, which took so long each, would leave little for compiling to gain.

    Each is taken to be made once in a step. That is a guess, so a search that proves very long tries anyway.
    """
    allowance = _allowance.get()
    if allowance is None or allowance.earned >= _SECONDS_TO_TRY_ANYWAY:
        return
    if sum(seconds) + len(seconds) * _SECONDS_TO_CALL_BACK > _SHARE_IN_PYTHON * allowance.seconds_a_step:
        reason = CompileError(
            f"compiling would not pay, since `{name}` runs in Python and takes much of the time", file, line
        )
        raise NotYet(_SECONDS_TO_TRY_ANYWAY - allowance.earned, str(reason))


def note_set_order() -> None:
    """The moves come in a set's order, which is not Python's, so the path depends on the engine.

    Neither the clock nor the cache may then decide. The search goes over at a fixed count, whatever that costs.
    """
    if (allowance := _allowance.get()) is not None:
        allowance.set_order = True
        if not allowance.at_fixed_count:
            raise NotYet(0)
        allowance.earned = math.inf
