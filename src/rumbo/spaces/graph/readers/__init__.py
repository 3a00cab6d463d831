"""One reader a file format. Each module has `read(path, options)`, and is imported only when needed."""

from dataclasses import dataclass
from importlib import import_module

from rumbo.core.errors import FormatError, ProblemError
from rumbo.files.text import FilePath, format_suffix
from rumbo.spaces.graph.storage.cost_columns import Weight
from rumbo.spaces.graph.storage.edges import Edges

COMPILED_BYTES = 2 << 20  # a larger edge list or DIMACS file is read by compiled code

# A file with any other ending is an edge list.
READERS = {
    ".gr": "dimacs", ".graphml": "graphml", ".xml": "graphml", ".json": "node_link", ".dot": "dot",
    ".gv": "dot", ".toml": "exercise",
}  # fmt: skip
_UNREAD = {
    ".co": "it holds only coordinates, so give the .gr file beside it",
    **dict.fromkeys((".xlsx", ".xls", ".ods"), "save the sheet as CSV"),
    **dict.fromkeys((".gml", ".gexf", ".net"), "read it with NetworkX, and use Graph.from_networkx"),
    ".mtx": "read it with scipy.io.mmread, and use Graph.from_scipy",
}


@dataclass(frozen=True)
class Options:
    directed: bool | None = None
    weight: Weight = None
    source: str | int | None = None
    target: str | int | None = None


def read_edges(path: FilePath, options: Options) -> Edges:
    suffix = format_suffix(path)
    if suffix in _UNREAD:
        raise FormatError(f"a {suffix} file is not read as a graph: {_UNREAD[suffix]}", path)
    reader = READERS.get(suffix, "edge_list")
    try:
        if reader not in ("edge_list", "node_link") and (options.source, options.target) != (None, None):
            raise ProblemError("only an edge list or a JSON file has source and target columns to choose")
        if reader in ("dimacs", "exercise") and options.weight is not None and options.weight is not False:
            raise ProblemError("this format has one cost an edge, and so no weight column to choose")
        edges: Edges = import_module(f"{__name__}.{reader}").read(path, options)
    except ProblemError as error:
        raise FormatError(str(error), path) from None
    if not len(edges.names):
        raise FormatError("the file holds no nodes or edges", path)
    if options.directed is not None:
        edges.directed = options.directed
    return edges
