"""Which of the explored subproblems have a plan (S), and which have none (N)."""

from typing import Any

from rumbo.andor.loops.graph import NONE, SOLVED, WHOLE, Graph
from rumbo.engine.engine import INTERPRETED, Engine
from rumbo.engine.parts import Part
from rumbo.engine.policy import SECONDS_TO_LOAD

_NO_PLAN, _HAS_PLAN, _UNDECIDED = range(3)
_LABELS = "N", "S", None
_SECONDS_A_PART = 3e-7  # to label interpreted, for each option and each part of an unsolved node


def labels_of(graph: Graph, trusting: bool) -> list[str | None]:
    """The label of each node. If `trusting`, a tip whose estimate is infinite is a dead end."""
    engine = graph.engine if graph.compiled and _is_worth_compiling(graph) else INTERPRETED
    labelling = Labelling(graph, engine, trusting)
    (engine.weave(labelling.run) if engine.compiled else labelling.run)()
    return [_LABELS[label] for label in labelling.labels[:]]


def _is_worth_compiling(graph: Graph) -> bool:
    marks = graph.marks.view().tobytes()
    unsolved_share = 1 - marks.count(SOLVED) / max(1, len(marks))
    return unsolved_share * graph.whole_bulk() * _SECONDS_A_PART > 2 * SECONDS_TO_LOAD


class Labelling(Part):
    """S is what follows from the solved nodes. N is what would not follow even if every open tip were solved.

    An option waits on its first part that has no label yet, and goes on from there when that part gets one.
    """

    def __init__(self, graph: Graph, engine: Engine, trusting: bool):
        def readable(column: Any) -> Any:
            return column.view() if graph.compiled and not engine.compiled else column

        self.rows, self.firsts, self.starts, self.parts, self.marks, self.values = map(
            readable, (graph.rows, graph.firsts, graph.starts, graph.parts, graph.marks, graph.values)
        )
        self.trusting, self.endless = trusting, graph.endless
        self.size = len(graph.values)  # A search that ran out of memory may have left a node half made.
        self.labels = engine.column("u1", self.size)
        self.waiting = engine.column("i8", self.size)  # the latest option that waits on each node
        # By option. WHOLE belongs to no node, and so can end a list of waiting options.
        self.owners, self.cursors = (
            engine.column("i4", len(graph.starts)),
            engine.column("i8", len(graph.starts)),
        )
        self.next_waiting = engine.column("i8", len(graph.starts))
        self.stack = engine.column("i8")

    def run(self) -> None:
        # 1. Spread S from the solved nodes.
        for node in range(self.size):
            row = self.rows[node]
            if self.marks[node] == SOLVED:
                self.labels[node] = _HAS_PLAN
            elif row != NONE:
                for option in range(self.firsts[row], self.firsts[row + 1]):
                    self.owners[option], self.cursors[option] = node, self.starts[option]
                    self.stack.append(option)
        self.spread(_HAS_PLAN)
        # 2. Spread doubt from the open tips. What is left has no plan.
        for node in range(self.size):
            is_tip = self.rows[node] == NONE and self.labels[node] == _NO_PLAN
            if is_tip and not (self.trusting and self.values[node] == self.endless):
                self.give(node, _UNDECIDED)
        self.spread(_UNDECIDED)

    def spread(self, label: int) -> None:
        labels, parts, stack = self.labels, self.parts, self.stack
        while len(stack):
            option = stack.pop()
            node = self.owners[option]
            if labels[node] != _NO_PLAN:
                continue
            at, end = self.cursors[option], self.starts[option + 1]
            while at < end and labels[parts[at]] != _NO_PLAN:
                at += 1
            if at == end:
                self.give(node, label)
            else:
                self.cursors[option], self.next_waiting[option] = at, self.waiting[parts[at]]
                self.waiting[parts[at]] = option

    def give(self, node: int, label: int) -> None:
        self.labels[node] = label
        option = self.waiting[node]
        while option != WHOLE:
            self.stack.append(option)
            option = self.next_waiting[option]
