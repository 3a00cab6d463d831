"""Contraction hierarchies. Pickles of release 0.1.0 look for the class here."""

from rumbo.spaces.graph.hierarchy.hierarchy import Hierarchy

__all__ = ["Hierarchy"]
