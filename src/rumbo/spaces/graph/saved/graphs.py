"""A graph as a header and arrays, and back. What is opened is checked, since machine code trusts its indices."""

import math
from array import array
from dataclasses import fields
from typing import Any

import numpy as np

from rumbo.core.errors import FormatError, ProblemError, brief
from rumbo.files.text import MAX_NUMBER, FilePath
from rumbo.spaces.graph.graph import Graph
from rumbo.spaces.graph.hierarchy.core import CoreTable, far_in
from rumbo.spaces.graph.hierarchy.hierarchy import Hierarchy
from rumbo.spaces.graph.osm.notes import option_note
from rumbo.spaces.graph.readers import Options
from rumbo.spaces.graph.saved.container import Arrays, damaged, read_container, write_container
from rumbo.spaces.graph.saved.values import decoded, encoded
from rumbo.spaces.graph.storage.arcs import Arcs
from rumbo.spaces.graph.storage.buffers import Numbers
from rumbo.spaces.graph.storage.edges import MAX_TOTAL, Exercise
from rumbo.spaces.graph.storage.names import CountedNames, ListedNames, Names, SortedNames
from rumbo.spaces.graph.storage.vectors import pack_vector, tail_vector
from rumbo.spaces.graph.streets.streets import NONE, Streets
from rumbo.spaces.graph.turns.turns import Turns

ENDING = ".rumbo"


def save_graph(graph: Graph, path: FilePath) -> None:
    if not str(path).lower().endswith(ENDING):  # This also keeps the graph's own source from being replaced.
        raise ProblemError(f"the name of a saved graph must end in {ENDING}, and {brief(str(path))} does not")
    header = {
        "directed": graph.directed,
        "edge_count": graph.edge_count,
        "prepared": graph.prepared,
        "notes": graph.notes,
        "labels": encoded(dict(graph.labels)),
        "actions": None if graph.actions is None else list(map(encoded, graph.actions)),
        "exercise": {
            field.name: _encoded_part(getattr(graph.exercise, field.name)) for field in fields(Exercise)
        },
    }
    columns: dict[str, Any] = {}
    if isinstance(graph.nodes, CountedNames):
        header["nodes"] = {"first": graph.nodes.first}
    elif isinstance(graph.nodes, SortedNames):
        header["nodes"], columns["nodes"] = None, graph.nodes.ids
    else:
        header["nodes"] = list(map(encoded, graph.nodes))
    if graph.coordinates:
        columns["xs"], columns["ys"] = graph.coordinates
    header["positions_are_degrees"] = graph.degrees is not None and graph.degrees == graph.coordinates
    if graph.degrees and not header["positions_are_degrees"]:
        columns["longitudes"], columns["latitudes"] = graph.degrees
    for name in ("arcs", "streets", "turns", "hierarchy"):
        columns |= _columns(name, getattr(graph, name))
    if (
        graph.hierarchy is not None
    ):  # Making this table again would take several times as long as opening the file.
        core = graph.hierarchy.core_table
        columns["core.cells"] = pack_vector(core.cells.reshape(-1), core.cells.dtype.str[1:])
        columns["core.places"] = pack_vector(core.places, "i4")
    header["lists"] = {
        name: list(map(encoded, column)) for name, column in columns.items() if isinstance(column, list)
    }
    write_container(
        path, header, {name: column for name, column in columns.items() if isinstance(column, array)}
    )


def _encoded_part(value: Any) -> Any:
    return encoded(dict(value) if hasattr(value, "keys") else value)


def _columns(name: str, part: Any) -> dict[str, Any]:
    """The fields of a dataclass, by names such as "hierarchy.up.heads". The names are part of the format."""
    if part is None:
        return {}
    if isinstance(part, list | array):
        return {name: part}
    inner = (_columns(f"{name}.{field.name}", getattr(part, field.name)) for field in fields(part))
    return {key: column for columns in inner for key, column in columns.items()}


