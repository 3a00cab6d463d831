"""The road map of Morales and Sucar's slides: from I to M."""

from rumbo import Problem
from rumbo.core.names import require_known

ROADS = {
    "I": {"A": 3, "D": 4},
    "A": {"B": 4, "D": 5, "I": 3},
    "B": {"A": 4, "C": 4, "E": 5},
    "C": {"B": 4},
    "D": {"A": 5, "E": 2, "I": 4},
    "E": {"B": 5, "D": 2, "F": 4},
    "F": {"E": 4, "M": 3},
    "M": {"F": 3},
}
STRAIGHT_TO_M = {"I": 11, "A": 10.4, "B": 6.7, "C": 4, "D": 8.9, "E": 6.9, "F": 3, "M": 0}


def build(start: str = "I", goal: str = "M") -> Problem:
    require_known(ROADS, start, goal)
    heuristic = STRAIGHT_TO_M if goal == "M" else None
    return Problem(start=start, goal=goal, edges=ROADS, reverse_edges=ROADS, heuristic=heuristic)


problem = build()
