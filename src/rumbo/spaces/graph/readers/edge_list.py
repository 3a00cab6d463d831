"""Edge lists: one edge on each line, with commas, semicolons, tabs, bars or spaces between the cells."""

import ast
import re
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import Any
from unicodedata import normalize

from rumbo.core.errors import FormatError, brief
from rumbo.engine.engine import can_compile
from rumbo.files.text import FilePath, decode, read_bytes
from rumbo.spaces.graph.readers import COMPILED_BYTES, Options, dimacs
from rumbo.spaces.graph.readers.layout import MAX_LINE, THOUSANDS, Layout, find_layout, read_rows
from rumbo.spaces.graph.storage.cost_columns import COUNT_STEPS
from rumbo.spaces.graph.storage.edges import Complaint, Edges, number_edges
from rumbo.spaces.graph.storage.records import Records, as_number, edge_complaint

_HEAD_BYTES = 1 << 18  # The layout is judged from this much of the file.
_WITH_DICTIONARY = re.compile(r"\s*([^\s#{]+)\s+([^\s{]+)\s+(\{.*?\})\s*(?:#[^}]*)?")
_DIMACS_HEADER = re.compile(r"p sp \d+ \d+\s*")
_DECIMAL_COMMA = re.compile(r"[-+]?\d*,\d+(e[-+]?\d+)?", re.IGNORECASE)


def read(path: FilePath, options: Options) -> Edges:
    content = read_bytes(path)
    if b"\0" in content:
        raise FormatError(
            "a NUL byte is no UTF-8 text: save the file as UTF-8", path, _line_at(content, b"\0")
        )
    head = decode(content[: content.find(b"\n", _HEAD_BYTES) + 1 or None], path).split("\n")
    if _WITH_DICTIONARY.fullmatch(next((line for line in head if line.strip() and line[0] != "#"), "")):
        return _read_dictionaries(decode(content, path), path, options)
    if any(map(_DIMACS_HEADER.fullmatch, head[:100])):
        return dimacs.read(path, options)
    layout = find_layout(head, path, options)
    edges = None
    if len(content) >= COMPILED_BYTES and layout.direction is None and can_compile():
        from rumbo.spaces.graph.readers.scanners import scan_edges

        edges = scan_edges(content, layout, path)
    edges = edges or _read_cells(decode(content, path), layout, path, options)
    edges.notes[:0] = layout.notes()
    return edges


def _line_at(content: bytes, found: bytes) -> int:
    return content.count(b"\n", 0, content.index(found)) + 1


def _lines(text: str) -> Iterator[str]:
    return (line[0] for line in re.finditer("^.*", text, re.MULTILINE))


def _read_cells(text: str, layout: Layout, path: FilePath, options: Options) -> Edges:
    tails, heads, written, lines, two_way = [], [], [], [], []
    width = len(layout.names)
    least = max(
        at + 1 for at, name in enumerate(layout.names) if name or at in (layout.source, layout.target)
    )
    rows = read_rows(
        islice(_lines(text), layout.first_line - 1, None), layout.separator, path, layout.first_line
    )
    for line, cells in rows:
        if len(cells) != width and (len(cells) < least or any(cells[width:])):
            if cells[0].startswith(("#", "%")):
                continue
            message = f"expected {least} columns, but this line has {len(cells)}: {brief(cells)}"
            raise FormatError(message, path, line)
        tail, head = cells[layout.source], cells[layout.target]
        if not (tail and head):
            raise FormatError(f"the edge lacks its {'target' if tail else 'source'}", path, line)
        tails.append(tail)
        heads.append(head)
        lines.append(line)
        if layout.cost is not None:
            written.append(cells[layout.cost] if layout.cost < len(cells) else "")
        if layout.direction is not None and cells[layout.direction].lower() == "undirected":
            two_way.append(len(lines) - 1)
    directed = len(two_way) < len(lines)
    if directed and options.directed is None:
        for edge in two_way:
            tails.append(heads[edge])
            heads.append(tails[edge])
            lines.append(lines[edge])
            written += written[edge : edge + 1]
    complain = edge_complaint(tails, heads, path, lines.__getitem__)
    costs = None if layout.cost is None else _numbers(written, complain)
    edges = number_edges(tails, heads, costs, complain)
    edges.directed = directed
    edges.notes += _lookalikes(edges.names)
    return edges


def _lookalikes(names: Iterable[str]) -> list[str]:
    """A note about the first two names that look alike, and were probably meant to be the same node."""
    seen: dict[str, str] = {}
    for name in names:
        first = seen.setdefault(normalize("NFKC", name).casefold().strip().removesuffix("."), name)
        if first != name and len(name) > 1:
            return [f"{first[:40]!a} and {name[:40]!a} are different nodes"]
    return []


def _numbers(written: list[str], complain: Complaint) -> list[Any]:
    """The costs as numbers. A file may use decimal points or decimal commas, but not both."""
    parse: Callable[[str], Any]
    for parse in (int, as_number):
        try:
            costs = list(map(parse, written))
        except ValueError:
            continue
        if set(map(type, costs)) <= {int, float}:
            return costs
    if "" in written:
        raise complain(written.index(""), f"has no cost. Fill it in, {COUNT_STEPS}")
    commas = [at for at, cost in enumerate(written) if _DECIMAL_COMMA.fullmatch(cost)]
    if not commas:
        return costs
    if all(THOUSANDS.fullmatch(written[at]) for at in commas) or any("." in cost for cost in written):
        raise complain(
            commas[0],
            f"has the cost {brief(written[commas[0]])}, whose comma may mark decimals or thousands. "
            "Write costs with a decimal point, and no mark for thousands",
        )
    for at in commas:
        costs[at] = float(written[at].replace(",", "."))
    return costs


def _read_dictionaries(text: str, path: FilePath, options: Options) -> Edges:
    """NetworkX's own form, `A B {'weight': 3}`."""
    records, lines = Records(), []
    for number, line in enumerate(_lines(text), 1):
        if line.strip() and not line.lstrip().startswith("#"):
            if len(line) > MAX_LINE:  # Python's parser takes a thousand bytes for each value
                raise FormatError(
                    f"the line is longer than the limit of {MAX_LINE:,} characters", path, number
                )
            try:
                tail, head, attributes = _WITH_DICTIONARY.fullmatch(line).groups()  # type: ignore[union-attr]
                records.add(tail, head, dict(ast.literal_eval(attributes).items()))
            except (AttributeError, SyntaxError, TypeError, ValueError, RecursionError, MemoryError):
                message = f"expected two nodes and a dictionary, not {brief(line)}"
                raise FormatError(message, path, number) from None
            lines.append(number)
    complain = edge_complaint(records.tails, records.heads, path, lines.__getitem__)
    return records.edges(records.cost_attribute(options.weight), complain)
