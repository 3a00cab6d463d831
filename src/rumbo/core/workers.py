"""The one check of `workers=`, for every search and batch that takes it."""

from numbers import Integral
from operator import index
from typing import Any, Protocol

from rumbo.core.errors import ProblemError, brief

_MOST_THREADS = 1024


# These are protocols so that a search which takes no executor need not import `concurrent.futures`.
class _Executor(Protocol):
    def submit(self, function: Any, /) -> Any: ...


class _DaskClient(Protocol):
    def get_executor(self) -> _Executor: ...


AnyExecutor = _Executor | _DaskClient


def checked_workers(workers: Any, executor: Any = None) -> int | None:
    """The number as a plain integer, or None if it is left to us. An executor's workers are not our threads."""
    if workers is None:
        return None
    if isinstance(workers, bool) or not isinstance(workers, Integral) or index(workers) < 1:
        raise ProblemError(f"workers must be a whole number, 1 or more; not {brief(workers)}")
    if executor is None and index(workers) > _MOST_THREADS:
        raise ProblemError(f"workers must be at most {_MOST_THREADS:,}; not {workers:,}")
    return index(workers)
