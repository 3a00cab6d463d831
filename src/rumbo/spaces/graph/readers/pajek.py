"""Pajek's .net files.

NetworkX has a reader, but it takes the *Edges that follow *Arcs for arcs, and drops other sections in silence.
"""

import csv
from typing import Any

from rumbo.core.errors import FormatError, brief
from rumbo.files.numbers import as_number
from rumbo.files.tables import split_line
from rumbo.files.text import FilePath, read_text
from rumbo.spaces.graph.readers import Options
from rumbo.spaces.graph.storage.edges import Edges
from rumbo.spaces.graph.storage.records import Records, edge_complaint

_SPARE_NODES = 1_000_000  # so many may be promised beyond one for each character of the file
_OF_EDGES = ("*arcs", "*edges", "*arcslist", "*edgeslist", "*matrix")


def read(path: FilePath, options: Options) -> Edges:
    network = _Network(path, read_text(path, encoding=options.encoding))
    labels = {number: found["label"] for number, found in network.nodes.items()}
    each_has_a_label = len(set(labels.values()) - {None}) == network.count
    names: Any = labels if each_has_a_label else range(network.count + 1)
    records = Records(
        {names[number]: network.nodes.get(number, {}) for number in range(1, network.count + 1)}
    )
    directed = any(is_arc for *_, is_arc in network.edges)
    lines = []
    for line, tail, head, weight, is_arc in network.edges:
        both_ways = directed and not is_arc and options.directed is None
        for ends in [(tail, head), (head, tail)] if both_ways else [(tail, head)]:
            records.add(names[ends[0]], names[ends[1]], {} if weight is None else {"weight": weight})
            lines.append(line)
    complain = edge_complaint(records.tails, records.heads, path, lines.__getitem__)
    edges = records.edges(records.cost_attribute(options.weight), complain, missing=1)
    edges.directed = directed
    return edges


class _Network:
    def __init__(self, path: FilePath, text: str):
        self.path, self.most_nodes = path, len(text) + _SPARE_NODES
        self.count = self.first_mode = self.matrix_row = self.line = 0
        self.section = ""
        self.nodes: dict[int, dict[str, Any]] = {}
        self.edges: list[
            tuple[int, int, int, Any, bool]
        ] = []  # line, ends, weight, and whether it is one-way
        for written in text.split("\n"):
            self.line += 1
            if written.strip() and not written.lstrip().startswith("%"):
                try:
                    self.take(split_line(written, " ") or [""])
                except csv.Error as error:
                    raise self.error(f"the line is malformed: {error}") from None
        self.end_section()

    def error(self, message: str) -> FormatError:
        return FormatError(message, self.path, self.line)

    def take(self, cells: list[str]) -> None:
        is_arc = not self.section.startswith("*edges")
        if cells[0].startswith("*"):
            self.begin_section(cells[0].lower(), cells[1:])
        elif self.section == "*vertices":
            if self.node(cells[0]) in self.nodes:
                raise self.error(f"node {cells[0]} is given twice")
            self.nodes[self.node(cells[0])] = {
                "label": cells[1] if len(cells) > 1 else None,
                "pos": cells[2:4],
            }
        elif self.section in ("*arcs", "*edges") and len(cells) > 1:
            # A word such as `c` for a colour may stand where the weight would.
            weight = cells[2] if len(cells) > 2 and not cells[2].isalpha() else None
            self.edges.append((self.line, self.node(cells[0]), self.node(cells[1]), weight, is_arc))
        elif self.section.endswith("list"):
            self.edges += [
                (self.line, self.node(cells[0]), self.node(head), None, is_arc) for head in cells[1:]
            ]
        elif self.section == "*matrix":
            self.take_matrix_row(cells)
        else:
            wanted = "two nodes" if self.section in _OF_EDGES else "*Vertices, as in a Pajek file"
            raise self.error(f"expected {wanted}, not {brief(' '.join(cells))}")

    def begin_section(self, name: str, rest: list[str]) -> None:
        self.end_section()
        if name == "*vertices" and not self.count:
            counts = [as_number(cell) for cell in rest[:2]]
            if not counts or any(
                type(count) is not int or not 0 < count <= self.most_nodes for count in counts
            ):
                raise self.error(f"*Vertices must give the number of nodes, up to {self.most_nodes:,}")
            self.count, self.first_mode = counts[0], sum(counts[1:])
        elif not (name in _OF_EDGES and self.count) and not (name == "*network" and not self.count):
            raise self.error(f"{brief(name)} is not read here: a file has *Vertices once, and then its edges")
        self.section, self.matrix_row = name, 0

    def end_section(self) -> None:
        if self.section == "*matrix" and self.matrix_row != (self.first_mode or self.count):
            raise self.error(
                f"the matrix has {self.matrix_row:,} rows, not {self.first_mode or self.count:,}"
            )

    def take_matrix_row(self, cells: list[str]) -> None:
        """In a network of two modes, the rows are the nodes of the first and the columns those of the second."""
        self.matrix_row += 1
        if len(cells) != self.count - self.first_mode:
            raise self.error(f"expected {self.count - self.first_mode:,} numbers, not {len(cells):,}")
        tail = self.node(str(self.matrix_row))
        for head, cell in enumerate(cells, self.first_mode + 1):
            if as_number(cell) != 0:
                self.edges.append((self.line, tail, head, cell, not self.first_mode))

    def node(self, cell: str) -> int:
        number = as_number(cell)
        if type(number) is not int or not 1 <= number <= self.count:
            raise self.error(f"{brief(cell)} is no node: they are numbered 1 to {self.count:,}")
        return number
