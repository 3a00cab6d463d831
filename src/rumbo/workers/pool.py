"""Runs tasks on threads or on an executor, with data that they all share."""

import concurrent.futures
import pickle
import queue
import threading
from collections.abc import Callable, Iterable
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor, wait
from contextlib import suppress
from time import perf_counter
from typing import Any, Self

from rumbo.core.errors import ProblemError, RumboError, brief
from rumbo.core.system.cores import cores
from rumbo.core.system.interrupts import Interrupts
from rumbo.core.workers import checked_workers
from rumbo.workers import remote
from rumbo.workers.pickling import pack
from rumbo.workers.transport import Transport, dask_client, transport_for
from rumbo.workers.worker_context import WorkerContext

_TO_WIND_UP = 3  # seconds that an executor's tasks get to end


class WorkersLost(RumboError):
    """The executor failed, as when its scheduler is gone. From a batch, `results` has those that finished."""

    results: list[Any] | None = None


class WorkerPool:
    """A task is a function of a `WorkerContext` and its own arguments. Tasks start and end through one thread.

    With no executor it has `workers` threads, by default one for each core. It can start again after `close`.
    """

    clock = staticmethod(perf_counter)

    def __init__(self, shared: Any, workers: Any = None, executor: Any = None, spares: Iterable[Any] = ()):
        workers = checked_workers(workers, executor)
        if hasattr(executor, "get_executor"):
            executor = executor.get_executor()
        if executor is not None and (isinstance(executor, type) or not hasattr(executor, "submit")):
            raise ProblemError(f"executor must be a concurrent.futures.Executor; not {brief(executor)}")
        if isinstance(executor, getattr(concurrent.futures, "InterpreterPoolExecutor", ())):
            raise ProblemError(
                "an InterpreterPoolExecutor cannot load psutil or NumPy, which searches need: "
                "use a ProcessPoolExecutor, or workers= for compiled searches"
            )
        self.shared, self.executor = shared, executor
        self.local = executor is None or isinstance(executor, ThreadPoolExecutor)
        """Whether tasks run in this process, and so need no pickling."""
        self.size = int(workers or _size_of(executor))
        self._spares = list(spares)
        self._pool: Any = None
        self._transport: Transport | None = None
        self._stop = threading.Event()
        self._tasks: dict[Future[Any], tuple[Any, Any]] = {}
        self._done: queue.SimpleQueue[Future[Any]] = queue.SimpleQueue()
        self._serial = 0

    @property
    def busy(self) -> int:
        return len(self._tasks)

    @property
    def free(self) -> int:
        """How many more tasks to start. A few are queued ahead, so that no worker has to wait for its next one."""
        return self.size + (1 if self.local else self.size) - self.busy

    def start(self, tag: Any, function: Callable[..., Any], *arguments: Any) -> None:
        if self._pool is None:
            self._stop = threading.Event()
            self._transport = None if self.local else transport_for(self.executor, self.shared)
            self._pool = self.executor or ThreadPoolExecutor(self.size, "rumbo")
        if self._transport is None:
            self._submit(
                tag,
                None,
                _run_here,
                function,
                WorkerContext(self.shared, self._stop.is_set, self._spares),
                arguments,
            )
        else:
            self._serial += 1  # or Dask takes two equal tasks for one
            order = pack((self._serial, function, arguments))
            self._submit(tag, order, remote.run, self._transport.ticket, order)

    def _submit(self, tag: Any, order: bytes | None, *call: Any) -> None:
        interrupts = Interrupts()
        interrupts.hold()  # Ctrl-C could otherwise leave a task running that `close` knows nothing of.
        try:
            future = self._pool.submit(*call)
            self._tasks[future] = tag, order
            future.add_done_callback(self._done.put)
        except Exception as error:
            raise _lost(error) from error
        finally:
            interrupts.release()
            if interrupts.pending:
                raise KeyboardInterrupt from None

    def collect(self, timeout: float) -> tuple[Any, Any] | None:
        """The tag and value of a task that ends within so many seconds, or None. Raises what it raised."""
        try:
            future = self._done.get(timeout=timeout)
        except queue.Empty:
            return None
        if future not in self._tasks:
            return None
        tag, order = self._tasks.pop(future)
        try:
            value = future.result()
        except (Exception, CancelledError) as error:
            raise _lost(error) from error
        if self._transport is not None:
            if value is None:
                self._submit(tag, order, remote.run, self._transport.ticket_with_parcel(), order)
                return None
            value = pickle.loads(value)
        if isinstance(value, remote.Failure):
            raise value.error
        return tag, value

    def hurry(self) -> None:
        """Ask the tasks so far to stop, where that costs nothing: on threads."""
        self._stop.set()
        self._stop = threading.Event()

    def close(self) -> list[tuple[Any, Any]]:
        """Stop the tasks and wait for them. Gives the tag and value of each that still ended well."""
        if self._pool is None:
            return []
        pool, transport, tasks = self._pool, self._transport, self._tasks
        self._pool, self._tasks = None, {}
        self._stop.set()
        if transport is not None:
            transport.halt()
        if transport is None or transport.cancels_safely:
            for future in tasks:
                future.cancel()
        wait([future for future in tasks if not future.done()], None if self.local else _TO_WIND_UP)
        if self.executor is None:
            pool.shutdown()
        ended = []
        for future, (tag, _) in tasks.items():
            future.cancel()
            with suppress(Exception):
                value = future.result(0) if self.local else pickle.loads(future.result(0))
                if not isinstance(value, remote.Failure):
                    ended.append((tag, value))
        return ended

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def _run_here(function: Callable[..., Any], context: WorkerContext, arguments: tuple[Any, ...]) -> Any:
    try:
        return function(context, *arguments)
    except BaseException as error:
        return remote.Failure(error)


def _size_of(executor: Any) -> int:
    if (client := dask_client(executor)) is not None:
        try:
            return sum(client.nthreads().values()) or cores()
        except Exception as error:
            raise _lost(error) from error
    return getattr(executor, "_max_workers", None) or cores()


def _lost(error: BaseException) -> WorkersLost:
    why = (
        "its tasks were cancelled"
        if isinstance(error, CancelledError)
        else f"{type(error).__name__}: {error}"
    )
    return WorkersLost(f"the executor or its scheduler was lost ({why})")
