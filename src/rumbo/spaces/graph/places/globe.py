"""Distances on the Earth."""

from typing import Any

import numpy as np

EARTH_RADIUS = 6_371_009  # metres, on average


def great_circle(longitude: Any, latitude: Any, other_longitude: Any, other_latitude: Any) -> Any:
    """In metres, by the haversine formula. The arguments are degrees, or arrays of them."""
    north, east = np.radians(latitude - other_latitude), np.radians(longitude - other_longitude)
    narrowing = np.cos(np.radians(latitude)) * np.cos(np.radians(other_latitude))
    haversine = np.sin(north / 2) ** 2 + narrowing * np.sin(east / 2) ** 2
    return 2 * EARTH_RADIUS * np.arcsin(np.sqrt(np.clip(haversine, 0, 1)))


def are_degrees(xs: Any, ys: Any) -> Any:
    """Whether the point, or each of the points, could be a longitude and a latitude."""
    return (abs(xs) <= 180) & (abs(ys) <= 90)
