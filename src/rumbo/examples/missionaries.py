"""Missionaries and cannibals: all cross the river, and on neither bank are missionaries outnumbered."""

from collections.abc import Iterator
from typing import NamedTuple

from rumbo import Problem


class NearBank(NamedTuple):
    missionaries: int
    cannibals: int
    boat: bool


def is_safe(missionaries: int, cannibals: int) -> bool:
    return missionaries == 0 or missionaries >= cannibals


def build(people: int = 3, seats: int = 2) -> Problem:
    loads = [
        (m, c, "M" * m + "C" * c)
        for m in range(seats + 1)
        for c in range(seats + 1 - m)
        if m + c > 0 and is_safe(m, c)
    ]

    def cross(bank: NearBank) -> Iterator[tuple[NearBank, int, str]]:
        sign = -1 if bank.boat else 1
        for m, c, load in loads:
            m, c = bank.missionaries + sign * m, bank.cannibals + sign * c
            if 0 <= m <= people and 0 <= c <= people and is_safe(m, c) and is_safe(people - m, people - c):
                yield NearBank(m, c, not bank.boat), 1, load

    return Problem(start=NearBank(people, people, True), goal=NearBank(0, 0, False), edges=cross)


problem = build()
