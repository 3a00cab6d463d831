"""Two ways to reach some goal sooner with a dear heuristic: deferred evaluation, and preferred moves.

Richter and Helmert (2009) describe both. Neither keeps any promise about the cost of the path.
"""

from collections.abc import Callable
from typing import Any

from rumbo.core.errors import ProblemError
from rumbo.core.types import Cost, Key, State
from rumbo.engine.parts import Part, outside
from rumbo.paths.best_first.agendas import Agenda, GoalsFirst, Ranked
from rumbo.paths.best_first.loop import AgendaLoop
from rumbo.paths.best_first.nodes import NONE, REPLACED, Nodes
from rumbo.paths.best_first.pruning import Paths, Pruning
from rumbo.paths.best_first.ranking import Ranking
from rumbo.paths.node import Node
from rumbo.paths.run.bounds import Bounds
from rumbo.paths.run.setup import Setup

_BOOST = 1000  # the turns that the preferred nodes gain whenever the lowest estimate falls


class DeferredBounds(Bounds):
    """A new node waits under its parent's estimate."""

    def estimate(self, state: State, h: Cost, action: Any, child: State) -> Cost:
        return h


class Deferring(Agenda):
    """Estimates a node when it is taken. Most nodes never are, so most estimates are saved."""

    def __init__(self, setup: Setup, bounds: Bounds, nodes: Nodes, inner: Agenda):
        self.space, self.bounds, self.nodes, self.inner = setup.space, bounds, nodes, inner
        self.may_end = inner.may_end
        nodes.has_marks = True

    def add(self, node: int, g: Cost, h: Cost) -> None:
        self.inner.add(node, g, h)

    def settle(self) -> None:
        self.inner.settle()

    def take(self) -> int:
        nodes = self.nodes
        node = self.inner.take()
        if node != NONE and nodes.is_waiting(node):
            h = self.space.advise(nodes.states[node])
            if self.bounds.is_dead_end(h):
                nodes.evict(node, REPLACED, "dead end")
            else:
                nodes.estimates[node] = h
                if h < nodes.lowest_estimate:
                    nodes.closest, nodes.lowest_estimate = node, h
        return node

    def place(self, node: int) -> tuple[Any, Any]:
        return self.inner.place(node)


class Preference(Part):
    """Says whether a new node came by a preferred move: by the user's function of the node, or else by the space."""

    def __init__(self, setup: Setup, nodes: Nodes, function: Callable[[Node], Any] | None):
        self.space, self.nodes, self.function = setup.space, nodes, function
        self.by_space, self.compiled = function is None, setup.engine.compiled
        if function is not None and self.compiled:
            self.valuation: Any = setup.space.valuation(function)
            nodes.has_depths = True
        elif function is not None:
            self.views = setup.views.nodes

    def holds(self, node: int, g: Cost, h: Cost) -> Any:
        nodes = self.nodes
        if nodes.parents[node] == NONE:
            return False
        if self.by_space:
            return self.space.is_preferred(nodes.actions[node])
        if self.compiled:
            return self.valuation.value(nodes.states[node], g, h, nodes.depths[node]) != 0
        return self.ask(node)

    @outside
    def ask(self, node: int) -> bool:
        return bool(self.function(self.views[node]))  # type: ignore[misc]


