"""Hands a large edge list to the compiled scanner, unless something in it needs the plain reader's judgement."""

import re

import numpy as np

from rumbo.files.columns import named_ends
from rumbo.files.numbers import AmbiguousNumber, read_numbers
from rumbo.files.tables import Table
from rumbo.files.text import decode
from rumbo.spaces.graph.readers.scanners import scan_edges
from rumbo.spaces.graph.readers.table import strays
from rumbo.spaces.graph.readers.table.layout import Layout
from rumbo.spaces.graph.storage.edges import Edges
from rumbo.spaces.graph.storage.names import Names, PackedNames

_REST_OF_LINE = re.compile(rb"[^\r\n]*")


def scan_table(table: Table, layout: Layout) -> Edges | None:
    if table.margin or layout.reverse_cost is not None or _has_doubtful_costs(table, layout):
        return None
    content = table.content
    # Decoding refuses what is not UTF-8. A no-break space may be a line's margin.
    if not content.isascii() and "\xa0" in decode(content, table.path) and table.separator == " ":
        return None
    above = re.match(rb"(?:\xef\xbb\xbf)?(?:[^\r\n]*+(?:\r\n?+|\n)){%d}" % (table.first_line - 1), content)
    if above is None:
        return None
    comments: list[int] = []
    edges = scan_edges(content, above.end(), table.separator, layout, comments)
    if edges is None or _has_doubtful_names(edges.names) or _may_have_a_second_header(edges):
        return None
    first, last = edges.names.take((edges.heads[0], edges.heads[-1]))
    if strays.only_change((first, last)) and strays.only_change(edges.names.take(edges.heads)):
        return None
    notes = len(table.notes)
    if _has_doubtful_comments(table, layout, above.end(), comments, edges.names):
        del table.notes[notes:]
        return None
    return edges


def _has_doubtful_costs(table: Table, layout: Layout) -> bool:
    if layout.cost is None or table.separator != ";":
        return False
    try:
        read_numbers([cells[layout.cost] for _, cells in table.sample if layout.fits(cells)], table.separator)
    except AmbiguousNumber:
        return True
    return False


def _has_doubtful_comments(
    table: Table, layout: Layout, start: int, comments: list[int], nodes: Names
) -> bool:
    """Whether any line that the scanner skipped is an edge after all, or may begin a section."""
    content, number = table.content, table.first_line
    for at in comments:
        passed = content[start:at]
        number, start = number + passed.count(b"\n") + passed.count(b"\r") - passed.count(b"\r\n"), at
        table.comments[number] = line = _REST_OF_LINE.match(content, at)[0].decode()  # type: ignore[index]
        if not table.is_comment(line):
            return True
    if strays.named_section(table, table.sample[0][0], number + 1):
        return True
    return bool(strays.edges_among_comments(table, layout, [], nodes))


def _may_have_a_second_header(edges: Edges) -> bool:
    """Whether a node such as `from` has no edge but to one such as `to`."""
    spellings = [spelling for name in strays.NAMES_OF_ENDS for spelling in (name, name.title(), name.upper())]
    for name in filter(edges.names.__contains__, spellings):
        heads = np.unique(np.asarray(edges.heads)[np.asarray(edges.tails) == edges.names.number(name)])
        if len(heads) == 1 and named_ends((name, edges.names[int(heads[0])])):
            return True
    return False


def _has_doubtful_names(names: Names) -> bool:
    assert isinstance(names, PackedNames)
    # One byte is found many times as fast as two.
    if not any(mark[:1] in names.text and mark in names.text for mark in (b"#", b"%", b"//", b".0", b",0")):
        return False
    listed = set(names)
    marked = (name for name in listed if name.startswith((*strays.MARKS, "//")))
    if any(name[0] == "/" or name.lstrip("#%") in listed for name in marked):
        return True
    return any(name.rstrip("0")[:-1] in listed for name in listed if name.rstrip("0").endswith((".", ",")))
