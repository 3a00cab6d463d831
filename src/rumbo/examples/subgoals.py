"""Errands that must come in a partial order, with a bound made from those subgoals.

Each errand's own minutes are independent of the rest, so they add up. Walks are shared between errands, so
they do not; but every chain of errands that must follow one another has to be walked, and so the longest.
"""

from collections.abc import Iterator

from rumbo import Problem

PLACES = {
    "home": (0, 0), "bank": (7, 1), "market": (1, 6), "florist": (8, 7), "copies": (3, 2),
    "post": (9, 4), "tailor": (2, 9), "aunt": (5, 5),
}  # fmt: skip
MINUTES = {
    "bank": 10,
    "market": 20,
    "florist": 5,
    "copies": 5,
    "post": 15,
    "tailor": 10,
    "aunt": 30,
    "home": 0,
}
NEEDS = {
    "bank": (), "copies": (), "market": ("bank",), "florist": ("bank",), "tailor": ("bank",),
    "post": ("copies",), "aunt": ("market", "florist"), "home": ("post", "tailor", "aunt"),
}  # fmt: skip
State = tuple[str, frozenset[str]]  # where we are, and the errands left


def walk(here: str, there: str) -> int:
    return abs(PLACES[here][0] - PLACES[there][0]) + abs(PLACES[here][1] - PLACES[there][1])


def longest_chain(errand: str) -> int:
    later = [other for other in NEEDS if errand in NEEDS[other]]
    return max((walk(errand, other) + longest_chain(other) for other in later), default=0)


CHAINS = {errand: longest_chain(errand) for errand in NEEDS}


def next_errands(state: State) -> Iterator[tuple[State, int, str]]:
    here, left = state
    for errand in NEEDS:
        if errand in left and not any(needed in left for needed in NEEDS[errand]):
            yield (errand, left - {errand}), walk(here, errand) + MINUTES[errand], errand


def bound(state: State) -> int:
    here, left = state
    walking = max((walk(here, errand) + CHAINS[errand] for errand in left), default=0)
    return walking + sum(MINUTES[errand] for errand in left)


problem = Problem(
    start=("home", frozenset(NEEDS)),
    goal=("home", frozenset()),
    edges=next_errands,
    heuristic=bound,
    show=lambda state: f"{len(state[1])} left",
)
