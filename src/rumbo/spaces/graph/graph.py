"""A graph held in memory, to be queried any number of times."""

from array import array
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any

from rumbo.core.errors import ProblemError
from rumbo.core.pickles import pickled_in
from rumbo.core.workers import checked_workers
from rumbo.engine.engine import can_compile
from rumbo.files.text import FilePath
from rumbo.paths.result import Result
from rumbo.spaces.graph.geometry import Geometry, calibrate
from rumbo.spaces.graph.lookup import node_from_text, unknown_node
from rumbo.spaces.graph.problem import TEXTBOOK_ARCS, GraphProblem, listed
from rumbo.spaces.graph.routing.router import Router
from rumbo.spaces.graph.storage import convert
from rumbo.spaces.graph.storage.arcs import Arcs, group_arcs
from rumbo.spaces.graph.storage.buffers import Numbers
from rumbo.spaces.graph.storage.cost_columns import Weight
from rumbo.spaces.graph.storage.edges import Edges, negative_costs
from rumbo.spaces.graph.storage.names import ListedNames, Names

if TYPE_CHECKING:
    from rumbo.spaces.graph.changes import NewCosts
    from rumbo.spaces.graph.hierarchy.hierarchy import Hierarchy
    from rumbo.spaces.graph.hierarchy.skeleton import Skeleton
    from rumbo.spaces.graph.places.nearest import Finder
    from rumbo.spaces.graph.streets.reach import Reach
    from rumbo.spaces.graph.streets.route import Leg
    from rumbo.spaces.graph.streets.streets import Streets
    from rumbo.spaces.graph.turns.rules import TurnCosts
    from rumbo.spaces.graph.turns.turns import Turns

_ABSENT: Any = object()  # None is a name like any other


def weighed(read: Callable[[Any], Edges], weight: Any) -> Edges:
    """The edges that `read` gives for this weight, or for each of several."""
    if not isinstance(weight, tuple | list):
        return read(None if weight is True else weight)
    from rumbo.spaces.graph.weights.columns import with_each_weight

    return with_each_weight(read, weight)


