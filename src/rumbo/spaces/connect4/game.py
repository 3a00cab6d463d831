"""Connect Four as a `Game`."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial, reduce
from itertools import count
from operator import itemgetter
from typing import Any, ClassVar, NamedTuple

from rumbo.core.errors import ProblemError, brief
from rumbo.core.pickles import pickled_in
from rumbo.core.types import State
from rumbo.engine.engine import INTERPRETED, Engine
from rumbo.engine.kept import Idle
from rumbo.engine.policy import Account, AtOnce, BuiltIn, account_of
from rumbo.games.game import Game
from rumbo.games.rules.base import Purpose, Rules
from rumbo.spaces.connect4.bitboards import CELLS, COLUMNS, ROWS, has_four, playable
from rumbo.spaces.connect4.rules import ConnectFourRules

_CELLS_OF = {column + 1: 0b111111 << 7 * column for column in range(COLUMNS)}
_CELLS_BY_NAME = {name: cells for column, cells in _CELLS_OF.items() for name in (column, str(column))}
_CELLS_UPWARDS = [[1 << 7 * column + row for row in range(ROWS)] for column in range(COLUMNS)]
_COLUMN_NUMBERS = bytes((letter - ord("1")) % 256 for letter in range(256))
# The kept search is other machine code, so it is made only for a program that solves many positions.
_CALLS_TO_KEEP, _repeated_calls = 20, count()
_PLAIN = ConnectFourRules(INTERPRETED, "textbook")
_PLAIN.unit = int(_PLAIN.unit)  # It is never woven, and so the functions below can be lowered.
_KEPT = AtOnce()  # A compiled loop is waiting.


@pickled_in("rumbo.stored")
class Position(NamedTuple):
    """Each player's stones, as bits."""

    first: int = 0
    second: int = 0

    def __str__(self) -> str:
        def mark(bit: int) -> str:
            return "X" if self.first >> bit & 1 else "O" if self.second >> bit & 1 else "."

        return "/".join("".join(mark(7 * at + row) for at in range(COLUMNS)) for row in reversed(range(ROWS)))


def connect_four(moves: str | Iterable[int] = "") -> "ConnectFour":
    """The game after these moves, which are columns from 1 to 7. Player 0 dropped the first stone.

    A win is worth 22 minus the winner's stones. An unfinished game's estimate lies between -1 and 1.

    >>> from rumbo import best_move
    >>> best_move(connect_four("4455"))
    GameResult(value 18, exact: 3 → 1 → 2)
    """
    if not isinstance(moves, str):
        if not isinstance(moves, Iterable):
            raise ProblemError(f"give the moves as text, such as '4453', not {brief(moves)}")
        return ConnectFour(reduce(_play, moves, Position()))
    if not moves.isdigit():
        moves = "".join(moves.replace(",", " ").split())
    return ConnectFour(_read_quickly(moves) or reduce(_play, moves, Position()))


def _read_quickly(moves: str) -> Position | None:
    """The position, or None if something may be wrong with the moves. Reading them is much of a short search."""
    free = list(map(iter, _CELLS_UPWARDS))
    try:
        cells = list(map(next, itemgetter(*moves.encode().translate(_COLUMN_NUMBERS))(free)))
    except (IndexError, TypeError, UnicodeError):  # A move is no column, or there are fewer than two.
        return None
    if len(cells) < len(moves):  # A column has run out of cells.
        return None
    first, second = sum(cells[::2]), sum(cells[1::2])
    earlier = (first & ~cells[-1]) << 64 | second & ~cells[-1]  # both players' stones, before the last move
    return None if has_four(earlier) else Position(first, second)


class ConnectFour(Game):
    spares: ClassVar[Idle[Any]] = Idle()
    _kept: ClassVar[Idle[Any]] = Idle()

    def __init__(self, start: Position):
        self.start = start  # All its other parts are those of the class.

    def answer_at_once(self, state: State) -> Any:
        kept = self._kept.take()
        if kept is None:
            if not (self.spares and next(_repeated_calls) >= _CALLS_TO_KEEP):
                return None
            from rumbo.spaces.connect4.kept_search import KeptSearch

            kept = KeptSearch()
        try:
            result = kept.best_move(self, state[0], state[1]) if type(state) is Position else None
        except MemoryError:
            return None  # The general search says that it was stopped.
        self._kept.give_back(kept)
        return result

    def rulebook(self, engine: Engine, states: Sequence[Any]) -> Callable[[Purpose], Rules]:
        return partial(ConnectFourRules, engine)

    def for_playouts(self, policy: Any) -> Game:
        return _PlayedOut(self.start) if policy is None else super().for_playouts(policy)

    def account(self) -> Account:
        return _KEPT if self.spares else account_of(type(self), BuiltIn)

    def longest(self, state: State) -> int:
        if not isinstance(state, Position):
            raise ProblemError(f"{brief(state)} is no position; make one with connect_four(moves).start")
        return CELLS - (state.first | state.second).bit_count()


class _PlayedOut(ConnectFour):
    def account(self) -> Account:
        return account_of(type(self), BuiltIn)


def _turn(position: Position) -> int:
    return (position.first | position.second).bit_count() & 1


def _is_over(position: Position) -> bool:
    return has_four(position.first) or has_four(position.second) or not playable(sum(position))


def _moves(position: Position) -> list[int]:
    open_cells = 0 if _is_over(position) else playable(sum(position))
    return [column for column, cells in _CELLS_OF.items() if cells & open_cells]


def _play(position: Position, column: Any) -> Position:
    number = sum(position).bit_count() + 1
    if column not in _CELLS_BY_NAME:
        raise ProblemError(f"move {number} is {brief(column)}, but the columns are 1 to 7")
    if _is_over(position):
        raise ProblemError(f"move {number} comes after the game is over")
    cell = playable(sum(position)) & _CELLS_BY_NAME[column]
    if not cell:
        raise ProblemError(f"move {number} is in column {column}, which is full")
    first, second = position
    return Position(first, second | cell) if _turn(position) else Position(first | cell, second)


def _score(position: Position) -> float:
    return _PLAIN.decode_score(_PLAIN.score(_PLAIN.encode(position), 0))


def _show(position: Position) -> str:
    return "\n".join(" ".join(row) for row in (*str(position).split("/"), "1234567"))


_AS_FUNCTIONS = Game(
    start=Position(),
    moves=_moves,
    play=_play,
    turn=_turn,
    score=_score,
    is_over=_is_over,
    repeats=False,
    show=_show,
)
for _name, _part in vars(_AS_FUNCTIONS).items():
    setattr(ConnectFour, _name, staticmethod(_part) if callable(_part) else _part)
