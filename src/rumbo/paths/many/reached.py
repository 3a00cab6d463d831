"""The states that `distances` has taken, read from the loop's own columns.

Compiled, a node takes a tenth of the memory that it takes as Python's objects. So counting and listing make no
table of such objects, and looking up makes one only if there is room.
"""

import heapq
import weakref
from array import array
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import chain, compress, islice
from threading import Lock
from typing import Any

from rumbo.core.system.collector import collector_paused
from rumbo.core.system.room import Allowance, has_room
from rumbo.core.totals import as_given
from rumbo.core.types import Cost, Key, State
from rumbo.paths.best_first.nodes import NONE, TAKEN
from rumbo.paths.run.procedure import Procedure
from rumbo.paths.space.base import Space, gathered

_CHUNK = 20_000  # nodes that are Python's objects at once
_ENTRY_BYTES, _SORTING_BYTES = 400, 100
_SHARE_OF_MEMORY = 0.6
_MOST_SCANS = 16  # Looking through the packed states so many times takes less time than decoding them once.


class Reached:
    def __init__(self, procedure: Procedure, key: Callable[[Any], Any] | None, any_final: bool = True):
        self.nodes, self.tested, self.key = procedure.loop.nodes, procedure.loop.tested, key
        self._reader = procedure.loop.space.reader()
        self._open: Callable[[], Space | None] = lambda: None
        self._scans_left = _MOST_SCANS if any_final else 0
        # Under max_depth, a state is taken again when a dearer path to it has fewer steps.
        self.repeats = procedure.setup.max_depth is not None and self.nodes.has_marks
        self.repeats |= procedure.setup.has_fronts
        self.any_final = any_final
        self.outward = procedure.setup.problem.outward
        self.repeats |= self.outward is not None
        self.repeats |= procedure.loop.space.decodes_alike
        self.known: dict[Any, Cost] = {}
        """The table of costs, once there is one, if its keys are the states themselves."""

    def open_space(self) -> Space:
        """Readings that overlap share one, since a compiled space takes much address space while it is open."""
        space = self._open() or self._reader()
        self._open = weakref.ref(space)
        return space

    def key_of(self, state: State) -> Key:
        return state if self.key is None else self.key(state)

    def _told(self, states: list[Any]) -> list[Any]:
        return states if self.outward is None else list(map(self.outward, states))

    @cached_property
    def count(self) -> int:
        return sum(map(len, self._chunks())) if self.repeats else self.taken

    @cached_property
    def taken(self) -> int:
        if not self.any_final:
            return 0
        if not self.nodes.has_marks:
            return self.tested
        marks = self.nodes.marks
        return sum(marks[first : first + _CHUNK].count(TAKEN) for first in range(0, len(marks), _CHUNK))

    def states(self) -> Iterator[Any]:
        """Each state once, the nearest first."""
        if self.known:
            return iter(self.known)
        space = self.open_space()
        return chain.from_iterable(self._states_of(space, chunk) for chunk in self._chunks())

    def costs(self) -> Iterator[Cost]:
        if self.known:
            return iter(self.known.values())
        space = self.open_space()
        return chain.from_iterable(self._costs_of(space, chunk) for chunk in self._chunks())

    def cost(self, state: State) -> Cost:
        node = self._scanned(state)
        if node == NONE and self.table is not None:
            return self.table[self.key_of(state)]
        return self._costs_of(self.open_space(), [self.node(state) if node == NONE else node])[0]

    def path(self, state: State) -> list[Any]:
        space, node = self.open_space(), self._scanned(state)
        return self._told(space.narrate(self.nodes.route(self.node(state) if node == NONE else node)).states)

    def node(self, state: State) -> int:
        key = self.key_of(state)
        return self._slots.find(key) if self._node_table is None else self._node_table[key]

    def _scanned(self, state: State) -> int:
        """A few states are found sooner as they are packed than by decoding all of them. NONE proves nothing."""
        if self._scans_left <= 0 or self.repeats or vars(self).get("table"):
            return NONE
        self._scans_left -= 1
        nodes = self.nodes
        for node in self.open_space().places_of(state, nodes.states):
            if nodes.marks[node] == TAKEN if nodes.has_marks else node < self.tested:
                return node
        return NONE

    def _states_of(self, space: Space, chunk: Sequence[int]) -> list[Any]:
        with collector_paused():
            return self._told(space.decode_all(self.nodes.states, chunk))

    def _keys_of(self, space: Space, chunk: Sequence[int]) -> Iterable[Key]:
        states = self._states_of(space, chunk)
        return states if self.key is None else map(self.key, states)

    def _costs_of(self, space: Space, chunk: Sequence[int]) -> list[Cost]:
        costs = gathered(self.nodes.costs, chunk)
        for at, node in enumerate(chunk):  # A start costs the integer 0, also where steps are floats.
            if costs[at] != 0:
                break
            if self.nodes.parents[node] == NONE:
                costs[at] = 0
        if isinstance(self.nodes.costs, list) or not costs or costs[0] == 0:
            costs = list(map(space.decode_cost, costs))
            return list(map(tuple, costs)) if costs and isinstance(costs[0], tuple) else costs
        # Compiled costs are all of one class, and a chunk has few different ones.
        decoded = {cost: as_given(space.decode_cost(cost)) for cost in set(costs)}
        return list(map(decoded.__getitem__, costs))

    def _chunks(self) -> Iterator[Sequence[int]]:
        """The nodes, one for each state, the nearest first."""
        if not self.repeats:
            return self._all_chunks()
        space = self.open_space()
        return (
            [
                node
                for node, state in zip(chunk, self._states_of(space, chunk), strict=True)
                if self.node(state) == node
            ]
            for chunk in self._all_chunks()
        )

    def _all_chunks(self) -> Iterator[Sequence[int]]:
        if len(self._sorted_runs) == 1:
            [run] = self._sorted_runs
            return (run[first : first + _CHUNK] for first in range(0, len(run), _CHUNK))
        merged = self.nearest_first()
        return iter(lambda: list(islice(merged, _CHUNK)), [])

    def nearest_first(self) -> Iterator[int]:
        return heapq.merge(*self._sorted_runs, key=self.nodes.costs.__getitem__)

    @cached_property
    def table(self) -> dict[Key, Cost] | None:
        """The costs by key; or None if there is no room for them."""
        table = self._table_of(self._costs_of)
        if table is not None and self.key is None:
            self.known = table
        return table

    @cached_property
    def _node_table(self) -> dict[Key, int] | None:
        if self.table is None:
            return None
        if self.repeats:
            return self._table_of(lambda _, chunk: chunk)
        with suppress(MemoryError):
            return dict(zip(self.table, chain.from_iterable(self._all_chunks()), strict=True))
        return None

    def _table_of(self, values_of: Callable[[Space, Sequence[int]], Sequence[Any]]) -> dict[Key, Any] | None:
        if not has_room(self.taken * _ENTRY_BYTES):
            return None
        table: dict[Key, Any] = {}
        space, allowance = self.open_space(), Allowance(_SHARE_OF_MEMORY)
        with suppress(MemoryError), collector_paused():
            for chunk in self._all_chunks():
                pairs = zip(self._keys_of(space, chunk), values_of(space, chunk), strict=True)
                if self.repeats:
                    for key, value in pairs:
                        table.setdefault(key, value)
                else:
                    table.update(pairs)
                if allowance.is_spent():
                    return None
            return table
        return None

    @cached_property
    def _slots(self) -> "_Slots":
        return _Slots(self)

    @cached_property
    def _sorted_runs(self) -> list[Sequence[int]]:
        """The nodes that were taken, by cost. There are several runs if there is no room to sort all at once."""
        nodes = self.nodes
        if not self.any_final:
            return [range(0)]
        if not nodes.has_marks:  # breadth first, so the nodes were taken in the order of their numbers
            return [range(self.tested)]
        count, runs = len(nodes.marks), list[Sequence[int]]()
        size = max(count, 1) if has_room(count * _SORTING_BYTES) else _CHUNK
        for first in range(0, count, size):
            marks, costs = nodes.marks[first : first + size], nodes.costs[first : first + size]
            taken = sorted(compress(range(len(marks)), map(TAKEN.__eq__, marks)), key=costs.__getitem__)
            runs.append(array("i", map(first.__add__, taken) if first else taken))
        return runs


