"""Builds a Hierarchy in rounds.

No two of the nodes that a round removes are neighbours, so threads can share its work.
"""

from concurrent.futures import Executor, ThreadPoolExecutor
from dataclasses import dataclass
from itertools import pairwise
from queue import Empty, SimpleQueue
from typing import Any

import numpy as np

from rumbo.engine.engine import compiled_engine
from rumbo.spaces.graph.hierarchy.hierarchy import Hierarchy
from rumbo.spaces.graph.hierarchy.witness import Witnesses
from rumbo.spaces.graph.storage.arcs import Arcs, group_arcs
from rumbo.spaces.graph.storage.vectors import pack_vector

# Past any of these limits, the graph has no bottlenecks for a hierarchy to use, and building stops.
_MOST_GROWTH = 1.5  # the arcs that remain, as a multiple of the graph's arcs
_MOST_WORK_AN_ARC = 1000  # the arcs looked at in all rounds, for each arc of the graph
_MOST_IN_A_ROUND = 0.1  # the share of that work that one round may take
_MOST_PAIRS_A_NODE = 100_000

_MOST_IN_A_TASK = 500  # A task has few candidates, so that Ctrl-C or a hopeless round is seen soon.


class _Hopeless(Exception):
    pass


@dataclass
class _Links:
    """Arcs as parallel vectors."""

    tails: Any
    heads: Any
    costs: Any
    ways: Any

    def __getitem__(self, chosen: Any) -> "_Links":
        return _Links(*(vector.take(chosen) for vector in vars(self).values()))

    @staticmethod
    def joined(several: "list[_Links]") -> "_Links":
        return _Links(*map(np.concatenate, zip(*(vars(links).values() for links in several), strict=True)))

    def renumbered(self, numbers: Any) -> "_Links":
        return _Links(numbers.take(self.tails), numbers.take(self.heads), self.costs, self.ways)

    def cheapest(self) -> Any:
        """For each pair of ends, the index of its cheapest link. They are sorted by tail."""
        pairs = self.tails.astype(np.int64) << 32 | self.heads
        order = pairs.argsort(kind="stable")
        pairs = pairs.take(order)
        repeats = pairs[1:] == pairs[:-1]
        if not repeats.any():
            return order
        rivals = np.flatnonzero(np.append(repeats, False) | np.append(False, repeats))
        order[rivals] = order[rivals][np.lexsort((self.costs[order[rivals]], pairs[rivals]))]
        return order[np.append(True, ~repeats)]

    def degrees(self, size: int) -> tuple[Any, Any]:
        return np.bincount(self.heads, minlength=size), np.bincount(self.tails, minlength=size)

    def by_tail(self, size: int) -> tuple[Arcs, Any]:
        return _grouped(size, self.tails, self.heads, self.costs)

    def by_head(self, size: int) -> tuple[Arcs, Any]:
        return _grouped(size, self.heads, self.tails, self.costs)


def _grouped(size: int, tails: Any, heads: Any, costs: Any) -> tuple[Arcs, Any]:
    """The links as `Arcs`, and for each arc the index of its link."""
    places = pack_vector(np.arange(len(tails), dtype=np.int32), "i4")
    arcs = group_arcs(size, tails, heads, places, both_ways=False, engine=compiled_engine())
    order = np.asarray(arcs.costs)
    kind = "f8" if costs.dtype.kind == "f" else "i8"
    return Arcs(arcs.first, arcs.heads, pack_vector(costs.take(order), kind)), order


def contract(arcs: Arcs, threads: int, like: Hierarchy | None = None) -> Hierarchy | None:
    contraction = _Contraction(arcs, threads)
    with ThreadPoolExecutor(threads) as pool:
        try:
            while len(contraction.nodes):
                contraction.round(pool)
        except _Hopeless:
            return None
    return contraction.hierarchy()


