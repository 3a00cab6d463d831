"""A game as the loops see it."""

import math
from collections.abc import Iterator, Sequence
from typing import Any, Literal

from rumbo.core.types import Key, State
from rumbo.engine.bits import GOLDEN, shift_down
from rumbo.engine.containers import unhashable
from rumbo.engine.engine import NEVER, Engine
from rumbo.engine.job import Guard
from rumbo.engine.parts import Column, Fixed, Kind, Part

# The rules serve a textbook strategy, the default one with a horizon or with none, or Monte Carlo tree search.
Purpose = Literal["textbook", "limited", "solving", "sampling"]
CHANCE = -2  # This stands for the side where chance moves.


def zero(kind: Kind) -> Any:
    return 0 if isinstance(kind, str) else (0,) * kind


class Rules(Part):
    """Compiled, a score is an integer, and a state, a key or a move is an integer or a tuple of them.

    A side is 1 for player 0 and -1 for the other. Among `many` players, it is the mover's number.
    A ply counts the players' moves since the root.

    A real is a score as a number that can be multiplied and added: when compiled, a float.
    """

    alternates = False
    ends = False
    """Whether `is_over` can say so."""
    keyed = True
    """Whether a state may differ from its key."""
    has_chance = False
    many = False
    """Whether there are three players or more, so that each has a score of their own."""
    players: Sequence[Any] = (0, 1)
    seats: tuple[int, ...] = (Fixed(0),)
    """The number of each player who has a score. Woven code unrolls a loop over these."""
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

    def mover_score(self, state: State) -> Any:
        """For the side to move, if the rules alternate."""
        return self.score(state, 0) * self.side(state, 0)

    def expand(self, state: State, moves: Column, whole: bool) -> None:
        """Append the moves, likeliest first. Unless `whole`, those that cannot be better may be left out."""
        raise NotImplementedError

    def expand_noisy(self, state: State, moves: Column) -> None:
        raise NotImplementedError

    def expand_null(self, state: State, moves: Column) -> None:
        """Append the move that only passes the turn, if that may be tried."""

    def expand_chance(self, state: State, moves: Column, probabilities: Column) -> None:
        """If chance moves next, append its possible moves and their probabilities."""
        raise NotImplementedError

    def real(self, score: Any) -> Any:
        return score

    def write_scores(self, state: State, ply: int, reals: Column, at: int) -> None:
        """Write the score of each of the `seats`, from `at` on."""
        reals[at] = self.real(self.score(state, ply))

    def merit(self, reals: Column, at: int, side: int) -> Any:
        """What the reals from `at` on are worth to that side."""
        return reals[at + side] if self.many else reals[at] * side

    def real_bounds(self, state: State, ply: int) -> tuple[Any, Any]:
        """The least and the most for player 0. Unlike `bounds`, this may be asked where chance moves."""
        side = self.side(state, ply) if self.alternates else 1
        least, most = self.bounds(state, side)
        return self.real(least if side > 0 else -most), self.real(most if side > 0 else -least)

    def playout(self, state: State, luck: int, most: int) -> tuple[Any, int, int, int]:
        """Play at random, with at most so many moves by players. Each move draws the next `luck`.

        Give the last state, the last luck, the players' moves made, and why it stopped: FINISHED, HORIZON after
        `most` moves, or OPEN for a pause.
        """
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
            return hash((key,)) & 0x3FFFFFFF  # the tuple stirs an integer, which is its own hash
        except TypeError:
            raise unhashable(key) from None

    def code_if_needed(self, key: Key) -> int:
        """The key's code, or 0 if the key will be looked up in dictionaries, which hash it themselves."""
        return self.code(key) if self.compiled or self.compact else 0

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

    def decode_line(self, moves: Sequence[Any]) -> list[Any]:
        return [self.decode_move(move) for move in moves]

    def decode_score(self, score: Any) -> Any:
        return score + 0  # which also turns -0.0 into 0.0

    def value_of(self, state: State, ply: int) -> Any:
        """The score, as the user sees it."""
        reals = self.engine.column("f8", len(self.seats))
        self.write_scores(state, ply, reals, 0)
        return self.decode_reals(reals[:])

    def decode_reals(self, reals: Any) -> Any:
        """A value as the user sees it, from the real of each of the `seats`."""
        values = tuple(map(self.decode_real, reals))
        return values if self.many else values[0]

    def decode_real(self, real: Any) -> Any:
        return real + 0.0 if self.has_chance and type(real) is int else real + 0

    def put_back(self) -> None:
        """Leave the user's states as they were given, since the user's own code may run next."""
