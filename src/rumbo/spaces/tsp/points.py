"""Cities at given coordinates, on a plane or on the globe."""

import math
from collections.abc import Iterable, Mapping
from typing import Any

from rumbo.core.errors import ProblemError, brief
from rumbo.spaces.tsp.cities import MOST_CITIES, TOO_MANY, Cities, Point, matrix, number

_EARTH_KM = 6371.0088


def given_points(given: Any) -> Cities:
    """Points are known by their place in the list, from 0, or by their keys."""
    if not isinstance(given, Iterable):
        raise ProblemError(f"read_tsp takes a file's path or a list of (x, y), not {brief(given)}")
    points = {}
    for name, point in given.items() if isinstance(given, Mapping) else enumerate(given):
        try:
            if isinstance(point, str) or not isinstance(point, Iterable):
                raise ValueError(f"{brief(point)} is no point like (x, y)")
            points[name] = tuple(map(number, point))
        except ValueError as error:
            raise ProblemError(f"city {brief(name)}: {error}") from None
        if len(points) > MOST_CITIES:
            raise ProblemError(TOO_MANY)
    if set(map(len, points.values())) not in ({2}, {3}):
        raise ProblemError("give at least one city, and all as (x, y) or all as (x, y, z)")
    return cities_at(points, on_globe=False)


def cities_at(points: dict[Any, Point], on_globe: bool) -> Cities:
    distances = matrix(list(points.values()), _great_circle if on_globe else math.dist)
    measure = "kilometres over the globe" if on_globe else "straight lines"
    return Cities(list(points), distances, False, [point[:2] for point in points.values()], measure)


def _great_circle(a: Point, b: Point) -> float:
    east, north, other_east, other_north = map(math.radians, (*a, *b))
    across = math.cos(north) * math.cos(other_north) * math.sin((east - other_east) / 2) ** 2
    return 2 * _EARTH_KM * math.asin(min(1, math.sqrt(math.sin((north - other_north) / 2) ** 2 + across)))
