"""Keeps the objects that compiled functions write to just as an interpreted search would have them.

Compiled code changes its own copy of them, the world, which is written back whenever the user could look. The
`milestone` is the place in the search up to which the user's objects hold its changes. An attempt that begins again
repeats the steps up to there, and what it changes on the way is thrown away.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

from rumbo.core.status import RUNNING, SPENT
from rumbo.paths.run.procedure import Procedure

_is_kept: ContextVar[bool] = ContextVar("is_kept", default=False)


@contextmanager
def keeping(is_kept: bool) -> Iterator[None]:
    """Tells the lowering of a problem whether its search will keep a ledger, without which no write compiles."""
    token = _is_kept.set(is_kept)
    try:
        yield
    finally:
        _is_kept.reset(token)


def is_kept() -> bool:
    return _is_kept.get()


class Milestone:
    """Where a procedure has paused. Any other procedure of the same search passes the same place."""

    def __init__(self, paused: Procedure):
        self._steps, self._found, self._expanded = paused.steps, paused.found, paused.stats(0).expanded

    def is_reached_by(self, procedure: Procedure) -> bool:
        has_all_steps = procedure.steps >= self._steps and procedure.found >= self._found
        return has_all_steps and procedure.stats(0).expanded >= self._expanded

    def approach(self, procedure: Procedure, budget: int, allowed: int) -> int | None:
        """Advance the procedure towards this place, and give its signal. None means that it is there."""
        if self.is_reached_by(procedure):
            return None
        procedure.allow(min(allowed, self._expanded))
        signal = procedure.advance(max(1, min(budget, self._steps - procedure.steps)))
        return None if signal == SPENT and self._expanded < allowed else signal


class Ledger:
    """`interpreted` is the attempt that the compiled one takes over from, if there is one."""

    def __init__(self, interpreted: Procedure | None):
        self.interpreted = interpreted
        self._milestone = None if interpreted is None else Milestone(interpreted)
        self._is_behind = False
        self._space: Any = None  # of the compiled attempt, or None while an interpreted one catches up
        self._program: Any = None
        self._at_milestone: Any = None  # the user's objects, while the search runs
        self._as_left: Any = None  # the same, while the user has them
        self._at_first: (
            list[Any] | None
        ) = []  # the same, when compiled code began; None once the user changes them

    @property
    def has_writes(self) -> bool:
        return self._program is not None and bool(self._program.writes)

    def follow(self, space: Any) -> None:
        """A new attempt has begun. `space` is its compiled space, or None."""
        self._space, self._is_behind = space, self._milestone is not None
        if space is not None:
            self._program = space.searching
            if self._at_first is not None:  # A new lowering may have found more objects that change.
                self._at_first.append(self._program.saved())

    def undo_all(self) -> bool:
        """Put the user's objects back as the interpreted attempt left them, unless the user has changed them since."""
        self._notice_changes()
        for saved in reversed(self._at_first or ()):
            saved.restore()
        return self._at_first is not None

    def _notice_changes(self) -> bool:
        as_left, self._as_left = self._as_left, None
        if as_left is None or as_left.is_current():
            return False
        self._at_first = None
        return True

    def advance(self, procedure: Procedure, budget: int, allowed: int) -> int | None:
        """Call it before each slice. While the procedure is behind, this is the slice, and gives its signal."""
        if self._space is None and not self._is_behind:
            return None
        if self._at_milestone is not None and self._space is not None and self._space.is_full:
            self.close(procedure, is_watched=False)
        if self._at_milestone is None:
            self._open()
        if not self._is_behind:
            return None
        assert self._milestone is not None
        steps = procedure.steps
        signal = self._milestone.approach(procedure, budget, allowed)
        if signal is not None:
            return signal
        self.check()
        self.close(None, is_watched=False)
        self._is_behind = False
        if self._space is not None:
            self._open()
        return None if procedure.steps == steps else RUNNING

    def _open(self) -> None:
        if self._notice_changes() and self._space is not None:
            self._program.require_world_fits()
        self._at_milestone = self._program.saved()
        if self._space is not None:
            self._space.load_world()

    def check(self) -> None:
        """Call it after each slice."""
        if self._space is not None:
            self._space.check_history()

    def close(self, procedure: Procedure | None, is_watched: bool) -> None:
        """Bring the user's objects up to where the procedure is. None stands for one that has been broken off.

        `is_watched` says whether the user's own code may run before the search goes on.
        """
        if self._at_milestone is None:
            return
        if procedure is None or self._is_behind:
            self._at_milestone.restore()
        else:
            self._space.check_shared_data()
            self._space.write_world_back()
            self._milestone = Milestone(procedure)
        self._at_milestone = None
        if is_watched:
            self._as_left = self._program.saved()
