"""Pour coloured water between tubes, each a string."""

import random

from rumbo import Problem

DEPTH = 4


def pours(tubes):
    for i, source in enumerate(tubes):
        if not source:
            continue
        colour = source[-1]
        run = len(source) - len(source.rstrip(colour))
        for j, target in enumerate(tubes):
            if i != j and len(target) < DEPTH and (target == "" or target.endswith(colour)):
                amount = min(run, DEPTH - len(target))
                new = list(tubes)
                new[i], new[j] = source[:-amount], target + colour * amount
                yield tuple(new)


def build(large):
    colours = "RGBYOPW" if large else "RGB"
    drops = random.Random(11).sample(colours * DEPTH, len(colours) * DEPTH)
    tubes = tuple("".join(drops[at : at + DEPTH]) for at in range(0, len(drops), DEPTH)) + ("", "")
    return Problem(
        start=tubes, is_goal=lambda ts: all(t in ("", t[:1] * DEPTH) for t in ts), successors=pours
    )
