"""Grids: mazes, game maps and cost maps, of squares, hexagons or cubes."""

from rumbo.spaces.grid.grid import Grid, read_grid
from rumbo.spaces.grid.problem import GridProblem
from rumbo.spaces.grid.readers.scenarios import Scenario, read_scenarios

__all__ = ["Grid", "GridProblem", "Scenario", "read_grid", "read_scenarios"]
