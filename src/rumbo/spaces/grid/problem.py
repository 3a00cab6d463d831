"""A way across a grid, as a Problem."""

from collections.abc import Iterable
from functools import cached_property
from typing import TYPE_CHECKING, Any

from rumbo.core.errors import ProblemError, brief
from rumbo.core.limits import Limits
from rumbo.core.pickles import pickled_in
from rumbo.engine.engine import INTERPRETED, Engine, can_compile, compiled_engine
from rumbo.engine.kept import Idle
from rumbo.engine.policy import Account, AtOnce, BuiltIn, account_of
from rumbo.paths.node import Node
from rumbo.paths.problem import Problem
from rumbo.paths.result import Result
from rumbo.paths.search import Search
from rumbo.paths.strategies import AStar
from rumbo.paths.strategy import Strategy
from rumbo.spaces.grid.directions import Cell
from rumbo.spaces.grid.floor import Floor
from rumbo.spaces.grid.searches.goals import MOST_ESTIMATED
from rumbo.spaces.grid.searches.jumps import JumpPoints, JumpSpace
from rumbo.spaces.grid.searches.query import GridRunner
from rumbo.spaces.grid.searches.steps import StepSpace, Trip
from rumbo.spaces.grid.unit import PLAIN, Unit, check_lines
from rumbo.spaces.kept_search import search_while_cheap, surely_allowed

if TYPE_CHECKING:
    from rumbo.spaces.grid.grid import Grid

# The time of expanding a node, in ordinary steps.
_JUMP_TIME, _LINE_TIME = 4, 12
_FEW_CELLS = 1000
_MOST_KEPT_HEADINGS = 1 << 27  # A kept search takes address space for each heading of each cell.


