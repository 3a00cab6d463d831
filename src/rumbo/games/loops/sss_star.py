"""Stockman's SSS*: best-first search among the strategies of the root's mover, who is MAX here."""

from typing import Any

from rumbo.core.status import FOUND, RUNNING
from rumbo.games.loops.walk import EVERY, Passes, Walk
from rumbo.games.rules.base import Rules, zero
from rumbo.games.trace import FINISHED, HORIZON, NOISY, OPEN, REPEAT

_LIVE, _STANDING, _MAX, _MIN, _SOLVED = range(5)  # a standing node is the choice to make no noisy move
_NONE = -1


class SSSLoop(Walk):
    """OPEN is a heap of nodes: highest merit first, and among equals the leftmost.

    That tie rule is what keeps it from scoring a leaf that alpha-beta skips. A node is purged by solving
    one of its ancestors, and is dropped when it comes to the top.
    """

    def __init__(self, rules: Rules, root: Any, history: list[Any], limited: bool | int, tracing: bool):
        super().__init__(rules, root, history, limited, tracing)
        column = rules.engine.column
        # For each node. Brothers are neighbours, from left to right.
        self.parents, self.plies, self.stages, self.merits = (column("i8") for _ in range(4))
        self.sources = column("i8")  # the leaf that the merit came from
        self.states, self.arrivals = column(rules.state_kind), column(rules.move_kind)
        self.orders: list[int] = []  # its visit, when tracing
        self.open = column("i8")
        self.path, self.pending = column("i8"), column("i8")  # the nodes on `line`, and those to join it
        self.root_side = 1

    def search(self, horizon: int, only: int = EVERY, beat: Any = None) -> Passes:
        self.begin(horizon, only)
        nodes = self.parents, self.plies, self.stages, self.merits, self.sources, self.states, self.arrivals
        for column in (*nodes, self.orders, self.open, self.path):
            column.clear()
        self.root_side = 1
        self.add(_NONE, 0, _LIVE, zero(self.rules.move_kind))
        self.offer(0, self.rules.top, _NONE)
        yield
        node, moves = self.sources[0], []
        while node > 0:
            if not (self.rules.quiesces and self.plies[node] == self.plies[self.parents[node]]):
                moves.append(self.arrivals[node])
            node = self.parents[node]
        return self.answer(self.merits[0], self.merits[0] * self.root_side, moves[::-1], not self.estimated)

    def advance(self, budget: int) -> int:
        self.recall_history()
        for _ in range(budget):
            node = self.take()
            parent, merit, source = self.parents[node], self.merits[node], self.sources[node]
            if not self.reach(parent):
                continue
            first = end = node
            if self.stages[node] != _SOLVED:
                # 1. A live leaf is solved at its score, or the merit if lower.
                first = len(self.parents)
                score = self.develop(node, parent)
                end = len(self.parents)
                if end == first:
                    first, end = node, node + 1
                    if score < merit or source == _NONE:
                        merit, source = score, node
                # 2. A live MAX node gives way to all its children, and a live MIN node to its first.
                elif self.stages[node] == _MIN:
                    end = first + 1
            elif parent == _NONE:
                return FOUND
            elif (
                self.stages[parent] == _MIN
                and node + 1 < len(self.parents)
                and self.parents[node + 1] == parent
            ):
                # 3. A solved child of MIN gives way to its next brother.
                first, end = node + 1, node + 2
            else:
                # 4. The last child of MIN, or any child of MAX, solves its parent.
                first, end = parent, parent + 1
                self.solve(parent, merit, source)
            for heir in range(first, end):
                self.offer(heir, merit, source)
        return RUNNING

    def develop(self, node: int, parent: int) -> Any:
        """Give the node its children; or if it is a leaf, solve it and give its score for MAX."""
        rules, ply = self.rules, self.plies[node]
        why = HORIZON
        if rules.quiesces and self.stages[node] == _STANDING:
            state = self.states[parent]
        else:
            state = rules.play(self.states[parent], self.arrivals[node]) if ply else self.root
            self.states[node] = state
            why = self.examine(state, ply)
            if self.tracing:
                self.trace_arrival(node, parent)
        score = 0
        if why < FINISHED:
            side = rules.side(state, ply)
            if ply == 0:
                self.root_side = side
            self.stages[node] = _MAX if side == self.root_side else _MIN
            if rules.quiesces and why == NOISY:
                self.add(node, ply, _STANDING, self.moves[0])
            for at in range(len(self.moves)):
                self.add(node, ply + 1, _LIVE, self.moves[at])
            if self.tracing:
                self.recorder.open(side, self.moves[:])
            self.moves.clear()
        else:
            self.leaves += 1
            if why != REPEAT:
                score = rules.score(state, ply)
            if self.tracing and self.stages[node] == _LIVE:
                self.recorder.leave(score, why)
            self.stages[node] = _SOLVED
        return score * self.root_side

    def add(self, parent: int, ply: int, stage: int, move: Any) -> None:
        self.parents.append(parent)
        self.plies.append(ply)
        self.stages.append(stage)
        self.arrivals.append(move)
        self.states.append(self.root)
        self.merits.append(0)
        self.sources.append(_NONE)
        if self.tracing:
            self.orders.append(0)

    def solve(self, node: int, merit: Any, source: int) -> None:
        self.stages[node] = _SOLVED
        self.retreat()
        if self.tracing:
            while source != _NONE and source != node:
                source = self.parents[source]
            self.recorder.resume(self.orders[node])
            # A merit from outside the node only shows that the node is no worse.
            self.recorder.leave(merit * self.root_side, OPEN, 0 if source == node else self.root_side)

    def trace_arrival(self, node: int, parent: int) -> None:
        if parent != _NONE:
            self.recorder.resume(self.orders[parent])
        self.orders[node] = len(self.recorder.visits)
        self.recorder.arrive(self.states[node], self.arrivals[node])

    # The line

    def reach(self, node: int) -> bool:
        """Make the line end at this node, unless it or an ancestor is solved."""
        path, pending = self.path, self.pending
        pending.clear()
        while node != _NONE and not (self.plies[node] < len(path) and path[self.plies[node]] == node):
            if self.stages[node] == _SOLVED:
                return False
            pending.append(node)
            node = self.parents[node]
        while len(path) > (0 if node == _NONE else self.plies[node] + 1):
            self.retreat()
        while len(pending):
            path.append(pending.pop())
            if self.rules.repeats:
                key = self.rules.key(self.states[path[-1]])
                self.line.push(key, self.rules.code_if_needed(key))
        return True

    def retreat(self) -> None:
        self.path.pop()
        if self.rules.repeats:
            self.line.pop()

    # OPEN

    def precedes(self, a: int, b: int) -> bool:
        if self.merits[a] != self.merits[b]:
            return self.merits[a] > self.merits[b]
        while self.parents[a] != self.parents[b]:  # a node's number is higher than its parent's
            if self.parents[a] > self.parents[b]:
                a = self.parents[a]
            else:
                b = self.parents[b]
        return a < b

    def offer(self, node: int, merit: Any, source: int) -> None:
        self.merits[node], self.sources[node] = merit, source
        heap = self.open
        at = len(heap)
        heap.append(node)
        while at > 0 and self.precedes(node, heap[at - 1 >> 1]):
            heap[at] = heap[at - 1 >> 1]
            at = at - 1 >> 1
        heap[at] = node

    def take(self) -> int:
        heap = self.open
        top = heap[0]
        node = heap.pop()
        at, child = 0, 1
        while child < len(heap):
            if child + 1 < len(heap) and self.precedes(heap[child + 1], heap[child]):
                child += 1
            if not self.precedes(heap[child], node):
                break
            heap[at] = heap[child]
            at, child = child, 2 * child + 1
        if len(heap):
            heap[at] = node
        return top
