"""The dearest way to a goal from each vertex that leads to no cycle."""

from rumbo.core.status import EXHAUSTED, RUNNING
from rumbo.engine.parts import Part
from rumbo.paths.best_first.nodes import NONE
from rumbo.paths.many.links import FIRST, SOURCE, Links
from rumbo.paths.run.setup import Setup

NO_WAY, STOP = -1, -2  # what a vertex may have in place of a best edge


class Peeling(Part):
    """A vertex is settled once all its successors are. Those that are left over can reach a cycle."""

    def __init__(self, setup: Setup, links: Links, goals: list[int]):
        engine, vertices = setup.engine, len(links.costs)
        self.space, self.links = setup.space, links
        self.values = engine.column(setup.space.cost_kind, vertices)  # the cost of the dearest way found
        self.choices = engine.column("i8", vertices, NO_WAY)  # the edge that it begins with
        self.unsettled = engine.column("i4", vertices)  # how many edges lead to vertices that are not settled
        self.ready = engine.column("i4")
        self.counted = FIRST
        self.left_over = vertices - FIRST
        for goal in goals:
            self.choices[goal] = STOP

    def advance(self, budget: int) -> int:
        for _ in range(budget):
            if self.counted < len(self.values):
                self.count_edges(self.counted)
                self.counted += 1
            elif len(self.ready) > 0:
                self.settle(self.ready.pop())
            else:
                return EXHAUSTED
        return RUNNING

    def count_edges(self, vertex: int) -> None:
        links = self.links
        for edge in range(links.first_edges[vertex], links.end_edges[vertex]):
            if links.heads[edge] != vertex and links.heads[edge] != SOURCE:
                self.unsettled[vertex] += 1
        if self.unsettled[vertex] == 0:
            self.ready.append(vertex)

    def settle(self, head: int) -> None:
        links, edge = self.links, self.links.last_into[head]
        self.left_over -= 1
        while edge != NONE:
            tail = links.tails[edge]
            if tail != head:
                if self.choices[head] != NO_WAY:
                    value = self.space.total(self.values[head], links.steps[edge])
                    if self.choices[tail] == NO_WAY or value > self.values[tail]:
                        self.values[tail], self.choices[tail] = value, edge
                self.unsettled[tail] -= 1
                if self.unsettled[tail] == 0:
                    self.ready.append(tail)
            edge = links.earlier[edge]
