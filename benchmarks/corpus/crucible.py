"""A cart that must turn after three steps, over a list of lists, with a NamedTuple for its state."""

import random
from typing import NamedTuple

from rumbo import Problem


class Cart(NamedTuple):
    row: int
    col: int
    heading: tuple[int, int]
    run: int = 0


def build(large):
    size, rng = 280 if large else 13, random.Random(2)
    heat = [[rng.randint(1, 9) for _ in range(size)] for _ in range(size)]

    def edges(cart):
        out = []
        for dr, dc in [(0, 1), (1, 0), (0, -1), (-1, 0)]:
            if (-dr, -dc) == cart.heading:
                continue
            run = cart.run + 1 if (dr, dc) == cart.heading else 1
            r, c = cart.row + dr, cart.col + dc
            if run <= 3 and r in range(len(heat)) and c in range(len(heat[0])):
                out.append((Cart(r, c, (dr, dc), run), heat[r][c]))
        return out

    return Problem(start=Cart(0, 0, (0, 0)), is_goal=lambda s: s[:2] == (size - 1, size - 1), edges=edges)
