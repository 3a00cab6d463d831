"""Counting the paths within max_depth, max_cost or a budget, where the states within them have no cycle."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from rumbo.core.status import EXHAUSTED, RUNNING
from rumbo.paths.many.explored import Explored, Survey
from rumbo.paths.many.links import SINK, SOURCE
from rumbo.paths.run.procedure import Procedure
from rumbo.paths.run.setup import Setup
from rumbo.paths.strategies import BritishMuseum
from rumbo.paths.strategy import Strategy

_TRIAL = 5000  # If no two paths have met among so many nodes, the space is taken for a tree.
_MOST_GROUPS = 1_000_000  # that wait at once; with more, the paths hardly share their costs


@dataclass(frozen=True)
class CountingWithinBounds(Strategy):
    takes_negative_costs = True
    properties = BritishMuseum().properties

    def procedure(self, setup: Setup) -> Procedure:
        return BoundedCount(setup)


class BoundedCount(Survey):
    """Paths that reach a state with the same depth and cost are counted as one group.

    That would count a path that returns to itself too, so it gives up on a cycle. It also gives up where it would
    gain nothing. `is_whole` says whether `count` is the answer.
    """

    def __init__(self, setup: Setup):
        super().__init__(setup)
        self.counting: Iterator[None] | None = None
        self.count = self.groups_done = 0
        self.is_whole = False

    @property
    def steps(self) -> int:
        return int(self.loop.tested + self.groups_done)

    def advance(self, budget: int) -> int:
        if self.counting is not None:
            for _ in range(budget):
                if next(self.counting, EXHAUSTED) == EXHAUSTED:
                    return EXHAUSTED
                self.groups_done += 1
            return RUNNING
        in_trial = self.loop.tested < _TRIAL
        signal = super().advance(min(budget, _TRIAL - self.loop.tested) if in_trial else budget)
        if signal == EXHAUSTED:
            self.counting = self._count(self.graph())
            return RUNNING
        if in_trial and self.loop.tested == _TRIAL and len(set(self.log.heads[:])) == len(self.log.heads):
            return EXHAUSTED
        return signal

    def _count(self, graph: Explored) -> Iterator[None]:
        """Go through the vertices in topological order, with a pause after each group."""
        bounds = self.loop.bounds
        unseen = Counter(head for tail, head in zip(graph.tails, graph.heads, strict=True) if tail != head)
        unseen.update(graph.starts)
        groups: dict[int, Counter[tuple[int, Any]]] = defaultdict(Counter)
        groups[SOURCE][-1, 0], ready, waiting = 1, [SOURCE], 1
        while ready and waiting < _MOST_GROUPS:
            tail = ready.pop()
            arrived, edges = groups.pop(tail, Counter()), [e for e in graph.edges(tail) if e.head != tail]
            waiting -= len(arrived)
            for (depth, g), paths in arrived.items():
                for head, step, _ in edges:
                    if head == SINK:
                        self.count += paths
                    elif not (bounds.is_at_max_depth(depth) or bounds.is_too_dear(g + step, 0)):
                        group = (
                            depth + 1 if bounds.depth_bounded else 0,
                            g + step if bounds.limits_cost else 0,
                        )
                        waiting += group not in groups[head]
                        groups[head][group] += paths
                yield None
            for head, _, _ in edges:
                unseen[head] -= 1
                if unseen[head] == 0:
                    ready.append(head)
        self.is_whole = not ready and not any(unseen[head] > 0 for head in unseen)
