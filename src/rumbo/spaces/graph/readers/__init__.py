"""One reader a file format. Each module has `read(path, options)`, and is imported only when needed."""

from collections.abc import Mapping
from dataclasses import dataclass
from importlib import import_module

from rumbo.core.errors import FormatError, ProblemError
from rumbo.files.endings import format_of
from rumbo.files.text import FilePath
from rumbo.spaces.graph.storage.cost_columns import Weight
from rumbo.spaces.graph.storage.edges import Edges

COMPILED_BYTES = 2 << 20  # a larger edge list or DIMACS file is read by compiled code


@dataclass(frozen=True)
class Options:
    directed: bool | None = None
    weight: Weight = None
    source: str | int | None = None
    target: str | int | None = None
    layout: str | None = None
    nodes: FilePath | None = None
    header: bool | None = None
    sheet: str | int | None = None
    encoding: str | None = None
    mode: str | None = None
    speeds: Mapping[str, float] | None = None
    turns: str | None = None


def read_edges(path: FilePath, options: Options) -> Edges:
    form = format_of(path, "graph")
    reader = form.reader
    try:
        if reader not in ("table", "node_link") and (options.source, options.target) != (None, None):
            raise ProblemError("only an edge list or a JSON file has source and target columns to choose")
        if reader in ("dimacs", "exercise") and options.weight is not None and options.weight is not False:
            raise ProblemError("this format has one cost an edge, and so no weight column to choose")
        if reader != "osm" and (options.mode, options.speeds, options.turns) != (None, None, None):
            raise ProblemError("only an OpenStreetMap file has a mode, speeds and turn rules to choose")
        for name in ("layout", "header", "sheet"):
            if reader != "table" and getattr(options, name) is not None:
                raise ProblemError(f"--{name} ({name}=) is for tables, and this is {form.name}")
        edges: Edges = import_module(f"{__name__}.{reader}").read(path, options)
    except ProblemError as error:
        raise FormatError(str(error), path) from None
    if not len(edges.names):
        raise FormatError("the file holds no nodes or edges", path)
    if options.nodes is not None:
        from rumbo.spaces.graph.readers.table.nodes import add_nodes

        add_nodes(edges, options.nodes, options.encoding)
    if options.directed is not None:
        edges.directed = options.directed
    edges.direction_is_assumed &= options.directed is None
    return edges
