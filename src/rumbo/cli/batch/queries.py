"""The problems that the lines of a batch file ask for."""

import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any

from rumbo.cli import grid_queries, targets
from rumbo.cli.batch.lines import (
    NAME_THE_COLUMNS,
    Ends,
    Line,
    cells_of,
    filled_lines,
    find_queries,
    start_and_goal,
)
from rumbo.cli.options import Target
from rumbo.cli.readers import graph as graph_files, grid as grid_files
from rumbo.core.errors import FormatError, ProblemError, brief
from rumbo.files.endings import WORKBOOK, ending_of, format_of
from rumbo.files.puzzles import rush_hour_board, sokoban_levels
from rumbo.files.tables import Table, read_second_table, read_table
from rumbo.files.text import read_text
from rumbo.paths.problem import Problem

_MOST_BYTES = 1 << 28
_COLLECTIONS = ("sokoban", "rush_hour")  # each is the kind of a file, and the example that has its rules


@dataclass
class Queries:
    lines: list[Line]
    problem: Callable[[str], Problem]
    """Makes the problem that a line asks for."""
    source: Path
    """The graph, map or code that the answers depend on."""
    signed: list[Line]
    """The lines that the fingerprint covers."""
    reading: list[str] = field(default_factory=list)
    """How the files were read, for the user."""
    module: Any = None
    notes: list[str] = field(default_factory=list)
    """Where `problem` says which node it took for a point."""
    if_unsolvable: Callable[[Any], str] | None = None
    signed_at_first: list[Line] | None = None
    """The lines that release 0.1.0 signed, if it missed some. Its output goes on under that fingerprint."""


def with_queries_file(target: Target, file: Path | None) -> tuple[Target, Path]:
    """The target and the file of queries. Scenarios and collections of puzzles are both in one."""
    if file is not None:
        return target, file
    path = Path(target.name)
    if ending_of(path) == ".scen":
        return target, path
    if (
        path.is_file()
        and ending_of(path) != ".py"
        and (kind := targets.kind_of_target(target)) in _COLLECTIONS
    ):
        return replace(target, name=kind), path
    raise ProblemError("give the FILE of queries after the TARGET, as in: rumbo batch tiles boards.txt")


def read_queries(target: Target, path: Path) -> Queries:
    if target.start is not None:
        raise ProblemError("--start does not apply to a batch: each line gives its own")
    if ending_of(path) == ".scen":
        lines = filled_lines(read_text(path, _MOST_BYTES, encoding=target.encoding))
        return _scenarios(
            target, path, [line for line in lines if line[1].lower().split()[:1] != ["version"]]
        )
    found = targets.module_of(target)
    if target.sheet is not None and (found or format_of(target.name) is not WORKBOOK):
        table, target = (
            read_table(path, target.encoding, target.sheet, _MOST_BYTES),
            replace(target, sheet=None),
        )
    else:
        table = read_second_table(path, target.encoding, _MOST_BYTES)
    if found is not None:
        queries = _of_module(*found, replace(target, encoding=None), table)
    elif (kind := targets.kind_of_target(target)) == "grid":
        queries = _of_grid(target, table)
    elif kind in ("graph", "game", "tour"):  # without ends to go by, a graph may have been taken for either
        queries = _of_graph(target, table)
    else:
        raise ProblemError(
            f"the lines of a FILE ask about a graph, a grid or your code, and {target.name} is none"
        )
    count = f"{len(queries.lines):,} {'query' if len(queries.lines) == 1 else 'queries'}"
    queries.reading[-1] = f"{path.name}: {', '.join(filter(None, [count, queries.reading[-1]]))}"
    return queries


def _of_table(
    table: Table,
    source: Path,
    make: Callable[..., Problem],
    ends_of: Callable[[str], Ends],
    try_lines: bool = True,
) -> Queries:
    def is_query(line: str) -> bool:
        with suppress(ProblemError):
            make(*ends_of(line))
            return True
        return False

    lines = find_queries(table, ends_of, is_query if try_lines else None)
    return Queries(
        lines.queries, lambda line: make(*lines.ends_of(line)), source, lines.signed, [", ".join(lines.notes)]
    )


def _of_graph(target: Target, table: Table) -> Queries:
    source, notes = Path(target.name), list[str]()
    graph = graph_files.read(source, target)

    def make(start: str, goal: str | None) -> Problem:
        texts = start, _goal_after(start, goal, target)
        problem: Problem = graph_files.between(graph, texts, tuple(graph.node(text, notes) for text in texts))
        return problem

    def ends_of(line: str) -> Ends:
        is_one_node = target.goal is not None and line.strip() in graph  # such as New York
        return (line.strip(), None) if is_one_node else start_and_goal(cells_of(table, line))

    queries = _of_table(table, source, make, ends_of)
    queries.reading.insert(0, f"{source.name}: {graph.description}")
    return replace(queries, notes=notes, if_unsolvable=graph_files.direction_hint(graph))


def _of_grid(target: Target, table: Table) -> Queries:
    source = Path(target.name)
    grid = grid_files.read(source, target)
    queries = _of_table(table, source, partial(_on_grid, grid, target), partial(_cells_of_grid, grid))
    queries.reading.insert(0, grid_files.note(source, grid))
    return queries


def _of_module(module: Any, name: str, target: Target, table: Table) -> Queries:
    source, make = Path(module.__file__), partial(_from_module, module, name, target)

    def ends_of(line: str) -> Ends:
        """A line is split at tabs only, since a state may hold spaces and commas."""
        if module.__name__ == "rumbo.examples.rush_hour" and (board := rush_hour_board(line)):
            return board, None
        return start_and_goal(line.strip().split("\t") if table.is_text else cells_of(table, line))

    if module.__name__ == "rumbo.examples.sokoban" and (levels := sokoban_levels(table.text, table.path)):
        queries = Queries(levels, lambda level: make(level, None), source, levels, ["a level each"], module)
        if all("/" in line for _, line in filled_lines(table.text)):  # a level on each line
            queries.signed_at_first = filled_lines(table.text) or None
        return queries
    return replace(_of_table(table, source, make, ends_of, try_lines=False), module=module)


def _cells_of_grid(grid: Any, line: str) -> Ends:
    count, form = len(grid.shape), grid_queries.cell_form(grid)
    numbers = re.findall(r"[^\s,;|()\[\]\"]+", line)
    if len(numbers) not in (count, 2 * count):
        raise ProblemError(f"a query is {form} {form}, not {brief(line)}; {NAME_THE_COLUMNS}")
    return ",".join(numbers[:count]), ",".join(numbers[count:]) or None


def _on_grid(grid: Any, target: Target, start: str, goal: str | None) -> Problem:
    return grid_queries.problem_between(grid, target, start, _goal_after(start, goal, target))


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

    reading = [grid_files.note(map_file, grid), f"{path.name}: scenarios of Moving AI"]

    def problem(line: str) -> Problem:
        scenario = scenarios[line]
        if isinstance(scenario, Exception):
            raise scenario
        if (scenario.map, scenario.shape) != (first.map, grid.shape):
            raise ProblemError(f"the scenario is for another map than {map_file.name}")
        return grid.problem(scenario.start, scenario.goal, **grid_queries.unit_options(target))

    return Queries(lines, problem, map_file, lines, reading)
