"""The node nearest to a point, and how far away it is. A point far from the map has none."""

import math
from dataclasses import dataclass
from numbers import Real
from typing import TYPE_CHECKING, Any

import numpy as np

from rumbo.core.errors import ProblemError, brief
from rumbo.spaces.graph.storage.buffers import Numbers

if TYPE_CHECKING:
    from rumbo.spaces.graph.graph import Graph

_EARTH_RADIUS = 6_371_009  # metres, on average
_LEAST_MARGIN = 0.25  # of the map's diagonal
_MARGIN_IN_SPACINGS = 2  # a map of a few nodes says little about where it ends


@dataclass(frozen=True)
class Nearest:
    node: Any
    distance: str
    """In words, with its unit."""


def point_from_text(text: str) -> tuple[float, float]:
    try:
        x, y = map(float, text.split(","))
    except ValueError:
        raise ProblemError(f"a point is near:X,Y, such as near:10.75,59.91; not {brief(text)}") from None
    return x, y


def find_nearest(graph: "Graph", x: float, y: float, anywhere: bool = False) -> Nearest:
    """A projected map is asked by longitude and latitude first, and then in its own units."""
    if not (graph.coordinates and graph.nodes):
        raise ProblemError("the graph has no positions, so no node is near a point")
    if not all(isinstance(part, Real) and math.isfinite(part) for part in (x, y)):
        raise ProblemError(f"a point is two finite numbers, not {brief((x, y))}")
    x, y = float(x), float(y)
    maps: list[_Plane] = []
    if graph.degrees:
        maps.append(_Globe(*graph.degrees))
    if graph.coordinates != graph.degrees:
        maps.append(_Plane(*graph.coordinates, graph.aspect))
    holder = next((one for one in maps if one.holds(x, y)), None)
    chosen = holder or (maps[0] if _are_degrees(x, y) else maps[-1])
    number = int(chosen.distances(x, y).argmin())
    nearest = Nearest(graph.nodes[number], chosen.distance_in_words(number, x, y))
    if holder or anywhere:
        return nearest
    far = f"({x:.12g}, {y:.12g}) is far off the map: the nearest node, {brief(nearest.node)}, is {nearest.distance}"
    if any(one.holds(y, x) for one in maps):  # maps on the web give the latitude first
        raise ProblemError(f"{far}. ({y:.12g}, {x:.12g}) is on it: x, or the longitude, goes first")
    raise ProblemError(f"{far}. The map has {chosen.extent()}")


class _Plane:
    """`aspect` is the length of a unit of x in units of y."""

    def __init__(self, xs: Numbers, ys: Numbers, aspect: float):
        self.xs, self.ys, self.aspect = np.asarray(xs, float), np.asarray(ys, float), aspect

    def holds(self, x: float, y: float) -> bool:
        """Whether the point lies in the box round all the nodes, or within a margin of that box."""
        diagonal = math.hypot(np.ptp(self.xs) * self.aspect, np.ptp(self.ys))
        margin = diagonal * max(_LEAST_MARGIN, _MARGIN_IN_SPACINGS / math.sqrt(len(self.xs)))
        across = max(self.xs.min() - x, x - self.xs.max(), 0)
        up = max(self.ys.min() - y, y - self.ys.max(), 0)
        return bool(math.hypot(across * self.aspect, up) <= margin)

    def distances(self, x: float, y: float) -> Any:
        return np.hypot((self.xs - x) * self.aspect, self.ys - y)

    def distance_in_words(self, number: int, x: float, y: float) -> str:
        node_x, node_y = self.xs[number], self.ys[number]
        words = f"{_rounded(math.hypot(node_x - x, node_y - y))} away"
        could_be_degrees = _are_degrees(x, y) and _are_degrees(np.abs(self.xs).max(), np.abs(self.ys).max())
        if could_be_degrees and (self.xs % 1).any():
            words += f" ({_length(_great_circle(node_x, node_y, x, y))}, if the positions are degrees)"
        return words

    def extent(self) -> str:
        xs, ys = self.xs, self.ys
        return f"x from {xs.min():.9g} to {xs.max():.9g}, and y from {ys.min():.9g} to {ys.max():.9g}"


class _Globe(_Plane):
    """Positions that are known to be longitudes and latitudes."""

    def __init__(self, longitudes: Numbers, latitudes: Numbers):
        super().__init__(longitudes, latitudes, math.cos(math.radians(np.mean(latitudes))))

    def holds(self, x: float, y: float) -> bool:
        return _are_degrees(x, y) and super().holds(x, y)

    def distances(self, x: float, y: float) -> Any:
        return _great_circle(self.xs, self.ys, x, y)

    def distance_in_words(self, number: int, x: float, y: float) -> str:
        return f"{_length(_great_circle(self.xs[number], self.ys[number], x, y))} away"


def _are_degrees(x: float, y: float) -> bool:
    return abs(x) <= 180 and abs(y) <= 90


def _great_circle(longitude: Any, latitude: Any, x: float, y: float) -> Any:
    """In metres, by the haversine formula."""
    north, east = np.radians(latitude - y), np.radians(longitude - x)
    narrowing = np.cos(np.radians(latitude)) * math.cos(math.radians(y))
    haversine = np.sin(north / 2) ** 2 + narrowing * np.sin(east / 2) ** 2
    return 2 * _EARTH_RADIUS * np.arcsin(np.sqrt(np.clip(haversine, 0, 1)))


def _length(metres: float) -> str:
    return f"{metres:.0f} m" if metres < 1000 else f"{_rounded(metres / 1000)} km"


def _rounded(distance: float) -> str:
    return f"{distance:,.0f}" if 100 <= distance < 1e15 else f"{distance:.3g}"
