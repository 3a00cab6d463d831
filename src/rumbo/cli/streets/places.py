"""A list of places in a table: nodes or points, each with a label."""

from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from rumbo.core.errors import FormatError, ProblemError, brief
from rumbo.files.columns import GLOBE, PLANE, named_axes, words
from rumbo.files.numbers import AmbiguousNumber, is_number, read_numbers
from rumbo.files.tables import Table, read_second_table
from rumbo.spaces.graph import Graph

_LABELS = ("name", "label", "place", "title", "id")
_NODES = ("node", "node id", "osmid", "osm id", "id", "place", "name")


@dataclass
class Places:
    labels: list[str] = field(default_factory=list)
    nodes: list[Any] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    """Which node was taken for each point."""


def read_places(path: Path, graph: Graph, role: str, encoding: str | None) -> Places:
    table, places = read_second_table(path, encoding), Places()
    first = table.sample[0][1] if table.sample else []
    names = None
    if not _is_node(graph, first, table):
        names = table.take_header(lambda cells: _axes(cells) or _column(cells, _NODES) is not None)
    for line, cells in table.rows():
        try:
            label, text = (
                _bare_place(graph, cells, table) if names is None else _named_place(names, cells, table)
            )
            places.nodes.append(graph.node(text, places.notes, role))
        except (ProblemError, AmbiguousNumber) as error:
            raise table.error(error, line) from None
        places.labels.append(label)
    if not places.nodes:
        raise FormatError("the file lists no place", path)
    return places


def _axes(names: list[str]) -> list[int]:
    return named_axes(names, GLOBE) or named_axes(names, PLANE)


def _column(names: list[str], wanted: tuple[str, ...]) -> int | None:
    plain = list(map(words, names))
    return next((plain.index(name) for name in wanted if name in plain), None)


def _is_node(graph: Graph, cells: list[str], table: Table) -> bool:
    text = table.separator.join(cells)
    if text.startswith("near:"):
        return True
    with suppress(ProblemError):
        return graph.node(text) in graph
    return False


def _near(cells: list[str], table: Table) -> str:
    if not all(map(is_number, cells)):
        raise ProblemError(f"a point is two numbers, not {brief(cells)}")
    x, y = read_numbers(cells, table.separator)
    return f"near:{x},{y}"


def _named_place(names: list[str], cells: list[str], table: Table) -> tuple[str, str]:
    """The label of a row under a header, and its place as `Graph.node` takes it."""
    if len(names) == 1:
        cells = [table.separator.join(cells)]
    if len(cells) != len(names):
        raise ProblemError(f"the line has {len(cells)} cells, and the header has {len(names)}")
    used = _axes(names) or [_column(names, _NODES) or 0]
    text = _near([cells[at] for at in used], table) if len(used) == 2 else cells[used[0]]
    label = _column(names, _LABELS)
    if label is None:
        label = next((at for at in range(len(names)) if at not in used), None)
    return text.removeprefix("near:") if label is None else cells[label], text


def _bare_place(graph: Graph, cells: list[str], table: Table) -> tuple[str, str]:
    """Without a header, a row is a node, `near:X,Y` or two numbers. A label may stand before any of these."""
    join = table.separator.join
    if len(cells) == 1 or _is_node(graph, cells, table):
        return join(cells), join(cells)
    if len(cells) >= 2 and all(map(is_number, cells[-2:])) and graph.coordinates:
        text = _near(cells[-2:], table)
        return join(cells[:-2]) or text.removeprefix("near:"), text
    if table.separator == " " and not cells[-1].startswith("near:"):  # a name with spaces, which is misspelt
        return join(cells), join(cells)
    return cells[0], join(cells[1:])
