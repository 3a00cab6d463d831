"""A game whose `play` changes one board, which `undo` changes back.

The loops still hold many states at once. Each is a `Place`: a line of moves from the board as it was given. The
board is brought to a place only when one of the user's functions is asked about it, so every loop works unchanged.
"""

import inspect
from collections.abc import Callable
from copy import deepcopy
from typing import TYPE_CHECKING, Any

from rumbo.core.errors import ProblemError, brief
from rumbo.core.types import State
from rumbo.games.rules.function_rules import FunctionRules

if TYPE_CHECKING:
    from rumbo.games.game import Game


class Place:
    __slots__ = ("board", "depth", "move", "parent")

    def __init__(self, board: "Board", parent: Any, move: Any, depth: int):
        self.board, self.parent, self.move, self.depth = board, parent, move, depth

    def __repr__(self) -> str:
        return repr(self.board.at(self))


class Board:
    """The user's object, and the place that it now stands for."""

    def __init__(self, game: "Game", state: Any):
        assert game.undo and game.key
        self.state, self.play, self.undo = state, game.play, _taking_a_move(game.undo)
        self.root = self.now = Place(self, None, None, 0)
        self.key_of, self.key = game.key, game.key(state)
        self.broken_off: Place | None = None  # where a `play` that raised was going

    def at(self, place: Place) -> Any:
        """Take moves back as far as needed, and make those that lead to the place."""
        if place is not self.now:
            ahead = []
            while place is not self.now:
                if place.depth > self.now.depth:
                    ahead.append(place)
                    place = place.parent
                else:
                    self.undo(self.state, self.now.move)
                    self.now = self.now.parent
            for place in reversed(ahead):
                self.make(place)
        return self.state

    def make(self, place: Place) -> None:
        try:
            given = self.play(self.state, place.move)
        except BaseException:
            self.broken_off = place
            raise
        if type(given) is type(self.state) and given is not self.state:
            raise ProblemError("with undo=, play must change the state in place, but it gave a new one")
        self.now = place

    def put_back(self) -> None:
        state, broken_off, self.broken_off = self.at(self.root), self.broken_off, None
        if broken_off is not None and self.key_of(state) != self.key:
            self.undo(state, broken_off.move)  # It had made its move before it raised.
        if self.key_of(state) != self.key:
            raise ProblemError(
                f"undo did not take the moves back: the key was {brief(self.key)}, "
                f"and is now {brief(self.key_of(self.state))}"
            )


def _taking_a_move(undo: Callable[..., Any]) -> Callable[[Any, Any], Any]:
    """A board that keeps its own moves, as python-chess's does, has a `pop` that takes none."""
    try:
        inspect.signature(undo).bind(None, None)
    except TypeError:
        return lambda state, _: undo(state)
    except ValueError:  # Some built-in functions have no signature.
        pass
    return undo


def _on_places(function: Any) -> Any:
    if function is None:
        return None
    return lambda place, *others: function(place.board.at(place), *others)


def _after(place: Place, move: Any) -> Place:
    return Place(place.board, place, move, place.depth + 1)


class InPlaceRules(FunctionRules):
    def __init__(self, game: "Game", boards: dict[int, Board]):
        """`boards` are those of one search, by the identity of the user's object. All its loops share them."""
        super().__init__(game, _on_places, _after)
        self.game, self.boards = game, boards

    def encode(self, state: State) -> Place:
        if id(state) not in self.boards:
            self.boards[id(state)] = Board(self.game, state)
        return self.boards[id(state)].root

    def decode(self, state: State) -> Any:
        return deepcopy(state.board.at(state))

    def put_back(self) -> None:
        for board in self.boards.values():
            board.put_back()
