"""Many queries on one graph. Compiled code releases the GIL, so threads share the work."""

import math
from array import array
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import chain
from time import perf_counter
from typing import TYPE_CHECKING, Any, TypeVar

from rumbo.core.errors import ProblemError, brief
from rumbo.core.status import FOUND
from rumbo.core.system.cores import cores
from rumbo.core.workers import checked_workers
from rumbo.engine.engine import NEVER, Engine, can_compile, compiled_engine
from rumbo.engine.parts import Part
from rumbo.paths.result import Result
from rumbo.paths.search import search
from rumbo.spaces.graph.problem import listed
from rumbo.spaces.graph.routing.bidirectional import Meeting
from rumbo.spaces.graph.routing.router import new_meeting
from rumbo.spaces.graph.storage.buffers import TYPECODES, Numbers, zeros

if TYPE_CHECKING:
    from rumbo.spaces.graph.graph import Graph

Item = TypeVar("Item")
Answer = TypeVar("Answer")

_PAIRS_A_TASK = 200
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
    searched, nodes = graph.expanded, list(chain.from_iterable(_checked(pairs)))
    ends = array("i", map(searched.nodes.number, nodes))
    if -1 in ends:
        graph.numbers(nodes)  # This names the node that is unknown.
    if searched.hierarchy is not None and len(ends) > 2 * _PAIRS_A_TASK and can_compile():
        return _prepared_costs(searched, ends, workers)

    def cost(at: int) -> Any:
        query_state, signal = searched.router.answer(searched, ends[at], ends[at + 1], ())
        lowest = query_state.meeting.lowest_cost[0] if signal == FOUND else math.inf
        query_state.give_back()
        return lowest

    return shared_out(cost, range(0, len(ends), 2), workers)


def _prepared_costs(graph: "Graph", ends: "array[int]", workers: int | None) -> list[Any]:
    """A prepared query takes less time than a call from Python does, so machine code goes through the pairs."""
    engine, idle = compiled_engine(), graph.router.idle_batches

    def costs(start: int) -> list[Any]:
        batch = idle.take() or _Batch(engine, new_meeting(graph, engine, True), graph.arcs.sum_kind)
        found = batch.costs_of(ends[start : start + 2 * _PAIRS_A_TASK])
        idle.give_back(batch)
        return found

    return list(chain.from_iterable(shared_out(costs, range(0, len(ends), 2 * _PAIRS_A_TASK), workers)))


class _Batch:
    def __init__(self, engine: Engine, meeting: Meeting, kind: str):
        from rumbo.engine.native.kernel import resident

        self.ends, self.costs = zeros("i", 2 * _PAIRS_A_TASK), zeros(TYPECODES[kind], _PAIRS_A_TASK)
        self.far = engine.infinity(kind)
        self.run = resident(_Pairs(engine, meeting, self.ends, self.costs).run)

    def costs_of(self, ends: "array[int]") -> list[Any]:
        self.ends[: len(ends)] = ends
        self.run(len(ends) // 2)
        return [math.inf if cost == self.far else cost for cost in self.costs[: len(ends) // 2]]


class _Pairs(Part):
    def __init__(self, engine: Engine, meeting: Meeting, ends: Numbers, costs: Numbers):
        self.meeting, self.ends, self.costs = meeting, engine.table(ends), engine.table(costs)
        meeting.traces = False

    def run(self, count: int) -> int:
        for at in range(count):
            self.meeting.begin(self.ends[2 * at], self.ends[2 * at + 1])
            self.meeting.advance(NEVER)
            self.costs[at] = self.meeting.best
        return count


def _checked(pairs: Iterable[Any]) -> list[Any]:
    pairs = listed("pairs", pairs)
    for pair in pairs:
        if not isinstance(pair, tuple | list) or len(pair) != 2:
            raise ProblemError(f"a pair must be (start, goal), not {brief(pair)}")
    return pairs
