"""The question's picture of a road map. Each cost stands on its edge, where it cannot be taken for another's."""

import json
import math
from collections import Counter
from itertools import combinations
from typing import NamedTuple

from rumbo.exercises.literals import Number
from rumbo.exercises.paths.road_map import RoadMap
from rumbo.show import style
from rumbo.show.pictures import labels
from rumbo.show.pictures.diagram import Diagram
from rumbo.show.words import figure

_WIDEST_MAP = 1_100  # points; on a page, a wider one would have text too small to read
_LEAST_GAP = 85  # points between the centres of two states, which leaves room for a cost between them
Point = tuple[float, float]


class _Road(NamedTuple):
    tail: str
    head: str
    cost: Number
    is_two_way: bool


def map_diagram(road_map: RoadMap, informed: bool) -> Diagram:
    """The graph with its costs, and with its estimates if the strategy is `informed`."""
    roads = _roads(road_map)
    if places := _places(road_map, roads):
        return _drawn(Diagram("nop", splines="true"), road_map, roads, informed, places)
    ways = (Diagram(rankdir=way, ranksep=0.14, nodesep=0.2) for way in ("LR", "TB"))
    return min((_drawn(diagram, road_map, roads, informed, {}) for diagram in ways), key=_longest_side)


def _drawn(
    diagram: Diagram, road_map: RoadMap, roads: list[_Road], informed: bool, places: dict[str | int, Point]
) -> Diagram:
    positions = {part: f"{x:.1f},{y:.1f}" for part, (x, y) in places.items()}
    names = {name: f"s{at}" for at, name in enumerate(road_map.roads)}
    for name, short in names.items():
        roles = [
            role for role, ends in (("start", [road_map.start]), ("goal", road_map.goals)) if name in ends
        ]
        words = labels.stacked(
            labels.text(", ".join(roles), 9) if roles else None,
            labels.text(name, 14, bold=True),
            labels.text(f"h = {figure(road_map.estimates[name])}", 11) if informed else None,
            padding=0,
        )
        diagram.node(
            short, label=words, color=style.INK, penwidth=2.2 if roles else 1, pos=positions.get(name)
        )
    for at, road in enumerate(roads):
        price = labels.stacked(labels.text(figure(road.cost), 13))
        diagram.node(f"cost{at}", label=price, shape="plain", style="solid", pos=positions.get(at))
        arrow = "none" if road.is_two_way else "forward"
        diagram.edge(names[road.tail], f"cost{at}", color=style.FAINT)
        diagram.edge(f"cost{at}", names[road.head], color=style.FAINT, dir=arrow)
    return diagram


def _roads(road_map: RoadMap) -> list[_Road]:
    """Opposite edges of one cost are drawn as one. Each points away from the start, which then comes first."""
    order = [road_map.start]
    for name in order:
        order += (head for head, _ in road_map.roads[name] if head not in order)
    ranks = {name: at for at, name in enumerate(order)}
    left, roads = Counter(road_map.edges), []
    for tail, head, cost in sorted(road_map.edges, key=lambda edge: ranks.get(edge[0], len(order))):
        if left[tail, head, cost]:
            left[tail, head, cost] -= 1
            is_two_way = tail != head and left[head, tail, cost] > 0
            if is_two_way:
                left[head, tail, cost] -= 1
            roads.append(_Road(tail, head, cost, is_two_way))
    return roads


def _places(road_map: RoadMap, roads: list[_Road]) -> dict[str | int, Point]:
    """The point of each state, by its name, and of each cost, by its number; or none if the positions do not suit."""
    positions = road_map.positions
    nearest = min((math.dist(*pair) for pair in combinations(positions.values(), 2)), default=0)
    if not nearest:
        return {}
    gap = max(_LEAST_GAP, 75 + 9 * max(map(len, positions)))
    places: dict[str | int, Point] = {
        name: (x * gap / nearest, y * gap / nearest) for name, (x, y) in positions.items()
    }
    for at, road in enumerate(roads):
        (x, y), (other_x, other_y) = places[road.tail], places[road.head]
        places[at] = (x + other_x) / 2, (y + other_y) / 2
    distances = [math.dist(*pair) for pair in combinations(places.values(), 2)]
    return places if min(distances) > gap / 4 and max(distances) <= _WIDEST_MAP else {}


def _longest_side(diagram: Diagram) -> float:
    """It decides how much the picture must shrink, since its place on the page is nearly square."""
    return max(map(float, json.loads(diagram.render("json0"), strict=False)["bb"].split(",")))
