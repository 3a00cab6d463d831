"""`sliding_tiles`: the puzzle as a Problem."""

from collections.abc import Callable
from functools import cached_property
from typing import Any

from rumbo.core.errors import ProblemError, brief
from rumbo.core.names import suggestion
from rumbo.core.pickles import pickled_in
from rumbo.engine.engine import INTERPRETED, Engine
from rumbo.engine.policy import Account, AtOnce, BuiltIn, account_of, account_of_functions
from rumbo.paths.problem import Problem
from rumbo.paths.strategies import AStar, BranchAndBound, Focal, IDAStar, SMAStar
from rumbo.paths.strategy import Strategy
from rumbo.spaces.tiles.board import DIRECTIONS, Board, can_reach, distance, picture, read_board, slides
from rumbo.spaces.tiles.estimates import ESTIMATES, manhattan
from rumbo.spaces.tiles.packing import packing_for
from rumbo.spaces.tiles.patterns.partitions import LEVELS, Pattern, patterns_of, views
from rumbo.spaces.tiles.space import TileSpace

HEURISTICS = (*ESTIMATES, *LEVELS)
# A search of under _TRIAL steps uses no tables, so that its counts do not depend on the cache. The exception is a
# board whose tiles are _FAR steps from home in all, if the tables are already at hand.
_TRIAL, _FAR = 20_000, 24


def sliding_tiles(
    board: Any, goal: Any = None, heuristic: str | Callable[[Board], Any] | None = None
) -> Problem[Board]:
    """The puzzle of getting from `board` to `goal`, which is 0, 1, 2, … unless given.

    A board is flat and square, or a list of rows, or text such as "1 2 3 / 4 5 0"; 0 is the blank. A state
    is a flat tuple, and an action is the way that the blank moves. `heuristic` is your function, or "misplaced",
    "manhattan", "linear-conflict", "patterns" or "large-patterns". By default it is whichever ends soonest.

    >>> from rumbo import search
    >>> search(sliding_tiles([[1, 2, 5], [3, 4, 0], [6, 7, 8]])).actions
    ['up', 'left', 'left']
    """
    tiles, columns = read_board(board, "board")
    home, goal_columns = (
        (tuple(range(len(tiles))), columns) if goal is None else read_board(goal, "goal", columns)
    )
    if (len(home), goal_columns) != (len(tiles), columns):
        raise ProblemError(f"the goal must have the board's shape, {len(tiles) // columns}×{columns}")
    if callable(heuristic):
        return TilesProblem(tiles, home, columns, "manhattan", heuristic)
    if heuristic is not None and heuristic not in HEURISTICS:
        raise ProblemError(
            f"there is no heuristic {brief(heuristic)}{suggestion(str(heuristic), HEURISTICS)}. "
            f"Choose from {', '.join(HEURISTICS)}"
        )
    return TilesProblem(tiles, home, columns, heuristic or "linear-conflict", adapts=heuristic is None)


