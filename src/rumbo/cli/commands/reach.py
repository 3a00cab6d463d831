"""`rumbo reach`."""

from pathlib import Path
from typing import Annotated

from rumbo.cli.declare import Option
from rumbo.cli.options import Target
from rumbo.cli.output import tell
from rumbo.core.errors import ProblemError
from rumbo.core.text import number


def command(
    target: Target,
    max_cost: Annotated[
        float,
        Option("--max-cost", "--within", min=0, help="The cost to stay within: on OpenStreetMap, seconds."),
    ],
    output: Annotated[
        Path | None, Option("--output", "-o", metavar="FILE", help="Write this .geojson file.")
    ] = None,
) -> int:
    """Give what lies within a cost of --start, as GeoJSON: an outline, the streets, and the nodes with their costs.

    \b
    rumbo reach andorra.osm.pbf --mode foot --start near:1.52,42.51 --max-cost 900 -o walk.geojson
    """
    from rumbo.cli.streets.maps import read_map
    from rumbo.cli.streets.writing import GEOJSON, check_output, write_geojson

    if target.start is None:
        raise ProblemError("give --start: a node, or near:X,Y for the nearest to a point")
    check_output(output, GEOJSON, target.name, target.nodes)
    graph = read_map(target, "reach", takes_start=True)
    notes: list[str] = []
    reach = graph.reach(graph.node(target.start, notes, "start"), max_cost)
    for note in [*notes, f"{len(reach):,} of the {len(graph):,} nodes lie within {number(max_cost)}"]:
        tell(note)
    write_geojson(output, reach.to_geojson(), graph)
    return 0
