"""Many queries on one graph. Compiled code releases the GIL, so threads share the work."""

import math
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from time import perf_counter
from typing import TYPE_CHECKING, Any, TypeVar

from rumbo.core.errors import ProblemError, brief
from rumbo.core.status import FOUND
from rumbo.core.system.cores import cores
from rumbo.core.workers import checked_workers
from rumbo.paths.result import Result
from rumbo.paths.search import search
from rumbo.spaces.graph.problem import listed

if TYPE_CHECKING:
    from rumbo.spaces.graph.graph import Graph

Item = TypeVar("Item")
Answer = TypeVar("Answer")

_ALONE = 0.002  # seconds of work before threads are worth starting


def thread_count(workers: int | None) -> int:
    return checked_workers(workers) or cores()


def shared_out(answer: Callable[[Item], Answer], items: Sequence[Item], workers: int | None) -> list[Answer]:
    """The answer for each item, in order, worked out on several threads.

    After an exception or Ctrl-C, every thread stops when it has finished its current item.
    """
    threads, answers = min(thread_count(workers), len(items)), [None] * len(items)
    places = iter(range(len(items)))
    until = math.inf if threads <= 1 else perf_counter() + _ALONE

    def work() -> None:
        nonlocal until
        try:
            for place in places:
                answers[place] = answer(items[place])  # type: ignore[call-overload]
                if perf_counter() > until:
                    break
        except BaseException:
            until = -math.inf
            raise

    work()
    if places.__length_hint__():  # type: ignore[attr-defined]
        until = math.inf
        with ThreadPoolExecutor(threads - 1) as pool:
            helpers = [pool.submit(work) for _ in range(threads - 1)]
            work()
        for helper in helpers:
            helper.result()
    return answers  # type: ignore[return-value]


def pair_results(graph: "Graph", pairs: Iterable[Any], workers: int | None) -> list[Result]:
    return shared_out(search, [graph.problem(start, goal) for start, goal in _checked(pairs)], workers)


def pair_costs(graph: "Graph", pairs: Iterable[Any], workers: int | None) -> list[Any]:
    searched = graph.expanded

    def cost(ends: list[int]) -> Any:
        query_state, signal = searched.router.answer(searched, ends[0], ends[1], ())
        lowest = query_state.meeting.lowest_cost[0] if signal == FOUND else math.inf
        query_state.give_back()
        return lowest

    return shared_out(cost, [searched.numbers(pair) for pair in _checked(pairs)], workers)


def _checked(pairs: Iterable[Any]) -> list[Any]:
    pairs = listed("pairs", pairs)
    for pair in pairs:
        if not isinstance(pair, tuple | list) or len(pair) != 2:
            raise ProblemError(f"a pair must be (start, goal), not {brief(pair)}")
    return pairs
