"""The dearest way to a goal from the vertices that can reach a cycle, one strongly connected component at a time."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Any

from rumbo.core.status import EXHAUSTED, FOUND, RUNNING, Stats
from rumbo.core.types import Cost
from rumbo.engine.engine import INTERPRETED, NEVER, Engine
from rumbo.engine.job import Job
from rumbo.paths.depth_first.loop import BARREN, DepthFirstLoop
from rumbo.paths.longest.acyclic import NO_WAY, STOP, Peeling
from rumbo.paths.longest.region import Region, region_loop
from rumbo.paths.many.explored import Edge, Explored
from rumbo.paths.many.links import FIRST, SINK, SOURCE
from rumbo.paths.many.shortest_path_dag import finished
from rumbo.paths.space.base import indexable

Task = tuple[Region, int]  # and the vertex at which paths come into it


class Ways:
    """The dearest way to the sink from each vertex, as far as that is known."""

    def __init__(self, graph: Explored, peeling: Peeling):
        self.graph, self.peeling = graph, peeling
        self.peeled_values, self.choices = indexable(peeling.values), indexable(peeling.choices)
        self.unsettled = indexable(peeling.unsettled)
        # For the vertices that peeling has left over. A way may first go through a region, by its junctions.
        self.values: dict[int, Cost] = {SINK: 0}
        self.through: dict[int, tuple[Region, list[int]]] = {}
        self.exits: dict[int, Edge] = {}

    def value(self, vertex: int) -> Cost | None:
        if vertex < FIRST or self.unsettled[vertex]:
            return self.values.get(vertex)
        return None if self.choices[vertex] == NO_WAY else self.peeled_values[vertex]

    def choose_exit(self, vertex: int) -> Cost | None:
        """Note the best edge to a vertex whose value is known, and give what it is worth."""
        best = None
        for edge in self.graph.edges(vertex):
            rest = self.value(edge.head)
            if rest is not None and (best is None or edge.step + rest > best):
                best, self.exits[vertex] = edge.step + rest, edge
        return best

    def note(self, task: Task, path: list[int]) -> None:
        region, entry = task
        cost = region.cost_along(path)
        # A search that begins again in machine code first finds the shorter paths again.
        if entry not in self.values or cost > self.values[entry]:
            self.values[entry], self.through[entry] = cost, (region, path)

    def tasks(self) -> Iterator[Task | None]:
        """Yield the searches that are needed, each after those that it depends on, and None after other work.

        The answer to each must be noted before the next is asked for.
        """
        if not self.peeling.left_over:
            return
        graph, order, seen = self.graph, [], set[int]()
        tails: dict[int, list[int]] = {SOURCE: []}

        def beyond(tail: int) -> list[int]:
            heads = [edge.head for edge in graph.edges(tail) if self.unsettled[edge.head]]
            for head in heads:
                tails.setdefault(head, []).append(tail)
            return heads

        for vertex in finished(SOURCE, beyond, seen):
            order.append(vertex)
            yield None
        components, seen = [], set()
        for vertex in reversed(order):  # This is Kosaraju's algorithm.
            if vertex not in seen:
                components.append(list(finished(vertex, tails.__getitem__, seen)))
                yield None
        for component in reversed(components[1:]):  # The first is the source.
            yield from self._tasks_in(component, tails)

    def _tasks_in(self, component: list[int], tails: dict[int, list[int]]) -> Iterator[Task | None]:
        exits = {vertex: value for vertex in component if (value := self.choose_exit(vertex)) is not None}
        yield None
        if len(component) == 1 or not exits:
            self.values.update(exits)
            return
        ways: dict[int, dict[int, Edge]] = {vertex: {} for vertex in component}
        for tail, found in ways.items():
            for edge in self.graph.edges(tail):
                is_inside = edge.head in ways and edge.head != tail
                if is_inside and (edge.head not in found or edge.step > found[edge.head].step):
                    found[edge.head] = edge
            yield None
        entries = [vertex for vertex in component if any(tail not in ways for tail in tails[vertex])]
        region = Region(ways, entries, exits)
        for entry in entries:
            yield region, entry

    def best_path(self) -> list[Edge] | None:
        """The edges from the source to the sink."""
        if self.choose_exit(SOURCE) is None:
            return None
        path = [self.exits[SOURCE]]
        while (vertex := path[-1].head) != SINK:
            if not self.unsettled[vertex]:
                path.append(self._peeled_edge(vertex))
                continue
            if vertex in self.through:
                region, junctions = self.through[vertex]
                path += region.edges_along(junctions)
            path.append(self.exits[path[-1].head])
        return path

    def _peeled_edge(self, vertex: int) -> Edge:
        edge = self.choices[vertex]
        if edge == STOP:
            return Edge(SINK, 0, 0)
        return Edge(self.peeling.links.heads[edge], self.graph.steps[edge], 0)


@dataclass
class _Attempt:
    """The search of one region, in one engine."""

    engine: Engine
    region: Region | None = None
    loop: Any = None
    run: Callable[[int], int] | None = None


class RegionSearches(Job):
    """Does the tasks of `ways`. Going over to machine code repeats only the task in hand."""

    def __init__(self, ways: Ways, before: Stats, allowed: int):
        self.ways, self.tasks = ways, ways.tasks()
        self.task: Task | None = None
        self.done, self.allowed = (
            before,
            allowed,
        )  # the work before this task, and the expansions allowed in all
        self.other_steps = 0

    def begin(self, engine: Engine) -> None:
        self.attempt = _Attempt(engine)
        if self.task is not None:
            self._aim(self.task)

    def _aim(self, task: Task) -> None:
        attempt, (region, entry) = self.attempt, task
        if attempt.region is not region:
            engine = attempt.engine if region.kind else INTERPRETED
            attempt.region, attempt.loop = region, region_loop(region, engine)
            attempt.run = engine.sliced(attempt.loop.advance)
        loop: DepthFirstLoop = attempt.loop
        loop.new_round()
        loop.starts[0], loop.bounds.incumbent = region.numbers[entry], loop.bounds.endless
        loop.tested = loop.expanded = loop.generated = 0
        loop.allowed = min(NEVER, self.allowed - self.done.expanded)

    @property
    def steps(self) -> int:
        return self.other_steps + self.stats(0).generated

    def may_go_over(self) -> bool:
        return self.task is not None and self.task[0].kind is not None

    def advance(self, budget: int) -> int:
        if self.task is None:
            return self._find_task(budget)
        loop = self.attempt.loop
        signal: int = self.attempt.run(budget)
        if signal == FOUND:
            self.ways.note(self.task, loop.line.route().states[:-1])
            loop.bounds.beat(loop.line.last()[1])
            loop.stage = BARREN
        elif signal == EXHAUSTED:
            self.done, self.task = self.stats(0), None
        return RUNNING if signal in (FOUND, EXHAUSTED) else signal

    def _find_task(self, budget: int) -> int:
        for task in self.tasks:
            self.other_steps += 1
            if task is not None:
                self.task = task
                self._aim(task)
                return RUNNING
            if (budget := budget - 1) == 0:
                return RUNNING
        return EXHAUSTED

    def stats(self, seconds: float) -> Stats:
        done = self.done
        if self.task is None:
            return replace(done, seconds=done.seconds + seconds)
        loop = self.attempt.loop
        return replace(
            done,
            tested=done.tested + loop.tested,
            expanded=done.expanded + loop.expanded,
            generated=done.generated + loop.generated,
            seconds=done.seconds + seconds,
            compiled=done.compiled or loop.bounds.compiled,
        )
