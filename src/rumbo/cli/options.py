"""The groups of options that several commands share."""

import re
from dataclasses import dataclass, fields
from typing import Annotated, Any

import click

from rumbo.cli.declare import Argument, Option
from rumbo.core.errors import ProblemError, brief

Text = str | None
Json = Annotated[bool, Option("--json", help="Print JSON instead of text.")]
Compile = Annotated[
    bool | None,
    Option(
        "--compile/--no-compile",
        help="Insist on machine code, or stay in Python. By default a long search is compiled if it can be.",
    ),
]


def _joined_goals(_context: Any, _option: Any, goals: tuple[str, ...]) -> Text:
    if len(goals) > 1 and not all(re.fullmatch(r"[-\d\s,;()\[\]]+", goal) for goal in goals):
        raise click.BadParameter("it can be given more than once only on a grid")
    return ";".join(goals) if goals else None


@dataclass
class Target:
    """What to work on."""

    name: Annotated[
        str, Argument(metavar="TARGET", help="An example's name, a data file, or file.py[:name].")
    ]
    start: Annotated[
        Text, Option(help="Where to begin: a name, a board, ROW,COLUMN on a grid, or near:X,Y on a road map.")
    ] = None
    goal: Annotated[
        Text,
        Option(
            multiple=True,
            callback=_joined_goals,
            help="Where to end. On a grid, give it again for the nearest of several.",
        ),
    ] = None
    heuristic: Annotated[
        Text,
        Option(
            help="For tiles: misplaced, manhattan, linear-conflict, patterns or large-patterns. "
            "For PDDL: blind, hmax, hadd, ff, lmcut or patterns."
        ),
    ] = None
    domain: Annotated[
        Text, Option(metavar="FILE", help="PDDL: the task's domain, unless it is domain.pddl beside it.")
    ] = None
    settings: Annotated[
        list[str] | None,
        Option("--set", metavar="NAME=VALUE", help="A parameter of an example, or of build()."),
    ] = None
    undirected: Annotated[bool, Option("--undirected", help="Graphs: every edge goes both ways.")] = False
    weight: Annotated[
        Text,
        Option(
            metavar="COLUMN",
            help="Graphs: the column or attribute with the cost. Several, with commas between, make it a tuple.",
        ),
    ] = None
    negative: Annotated[bool, Option("--negative", help="Graphs: costs may be negative.")] = False
    unweighted: Annotated[bool, Option("--unweighted", help="Graphs: every edge costs 1.")] = False
    source: Annotated[Text, Option(metavar="COLUMN", help="Graphs: the column where an edge begins.")] = None
    target: Annotated[Text, Option(metavar="COLUMN", help="Graphs: the column where an edge ends.")] = None
    diagonal: Annotated[
        bool | None,
        Option("--diagonal/--no-diagonal", help="Grids: 8 neighbours, or 4; in a volume 26, or 6."),
    ] = None
    wrap: Annotated[bool, Option("--wrap", help="Grids: the edges join up.")] = False
    cut_corners: Annotated[
        int | None, Option(help="Grids: the walls that a diagonal step may brush, 0 to 2; in a volume, to 6.")
    ] = None
    hexagonal: Annotated[
        Text, Option(metavar="LAYOUT", help="Grids: the cells are hexagons: odd-r, even-r, odd-q or even-q.")
    ] = None
    size: Annotated[
        int | None, Option(help="Grids: the unit is so many cells wide, and named by its top left one.")
    ] = None
    turn_cost: Annotated[float | None, Option(help="Grids: the cost of each change of heading.")] = None
    any_angle: Annotated[
        bool | None, Option("--any-angle", help="Grids: straight lines between cells that see each other.")
    ] = None
    nearest: Annotated[
        bool | None,
        Option("--nearest", help="Grids: if the goal cannot be reached, go to the nearest cell that can."),
    ] = None
    directed: Annotated[bool, Option("--directed", help="Graphs: every edge goes one way.")] = False
    layout: Annotated[
        Text,
        Option(
            help="Graphs: edges, matrix or adjacency. Tours: points or distances. Grids: costs or picture."
        ),
    ] = None
    nodes: Annotated[
        Text, Option(metavar="FILE", help="Graphs: a second table, with the nodes' names and positions.")
    ] = None
    header: Annotated[
        bool | None, Option("--header/--no-header", help="Tables: whether the first row names the columns.")
    ] = None
    sheet: Annotated[
        Text, Option(metavar="NAME", help="Workbooks: the sheet's name, or its number from 1.")
    ] = None
    encoding: Annotated[
        Text, Option(metavar="NAME", help="Text files: their encoding, such as cp1252. UTF-8 by default.")
    ] = None
    mode: Annotated[
        Text, Option(help="OpenStreetMap: car, bike or foot. --weight is then time or length.")
    ] = None
    speed: Annotated[
        list[str] | None,
        Option(metavar="HIGHWAY=KMH", help="OpenStreetMap: a default speed, such as residential=20."),
    ] = None
    turns: Annotated[
        Text,
        Option(
            help="OpenStreetMap: lawful; u-turns, to turn round in mid-street too; or free of restrictions."
        ),
    ] = None
    close: Annotated[list[str] | None, Option(metavar="STREET", help="Street maps: close this street.")] = (
        None
    )
    close_edge: Annotated[
        list[str] | None,
        Option(nargs=2, metavar="FROM TO", help="Graphs: close the edge between these nodes."),
    ] = None


