"""`rumbo solve` for a path problem."""

import sys
import textwrap
from collections.abc import Iterator
from contextlib import redirect_stdout
from itertools import islice
from typing import Any

from rumbo.cli.commands.solve import Request
from rumbo.cli.options import SearchOptions
from rumbo.cli.output import EXIT_STATUS, INTERRUPT, INTERRUPTED, say, say_json, tell
from rumbo.cli.progress import Watch
from rumbo.cli.solvers.verdict import verdict, work_done
from rumbo.cli.targets import Loaded
from rumbo.core.errors import ProblemError
from rumbo.core.text import label, number
from rumbo.paths.result import Result
from rumbo.paths.search import Enumeration, search

_WIDTH = 100


def solve(loaded: Loaded, request: Request, options: SearchOptions) -> int:
    if options.combine is not None:
        raise ProblemError("--combine applies only to AND/OR problems")
    for note in loaded.notes:
        (tell if request.json or request.trace_format else say)(note)
    listing = request.all or request.pareto or request.k is not None
    given = {**options.given(), "trace": request.trace or request.trace_format is not None}
    is_planning = getattr(loaded.subject, "has_plan_file", False)
    last, routes = None, []
    with Watch() as watch:
        if request.count or request.distances:
            from rumbo.cli.solvers import questions

            print_answer = questions.print_count if request.count else questions.print_distances
            return print_answer(loaded.subject, request, {**given, "progress": watch}, watch.close)
        results = _results(loaded.subject, request, listing, {**given, "progress": watch})
        for count, last in enumerate(islice(_muted(results), request.k), 1):
            watch.close()
            if request.output is not None and last and not is_planning:
                routes.append(last.to_geojson())
            if request.json:
                say_json(last.to_dict())
            elif request.trace_format:
                pass
            elif listing and last:
                steps = last.actions if is_planning else last.path
                say(f"{count}. cost {number(last.cost)}: {' → '.join(map(label, steps or []))}")
            else:
                _print_trace(last, "table")
                say(report(last, loaded.subject))
    if last is not None and not request.json and (request.trace_format or (listing and last)):
        _print_trace(last, request.trace_format or "table")
    if request.output is not None and is_planning:
        from rumbo.cli.solvers.plan_file import write_plan

        write_plan(request.output, last, loaded.subject)
    elif request.output is not None:
        from rumbo.cli.streets.writing import write_routes

        write_routes(request.output, routes, listing, loaded.subject.street_map())
    if last is not None and last.status == "unsolvable" and loaded.if_unsolvable is not None:
        (tell if request.json or request.trace_format else say)(loaded.if_unsolvable(loaded.subject))
    if last is not None and last.reason == INTERRUPT:
        return INTERRUPTED
    return 0 if last is None else EXIT_STATUS[last.status]


def _results(problem: Any, request: Request, listing: bool, given: dict[str, Any]) -> Iterator[Result]:
    if request.questions:
        from rumbo.cli.solvers import questions

        yield from questions.results(problem, request, given)
    elif listing:
        yield from Enumeration(problem, request.strategy, **given).results(or_failure=True)
    elif getattr(problem, "has_early_answer", False):
        from rumbo.cli.solvers.best_so_far import search_showing_best

        yield search_showing_best(problem, request.strategy, given, given["progress"])
    else:
        yield search(problem, request.strategy, **given)


def _muted(results: Iterator[Result]) -> Iterator[Result]:
    """Yield the results, and send what the user's functions print meanwhile to standard error."""
    while True:
        with redirect_stdout(sys.stderr):
            result = next(results, None)
        if result is None:
            return
        yield result


def _print_trace(result: Result, form: str) -> None:
    if result.trace is not None:
        text = format(result.trace, form)
        say(f"{text}\n" if form == "table" else text)


def report(result: Result, problem: Any) -> str:
    lines = [verdict(result, "path", _solution(result)), *_route(result, problem)]
    if result.overestimate is not None:
        lines.insert(1, str(result.overestimate))
    closest = result.closest if problem.heuristic is not None and result.stats.tested else None
    if closest is not None:
        lines.append(f"closest: {label(closest.state)}, with h = {number(closest.h)}")
    if result.stats.tested:
        lines.append(work_done(result))
    return "\n".join(lines)


def _solution(result: Result) -> str:
    if result.path is None:
        return ""
    moves = len(result.path) - 1
    return f"{moves} move{'' if moves == 1 else 's'}, cost {number(result.cost)}"


def _route(result: Result, problem: Any) -> list[str]:
    if result.path is None or result.actions is None:
        return []
    if (drawn := problem.sketch(result)) is not None:
        return drawn
    named = any(action is not None for action in result.actions)
    if problem.show is not None:
        pictures = [str(problem.show(state)) for state in result.path]
        if any("\n" in picture for picture in pictures):
            moves = textwrap.wrap(", ".join(map(label, result.actions)), _WIDTH) if named else []
            return [*_side_by_side(pictures[0], pictures[-1]), *moves] if named else pictures[-1].split("\n")
    states = [label(state if problem.show is None else problem.show(state)) for state in result.path]
    if not named:
        return [" → ".join(states)]
    width = max(len(label(action)) for action in result.actions)
    actions = ["", *(label(action) if action is not None else "" for action in result.actions)]
    return [f"  {action:{width}}  {state}" for action, state in zip(actions, states, strict=True)]


def _side_by_side(first: str, last: str) -> list[str]:
    left, right = first.split("\n"), last.split("\n")
    if len(left) != len(right):
        return right
    width, middle = max(map(len, left)), len(left) // 2
    return [
        f"  {a:{width}}  {'→' if at == middle else ' '}  {b}"
        for at, (a, b) in enumerate(zip(left, right, strict=True))
    ]
