"""The spanning-tree bound, with Held and Karp's penalties.

The rest of a tour is a path through the cities left, so it costs at least their cheapest spanning tree and
a link to each end. A penalty on a city, added to each of its links, adds the same to every such path but
changes the tree. Penalties rise where the tree has more than two links, and fall at its leaves.
"""

from array import array

from rumbo.core.engine import Engine
from rumbo.core.parts import Part

_FAR = 1e300
_MOMENTUM = 0.5  # the share of the last direction that is kept, against zigzags


class TreeBound(Part):
    """Fill `cities[:size]` with those left, then `ascend`. Each depth keeps its best penalties."""

    def __init__(self, engine: Engine, distances: array, count: int):
        self.count, self.distances = count, engine.table(distances)
        self.size = 0
        self.cities = engine.column("i8", count)
        self.penalties, self.directions = engine.column("f8", count, 0.0), engine.column("f8", count, 0.0)
        self.degrees = engine.column("i8", count)
        self.gaps, self.links = engine.column("f8", count, 0.0), engine.column("i8", count)  # to the tree
        self.kept = engine.column("f8", (count + 1) * count, 0.0)  # row d + 1 is for depth d; row 0 is zeros
        self.bases = engine.column("f8", count + 1, 0.0)
        self.base = 0.0  # the last bound without its link to the city that the path has reached

    def through(self, depth: int, city: int) -> float:
        """A bound for the child that goes on to `city`, from the tree kept for its parent."""
        return self.bases[depth] + self.kept[(depth + 1) * self.count + city]

    def ascend(self, last: int, row: int, target: float, enough: float, rounds: int) -> float:
        """The best bound of some rounds from the penalties in `row`. A good tour has `target` left."""
        depth = self.count - 1 - self.size
        for city in range(self.count):
            self.penalties[city] = self.kept[row * self.count + city]
            self.directions[city] = 0.0
        best, stride, idle = -_FAR, 2.0, 0
        for _ in range(rounds):
            bound = self.span(last)
            idle += 1
            if bound > best:
                best, idle = bound, 0
                self.keep(depth)
            elif idle > rounds >> 4:
                stride, idle = stride * 0.6, 0
            if best >= enough or not self.move(stride * min(target - bound, 0.05 * abs(best))):
                break
        return best

    def keep(self, depth: int) -> None:
        self.bases[depth] = self.base
        for city in range(self.count):
            self.kept[(depth + 1) * self.count + city] = self.penalties[city]

    def move(self, rise: float) -> bool:
        """Change the penalties so as to gain about `rise`. False if the tree is a path, and so exact."""
        squares = 0
        for at in range(self.size):
            excess = self.degrees[self.cities[at]] - 2
            squares += excess * excess
        if squares == 0:
            return False
        step = rise / squares
        for at in range(self.size):
            city = self.cities[at]
            self.directions[city] = _MOMENTUM * self.directions[city] + self.degrees[city] - 2
            self.penalties[city] += step * self.directions[city]
        return True

    def span(self, last: int) -> float:
        """The bound under the penalties as they are. It leaves each city's links counted in `degrees`."""
        total = 0.0
        for at in range(self.size):
            city = self.cities[at]
            self.gaps[at] = _FAR
            self.degrees[city] = 0
            total -= 2 * self.penalties[city]
        total += self.tree()
        # The two ends take different cities: of the two ways to yield, the cheaper.
        near, near_cost, second, second_cost = self.two_nearest(last)
        home, home_cost, other, other_cost = self.two_nearest(0)
        self.base = total + home_cost
        if near == home and self.size > 1:
            if second_cost + home_cost < near_cost + other_cost:
                near, near_cost = second, second_cost
            else:
                home, home_cost = other, other_cost
        self.degrees[near] += 1
        self.degrees[home] += 1
        return total + near_cost + home_cost

    def tree(self) -> float:
        """Prim's algorithm. The cities not yet joined stay at the front of `cities`."""
        cities, gaps, links = self.cities, self.gaps, self.links
        total, outside = 0.0, self.size - 1
        joined = cities[outside]
        while outside > 0:
            row, penalty = joined * self.count, self.penalties[joined]
            least, choice = _FAR, 0
            for at in range(outside):
                city, gap = cities[at], gaps[at]
                cost = self.distances[row + city] + self.penalties[city] + penalty
                if cost < gap:
                    gaps[at] = gap = cost
                    links[at] = joined
                if gap < least:
                    least, choice = gap, at
            total += least
            joined = cities[choice]
            self.degrees[joined] += 1
            self.degrees[links[choice]] += 1
            outside -= 1
            cities[choice], gaps[choice], links[choice] = cities[outside], gaps[outside], links[outside]
            cities[outside] = joined
        return total

    def two_nearest(self, end: int) -> tuple[int, float, int, float]:
        first, first_cost, second, second_cost = 0, _FAR, 0, _FAR
        for at in range(self.size):
            city = self.cities[at]
            cost = self.distances[end * self.count + city] + self.penalties[city]
            if cost < first_cost:
                first, first_cost, second, second_cost = city, cost, first, first_cost
            elif cost < second_cost:
                second, second_cost = city, cost
        return first, first_cost, second, second_cost
