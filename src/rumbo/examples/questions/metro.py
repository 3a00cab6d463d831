"""Tuple costs: ride the metro with the fewest changes, and among those in the fewest minutes."""

from collections.abc import Iterator
from itertools import pairwise

from rumbo import Problem
from rumbo.core.names import require_known

LINES = {
    "red": (["Harbour", "Market", "Castle", "Museum", "Stadium", "Airport"], 6),  # stations, minutes apart
    "blue": (["Market", "Park", "Zoo"], 2),
    "green": (["Park", "Stadium", "University"], 3),
}

Ride = tuple[str, str]  # a station, and the line that brought us there


def rides(state: Ride) -> Iterator[tuple[Ride, tuple[int, int], str]]:
    station, came_by = state
    for line, (stations, minutes) in LINES.items():
        changes = int(came_by not in ("", line))
        for one, other in pairwise(stations):
            if station in (one, other):
                yield (other if station == one else one, line), (changes, minutes), line


def build(start: str = "Harbour", goal: str = "University") -> Problem:
    require_known({station for stations, _ in LINES.values() for station in stations}, start, goal)
    return Problem(
        start=(start, ""), is_goal=lambda state: state[0] == goal, edges=rides, show=lambda s: s[0]
    )


problem = build()