def open_graph(path: FilePath, options: Options) -> Graph:
    header, arrays = read_container(path)
    try:
        graph = _Opening(header, arrays).graph()
    except (KeyError, TypeError, ValueError, AttributeError, ArithmeticError, RecursionError) as error:
        raise damaged(f"its parts do not fit together ({brief(error)})", path) from None
    for name, value in vars(options).items():
        is_as_saved = (
            value == graph.directed if name == "directed" else option_note(name, value) in graph.notes
        )
        if value != getattr(Options, name) and not is_as_saved:
            raise FormatError(
                f"a saved graph is read as it was saved ({graph.description}), so it takes no {name}={brief(value)}",
                path,
            )
    return graph


def _require(condition: Any, what: str) -> None:
    if not condition:
        raise ValueError(what)


class _Opening:
    def __init__(self, header: dict[str, Any], arrays: Arrays):
        self.header = header
        self.columns: dict[str, Any] = {
            name: list(map(decoded, data)) for name, data in header["lists"].items()
        } | arrays

    def graph(self) -> Graph:
        header, size = self.header, len(self.columns["arcs.first"]) - 1
        graph = Graph.of_arcs(self.names(size), self.arcs("arcs", size))
        arc_count = len(graph.arcs.heads)
        _require(
            isinstance(graph.arcs.costs, list)
            or graph.arcs.sum_kind == "f8"
            or np.sum(graph.arcs.costs, dtype=float) <= 2 * MAX_TOTAL,
            "costs",
        )
        graph.directed, graph.prepared = bool(header["directed"]), bool(header["prepared"])
        graph.edge_count, graph.notes = int(header["edge_count"]), list(map(str, header["notes"]))
        graph.labels = {node: str(text) for node, text in decoded(header["labels"]).items()}
        graph.exercise = Exercise(**{name: decoded(data) for name, data in header["exercise"].items()})
        if header["actions"] is not None:
            graph.actions = list(map(decoded, header["actions"]))
            _require(len(graph.actions) == arc_count, "actions")
        graph.coordinates = self.points("xs", "ys", size)
        graph.degrees = (
            graph.coordinates
            if header["positions_are_degrees"]
            else self.points("longitudes", "latitudes", size)
        )
        if "streets.name_of" in self.columns:
            graph.streets = self.streets(arc_count)
        if "turns.owners" in self.columns:
            graph.turns = self.turns(graph.arcs)
        if "hierarchy.ranks" in self.columns:
            graph.hierarchy = self.hierarchy(len(graph.turns.owners) if graph.turns else size)
        return graph

    def column(self, name: str, typecodes: str, size: int | None, low: float, high: float) -> Numbers:
        """An array of so many numbers, from `low` to `high`."""
        numbers = self.columns[name]
        _require(numbers.typecode in typecodes and size in (None, len(numbers)), name)
        _require(not numbers or (low <= np.min(numbers).item() and np.max(numbers).item() <= high), name)
        return numbers

    def first(self, name: str, groups: int | None, items: int) -> Numbers:
        first = self.column(name, "i", None if groups is None else groups + 1, 0, items)
        _require(first and first[0] == 0 and first[-1] == items and (np.diff(first) >= 0).all(), name)
        return first

    def costs(self, name: str, size: int) -> Numbers:
        costs = self.columns[name]
        if isinstance(costs, list):
            _require(len(costs) == size and all(0 <= cost < math.inf for cost in costs), name)
            return costs
        return self.column(
            name, "iqd", size, 0, MAX_NUMBER * 1e10 if costs.typecode == "d" else 2 * MAX_TOTAL
        )

    def arcs(self, name: str, size: int) -> Arcs:
        heads = self.column(f"{name}.heads", "i", None, 0, size - 1)
        return Arcs(
            self.first(f"{name}.first", size, len(heads)), heads, self.costs(f"{name}.costs", len(heads))
        )

    def names(self, size: int) -> Names:
        nodes = self.header["nodes"]
        if isinstance(nodes, dict):
            return CountedNames(int(nodes["first"]), size)
        if nodes is None:
            ids = np.asarray(self.column("nodes", "q", size, -math.inf, math.inf))
            _require((ids[1:] > ids[:-1]).all(), "nodes")
            return SortedNames(self.columns["nodes"])
        if not set(map(type, nodes)) <= {str, int}:
            nodes = list(map(decoded, nodes))
        names = ListedNames(dict(zip(nodes, range(size), strict=True)))
        _require(len(names) == size, "nodes")
        return names

    def points(self, x: str, y: str, size: int | None) -> tuple[Numbers, Numbers] | None:
        if x not in self.columns:
            return None
        xs = self.column(x, "iqd", size, -1e308, 1e308)
        return xs, self.column(y, "iqd", len(xs), -1e308, 1e308)

    def streets(self, arc_count: int) -> Streets:
        names = list(map(str, self.columns["streets.names"]))
        name_of = self.column("streets.name_of", "i", arc_count, NONE, len(names) - 1)
        if (points := self.points("streets.xs", "streets.ys", None)) is None:
            return Streets(names, name_of)
        first = self.first("streets.first_point", None, len(points[0]))
        return Streets(
            names,
            name_of,
            self.column("streets.shape_of", "i", arc_count, NONE, len(first) - 2),
            first,
            *points,
        )

    def turns(self, arcs: Arcs) -> Turns:
        owners = self.column("turns.owners", "i", None, 0, arcs.node_count - 1)
        _require(np.isin(np.diff(owners, prepend=-1, append=arcs.node_count), (0, 1)).all(), "turns.owners")
        heads = self.column("turns.heads", "i", None, 0, len(owners) - 1)
        return Turns(
            owners,
            self.first("turns.first", len(owners), len(heads)),
            heads,
            self.column("turns.arcs", "i", len(heads), 0, len(arcs.heads) - 1),
            self.costs("turns.penalties", len(heads)),
        )

    def hierarchy(self, size: int) -> Hierarchy:
        ranks = self.column("hierarchy.ranks", "i", size, 0, size - 1)
        _require(np.bincount(ranks, minlength=size).all(), "hierarchy.ranks")
        halves = self.column("hierarchy.halves", "i", None, -size, math.inf)
        # A shortcut stands for earlier ones, so unpacking it comes to an end.
        pairs = np.asarray(halves).reshape(-1, 2)
        _require((np.maximum(pairs[:, 0], pairs[:, 1]) < np.arange(len(pairs))).all(), "hierarchy.halves")
        sides, ways = [], []
        for name in ("hierarchy.up", "hierarchy.down"):
            sides.append(arcs := self.arcs(name, size))
            _require(
                (np.asarray(arcs.heads) > tail_vector(arcs.first)).all() and arcs.costs.typecode != "i", name
            )
            ways.append(self.column(f"{name}_ways", "i", len(arcs.heads), -size, len(pairs) - 1))
        _require(sides[0].sum_kind == sides[1].sum_kind, "hierarchy")
        hierarchy = Hierarchy(ranks, sides[0], sides[1], ways[0], ways[1], halves)
        if "core.cells" in self.columns:
            vars(hierarchy)["core_table"] = self.core_table(size, sides[0].sum_kind)
        return hierarchy

    def core_table(self, size: int, kind: str) -> CoreTable:
        count = len(self.columns["core.places"])
        _require(count <= size, "core.places")
        most = far_in(np.asarray(self.columns["core.cells"]).dtype.str[1:])
        cells = self.column("core.cells", "d" if kind == "f8" else "iq", count * count, 0, most)
        places = self.column("core.places", "i", count, 0, count - 1)
        return CoreTable(np.asarray(cells).reshape(count, count), np.asarray(places))
