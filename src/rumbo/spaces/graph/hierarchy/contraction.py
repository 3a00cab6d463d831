"""Builds a Hierarchy in rounds.

No two of the nodes that a round removes are neighbours, so threads can share its work.
"""

from concurrent.futures import Executor, ThreadPoolExecutor
from itertools import pairwise
from queue import Empty, SimpleQueue
from typing import Any

import numpy as np

from rumbo.engine.engine import compiled_engine
from rumbo.engine.parts import Column
from rumbo.spaces.graph.hierarchy.hierarchy import Hierarchy
from rumbo.spaces.graph.hierarchy.remaining import Links, Remaining, Removed
from rumbo.spaces.graph.hierarchy.witness import Witnesses
from rumbo.spaces.graph.storage.arcs import Arcs
from rumbo.spaces.graph.storage.buffers import Numbers
from rumbo.spaces.graph.storage.vectors import first_of_groups, pack_vector, tail_vector

# Past any of these limits, the graph has no bottlenecks for a hierarchy to use, and building stops.
_MOST_GROWTH = 1.5  # the arcs that remain, as a multiple of the graph's arcs
_MOST_WORK_AN_ARC = 1000  # the arcs looked at in all rounds, for each arc of the graph
_MOST_IN_A_ROUND = 0.1  # the share of that work that one round may take
_MOST_PAIRS_A_NODE = 100_000

_MOST_IN_A_TASK = 2000  # A task has few candidates, so that Ctrl-C or a hopeless round is seen soon.
_LEAST_SAMPLE = 100  # candidates, from whose work that of a whole round is foreseen
_WORK_A_TASK = 20_000  # With less, handing a task to another thread takes longer than doing it.
_SHARE_LEFT = (
    0.3  # The nodes that remain are then numbered afresh, so that they lie close together in memory.
)
_FEW_NODES = 2000


class _Hopeless(Exception):
    pass


def contract(arcs: Arcs, threads: int) -> Hierarchy | None:
    try:
        with ThreadPoolExecutor(threads) as pool:
            return _Contraction(arcs, threads, pool).run()
    except _Hopeless:
        return None


class _Contraction:
    def __init__(self, arcs: Arcs, threads: int, pool: Executor):
        self.engine, self.threads, self.pool = compiled_engine(), threads, pool
        self.arcs = arcs
        self.removed = Removed(self.engine, arcs.sum_kind)
        self.most_arcs = _MOST_GROWTH * len(arcs.heads) + 10_000
        self.work_left = _MOST_WORK_AN_ARC * (len(arcs.heads) + 50_000)
        self.most_work_a_round = _MOST_IN_A_ROUND * self.work_left
        self.last_work = 0

    def run(self) -> Hierarchy:
        arcs, size = self.arcs, self.arcs.node_count
        tails, heads, links = (
            tail_vector(arcs.first),
            np.asarray(arcs.heads),
            Links(self.engine, arcs.sum_kind),
        )
        for column, vector in (
            (links.tails, tails),
            (links.heads, heads),
            (links.costs, arcs.costs),
            (links.ways, ~heads),
        ):
            _fill(column, vector)
        lots = np.random.default_rng(0).permutation(size)
        # Until a node is tried, the guess is that removing it adds half of the shortcuts that it could.
        guesses = np.bincount(heads, minlength=size) * np.maximum(np.diff(arcs.first) - 1, 0) // 2
        facts = np.array([np.arange(size), lots, np.zeros(size, int), np.minimum(guesses, 1 << 29)], np.int32)
        while facts.shape[1]:
            alive = self.stage(Remaining(self.engine, links, self.removed, facts))
            facts = np.ascontiguousarray(facts[:, alive])
        return self.hierarchy()

    def stage(self, remaining: Remaining) -> Any:
        """Remove most of the nodes, and return the others."""
        weave, size = self.engine.weave, len(remaining.nodes)
        choose, remove = weave(remaining.choose), weave(remaining.remove)
        idle: SimpleQueue[Any] = SimpleQueue()
        weave(remaining.load)()
        while len(remaining.alive) > (_SHARE_LEFT * size if size > _FEW_NODES else 0):
            if choose() > _MOST_PAIRS_A_NODE:
                raise _Hopeless
            _fill(remaining.shortcuts, self.shortcuts(remaining, idle))
            remove()
            self.work_left -= 10 * remaining.arc_count
            if self.work_left < 0 or remaining.arc_count > self.most_arcs:
                raise _Hopeless
        weave(remaining.unload)()
        return np.array(remaining.alive.view())

    def shortcuts(self, remaining: Remaining, idle: SimpleQueue[Any]) -> Any:
        """Those that the candidates call for, in an order that does not depend on the threads."""
        count = len(remaining.candidates)

        def try_out(span: tuple[int, int]) -> tuple[Any, int]:
            try:
                witnesses, run = idle.get_nowait()
            except Empty:
                witnesses = Witnesses(self.engine, remaining, self.arcs.is_even_enough)
                run = self.engine.weave(witnesses.try_out)
            work = run(*span, int(self.most_work_a_round * max(span[1] - span[0], _LEAST_SAMPLE) / count))
            if work < 0:
                raise _Hopeless
            found = np.array(witnesses.shortcuts.view())
            idle.put((witnesses, run))
            return found, work

        shared = min(2 * self.threads, self.last_work // _WORK_A_TASK) if self.threads > 1 else 1
        tasks = min(count, max(shared, 1 + count // _MOST_IN_A_TASK))
        cuts = [count * task // tasks for task in range(tasks + 1)]
        each = self.pool.map if tasks > 1 and self.threads > 1 else map
        found, work = zip(*each(try_out, pairwise(cuts)), strict=True)
        self.last_work = sum(work)
        self.work_left -= self.last_work
        return np.concatenate(found)

    def hierarchy(self) -> Hierarchy:
        removed, size = self.removed, self.arcs.node_count
        ranks = np.empty(size, np.int32)
        ranks[np.asarray(removed.nodes.view())] = np.arange(size)
        up, down = (
            Arcs(
                first_of_groups(np.asarray(links.tails.view()), size),
                pack_vector(ranks.take(np.asarray(links.heads.view())), "i4"),
                _packed(links.costs),
            )
            for links in (removed.up, removed.down)
        )
        return Hierarchy(
            pack_vector(ranks, "i4"),
            up,
            down,
            _packed(removed.up.ways),
            _packed(removed.down.ways),
            _packed(removed.halves),
        )


def _fill(column: Column, vector: Any) -> None:
    column.renew(len(vector))
    np.asarray(column.view())[:] = vector


def _packed(column: Column) -> Numbers:
    return pack_vector(np.asarray(column.view()), str(column.kind))
