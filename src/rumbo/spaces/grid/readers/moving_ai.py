"""The .map format of the Moving AI benchmarks."""

import math
import re

from rumbo.core.errors import FormatError, brief
from rumbo.files.text import FilePath
from rumbo.spaces.grid.limits import shape_fault
from rumbo.spaces.grid.readers.symbols import Legend, costs_used, numbered_lines, terrain_of
from rumbo.spaces.grid.terrain import Terrain

# Ground and swamp are open. Trees, water and what is out of bounds cannot be entered from them.
# Water can be crossed from water, so it is a map of its own.
_TERRAIN: Legend = {**dict.fromkeys(".GSgs", 1), **dict.fromkeys("@OTWotw", math.inf)}
_HEADER = re.compile(
    r"^[ \t]*(type[ \t]+octile|(height|width)[ \t]+\S+[ \t]*$)", re.IGNORECASE | re.MULTILINE
)
_MAP = re.compile(r"^[ \t]*map[ \t]*$", re.IGNORECASE | re.MULTILINE)
_HEADER_ROOM = 1000


def has_header(text: str) -> bool:
    return _HEADER.search(text, 0, _HEADER_ROOM) is not None


def parse(text: str, path: FilePath | None, legend: Legend) -> Terrain:
    found = _MAP.search(text, 0, 2 * _HEADER_ROOM)
    if found is None:
        raise FormatError("the header has no line `map` before the rows", path, 1)
    header = text[: found.start()].split("\n")
    height, width = (_size(name, header, path) for name in ("height", "width"))
    if fault := shape_fault(height, width):
        raise FormatError(fault, path, len(header) - 1)
    lines = numbered_lines(text[found.end() :], path, len(header))
    rows = [(line, row) for line, written in lines if (row := written.strip())]
    for line, row in rows:
        if len(row) != width:
            raise FormatError(f"this row has {len(row)} cells, and the header says {width}", path, line)
    if len(rows) < height:
        last = rows[-1][0] if rows else len(header)
        raise FormatError(f"the file ends after {len(rows)} rows, and the header says {height}", path, last)
    if len(rows) > height:
        raise FormatError(f"there are more rows than the header's {height}", path, rows[height][0])
    used = costs_used(rows, {**_TERRAIN, **legend}, path)
    terrain = terrain_of(rows, used)
    terrain.diagonal = True
    if water := (used.keys() & {"W", "w"}) - legend.keys():
        terrain.water = terrain_of(rows, {symbol: 1 if symbol in water else math.inf for symbol in used})
        terrain.legend += "; a trip that begins on water stays on it"
    return terrain


def _size(name: str, header: list[str], path: FilePath | None) -> int:
    for line, text in enumerate(header, 1):
        key, *values = text.lower().split() or [""]
        if key == name:
            if not re.fullmatch(r"[0-9]{1,18}", " ".join(values)):
                raise FormatError(f"the {name} must be a whole number: {brief(text)}", path, line)
            return int(values[0])
    raise FormatError(f"the header gives no {name}", path, len(header))
