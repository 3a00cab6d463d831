"""Which pictures a result has, and which of them suits it best."""

from collections.abc import Mapping
from typing import Any

from rumbo.core.errors import ProblemError, brief
from rumbo.core.limits import checked_limit
from rumbo.paths.result import Result
from rumbo.paths.trace import Trace
from rumbo.show.diagram import Diagram, Picture
from rumbo.show.graphs import StateGraph
from rumbo.show.run import Run
from rumbo.show.strips import is_tiles, strip_diagram
from rumbo.show.tours import tour_diagram
from rumbo.show.trees import SearchTree

ROOM = 100
MOST_ROOM = 5_000  # Graphviz takes minutes over more
UNTRACED = ("steps", "tour")  # the kinds that have no use for a trace
_LEAST_MAPPED = 100  # a smaller graph is drawn with its names


def picture(result: Any, kind: str | None = None, *, max_nodes: int = ROOM, pruned: bool = True) -> Picture:
    """Draw a result.

    Args:
        kind: "tree", "graph", "map", "steps" or "tour"; by default, what suits the problem.
        max_nodes: the most that are drawn. The picture says how many are left out.
        pruned: whether a tree has the successors that were refused.
    """
    room = checked_room(max_nodes)
    best = suited(result)[0]
    run = Run(result)
    return Picture(_diagram(run, chosen(kind or best, kinds_of(run.problem)), room, pruned))


def suited(result: Any) -> list[str]:
    """The kinds that are worth drawing unasked, the best first."""
    if not isinstance(result, Result | Trace):
        raise ProblemError(f"there is no picture of {brief(result)}: give the result of a search")
    run = Run(result)
    fits = {"tree": run.trace is not None, "graph": is_listed(run.problem)}
    return [kind for kind in kinds_of(run.problem) if fits.get(kind, True)]


def kinds_of(problem: Any) -> list[str]:
    """The best first."""
    if problem is None:
        return ["tree", "steps"]
    graph = getattr(problem, "graph", None)
    if _is_from(problem, "grid"):
        return ["map", "tree", "graph", "steps"]
    if _is_from(problem, "graph") and graph is not None:
        mapped = ["map"] * (graph.coordinates is not None)
        return [
            *(["graph", *mapped] if len(graph.nodes) < _LEAST_MAPPED else [*mapped, "graph"]),
            "tree",
            "steps",
        ]
    if _is_from(problem, "tsp"):
        return ["tour", "tree", "steps"]
    return ["steps", "tree", "graph"] if is_tiles(problem) else ["tree", "graph", "steps"]


def is_listed(problem: Any) -> bool:
    """Whether its graph is written out, and not made by a function."""
    moves = getattr(problem, "edges", None) or getattr(problem, "successors", None)
    return _is_from(problem, "graph") or isinstance(moves, Mapping)


def chosen(kind: str | None, kinds: list[str]) -> str:
    if kind is not None and kind not in kinds:
        raise ProblemError(f"there is no {brief(kind)} of this. Choose from {', '.join(kinds)}")
    return kind or kinds[0]


def checked_room(max_nodes: Any) -> int:
    room = checked_limit("max_nodes", max_nodes, whole=True)
    if room is None or not 1 <= room <= MOST_ROOM:
        raise ProblemError(f"max_nodes must be from 1 to {MOST_ROOM:,}, not {brief(max_nodes)}")
    return int(room)


def _is_from(problem: Any, space: str) -> bool:
    return any(kind.__module__.startswith(f"rumbo.spaces.{space}") for kind in type(problem).__mro__)


def _diagram(run: Run, kind: str, room: int, pruned: bool) -> Diagram:
    if kind == "map":
        from rumbo.show.maps import map_diagram  # which loads NumPy

        return map_diagram(run)
    if kind == "tour":
        return tour_diagram(run)
    if kind == "steps":
        return strip_diagram(run, room)
    return (SearchTree(run, room, pruned) if kind == "tree" else StateGraph(run, room)).captioned()
