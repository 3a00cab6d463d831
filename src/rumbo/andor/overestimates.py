"""Finding a subproblem whose estimate is too high, where the options and the estimates are both tables."""

from collections import defaultdict
from heapq import heapify, heappop, heappush
from itertools import count
from math import inf
from typing import TYPE_CHECKING, Any

from rumbo.andor.sources.function_source import FunctionSource
from rumbo.core.numbers import exceeds
from rumbo.paths.space.overestimates import Overestimate

if TYPE_CHECKING:
    from rumbo.andor.problem import AndOr


class _Option:
    """An option that waits for the costs of its parts."""

    __slots__ = ("cost", "missing", "owner", "total")

    def __init__(self, owner: Any, cost: Any, missing: int):
        self.owner, self.cost, self.total, self.missing = owner, cost, cost, missing


def overestimate_in(problem: "AndOr", worst_case: bool) -> Overestimate | None:
    """The cheapest subproblem that the table overestimates, if any. A solved one's estimate is never used.

    The true costs come from Knuth's generalisation of Dijkstra's algorithm: an option is complete once all
    its parts have their costs, and the cheapest complete option gives its subproblem's cost.
    """
    source, table = FunctionSource(problem), problem.heuristic
    assert table is not None
    # Sums of shared parts can double at each level. Above every finite estimate, only having a plan matters.
    ceiling = max([2**64, *(estimate for estimate in table.values() if estimate < inf)])
    order = count()
    agenda: list[tuple[Any, int, Any]] = []
    needed_by: defaultdict[Any, list[_Option]] = defaultdict(list)
    for owner in problem.options:
        if source.is_solved(owner):
            continue
        for _, cost, parts in source.options(owner):
            unsolved = [part for part in parts if not source.is_solved(part)]
            option = _Option(owner, cost, len(unsolved))
            for part in unsolved:
                needed_by[part].append(option)
            if not unsolved:
                agenda.append((cost, next(order), owner))
    heapify(agenda)
    settled = set()
    while agenda:
        cost, _, subproblem = heappop(agenda)
        if subproblem in settled:
            continue
        settled.add(subproblem)
        if exceeds(table.get(subproblem, 0), cost):
            return Overestimate(subproblem, table[subproblem], source.decode_cost(cost))
        cost = min(cost, ceiling)
        for option in needed_by.pop(subproblem, ()):
            option.total = max(option.total, option.cost + cost) if worst_case else option.total + cost
            option.missing -= 1
            if option.missing == 0:
                heappush(agenda, (option.total, next(order), option.owner))
    return None
