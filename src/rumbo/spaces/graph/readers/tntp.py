"""The road networks of transport research, in the TNTP format: metadata, and then a link on each line."""

import math
import re
from array import array
from dataclasses import replace

from rumbo.core.errors import FormatError, ProblemError, brief
from rumbo.files.columns import find_column, words
from rumbo.files.numbers import as_number
from rumbo.files.text import FilePath, read_text
from rumbo.spaces.graph.graph import Graph
from rumbo.spaces.graph.readers import Options
from rumbo.spaces.graph.storage.cost_columns import SAMPLE, choose_cost, cost_note
from rumbo.spaces.graph.storage.edges import Edges, number_edges
from rumbo.spaces.graph.storage.records import edge_complaint

_COLUMNS = "init_node term_node capacity length free_flow_time b power speed toll link_type"
_TAG = re.compile(r"\s*<([^>]*)>\s*(.*)")


def read(path: FilePath, options: Options) -> Edges:
    metadata: dict[str, str] = {}
    rows: list[list[str]] = []
    comment, lines = "", []
    for number, line in enumerate(read_text(path, encoding=options.encoding).split("\n"), 1):
        if tag := _TAG.match(line):
            metadata[tag[1].upper()] = tag[2]
        elif line.lstrip().startswith("~"):
            comment = comment if rows or not line.strip("~; \t") else line
        elif cells := line.replace(";", " ").split():
            lines.append(number)
            rows.append(cells)
    if not rows or "END OF METADATA" not in metadata or rows[0][0].lower() == "origin":
        raise FormatError(
            "this is no TNTP network: give the file of links, whose name ends in _net.tntp", path
        )
    if len(rows) < _count(metadata, "NUMBER OF LINKS"):
        raise FormatError(f"the file is cut short: it has only {len(rows):,} of its links", path, lines[-1])
    names = _column_names(comment, len(rows[0]))
    cost = _cost_column(names, rows, options)
    for number, cells in zip(lines, rows, strict=True):
        if (
            len(cells) != len(rows[0])
            or len(cells) < 2
            or {type(as_number(end)) for end in cells[:2]} != {int}
        ):
            message = (
                f"expected two nodes and {max(len(names) - 2, 0)} more values, not {brief(' '.join(cells))}"
            )
            raise FormatError(message, path, number)
    tails, heads = ([int(cells[end]) for cells in rows] for end in (0, 1))
    costs = None if cost is None else [as_number(cells[cost]) for cells in rows]
    complain = edge_complaint(tails, heads, path, lines.__getitem__)
    edges = number_edges(tails, heads, costs, complain, sorted({*tails, *heads}))
    edges.notes.append(cost_note(None if cost is None else names[cost]))
    return _with_zones(edges, _count(metadata, "FIRST THRU NODE"), options)


def _count(metadata: dict[str, str], tag: str) -> int:
    digits = re.match(r"[0-9]{1,18}", metadata.get(tag, ""))
    return int(digits[0]) if digits else 0


def _column_names(comment: str, width: int) -> list[str]:
    """The names in the last comment above the links, in snake case, or else those of the format."""
    text = comment.strip("~; \t")
    for cells in (text.split("\t"), text.split()):
        names = [words(cell).replace(" ", "_") for cell in cells if cell.strip()]
        if len(names) == width:
            return names
    standard = _COLUMNS.split()
    return standard if width == len(standard) else [f"column_{at}" for at in range(1, width + 1)]


def _cost_column(names: list[str], rows: list[list[str]], options: Options) -> int | None:
    if options.weight is False:
        return None
    if options.weight is not None:
        at = find_column(names, words(options.weight).replace(" ", "_"))
        if at < 2:
            raise ProblemError(f"column {brief(options.weight)} holds nodes, and cannot be the cost too")
        return at
    sample = [cells for cells in rows[:SAMPLE] if len(cells) == len(names)]
    chosen = choose_cost({name: [cells[at] for cells in sample] for at, name in enumerate(names) if at >= 2})
    return None if chosen is None else names.index(chosen)


def _with_zones(edges: Edges, first_through: int, options: Options) -> Edges:
    """Nodes below the first through node stand for whole zones. A trip may begin or end at one, but not pass it."""
    if edges.names[0] >= first_through:
        return edges
    if options.directed is False:
        raise ProblemError("a network with zones is directed: leave out --undirected")
    graph = Graph(edges).with_turns(lambda before, at, after: math.inf if at < first_through else 0)
    arcs = graph.arcs
    edges.notes.append(f"no path passes through a zone, below node {first_through}")
    return replace(
        edges, tails=array("i", arcs.tails()), heads=arcs.heads, costs=arcs.costs, turns=graph.turns
    )
