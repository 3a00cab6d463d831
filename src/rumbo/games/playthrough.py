"""A game in progress, and a player who searches for a move at each turn of it."""

from copy import copy
from typing import TYPE_CHECKING, Any

from rumbo.core.errors import ProblemError, brief
from rumbo.games.game import Game
from rumbo.games.result import GameResult
from rumbo.games.rules.function_rules import FunctionRules
from rumbo.games.search import best_move
from rumbo.games.strategies import MonteCarlo, as_strategy

if TYPE_CHECKING:
    from random import Random


class Playthrough:
    """The moves made so far from the game's start, which itself is never changed.

    A seat is a player's place among `game.players`. With `mover_score`, seat 0 is the one to move at the start.
    """

    def __init__(self, game: Game):
        self.game, self._rules = game, FunctionRules(game)
        self.states: list[Any] = [game.start]
        self.numbers: list[int] = []
        """Each move made, by its place among the moves of its position."""
        self.movers: list[int | None] = []
        """The seat that made each move, or None for chance."""

    @property
    def state(self) -> Any:
        return self.states[-1]

    @property
    def plies(self) -> int:
        """How many moves the players have made."""
        return len(self.movers) - self.movers.count(None)

    @property
    def has_repeated(self) -> bool:
        """Whether the game is drawn because the position has come back."""
        if not self.game.repeats or self.game.chance is not None:
            return False
        return self._rules.key(self.state) in map(self._rules.key, self.states[:-1])

    @property
    def is_over(self) -> bool:
        return not (self.game.legal_moves(self.state) or self.game.outcomes(self.state)) or self.has_repeated

    @property
    def mover(self) -> int | None:
        """The seat to move in an unfinished game, or None for chance."""
        if self.game.outcomes(self.state):
            return None
        side = self._rules.side(self.state, self.plies)
        return side if self._rules.many else int(side < 0)

    def scores(self) -> list[Any]:
        """What each seat has from a finished game."""
        if self.has_repeated:
            return [0] * len(self.game.players)
        value = self._rules.value_of(self.state, self.plies)
        return list(value) if self._rules.many else [value, -value][: len(self.game.players)]

    def make(self, move: Any) -> None:
        moves = self.game.legal_moves(self.state) or [move for move, _ in self.game.outcomes(self.state)]
        for number, legal in enumerate(moves):
            if _are_equal(legal, move):
                mover, after = self.mover, self.game.after(self.state, legal)
                self.states.append(after)
                self.numbers.append(number)
                self.movers.append(mover)
                return
        raise ProblemError(f"{brief(move)} is not one of the moves of {brief(self.state)}")

    def roll(self, random: "Random") -> Any:
        """Let chance make its move, and give that."""
        moves, probabilities = zip(*self.game.outcomes(self.state), strict=True)
        [move] = random.choices(moves, list(map(float, probabilities)))
        self.make(move)
        return move

    def go_back_to(self, length: int) -> None:
        """Take back all but the first so many moves."""
        del self.states[length + 1 :], self.numbers[length:], self.movers[length:]


def _are_equal(one: Any, other: Any) -> bool:
    equal = one == other
    if hasattr(equal, "all"):  # The moves are arrays.
        return bool(equal.all())
    # Moves that are compared by identity are made anew each time that they are listed.
    by_identity = type(one).__eq__ is object.__eq__ and type(one) is type(other) and hasattr(one, "__dict__")
    return bool(equal) or (by_identity and vars(one) == vars(other))


class Player:
    """Calls `best_move` with one strategy and the same options. `MonteCarlo` keeps its tree from move to move.

    >>> from rumbo.examples.nim import game
    >>> course, player = Playthrough(game), Player("mcts:2000")
    >>> while not course.is_over:
    ...     course.make(player.think(course).move)
    >>> course.state
    (0, 0, 0)
    """

    def __init__(self, strategy: Any = None, **options: Any):
        self.strategy, self.options = as_strategy(strategy), options
        self._kept: Any = None
        self._seen: tuple[Playthrough | None, list[int]] = None, []  # where it last thought
        if isinstance(self.strategy, MonteCarlo):
            from rumbo.games.monte_carlo.branches import KeptTree

            self.strategy, self._kept = copy(self.strategy), KeptTree()

    def think(self, course: Playthrough) -> GameResult:
        history = course.states[:-1] if course.game.repeats and course.game.chance is None else None
        if self._kept is None:
            return best_move(course.game, self.strategy, state=course.state, history=history, **self.options)
        (last, numbers), self._seen = self._seen, (None, [])
        if last is course and course.numbers[: len(numbers)] == numbers:
            self._kept.follow(course.numbers[len(numbers) :])
        else:
            self._kept.roots = []
        vars(self.strategy)["kept"] = self._kept
        try:
            result = best_move(
                course.game, self.strategy, state=course.state, history=history, **self.options
            )
        finally:
            del vars(self.strategy)["kept"]  # The result holds the strategy, and may be pickled.
        if result.stats.simulations:
            self._seen = course, list(course.numbers)
        return result
