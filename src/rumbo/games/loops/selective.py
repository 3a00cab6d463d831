"""The default search with null moves and late-move reductions, which see further but can change the value."""

from typing import Any

from rumbo.core.types import Key, State
from rumbo.engine.engine import NEVER
from rumbo.games.loops.shortcuts import ShortcutLoop
from rumbo.games.loops.transposition import ESTIMATED
from rumbo.games.loops.walk import EVERY, Passes
from rumbo.games.rules.base import Rules

_LEAST_DEPTH = 3  # Nearer the horizon, every move is searched in full.
_EARLY_MOVES, _FAIRLY_EARLY_MOVES = 3, 8  # The first are not reduced, and the rest of these by only one ply.
_NULL_REDUCTION, _DEEP = 2, 6  # From that depth on, either kind of reduction is a ply greater.


class SelectiveLoop(ShortcutLoop):
    """A move is reduced by drawing the horizon nearer for as long as the move is searched."""

    hurries = False

    def __init__(self, *arguments: Any, passes: bool, reduces: bool):
        super().__init__(*arguments)
        rules: Rules = self.rules
        self.passes, self.reduces = passes, reduces
        self.selections = rules.engine.column(3)  # these three fields, for each ancestor
        self.own_horizon = 0  # that of the position in hand
        self.reduction = 0  # of the move that is being tried
        self.passing = 0  # whether that is the null move
        self.loud = rules.engine.column(rules.move_kind)

    def search(self, horizon: int, only: int = EVERY, beat: Any = None) -> Passes:
        self.own_horizon = horizon
        return super().search(horizon, only, beat)

    def try_next(self, ply: int, stop: int) -> Any:
        self.horizon = self.own_horizon - self.reduction
        return super().try_next(ply, stop)

    def may_skim(self) -> bool:
        return self.reduction == 0  # A reduction is for one move alone.

    def descend(
        self, state: State, key: Key, code: int, side: int, first: int, alpha: Any, beta: Any
    ) -> None:
        follows_a_pass = self.passing
        self.selections.append((self.own_horizon, self.reduction, self.passing))
        self.own_horizon, self.reduction, self.passing = self.horizon, 0, 0
        super().descend(state, key, code, side, first, alpha, beta)
        if self.passes and self.may_select() and not follows_a_pass:
            self.try_passing()

    def may_select(self) -> bool:
        return self.horizon != NEVER and self.horizon - self.ply >= _LEAST_DEPTH and self.ply > self.base

    def try_passing(self) -> None:
        """Put the null move first, if the position only has to pass a test and its score already does."""
        rules, moves, scale = self.rules, self.moves, self.scale
        if self.beta != scale.step(self.alpha, 1) or abs(self.beta[0]) == rules.top:
            return
        if rules.score(self.state, self.ply) * self.side < self.beta[0]:
            return
        at = len(moves)
        rules.expand_null(self.state, moves)
        if len(moves) > at:
            while at > self.first:
                moves[at], moves[at - 1] = moves[at - 1], moves[at]
                at -= 1
            self.passing = 1
            self.reduction = _NULL_REDUCTION + int(self.horizon - self.ply >= _DEEP)
            if self.tracing:
                self.recorder.open(self.side, moves[self.first :])

    def completes(self, worth: Any) -> bool:
        self.horizon = self.own_horizon
        reduction, self.reduction = self.reduction, 0
        if self.passes and self.passing:
            self.passing = 0
            self.cursor += 1
            if worth < self.beta:
                return False
            # No real move has shown this, so it is an estimate. The table is given the first of them.
            self.best, self.choice, self.reach, self.taint = (
                self.beta,
                self.cursor,
                ESTIMATED,
                self.child_taint,
            )
            return True
        if reduction and worth > self.alpha and worth > self.best:
            self.scouting = 1
            return False  # It seems best after all, so it is searched again in full.
        cursor = self.cursor
        if super().completes(worth):
            return True
        if self.reduces and self.cursor > cursor and self.may_select():
            self.reduce()
        return False

    def reduce(self) -> None:
        tried = self.cursor - self.first
        if tried >= _EARLY_MOVES and not (self.rules.quiesces and self.is_noisy(self.moves[self.cursor])):
            is_far = tried >= _FAIRLY_EARLY_MOVES and self.horizon - self.ply >= _DEEP
            self.reduction = 1 + int(is_far)

    def is_noisy(self, move: Any) -> bool:
        """Whether the move is among the noisy ones. It is put last among them, so it is found in any case."""
        self.loud.clear()
        self.rules.expand_noisy(self.state, self.loud)
        self.loud.append(move)
        return self.ordering.position(self.loud, 0, move) < len(self.loud) - 1

    def reorder(self) -> None:
        """A reduced search need not give the same worth twice, so the line too takes the table's move first."""
        super().reorder()
        if self.following and self.ply == self.base and self.table.slot and self.ply < self.horizon:
            self.ordering.promote(self.moves, self.first, self.table.moves[self.table.slot])

    def ascend(self) -> Any:
        worth = super().ascend()
        self.own_horizon, self.reduction, self.passing = self.selections.pop()
        return worth
