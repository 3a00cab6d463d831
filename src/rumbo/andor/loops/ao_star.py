"""AO* while no cycle is in the way: go down the best options, and come up only to change a choice."""

from typing import Any

from rumbo.andor.loops.graph import NONE, ON_LINE, OPEN, ROOT, SOLVED, WHOLE, Graph
from rumbo.andor.loops.slack import Slack
from rumbo.core.status import EXHAUSTED, RUNNING, SPENT
from rumbo.engine.engine import NEVER
from rumbo.engine.parts import Part

CYCLE = 20  # a signal: a subproblem needs itself, or values rise without end as if one did


class Frames(Part):
    """A stack of frames, each of four integers and seven values. Interpreted, a frame is one tuple, for speed."""

    def __init__(self, graph: Graph):
        self.compiled = graph.compiled
        self.places, self.values = graph.engine.column(4), graph.engine.column(graph.value_kind)

    def __len__(self) -> int:
        return len(self.places)

    def push(self, frame: Any) -> None:
        if self.compiled:
            self.places.append((frame[0], frame[1], frame[2], frame[3]))
            for at in (10, 9, 8, 7, 6, 5, 4):
                self.values.append(frame[at])
        else:
            self.places.append(frame)

    def pop(self) -> Any:
        if self.compiled:
            values = self.values
            a, b, c, d = self.places.pop()
            t, u, v, w = values.pop(), values.pop(), values.pop(), values.pop()
            return a, b, c, d, t, u, v, w, values.pop(), values.pop(), values.pop()
        return self.places.pop()


