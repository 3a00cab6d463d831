"""Edit distance between two strings, with functools.partial and named actions."""

import random
from functools import partial

from rumbo import Problem


def edits(source, target, state):
    i, j = state
    if i < len(source) and j < len(target):
        same = source[i] == target[j]
        yield (i + 1, j + 1), int(not same), "keep" if same else "change " + source[i] + " to " + target[j]
    if i < len(source):
        yield (i + 1, j), 1, "delete %s" % source[i]
    if j < len(target):
        yield (i, j + 1), 1, f"insert {target[j]}"


def build(large):
    rng = random.Random(7)
    source, target = ("".join(rng.choices("ACGT", k=1500 if large else 30)) for _ in range(2))
    return Problem(start=(0, 0), goal=(len(source), len(target)), edges=partial(edits, source, target))
