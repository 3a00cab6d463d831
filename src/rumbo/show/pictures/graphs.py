"""The graph of states, with the path through it."""

from collections.abc import Hashable, Iterator
from itertools import pairwise
from typing import Any

from rumbo.core.errors import ProblemError
from rumbo.paths.space.function_space import FunctionSpace
from rumbo.show import style
from rumbo.show.pictures import labels
from rumbo.show.pictures.diagram import Diagram
from rumbo.show.run import Run
from rumbo.show.words import counted, figure

_MOST_EDGES_A_NODE = 4  # on average; more make a hairball
_MOST_LABELS = 80
_MOST_PARALLEL = 3  # costs in one label
_MOST_STATES = 1_000  # twice as many take Graphviz eight times as long


class StateGraph:
    """The path's states, those that the search reached, then their neighbours, while there is room."""

    def __init__(self, run: Run, room: int):
        if run.problem is None:
            raise ProblemError("the graph is drawn from the problem: give a result that still has it")
        self.run, room = run, min(room, _MOST_STATES)
        self.states: dict[Hashable, Any] = {}
        self.costs: dict[tuple[Hashable, Hashable], Any] = {}  # of parallel edges, the cheapest
        self.trade_offs: dict[tuple[Hashable, Hashable], set[Any]] = {}  # with tuple costs, any may be taken
        self.beyond: set[Hashable] = set()
        path = (
            run.path
            if len(run.path) <= room
            else [*run.path[: (room + 1) // 2], *run.path[len(run.path) - room // 2 :]]
        )
        queue: list[Any] = []

        def admit(state: Any) -> bool:
            key = run.key(state)
            if key not in self.states and len(self.states) < room:
                self.states[key] = state
                queue.append(state)
            elif key not in self.states:
                self.beyond.add(key)
            return key in self.states

        for state in (*path, *run.problem.starts, *(run.problem.goals or ()), *run.path, *self._reached()):
            admit(state)
        moves = FunctionSpace(run.problem).edges
        for state in queue:
            for other, cost, _ in moves(state):
                if admit(other):
                    ends = run.key(state), run.key(other)
                    self.costs[ends] = min(cost, self.costs.get(ends, cost))
                    if isinstance(cost, tuple):
                        self.trade_offs.setdefault(ends, {self.costs[ends]}).add(cost)
        self.names = {key: f"s{at}" for at, key in enumerate(self.states)}
        self.on_path = set(pairwise(map(run.key, run.path)))
        joined = list(self._joined())
        self.edges = sorted(joined, key=lambda edge: not self.is_used(*edge))[: _MOST_EDGES_A_NODE * room]
        self.edges_left_out = len(joined) - len(self.edges)

    def _reached(self) -> Iterator[Any]:
        return (node.state for node in (self.run.timeline.joined if self.run.trace is not None else ()))

    def _joined(self) -> Iterator[tuple[Hashable, Hashable, bool]]:
        """Yield each edge's tail, its head, and whether it is two-way.

        Opposite edges of equal cost are drawn as one.
        """
        done = set()
        for (tail, head), cost in self.costs.items():
            if (head, tail) not in done:
                both = tail != head and self.costs.get((head, tail)) == cost
                done |= {(tail, head)} if both else set()
                yield tail, head, both

    def is_used(self, tail: Hashable, head: Hashable, both: bool) -> bool:
        return (tail, head) in self.on_path or (both and (head, tail) in self.on_path)

    def edge_name(self, tail: Hashable, head: Hashable) -> str:
        return f"{self.names[tail]}-{self.names[head]}"

    def diagram(self) -> Diagram:
        run = self.run
        if 2 * sum(both for _, _, both in self.edges) > len(self.edges):
            diagram = Diagram("neato", overlap="vpsc", sep="+10", outputorder="edgesfirst", start=1)
        else:
            diagram = Diagram(rankdir="LR", nodesep=0.2, ranksep=0.35)
        ends = {run.key(state): "goal" for state in [*(run.problem.goals or ()), *run.path[-1:]]}
        ends |= {run.key(state): "start" for state in run.problem.starts}
        solution = set(map(run.key, run.path))
        for key, name in self.names.items():
            look = style.NODES[run.statuses.get(key, "unseen")] | (
                style.NODES["solution"] if key in solution else {}
            )
            role = labels.text(ends[key], 9, style.FAINT) if key in ends else None
            words = labels.stacked(labels.state(run.name(self.states[key])), role, padding=0)
            diagram.node(name, label=words, id=name, **look)
        weighted = any(cost != 1 for cost in self.costs.values())
        length = 1.1 if len(self.states) < 20 else max(1.2, 0.7 * len(self.edges) / len(self.states))
        for tail, head, both in sorted(self.edges, key=lambda edge: self.is_used(*edge)):  # the path on top
            used = self.is_used(tail, head, both)
            priced = weighted and (used or len(self.edges) <= _MOST_LABELS)
            costs = sorted(self.trade_offs.get((tail, head), [self.costs[tail, head]]))
            listed = " or ".join(map(figure, costs[:_MOST_PARALLEL]))
            price = labels.text(listed + (" …" if len(costs) > _MOST_PARALLEL else ""), 10, style.FAINT)
            diagram.edge(
                self.names[tail],
                self.names[head],
                label=labels.stacked(price, padding=3) if priced else None,
                dir="none" if both else "forward",
                len=length,
                weight=5 if used else 1,
                id=self.edge_name(tail, head),
                **(style.EDGES["solution"] if used else {}),
            )
        return diagram

    def captioned(self) -> Diagram:
        diagram = self.diagram()
        used = {self.run.statuses.get(key, "unseen") for key in self.states if self.run.trace is not None}
        used |= {"solution"} if self.run.path else set()
        diagram.caption(self.run.title, self.notes(), {k: v for k, v in style.NODES.items() if k in used})
        return diagram

    def notes(self) -> list[str]:
        parts = []
        if self.beyond:
            parts.append(f"at least {counted(len(self.beyond), 'state')}")
        if self.edges_left_out:
            parts.append(f"{counted(self.edges_left_out, 'edge')} between those drawn")
        return [f"Left out: {', and '.join(parts)}."] if parts else []
