"""Kocsis and Szepesvári's UCT: go down by upper confidence bounds, play on at random, and back the score up."""

import math
from typing import Any

from rumbo.core.errors import ProblemError
from rumbo.core.status import FOUND, RUNNING
from rumbo.core.types import State
from rumbo.engine.parts import Part, outside, pad
from rumbo.games.loops.current_path import PositionStack
from rumbo.games.monte_carlo.tree import INFINITY, ROOT, UNTRIED, Tree
from rumbo.games.rules.base import CHANCE, Rules, zero
from rumbo.games.rules.playouts import MODULUS, STRETCH, next_luck
from rumbo.games.trace import FINISHED, OPEN, Simulation

LONGEST_PLAYOUT = 160 * STRETCH
"""A playout that has not ended after so many moves counts as a draw."""
_MOST_EDGES = (1 << 31) - (1 << 24)  # They are numbered in 32 bits.
_LEAST_WEIGHT = 1e-100  # This keeps the untried moves first, even with no exploration.


class MonteCarloLoop(Part):
    """A position gets its node when a simulation comes to it for the second time."""

    users_fields = ("state",)

    def __init__(
        self, rules: Rules, luck: int, quota: int, exploration: float, horizon: int, playout_depth: int
    ):
        self.rules, self.tree = rules, Tree(rules)
        self.luck, self.quota, self.exploration = luck, quota, exploration
        self.horizon, self.playout_depth = horizon, playout_depth
        self.watches_repeats = rules.repeats and not rules.has_chance
        self.history = PositionStack(rules)
        self.path = rules.engine.column("i8")  # the edges of the simulation in hand
        self.sample = rules.engine.column("f8", len(rules.seats), 0.0)  # its score for each seat
        if rules.compiled:  # The spare room keeps it out of the cache line of another thread's sample.
            self.sample.reserve(len(rules.seats))
        self.is_news = 0  # whether it has proven anything of the last edge
        # A playout may last longer than a slice.
        self.state = zero(rules.state_kind)
        self.ply = self.end = self.stretches_left = 0
        self.room = _MOST_EDGES
        """With so many edges the tree stops growing, and the simulations go on."""
        self.visited = self.simulations = self.deepest = 0
        self.tracing = False
        self.log: dict[int, list[Simulation]] = {}  # for each edge, when tracing

    def advance(self, budget: int) -> int:
        stop = self.visited + budget
        while self.visited < stop:
            if self.stretches_left == 0:
                if self.tree.solved[ROOT] or self.simulations >= self.quota:
                    return FOUND
                self.go_down()
            if self.stretches_left:
                self.play_on()
            if self.stretches_left == 0:
                self.back_up()
        return RUNNING

    # 1. Selection and expansion

    def go_down(self) -> None:
        """Follow the tree to a move that is solved, which gives the sample, or to where a playout begins."""
        rules, tree, path = self.rules, self.tree, self.path
        edge, node, ply = ROOT, tree.nodes[ROOT], 0
        self.is_news = 0
        path.clear()
        path.append(ROOT)
        while True:
            first, end, side = tree.spans[node]
            if rules.has_chance and side == CHANCE:
                edge = self.draw(first, end)
            else:
                edge = self.choose(edge, first, end, side)
                ply += 1
            path.append(edge)
            self.visited += 1
            if tree.solved[edge]:
                break
            if tree.nodes[edge] == 0:
                state = rules.play(tree.states[node], tree.moves[edge])
                if tree.visits[edge] == 0 or ply >= self.horizon or len(tree.moves) >= self.room:
                    self.leave_tree(edge, state, ply)
                    break
                self.expand(edge, state, ply)
            node = tree.nodes[edge]
        if ply > self.deepest:
            self.deepest = ply
        if tree.solved[edge]:
            for seat in rules.seats:
                self.sample[seat] = tree.lows[edge * tree.width + seat]

    def choose(self, parent: int, first: int, end: int, side: int) -> int:
        """UCB1, scaled to the range of the scores. Moves that cannot change the parent's value are passed over."""
        tree = self.tree
        span = tree.highest - tree.lowest if tree.highest > tree.lowest else 1.0
        weight = self.exploration * span * math.sqrt(math.log(tree.visits[parent] + 1)) + _LEAST_WEIGHT
        best, highest = first, -INFINITY
        for edge in range(first, end):
            hope = tree.merit(edge, side) + weight * tree.doubts[edge]
            if hope > highest and tree.is_open(edge, parent, side):
                best, highest = edge, hope
        return best

    def draw(self, first: int, end: int) -> int:
        self.luck = next_luck(self.luck)
        edge, left = first, self.luck / MODULUS - self.tree.probabilities[first]
        while left >= 0 and edge + 1 < end:
            edge += 1
            left -= self.tree.probabilities[edge]
        return edge

    def expand(self, edge: int, state: State, ply: int) -> None:
        """Give the position its node. Its moves are first tried in the game's `order`, or else at random."""
        rules, tree = self.rules, self.tree
        first, side = len(tree.moves), CHANCE
        if rules.has_chance:
            rules.expand_chance(state, tree.moves, tree.probabilities)
        if len(tree.moves) == first:
            rules.expand(state, tree.moves, True)
            side = rules.side(state, ply)
        end = len(tree.moves)
        for child in range(first, end):
            self.luck = next_luck(self.luck)
            tree.add_edge(UNTRIED * (end - child if rules.ranks else self.luck))
        if rules.has_chance:
            pad(tree.probabilities, end, 0.0)
        if end == first:
            raise self.lost_moves()
        tree.nodes[edge] = len(tree.spans)
        tree.spans.append((first, end, side))
        tree.states.append(state)
        tree.surest.append(0)
        if self.watches_repeats:
            tree.keys.append(rules.key(state))

    def leave_tree(self, edge: int, state: State, ply: int) -> None:
        """Begin a playout, unless the position's value is plain."""
        rules, tree = self.rules, self.tree
        if self.watches_repeats and self.is_repeat(rules.key(state)):
            for seat in rules.seats:
                self.sample[seat] = 0
            tree.solve(edge, self.sample, 0)
            self.is_news = 1
        elif rules.bounded and not rules.is_over(state):
            low, high = rules.real_bounds(state, ply)
            self.is_news = int(tree.tighten(edge, low, high))
        if tree.solved[edge] == 0:
            self.state, self.ply = state, ply
            self.end = min(self.horizon, ply + self.playout_depth)
            self.stretches_left = LONGEST_PLAYOUT // STRETCH

    def is_repeat(self, key: Any) -> bool:
        for at in range(len(self.path) - 1):
            if self.tree.keys[self.tree.nodes[self.path[at]]] == key:
                return True
        return len(self.history) > 0 and self.history.find(key, self.rules.code(key)) > 0

    # 2. The playout

    def play_on(self) -> None:
        rules, before = self.rules, self.luck
        self.state, self.luck, made, why = rules.playout(self.state, before, self.end - self.ply)
        self.ply += made
        self.visited += made
        is_first = self.stretches_left == LONGEST_PLAYOUT // STRETCH
        if why == OPEN:
            self.stretches_left -= 1
            self.visited += 1
            for seat in rules.seats:
                self.sample[seat] = 0
        else:
            self.stretches_left = 0
            rules.write_scores(self.state, self.ply, self.sample, 0)
            if why == FINISHED and is_first and self.luck == before:  # The game was over before any move.
                self.tree.solve(self.path[-1], self.sample, 0)
                self.is_news = 1

    # 3. Backing up

    def back_up(self) -> None:
        rules, tree, sample = self.rules, self.tree, self.sample
        self.simulations += 1
        for seat in rules.seats:
            tree.note_score(sample[seat])
            sample[seat] = float(tree.finite(sample[seat]))
        level, child = len(self.path) - 1, ROOT
        while level >= 0:
            edge = self.path[level]
            if child != ROOT:
                if self.is_news:
                    self.is_news = int(tree.prove(edge))
                self.prefer_proof(tree.nodes[edge], child)
            tree.count(edge, sample)
            if self.tracing:
                self.record(edge, self.simulations)
            level, child = level - 1, edge

    def prefer_proof(self, node: int, child: int) -> None:
        """A solved move is never tried again. So where the mover would rather make it, it gives the sample."""
        tree = self.tree
        surest = tree.surest[node]
        if surest and surest != child:
            side = tree.spans[node][2]
            if tree.merit(child, side) <= tree.guarantee(surest, side):
                for seat in self.rules.seats:
                    self.sample[seat] = tree.means[surest * tree.width + seat]

    # Called from Python

    def plant(self, root: State, history: list[State]) -> None:
        """Make the root's node. The game must not be over."""
        rules, tree = self.rules, self.tree
        for state in history if self.watches_repeats else ():
            key = rules.key(state)
            self.history.push(key, rules.code(key))
        tree.moves.append(zero(rules.move_kind))
        tree.add_edge(0.0)
        tree.probabilities.append(1.0)
        tree.spans.append((0, 0, 0))
        tree.states.append(root)
        tree.keys.append(zero(rules.key_kind))
        tree.surest.append(0)
        self.expand(ROOT, root, 0)
        side = tree.spans[1][2]
        if rules.bounded and side != CHANCE:
            # What the mover is sure of must come from a move, or there would be a value with no move to go with it.
            low, high = rules.real_bounds(root, 0)
            tree.tighten(ROOT, -INFINITY if side > 0 else low, high if side > 0 else INFINITY)

    @outside
    def record(self, edge: int, number: int) -> None:
        rules, tree = self.rules, self.tree
        reals, bound = (tree.lows, "exact") if tree.solved[edge] else (tree.means, "mean")
        value = rules.decode_reals(reals[edge * tree.width : (edge + 1) * tree.width])
        self.log.setdefault(edge, []).append(
            Simulation(number, rules.decode_reals(self.sample), value, bound)
        )

    def lost_moves(self) -> Exception:
        return ProblemError("a position had moves the first time that it was asked, and none the second time")