class Preferring(Agenda):
    """Takes in turn the best of all nodes and the best of the preferred ones, by h.

    Progress earns the preferred ones a long run of turns. Every node stays among all, so none is ever lost.
    """

    def __init__(self, setup: Setup, nodes: Nodes, preference: Preference, is_deferred: bool):
        self.space, self.nodes, self.preference = setup.space, nodes, preference
        nodes.has_marks = True
        ties = setup.ties or "oldest"  # This solves more of the competitions' tasks than the lowest g does.
        self.all = Ranked(setup, Ranking(setup, nodes, "h", ties=ties))
        self.preferred = Ranked(setup, Ranking(setup, nodes, "h", ties=ties))
        # The space finds its preferred moves while it estimates, which `Deferring` has it do anyway.
        self.asks_again = preference.by_space and not is_deferred
        self.turns = 0  # how many the preferred nodes are owed
        self.closest = 0

    def add(self, node: int, g: Cost, h: Cost) -> None:
        self.all.add(node, g, h)
        if self.preference.holds(node, g, h):
            self.preferred.add(node, g, h)

    def settle(self) -> None:
        self.all.settle()
        self.preferred.settle()
        if self.nodes.closest > 0 and self.nodes.closest != self.closest:
            self.closest = self.nodes.closest
            self.turns += _BOOST

    def take(self) -> int:
        if self.turns > 0 and len(self.preferred.queue) > 0:
            self.turns -= 1
            node = self.preferred.take()
        else:
            self.turns += 1
            node = self.all.take()
        if self.asks_again and self.nodes.is_waiting(node):
            self.space.advise(self.nodes.states[node])
        return node

    def place(self, node: int) -> tuple[Any, Any]:
        return self.all.place(node)


class MostPromising(Paths):
    """A waiting node gives way to a path that is preferred where it was not, or else whose parent's h is lower.

    Otherwise a state that was first met by chance would stay far down the agenda, even once the heuristic points to it.
    """

    def __init__(self, setup: Setup, nodes: Nodes, bounds: Bounds):
        super().__init__(setup, nodes, bounds, by_cost=False)
        self.preferences = setup.engine.column("u1")  # for each node, whether it came by a preferred move
        self.parent = self.preference = 0  # of the path that `drops` is asked about

    def enter(self, node: int) -> None:
        self.parent = node

    def prevails(self, rival: int, g: Cost, depth: int) -> bool:
        if not self.nodes.is_waiting(rival):
            return True
        if self.preferences[rival] != self.preference:
            return self.preference == 0
        return self.nodes.estimates[rival] <= self.nodes.estimates[self.parent]

    def keep(self, key: Key, g: Cost, depth: int, fresh: int) -> None:
        self.preferences.append(self.preference)
        super().keep(key, g, depth, fresh)

    def clear(self) -> None:
        super().clear()
        self.preferences.clear()
        self.parent = self.preference = 0


class GuidedLoop(AgendaLoop):
    """Tells its pruning whether each move is preferred."""

    pruning: MostPromising

    def offer(
        self, node: int, state: State, h: Cost, child: State, key: Key, g: Cost, depth: int, action: Any
    ) -> None:
        self.pruning.preference = 1 if self.space.is_preferred(action) else 0
        super().offer(node, state, h, child, key, g, depth, action)


def deferring_loop(
    setup: Setup, bounds: Bounds, nodes: Nodes, pruning: Pruning, agenda: Agenda
) -> AgendaLoop:
    kind = AgendaLoop
    ranked = agenda.inner if isinstance(agenda, GoalsFirst) else agenda
    space_prefers = isinstance(ranked, Preferring) and ranked.preference.by_space
    # Under a bound on cost or depth, those alone must decide which path to a state is kept.
    if space_prefers and type(pruning) is Paths and not (pruning.by_cost or pruning.by_depth):
        kind, pruning = GuidedLoop, MostPromising(setup, nodes, bounds)
    return kind(setup, bounds, nodes, pruning, Deferring(setup, bounds, nodes, agenda))


def preferring(
    setup: Setup, function: Callable[[Node], Any] | None, is_deferred: bool
) -> Callable[[Nodes], Agenda]:
    """What makes the agenda. With no function, the space must know its own preferred moves."""
    if function is None and not setup.space.prefers_moves:
        raise ProblemError(
            "this problem names no preferred moves itself; give preferred= a function of the node"
        )
    return lambda nodes: Preferring(setup, nodes, Preference(setup, nodes, function), is_deferred)
