"""Lends out a graph's working memory, so that any number of threads can query it at once."""

from collections.abc import Callable, Collection
from functools import partial
from typing import TYPE_CHECKING, Any

from rumbo.core.status import RUNNING
from rumbo.engine.engine import (
    INTERPRETED,
    NEVER,
    Engine,
    can_compile,
    compiled_engine,
    fastest_engine,
)
from rumbo.engine.kept import SLICE, Idle, finish
from rumbo.engine.policy import BuiltIn
from rumbo.spaces.graph.routing.bidirectional import GuidedMeeting, Meeting
from rumbo.spaces.graph.storage.buffers import engine_for, fastest

if TYPE_CHECKING:
    from rumbo.spaces.graph.graph import Graph

_LEAST_FOR_NUMPY = 16  # nodes in a path


def new_meeting(graph: "Graph", engine: Engine, climbing: bool) -> Meeting:
    rough = graph.arcs.is_even_enough
    if climbing and graph.hierarchy:
        from rumbo.spaces.graph.hierarchy.query import ClimbingMeeting

        return ClimbingMeeting(engine, graph.hierarchy, rough, graph.owners)
    if rough and graph.geometry:
        return GuidedMeeting(engine, graph.arcs, graph.reverse_arcs, graph.geometry, graph.owners)
    return Meeting(engine, graph.arcs, graph.reverse_arcs, rough, graph.owners)


class QueryState:
    """A `Meeting` and its woven `run`. Only one query uses it at a time.

    An `opaque` one is quicker to call, but Python cannot read its fields, and sees only what `run` reports.
    """

    def __init__(
        self, graph: "Graph", engine: Engine, climbing: bool, opaque: bool, home: "Idle[QueryState]"
    ):
        self.meeting = new_meeting(graph, engine, climbing)
        self.run: Callable[[int, int, int], int]
        if opaque:
            from rumbo.engine.native.kernel import resident

            self.run = resident(self.meeting.run)
        else:
            self.run = fastest(engine, self.meeting.run)
        self.compiled, self.tally, self.lowest_cost = (
            engine.compiled,
            self.meeting.tally,
            self.meeting.lowest_cost,
        )
        self.give_back = partial(home.give_back, self)
        self.nodes = self.meeting.path.pointer if engine.compiled else self.meeting.path
        self.may_loop = graph.arcs.has_free_edges
        # A prepared query takes less time than going through its path in Python, so NumPy reads that.
        self.reads_array = opaque and climbing and not self.may_loop
        if self.reads_array:
            from ctypes import c_int64

            self.address = c_int64.from_buffer(self.nodes)  # type: ignore[arg-type]
            self.array: Any = ()
            self.array_address = 0

    def path(self) -> Any:
        """A list, or a NumPy array that lasts until the next query."""
        size = self.tally[5]
        if not self.reads_array or size < _LEAST_FOR_NUMPY:
            return _without_loops(self.nodes[:size]) if self.may_loop else self.nodes[:size]
        # The column moves as it grows.
        if size > len(self.array) or self.address.value != self.array_address:
            from numpy.ctypeslib import as_array

            self.array, self.array_address = as_array(self.nodes, (size,)), self.address.value
        return self.array[:size]


class Router:
    def __init__(self, graph: "Graph"):
        self.may_compile = not isinstance(graph.arcs.costs, list)
        self.engine = engine_for(graph.arcs.costs) if graph.hierarchy is None else fastest_engine()
        self.account = BuiltIn()
        self.idle: dict[tuple[bool, bool], Idle[QueryState]] = {}
        self.idle_opaque: Idle[QueryState] = Idle()
        self.idle_batches: Idle[Any] = Idle()
        self.last_check: tuple[Any, Any] | None = (
            None  # of the file's heuristic: the query, and what was found
        )

    def borrow(self, graph: "Graph", engine: Engine, closed: Collection[int]) -> QueryState:
        climbing = graph.hierarchy is not None and not closed  # a shortcut may run over what is closed
        idle = self.idle.setdefault((engine.compiled, climbing), Idle())
        query_state = idle.take() or QueryState(graph, engine, climbing, False, idle)
        query_state.meeting.hidden.hold(closed)
        return query_state

    def answer(
        self, graph: "Graph", start: int, goal: int, closed: Collection[int]
    ) -> tuple[QueryState, int]:
        """Run a query to its end, and return its state and its last signal. The caller must give the state back."""
        if self.engine is INTERPRETED:
            query_state = self.borrow(graph, INTERPRETED, closed)
            signal = query_state.run(start, goal, self.account.steps_left() if self.may_compile else NEVER)
            self.account.note_steps(query_state.meeting.expanded)
            if signal != RUNNING:
                return query_state, signal
            if not can_compile():
                self.may_compile = False
                return query_state, finish(query_state.run, goal)
            self.engine = compiled_engine()
        if closed:
            query_state = self.borrow(graph, self.engine, closed)
        else:
            try:
                query_state = self.idle_opaque.pop()
            except IndexError:
                query_state = QueryState(
                    graph, self.engine, graph.hierarchy is not None, True, self.idle_opaque
                )
        signal = query_state.run(start, goal, SLICE)
        if signal == RUNNING:
            signal = finish(query_state.run, goal)
        return query_state, signal


def _without_loops(path: Collection[int]) -> list[int]:
    """Cut the cycles out of a path.

    Shortcuts, and two halves that meet, can go round a cycle of edges that cost nothing.
    """
    kept: dict[int, None] = {}
    for node in path:
        while node in kept:
            kept.popitem()
        kept[node] = None
    return list(kept)
