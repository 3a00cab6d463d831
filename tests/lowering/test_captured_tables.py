"""Captured tables are copied a column at a time, and compiled code must find in them what Python does."""

from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import pytest

from rumbo import Problem, search
from tests.lowering.agreement import check


@dataclass
class Leg:
    to: str
    minutes: int


NUMBERS = [-70, -7, 0, 1, 2, 3, 4, 5, 7, 11, 29, 294]
TABLES = [{}, {1: None, 2: 2.5, 3: "a", 4: True, 5: 2**70}, {n: n for n in range(30)}, {-7: (1, 2)}]
FAMILIES = [set(), {1, 7}, set(range(-70, 300, 7)), {0}]
LONG_PAIRS = {((n, 1, 2),) * 5: ((n, 3, 4),) * 5 for n in range(12)}
LEGS = {n: [Leg(f"stop {n + k}", n * k) for k in range(n % 4)] for n in range(30)}


def test_dicts_of_every_size_side_by_side():
    check(lambda n: [table.get(n, "absent") for table in TABLES], *NUMBERS)


def test_sets_of_every_size_side_by_side():
    check(lambda n: [n in family for family in FAMILIES], *NUMBERS)


def test_a_dict_whose_keys_and_values_are_both_long_tuples():
    check(lambda n: LONG_PAIRS[((n, 1, 2),) * 5], *NUMBERS)


def test_a_dict_of_lists_of_objects():
    check(lambda n: [(leg.to, leg.minutes) for leg in LEGS[n]], *NUMBERS)


def test_a_large_table_finds_what_it_holds_and_nothing_else():
    table = {(n, n * n % 97): n for n in range(0, 30_000, 3)}
    check(lambda first: [table.get((n, n * n % 97)) for n in range(first, first + 500)], -100, 12_345, 29_800)


def test_a_set_is_indexed_again_as_it_grows_and_shrinks():
    def grow_and_shrink(count):
        cells, found = set(), 0
        for n in range(count):
            cells.add((n, -n))
            found += (n // 2, -(n // 2)) in cells
            if n % 50 == 49:
                cells.discard((n // 2 + 3, -(n // 2 + 3)))
        return found, len(cells)

    check(grow_and_shrink, 0, 8, 9, 40, 3000)


class Town:
    def __init__(self, number):
        self.number, self.roads = number, []


class SlottedTown:
    __slots__ = ("number", "roads")
    __init__ = Town.__init__


class Road:
    def __init__(self, to, miles):
        self.to, self.miles = to, miles


@dataclass
class RoadRecord:
    to: Town
    miles: int


class RoadTuple(NamedTuple):
    to: Town
    miles: int


@pytest.mark.parametrize(
    ("town", "road"), [(Town, Road), (Town, RoadRecord), (Town, RoadTuple), (SlottedTown, Road)]
)
def test_a_long_chain_of_objects_is_reached_from_its_start_alone(town, road):
    towns = [town(number) for number in range(500)]
    for near, far in pairwise(towns):
        near.roads.append(road(far, 2))
        far.roads.append(road(near, 3))
    problem = Problem(
        start=towns[0],
        is_goal=lambda town: town.number == 499,
        edges=lambda town: [(road.to, road.miles) for road in town.roads],
    )
    result = search(problem, compile=True)
    assert (result.cost, result.path) == (998, towns)


def test_objects_that_hold_their_neighbours_as_the_keys_of_a_dict():
    towns = [Town(number) for number in range(300)]
    for number, town in enumerate(towns):
        town.roads = dict.fromkeys(towns[number + 1 : number + 3], 1)
    problem = Problem(start=towns[0], is_goal=lambda town: town.number == 298, edges=lambda town: town.roads)
    assert search(problem, compile=True).path == towns[:299:2]
