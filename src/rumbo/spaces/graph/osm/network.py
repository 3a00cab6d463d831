"""The ways of an extract as arcs between their nodes."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from rumbo.spaces.graph.osm.access import CLOSED, LOCAL, PUSHING, way_access
from rumbo.spaces.graph.osm.extract import UNITS_A_DEGREE, Extract, Tags
from rumbo.spaces.graph.osm.speeds import WALKING, duration, way_speed
from rumbo.spaces.graph.places.globe import great_circle
from rumbo.spaces.graph.storage.arcs import Arcs
from rumbo.spaces.graph.storage.names import SortedNames
from rumbo.spaces.graph.storage.vectors import first_of_groups, pack_vector

_KMH = 3.6  # in one metre a second


@dataclass
class Way:
    """Each pair is along the way's order of nodes, and then against it."""

    name: str | None
    speeds: list[float]
    """In km/h, or 0 where that direction is closed."""
    is_local: list[bool]
    seconds: int
    """How long a ferry takes from end to end, where the map says so, and otherwise 0."""


def describe_way(tags: Tags, mode: str, table: dict[str, float]) -> Way | None:
    is_ferry = tags.get("route") == "ferry"
    if "highway" not in tags:
        if not is_ferry:
            return None
        tags = {**tags, "highway": "ferry"}
    accesses = way_access(tags, mode)
    if accesses == (CLOSED, CLOSED):
        return None
    speeds = []
    for access, direction in zip(accesses, ("forward", "backward"), strict=True):
        speed = way_speed(tags, mode, direction, table)
        speeds.append(0 if access == CLOSED else min(speed, WALKING) if access == PUSHING else speed)
    is_local = [access == LOCAL for access in accesses]
    seconds = duration(tags.get("duration", "")) if is_ferry else 0
    return Way(tags.get("name") or tags.get("ref"), speeds, is_local, seconds)


class Network:
    """Every point of a way is a node, so an arc is a straight line, and any node of the map can be an end."""

    def __init__(self, extract: Extract, weight: str | int):
        self.extract = extract
        ids, is_placed = extract.points[:, 0], extract.is_placed()
        point_ways = np.repeat(np.arange(len(extract.ways)), np.diff(extract.first_point))
        # A segment goes from a point to the next.
        is_segment = (
            (point_ways[:-1] == point_ways[1:]) & is_placed[:-1] & is_placed[1:] & (ids[:-1] != ids[1:])
        )
        starts = np.flatnonzero(is_segment)
        end_points = np.concatenate([starts, starts + 1])
        node_ids, seen_at, ends = np.unique(ids[end_points], return_index=True, return_inverse=True)
        self.names = SortedNames(pack_vector(node_ids, "i8"))
        self.xs, self.ys = extract.points[end_points[seen_at], 1:].T / UNITS_A_DEGREE

        # Each segment stands twice in these vectors: along its way in the first half, and against it in the second.
        tails, heads = ends, np.roll(ends, len(starts))
        ways, directions = np.tile(point_ways[starts], 2), np.repeat([0, 1], len(starts))
        speeds = np.array([way.speeds for way in extract.ways]).reshape(-1, 2)[ways, directions]
        chosen = np.flatnonzero(speeds)
        chosen = chosen[tails[chosen].argsort(kind="stable")]
        self.tails, self.heads, self.ways = tails[chosen], heads[chosen], ways[chosen]
        self.is_local = np.array([way.is_local for way in extract.ways], bool).reshape(-1, 2)[
            self.ways, directions[chosen]
        ]
        if weight is False:
            costs = pack_vector(np.ones(len(chosen)), "i4")
        else:
            metres = great_circle(self.xs[tails], self.ys[tails], self.xs[heads], self.ys[heads])
            way_metres = np.bincount(ways, metres, len(extract.ways)) / 2
            metres = metres[chosen]
            costs = pack_vector(
                metres if weight == "length" else self._seconds(metres, speeds[chosen], way_metres), "f8"
            )
        self.arcs = Arcs(first_of_groups(self.tails, len(node_ids)), pack_vector(self.heads, "i4"), costs)

        self.is_junction = np.bincount(ends, minlength=len(node_ids)) != 2
        """Whether ways meet or end at each node."""
        self.is_junction[ends[ways != ways[seen_at][ends]]] = True

    def _seconds(self, metres: Any, speeds: Any, way_metres: Any) -> Any:
        """The time along each arc. A ferry's duration is shared out among its arcs by their lengths."""
        seconds = metres * _KMH / speeds
        durations = np.array([way.seconds for way in self.extract.ways])[self.ways]
        timed = np.flatnonzero(durations * metres)
        seconds[timed] = durations[timed] * metres[timed] / way_metres[self.ways[timed]]
        return seconds

    def way_nodes(self, way: int) -> list[int]:
        """The numbers of the way's nodes, with -1 for those that are not in the graph."""
        first = self.extract.first_point
        ids = self.extract.points[first[way] : first[way + 1], 0].tolist()
        return [self.names.number(one) for at, one in enumerate(ids) if at == 0 or one != ids[at - 1]]
