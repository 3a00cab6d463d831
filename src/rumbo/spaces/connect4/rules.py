"""Connect Four as the game loops see it: its moves in a good order, and bounds on its outcome."""

from collections.abc import Iterator
from typing import Any

from rumbo.engine.bits import popcount, select, trailing_zeros
from rumbo.engine.engine import Engine
from rumbo.engine.parts import Column, Fixed
from rumbo.games.rules.base import Purpose, Rules
from rumbo.games.rules.playouts import LUCK_BITS, next_luck
from rumbo.games.trace import FINISHED, HORIZON
from rumbo.spaces.connect4.bitboards import (
    BOARD,
    BOTTOM,
    CELLS,
    CENTRE,
    COLUMNS,
    EVEN_ROWS,
    ODD_ROWS,
    above,
    columns_of,
    completions,
    has_four,
    mirrored,
    playable,
)

# A state is the mover's stones, all the stones, the mover's threats, the opponent's threats, and the number of
# empty cells. A threat is an empty cell that would make four. The opponent's threats are WON once the opponent has
# four.
State = tuple[int, int, int, int, int]
# A move is two words. The first has the cell's bit, and from bit _RANK up the rank that orders the moves. The
# second has the mover's threats after the move.
Move = tuple[int, int]

WON = -1
_RANK = 49
# A score of 1 is this many points, so that an estimate is an integer and still less than any win.
_POINTS = 64
_NEARNESS = 0x0246531  # Each hexadecimal digit says how near a column is to the centre.
_SYMMETRIC = 32  # with fewer empty cells, a position's mirror image is hardly ever met
_ANY_SCORE = 22
_COLUMN = 0b111111


