"""The graph that a search explored, with its S and N labels."""

from collections.abc import Callable
from copy import copy
from dataclasses import dataclass, field
from typing import Any

from rumbo.andor.loops.graph import NONE, SOLVED, Graph
from rumbo.core.pickles import pickled_in
from rumbo.core.system.collector import collector_paused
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
    """A function that gives the graph for reading. It keeps the nodes and options, and lets the index go."""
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


def subproblems_of(graph: Graph, labels: list[str | None]) -> list[Subproblem]:
    # A compiled column is slow to read an item at a time, so each is copied to a list first.
    starts, all_parts, costs = graph.starts[:], graph.parts[:], graph.costs[:]
    found = []
    with collector_paused():
        for node, label in enumerate(labels):
            row, options = graph.rows[node], []
            for option, action in zip(graph.options_of(node), graph.actions_of(node), strict=True):
                parts = all_parts[starts[option] : starts[option + 1]]
                below = [labels[part] for part in parts]
                own = "N" if "N" in below else None if None in below else "S"
                options.append(Option(action, graph.source.decode_cost(costs[option]), parts, own))
            given = row == NONE and graph.marks[node] == SOLVED
            found.append(
                Subproblem(graph.problem_of(node), label, given, None if row == NONE else row + 1, options)
            )
    return found
