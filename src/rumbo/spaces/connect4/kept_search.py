"""A compiled solver that is kept between calls, for `best_move` with no options.

The general way spends 40 µs of Python on each call, which is most of the time that an end game takes.
"""

from struct import Struct
from time import perf_counter
from typing import Any

from rumbo.core.status import FOUND, RUNNING
from rumbo.engine.bits import trailing_zeros
from rumbo.engine.engine import compiled_engine
from rumbo.engine.kept import RESUME, SLICE, finish
from rumbo.engine.native.kernel import resident
from rumbo.games.loops.null_windows import NullWindowLoop
from rumbo.games.result import GameResult, GameStats
from rumbo.games.strategies import as_strategy
from rumbo.spaces.connect4.bitboards import BOARD, CELLS
from rumbo.spaces.connect4.rules import ConnectFourRules

# The value, the depth, the three counts, and the line as a byte for its length and one for each column.
_REPORT = Struct(f"5q{CELLS + 6}p")
_LINE = 5 * 8
_STRATEGY = as_strategy(None)


class _Solver(NullWindowLoop):
    """Does in machine code all that `search` and `answer` do in Python."""

    def __init__(self, report: bytearray):
        engine = compiled_engine()
        self.rules: ConnectFourRules
        super().__init__(ConnectFourRules(engine, "solving"), (0, 0), [], False, False)
        self.numbers, self.letters = engine.table(memoryview(report).cast("q")), engine.table(report)

    def solve(self, first: int, second: int, budget: int) -> int:
        """Begin on the position with these stones, or go on if `first` is RESUME."""
        if first != RESUME:
            self.root = self.rules.encode((first, second))
            self.found.clear()
            self.base = self.following = 0
            self.root_side, self.beat = 1, self.scale.lowest
            self.aim()
        if self.advance(budget) == RUNNING:
            return RUNNING
        numbers, length = self.numbers, len(self.found)
        numbers[0], numbers[1] = self.worth * self.root_side, max(self.deepest, length)
        numbers[2], numbers[3], numbers[4] = self.visited, self.leaves, self.cutoffs
        self.letters[_LINE] = length
        for at in range(length):
            self.letters[_LINE + 1 + at] = trailing_zeros(self.found[at][0] & BOARD) // 7 + 1
        self.clear()
        return FOUND


class KeptSearch:
    def __init__(self) -> None:
        self.report = bytearray(_REPORT.size)
        self.solve = resident(_Solver(self.report).solve)

    def best_move(self, game: Any, first: int, second: int) -> GameResult[int]:
        began = perf_counter()
        if self.solve(first, second, SLICE) == RUNNING:
            finish(self.solve, 0)
        value, depth, visited, leaves, cutoffs, line = _REPORT.unpack(self.report)
        stats = object.__new__(
            GameStats
        )  # A frozen dataclass takes three times as long to fill its own fields.
        fields = stats.__dict__
        fields["visited"], fields["leaves"], fields["cutoffs"] = visited, leaves, cutoffs
        fields["seconds"], fields["compiled"] = perf_counter() - began, True
        move = line[0] if line else None
        return GameResult(move, value, list(line), True, depth, stats, None, None, None, _STRATEGY, game)
