"""`Grid` and `read_grid`."""

from collections.abc import Iterable, Mapping, Sequence
from copy import deepcopy
from operator import index
from typing import Any

from rumbo.core.errors import ProblemError, brief
from rumbo.core.numbers import plain_number
from rumbo.core.pickles import pickled_in
from rumbo.engine.engine import can_compile
from rumbo.engine.kept import Idle
from rumbo.files.text import FilePath
from rumbo.paths.problem import Problem
from rumbo.spaces.grid.cells import Cells
from rumbo.spaces.grid.directions import Cell
from rumbo.spaces.grid.limits import cost_fault
from rumbo.spaces.grid.nearest import NearestProblem
from rumbo.spaces.grid.problem import GridProblem
from rumbo.spaces.grid.query import GridRunner
from rumbo.spaces.grid.terrain import Terrain


@pickled_in("rumbo.spaces")
class Grid:
    """A rectangle of cells, each named (row, column) from (0, 0) at the top left.

    A step costs the cell that it enters times its length, 1 or √2. The grid keeps its own copy of the cells:
    change them with `grid[row, column] = cost`, where inf is a wall.

    Args:
        walls: rows of numbers, in which anything but 0 or False is a wall. The other cells cost 1.
        costs: rows of costs, 0 or more, in which inf is a wall.
        diagonal: whether a cell has 8 neighbours, and not 4.
        wrap: whether opposite edges join.
        cut_corners: how many walls a diagonal step may brush: 0, 1 or 2.

    >>> from rumbo import search
    >>> grid = Grid(walls=[[0, 1, 0], [0, 0, 0]])
    >>> search(grid.problem((0, 0), (0, 2))).actions
    ['down', 'right', 'right', 'up']
    """

    def __init__(
        self,
        *,
        walls: Any = None,
        costs: Any = None,
        diagonal: bool = False,
        wrap: bool = False,
        cut_corners: int = 0,
    ):
        from rumbo.spaces.grid.arrays import from_costs, from_walls

        if (walls is None) == (costs is None):
            raise ProblemError("give either walls=array, or costs=array with inf for walls")
        self._adopt(from_walls(walls) if costs is None else from_costs(costs), diagonal, wrap, cut_corners)

    @classmethod
    def from_text(
        cls,
        text: str | Sequence[str],
        *,
        legend: Mapping[str, float] | None = None,
        diagonal: bool | None = None,
        wrap: bool = False,
        cut_corners: int = 0,
    ) -> "Grid":
        """As `read_grid`, from the text itself or a list of its rows."""
        from rumbo.spaces.grid.readers import parse_text

        terrain = parse_text(text if isinstance(text, str) else "\n".join(text), None, legend)
        return cls.__new__(cls)._adopt(terrain, diagonal, wrap, cut_corners)

    def _adopt(self, terrain: Terrain, diagonal: bool | None, wrap: bool, cut_corners: int) -> "Grid":
        diagonal = terrain.diagonal if diagonal is None else diagonal
        for name, flag in (("diagonal", diagonal), ("wrap", wrap)):
            if flag not in (False, True):
                raise ProblemError(f"{name} is True or False, not {brief(flag)}")
        if cut_corners not in (0, 1, 2):
            raise ProblemError(
                f"cut_corners is the 0, 1 or 2 walls that a diagonal step may brush, not {brief(cut_corners)}"
            )
        if cut_corners and not diagonal:
            raise ProblemError("only a diagonal step can cut a corner: allow diagonal steps too")
        rules = bool(diagonal), bool(wrap), int(cut_corners)
        self.cells = Cells(terrain.shape, terrain.open, terrain.costs, terrain.whole, *rules)
        self.starts, self.goals = terrain.starts, terrain.goals
        """The cells that a maze marks."""
        self.legend = terrain.legend
        self.idle: Idle[GridRunner] = Idle()
        """Compiled searches that no thread is using."""
        return self

    def problem(
        self, start: Any = None, goal: Any = None, *, goals: Iterable[Any] | None = None
    ) -> Problem[Cell]:
        """The way from one (row, column) to another, or to the nearest of `goals`.

        Each end defaults to the cell that a maze marks. `distances` needs no goal.
        """
        if start is None:
            start = _marked(self.starts, "start")
        if goals is not None:
            if goal is not None:
                raise ProblemError("give goal or goals=, but not both")
            return NearestProblem(self, start, goals)
        if goal is None and not self.goals:
            return NearestProblem(self, start, None)
        return GridProblem(self, start, _marked(self.goals, "goal") if goal is None else goal)

    def prepare(self) -> "Grid":
        """Build the tables and load the compiled code now, so that the first query is quick too."""
        number = self.cells.first_open()
        if number is not None and can_compile():
            cell = self.cells.place(number)
            GridProblem(self, cell, cell).shortcut(compile=True)
        return self

    # The cells

    @property
    def shape(self) -> Cell:
        """(rows, columns)."""
        return self.cells.rows, self.cells.columns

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
            self.number(cell)
        except ProblemError:
            return False
        return True

    def __getitem__(self, cell: Any) -> float:
        return self.cells.cost(self.number(cell))

    def __setitem__(self, where: Any, cost: Any) -> None:
        """`where` is a cell, or a rectangle such as `[2:5, :]`."""
        if type(cost).__name__ == "bool":
            raise ProblemError(f"a cell takes a cost, not {cost}: give math.inf for a wall, or 1 to open it")
        cost = plain_number(cost, lambda: f"the cost of {brief(where)}")
        if fault := cost_fault(cost):
            raise ProblemError(f"the cost of {brief(where)}: {fault}")
        parts = where if isinstance(where, tuple | list) and len(where) == 2 else ()
        if any(isinstance(part, slice) for part in parts):
            self.number([0 if isinstance(part, slice) else part for part in parts])
        else:
            parts = self.cells.place(self.number(where))
        rows, columns = (
            range(size)[part] if isinstance(part, slice) else range(part, part + 1)
            for part, size in zip(parts, self.shape, strict=True)
        )
        if (rows.step, columns.step) != (1, 1):
            raise ProblemError("a rectangle of cells takes slices without a step")
        traits = self.cells.traits
        self.cells.fill(rows, columns, cost if isinstance(cost, int) else float(cost))
        if self.cells.traits != traits:
            self.idle = Idle()

    def number(self, cell: Any, role: str = "cell") -> int:
        """The cell as the searches know it."""
        try:
            row, column = cell
            row, column = index(row), index(column)
        except (TypeError, ValueError):
            raise ProblemError(
                f"the {role} must be (row, column) in whole numbers, not {brief(cell)}"
            ) from None
        cells = self.cells
        if 0 <= row < cells.rows and 0 <= column < cells.columns:
            return (row + 1) * cells.stride + column + 1
        swapped = 0 <= column < cells.rows and 0 <= row < cells.columns
        hint = "; a cell is (row, column), not (x, y)" if swapped else ""
        raise ProblemError(
            f"the {role} {row, column} is off the map, which has rows 0 to {cells.rows - 1} and columns 0 to "
            f"{cells.columns - 1}{hint}"
        )

    def open_number(self, cell: Any, role: str) -> int:
        number = self.number(cell, role)
        if self.cells.open[number]:
            return number
        raise ProblemError(f"the {role} {self.cells.place(number)} is on a wall; a cell is (row, column)")

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "idle"}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, idle=Idle())

    def __copy__(self) -> "Grid":
        return deepcopy(self)

    def __repr__(self) -> str:
        return f"Grid({self.describe()})"

    def describe(self) -> str:
        """The size and the rules, in words."""
        corners = ("no corner cutting", "cutting past one wall", "cutting between walls")[self.cut_corners]
        rules = f"8 neighbours, {corners}" if self.diagonal else "4 neighbours"
        if self.wrap:
            rules += ", wrapping"
        return f"{self.cells.rows:,} rows × {self.cells.columns:,} columns, {rules}"


def read_grid(
    path: FilePath,
    *,
    legend: Mapping[str, float] | None = None,
    diagonal: bool | None = None,
    wrap: bool = False,
    cut_corners: int = 0,
) -> Grid:
    """Read a Moving AI map, a maze in text, a table of digits or numbers, a picture or a .npy file.

    `legend` gives the cost of a symbol, as in `{"~": 5, "x": math.inf}`. Only Moving AI maps are diagonal
    unless you say so. The other options are those of `Grid`.
    """
    from rumbo.spaces.grid.readers import read_terrain

    return Grid.__new__(Grid)._adopt(read_terrain(path, legend), diagonal, wrap, cut_corners)


def _marked(cells: list[Cell], role: str) -> Cell:
    if len(cells) == 1:
        return cells[0]
    if not cells:
        raise ProblemError(f"give the {role} as (row, column): the grid marks none")
    raise ProblemError(f"the grid marks {len(cells)} {role}s, {brief(cells)}: say which is meant")
