"""The side of a task that runs in another process. Everything crosses as cloudpickle's bytes."""

import os
import pickle
import threading
import traceback
from collections import deque
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from rumbo.core.errors import ProblemError, RumboError
from rumbo.workers.pickling import pack
from rumbo.workers.worker_context import WorkerContext

_PARCELS_KEPT = 2
_lock = threading.Lock()
_parcels: dict[str, Any] = {}  # bytes until first used, then the shared data and its spare tools
_halted: deque[str] = deque(maxlen=100)


@dataclass(frozen=True)
class Ticket:
    job: str
    digest: str
    """Identifies the parcel, which is the pool's shared data, pickled."""
    file: str | None = None
    """The file that holds the parcel, for workers on this machine. The job is over once the file is gone."""
    parcel: bytes | None = None

    def stopped(self) -> bool:
        return self.job in _halted or (self.file is not None and not os.path.exists(self.file))


def run(ticket: Ticket, order: bytes) -> bytes | None:
    """Gives the task's value or a Failure; or None if the parcel has not reached this process."""
    try:
        opened = _opened(ticket)
        if opened is None:
            return None
        _, function, arguments = pickle.loads(order)
        return pack(function(WorkerContext(opened[0], ticket.stopped, opened[1]), *arguments))
    except BaseException as error:
        return pack(Failure(error))


def _opened(ticket: Ticket) -> Any:
    with _lock:
        found = _parcels.get(ticket.digest, ticket.parcel)
        if found is None and ticket.file and not ticket.stopped():
            found = Path(ticket.file).read_bytes()
        if isinstance(found, bytes):
            found = pickle.loads(found), []
        if found is not None:
            keep(ticket.digest, found)
        return found


def keep(digest: str, parcel: Any) -> None:
    _parcels[digest] = _parcels.pop(digest, None) if isinstance(_parcels.get(digest), tuple) else parcel
    for old in list(_parcels)[:-_PARCELS_KEPT]:
        _parcels.pop(old, None)


def holds(digest: str) -> bool:
    return digest in _parcels


def halt(job: str) -> None:
    _halted.append(job)


@dataclass(eq=False)
class Failure:
    """An exception on its way back. Across processes its traceback travels as a note."""

    error: BaseException

    def __reduce__(self) -> tuple[Any, ...]:
        text = "".join(traceback.format_exception(self.error)).rstrip()
        try:
            return _failure, (pack(self.error), text)
        except ProblemError:
            return _failure, (b"", text)


def _failure(pickled: bytes, text: str) -> Failure:
    try:
        error = pickle.loads(pickled)
    except Exception:  # a class whose __init__ does not take its own args
        return Failure(RumboError(f"a worker raised an exception that cannot be sent back:\n{text}"))
    error.add_note(f"\nIn the worker:\n{text}")
    return Failure(error)
