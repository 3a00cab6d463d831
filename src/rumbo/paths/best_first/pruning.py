"""Which new paths the agenda loop drops: none, those that return to themselves, or all but the best."""

from rumbo.core.types import Cost, Key, State
from rumbo.engine.parts import Part
from rumbo.paths.best_first.nodes import DISCARDED, NONE, REPLACED, TAKEN, WAITING, Nodes
from rumbo.paths.run.bounds import Bounds
from rumbo.paths.run.setup import Setup


class Pruning(Part):
    """Decides which new paths are dropped. This base class drops none, as prune="none" asks."""

    prunes = False
    indexed = False
    reopened = 0
    why = ""

    def enter(self, node: int) -> None:
        """The node is about to be expanded."""

    def look_at(self, state: State) -> None:
        """`drops` is about to be asked about a path to this state."""

    def drops(self, key: Key, g: Cost, depth: int, fresh: int) -> bool:
        """Whether to drop a new path, which would be node `fresh`. If not, `keep` or `release` is called next."""
        return False

    def keep(self, key: Key, g: Cost, depth: int, fresh: int) -> None:
        """The new path joins the agenda."""

    def release(self, key: Key, fresh: int) -> None:
        """A bound has refused the new path, so undo what `drops` noted of it."""

    def prefetch(self, key: Key) -> None:
        pass

    def prefetch_rival(self, key: Key) -> None:
        """Some time after `prefetch`, start to fetch the node that has the key. Only called in compiled code."""

    def crowded(self) -> bool:
        """Whether the loop should end its slice, so that `tidy` can be called."""
        return False

    def tidy(self) -> None:
        """Let the table of reached states grow. This is called before each slice."""

    def clear(self) -> None:
        """Forget every path, so that the loop can serve another query."""


class Cycles(Pruning):
    """Drops a path that returns to one of its own states.

    It holds the keys along the path to the node being expanded. For the next node, it changes only the
    part in which the two paths differ.
    """

    prunes = True
    why = "cycle"

    def __init__(self, setup: Setup, nodes: Nodes):
        self.nodes = nodes
        nodes.has_depths = True
        self.line = setup.engine.key_stack(setup.key_kind)
        self.trail = setup.engine.column("i4")  # the node at each depth of that path
        self.climbed = setup.engine.column("i4")

    def enter(self, node: int) -> None:
        depth = self.nodes.depths[node]
        while depth >= 0 and (depth >= len(self.trail) or self.trail[depth] != node):
            self.climbed.append(node)
            node = self.nodes.parents[node]
            depth -= 1
        while len(self.trail) > depth + 1:
            self.trail.pop()
            self.line.pop()
        while self.climbed:
            node = self.climbed.pop()
            self.trail.append(node)
            self.line.push(self.nodes.keys[node])

    def drops(self, key: Key, g: Cost, depth: int, fresh: int) -> bool:
        return key in self.line

    def clear(self) -> None:
        while self.trail:
            self.trail.pop()
            self.line.pop()

    def disown(self, node: int) -> None:
        """The node's number will be given to another."""
        depth = self.nodes.depths[node]
        if depth < len(self.trail) and self.trail[depth] == node:
            self.trail[depth] = NONE


