"""As much of a problem's graph as there is room for, with its states numbered."""

import heapq
import math
import random
from collections.abc import Iterable
from itertools import islice
from time import perf_counter
from typing import Any

from rumbo.core.errors import ProblemError, brief
from rumbo.core.system.room import Allowance
from rumbo.engine.containers import unhashable
from rumbo.paths.space.base import Space

_MOST_MOVES = 1_000_000
_LONGEST_WALK = 1000
_SHARE_OF_MEMORY = 0.25  # studying the graph takes up to twice as much again


def edges_of(space: Space, state: Any) -> list[tuple[Any, Any, Any]]:
    space.expand(state)
    edges = list(islice(space.edges(state), _MOST_MOVES))
    if len(edges) == _MOST_MOVES:
        raise ProblemError(
            f"{brief(space.decode(state))} has {_MOST_MOVES:,} moves or more: too many to study"
        )
    return edges


class Survey:
    """Every edge here is one that the problem gave forwards, however its state came to be known."""

    def __init__(self, space: Space):
        self.space = space
        self.numbers: dict[Any, int] = {}
        self.states: list[Any] = []
        self.keys: list[Any] = []
        self.edges: list[tuple[tuple[int, Any], ...] | None] = []
        """(successor, cost), or None until the state is expanded."""
        self.expanded = 0
        self._room: float = math.inf
        self._deadline = math.inf
        self._memory = Allowance(_SHARE_OF_MEMORY)
        self.starts = self.add_all(space.starts())

    def __len__(self) -> int:
        return len(self.states)

    @property
    def whole(self) -> bool:
        return self.expanded == len(self.states)

    def allow(self, states: float | None, seconds: float | None, part: float = 1) -> None:
        """Limit the states and the seconds of the exploring that follows. It may take `part` of the usual memory."""
        self._memory = Allowance(_SHARE_OF_MEMORY * part)
        self._room = math.inf if states is None else len(self) + states
        self._deadline = math.inf if seconds is None else perf_counter() + seconds

    def has_room(self) -> bool:
        return (
            len(self.states) <= self._room and perf_counter() < self._deadline and not self._memory.is_spent()
        )

    def add(self, state: Any) -> int:
        key = self.space.key(state)
        try:
            number = self.numbers.setdefault(key, len(self.states))
        except TypeError:
            raise unhashable(key) from None
        if number == len(self.states):
            self.states.append(state)
            self.keys.append(key)
            self.edges.append(None)
        return number

    def add_all(self, states: Iterable[Any]) -> list[int]:
        return list(dict.fromkeys(map(self.add, states)))

    def expand(self, number: int) -> tuple[tuple[int, Any], ...]:
        edges = self.edges[number]
        if edges is None:
            found = edges_of(self.space, self.states[number])
            edges = self.edges[number] = tuple([(self.add(child), cost) for child, cost, _ in found])
            self.expanded += 1
        return edges

    def is_goal(self, number: int) -> bool:
        return self.space.is_goal(self.states[number], self.keys[number])

    def named(self, number: int) -> Any:
        """The state as the user knows it."""
        return self.space.decode(self.states[number])

    def spread(self, level: list[int], back: Space | None = None, depth: float = math.inf) -> list[list[int]]:
        """Go breadth first, against the edges if given `back`. Gives the levels that were completed."""
        seen, levels = set(level), []
        while level:
            levels.append(level)
            if len(levels) > depth:
                break
            level = []
            for number in levels[-1]:
                if not self.has_room():
                    return levels
                edges = self.expand(number)
                if back is not None:
                    edges = tuple((self.add(a), cost) for a, cost, _ in edges_of(back, self.states[number]))
                for other, _ in edges:
                    if other not in seen:
                        seen.add(other)
                        level.append(other)
        return levels

    def head_for_goal(self) -> int | None:
        """Go greedily by the heuristic, and give the first goal met."""
        seen = set(self.starts)
        waiting = [(0, -number) for number in self.starts]
        heapq.heapify(waiting)
        while waiting and self.has_room():
            number = -heapq.heappop(waiting)[1]
            if self.is_goal(number):
                return number
            for other, _ in self.expand(number):
                if other not in seen:
                    seen.add(other)
                    heapq.heappush(waiting, (self.space.estimate(self.states[other]), -other))
        return None

    def wander(self, origins: list[int], steps: int, chance: random.Random) -> None:
        """Take random walks, which reach deeper than breadth first can."""
        number = origins[0]
        for step in range(steps):
            if not self.has_room():
                return
            edges = self.expand(number) if step % _LONGEST_WALK else ()
            number = chance.choice(edges)[0] if edges else chance.choice(origins)

    def ways_to(self, goals: list[int]) -> dict[int, tuple[Any, int, int]]:
        """For each state with a known path to a goal, the cheapest one's cost, length and next state."""
        sources: list[list[tuple[int, Any]]] = [[] for _ in self.states]
        for number, edges in enumerate(self.edges):
            for other, cost in edges or ():
                sources[other].append((number, cost))
        ways: dict[int, tuple[Any, int, int]] = {}
        waiting = [(0, 0, goal, goal) for goal in sorted(goals)]
        while waiting:
            cost, steps, number, onward = heapq.heappop(waiting)
            if number not in ways:
                ways[number] = cost, steps, onward
                for source, step in sources[number]:
                    if source not in ways:
                        heapq.heappush(waiting, (cost + step, steps + 1, source, number))
        return ways
