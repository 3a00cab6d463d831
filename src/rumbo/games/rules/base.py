"""A game as the loops see it."""

import math
from collections.abc import Iterator
from typing import Any, Literal

from rumbo.core.types import Key, State
from rumbo.engine.bits import GOLDEN, shift_down
from rumbo.engine.containers import unhashable
from rumbo.engine.engine import NEVER, Engine
from rumbo.engine.job import Guard
from rumbo.engine.parts import Column, Kind, Part

# The rules serve a textbook strategy, the default one with a horizon, or the default one with none.
Purpose = Literal["textbook", "limited", "solving"]


def zero(kind: Kind) -> Any:
    return 0 if isinstance(kind, str) else (0,) * kind


class Rules(Part):
    """Compiled, a score is an integer, and a state, a key or a move is an integer or a tuple of them.

    A side is 1 for player 0 and -1 for the other. A ply counts the moves since the root.
    """

    alternates = False
    repeats = True
    quiesces = False
    ranks = False
    """Whether `expand` orders the moves."""
    bounded = False
    """Whether there are `bounds`."""
    compact = False
    """Whether a search to the end may use null windows and a packed table.

    The game must then alternate, never repeat and be bounded. A key must have 1 to 49 bits. A score must lie
    within ±31, and already favour quick wins.
    """

    guard: Guard | None = None
    follows_sets = False
    """Whether the moves come in an order that is not Python's."""

    def __init__(
        self, engine: Engine, state_kind: Kind = "i8", key_kind: Kind = "i8", move_kind: Kind = "i8"
    ):
        self.engine = engine
        self.compiled = engine.compiled
        self.state_kind, self.key_kind, self.move_kind = state_kind, key_kind, move_kind
        self.top: Any = NEVER if engine.compiled else math.inf  # no score is higher
        if engine.compiled:
            from rumbo.engine.native.column import hasher

            self.hash: Any = hasher(key_kind)

    # Woven into the loops

    def is_over(self, state: State) -> Any:
        return False

    def side(self, state: State, ply: int) -> int:
        raise NotImplementedError

    def score(self, state: State, ply: int) -> Any:
        """For player 0."""
        raise NotImplementedError

    def expand(self, state: State, moves: Column, whole: bool) -> None:
        """Append the moves, likeliest first. Unless `whole`, those that cannot be better may be left out."""
        raise NotImplementedError

    def expand_noisy(self, state: State, moves: Column) -> None:
        raise NotImplementedError

    def play(self, state: State, move: Any) -> Any:
        raise NotImplementedError

    def bounds(self, state: State, side: int) -> tuple[Any, Any]:
        """The least and the most that the outcome can be for the mover, who is `side`."""
        raise NotImplementedError

    def is_forced(self, state: State) -> bool:
        """If `compact`: whether just one move is worth trying, so that the position need not be stored."""
        return False

    def child_keys(self, state: State) -> Iterator[int]:
        """If `compact`: the keys after the moves that are worth trying, for the table to prefetch."""
        raise NotImplementedError

    def key(self, state: State) -> Any:
        return state

    def code(self, key: Key) -> int:
        """A hash of 30 bits. It decides what a packed table forgets, so there it is the same in both engines."""
        if self.compiled:
            return shift_down(self.hash(key), 34)
        if self.compact:
            return (key ^ key >> 32) * GOLDEN >> 34 & 0x3FFFFFFF
        try:
            return hash((key,)) >> 34 & 0x3FFFFFFF  # the tuple stirs an integer, which is its own hash
        except TypeError:
            raise unhashable(key) from None

    # Called from Python

    def span(self, state: State) -> int:
        """If `compact`: the most that either player can score from here."""
        raise NotImplementedError

    def encode(self, state: State) -> Any:
        return state

    def decode(self, state: State) -> Any:
        """Only a trace needs this, so only interpreted rules do."""
        return state

    def decode_move(self, move: Any) -> Any:
        return move

    def decode_score(self, score: Any) -> Any:
        return score + 0  # which also turns -0.0 into 0.0
