"""Minimax, and the two strategies that are minimax with cut-offs: alpha-beta and SCOUT.

Every value is for the mover at its position, so one body serves for MAX and MIN.
"""

from typing import Any

from rumbo.core.status import FOUND, RUNNING
from rumbo.core.types import State
from rumbo.games.loops.walk import EVERY, Passes, Walk, keep_line
from rumbo.games.rules.base import Rules
from rumbo.games.trace import FINISHED, NOISY, OPEN, REPEAT

# SCOUT's modes. A test asks whether the asker can do strictly better than the value in alpha and beta.
_EVALUATING, _ASKER_MOVES, _OTHER_MOVES = 0, 1, -1


class MinimaxLoop(Walk):
    """The fields are those of the position in hand; its ancestors' are in `states` and `frames`."""

    windowed = False

    def __init__(self, rules: Rules, root: Any, history: list[Any], limited: bool | int, tracing: bool):
        super().__init__(rules, root, history, limited, tracing)
        engine = rules.engine
        self.states, self.frames = engine.column(rules.state_kind), engine.column(9)
        self.lines = engine.column(rules.move_kind)  # the best line of each ancestor, backwards, end to end
        self.ply, self.side = -1, 1
        self.first = self.cursor = self.line_start = 0
        self.alpha = self.beta = self.best = self.root_side = 0
        self.valued = 0  # whether `best` is a value yet
        self.mode = _EVALUATING
        self.line_end = 0  # where this position's best line ends, and its child's begins
        self.again = 0  # whether SCOUT is back to evaluate a move that passed its test

    def search(self, horizon: int, only: int = EVERY, beat: Any = None) -> Passes:
        self.begin(horizon, only)
        self.lines.clear()
        self.side = self.root_side = 1
        self.alpha, self.beta = -self.rules.top, self.rules.top
        yield
        return self.answer(self.best * self.root_side, self.best, self.lines[:][::-1], not self.estimated)

    def advance(self, budget: int) -> int:
        rules = self.rules
        self.recall_history()
        stop = self.visited + budget
        while self.visited < stop:
            # 1. Make the next move.
            ply = self.ply + 1
            state = rules.play(self.state, self.moves[self.cursor]) if ply else self.root
            if self.tracing:
                self.trace_arrival(state)
            first = len(self.moves)
            why = self.examine(state, ply)
            # 2. Go down, unless it leads to a leaf. Past the horizon, the mover may stand on the score.
            value = 0
            if why != OPEN:
                self.leaves += 1
                if why != REPEAT:
                    value = rules.score(state, ply)
            if why < FINISHED:
                self.descend(state, ply, first)
                if rules.quiesces and why == NOISY:
                    self.improve(value * self.side)
                if not (rules.quiesces and self.valued and self.is_cut()):
                    continue
                value = self.ascend()
            else:
                if self.tracing:
                    self.recorder.leave(value, why)
                self.line_end = len(self.lines)
                value *= self.side
            # 3. Back the value up through every position that it completes.
            while self.ply >= 0 and self.completes(value):
                value = self.ascend()
            if self.ply < 0:
                self.best = value
                return FOUND
        return RUNNING

    def descend(self, state: State, ply: int, first: int) -> None:
        self.states.append(self.state)
        self.frames.append((
            self.side, self.first, self.cursor, self.line_start, self.valued, self.mode, self.alpha,
            self.beta, self.best,
        ))  # fmt: skip
        if self.rules.repeats:
            self.line.push(self.key, self.code)
        side = self.rules.side(state, ply)
        self.narrow()
        if self.windowed and side != self.side:
            self.alpha, self.beta, self.mode = -self.beta, -self.alpha, -self.mode
        if ply == 0:
            self.root_side = side
        self.state, self.ply, self.side = state, ply, side
        self.first = self.cursor = first
        self.line_start = len(self.lines)
        self.valued = self.again = 0
        if self.tracing:
            self.recorder.open(side, self.moves[first:])

    def ascend(self) -> Any:
        """Return to the parent, with this position's value as the parent sees it."""
        value, side = self.best, self.side
        if self.cursor < len(self.moves):
            self.cutoffs += 1
        if self.tracing:
            self.recorder.back_up(self.best * side)
        del self.moves[self.first :]
        if self.rules.repeats:
            self.line.pop()
        self.line_end = self.line_start
        self.again = int(self.mode == _EVALUATING)
        self.ply -= 1
        self.state = self.states.pop()
        (
            self.side, self.first, self.cursor, self.line_start, self.valued, self.mode, self.alpha,
            self.beta, self.best,
        ) = self.frames.pop()  # fmt: skip
        return value if side == self.side else -value

    def completes(self, value: Any) -> bool:
        """Take the value of the move just tried, and say whether no other need be."""
        lines = self.lines
        if self.valued and value <= self.best:
            del lines[self.line_end :]
        else:
            self.improve(value)
            keep_line(lines, self.line_start, self.line_end, self.moves[self.cursor])
        self.cursor += 1
        if self.tracing and self.windowed:
            self.trace_narrowing()
        return self.cursor == len(self.moves) or self.is_cut()

    def improve(self, value: Any) -> None:
        self.best, self.valued = value, 1

    def narrow(self) -> None:
        """Turn this position's window into that of its next child."""

    def is_cut(self) -> bool:
        return False

    def trace_arrival(self, state: State) -> None:
        self.recorder.arrive(state, self.moves[self.cursor] if self.ply >= 0 else None)
        if self.windowed:
            alpha, beta, mode = self.alpha, self.beta, self.mode
            self.narrow()
            self.recorder.window(self.side, self.alpha, self.beta)
            self.alpha, self.beta, self.mode = alpha, beta, mode

    def trace_narrowing(self) -> None:
        pass


class AlphaBetaLoop(MinimaxLoop):
    """`alpha` stays as it was on arrival: the textbook's α is the greater of it and `best`."""

    windowed = True

    def narrow(self) -> None:
        if self.valued and self.best > self.alpha:
            self.alpha = self.best

    def is_cut(self) -> bool:
        return self.best >= self.beta

    def trace_narrowing(self) -> None:
        self.recorder.narrow(self.side, max(self.alpha, self.best), self.beta)


class ScoutLoop(MinimaxLoop):
    """Pearl's EVAL and TEST: a later move is evaluated only if a test shows that it is better."""

    windowed = True

    def narrow(self) -> None:
        if self.mode == _EVALUATING and self.valued and not self.again:
            self.alpha, self.beta, self.mode = self.best, self.best, _ASKER_MOVES

    def is_cut(self) -> bool:
        if self.mode == _ASKER_MOVES:
            return self.best > self.beta
        return self.mode == _OTHER_MOVES and self.best >= self.beta

    def completes(self, value: Any) -> bool:
        if self.mode == _EVALUATING and self.valued and not self.again and value > self.best:
            del self.lines[self.line_end :]
            self.again = 1
            return False
        self.again = 0
        return super().completes(value)
