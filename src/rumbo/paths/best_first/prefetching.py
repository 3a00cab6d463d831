"""Sparing the compiled agenda loop its misses of the processor's cache. Nothing here changes a search."""

from typing import Any

from rumbo.core.types import Cost, Key, State
from rumbo.engine.parts import Part
from rumbo.paths.best_first.agendas import Agenda
from rumbo.paths.best_first.nodes import NONE, Nodes
from rumbo.paths.best_first.pruning import Pruning
from rumbo.paths.run.bounds import Bounds
from rumbo.paths.run.setup import Setup

_AHEAD = 4  # how far down the agenda to look for a node whose successors will soon be wanted


class Prefetcher(Part):
    """A look-up in a large table of reached states waits for memory. This starts it early, or avoids it."""

    def __init__(self, setup: Setup, bounds: Bounds, nodes: Nodes, pruning: Pruning, agenda: Agenda):
        space, compiled = setup.space, setup.engine.compiled
        self.space, self.bounds, self.nodes, self.pruning, self.agenda = space, bounds, nodes, pruning, agenda
        self.prefetches = compiled and space.cheap_edges and pruning.indexed
        self.skips_parent = compiled and space.undoable and pruning.prunes
        self.foreseen = NONE  # the last waiting node whose successors were prefetched

    def prefetch(self, state: State, h: Cost) -> None:
        """Start the look-ups for this node's successors, and for those of the nodes likely to come next."""
        if not self.prefetches:
            return
        space = self.space
        for child, _, action in space.edges(state):
            self.pruning.prefetch(space.key(child))
            # A child with a lower estimate is likely to be taken at once.
            if (
                space.cheap_estimates
                and self.bounds.informed
                and space.estimate_after(state, h, action, child) < h
            ):
                self.prefetch_children(child)
        if space.looks_ahead and self.nodes.waiting > 0:
            for key in space.foresee(self.nodes.states[self.agenda.upcoming(0)]):
                self.pruning.prefetch(key)
        if space.cheap_estimates and self.nodes.waiting > _AHEAD:
            upcoming = self.agenda.upcoming(_AHEAD)
            if upcoming != self.foreseen:
                self.foreseen = upcoming
                self.prefetch_children(self.nodes.states[upcoming])

    def prefetch_children(self, state: State) -> None:
        for child, _, _ in self.space.edges(state):
            self.pruning.prefetch(self.space.key(child))

    def parent_key(self, node: int) -> Any:
        """What `is_step_back` needs. A start stands in for its own parent."""
        if not self.skips_parent:
            return 0
        parent = self.nodes.parents[node]
        return self.nodes.keys[node if parent == NONE else parent]

    def is_step_back(self, key: Key, parent_key: Any) -> bool:
        """Whether a successor is the node's parent again, which pruning would drop after a look-up."""
        return self.skips_parent and key == parent_key
