"""`rumbo compare` for a game."""

import re
import sys
from contextlib import redirect_stdout
from typing import Any

from rumbo.analysis.games import compare_strategies, match
from rumbo.cli.options import SearchOptions
from rumbo.cli.output import say, say_json
from rumbo.cli.solvers.game import game_options
from rumbo.core.errors import ProblemError
from rumbo.games.game import Game
from rumbo.games.strategies import STRATEGIES


def compare_game(game: Game, field: Any, form: str, options: SearchOptions) -> int:
    """`field` is the command's own, and `form` is that of a table, or "json"."""
    given = game_options(options.given())
    names = [name for text in field.strategies or () for name in _strategy_names(text)]
    with redirect_stdout(sys.stderr):
        if field.match is not None:
            if len(names) != 2:
                raise ProblemError(
                    "--match needs two strategies, as in -s mcts:1000 -s 'alphabeta max_depth=4'"
                )
            found: Any = match(
                game, names[0], names[1], field.match, seed=field.seed, opening=field.opening, **given
            )
        elif field.opening:
            raise ProblemError("--opening is for a match; give --match too")
        else:
            found = compare_strategies(game, names or None, **given)
    if form == "json":
        say_json(found.to_dict())
    else:
        say(format(found, form))
    return 0


def _strategy_names(text: str) -> list[str]:
    """Commas also stand between a strategy's parameters, so there one begins a strategy only if a name follows."""
    return re.split(rf",\s*(?=(?:{'|'.join(STRATEGIES)})\b)" if ":" in text else r",\s*", text, flags=re.I)
