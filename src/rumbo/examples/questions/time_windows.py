"""Dominance and the anytime beam: a courier's shortest round, on which each customer has opening hours."""

from collections.abc import Iterator

from rumbo import Problem

PLACES = [(5, 5), (1, 9), (8, 9), (9, 2), (2, 1), (6, 7), (0, 4), (7, 0)]  # the depot comes first
HOURS = [(0, 99), (20, 40), (0, 30), (10, 50), (25, 60), (0, 12), (30, 45), (0, 70)]
FAR = [[abs(x - a) + abs(y - b) for a, b in PLACES] for x, y in PLACES]

Round = tuple[frozenset[int], int, int]  # the customers left, where the courier is, and the time


def visits(state: Round) -> Iterator[tuple[Round, int]]:
    left, here, time = state
    for customer in sorted(left):
        opens, closes = HOURS[customer]
        if time + FAR[here][customer] <= closes:
            yield (left - {customer}, customer, max(opens, time + FAR[here][customer])), FAR[here][customer]


problem = Problem(
    start=(frozenset(range(1, len(PLACES))), 0, 0),
    edges=visits,
    is_goal=lambda state: not state[0],
    goal_cost=lambda state: FAR[state[1]][0],  # the way back
    key=lambda state: state[:2],
    resources=lambda state: (-state[2],),  # It never hurts to be early.
    show=lambda state: f"{state[1]} at {state[2]}",
)
strategy = "cabs"
