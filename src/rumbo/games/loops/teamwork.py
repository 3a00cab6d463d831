"""Null-window search by several threads at once, with one table between them.

All search the same tree, and keep apart as in Weill's ABDADA: each puts off a move that another is busy with. The
table holds only true bounds, each in one word, so it needs no lock and no thread can change the answer.
"""

from typing import Any

from rumbo.core.status import RUNNING
from rumbo.core.types import Key, State
from rumbo.engine.parts import Column
from rumbo.games.loops.null_windows import NullWindowLoop
from rumbo.games.loops.packed_transposition import PackedTable
from rumbo.games.loops.pvs import UNSTORED
from rumbo.games.rules.base import Rules

SHARED_PLIES = 22  # Further down, the subtrees are too small to be worth keeping apart.
# Near the root, one move that is searched in vain beside a cut-off can be a third of all the work. The root's order
# must stay in any case, since the line takes the first of equally good moves.
_PLIES_TOGETHER, _PLIES_TOGETHER_IF_LIKELY_TO_CUT = 2, 8
_LOOK_EVERY = 256  # positions, between two looks at what the other threads have found


class TeamLoop(NullWindowLoop):
    """`notices` has a row of SHARED_PLIES words for each thread, with the keys of its line, and then a last word.

    That is 1 once some thread has ended its slice. The others then end theirs, so that none waits for long.
    """

    def __init__(self, rules: Rules, root: Any, words: Column, notices: Column, number: int):
        super().__init__(rules, root, [], False, False)
        self.table = PackedTable(rules, words)
        self.notices, self.row = notices, number * SHARED_PLIES

    def advance(self, budget: int) -> int:
        stop = self.visited + budget
        signal = RUNNING
        while signal == RUNNING and self.visited < stop and self.notices[-1] == 0:
            self.catch_up()
            signal = super().advance(_LOOK_EVERY)
        self.notices[-1] = 1
        return signal

    def catch_up(self) -> None:
        """Leave the highest position on the line that another thread has settled meanwhile."""
        for level in range(1 + self.following, min(len(self.frames), SHARED_PLIES)):
            _, _, _, code, _, alpha, beta, _ = self.frames[level]
            if code != UNSTORED and self.table.knows(self.keys[level], code):
                lower, upper = self.table.bounds()
                if lower >= beta or upper <= alpha:
                    while len(self.frames) >= level:
                        self.abandon()
                    if level == 1:  # The table never answers for the root by itself.
                        self.concludes(lower if lower >= beta else upper)
                    return

    def abandon(self) -> None:
        del self.moves[self.first :]
        self.restore()
        self.ply -= 1

    def restore(self) -> None:
        """Withdraw the notice too, or every thread might put off a move that none is busy with."""
        if self.ply < SHARED_PLIES:
            self.notices[self.row + self.ply] = 0
        super().restore()

    def descend(
        self, state: State, key: Key, code: int, side: int, first: int, alpha: Any, beta: Any
    ) -> None:
        super().descend(state, key, code, side, first, alpha, beta)
        if self.ply < SHARED_PLIES:
            self.notices[self.row + self.ply] = self.rules.key(state) if code == UNSTORED else key

    def completes(self, worth: Any) -> bool:
        if super().completes(worth):
            return True
        # A mover who needs no more than a draw will probably cut off, and a move beside that is wasted work.
        together = _PLIES_TOGETHER if self.beta > 0 else _PLIES_TOGETHER_IF_LIKELY_TO_CUT
        if self.base + together <= self.ply < SHARED_PLIES - 1:
            self.prefer_a_free_move()
        return False

    def prefer_a_free_move(self) -> None:
        moves, at = self.moves, self.cursor
        while at < len(moves) and self.is_taken(self.rules.key(self.rules.play(self.state, moves[at]))):
            at += 1
        if at == self.cursor:
            # Threads on one line fall into step, and then choose at the same moment, before any notice is up.
            at += self.elders_here()
        while self.cursor < at < len(moves):
            moves[at], moves[at - 1] = moves[at - 1], moves[at]
            at -= 1

    def elders_here(self) -> int:
        """How many threads with lower numbers are at the position in hand."""
        count, at = 0, self.ply
        while at < self.row:
            count += int(self.notices[at] == self.notices[self.row + self.ply])
            at += SHARED_PLIES
        return count

    def is_taken(self, key: Key) -> bool:
        at = self.ply + 1
        while at < len(self.notices) - 1 and self.notices[at] != key:
            at += SHARED_PLIES
        return at < len(self.notices) - 1
