"""The cities of a tour and the distances between them, however they were given."""

from array import array
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from rumbo.core.errors import brief
from rumbo.core.pickles import pickled_in

MOST_CITIES = 1024
LONGEST = 1e12  # so that a whole tour of whole distances is exact as a float
TOO_MANY = f"a tour may have at most {MOST_CITIES:,} cities"
Point = tuple[float, ...]


@pickled_in("rumbo.stored")
@dataclass
class Cities:
    names: list[Any]
    distances: array  # floats, row by row
    whole: bool  # whether they are integers
    coordinates: list[Point] | None  # to draw: x and y, or longitude and latitude
    measure: str  # how the distances were found, in words
    symmetric: bool = True  # whether every distance is that of the way back


def matrix(points: Sequence[Point], distance: Callable[[Point, Point], float]) -> array:
    count = len(points)
    distances = array("d", [0]) * count**2
    for at, point in enumerate(points):
        row = array("d", [distance(point, other) for other in points[:at]])
        distances[at * count : at * count + at] = distances[at : at * count : count] = row
    return distances


def is_symmetric(distances: array, count: int) -> bool:
    return all(distances[at * count : (at + 1) * count] == distances[at::count] for at in range(count))


def number(text: Any, written: str | None = None) -> float:
    """A coordinate or a distance. Raises ValueError, with a message for the user."""
    try:
        value = float(text)
    except (TypeError, ValueError, OverflowError):
        raise ValueError(f"{brief(written or text)} is not a number") from None
    if not abs(value) <= LONGEST:
        raise ValueError(f"{brief(written or text)} is not a number between -{LONGEST:g} and {LONGEST:g}")
    return value
