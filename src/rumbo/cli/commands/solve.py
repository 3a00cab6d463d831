"""`rumbo solve`."""

from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from typing import Annotated

from rumbo.cli.declare import Option
from rumbo.cli.options import Json, SearchOptions, StrategyName, Target
from rumbo.cli.targets import kind_of, load
from rumbo.core.errors import ProblemError, brief

# Each module has `solve(loaded, request, options) -> status`.
_SOLVERS = {
    "path": "rumbo.cli.solvers.path",
    "game": "rumbo.cli.solvers.game",
    "plan": "rumbo.cli.solvers.plan",
}


@dataclass
class Request:
    """What to find, and how to print it."""

    strategy: StrategyName = None
    all: Annotated[
        bool, Option("--all", help="Every solution, cheapest first; for a game, every move's value.")
    ] = False
    k: Annotated[int | None, Option("-k", min=0, help="As --all, but only the first K.", metavar="K")] = None
    pareto: Annotated[
        bool, Option("--pareto", help="With tuple costs: each trade-off that no path beats.")
    ] = False
    longest: Annotated[bool, Option("--longest", help="The most expensive loop-free path.")] = False
    count: Annotated[bool, Option("--count", help="Only how many loop-free paths there are.")] = False
    distances: Annotated[
        str | None, Option(metavar="WAY", help="The lowest cost of every state: from-start, or to-goal.")
    ] = None
    trace: Annotated[bool, Option("--trace", help="Print each step of the search.")] = False
    trace_format: Annotated[
        str | None,
        Option(metavar="FORM", help="Print only the trace: table, compact, markdown, latex or csv."),
    ] = None
    json: Json = False
    output: Annotated[
        Path | None,
        Option(
            "--output",
            "-o",
            metavar="FILE",
            help="Also write a route on a map, as .geojson, or a PDDL task's plan.",
        ),
    ] = None

    @property
    def questions(self) -> list[str]:
        """The options given that ask for something other than cheapest paths."""
        return [name for name in ("pareto", "longest", "count", "distances") if getattr(self, name)]


def command(target: Target, request: Request, options: SearchOptions) -> int:
    """Solve a path problem, a game or an AND/OR problem.

    \b
    rumbo solve towns --strategy astar --trace
    rumbo solve tiles --start "7 2 4 5 0 6 8 3 1"
    rumbo solve roads.csv --start Paris --goal Lyon --undirected
    rumbo solve andorra.osm.pbf --start near:1.52,42.51 --goal near:1.73,42.54 -o route.geojson
    rumbo solve task.pddl -s greedy -o plan.txt
    rumbo solve roads.csv --start Paris --goal Lyon --weight minutes,toll --budget none,30
    rumbo solve puzzle.py --max-seconds 60 --json
    """
    loaded = load(target)
    if (kind := kind_of(loaded.subject)) is None:
        raise ProblemError(f"{target.name} is {brief(loaded.subject)}, not a Problem, a Game or an AndOr")
    if request.questions:
        from rumbo.cli.solvers.questions import check_question

        check_question(request, kind)
    request.strategy = request.strategy or loaded.strategy
    if request.output is not None and getattr(loaded.subject, "has_plan_file", False):
        from rumbo.cli.solvers.plan_file import check_plan_output

        check_plan_output(request.output, loaded.subject, request.all or request.k is not None)
    elif request.output is not None:
        from rumbo.cli.streets.writing import check_route_output

        check_route_output(request.output, target, loaded.subject)
    return int(import_module(_SOLVERS[kind]).solve(loaded, request, options))
