"""The options of `rumbo solve` that ask something other than the cheapest path."""

import sys
from collections.abc import Callable, Iterator
from contextlib import redirect_stdout
from decimal import Decimal
from typing import Any

from rumbo.cli.commands.solve import Request
from rumbo.cli.output import EXIT_STATUS, option_name, say, say_json, tell
from rumbo.core.errors import ProblemError, brief
from rumbo.core.plain import plain
from rumbo.core.text import label, number
from rumbo.paths.result import Result


def check_question(request: Request, kind: str) -> None:
    """Raise ProblemError for whatever the question would ignore."""
    first, *others = request.questions
    if kind != "path":
        raise ProblemError(f"--{first} applies only to path problems")
    if request.distances not in (None, "from-start", "to-goal"):
        raise ProblemError(f"--distances takes from-start or to-goal, not {brief(request.distances)}")
    has_paths = first in ("pareto", "longest")
    ignored = {
        "--strategy": request.strategy is not None,
        "--all": request.all,
        "-k": request.k is not None and first != "pareto",
        "--trace": (request.trace or request.trace_format is not None) and not has_paths,
        "--output": request.output is not None and not has_paths,
    }
    for option in [*(f"--{other}" for other in others), *filter(ignored.get, ignored)]:
        raise ProblemError(f"--{first} does not go with {option}")


def results(problem: Any, request: Request, given: dict[str, Any]) -> Iterator[Result]:
    """For --pareto and --longest."""
    if request.pareto:
        from rumbo.paths.many.pareto import TradeOff

        yield from TradeOff(problem, **given).results(or_failure=True)
    else:
        from rumbo.paths.longest.search import longest_path

        yield longest_path(problem, **given)


def print_count(
    problem: Any, request: Request, given: dict[str, Any], end_progress: Callable[[], None]
) -> int:
    from rumbo.parallel.counting import CountStopped, count_solutions

    try:
        with redirect_stdout(sys.stderr):
            count, reason = count_solutions(problem, **given), None
    except CountStopped as stopped:
        count, reason = stopped.count, stopped.reason
    end_progress()
    status = "limit" if reason else "solved" if count else "unsolvable"
    digits = Decimal(count)  # An int refuses to be written with thousands of digits.
    if request.json:
        written = "null" if reason is None else f'"{reason}"'
        say(f'{{"status": "{status}", "reason": {written}, "count": {digits:f}}}')
    elif reason:
        say(f"stopped by {option_name(reason)}, at {digits:,f} solutions so far")
    else:
        say(f"{digits:,f} solution{'' if count == 1 else 's'}")
    return EXIT_STATUS[status]


def print_distances(
    problem: Any, request: Request, given: dict[str, Any], end_progress: Callable[[], None]
) -> int:
    from rumbo.paths.many.distances import distances

    with redirect_stdout(sys.stderr):
        found = distances(problem, backward=request.distances == "to-goal", **given)
    end_progress()
    for state, cost in found.items():
        if request.json:
            say_json({"state": plain(state), "cost": plain(cost)})
        else:
            say(f"{number(cost)}  {label(state if problem.show is None else problem.show(state))}")
    if found.reason is not None:
        tell(f"stopped by {option_name(found.reason)}")
    return EXIT_STATUS[found.status]
