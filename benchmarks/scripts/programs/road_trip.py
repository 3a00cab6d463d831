"""The quickest drives between towns. A* with straight-line distances, on a large table of roads."""

import math
import random
from collections import defaultdict

SIDE = 200
TOP_SPEED = 120


def read_map(rng):
    places = {n: (n % SIDE + rng.random(), n // SIDE + rng.random()) for n in range(SIDE * SIDE)}
    roads = defaultdict(list)
    for a in places:
        for b in (a + 1, a + SIDE):
            if b in places and math.dist(places[a], places[b]) < 3:
                hours = math.dist(places[a], places[b]) / rng.choice([50, 80, TOP_SPEED])
                roads[a].append((b, hours))
                roads[b].append((a, hours))
    return places, dict(roads)


def searches(size=135):
    rng = random.Random(6)
    places, roads = read_map(rng)

    def trip(origin, destination):
        def hours_at_least(town):
            (x1, y1), (x2, y2) = places[town], places[destination]
            return math.sqrt((x1 - x2) ** 2 + (y1 - y2) ** 2) / TOP_SPEED

        return dict(
            start=origin,
            is_goal=lambda town: town == destination,
            edges=lambda town: roads[town],
            heuristic=hours_at_least,
        )

    for _ in range(size):
        yield trip(rng.randrange(len(places)), rng.randrange(len(places)))