@pickled_in("rumbo.stored")
class TilesProblem(Problem):
    heuristic_names = HEURISTICS
    drawn_without_trace = True

    def __init__(
        self, board: Board, goal: Board, columns: int, estimate: str, own: Any = None, adapts: bool = False
    ):
        self.adapts = adapts  # whether a long search may move on to a better heuristic
        self.goal, self.columns, self.estimate_name, self.own = goal, columns, estimate, own
        self.heuristic_is_proven = not own
        self.tile_columns = columns
        super().__init__(
            start=board,
            goal=goal,
            edges=self._edges,
            reverse_edges=self._reverse_edges,
            heuristic=own or self._estimate,
            show=self._picture,
        )

    def space(self, engine: Engine) -> Any:
        return super().space(engine) if self.own else self._tile_space(engine)

    def _tile_space(self, engine: Engine) -> TileSpace:
        if self.estimate_name in LEVELS and len(self.goal) > 1:
            from rumbo.spaces.tiles.patterns.space import PatternSpace

            both = views(self.goal, self.columns, self.estimate_name)
            return PatternSpace(engine, both, self.start, self.goal, self.columns)
        packing = packing_for(len(self.goal))
        heuristic = ESTIMATES.get(self.estimate_name, manhattan)(engine, packing, self.goal, self.columns)
        return TileSpace(engine, packing, heuristic, self.start, self.goal, self.columns)

    def account(self) -> Account | None:
        if self.estimate_name in LEVELS and len(self.goal) > 10:
            return AtOnce()  # Tables this large bring compiled code with them.
        return account_of_functions(self.own) if self.own else account_of(type(self), BuiltIn)

    def trial(self, strategy: Strategy) -> int | None:
        by_f = isinstance(strategy, AStar | IDAStar | Focal | SMAStar) or strategy == BranchAndBound()
        if not (self.adapts and by_f and len(self.goal) > 9):
            return None
        steps = sum(distance(at, self.goal.index(tile), self.columns) for at, tile in enumerate(self.start))
        return 0 if self.estimate_name in LEVELS or (steps > _FAR and self._has_tables()) else _TRIAL

    def _has_tables(self) -> bool:
        from rumbo.spaces.tiles.patterns.tables import are_in_memory

        return any(are_in_memory(self._patterns(name)) for name in LEVELS)

    def _patterns(self, heuristic: str) -> tuple[Pattern, ...]:
        return patterns_of(views(self.goal, self.columns, heuristic))

    def sharper(self, seconds: float, seconds_left: float, max_memory: int | None) -> Problem | None:
        from rumbo.spaces.tiles.patterns.choice import are_worth_it

        in_use = self._patterns(self.estimate_name) if self.estimate_name in LEVELS else ()
        for patterns, name in {self._patterns(name): name for name in reversed(LEVELS)}.items():
            if patterns == in_use:
                break
            if are_worth_it(patterns, seconds, seconds_left, max_memory, first=name == "patterns"):
                return TilesProblem(self.start, self.goal, self.columns, name, adapts=True)
        return None

    def default_strategy(self) -> Strategy:
        # Small or narrow boards have so many short cycles that remembering states pays.
        return (
            AStar()
            if min(self.columns, len(self.goal) // self.columns) < 3 or len(self.goal) < 12
            else IDAStar()
        )

    def refutation(self) -> str | None:
        if can_reach(self.start, self.goal, self.columns):
            return None
        blank_last = (*range(1, len(self.goal)), 0)
        why = "no moves lead from this board to the goal: half of all boards cannot reach it"
        if self.goal != blank_last and can_reach(self.start, blank_last, self.columns):
            why += f". It is solvable with the blank last: give the goal {' '.join(map(str, blank_last))}"
        return why

    def with_heuristic(self, heuristic: Any) -> Problem:
        if isinstance(heuristic, str) or callable(heuristic):
            return sliding_tiles(self._rows(self.start), self._rows(self.goal), heuristic)
        return super().with_heuristic(heuristic)

    def with_start(self, start: Board) -> Problem:
        return sliding_tiles(self._rows(start), self._rows(self.goal), self.own or self.estimate_name)

    def _rows(self, board: Board) -> list[Board]:
        return [board[at : at + self.columns] for at in range(0, len(board), self.columns)]

    def pictures(self) -> list[str]:
        return ["steps", "tree", "graph"]

    # The same puzzle as ordinary functions of a board, for `replace` and for tools.

    @cached_property
    def _plain(self) -> TileSpace:
        return self._tile_space(INTERPRETED)

    def _edges(self, board: Board) -> list[tuple[Board, int, str]]:
        return [(child, 1, DIRECTIONS[way]) for child, way in slides(board, self.columns)]

    def _reverse_edges(self, board: Board) -> list[tuple[Board, int, str]]:
        return [(parent, 1, DIRECTIONS[3 - way]) for parent, way in slides(board, self.columns)]

    def _estimate(self, board: Board) -> int:
        return self._plain.estimate(self._plain.packing.pack(board))

    def _picture(self, board: Board) -> str:
        return picture(board, self.columns)

    def __reduce__(self) -> tuple[Any, ...]:
        return TilesProblem, (self.start, self.goal, self.columns, self.estimate_name, self.own, self.adapts)
