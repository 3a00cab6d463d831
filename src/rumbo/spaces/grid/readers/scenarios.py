"""The .scen format of the Moving AI benchmarks."""

import math
import os
from dataclasses import dataclass
from pathlib import Path, PureWindowsPath

from rumbo.core.errors import FormatError, brief
from rumbo.files.text import FilePath, read_text
from rumbo.spaces.grid.directions import Cell

MAX_BYTES = 1 << 27
_FIELDS = "bucket, map, width, height, start x, start y, goal x, goal y, length"


@dataclass(frozen=True, slots=True)
class Scenario:
    """A query with its published answer. The file's (x, y) have become (row, column)."""

    start: Cell
    goal: Cell
    cost: float
    bucket: int
    map: str
    """The map's file, as the scenario names it."""
    shape: Cell

    def map_beside(self, scenario_file: FilePath) -> Path:
        """The map's file, in the folder that has the scenarios."""
        folder, name = Path(scenario_file).parent, PureWindowsPath(self.map).name
        for candidate in (folder / name, folder / f"{name}.gz"):
            if os.path.isfile(candidate):  # which, unlike Path, takes any name
                return candidate
        raise FormatError(f"its map {brief(name)} is not in the same folder", scenario_file)


def read_scenarios(path: FilePath, *, encoding: str | None = None) -> list[Scenario]:
    """The queries of a Moving AI .scen file, in its order."""
    scenarios: list[Scenario] = []
    content = read_text(path, MAX_BYTES, encoding=encoding)
    if not content.strip():
        raise FormatError("the file is empty", path)
    for line, text in enumerate(content.split("\n"), 1):
        words = text.split()
        if words and (scenarios or words[0].lower() != "version"):
            scenarios.append(parse_scenario(words, path, line))
    return scenarios


def parse_scenario(words: list[str], path: FilePath, line: int) -> Scenario:
    try:
        bucket, first, *more, width, height, x, y, goal_x, goal_y, length = words
        start, goal, shape = (int(y), int(x)), (int(goal_y), int(goal_x)), (int(height), int(width))
        scenario = Scenario(start, goal, float(length), int(bucket), " ".join([first, *more]), shape)
    except ValueError:
        raise FormatError(f"a scenario is {_FIELDS}; not {brief(' '.join(words))}", path, line) from None
    if not 0 <= scenario.cost < math.inf:
        raise FormatError(f"the length must be 0 or more, not {length}", path, line)
    for row, column in (start, goal):
        if not (0 <= row < shape[0] and 0 <= column < shape[1]):
            raise FormatError(f"x {column}, y {row} is off a map {width} wide and {height} high", path, line)
    return scenario
