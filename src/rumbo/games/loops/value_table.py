"""The table of a search with chance or many players, whose values are reals."""

from typing import Any

from rumbo.core.types import Key
from rumbo.engine.parts import Column, Fixed, inline
from rumbo.games.loops.integers import refill
from rumbo.games.loops.transposition import Records
from rumbo.games.rules.base import Rules

_SPREAD, _CODES = 0x2545F491, (1 << 30) - 1  # The first is odd, so no two tags give one key the same code.


@inline
def tagged(rules: Rules, key: Key, ply: int, horizon: int) -> int:
    """The key's code, made to tell the depth that is left too. A horizon of 0 or NEVER is none.

    Where the rules alternate, the ply's parity tells whose turn it is, so the code tells that as well.
    """
    tag = 2 * (max(horizon - ply, 0) & _CODES) if horizon & _CODES else 0
    if rules.alternates:
        tag += ply & 1
    return rules.code(key) + tag * _SPREAD & _CODES


class ValueTable(Records):
    """A record is the work, the slack, whether the value rests on an estimate, and whether there is a best move.

    The slack is 1 if the true value may be higher, -1 if it may be lower, and 0 if it is exact.
    """

    def __init__(self, rules: Rules):
        super().__init__(rules, 4, chained=True)  # A dictionary would ignore the tags.
        self.seats, self.width = rules.seats, Fixed(len(rules.seats))
        self.reals = rules.engine.column("f8", len(rules.seats))
        self.slack = self.is_estimate = 0  # of the key last found

    def settles(self, key: Key, code: int, alpha: Any, beta: Any) -> bool:
        """Whether the table has the value, or a bound that lies outside the window."""
        if not self.knows(key, code):
            return False
        _, self.slack, self.is_estimate, _ = self.records[self.slot]
        if self.slack == 0:
            return True
        return self.reals[self.slot] >= beta if self.slack > 0 else self.reals[self.slot] <= alpha

    def read(self, reals: Column, at: int) -> None:
        for seat in self.seats:
            reals[at + seat] = self.reals[self.slot * self.width + seat]

    def store(self, key: Key, code: int, record: Any, move: Any, reals: Column, at: int) -> None:
        slot = self.find(key, code)
        if slot == 0:
            self.add(key, code, record, move)
            for seat in self.seats:
                self.reals.append(reals[at + seat])
        else:
            self.records[slot], self.moves[slot] = record, move
            for seat in self.seats:
                self.reals[slot * self.width + seat] = reals[at + seat]

    def shift(self, slot: int, to: int) -> None:
        super().shift(slot, to)
        for seat in self.seats:
            self.reals[to * self.width + seat] = self.reals[slot * self.width + seat]

    def shorten(self, size: int) -> None:
        super().shorten(size)
        del self.reals[size * self.width :]

    # Called from Python

    def has_best_move(self, key: Key, code: int) -> bool:
        if not self.knows(key, code):
            return False
        _, slack, _, has_move = self.records[self.slot]
        return slack == 0 and has_move == 1

    def forget(self) -> None:
        self.shorten(1)
        refill(self.heads, len(self.heads))
