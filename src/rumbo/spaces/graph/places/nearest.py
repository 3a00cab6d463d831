"""The node nearest to a point, and how far away it is. A point far from the map has none."""

import math
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from rumbo.core.errors import ProblemError, brief
from rumbo.spaces.graph.places.globe import are_degrees, great_circle
from rumbo.spaces.graph.places.index import PointIndex
from rumbo.spaces.graph.storage.buffers import Numbers

if TYPE_CHECKING:
    from rumbo.spaces.graph.graph import Graph

_LEAST_MARGIN = 0.25  # of the map's diagonal
_MARGIN_IN_SPACINGS = 2  # a map of a few nodes says little about where it ends
_ROLES = (None, "start", "goal", "both")


class Finder:
    """A graph keeps one, with the indexes that it has built. It does not hold the graph, so both are freed together.

    A projected map is asked by longitude and latitude first, and then in its own units.
    """

    def __init__(self, graph: "Graph"):
        if not (graph.coordinates and graph.nodes):
            raise ProblemError("the graph has no positions, so no node is near a point")
        self.maps: list[_Plane] = []
        if graph.degrees:
            self.maps.append(_Globe(*graph.degrees))
        if graph.coordinates != graph.degrees:
            self.maps.append(_Plane(*graph.coordinates, graph.aspect))
        self.connected: dict[str, Any] | None = None

    def nodes_near(self, graph: "Graph", x: Any, y: Any, anywhere: bool, role: str | None) -> Any:
        """The node for a point, or a list of them for arrays."""
        if role not in _ROLES:
            raise ProblemError(f"role= is 'start', 'goal' or 'both', not {brief(role)}")
        xs, ys = _checked_points(x, y)
        nodes = graph.nodes.along(self.numbers(graph, xs.ravel(), ys.ravel(), anywhere, role)[0])
        return nodes if xs.ndim else nodes[0]

    def node_in_words(self, graph: "Graph", text: str, role: str) -> tuple[Any, str]:
        """The node for `near:X,Y`, and a sentence that says which it is."""
        try:
            x, y = map(float, text.removeprefix("near:").split(","))
        except ValueError:
            raise ProblemError(f"a point is near:X,Y, such as near:10.75,59.91; not {brief(text)}") from None
        xs, ys = _checked_points([x], [y])
        [nearest], [place] = self.numbers(graph, xs, ys, False, None)
        [number] = (
            self.numbers(graph, xs, ys, False, role)[0]
            if not self.suitable(graph, role)[nearest]
            else [nearest]
        )
        node, distance = graph.nodes[number], self.maps[place].distance_in_words
        words = f"{text} is taken as the node {brief(node)}, which is {distance(number, x, y)}"
        if number != nearest:
            words += f" ({brief(graph.nodes[nearest])} is {distance(nearest, x, y)}, but cut off from most of the map)"
        return node, words

    def suitable(self, graph: "Graph", role: str) -> Any:
        if self.connected is None:
            from rumbo.spaces.graph.places.components import well_connected

            self.connected = well_connected(graph)
        return self.connected[role]

    def numbers(self, graph: "Graph", xs: Any, ys: Any, anywhere: bool, role: str | None) -> tuple[Any, Any]:
        """For each point, its node's number, and which of the maps it was taken to be on."""
        on_first, on_last = self.maps[0].holds(xs, ys), self.maps[-1].holds(xs, ys)
        places = np.where(on_first | (~on_last & are_degrees(xs, ys)), 0, len(self.maps) - 1)
        if not anywhere and not (on_first | on_last).all():
            far = (on_first | on_last).argmin()
            raise self.too_far(graph, self.maps[places[far]], xs[far], ys[far])
        numbers = np.zeros(len(xs), np.int64)
        for place, one in enumerate(self.maps):
            if (here := places == place).any():
                numbers[here] = one.nearest(
                    xs[here], ys[here], role, self.suitable(graph, role) if role else None
                )
        return numbers, places

    def too_far(self, graph: "Graph", chosen: "_Plane", x: float, y: float) -> ProblemError:
        [number] = chosen.nearest(np.array([x]), np.array([y]), None, None)
        node, distance = brief(graph.nodes[number]), chosen.distance_in_words(number, x, y)
        far = f"({x:.12g}, {y:.12g}) is far off the map: the nearest node, {node}, is {distance}"
        if any(one.holds(y, x) for one in self.maps):  # maps on the web give the latitude first
            return ProblemError(f"{far}. ({y:.12g}, {x:.12g}) is on it: x, or the longitude, goes first")
        return ProblemError(f"{far}. The map has {chosen.extent()}")


