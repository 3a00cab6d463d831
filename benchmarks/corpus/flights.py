"""The cheapest trip with few stops, over a dict of dicts keyed by name. The airline last flown may be None."""

import random

from rumbo import Problem


def build(large):
    rng, count = random.Random(14), 30_000 if large else 40
    airports = [f"port {number}" for number in range(count)]
    airlines = ["Red", "Blue", "Gold"]
    routes = {
        origin: {to: (rng.choice(airlines), rng.randint(40, 400)) for to in rng.sample(airports[:-1], 6)}
        for origin in airports[:-1]
    }
    routes[airports[-2]][airports[-1]] = ("Red", 2500)

    def edges(trip):
        airport, last, stops = trip
        if stops == 12:
            return
        for to, (airline, fare) in routes.get(airport, {}).items():
            loyal = last is not None and last == airline
            yield (to, airline, stops + 1), fare * 0.9 if loyal else fare, airline

    return Problem(start=(airports[0], None, 0), is_goal=lambda trip: trip[0] == airports[-1], edges=edges)
