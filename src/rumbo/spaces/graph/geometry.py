"""A heuristic from positions, scaled to the graph's own costs so that it never overestimates."""

import math
from dataclasses import dataclass

from rumbo.core.pickles import pickled_in
from rumbo.engine.engine import Engine
from rumbo.engine.parts import Part
from rumbo.spaces.graph.storage.arcs import Arcs, ArcTables
from rumbo.spaces.graph.storage.buffers import Numbers, engine_for, fastest, table

_BINS = 1024
_SAMPLE = 2000
_MARGIN = 1 - 1e-12  # The scale is lowered by this factor, so that rounding cannot make it too high.
_EXACT_ARCS = 2000  # a smaller graph gets no slack, so that its heuristic is consistent too
_SLACK_IN_ARCS = 2


@pickled_in("rumbo.stored")
@dataclass(frozen=True, eq=False)
class Geometry:
    """A lower bound on the cost of any path: the scaled straight line between its ends, minus the slack.

    One short edge whose cost was rounded down would force a low scale on the whole graph. So a few edges may cost
    less than their scaled length, and the slack is the sum of those shortfalls.
    """

    xs: Numbers
    ys: Numbers
    scale_x: float
    scale_y: float
    slack: float


class Ruler(Part):
    def __init__(self, engine: Engine, geometry: Geometry):
        self.xs, self.ys = table(engine, geometry.xs), table(engine, geometry.ys)
        self.scale_x, self.scale_y, self.slack = geometry.scale_x, geometry.scale_y, geometry.slack

    def length(self, one: int, other: int) -> float:
        across = (self.xs[one] - self.xs[other]) * self.scale_x
        up = (self.ys[one] - self.ys[other]) * self.scale_y
        return math.sqrt(across * across + up * up)

    def least_cost(self, one: int, other: int) -> float:
        return max(0.0, self.length(one, other) - self.slack)


def calibrate(arcs: Arcs, xs: Numbers, ys: Numbers) -> Geometry | None:
    """The strongest bound that these positions give for these arcs, or None if they give none."""
    if isinstance(arcs.costs, list):  # exact numbers, which a float would spoil
        return None
    sample = _sample(arcs)
    aspect = max(_aspects(xs, ys, sample), key=lambda aspect: _fit(xs, ys, sample, aspect))
    ratios = _ratios(xs, ys, sample, aspect)
    if not ratios or not 0 < (usual := ratios[len(ratios) // 2]) < math.inf:
        return None
    engine = engine_for(arcs.costs)
    survey = _Survey(engine, arcs, Geometry(xs, ys, usual * aspect, usual, 0.0))
    share, slack = fastest(engine, survey.lowest_ratio)(), 0.0
    if len(arcs.costs) >= _EXACT_ARCS:
        allowed = _SLACK_IN_ARCS * sorted(cost for *_, cost in sample)[len(sample) // 2]
        share, slack = max((share, slack), survey.highest_share(allowed))
    scale = usual * share * _MARGIN
    return Geometry(xs, ys, scale * aspect, scale, slack) if 0 < scale < math.inf else None


def _sample(arcs: Arcs) -> list[tuple[int, int, float]]:
    nodes = range(0, arcs.node_count, 1 + len(arcs.heads) // _SAMPLE)
    return [(node, arcs.heads[arc], arcs.costs[arc]) for node in nodes for arc in arcs.leaving(node)[:50]]


def _aspects(xs: Numbers, ys: Numbers, sample: list[tuple[int, int, float]]) -> list[float]:
    """The possible lengths of a unit of x in units of y: on a plane, or where x or y is a latitude."""
    aspects = [1.0]
    for axis, power in ((ys, 1), (xs, -1)):
        middle = sum(axis[node] for node, *_ in sample) / max(len(sample), 1)
        degrees = (middle / unit for unit in (1, 1e6, 1e7))
        aspects += [math.cos(math.radians(angle)) ** power for angle in degrees if 1 < abs(angle) < 85]
    return aspects


def _ratios(xs: Numbers, ys: Numbers, sample: list[tuple[int, int, float]], aspect: float) -> list[float]:
    lengths = (math.hypot((xs[tail] - xs[head]) * aspect, ys[tail] - ys[head]) for tail, head, _ in sample)
    return sorted(cost / length for (*_, cost), length in zip(sample, lengths, strict=True) if length > 0)


def _fit(xs: Numbers, ys: Numbers, sample: list[tuple[int, int, float]], aspect: float) -> float:
    """How well an aspect fits: a low ratio of cost to length over the median ratio, so that 1 is best."""
    ratios = _ratios(xs, ys, sample, aspect)
    usual = ratios[len(ratios) // 2] if ratios else 0
    return ratios[len(ratios) // 50] / usual if usual else 0


class _Survey(Part):
    """Sorts the arcs that cost less than their length into bins, by the ratio of the two."""

    def __init__(self, engine: Engine, arcs: Arcs, geometry: Geometry):
        self.arcs, self.ruler = ArcTables(engine, arcs), Ruler(engine, geometry)
        self.lengths, self.costs = engine.column("f8", _BINS, 0.0), engine.column("f8", _BINS, 0.0)

    def lowest_ratio(self) -> float:
        lowest = math.inf
        for tail in range(len(self.arcs.first) - 1):
            for arc in self.arcs.leaving(tail):
                length, cost = self.ruler.length(tail, self.arcs.heads[arc]), self.arcs.costs[arc]
                if length > 0:
                    ratio = cost / length
                    lowest = min(lowest, ratio)
                    if ratio < 1:
                        self.lengths[int(ratio * _BINS)] += length
                        self.costs[int(ratio * _BINS)] += cost
        return lowest

    def highest_share(self, allowed: float) -> tuple[float, float]:
        """The highest factor on the lengths that needs no more slack than is `allowed`, and that slack."""
        best, length, cost = (0.0, 0.0), 0.0, 0.0
        for edge, (more_length, more_cost) in enumerate(zip(self.lengths[:], self.costs[:], strict=True), 1):
            length, cost = length + more_length, cost + more_cost
            slack = max(0.0, edge / _BINS * length - cost)
            if not slack <= allowed:
                break
            best = edge / _BINS, slack
        return best
