"""The line that an arc draws on the map."""

import math
from functools import cached_property
from itertools import pairwise
from typing import TYPE_CHECKING, Any

import numpy as np

from rumbo.core.errors import ProblemError
from rumbo.spaces.graph.places.globe import are_degrees, great_circle

if TYPE_CHECKING:
    from rumbo.spaces.graph.graph import Graph

Point = tuple[float, float]


class Lines:
    """Points are longitudes and latitudes wherever the graph knows them, and otherwise its own positions."""

    def __init__(self, graph: "Graph"):
        if not graph.coordinates:
            raise ProblemError("the graph has no positions, so nothing of it can be put on a map")
        self.graph, self.coordinates = graph, graph.coordinates
        self.xs, self.ys = graph.degrees or graph.coordinates
        self.is_projected = graph.degrees is not None and graph.degrees != graph.coordinates

    @cached_property
    def could_be_degrees(self) -> bool:
        return bool(are_degrees(np.asarray(self.xs), np.asarray(self.ys)).all())

    @cached_property
    def in_degrees(self) -> bool:
        """Whether the points are known to be degrees, or are those of a street map and look like degrees."""
        if self.graph.degrees is not None:
            return True
        return (
            self.graph.streets is not None and self.could_be_degrees and bool((np.asarray(self.xs) % 1).any())
        )

    def point(self, node: int) -> Point:
        return float(self.xs[node]), float(self.ys[node])

    def of_arc(self, tail: int, arc: int) -> list[Point]:
        graph, (xs, ys) = self.graph, self.coordinates
        shape, origin = graph.streets.shape(arc) if graph.streets else [], (xs[tail], ys[tail])
        if shape and math.dist(shape[-1], origin) < math.dist(shape[0], origin):
            shape.reverse()
        bends = shape[1:-1]
        if bends and self.is_projected:
            bends = list(
                map(tuple, ((np.array(bends) - origin) @ self.to_degrees + self.point(tail)).tolist())
            )
        return [self.point(tail), *bends, self.point(graph.arcs.heads[arc])]

    @cached_property
    def to_degrees(self) -> Any:
        """The linear map from the graph's units to degrees that fits its nodes best. It serves for short distances."""
        own, degrees = np.column_stack(self.coordinates), np.column_stack([self.xs, self.ys])
        return np.linalg.lstsq(own - own.mean(axis=0), degrees - degrees.mean(axis=0))[0]

    def lengths(self, line: list[Point]) -> list[float]:
        """Of each step of the line: in metres if the points are degrees, and otherwise in their own unit."""
        if not self.in_degrees:
            return [math.dist(*step) for step in pairwise(line)]
        xs, ys = np.array(line).T
        return great_circle(xs[:-1], ys[:-1], xs[1:], ys[1:]).tolist()


def feature(kind: str, coordinates: Any, /, **properties: Any) -> dict[str, Any]:
    return {
        "type": "Feature",
        "geometry": {"type": kind, "coordinates": coordinates},
        "properties": properties,
    }


def as_lists(line: list[Point]) -> list[list[float]]:
    return list(map(list, line))
