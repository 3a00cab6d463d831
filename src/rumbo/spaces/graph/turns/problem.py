"""A query on a graph with turns. Its states are vertices, and its results list their nodes."""

from collections.abc import Callable, Iterable, Mapping
from functools import partial
from typing import Any

from rumbo.core.errors import ProblemError
from rumbo.core.pickles import pickled_in
from rumbo.paths.problem import Problem
from rumbo.spaces.graph.graph import Graph
from rumbo.spaces.graph.problem import GraphProblem
from rumbo.spaces.graph.routing.hidden import edge_code
from rumbo.spaces.graph.turns.vertices import VertexNames, node_of

# The user's functions of a node, each with what a mapping gives for a node that it lacks.
_OF_A_NODE = {"heuristic": 0, "is_goal": False, "show": "", "goal_cost": 0}
_ENDS = {"start", "starts", "goal", "goals"}


@pickled_in("rumbo.stored")
class TurnProblem(GraphProblem):
    """`graph` is the graph of vertices, and `map` is the user's."""

    outward = staticmethod(node_of)

    def __init__(self, map: Graph, starts: list[Any], goals: list[Any] | None):
        graph = map.expanded
        assert isinstance(graph.nodes, VertexNames)
        self.graph, self.names, self.map = graph, graph.nodes, map
        self.origins = [self.names.first[node] for node in map.numbers(starts)]
        self.ends = self.vertices(map.numbers(goals or ()))
        self.starts, self.given_goals = starts, goals
        self.goals = goals and (goals if len(self.ends) == len(goals) else self.names.take(self.ends))
        exercise = map.exercise
        if exercise.heuristic is not None and goals and set(goals) <= set(exercise.goals):
            self.estimates = {state: exercise.heuristic.get(node_of(state), 0) for state in self.names}
            self.approximate = exercise.approximate

    def street_map(self) -> Graph:
        return self.map

    def vertices(self, nodes: Iterable[int]) -> list[int]:
        first = self.names.first
        return [vertex for node in nodes for vertex in range(first[node], first[node + 1])]

    def hidden_codes(self, nodes: list[int], edges: list[tuple[int, int]]) -> frozenset[int]:
        moves = (
            edge_code(vertex, other)
            for tail, head in edges
            for vertex in self.vertices([tail])
            for other in self.vertices([head])
        )
        return frozenset([*self.vertices(nodes), *moves])

    @property
    def is_plain_query(self) -> bool:
        return len(self.origins) == 1 == len(self.given_goals or ()) and self.estimates is None

    def name_of(self, state: Any) -> str:
        return super().name_of(node_of(state))

    def __repr__(self) -> str:
        return repr(GraphProblem(self.map, self.starts, self.given_goals))

    def replace(self, **changes: Any) -> Problem:
        ends = {name: changes.pop(name) for name in _ENDS & changes.keys()}
        if not ends.keys() & {"goal", "goals"}:
            ends["goals"] = self.given_goals
        moved = super().replace(**ends)
        if not changes:
            return moved
        return ChangedTurnProblem(Problem.replace(moved, **_for_vertices(changes, self.map)), self.map)


@pickled_in("rumbo.stored")
class ChangedTurnProblem(Problem):
    """A `TurnProblem` with some of the user's own functions."""

    outward = staticmethod(node_of)

    def __init__(self, problem: Problem, map: Graph):
        vars(self).update(vars(problem))
        self.map = map

    def street_map(self) -> Graph:
        return self.map

    def account(self) -> None:
        return None  # The moves are a method of the graph's own problem, which is never compiled.

    def replace(self, **changes: Any) -> Problem:
        return ChangedTurnProblem(super().replace(**_for_vertices(changes, self.map)), self.map)


def _for_vertices(changes: dict[str, Any], map: Graph) -> dict[str, Any]:
    """The changes, which speak of nodes, as a problem of vertices takes them."""
    if others := changes.keys() - {*_OF_A_NODE, *_ENDS, "approximate"}:
        raise ProblemError(
            f"a graph with turns has moves and keys of its own, so {min(others)}= cannot be replaced"
        )
    changes = dict(changes)
    for name, missing in _OF_A_NODE.items():
        if changes.get(name) is not None:
            changes[name] = partial(_at_node, changes[name], missing)
    if "goal" in changes:
        changes["goals"] = [changes.pop("goal")]
    if changes.get("goals") is not None:
        changes["goals"] = TurnProblem(map, [], list(changes["goals"])).goals
    return changes


@pickled_in("rumbo.stored")
def _at_node(given: Callable[[Any], Any] | Mapping[Any, Any], missing: Any, state: Any) -> Any:
    return given.get(node_of(state), missing) if isinstance(given, Mapping) else given(node_of(state))
