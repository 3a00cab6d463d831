"""A query on a graph, as a Problem."""

from collections.abc import Collection, Iterable, Mapping
from functools import cached_property
from time import perf_counter
from typing import TYPE_CHECKING, Any

from rumbo.core.errors import ProblemError, brief
from rumbo.core.pickles import pickled_in
from rumbo.core.status import FOUND
from rumbo.core.text import label
from rumbo.core.types import State
from rumbo.engine.engine import INTERPRETED, Engine, compiled_engine
from rumbo.engine.policy import Account, AtOnce
from rumbo.paths.kept.result import KeptResult
from rumbo.paths.node import Node
from rumbo.paths.options import Options
from rumbo.paths.problem import Problem
from rumbo.paths.result import Result
from rumbo.paths.search import Search
from rumbo.paths.space.base import Space
from rumbo.paths.space.function_space import FunctionSpace
from rumbo.paths.space.overestimates import Overestimate, overestimate_in
from rumbo.paths.strategy import Strategy
from rumbo.spaces.graph.routing.bidirectional_strategy import TwoWay
from rumbo.spaces.graph.routing.hidden import edge_code
from rumbo.spaces.graph.space import GraphSpace

if TYPE_CHECKING:
    from rumbo.spaces.graph.graph import Graph

TEXTBOOK_ARCS = 200  # a graph with fewer is searched as in the lectures, by A* or uniform cost
_MOST_ESTIMATED_GOALS = 32
_LEAST_MAPPED = 100  # a graph with fewer nodes is best drawn with their names
_TWO_WAY = TwoWay()