class AOStarLoop(Part):
    """The node in hand is worked on until it is solved, or its value passes its `limit`.

    The limit is the value at which some ancestor would prefer another option, so no ancestor is revised
    before then. The work is done in passes over the node's options. Each pass pursues those that look
    best, until they cost more than `reach`, and so either solves the node or raises its value.
    """

    def __init__(self, graph: Graph, max_cost: Any):
        self.graph, self.frames, self.slack = graph, Frames(graph), Slack(graph)
        # By row: the cost of the best solved option, and the second lowest total of the others.
        self.uppers, self.seconds = (graph.engine.column(graph.value_kind) for _ in range(2))
        # The frame in hand. `at` is a place among the parts of `option`, and `total` is its cost so far.
        self.node, self.option, self.last_option, self.at, self.last_part = NONE, WHOLE, WHOLE, 0, 1
        self.limit = self.reach = max_cost
        self.best = self.second = self.upper = graph.endless
        self.total = graph.zero
        self.steps = self.cyclic = 0
        self.allowed = NEVER

    def advance(self, budget: int) -> int:
        graph = self.graph
        graph.index.tidy()
        if graph.size == 0:
            graph.add_root()
            self.total = graph.values[ROOT]
        stop = self.steps + budget
        while self.steps < stop and not graph.index.crowded():
            # 1. With no option in hand, take the next that looks best. After the last, revise the node.
            if self.at == self.last_part:
                if self.node == NONE:
                    return EXHAUSTED
                if not self.take_option():
                    if self.cyclic or self.slack.spent:
                        return CYCLE
                    self.revise()
                    if graph.is_open(self.node) and graph.values[self.node] - self.slack.amount <= self.limit:
                        self.begin_pass()
                        continue
                    self.leave()
            # 2. Find the option's first unsolved part, unless the option has grown too dear.
            part = self.next_part()
            if part == NONE:
                continue
            # 3. Expand the part if it is a tip, and go down to it if its option still looks best.
            if graph.rows[part] == NONE:
                if graph.expanded == self.allowed:
                    return SPENT
                before = graph.values[part]
                self.expand(part)
                self.account(before, graph.values[part])
                if graph.marks[part] == SOLVED or not self.is_promising():
                    continue
            self.enter(part)
        return RUNNING

    def is_promising(self) -> bool:
        if self.total >= self.upper:
            return False
        # The last test makes sure that a pass raises the value, even if the slack has shrunk since it began.
        return self.total - self.slack.amount <= self.reach or (
            self.node != NONE and self.total <= self.graph.values[self.node]
        )

    def take_option(self) -> bool:
        graph = self.graph
        good = graph.values[self.node] + self.slack.amount
        while self.option < self.last_option:
            total, unsolved = graph.weigh(self.option)
            if total < self.upper:
                if not unsolved:
                    self.upper = self.uppers[graph.rows[self.node]] = total
                    graph.choices[graph.rows[self.node]] = self.option
                    if total <= graph.values[self.node]:
                        break
                elif unsolved & ON_LINE:
                    self.cyclic = 1
                    break
                elif total <= good:
                    self.total = total
                    self.at, self.last_part = graph.starts[self.option], graph.starts[self.option + 1]
                    return True
                elif total < self.second:
                    self.rank(total)
            self.option += 1
        return False

    def rank(self, total: Any) -> None:
        """Keep the two lowest totals of the unsolved options."""
        if total < self.best:
            self.second = self.best
            self.best = total
        else:
            self.second = total

    def next_part(self) -> int:
        """The option's first unsolved part, or NONE if there is no more to do on the option for now.

        An option whose parts are all solved is then weighed again. Any other waits for a later pass.
        """
        graph = self.graph
        while self.at < self.last_part:
            part = graph.parts[self.at]
            if graph.marks[part] != SOLVED:
                if graph.values[part] == graph.endless:
                    self.total = graph.endless
                elif self.is_promising():
                    return part
                if self.total < self.second:
                    self.rank(self.total)
                self.option += 1
                self.at = self.last_part
                break
            self.at += 1
        return NONE

    def expand(self, node: int) -> None:
        graph = self.graph
        best = second = upper = graph.endless
        choice, known = NONE, graph.whole_bulk()
        for option, total, unsolved in graph.grow(node):
            if not unsolved:
                if total < upper:
                    upper, choice = total, option
            elif total < second:
                if total < best:
                    second = best
                    best = total
                else:
                    second = total
        graph.choices[-1] = choice
        self.uppers.append(upper)
        self.seconds.append(second)
        self.conclude(node, best, upper)
        drawn = graph.whole_bulk() - known
        self.slack.credit(drawn, len(self.frames))
        self.steps += drawn + 1

    def revise(self) -> None:
        graph = self.graph
        if graph.values[self.node] < self.best < self.upper:
            self.slack.unit = self.best - graph.values[self.node]
        self.seconds[graph.rows[self.node]] = self.second
        self.conclude(self.node, self.best, self.upper)

    def conclude(self, node: int, best: Any, upper: Any) -> None:
        """`upper` is the cost of the cheapest solved option, and `best` the lowest total of the others."""
        graph = self.graph
        if upper != graph.endless and (upper <= best or upper <= graph.values[node]):
            graph.solve(node, upper)
        elif best > graph.values[node]:
            graph.values[node] = best

    def account(self, before: Any, value: Any) -> None:
        """A part of the option in hand has a new value."""
        graph = self.graph
        if value == graph.endless:
            self.total = value
        elif graph.worst_case:
            self.total = graph.joined(self.total, graph.costs[self.option], value)
        else:
            self.total = graph.capped(self.total + (value - before))

    def enter(self, part: int) -> None:
        graph = self.graph
        before = graph.values[part]
        self.frames.push((
            self.node, self.option, self.at, self.last_option,
            self.limit, self.reach, self.best, self.second, self.upper, self.total, before,
        ))  # fmt: skip
        limit = self.reach
        if limit != graph.endless:
            limit -= graph.costs[self.option] if graph.worst_case else self.total - before
        self.limit = limit
        self.node = part
        graph.marks[part] = ON_LINE
        self.upper = self.uppers[graph.rows[part]]
        self.begin_pass()

    def begin_pass(self) -> None:
        graph = self.graph
        row, value = graph.rows[self.node], graph.values[self.node]
        rival = self.seconds[row] if self.seconds[row] < self.upper else self.upper
        if rival < value:
            rival = value
        if self.slack.most < value <= self.limit:
            self.slack.most = value
        self.reach = rival if rival < self.limit else self.limit
        self.best = self.second = graph.endless
        self.option, self.last_option = graph.firsts[row], graph.firsts[row + 1]
        self.at = self.last_part = 0
        bulk = self.last_option - self.option + graph.starts[self.last_option] - graph.starts[self.option]
        self.steps += bulk
        self.slack.charge(bulk)

    def leave(self) -> None:
        graph = self.graph
        value = graph.values[self.node]
        if graph.marks[self.node] != SOLVED:
            graph.marks[self.node] = OPEN
        (
            self.node, self.option, self.at, self.last_option,
            self.limit, self.reach, self.best, self.second, self.upper, self.total, before,
        ) = self.frames.pop()  # fmt: skip
        self.last_part = graph.starts[self.option + 1]
        self.account(before, value)
