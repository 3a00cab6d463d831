"""Grids: mazes, game maps and cost maps."""

from rumbo.spaces.grid.grid import Grid, read_grid
from rumbo.spaces.grid.problem import GridProblem
from rumbo.spaces.grid.readers.scenarios import Scenario, read_scenarios

__all__ = ["Grid", "GridProblem", "Scenario", "read_grid", "read_scenarios"]