@pickled_in("rumbo.stored")
class GridProblem(Problem):
    """States are cells. Each search sees the cells as they are when it begins."""

    is_goal = successors = cost = key = predecessors = show = None
    approximate = False
    drawn_without_trace = True
    strategy_to_draw: str | None = "astar"  # the default jumps over cells, and leaves no explored area to see
    heuristic_is_proven = moves_are_listed = True
    unit = PLAIN
    _plain_at = -1
    """For a plain unit with one goal, the version of the cells at which both ends were open."""
    _ends: tuple[int, Any]
    """The numbers of the start and the goal. Several goals are a list."""

    def __init__(self, grid: "Grid", start: Any, goal: Any, unit: Unit = PLAIN):
        # Problem's own checks would take longer than a short query.
        self.grid, cells = grid, grid.cells
        self._ends = first, last = cells.checked_number(start, "start"), cells.checked_number(goal, "goal")
        if unit is not PLAIN or not (cells.open[first] and cells.open[last]):
            self._take(unit)
            self._check_ends()
        else:
            self._plain_at = cells.version

    def _take(self, unit: Unit) -> None:
        self.unit = unit
        if unit.any_angle:
            self.strategy_to_draw = None
        if unit.turn_cost:  # A cell alone does not say which moves led to it, or at what cost.
            self.reverse_edges = None  # type: ignore[assignment, method-assign]

    def __reduce__(self) -> tuple[Any, ...]:
        return GridProblem, (self.grid, self.start, self.goal, self.unit)

    @cached_property
    def starts(self) -> list[Cell]:  # type: ignore[override]
        return [self.grid.cells.place(self._ends[0])]

    @cached_property
    def goals(self) -> list[Cell]:  # type: ignore[override]
        return [self.grid.cells.place(self._ends[1])]

    @property
    def goal(self) -> Cell:
        return self.goals[0]

    def _check_ends(self) -> Floor:
        """Raise ProblemError if the cells, as they are now, rule this problem out. Gives the unit's floor."""
        if self.unit.any_angle:
            check_lines(self.grid.cells)
        floor, (start, goals) = self.grid.floor_of(self.unit), self._ends
        floor.require_room(start, "start")
        for goal in goals if isinstance(goals, list) else [goals]:
            floor.require_room(goal, "goal")
        return floor

    def _trip(self, floor: Floor) -> Trip:
        return Trip(floor, self.unit, [self._ends[0]], self._ends[1])

    def space(self, engine: Engine) -> StepSpace:
        return _space_class(self.unit)(engine, self._trip(self._check_ends()))

    def account(self) -> Account:
        if self.unit.any_angle and self.grid.cells.open_count > _FEW_CELLS:
            return AtOnce()  # A single node may try a line to every cell, and cannot be broken off.
        return account_of(type(self), BuiltIn)

    def default_strategy(self) -> Strategy:
        if self.unit.any_angle:
            from rumbo.spaces.grid.searches.theta_star import ThetaStar

            return ThetaStar()
        return JumpPoints() if self._jumps() else AStar()

    def _jumps(self) -> bool:
        return self.grid.floor.can_jump and not self.unit.turn_cost

    def strategy_for(self, options: Any) -> Strategy:
        """Plain A* if an option is about single steps, which jumping would skip, and otherwise the default."""
        stepwise = (
            options.max_depth is not None or options.children != "given" or options.goal_test != "taken"
        )
        return AStar() if stepwise or options.prune not in (None, "paths") else self.default_strategy()

    # The kept search

    def _idle(self) -> Idle[GridRunner]:
        """The kept searches that could answer this problem. Its ends are checked, and its tables are fresh."""
        self._check_ends()
        return self.grid.idle if self.unit is PLAIN else self.grid.idle_of(self.unit, False)

    def shortcut(self, compile: bool = False, most: int | None = None) -> Result | None:
        grid = self.grid
        if self._plain_at == grid.cells.version:
            if grid.floor.stale_rows:
                grid.floor.refresh()
            idle = grid.idle
        else:
            idle = self._idle()
        runner = idle.take()
        if runner is None:
            if not compile and (result := search_while_cheap(self, self._step_time())) is not None:
                return result
            if not (compile or can_compile()) or not self._can_keep():
                return None
            runner = self._runner()
        start, goal = self._ends
        result = runner.answer(self, start, goal, most)
        idle.give_back(runner)
        return result

    def shortcut_within(self, limits: Limits) -> Result | None:
        """Use the kept search only if the grid has one, since compiling it might outlast the limits."""
        if not self._idle():
            return None
        # A line may cross the whole map, so nothing is sure of the time that its nodes take.
        if self.unit.any_angle and limits.max_seconds is not None:
            return None
        return self.shortcut(True, surely_allowed(limits) // (1 + self.grid.cells.neighbourhood.count // 9))

    def _step_time(self) -> int:
        if self.unit.any_angle:
            return _LINE_TIME
        return _JUMP_TIME if self._jumps() else max(1, self.grid.cells.neighbourhood.count // 6)

    def _can_keep(self) -> bool:
        cells = self.grid.cells
        return not self.unit.turn_cost or len(cells.open) * cells.neighbourhood.count <= _MOST_KEPT_HEADINGS

    def _runner(self) -> GridRunner:
        engine, trip = compiled_engine(), self._trip(self.grid.floor_of(self.unit))
        trip.kept = True
        if self.unit.any_angle:
            from rumbo.spaces.grid.searches.theta_star import ThetaRunner, ThetaSpace

            return ThetaRunner(ThetaSpace(engine, trip), self.default_strategy())
        space_class = JumpSpace if self._jumps() else _space_class(self.unit)
        return GridRunner(space_class(engine, trip), self.default_strategy())

    def closest(self) -> Node | None:
        """The reachable cell that is nearest to the goal, where the goal cannot be reached."""
        return Search(self, None if self.unit.any_angle else AStar()).run().closest

    def replace(self, **changes: Any) -> Problem:
        start = changes.get("start", self.start)
        if changes.keys() <= {"start"}:
            return self._from(start)
        if changes.keys() <= {"start", "goal"}:
            return self._between(start, changes["goal"], None)
        if changes.keys() <= {"start", "goals"} and changes["goals"] is not None:
            return self._between(start, None, changes["goals"])
        for name in changes.keys() & {"start", "goal"}:
            changes[name] = self._cell(changes[name], name)
        for name in changes.keys() & {"starts", "goals"}:
            if changes[name] is not None:
                changes[name] = [self._cell(cell, name[:-1]) for cell in changes[name]]
        if changes.keys() & {"edges", "successors"}:  # The grid's heuristic may not fit other moves.
            changes.setdefault("heuristic", None)
        problem = super().replace(**changes)
        if self.unit.turn_cost and "key" not in changes:
            from rumbo.spaces.grid.searches.turns import with_headings

            return with_headings(problem)
        return problem

    def _from(self, start: Any) -> Problem:
        return GridProblem(self.grid, start, self.goal, self.unit)

    def _between(self, start: Any, goal: Any, goals: Any) -> Problem:
        if goals is None:
            return GridProblem(self.grid, start, goal, self.unit)
        return NearestProblem(self.grid, start, goals, self.unit)

    def _cell(self, given: Any, role: str) -> Cell:
        number = self.grid.cells.checked_number(given, role)
        self.grid.floor_of(self.unit).require_room(number, role)
        return self.grid.cells.place(number)

    def pictures(self) -> list[str]:
        return ["map", "tree", "graph", "steps"]

    def sketch(self, result: Result) -> list[str]:
        from rumbo.spaces.grid.sketch import sketch

        return sketch(self.grid.cells, self.unit, result.path or [], result.actions or [])

    # The same problem as ordinary functions of a cell, for `replace` and for tools.

    def edges(self, cell: Cell) -> list[tuple[Cell, Any, Any]]:
        return self._plain()[0].told_edges(cell, self.grid.number(cell))

    def reverse_edges(self, cell: Cell) -> list[tuple[Cell, Any, Any]]:
        return self._plain()[1].told_edges(cell, self.grid.number(cell))

    def heuristic(self, cell: Cell) -> Any:
        space = self._plain()[0]
        return space.decode_cost(space.estimate(space.state_at(self.grid.number(cell))))

    def _plain(self) -> tuple[StepSpace, StepSpace]:
        """Spaces that go forwards and backwards, with the true length of each step."""
        spaces = vars(self).get("_kept")
        if spaces is None or spaces[0].version != self.grid.cells.version:
            trip = self._trip(self.grid.floor_of(self.unit))
            trip.exact = True
            space = _space_class(self.unit)(INTERPRETED, trip)
            spaces = self._kept = space, space.backwards()
        return spaces


@pickled_in("rumbo.stored")
class NearestProblem(GridProblem):
    """The way to the nearest of several goals. With `goals` None it has a start alone, as `distances` needs."""

    def __init__(self, grid: "Grid", start: Any, goals: Iterable[Any] | None, unit: Unit = PLAIN):
        self.grid, self._has_goals = grid, goals is not None
        self._take(unit)
        self._ends = grid.number(start, "start"), [] if goals is None else goal_numbers(grid, goals)
        self._check_ends()
        self._checked_at = grid.cells.version
        if not 0 < len(self._ends[1]) <= MOST_ESTIMATED:
            self.heuristic: Any = None

    def __reduce__(self) -> tuple[Any, ...]:
        return NearestProblem, (self.grid, self.start, self.goals, self.unit)

    @cached_property
    def goals(self) -> list[Cell] | None:  # type: ignore[override]
        return list(map(self.grid.cells.place, self._ends[1])) if self._has_goals else None

    def _idle(self) -> Idle[GridRunner]:
        if self.grid.cells.version != self._checked_at:
            self._check_ends()
        return self.grid.idle_of(self.unit, True)

    def shortcut(self, compile: bool = False, most: int | None = None) -> Result | None:
        return super().shortcut(compile, most) if self._has_goals else None

    def _from(self, start: Any) -> Problem:
        return NearestProblem(self.grid, start, self.goals, self.unit)


def goal_numbers(grid: "Grid", goals: Any) -> list[int]:
    """The numbers of the goals, each once."""
    if isinstance(goals, str) or not isinstance(goals, Iterable):
        raise ProblemError(f"goals is a list of cells, not {brief(goals)}")
    number = grid.cells.checked_number
    return list({number(goal, "goal"): None for goal in goals})


def _space_class(unit: Unit) -> type[StepSpace]:
    if unit.any_angle:
        from rumbo.spaces.grid.searches.lines import LineSpace

        return LineSpace
    if unit.turn_cost:
        from rumbo.spaces.grid.searches.turns import TurnSpace

        return TurnSpace
    return StepSpace
