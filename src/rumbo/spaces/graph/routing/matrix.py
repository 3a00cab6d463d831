"""The lowest costs from many nodes to many, with one sweep from each source.

Each target leaves notes of its distance at some nodes, and a source's sweep reads the notes that it passes. With no
hierarchy, a target's only note is at the target itself. In a hierarchy, there is one at every node that a climb
from the target reaches.
"""

import math
from array import array
from collections.abc import Iterator, Sequence
from queue import Empty, SimpleQueue
from typing import TYPE_CHECKING, Any

import numpy as np

from rumbo.core.errors import ProblemError
from rumbo.engine.engine import INTERPRETED, Engine, can_compile, compiled_engine, fastest_engine
from rumbo.engine.parts import Part
from rumbo.engine.policy import SECONDS_A_STEP, worth_compiling
from rumbo.spaces.graph.routing.batches import shared_out
from rumbo.spaces.graph.routing.frontier import ROOT, Frontier
from rumbo.spaces.graph.storage.arcs import Arcs, ArcTables, group_arcs
from rumbo.spaces.graph.storage.buffers import fastest, kept, zeros_like

if TYPE_CHECKING:
    from rumbo.spaces.graph.graph import Graph
    from rumbo.spaces.graph.hierarchy.hierarchy import Hierarchy

MAX_CELLS = 500_000_000
_NODES_A_CLIMB = 300  # a climb takes about as long as a sweep over so many nodes
_NODES_A_TASK = 100_000


def cost_matrix(graph: "Graph", sources: Sequence[int], targets: Sequence[int], workers: int | None) -> Any:
    rows, columns = len(sources), len(targets)
    if rows * columns > MAX_CELLS:
        raise ProblemError(f"a matrix of {rows:,} by {columns:,} is past the limit of {MAX_CELLS:,} cells")
    if not rows or not columns:
        return np.zeros((rows, columns))
    if graph.turns is None:
        return _plain_matrix(graph, sources, targets, workers)
    # A path begins at a node's first vertex, and may end at any.
    first = np.asarray(graph.expanded.nodes.first)  # type: ignore[attr-defined]
    begins, counts = first.take(targets), np.diff(first).take(targets)
    groups = np.cumsum(counts) - counts
    vertices = (begins - groups).repeat(counts) + np.arange(counts.sum())
    wide = _plain_matrix(graph.expanded, first.take(sources).tolist(), vertices.tolist(), workers)
    return np.minimum.reduceat(wide, groups, axis=1)


def _plain_matrix(graph: "Graph", sources: Sequence[int], targets: Sequence[int], workers: int | None) -> Any:
    rows, columns = len(sources), len(targets)
    plain_work = min(rows, columns) * len(graph)
    if graph.hierarchy and (rows + columns) * _NODES_A_CLIMB < plain_work and can_compile():
        return _by_climbing(graph.hierarchy, sources, targets, workers)
    compiles = graph.router.may_compile and (
        graph.router.engine.compiled or worth_compiling(plain_work * SECONDS_A_STEP)
    )
    engine = fastest_engine() if compiles else INTERPRETED
    if rows > columns:
        return _by_sweeping(engine, graph.reverse_arcs, targets, sources, workers).T
    return _by_sweeping(engine, graph.arcs, sources, targets, workers)


def _by_sweeping(
    engine: Engine, arcs: Arcs, sources: Sequence[int], targets: Sequence[int], workers: int | None
) -> Any:
    nodes, columns = array("i", targets), array("i", range(len(targets)))
    notes = group_arcs(arcs.node_count, nodes, columns, zeros_like(arcs.costs, len(nodes)), False, engine)
    return _filled(engine, arcs, None, notes, sources, len(targets), workers)


