"""Collections of puzzles: Sokoban's levels, and the lines of the Rush Hour database."""

import re
from itertools import groupby

from rumbo.core.errors import FormatError
from rumbo.files.text import FilePath

Puzzle = tuple[int, str]  # the line where it begins, and its start as the example of that name takes it

_LEVEL_ROW = r"[ \d_-]*+[#*][\d#@+$*.pPbB _|/()-]*+"
_RUSH_HOUR_LINE = r"\s*+(?:\d++[\s,;]++)?([A-Zox.]{36})(?:[\s,;]++\d++){0,2}\s*+"
_OTHER_SIGNS = str.maketrans("pPbB-_|", "@+$*  /")
_MOST_CELLS = 10_000  # of a level


def sokoban_levels(text: str, path: FilePath | None = None) -> list[Puzzle]:
    """Each level, with / between its rows. Whatever stands between the levels is titles and comments."""
    levels = []
    lines = enumerate((line.rstrip() for line in text.split("\n")), 1)
    for is_level, run in groupby(lines, lambda row: _is_level_row(row[1])):
        rows = list(run) if is_level else []
        on_one_line = all("/" in row or "|" in row for _, row in rows)
        for group in [[row] for row in rows] if on_one_line else [rows]:
            level = _expanded("/".join(row for _, row in group), path, group[0][0]).translate(_OTHER_SIGNS)
            if level.strip("#/ ") and "#" in level and "/" in level.strip("/"):  # and not just a rule
                levels.append((group[0][0], level.strip("/")))
    return levels


def _is_level_row(line: str) -> bool:
    return re.fullmatch(_LEVEL_ROW, line) is not None and not re.search(r"\d$|\d #$", line)


def _expanded(level: str, path: FilePath | None, line: int) -> str:
    """The level without its run lengths, in which 3# is ### and 2(#.) is #.#."""
    while found := re.search(r"(\d+)(?:\(([^()\d]*)\)|([^(\d]))", level):
        count, repeated = int(found[1][:9]), found[3] or found[2]
        if len(level) + count * len(repeated) > _MOST_CELLS:
            raise FormatError(f"a level may have up to {_MOST_CELLS:,} cells", path, line)
        level = level[: found.start()] + repeated * count + level[found.end() :]
    if len(level) > _MOST_CELLS:
        raise FormatError(f"a level may have up to {_MOST_CELLS:,} cells", path, line)
    return level


def is_sokoban(text: str) -> bool:
    """Whether the first level has a player and a box for each goal, which no maze has."""
    if "#" not in text or not re.search(r"[@+]", text) or not re.search(r"[$*]", text):
        return False
    try:
        levels = [level for _, level in sokoban_levels(text)[:1]]
    except FormatError:
        return False
    return any(
        level.count("@") + level.count("+") == 1 and level.count("$") == level.count(".") + level.count("+")
        for level in levels
    )


def rush_hour_board(line: str) -> str | None:
    """The board of a line such as `51 BBoCoo… 4780`, which also has the fewest moves and the number of states."""
    found = re.fullmatch(_RUSH_HOUR_LINE, line)
    return found[1] if found and "AA" in found[1] else None


def rush_hour_boards(text: str, path: FilePath | None = None) -> list[Puzzle]:
    """A line that is no board is kept as it is, so that it comes to an error of its own."""
    lines = enumerate(text.split("\n"), 1)
    return [
        (at, rush_hour_board(line) or line)
        for at, line in lines
        if line.strip() and line.strip()[0] not in "#%"
    ]


def is_rush_hour(text: str) -> bool:
    return "AA" in text and any(rush_hour_board(board) for _, board in rush_hour_boards(text)[:2])
