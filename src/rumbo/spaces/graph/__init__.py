"""Graphs and road maps. See docs/graphs.md."""

from rumbo.spaces.graph.graph import Graph
from rumbo.spaces.graph.reading import read_graph

__all__ = ["Graph", "read_graph"]
