"""`rumbo play`."""

from typing import Annotated

from rumbo.cli.declare import Argument, Option
from rumbo.cli.options import Compile, Target, Text
from rumbo.cli.targets import load
from rumbo.core.errors import ProblemError

_SECONDS = 1.0


def command(
    name: Annotated[str, Argument(metavar="GAME", help="An example's name, a tree file, or file.py[:name].")],
    second: Annotated[bool, Option("--second", help="Let the engine make the first move.")] = False,
    watch: Annotated[bool, Option("--watch", help="Let the engine make every move.")] = False,
    seed: Annotated[
        int | None, Option(help="For the moves of chance. By default they differ each time.")
    ] = None,
    start: Annotated[Text, Option(help="The position to begin from.")] = None,
    settings: Annotated[
        list[str] | None,
        Option("--set", metavar="NAME=VALUE", help="A parameter of an example, or of build()."),
    ] = None,
    strategy: Annotated[
        Text, Option("--strategy", "-s", help="strongest, mcts, minimax, alphabeta, scout or sss.")
    ] = None,
    max_seconds: Annotated[
        float | None, Option(help="The engine's time for a move: 1, unless given a depth or simulations.")
    ] = None,
    max_depth: Annotated[int | None, Option(min=1, help="How many moves ahead the engine looks.")] = None,
    workers: Annotated[int | None, Option(help="Threads to search with.")] = None,
    compile: Compile = None,
) -> int:
    """Play a game against the engine.

    \b
    rumbo play tictactoe
    rumbo play connect-four --second --max-seconds 3
    rumbo play kalah --set pits=6 --set seeds=4 --max-depth 4
    rumbo play pig --set players=3 -s mcts:5000
    """
    from random import Random

    from rumbo.cli.match import Match
    from rumbo.core.limits import checked_limit
    from rumbo.games import Game, Player
    from rumbo.games.strategies import as_strategy

    loaded = load(Target(name, start=start, settings=settings))
    if not isinstance(loaded.subject, Game):
        raise ProblemError(f"{name} is not a game; try `rumbo solve`, or `rumbo play tictactoe`")
    game, chosen = loaded.subject, as_strategy(strategy or loaded.strategy)
    chosen.check(game)
    if second and (watch or len(game.players) == 1):
        raise ProblemError("--second needs you and another player; --watch lets the engine make every move")
    if max_seconds is None and max_depth is None and getattr(chosen, "simulations", None) is None:
        max_seconds = _SECONDS
    seconds = checked_limit("max_seconds", max_seconds)
    engine = Player(chosen, max_depth=max_depth, max_seconds=seconds, workers=workers, compile=compile)
    Match(game, engine, None if watch else int(second), Random(seed)).run()
    return 0
