"""Which pictures a result has, and which of them suits it best."""

from typing import Any

from rumbo.core.errors import ProblemError, brief
from rumbo.core.limits import checked_limit
from rumbo.core.shown import family_of
from rumbo.paths.problem import Problem
from rumbo.paths.result import Result
from rumbo.paths.trace import Trace
from rumbo.show.pictures.diagram import Diagram, Picture
from rumbo.show.pictures.graphs import StateGraph
from rumbo.show.pictures.strips import strip_diagram
from rumbo.show.pictures.tours import tour_diagram
from rumbo.show.pictures.trees import SearchTree
from rumbo.show.run import Run

ROOM = 100
MOST_ROOM = 5_000
UNTRACED = ("steps", "tour")  # the kinds that have no use for a trace


def picture(
    result: Any,
    kind: str | None = None,
    *,
    max_nodes: int = ROOM,
    pruned: bool = True,
    title: str | None = None,
) -> Picture:
    """Draw a result, or a grid's field.

    Args:
        kind: "tree", "graph", "map", "steps" or "tour"; by default, what suits the problem.
        max_nodes: the most that are drawn. The picture says how many are left out.
        pruned: whether a tree has the successors that were refused.
        title: the first line of the caption; by default, the outcome.
    """
    room = checked_room(max_nodes)
    best = suited(result)[0]
    if family_of(result) == "field":
        from rumbo.show.pictures.fields import field_diagram

        chosen(kind, ["map"])
        diagram = field_diagram(result)
    elif not isinstance(result, Result | Trace):
        chosen(kind, ["tree"])
        diagram = _tree_diagram(result, room, pruned)
    else:
        run = Run(result)
        diagram = _diagram(run, chosen(kind or best, kinds_of(run.problem)), room, pruned)
    if title is not None:
        diagram.entitle(str(title))
    return Picture(diagram)


def suited(result: Any) -> list[str]:
    """The kinds that are worth drawing unasked, the best first."""
    if family_of(result) in ("game", "plan"):
        return ["tree"]
    if family_of(result) == "field":
        return ["map"]
    if not isinstance(result, Result | Trace):
        raise ProblemError(f"there is no picture of {brief(result)}: give the result of a search")
    run = Run(result)
    fits = {"tree": run.trace is not None, "graph": is_listed(run.problem)}
    return [kind for kind in kinds_of(run.problem) if fits.get(kind, True)]


def _tree_diagram(result: Any, room: int, pruned: bool) -> Diagram:
    """The tree of a game search or an AND/OR search."""
    if result.family == "game":
        from rumbo.show.pictures.game_trees import GameTree

        return GameTree(result, room, pruned).captioned()
    from rumbo.show.pictures.plan_trees import PlanTree

    return PlanTree(result, room).captioned()


def kinds_of(problem: Problem | None) -> list[str]:
    """The kinds of picture that a problem has, the best first. It is None for a bare trace or a pickled result."""
    return ["tree", "steps"] if problem is None else problem.pictures()


def is_listed(problem: Problem | None) -> bool:
    return problem is not None and problem.is_listed


def chosen(kind: str | None, kinds: list[str]) -> str:
    if kind is not None and kind not in kinds:
        raise ProblemError(f"there is no {brief(kind)} of this. Choose from {', '.join(kinds)}")
    return kind or kinds[0]


def checked_room(max_nodes: Any) -> int:
    room = checked_limit("max_nodes", max_nodes, whole=True)
    if room is None or not 1 <= room <= MOST_ROOM:
        raise ProblemError(f"max_nodes must be from 1 to {MOST_ROOM:,}, not {brief(max_nodes)}")
    return int(room)


def _diagram(run: Run, kind: str, room: int, pruned: bool) -> Diagram:
    if kind == "map":
        from rumbo.show.pictures.maps import map_diagram  # which loads NumPy

        return map_diagram(run)
    if kind == "tour":
        return tour_diagram(run)
    if kind == "steps":
        return strip_diagram(run, room)
    return (SearchTree(run, room, pruned) if kind == "tree" else StateGraph(run, room)).captioned()
