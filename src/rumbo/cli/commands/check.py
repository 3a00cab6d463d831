"""`rumbo check`."""

import sys
from contextlib import redirect_stdout
from typing import Annotated

from rumbo.cli.declare import Option
from rumbo.cli.options import Json, Target
from rumbo.cli.output import say, say_json


def command(
    target: Target,
    against: Annotated[
        str | None, Option(metavar="HEURISTIC", help="Another heuristic, to see which dominates.")
    ] = None,
    max_states: Annotated[int, Option(help="Past so many states, check a sample.")] = 500_000,
    max_seconds: Annotated[float, Option(help="About the longest to explore.")] = 60,
    seed: Annotated[int, Option(help="For the sample.")] = 0,
    json: Json = False,
) -> int:
    """Check the heuristic, the reverse edges and the functions. Exit status 1 means a fault was found.

    A heuristic is a function of your file, by its name, or one of the names for tiles.

    \b
    rumbo check puzzle.py
    rumbo check puzzle.py --heuristic bold --against timid
    rumbo check tiles --heuristic manhattan --against misplaced
    """
    from rumbo.analysis import check
    from rumbo.cli.studied import find_heuristic, load_problem

    problem = load_problem(target, "check")
    rival = None if against is None else find_heuristic(target, problem, against)
    with redirect_stdout(sys.stderr):
        report = check(problem, against=rival, max_states=max_states, max_seconds=max_seconds, seed=seed)
    if json:
        say_json(report.to_dict())
    else:
        say(str(report))
    return 0 if report else 1
