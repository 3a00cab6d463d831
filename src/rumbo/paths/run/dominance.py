"""The pruning of each loop where a key may have several paths, each of which is the best in something."""

from rumbo.core.types import Cost, Key, State
from rumbo.paths.best_first.nodes import REPLACED, TAKEN, WAITING, Nodes
from rumbo.paths.best_first.pruning import Pruning
from rumbo.paths.depth_first.current_path import Seen
from rumbo.paths.run.bounds import Bounds
from rumbo.paths.run.fronts import Fronts
from rumbo.paths.run.setup import Setup


class Dominance(Pruning):
    """A path gives way to one with the same key that costs no more and is no worse in anything else."""

    prunes = True
    indexed = True
    why = "dominated"

    def __init__(self, setup: Setup, nodes: Nodes, bounds: Bounds):
        self.nodes, self.fronts = nodes, Fronts(setup, bounds.depth_bounded)
        nodes.has_marks = True
        self.reopened = 0

    def look_at(self, state: State) -> None:
        self.fronts.look_at(state)

    def drops(self, key: Key, g: Cost, depth: int, fresh: int) -> bool:
        return self.fronts.covers(key, g, depth)

    def keep(self, key: Key, g: Cost, depth: int, fresh: int) -> None:
        for rival in self.fronts.add(key, g, fresh):
            if self.nodes.marks[rival] == WAITING:
                self.nodes.evict(rival, REPLACED, "dominated")
            elif self.nodes.marks[rival] == TAKEN:
                self.reopened += 1

    def release(self, key: Key, fresh: int) -> None:
        self.fronts.release(key)

    def prefetch(self, key: Key) -> None:
        self.fronts.index.prefetch(key)

    def crowded(self) -> bool:
        return self.fronts.index.crowded()

    def tidy(self) -> None:
        self.fronts.index.tidy()

    def clear(self) -> None:
        self.fronts.clear()


class SeenFronts(Seen):
    """The paths so far to each key, in this round, that no other dominates."""

    why = "dominated"

    def __init__(self, setup: Setup, by_depth: bool):
        self.fronts = Fronts(setup, by_depth)
        self.kept, self.index = True, self.fronts.index
        self.reopened = 0

    def drops(self, state: State, key: Key, g: Cost, depth: int) -> bool:
        self.fronts.look_at(state)
        if self.fronts.covers(key, g, depth):
            return True
        for _ in self.fronts.add(key, g, 0):
            self.reopened += 1
        return False

    def forget(self) -> None:
        self.fronts.clear()
