"""Whether a table holds edges, a matrix or adjacency lists. Where it could be either, the user is asked."""

import re

from rumbo.files.columns import named_ends
from rumbo.files.matrices import could_be_matrix, named_top
from rumbo.files.numbers import is_number
from rumbo.files.tables import MOST_TITLES, Table
from rumbo.spaces.graph.readers import Options
from rumbo.spaces.graph.readers.table.directions import ARROWS
from rumbo.spaces.graph.storage.cost_columns import is_cost_name

OPENING = r"\s*+([^:]{1,1000}?)(?::(?=\s|$)|->|→|=>)\s*+(.*)"  # as in `A: B C` or `A -> B, C`
_NEIGHBOURS = (
    r"(?i)(neighbou?rs?|adjacen[a-z]+|successors?|children|links|connections|vecinos)[ _]?\d*"
    r"|(to|target|next)[ _]?\d+"
)
_EDGES_OR_LISTS = (
    "each row may be a node and all its neighbours, or one edge. Say which with --layout adjacency or "
    "--layout edges (layout=)"
)


def guess_layout(table: Table, options: Options) -> str:
    if options.header is not False and named_top(table) is not None:
        return "matrix"
    if any(named_ends(cells[:50]) for _, cells in table.sample[:MOST_TITLES]):
        return "edges"
    if (options.source, options.target) != (None, None):
        return "edges"
    body = [cells for _, cells in table.sample[table.count_titles() :]]
    if _are_edges_with_arrows(body, table):
        return "edges"
    if _has_openings(table):
        return "adjacency"
    top = body[0] if body else []
    if not (len(top) == 3 and is_cost_name(top[2])) and could_be_matrix(table):
        raise table.error(
            "this may be a matrix, or an edge on each row. Say which with --layout matrix or --layout edges "
            "(layout=)"
        )
    rows = [[cell for cell in cells if cell] for cells in body]
    if rows and names_neighbours(rows[0][:3]):
        return "adjacency"
    if _is_metis(rows, table):
        raise table.error(
            "this seems to be a METIS file, whose rows list neighbours without naming their node. "
            "Write one edge on each line"
        )
    if options.weight in (None, False) and _could_be_adjacency(rows):
        if _is_closed(rows):
            return "adjacency"
        raise table.error(_EDGES_OR_LISTS)
    return "edges"


def names_neighbours(header: list[str]) -> bool:
    """Whether every column but the first is named as `neighbours` or `to1` is."""
    return len(header) > 1 and all(
        len(name) > 2 and re.fullmatch(_NEIGHBOURS, name) for name in header[1:] if name
    )


def _are_edges_with_arrows(rows: list[list[str]], table: Table) -> bool:
    """Whether all the rows are such as `A -> B` or `A <-> B 5`."""
    if not rows or not all(len(cells) == table.width > 2 and cells[1] in ARROWS for cells in rows):
        return False
    if any(cells[2].endswith(":") for cells in rows):
        if rows[0][1] in ("->", "→", "=>") and _has_openings(table):
            return False
        raise table.error("a colon follows a node here: write each edge as A B 5, or as A -> B: 5")
    further = [cell for cells in rows for cell in cells[3:]]
    if further and all(map(is_number, further)) and is_number(rows[0][2]):
        raise table.error(_EDGES_OR_LISTS)
    return all(map(is_number, further))


def _has_openings(table: Table) -> bool:
    """Whether the lines begin with a name and a colon or an arrow. A few titles may stand above them."""
    if not table.is_text:
        return False
    lines = [table.head[line - 1][:1000] for line, _ in table.sample]
    fits = [
        (":" in line or ">" in line or "→" in line) and bool(re.fullmatch(OPENING, line)) for line in lines
    ]
    if True not in fits[:MOST_TITLES] or any("<->" in line for line in lines[:MOST_TITLES]):
        return False
    first = fits.index(True)
    has_cells_before = (re.search("[\t;,|]", re.split(":|->|→|=>", line)[0]) for line in lines[first:])
    return all(fits[first:]) and len(lines) > 2 * first and not any(has_cells_before)


def _is_metis(rows: list[list[str]], table: Table) -> bool:
    """Its first row counts the nodes and the edges, and each node then has a row, of whatever length."""
    if len(rows) < 3 or len(set(map(len, rows[1:]))) == 1 or not 2 <= len(rows[0]) <= 3:
        return False
    lines = table.content.strip().count(b"\n") - len(table.comments)
    return all(map(str.isdecimal, rows[0])) and rows[0][0] == str(lines)


def _could_be_adjacency(rows: list[list[str]]) -> bool:
    """No node may begin two rows, and some row must have more or fewer nodes than an edge has."""
    firsts = {cells[0] for cells in rows}
    widths = set(map(len, rows))
    if len(rows) < 2 or len(firsts) < len(rows) or widths == {1}:
        return False
    ends = firsts | {cells[1] for cells in rows if len(cells) > 1}
    listed = (cells[1] for cells in rows if len(cells) == 2 and cells[1] not in firsts)
    if any(firsts.intersection(re.split("[;,| ]+", cell)) for cell in listed):  # as in A,"B, C"
        return True
    kinds = {is_number(cell) for cells in rows for cell in cells}
    if kinds == {True}:
        return len(widths) > 1 and all(cell.isdecimal() for cells in rows for cell in cells)
    if kinds == {False}:
        return len(widths) > 1 or any(ends.intersection(cells[2:]) for cells in rows)
    has_costs = all(len(cells) % 2 and all(map(is_number, cells[2::2])) for cells in rows)  # as in A B 5 C 3
    return has_costs and any(ends.intersection(cells[3::2]) for cells in rows)


def _is_closed(rows: list[list[str]]) -> bool:
    """Whether the rows differ in length and every neighbour has a row, which an edge list would not show."""
    firsts = {cells[0] for cells in rows}
    widths = set(map(len, rows))
    is_telling = len(widths) > 2 or 1 in widths or (len(widths) > 1 and not is_number(rows[0][0]))
    return is_telling and all(map(firsts.issuperset, rows))
