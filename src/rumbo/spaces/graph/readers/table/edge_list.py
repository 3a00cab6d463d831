"""Edge lists: one edge on each row."""

import heapq
import math
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Any

from rumbo.core.errors import brief
from rumbo.engine.engine import can_compile
from rumbo.files.numbers import AmbiguousNumber, read_numbers
from rumbo.files.tables import Row, Table
from rumbo.spaces.graph.readers import COMPILED_BYTES, Options
from rumbo.spaces.graph.readers.table import strays
from rumbo.spaces.graph.readers.table.directions import BACKWARD, FORWARD
from rumbo.spaces.graph.readers.table.layout import Layout, find_layout
from rumbo.spaces.graph.storage.cost_columns import COUNT_STEPS
from rumbo.spaces.graph.storage.edges import Complaint, Edges, number_edges
from rumbo.spaces.graph.storage.records import edge_complaint

_TOTALS = ("total", "totals", "sum", "grand total", "subtotal", "suma", "summe", "gesamt", "totale")


def read(table: Table, options: Options) -> Edges:
    layout = find_layout(table, options)
    edges = None
    if len(table.content) >= COMPILED_BYTES and can_compile():
        from rumbo.spaces.graph.readers.table.large import scan_table

        edges = scan_table(table, layout)
    edges = edges or _read_rows(table, layout, options)
    edges.direction_is_assumed = layout.ways is None and layout.reverse_cost is None
    edges.notes[:0] = layout.notes()
    return edges


class _Columns:
    def __init__(self) -> None:
        self.lines: list[int] = []
        self.tails: list[str] = []
        self.heads: list[str] = []
        self.costs: list[str] = []
        self.ways: list[str] = []  # or the costs of the way back
        self.marked: list[Row] = []  # the rows that begin like a comment, and are held back
        self.totals: list[int] = []


def _read_rows(table: Table, layout: Layout, options: Options) -> Edges:
    found = _collect(table.rows(), table, layout, hold_marked=True)
    if found.marked or table.comments:
        kept = strays.edges_among_comments(table, layout, found.marked, {*found.tails, *found.heads})
        if kept:
            plain = (row for row in table.rows() if not row[1][0].startswith(strays.MARKS))
            found = _collect(heapq.merge(plain, kept), table, layout, hold_marked=False)
    if found.totals:
        table.notes.append(f"line {found.totals[0]} is taken for a total")
    strays.refuse_second_section(table, found.lines, found.tails, found.heads)
    if b".0" in table.content or (table.separator != "," and b",0" in table.content):
        respelt = strays.respelt_numbers(found.tails, found.heads, {*found.tails, *found.heads})
        if respelt:
            found.tails, found.heads = (
                [respelt.get(end, end) for end in ends] for ends in (found.tails, found.heads)
            )
            table.notes.append("names such as {!r} are read as {!r}".format(*min(respelt.items())))
    directed = True
    nodes = (
        () if layout.ways is None else list(chain.from_iterable(zip(found.tails, found.heads, strict=True)))
    )
    if layout.reverse_cost is not None:
        _add_ways_back(found)
    elif layout.ways is not None:
        directed = _follow_ways(found, table, layout)
    costs = None if layout.cost is None else found.costs
    edges = checked_edges(table, options, found.lines, found.tails, found.heads, costs, nodes)
    edges.directed = directed
    return edges


def _collect(rows: Iterator[Row], table: Table, layout: Layout, hold_marked: bool) -> _Columns:
    found = _Columns()
    width, source, target, cost = len(layout.names), layout.source, layout.target, layout.cost
    way = (
        layout.ways.column if layout.reverse_cost is None and layout.ways is not None else layout.reverse_cost
    )
    least = max(at + 1 for at, name in enumerate(layout.names) if name or at in (source, target))
    for line, cells in rows:
        if hold_marked and cells[0].startswith(strays.MARKS):
            found.marked.append((line, cells))
            continue
        if len(cells) != width or not (cells[source] and cells[target]):
            if _is_total(cells, layout) or (_has_no_ends(cells, layout) and next(rows, None) is None):
                found.totals.append(line)
                continue
            if len(cells) < least or any(cells[width:]):
                raise table.error(
                    f"expected {least} columns, but this line has {len(cells)}: {brief(cells)}", line
                )
            if not (cells[source] and cells[target]):
                raise table.error(f"the edge lacks its {'target' if cells[source] else 'source'}", line)
            cells += [""] * (width - len(cells))
        found.tails.append(cells[source])
        found.heads.append(cells[target])
        found.lines.append(line)
        if cost is not None:
            found.costs.append(cells[cost])
        if way is not None:
            found.ways.append(cells[way])
    return found


def _is_total(cells: list[str], layout: Layout) -> bool:
    """Whether a row that is no whole edge has only a word such as Total, and numbers."""
    return next(filter(None, cells)).lower().rstrip(":") in _TOTALS and len(cells) <= len(layout.names)


def _has_no_ends(cells: list[str], layout: Layout) -> bool:
    """On the last row, that is a total without a word."""
    return len(cells) == len(layout.names) and not (cells[layout.source] or cells[layout.target])


def _follow_ways(found: _Columns, table: Table, layout: Layout) -> bool:
    """Turn or double the edges as their column says, and give whether the graph is directed."""
    assert layout.ways is not None
    ways = [layout.ways.meanings.get(way.lower()) for way in found.ways]
    if None in ways:
        at = ways.index(None)
        raise table.error(
            f"{brief(found.ways[at])} in column {brief(layout.names[layout.ways.column])} does not say which "
            f"way the edge goes. It may be {', '.join(filter(None, layout.ways.meanings))}",
            found.lines[at],
        )
    if layout.ways.is_undirected(set(ways)):
        return False
    for at, way in enumerate(ways):
        if way == BACKWARD:
            found.tails[at], found.heads[at] = found.heads[at], found.tails[at]
        elif way != FORWARD:
            _add_reverse(found, at, found.costs[at : at + 1])
    return True


def _add_ways_back(found: _Columns) -> None:
    """A negative cost in either column closes that way."""
    for at, back in enumerate(found.ways):
        _add_reverse(found, at, [back])
    found.costs = [str(math.inf) if cost.startswith("-") else cost for cost in found.costs]


def _add_reverse(found: _Columns, at: int, cost: list[str]) -> None:
    found.tails.append(found.heads[at])
    found.heads.append(found.tails[at])
    found.lines.append(found.lines[at])
    found.costs += cost


def checked_edges(
    table: Table,
    options: Options,
    lines: list[int],
    tails: list[str],
    heads: list[str],
    written: list[str] | None,
    nodes: Iterable[str] = (),
) -> Edges:
    """The edges of these rows, whose costs are still text."""
    complain = edge_complaint(tails, heads, table.path, lines.__getitem__)
    costs = None if written is None else _numbers(written, table, complain)
    edges = number_edges(tails, heads, costs, complain, nodes)
    edges.notes += strays.lookalikes(edges.names)
    return edges


def _numbers(written: list[str], table: Table, complain: Complaint) -> list[Any]:
    if "" in written:
        raise complain(written.index(""), f"has no cost. Fill it in, {COUNT_STEPS}")
    try:
        return read_numbers(written, table.separator)
    except AmbiguousNumber as error:
        raise complain(written.index(error.cell), f"has a doubtful cost: {error}") from None
