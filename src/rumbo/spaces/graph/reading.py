"""From a file to a `Graph`. The formats themselves are in `readers`."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from rumbo.core.errors import ProblemError
from rumbo.files.endings import ending_of
from rumbo.files.text import FilePath
from rumbo.spaces.graph.graph import Graph, weighed
from rumbo.spaces.graph.readers import Options, read_edges
from rumbo.spaces.graph.storage.cost_columns import Weight
from rumbo.spaces.graph.storage.edges import negative_costs


def read_graph(
    path: FilePath,
    directed: bool | None = None,
    weight: Weight | Sequence[Weight] = None,
    source: str | int | None = None,
    target: str | int | None = None,
    *,
    mode: str | None = None,
    speeds: Mapping[str, float] | None = None,
    turns: str | None = None,
    layout: str | None = None,
    nodes: FilePath | None = None,
    header: bool | None = None,
    sheet: str | int | None = None,
    encoding: str | None = None,
    negative: bool = False,
) -> Graph:
    """Read a table, a graph in one of the usual formats, a TOML exercise, OpenStreetMap, GeoJSON or a .rumbo file.

    A table may be text, a sheet of an .xlsx workbook, or Parquet. The formats are DIMACS, GraphML, GML, GEXF, Pajek,
    TNTP, JSON and DOT.

    Args:
        directed: overrides the file. A file that does not say is directed.
        weight: the column or attribute with the cost, by name or by number from 1. False counts steps. By
            default it is the only one that can be the cost; if several can, that is an error. With a tuple or a list
            of columns, each cost is a tuple.
        negative: costs may be negative.
        source, target: the columns with an edge's ends.
        mode: on OpenStreetMap, "car", "bike" or "foot". `weight` is then "time", in seconds, or "length", in metres.
        speeds: km/h by kind of highway, in place of the defaults.
        turns: "lawful" obeys turn restrictions; "u-turns" also lets a route turn round in mid-street;
            "free" ignores them.
        layout: what a table holds, where that is in doubt: "edges", "matrix" or "adjacency".
        nodes: a second table, with the nodes' names and positions.
        header: whether a table's first row names its columns, where that is in doubt.
        sheet: of a workbook, by name or by number from 1.
        encoding: of a text file, if it is not UTF-8.
    """
    options = Options(
        directed, None, source, target, layout, nodes, header, sheet, encoding, mode, speeds, turns
    )
    if ending_of(path) == ".rumbo":
        from rumbo.spaces.graph.saved.graphs import open_graph

        if negative or isinstance(weight, tuple | list):
            raise ProblemError("a .rumbo file has one cost for each edge, which is not negative")
        return open_graph(path, replace(options, weight=None if weight is True else weight))  # type: ignore[arg-type]
    with negative_costs(negative):
        edges = weighed(lambda one: read_edges(path, replace(options, weight=one)), weight)
    return Graph._built(edges, edges.directed, None, negative)
