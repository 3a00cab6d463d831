"""The time and memory that the work before a search may take."""

import math
from collections.abc import Iterator, Sequence
from itertools import chain
from time import perf_counter
from typing import TypeVar

from rumbo.core.limits import Limits

Item = TypeVar("Item")

_SHARE_OF_HEADROOM = 0.6
_FIRST_WEIGHING = 0.1  # seconds; weighing begins with an import
_WEIGH_EVERY, _WEIGH_EVERY_UNDER_A_LIMIT = 0.05, 0.005  # seconds
_TRIFLE = 4 << 20  # bytes that are not worth a weighing of their own
_BATCH = 2000


class Budget:
    """Raises TimeoutError at max_seconds, and MemoryError at max_memory or when most memory is gone."""

    def __init__(self, limits: Limits):
        now = perf_counter()
        self.deadline = math.inf if limits.max_seconds is None else now + float(limits.max_seconds)
        self.max_memory = limits.max_memory
        self._used_before = 0
        self._ceiling: float | None = None
        self._due = now + _FIRST_WEIGHING
        if self.max_memory is not None:
            self._weigh(0)

    def check(self, wanted: int = 0) -> None:
        """Raise unless the work may go on, and may take `wanted` bytes more."""
        now = perf_counter()
        if now > self.deadline:
            raise TimeoutError
        if now > self._due or wanted > _TRIFLE:
            self._weigh(wanted)

    def _weigh(self, wanted: int) -> None:
        from rumbo.core.system import memory

        used = memory.resident()
        if self._ceiling is None:
            self._used_before = used
            room = _SHARE_OF_HEADROOM * memory.headroom()
            self._ceiling = used + (room if self.max_memory is None else min(self.max_memory, room))
        if used + wanted > self._ceiling:
            raise MemoryError("the task is too large to ground in the memory that there is")
        self._due = perf_counter() + (_WEIGH_EVERY if self.max_memory is None else _WEIGH_EVERY_UNDER_A_LIMIT)

    def take_from(self, limits: Limits) -> None:
        """Lower the limits by what has been used, which leaves the search its share."""
        if limits.max_seconds is not None:
            limits.max_seconds = max(0.0, self.deadline - perf_counter())
        if limits.max_memory is not None:
            from rumbo.core.system import memory

            limits.max_memory = max(0, limits.max_memory - max(0, memory.resident() - self._used_before))

    def batches(self, items: Sequence[Item]) -> Iterator[Sequence[Item]]:
        """Yield the items in slices, with a check before each."""
        for at in range(0, len(items), _BATCH):
            self.check()
            yield items[at : at + _BATCH]

    def each(self, items: Sequence[Item]) -> Iterator[Item]:
        return chain.from_iterable(self.batches(items))
