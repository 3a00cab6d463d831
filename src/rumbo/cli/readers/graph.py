"""A graph file as a target of the command line."""

from pathlib import Path

from rumbo.cli.options import Target
from rumbo.cli.streets import options as streets
from rumbo.cli.targets import Loaded, refuse_others
from rumbo.core.errors import ProblemError, brief
from rumbo.spaces.graph import Graph, read_graph


def read(path: Path, target: Target, for_one_query: bool = False) -> Graph:
    refuse_others(
        target,
        "a graph",
        "start",
        "goal",
        "undirected",
        "weight",
        "unweighted",
        "source",
        "target",
        *streets.OPTIONS,
    )
    if target.unweighted and target.weight is not None:
        raise ProblemError("give --weight or --unweighted, not both")
    weight = False if target.unweighted else target.weight
    directed = False if target.undirected else None
    graph = read_graph(
        path, directed, weight, target.source, target.target, **streets.reading_options(target)
    )
    return streets.with_closures(graph, target, for_one_query)


def load(path: Path, target: Target) -> Loaded:
    graph = read(path, target, for_one_query=True)
    notes = [f"{path.name}: {graph.description}"]
    start = graph.exercise.start if target.start is None else graph.node(target.start, notes, "start")
    goals = graph.exercise.goals if target.goal is None else (graph.node(target.goal, notes, "goal"),)
    if start is None or not goals:
        missing = "--goal"
        if start is None:
            missing = "--start" if goals else "--start and --goal"
        some = ", ".join(map(brief, graph.nodes[:3]))
        if graph.coordinates:
            some += ", or near:X,Y for the nearest to a point"
        raise ProblemError(
            f"give {missing}. {path.name} has {graph.description}; its nodes are such as {some}"
        )
    problem = graph.problem(start, goals=goals)
    if graph.exercise.heuristic is not None and problem.estimates is None:
        notes.append("the file's heuristic is for another goal, so it is not used")
    return Loaded(problem, notes)
