"""A trace indexed by node: the steps at which each one joined the agenda, was taken and was dropped."""

from bisect import bisect_left, insort
from collections.abc import Callable, Iterator
from functools import cached_property
from operator import attrgetter

from rumbo.paths.node import Node
from rumbo.paths.trace import Step, Trace


class Timeline:
    def __init__(self, trace: Trace):
        self.steps: list[Step] = list(trace)
        self.ranks = trace.record.ranks
        self.joined: dict[Node, int] = {}  # the first step at which it stands in the agenda
        self.taken: dict[Node, int] = {}
        self.dropped: dict[Node, int] = {}  # A node that never joined the agenda is only in this one.
        for at, step in enumerate(self.steps):
            for node in step.entered:
                self.joined.setdefault(node, at)
            self.joined.setdefault(step.node, at)
            self.taken[step.node] = at
            for node in step.added:
                self.joined.setdefault(node, at + 1)
            for node in step.dropped:
                self.dropped[node] = at

    @cached_property
    def nodes(self) -> list[Node]:
        """All the nodes, refused ones too, with each parent before its children."""
        steps = self.steps
        return list(dict.fromkeys(n for s in steps for n in (*s.entered, s.node, *s.added, *s.dropped)))

    @cached_property
    def refused(self) -> int:
        """How many successors never joined the agenda."""
        return sum(node not in self.joined for node in self.dropped)

    @cached_property
    def from_goal(self) -> set[Node]:
        """In a search from both ends, the nodes of the side that began at the goal. Otherwise it is empty."""
        starts = self.steps[0].entered if self.steps else []
        # Each side numbers its nodes from 0, so this also finds a side that never had a turn.
        restart = next((at for at, node in enumerate(starts) if at and node.number == 0), len(starts))
        found = set(starts[restart:])
        for step in self.steps:
            if step.backward:
                found.update([step.node, *step.added, *step.dropped])
        return found

    @cached_property
    def informed(self) -> bool:
        return any(node.h for node in self.joined)

    @cached_property
    def valued(self) -> bool:
        """Whether a value orders the agenda."""
        return any(node.value is not None for node in self.ranks)

    @cached_property
    def ordered_by(self) -> str | None:
        """Which of "f", "g" and "h" orders the agenda, if any does."""
        nodes = [node for node in self.ranks if node.value is not None and node.h is not None]
        parts: dict[str, Callable[[Node], object]] = {"f": f_of, "g": attrgetter("g"), "h": attrgetter("h")}
        return next((name for name, part in parts.items() if all(n.value == part(n) for n in nodes)), None)

    @property
    def own_values(self) -> bool:
        return self.ordered_by is None

    @cached_property
    def in_order(self) -> list[Node]:
        """Every node that ever waited, in one order that agrees with the agenda at every step."""
        ranked = sorted((node for node in self.joined if node in self.ranks), key=self.ranks.__getitem__)
        others = (node for node in self.joined if node not in self.ranks)
        return ranked + sorted(others, key=lambda node: self.taken.get(node, len(self.steps)))

    def agendas(self, most: int) -> Iterator[tuple[list[Node], int]]:
        """Yield for each step the front of its agenda, and how many more wait.

        This is quicker than `Step.agenda`, which sorts the whole agenda at every step.
        """
        nodes = self.in_order
        places = {node: place for place, node in enumerate(nodes)}
        waiting: list[int] = []

        def withdraw(node: Node) -> None:
            at = bisect_left(waiting, places.get(node, -1))
            if at < len(waiting) and nodes[waiting[at]] is node:
                del waiting[at]

        for step in self.steps:
            for node in step.entered:
                insort(waiting, places[node])
            withdraw(step.node)
            front = [step.node, *(nodes[place] for place in waiting[: most - 1])]
            yield front, len(waiting) + 1 - len(front)
            for node in step.added:
                insort(waiting, places[node])
            for node in step.dropped:
                withdraw(node)

    def status(self, node: Node) -> str:
        """The node's status at the end of the search: "open", "partly" expanded, "closed" or "pruned"."""
        if node in self.taken:
            step = self.steps[self.taken[node]]
            return "partly" if step.expanded and not step.finished else "closed"
        return "pruned" if node in self.dropped else "open"


def f_of(node: Node) -> object:
    """g + h, or None for a node that was dropped before it was estimated."""
    if not node.h:
        return None if node.h is None else node.g
    try:
        return node.g + node.h
    except TypeError:  # a Decimal and a float, which a greedy search never adds
        return float(node.g) + float(node.h)
