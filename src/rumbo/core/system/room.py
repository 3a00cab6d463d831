"""Whether there is memory for work outside a search's loop, such as turning its nodes into Python's objects.

A MemoryError cannot be waited for: without `ulimit`, the system kills the process instead.
"""

from time import perf_counter

_TRIFLE = 8 << 20  # For fewer bytes than this, asking the system takes longer than the work itself.
_BRIEF = 0.02  # seconds of work that are never weighed
_WEIGH_EVERY = 0.0025


def has_room(size: int) -> bool:
    """Whether about so many bytes can still be had."""
    if size < _TRIFLE:
        return True
    from rumbo.core.system import memory

    return size < memory.headroom()


def require_room(size: int) -> None:
    if not has_room(size):
        raise MemoryError(f"about {size >> 20:,} MB are needed, and there is not so much left")


class Allowance:
    """A share of the memory that is left now, for work whose size is not known beforehand."""

    def __init__(self, share: float):
        self.share = share
        self._ceiling: float | None = None
        self._due = perf_counter() + _BRIEF
        self._spent = False

    def is_spent(self) -> bool:
        """Whether the share is used up. This is cheap enough to ask at every step."""
        if not self._spent and perf_counter() > self._due:
            from rumbo.core.system import memory

            if self._ceiling is None:
                self._ceiling = memory.resident() + self.share * memory.headroom()
            self._spent = memory.resident() >= self._ceiling
            self._due = perf_counter() + _WEIGH_EVERY
        return self._spent
