"""Chips and generators in a lift. Pairs are interchangeable, which a key says."""

from itertools import chain, combinations

from rumbo import Problem


def is_safe(floors):
    generators, chips = floors[::2], floors[1::2]
    return all(chip == own or chip not in generators for own, chip in zip(generators, chips))


def rides(state):
    lift, floors = state
    here = [item for item, floor in enumerate(floors) if floor == lift]
    for load in chain(combinations(here, 2), combinations(here, 1)):
        for to in (lift + 1, lift - 1):
            if 0 <= to < 4:
                after = tuple(to if item in load else floor for item, floor in enumerate(floors))
                if is_safe(after):
                    yield to, after


def pairs(state):
    lift, floors = state
    return lift, tuple(sorted(zip(floors[::2], floors[1::2])))


def build(large):
    floors = (0, 0) * (7 if large else 1) + (1, 2) * (3 if large else 2)
    return Problem(start=(0, floors), is_goal=lambda s: set(s[1]) == {3}, successors=rides, key=pairs)
