"""A grid file as a target of the command line."""

import gzip
import re
import zlib
from pathlib import Path
from typing import TYPE_CHECKING

from rumbo.cli.options import Target
from rumbo.cli.targets import Loaded, refuse_others
from rumbo.core.errors import ProblemError, brief
from rumbo.files.text import format_suffix

if TYPE_CHECKING:
    from rumbo.spaces.grid import Grid

_GRIDS = ".map .scen .maze .grid .npy .png .bmp .gif .jpg .jpeg .pbm .pgm .ppm .tif .tiff"
_GRAPHS = ".gr .co .graphml .xml .json .gv .dot .toml .edgelist .edges"
_OPTIONS = ("start", "goal", "diagonal", "wrap", "cut_corners", "settings")
_CELL = re.compile(r"\s*[(\[]?\s*(-?[0-9]{1,18})\s*[,\s]\s*(-?[0-9]{1,18})\s*[)\]]?\s*")
_SAMPLE = 1 << 14


def load(path: Path, target: Target) -> Loaded | None:
    if format_suffix(path) == ".scen":
        return _one_scenario(path, target)
    grid = read(path, target)
    if grid is None:
        return None
    missing = [
        f"--{end}"
        for end in ("start", "goal")
        if getattr(target, end) is None and len(getattr(grid, f"{end}s")) != 1
    ]
    if missing:
        marked = f"it marks {len(grid.starts)} S and {len(grid.goals)} G"
        raise ProblemError(f"give {' and '.join(missing)} as ROW,COLUMN. {_note(path, grid)}; {marked}")
    start, goal = (None if text is None else cell(text) for text in (target.start, target.goal))
    return Loaded(grid.problem(start, goal), [_note(path, grid)])


def read(path: Path, target: Target) -> "Grid | None":
    """The grid in the file, or None if it holds something else."""
    if not _is_grid(path, target):
        return None
    refuse_others(target, "a grid", *_OPTIONS)
    return _grid(path, target, _settings(target))


def cell(text: str) -> tuple[int, int]:
    found = _CELL.fullmatch(text)
    if found is None:
        raise ProblemError(f"a cell is ROW,COLUMN, counted from 0,0 at the top left; not {brief(text)}")
    return int(found[1]), int(found[2])


def _grid(path: Path, target: Target, legend: dict[str, float]) -> "Grid":
    from rumbo.spaces.grid import read_grid

    cut_corners = target.cut_corners or 0
    return read_grid(path, legend=legend, diagonal=target.diagonal, wrap=target.wrap, cut_corners=cut_corners)


def _one_scenario(path: Path, target: Target) -> Loaded:
    from rumbo.spaces.grid import read_scenarios

    refuse_others(target, "a file of scenarios", *_OPTIONS[2:])
    scenarios, settings = read_scenarios(path), _settings(target)
    number = settings.pop("scenario", None)
    if number not in range(1, len(scenarios) + 1):
        raise ProblemError(f"{path.name} has {len(scenarios):,} scenarios: pick one, as in --set scenario=1")
    scenario = scenarios[int(number or 0) - 1]
    map_file = scenario.map_beside(path)
    grid = _grid(map_file, target, settings)
    notes = [_note(map_file, grid), f"scenario {number}: the published cost is {scenario.cost}"]
    return Loaded(grid.problem(scenario.start, scenario.goal), notes)


def _note(path: Path, grid: "Grid") -> str:
    note = f"{path.name}: {grid.describe()}"
    return f"{note}; {grid.legend}" if grid.legend else note


def _settings(target: Target) -> dict[str, float]:
    settings = {}
    for setting in target.settings or []:
        symbol, equals, cost = setting.rpartition("=")
        try:
            settings[symbol] = int(cost) if cost.isdigit() else float(cost)
        except ValueError:
            equals = ""
        if not (symbol and equals):
            raise ProblemError(
                f"for a grid, --set takes SYMBOL=COST, with inf for a wall; not {brief(setting)}"
            )
    return settings


def _is_grid(path: Path, target: Target) -> bool:
    """Whether the file is a grid.

    Plain text may also be a list of edges. The options then decide, or else the look of its first lines.
    """
    suffix = format_suffix(path)
    if suffix in _GRIDS.split() or suffix in _GRAPHS.split():
        return suffix in _GRIDS.split()
    text = _opening(path)
    lines = [line.strip() for line in text.splitlines() if line.strip()]
    if re.search(r"^[ \t]*type[ \t]+octile", text, re.IGNORECASE | re.MULTILINE):
        return True
    if lines and all(re.fullmatch(r"[#%█.SG ]*[#%█.][#%█.SG ]*", line[:200]) for line in lines):
        return True
    ends = [end for end in (target.start, target.goal) if end is not None]
    if not all(map(_CELL.fullmatch, ends)) or target.undirected or target.weight or target.unweighted:
        return False
    if target.diagonal is not None or target.wrap or target.cut_corners is not None or target.settings:
        return True
    if ends:  # but nodes may be named like cells
        return re.search(r'["(]\d+, ?\d+[")]|\d,\d+[ \t]+\d+,\d', text) is None
    drawn = sum(re.search(r"[#%█.+|]|^\d+$|^[SG]|[SG]$", line) is not None for line in lines)
    return 2 * drawn > len(lines) and 2 * len(re.findall(r"[^\W\dXxSG]", text)) < len(text) / 2


def _opening(path: Path) -> str:
    try:
        with gzip.open(path) if path.suffix.lower() == ".gz" else path.open("rb") as file:
            return file.read(_SAMPLE).decode("utf-8-sig", "ignore")
    except (OSError, EOFError, zlib.error):
        return ""  # the reader that takes it says what is wrong
