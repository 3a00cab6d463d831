"""A map drawn in text, with one character for each cell."""

from rumbo.files.text import FilePath
from rumbo.spaces.grid.readers.symbols import (
    MAZE,
    Legend,
    check_shape,
    costs_used,
    find_marks,
    marks,
    numbered_lines,
    settle_codes,
    terrain_of,
    title_length,
)
from rumbo.spaces.grid.terrain import Terrain

_Rows = list[tuple[int, str]]


def parse(text: str, path: FilePath | None, legend: Legend) -> Terrain:
    rows = list(numbered_lines(text, path))
    del rows[: title_length(rows, legend)]
    text = "".join(row for _, row in rows)
    visible = [(line, row.strip()) for line, row in rows if row.strip()]
    # Spaces round the drawing are cells only in a maze that uses them for cells.
    if any(" " in row for _, row in visible) or not any(symbol in text for symbol in ".0123456789"):
        rows = _with_spaces(rows)
    else:
        rows = visible
    start, goal = marks(text)
    used = costs_used(rows, {**MAZE, **dict.fromkeys(start + goal, 1), **legend}, path)
    check_shape(rows, path, "; spaces at the end of a line count" if " " in used else "")
    digits = [symbol for symbol in used if symbol not in start + goal]
    if "0" in digits and all(symbol in "0123456789" for symbol in digits):
        codes = settle_codes({int(digit): text.count(digit) for digit in digits}, legend, path)
        used.update({digit: codes[int(digit)] for digit in digits if int(digit) in codes})
    terrain = terrain_of(rows, used)
    for cells, letters in ((terrain.starts, start), (terrain.goals, goal)):
        if used.keys() & letters:
            cells += [(at, column) for at, (_, row) in enumerate(rows) for column in find_marks(row, letters)]
    return terrain


def _with_spaces(rows: _Rows) -> _Rows:
    """The rows of a maze whose open cells are spaces, without the blank lines and the margin around it."""
    drawn = [row for _, row in rows if row.strip()]
    indents = {len(row) - len(row.lstrip()) for row in drawn}
    ends = {len(row.rstrip()) for row in drawn}
    left = indents.pop() if len(indents) == 1 else 0
    right = len(drawn[0]) if len(ends) > 1 and len(set(map(len, drawn))) == 1 else max(ends)
    framed = left > 0 or len(ends) == 1  # In a framed maze, an empty line is not a row of open cells.
    kept = [at for at, (_, row) in enumerate(rows) if row.strip() or (len(row) == right and not left)]
    inner = rows[kept[0] : kept[-1] + 1]
    return [(line, row[left:right]) for line, row in inner if row or not framed]
