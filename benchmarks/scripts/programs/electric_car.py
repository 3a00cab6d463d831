"""Drive over hills and stop to charge, in the least time. Dijkstra, on a frozen dataclass."""

import random
from dataclasses import dataclass, replace

BATTERY = 60


@dataclass(frozen=True)
class Car:
    x: int
    y: int
    charge: int


def searches(size=180):
    rng = random.Random(9)
    height = [[rng.randint(0, 3) for _ in range(size)] for _ in range(size)]
    chargers = {(rng.randrange(size), rng.randrange(size)) for _ in range(size * size // 50)}

    def options(car):
        if (car.x, car.y) in chargers and car.charge < BATTERY:
            yield replace(car, charge=min(BATTERY, car.charge + 10)), 7
        for dx, dy in [(1, 0), (0, 1), (-1, 0), (0, -1)]:
            x, y = car.x + dx, car.y + dy
            if 0 <= x < size and 0 <= y < size:
                climb = max(0, height[y][x] - height[car.y][car.x])
                if car.charge > climb:
                    yield Car(x, y, car.charge - 1 - climb), 2 + climb

    def has_arrived(car):
        return car.x == car.y == size - 1

    yield dict(start=Car(0, 0, BATTERY), is_goal=has_arrived, edges=options)
