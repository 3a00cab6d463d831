"""Graphs whose nodes and edges carry named attributes: GraphML, JSON, DOT and NetworkX."""

import math
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain
from typing import Any

from rumbo.core.errors import FormatError, ProblemError, brief
from rumbo.files.columns import find_column
from rumbo.files.numbers import AmbiguousNumber, as_number, read_numbers
from rumbo.files.text import FilePath
from rumbo.spaces.graph.storage.cost_columns import (
    COUNT_STEPS,
    SAMPLE,
    Weight,
    choose_cost,
    cost_note,
)
from rumbo.spaces.graph.storage.edges import Complaint, Edges, number_edges, pack_coordinates

Attributes = Mapping[Any, Any]

_MOST_CANDIDATES = 1000
_DEGREES = (("lon", "lat"), ("lng", "lat"), ("longitude", "latitude"))
_AXES = (("x", "y"), *_DEGREES)
_OF_STREETS = {"name", "ref", "geometry"}


@dataclass
class Records:
    nodes: dict[Any, Attributes] = field(default_factory=dict)
    tails: list[Any] = field(default_factory=list)
    heads: list[Any] = field(default_factory=list)
    attributes: list[Attributes] = field(default_factory=list)
    actions: list[Any] | None = None

    def add(self, tail: Any, head: Any, attributes: Attributes) -> None:
        self.tails.append(tail)
        self.heads.append(head)
        self.attributes.append(attributes)

    def cost_attribute(self, weight: Weight, ignored: re.Pattern[str] | None = None) -> Any:
        """An attribute whose name matches `ignored` is the cost only if it is asked for."""
        if weight is False or not self.attributes:
            return None
        names = list(dict.fromkeys(chain.from_iterable(self.attributes)))
        if weight is not None:
            return names[find_column(names, weight)]
        if len(names) > _MOST_CANDIDATES:
            raise ProblemError(
                f"the edges have {len(names):,} kinds of attribute, too many to find the cost among. "
                f"Choose one with --weight (weight=), {COUNT_STEPS}"
            )
        names = [name for name in names if not (ignored and ignored.fullmatch(name))]
        sample = self.attributes[:SAMPLE]
        samples = {name: [edge.get(name) for edge in sample] for name in names}
        if late := set(names).difference(*sample):
            for edge in self.attributes:
                for name in late.intersection(edge):
                    if len(samples[name]) < 2 * SAMPLE:
                        samples[name].append(edge[name])
        return choose_cost(samples)

    def edges(self, attribute: Any, complain: Complaint, missing: Any = None) -> Edges:
        """The edges, with their costs in this attribute. Those that lack it cost `missing`."""
        costs = None
        if attribute is not None:
            costs = [as_number(edge.get(attribute, missing)) for edge in self.attributes]
            if any(isinstance(cost, str) for cost in costs):
                costs = _in_any_notation([edge.get(attribute, missing) for edge in self.attributes], complain)
            lacking = next((at for at, cost in enumerate(costs) if cost is None), None)
            if lacking is not None:
                remedy = f"Choose another column with --weight (weight=), {COUNT_STEPS}"
                raise complain(lacking, f"has no {brief(attribute)}. {remedy}")
        edges = self.with_costs(costs, complain)
        edges.notes.append(cost_note(attribute))
        return edges

    def with_costs(self, costs: Sequence[Any] | None, complain: Complaint) -> Edges:
        edges = number_edges(self.tails, self.heads, costs, complain, self.nodes, self.actions)
        edges.coordinates = pack_coordinates(_position(self.nodes.get(node, {})) for node in edges.names)
        degrees = pack_coordinates(_pair(self.nodes.get(node, {}), _DEGREES) for node in edges.names)
        if degrees and max(map(abs, degrees[0])) <= 180 and max(map(abs, degrees[1])) <= 90:
            edges.degrees = edges.coordinates if degrees == edges.coordinates else degrees
        if edges.coordinates and not _OF_STREETS.isdisjoint(chain.from_iterable(self.attributes)):
            from rumbo.spaces.graph.streets.streets import streets_in

            kept = self.attributes
            if costs is not None and len(edges.tails) < len(kept):
                kept = [found for found, cost in zip(kept, costs, strict=True) if cost != math.inf]
            edges.streets = streets_in(kept)
        labels = ((node, found.get("name", found.get("label"))) for node, found in self.nodes.items())
        edges.labels = {node: label for node, label in labels if isinstance(label, str) and label != node}
        return edges


def _in_any_notation(values: list[Any], complain: Complaint) -> list[Any]:
    """The costs as numbers, where people may have typed decimal commas."""
    cells = ["" if value is None else str(value).strip() for value in values]
    try:
        return read_numbers(cells)
    except AmbiguousNumber as error:
        raise complain(cells.index(error.cell), f"has a doubtful cost: {error}") from None


def edge_complaint(
    tails: Sequence[Any],
    heads: Sequence[Any],
    path: FilePath | None = None,
    line_of: Callable[[int], int | None] = lambda edge: None,
) -> Complaint:
    def complain(edge: int, what: str) -> Exception:
        message = f"the edge from {brief(tails[edge])} to {brief(heads[edge])} {what}"
        return ProblemError(message) if path is None else FormatError(message, path, line_of(edge))

    return complain


def first_line_with(text: str, *names: Any) -> int | None:
    """Where these names first stand on one line, in order: for parsers that keep no line numbers."""
    patterns = [re.compile(rf"(?<!\w){re.escape(str(name))}(?!\w)") for name in names]
    for number, line in enumerate(text.split("\n"), 1):
        at = 0
        for pattern in patterns:
            if (found := pattern.search(line, at)) is None:
                break
            at = found.end()
        else:
            return number
    return None


def _pair(attributes: Attributes, axes: Sequence[tuple[str, str]]) -> Any:
    """The values of the first of these pairs of names that the node has, in any letter case."""
    lowered = {str(name).lower(): value for name, value in attributes.items()}
    return next(((lowered[x], lowered[y]) for x, y in axes if x in lowered and y in lowered), None)


def _position(attributes: Attributes) -> Any:
    if pair := _pair(attributes, _AXES):
        return pair
    lowered = {str(name).lower(): value for name, value in attributes.items()}
    point = lowered.get("pos", lowered.get("position"))
    return point.rstrip("!").split(",") if isinstance(point, str) else point
