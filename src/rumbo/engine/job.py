"""What the driver needs of a search of any kind: of paths, of a game, or of an AND/OR graph."""

from collections.abc import Hashable
from typing import Any, Protocol

from rumbo.core.errors import CompileError
from rumbo.engine.engine import Engine


class Outgrown(Exception):
    """Compiled states no longer fit their packing, which has been widened. The search must begin again."""


class MustInterpret(CompileError):
    """The user's function raises, and only an interpreted search would leave the user's objects right for that."""


class Guard(Protocol):
    """What watches over the user's functions while they run as machine code."""

    concurrent: bool
    """Whether other threads run the search, so that its workspace must not be read."""
    writer: Any
    """The compiled space, if its functions may write to the user's objects."""

    def after_slice(self, seconds: float, proves: bool) -> None:
        """Compare with Python on a few states, and raise CompileError if they differ.

        `proves` means that the slice ended the search with no answer, which is about to be called a proof.
        """

    def remember_data(self) -> None:
        """The user's code is about to run, and may change the data that the functions read."""

    def data_has_changed(self) -> bool: ...


class Job:
    attempt: Any = None
    """All that one run from the beginning holds. `begin` replaces it, and the driver may put the last one back."""
    on_many_threads = False
    is_timed = True
    """Whether it may have a max_seconds, which compiling at the beginning could overrun."""
    changes_users_state = False
    """Whether a slice changes an object of the user's and puts it back, so that Ctrl-C must always wait for its end."""
    may_run_late = False
    """Whether it is a move of a game, a few of which may overrun a short max_seconds so that the rest are compiled."""
    least_budget = 1
    """What the first slice of this attempt is given."""

    def begin(self, engine: Engine) -> None:
        """Begin, or begin again. A search is deterministic, so it comes back to where it was."""
        raise NotImplementedError

    @property
    def steps(self) -> int:
        """The work done so far, in the unit of `budget`."""
        raise NotImplementedError

    def advance(self, budget: int) -> int:
        """Do about `budget` steps, and give a signal from rumbo.core.status."""
        raise NotImplementedError

    def stats(self, seconds: float) -> Any:
        """What a progress function is given."""
        raise NotImplementedError

    def pause(self) -> None:
        """Leave nothing running, until the next `advance`."""

    # For going over to machine code in the middle of a search

    @property
    def guard(self) -> Guard | None:
        return None

    def write_back(self, is_intact: bool, is_watched: bool = False) -> None:
        """Give the user's objects the changes that compiled code has made, unless a slice was broken off.

        `is_watched` says that the user's own code is about to run, and the search will then go on.
        """

    def put_back(self, attempt: Any) -> None:
        """Going over has failed, so the interpreted attempt goes on."""
        self.attempt = attempt

    def keep_old_data(self) -> bool:
        """The user has changed the data. Gives whether the next attempt will still come to where this one is."""
        return False

    def rehearse(self, stand_in: Any) -> None:
        """Build a compiled attempt on a stand-in for the user's functions, only so that its loop is compiled."""

    def has_answer(self) -> bool:
        """Whether a search that has run to its end has found something, so that it will not be called unsolvable."""
        return False

    def may_go_over(self) -> bool:
        return True

    def position(self) -> Hashable | None:
        """Counts that are the same in both engines after the same steps, or None if there are none such."""
        return None

    def has_reached_fixed_count(self) -> bool:
        """Whether it has done the work at which a search with moves in a set's order goes over."""
        return False
