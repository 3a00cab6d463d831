"""Good tours by local search alone, for a time limit too short for branch and bound to get started."""

from array import array
from dataclasses import dataclass
from heapq import nsmallest

from rumbo.core.status import EXHAUSTED, FOUND, RUNNING, Stats
from rumbo.paths.run.procedure import Procedure
from rumbo.paths.run.setup import Setup
from rumbo.paths.space.base import Route
from rumbo.paths.strategy import Properties, Strategy
from rumbo.spaces.tsp.cities import Cities
from rumbo.spaces.tsp.first_tour import CANDIDATES, from_home, nearest_neighbour_tour
from rumbo.spaces.tsp.one_way import improver_for
from rumbo.spaces.tsp.space import round_trip

_FIRST_KICKS = 32  # between the first tour and the second
_KICKS_PER_CITY = 100  # after so many, better tours are rare


@dataclass(frozen=True)
class QuickTours(Strategy):
    """Iterated 2-opt from the nearest-neighbour tour."""

    name = "2-opt"
    properties = Properties("yes", "no", "n²", "n")

    def procedure(self, setup: Setup) -> Procedure:
        return _Kicking(setup, setup.problem._cities)


class _Kicking(Procedure):
    """Runs the local search.

    Writing a tour out as `Stop`s takes time, so the best one is reported only when the number of kicks has doubled.
    """

    goes_on = True
    estimates_cost_left = False

    def __init__(self, setup: Setup, cities: Cities):
        super().__init__(setup)
        self.cities, self.count = cities, len(cities.names)
        nearest = _nearest_few(cities.distances, self.count)
        tour = nearest_neighbour_tour(cities.distances, self.count)
        self.loop = improver_for(cities)(setup.engine, cities.distances, nearest, CANDIDATES, tour)
        self.improve = setup.engine.weave(self.loop.improve)
        self.kicks, self.next_report, self.last_kick = 0, 1, _KICKS_PER_CITY * self.count
        # A tour has two links at each city, which are no shorter than its two shortest. Where the way
        # back differs, only the link that leaves is known, and it counts twice.
        ranks = (0, 1) if cities.symmetric else (0, 0)
        shortest = (self.distance(city, nearest[city * CANDIDATES + rank]) for city in tour for rank in ranks)
        self.least = sum(shortest) // 2 if cities.whole else sum(shortest) / 2

    def distance(self, a: int, b: int) -> float:
        distance = self.cities.distances[a * self.count + b]
        return int(distance) if self.cities.whole else distance

    @property
    def steps(self) -> int:
        return self.kicks

    def allow(self, expanded: int) -> None:
        """A limit on expansions has no effect, since nothing is expanded."""

    def advance(self, budget: int) -> int:
        if self.kicks == self.last_kick:
            return EXHAUSTED
        kicks = min(budget, self.next_report - self.kicks)
        self.improve(kicks)
        self.kicks += kicks
        if self.kicks < self.next_report:
            return RUNNING
        self.next_report = min(max(2 * self.kicks, _FIRST_KICKS), self.last_kick)
        return FOUND

    def stats(self, seconds: float) -> Stats:
        return Stats(self.kicks, 0, self.kicks, seconds=seconds, compiled=self.setup.engine.compiled)

    def narrated(self) -> Route:
        return round_trip(self.cities, from_home(list(self.loop.best)))

    def bound(self) -> float:
        return self.least


def _nearest_few(distances: array, count: int) -> array:
    """For each city, the `CANDIDATES` others that are nearest to it, in order."""
    nearest = array("H")
    for city in range(count):
        row = distances[city * count : (city + 1) * count].tolist()
        row[city] = float("inf")
        nearest.extend(nsmallest(CANDIDATES, range(count), key=row.__getitem__))
    return nearest
