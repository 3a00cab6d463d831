"""Complete anytime beam search: rounds of a beam that goes level by level, each twice as wide as the last."""

import math

from rumbo.core.status import EXHAUSTED, RUNNING
from rumbo.core.types import Cost
from rumbo.engine.engine import NEVER
from rumbo.paths.best_first.agendas import Layers
from rumbo.paths.best_first.nodes import Nodes
from rumbo.paths.best_first.procedure import AgendaProcedure, build_loop
from rumbo.paths.best_first.ranking import Ranking
from rumbo.paths.run.setup import Setup


class BoundingLayers(Layers):
    """It notes the lowest g + h that it has thrown away, since no solution that it missed costs less."""

    def __init__(self, setup: Setup, nodes: Nodes, width: int):
        super().__init__(setup, nodes, Ranking(setup, nodes, "f"), width)
        self.endless = setup.engine.infinity(self.ranking.value_kind)
        self.lowest_discarded = self.endless

    def fill_level(self) -> None:
        """Only the nodes that stay are put in order."""
        nodes = self.nodes
        while len(self.queue) and len(self.level) < self.width:
            node = self.queue.pop()
            if nodes.is_waiting(node):
                self.level.append(node)
        if len(self.queue):
            for node in self.queue.drain():
                if nodes.is_waiting(node):
                    self.lowest_discarded = min(self.lowest_discarded, nodes.total(node))
                    nodes.discard(node)

    def clear(self) -> None:
        super().clear()
        self.level.clear()
        self.next, self.lowest_discarded = 0, self.endless


class Widening(AgendaProcedure):
    """The search ends with the round that throws away nothing which could beat the best solution."""

    def __init__(self, setup: Setup, width: int):
        def layers(nodes: Nodes) -> BoundingLayers:
            self.layers = BoundingLayers(setup, nodes, min(width, NEVER))
            return self.layers

        loop = build_loop(setup, layers, informed=True, trusting=True, by_cost=True, improving=True)
        super().__init__(setup, loop)
        self.proven: Cost = -math.inf  # No solution that is yet to be found costs less.

    def advance(self, budget: int) -> int:
        signal = super().advance(budget)
        return self.end_round() if signal == EXHAUSTED else signal

    def end_round(self) -> int:
        loop = self.loop
        if self.layers.lowest_discarded >= loop.bounds.incumbent:
            loop.nodes.discarded, self.proven = 0, math.inf
            return EXHAUSTED
        self.proven = max(self.proven, self.layers.lowest_discarded)
        self.layers.width *= 2
        loop.forget_nodes()
        return RUNNING

    def bound(self) -> Cost:
        return max(self.proven, self.floor())