def _checked_points(x: Any, y: Any) -> tuple[Any, Any]:
    """Two numbers or two vectors, from those or from rows of (x, y)."""
    given = x if y is None else (x, y)
    try:
        points = np.asarray(given)
        if points.dtype.kind not in "iufO":
            raise ValueError
        points = points.astype(float)
        xs, ys = points if y is not None else points.T if points.size else points.reshape(2, 0)
    except (TypeError, ValueError, OverflowError):
        raise ProblemError(
            "a point is two finite numbers, and many are two arrays of one length or rows of (x, y); "
            f"not {brief(given)}"
        ) from None
    if xs.ndim > 1:
        raise ProblemError(f"the arrays of x and y must be flat, not of shape {xs.shape}")
    if not (finite := (abs(xs) < 1e150) & (abs(ys) < 1e150)).all():  # whose squares are finite too
        at = finite.argmin()
        raise ProblemError(f"a point is two finite numbers, not {brief((xs.item(at), ys.item(at)))}")
    return np.asarray(xs), np.asarray(ys)


class _Plane:
    """`aspect` is the length of a unit of x in units of y."""

    def __init__(self, xs: Numbers, ys: Numbers, aspect: float):
        self.xs, self.ys, self.aspect = np.asarray(xs, float), np.asarray(ys, float), aspect
        self.left, self.right, self.bottom, self.top = (
            self.xs.min(),
            self.xs.max(),
            self.ys.min(),
            self.ys.max(),
        )
        self.indexes: dict[str | None, tuple[PointIndex, Any]] = {}

    def holds(self, xs: Any, ys: Any) -> Any:
        """Whether each point lies in the box round all the nodes, or within a margin of that box."""
        diagonal = math.hypot((self.right - self.left) * self.aspect, self.top - self.bottom)
        margin = diagonal * max(_LEAST_MARGIN, _MARGIN_IN_SPACINGS / math.sqrt(len(self.xs)))
        across = np.maximum(np.maximum(self.left - xs, xs - self.right), 0)
        up = np.maximum(np.maximum(self.bottom - ys, ys - self.top), 0)
        return np.hypot(across * self.aspect, up) <= margin

    def in_space(self, xs: Any, ys: Any) -> Any:
        """The points in three dimensions, where the nearest is the one with the shortest straight line."""
        return np.column_stack([xs * self.aspect, ys, np.zeros(len(xs))])

    def nearest(self, xs: Any, ys: Any, role: str | None, is_suitable: Any) -> Any:
        if role not in self.indexes:
            numbers = np.arange(len(self.xs)) if role is None else np.flatnonzero(is_suitable)
            self.indexes[role] = PointIndex(self.in_space(self.xs[numbers], self.ys[numbers])), numbers
        index, numbers = self.indexes[role]
        return numbers[index.nearest(self.in_space(xs, ys))]

    @cached_property
    def could_be_degrees(self) -> bool:
        return bool(are_degrees(self.xs, self.ys).all() and (self.xs % 1).any())

    def distance_in_words(self, number: int, x: float, y: float) -> str:
        node_x, node_y = self.xs[number], self.ys[number]
        words = f"{_rounded(math.hypot(node_x - x, node_y - y))} away"
        if are_degrees(x, y) and self.could_be_degrees:
            words += f" ({length_in_words(great_circle(node_x, node_y, x, y))}, if the positions are degrees)"
        return words

    def extent(self) -> str:
        return f"x from {self.left:.9g} to {self.right:.9g}, and y from {self.bottom:.9g} to {self.top:.9g}"


class _Globe(_Plane):
    """Positions that are known to be longitudes and latitudes."""

    def __init__(self, longitudes: Numbers, latitudes: Numbers):
        super().__init__(longitudes, latitudes, math.cos(math.radians(np.mean(latitudes))))

    def holds(self, xs: Any, ys: Any) -> Any:
        return are_degrees(xs, ys) & super().holds(xs, ys)

    def in_space(self, xs: Any, ys: Any) -> Any:
        east, north = np.radians(xs), np.radians(ys)
        return np.column_stack([np.cos(north) * np.cos(east), np.cos(north) * np.sin(east), np.sin(north)])

    def distance_in_words(self, number: int, x: float, y: float) -> str:
        return f"{length_in_words(great_circle(self.xs[number], self.ys[number], x, y))} away"


def length_in_words(metres: float) -> str:
    return f"{metres:.0f} m" if metres < 1000 else f"{_rounded(metres / 1000)} km"


def _rounded(distance: float) -> str:
    return f"{distance:,.0f}" if 100 <= distance < 1e15 else f"{distance:.3g}"