class _Contraction:
    """The graph while its nodes are being removed.

    The nodes that remain are numbered afresh after each round, so that they lie close together in memory.
    """

    def __init__(self, arcs: Arcs, threads: int):
        tails, heads, size = np.asarray(arcs.tails()), np.asarray(arcs.heads), arcs.node_count
        links = _Links(tails, heads, np.asarray(arcs.costs).astype(arcs.sum_kind), ~heads)
        links = links[np.flatnonzero(tails != heads)]
        self.links = links[links.cheapest()]
        self.threads, self.size = threads, size
        self.rough = arcs.is_even_enough
        self.most_links = _MOST_GROWTH * len(heads) + 10_000
        self.work_left = _MOST_WORK_AN_ARC * (len(heads) + 50_000)
        self.most_work_a_round = _MOST_IN_A_ROUND * self.work_left
        self.nodes = np.arange(size, dtype=np.int32)  # the graph's own number for each node that remains
        self.levels = np.zeros(size, np.int64)  # how many removed nodes lie in a chain below each
        # The shortcuts that removing each node adds, when that was last tried. The first guess is half of the most.
        ins, outs = self.links.degrees(size)
        self.additions = ins * np.maximum(outs - 1, 0) // 2
        self.lots = np.random.default_rng(0).permutation(size)
        self.removed: list[Any] = []
        self.climbing: list[_Links] = []
        self.descending: list[_Links] = []
        self.halves: list[Any] = [np.zeros(0, np.int32)]
        self.shortcut_count = 0

    def round(self, pool: Executor) -> None:
        """Remove the nodes that are less important than all their neighbours."""
        links, size = self.links, len(self.nodes)
        ins, outs = links.degrees(size)
        candidates = self.least_important()
        if (ins * outs)[candidates].max() > _MOST_PAIRS_A_NODE:
            raise _Hopeless
        firsts, seconds = self.shortcuts(pool, candidates)
        middles = links.heads[firsts]
        # Trying the candidates has updated their importance. Only those that are still the least important go.
        added = np.bincount(middles, minlength=size)
        self.additions[candidates] = added[candidates]
        going = candidates & self.least_important()
        needed = going[middles]
        self.remove(going, firsts[needed], seconds[needed])
        self.work_left -= 10 * len(links.tails)
        if self.work_left < 0 or len(self.links.tails) > self.most_links:
            raise _Hopeless

    def least_important(self) -> Any:
        tails, heads = self.links.tails, self.links.heads
        importance = np.minimum(self.levels + self.additions, 1 << 30) << 32 | self.lots
        least = np.ones(len(self.nodes), bool)
        least[np.where(importance.take(tails) > importance.take(heads), tails, heads)] = False
        return least

    def shortcuts(self, pool: Executor, is_candidate: Any) -> tuple[Any, Any]:
        """The first and the second link of each shortcut that the candidates call for."""
        engine, size = compiled_engine(), len(self.nodes)
        (forward, _), (backward, order) = self.links.by_tail(size), self.links.by_head(size)
        candidates = np.flatnonzero(is_candidate)
        idle: SimpleQueue[Any] = SimpleQueue()

        def try_out(span: tuple[int, int]) -> tuple[Any, int]:
            try:
                witnesses, run = idle.get_nowait()
            except Empty:
                witnesses = Witnesses(
                    engine, forward, backward, candidates, is_candidate.view(np.uint8), self.rough
                )
                run = engine.weave(witnesses.try_out)
            work = run(*span)
            if work / max(span[1] - span[0], 100) * len(candidates) > self.most_work_a_round:
                raise _Hopeless
            found = np.array(witnesses.shortcuts.view())
            idle.put((witnesses, run))
            return found, work

        tasks = min(len(candidates), max(4 * self.threads, len(candidates) // _MOST_IN_A_TASK))
        cuts = [len(candidates) * task // tasks for task in range(tasks + 1)]
        found, work = zip(*pool.map(try_out, pairwise(cuts)), strict=True)
        self.work_left -= sum(work)
        pairs = np.concatenate(found)
        return order[pairs[::2]], pairs[1::2]

    def remove(self, going: Any, firsts: Any, seconds: Any) -> None:
        links, first, second = self.links, self.links[firsts], self.links[seconds]
        leaves, enters = going.take(links.tails), going.take(links.heads)
        climbing, descending = links[np.flatnonzero(leaves)], links[np.flatnonzero(enters)]
        np.maximum.at(self.levels, climbing.heads, self.levels[climbing.tails] + 1)
        np.maximum.at(self.levels, descending.tails, self.levels[descending.heads] + 1)
        self.removed.append(self.nodes[going])
        self.climbing.append(climbing.renumbered(self.nodes))
        self.descending.append(descending.renumbered(self.nodes))

        ways = np.arange(self.shortcut_count, self.shortcut_count + len(firsts), dtype=np.int32)
        self.shortcut_count += len(firsts)
        self.halves.append(np.column_stack([first.ways, second.ways]).ravel())
        shortcuts = _Links(first.tails, second.heads, first.costs + second.costs, ways)
        links = _Links.joined([links[np.flatnonzero(~(leaves | enters))], shortcuts])
        self.links = links[links.cheapest()].renumbered(np.cumsum(~going, dtype=np.int32) - 1)
        self.nodes, self.levels, self.additions, self.lots = (
            vector[~going] for vector in (self.nodes, self.levels, self.additions, self.lots)
        )

    def hierarchy(self) -> Hierarchy:
        ranks = np.empty(self.size, np.int32)
        ranks[np.concatenate(self.removed)] = np.arange(self.size)
        climbing, descending = (
            _Links.joined(part).renumbered(ranks) for part in (self.climbing, self.descending)
        )
        (up, up_order), (down, down_order) = climbing.by_tail(self.size), descending.by_head(self.size)
        return Hierarchy(
            pack_vector(ranks, "i4"),
            up,
            down,
            pack_vector(climbing.ways[up_order], "i4"),
            pack_vector(descending.ways[down_order], "i4"),
            pack_vector(np.concatenate(self.halves), "i4"),
        )