def _by_climbing(
    hierarchy: "Hierarchy", sources: Sequence[int], targets: Sequence[int], workers: int | None
) -> Any:
    engine, ranks, up, down = compiled_engine(), hierarchy.ranks, hierarchy.up, hierarchy.down
    writer = _Writer(engine, down, up)
    write = engine.weave(writer.write)
    for column, target in enumerate(targets):
        write(ranks[target], column)
    costs = kept(writer.costs, down.sum_kind)
    notes = group_arcs(len(ranks), writer.nodes.view(), writer.columns.view(), costs, False, engine)
    return _filled(engine, up, down, notes, [ranks[source] for source in sources], len(targets), workers)


def _filled(
    engine: Engine,
    arcs: Arcs,
    entering: Arcs | None,
    notes: Arcs,
    sources: Sequence[int],
    width: int,
    workers: int | None,
) -> Any:
    matrix, origins = np.full((len(sources), width), np.inf), array("i", sources)
    idle: SimpleQueue[Any] = SimpleQueue()
    share = max(1, _NODES_A_TASK // (arcs.node_count if entering is None else 10 * _NODES_A_CLIMB + width))

    def fill(row: int) -> None:
        try:
            run = idle.get_nowait()
        except Empty:
            run = fastest(engine, _Reader(engine, arcs, entering, notes, origins, matrix).fill)
        run(row, min(row + share, len(origins)))
        idle.put(run)

    shared_out(fill, range(0, len(origins), share), workers)
    return matrix


class _Sweep(Part):
    def __init__(self, engine: Engine, arcs: Arcs, entering: Arcs | None):
        self.frontier = Frontier.over(engine, arcs, rough=entering is None and arcs.is_even_enough)
        self.climbs = entering is not None
        self.entering = ArcTables(engine, entering or arcs)

    def settled(self, source: int) -> Iterator[int]:
        """Yield the nodes, nearest first. A rough heap can give one too soon, and it is then yielded again."""
        frontier, arcs = self.frontier, self.frontier.arcs
        frontier.clear()
        frontier.reach(source, 0, ROOT, 0)
        while frontier.agenda:
            node = frontier.take()
            if node < 0 or (self.climbs and frontier.is_undercut(node, self.entering)):
                continue
            yield node
            so_far = frontier.costs[node]
            for arc in arcs.leaving(node):
                cost = so_far + arcs.costs[arc]
                if cost < frontier.costs[arcs.heads[arc]]:
                    frontier.reach(arcs.heads[arc], cost, node, cost)


class _Writer(_Sweep):
    def __init__(self, engine: Engine, arcs: Arcs, entering: Arcs):
        super().__init__(engine, arcs, entering)
        self.nodes, self.columns, self.costs = (engine.column(kind) for kind in ("i4", "i4", arcs.sum_kind))

    def write(self, target: int, column: int) -> None:
        for node in self.settled(target):
            self.nodes.append(node)
            self.columns.append(column)
            self.costs.append(self.frontier.costs[node])


class _Reader(_Sweep):
    def __init__(
        self, engine: Engine, arcs: Arcs, entering: Arcs | None, notes: Arcs, sources: Any, matrix: Any
    ):
        super().__init__(engine, arcs, entering)
        self.notes = ArcTables(engine, notes)  # from a node to a column
        self.sources, self.cells = engine.table(sources), engine.table(matrix.reshape(-1))
        self.width = matrix.shape[1]

    def fill(self, start: int, end: int) -> None:
        for row in range(start, end):
            unreached, farthest = self.width, 0.0
            for node in self.settled(self.sources[row]):
                so_far = self.frontier.costs[node]
                for note in self.notes.leaving(node):
                    cell = row * self.width + self.notes.heads[note]
                    cost = float(so_far + self.notes.costs[note])
                    if not self.climbs:
                        unreached -= self.cells[cell] == math.inf
                        farthest = max(farthest, cost)
                    self.cells[cell] = min(self.cells[cell], cost)
                if unreached == 0 and self.is_final(so_far, farthest):
                    break

    def is_final(self, cost: Any, farthest: float) -> bool:
        """Whether no path from a node at this cost, or from one that waits, can cost less than `farthest`."""
        agenda = self.frontier.agenda
        return float(cost) >= farthest and (not agenda or float(agenda.lowest()) >= farthest)