class ConnectFourRules(Rules):
    alternates = bounded = compact = True
    repeats = False

    def __init__(self, engine: Engine, purpose: Purpose):
        super().__init__(engine, state_kind=5, move_kind=2)
        self.solving, self.ranks = purpose == "solving", purpose in ("solving", "limited")
        self.unit: int = Fixed(1 if self.solving else _POINTS)

    def is_over(self, state: State) -> bool:
        return state[3] == WON or state[4] == 0

    def side(self, state: State, ply: int) -> int:
        return 1 - 2 * (state[4] & 1)

    def score(self, state: State, ply: int) -> int:
        own, stones, threats, others, left = state
        score = 0
        if others == WON:
            score = -(left // 2 + 1) * self.unit
        elif not self.solving and left:
            # A threat counts double in the rows that fall to its owner when the board fills up.
            rows = select(left & 1 != 0, EVEN_ROWS, ODD_ROWS)
            lead = popcount(threats) + popcount(threats & rows) - popcount(others) - popcount(others & ~rows)
            lead = 3 * lead + 2 * popcount(own & CENTRE) - popcount(stones & CENTRE)
            score = max(1 - _POINTS, min(lead, _POINTS - 1))
        return score * self.side(state, ply)

    def play(self, state: State, move: Move) -> State:
        own, stones, _, others, left = state
        cell = move[0] & BOARD
        return own ^ stones, stones | cell, others & ~cell, move[1], left - 1

    def key(self, state: State) -> int:
        return self.key_of(state[0], state[1], state[4])

    def key_of(self, own: int, stones: int, left: int) -> int:
        """A word that identifies the position: the mover's stones, and a bit over each column's top stone."""
        key = own + stones + BOTTOM
        if left >= _SYMMETRIC:
            key = min(key, mirrored(key))
        return key

    def safe(self, state: State) -> int:
        """The cells to play that do not let the other win at once."""
        cells, others = playable(state[1]), state[3]
        forced = cells & others
        return select(forced == 0, cells, select(forced & forced - 1 == 0, forced, 0)) & ~(others >> 1)

    def is_forced(self, state: State) -> bool:
        safe = self.safe(state)
        return safe & safe - 1 == 0

    def child_keys(self, state: State) -> Iterator[int]:
        own, stones, _, _, left = state
        cells = self.safe(state)
        while cells:
            yield self.key_of(own ^ stones, stones | cells & -cells, left - 1)
            cells &= cells - 1

    def expand(self, state: State, moves: Column, whole: bool) -> None:
        own, stones, threats, others, _ = state
        cells, safe = playable(stones), self.safe(state)
        wins = cells & threats
        if self.ranks and wins and not whole:
            cells = wins & -wins
        elif self.solving and not whole:
            cells = safe if safe else cells & -cells
        first = len(moves)
        while cells:
            cell = cells & -cells
            cells ^= cell
            made = completions(own | cell) & ~(stones | cell)
            rank = 0
            if self.ranks:
                urgent = made & playable(stones | cell)
                # A move ranks higher for each threat that it makes, unless the opponent wins first in the cell
                # below. It ranks lower if it lets the opponent block a threat just above it.
                rank = (
                    4 + 4 * popcount(made & ~(others << 1)) + (urgent != 0) - 3 * (cell << 1 & threats != 0)
                )
                rank = select(cell & safe != 0, rank, 0)
                if cell & wins:
                    rank = 255
                elif self.solving and urgent & (urgent - 1 | made >> 1) and not whole:
                    del moves[first:]  # it cannot be stopped, and no win is quicker
                    cells = 0
                rank = rank << 3 | _NEARNESS >> 4 * (trailing_zeros(cell) // 7) & 7
            move = rank << _RANK | cell, select(cell & wins != 0, WON, made)
            at = len(moves)
            moves.append(move)
            while self.ranks and at > first and moves[at - 1][0] < move[0]:
                moves[at] = moves[at - 1]
                at -= 1
            moves[at] = move

    def bounds(self, state: State, side: int) -> tuple[int, int]:
        left = state[4]
        lower = upper = 0
        if playable(state[1]) & state[2]:
            lower = upper = left + 1 >> 1
        elif self.safe(state) == 0:
            lower = upper = -(left >> 1)
        elif left > 2:
            lower, upper = 1 - (left >> 1), min(left - 1 >> 1, self.if_followed(state))
        return lower, upper

    def real(self, score: int) -> float:
        return score / self.unit

    def real_bounds(self, state: State, ply: int) -> tuple[float, float]:
        least, most = self.bounds(state, 1)
        return (float(least), float(most)) if self.side(state, ply) > 0 else (float(-most), float(-least))

    def playout(self, state: State, luck: int, most: int) -> tuple[State, int, int, int]:
        own, stones, _, others, left = state
        made, is_won = 0, others == WON
        while left and not is_won and made < most:
            luck = next_luck(luck)
            cell = playable(stones) & _COLUMN << 7 * (luck * COLUMNS >> LUCK_BITS)
            if cell:
                is_won = has_four(own | cell)
                own, stones = own ^ stones, stones | cell
                made, left = made + 1, left - 1
        if is_won or left == 0:
            return (own, stones, 0, select(is_won, WON, 0), left), luck, made, FINISHED
        threats, others = completions(own) & ~stones, completions(own ^ stones) & ~stones
        return (own, stones, threats, others, left), luck, made, HORIZON

    def if_followed(self, state: State) -> int:
        """The most that the mover can score if the other always answers on top of the mover's stone.

        This is Allis's claimeven. A column with an odd number of empty cells breaks the pattern, unless the
        answers there reach a threat; the other such columns go in pairs, a stone in one answered in the other.
        """
        own, stones, _, others, _ = state
        empty, lowest = BOARD ^ stones, playable(stones)
        odd = lowest & EVEN_ROWS
        barred = columns_of(others & ODD_ROWS) & columns_of(odd)
        claimed = 0
        if popcount(odd & ~barred) & 1 == 0:
            claimed = (empty ^ lowest) & (EVEN_ROWS ^ barred)
        unreached = above(claimed & others)
        most = 0
        if has_four(own | empty & ~claimed & ~unreached):
            most = _ANY_SCORE
        elif has_four(own ^ stones | claimed):
            most = -1 - (popcount(unreached) >> 1)
        return most

    # Called from Python

    def span(self, state: State) -> int:
        return state[4] // 2 + 1

    def encode(self, state: Any) -> State:
        first, second = state
        stones = first | second
        left = CELLS - popcount(stones)
        own, other = (second, first) if left & 1 else (first, second)
        made = completions(other)
        return own, stones, completions(own) & ~stones, WON if made & other else made & ~stones, left

    def decode(self, state: State) -> Any:
        from rumbo.spaces.connect4.game import Position

        own, other = state[0], state[0] ^ state[1]
        return Position(other, own) if state[4] & 1 else Position(own, other)

    def decode_move(self, move: Move) -> int:
        return (move[0] & BOARD).bit_length() // 7 + 1

    def decode_score(self, score: int) -> float:
        return score / self.unit if score % self.unit else score // self.unit

    def decode_real(self, real: float) -> float:
        return int(real) if real == int(real) else real
