"""`rumbo solve` for an AND/OR problem."""

import sys
from collections.abc import Iterator
from contextlib import redirect_stdout
from typing import Any

from rumbo.andor import PlanResult, plan
from rumbo.cli.commands.solve import Request
from rumbo.cli.options import SearchOptions
from rumbo.cli.output import EXIT_STATUS, say, say_json, tell
from rumbo.cli.progress import Watch
from rumbo.cli.solvers.verdict import verdict, work_done
from rumbo.cli.targets import Loaded
from rumbo.core.errors import ProblemError
from rumbo.core.text import number


def solve(loaded: Loaded, request: Request, options: SearchOptions) -> int:
    if request.all or request.k is not None:
        raise ProblemError("--all and -k do not apply to an AND/OR problem, which gets one plan")
    for note in loaded.notes:
        (tell if request.json or request.trace_format else say)(note)
    problem, tracing = loaded.subject, request.trace or request.trace_format is not None
    with Watch() as watch, redirect_stdout(sys.stderr):
        result = plan(problem, request.strategy, **options.given(), trace=tracing, progress=watch)
        output: Any = result.to_dict() if request.json else "\n".join(_lines(result, request))
    (say_json if request.json else say)(output)
    return EXIT_STATUS[result.status]


def _lines(result: PlanResult, request: Request) -> Iterator[str]:
    problem = result.problem
    if request.trace or request.trace_format:
        # A result's own table lists the subproblems in the order of expansion.
        yield format(result if result.trace is None else result.trace, request.trace_format or "table")
        if request.trace_format:
            return
        yield ""
    worst = " at worst" if result.combine == "max" else ""
    yield verdict(result, "plan", f"cost {number(result.cost)}{worst}" if result else "")
    if result.overestimate is not None:
        yield str(result.overestimate)
    if result.tree is not None:
        yield from (
            map(str, problem.explain(result.tree)) if problem.explain else result.tree.lines(problem.show)
        )
    yield work_done(result)
