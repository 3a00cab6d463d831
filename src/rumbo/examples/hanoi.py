"""The Towers of Hanoi as a path: a state is the discs on each peg, from the bottom up."""

from collections.abc import Iterator
from itertools import permutations

from rumbo import Problem

Pegs = tuple[tuple[int, ...], ...]


def moves(pegs: Pegs) -> Iterator[Pegs]:
    for source, target in permutations(range(3), 2):
        if pegs[source] and (not pegs[target] or pegs[source][-1] < pegs[target][-1]):
            changed = list(pegs)
            changed[source], changed[target] = pegs[source][:-1], (*pegs[target], pegs[source][-1])
            yield tuple(changed)


def build(discs: int = 3) -> Problem:
    tower = tuple(range(discs, 0, -1))
    return Problem(start=(tower, (), ()), goal=((), (), tower), successors=moves, predecessors=moves)


problem = build()
