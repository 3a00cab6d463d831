"""Tight loops for what the default search does most often: score leaves, and pass over moves that the table refutes."""

from typing import Any

from rumbo.core.types import Key, State
from rumbo.games.loops.pvs import PVSLoop
from rumbo.games.loops.scores import FAR
from rumbo.games.loops.transposition import ESTIMATED
from rumbo.games.rules.base import Rules
from rumbo.games.trace import HORIZON, REPEAT


class ShortcutLoop(PVSLoop):
    """Each shortcut tries several moves of the position in hand, and leaves the last of them to `completes`.

    It leaves all the fields as if it had gone through `completes` for each. So it makes no difference to the search
    where a slice ends.
    """

    hurries = True
    """Whether all the moves of a position are searched to the same horizon."""

    def __init__(self, rules: Rules, root: Any, history: list[Any], limited: bool | int, tracing: bool):
        super().__init__(rules, root, history, limited, tracing)
        self.skims = not rules.quiesces and limited
        # This one only saves Python's time. It would call a game's `key` twice for some positions.
        self.recalls = self.hurries and not (rules.compiled or rules.keyed or rules.bounded or tracing)

    def try_next(self, ply: int, stop: int) -> Any:
        state = self.root
        if ply > self.base:
            if self.limited and self.estimated:
                if self.skims and ply == self.horizon and self.may_skim():
                    return self.skim_own_moves()
                state = self.rules.play(self.state, self.moves[self.cursor])
            elif self.recalls:
                state, worth, is_settled = self.recall(ply, stop)
                if is_settled:
                    return worth
            else:
                state = self.rules.play(self.state, self.moves[self.cursor])
        return self.arrive(state, ply)

    def may_skim(self) -> bool:
        return True

    def recall(self, ply: int, stop: int) -> tuple[State, Any, bool]:
        """Pass over the moves that the table proves to be no better than the best so far.

        Give the state after the move at the cursor, its worth, and whether that is settled.
        """
        rules, table, moves = self.rules, self.table, self.moves
        alpha, depth, first, end = self.floor(), self.horizon - ply, self.cursor, len(moves)
        if abs(alpha[0]) == rules.top:  # There is no best yet, or else `arrive` has a bound to try first.
            return rules.play(self.state, moves[first]), alpha, False
        if end - first > stop - self.visited:
            end = first + stop - self.visited
        worth, is_settled = alpha, False
        for at in range(first, end):
            state = rules.play(self.state, moves[at])
            if not table.knows(state, 0) or (rules.repeats and self.line.has(state, 0)):
                break
            height, worth = table.most(ply, not rules.alternates and rules.side(state, ply) == self.side)
            if height < 0 or height > depth or worth > alpha:
                break
            if self.limited and ply + height > self.reach:
                self.reach = ply + height
            if worth > self.best:
                self.best, self.choice = worth, at
        else:
            is_settled, self.child_reach, self.child_taint = True, ply, FAR
            self.visited += 1
        if at > first:
            self.cursor, self.scouting = at, 1
            self.visited += at - first
        return state, worth, is_settled

    def skim_own_moves(self) -> Any:
        """Give the best worth of the moves of the position in hand, which all lead to the horizon."""
        moves, first = self.moves, self.cursor
        self.child_taint = FAR
        score, choice, last = self.skim(self.state, self.key, self.side, first, len(moves), self.beta, True)
        moves[last], moves[choice] = moves[choice], moves[last]
        self.cursor, self.scouting = last, 0
        return self.scale.of(score, self.horizon)

    def skim(
        self, parent: State, parent_key: Key, side: int, first: int, end: int, limit: Any, is_own: bool
    ) -> tuple[Any, int, int]:
        """Try moves that lead to the horizon until one cuts off.

        `limit` is the mover's beta if it `is_own`, and otherwise the other side's alpha.
        Give the best score, the place of its move, and that of the last move tried. The parent need not be on the line.
        """
        rules, moves = self.rules, self.moves
        best, choice, enough = -rules.top, first, limit[0] if is_own else -limit[0]
        for at in range(first, end):
            state = rules.play(parent, moves[at])
            if self.tracing:
                self.recorder.arrive(state, moves[at])
            score = self.leaf_score(state, parent_key, side)
            if score > best:
                best, choice = score, at
                if score >= enough and (score > enough or self.reaches(score, limit, is_own)):
                    break
        tried = at + 1 - first
        self.visited += tried
        self.leaves += tried
        self.guesses += tried
        self.child_reach = ESTIMATED
        return best, choice, at

    def reaches(self, score: Any, limit: Any, is_own: bool) -> bool:
        worth = self.scale.of(score, self.horizon)
        return worth >= (limit if is_own else self.scale.negated(limit))

    def leaf_score(self, state: State, parent_key: Key, side: int) -> Any:
        """The score of a position at the horizon, for the side that has moved there."""
        rules = self.rules
        if rules.repeats:
            key = rules.key(state)
            if self.notes:
                self.sightings.note(key, rules.code_if_needed(key), 0)
            if self.line.has(key, rules.code_if_needed(key)) or key == parent_key:
                self.note_repeat(key, rules.code_if_needed(key))
                if self.tracing:
                    self.recorder.leave(0, REPEAT)
                return 0
        score = -rules.mover_score(state) if rules.alternates else rules.score(state, self.horizon) * side
        if self.tracing:
            self.recorder.leave(score * side, HORIZON)
        return score

    def note_repeat(self, key: Key, code: int) -> None:
        place = self.line.find(key, code)
        if place > self.past + 1:
            self.child_taint = min(self.child_taint, place - self.past - 1)
