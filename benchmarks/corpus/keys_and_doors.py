"""Collect every key in a maze of strings. The keys in hand are a frozenset of letters."""

import random

from benchmarks.corpus._mazes import maze
from rumbo import Problem


def build(large):
    size, letters = (61, "abcdefghij") if large else (11, "abc")
    cells, rng = maze(size, 3), random.Random(3)
    free = [(r, c) for r in range(size) for c in range(size) if cells[r][c] == "." and (r, c) != (1, 1)]
    for letter, (r, c) in zip(letters + letters[:2].upper(), rng.sample(free, len(letters) + 2), strict=True):
        cells[r][c] = letter
    vault = ["".join(row) for row in cells]
    all_keys = frozenset(letters)

    def successors(state):
        (r, c), keys = state
        for nr, nc in (r + 1, c), (r - 1, c), (r, c + 1), (r, c - 1):
            tile = vault[nr][nc]
            if tile == "#" or (tile.isupper() and tile.lower() not in keys):
                continue
            yield (nr, nc), keys | {tile} if tile.islower() else keys

    return Problem(start=((1, 1), frozenset()), is_goal=lambda s: s[1] == all_keys, successors=successors)
