"""The vertices into which turns split a graph's nodes, and the one way in which they are split."""

from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from rumbo.core.pickles import pickled_in
from rumbo.spaces.graph.storage.arcs import Arcs
from rumbo.spaces.graph.storage.buffers import Numbers
from rumbo.spaces.graph.storage.edges import check_size
from rumbo.spaces.graph.storage.vectors import (
    cost_vector,
    first_of_groups,
    pack_cost_vector,
    pack_vector,
    tail_vector,
)

Memory = Hashable
"""What a traveller must remember of the way so far. None is nothing."""
Step = Callable[[Any, int], tuple[Memory, Any] | None]
"""From a memory and the next arc to the memory after that arc and the turn's cost; or to None for a ban."""


@pickled_in("rumbo.stored")
@dataclass(frozen=True, eq=False, repr=False)
class Turns:
    """A vertex is a node together with what matters about the way there. A move leads from vertex to vertex.

    The vertices of a node have consecutive numbers. A path begins at the first of them, where every turn is free,
    and may end at any. The moves that leave vertex v are those from `first[v]` up to `first[v + 1]`.
    """

    owners: Numbers
    """The node of each vertex."""
    first: Numbers
    heads: Numbers
    arcs: Numbers
    """The graph's arc that each move follows."""
    penalties: Numbers
    """What each move costs beyond its arc."""

    @staticmethod
    def free(arcs: Arcs) -> "Turns":
        """One vertex for each node."""
        owners, moves = np.arange(arcs.node_count), np.arange(len(arcs.heads))
        return Turns(
            pack_vector(owners, "i4"),
            arcs.first,
            arcs.heads,
            pack_vector(moves, "i4"),
            pack_vector(0 * moves, "i4"),
        )

    def priced(self, costs: Numbers) -> Arcs:
        """The moves, given the costs of the graph's arcs."""
        totals = cost_vector(costs).take(self.arcs) + cost_vector(self.penalties)
        return Arcs(self.first, self.heads, pack_cost_vector(totals))

    def keeping(self, is_kept: Any) -> "Turns":
        """The same turns, for a graph that has only those of its arcs for which `is_kept` is true."""
        arcs = np.asarray(self.arcs)
        moves = np.flatnonzero(is_kept[arcs])
        return Turns(
            self.owners,
            first_of_groups(tail_vector(self.first)[moves], len(self.owners)),
            pack_vector(np.asarray(self.heads)[moves], "i4"),
            pack_vector((np.cumsum(is_kept) - 1)[arcs[moves]], "i4"),
            pack_cost_vector(cost_vector(self.penalties)[moves]),
        )

    def split(self, entering: Mapping[int, Memory], step: Step) -> "Turns":
        """These turns under one more rule. A vertex gets a copy for each memory with which it can be reached.

        `entering` has the memory after an arc, for a traveller who remembered nothing before it.
        """
        if not entering:
            return self
        first, old_heads, arcs, count = self.first, self.heads, self.arcs, len(self.owners)
        copies: list[tuple[int, Memory]] = []
        numbers: dict[tuple[int, Memory], int] = {}

        def vertex_for(vertex: int, memory: Memory) -> int:
            if memory is None:
                return vertex
            key = vertex, memory
            number = numbers.get(key)
            if number is None:
                number = numbers[key] = count + len(copies)
                copies.append(key)
            return number

        heads = np.array(old_heads)
        redirected = np.flatnonzero(np.isin(arcs, list(entering))).tolist()
        heads[redirected] = [vertex_for(old_heads[move], entering[arcs[move]]) for move in redirected]
        new_tails, new_heads, copied_moves, new_penalties = [], [], [], []
        for copy, (vertex, memory) in enumerate(copies, count):  # The list grows as it is read.
            for move in range(first[vertex], first[vertex + 1]):
                if (outcome := step(memory, arcs[move])) is not None:
                    new_tails.append(copy)
                    new_heads.append(vertex_for(old_heads[move], outcome[0]))
                    copied_moves.append(move)
                    new_penalties.append(outcome[1])
        check_size(count + len(copies), len(heads) + len(new_heads))

        moves = _joined(np.arange(len(heads)), copied_moves)
        added = cost_vector([0, *new_penalties])
        added = np.concatenate([added[:1].repeat(len(heads)), added[1:]])
        return _in_order(
            np.asarray(self.owners)[_joined(np.arange(count), [vertex for vertex, _ in copies])],
            _joined(tail_vector(first), new_tails),
            _joined(heads, new_heads),
            np.asarray(arcs)[moves],
            cost_vector(self.penalties)[moves] + added,
        )


def _joined(vector: Any, more: list[int]) -> Any:
    return np.concatenate([vector, np.array(more, np.int32)])


def _in_order(owners: Any, tails: Any, heads: Any, arcs: Any, penalties: Any) -> Turns:
    """Number the vertices node by node, and group the moves by the vertex that they leave."""
    vertices = owners.argsort(kind="stable")
    numbers = np.empty_like(vertices)
    numbers[vertices] = np.arange(len(vertices))
    tails = numbers[tails]
    moves = tails.argsort(kind="stable")
    return Turns(
        pack_vector(owners[vertices], "i4"),
        first_of_groups(tails, len(owners)),
        pack_vector(numbers[heads[moves]], "i4"),
        pack_vector(arcs[moves], "i4"),
        pack_cost_vector(penalties[moves]),
    )
