"""Cross a valley of moving blizzards, with time in the state and a cached helper."""

import random
from functools import cache
from math import lcm

from rumbo import Problem


def build(large):
    height, width = (90, 180) if large else (6, 8)
    rng = random.Random(10)
    valley = ["".join(rng.choices("<>^v.", (1, 1, 1, 1, 5), k=width)) for _ in range(height)]
    period = lcm(height, width)

    @cache
    def clear(r, c, t):
        return (
            valley[r][(c - t) % width] != ">"
            and valley[r][(c + t) % width] != "<"
            and valley[(r - t) % height][c] != "v"
            and valley[(r + t) % height][c] != "^"
        )

    def successors(state):
        r, c, t = state
        t = (t + 1) % period
        for nr, nc in ((r, c), (r + 1, c), (r - 1, c), (r, c + 1), (r, c - 1)):
            if (nr, nc) == (-1, 0) or (0 <= nr < height and 0 <= nc < width and clear(nr, nc, t)):
                yield nr, nc, t

    return Problem(
        start=(-1, 0, 0), is_goal=lambda s: s[:2] == (height - 1, width - 1), successors=successors
    )
