"""Three forklifts cross a warehouse without meeting. A*, on a class with methods."""

import itertools
import random


class Warehouse:
    def __init__(self, width, height, bays):
        rng = random.Random(8)
        self.width, self.height, self.bays = width, height, bays
        self.shelves = {(x, y) for x in range(2, width - 2) for y in range(1, height, 2) if x % 5}
        self.effort = [[rng.choice([1, 1, 2, 3]) for _ in range(width)] for _ in range(height)]

    def is_free(self, x, y):
        return 0 <= x < self.width and 0 <= y < self.height and (x, y) not in self.shelves

    def options(self, x, y):
        return [
            cell for cell in [(x, y), (x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1)] if self.is_free(*cell)
        ]

    def collide(self, before, after):
        if len(set(after)) < len(after):
            return True
        pairs = itertools.combinations(range(len(after)), 2)
        return any(before[i] == after[j] and before[j] == after[i] for i, j in pairs)

    def moves(self, trucks):
        for after in itertools.product(*[self.options(x, y) for x, y in trucks]):
            if after != trucks and not self.collide(trucks, after):
                yield after, sum(self.effort[y][x] for (x, y), old in zip(after, trucks) if (x, y) != old)

    def estimate(self, trucks):
        return sum(abs(x - bx) + abs(y - by) for (x, y), (bx, by) in zip(trucks, self.bays))

    def is_done(self, trucks):
        return trucks == self.bays


def searches(size=14):
    house = Warehouse(size, 5, bays=((size - 1, 4), (0, 0), (size - 1, 0)))
    start = ((0, 0), (size - 1, 4), (0, 4))
    yield dict(start=start, is_goal=house.is_done, edges=house.moves, heuristic=house.estimate)
