"""The road files of the 9th DIMACS Challenge: arcs in .gr, and coordinates in the .co beside it."""

import re
from array import array
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from rumbo.core.errors import FormatError, brief
from rumbo.engine.engine import can_compile
from rumbo.files.endings import refuse_binary
from rumbo.files.numbers import as_number
from rumbo.files.text import FilePath, decode, read_bytes
from rumbo.spaces.graph.readers import COMPILED_BYTES, Options
from rumbo.spaces.graph.storage.buffers import Numbers, zeros
from rumbo.spaces.graph.storage.edges import MAX_EDGES, MAX_NODES, Edges, checked_costs, pack_costs
from rumbo.spaces.graph.storage.names import CountedNames

_SPARE_NODES = 1_000_000  # so many nodes may be promised beyond what the arcs could touch
_COMMENTS = re.compile(rb"(?:\xef\xbb\xbf)?(?:\s*+[cC][^\r\n]*+)*+\s*+")


def read(path: FilePath, options: Options) -> Edges:
    content = read_bytes(path)
    if options.encoding is not None:
        content = decode(content, path, options.encoding).encode(errors="replace")
    refuse_binary(content, path)
    if content[:1].isdigit():  # only the numbers are left, which makes it an edge list
        from rumbo.spaces.graph.readers import table

        return table.read(path, replace(options, layout="edges"))
    file = _File(path, content, "p sp NODES ARCS", "a FROM TO COST")
    if file.promised and (file.promised[0] > MAX_NODES or file.promised[1] > MAX_EDGES):
        raise file.header_error(f"the limit is {MAX_NODES:,} nodes and {MAX_EDGES:,} arcs")
    if file.promised and file.promised[0] > 2 * file.promised[1] + _SPARE_NODES:
        nodes, arcs = file.promised
        raise file.header_error(f"the header promises {nodes:,} nodes, far more than {arcs:,} arcs can join")
    edges = _scan_arcs(file) or _read_arcs(file)
    assert isinstance(edges.names, CountedNames)
    if edges.names.first == 0:
        edges.notes.append("nodes count from 0")
    if options.weight is False:
        edges.costs = array("i", [1]) * len(edges.tails)
        edges.notes.append("every edge costs 1")
    if beside := _coordinate_file(Path(path)):
        places = _File(beside, read_bytes(beside), "p aux sp co NODES", "v NODE X Y")
        edges.coordinates = _coordinates(places, edges.names)
        edges.notes.append(f"positions from {beside.name}")
    return edges


class _File:
    """Lines of one letter and three numbers, perhaps under a header that promises how many there are."""

    def __init__(self, path: FilePath, content: bytes, header_form: str, line_form: str):
        self.path, self.form = path, line_form
        self.content = content
        start = _COMMENTS.match(self.content).end()  # type: ignore[union-attr]
        self.header_line = len((self.content[:start] + b"p").splitlines())
        pattern = re.sub("[A-Z]+", lambda _: r"(\d{1,18})", header_form).replace(" ", r"[ \t]+")
        header = re.compile(pattern.encode() + rb"[ \t]*(?![^\r\n])", re.IGNORECASE).match(
            self.content, start
        )
        if header is None and content[start : start + 2].lower().rstrip() != line_form[0].encode():
            raise self.header_error(f"expected the header '{header_form}'")
        self.promised = [int(count) for count in header.groups()] if header else []
        self.body = header.end() if header else start

    def header_error(self, message: str) -> FormatError:
        return FormatError(message, self.path, self.header_line)

    def scanned(self) -> Any:
        """The three columns of a large file of plain integers, as NumPy arrays. Otherwise None."""
        if len(self.content) < COMPILED_BYTES or not can_compile():
            return None
        from rumbo.spaces.graph.readers.scanners import scan_triples

        columns = scan_triples(self.content, self.body, self.form[0])
        is_whole = columns and len(columns[0]) and self.promised[-1:] in ([], [len(columns[0])])
        return columns if is_whole else None

    def lines(self) -> Iterator[tuple[int, Any, Any, Any]]:
        count, last, letter = 0, self.header_line, self.form[0].encode()
        for number, line in enumerate(self.content[self.body :].splitlines(), self.header_line):
            fields = line.lower().split()
            if not fields or fields[0].startswith(b"c"):
                continue
            count, last = count + 1, number
            if self.promised and count > self.promised[-1]:
                raise FormatError(
                    f"the header promises only {count - 1:,} lines like this", self.path, number
                )
            values = [
                int(f) if f.isdigit() and len(f) < 99 else as_number(f.decode("latin-1")) for f in fields[1:]
            ]
            if fields[0] != letter or len(values) != 3 or not set(map(type, values)) <= {int, float}:
                message = f"expected '{self.form}', not {brief(line.decode(errors='replace'))}"
                raise FormatError(message, self.path, number)
            yield number, *values  # type: ignore[misc]
        if self.promised and count < self.promised[-1]:
            message = f"the file is cut short: it has {count:,} of the {self.promised[-1]:,} lines promised"
            raise FormatError(message, self.path, last)

    def names(self, lowest: int, highest: int, arcs: int) -> CountedNames:
        """The nodes, given the range of the arcs' ends. They count from 0 only if that makes all of them fit."""
        if not self.promised:
            first = 0 if lowest == 0 else 1
            return CountedNames(first, max(0, min(highest + 1 - first, 2 * arcs + _SPARE_NODES)))
        return CountedNames(0 if lowest == 0 and highest < self.promised[0] else 1, self.promised[0])

    def node(self, value: Any, names: CountedNames, line: int) -> int:
        if type(value) is not int or value not in names:
            last = names.first + len(names) - 1
            raise FormatError(
                f"{value} is no node: they are numbered {names.first} to {last:,}", self.path, line
            )
        return value - names.first


