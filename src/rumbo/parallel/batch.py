"""`search_many`: a batch of problems, each searched whole by one worker."""

import heapq
from collections.abc import Callable, Iterable, Mapping
from contextlib import closing
from dataclasses import dataclass
from time import perf_counter
from typing import Any, Literal, Unpack, overload

from rumbo.core.errors import ProblemError, brief
from rumbo.core.progress import Bar
from rumbo.core.status import Stats
from rumbo.core.types import StateT
from rumbo.core.workers import AnyExecutor
from rumbo.paths.kept.shapes import kept_search
from rumbo.paths.keywords import SerialOptions, StrategyLike, lists_options
from rumbo.paths.options import checked_options
from rumbo.paths.problem import Problem
from rumbo.paths.result import Result
from rumbo.paths.search import run_search
from rumbo.paths.strategy_names import as_strategy
from rumbo.workers.pool import WorkerPool, WorkersLost
from rumbo.workers.remote import Failure
from rumbo.workers.worker_context import WorkerContext

_NEAR, _FAR = 0.03, 0.3  # seconds that a task should take, for threads and for other processes
_WAIT = 0.1


@overload
def search_many(
    problems: Iterable[Problem[StateT]],
    strategy: StrategyLike | None = None,
    *,
    workers: int | None = None,
    executor: AnyExecutor | None = None,
    on_result: Callable[[int, Any], object] | None = None,
    return_exceptions: Literal[False] = False,
    **options: Unpack[SerialOptions],
) -> list[Result[StateT]]: ...
@overload
def search_many(
    problems: Iterable[Problem[StateT]],
    strategy: StrategyLike | None = None,
    *,
    workers: int | None = None,
    executor: AnyExecutor | None = None,
    on_result: Callable[[int, Any], object] | None = None,
    return_exceptions: bool,
    **options: Unpack[SerialOptions],
) -> list[Result[StateT] | Exception]: ...
@lists_options
def search_many(
    problems: Iterable[Problem[StateT]],
    strategy: StrategyLike | None = None,
    *,
    workers: int | None = None,
    executor: AnyExecutor | None = None,
    on_result: Callable[[int, Any], object] | None = None,
    return_exceptions: bool = False,
    **options: Unpack[SerialOptions],
) -> list[Any]:
    """The result for each problem, in order. By default there is a thread for each core.

    `workers` gives another number of threads, and `executor` a pool of processes or a cluster in their place.
    The options, limits included, apply to each search. `on_result(index, result)` is called as each one
    ends. With `return_exceptions`, an exception takes the place of its result and the batch goes on.

    >>> line = lambda n: [n - 1, n + 1]
    >>> [result.cost for result in search_many(Problem(start=n, goal=0, successors=line) for n in (3, -1))]
    [3, 1]
    """
    if isinstance(problems, Problem) or not isinstance(problems, Iterable):
        raise ProblemError(f"search_many needs a list of problems, not {brief(problems)}")
    tally = _Tally(options.pop("progress", None))
    batch = Batch(list(problems), strategy, options)
    results: list[Any] = [None] * len(batch.problems)
    try:
        with closing(batch.stream(workers, executor)) as stream, closing(tally):
            for at, result in stream:
                if isinstance(result, Failure):
                    result = result.error
                    result.add_note(f"in problem {at} of the batch")
                    if not return_exceptions:
                        raise result
                elif result.problem is None:
                    result.problem = batch.problems[at]
                results[at] = result
                tally.add(result)
                if on_result:
                    on_result(at, result)
    except WorkersLost as error:
        error.results = results
        raise
    return results


@dataclass
class Batch:
    problems: list[Problem]
    strategy: Any
    options: Mapping[str, Any]
    finish: Callable[[Result], Any] | None = None
    """What the worker makes of each result."""

    def __post_init__(self) -> None:
        checked_options(self.options)
        self.strategy = None if self.strategy is None else as_strategy(self.strategy)
        for at, problem in enumerate(self.problems):
            if not isinstance(problem, Problem):
                raise ProblemError(f"item {at} of the batch is {brief(problem)}, not a Problem")

    def stream(self, workers: int | None, executor: Any) -> Any:
        """Yields each problem's index, with its result or Failure, as it arrives. Close it when done."""
        with WorkerPool(self, workers, executor) as worker_pool:
            seconds = _NEAR if worker_pool.local else _FAR
            waiting = [(0, len(self.problems))] if self.problems else []  # ranges, the first on top
            left, size = len(self.problems), 1
            while waiting or worker_pool.busy:
                while waiting and worker_pool.free > 0:
                    first, end = heapq.heappop(waiting)
                    last = min(end, first + max(1, min(size, left // (2 * worker_pool.size))))
                    if last < end:
                        heapq.heappush(waiting, (last, end))
                    left -= last - first
                    worker_pool.start((first, last), _search_some, first, last, seconds)
                if ended := worker_pool.collect(_WAIT):
                    (first, last), (results, took) = ended
                    if first + len(results) < last:
                        heapq.heappush(waiting, (first + len(results), last))
                        left += last - first - len(results)
                    size = min(4 * size, int(len(results) * seconds / max(took, 1e-9)) + 1)
                    yield from enumerate(results, first)

    def search(self, problem: Problem, stopped: Callable[[], bool]) -> Any:
        def watch(_: Stats) -> None:
            if stopped():
                raise _Stopped

        watch.leaves_data_alone = True  # type: ignore[attr-defined]
        result = None
        if type(problem) is Problem:
            result = kept_search(problem, self.strategy, self.options, watch)
        elif self.strategy is None and self.options in ({}, {"compile": True}):
            result = problem.shortcut(bool(self.options))
        if result is None:
            result = run_search(problem, self.strategy, {**self.options, "progress": watch})
        return self.finish(result) if self.finish else result


class _Stopped(BaseException):
    pass


def _search_some(context: WorkerContext, first: int, end: int, seconds: float) -> tuple[list[Any], float]:
    """The task, which searches some problems in turn. It leaves the rest once it has run twice as long as planned."""
    batch, began, results = context.shared, perf_counter(), []
    for problem in batch.problems[first:end]:
        try:
            results.append(batch.search(problem, context.stopped))
        except _Stopped:
            break
        except Exception as error:
            results.append(Failure(error))
        if perf_counter() - began > 2 * seconds:
            break
    return results, perf_counter() - began


class _Tally:
    """Gives `progress` the counts of all the searches that have ended."""

    def __init__(self, progress: Any):
        self.report = Bar() if progress is True else progress
        self.counts, self.began, self.due = [0, 0, 0], perf_counter(), 0.0

    def add(self, result: Any) -> None:
        if self.report and isinstance(result, Result):
            stats, seconds = result.stats, perf_counter() - self.began
            more = stats.tested, stats.expanded, stats.generated
            tested, expanded, generated = self.counts = [
                a + b for a, b in zip(self.counts, more, strict=True)
            ]
            if seconds >= self.due:
                self.due = seconds + _WAIT
                self.report(Stats(tested, expanded, generated, seconds=seconds, compiled=stats.compiled))

    def close(self) -> None:
        if isinstance(self.report, Bar):
            self.report.close()
