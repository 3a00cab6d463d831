"""A graph in a table: an edge on each row, a matrix, or a node and its neighbours on each row."""

import re
from dataclasses import replace
from importlib import import_module

from rumbo.core.errors import ProblemError, brief
from rumbo.files.columns import named_ends
from rumbo.files.endings import ending_of
from rumbo.files.tables import Table, read_table
from rumbo.files.text import FilePath
from rumbo.spaces.graph.readers import Options
from rumbo.spaces.graph.readers.table.header import skip_counts
from rumbo.spaces.graph.storage.edges import Edges

_LAYOUTS = {"edges": "edge_list", "matrix": "matrix", "adjacency": "adjacency"}
# Other formats are often saved as .txt. Each is known by a line near its top.
_OTHER_FORMATS = {
    "dimacs": r"p sp \d+ \d+\s*",
    "pajek": r"\*[Vv]ertices\s+\d+.*",
    "tntp": r"<END OF METADATA>\s*",
}
_OTHER_OPENINGS = {
    r"<\?xml|<graphml|<gexf|<osm": "XML: end its name with .graphml, .gexf or .osm",
    r'\[?\s*\{\s*"': "JSON: end its name with .json",
    r'(strict\s+)?(di)?graph\s*[\w"]*\s*\{': "DOT: end its name with .dot",
    r"(Creator.*\s*)?graph\s*\[": "GML: end its name with .gml",
    r"(NAME|TYPE|DIMENSION) *:.*\s*(TYPE|COMMENT|DIMENSION|EDGE_WEIGHT_TYPE) *:": "TSPLIB: read it as a tour",
    r"type octile": "a Moving AI map: read it as a grid, whose start and goal are ROW,COLUMN",
    r"%%MatrixMarket": "a Matrix Market file: read it with scipy.io.mmread, and use Graph.from_scipy",
    r"<(!DOCTYPE html|html)": "a web page, perhaps saved in place of the file that it offers",
}


def read(path: FilePath, options: Options) -> Edges:
    if options.layout is not None and options.layout not in _LAYOUTS:
        raise ProblemError(f"a graph's layout is edges, matrix or adjacency, not {brief(options.layout)}")
    table = read_table(path, options.encoding, options.sheet)
    table.is_row = _joins_two_tags
    layout = options.layout or ("adjacency" if ending_of(path) == ".adjlist" else None)
    if layout in (None, "edges") and skip_counts(table, options):
        layout, options = "edges", replace(options, header=False)
    if layout is None and not _has_named_ends(table):
        if other := _other_format(table):
            other_edges: Edges = import_module(f"rumbo.spaces.graph.readers.{other}").read(path, options)
            return other_edges
        from rumbo.spaces.graph.readers.table.guessing import guess_layout

        layout = guess_layout(table, options)
    chooses_columns = (options.source, options.target) != (None, None) or options.weight not in (None, False)
    if chooses_columns and layout not in (None, "edges"):
        raise ProblemError(f"the table's layout is {layout}, and so it has no columns to choose")
    edges: Edges = import_module(f"{__name__}.{_LAYOUTS[layout or 'edges']}").read(table, options)
    edges.notes += table.notes
    return edges


def _joins_two_tags(cells: list[str]) -> bool:
    """Whether a line such as `#python #java 3` is an edge."""
    return len(cells) > 1 and all(cell[:1] == "#" and cell[1:2].isalnum() for cell in cells[:2])


def _has_named_ends(table: Table) -> bool:
    """Whether the first line is a plain header, as in most files. Nothing then has to be guessed."""
    first = table.head[0][:1000]
    if not first[:1].isalpha() or "{" in first:
        return False
    cells = table.sample[0][1] if table.sample else []
    is_matrix = len(table.sample) > 1 and table.sample[1][1][0] in cells
    return not is_matrix and named_ends(cells[:50]) is not None


def _other_format(table: Table) -> str | None:
    if not table.is_text:
        return None
    lines = [line[:1000] for line in table.head[:100] if line.strip()]
    opening = "\n".join(lines[:3]).lstrip()
    # The tests of a first character spare most files the compiling of these patterns.
    for pattern, what in _OTHER_OPENINGS.items():
        if opening[:1] in "<[{%CDNTdgst" and re.match(pattern, opening):
            raise table.error(f"this is {what}")
    for name, pattern in _OTHER_FORMATS.items():
        if any(line[0] in "p*<" and re.fullmatch(pattern, line) for line in lines):
            return name
    arcs = [line for line in lines if line.split()[:1] != ["c"]]
    if len(arcs) > 1 and all(line[0] == "a" and re.fullmatch(r"a \d+ \d+ \S+\s*", line) for line in arcs):
        return "dimacs"
    first = next((line for line in lines if not line.lstrip().startswith("#")), "")
    if "{" in first and re.match(r"\s*[^\s#{]+\s+[^\s{]+\s+\{\s*['\"}]", first):
        return "table.dictionaries"
    return None
