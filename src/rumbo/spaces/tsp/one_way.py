"""The bound and the local search for distances that differ from the way back."""

from rumbo.spaces.tsp.bound import FAR, TreeBound
from rumbo.spaces.tsp.cities import Cities
from rumbo.spaces.tsp.first_tour import CANDIDATES, LONGEST_PIECE, Improver


def improver_for(cities: Cities) -> type[Improver]:
    return Improver if cities.symmetric else OneWayImprover


class OneWayBound(TreeBound):
    """A city has two penalties: one on the link that enters it, and `count` places on, one on the link that leaves.

    The tree may use a link in either direction. The best penalties give Held and Karp's bound, as they would if
    each city were split in two to make the distances symmetric.
    """

    SIDES, LINKS = (0, 1), 1

    def span(self, last: int) -> float:
        total = 0.0
        first, first_cost, final, final_cost = 0, FAR, 0, FAR
        for at in range(self.size):
            city = self.cities[at]
            self.gaps[at] = FAR
            self.degrees[city] = self.degrees[self.count + city] = 0
            total -= self.penalties[city] + self.penalties[self.count + city]
            entering = self.distances[last * self.count + city] + self.penalties[city]
            if entering < first_cost:
                first, first_cost = city, entering
            leaving = self.distances[city * self.count] + self.penalties[self.count + city]
            if leaving < final_cost:
                final, final_cost = city, leaving
        self.base = total + self.tree() + final_cost
        self.degrees[first] += 1
        self.degrees[self.count + final] += 1
        return self.base + first_cost

    def tree(self) -> float:
        """As for symmetric distances. `links` has each link's place among the distances, which tells its direction."""
        cities, gaps, links, count = self.cities, self.gaps, self.links, self.count
        total, outside = 0.0, self.size - 1
        joined = cities[outside]
        while outside > 0:
            nearest = 0
            for at in range(outside):
                city = cities[at]
                there = (
                    self.distances[joined * count + city]
                    + self.penalties[count + joined]
                    + self.penalties[city]
                )
                back = (
                    self.distances[city * count + joined]
                    + self.penalties[count + city]
                    + self.penalties[joined]
                )
                if there < gaps[at]:
                    gaps[at], links[at] = there, joined * count + city
                if back < gaps[at]:
                    gaps[at], links[at] = back, city * count + joined
                if gaps[at] < gaps[nearest]:
                    nearest = at
            total += gaps[nearest]
            self.degrees[count + links[nearest] // count] += 1
            self.degrees[links[nearest] % count] += 1
            outside -= 1
            joined = cities[nearest]
            cities[nearest], gaps[nearest], links[nearest] = cities[outside], gaps[outside], links[outside]
            cities[outside] = joined
        return total


class OneWayImprover(Improver):
    """Its moves change the order of pieces of the tour, and never leave one turned round."""

    def uncross(self, city: int) -> None:
        """Make the first exchange of the two pieces after the city that shortens the tour."""
        begin = self.wrapped(self.places[city] + 1)
        after = self.tour[begin]
        for rank in range(min(CANDIDATES, self.count - 1)):
            second = self.nearest[city * self.width + rank]  # the first city of the second piece
            gain = self.distance(city, after) - self.distance(city, second)
            if gain <= 0:
                break
            if self.exchange(begin, second, gain):
                return

    def exchange(self, begin: int, second: int, gain: float) -> bool:
        first_length = self.wrapped(self.places[second] - begin)
        first_end = self.city_at(self.places[second] - 1)
        for rank in range(min(CANDIDATES, self.count - 1)):
            beyond = self.nearest[first_end * self.width + rank]
            length = self.wrapped(self.places[beyond] - begin)
            second_end = self.city_at(self.places[beyond] - 1)
            removed = self.distance(first_end, second) + self.distance(second_end, beyond)
            added = self.distance(first_end, beyond) + self.distance(second_end, self.tour[begin])
            if length > first_length and gain + removed - added > self.noise:
                self.swap_pieces(begin, first_length, length - first_length)
                return True
        return False

    def kick(self) -> None:
        """Put three pieces in the opposite order, which no single exchange undoes."""
        longest = min(LONGEST_PIECE, (self.count - 1) // 3)
        begin, first, second = self.random(self.count), 1 + self.random(longest), 1 + self.random(longest)
        third = 1 + self.random(longest)
        self.swap_pieces(begin, first, second + third)
        self.swap_pieces(begin, second, third)
