"""The spanning-tree bound, with Held and Karp's penalties.

The rest of a tour is a path through the cities left, so it costs at least their cheapest spanning tree and
a link to each end. A penalty on a city, added to each of its links, adds the same to every such path but
changes the tree. Penalties rise where the tree has more than two links, and fall at its leaves.

They follow a running average of the trees, as in Barahona and Anbil's volume algorithm. Following the last
tree alone left the bound up to a quarter too low on clustered cities.
"""

from array import array
from typing import Any

from rumbo.engine.engine import Engine
from rumbo.engine.parts import Part

FAR, _TINY = 1e300, 1e-9
# Found by trial on random cities, even and clustered.
_FIRST_STRIDE, _LEAST_STRIDE, _LONGER, _SHORTER = 0.3, 1e-4, 1.5, 0.7
# The rounds without a better bound before the stride shortens, and the largest share that the newest tree has in the
# direction. The bold pair needs half the rounds, but on many clustered cities it stalls up to 5% too low.
_BOLD, _STEADY, _MOST_CITIES_IF_BOLD = (4, 0.3), (5, 0.1), 100
_MOST_LISTED = 100**2  # distances
_MOST_RISE = 0.05  # the largest rise to aim for, as a share of the bound


def distance_table(engine: Engine, distances: array) -> Any:
    """Python reads a list twice as quickly as an array, but a long one would take four times the memory."""
    return (
        distances.tolist()
        if not engine.compiled and len(distances) <= _MOST_LISTED
        else engine.table(distances)
    )


