"""The pencil game of racing on squared paper, round a hairpin. Breadth-first, on a NamedTuple."""

from itertools import product
from typing import NamedTuple

TOP_SPEED = 5


class Car(NamedTuple):
    x: int
    y: int
    vx: int = 0
    vy: int = 0


def searches(size=36):
    def is_grass(x, y):
        return x < size * 3 // 4 and abs(y - size // 2) <= TOP_SPEED // 2

    track = [["#" if is_grass(x, y) else "." for x in range(size)] for y in range(size)]

    def on_track(x, y):
        return 0 <= x < size and 0 <= y < size and track[y][x] != "#"

    def drive(car):
        for ax, ay in product((-1, 0, 1), repeat=2):
            vx, vy = car.vx + ax, car.vy + ay
            if max(abs(vx), abs(vy)) <= TOP_SPEED and on_track(car.x + vx, car.y + vy):
                yield Car(car.x + vx, car.y + vy, vx, vy)

    yield dict(start=Car(0, 0), is_goal=lambda car: car == Car(0, size - 1), successors=drive)
