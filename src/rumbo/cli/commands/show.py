"""`rumbo show`."""

import inspect
import os
import sys
from contextlib import redirect_stdout
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated, Any

from rumbo.cli.declare import Option
from rumbo.cli.options import SearchOptions, Target, Text
from rumbo.cli.output import EXIT_STATUS, option_name, say, tell, without_font_warnings
from rumbo.cli.progress import Watch
from rumbo.cli.targets import kind_of, load
from rumbo.core.errors import ProblemError, brief
from rumbo.paths.problem import Problem
from rumbo.paths.search import search
from rumbo.show.pictures import pictures
from rumbo.show.saving import checked_format, save
from rumbo.show.words import headline

MOST_TRACED = 300_000  # expansions, unless --max-expansions says otherwise: a trace takes memory
DRAWN_SIMULATIONS = 300  # for a Monte Carlo search that is given no limit
ENOUGH_VISITS, MOST_PLIES = 20_000, 100  # without --max-depth, a game is deepened until it passes one


@dataclass
class Request:
    """What to draw, and where."""

    output: Annotated[
        str,
        Option(
            "--output", "-o", metavar="FILE", help="A picture (.svg, .png, .pdf, .dot) or a replay (.html)."
        ),
    ]
    strategy: Annotated[
        list[str] | None,
        Option(
            "--strategy", "-s", metavar="NAME", help="As for solve. Give it again to replay two side by side."
        ),
    ] = None
    kind: Annotated[
        Text, Option(help="tree, graph, map, steps, tour or field. By default, what suits the problem.")
    ] = None
    max_nodes: Annotated[int | None, Option(help="Fold what has more nodes than this.")] = None
    pruned: Annotated[bool, Option("--pruned/--no-pruned", help="Draw the successors that were refused.")] = (
        True
    )
    longest: Annotated[bool, Option("--longest", help="Draw the most expensive loop-free path.")] = False
    pareto: Annotated[
        bool, Option("--pareto", help="With tuple costs: draw the search up to its last trade-off.")
    ] = False


def command(target: Target, request: Request, options: SearchOptions) -> int:
    """Draw a search, or write a page that replays it.

    \b
    rumbo show towns --strategy astar -o tree.svg
    rumbo show towns --strategy bfs --strategy astar -o replay.html
    rumbo show tiles --start "7 2 4 5 0 6 8 3 1" -o solution.png
    """
    form = checked_format(request.output)
    if os.path.realpath(request.output) == os.path.realpath(target.name):
        raise ProblemError(f"the picture would replace {target.name} itself; give it another name")
    if request.longest + request.pareto + bool(request.strategy) > 1:
        raise ProblemError("give only one of --longest, --pareto and --strategy")
    if request.kind == "field":
        return _field(target, request, options)
    strategies: list[Any] = request.strategy or [None]
    if len(strategies) > 1 and form != "html":
        raise ProblemError("a picture holds one search; to see several side by side, write an .html page")
    looks: dict[str, Any] = {"kind": request.kind, "pruned": request.pruned}
    if request.max_nodes is not None:
        looks["max_nodes"] = pictures.checked_room(request.max_nodes)
    if form == "html":
        looks["title"] = os.path.basename(target.name)
    loaded = load(target)
    for note in loaded.notes:
        tell(note)
    with redirect_stdout(sys.stderr):
        results = [_solved(loaded.subject, strategy, request, form, options) for strategy in strategies]
        with without_font_warnings():
            save(results, request.output, **looks)
    for result in results:
        say(option_name(headline(result)))
    say(f"wrote {request.output}")
    return min(EXIT_STATUS[getattr(result, "status", "solved")] for result in results)


def _field(target: Target, request: Request, options: SearchOptions) -> int:
    from rumbo.cli.commands import field

    if request.strategy or request.longest or request.pareto or options.given().keys() - {"compile"}:
        raise ProblemError("a field has a search of its own, which takes neither a strategy nor limits")
    return field.command(target, Path(request.output), compile=options.compile)


def _solved(subject: Any, strategy: Any, request: Request, form: str, options: SearchOptions) -> Any:
    given = options.given()
    if (request.longest or request.pareto) and kind_of(subject) != "path":
        raise ProblemError("--longest and --pareto apply only to path problems")
    if kind_of(subject) == "plan":
        from rumbo.andor import plan

        return plan(subject, strategy, **{"max_expansions": MOST_TRACED, **given})
    if kind_of(subject) == "game":
        return _played(subject, strategy or ("alphabeta" if len(subject.players) <= 2 else "minimax"), given)
    if not isinstance(subject, Problem):
        raise ProblemError(f"{brief(subject)} is not a Problem, a Game or an AndOr")
    if options.combine is not None:
        raise ProblemError("--combine applies only to AND/OR problems")
    if pictures.chosen(request.kind, pictures.kinds_of(subject)) not in pictures.UNTRACED or form == "html":
        given = {"max_expansions": MOST_TRACED, **given, "trace": True}
    if strategy is None:
        strategy = subject.strategy_to_draw
    with Watch() as watch:
        if request.longest:
            from rumbo.paths.longest.search import longest_path

            return longest_path(subject, **given, progress=watch)
        if request.pareto:
            from rumbo.paths.many.pareto import TradeOff

            return list(TradeOff(subject, **given, progress=watch).results(or_failure=True))[-1]
        return search(subject, strategy, **given, progress=watch)


def _played(game: Any, strategy: Any, given: dict[str, Any]) -> Any:
    from rumbo.games import MonteCarlo, best_move
    from rumbo.games.strategies import as_strategy

    for name in given.keys() - inspect.signature(best_move).parameters.keys():
        raise ProblemError(f"--{name.replace('_', '-')} does not apply to a game")
    strategy = as_strategy(strategy)
    if isinstance(strategy, MonteCarlo):
        if strategy.simulations is None and "max_seconds" not in given:
            strategy = replace(strategy, simulations=DRAWN_SIMULATIONS)
    elif not (given.keys() & {"max_depth", "max_seconds"} or game.is_listed):
        for depth in range(1, MOST_PLIES + 1):
            trial = best_move(game, strategy, max_depth=depth, compile=False)
            if trial.exact or trial.stats.visited > ENOUGH_VISITS:
                break
        given["max_depth"] = depth
    return best_move(game, strategy, **given, trace=True)