@pickled_in("rumbo.stored")
class GraphProblem(Problem):
    """Made by `Graph.problem`. `origins` and `ends` are the numbers of the starts and the goals."""

    # Problem's own constructor takes longer than a short query, so the parts that are absent stand here.
    is_goal = successors = cost = key = predecessors = show = None
    approximate = False
    heuristic_is_proven = moves_are_listed = True
    hide_nodes: Collection[Any] = ()
    hide_edges: Collection[Any] = ()
    closed: Collection[int] = frozenset()
    estimates: Mapping[Any, Any] | None = None

    def __init__(self, graph: "Graph", starts: list[Any], goals: list[Any] | None):
        self.graph = graph
        self.origins = graph.numbers(starts)
        self.ends = graph.numbers(goals) if goals else []
        self.starts, self.goals = starts, goals
        exercise = graph.exercise
        if exercise.heuristic is not None and goals and set(goals) <= set(exercise.goals):
            self.estimates, self.approximate = exercise.heuristic, exercise.approximate

    def hide(self, nodes: Iterable[Any], edges: Iterable[Any]) -> None:
        self.hide_nodes, self.hide_edges = listed("hide_nodes", nodes), listed("hide_edges", edges)
        graph = self.street_map()
        hidden_nodes, hidden_edges = graph.numbers(self.hide_nodes), []
        for edge in self.hide_edges:
            if not isinstance(edge, tuple | list) or len(edge) != 2:
                raise ProblemError(f"hide_edges= takes a list of (from, to) pairs, and {brief(edge)} is none")
            tail, head = graph.numbers(edge)
            if not graph.arcs.between(tail, head):
                raise ProblemError(f"there is no edge from {brief(edge[0])} to {brief(edge[1])} to hide")
            hidden_edges.append((tail, head))
            if not graph.directed:
                hidden_edges.append((head, tail))
        self.closed = self.hidden_codes(hidden_nodes, hidden_edges)

    def hidden_codes(self, nodes: list[int], edges: list[tuple[int, int]]) -> frozenset[int]:
        return frozenset([*nodes, *(edge_code(tail, head) for tail, head in edges)])

    def street_map(self) -> "Graph":
        return self.graph

    # The parts of any Problem, for code that calls them

    def edges(self, node: Any) -> list[tuple[Any, Any, Any]]:
        return self._moves(self._forward, node)

    def reverse_edges(self, node: Any) -> list[tuple[Any, Any, Any]]:
        return self._moves(self._backward, node)

    @property
    def heuristic(self) -> Any:  # type: ignore[override]
        if self.estimates is not None:
            return self._listed_estimate
        return self._estimate if 0 < len(self.ends) <= _MOST_ESTIMATED_GOALS and self.graph.geometry else None

    def _listed_estimate(self, node: Any) -> Any:
        return (self.estimates or {}).get(node, 0)

    @property
    def has_checkable_heuristic(self) -> bool:
        return self.estimates is not None

    def overestimate(self) -> Overestimate | None:
        router, query = self.graph.router, (self.ends, self.closed)
        last = router.last_check
        if last is None or last[0] != query:
            last = router.last_check = query, overestimate_in(self.estimates or {}, FunctionSpace(self))
        return last[1]

    def _estimate(self, node: Any) -> Any:
        return self._forward.estimate(*self.graph.numbers([node]))

    def _moves(self, space: GraphSpace, node: Any) -> list[tuple[Any, Any, Any]]:
        (number,) = self.graph.numbers([node])
        found = () if number in self.closed else space.edges(number)
        return [
            (space.decode(head), cost, space.decode_action(arc, number, head)) for head, cost, arc in found
        ]

    @cached_property
    def _forward(self) -> GraphSpace:
        return GraphSpace(self, INTERPRETED)

    @cached_property
    def _backward(self) -> GraphSpace:
        return GraphSpace(self, INTERPRETED, backward=True)

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if not name.startswith("_")}

    def __repr__(self) -> str:
        return f"<Problem from {brief(self.starts)} to {brief(self.goals)} in {self.graph!r}>"

    def replace(self, **changes: Any) -> Problem:
        ends = {"start", "starts", "goal", "goals"}
        given = {name: changes.pop(name) for name in ends & changes.keys()}
        starts = {} if given.keys() & {"start", "starts"} else {"starts": self.starts}
        goals = {} if given.keys() & {"goal", "goals"} else {"goals": self.goals}
        moved = self.street_map().problem(
            **given, **starts, **goals, hide_nodes=self.hide_nodes, hide_edges=self.hide_edges
        )
        if not changes:
            return moved
        if moved.estimates is not None and "is_goal" not in changes:
            changes.setdefault("heuristic", moved.estimates)  # as a table, which can be checked
        return Problem.replace(moved, **changes)

    # How it is drawn

    is_listed = True

    def name_of(self, state: State) -> str:
        labels = self.graph.labels
        return label(labels.get(state, state) if labels else state)

    def pictures(self) -> list[str]:
        if self.graph.coordinates is None:
            return ["graph", "tree", "steps"]
        if len(self.graph.nodes) < _LEAST_MAPPED:
            return ["graph", "map", "tree", "steps"]
        return ["map", "graph", "tree", "steps"]

    def sketch(self, result: Result) -> list[str] | None:
        graph = self.street_map()
        if graph.streets is None or not graph.streets.names or not graph.coordinates:
            return None
        from rumbo.spaces.graph.streets.route import route_in_words

        return route_in_words(graph, result)

    # How it is searched

    @property
    def is_plain_query(self) -> bool:
        return len(self.origins) == 1 == len(self.ends) and self.estimates is None

    def _goes_two_way(self) -> bool:
        return len(self.graph.arcs.heads) >= TEXTBOOK_ARCS and self.is_plain_query

    def space(self, engine: Engine) -> Space:
        return GraphSpace(self, engine)

    def account(self) -> Account | None:
        router = self.graph.router
        if not router.may_compile:
            return None
        return AtOnce() if router.engine.compiled else router.account

    def strategy_for(self, options: Options) -> Strategy | None:
        unusual = (options.ties, options.max_depth, options.max_cost, options.prune) != (None,) * 4
        if unusual or options.trace or options.parallel:
            return None
        plain = options.goal_test == "taken" and options.children == "given"
        return _TWO_WAY if plain and self._goes_two_way() else None

    def refutation(self) -> str | None:
        for name, nodes in (("start", self.origins), ("goal", self.ends)):
            if self.closed and nodes and all(node in self.closed for node in nodes):
                return f"the {name} is hidden"
        return None

    def shortcut(self, compile: bool = False) -> Result | None:
        graph, closed = self.graph, self.closed
        if len(graph.arcs.heads) < TEXTBOOK_ARCS or not self.is_plain_query or (closed and self.refutation()):
            return None
        began = perf_counter()
        if compile:
            if not graph.router.may_compile:
                return None
            graph.router.engine = compiled_engine()
        query_state, signal = graph.router.answer(graph, self.origins[0], self.ends[0], closed)
        result = object.__new__(_GraphResult)
        result.problem = self
        result.work = query_state.tally[:5], perf_counter() - began
        if not query_state.compiled:
            result.was_compiled = False
        if signal == FOUND:
            path = query_state.path()
            result.path = graph.nodes.along(path)
            result.cost = result.bound = query_state.lowest_cost[0]
            result.steps = len(path) - 1
            if graph.actions is not None:
                result.along = graph, path.copy()
        else:
            result.fail(self.closest_reachable)
        query_state.give_back()
        return result

    def closest_reachable(self) -> Node | None:
        """The `closest` node of a query that has no path.

        It needs a search of its own, since one from both ends may stop before it has seen that node.
        """
        return Search(self, "astar", max_expansions=None if self.heuristic else 1).run().closest


class _GraphResult(KeptResult):
    """Finding the actions takes many times as long as a prepared query, so that waits until they are read."""

    strategy = _TWO_WAY
    steps: int
    along: tuple["Graph", Any] | None = None

    @cached_property
    def actions(self) -> list[Any]:  # type: ignore[override]
        if self.along is None:
            return [None] * self.steps
        graph, path = self.along
        assert graph.actions is not None
        return [graph.actions[arc] for arc in graph.arcs.cheapest_along(list(map(int, path)))]


def listed(name: str, given: Any) -> list[Any]:
    if isinstance(given, str | bytes) or not isinstance(given, Iterable):
        raise ProblemError(f"{name}= takes a list, not {brief(given)}")
    return given.tolist() if hasattr(given, "tolist") else list(given)
