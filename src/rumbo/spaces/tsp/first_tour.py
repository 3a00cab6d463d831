"""A good tour for the search to try first, so that its bound cuts from the start."""

from array import array

from rumbo.engine.engine import Engine
from rumbo.engine.parts import Part
from rumbo.spaces.tsp.bound import distance_table

CANDIDATES = 8  # nearest cities that a new link may go to
LONGEST_PIECE = 30


def first_tour(
    engine: Engine, distances: array, nearest: array, count: int, kicks: int, kind: "type[Improver]"
) -> list[int]:
    """The cities in order, from city 0."""
    tour = nearest_neighbour_tour(distances, count)
    if count > 4:
        improver = kind(engine, distances, nearest, count, tour)
        # A few kicks are over sooner than weaving would be.
        (engine.weave(improver.improve) if engine.compiled else improver.improve)(kicks)
        tour = list(improver.best)
    return from_home(tour)


def nearest_neighbour_tour(distances: array, count: int) -> list[int]:
    """From city 0, always go on to the nearest city that is left."""
    tour, left = [0], list(range(1, count))
    while left:
        row = distances[tour[-1] * count : (tour[-1] + 1) * count]
        tour.append(min(left, key=row.__getitem__))
        left.remove(tour[-1])
    return tour


def from_home(tour: list[int]) -> list[int]:
    return tour[tour.index(0) :] + tour[: tour.index(0)]


class Improver(Part):
    """Iterated local search: swap two pieces of the tour, uncross its links, and keep it if no worse.

    `nearest` has a row of `width` places for each city, which lists the others from the nearest on.
    """

    def __init__(self, engine: Engine, distances: array, nearest: array, width: int, tour: list[int]):
        self.width = width
        self.count = count = len(tour)
        self.distances, self.nearest = distance_table(engine, distances), engine.table(nearest)
        self.tour, self.best = engine.table(array("q", tour)), engine.table(array("q", tour))
        self.places = engine.table(array("q", sorted(range(count), key=tour.__getitem__)))
        self.waiting = engine.column("i8")  # cities whose links have changed
        for city in tour:
            self.waiting.append(city)
        self.noise = 1e-12 * max(distances)
        self.seed = 1
        self.shortest = 1e300

    def improve(self, kicks: int) -> None:
        for _ in range(kicks):
            while len(self.waiting):
                self.uncross(self.waiting.pop())
            length = 0.0
            for at in range(self.count):
                length += self.distance(self.tour[at], self.city_at(at + 1))
            for at in range(self.count):
                if length <= self.shortest:
                    self.best[at] = self.tour[at]
                else:
                    self.put(at, self.best[at])
            self.shortest = min(self.shortest, length)
            self.kick()

    def uncross(self, city: int) -> None:
        """Make the first 2-opt move that shortens one of the city's links and the tour."""
        for way in range(-1, 2, 2):
            after = self.city_at(self.places[city] + way)
            for rank in range(min(CANDIDATES, self.count - 1)):
                other = self.nearest[city * self.width + rank]
                gain = self.distance(city, after) - self.distance(city, other)
                if gain <= 0:
                    break
                beyond = self.city_at(self.places[other] + way)
                if gain + self.distance(other, beyond) - self.distance(after, beyond) > self.noise:
                    begin, end = (after, other) if way == 1 else (other, after)
                    self.reverse(self.places[begin], self.wrapped(self.places[end] - self.places[begin]) + 1)
                    return

    def kick(self) -> None:
        longest = min(LONGEST_PIECE, (self.count - 1) // 2)
        begin, first, second = self.random(self.count), 1 + self.random(longest), 1 + self.random(longest)
        self.swap_pieces(begin, first, second)

    def swap_pieces(self, begin: int, first: int, second: int) -> None:
        """Exchange the piece of `first` cities at this place with the piece of `second` cities after it."""
        for offset, length in ((0, first + second), (0, second), (second, first)):
            self.reverse(self.wrapped(begin + offset), length)

    def reverse(self, begin: int, length: int) -> None:
        for step in range(length // 2):
            one, other = self.wrapped(begin + step), self.wrapped(begin + length - 1 - step)
            city = self.tour[one]
            self.put(one, self.tour[other])
            self.put(other, city)
        for end in range(4):
            self.waiting.append(self.city_at(begin + (end >> 1) * length - (end & 1)))

    def put(self, at: int, city: int) -> None:
        self.tour[at] = city
        self.places[city] = at

    def city_at(self, at: int) -> int:
        return self.tour[self.wrapped(at)]

    def wrapped(self, at: int) -> int:
        return at + self.count if at < 0 else at - self.count if at >= self.count else at

    def distance(self, a: int, b: int) -> float:
        return self.distances[a * self.count + b]

    def random(self, limit: int) -> int:
        self.seed = self.seed * 48271 % 2147483647
        return self.seed % limit
