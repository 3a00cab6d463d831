"""A TSPLIB file, or a table of coordinates, as a target."""

from pathlib import Path

from rumbo.cli.options import Target
from rumbo.cli.targets import Loaded, refuse_others
from rumbo.spaces.tsp import read_tsp


def load(path: Path, target: Target) -> Loaded:
    refuse_others(target, "a round trip, which begins and ends at the first city")
    problem = read_tsp(path)
    return Loaded(problem, [f"a round trip through {len(problem.cities):,} cities, by {problem.measure}"])
