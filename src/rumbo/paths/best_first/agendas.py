"""The agendas. Each is a rule for which node comes next, and for which are kept."""

from typing import Any

from rumbo.core.types import Cost
from rumbo.engine.parts import Part
from rumbo.paths.best_first.nodes import NONE, Nodes
from rumbo.paths.best_first.ranking import Ranking
from rumbo.paths.run.setup import Setup


class Agenda(Part):
    """Holds the numbers of the nodes that wait to be taken. Each node added has a higher number than the last."""

    may_end = False  # `take` may give NONE while nodes still wait

    def add(self, node: int, g: Cost, h: Cost) -> None:
        raise NotImplementedError

    def settle(self) -> None:
        """All of one node's successors, or all the starts, have been added."""

    def take(self) -> int:
        """The next node. It may since have stopped waiting. Only called while some node waits."""
        raise NotImplementedError

    def upcoming(self, ahead: int) -> int:
        """Guess a node that will be taken soon, for prefetching. Only called if more than `ahead` wait."""
        return 0

    def place(self, node: int) -> tuple[Any, Any]:
        """For the trace: the value of the node just added, and what to sort it by."""
        return None, None

    def clear(self) -> None:
        """Forget every node. Only an agenda whose loop is kept between queries needs this."""
        raise NotImplementedError


class Queue(Agenda):
    """Successors go to the back. Nodes are numbered as they come, so a counter is all it takes."""

    def __init__(self) -> None:
        self.next = 0

    def add(self, node: int, g: Cost, h: Cost) -> None:
        pass

    def take(self) -> int:
        self.next += 1
        return self.next - 1

    def upcoming(self, ahead: int) -> int:
        return self.next + ahead

    def place(self, node: int) -> tuple[Any, Any]:
        return None, node


class Ranked(Agenda):
    """The lowest value goes first."""

    def __init__(self, setup: Setup, ranking: Ranking):
        self.ranking = ranking
        self.queue = ranking.queue(setup.engine)
        self.tracing = setup.record is not None
        self.latest: Any = None

    def add(self, node: int, g: Cost, h: Cost) -> None:
        value = self.ranking.value(node, g, h)
        tie = self.ranking.tie(node, g, value)
        self.push(value, tie, node)
        if self.tracing:
            self.latest = value, tie, -node

    def push(self, value: Any, tie: Any, node: int) -> None:
        self.queue.push(value, tie, node)

    def settle(self) -> None:
        self.ranking.settle()

    def take(self) -> int:
        return self.queue.pop()

    def upcoming(self, ahead: int) -> int:
        return self.queue.peek() if len(self.queue) else 0

    def place(self, node: int) -> tuple[Any, Any]:
        return self.latest[0], self.latest

    def clear(self) -> None:
        self.queue.clear()


class Stack(Agenda):
    """Successors go to the front: the first one first, or in the order of `ranked`."""

    def __init__(self, setup: Setup, nodes: Nodes, ranked: Ranked | None):
        self.nodes = nodes
        self.ordered = ranked is not None
        self.ranked: Any = ranked
        # Without a table of reached states, nothing refers to the nodes of a finished subtree.
        self.reclaims = setup.prune != "paths"
        self.stack = setup.engine.column("i4")
        self.ends = setup.engine.column("i4")  # for each stacked node, where its siblings' numbers end
        self.batch = 0  # how many siblings have been added since the last `settle`
        self.batches = 0

    def add(self, node: int, g: Cost, h: Cost) -> None:
        self.batch += 1
        self.stack.append(node)
        if self.ordered:
            self.ranked.add(node, g, h)

    def settle(self) -> None:
        for at in range(self.batch):
            following = self.ranked.take() if self.ordered else len(self.nodes) - self.batch + at
            self.stack[len(self.stack) - 1 - at] = following
            if self.reclaims:
                self.ends.append(len(self.nodes))
        self.batch = 0
        self.batches += 1

    def take(self) -> int:
        if self.reclaims:
            self.nodes.forget_from(self.ends.pop())
        return self.stack.pop()

    def place(self, node: int) -> tuple[Any, Any]:
        value, rank = self.ranked.place(node) if self.ordered else (None, node)
        return value, (-self.batches, rank)


