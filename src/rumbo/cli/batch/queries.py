"""The problems that the lines of a batch file ask for."""

import csv
import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any

from rumbo.cli import grid_queries, targets
from rumbo.cli.options import Target
from rumbo.cli.readers import graph as graph_files, grid as grid_files
from rumbo.core.errors import FormatError, ProblemError, brief
from rumbo.files.text import format_suffix
from rumbo.paths.problem import Problem

_STARTS = ("start", "source", "from", "origin", "board", "tiles", "puzzle", "state")
_GOALS = ("goal", "target", "to", "destination", "end")
_SEPARATORS = "\t;|,"
_MOST_TITLES = 10
_NAME_THE_COLUMNS = "a header with start and goal can pick the columns"

Line = tuple[int, str]  # its number, and its text
Ends = tuple[str, str | None]


@dataclass
class Queries:
    lines: list[Line]
    problem: Callable[[str], Problem]
    """Makes the problem that a line asks for."""
    source: Path | None
    """The graph, map or code that the answers depend on."""
    module: Any = None
    notes: list[str] = field(default_factory=list)
    """Where `problem` says which node it took for a point."""


def read_queries(target: Target, path: Path, text: str) -> Queries:
    if target.start is not None:
        raise ProblemError("--start does not apply to a batch: each line gives its own")
    lines = [
        (number, line)
        for number, line in enumerate(text.split("\n"), 1)
        if line.strip(" " + _SEPARATORS) and not re.match(r"\s*#(\s|#|$)", line)
    ]
    if format_suffix(path) == ".scen":
        return _scenarios(target, path, [line for line in lines if line[1].split()[0].lower() != "version"])
    module, name = targets.module_of(target) or (None, "")
    source = Path(target.name if module is None else module.__file__ or "")
    make: Callable[..., Problem]
    notes: list[str] = []
    if module is not None:
        make, ends_of = partial(_from_module, module, name, target), _tabbed
    elif targets.kind_of_target(target) == "grid":
        grid = grid_files.read(source, target)
        make, ends_of = partial(_on_grid, grid, target), partial(_cells_of_grid, grid)
    else:
        graph = graph_files.read(source, target)
        make, ends_of = partial(_between, graph, partial(graph.node, notes=notes), target), _pair
    for at, (_, line) in enumerate(lines[:_MOST_TITLES]):
        with suppress(ProblemError):
            if module is None and make(*ends_of(line)):
                break  # a query, even if its nodes are called start and end
        if (by_name := _header(line)) is not None:
            return Queries(lines[at + 1 :], lambda line: make(*by_name(line)), source, module, notes)
    return Queries(lines, lambda line: make(*ends_of(line)), source, module, notes)


def _separator(line: str) -> str:
    unquoted = re.sub(r'"[^"]*"', "", line)
    return next((one for one in _SEPARATORS if one in unquoted), " ")


def _cells(line: str, separator: str) -> list[str]:
    try:
        [cells] = csv.reader([line.strip(" ")], delimiter=separator, skipinitialspace=True)
    except csv.Error as error:
        raise ProblemError(f"the line is malformed: {error}") from None
    cells = [cell.strip() for cell in cells]
    while cells and not cells[-1]:
        cells.pop()
    return cells


def _header(line: str) -> Callable[[str], Ends] | None:
    """A function that reads the lines below this one, if this one names the columns. Otherwise None."""
    separator = _separator(line)
    names = [cell.casefold() for cell in _cells(line[:1000], separator)]
    start, goal = (next((names.index(n) for n in known if n in names), None) for known in (_STARTS, _GOALS))
    is_sentence = separator == " " and len(names) > 1 and (goal is None or goal != (start or 0) + 1)
    if start is None or is_sentence:
        return None

    def ends(row: str) -> Ends:
        cells = [row.strip()] if len(names) == 1 else _cells(row, separator)
        if not max(start, goal or 0) < len(cells) <= len(names):
            raise ProblemError(f"the line has {len(cells)} cells, and the header has {len(names)}")
        return cells[start], None if goal is None else cells[goal]

    return ends


def _start_and_goal(cells: list[str]) -> Ends:
    if len(cells) > 2:
        raise ProblemError(f"the line has {len(cells)} cells, not a start and a goal; {_NAME_THE_COLUMNS}")
    return cells[0] if cells else "", cells[1] if len(cells) > 1 else None


def _pair(line: str) -> Ends:
    return _start_and_goal(_cells(line, _separator(line)))


def _tabbed(line: str) -> Ends:
    """Split the line at tabs only, since a state may hold spaces and commas."""
    return _start_and_goal(line.strip().split("\t"))


def _cells_of_grid(grid: Any, line: str) -> Ends:
    count, form = len(grid.shape), grid_queries.cell_form(grid)
    numbers = re.findall(r"[^\s,;|()\[\]\"]+", line)
    if len(numbers) not in (count, 2 * count):
        raise ProblemError(f"a query is {form} {form}, not {brief(line)}; {_NAME_THE_COLUMNS}")
    return ",".join(numbers[:count]), ",".join(numbers[count:]) or None


def _on_grid(grid: Any, target: Target, start: str, goal: str | None) -> Problem:
    return grid_queries.problem_between(grid, target, start, _goal_after(start, goal, target))


def _between(
    space: Any, place: Callable[[str], Any], target: Target, start: str, goal: str | None
) -> Problem:
    goal = _goal_after(start, goal, target)
    return space.problem(place(start), place(goal))


def _goal_after(start: str, goal: str | None, target: Target) -> str:
    goal = target.goal if goal is None else goal
    if goal is None:
        raise ProblemError(f"there is no goal after {brief(start)}: give one on each line, or --goal for all")
    return goal


def _from_module(module: Any, name: str, target: Target, start: str, goal: str | None) -> Problem:
    subject = targets.from_module(
        module, name, replace(target, start=start, goal=goal or target.goal)
    ).subject
    if not isinstance(subject, Problem):
        raise ProblemError(f"a batch takes searches for a path, and {target.name} is not one")
    return subject


def _scenarios(target: Target, path: Path, lines: list[Line]) -> Queries:
    """The queries of a scenario file. The map is the TARGET, or else the one that the scenarios name."""
    from rumbo.spaces.grid.readers.scenarios import parse_scenario

    scenarios: dict[str, Any] = {}
    for number, line in lines:
        try:
            scenarios[line] = parse_scenario(line.split(), path, number)
        except FormatError as error:
            scenarios[line] = ProblemError(error.message)
    first = next((one for one in scenarios.values() if not isinstance(one, Exception)), None)
    if first is None:
        raise FormatError("the file holds no scenario", path)
    map_file = first.map_beside(path) if Path(target.name) == path else Path(target.name)
    if targets.kind_of_target(replace(target, name=str(map_file))) != "grid":
        raise FormatError("scenarios need a map, and this is none", map_file)
    grid = grid_files.read(map_file, target)

    def problem(line: str) -> Problem:
        scenario = scenarios[line]
        if isinstance(scenario, Exception):
            raise scenario
        if (scenario.map, scenario.shape) != (first.map, grid.shape):
            raise ProblemError(f"the scenario is for another map than {map_file.name}")
        return grid.problem(scenario.start, scenario.goal, **grid_queries.unit_options(target))

    return Queries(lines, problem, map_file)
