"""`rumbo solve` for an AND/OR problem."""

import sys
from collections.abc import Iterator
from contextlib import redirect_stdout
from typing import Any

from rumbo.andor import PlanResult, plan
from rumbo.cli.commands.solve import Request
from rumbo.cli.options import SearchOptions
from rumbo.cli.output import EXIT_STATUS, option_name, say, say_json, tell
from rumbo.cli.progress import Watch
from rumbo.cli.solvers.path import TRUST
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
    stats, problem = result.stats, result.problem
    if request.trace or request.trace_format:
        # A result's own table lists the subproblems in the order of expansion.
        yield format(result if result.trace is None else result.trace, request.trace_format or "table")
        if request.trace_format:
            return
        yield ""
    yield _verdict(result)
    if result.overestimate is not None:
        yield str(result.overestimate)
    if result.tree is not None:
        yield from (
            map(str, problem.explain(result.tree)) if problem.explain else result.tree.lines(problem.show)
        )
    engine = "compiled" if stats.compiled else "interpreted"
    work = f"{stats.expanded:,} expanded, {stats.generated:,} generated, {stats.seconds:.3f} s"
    yield f"{result.strategy}, {engine}: {work}"


def _verdict(result: PlanResult) -> str:
    trust = TRUST if result.trusts_heuristic else ""
    floor = ""
    if result.bound and not result.optimal:
        floor = f"; no plan costs less than {number(result.bound)}{trust}"
    if result.status == "limit":
        return f"stopped by {option_name(result.reason or '')}{floor}"
    if not result:
        return f"{result.status.replace('_', ' ')}: {result.reason}"
    worst = " at worst" if result.combine == "max" else ""
    proof = f"optimal{trust}" if result.optimal else "not proven optimal"
    stopped = f" (stopped by {option_name(result.reason)})" if result.reason else ""
    return f"solved: cost {number(result.cost)}{worst}, {proof}{stopped}{floor}"
