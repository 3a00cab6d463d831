"""The options that say how a street map is read, and what is closed."""

from typing import Any

from rumbo.cli.options import Target
from rumbo.core.errors import ProblemError, brief
from rumbo.spaces.graph import Graph

OPTIONS = ("mode", "speed", "turns", "close", "close_edge")


def reading_options(target: Target) -> dict[str, Any]:
    """As `read_graph` takes them."""
    speeds = {}
    for setting in target.speed or []:
        highway, _, speed = setting.partition("=")
        try:
            speeds[highway.strip()] = float(speed)
        except ValueError:
            raise ProblemError(
                f"--speed takes HIGHWAY=KMH, such as residential=20; not {brief(setting)}"
            ) from None
    return {"mode": target.mode, "speeds": speeds or None, "turns": target.turns}


def with_closures(graph: Graph, target: Target, for_one_query: bool) -> Graph:
    if not (target.close or target.close_edge):
        return graph
    from rumbo.spaces.graph.changes import unprepared

    edges = [[graph.node(end) for end in ends] for ends in target.close_edge or []]
    # One query does not repay bringing a hierarchy up to date.
    closed = (unprepared(graph) if for_one_query else graph).without(streets=target.close or [], edges=edges)
    if (
        graph.coordinates
    ):  # A point must mean the same node as before, or a closure could seem to shorten a trip.
        graph.finder.suitable(graph, "both")
        closed.finder = graph.finder
    count = graph.edge_count - closed.edge_count
    closed.notes = [*graph.notes, f"{count:,} edge{'' if count == 1 else 's'} closed"]
    return closed
