"""`read_tsp`: the cheapest round trip as a Problem."""

from array import array
from functools import cached_property
from os import PathLike
from typing import Any

from rumbo.core.errors import ProblemError, brief
from rumbo.core.pickles import pickled_in
from rumbo.engine.engine import INTERPRETED, Engine, fastest_engine
from rumbo.engine.policy import Account, AtOnce, BuiltIn, account_of
from rumbo.files.endings import format_of
from rumbo.files.kinds import is_tsplib
from rumbo.files.tables import read_table
from rumbo.paths.options import Options
from rumbo.paths.problem import Problem
from rumbo.paths.strategies import BranchAndBound
from rumbo.paths.strategy import Strategy
from rumbo.spaces.tsp.cities import Cities
from rumbo.spaces.tsp.first_tour import first_tour
from rumbo.spaces.tsp.one_way import improver_for
from rumbo.spaces.tsp.points import given_points
from rumbo.spaces.tsp.quick_tours import QuickTours
from rumbo.spaces.tsp.space import MANY, Stop, TourSpace
from rumbo.spaces.tsp.tables import read_cities
from rumbo.spaces.tsp.tsplib import Tsplib

_MOST_BYTES = 32 << 20
_FEW = 30  # cities, up to which a tour may be proven sooner than compiled code is loaded
_CITIES_PER_SECOND = 256  # branch and bound needs about a second for each so many, before its first tour


def read_tsp(
    path: Any,
    *,
    layout: str | None = None,
    header: bool | None = None,
    sheet: str | int | None = None,
    encoding: str | None = None,
) -> "TourProblem":
    """The cheapest round trip from the first city through all the others.

    `path` names a TSPLIB file, or a table of coordinates or of distances. It may also be a list of (x, y), or a dict of
    them. `layout` says whether a table holds "points" or "distances", where that is in doubt. `header`, `sheet` and
    `encoding` are as in `read_graph`.

    >>> from rumbo import search
    >>> search(read_tsp({"A": (0, 0), "B": (4, 3), "C": (4, 0), "D": (0, 3)}))
    Result(solved, cost 14, optimal: A → D → B → C → A)
    """
    if not isinstance(path, str | PathLike):
        return TourProblem(given_points(path))
    format_of(path, "tour")
    table = read_table(path, encoding, sheet, _MOST_BYTES)
    if is_tsplib(table.text):
        return TourProblem(Tsplib(table.text, path).cities())
    problem = TourProblem(read_cities(table, layout, header))
    problem.notes = table.notes
    return problem


@pickled_in("rumbo.stored")
class TourProblem(Problem[Stop]):
    """Its states are `Stop`s, so a result's tour is `[stop.city for stop in result.path]`."""

    drawn_without_trace = True

    heuristic_is_proven = True

    has_early_answer = True
    """A search has a tour long before it has a proof, so the command shows that tour as it goes."""

    def __init__(self, cities: Cities):
        self._cities = cities
        self.cities = cities.names
        """Their names. The first is home."""
        self.coordinates = cities.coordinates and dict(zip(cities.names, cities.coordinates, strict=True))
        """For each name (x, y), or (longitude, latitude); or None if the file has only distances."""
        self.measure = cities.measure
        """How the distances are found, in words."""
        self.notes: list[str] = []
        """How its file was read."""
        self._numbers = {name: number for number, name in enumerate(cities.names)}
        home, *others = cities.names
        super().__init__(
            start=Stop(home, frozenset(others)),
            goal=Stop(home, frozenset()),
            edges=self._edges,
            heuristic=self._estimate,
        )

    def distance(self, a: Any, b: Any) -> float:
        distance = self._cities.distances[self._number(a) * len(self.cities) + self._number(b)]
        return int(distance) if self._cities.whole else distance

    def _number(self, city: Any) -> int:
        if city not in self._numbers:
            raise ProblemError(f"there is no city {brief(city)}; the first is {brief(self.cities[0])}")
        return self._numbers[city]

    def space(self, engine: Engine) -> TourSpace:
        return TourSpace(engine, self._cities, lambda: self._guide)

    def account(self) -> Account:
        return AtOnce() if len(self.cities) > _FEW else account_of(type(self), BuiltIn)

    def strategy_for(self, options: Options) -> Strategy:
        count, seconds = len(self.cities), options.max_seconds
        is_short = count > MANY and seconds is not None and seconds < count / _CITIES_PER_SECOND
        has_bounds = (options.max_depth, options.max_cost, options.max_expansions) != (None, None, None)
        if is_short and not (has_bounds or options.trace or options.parallel):
            return QuickTours()
        return self.default_strategy()

    def default_strategy(self) -> Strategy:
        return BranchAndBound(depth_first=True)

    def pictures(self) -> list[str]:
        return ["tour", "tree", "steps"]

    @cached_property
    def _guide(self) -> tuple[array, float]:
        """The order in which to try the other cities from each city, and the length of a good tour.

        The next city on that tour comes first, and then the others, nearest first.
        """
        count, distances = len(self.cities), self._cities.distances
        rows = [
            sorted(
                (*range(city), *range(city + 1, count)),
                key=distances[city * count : (city + 1) * count].__getitem__,
            )
            for city in range(count)
        ]
        engine = INTERPRETED if count <= _FEW else fastest_engine()
        kicks = min(100 * count, 30_000) if engine.compiled else 2 * count
        tour = first_tour(engine, distances, _joined(rows), count, kicks, improver_for(self._cities))
        links = list(zip(tour, tour[1:] + tour[:1], strict=True))
        for city, after in links:
            rows[city].sort(key=after.__ne__)
        return _joined(rows), sum(distances[city * count + after] for city, after in links)

    # The same problem as ordinary functions of a Stop, for `replace` and for tools.

    @cached_property
    def _plain(self) -> TourSpace:
        space = self.space(INTERPRETED)
        space.follow_guide()
        return space

    def _packed(self, stop: Stop) -> Any:
        return self._plain.pack(self._number(stop.city), map(self._number, stop.left))

    def _edges(self, stop: Stop) -> list[tuple[Stop, Any]]:
        return [(self._plain.decode(child), step) for child, step, _ in self._plain.edges(self._packed(stop))]

    def _estimate(self, stop: Stop) -> Any:
        return self._plain.estimate(self._packed(stop))

    def __reduce__(self) -> tuple[Any, ...]:
        return TourProblem, (self._cities,), {"_guide": self._guide}


def _joined(rows: list[list[int]]) -> array:
    """The rows in one array. Each is padded to `count` items, so that it begins at `city * count`."""
    return array("H", [city for row in rows for city in (*row, 0)])
