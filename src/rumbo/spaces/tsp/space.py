"""A tour as the loops see it: a path from home that grows by one city at a time."""

import math
from array import array
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

from rumbo.core.numbers import ROUNDING
from rumbo.core.pickles import pickled_in
from rumbo.core.types import Cost, Key, State
from rumbo.engine.bits import popcount, select
from rumbo.engine.engine import Engine
from rumbo.engine.parts import Fixed, Part
from rumbo.paths.space.base import Route, Space
from rumbo.spaces.tsp.bound import TreeBound
from rumbo.spaces.tsp.cities import Cities
from rumbo.spaces.tsp.one_way import OneWayBound

_CITY_BITS = 10
_CITY = (1 << _CITY_BITS) - 1
_WORD = 63  # cities
MANY = 150  # cities, beyond which a tour is wanted at once, since a proof is out of reach
_NOISE = ROUNDING / 4  # of a tour's length: more than rounding can add to a bound
_MOST_SPENT = 2.0**52  # units


@pickled_in("rumbo.stored")
@dataclass(frozen=True)
class Stop:
    """Where the salesman is, and the cities still to visit before going home."""

    city: Any
    left: frozenset[Any]

    def __str__(self) -> str:
        return str(self.city)


def round_trip(cities: Cities, tour: list[int]) -> Route:
    """The route through these cities, of which the first is home, and back."""
    names, count = cities.names, len(tour)
    route = Route([Stop(names[0], frozenset(names[1:]))], [None] * count, [0], [0] * (count + 1))
    for before, city in zip(tour, [*tour[1:], 0], strict=True):
        step = cities.distances[before * count + city]
        route.states.append(Stop(names[city], route.states[-1].left - {names[city]}))
        route.costs.append(route.costs[-1] + (int(step) if cities.whole else step))
    return route


