"""A grid file as a target of the command line."""

from pathlib import Path
from typing import TYPE_CHECKING

from rumbo.cli.grid_queries import cell_form, problem_between, unit_options
from rumbo.cli.options import Target
from rumbo.cli.targets import TABLE_OPTIONS, UNIT_OPTIONS, Loaded, refuse_others, table_options
from rumbo.core.errors import ProblemError, brief
from rumbo.files.endings import ending_of

if TYPE_CHECKING:
    from rumbo.spaces.grid import Grid

_OPTIONS = (
    "start",
    "goal",
    "diagonal",
    "wrap",
    "cut_corners",
    "hexagonal",
    "settings",
    *UNIT_OPTIONS,
    *TABLE_OPTIONS,
)


def load(path: Path, target: Target) -> Loaded:
    if ending_of(path) == ".scen":
        return _one_scenario(path, target)
    grid = read(path, target)
    missing = [
        f"--{end}"
        for end in ("start", "goal")
        if getattr(target, end) is None and len(getattr(grid, f"{end}s")) != 1
    ]
    if missing:
        marked = f"it marks {len(grid.starts)} S and {len(grid.goals)} G"
        raise ProblemError(f"give {' and '.join(missing)} as {cell_form(grid)}. {note(path, grid)}; {marked}")
    return Loaded(problem_between(grid, target, target.start, target.goal), [note(path, grid)])


def read(path: Path, target: Target) -> "Grid":
    refuse_others(target, "a grid", *_OPTIONS)
    return _grid(path, target, _settings(target))


def _grid(path: Path, target: Target, legend: dict[str, float]) -> "Grid":
    from rumbo.spaces.grid import read_grid

    cut_corners = target.cut_corners or 0
    return read_grid(
        path,
        legend=legend,
        diagonal=target.diagonal,
        wrap=target.wrap,
        cut_corners=cut_corners,
        hexagonal=target.hexagonal,
        **table_options(target),
    )


def _one_scenario(path: Path, target: Target) -> Loaded:
    from rumbo.spaces.grid import read_scenarios

    refuse_others(target, "a file of scenarios", *_OPTIONS[2:])
    scenarios, settings = read_scenarios(path, encoding=target.encoding), _settings(target)
    number = settings.pop("scenario", None)
    if number not in range(1, len(scenarios) + 1):
        raise ProblemError(f"{path.name} has {len(scenarios):,} scenarios: pick one, as in --set scenario=1")
    scenario = scenarios[int(number or 0) - 1]
    map_file = scenario.map_beside(path)
    grid = _grid(map_file, target, settings)
    notes = [note(map_file, grid), f"scenario {number}: the published cost is {scenario.cost}"]
    return Loaded(grid.problem(scenario.start, scenario.goal, **unit_options(target)), notes)


def note(path: Path, grid: "Grid") -> str:
    """How the file was read."""
    words = f"{path.name}: {grid.describe()}"
    return f"{words}; {grid.legend}" if grid.legend else words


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
