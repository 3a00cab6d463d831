"""`Grid` and `read_grid`."""

import math
from collections.abc import Collection, Hashable, Iterable, Mapping, Sequence
from copy import deepcopy
from numbers import Integral
from typing import TYPE_CHECKING, Any

from rumbo.core.errors import ProblemError, brief
from rumbo.core.numbers import plain_number
from rumbo.core.pickles import pickled_in
from rumbo.engine.engine import can_compile
from rumbo.engine.kept import Idle
from rumbo.files.text import FilePath
from rumbo.paths.problem import Problem
from rumbo.spaces.grid.cells import Cells
from rumbo.spaces.grid.directions import Cell
from rumbo.spaces.grid.floor import Floor
from rumbo.spaces.grid.limits import cost_fault
from rumbo.spaces.grid.neighbourhoods import check_rules
from rumbo.spaces.grid.problem import GridProblem, NearestProblem, goal_numbers
from rumbo.spaces.grid.searches.query import GridRunner
from rumbo.spaces.grid.searches.steps import Trip
from rumbo.spaces.grid.terrain import Terrain
from rumbo.spaces.grid.unit import PLAIN, Unit, checked_unit

if TYPE_CHECKING:
    from rumbo.spaces.grid.field import Field

_MOST_UNITS = 16  # kinds of unit whose tables and searches are kept
_DERIVED = ("idle", "floor", "_other_idle", "_other_floors")


