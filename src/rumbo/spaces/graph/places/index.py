"""Finds the nearest of many points, in a tree of boxes over points that lie along a Z-order curve."""

import math
from functools import cached_property
from typing import Any

import numpy as np

from rumbo.engine.engine import INTERPRETED, Engine, fastest_engine
from rumbo.engine.parts import Part
from rumbo.engine.policy import worth_compiling
from rumbo.spaces.graph.storage.buffers import fastest

_LEAF = 8  # points
_SCANS_FIRST = 6  # Building the tree takes about as long as so many scans of all the points.
_SECONDS_A_SEARCH = 1e-4  # interpreted
_SLICE = 20_000  # searches between two chances for Ctrl-C


class PointIndex:
    """`points` has a row of three coordinates for each. Of two that are equally near, the earlier is found."""

    def __init__(self, points: Any):
        self.points = points
        self.asked = 0

    def nearest(self, queries: Any) -> Any:
        self.asked += len(queries)
        if self.asked <= _SCANS_FIRST:
            return np.array([((self.points - query) ** 2).sum(axis=1).argmin() for query in queries], int)
        engine = fastest_engine() if worth_compiling(len(queries) * _SECONDS_A_SEARCH) else INTERPRETED
        found = np.zeros(len(queries), np.int64)
        search = fastest(engine, _Search(engine, *self.tree, np.ascontiguousarray(queries), found).run)
        for start in range(0, len(queries), _SLICE):
            search(start, min(start + _SLICE, len(queries)))
        return found

    @cached_property
    def tree(self) -> tuple[Any, Any, Any]:
        """The order of the points, the points in that order, and the boxes.

        Box b, which is its lowest corner and then its highest, holds the boxes 2b and 2b + 1. The second half of
        the boxes are the leaves.
        """
        order = _z_order(self.points).argsort()
        points, starts = self.points[order], np.arange(0, len(order), _LEAF)
        width = 1 << (len(starts) - 1).bit_length()
        boxes = np.empty((2 * width, 2, 3))
        boxes[:, 0], boxes[:, 1] = math.inf, -math.inf
        for corner, extreme in enumerate((np.minimum, np.maximum)):
            boxes[width : width + len(starts), corner] = extreme.reduceat(points, starts)
            for level in reversed(range(width.bit_length() - 1)):
                below = boxes[2 << level : 4 << level, corner]
                boxes[1 << level : 2 << level, corner] = extreme(below[::2], below[1::2])
        return order, points, boxes


def _z_order(points: Any) -> Any:
    """A code for each point, in which the bits of its three coordinates take turns."""
    low = points.min(axis=0)
    cells = ((points - low) / ((points.max(axis=0) - low).max() or 1.0) * ((1 << 21) - 1)).astype(np.int64)
    spread = sum((np.arange(1 << 11) >> bit & 1) << 3 * bit for bit in range(11))
    codes = np.take(spread, cells & (1 << 11) - 1) | np.take(spread, cells >> 11) << 33
    return codes[:, 0] << 2 | codes[:, 1] << 1 | codes[:, 2]


class _Search(Part):
    def __init__(self, engine: Engine, order: Any, points: Any, boxes: Any, queries: Any, found: Any):
        self.order, self.found = engine.table(order), engine.table(found)
        self.points, self.boxes = engine.table(points.reshape(-1)), engine.table(boxes.reshape(-1))
        self.queries = engine.table(queries.reshape(-1))
        self.first_leaf = len(boxes) // 2
        self.stack, self.gaps = engine.column("i4"), engine.column("f8")

    def run(self, start: int, end: int) -> None:
        for query in range(start, end):
            best, least = len(self.order), math.inf
            self.push(1, 0.0)
            while self.stack:
                box, gap = self.stack.pop(), self.gaps.pop()
                if gap > least:
                    continue
                if box < self.first_leaf:
                    self.push_halves(query, 2 * box)
                    continue
                first = (box - self.first_leaf) * _LEAF
                for at in range(first, min(first + _LEAF, len(self.order))):
                    distance = self.squared_distance(query, at)
                    if distance < least or (distance == least and self.order[at] < best):
                        best, least = self.order[at], distance
            self.found[query] = best

    def push(self, box: int, gap: float) -> None:
        self.stack.append(box)
        self.gaps.append(gap)

    def push_halves(self, query: int, box: int) -> None:
        """The nearer half goes on top."""
        one, other = self.squared_gap(query, box), self.squared_gap(query, box + 1)
        self.push(box + (one < other), max(one, other))
        self.push(box + (one >= other), min(one, other))

    def squared_gap(self, query: int, box: int) -> float:
        total = 0.0
        for axis in range(3):
            place = self.queries[3 * query + axis]
            gap = max(0.0, max(self.boxes[6 * box + axis] - place, place - self.boxes[6 * box + 3 + axis]))
            total += gap * gap
        return total

    def squared_distance(self, query: int, at: int) -> float:
        total = 0.0
        for axis in range(3):
            gap = self.points[3 * at + axis] - self.queries[3 * query + axis]
            total += gap * gap
        return total
