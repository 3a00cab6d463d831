"""`rumbo prepare`."""

from pathlib import Path
from typing import Annotated

from rumbo.cli.declare import Option
from rumbo.cli.options import Target
from rumbo.cli.output import say, tell
from rumbo.files.endings import ending_of


def command(
    target: Target,
    output: Annotated[
        Path | None,
        Option(
            "--output",
            "-o",
            metavar="FILE",
            help="The .rumbo file. By default it lies beside the graph's own.",
        ),
    ] = None,
    workers: Annotated[
        int | None, Option(min=1, help="Threads to prepare with. By default, all cores.")
    ] = None,
) -> int:
    """Prepare a graph for many queries, and save it as a .rumbo file, which every command reads.

    \b
    rumbo prepare andorra.osm.pbf --mode bike -o andorra-bike.rumbo
    rumbo solve andorra-bike.rumbo --start near:1.52,42.51 --goal near:1.73,42.54
    """
    from rumbo.cli.streets.maps import read_map
    from rumbo.cli.streets.writing import check_output

    if output is None:
        source = Path(target.name)
        stem = source.name[: source.name.lower().rfind(ending_of(source))]
        output = source.parent / f"{stem}.rumbo"
    check_output(output, [".rumbo"], target.name)
    graph = read_map(target, "prepare").prepare(workers)
    if graph.hierarchy is None:
        tell("a hierarchy would not help on this graph, so it is saved without one")
    graph.save(output)
    say(f"wrote {output}")
    return 0
