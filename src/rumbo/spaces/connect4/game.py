"""Connect Four as a `Game`."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import Any, ClassVar, NamedTuple

from rumbo.core.errors import ProblemError, brief
from rumbo.core.pickles import pickled_in
from rumbo.core.types import State
from rumbo.engine.engine import INTERPRETED, Engine
from rumbo.engine.kept import Idle
from rumbo.engine.policy import Account, AtOnce, BuiltIn, account_of
from rumbo.games.game import Game
from rumbo.games.rules.base import Purpose, Rules
from rumbo.spaces.connect4.bitboards import BOTTOM, CELLS, COLUMNS, ROWS, has_four, playable
from rumbo.spaces.connect4.rules import ConnectFourRules

_CELLS_OF = {column + 1: 0b111111 << 7 * column for column in range(COLUMNS)}
_CELLS_BY_NAME = {name: cells for column, cells in _CELLS_OF.items() for name in (column, str(column))}
_PLAIN = ConnectFourRules(INTERPRETED, "textbook")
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
    if isinstance(moves, str):
        moves = "".join(moves.replace(",", " ").split())
    elif not isinstance(moves, Iterable):
        raise ProblemError(f"give the moves as text, such as '4453', not {brief(moves)}")
    columns: list[Any] = list(moves)
    own = stones = 0
    for column in columns:
        cell = stones + BOTTOM & _CELLS_BY_NAME.get(column, 0)
        if not cell:
            break
        own, stones = own ^ stones, stones | cell
    # Nobody had four before the last move, or else the slow way says what is wrong.
    if stones.bit_count() < len(columns) or has_four(own) or (columns and has_four(own ^ stones ^ cell)):
        position = Position()
        for column in columns:
            position = _play(position, column)
    return ConnectFour(Position(own ^ stones, own) if len(columns) & 1 else Position(own, own ^ stones))


class ConnectFour(Game):
    spares: ClassVar[Idle[Any]] = Idle()

    def __init__(self, start: Position):
        vars(self).update(vars(_AS_FUNCTIONS), start=start)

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
