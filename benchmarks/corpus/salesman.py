"""The shortest tour, with the visited cities as bits of an integer."""

import random

from rumbo import Problem


def build(large):
    n, rng = 17 if large else 7, random.Random(9)
    points = [(rng.randrange(100), rng.randrange(100)) for _ in range(n)]
    dist = [[abs(ax - bx) + abs(ay - by) for bx, by in points] for ax, ay in points]
    full = (1 << n) - 1

    def edges(state):
        city, seen = state
        if seen == full:
            return [((0, seen), dist[city][0])]
        return [
            ((other, seen | 1 << other), dist[city][other]) for other in range(n) if not seen >> other & 1
        ]

    return Problem(start=(0, 1), goal=(0, full), edges=edges)
