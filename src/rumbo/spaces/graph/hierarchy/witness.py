"""Finds the shortcuts that removing a node needs.

A path through the node needs a shortcut unless another path, called a witness, is as cheap.
"""

from typing import Any

from rumbo.engine.engine import Engine
from rumbo.engine.parts import Part
from rumbo.spaces.graph.hierarchy.remaining import Remaining
from rumbo.spaces.graph.routing.frontier import ROOT, Frontier

# Stopping a witness search early is safe. At worst it adds a shortcut that was not needed.
_MOST_ARCS_A_SEARCH = 3000


class Witnesses(Part):
    """Searches for witnesses around the nodes that a round may remove, its candidates.

    The candidates count as removed in the order of their numbers, but all are tried on the same graph. A witness
    through an earlier candidate may therefore be gone, so it counts only if it is strictly cheaper.
    """

    def __init__(self, engine: Engine, remaining: Remaining, rough: bool):
        self.leaving, self.entering = remaining.forward, remaining.backward
        size, kind = len(remaining.nodes), str(self.leaving.costs.kind)
        self.frontier = Frontier(engine, self.leaving, kind, size, rough)
        self.candidates, self.is_candidate = remaining.candidates, remaining.is_candidate
        self.additions = remaining.additions
        # 1 for each node whose path passes an earlier candidate.
        self.doubtful = engine.column("u1", size)
        # For each head of an arc in `wanted`, that arc's place there, counting from 1.
        self.places = engine.column("i4", size)
        self.wanted = engine.column("i4")  # the arcs out of the node that have no witness yet
        # For each arc out of the node, the cost of the cheapest other arc into the same head.
        self.last_steps = engine.column(kind)
        # Each shortcut is three items: the node, an arc into it, and an arc out of it.
        self.shortcuts = engine.column("i4")
        self.radius = self.frontier.far
        self.work = 0

    def try_out(self, start: int, end: int, most_work: int) -> int:
        """Fill `shortcuts` for these candidates, and give the number of arcs looked at, or -1 if too many."""
        self.shortcuts.clear()
        self.work = 0
        for at in range(start, end):
            node, before = self.candidates[at], len(self.shortcuts)
            self.find_last_steps(node)
            for arc_in in self.entering.leaving(node):
                self.search(node, self.entering.heads[arc_in], self.entering.costs[arc_in])
                for arc_out in self.wanted:
                    self.places[self.leaving.heads[arc_out]] = 0
                    self.shortcuts.append(node)
                    self.shortcuts.append(arc_in)
                    self.shortcuts.append(arc_out)
            self.additions[node] = (len(self.shortcuts) - before) // 3
            if self.work > most_work:
                return -1
        return self.work

    def find_last_steps(self, node: int) -> None:
        self.last_steps.clear()
        for arc_out in self.leaving.leaving(node):
            head, least = self.leaving.heads[arc_out], self.frontier.far
            if self.entering.degree(head) > _MOST_ARCS_A_SEARCH:
                least = 0
            else:
                for arc in self.entering.leaving(head):
                    if self.entering.heads[arc] != node:
                        least = min(least, self.entering.costs[arc])
            self.last_steps.append(least)

    def search(self, node: int, source: int, cost_in: Any) -> None:
        """Search from `source` without passing `node`. Each arc that is left in `wanted` needs a shortcut."""
        frontier, arcs = self.frontier, self.leaving
        self.wanted.clear()
        for arc_out in arcs.leaving(node):
            if arcs.heads[arc_out] != source:
                self.wanted.append(arc_out)
                self.places[arcs.heads[arc_out]] = len(self.wanted)
        self.narrow(node, cost_in)
        frontier.clear()
        frontier.reach(source, 0, ROOT, 0)
        self.doubtful[source] = 0
        stop = self.work + _MOST_ARCS_A_SEARCH
        while frontier.agenda and frontier.agenda.lowest() <= self.radius:
            tail = frontier.take()
            if tail < 0 or self.work + arcs.degree(tail) > stop:
                continue
            so_far = frontier.costs[tail]
            doubtful = self.doubtful[tail] | (self.is_candidate[tail] & (tail < node))
            for arc in arcs.leaving(tail):
                self.work += 1
                head, cost = arcs.heads[arc], so_far + arcs.costs[arc]
                if self.places[head] != 0:
                    through = cost_in + arcs.costs[self.wanted[self.places[head] - 1]]
                    if cost <= through and (not doubtful or frontier.is_below(cost, through)):
                        self.strike(head)
                        self.narrow(node, cost_in)
                if cost <= self.radius and cost < frontier.costs[head] and head != node:
                    frontier.reach(head, cost, tail, cost)
                    self.doubtful[head] = doubtful
                elif cost == frontier.costs[head]:
                    self.doubtful[head] &= doubtful

    def strike(self, head: int) -> None:
        last = self.wanted.pop()
        if self.leaving.heads[last] != head:
            self.wanted[self.places[head] - 1] = last
            self.places[self.leaving.heads[last]] = self.places[head]
        self.places[head] = 0

    def narrow(self, node: int, cost_in: Any) -> None:
        """Shrink `radius`, beyond which no node can be the last but one of a witness that is still wanted."""
        self.radius = -self.frontier.far
        for arc in self.wanted:
            last_step = self.last_steps[arc - self.leaving.first[node]]
            self.radius = max(self.radius, cost_in + self.leaving.costs[arc] - last_step)