@dataclass
class LimitOptions:
    max_expansions: Annotated[int | None, Option(help="Stop after expanding so many nodes.")] = None
    max_seconds: Annotated[float | None, Option(help="Stop after so long.")] = None
    max_memory: Annotated[
        Text, Option(metavar="SIZE", help="Stop at so many bytes, or such as 500M or 2G.")
    ] = None
    max_depth: Annotated[int | None, Option(help="Only paths of at most so many steps.")] = None
    compile: Compile = None

    def given(self) -> dict[str, Any]:
        """The options that were given, as the library takes them."""
        given = {field.name: getattr(self, field.name) for field in fields(self)}
        if self.max_memory is not None:
            given["max_memory"] = _bytes(self.max_memory)
        if given.get("budget") is not None:
            given["budget"] = _budget(given["budget"])
        return {name: value for name, value in given.items() if value is not None}


@dataclass
class SearchOptions(LimitOptions):
    max_cost: Annotated[float | None, Option(help="Only paths of at most this cost.")] = None
    budget: Annotated[
        Text, Option(metavar="BOUNDS", help="With tuple costs: the most of each total, as in none,30.")
    ] = None
    prune: Annotated[Text, Option(help="paths, cycles or none.")] = None
    ties: Annotated[Text, Option(help="Among equal values: newest or oldest.")] = None
    children: Annotated[Text, Option(help="The order of successors: given, reversed or sorted.")] = None
    goal_test: Annotated[Text, Option(help="Test a node when it is taken, or when it is generated.")] = None
    combine: Annotated[Text, Option(help="AND/OR: a plan's parts cost their sum, or their max.")] = None
    workers: Annotated[int | None, Option(help="Threads to search with.")] = None


StrategyName = Annotated[
    Text,
    Option(
        "--strategy",
        "-s",
        metavar="NAME",
        help="bfs, dfs, ucs, greedy, astar, beam, hill, museum, bnb, ids, idastar, focal, smastar, bidirectional, "
        "cabs, bellman-ford, climb or anneal; "
        "for games minimax, alphabeta, scout, sss, strongest or mcts; "
        "for AND/OR also aostar. Parameters follow a colon, as in "
        "astar:weight=2 or beam:3.",
    ),
]


def _budget(text: str) -> list[float | None]:
    bounds: list[float | None] = []
    for item in text.strip("()[] ").lower().split(","):
        try:
            if item.strip() in ("", "none", "-"):
                bounds.append(None)
            else:
                bounds.append(int(item) if item.strip().isdecimal() else float(item))
        except ValueError:
            raise ProblemError(
                f"--budget takes a number or none for each item, as in none,30; not {brief(text)}"
            ) from None
    return bounds


def _bytes(size: str) -> int:
    match = re.fullmatch(r"\s*(\d+(?:\.\d+)?(?:e\d{1,2})?)\s*([kmgt]?)(?:i?b)?\s*", size.lower())
    if not match:
        raise ProblemError(f"--max-memory takes a size such as 500M or 2G, not {brief(size)}")
    return int(float(match[1]) * 1024 ** " kmgt".index(match[2] or " "))
