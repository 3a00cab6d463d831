"""A game tree in a file: nested lists of scores, or text such as max(a: min(6, 8), b: 4)."""

from pathlib import Path

from rumbo.cli.options import Target
from rumbo.cli.targets import Loaded, refuse_others
from rumbo.files.endings import ending_of
from rumbo.games import read_game_tree


def load(path: Path, target: Target) -> Loaded:
    refuse_others(target, "a game tree", "encoding")
    hint = "" if ending_of(path) == ".tree" else "; for a graph, give --start and --goal"
    return Loaded(read_game_tree(path, target.encoding), [f"{path.name}: read as a game tree{hint}"])
