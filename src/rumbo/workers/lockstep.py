"""Runs one slice of each of several compiled loops at once."""

from collections.abc import Callable, Sequence
from typing import Any


class Lockstep:
    """Nothing runs between two calls of `run`, so the caller may then read and change all that the loops share."""

    def __init__(self, workers: int):
        self.workers = workers
        self._pool: Any = None

    def run(self, calls: Sequence[Callable[[], Any]]) -> list[Any]:
        """What each call gives. The first runs on this thread."""
        if len(calls) == 1:
            return [calls[0]()]
        from concurrent.futures import ThreadPoolExecutor, wait

        self._pool = self._pool or ThreadPoolExecutor(self.workers - 1, "rumbo")
        others = [self._pool.submit(call) for call in calls[1:]]
        try:
            own = calls[0]()
        finally:
            wait(others)
        return [own, *(future.result() for future in others)]

    def close(self) -> None:
        if self._pool is not None:
            self._pool.shutdown()
            self._pool = None
