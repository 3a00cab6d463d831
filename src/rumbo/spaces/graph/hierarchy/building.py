"""Chooses between the two ways of building a hierarchy."""

from typing import TYPE_CHECKING

from rumbo.engine.engine import compiled_engine
from rumbo.spaces.graph.hierarchy.contraction import contract
from rumbo.spaces.graph.hierarchy.hierarchy import Hierarchy
from rumbo.spaces.graph.hierarchy.layout import laid_out

if TYPE_CHECKING:
    from rumbo.spaces.graph.graph import Graph

_MANY_VERTICES = 1.25  # for each node


def build_hierarchy(graph: "Graph", threads: int, like: "Graph | None") -> Hierarchy | None:
    """`like` is a graph that has these edges, and perhaps more. Its skeleton serves this one too.

    Searching for witnesses gives the hierarchy with the fastest queries. But where most turns have costs, witnesses
    are long, and a skeleton is several times as quick to make.
    """
    searched = graph.expanded
    if like is not None:
        searched.skeleton = like.expanded.skeleton
        return _customized(searched) or contract(searched.arcs, threads)
    hierarchy = None
    if len(searched) <= _MANY_VERTICES * len(graph):
        hierarchy = contract(searched.arcs, threads)
    if hierarchy is None and graph.turns is not None:
        hierarchy = _customized(searched)
    return hierarchy and laid_out(compiled_engine(), hierarchy)


def _customized(graph: "Graph") -> Hierarchy | None:
    from rumbo.spaces.graph.hierarchy.customization import customize

    return None if graph.skeleton is None else customize(graph.skeleton, graph.arcs)
