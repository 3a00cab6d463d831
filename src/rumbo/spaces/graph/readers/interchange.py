"""GML and Gephi's GEXF, parsed by NetworkX."""

import io
import re
from typing import Any

import networkx

from rumbo.core.errors import FormatError
from rumbo.files.endings import ending_of
from rumbo.files.text import FilePath, read_bytes, read_text
from rumbo.spaces.graph.readers import Options
from rumbo.spaces.graph.storage.edges import Edges
from rumbo.spaces.graph.storage.records import Records, edge_complaint

MAX_BYTES = 256 << 20


def read(path: FilePath, options: Options) -> Edges:
    is_gexf = ending_of(path) == ".gexf"
    try:
        graph = _gexf(path) if is_gexf else _gml(path, options)
    except (FormatError, MemoryError):
        raise
    except Exception as error:  # NetworkX lets through whatever a damaged file makes its code raise
        raise _malformed(error, "GEXF" if is_gexf else "GML", path) from None
    records = Records({node: _with_position(found) for node, found in graph.nodes(data=True)})
    defaults = graph.graph.get("edge_default", {}) if is_gexf else {}
    for tail, head, found in graph.edges(data=True):
        records.add(tail, head, {**defaults, **_without_drawing(found)})
    attribute = records.cost_attribute(options.weight)
    # GEXF leaves out a weight of 1.
    missing = 1 if is_gexf and attribute == "weight" else None
    edges = records.edges(attribute, edge_complaint(records.tails, records.heads, path), missing)
    edges.directed = graph.is_directed()
    return edges


def _gml(path: FilePath, options: Options) -> Any:
    """Nodes are named by their labels, as NetworkX writes them, if each has its own."""
    text = read_text(path, MAX_BYTES, encoding=options.encoding)
    if text.lstrip().startswith("<"):
        raise FormatError("this is the Geography Markup Language: export the layer as GeoJSON", path)
    if not re.search(r"\bmultigraph\s+\d", text):  # without it, NetworkX refuses parallel edges
        text = re.sub(r"(?m)(^[ \t]*graph\s*\[)", r"\1 multigraph 1 ", text, count=1)
    graph = networkx.parse_gml(text.split("\n"), label=None)
    labels = dict(graph.nodes(data="label"))
    if {type(label) for label in labels.values()} == {str} and len(set(labels.values())) == len(labels):
        return networkx.relabel_nodes(graph, labels)
    return graph


def _gexf(path: FilePath) -> Any:
    content = read_bytes(path, MAX_BYTES)
    if b"<!DOCTYPE" in content.replace(b"\0", b""):
        raise FormatError("the file has a DOCTYPE, whose entities and defaults are not expanded", path)
    # The final version 1.2 differs from its draft, which is the one that NetworkX knows, only in its name.
    content = re.sub(rb"http://(?:www\.)?gexf\.net/1\.2(?=[\"'/])", b"http://www.gexf.net/1.2draft", content)
    return networkx.read_gexf(io.BytesIO(content))


def _malformed(error: Exception, name: str, path: FilePath) -> FormatError:
    reason = str(error)[:200] or type(error).__name__
    if "edge found in" in reason:
        return FormatError("GEXF with both directed and undirected edges is not read: export GraphML", path)
    line = re.search(r"at \((\d+), \d+\)|line (\d+), column", reason)
    return FormatError(
        f"the {name} is malformed or cut short: {reason}", path, line and int(line[1] or line[2])
    )


def _with_position(attributes: dict[str, Any]) -> dict[str, Any]:
    """The place in a drawing serves if the node has no other position."""
    viz = attributes.get("viz")
    drawn = viz.get("position") if isinstance(viz, dict) else attributes.get("graphics")
    has_own = any(str(name).lower() in ("x", "lat", "latitude", "pos") for name in attributes)
    if has_own or not isinstance(drawn, dict):
        return attributes
    return {**attributes, "pos": (drawn.get("x"), drawn.get("y"))}


def _without_drawing(attributes: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in attributes.items() if not isinstance(value, dict)}
