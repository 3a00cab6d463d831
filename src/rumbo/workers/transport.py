"""How the shared data reaches the workers of each kind of executor, and how their tasks are told to stop."""

import hashlib
import os
import tempfile
from concurrent.futures import ProcessPoolExecutor
from contextlib import suppress
from dataclasses import replace
from typing import Any

from rumbo.workers import remote
from rumbo.workers.pickling import pack

_TO_DELIVER, _TO_HALT = 60, 2  # seconds


class Transport:
    """Works with any executor. A task that finds the parcel missing is sent again with it."""

    cancels_safely = True  # a future that could be cancelled had not begun

    def __init__(self, executor: Any, shared: Any):
        self.parcel = pack(shared, with_source=True)
        self.ticket = remote.Ticket(os.urandom(16).hex(), hashlib.blake2b(self.parcel).hexdigest())

    def ticket_with_parcel(self) -> remote.Ticket:
        return replace(self.ticket, parcel=self.parcel)

    def halt(self) -> None:
        remote.halt(self.ticket.job)


class FileTransport(Transport):
    """Sends the parcel through a file, to processes on this machine."""

    def __init__(self, executor: Any, shared: Any):
        super().__init__(executor, shared)
        handle, self.file = tempfile.mkstemp(prefix="rumbo-")
        with os.fdopen(handle, "wb") as file:
            file.write(self.parcel)
        self.ticket = replace(self.ticket, file=self.file)

    def halt(self) -> None:
        with suppress(OSError):
            os.unlink(self.file)


class DaskTransport(Transport):
    """Sends the parcel to Dask's workers. One that misses it, as by joining later, asks as with any executor."""

    cancels_safely = False

    def __init__(self, executor: Any, shared: Any):
        super().__init__(executor, shared)
        self.client = dask_client(executor)
        held = self._everywhere(_TO_DELIVER, remote.holds, self.ticket.digest)
        if lacking := [worker for worker, has_it in held.items() if not has_it]:
            self._everywhere(_TO_DELIVER, remote.keep, self.ticket.digest, self.parcel, workers=lacking)

    def halt(self) -> None:
        self._everywhere(_TO_HALT, remote.halt, self.ticket.job)

    def _everywhere(self, seconds: float, *call: Any, **where: Any) -> dict[str, Any]:
        with suppress(Exception):  # a lost cluster is reported through the tasks
            if self.client.status == "running":
                return dict(self.client.run(*call, **where, on_error="ignore", callback_timeout=seconds))
        return {}


def dask_client(executor: Any) -> Any:
    return executor._client if type(executor).__name__ == "ClientExecutor" else None


def transport_for(executor: Any, shared: Any) -> Transport:
    if dask_client(executor) is not None:
        return DaskTransport(executor, shared)
    return (FileTransport if isinstance(executor, ProcessPoolExecutor) else Transport)(executor, shared)
