"""Node-link JSON, as NetworkX and D3 write it."""

import json
import re
from typing import Any

from rumbo.core.errors import FormatError, ProblemError, brief
from rumbo.files.documents import parse_document
from rumbo.files.text import FilePath, read_text
from rumbo.spaces.graph.readers import Options
from rumbo.spaces.graph.storage.edges import Edges
from rumbo.spaces.graph.storage.records import Records, edge_complaint

MAX_BYTES = 256 << 20

_BETWEEN_ITEMS = re.compile(r"[\s,]*")


def read(path: FilePath, options: Options) -> Edges:
    text = read_text(path, MAX_BYTES, encoding=options.encoding)
    document = _parse(text, path)
    if isinstance(document, dict) and document.get("type") in ("FeatureCollection", "Feature"):
        from rumbo.spaces.graph.readers.geojson import edges_of

        return edges_of(document, options)
    document = _as_links(document)
    key = "links" if "links" in document else "edges"
    links, nodes = document.get(key), document.get("nodes") or []
    for word, form in (("elements", "Cytoscape's JSON"), ("adjacency", "NetworkX's adjacency data")):
        if links is None and word in document:
            raise FormatError(f"this is {form}: load it with NetworkX, and use Graph.from_networkx", path)
    if not isinstance(links, list) or not isinstance(nodes, list):
        raise FormatError('node-link JSON needs a list named "links" or "edges", and may list "nodes"', path)
    if not isinstance(document.get("directed", True), bool):
        raise FormatError(f'"directed" must be true or false, not {brief(document["directed"])}', path)
    if links and all(_is_row_of_numbers(link, len(links)) for link in links):
        raise FormatError(
            "these lists may be the rows of a matrix: write it as CSV, or each edge as an object", path
        )
    # NetworkX, whose format this is, takes such a file for undirected unless it says otherwise.
    is_node_link = "nodes" in document and all(isinstance(link, dict) and "source" in link for link in links)
    records = Records()
    for at, link in enumerate(links):
        try:
            if isinstance(link, list) and 2 <= len(link) <= 3:
                link = dict(zip(("source", "target", "weight"), link, strict=False))
            ends = _ends(link, options)
            records.add(_name(link.pop(ends[0])), _name(link.pop(ends[1])), link)
        except (KeyError, TypeError, AttributeError, RecursionError):
            message = f"edge {at + 1} needs a source and a target, each a string, number or list"
            raise FormatError(message, path, _line_of_item(text, key, at)) from None
    by_name = bool(links) and isinstance(records.tails[0], str)
    for at, node in enumerate(nodes):
        try:
            attributes = node if isinstance(node, dict) else {"id": node}
            name = attributes.get("id", attributes.get("name", at) if by_name else at)
            records.nodes[_name(name)] = attributes
        except (TypeError, RecursionError):
            message = f"the id of node {at + 1} must be a string, number or list"
            raise FormatError(message, path, _line_of_item(text, "nodes", at)) from None
    _follow_positions(records)
    complain = edge_complaint(records.tails, records.heads, path, lambda at: _line_of_item(text, key, at))
    edges = records.edges(records.cost_attribute(options.weight), complain)
    edges.directed = document.get("directed", not is_node_link)
    edges.direction_is_assumed = edges.directed and "directed" not in document
    if not edges.directed and "directed" not in document and options.directed is None:
        edges.notes.append("give --directed if its edges go one way")
    if (
        "directed" not in document
        and any("oneway" in edge for edge in records.attributes)
        and options.directed is None
    ):
        raise ProblemError(
            "the edges have 'oneway', which is followed only in a table. If each two-way edge is listed both ways, "
            "give --directed (directed=True); otherwise write the edges as CSV"
        )
    return edges


def _parse(text: str, path: FilePath) -> dict[str, Any]:
    document = parse_document(text, path, is_toml=False)
    return document if isinstance(document, dict) else {"links": document}


def _as_links(document: dict[str, Any]) -> dict[str, Any]:
    """Adjacency lists, as {"A": ["B", "C"]} or {"A": {"B": 3}}, in the form of links. Anything else stays as it is."""
    kinds = set(map(type, document.values()))
    if (
        not kinds
        or not kinds <= {list, dict}
        or document.keys() & {"links", "edges", "nodes", "elements", "graph"}
    ):
        return document
    links = []
    for tail, heads in document.items():
        for item in heads.items() if isinstance(heads, dict) else heads:
            head, found = item if isinstance(item, list | tuple) and len(item) == 2 else (item, {})
            if type(head) not in (str, int):
                raise ProblemError(
                    f'{brief(item)}, under {brief(tail)}, is no neighbour such as "B" or ["B", 3]'
                )
            links.append(
                {**(found if isinstance(found, dict) else {"weight": found}), "from": tail, "to": str(head)}
            )
    return {"nodes": list(document), "links": links}


def _is_row_of_numbers(link: Any, size: int) -> bool:
    return isinstance(link, list) and len(link) == size and not any(isinstance(cell, str) for cell in link)


def _ends(link: dict[str, Any], options: Options) -> tuple[Any, Any]:
    source, target = ("from", "to") if "source" not in link and "from" in link else ("source", "target")
    return options.source or source, options.target or target


def _name(value: Any) -> Any:
    if value is None or isinstance(value, dict | bool) or value != value:
        raise TypeError
    return tuple(map(_name, value)) if isinstance(value, list) else value


def _follow_positions(records: Records) -> None:
    """Older writers give an edge's ends as positions in the list of nodes, even where nodes have ids."""
    nodes = list(records.nodes)
    if all(isinstance(node, str) for node in nodes) and all(
        type(end) is int and 0 <= end < len(nodes) for ends in (records.tails, records.heads) for end in ends
    ):
        ends = {*records.tails, *records.heads}
        if all(str(end) in records.nodes for end in ends) and any(nodes[end] != str(end) for end in ends):
            raise ProblemError(
                "the edges' ends may be ids, or places in the list of nodes: write them in quotes, as the ids are"
            )
        records.tails = [nodes[end] for end in records.tails]
        records.heads = [nodes[end] for end in records.heads]


def _line_of_item(text: str, key: str, index: int) -> int | None:
    found = re.search(rf'^\s*\[|"{key}"\s*:\s*\[', text)
    if found is None:
        return None
    decoder, start, end = json.JSONDecoder(), 0, found.end()
    try:
        for _ in range(index + 1):
            start = _BETWEEN_ITEMS.match(text, end).end()  # type: ignore[union-attr]
            end = decoder.raw_decode(text, start)[1]
    except json.JSONDecodeError:  # it was another list of the same name
        return None
    return text.count("\n", 0, start) + 1
