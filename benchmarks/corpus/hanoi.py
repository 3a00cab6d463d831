"""Hanoi with four pegs, each a tuple whose length varies."""

from itertools import permutations

from rumbo import Problem


def moves(pegs):
    for source, target in permutations(range(len(pegs)), 2):
        if pegs[source] and (not pegs[target] or pegs[target][-1] > pegs[source][-1]):
            after = list(pegs)
            *after[source], disc = pegs[source]
            after[source] = tuple(after[source])
            after[target] += (disc,)
            yield tuple(after)


def build(large):
    tower = tuple(range(10 if large else 4, 0, -1))
    return Problem(start=(tower, (), (), ()), goal=((), (), (), tower), successors=moves)
