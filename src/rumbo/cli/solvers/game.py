"""`rumbo solve` for a game."""

import sys
import textwrap
from collections.abc import Iterator
from contextlib import redirect_stdout
from typing import Any

from rumbo.cli.commands.solve import Request
from rumbo.cli.options import SearchOptions
from rumbo.cli.output import EXIT_STATUS, option_name, say, say_json, tell
from rumbo.cli.progress import Watch
from rumbo.cli.targets import Loaded
from rumbo.core.errors import ProblemError
from rumbo.core.text import label, number
from rumbo.games import Game, GameResult, best_move
from rumbo.games.trace import value_text

_TAKEN = ("max_depth", "max_seconds", "max_memory", "compile", "workers")
_WIDTH = 100


def solve(loaded: Loaded, request: Request, options: SearchOptions) -> int:
    given = game_options(options.given())
    if request.k is not None:
        raise ProblemError("-k does not apply to a game; --all gives the value of every move")
    for note in loaded.notes:
        (tell if request.json or request.trace_format else say)(note)
    game, tracing = loaded.subject, request.trace or request.trace_format is not None
    with (
        Watch() as watch,
        redirect_stdout(sys.stderr),
    ):
        result = best_move(
            game, request.strategy, **given, every_move=request.all, trace=tracing, progress=watch
        )
        lines = [] if request.json else list(_report(result, game))
    if request.json:
        say_json(result.to_dict())
    elif request.trace_format and result.trace is not None:
        say(format(result.trace, request.trace_format))
    else:
        say("\n".join(lines))
    return EXIT_STATUS["limit" if result.reason and not result.depth else "solved"]


def game_options(given: dict[str, Any]) -> dict[str, Any]:
    for name in given.keys() - _TAKEN:
        raise ProblemError(f"--{name.replace('_', '-')} does not apply to a game")
    return given


def player_names(game: Game) -> list[str]:
    if game.turn is None:
        return ["the player to move", "the other player"]
    if game.players == (0, 1):
        return ["the first player", "the second player"]
    return [f"player {player}" if type(player) is int else label(player) for player in game.players]


def _whose(value: Any, game: Game) -> str:
    if len(game.players) == 1:
        return number(value)
    values = value if len(game.players) > 2 else [value]
    return ", ".join(
        f"{number(one)} for {name}" for one, name in zip(values, player_names(game), strict=False)
    )


def _report(result: GameResult, game: Game) -> Iterator[str]:
    if result.trace is not None:
        yield f"{result.trace}\n"
    elif game.show is not None:
        yield f"{game.show(game.start)}\n"
    proof = "exact" if result.exact else f"an estimate {result.basis}"
    stopped = f" (stopped by {option_name(result.reason)})" if result.reason else ""
    yield f"value: {_whose(result.value, game)}, {proof}{stopped}"
    if result.line:
        yield f"best move: {label(result.move)}"
        moves = " → ".join(label(move).replace(" ", "\0") for move in result.line)  # a move is never split
        for row in textwrap.wrap(f"line: {moves}", _WIDTH, subsequent_indent="  ", break_on_hyphens=False):
            yield row.replace("\0", " ")
    elif game.outcomes(game.start):
        yield "no move: chance moves next"
    else:
        yield "no move: the game is over" if result.exact else "no move at this depth"
    width = max((len(label(move)) for move in result.values or ()), default=0)
    for move, value in (result.values or {}).items():
        yield f"  {label(move):{width}}  {value_text(value)}"
    stats = result.stats
    work = f"{stats.leaves:,} leaves, {stats.cutoffs:,} cut-offs"
    if stats.simulations:
        work = f"{stats.simulations:,} simulations"
    work = f"{stats.visited:,} visited, {work}, {stats.seconds:.3f} s"
    yield f"{result.strategy}, {'compiled' if stats.compiled else 'interpreted'}: {work}"