class _Words(Part):
    """The cities left, a bit for each, in the words of a state from `at` on."""

    def __init__(self, at: int, end: int):
        self.at, self.is_last = Fixed(at), at + 1 == end
        self.rest: Any = False if self.is_last else _Words(at + 1, end)

    def without(self, state: State, city: int) -> Any:
        word = state[self.at] & ~select(city // _WORD + 1 == self.at, 1 << city % _WORD, 0)
        return (word,) if self.is_last else (word,) + self.rest.without(state, city)  # noqa: RUF005

    def holds(self, state: State, city: int) -> int:
        bit = select(city // _WORD + 1 == self.at, state[self.at] >> city % _WORD & 1, 0)
        return bit if self.is_last else bit | self.rest.holds(state, city)

    def size(self, state: State) -> int:
        return popcount(state[self.at]) + (0 if self.is_last else self.rest.size(state))


class TourSpace(Space):
    """The first word of a state has the city reached, and the cost so far in its higher bits.

    The other words have the cities left, and home is city 0. The cost so far and the best known tour are used only
    to stop improving a bound that is already high enough.
    """

    keyed = informed = one_goal = True
    many_ties = False

    def __init__(self, engine: Engine, cities: Cities, guide: Callable[[], tuple[array, float]]):
        self.engine, self.cities, self.guide = engine, cities, guide
        self.names, self.whole = cities.names, cities.whole
        self.count = count = len(cities.names)
        words = next(words for words in (2, 4, 8, 17) if count <= words * _WORD)  # each is compiled apart
        self.left = _Words(1, 1 + words)
        self.state_kind = self.key_kind = 1 + words
        self.cost_kind = self.estimate_kind = "i8" if cities.whole else "f8"
        self.bound = (TreeBound if cities.symmetric else OneWayBound)(engine, cities.distances, count)
        # For each depth, this is the key of the state whose tree is kept there.
        self.owners = engine.column(self.key_kind, count + 1, self.pack(_CITY, ()))
        # Rounds of penalties for the start and for the rest; fewer where each takes long. A child begins from
        # its parent's penalties, and 40 rounds in place of 12 spared few nodes and took twice the time.
        self.first_rounds = min(20 * count, 1 + 25_000_000 // count**2)
        self.rounds = min(12, 1 + 600_000 // count**2)
        self.in_haste = int(count > MANY)  # until the first tour, its steps get no bounds of their own

    def pack(self, city: int, left: Any) -> Any:
        bits = sum(1 << one for one in left)
        return city, *(bits >> _WORD * at & (1 << _WORD) - 1 for at in range(int(self.state_kind) - 1))

    def follow_guide(self) -> None:
        """Take the order of moves from a good tour. That is slow, so it waits until a loop asks for the start."""
        order, length = self.guide()
        self.order = self.engine.table(order)
        self.best, self.noise = float(length), _NOISE * length
        self.unit = 1.0 if self.whole else max(2 * length, 1e-200) / _MOST_SPENT

    def starts(self) -> list[Any]:
        if not hasattr(self, "order"):
            self.follow_guide()
        return [self.pack(0, range(1, self.count))]

    def key(self, state: State) -> Any:
        return (state[0] & _CITY,) + self.left.without(state, 0)  # noqa: RUF005

    def is_goal(self, state: State, key: Key) -> bool:
        return state[0] & _CITY == 0 and self.left.size(state) == 0

    def edges(self, state: State) -> Iterator[tuple[Any, Any, Any]]:
        last, done = state[0] & _CITY, self.left.size(state) == 0
        for rank in range(self.count - 1):
            city = self.order[last * self.count + rank]
            if city == 0 if done else self.left.holds(state, city) == 1:
                step = self.bound.distances[last * self.count + city]
                spent = int(min((state[0] >> _CITY_BITS) + step / self.unit, _MOST_SPENT))
                child = (spent << _CITY_BITS | city,) + self.left.without(state, city)  # noqa: RUF005
                yield child, int(step) if self.whole else step, 0

    def estimate(self, state: State) -> Cost:
        return self.bounded(state, 0, 0.0, self.rounds if state[0] & _CITY else self.first_rounds)

    def estimate_after(self, state: State, estimate: Any, action: Any, child: State) -> Cost:
        depth = self.count - 1 - self.left.size(state)
        known = self.bound.through(depth, child[0] & _CITY) if self.owners[depth] == self.key(state) else 0.0
        step = self.bound.distances[(state[0] & _CITY) * self.count + (child[0] & _CITY)]
        known = max(known, estimate - step)
        hurries = self.in_haste == 1 and child[0] & _CITY == self.order[(state[0] & _CITY) * self.count]
        return self.bounded(child, depth + 1, known, 0 if hurries else self.rounds)

    def bounded(self, state: State, row: int, known: float, rounds: int) -> Any:
        """A lower bound on the rest of the tour.

        `known` is such a bound already, and the rounds that improve on it begin from the penalties in `row`.
        """
        last, size = state[0] & _CITY, self.left.size(state)
        spent = (state[0] >> _CITY_BITS) * self.unit
        enough = self.best - spent + (2 * self.noise - 1 if self.whole else -self.noise)
        if size == 0:
            known = self.bound.distances[last * self.count]
            if row:
                self.best, self.in_haste = min(self.best, spent + known), 0
            return int(known) if self.whole else known
        if known < enough and rounds > 0:
            self.bound.size = 0
            for city in range(self.count):
                self.bound.cities[self.bound.size] = city
                self.bound.size += self.left.holds(state, city)
            known = max(known, self.bound.ascend(last, row, self.best - spent, enough, rounds))
            self.owners[self.count - 1 - size] = self.key(state)
        if self.whole:
            return max(0, math.ceil(known - self.noise))
        # A bound that equals the best tour but for rounding must count as no better.
        return max(known, enough + 2 * self.noise) if known >= enough else known

    def known_solution(self) -> Route:
        """The guide's tour, which a depth-first search would find first."""
        order, tour = self.guide()[0], [0]
        while len(tour) < self.count:
            tour.append(order[tour[-1] * self.count])
        return round_trip(self.cities, tour)

    def decode(self, state: State) -> Stop:
        bits = sum(word << _WORD * at for at, word in enumerate(state[1:]))
        left = frozenset([name for city, name in enumerate(self.names) if bits >> city & 1])
        return Stop(self.names[state[0] & _CITY], left)

    def decode_action(self, action: Any, state: State, child: State) -> None:
        return None
