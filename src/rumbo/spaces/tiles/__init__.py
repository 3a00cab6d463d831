"""Sliding tiles, on any rectangle up to 5×5."""

from rumbo.spaces.tiles.problem import TilesProblem, sliding_tiles

__all__ = ["TilesProblem", "sliding_tiles"]