class _Slots:
    """A hash table that holds only the numbers of nodes. It is filled, nearest first, as far as each query needs."""

    def __init__(self, reached: Reached):
        self.nodes, self.key, self.space = reached.nodes, reached.key_of, reached.open_space()
        self.outward = reached.outward
        self.slots = array("i", [NONE]) * (2 * reached.taken + 1)
        self.order = reached.nearest_first()
        self.pending = next(self.order, NONE)  # it is given up only once it is stored, in case of Ctrl-C
        self.lock = Lock()

    def find(self, key: Key) -> int:
        with self.lock:
            for slot in self._probes(key):
                if self.slots[slot] == NONE:
                    break
                if self._key_of(self.slots[slot]) == key:
                    return self.slots[slot]
            while (node := self.pending) != NONE:
                own = self._key_of(node)
                self.slots[next(slot for slot in self._probes(own) if self.slots[slot] == NONE)] = node
                self.pending = next(self.order, NONE)
                if own == key:
                    return node
        raise KeyError(key)

    def _probes(self, key: Key) -> Iterator[int]:
        slot = hash((key,))  # which scatters integers, whose own hashes come in runs
        while True:
            yield slot % len(self.slots)
            slot += 1

    def _key_of(self, node: int) -> Any:
        state = self.space.decode(self.nodes.states[node])
        return self.key(state if self.outward is None else self.outward(state))
