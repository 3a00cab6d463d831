"""A whole exercise in TOML: edges, heuristic values or positions, start and goals."""

import math
import re
from collections.abc import Iterator
from typing import Any
from unicodedata import normalize

from rumbo.core.errors import FormatError, ProblemError, brief
from rumbo.files.documents import parse_document
from rumbo.files.text import MAX_NUMBER, FilePath, read_text
from rumbo.spaces.graph.readers import Options
from rumbo.spaces.graph.storage.convert import split_edges
from rumbo.spaces.graph.storage.edges import Edges, Exercise, number_edges, pack_coordinates
from rumbo.spaces.graph.storage.records import edge_complaint, first_line_with

MAX_BYTES = 16 << 20

_KEYS: dict[str, tuple[Any, str]] = {
    "title": (str, "a string"),
    "directed": (bool, "true or false"),
    "approximate": (bool, "true or false"),
    "start": (str | int, "a node"),
    "goal": (str | int, "a node"),
    "goals": (list, "a list of nodes"),
    "nodes": (list, "a list of nodes"),
    "edges": (list | dict, "a list or a table"),
    "heuristic": (dict, "a table"),
    "positions": (dict, "a table"),
}


def read(path: FilePath, options: Options) -> Edges:
    sheet = _Sheet(path, options.encoding)
    edges = sheet.edges(weighted=options.weight is not False)
    edges.directed = sheet.values.get("directed", True)
    edges.direction_is_assumed = "directed" not in sheet.values
    edges.coordinates = sheet.coordinates(edges)
    edges.exercise = sheet.exercise(edges, weighted=options.weight is not False)
    return edges


class _Sheet:
    def __init__(self, path: FilePath, encoding: str | None):
        self.path = path
        # An accent may be typed in two ways.
        self.text = normalize("NFC", read_text(path, MAX_BYTES, encoding=encoding))
        self.values = parse_document(self.text, path, is_toml=True)
        for key, value in self.values.items():
            if key not in _KEYS:
                raise self.error(f"{brief(key)} is unknown; an exercise has {', '.join(_KEYS)}", key)
            if not isinstance(value, _KEYS[key][0]):
                raise self.error(f"{key} must be {_KEYS[key][1]}, not {brief(value)}", key)
        if "edges" not in self.values:
            raise FormatError('an exercise needs edges, such as edges = [["A", "B", 3]]', path)

    def error(self, message: str, section: str, *names: Any) -> FormatError:
        return FormatError(message, self.path, self.line(section, *names))

    def line(self, section: str, *names: Any) -> int | None:
        found = re.search(rf"^[ \t\[]*{re.escape(section)}\b", self.text, re.MULTILINE)
        start = found.start() if found else 0
        return self.text.count("\n", 0, start) + (first_line_with(self.text[start:], *names) or 1)

    def name(self, value: Any, section: str) -> str:
        """Names are strings, since the keys of a table can be nothing else."""
        if type(value) not in (str, int):
            raise self.error(f"{brief(value)} cannot be the name of a node; put it in quotes", section)
        return str(value)

    def known(self, value: Any, edges: Edges, section: str) -> str:
        name = self.name(value, section)
        if name not in edges.names:
            misplaced = f"; write {name} above the first [table]" if name in _KEYS else ""
            raise self.error(f"{brief(name)}, under {section}, is in no edge{misplaced}", section, name)
        return name

    def rows(self) -> Iterator[Any]:
        given = self.values["edges"]
        if isinstance(given, list):
            yield from given
            return
        for tail, heads in given.items():
            if isinstance(heads, dict):
                yield from ((tail, head, cost) for head, cost in heads.items())
            elif isinstance(heads, list) and tail != "goals":
                yield from ((tail, *head) if isinstance(head, list) else (tail, head) for head in heads)
            else:
                misplaced = f"write {tail} above the first [table]" if tail in _KEYS else ""
                form = misplaced or 'write A = ["B", "C"] or A = {B = 3, C = 4}'
                raise self.error(f"{brief(tail)}, under edges, has no neighbours; {form}", "edges", tail)

    def edges(self, weighted: bool) -> Edges:
        rows = list(self.rows())

        def line_of(at: int) -> int | None:
            return self.line("edges", *(rows[at][:2] if isinstance(rows[at], list | tuple) else [rows[at]]))

        def malformed(at: int, what: str) -> Exception:
            return FormatError(f"the edge {brief(rows[at])} {what}", self.path, line_of(at))

        tails, heads, costs, actions = split_edges(rows, malformed)
        tails, heads = ([self.name(end, "edges") for end in ends] for ends in (tails, heads))
        listed = self.values["edges"] if isinstance(self.values["edges"], dict) else ()
        nodes = [self.name(node, "nodes") for node in (*self.values.get("nodes", ()), *listed)]
        complain = edge_complaint(tails, heads, self.path, line_of)
        edges = number_edges(tails, heads, costs if weighted else None, complain, nodes, actions)
        if costs is None or not weighted:
            edges.notes.append("every edge costs 1")
        return edges

    def coordinates(self, edges: Edges) -> Any:
        if "positions" not in self.values:
            return None
        positions = self.values["positions"]
        for node, point in positions.items():
            self.known(node, edges, "positions")
            if not isinstance(point, list) or len(point) != 2 or pack_coordinates([point]) is None:
                raise self.error(f"the position of {brief(node)} must be [x, y]", "positions", node)
        for node in edges.names:
            if node not in positions:
                raise self.error(f"{brief(node)} has no position", "positions")
        return pack_coordinates(positions[node] for node in edges.names)

    def exercise(self, edges: Edges, weighted: bool) -> Exercise:
        values = self.values
        if "goal" in values and "goals" in values:
            raise self.error("give goal or goals, not both", "goals")
        start = self.known(values["start"], edges, "start") if "start" in values else None
        goals = [self.known(goal, edges, "goals") for goal in values.get("goals", ())]
        goals += [self.known(values["goal"], edges, "goal")] if "goal" in values else []
        heuristic = values.get("heuristic")
        for node, estimate in (heuristic or {}).items():
            self.known(node, edges, "heuristic")
            if type(estimate) not in (int, float) or not estimate >= 0:
                message = f"the heuristic of {brief(node)} must be a number, 0 or more, not {brief(estimate)}"
                raise self.error(message, "heuristic", node)
            if MAX_NUMBER < estimate < math.inf:
                raise self.error(f"the heuristic of {brief(node)} is above {MAX_NUMBER}", "heuristic", node)
        if heuristic and not goals:
            raise ProblemError("heuristic values need the goal that they estimate the cost to: add goal = …")
        if not weighted:  # the values estimate costs that are no longer there
            heuristic = None
        return Exercise(start, tuple(goals), heuristic, values.get("approximate", False))
