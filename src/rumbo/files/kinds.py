"""The one place that tells what a file describes: a graph, a grid, a tour, a game, and so on.

The ending settles most files. For the rest, the first lines and the user's options decide.
"""

import re
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from rumbo.core.errors import FormatError
from rumbo.files.columns import names_a_position
from rumbo.files.endings import PARQUET, WORKBOOK, ending_of, format_of
from rumbo.files.tables import Table, read_table
from rumbo.files.text import read_text

CELL = re.compile(r"\s*[(\[]?\s*(-?[0-9]{1,18})\s*[,\s]\s*(-?[0-9]{1,18})\s*[)\]]?\s*")
ANDOR_KEYS = ("start", "options", "is_solved", "heuristic", "combine")

_OPENING_BYTES = 1 << 14
_LARGEST_TREE = 1 << 20  # bytes; a larger game tree must be called .tree
_TSPLIB = r"(?im)^[ \t]*(NODE_COORD_SECTION|EDGE_WEIGHT_(TYPE|SECTION)|DIMENSION[ \t]*:)"
_TREE_OPENING = r"(?i)(\s|#.*)*+((max|min)\s*)?[\[({]"
# What a graph's lists have, and a tree's do not: a key of its own, or text that names no move.
_GRAPH_WORDS = r'(?i)"(nodes|edges|links|source|from|options)"\s*:|"\s*[,\]}]'


class Clues(NamedTuple):
    """What the user's options say about the file."""

    ends: Sequence[str] = ()
    """The start and the goal, if they were given."""
    kind: str | None = None
    """The kind that some option belongs to, as --undirected belongs to a graph."""
    encoding: str | None = None
    sheet: str | None = None


def kind_of_file(path: Path, clues: Clues) -> str:
    """One of the kinds that the table of endings lists for the file."""
    form = format_of(path)
    if len(form.kinds) == 1:
        return form.kinds[0]
    if "andor" in form.kinds:
        return _kind_of_document(path, clues, form.kinds)
    if clues.kind == "tour":
        return "tour"
    if form in (WORKBOOK, PARQUET):
        if clues.kind is not None or not all(map(CELL.fullmatch, clues.ends)):
            return clues.kind or "graph"
        opening = "\n".join(read_table(path, sheet=clues.sheet, only_top=True).head)[:_OPENING_BYTES]
    else:
        opening = _opening(path, clues.encoding)
    if not clues.ends and clues.kind != "graph":
        if is_tsplib(opening) or _lists_cities(opening):
            return "tour"
        if "game" in form.kinds and _is_game_tree(path, opening):
            return "game"
        if "sokoban" in form.kinds and (kind := _kind_of_puzzle(opening)):
            return kind
    return "grid" if _is_grid(opening, clues) else "graph"


def is_tsplib(text: str) -> bool:
    return re.search(_TSPLIB, text) is not None


def _opening(path: Path, encoding: str | None) -> str:
    """The first lines. If they cannot be read, the reader that takes the file says why."""
    import zlib

    with suppress(OSError, EOFError, LookupError, UnicodeError, zlib.error):
        if not path.is_file():  # what is read from a pipe is gone
            return ""
        if path.suffix.lower() == ".gz":
            import gzip
        with gzip.open(path) if path.suffix.lower() == ".gz" else path.open("rb") as file:
            text = file.read(_OPENING_BYTES).decode(encoding or "utf-8", "ignore")
            return re.sub("\r\n?", "\n", text.removeprefix("\ufeff").replace("\0", ""))
    return ""


def _kind_of_document(path: Path, clues: Clues, kinds: tuple[str, ...]) -> str:
    text = read_text(path, encoding=clues.encoding)
    if re.search("options", text, re.IGNORECASE) and _is_andor(text, path):
        return "andor"
    return "game" if "game" in kinds and not clues.ends and _is_game_tree(path, text) else "graph"


def _is_andor(text: str, path: Path) -> bool:
    """An ordinary graph may have "options" too, beside its edges or as the name of a node."""
    from rumbo.files.documents import parse_document

    data = parse_document(text, path, is_toml=ending_of(path) == ".toml")
    keys = {key.lower() for key in data} if isinstance(data, dict) else set()
    if "options" not in keys or keys & {"nodes", "edges", "links"}:
        return False
    return len(keys & {*ANDOR_KEYS}) > 1 or len(keys) == 1


def _is_game_tree(path: Path, text: str) -> bool:
    if not re.match(_TREE_OPENING, text) or re.search(_GRAPH_WORDS, text):
        return False
    return path.stat().st_size <= _LARGEST_TREE


def _kind_of_puzzle(text: str) -> str | None:
    from rumbo.files.puzzles import is_rush_hour, is_sokoban

    if is_sokoban(text):
        return "sokoban"
    return "rush_hour" if is_rush_hour(text) else None


def _lists_cities(text: str) -> bool:
    with suppress(FormatError):
        return Table(text.encode(errors="replace")).take_header(names_a_position) is not None
    return False


def _is_grid(text: str, clues: Clues) -> bool:
    """Plain text may also be a list of edges. The options then decide, or else the look of its first lines."""
    lines = [line.strip() for line in text.splitlines() if line.strip()]
    if re.search(r"^[ \t]*type[ \t]+octile", text, re.IGNORECASE | re.MULTILINE):
        return True
    if lines and all(set(line) <= set("#%█.SG ") and line.strip("SG ") for line in lines):
        return True
    if not all(map(CELL.fullmatch, clues.ends)) or clues.kind == "graph":
        return False
    if clues.kind == "grid":
        return True
    if clues.ends:
        return not _names_nodes_like_cells(text, clues.ends)
    drawn = sum(re.search(r"[#%█.+|]|^\d+$|^[SG]|[SG]$", line) is not None for line in lines)
    return 2 * drawn > len(lines) and 2 * len(re.findall(r"[^\W\dXxSG]", text)) < len(text) / 2


def _names_nodes_like_cells(text: str, ends: Sequence[str]) -> bool:
    """A decimal comma looks like a cell too, so without brackets the file must spell one of the very ends."""
    if re.search(r"\(\d+, ?\d+\)|\"\d+, \d+\"", text):
        return True
    spelt = (rf'(?m)"{re.escape(end)}"|(^|[ \t]){re.escape(end)}([ \t]|$)' for end in ends)
    return bool(re.search(r'"\d+,\d+"|\d,\d+[ \t]+\d+,\d', text)) and any(
        re.search(end, text) for end in spelt
    )
