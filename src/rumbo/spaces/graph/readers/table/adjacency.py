"""Adjacency lists: on each row a node and then its neighbours, each perhaps with a cost."""

import csv
import re
from collections.abc import Iterator

from rumbo.core.errors import ProblemError, brief
from rumbo.files.numbers import is_number
from rumbo.files.tables import Row, Table, split_line
from rumbo.spaces.graph.readers import Options
from rumbo.spaces.graph.readers.table.edge_list import checked_edges
from rumbo.spaces.graph.readers.table.guessing import OPENING, names_neighbours
from rumbo.spaces.graph.storage.edges import Edges

_WITH_COST = re.compile(r"\(?(.*?[^\s:=(,])(?:\s*+[:=(,]\s*+|\s++)([-+]?[\d.]++(?:e[-+]?\d+)?|inf)\)?")
_LONGEST_ITEM = 1000


def read(table: Table, options: Options) -> Edges:
    tags = set(re.findall(r"[\s,;|]([#%]\w+)", table.text))  # a neighbour's own row is no comment
    table.is_row = lambda cells: "".join(cells[:1]).removesuffix(":") in tags
    rows = list(_rows(table))
    has_header = rows and names_neighbours(rows[0][1][:2])
    if table.has_header or (has_header if options.header is None else options.header):
        del rows[:1]
    nodes = dict.fromkeys(cells[0] for _, cells in rows)
    if all(len(cells) <= 2 for _, cells in rows):
        lists = " ".join(cells[1] for _, cells in rows if len(cells) == 2 and cells[1] not in nodes)
        mark = next((mark for mark in "\t;|," if mark in lists), " ")
        rows = [(line, [cells[0], *_listed(cells[1:], mark, nodes)]) for line, cells in rows]
    items = [(line, cells[0], _paired(cells[1:], nodes)) for line, cells in rows]
    lines, tails, heads, costs = [], [], [], []
    for line, tail, neighbours in items:
        for head, cost in neighbours:
            lines.append(line)
            tails.append(tail)
            heads.append(head)
            costs.append(cost)
    is_weighted = any(costs) and options.weight is not False
    edges = checked_edges(table, options, lines, tails, heads, costs if is_weighted else None, nodes)
    edges.direction_is_assumed = True
    edges.notes[:0] = ["from adjacency lists", *([] if is_weighted else ["every edge costs 1"])]
    return edges


def _rows(table: Table) -> Iterator[Row]:
    """Each row's node and its items. Where lines have a colon or an arrow, those above the first are titles."""
    lines = table.text.split("\n")
    rows = list(table.rows())
    openings = [re.fullmatch(OPENING, lines[line - 1]) if table.is_text else None for line, _ in rows]
    if not openings or not openings[-1]:
        for line, cells in rows:
            if not cells[0]:
                raise table.error("the row begins with no node", line)
            yield line, [cell for cell in cells if cell]
        return
    titles = next(at for at, opening in enumerate(openings) if opening)
    table.skip(0, titles)
    for (line, _), opening in zip(rows[titles:], openings[titles:], strict=True):
        if opening is None:
            raise table.error(
                f"expected a node, a colon and its neighbours, not {brief(lines[line - 1])}", line
            )
        rest = opening[2].split(" # ")[0].strip()
        yield line, [opening[1].strip().strip('"'), *filter(None, [rest])]


def _listed(cells: list[str], mark: str, nodes: dict[str, None]) -> list[str]:
    """The items of one cell such as `B, C` or `[B C]`."""
    if not cells or cells[0] in nodes:
        return cells
    text = cells[0].strip("[]{} ").replace("'", '"') if cells[0][0] in "[{" else cells[0]
    if text.startswith("("):
        return re.findall(r"\([^()]*\)", text.replace('"', "")) or [text]
    if mark == " ":
        text = re.sub(r"(?<! ) *+([:=(]) *+", r"\1", text)
    try:
        return [item for item in split_line(text, mark) if item]
    except csv.Error as error:
        raise ProblemError(f"a list of neighbours is malformed: {error}") from None


def _paired(items: list[str], nodes: dict[str, None]) -> list[tuple[str, str]]:
    """Each neighbour with its cost, which is "" if it has none."""
    names, costs = items[::2], items[1::2]
    alternate = len(names) == len(costs) and all(map(is_number, costs)) and not any(map(is_number, names))
    if alternate and not any(cost in nodes for cost in costs):
        return list(zip(names, costs, strict=True))
    pairs = []
    for item in items:
        found = None if item in nodes or len(item) > _LONGEST_ITEM else _WITH_COST.fullmatch(item)
        pairs.append((found[1], found[2]) if found else (item, ""))
    return pairs
