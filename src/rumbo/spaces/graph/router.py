"""Lends out a graph's working memory, so that any number of threads can query it at once."""

from collections.abc import Callable, Collection
from typing import TYPE_CHECKING

from rumbo.core.engine import INTERPRETED, Engine, compiled_engine, patience
from rumbo.core.status import RUNNING
from rumbo.spaces.graph.buffers import engine_for, fastest
from rumbo.spaces.graph.meeting import ClimbingMeeting, GuidedMeeting, Meeting

if TYPE_CHECKING:
    from rumbo.spaces.graph.graph import Graph

_SLICE = 200_000  # expansions between two looks at Ctrl-C


class Desk:
    """A meeting, with its `advance` made fast. One query has it at a time."""

    def __init__(self, graph: "Graph", engine: Engine, climbing: bool, home: "list[Desk]"):
        self.meeting: Meeting
        if climbing and graph.hierarchy:
            self.meeting = ClimbingMeeting(engine, graph.hierarchy)
        elif graph.geometry:
            self.meeting = GuidedMeeting(engine, graph.arcs, graph.reverse_arcs, graph.geometry)
        else:
            self.meeting = Meeting(engine, graph.arcs, graph.reverse_arcs)
        self.advance: Callable[[int], int] = fastest(engine, self.meeting.advance)
        self.compiled, self.home, self.has_closures = engine.compiled, home, False
        self.may_loop = climbing and bool(graph.hierarchy and graph.hierarchy.has_free_edges)

    def path(self) -> Collection[int]:
        """The nodes of the path just found, valid until the desk is given back."""
        path = self.meeting.path.view() if self.compiled else self.meeting.path
        return _without_loops(path) if self.may_loop else path

    def give_back(self) -> None:
        self.home.append(self)


class Router:
    def __init__(self, graph: "Graph"):
        self.may_compile = not isinstance(graph.arcs.costs, list)
        self.engine = engine_for(graph.arcs.costs) if graph.hierarchy is None else compiled_engine()
        self.work = 0  # nodes expanded while interpreted
        self.idle: dict[tuple[bool, bool], list[Desk]] = {}

    def borrow(self, graph: "Graph", engine: Engine, start: int, goal: int, closed: Collection[int]) -> Desk:
        climbing = graph.hierarchy is not None and not closed  # a shortcut may run over what is closed
        idle = self.idle.setdefault((engine.compiled, climbing), [])
        try:
            desk = idle.pop()
        except IndexError:
            desk = Desk(graph, engine, climbing, idle)
        if closed or desk.has_closures:
            desk.meeting.closures.hold(closed)
            desk.has_closures = bool(closed)
        desk.meeting.aim(start, goal)
        return desk

    def answer(self, graph: "Graph", start: int, goal: int, closed: Collection[int]) -> tuple[Desk, int]:
        """A desk at which the query has ended, and its last signal. Give the desk back."""
        if self.engine is INTERPRETED:
            desk = self.borrow(graph, INTERPRETED, start, goal, closed)
            signal = desk.advance(max(patience() - self.work, 0) if self.may_compile else 1 << 59)
            self.work += desk.meeting.expanded
            if signal != RUNNING:
                return desk, signal
            self.engine = compiled_engine()
        desk = self.borrow(graph, self.engine, start, goal, closed)
        while (signal := desk.advance(_SLICE)) == RUNNING:
            pass
        return desk, signal


def _without_loops(path: Collection[int]) -> list[int]:
    """Shortcuts can go round a cycle of edges that cost nothing."""
    kept: dict[int, None] = {}
    for node in path:
        while node in kept:
            kept.popitem()
        kept[node] = None
    return list(kept)
