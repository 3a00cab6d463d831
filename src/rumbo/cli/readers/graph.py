"""A graph file as a target of the command line."""

from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any
from unicodedata import normalize

from rumbo.cli.options import Target
from rumbo.cli.streets import options as streets
from rumbo.cli.targets import TABLE_OPTIONS, Loaded, refuse_others, table_options
from rumbo.core.errors import FormatError, ProblemError, brief
from rumbo.files.endings import format_of
from rumbo.files.numbers import as_number
from rumbo.paths.search import search
from rumbo.spaces.graph import Graph, read_graph

_OPTIONS = (
    "start",
    "goal",
    "undirected",
    "directed",
    "weight",
    "unweighted",
    "source",
    "target",
    "nodes",
    "negative",
)


def read(path: Path, target: Target, for_one_query: bool = False) -> Graph:
    refuse_others(target, "a graph", *_OPTIONS, *TABLE_OPTIONS, *streets.OPTIONS)
    if target.unweighted and target.weight is not None:
        raise ProblemError("give --weight or --unweighted, not both")
    if target.directed and target.undirected:
        raise ProblemError("give --directed or --undirected, not both")
    try:
        graph = _read(path, target, False if target.unweighted else target.weight)
    except FormatError as error:
        # A comma parts several columns, unless one column has that very name.
        is_unknown = "no column" in str(error) or "(weight=) is one of" in str(error)
        if "," not in (target.weight or "") or not is_unknown:
            raise
        graph = _read(path, target, [name.strip() for name in str(target.weight).split(",")])
    return streets.with_closures(graph, target, for_one_query)


def _read(path: Path, target: Target, weight: Any) -> Graph:
    return read_graph(
        path,
        target.directed if target.directed or target.undirected else None,
        weight,
        target.source,
        target.target,
        nodes=target.nodes,
        negative=target.negative,
        **table_options(target),
        **streets.reading_options(target),
    )


def load(path: Path, target: Target) -> Loaded:
    graph = read(path, target, for_one_query=True)
    notes = [f"{path.name}: {graph.description}"]
    start = graph.exercise.start if target.start is None else graph.node(target.start, notes, "start")
    goals = graph.exercise.goals if target.goal is None else (graph.node(target.goal, notes, "goal"),)
    if start is None or not goals:
        missing = "--goal"
        if start is None:
            missing = "--start" if goals else "--start and --goal"
        some = ", ".join(brief(graph.labels.get(node, node)) for node in graph.nodes[:3])
        if graph.coordinates:
            some += ", or near:X,Y for the nearest to a point"
        if "from a matrix" in graph.description:
            some += ". For a round trip through all of them, give --layout distances"
        elif target.start is None and target.goal is None and _may_be_bare_numbers(path, graph):
            some += (
                ". If its rows are the points of a round trip, give --layout points. "
                "If it is a grid, give --start and --goal as ROW,COLUMN"
            )
        raise ProblemError(
            f"give {missing}. {path.name} has {graph.description}; its nodes are such as {some}"
        )
    if target.start is not None and target.goal is not None:
        problem = between(graph, (target.start, target.goal), (start, *goals))
    else:
        problem = graph.problem(start, goals=goals)
    if graph.exercise.heuristic is not None and problem.estimates is None:
        notes.append("the file's heuristic is for another goal, so it is not used")
    return Loaded(problem, notes, if_unsolvable=direction_hint(graph))


def _may_be_bare_numbers(path: Path, graph: Graph) -> bool:
    """Rows of two or three numbers look the same whether they are edges, points or the rows of a grid."""
    are_numbers = not any(isinstance(as_number(node), str) for node in graph.nodes[:3])
    return are_numbers and "grid" in format_of(path).kinds


def between(graph: Graph, texts: tuple[str, str], ends: tuple[Any, ...]) -> Any:
    """The problem between the nodes that these texts named. If both were labels, its answer has labels too."""
    if all(end in graph.labels and text not in graph for end, text in zip(ends, texts, strict=True)):
        labels = graph.by_label.nodes.take(graph.numbers(ends))
        if [normalize("NFC", str(label)) for label in labels] == [normalize("NFC", text) for text in texts]:
            return graph.by_label.problem(*labels)
    return graph.problem(*ends)


def direction_hint(graph: Graph) -> Callable[[Any], str] | None:
    """For a file that does not state its direction: what to say of a problem that has no path."""
    if not graph.direction_is_assumed:
        return None

    @cache
    def undirected() -> Graph:
        from rumbo.spaces.graph.views import both_ways

        return both_ways(graph)

    def hint(problem: Any) -> str:
        starts, goals = (
            graph.nodes.take(problem.graph.numbers(ends)) for ends in (problem.starts, problem.goals)
        )
        if search(undirected().problem(starts=starts, goals=goals)):
            return "the file does not say that its edges go one way, and --undirected would find a path"
        return "there is no path even if every edge goes both ways"

    return hint