class TreeBound(Part):
    """Works out the bound. The best penalties of each depth are kept for its children.

    To use it, fill `cities[:size]` with the cities that are left, and call `ascend`.
    """

    SIDES: tuple[int, ...] = (0,)  # a city has a penalty for each
    LINKS = 2  # that a tour has at each side of a city

    def __init__(self, engine: Engine, distances: array, count: int):
        self.count, self.distances = count, distance_table(engine, distances)
        self.patience, self.share = _BOLD if count <= _MOST_CITIES_IF_BOLD else _STEADY
        self.size = 0
        self.cities = engine.column("i8", count)
        self.width = width = count * len(self.SIDES)
        self.penalties, self.directions = engine.column("f8", width, 0.0), engine.column("f8", width, 0.0)
        self.sides = engine.column("i8")  # where the penalties of the cities that are left lie
        self.degrees = engine.column("i8", width)
        # For each city outside the tree, these are the cost of its cheapest link to the tree, and that link's other
        # end.
        self.gaps, self.links = engine.column("f8", count, 0.0), engine.column("i8", count)
        self.kept = engine.column("f8", (count + 1) * width, 0.0)  # row d + 1 is for depth d; row 0 is zeros
        self.bases = engine.column("f8", count + 1, 0.0)
        self.base = 0.0  # the last bound without its link to the city that the path has reached

    def through(self, depth: int, city: int) -> float:
        """A bound for the child that goes on to `city`, from the tree kept for its parent."""
        return self.bases[depth] + self.kept[(depth + 1) * self.width + city]

    def ascend(self, last: int, row: int, target: float, enough: float, rounds: int) -> float:
        """Improve the penalties in `row` for some rounds, and return the best bound.

        `target` is what is left of the best known tour's cost, and a bound of `enough` ends the rounds early.
        """
        depth = self.count - 1 - self.size
        for city in range(self.width):
            self.penalties[city] = self.kept[row * self.width + city]
            self.directions[city] = 0.0
        self.list_sides()
        best, stride, idle = -FAR, _FIRST_STRIDE, 0
        for turn in range(rounds):
            bound = self.span(last)
            excess, agreement, old = self.products()
            idle += 1
            if bound > best:
                best, idle = bound, 0
                self.keep(depth)
                if agreement >= 0:
                    stride = min(2.0, stride * _LONGER)
            elif idle == self.patience:
                stride, idle = stride * _SHORTER, 0
            if best >= enough or excess == 0 or stride < _LEAST_STRIDE:  # with no excess, the tree is a path
                break
            # The share that makes the direction shortest, within limits.
            share = (old - agreement) / max(excess + old - 2 * agreement, _TINY)
            share = max(self.share / 10, min(self.share, share)) if turn else 1.0
            self.move(depth, share, stride * min(target - best, _MOST_RISE * abs(best)))
        return best

    def keep(self, depth: int) -> None:
        self.bases[depth] = self.base
        kept, penalties, row = self.kept, self.penalties, (depth + 1) * self.width
        for city in range(self.width):
            kept[row + city] = penalties[city]

    def products(self) -> tuple[float, float, float]:
        """Three dot products of the cities' excess links and the direction: excess², excess · direction,
        direction².
        """
        sides, degrees, directions, links = self.sides, self.degrees, self.directions, self.LINKS
        squares = agreement = old = 0.0
        for side in sides:
            excess, direction = degrees[side] - links, directions[side]
            squares += excess * excess
            agreement += excess * direction
            old += direction * direction
        return squares, agreement, old

    def move(self, depth: int, share: float, rise: float) -> None:
        """Blend the last tree into the direction, and go that way from the best penalties, to gain `rise`."""
        sides, degrees, directions, links = self.sides, self.degrees, self.directions, self.LINKS
        penalties, kept = self.penalties, self.kept
        squares = _TINY
        for side in sides:
            direction = directions[side]
            directions[side] = direction = direction + share * (degrees[side] - links - direction)
            squares += direction * direction
        step, row = rise / squares, (depth + 1) * self.width
        for side in sides:
            penalties[side] = kept[row + side] + step * directions[side]

    def list_sides(self) -> None:
        self.sides.clear()
        for at in range(self.size):
            for side in self.SIDES:
                self.sides.append(side * self.count + self.cities[at])

    def span(self, last: int) -> float:
        """The bound under the penalties as they are. It leaves each city's links counted in `degrees`."""
        cities, gaps, degrees, penalties = self.cities, self.gaps, self.degrees, self.penalties
        total = 0.0
        for at in range(self.size):
            city = cities[at]
            gaps[at] = FAR
            degrees[city] = 0
            total -= 2.0 * penalties[city]
        total += self.tree()
        # The two ends must link to different cities. If they want the same, one takes its second choice, whichever
        # costs less.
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
        """The cost of a cheapest spanning tree, by Prim's algorithm.

        Cities not yet joined stay at the front of `cities`.
        """
        cities, gaps, links, degrees = self.cities, self.gaps, self.links, self.degrees
        distances, penalties = self.distances, self.penalties
        total, outside = 0.0, self.size - 1
        joined = cities[outside]
        while outside > 0:
            row, penalty = joined * self.count, penalties[joined]
            least, choice = FAR, 0
            for at in range(outside):
                city, gap = cities[at], gaps[at]
                cost = distances[row + city] + penalties[city] + penalty
                if cost < gap:
                    gaps[at] = gap = cost
                    links[at] = joined
                if gap < least:
                    least, choice = gap, at
            total += least
            joined = cities[choice]
            degrees[joined] += 1
            degrees[links[choice]] += 1
            outside -= 1
            cities[choice], gaps[choice], links[choice] = cities[outside], gaps[outside], links[outside]
            cities[outside] = joined
        return total

    def two_nearest(self, end: int) -> tuple[int, float, int, float]:
        first, first_cost, second, second_cost = 0, FAR, 0, FAR
        sides, distances, penalties, row = self.sides, self.distances, self.penalties, end * self.count
        for city in sides:
            cost = distances[row + city] + penalties[city]
            if cost < first_cost:
                first, first_cost, second, second_cost = city, cost, first, first_cost
            elif cost < second_cost:
                second, second_cost = city, cost
        return first, first_cost, second, second_cost
