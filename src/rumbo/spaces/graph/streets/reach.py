"""What lies within a cost of a place: the nodes, the streets as far as the cost goes, and an outline round them."""

import math
from collections.abc import Iterator, Mapping
from itertools import accumulate
from numbers import Number
from typing import TYPE_CHECKING, Any

import numpy as np

from rumbo.core.errors import ProblemError, brief
from rumbo.core.plain import plain
from rumbo.paths.many.distances import distances
from rumbo.spaces.graph.problem import GraphProblem
from rumbo.spaces.graph.streets.lines import Lines, Point, as_lists, feature

if TYPE_CHECKING:
    from rumbo.spaces.graph.graph import Graph

_CELLS = 400  # along the diagonal of what is reached. The outline is drawn round the cells that streets pass.
_MARGIN = 2  # cells, which is enough to cover every street
_CONCAVITY = 0.06  # 1 would give the convex hull
_LEAST_CELL = 1e-5  # about a metre, in degrees


class Reach(Mapping[Any, Any]):
    """Each node that is within the cost, with its own lowest cost, the nearest first."""

    def __init__(self, graph: "Graph", starts: list[Any], max_cost: Any):
        if not isinstance(max_cost, Number) or isinstance(max_cost, complex) or not max_cost >= 0:  # type: ignore[operator]
            raise ProblemError(f"the cost to stay within must be a number, 0 or more; not {brief(max_cost)}")
        graph.numbers(starts)  # An unknown node is told in the user's own terms.
        self.graph, self.starts = graph, starts
        self.max_cost: Any = max_cost
        searched = graph.expanded
        found = distances(GraphProblem(searched, starts, None), max_cost=max_cost)
        if found.reason not in (None, "max_cost"):
            raise MemoryError
        self._by_vertex = dict(zip(searched.numbers(found), found.values(), strict=True))
        self._costs: dict[Any, Any] = {}
        for node, cost in zip(
            searched.nodes.along(list(self._by_vertex)), self._by_vertex.values(), strict=True
        ):
            self._costs.setdefault(node, cost)

    def __getitem__(self, node: Any) -> Any:
        return self._costs[node]

    def __iter__(self) -> Iterator[Any]:
        return iter(self._costs)

    def __len__(self) -> int:
        return len(self._costs)

    def __repr__(self) -> str:
        return f"<Reach: {len(self):,} nodes within {self.max_cost}>"

    def to_geojson(self) -> dict[str, Any]:
        """A FeatureCollection of the outline, the streets, and a point for each node. It needs Shapely."""
        lines = Lines(self.graph)
        points = [lines.point(number) for number in self.graph.numbers(self)]
        streets = list(self._streets(lines))
        aspect = math.cos(math.radians(points[0][1])) if lines.in_degrees else self.graph.aspect
        limit = plain(self.max_cost)
        features = [feature("Polygon", _outline(points, streets, aspect), kind="outline", max_cost=limit)]
        if streets:
            features.append(
                feature("MultiLineString", list(map(as_lists, streets)), kind="streets", max_cost=limit)
            )
        for point, (node, cost) in zip(points, self.items(), strict=True):
            features.append(feature("Point", list(point), kind="node", node=plain(node), cost=plain(cost)))
        return {"type": "FeatureCollection", "features": features}

    def _streets(self, lines: Lines) -> Iterator[list[Point]]:
        """Each edge that can be entered, up to where the cost runs out. A two-way edge may be entered at both ends."""
        graph, turns, moves = self.graph, self.graph.turns, self.graph.expanded.arcs
        shares: dict[tuple[int, int], float] = {}
        for vertex, cost in self._by_vertex.items():
            for move in moves.leaving(vertex):
                key = (turns.owners[vertex], turns.arcs[move]) if turns else (vertex, move)
                left = float(self.max_cost) - float(cost + (turns.penalties[move] if turns else 0))
                price = float(graph.arcs.costs[key[1]])
                if left > 0 or left >= price:
                    shares[key] = max(shares.get(key, 0), 1 if left >= price else left / price)
        whole: dict[tuple[Point, ...], None] = {}
        for (tail, arc), share in shares.items():
            if share == 1:
                line = tuple(lines.of_arc(tail, arc))
                whole[min(line, line[::-1])] = None
        yield from map(list, whole)
        for (tail, arc), share in shares.items():
            if share < 1 and min(line := tuple(lines.of_arc(tail, arc)), line[::-1]) not in whole:
                yield _cut(list(line), lines.lengths(list(line)), share)


def _cut(line: list[Point], lengths: list[float], share: float) -> list[Point]:
    """The beginning of the line that is such a share of its length."""
    marks, (xs, ys) = list(accumulate(lengths, initial=0)), zip(*line, strict=True)
    end = share * marks[-1]
    passed = [point for point, mark in zip(line[1:], marks[1:], strict=True) if mark < end]
    return [line[0], *passed, (float(np.interp(end, marks, xs)), float(np.interp(end, marks, ys)))]


def _outline(points: list[Point], streets: list[list[Point]], aspect: float) -> list[Any]:
    """The rings of a polygon that holds the points and the streets, and follows their shape."""
    try:
        import shapely
        from shapely.geometry.polygon import orient
    except ImportError:
        raise ProblemError(
            "drawing an outline needs Rumbo's `osm` extra, rumbo[osm]: pip install shapely"
        ) from None
    stretch = np.array([aspect, 1])
    corners = np.array([*points, *(point for line in streets for point in line)]) * stretch
    cell = max(math.hypot(*np.ptp(corners, axis=0)) / _CELLS, _LEAST_CELL)
    if streets:
        owners = np.arange(len(streets)).repeat(list(map(len, streets)))
        drawn = shapely.linestrings(corners[len(points) :], indices=owners)
        corners = np.concatenate([corners, shapely.get_coordinates(shapely.segmentize(drawn, cell))])
    cells = np.unique(np.round(corners / cell), axis=0)
    hull = shapely.concave_hull(shapely.multipoints(cells), _CONCAVITY)
    ring = orient(hull.buffer(_MARGIN, quad_segs=2)).exterior
    return [(shapely.get_coordinates(ring) * cell / stretch).tolist()]
