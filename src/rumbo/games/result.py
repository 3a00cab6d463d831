"""What a game search gives."""

from dataclasses import dataclass, field
from typing import Any, Generic

from rumbo.core.pickles import pickled_in
from rumbo.core.plain import plain
from rumbo.core.shown import Shown
from rumbo.core.text import label
from rumbo.core.types import MoveT
from rumbo.games.trace import GameTrace, value_text

_SHOWN_MOVES = 12


@pickled_in("rumbo.stored")
@dataclass(frozen=True)
class GameStats:
    visited: int = 0
    """Positions looked at, the root and the leaves among them. A second look counts again."""
    leaves: int = 0
    """Positions scored."""
    cutoffs: int = 0
    """Positions left with moves untried. SSS* has none."""
    seconds: float = 0.0
    """Time spent searching, without compiling."""
    compiled: bool = False
    """Whether the search ended in machine code."""
    why_interpreted: str | None = None
    """Why a long search could not go over to machine code, with the file and the line. None if it did not try."""
    simulations: int = 0
    """Those of Monte Carlo tree search. Any other strategy has none."""


@pickled_in("rumbo")
@dataclass(eq=False, repr=False)
class GameResult(Shown, Generic[MoveT]):
    """The move that a game search chose, and what the position is worth."""

    family = "game"

    move: MoveT | None
    """None if the game is over, if chance moves next, or at depth 0."""
    value: Any
    """For player 0. With three players or more, a tuple with a number for each."""
    line: list[MoveT]
    """The moves of best play by all, from `move` on, up to the first move of chance."""
    exact: bool
    """Whether the value is the game's outcome under best play, and rests on no estimate."""
    depth: int
    """How many moves ahead the search looked."""
    stats: GameStats = field(default_factory=GameStats)
    reason: str | None = None
    """The limit that stopped it short of `max_depth` or of the end: "max_seconds" or "max_memory"."""
    values: dict[Any, Any] | None = None
    """With `every_move=True`, the value of each move, for player 0."""
    trace: GameTrace | None = None
    strategy: Any = None
    game: Any = None

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "game": None}  # The game's functions may not pickle.

    @property
    def basis(self) -> str:
        """What a value that is not exact rests on."""
        if self.stats.simulations:
            return f"after {self.stats.simulations:,} simulations"
        return f"at depth {self.depth}"

    def __repr__(self) -> str:
        moves = list(map(label, self.line[:_SHOWN_MOVES]))
        if len(self.line) > _SHOWN_MOVES:
            moves.append("…")
        proof = "exact" if self.exact else self.basis
        return f"GameResult(value {value_text(self.value)}, {proof}: {' → '.join(moves) or 'no move'})"

    def to_dict(self) -> dict[str, Any]:
        """The fields as plain data, fit for JSON, where an infinite value is "inf" or "-inf"."""
        data = {
            name: plain(getattr(self, name))
            for name in ("move", "value", "line", "exact", "depth", "reason", "stats")
        }
        data["value"] = _plain_value(self.value)
        data["values"] = None
        if self.values is not None:
            data["values"] = [
                {"move": plain(move), "value": _plain_value(v)} for move, v in self.values.items()
            ]
        data["trace"] = None if self.trace is None else self.trace.to_list()
        return data


def _plain_value(value: Any) -> Any:
    if isinstance(value, tuple):
        return list(map(_plain_value, value))
    return str(value) if plain(value) is None else plain(value)
