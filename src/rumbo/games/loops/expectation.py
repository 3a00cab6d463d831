"""Minimax for games with chance or with many players: expectiminimax, and max-n."""

from typing import Any

from rumbo.core.errors import ProblemError
from rumbo.core.status import FOUND, RUNNING
from rumbo.core.types import State
from rumbo.engine.parts import Fixed, pad
from rumbo.games.loops.value_iteration import ValueIteration
from rumbo.games.loops.value_table import ValueTable, tagged
from rumbo.games.loops.walk import EVERY, Answer, Passes, Walk, keep_line
from rumbo.games.rules.base import CHANCE, Rules
from rumbo.games.trace import FINISHED, NOISY, OPEN, REPEAT, TABLE

_INFINITY = float("inf")
_ROUNDING = 1e-9  # A value may pass its bounds by this share of their size.
_FIRST_UPKEEP, _LEAST_ROOM = 256, 1 << 15  # positions visited
_GOING, _LOOPED, _MISLED = range(3)


class ExpectationLoop(Walk):
    """A player takes the first move that is best for them, and chance takes the weighted mean of its moves.

    The fields are those of the position in hand. A level counts all the moves since the root, and a ply only those
    of players. `values` has the reals of each level, and after them those of the move just tried. They and the
    window are for player 0.
    """

    prunes = False
    """Whether two players cut off as in alpha-beta, and chance does by Ballard's Star1 where there are bounds."""
    remembers = False
    tags_codes = True

    def __init__(self, rules: Rules, root: Any, history: list[Any], limited: bool | int, tracing: bool):
        super().__init__(rules, root, [] if rules.has_chance else history, limited, tracing)
        column = rules.engine.column
        self.width = Fixed(len(rules.seats))
        self.windowed = self.prunes and not rules.many
        self.stars = self.windowed and rules.bounded
        # Where a repeat is a draw, an estimate may have come by way of a position that is now on the line.
        self.tabled = self.remembers and (rules.has_chance or not (rules.repeats and limited))
        self.table = ValueTable(rules)
        self.graph = ValueIteration(rules, limited)
        self.states, self.keys = column(rules.state_kind), column(rules.key_kind)
        self.frames, self.windows, self.values = column(10), column("f8"), column("f8")
        self.lines = column(rules.move_kind)  # the best line of each ancestor, backwards, end to end
        # These are for the moves of chance. Each has its place in `moves`, plus `shift`.
        self.probabilities = column("f8")
        self.lows, self.highs = column("f8"), column("f8")
        self.later_lows, self.later_highs = (
            column("f8"),
            column("f8"),
        )  # the weighted sums over the later moves
        self.level = self.ply = self.side = self.root_side = 0
        self.first = self.cursor = self.shift = self.line_start = self.line_end = 0
        self.valued = 0  # whether the mover has a value yet
        self.began = self.doubts_before = 0
        self.doubts = 0  # how many values so far rest on an estimate, or on a repeat
        self.alpha = self.beta = self.child_alpha = self.child_beta = 0.0
        self.trusts_bounds = 1
        self.trouble = _GOING
        self.upkeep = _FIRST_UPKEEP

    # Called from Python

    def search(self, horizon: int, only: int = EVERY, beat: Any = None) -> Passes:
        self.aim(horizon, only)
        yield
        if self.trouble == _MISLED:
            self.trusts_bounds = 0
            self.table.forget()
            self.aim(horizon, only)
            yield
        if self.trouble == _LOOPED:
            return (yield from self.solve_graph(horizon, only))
        reals = self.values[: self.width]
        return self.answer_with(reals, self.best_line(), not self.estimated)

    def aim(self, horizon: int, only: int) -> None:
        self.begin(horizon, only)
        for column in (
            self.moves, self.states, self.keys, self.frames, self.windows, self.lines, self.probabilities,
            self.lows, self.highs, self.later_lows, self.later_highs,
        ):  # fmt: skip
            column.clear()
        self.level, self.ply, self.side, self.root_side = -1, 0, CHANCE, CHANCE
        self.choices, self.trouble = 0, _GOING

    def solve_graph(self, horizon: int, only: int) -> Passes:
        """A line came back to one of its positions by way of chance, so the values depend on one another."""
        graph, descend = self.graph, self.routine
        if graph.horizon != horizon:
            graph.begin(self.root, horizon)
            self.routine = self.rules.engine.sliced(self.iterate)
            yield
            self.routine = descend
        self.deepest = max(self.deepest, graph.deepest)
        if self.recorder.root is not None:
            graph.record(self.recorder.root, only)
        reals, moves = graph.best_play(only)
        return self.answer_with(reals, moves, bool(graph.is_exact))

    def answer_with(self, reals: list[Any], moves: list[Any], exact: bool) -> Answer:
        if any(real != real for real in reals):
            raise ProblemError(
                "chance leads to scores of both inf and -inf, which have no mean; use finite ones"
            )
        if self.root_side == CHANCE:
            worth = 0
        else:
            worth = reals[self.root_side] if self.rules.many else reals[0] * self.root_side
        answer = self.answer(worth, 0, moves, exact)
        answer.value = self.rules.decode_reals(reals)
        return answer

    def best_line(self) -> list[Any]:
        """Where the line ends at a position that the table answered for, the table's moves go on with it."""
        rules, state = self.rules, self.root
        line = self.lines[:][::-1]
        if self.tabled and line:
            for move in line:
                state = rules.play(state, move)
            while len(line) < self.horizon:
                key = rules.key(state)
                if not self.table.has_best_move(key, self.code_of(key, len(line))):
                    break
                line.append(self.table.moves[self.table.slot])
                state = rules.play(state, line[-1])
        return line

    def run(self, budget: int) -> int:
        if (
            self.visited >= self.upkeep
        ):  # This comes at fixed counts, so that the slices do not change the search.
            self.table.tidy()
            self.upkeep = self.visited + min(self.visited // 2, max(self.table.room, _LEAST_ROOM))
        return super().run(min(budget, self.upkeep - self.visited))

    # Woven

    def iterate(self, budget: int) -> int:
        signal = self.graph.advance(budget)
        self.visited += self.graph.steps
        self.leaves += self.graph.scored
        return signal

    def advance(self, budget: int) -> int:
        if self.tabled and self.table.unswept:
            self.table.sweep()
            if self.table.unswept:
                return RUNNING
        self.recall_history()
        stop = self.visited + budget
        while self.visited < stop:
            # 1. Make the next move, and go down unless its value is plain.
            level = self.level + 1
            state = self.rules.play(self.state, self.moves[self.cursor]) if level else self.root
            self.arrive(state, level, self.ply if self.side == CHANCE else self.ply + 1)
            if self.level == level:
                if not (self.rules.quiesces and self.valued and self.is_cut()):
                    continue
                self.ascend()
            # 2. Back the value up through every position that it completes.
            while self.level >= 0 and not self.trouble and self.completes():
                self.ascend()
            if self.level < 0 or self.trouble:
                return FOUND
        return RUNNING

    def code_of(self, key: Any, ply: int) -> int:
        """A position's value depends on the depth that is left, so each depth has a code of its own."""
        if self.rules.has_chance or not self.rules.repeats:
            return tagged(self.rules, key, ply, self.horizon if self.limited else 0)
        return self.rules.code(key)

    def arrive(self, state: State, level: int, ply: int) -> None:
        """Descend to the position, or write its value."""
        rules, at = self.rules, level * self.width
        self.visited += 1
        if ply > self.deepest:
            self.deepest = ply
        pad(self.values, at + self.width, 0.0)
        if self.windowed:
            self.narrow()
        if self.tracing:
            self.trace_arrival(state)
        first, shift = len(self.moves), len(self.probabilities) - len(self.moves)
        why, key, code = self.recognise(state, level, ply)
        side = 0
        if why == OPEN and rules.has_chance:
            rules.expand_chance(state, self.moves, self.probabilities)
            if len(self.moves) > first:
                side = CHANCE
        if why == OPEN and side != CHANCE:
            why = self.expand_at(state, ply, level == 0)
            if why < FINISHED:
                side = rules.side(state, ply)
        if why == REPEAT or side == CHANCE:
            for seat in rules.seats:
                self.values[at + seat] = 0
        elif OPEN < why < TABLE:
            rules.write_scores(state, ply, self.values, at)
        if why < FINISHED:
            self.descend(state, key, code, side, first, shift, ply)
            self.valued = int(why == NOISY)  # The mover may stand on the score.
        else:
            self.line_end = len(self.lines)
            if self.tracing:
                slack = self.table.slack if why == TABLE else 0
                self.recorder.leave_with(self.values[at : at + self.width], why, slack)
        if OPEN < why < TABLE:
            self.leaves += 1
            if why != FINISHED:
                self.doubts += 1
                self.guesses += int(why != REPEAT)

    def recognise(self, state: State, level: int, ply: int) -> tuple[int, Any, int]:
        """Try to settle the position without listing its moves. Give the reason or OPEN, the key and its code."""
        rules, table = self.rules, self.table
        key, code = self.key, 0
        if rules.is_over(state):
            return FINISHED, key, code
        if rules.repeats or self.tabled:
            key = rules.key(state)
            code = self.code_of(key, ply)
        if rules.repeats and level > 0 and self.line.find(key, code):
            if rules.has_chance:
                self.trouble = _LOOPED
            return REPEAT, key, code
        if self.tabled and level > 0 and table.settles(key, code, self.child_alpha, self.child_beta):
            table.read(self.values, level * self.width)
            if table.is_estimate:
                self.doubts += 1
                self.estimated = 1
            return TABLE, key, code
        return OPEN, key, code

    def narrow(self) -> None:
        """Find the window of the next move: the values between which it can change that of an ancestor."""
        alpha, beta = -_INFINITY, _INFINITY
        if self.level >= 0:
            value = self.values[self.level]
            if self.side != CHANCE:
                alpha, beta = self.alpha, self.beta
                if self.valued and self.side > 0 and value > alpha:
                    alpha = value
                elif self.valued and self.side < 0 and value < beta:
                    beta = value
            elif self.stars and self.trusts_bounds:
                at = self.cursor + self.shift
                alpha = (self.alpha - value - self.later_highs[at]) / self.probabilities[at]
                beta = (self.beta - value - self.later_lows[at]) / self.probabilities[at]
                # An infinite score leaves no window, or one whose ends are NaN.
                if not (alpha < _INFINITY and beta > -_INFINITY):
                    alpha, beta = -_INFINITY, _INFINITY
        self.child_alpha, self.child_beta = alpha, beta

    def descend(self, state: State, key: Any, code: int, side: int, first: int, shift: int, ply: int) -> None:
        self.states.append(self.state)
        self.keys.append(self.key)
        self.frames.append((
            self.side, self.ply, self.first, self.cursor, self.shift, self.line_start, self.valued, self.code,
            self.began, self.doubts_before,
        ))  # fmt: skip
        if self.windowed:
            self.windows.append(self.alpha)
            self.windows.append(self.beta)
            self.alpha, self.beta = self.child_alpha, self.child_beta
        if self.rules.repeats:
            self.line.push(key, code)
        self.level += 1
        if self.level == 0:
            self.root_side = side
        self.state, self.key, self.code, self.side, self.ply = state, key, code, side, ply
        self.first = self.cursor = first
        self.shift, self.line_start = shift, len(self.lines)
        self.began, self.doubts_before = self.visited, self.doubts
        if self.stars and side == CHANCE:
            self.bound_outcomes()
        if self.tracing:
            self.recorder.open(side, self.moves[first:])

    def bound_outcomes(self) -> None:
        """Ask for the bounds after each move of chance, and add up those of the moves after it."""
        rules, end = self.rules, len(self.moves)
        for column in (self.lows, self.highs, self.later_lows, self.later_highs):
            pad(column, end + self.shift, 0.0)
        later_low = later_high = 0.0
        while end > self.first and self.trusts_bounds:
            end -= 1
            child, at = rules.play(self.state, self.moves[end]), end + self.shift
            low, high = rules.real_bounds(child, self.ply)
            self.lows[at], self.highs[at] = low, high
            self.later_lows[at], self.later_highs[at] = later_low, later_high
            later_low += self.probabilities[at] * low
            later_high += self.probabilities[at] * high

    def completes(self) -> bool:
        """Take the value of the move just tried, and say whether no other need be."""
        values, at, child = self.values, self.level * self.width, (self.level + 1) * self.width
        self.cursor += 1
        if self.rules.has_chance and self.side == CHANCE:
            del self.lines[self.line_start :]
            for seat in self.rules.seats:
                values[at + seat] += self.probabilities[self.cursor - 1 + self.shift] * values[child + seat]
            if self.stars and self.trusts_bounds and self.is_cut_by_bounds(values[child]):
                return True
        elif not self.valued or self.rules.merit(values, child, self.side) > self.rules.merit(
            values, at, self.side
        ):
            for seat in self.rules.seats:
                values[at + seat] = values[child + seat]
            self.valued = 1
            keep_line(self.lines, self.line_start, self.line_end, self.moves[self.cursor - 1])
            if self.is_cut():
                return True
        else:
            del self.lines[self.line_end :]
        return self.cursor == len(self.moves)

    def is_cut(self) -> bool:
        if not self.windowed:
            return False
        return (
            self.values[self.level] >= self.beta if self.side > 0 else self.values[self.level] <= self.alpha
        )

    def is_cut_by_bounds(self, value: Any) -> bool:
        """Whether no later move of chance can bring the mean into the window. If so, the mean becomes a bound."""
        at, level = self.cursor - 1 + self.shift, self.level
        low, high = self.lows[at], self.highs[at]
        margin = _ROUNDING * (abs(low) + abs(high))
        if value < min(low - margin, self.child_beta) or value > max(high + margin, self.child_alpha):
            self.trouble = _MISLED  # An estimate lies outside the bounds, so they cannot be used.
        # The move's own window decides, so that rounding cannot pass a bound off as a value.
        if value <= self.child_alpha and self.child_alpha > -_INFINITY:
            self.values[level] = min(self.values[level] + self.later_highs[at], self.alpha)
            return True
        if value >= self.child_beta and self.child_beta < _INFINITY:
            self.values[level] = max(self.values[level] + self.later_lows[at], self.beta)
            return True
        return False

    def ascend(self) -> None:
        rules, at = self.rules, self.level * self.width
        if self.cursor < len(self.moves):
            self.cutoffs += 1
        slack = 0
        if self.windowed and self.values[at] >= self.beta and self.beta < _INFINITY:
            slack = 1
        elif self.windowed and self.values[at] <= self.alpha and self.alpha > -_INFINITY:
            slack = -1
        if self.tabled:
            self.remember(slack)
        if self.tracing:
            self.recorder.leave_with(self.values[at : at + self.width], OPEN, slack)
        del self.moves[self.first :]
        del self.probabilities[self.first + self.shift :]
        if rules.repeats:
            self.line.pop()
        self.line_end = self.line_start
        self.level -= 1
        self.state, self.key = self.states.pop(), self.keys.pop()
        (
            self.side, self.ply, self.first, self.cursor, self.shift, self.line_start, self.valued, self.code,
            self.began, self.doubts_before,
        ) = self.frames.pop()  # fmt: skip
        if self.windowed:
            self.child_alpha, self.child_beta = self.alpha, self.beta
            self.beta, self.alpha = self.windows.pop(), self.windows.pop()

    def remember(self, slack: int) -> None:
        is_doubtful = self.doubts > self.doubts_before
        if self.level == 0 or (self.limited and self.ply > self.horizon):
            return
        if is_doubtful and self.rules.repeats and not self.rules.has_chance:
            return  # Its value rests on a repeat, and so on the line.
        has_move = len(self.lines) > self.line_start
        move = self.lines[len(self.lines) - 1] if has_move else self.moves[self.first]
        record = self.visited - self.began, slack, int(is_doubtful), int(has_move)
        self.table.store(self.key, self.code, record, move, self.values, self.level * self.width)

    def trace_arrival(self, state: State) -> None:
        self.recorder.arrive(state, self.moves[self.cursor] if self.level >= 0 else None)
        if self.level >= 0 and self.side == CHANCE:
            self.recorder.current.probability = self.probabilities[self.cursor + self.shift]
        if self.windowed:
            self.recorder.window(1, self.child_alpha, self.child_beta)


class StarLoop(ExpectationLoop):
    prunes = True


class RememberingLoop(StarLoop):
    remembers = True
