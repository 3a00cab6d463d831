"""A TSPLIB file, or a table of coordinates, as a target."""

from pathlib import Path

from rumbo.cli.options import Target
from rumbo.cli.targets import Loaded, refuse_others
from rumbo.files.text import format_suffix

_LARGEST_LIST = 1 << 20  # bytes; a larger table is no list of cities, and is not worth reading twice


def load(path: Path, target: Target) -> Loaded | None:
    if format_suffix(path) not in (".tsp", ".atsp") and not _lists_cities(path, target):
        return None
    from rumbo.spaces.tsp import read_tsp

    refuse_others(target, "a round trip, which begins and ends at the first city")
    problem = read_tsp(path)
    return Loaded(problem, [f"a round trip through {len(problem.cities):,} cities, by {problem.measure}"])


def _lists_cities(path: Path, target: Target) -> bool:
    """Whether the file is a list of cities.

    With --start or --goal it is taken for a graph. Otherwise it must be TSPLIB, or name its coordinates in a
    header.
    """
    if (
        target.start is not None
        or target.goal is not None
        or format_suffix(path) not in (".csv", ".tsv", ".txt", "")
    ):
        return False
    if not path.is_file() or path.stat().st_size > _LARGEST_LIST:
        return False
    from rumbo.files.text import read_text
    from rumbo.spaces.tsp.points import find_header
    from rumbo.spaces.tsp.tsplib import is_tsplib

    text = read_text(path)
    return is_tsplib(text) or find_header(text.split("\n")) is not None
