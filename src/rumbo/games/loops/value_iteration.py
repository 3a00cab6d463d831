"""The values of a game whose positions can come back by way of chance, as those of Pig do.

No order of backing up serves there, since a value depends on itself. So every position is listed once, and
the values are improved from 0 until they no longer change. Play that never ends is worth 0.
"""

from typing import Any

from rumbo.core.status import FOUND, RUNNING
from rumbo.core.types import State
from rumbo.engine.parts import Fixed, Part, pad
from rumbo.games.loops.integers import integers
from rumbo.games.loops.value_table import tagged
from rumbo.games.loops.walk import EVERY
from rumbo.games.rules.base import CHANCE, Rules
from rumbo.games.trace import Visit, seat

_UNSEEN, _LEAF = -3, -4  # These stand for the side of a node that has no moves yet, and of one that has none.
_LISTING, _IMPROVING, _GROUNDING = range(3)
_SETTLED = 1e-15  # of the largest score; a sweep that changes no value by more is the last
_TIED = 1e-12  # of the largest score; moves that differ by less are equally good
_MOST_SWEEPS = 100_000
_FIRST_CHAINS = 1 << 10
_INFINITY = float("inf")


class ValueIteration(Part):
    """Nodes count from 1. The edges of a node lie side by side, in the order of its moves."""

    def __init__(self, rules: Rules, limited: bool | int):
        engine = rules.engine
        self.rules, self.limited, self.width = rules, limited, Fixed(len(rules.seats))
        self.states, self.keys = engine.column(rules.state_kind), engine.column(rules.key_kind)
        self.codes, self.links, self.heads, self.plies, self.sides, self.firsts, self.ends, self.targets = (
            integers(engine, "i4", 0) for _ in range(8)
        )
        self.values, self.probabilities = engine.column("f8"), engine.column("f8")
        self.order = integers(engine, "i4", 0)  # the inner nodes, each after those below it but for cycles
        self.ranks = integers(engine, "i4", 0)  # when each node was grounded, or 0
        self.path, self.cursors = engine.column("i8"), engine.column("i8")
        self.moves, self.scratch = engine.column(rules.move_kind), engine.column("f8", len(rules.seats))
        self.roots = engine.column(rules.state_kind)
        self.horizon, self.stage = -1, _LISTING
        self.at = self.sweeps = self.grounded = self.grounded_before = 0
        self.steps = self.scored = 0  # in the last call of `advance`
        self.deepest = self.is_exact = 0
        self.change = self.largest = 0.0

    def advance(self, budget: int) -> int:
        self.scored = self.steps = 0
        if len(self.roots):
            pad(self.heads, _FIRST_CHAINS, 0)
            root = self.roots.pop()
            self.add(root, self.rules.key(root), 0, 0)  # Node 0 only ends the chains.
            self.open(self.node_of(root, 0))
        while self.steps < budget:
            self.steps += 1
            if self.stage == _LISTING:
                self.list_next()
            elif self.at < len(self.order):
                if self.stage == _IMPROVING:
                    self.improve(self.order[self.at])
                else:
                    self.ground(self.order[self.at])
                self.at += 1
            elif self.ends_sweep():
                return FOUND
        return RUNNING

    # Listing the positions, depth first

    def list_next(self) -> None:
        node, edge = self.path[-1], self.cursors[-1]
        while edge < self.ends[node] and self.sides[self.targets[edge]] != _UNSEEN:
            edge += 1
        if edge < self.ends[node]:
            self.cursors[-1] = edge + 1
            self.open(self.targets[edge])
        else:
            self.order.append(self.path.pop())
            self.cursors.pop()
            if len(self.path) == 0:
                self.stage = _IMPROVING

    def open(self, node: int) -> None:
        rules, moves = self.rules, self.moves
        state, ply, side = self.states[node], self.plies[node], CHANCE
        moves.clear()
        if not rules.is_over(state):
            rules.expand_chance(state, moves, self.probabilities)
            if len(moves) == 0:
                rules.expand(state, moves, True)
                if len(moves) and self.limited and ply >= self.horizon:
                    self.is_exact = 0
                    moves.clear()
                elif len(moves):
                    side = rules.side(state, ply)
        self.firsts[node] = len(self.targets)
        for at in range(len(moves)):
            child = self.node_of(rules.play(state, moves[at]), ply if side == CHANCE else ply + 1)
            self.targets.append(child)
        self.ends[node] = len(self.targets)
        pad(self.probabilities, len(self.targets), 0.0)
        if len(moves):
            self.sides[node] = side
            self.path.append(node)
            self.cursors.append(self.firsts[node])
        else:
            self.score(node)

    def score(self, node: int) -> None:
        self.rules.write_scores(self.states[node], self.plies[node], self.scratch, 0)
        for at in self.rules.seats:
            real = self.values[node * self.width + at] = float(self.scratch[at])
            if self.largest < abs(real) < _INFINITY:
                self.largest = abs(real)
        self.sides[node], self.ranks[node] = _LEAF, 1
        self.scored += 1

    def node_of(self, state: State, ply: int) -> int:
        key = self.rules.key(state)
        code = tagged(self.rules, key, ply, self.horizon if self.limited else 0)
        node = self.heads[code & len(self.heads) - 1]
        while node and not (self.codes[node] == code and self.keys[node] == key):
            node = self.links[node]
        if node == 0:
            node = len(self.keys)
            self.add(state, key, code, ply)
            if node > len(self.heads):
                self.widen()
            else:
                self.link(node)
        return node

    def add(self, state: State, key: Any, code: int, ply: int) -> None:
        self.states.append(state)
        self.keys.append(key)
        self.codes.append(code)
        self.plies.append(ply)
        self.sides.append(_UNSEEN)
        for column in (self.links, self.firsts, self.ends, self.ranks):
            column.append(0)
        pad(self.values, len(self.keys) * self.width, 0.0)
        self.deepest = max(self.deepest, ply)

    def link(self, node: int) -> None:
        chain = self.codes[node] & len(self.heads) - 1
        self.links[node] = self.heads[chain]
        self.heads[chain] = node

    def widen(self) -> None:
        for chain in range(len(self.heads)):
            self.heads[chain] = 0
        pad(self.heads, 2 * len(self.heads), 0)
        for node in range(1, len(self.keys)):
            self.link(node)

    # Improving the values

    def improve(self, node: int) -> None:
        values, width = self.values, self.width
        best = 0 if self.sides[node] == CHANCE else self.targets[self.best_edge(node)]
        for at in self.rules.seats:
            real = values[best * width + at]
            if best == 0:
                for edge in range(self.firsts[node], self.ends[node]):
                    real += self.probabilities[edge] * values[self.targets[edge] * width + at]
            if abs(real - values[node * width + at]) > self.change:
                self.change = abs(real - values[node * width + at])
            values[node * width + at] = real

    def merit(self, node: int, side: int) -> Any:
        return self.rules.merit(self.values, node * self.width, side)

    def best_edge(self, node: int) -> int:
        best, side = self.firsts[node], self.sides[node]
        for edge in range(best + 1, self.ends[node]):
            if self.merit(self.targets[edge], side) > self.merit(self.targets[best], side):
                best = edge
        return best

    def ends_sweep(self) -> bool:
        """Begin the next sweep, or say that the last is over."""
        self.at = 0
        if self.stage == _IMPROVING:
            self.sweeps += 1
            if self.change <= _SETTLED * self.largest or self.sweeps == _MOST_SWEEPS:
                self.stage = _GROUNDING
            if self.change > _SETTLED * self.largest and self.sweeps == _MOST_SWEEPS:
                self.is_exact = 0
            self.change = 0.0
            return False
        if self.grounded_before < self.grounded < len(self.order):
            self.grounded_before = self.grounded
            return False
        if self.grounded < len(self.order):
            self.is_exact = 0
        return True

    def ground(self, node: int) -> None:
        """Values in a cycle can hold one another up. A node is grounded if best play from it comes to an end.

        A player who gains needs one such move among the best. One who loses would rather go round for ever, so
        all the best moves must be grounded.
        """
        if self.ranks[node]:
            return
        side, tie = self.sides[node], _TIED * self.largest
        is_zero, some, every = True, False, True
        for at in self.rules.seats:
            is_zero = is_zero and abs(self.values[node * self.width + at]) <= tie
        for edge in range(self.firsts[node], self.ends[node]):
            if side == CHANCE or self.is_best(node, edge):
                some = some or self.ranks[self.targets[edge]] > 0
                every = every and self.ranks[self.targets[edge]] > 0
        if is_zero or (some and (every or side == CHANCE or self.merit(node, side) >= 0)):
            self.grounded += 1
            self.ranks[node] = self.grounded + 1

    def is_best(self, node: int, edge: int) -> bool:
        side = self.sides[node]
        return self.merit(self.targets[edge], side) >= self.merit(node, side) - _TIED * self.largest

    # Called from Python

    def begin(self, root: State, horizon: int) -> None:
        for column in (
            self.states, self.keys, self.codes, self.links, self.heads, self.plies, self.sides, self.firsts,
            self.ends, self.targets, self.values, self.probabilities, self.order, self.ranks,
        ):  # fmt: skip
            del column[0:]
        self.roots.append(root)
        self.horizon, self.stage, self.is_exact = horizon, _LISTING, 1
        self.at = self.sweeps = self.grounded = self.grounded_before = 0

    def reals(self, node: int) -> list[Any]:
        return list(self.values[node * self.width : (node + 1) * self.width])

    def moves_at(self, node: int) -> list[Any]:
        self.moves.clear()
        if self.sides[node] == CHANCE:
            self.rules.expand_chance(self.states[node], self.moves, self.rules.engine.column("f8"))
        else:
            self.rules.expand(self.states[node], self.moves, True)
        return list(self.moves[:])

    def edge_to_take(self, node: int) -> int:
        """The first best move that gets on with the game, or else just the best."""
        for edge in range(self.firsts[node], self.ends[node]):
            if self.is_best(node, edge) and 0 < self.ranks[self.targets[edge]] < self.ranks[node]:
                return edge
        return self.best_edge(node)

    def best_play(self, only: int) -> tuple[list[Any], list[Any]]:
        """The root's reals and the best line. With `only`, they are those of that one move."""
        node, valued, line, seen = 1, 1, list[Any](), set()
        while self.sides[node] not in (CHANCE, _LEAF) and node not in seen:
            seen.add(node)
            is_given = not line and only != EVERY
            edge = self.firsts[node] + only if is_given else self.edge_to_take(node)
            line.append(self.moves_at(node)[edge - self.firsts[node]])
            node = self.targets[edge]
            valued = node if is_given else valued
        return self.reals(valued), line

    def record(self, root: Visit, only: int) -> None:
        """A graph with cycles has no tree, so the trace has only the root's moves."""
        rules, is_chance = self.rules, self.sides[1] == CHANCE
        root.children, root.cut, root.window, root.bound = [], [], None, "exact"
        root.value = rules.decode_reals(self.best_play(only)[0])
        seat(root, rules, self.sides[1])
        for number, move in enumerate(self.moves_at(1)):
            if is_chance or only in (EVERY, number):
                edge = self.firsts[1] + number
                child = self.targets[edge]
                visit = Visit(
                    rules.decode(self.states[child]), move, root, 1, len(root.children) + 1, why="table"
                )
                visit.value = rules.decode_reals(self.reals(child))
                visit.probability = self.probabilities[edge] if is_chance else None
                root.children.append(visit)
