"""The files that the commands on street maps write. Each is written whole or not at all, and never over an input."""

import json
import os
import sys
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from rumbo.cli.options import Target
from rumbo.cli.output import tell
from rumbo.core.errors import FormatError, ProblemError
from rumbo.core.system.files import replace_file

if TYPE_CHECKING:
    from rumbo.spaces.graph import Graph

GEOJSON = (".geojson", ".json")


def check_output(path: Path | None, endings: Sequence[str], *inputs: Any) -> None:
    """Refuse a bad name before the work is done."""
    if path is None:
        return
    if path.suffix.lower() not in endings:
        raise ProblemError(
            f"the name of the output must end in {' or '.join(endings)}, and {path.name} does not"
        )
    check_place(path, *inputs)


def check_place(path: Path, *inputs: Any) -> None:
    if not path.parent.is_dir():
        raise FormatError("cannot write the file: there is no such folder", path)
    for source in filter(None, inputs):
        if path.exists() and os.path.exists(source) and path.samefile(source):
            raise ProblemError(f"the output would replace {source} itself; give it another name")


def check_route_output(path: Path, target: Target, subject: Any) -> None:
    graph = subject.street_map() if subject.family == "path" else None
    if graph is None or not graph.coordinates:
        raise ProblemError(
            "--output writes a route on a map, which needs a graph with positions, or the plan of a PDDL task; "
            "--json prints any result"
        )
    check_output(path, GEOJSON, target.name, target.nodes)


def write_text(path: Path | None, pieces: Iterable[str]) -> None:
    """With no path, the text goes to standard output."""
    if path is None:
        sys.stdout.writelines(pieces)
        return
    try:
        replace_file(path.resolve(), *(piece.encode(errors="backslashreplace") for piece in pieces))
    except OSError as error:
        raise FormatError(f"cannot write the file: {error.strerror}", path) from None
    tell(f"wrote {path}")


def write_geojson(path: Path | None, document: dict[str, Any], graph: "Graph") -> None:
    from rumbo.spaces.graph.streets.lines import Lines

    if not Lines(graph).could_be_degrees:
        tell("the graph's positions are not longitudes and latitudes, so a map must be told their system")
    write_text(path, [json.dumps(document, allow_nan=False, separators=(",", ":")), "\n"])


def write_routes(path: Path, routes: list[dict[str, Any]], as_collection: bool, graph: "Graph") -> None:
    if not routes:
        tell(f"there is no route, so {path} was not written")
    elif as_collection:
        write_geojson(path, {"type": "FeatureCollection", "features": routes}, graph)
    else:
        write_geojson(path, routes[0], graph)