@pickled_in("rumbo.spaces")
class Grid:
    """A rectangle of cells, each named (row, column) from (0, 0) at the top left; or a volume of such layers.

    A step costs the cell that it enters times its length: 1, √2, or through a cube √3. The grid keeps its own
    copy of the cells: change them with `grid[row, column] = cost`, where inf is a wall.

    Args:
        walls: rows of numbers, in which anything but 0 or False is a wall. The other cells cost 1. With three
            dimensions, a cell is (layer, row, column).
        costs: the same, of costs from 0 up, in which inf is a wall.
        diagonal: whether a cell has 8 neighbours, and not 4; in a volume 26, and not 6.
        wrap: whether opposite edges join.
        cut_corners: how many walls a diagonal step may brush: 0, 1 or 2; in a volume, up to 6.
        hexagonal: the cells are hexagons. "odd-r" and "even-r" shift those rows half a cell to the right, and
            "odd-q" and "even-q" shift those columns half a cell down.

    >>> from rumbo import search
    >>> grid = Grid(walls=[[0, 1, 0], [0, 0, 0]])
    >>> search(grid.problem((0, 0), (0, 2))).actions
    ['down', 'right', 'right', 'up']
    """

    _water: "Grid | None" = None
    _read_once_when_compiled = ("walls", "costs")
    _read_once_when_compiled = ("walls", "costs")

    def __init__(
        self,
        *,
        walls: Any = None,
        costs: Any = None,
        diagonal: bool = False,
        wrap: bool = False,
        cut_corners: int = 0,
        hexagonal: str | None = None,
    ):
        from rumbo.spaces.grid.arrays import from_costs, from_walls

        if (walls is None) == (costs is None):
            raise ProblemError("give either walls=array, or costs=array with inf for walls")
        terrain = from_walls(walls) if costs is None else from_costs(costs)
        self._adopt(terrain, diagonal, wrap, cut_corners, hexagonal)

    @classmethod
    def from_text(
        cls,
        text: str | Sequence[str],
        *,
        legend: Mapping[str, float] | None = None,
        diagonal: bool | None = None,
        wrap: bool = False,
        cut_corners: int = 0,
        hexagonal: str | None = None,
    ) -> "Grid":
        """As `read_grid`, from the text itself or a list of its rows."""
        from rumbo.spaces.grid.readers import parse_text

        terrain = parse_text(text if isinstance(text, str) else "\n".join(text), None, legend)
        return cls.__new__(cls)._adopt(terrain, diagonal, wrap, cut_corners, hexagonal)

    def _adopt(
        self,
        terrain: Terrain,
        diagonal: bool | None,
        wrap: bool,
        cut_corners: int,
        hexagonal: str | None = None,
    ) -> "Grid":
        if diagonal is None:
            diagonal = terrain.diagonal and hexagonal is None
        check_rules(terrain.shape, diagonal, wrap, cut_corners, hexagonal)
        rules = bool(diagonal), bool(wrap), int(cut_corners), hexagonal
        self.cells = Cells(terrain.shape, terrain.open, terrain.costs, terrain.whole, *rules)
        self.starts, self.goals = terrain.starts, terrain.goals
        """The cells that a maze marks."""
        self.legend = terrain.legend
        if terrain.water is not None:
            self._water = Grid.__new__(Grid)._adopt(terrain.water, diagonal, wrap, cut_corners, hexagonal)
        self._begin_tables()
        return self

    def _begin_tables(self) -> None:
        self.floor = Floor(self.cells)
        self._other_floors: dict[tuple[int, bool], Floor] = {}
        self._drop_searches()

    def _drop_searches(self) -> None:
        self.idle: Idle[GridRunner] = Idle()
        """Compiled searches that no thread is using, for a plain unit and one goal."""
        self._other_idle: dict[Hashable, Idle[GridRunner]] = {}

    def problem(
        self,
        start: Any = None,
        goal: Any = None,
        *,
        goals: Iterable[Any] | None = None,
        size: int = 1,
        turn_cost: float = 0,
        any_angle: bool = False,
        nearest: bool = False,
    ) -> Problem[Cell]:
        """The way from one cell to another, or to the nearest of `goals`.

        Each end defaults to the cell that a maze marks. `distances` needs no goal.

        Args:
            size: the unit covers so many cells along each axis, and is named by its top left one.
            turn_cost: what each change of heading costs. The first step is no change.
            any_angle: go by straight lines between the centres of cells that see each other. The path lists
                its corners.
            nearest: if no goal can be reached, as when it is on a wall, go to the nearest cell that can.
        """
        unit = PLAIN
        if size != 1 or turn_cost != 0 or any_angle is not False:
            unit = checked_unit(self.cells, size, turn_cost, any_angle)
        if start is None:
            start = self._marked(self.starts, "start")
        if self._water is not None and start in self and (self[start], self._water[start]) == (math.inf, 1):
            if goal is not None and not nearest and self._water[goal] == math.inf:
                raise ProblemError(
                    f"the start {start} is on water and the goal {goal} is not: no unit goes on both"
                )
            return self._water.problem(
                start, goal, goals=goals, size=size, turn_cost=turn_cost, any_angle=any_angle, nearest=nearest
            )
        if goals is not None:
            if goal is not None:
                raise ProblemError("give goal or goals=, but not both")
        elif goal is None and (self.goals or nearest):
            goal = self._marked(self.goals, "goal")
        if nearest is not False:
            if nearest not in (False, True):
                raise ProblemError(f"nearest is True or False, not {brief(nearest)}")
            if nearest:
                from rumbo.spaces.grid.approach import ApproachProblem

                return ApproachProblem(self, start, [goal] if goals is None else goals, unit)
        return (
            NearestProblem(self, start, goals, unit) if goal is None else GridProblem(self, start, goal, unit)
        )

    def _marked(self, cells: list[Cell], role: str) -> Cell:
        if len(cells) == 1:
            return cells[0]
        if not cells:
            raise ProblemError(f"give the {role} as {self.cells.form}: the grid marks none")
        raise ProblemError(f"the grid marks {len(cells)} {role}s, {brief(cells)}: say which is meant")

    def field(
        self, goals: Iterable[Any] | None = None, *, size: int = 1, compile: bool | None = None
    ) -> "Field":
        """The cost and the next step from every cell to the nearest of the goals, from one search.

        `goals` is a list of cells, or one cell. It defaults to those that a maze marks. `size` is as in
        `problem`, and `compile` as in `search`.
        """
        from rumbo.spaces.grid.field import Field

        if goals is None:
            goals = self.goals or [self._marked([], "goal")]
        elif isinstance(goals, Collection) and isinstance(next(iter(goals), None), Integral):
            goals = [goals]
        unit = checked_unit(self.cells, size)
        floor, numbers = self.floor_of(unit), goal_numbers(self, goals)
        for number in numbers:
            floor.require_room(number, "field's goal")
        return Field(Trip(floor, unit, [], numbers), compile)

    def prepare(
        self, *, size: int = 1, turn_cost: float = 0, any_angle: bool = False, several_goals: bool = False
    ) -> "Grid":
        """Build the tables and load the compiled code now, so that the first query of this kind is quick too."""
        unit = checked_unit(self.cells, size, turn_cost, any_angle)
        cell = self.floor_of(unit).first_open()
        if cell is not None and can_compile():
            if several_goals:
                NearestProblem(self, cell, [cell], unit).shortcut(compile=True)
            else:
                GridProblem(self, cell, cell, unit).shortcut(compile=True)
        return self

    # What is kept for each kind of unit

    def floor_of(self, unit: Unit) -> Floor:
        """The unit's tables, brought up to date."""
        floor = self.floor
        if unit.size > 1 or unit.any_angle:
            key = unit.size, unit.any_angle
            if key not in self._other_floors and len(self._other_floors) >= _MOST_UNITS:
                self._other_floors, self._other_idle = {}, {}
            floors = self._other_floors
            floor = floors.get(key) or floors.setdefault(key, Floor(self.cells, *key))
        if floor.stale_rows:
            floor.refresh()
        return floor

    def idle_of(self, unit: Unit, several_goals: bool) -> Idle[GridRunner]:
        key = unit.key, several_goals
        idle = self._other_idle.get(key)
        if idle is None:
            if len(self._other_idle) >= 2 * _MOST_UNITS:
                self._other_idle = {}
            idle = self._other_idle[key] = Idle()
        return idle

    # The cells

    @property
    def shape(self) -> Cell:
        """(rows, columns), or (layers, rows, columns)."""
        return self.cells.shape

    @property
    def diagonal(self) -> bool:
        return self.cells.diagonal

    @property
    def wrap(self) -> bool:
        return self.cells.wrap

    @property
    def cut_corners(self) -> int:
        return self.cells.cut_corners

    @property
    def hexagonal(self) -> str | None:
        return self.cells.hexagonal

    @property
    def walls(self) -> Any:
        """A read-only NumPy array, True for each wall as it is now."""
        from rumbo.spaces.grid.arrays import walls_of

        return walls_of(self.cells)

    @property
    def costs(self) -> Any:
        """A read-only NumPy array of the costs as they are now, with inf for walls."""
        from rumbo.spaces.grid.arrays import costs_of

        return costs_of(self.cells)

    def __contains__(self, cell: Any) -> bool:
        """Whether it is on the map, as a wall or not."""
        try:
            return self.cells.find(cell) >= 0
        except (TypeError, ValueError):
            return False

    def __getitem__(self, cell: Any) -> float:
        return self.cells.cost(self.cells.checked_number(cell))

    def __setitem__(self, where: Any, cost: Any) -> None:
        """`where` is a cell, or a rectangle such as `[2:5, :]`."""
        if type(cost).__name__ == "bool":
            raise ProblemError(f"a cell takes a cost, not {cost}: give math.inf for a wall, or 1 to open it")
        cost = plain_number(cost, lambda: f"the cost of {brief(where)}")
        if fault := cost_fault(cost):
            raise ProblemError(f"the cost of {brief(where)}: {fault}")
        box = self._box(where)
        if not all(box):
            return
        traits = self.cells.traits
        self.cells.fill(box, cost if isinstance(cost, int) else float(cost))
        for floor in (self.floor, *self._other_floors.values()):
            floor.note_change(box)
        if self.cells.traits != traits:
            self._drop_searches()

    def _box(self, where: Any) -> list[range]:
        parts = where if isinstance(where, tuple | list) and len(where) == len(self.shape) else ()
        if slice not in map(type, parts):
            return [range(at, at + 1) for at in self.cells.place(self.cells.checked_number(where))]
        self.number([0 if isinstance(part, slice) else part for part in parts])
        box = [
            range(size)[part] if isinstance(part, slice) else range(part, part + 1)
            for part, size in zip(parts, self.shape, strict=True)
        ]
        if any(span.step != 1 for span in box):
            raise ProblemError("a rectangle of cells takes slices without a step")
        return box

    def number(self, cell: Any, role: str = "cell") -> int:
        """The cell as the searches know it."""
        return self.cells.checked_number(cell, role)

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name not in _DERIVED}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self._begin_tables()

    def __copy__(self) -> "Grid":
        return deepcopy(self)

    def __repr__(self) -> str:
        return f"Grid({self.describe()})"

    def describe(self) -> str:
        """The size and the rules, in words."""
        if self.cells.is_volume and self.cut_corners > 1:
            corners = f"cutting past up to {self.cut_corners} walls"
        else:
            corners = ("no corner cutting", "cutting past one wall", "cutting between walls")[
                self.cut_corners
            ]
        rules = f"{self.cells.neighbourhood.count} neighbours"
        if self.hexagonal:
            rules = f"hexagons ({self.hexagonal}), {rules}"
        if self.diagonal:
            rules += f", {corners}"
        if self.wrap:
            rules += ", wrapping"
        layers = f"{self.cells.layers:,} layers × " if self.cells.is_volume else ""
        return f"{layers}{self.cells.rows:,} rows × {self.cells.columns:,} columns, {rules}"


def read_grid(
    path: FilePath,
    *,
    legend: Mapping[str, float] | None = None,
    diagonal: bool | None = None,
    wrap: bool = False,
    cut_corners: int = 0,
    hexagonal: str | None = None,
    layout: str | None = None,
    header: bool | None = None,
    sheet: str | int | None = None,
    encoding: str | None = None,
) -> Grid:
    """Read a Moving AI map, a maze in text, a table of digits or numbers, a picture, a raster or a .npy file.

    `legend` gives the cost of a symbol, as in `{"~": 5, "x": math.inf}`. Only Moving AI maps are diagonal
    unless you say so. `layout` says whether a picture holds "costs" or is a "picture" with dark walls. `header`,
    `sheet` and `encoding` are as in `read_graph`. The other options are those of `Grid`.
    """
    from rumbo.spaces.grid.readers import read_terrain

    terrain = read_terrain(path, legend, layout, header, sheet, encoding)
    return Grid.__new__(Grid)._adopt(terrain, diagonal, wrap, cut_corners, hexagonal)