@pickled_in("rumbo.spaces")
class Graph:
    """Nodes, and edges with costs. It never changes, may be shared by threads, and pickles.

    >>> from rumbo import search
    >>> graph = Graph.from_edges([("A", "B", 1), ("B", "C", 2), ("A", "C", 5)])
    >>> search(graph.problem("A", "C"))
    Result(solved, cost 3, optimal: A → B → C)
    """

    # A graph that 0.1.0 pickled has none of these.
    degrees: tuple[Numbers, Numbers] | None = None
    streets: "Streets | None" = None
    turns: "Turns | None" = None
    owners: Numbers | None = None  # the node of each vertex, if this is another graph's `expanded`
    direction_is_assumed = False  # whether it is directed only because its file does not say

    def __init__(self, edges: Edges):
        self.nodes: Names = edges.names
        self.directed = bool(edges.directed)
        self.direction_is_assumed = edges.direction_is_assumed
        self.edge_count = len(edges.tails)
        self.coordinates, self.degrees = edges.coordinates, edges.degrees
        self.labels, self.notes, self.exercise = edges.labels, edges.notes, edges.exercise
        ends = len(self.nodes), edges.tails, edges.heads
        self.arcs = group_arcs(*ends, edges.costs, both_ways=not self.directed)
        self.actions = _in_arc_order(edges.actions, *ends, not self.directed) if edges.actions else None
        self.streets, self.turns = edges.streets, edges.turns
        if self.streets is not None:
            self.streets = self.streets.taken(_in_arc_order(range(self.edge_count), *ends, not self.directed))
        self.hierarchy: Hierarchy | None = None
        self.prepared = False

    @classmethod
    def of_arcs(cls, nodes: Names, arcs: Arcs) -> "Graph":
        """For Rumbo's own use: a directed graph whose arcs are grouped already."""
        graph = cls(Edges(ListedNames({}), array("i"), array("i"), array("i")))
        graph.nodes, graph.arcs, graph.edge_count = nodes, arcs, len(arcs.heads)
        return graph

    @classmethod
    def from_edges(
        cls,
        edges: Iterable[Any],
        directed: bool = True,
        *,
        nodes: Iterable[Any] = (),
        positions: Any = None,
        negative: bool = False,
    ) -> "Graph":
        """From `(from, to)`, `(from, to, cost)` or `(from, to, cost, action)`: tuples, or an array's rows.

        `nodes` adds those that no edge touches. `positions` maps every node to its (x, y). A cost may be a
        tuple of numbers, and with `negative` it may be below 0.
        """
        with negative_costs(negative):
            return cls._built(convert.tuple_edges(edges, nodes), directed, positions, negative)

    @classmethod
    def from_networkx(
        cls,
        graph: Any,
        weight: Weight | Sequence[Weight] | Callable[[Any, Any, Any], Any] = None,
        *,
        positions: Any = None,
        negative: bool = False,
    ) -> "Graph":
        """`weight` is as in `read_graph`, or NetworkX's `f(u, v, attributes)`, whose None hides the edge.

        A multigraph's keys become the actions. Positions are the nodes' `x` and `y`, or `pos`.
        """
        with negative_costs(negative):
            edges = weighed(lambda one: convert.networkx_edges(graph, one), weight)
        return cls._built(edges, edges.directed, positions, negative)

    @classmethod
    def from_scipy(
        cls,
        matrix: Any,
        directed: bool = True,
        *,
        weight: bool = True,
        positions: Any = None,
        negative: bool = False,
    ) -> "Graph":
        """Every stored entry, a zero too, is an edge from its row to its column. Nodes count from 0."""
        with negative_costs(negative):
            return cls._built(convert.scipy_edges(matrix, weight), directed, positions, negative)

    @classmethod
    def _built(cls, edges: Edges, directed: bool, positions: Any, negative: bool = False) -> "Graph":
        edges.directed = directed
        if positions is not None:
            edges.coordinates, edges.degrees = convert.given_coordinates(positions, edges.names), None
        if negative or edges.further_costs is not None:
            from rumbo.spaces.graph.weights.graph import UnroutedGraph

            return UnroutedGraph(edges, bool(negative))
        return cls(edges)

    # Queries

    def problem(
        self,
        start: Any = _ABSENT,
        goal: Any = _ABSENT,
        *,
        starts: Iterable[Any] | None = None,
        goals: Iterable[Any] | None = None,
        hide_nodes: Iterable[Any] | None = None,
        hide_edges: Iterable[tuple[Any, Any]] | None = None,
    ) -> GraphProblem:
        """A path from the start to the goal, which default to an exercise's own.

        `hide_nodes` and `hide_edges`, as (from, to), are left out of this problem alone. If the nodes
        are given by their labels, the answer has labels too.
        """
        # A short trip takes a few microseconds, so the usual call skips what follows.
        is_usual = starts is goals is hide_nodes is hide_edges is None and type(self) is Graph
        if is_usual and self.turns is None and self.exercise.heuristic is None:
            number = self.nodes.number
            if (origin := number(start)) >= 0 and (end := number(goal)) >= 0:
                problem = object.__new__(GraphProblem)
                problem.graph, problem.starts, problem.goals = self, [start], [goal]
                problem.origins, problem.ends = [origin], [end]
                return problem
        if (starts is not None and start is not _ABSENT) or (goals is not None and goal is not _ABSENT):
            raise ProblemError("give start or starts=, and goal or goals=, but not both")
        if start is _ABSENT and starts is None and self.exercise.start is not None:
            start = self.exercise.start
        starts = [start] if start is not _ABSENT else listed("starts", () if starts is None else starts)
        if not starts:
            raise ProblemError("give where to begin: graph.problem(start, goal)")
        if goal is not _ABSENT:
            goals = [goal]
        else:
            goals = list(self.exercise.goals) or None if goals is None else listed("goals", goals)
        if self.labels and starts[0] not in self and starts[0] in self.by_label:
            return self.by_label.problem(
                starts=starts, goals=goals, hide_nodes=hide_nodes, hide_edges=hide_edges
            )
        problem = self._query(starts, goals)
        if hide_nodes is not None or hide_edges is not None:
            problem.hide(() if hide_nodes is None else hide_nodes, () if hide_edges is None else hide_edges)
        return problem

    def _query(self, starts: list[Any], goals: list[Any] | None) -> GraphProblem:
        if self.turns is None:
            return GraphProblem(self, starts, goals)
        from rumbo.spaces.graph.turns.problem import TurnProblem

        return TurnProblem(self, starts, goals)

    def prepare(self, workers: int | None = None) -> "Graph":
        """Build a contraction hierarchy for many queries, on all cores or so many, and return the graph.

        `hierarchy` stays None where none would help: on a tiny graph, or on one without the bottlenecks of a
        road map, such as a social network. Costs are the same either way.
        """
        return self._prepare(checked_workers(workers), None)

    def _prepare(self, workers: int | None, like: "Graph | None") -> "Graph":
        searched = self.expanded
        if (
            not self.prepared
            and len(searched.arcs.heads) >= TEXTBOOK_ARCS
            and searched.router.may_compile
            and can_compile()
        ):
            from rumbo.spaces.graph.hierarchy.building import build_hierarchy
            from rumbo.spaces.graph.routing.batches import thread_count

            self.hierarchy = searched.hierarchy = build_hierarchy(self, thread_count(workers), like)
            searched.router = Router(searched)
            vars(self).pop("by_label", None)
        self.prepared = searched.prepared = True
        return self

    def paths(self, pairs: Iterable[tuple[Any, Any]], workers: int | None = None) -> list[Result]:
        """The result for each (start, goal), in order, found on all cores or so many."""
        from rumbo.spaces.graph.routing.batches import pair_results

        return pair_results(self, pairs, workers)

    def costs(self, pairs: Iterable[tuple[Any, Any]], workers: int | None = None) -> list[Any]:
        """As `paths`, but only the lowest costs, with `inf` where there is no path."""
        from rumbo.spaces.graph.routing.batches import pair_costs

        return pair_costs(self, pairs, workers)

    def matrix(
        self,
        sources: Iterable[Any] | None = None,
        targets: Iterable[Any] | None = None,
        workers: int | None = None,
    ) -> Any:
        """The lowest costs as a NumPy array of floats, a row for each source. Each defaults to all nodes."""
        from rumbo.spaces.graph.routing.matrix import cost_matrix

        workers = checked_workers(workers)
        return cost_matrix(self, self._or_all("sources", sources), self._or_all("targets", targets), workers)

    def _or_all(self, name: str, nodes: Iterable[Any] | None) -> Sequence[int]:
        """The numbers of the nodes that were given as this argument, or of all nodes."""
        return range(len(self)) if nodes is None else self.numbers(listed(name, nodes))

    def reach(
        self, start: Any = _ABSENT, max_cost: Any = None, *, starts: Iterable[Any] | None = None
    ) -> "Reach":
        """The nodes within a cost of the start, as a mapping to their costs, which also has `to_geojson()`."""
        from rumbo.spaces.graph.streets.reach import Reach

        return Reach(self, self.problem(start, starts=starts).starts, max_cost)

    # Graphs like this one

    def with_turns(self, costs: "TurnCosts") -> "Graph":
        """A graph whose turns cost more. It is not prepared.

        `costs` is a mapping or a function of the nodes `(before, at, after)`, and `inf` bans the turn. Paths list
        the same nodes as before, and may pass one twice.
        """
        from rumbo.spaces.graph.changes import unprepared
        from rumbo.spaces.graph.turns.rules import with_turn_costs

        graph = unprepared(self)
        graph.turns = with_turn_costs(self, costs)
        return graph

    def with_costs(self, costs: "NewCosts") -> "Graph":
        """A graph with new costs. If this one is prepared then so is that, in a fraction of the time.

        `costs` is a mapping from some (from, to) pairs, a function of `(from, to, cost)`, or a sequence in the order
        of `edges()`. `inf` closes an edge.
        """
        from rumbo.spaces.graph.changes import with_costs

        return self._prepared_alike(with_costs(self, costs))

    def without(
        self, *, streets: Iterable[str] = (), edges: Iterable[Any] = (), nodes: Iterable[Any] = ()
    ) -> "Graph":
        """As `with_costs`, with streets closed by name, edges as (from, to), and all the edges of some nodes."""
        from rumbo.spaces.graph.changes import without

        return self._prepared_alike(without(self, streets, edges, nodes))

    def _prepared_alike(self, changed: "Graph") -> "Graph":
        return changed if self.hierarchy is None else changed._prepare(None, self)

    def save(self, path: FilePath) -> None:
        """Write a .rumbo file, whole or not at all. `read_graph` opens it, prepared if this graph is."""
        from rumbo.spaces.graph.saved.graphs import save_graph

        save_graph(self, path)

    # Looking at it

    def __len__(self) -> int:
        return len(self.nodes)

    def __contains__(self, node: Any) -> bool:
        return node in self.nodes

    def __iter__(self) -> Iterator[Any]:
        return iter(self.nodes)

    def __repr__(self) -> str:
        return f"<Graph: {self.description}>"

    @property
    def description(self) -> str:
        """Its size, and how its file was read."""
        counts = ((len(self), "node"), (self.edge_count, "edge"))
        sizes = (f"1 {noun}" if count == 1 else f"{count:,} {noun}s" for count, noun in counts)
        return ", ".join([*sizes, "directed" if self.directed else "undirected", *self.notes])

    def cost_of(self, arc: int) -> Any:
        """For Rumbo's own use: the cost of the arc with this number, in a form that can be added."""
        return self.arcs.costs[arc]

    def edges(self) -> Iterator[tuple[Any, Any, Any]]:
        """Each edge once, as (from, to, cost)."""
        names, arcs = list(self.nodes), self.arcs
        for tail, head, cost in zip(arcs.tails(), arcs.heads, arcs.costs, strict=True):
            if self.directed or tail <= head:
                yield names[tail], names[head], cost

    def neighbours(self, node: Any) -> list[tuple[Any, Any]]:
        """(next, cost) for each edge that leaves the node, in the order given."""
        span = self.arcs.leaving(*self.numbers([node]))
        heads = self.nodes.take(self.arcs.heads[span.start : span.stop])
        return list(zip(heads, self.arcs.costs[span.start : span.stop], strict=True))

    @property
    def positions(self) -> Mapping[Any, tuple[float, float]] | None:
        return self.coordinates and _Positions(self.nodes, *self.coordinates)

    @property
    def aspect(self) -> float:
        """The length of a unit of x in units of y, as the costs suggest: below 1 for longitudes."""
        return self.geometry.scale_x / self.geometry.scale_y if self.geometry else 1.0

    def nearest(self, x: Any, y: Any = None, *, anywhere: bool = False, role: str | None = None) -> Any:
        """The node nearest to a point. On a street map, x is the longitude and y the latitude.

        Two arrays, or one with rows of (x, y), give a list of nodes. A point far from the map is an error that
        gives the distance, unless `anywhere` is true. With a `role`, nodes that are cut off from most of the map
        are passed over: as a "start", as a "goal", or as "both".
        """
        return self.finder.nodes_near(self, x, y, anywhere, role)

    def node(self, text: str, notes: list[str] | None = None, role: str = "both") -> Any:
        """The node that a person means by this text: a name, a number, a label, or `near:X,Y`.

        For a point, `role` is as in `nearest`, and a sentence that gives the node and its distance is added to `notes`.
        """
        if self.labels and text[:1].isalpha() and text not in self and text in self.by_label:
            return self.nodes[self.by_label.nodes.number(text)]
        if not text.startswith("near:") or text in self:
            return node_from_text(text, self.nodes, self.labels)
        node, words = self.finder.node_in_words(self, text, role)
        if notes is not None:
            notes.append(words)
        return node

    def legs(self, result: Result) -> "list[Leg]":
        """As `result.legs()`, also for a result that was pickled, and so has lost its graph."""
        from rumbo.spaces.graph.streets.route import legs_of

        return legs_of(self, result)

    def to_geojson(self, result: Result) -> dict[str, Any]:
        """As `result.to_geojson()`, also for a result that was pickled."""
        from rumbo.spaces.graph.streets.route import route_feature

        return route_feature(self, result)

    def numbers(self, nodes: Iterable[Any]) -> list[int]:
        """Where the nodes are in `nodes`. An unknown one is an error."""
        numbers = []
        for node in nodes:
            number = self.nodes.number(node)
            if number < 0:
                raise unknown_node(node, self.nodes, self.labels)
            numbers.append(number)
        return numbers

    # Made at first use

    @cached_property
    def reverse_arcs(self) -> Arcs:
        return self.arcs.reversed() if self.directed else self.arcs

    @cached_property
    def reverse_actions(self) -> list[Any] | None:
        if not (self.directed and self.actions):
            return self.actions
        return _in_arc_order(self.actions, len(self), self.arcs.heads, self.arcs.tails(), both_ways=False)

    @cached_property
    def geometry(self) -> Geometry | None:
        return self.coordinates and calibrate(self.arcs, *self.coordinates)

    @cached_property
    def by_label(self) -> "Graph":
        """The same graph, whose nodes are called by their labels."""
        from rumbo.spaces.graph.views import by_label

        return by_label(self)

    @cached_property
    def router(self) -> Router:
        return Router(self)

    @cached_property
    def skeleton(self) -> "Skeleton | None":
        from rumbo.spaces.graph.hierarchy.skeleton import skeleton_of

        return skeleton_of(self.arcs)

    @cached_property
    def finder(self) -> "Finder":
        from rumbo.spaces.graph.places.nearest import Finder

        return Finder(self)

    @property
    def expanded(self) -> "Graph":
        """The graph that is searched: this one, or where there are turns, that of their vertices."""
        return self if self.turns is None else self._of_vertices

    @cached_property
    def _of_vertices(self) -> "Graph":
        from rumbo.spaces.graph.turns.vertices import expand

        return expand(self)

    def __getstate__(self) -> dict[str, Any]:
        remade = (
            "router",
            "reverse_arcs",
            "reverse_actions",
            "finder",
            "skeleton",
            "_of_vertices",
            "by_label",
        )
        return {name: value for name, value in vars(self).items() if name not in remade}


def _in_arc_order(values: Any, size: int, tails: Numbers, heads: Numbers, both_ways: bool) -> list[Any]:
    order = group_arcs(size, tails, heads, array("i", range(len(tails))), both_ways).costs
    return [values[edge] for edge in order]


class _Positions(Mapping[Any, tuple[float, float]]):
    def __init__(self, nodes: Names, xs: Numbers, ys: Numbers):
        self.nodes, self.xs, self.ys = nodes, xs, ys

    def __len__(self) -> int:
        return len(self.nodes)

    def __iter__(self) -> Iterator[Any]:
        return iter(self.nodes)

    def __getitem__(self, node: Any) -> tuple[float, float]:
        number = self.nodes.number(node)
        if number < 0:
            raise KeyError(node)
        return self.xs[number], self.ys[number]
