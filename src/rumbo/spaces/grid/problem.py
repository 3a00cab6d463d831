"""A way across a grid, as a Problem."""

from functools import cached_property
from typing import TYPE_CHECKING, Any

from rumbo.core.limits import Limits
from rumbo.core.pickles import pickled_in
from rumbo.engine.engine import INTERPRETED, Engine, can_compile
from rumbo.engine.policy import Account, BuiltIn, account_of
from rumbo.paths.node import Node
from rumbo.paths.problem import Problem
from rumbo.paths.result import Result
from rumbo.paths.search import search
from rumbo.paths.strategies import AStar
from rumbo.paths.strategy import Strategy
from rumbo.spaces.grid.directions import FIRST_DIAGONAL, NAMES, ROOT_TWO, TURN_ROUND, Cell
from rumbo.spaces.grid.jumps import JumpPoints
from rumbo.spaces.grid.query import GridRunner
from rumbo.spaces.grid.steps import StepSpace
from rumbo.spaces.kept_search import search_while_cheap, surely_allowed

if TYPE_CHECKING:
    from rumbo.spaces.grid.grid import Grid

_JUMP_TIME = 4  # the time of expanding a jump point, in ordinary steps


@pickled_in("rumbo.stored")
class GridProblem(Problem):
    """States are (row, column). Each search sees the cells as they are when it begins."""

    is_goal = successors = cost = key = predecessors = show = None
    approximate = False
    drawn_without_trace = True
    strategy_to_draw = "astar"  # the default jumps over cells, and leaves no explored area to see
    heuristic_is_proven = moves_are_listed = True

    def __init__(self, grid: "Grid", start: Any, goal: Any):
        # Problem's own checks would take longer than a short query.
        self.grid = grid
        self._ends = first, last = grid.number(start, "start"), grid.number(goal, "goal")
        if not (grid.cells.open[first] and grid.cells.open[last]):
            self._check_ends()

    def __reduce__(self) -> tuple[Any, ...]:
        return GridProblem, (self.grid, self.start, self.goal)

    @cached_property
    def starts(self) -> list[Cell]:  # type: ignore[override]
        return [self.grid.cells.place(self._ends[0])]

    @cached_property
    def goals(self) -> list[Cell]:  # type: ignore[override]
        return [self.grid.cells.place(self._ends[1])]

    @property
    def goal(self) -> Cell:
        return self.goals[0]

    def space(self, engine: Engine) -> StepSpace:
        self._check_ends()
        return self._space(engine)

    def _space(self, engine: Engine) -> StepSpace:
        return StepSpace(engine, self.grid.cells, *self._ends)

    def _cell(self, given: Any, role: str) -> Cell:
        return self.grid.cells.place(self.grid.open_number(given, role))

    def _check_ends(self) -> None:
        self._cell(self.start, "start")
        for goal in self.goals or ():
            self._cell(goal, "goal")

    def account(self) -> Account:
        return account_of(type(self), BuiltIn)

    def _step_time(self) -> int:
        return _JUMP_TIME if self.grid.cells.can_jump else 1

    def default_strategy(self) -> Strategy:
        return JumpPoints() if self.grid.cells.can_jump else AStar()

    def strategy_for(self, options: Any) -> Strategy:
        """Plain A* if an option is about single steps, which jumping would skip, and otherwise the default."""
        stepwise = (
            options.max_depth is not None or options.children != "given" or options.goal_test != "taken"
        )
        return AStar() if stepwise or options.prune not in (None, "paths") else self.default_strategy()

    def shortcut(self, compile: bool = False, most: int | None = None) -> Result | None:
        cells, idle = self.grid.cells, self.grid.idle
        start, goal = self._ends
        if cells.version and not (cells.open[start] and cells.open[goal]):
            self._check_ends()
        if cells.stale_rows:
            cells.refresh()
        runner = idle.take()
        if runner is None:
            if not compile and (result := search_while_cheap(self, self._step_time())) is not None:
                return result
            if not compile and not can_compile():
                return None
            runner = GridRunner(cells)
        result = runner.answer(self, start, goal, most)
        idle.give_back(runner)
        return result

    def shortcut_within(self, limits: Limits) -> Result | None:
        """Use the kept search only if the grid has one, since compiling it might outlast the limits."""
        return self.shortcut(True, surely_allowed(limits)) if self.grid.idle else None

    def closest(self) -> Node | None:
        """The reachable cell that is nearest to the goal, where the goal cannot be reached."""
        return search(self, AStar()).closest

    def replace(self, **changes: Any) -> Problem:
        start = changes.get("start", self.start)
        if changes.keys() <= {"start"}:
            return GridProblem(self.grid, start, self.goal)
        if changes.keys() <= {"start", "goal"}:
            return GridProblem(self.grid, start, changes["goal"])
        if changes.keys() <= {"start", "goals"} and changes["goals"] is not None:
            return self.grid.problem(start, goals=changes["goals"])
        for name in changes.keys() & {"start", "goal"}:
            changes[name] = self._cell(changes[name], name)
        for name in changes.keys() & {"starts", "goals"}:
            if changes[name] is not None:
                changes[name] = [self._cell(cell, name[:-1]) for cell in changes[name]]
        if changes.keys() & {"edges", "successors"}:  # The grid's heuristic may not fit other moves.
            changes.setdefault("heuristic", None)
        return super().replace(**changes)

    def pictures(self) -> list[str]:
        return ["map", "tree", "graph", "steps"]

    def sketch(self, result: Result) -> list[str]:
        from rumbo.spaces.grid.sketch import sketch

        return sketch(self.grid, result.path or [], result.actions or [])

    # The same problem as ordinary functions of a cell, for `replace` and for tools.

    def edges(self, cell: Cell) -> list[tuple[Cell, Any, str]]:
        return [(other, self._step_cost(other, way), NAMES[way]) for other, way in self._around(cell)]

    def reverse_edges(self, cell: Cell) -> list[tuple[Cell, Any, str]]:
        return [
            (other, self._step_cost(cell, way), NAMES[way ^ TURN_ROUND]) for other, way in self._around(cell)
        ]

    def heuristic(self, cell: Cell) -> Any:
        space = self._plain()
        return space.decode_cost(space.estimate(self.grid.number(cell)))

    def _around(self, cell: Cell) -> list[tuple[Cell, int]]:
        space = self._plain()
        return [(space.decode(other), way) for other, _, way in space.edges(self.grid.number(cell))]

    def _step_cost(self, entered: Cell, way: int) -> Any:
        return self.grid[entered] * (1 if way < FIRST_DIAGONAL else ROOT_TWO)

    def _plain(self) -> StepSpace:
        space = vars(self).get("_kept")
        if space is None or space.version != self.grid.cells.version:
            space = self._kept = self._space(INTERPRETED)
        return space
