"""One puzzle of a collection as a target of the command line: a Sokoban level, or a Rush Hour board."""

from importlib import import_module
from pathlib import Path

from rumbo.cli.options import Target
from rumbo.cli.targets import Loaded, refuse_others
from rumbo.core.errors import FormatError, ProblemError
from rumbo.files.puzzles import rush_hour_boards, sokoban_levels
from rumbo.files.text import read_text

# Each kind is also the name of the example that has its rules.
COLLECTIONS = {"sokoban": ("Sokoban", sokoban_levels), "rush_hour": ("Rush Hour", rush_hour_boards)}
_MAX_BYTES = 1 << 28


def load_puzzle(kind: str, path: Path, target: Target) -> Loaded:
    name, find_puzzles = COLLECTIONS[kind]
    refuse_others(target, f"a file of {name}", "settings", "encoding")
    puzzles = find_puzzles(read_text(path, _MAX_BYTES, encoding=target.encoding), path)
    if not puzzles:
        raise FormatError(f"the file holds no level of {name}", path)
    choice = " ".join(target.settings or []).removeprefix("level=") or ("1" if len(puzzles) == 1 else "")
    if not (choice.isdecimal() and 1 <= int(choice[:18]) <= len(puzzles)):
        raise ProblemError(
            f"{path.name} has the levels 1 to {len(puzzles):,} of {name}: pick one, as in --set level=1, "
            "or solve them all with `rumbo batch`"
        )
    line, start = puzzles[int(choice) - 1]
    try:
        problem = import_module(f"rumbo.examples.{kind}").build(start)
    except ProblemError as error:
        raise FormatError(str(error), path, line) from None
    return Loaded(problem, [f"{path.name}: {name}, level {choice} of {len(puzzles):,}, from line {line}"])
