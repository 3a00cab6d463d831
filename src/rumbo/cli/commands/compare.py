"""`rumbo compare`."""

import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated, Any

from rumbo.cli.declare import Argument, Option
from rumbo.cli.options import Json, SearchOptions, Target
from rumbo.cli.output import BAD_INPUT, say, say_json
from rumbo.cli.targets import Loaded, kind_of, load
from rumbo.core.errors import ProblemError, brief

_FORMS = ("table", "markdown", "latex", "csv", "html")


@dataclass
class Field:
    """The options that say which strategies and heuristics are compared, and on which problems."""

    others: Annotated[list[str] | None, Argument(metavar="[TARGET]...", help="More problems.")] = None
    strategies: Annotated[
        list[str] | None,
        Option(
            "--strategy",
            "--strategies",
            "-s",
            metavar="NAME",
            help="Repeat it, or list names with commas. Options may follow a name, as in 'ids prune=none'.",
        ),
    ] = None
    depths: Annotated[
        str | None,
        Option(metavar="FIRST:LAST:STEP", help="Compare on random starts so many steps from the goal."),
    ] = None
    samples: Annotated[int, Option(min=1, help="Starts at each depth.")] = 100
    seed: Annotated[int, Option(help="For the starts, or for a match.")] = 0
    match: Annotated[
        int | None, Option(min=1, metavar="GAMES", help="Games: let two strategies play each other so often.")
    ] = None
    opening: Annotated[int, Option(min=0, help="In a match, make so many first moves at random.")] = 0


@dataclass
class Output:
    dominance: Annotated[bool, Option("--dominance", help="Work it out even if that takes long.")] = False
    format: Annotated[str, Option(metavar="FORM", help=f"One of {', '.join(_FORMS)}.")] = "table"
    csv: Annotated[bool, Option("--csv", help="Print every run as CSV.")] = False
    json: Json = False
    plot: Annotated[Path | None, Option(metavar="FILE", help="Also draw it, as PNG, SVG or PDF.")] = None
    figure: Annotated[str, Option(help="What to draw: generated, expanded, seconds, cost, …")] = "generated"


def command(target: Target, field: Field, output: Output, options: SearchOptions) -> int:
    """Set strategies and heuristics side by side. Unless you give a limit, each run has 15 seconds.

    --heuristic takes several names, with commas: those for tiles, or functions of your file.

    \b
    rumbo compare towns
    rumbo compare tiles -s astar,idastar --heuristic misplaced,manhattan --plot tiles.png
    rumbo compare tiles --depths 2:24:2 -s astar -s greedy --csv
    rumbo compare tictactoe
    rumbo compare connect-four --match 10 -s mcts:5000 -s 'strongest max_depth=4'
    """
    from rumbo.analysis import compare
    from rumbo.analysis.plotting import require_plottable

    form = "csv" if output.csv else output.format
    if form not in _FORMS:
        raise ProblemError(f"--format takes one of {', '.join(_FORMS)}; not {brief(form)}")
    if output.plot:
        require_plottable(output.plot, output.figure)
    loaded = load(replace(target, heuristic=None))
    if kind_of(loaded.subject) == "game":
        from rumbo.cli.contest import compare_game

        if field.others or field.depths or target.heuristic or output.plot or output.dominance:
            raise ProblemError(
                "for a game, compare takes one TARGET, and no --depths, --heuristic, --plot or --dominance"
            )
        return compare_game(loaded.subject, field, "json" if output.json else form, options)
    if field.match is not None or field.opening:
        raise ProblemError("--match and --opening apply only to a game")
    problems, heuristics = _problems_and_heuristics(target, field, loaded)
    strategies = field.strategies and [name for text in field.strategies for name in _strategy_names(text)]
    with _status_line() as on_run, redirect_stdout(sys.stderr):
        rising = field.depths is not None
        comparison = compare(
            problems, strategies or None, heuristics, rising=rising, on_run=on_run, **options.given()
        )
        if output.dominance:
            _ = comparison.dominance
        if output.json:
            data = comparison.to_dict()
        elif rising and form != "csv":
            text = format(comparison.summary("generated", "branching", heading="depth"), form)
        else:
            text = format(comparison, form)
    if output.json:
        say_json(data)
    else:
        say(text)
    if output.plot:
        comparison.plot(output.plot, output.figure, "depth" if rising else "problem")
    return BAD_INPUT if any(run.status == "refused" for run in comparison) else 0


def _problems_and_heuristics(
    target: Target, field: Field, loaded: Loaded
) -> tuple[Any, dict[str, Any] | None]:
    from rumbo.analysis import starts_at_depth
    from rumbo.cli.studied import find_heuristic, load_problem

    names = [name.strip() for name in (target.heuristic or "").split(",") if name.strip()]
    target = replace(target, heuristic=None)
    problem = load_problem(target, "compare", loaded)
    heuristics = {name: find_heuristic(target, problem, name) for name in names}
    if (field.others or field.depths) and any(hasattr(one, "starts") for one in heuristics.values()):
        raise ProblemError("a heuristic that build() picks serves one problem only: name a function instead")
    if field.depths is not None:
        if field.others:
            raise ProblemError("--depths takes a single TARGET")
        return starts_at_depth(problem, _depths(field.depths), field.samples, field.seed), heuristics or None
    others = {name: load_problem(replace(target, name=name), "compare") for name in field.others or []}
    return {target.name: problem, **others} if others else problem, heuristics or None


def _depths(text: str) -> range:
    if not re.fullmatch(r"\d{1,4}(:\d{1,4}(:[1-9]\d{0,3})?)?", text.strip()):
        raise ProblemError(f"--depths takes FIRST:LAST:STEP, such as 2:24:2; not {brief(text)}")
    first, *rest = map(int, text.split(":"))
    return range(first, (rest[0] if rest else first) + 1, *rest[1:])


def _strategy_names(text: str) -> list[str]:
    """Split a list of strategies at its commas.

    Commas also stand between a strategy's parameters, so one begins a new strategy only if a name follows it.
    """
    from rumbo.paths.strategy_names import STRATEGIES

    return re.split(rf",\s*(?=(?:{'|'.join(STRATEGIES)})\b)" if ":" in text else r",\s*", text, flags=re.I)


@contextmanager
def _status_line() -> Iterator[Any]:
    if not sys.stderr.isatty():
        yield None
        return
    from rich.console import Console
    from rich.text import Text

    from rumbo.core.text import visible

    with Console(stderr=True).status("comparing") as status:
        yield lambda run: status.update(Text(visible(f"{run.problem} {run.strategy}: {run.status}")))
