"""AO* on a graph with cycles. Each round spreads from the root to expand tips, and then settles the values."""

from typing import Any

from rumbo.andor.loops.graph import NONE, ROOT, SOLVED, Graph
from rumbo.core.status import EXHAUSTED, RUNNING, SPENT
from rumbo.engine.engine import NEVER
from rumbo.engine.parts import Part, pad

_BEGIN, _SPREAD, _LINK, _SETTLE, _CLOSE = range(5)
_OUTSIDE, _QUEUED, _INSIDE = range(3)
_GRACE = 200  # A round over no more options and parts than this expands one tip, as in the textbook.


class CyclicAOStarLoop(Part):
    """Values that are revised round a cycle would feed on themselves, so a round settles them from below.

    Spreading goes by regret: how much the values must rise for a node to be in the cheapest partial plan.
    A round expands about as many new options as it passes known ones, so revising takes a bounded share.
    Settling is Knuth's generalisation of Dijkstra's algorithm, over the nodes passed. A node is settled
    only by an option whose parts were settled before it, so no plan depends on itself.
    """

    def __init__(self, graph: Graph, max_cost: Any):
        engine, kind = graph.engine, graph.value_kind
        self.graph, self.max_cost = graph, max_cost
        self.heap, self.ready = engine.heap(kind, None), engine.heap(kind, "i1")
        self.queued, self.region = engine.column("i4"), engine.column("i4")
        # By node
        self.standings, self.latest_use = engine.column("u1"), engine.column("i8")
        self.regrets, self.offers = engine.column(kind), engine.column(kind)
        # By option
        self.missing, self.owners = engine.column("i4"), engine.column("i4")
        # By use of a node as a part
        self.users, self.earlier_use = engine.column("i8"), engine.column("i8")
        self.stage = _BEGIN
        self.fresh = self.passed = 0  # the bulk of the round's tips, and of all its nodes
        self.at = self.steps = 0
        self.allowed = NEVER

    def advance(self, budget: int) -> int:
        graph = self.graph
        graph.index.tidy()
        stop = self.steps + budget
        while self.steps < stop and not graph.index.crowded():
            if self.stage == _BEGIN:
                if not graph.is_open(ROOT) or graph.values[ROOT] > self.max_cost:
                    return EXHAUSTED
                self.begin()
            # 1. Pass the open nodes in order of regret, and expand the tips among them.
            elif self.stage == _SPREAD:
                if len(self.heap) == 0 or (self.fresh > 0 and 2 * self.fresh + _GRACE >= self.passed):
                    self.stop_spreading()
                elif not self.spread():
                    return SPENT
            # 2. Count, for each of their options, the parts that have yet to be settled.
            elif self.stage == _LINK:
                if self.at < len(self.region):
                    self.link(self.region[self.at])
                    self.at += 1
                else:
                    self.stage = _SETTLE
            # 3. Settle them, lowest first.
            elif self.stage == _SETTLE:
                if len(self.ready) > 0:
                    self.settle(self.ready.pop())
                else:
                    self.stage = _CLOSE
            # 4. Those that are left need themselves, or a dead end, whichever option they take.
            elif len(self.queued) > 0:
                node = self.queued.pop()
                if self.standings[node] == _INSIDE:
                    graph.values[node] = graph.endless
                self.standings[node] = _OUTSIDE
            else:
                self.stage = _BEGIN
            self.steps += 1
        return RUNNING

    def begin(self) -> None:
        self.make_room()
        self.region.clear()
        self.fresh = self.passed = 0
        self.offer(ROOT, self.graph.zero)
        self.stage = _SPREAD

    def make_room(self) -> None:
        while len(self.standings) < self.graph.size:
            self.standings.append(_OUTSIDE)
            self.regrets.append(0)
            self.offers.append(0)
            self.latest_use.append(NONE)

    def offer(self, node: int, regret: Any) -> None:
        if self.standings[node] == _OUTSIDE:
            self.standings[node] = _QUEUED
            self.queued.append(node)
        elif regret >= self.regrets[node]:
            return
        self.regrets[node] = regret
        self.heap.push(regret, 0, node)

    def spread(self) -> bool:
        """Pass the next node. Give False if it is a tip and max_expansions allows no more."""
        graph, node = self.graph, self.heap.peek()
        if graph.rows[node] == NONE:
            if graph.expanded == self.allowed:
                return False
            graph.expand(node)
            self.make_room()
            self.fresh += 1 + graph.bulk(node)
        self.heap.pop()
        if self.standings[node] == _QUEUED:
            self.standings[node] = _INSIDE
            self.region.append(node)
            self.passed += 1 + graph.bulk(node)
            self.latest_use[node] = NONE
            value, row = graph.values[node], graph.rows[node]
            for option in range(graph.firsts[row], graph.firsts[row + 1]):
                total, unsolved = graph.weigh(option)
                if unsolved and total != graph.endless:
                    regret = self.regrets[node] + (total - value if total > value else 0)
                    for at in range(graph.starts[option + 1] - 1, graph.starts[option] - 1, -1):
                        if graph.marks[graph.parts[at]] != SOLVED:
                            self.offer(graph.parts[at], regret)
        return True

    def stop_spreading(self) -> None:
        self.heap.clear()
        self.users.clear()
        self.earlier_use.clear()
        pad(self.missing, self.graph.generated + 1, 0)
        pad(self.owners, self.graph.generated + 1, 0)
        self.at = 0
        self.stage = _LINK

    def link(self, node: int) -> None:
        graph = self.graph
        row = graph.rows[node]
        self.offers[node] = graph.endless
        for option in range(graph.firsts[row], graph.firsts[row + 1]):
            missing = 0
            for at in range(graph.starts[option], graph.starts[option + 1]):
                part = graph.parts[at]
                if self.standings[part] == _INSIDE:
                    missing += 1
                    self.earlier_use.append(self.latest_use[part])
                    self.latest_use[part] = len(self.users)
                    self.users.append(option)
            self.missing[option], self.owners[option] = missing, node
            if missing == 0:
                self.propose(node, option)

    def propose(self, node: int, option: int) -> None:
        """Offer an option whose parts all have their values. Among equal totals, a solved one goes first."""
        graph = self.graph
        total, marks = graph.weigh(option)
        unsolved = 1 if marks else 0
        if total < self.offers[node] or (total == self.offers[node] and not unsolved):
            self.offers[node] = total
            self.ready.push(total if total > graph.values[node] else graph.values[node], unsolved, option)

    def settle(self, option: int) -> None:
        graph, node = self.graph, self.owners[option]
        if self.standings[node] != _INSIDE:
            return
        self.standings[node] = _OUTSIDE
        total, unsolved = graph.weigh(option)
        if not unsolved:
            graph.choices[graph.rows[node]] = option
            graph.solve(node, total)
        elif total > graph.values[node]:
            graph.values[node] = total
        use = self.latest_use[node]
        while use != NONE:
            user = self.users[use]
            self.missing[user] -= 1
            if self.missing[user] == 0 and self.standings[self.owners[user]] == _INSIDE:
                self.propose(self.owners[user], user)
            use = self.earlier_use[use]