class Beam(Ranked):
    """Only the `width` best stay. They are kept sorted, the best at `first`."""

    def __init__(self, setup: Setup, nodes: Nodes, ranking: Ranking, width: int):
        super().__init__(setup, ranking)
        nodes.has_marks = True
        self.nodes, self.width = nodes, width
        self.values = setup.engine.column(ranking.value_kind)
        self.ties = setup.engine.column(ranking.tie_kind or "i1")
        self.kept = setup.engine.column("i4")
        self.first = 0

    def push(self, value: Any, tie: Any, node: int) -> None:
        low, high = self.first, len(self.kept)
        while low < high:
            middle = low + high >> 1
            other = self.values[middle]
            if other < value or (other == value and self.ties[middle] < tie):
                low = middle + 1
            else:
                high = middle
        self.values.insert(low, value)
        self.ties.insert(low, tie)
        self.kept.insert(low, node)

    def settle(self) -> None:
        self.ranking.settle()
        while self.nodes.waiting > self.width:
            self.values.pop()
            self.ties.pop()
            self.nodes.discard(self.kept.pop())

    def take(self) -> int:
        self.first += 1
        return self.kept[self.first - 1]


class Layers(Ranked):
    """Level by level: when one is done, the `width` best of its successors make the next."""

    def __init__(self, setup: Setup, nodes: Nodes, ranking: Ranking, width: int):
        super().__init__(setup, ranking)
        nodes.has_marks = True
        self.nodes, self.width = nodes, width
        self.level = setup.engine.column("i4")
        self.next = self.levels = 0

    def take(self) -> int:
        if self.next == len(self.level):
            self.level.clear()
            self.next = 0
            self.levels += 1
            self.fill_level()
        self.next += 1
        return self.level[self.next - 1]

    def fill_level(self) -> None:
        while len(self.queue):
            node = self.queue.pop()
            if len(self.level) == self.width:
                self.nodes.discard(node)
            elif self.nodes.is_waiting(node):
                self.level.append(node)

    def place(self, node: int) -> tuple[Any, Any]:
        return self.latest[0], (self.levels, self.latest)


class Focal(Ranked):
    """Of the nodes whose g + h is within `factor` of the lowest, the one with the lowest h goes first."""

    def __init__(self, setup: Setup, nodes: Nodes, factor: float):
        super().__init__(setup, Ranking(setup, nodes, "f"))
        nodes.has_marks = True
        setup.space.prepare_for_floats()
        self.nodes, self.factor = nodes, factor
        self.outer = setup.engine.piles(self.ranking.value_kind, None)  # not yet within the factor
        self.near = Ranking(setup, nodes, "h")
        self.focus = setup.engine.heap(self.near.value_kind, self.near.tie_kind)
        self.floor = -setup.engine.infinity(self.ranking.value_kind)  # the best lower bound so far

    def push(self, value: Any, tie: Any, node: int) -> None:
        self.queue.push(value, tie, node)
        self.outer.push(value, 0, node)

    def take(self) -> int:
        while not self.nodes.is_waiting(self.queue.peek()):
            self.queue.pop()
        self.floor = max(self.floor, self.queue.lowest())
        while len(self.outer) and self.outer.lowest() <= max(self.floor, self.factor * self.floor):
            node = self.outer.pop()
            h = self.nodes.estimate(node)
            self.focus.push(h, self.near.tie(node, self.nodes.costs[node], h), node)
        return self.focus.pop()


class GoalsFirst(Agenda):
    """For goal_test="generated": a node is tested when it is added, and a goal is taken before all others."""

    def __init__(self, setup: Setup, nodes: Nodes, inner: Agenda):
        self.space, self.nodes, self.inner = setup.space, nodes, inner
        self.may_end = inner.may_end
        nodes.has_marks = True
        self.goals = setup.engine.column("i4")
        self.next = 0

    def add(self, node: int, g: Cost, h: Cost) -> None:
        self.inner.add(node, g, h)
        if self.space.is_goal(self.nodes.states[node], self.nodes.keys[node]):
            self.goals.append(node)

    def settle(self) -> None:
        if self.next == len(self.goals):
            self.inner.settle()

    def take(self) -> int:
        if self.next == len(self.goals):
            return self.inner.take()
        self.next += 1
        return self.goals[self.next - 1]

    def place(self, node: int) -> tuple[Any, Any]:
        return self.inner.place(node)


class Borrowed(Agenda):
    """An agenda of the user's own, which deals in `Node`s."""

    may_end = True

    def __init__(self, setup: Setup, nodes: Nodes, own: Any):
        self.nodes, self.own = nodes, own
        self.views = setup.views.nodes
        self.batch: list[Any] = []
        self.sized = hasattr(own, "__len__")

    def add(self, node: int, g: Cost, h: Cost) -> None:
        self.batch.append(self.views[node])

    def settle(self) -> None:
        batch, self.batch = self.batch, []
        self.own.add(batch)

    def take(self) -> int:
        node = None if self.sized and len(self.own) == 0 else self.own.take()
        if node is None:
            self.nodes.discarded = 1
            return NONE
        return node.number
