"""Several robots that must not collide: a joint move from product(*choices), and a cached inner search."""

from functools import cache
from itertools import combinations, product

from benchmarks.corpus._mazes import maze
from rumbo import Problem


class Warehouse:
    def __init__(self, size, robots):
        self.floor = maze(size, 17, openness=0.5)
        corners = [(1, 1), (size - 2, size - 2), (1, size - 2), (size - 2, 1)][:robots]
        self.start, self.goal = tuple(corners), tuple(corners[1:] + corners[:1])

    def around(self, cell):
        r, c = cell
        return [
            (y, x)
            for y, x in [cell, (r - 1, c), (r + 1, c), (r, c - 1), (r, c + 1)]
            if self.floor[y][x] == "."
        ]

    @cache
    def steps_to(self, target):
        steps, queue = {target: 0}, [target]
        while queue:
            cell = queue.pop(0)
            for other in self.around(cell):
                if other not in steps:
                    steps[other] = steps[cell] + 1
                    queue.append(other)
        return steps

    def edges(self, cells):
        for after in product(*map(self.around, cells)):
            swaps = any((a, b) == (d, c) for (a, b), (c, d) in combinations(zip(cells, after), 2))
            if len(set(after)) == len(after) and not swaps:
                yield (
                    after,
                    sum(here != there or there != end for here, there, end in zip(cells, after, self.goal)),
                )

    def estimate(self, cells):
        return sum(self.steps_to(end).get(cell, float("inf")) for cell, end in zip(cells, self.goal)) // 2


def build(large):
    house = Warehouse(9, 4) if large else Warehouse(5, 2)
    return Problem(start=house.start, goal=house.goal, edges=house.edges, heuristic=house.estimate)
