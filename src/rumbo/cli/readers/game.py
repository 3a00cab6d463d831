"""A game tree in a file: nested lists of scores, or text such as max(a: min(6, 8), b: 4)."""

from pathlib import Path

from rumbo.cli.options import Target
from rumbo.cli.targets import Loaded, refuse_others
from rumbo.core.errors import FormatError
from rumbo.files.endings import ending_of
from rumbo.files.text import read_text
from rumbo.games import game_tree


def load(path: Path, target: Target) -> Loaded:
    text = read_text(path, encoding=target.encoding)
    refuse_others(target, "a game tree", "encoding")
    try:
        game = game_tree(text)
    except FormatError as error:
        raise FormatError(error.message, path, error.line) from None
    is_certain = ending_of(path) == ".tree"
    return Loaded(game, [] if is_certain else ["read as a game tree; for a graph, give --start and --goal"])
