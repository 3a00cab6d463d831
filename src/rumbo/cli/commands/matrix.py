"""`rumbo matrix`."""

import math
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any

from rumbo.cli.declare import Argument, Option
from rumbo.cli.options import Target
from rumbo.cli.output import tell
from rumbo.core.numbers import EXACT_AS_FLOAT

_WORTH_PREPARING = 200  # Preparing takes about as long as so many searches of the whole graph.
_MOST_NOTES = 10


def command(
    target: Target,
    sources: Annotated[Path, Argument(metavar="SOURCES", help="A table of the places where trips begin.")],
    targets: Annotated[
        Path | None, Argument(metavar="[TARGETS]", help="Those where they end. By default, the same.")
    ] = None,
    output: Annotated[
        Path | None, Option("--output", "-o", metavar="FILE", help="Write this .csv file.")
    ] = None,
    workers: Annotated[int | None, Option(min=1, help="Threads to work with. By default, all cores.")] = None,
) -> int:
    """Give the lowest cost from each of some places to each of others, as CSV.

    A list of places has one on each line: a node, or near:X,Y. Or it is a table with the columns name, and lon and
    lat, x and y, or node. A cell of the result is empty where there is no path.

    \b
    rumbo matrix andorra.osm.pbf depots.csv shops.csv -o seconds.csv
    rumbo matrix andorra.rumbo schools.csv --close "Avinguda Meritxell"
    """
    from rumbo.cli.streets.maps import read_map
    from rumbo.cli.streets.places import read_places
    from rumbo.cli.streets.writing import check_output, write_text

    check_output(output, [".csv"], target.name, target.nodes, sources, targets)
    graph = read_map(target, "matrix")
    rows = read_places(sources, graph, "start" if targets else "both", target.encoding)
    columns = read_places(targets, graph, "goal", target.encoding) if targets else rows
    notes = list(dict.fromkeys(rows.notes + columns.notes))
    for note in notes[:_MOST_NOTES]:
        tell(note)
    if len(notes) > _MOST_NOTES:
        tell(f"and so on, for {len(notes) - _MOST_NOTES:,} more points")
    if min(len(rows.nodes), len(columns.nodes)) >= _WORTH_PREPARING:
        graph.prepare(workers)
    costs = graph.matrix(rows.nodes, columns.nodes, workers)
    if missing := int((costs == math.inf).sum()):
        tell(f"{missing:,} of the {costs.size:,} trips have no path, so their cells are empty")
    write_text(output, _lines(rows.labels, columns.labels, costs))
    return 0


def _lines(rows: list[str], columns: list[str], costs: Any) -> Iterator[str]:
    yield ",".join(map(_cell, ["from", *columns])) + "\n"
    finite = costs[costs < math.inf]
    is_whole = (finite % 1 == 0).all() and finite.max(initial=0) <= EXACT_AS_FLOAT
    numbers = (",%.0f" if is_whole else ",%.12g") * len(columns)
    for label, row in zip(rows, costs, strict=True):
        yield _cell(label) + (numbers % tuple(row.tolist())).replace("inf", "") + "\n"


def _cell(label: str) -> str:
    from rumbo.show.escape import spreadsheet

    text = spreadsheet(label)
    return '"' + text.replace('"', '""') + '"' if any(mark in text for mark in ',";') else text
