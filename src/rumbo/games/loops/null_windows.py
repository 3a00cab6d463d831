"""The default search to the end of a game whose rules are `compact`: nothing but null windows."""

from typing import Any

from rumbo.core.types import State
from rumbo.games.loops.packed_transposition import PackedTable
from rumbo.games.loops.pvs import UNSTORED, PVSLoop
from rumbo.games.loops.scores import Scale
from rumbo.games.loops.walk import Walk
from rumbo.games.rules.base import Rules
from rumbo.games.trace import TABLE

_BITE = 3  # A guess lies at most this far from the end of the range.


class NullWindowLoop(PVSLoop):
    """Each search of the root asks whether its worth is above some score, until one score is left."""

    compact = True
    frame_words = 8
    grain = 4096

    def __init__(self, rules: Rules, root: Any, history: list[Any], limited: bool | int, tracing: bool):
        super().__init__(rules, root, history, limited, tracing)
        self.lower = self.upper = 0

    def equipment(self) -> tuple[Any, Any]:
        return Scale(self.rules.top), PackedTable(self.rules)

    def clear(self) -> None:
        """Forget the finished search, so that the loop can be kept for another."""
        self.table.clear()
        self.visited = self.leaves = self.cutoffs = self.deepest = 0

    def begin_at(self, root: Any) -> None:
        self.given[0] = self.rules.encode(root)

    def run(self, budget: int) -> int:
        return Walk.run(self, budget)  # The packed table grows by itself, and needs no tidying.

    def aim(self) -> None:
        self.upper = self.rules.span(self.root)
        self.lower = -self.upper
        self.ask()

    def ask(self) -> None:
        """Guess near the wider end of the range. An extreme score is a quick win, so it is quickly settled."""
        lower, upper = self.lower, self.upper
        if lower <= self.beat:
            guess = self.beat
        elif upper > -lower:
            guess = max(upper - _BITE, upper >> 1)
        else:
            guess = min(min(lower + _BITE - 1, -(-lower >> 1)), -1)
        guess = max(lower, min(guess, upper - 1))
        self.restart(guess, guess + 1)

    def concludes(self, worth: Any) -> bool:
        if not self.following:
            if worth > self.alpha:
                self.lower = worth
            else:
                self.upper = worth
            if self.lower < self.upper and self.beat < self.upper:
                self.ask()
                return False
        return super().concludes(self.upper)

    def consult(self, ply: int, side: int, alpha: Any, beta: Any) -> tuple[int, Any]:
        lower, upper = self.table.bounds()
        return self.settle(TABLE, ply, side, lower, upper, alpha, beta)

    def prepare_for(self, state: State) -> None:
        for key in self.rules.child_keys(state):
            self.table.prefetch(self.rules.code(key))

    def reorder(self) -> None:
        """Put first a move that the table already knows to be good enough."""
        rules, moves = self.rules, self.moves
        for at in range(self.first + 1, len(moves) if self.ply > self.base else 0):
            key = rules.key(rules.play(self.state, moves[at]))
            if self.table.knows(key, rules.code(key)) and -self.table.bounds()[1] >= self.beta:
                moves[at], moves[self.first] = moves[self.first], moves[at]
                break

    def remember(self) -> None:
        if self.code != UNSTORED:
            self.table.store(
                self.key, self.code, self.visited - self.began, self.best, self.best > self.alpha
            )

    def save(self) -> None:
        self.states.append(self.state)
        self.keys.append(self.key)
        self.frames.append((
            self.side, self.first, self.cursor, self.code, self.began, self.alpha, self.beta, self.best,
        ))  # fmt: skip

    def restore(self) -> None:
        self.state, self.key = self.states.pop(), self.keys.pop()
        (
            self.side, self.first, self.cursor, self.code, self.began, self.alpha, self.beta, self.best,
        ) = self.frames.pop()  # fmt: skip
