"""A small graph with its costs and estimates, written out whole."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from decimal import ROUND_DOWN
from itertools import chain, islice
from typing import Any

from rumbo.core.errors import ProblemError
from rumbo.exercises.census import Census
from rumbo.exercises.literals import Number, on_paper, section, spelled
from rumbo.exercises.sheet import too_large
from rumbo.paths.problem import Problem
from rumbo.paths.space.function_space import FunctionSpace

MOST_EDGES = 300
Edge = tuple[str, str, Number]


@dataclass
class RoadMap:
    roads: dict[str, list[tuple[str, Number]]]
    """For each state, its successors and their costs, in the order in which they are generated."""
    start: str
    goals: list[str]
    estimates: dict[str, Number] = field(default_factory=dict)
    positions: dict[str, tuple[float, float]] = field(default_factory=dict)

    @property
    def edges(self) -> list[Edge]:
        return [(tail, head, cost) for tail, roads in self.roads.items() for head, cost in roads]

    @property
    def is_two_way(self) -> bool:
        return Counter(self.edges) == Counter((head, tail, cost) for tail, head, cost in self.edges)

    @property
    def is_alphabetical(self) -> bool:
        """Whether successors come in an order that a student can tell from their names alone."""
        lists = ([head.lower() for head, _ in roads] for roads in self.roads.values())
        are_plain = all(name.isascii() and name.replace(" ", "").isalpha() for name in self.roads)
        return are_plain and all(heads == sorted(set(heads)) for heads in lists)

    def inconsistent_edges(self) -> list[Edge]:
        h = self.estimates
        return [(tail, head, cost) for tail, head, cost in self.edges if h and h[tail] > cost + h[head]]

    def problem(self) -> Problem:
        backwards: dict[str, list[tuple[str, Number]]] = {name: [] for name in self.roads}
        for tail, head, cost in self.edges:
            backwards[head].append((tail, cost))
        return Problem(
            start=self.start,
            goals=self.goals,
            edges=self.roads,
            reverse_edges=self.roads if self.is_two_way else backwards,
            heuristic=self.estimates or None,
        )

    def source(self) -> str:
        """The exercise's own file."""
        edges = self.edges
        # The reader gives a state its successors in the order of the edges, so a sorted list keeps them sorted.
        once = self.is_two_way and self.is_alphabetical and all(tail != head for tail, head, _ in edges)
        if once:
            edges = [edge for edge in edges if edge[0].lower() < edge[1].lower()]
            edges.sort(key=lambda edge: (edge[0].lower(), edge[1].lower()))
        lonely = [name for name in self.roads if not any(name in edge[:2] for edge in edges)]
        lines = [
            f"directed = {'false' if once else 'true'}",
            f"start = {spelled(self.start)}",
            f"goals = {spelled(self.goals)}",
            *([f"nodes = {spelled(lonely)}"] if lonely else []),
            "edges = [",
            *(f"    {spelled(edge)}," for edge in edges),
            "]",
            *section("heuristic", self.estimates),
            *section("positions", self.positions),
        ]
        return "\n".join(lines) + "\n"


def road_map_of(problem: Problem) -> RoadMap:
    """Write out a problem: its listed states, and all that can be reached from them or from its start."""
    if len(problem.starts) > 1:
        raise ProblemError("an exercise has one start")
    if any(getattr(problem, part, None) for part in ("resources", "goal_cost", "negative", "outward")):
        raise ProblemError(
            "an exercise takes a plain graph: no resources, goal costs, negative costs or turns"
        )
    space = FunctionSpace(problem)
    census = Census(problem, space.key, "states")
    for state in chain([problem.start], problem.goals or (), _listed_states(problem)):
        census.name(state)
    road_map = RoadMap({}, census.name(problem.start), [])
    for name, state in census.members:
        edges = islice(space.edges(state), MOST_EDGES + 1)
        road_map.roads[name] = [(census.name(other), on_paper(cost)) for other, cost, _ in edges]
        if len(road_map.edges) > MOST_EDGES:
            raise too_large(MOST_EDGES, "edges")
        if space.is_goal(state, space.key(state)):
            road_map.goals.append(name)
        if problem.heuristic is not None:  # Rounding down keeps an estimate from overestimating.
            road_map.estimates[name] = on_paper(space.estimate(state), ROUND_DOWN)
    if not road_map.goals:
        raise ProblemError("an exercise needs a goal, and none of this problem's states is one")
    graph = getattr(problem, "graph", None)
    if graph is not None and graph.coordinates:
        points = dict(zip(graph.nodes, zip(*graph.coordinates, strict=True), strict=True))
        road_map.positions = {name: points[state] for name, state in census.members}
    return road_map


def _listed_states(problem: Problem) -> Any:
    """A teacher's graph may have states that cannot be reached, and the question shows those too."""
    if hasattr(problem, "graph"):
        return problem.graph.nodes
    moves = problem.edges or problem.successors
    return moves if isinstance(moves, Mapping) else ()
