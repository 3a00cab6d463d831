"""The tree of a Monte Carlo search: what the simulations have shown of each move, and what is proven of it.

Proofs are bounds on the score, as in Cazenave and Saffidine's score-bounded search. They need no notion of a win,
so they serve for margins, for chance and for any number of players.
"""

import math
from typing import Any

from rumbo.engine.parts import Column, Fixed, Part
from rumbo.games.loops.integers import integers
from rumbo.games.rules.base import CHANCE, Rules

ROOT = 0  # the edge that leads to the root
INFINITY = float("inf")
UNTRIED = 1e200  # An untried move has a multiple of this for its doubt, so that it comes before all others.


class Tree(Part):
    """An edge is a move. A node is a position whose moves have been listed, and its edges lie side by side.

    Nodes count from 1. `means`, `lows` and `highs` have a real for each of the rules' seats.
    """

    def __init__(self, rules: Rules):
        engine = rules.engine
        self.rules, self.width = rules, Fixed(len(rules.seats))
        self.moves = engine.column(rules.move_kind)
        self.visits, self.nodes = engine.column("i8"), integers(engine, "i4", 0)
        self.means, self.lows, self.highs = engine.column("f8"), engine.column("f8"), engine.column("f8")
        self.doubts = engine.column("f8")  # one over the root of the visits
        self.solved = engine.column("u1")
        self.probabilities = engine.column("f8")  # only in a game with chance
        self.states, self.keys = engine.column(rules.state_kind), engine.column(rules.key_kind)
        self.spans = engine.column(3)  # a node's first edge, the end of its edges, and its side
        self.surest = integers(engine, "i4", 0)  # the edge that is proven to give the mover most, or 0
        self.lowest, self.highest = INFINITY, -INFINITY  # of the scores so far
        self.largest = 0.0  # of the finite ones, in size

    def add_edge(self, doubt: float) -> None:
        """Complete the edge whose move has been appended."""
        self.visits.append(0)
        self.nodes.append(0)
        self.doubts.append(doubt)
        self.solved.append(0)
        for _ in self.rules.seats:
            self.means.append(0.0)
            self.lows.append(-INFINITY)
            self.highs.append(INFINITY)

    def finite(self, real: Any) -> Any:
        """An infinite score has no place in a mean, so it counts as twice the largest finite one."""
        if -INFINITY < real < INFINITY:
            return real
        size = 2 * self.largest if self.largest > 0 else 1.0
        return size if real > 0 else -size

    def note_score(self, real: Any) -> None:
        if real < self.lowest or real > self.highest:
            if self.largest < abs(real) < INFINITY:
                self.largest = float(abs(real))
            self.lowest = min(self.lowest, float(self.finite(real)))
            self.highest = max(self.highest, float(self.finite(real)))

    def count(self, edge: int, sample: Column) -> None:
        """Add a simulation to the edge. Its mean stays within what is proven."""
        visits = self.visits[edge] = self.visits[edge] + 1
        self.doubts[edge] = 1 / math.sqrt(visits)
        for seat in self.rules.seats:
            at = edge * self.width + seat
            mean = self.means[at] + (sample[seat] - self.means[at]) / visits
            if mean < self.lows[at]:
                mean = float(self.finite(self.lows[at]))
            elif mean > self.highs[at]:
                mean = float(self.finite(self.highs[at]))
            self.means[at] = mean

    def merit(self, edge: int, side: int) -> Any:
        return self.rules.merit(self.means, edge * self.width, side)

    def guarantee(self, edge: int, side: int) -> Any:
        """The least that the edge is proven to give that side."""
        if self.rules.many:
            return self.lows[edge * self.width + side]
        return self.lows[edge] if side > 0 else -self.highs[edge]

    def is_open(self, edge: int, parent: int, side: int) -> bool:
        """Whether more simulations of the edge could still change its parent's value."""
        if self.rules.many:
            return self.solved[edge] == 0
        return self.highs[edge] > self.lows[parent] if side > 0 else self.lows[edge] < self.highs[parent]

    def solve(self, edge: int, reals: Column, at: int) -> None:
        self.solved[edge] = 1
        for seat in self.rules.seats:
            self.lows[edge * self.width + seat] = self.highs[edge * self.width + seat] = reals[at + seat]

    def tighten(self, edge: int, low: Any, high: Any) -> bool:
        """For one or two players: note these bounds, and say whether they are news."""
        is_news = low > self.lows[edge] or high < self.highs[edge]
        if low > self.lows[edge]:
            self.lows[edge] = low
        if high < self.highs[edge]:
            self.highs[edge] = high
        if self.lows[edge] >= self.highs[edge]:
            self.solved[edge] = 1
        return is_news

    def prove(self, edge: int) -> bool:
        """Derive the edge's bounds from those of its children, and say whether they changed."""
        node = self.nodes[edge]
        first, end, side = self.spans[node]
        if self.rules.has_chance and side == CHANCE:
            return self.prove_mean(edge, first, end)
        surest, sure, hope, solved = first, -INFINITY, -INFINITY, 0
        for child in range(first, end):
            if self.guarantee(child, side) > sure:
                surest, sure = child, self.guarantee(child, side)
            if self.rules.many:
                solved += self.solved[child]
            else:
                hope = max(hope, -self.guarantee(child, -side))
        if sure > -INFINITY:
            self.surest[node] = surest
        if not self.rules.many:
            return self.tighten(edge, sure, hope) if side > 0 else self.tighten(edge, -hope, -sure)
        if solved == end - first:
            self.solve(edge, self.lows, surest * self.width)
        return solved == end - first

    def prove_mean(self, edge: int, first: int, end: int) -> bool:
        solved = 0
        for child in range(first, end):
            solved += self.solved[child]
        if self.rules.many and solved < end - first:
            return False
        is_news = True
        for seat in self.rules.seats:
            low, high = self.mean_of(self.lows, first, end, seat), self.mean_of(self.highs, first, end, seat)
            if solved == end - first and low == low:  # Scores of both inf and -inf have no mean.
                self.solved[edge] = 1
                self.lows[edge * self.width + seat] = self.highs[edge * self.width + seat] = low
            elif not self.rules.many:
                is_news = self.tighten(edge, low, high)
        return is_news

    def mean_of(self, reals: Column, first: int, end: int, seat: int) -> Any:
        total = self.probabilities[first] * reals[first * self.width + seat]
        for child in range(first + 1, end):
            total += self.probabilities[child] * reals[child * self.width + seat]
        return total
