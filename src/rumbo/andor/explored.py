"""The graph that a search explored, with its S and N labels."""

from collections.abc import Callable
from copy import copy
from dataclasses import dataclass, field
from typing import Any

from rumbo.andor.loops.graph import NONE, SOLVED, Graph
from rumbo.core.pickles import pickled_in
from rumbo.core.system.room import require_room

_NODE_BYTES, _OPTION_BYTES, _PART_BYTES = 250, 200, 50  # as Python's objects


@pickled_in("rumbo.stored")
@dataclass(eq=False, slots=True)
class Option:
    """An AND node. `parts` are places in the list of subproblems."""

    action: Any
    cost: Any
    parts: list[int]
    label: str | None


@pickled_in("rumbo.stored")
@dataclass(eq=False, slots=True)
class Subproblem:
    """An OR node. One that is `given` was solved from the outset."""

    problem: Any
    label: str | None
    """"S" if it has a plan, "N" if it has none, None if the search did not learn which."""
    given: bool
    order: int | None
    """When it was expanded, counting from 1; None if it never was."""
    options: list[Option] = field(default_factory=list)


def reader_of(graph: Graph) -> Callable[[], Graph]:
    """A function that gives the graph for reading. It keeps the nodes and options, but nothing to search with."""
    idle, open_source = copy(graph), graph.source.reader()
    del idle.index, idle.keys, idle.source

    def reopened() -> Graph:
        readable = copy(idle)
        readable.source = open_source()
        return readable

    return reopened


def require_room_for(graph: Graph) -> None:
    """Raise MemoryError if the labels or the subproblems would not fit."""
    require_room(
        len(graph.values) * _NODE_BYTES + len(graph.costs) * _OPTION_BYTES + len(graph.parts) * _PART_BYTES
    )


def labels_of(graph: Graph, trusting: bool) -> list[str | None]:
    """By node. S is what the solved leaves give, and N what not even the open tips could give.

    `trusting`: a tip whose estimate is infinite is a dead end.
    """
    size = len(graph.values)  # a search that ran out of memory may have left a node half made
    rows, firsts, starts, parts = graph.rows[:size], graph.firsts[:], graph.starts[:], graph.parts[:]
    marks, values = graph.marks[:], graph.values[:]
    users: list[list[int]] = [[] for _ in range(size)]
    owners, missing = [NONE] * len(starts), [0] * len(starts)
    solved, tips = [], []
    for node, row in enumerate(rows):
        if marks[node] == SOLVED:
            solved.append(node)
        elif row == NONE:
            if values[node] != graph.endless or not trusting:
                tips.append(node)
        else:
            for option in range(firsts[row], firsts[row + 1]):
                owners[option], missing[option] = node, starts[option + 1] - starts[option]
                for part in parts[starts[option] : starts[option + 1]]:
                    users[part].append(option)
                if missing[option] == 0:
                    solved.append(node)
    labels: list[str | None] = ["N"] * size
    for label, due in (("S", solved), (None, tips)):
        for node in due:
            if labels[node] == "N":
                labels[node] = label
                for option in users[node]:
                    missing[option] -= 1
                    if missing[option] == 0:
                        due.append(owners[option])
    return labels


def subproblems_of(graph: Graph, labels: list[str | None]) -> list[Subproblem]:
    found = []
    for node, label in enumerate(labels):
        row = graph.rows[node]
        given = row == NONE and graph.marks[node] == SOLVED
        found.append(Subproblem(graph.problem_of(node), label, given, None if row == NONE else row + 1))
        for option in graph.options_of(node):
            parts = graph.parts_of(option)
            below = {labels[part] for part in parts}
            own = "N" if "N" in below else None if None in below else "S"
            cost = graph.source.decode_cost(graph.costs[option])
            found[-1].options.append(Option(graph.action_of(node, option), cost, parts, own))
    return found