def _scan_arcs(file: _File) -> Edges | None:
    if (columns := file.scanned()) is None:
        return None
    from rumbo.spaces.graph.storage.vectors import pack_cost_vector, pack_vector

    tails, heads, costs = columns
    lowest, highest = int(min(tails.min(), heads.min())), int(max(tails.max(), heads.max()))
    names = file.names(lowest, highest, len(tails))
    if lowest not in names or highest not in names or costs.min() < 0:
        return None
    tails, heads = (pack_vector(column - names.first, "i4") for column in (tails, heads))
    return Edges(names, tails, heads, pack_cost_vector(costs))


def _read_arcs(file: _File) -> Edges:
    arcs = list(file.lines())
    ends = {end for arc in arcs for end in arc[1:3] if type(end) is int}
    names = file.names(min(ends, default=1), max(ends, default=0), len(arcs))
    tails, heads, costs, lines = array("i"), array("i"), [], array("i")
    for line, tail, head, cost in arcs:
        tail, head = file.node(tail, names, line), file.node(head, names, line)
        if cost != float("inf"):
            tails.append(tail)
            heads.append(head)
            costs.append(cost)
            lines.append(line)
    checked_costs(costs, lambda at, what: FormatError(f"the arc {what}", file.path, lines[at]))
    return Edges(names, tails, heads, pack_costs(costs))


def _coordinate_file(path: Path) -> Path | None:
    stem = re.sub(r"\.gr(\.gz)?$", "", path.name, flags=re.IGNORECASE)
    beside = (path.with_name(stem + ending) for ending in (".co", ".co.gz", ".CO"))
    return next(filter(Path.is_file, beside), None)


def _coordinates(file: _File, names: CountedNames) -> tuple[Numbers, Numbers]:
    nodes = len(names)
    if file.promised not in ([], [nodes]):
        raise file.header_error(
            f"these are {file.promised[0]:,} positions, but the graph has {nodes:,} nodes"
        )
    if (columns := file.scanned()) is not None:
        from rumbo.spaces.graph.storage.vectors import pack_vector

        named, xs, ys = columns
        if len(named) == nodes and named[0] == names.first and (named[1:] - named[:-1] == 1).all():
            return pack_vector(xs, "f8"), pack_vector(ys, "f8")
    xs, ys, seen = zeros("d", nodes), zeros("d", nodes), bytearray(nodes)
    for line, name, x, y in file.lines():
        node = file.node(name, names, line)
        if seen[node] or not (abs(x) < 1e100 and abs(y) < 1e100):
            raise FormatError(f"node {name} needs one position, of finite numbers", file.path, line)
        xs[node], ys[node], seen[node] = x, y, 1
    if 0 in seen:
        raise FormatError(f"node {names[seen.index(0)]} has no position", file.path)
    return xs, ys