class Paths(Pruning):
    """A path gives way to an earlier one to the same state that is no worse in all that matters.

    Cost matters to a strategy that goes by it, and under max_cost. Depth matters under max_depth. Where
    both do, a state keeps a chain of paths, none of which is better than another in both.
    """

    prunes = True
    indexed = True
    why = "reached before"

    def __init__(self, setup: Setup, nodes: Nodes, bounds: Bounds, by_cost: bool):
        self.nodes = nodes
        self.by_cost = by_cost or bounds.limits_cost
        self.by_depth = bounds.depth_bounded
        self.chained = self.by_cost and self.by_depth
        self.forgives = nodes.has_marks  # the agenda discards, and what it discarded may come again
        self.replaces = nodes.has_marks = self.by_cost or self.by_depth or self.forgives
        self.index = setup.space.index(setup.engine, nodes.keys)
        self.earlier = setup.engine.column("i4")  # for each node, the next in its chain
        self.releases = bounds.informed
        self.rival = NONE  # the node that the table had for the key last asked about
        self.reopened = 0

    def no_worse(self, g: Cost, depth: int, other_g: Cost, other_depth: int) -> bool:
        return (not self.by_cost or g <= other_g) and (not self.by_depth or depth <= other_depth)

    def prevails(self, rival: int, g: Cost, depth: int) -> bool:
        nodes = self.nodes
        if self.forgives and nodes.marks[rival] == DISCARDED:
            return False
        return self.no_worse(nodes.costs[rival] if self.by_cost else 0, nodes.depth(rival), g, depth)

    def drops(self, key: Key, g: Cost, depth: int, fresh: int) -> bool:
        if not self.replaces and not self.releases:
            return self.index.claim(key, fresh) != fresh
        self.rival = self.index.claim(key, fresh)
        if not self.chained:
            return self.rival != fresh and self.prevails(self.rival, g, depth)
        rival = NONE if self.rival == fresh else self.rival
        while rival != NONE and not self.prevails(rival, g, depth):
            rival = self.earlier[rival]
        return rival != NONE

    def keep(self, key: Key, g: Cost, depth: int, fresh: int) -> None:
        if self.chained:
            self.earlier.append(NONE)
        if self.replaces and self.rival != fresh:
            self.index.move(key, fresh)
            if self.chained:
                self.chain(g, depth, fresh)
            else:
                self.replace(self.rival)

    def chain(self, g: Cost, depth: int, fresh: int) -> None:
        last, rival = fresh, self.rival
        while rival != NONE:
            if self.no_worse(g, depth, self.nodes.costs[rival], self.nodes.depths[rival]):
                self.replace(rival)
            else:
                self.earlier[last] = rival
                last = rival
            rival = self.earlier[rival]
        self.earlier[last] = NONE

    def replace(self, rival: int) -> None:
        mark = self.nodes.marks[rival]
        if mark == WAITING:
            self.nodes.evict(rival, REPLACED, "replaced")
        elif mark == TAKEN:
            self.reopened += 1

    def release(self, key: Key, fresh: int) -> None:
        if self.rival == fresh:
            self.index.release(key)

    def prefetch(self, key: Key) -> None:
        self.index.prefetch(key)

    def prefetch_rival(self, key: Key) -> None:
        rival = self.index.guess(key)
        self.nodes.keys.prefetch(rival)
        self.nodes.costs.prefetch(rival)

    def crowded(self) -> bool:
        return self.index.crowded()

    def tidy(self) -> None:
        self.index.tidy()

    def clear(self) -> None:
        """Call it before the nodes are cleared."""
        self.index.clear()
        self.earlier.clear()
        self.reopened = 0


class ClosedPaths(Paths):
    """As `Paths`, but a state that has been taken stays closed, even to a cheaper path."""

    def __init__(self, setup: Setup, nodes: Nodes, bounds: Bounds):
        super().__init__(setup, nodes, bounds, by_cost=True)
        self.lowest_refused = bounds.endless  # No solution through such a path costs less.

    def prevails(self, rival: int, g: Cost, depth: int) -> bool:
        if super().prevails(rival, g, depth):
            return True
        if self.nodes.marks[rival] != TAKEN:
            return False
        self.lowest_refused = min(self.lowest_refused, g + self.nodes.estimate(rival))
        return True


def choose_pruning(
    setup: Setup, nodes: Nodes, bounds: Bounds, by_cost: bool, reopens: bool = True
) -> Pruning:
    if not reopens:
        return ClosedPaths(setup, nodes, bounds)
    if setup.has_fronts:
        from rumbo.paths.run.dominance import Dominance

        return Dominance(setup, nodes, bounds)
    if setup.prune == "paths":
        return Paths(setup, nodes, bounds, by_cost)
    return Cycles(setup, nodes) if setup.prune == "cycles" else Pruning()
