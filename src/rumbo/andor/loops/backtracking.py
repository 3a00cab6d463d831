"""Depth-first search of an AND/OR graph."""

from rumbo.andor.loops.graph import NONE, ROOT, SOLVED, WHOLE, Graph
from rumbo.core.status import EXHAUSTED, RUNNING, SPENT
from rumbo.engine.engine import NEVER
from rumbo.engine.parts import Part


class Backtracking(Part):
    """Takes the options in order, and the parts of each in order. A part that fails ends its option.

    A part may fail only because it needs a subproblem that is still being tried. So an option is never
    thrown away: it waits on that part, and goes on if the part is solved after all. Nothing is tried twice.
    """

    def advance(self, budget: int) -> int:
        graph = self.graph
        graph.index.tidy()
        graph.add_root()
        stop = self.steps + budget
        while self.steps < stop and not graph.index.crowded():
            if len(self.stack) == 0 or graph.marks[ROOT] == SOLVED:
                return EXHAUSTED
            self.steps += 1
            # 1. Take the latest option, and skip the parts that are solved.
            option = self.stack.pop()
            node = self.owners[option]
            if graph.marks[node] == SOLVED:
                continue
            at, end = self.cursors[option], graph.starts[option + 1]
            while at < end and graph.marks[graph.parts[at]] == SOLVED:
                at += 1
            # 2. With no part left, its node is solved.
            if at == end:
                self.solve(node, option)
                continue
            # 3. Otherwise it waits, and the options of a new part go on top of the stack.
            part = graph.parts[at]
            if graph.rows[part] == NONE:
                if graph.expanded == self.allowed:
                    self.stack.append(option)
                    return SPENT
                self.expand(part)
            self.cursors[option] = at
            self.next_waiting[option] = self.waiting[graph.rows[part]]
            self.waiting[graph.rows[part]] = option
        return RUNNING

    def expand(self, node: int) -> None:
        graph = self.graph
        first = graph.generated + 1
        for option, _total, _unsolved in graph.grow(node):
            self.owners.append(node)
            self.cursors.append(graph.starts[option])
            self.next_waiting.append(NONE)
        self.waiting.append(NONE)
        for option in range(graph.generated, first - 1, -1):
            self.stack.append(option)

    def solve(self, node: int, option: int) -> None:
        graph = self.graph
        total, _ = graph.weigh(option)
        graph.choices[graph.rows[node]] = option
        graph.solve(node, total)
        option = self.waiting[graph.rows[node]]
        while option != NONE:
            self.stack.append(option)
            option = self.next_waiting[option]

    def __init__(self, graph: Graph):
        engine = graph.engine
        self.graph = graph
        self.stack = engine.column("i8", 1, WHOLE)
        self.waiting = engine.column("i8")  # by row: the latest option that waits on it
        # By option
        self.owners, self.cursors = engine.column("i4", 1, ROOT), engine.column("i8", 1)
        self.next_waiting = engine.column("i8", 1, NONE)
        self.steps = 0
        self.allowed = NEVER
