"""Which move to try first."""

from typing import Any

from rumbo.engine.parts import Column, Part
from rumbo.games.rules.base import Rules


class Ordering(Part):
    """Reorders the moves of one position, which lie from `first` to the end of the column."""

    def __init__(self, rules: Rules):
        self.compiled, self.guesses = rules.compiled, not (rules.compact and rules.ranks)
        self.ranked = rules.ranks
        self.killers = rules.engine.column(rules.move_kind)  # the last move to cut off, at each ply

    def meet(self, ply: int, move: Any) -> None:
        if self.guesses and ply >= len(self.killers):
            self.killers.append(move)

    def note_cutoff(self, ply: int, move: Any) -> None:
        if self.guesses:
            self.killers[ply] = move

    def promote_killer(self, moves: Column, first: int, ply: int) -> None:
        """Where the game ranks its moves, its first stays first. In chess that saved 30% over having no killer."""
        if self.guesses:
            self.promote(moves, first + 1 if self.ranked else first, self.killers[ply])

    def promote(self, moves: Column, first: int, move: Any) -> None:
        at = self.position(moves, first, move)
        if self.compiled:
            while at > first:
                moves[at], moves[at - 1] = moves[at - 1], moves[at]
                at -= 1
        elif at > first:
            moves.insert(first, moves.pop(at))  # type: ignore[call-arg]

    def position(self, moves: Column, first: int, move: Any) -> int:
        """The first place that holds the move, or `first` if none does."""
        if self.compiled:
            at = first
            while at < len(moves) and moves[at] != move:
                at += 1
            return at if at < len(moves) else first
        try:
            own = moves[first:]
            return first + own.index(move) if move in own else first
        except ValueError:  # the moves are arrays, which cannot be compared
            return first
