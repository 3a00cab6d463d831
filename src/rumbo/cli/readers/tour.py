"""A TSPLIB file, or a table of coordinates, as a target."""

from pathlib import Path

from rumbo.cli.options import Target
from rumbo.cli.targets import TABLE_OPTIONS, Loaded, refuse_others, table_options
from rumbo.spaces.tsp import read_tsp


def load(path: Path, target: Target) -> Loaded:
    refuse_others(target, "a round trip, which begins and ends at the first city", *TABLE_OPTIONS)
    problem = read_tsp(path, **table_options(target))
    note = f"{path.name}: a round trip through {len(problem.cities):,} cities, by {problem.measure}"
    return Loaded(problem, [", ".join([note, *problem.notes])])
