"""The agenda loop with its look-ups made a batch at a time, for searches that wait for memory."""

from typing import Any

from rumbo.core.types import Key
from rumbo.engine.bits import select
from rumbo.paths.best_first.batch import Batch
from rumbo.paths.best_first.loop import AgendaLoop
from rumbo.paths.run.setup import Setup

FEW_NODES = 100_000  # Their table fits in the processor's cache, so batches would gain nothing.
_BATCH = 32  # successors
_SHARE = 100_000  # of the unfinished nodes, in one slice


class BatchLoop(AgendaLoop):
    """Expanding is split in two: `gather` puts a node's successors in the batch, and `admit` makes nodes of them.

    Where estimates cost next to nothing, the search goes `by_levels` of g + h. It first gathers only the successors
    that stay on the node's level. The node is then `unfinished`, and its other successors are gathered once the level
    is done. So those of the last level, which are most of all, are never stored.
    """

    agenda: Any

    def __init__(self, setup: Setup, *parts: Any):
        super().__init__(setup, *parts)
        self.compiled = setup.engine.compiled
        self.by_levels = goes_by_levels(setup) and self.bounds.informed
        if self.by_levels:
            self.agenda.queue = setup.engine.buckets()
        self.batch = Batch(setup, has_estimates=self.by_levels)
        self.unfinished = setup.engine.column("i4")
        self.next_level = self.bounds.endless  # No successor that is yet to be gathered has a lower g + h.

    def gather(self, node: int, on_level: int, above_level: int) -> int:
        """Gather the successors of each kind for which the argument is 1. Returns how many the node has in all."""
        space, nodes = self.space, self.nodes
        state, g, h = nodes.states[node], nodes.costs[node], nodes.estimate(node)
        name, moves = self.name_of(node), 0
        parent_key = self.parent_key(node) if space.undoable else 0
        space.expand(state)
        for child, step, action in space.edges(state):
            moves += 1
            key = space.key(child)
            child_h = space.estimate_after(state, h, action, child) if self.by_levels else 0
            count = select(child_h < h, on_level, above_level) if self.by_levels else 1
            if space.undoable:
                count = select(key == parent_key, 0, count)
            if self.compiled or count:
                self.announce(key, count)
                self.batch.add(name, child, key, space.total(g, step), child_h, action, count)
        return moves

    def leave_unfinished(self, node: int) -> None:
        self.unfinished.append(node)
        self.next_level = min(self.next_level, self.nodes.total(node) + 1)

    def finish_one(self) -> None:
        self.gather(self.unfinished.pop(), 0, 1)
        if len(self.unfinished) == 0:
            self.next_level = self.bounds.endless

    def admit(self, batch: Batch, at: int) -> None:
        new, state, key, g = len(self.nodes), batch.states[at], batch.keys[at], batch.costs[at]
        if not self.pruning.drops(key, g, 0, new):
            h = batch.estimates[at] if self.by_levels else self.bounds.fresh_estimate(state)
            self.add(new, batch.parents[at], state, key, g, h, 0, batch.action(at))

    def lowest_waiting(self) -> Any:
        """The lowest g + h on the agenda."""
        if self.nodes.waiting == 0:
            return self.bounds.endless
        queue = self.agenda.queue
        while not self.nodes.is_waiting(queue.peek()):
            queue.pop()
        return queue.lowest()

    def name_of(self, node: int) -> int:
        """What the node's successors hold as their parent."""
        return node

    def parent_key(self, node: int) -> Any:
        """A start has no parent, and gives a key that is as useless to return to."""
        raise NotImplementedError

    def announce(self, key: Key, count: int) -> None:
        """A successor is about to be added to the batch, if `count` is 1."""
        raise NotImplementedError


class LevelLoop(BatchLoop):
    """A* on one thread, by levels. It begins as the plain loop, and changes only once the search is large.

    From then on, nodes of equal g + h may be taken in another order, since a successor waits for its batch to fill.
    """

    def __init__(self, setup: Setup, *parts: Any):
        super().__init__(setup, *parts)
        self.few_nodes = FEW_NODES
        self.is_large = self.is_finishing = 0

    def expand(self, node: int) -> None:
        if not self.compiled and not self.is_large:  # This does the same, with less work for the interpreter.
            super().expand(node)
        else:
            self.expand_on_level(node)
        if len(self.nodes) > self.few_nodes:
            self.is_large = 1

    def expand_on_level(self, node: int) -> None:
        self.expanded += 1
        self.generated += self.gather(node, 1, 1 - self.is_large)
        if self.is_large:
            self.leave_unfinished(node)
        if len(self.batch) >= _BATCH or not self.is_large or self.lowest_waiting() >= self.next_level:
            self.admit_batch()
            if self.is_large and self.lowest_waiting() >= self.next_level:
                self.is_finishing = 1

    def admit_batch(self) -> None:
        batch = self.batch
        if self.compiled:
            for at in range(len(batch)):
                self.pruning.prefetch_rival(batch.keys[at])
        for at in range(len(batch)):
            self.admit(batch, at)
        batch.size = 0
        self.settle()

    def must_tidy(self) -> bool:
        return super().must_tidy() or self.is_finishing == 1

    def tidy(self) -> None:
        super().tidy()
        end = len(self.unfinished) - _SHARE
        while self.is_finishing and len(self.unfinished) > end and not self.pruning.crowded():
            self.finish_one()
            if len(self.unfinished) == 0:
                self.is_finishing = 0
            if len(self.batch) >= _BATCH or not self.is_finishing:
                self.admit_batch()

    def parent_key(self, node: int) -> Any:
        return self.nodes.keys[max(self.nodes.parents[node], 0)]

    def announce(self, key: Key, count: int) -> None:
        if self.compiled:  # The first key is always in the cache, so fetching it costs nothing.
            self.pruning.prefetch(select(count == 1, key, self.nodes.keys[0]))


def suits_batches(setup: Setup) -> bool:
    """Whether all that is wanted is one cheapest path, with no say in the order of the nodes, and no view of it."""
    has_plain_table = setup.prune == "paths" and setup.max_depth is None and not setup.has_fronts
    has_plain_order = setup.goal_test == "taken" and setup.ties is None
    return has_plain_table and has_plain_order and setup.record is None and not setup.every


def goes_by_levels(setup: Setup) -> bool:
    return setup.space.cheap_estimates and setup.space.even
