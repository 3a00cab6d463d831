"""A game tree in a file: nested lists of scores, or text such as max(a: min(6, 8), b: 4)."""

import re
from pathlib import Path

from rumbo.cli.options import Target
from rumbo.cli.targets import Loaded, refuse_others
from rumbo.core.errors import FormatError
from rumbo.files.text import format_suffix, read_text

_LARGEST_GUESS = 1 << 20  # bytes; a larger file must be called .tree
_OPENING = re.compile(r"(\s|#.*)*+((max|min)\s*)?[\[({]", re.IGNORECASE)
# What a graph's lists have, and a tree's do not: a key of its own, or text that names no move.
_GRAPH_WORDS = re.compile(r'"(nodes|edges|links|source|from|options)"\s*:|"\s*[,\]}]', re.IGNORECASE)


def load(path: Path, target: Target) -> Loaded | None:
    suffix = format_suffix(path)
    if suffix != ".tree":
        # A graph would need its ends.
        if suffix not in (".json", ".txt", "") or target.start is not None or target.goal is not None:
            return None
        if not path.is_file() or path.stat().st_size > _LARGEST_GUESS:
            return None
    text = read_text(path)
    if suffix != ".tree" and (not _OPENING.match(text) or _GRAPH_WORDS.search(text)):
        return None
    from rumbo.games import game_tree

    refuse_others(target, "a game tree")
    try:
        game = game_tree(text)
    except FormatError as error:
        raise FormatError(error.message, path, error.line) from None
    return Loaded(
        game, [] if suffix == ".tree" else ["read as a game tree; for a graph, give --start and --goal"]
    )
