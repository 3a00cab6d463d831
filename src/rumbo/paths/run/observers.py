"""What watches the two loops without steering them: the trace, the log of edges, and users' views of nodes.

A loop reports each event to its observer. Every `if` here begins with a constant, so the weaver leaves
nothing of an event that nobody asked for.
"""

from typing import Any

from rumbo.core.types import Cost, Key, State
from rumbo.engine.parts import Part
from rumbo.paths.best_first.agendas import Agenda
from rumbo.paths.best_first.nodes import Nodes
from rumbo.paths.best_first.pruning import Pruning
from rumbo.paths.depth_first.current_path import CurrentPath
from rumbo.paths.run.bounds import Bounds
from rumbo.paths.run.setup import Setup
from rumbo.paths.trace import Recorder


class EdgeLog(Part):
    """Every edge that the search has seen, whether or not it kept the path."""

    def __init__(self, setup: Setup):
        self.tails = setup.engine.column("i4")
        self.heads = setup.engine.column(setup.key_kind)
        self.steps = setup.engine.column(setup.space.cost_kind)

    def add(self, node: int, key: Key, step: Any) -> None:
        self.tails.append(node)
        self.heads.append(key)
        self.steps.append(step)


class AgendaObserver(Part):
    """Watches the agenda loop. Ask for `keep_log` or `watch_steps` before the loop is woven."""

    def __init__(self, setup: Setup, bounds: Bounds, nodes: Nodes, pruning: Pruning, agenda: Agenda):
        self.bounds, self.pruning, self.agenda = bounds, pruning, agenda
        self.tracing, self.recorder = nodes.tracing, nodes.recorder
        self.has_views = setup.needs_views
        self.views: Any = setup.views if setup.needs_views else None
        self.logging = self.watches_steps = False
        self.last_step = -setup.engine.infinity(setup.space.cost_kind)
        self.step_sizes = 0

    def keep_log(self, setup: Setup) -> EdgeLog:
        self.logging, self.log = True, EdgeLog(setup)
        return self.log

    def watch_steps(self) -> None:
        """From now on, `step_sizes` passes 1 once two steps have had different costs."""
        self.watches_steps = True

    def taken(self, node: int) -> None:
        if self.tracing:
            self.recorder.taken(node)

    def expanding(self, node: int) -> None:
        if self.tracing:
            self.recorder.expanding(node)

    def generated(self, node: int, key: Key, step: Any) -> None:
        if self.watches_steps and step != self.last_step:
            self.last_step = step
            self.step_sizes += 1
        if self.logging:
            self.log.add(node, key, step)

    def pruned(self, parent: int, state: State, g: Cost, action: Any) -> None:
        if self.tracing:
            self.recorder.refused(parent, state, g, None, action, self.pruning.why)

    def out_of_bounds(self, parent: int, state: State, g: Cost, h: Cost, action: Any) -> None:
        if self.tracing:
            self.recorder.refused(parent, state, g, h, action, self.bounds.why(g, h))

    def created(self, node: int, parent: int, state: State, g: Cost, h: Cost, action: Any) -> None:
        """This comes before the agenda ranks the node, since a user's function may do so by its view."""
        if self.has_views:
            self.views.add(node, parent, state, g, h, action)

    def queued(self, node: int, parent: int) -> None:
        if self.tracing:
            value, rank = self.agenda.place(node)
            self.recorder.queued(node, parent, value, rank)

    def finished(self, node: int) -> None:
        if self.tracing:
            self.recorder.finished(node)


class DepthFirstObserver(Part):
    """Watches the depth-first loop, in which a node's number is its depth on the current path."""

    def __init__(self, setup: Setup, bounds: Bounds, line: CurrentPath):
        self.space, self.bounds, self.line = setup.space, bounds, line
        self.tracing = setup.record is not None
        self.recorder: Any = setup.record and Recorder(setup.record, setup.views)

    def new_bound(self, bound: Any) -> None:
        if self.tracing:
            self.recorder.bound = self.space.decode_cost(bound)

    def entering(self, state: State, g: Cost, h: Cost, action: Any) -> None:
        if self.tracing:
            node = len(self.line)
            self.recorder.views.add(node, node - 1, state, g, h, action)
            self.recorder.queued(node, node - 1, g + h, None)
            self.recorder.taken(node)

    def expanding(self) -> None:
        if self.tracing:
            self.recorder.expanding(len(self.line) - 1)

    def dropped(self, state: State, g: Cost, h: Cost, action: Any, why: str) -> None:
        if self.tracing:
            self.recorder.refused(len(self.line) - 1, state, g, h, action, why)

    def out_of_bounds(self, state: State, g: Cost, h: Cost, action: Any) -> None:
        if self.tracing:
            self.dropped(state, g, h, action, self.bounds.why(g, h))

    def finished(self) -> None:
        if self.tracing:
            self.recorder.finished(len(self.line) - 1)
