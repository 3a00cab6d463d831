"""A pocket cube: each turn is a permutation, applied by an itemgetter."""

from operator import itemgetter

from rumbo import Problem

CYCLES = {
    "U": [(0, 1, 3, 2), (4, 16, 12, 8), (5, 17, 13, 9)],
    "F": [(8, 9, 11, 10), (2, 12, 21, 7), (3, 14, 20, 5)],
    "R": [(12, 13, 15, 14), (1, 18, 21, 9), (3, 16, 23, 11)],
}


def turn(cycles):
    order = list(range(24))
    for cycle in cycles:
        for to, source in zip(cycle, cycle[-1:] + cycle):
            order[to] = source
    return itemgetter(*order)


TURNS = {name: turn(cycles) for name, cycles in CYCLES.items()}


def build(large):
    cube = "".join(colour * 4 for colour in "WOGRBY")
    for name in "UFRRUFFURUFRUUFRRRFUUF" if large else "UFRU":
        cube = "".join(TURNS[name](cube))
    return Problem(
        start=cube,
        is_goal=lambda c: all(len({*c[at : at + 4]}) == 1 for at in range(0, 24, 4)),
        edges=lambda c: (("".join(apply(c)), 1, name) for name, apply in TURNS.items()),
    )
