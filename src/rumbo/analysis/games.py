"""Strategies for games side by side: the work that each does on one position, and matches between two."""

from collections.abc import Iterable, Iterator
from dataclasses import asdict, dataclass, field, replace
from random import Random
from typing import Any

from rumbo.core.errors import ProblemError, brief
from rumbo.core.limits import checked_limit
from rumbo.core.plain import plain
from rumbo.core.shown import Shown
from rumbo.core.text import label
from rumbo.games.game import Game
from rumbo.games.playthrough import Player, Playthrough
from rumbo.games.result import GameResult
from rumbo.games.search import best_move
from rumbo.games.strategies import STRATEGIES, GameStrategy, MonteCarlo, as_strategy
from rumbo.show.text.tables import Table
from rumbo.show.words import counted, figure

SECONDS_A_SEARCH, SECONDS_A_MOVE = 15, 0.1  # for a strategy that is given no limit
_LONGEST_GAME = 10_000  # moves
_OWN_OPTIONS = {"max_depth": int, "max_seconds": float, "workers": int}


@dataclass
class Entrant:
    name: str
    strategy: GameStrategy
    options: dict[str, Any]

    @classmethod
    def of(cls, given: Any, game: Game, options: dict[str, Any]) -> "Entrant":
        """Options may follow a name, as in "alphabeta max_depth=4"."""
        words = given.split() if isinstance(given, str) and given.strip() else [given]
        own: dict[str, Any] = {}
        while len(words) > 1 and (name := words[-1].partition("=")[0].replace("-", "_")) in _OWN_OPTIONS:
            word = words.pop()
            try:
                own[name] = _OWN_OPTIONS[name](word.partition("=")[2])
            except ValueError:
                raise ProblemError(f"{name} takes a number, as in {name}=4; not {brief(word)}") from None
        strategy = as_strategy(" ".join(words) if isinstance(given, str) else given)
        strategy.check(game)
        name = " ".join([str(strategy), *(f"{name}={value}" for name, value in reversed(own.items()))])
        return cls(name, strategy, {**options, **own})


@dataclass(eq=False, repr=False)
class GameComparison(Shown):
    """The result of each strategy on one position, by the strategy's name."""

    results: dict[str, GameResult]

    def __iter__(self) -> Iterator[GameResult]:
        return iter(self.results.values())

    def __repr__(self) -> str:
        return str(self.to_table())

    def to_table(self) -> Table:
        headers = [
            "strategy",
            "move",
            "value",
            "exact",
            "depth",
            "visited",
            "leaves",
            "seconds",
            "engine",
            "stopped",
        ]
        rows = [
            [
                name,
                "" if result.move is None else label(result.move),
                figure(result.value),
                "yes" if result.exact else "no",
                *map(str, (result.depth, result.stats.visited, result.stats.leaves)),
                f"{result.stats.seconds:.4f}",
                "compiled" if result.stats.compiled else "interpreted",
                result.reason or "",
            ]
            for name, result in self.results.items()
        ]
        if not any(result.reason for result in self):
            for row in (headers, *rows):
                row.pop()
        return Table(headers, rows, ["value", "depth", "visited", "leaves", "seconds"])

    def to_dict(self) -> dict[str, Any]:
        return {"runs": [{"strategy": name, **result.to_dict()} for name, result in self.results.items()]}


def compare_strategies(game: Game, strategies: Iterable[Any] | None = None, **options: Any) -> GameComparison:
    """Search the game's start by each strategy; by default, by all that can. The options are those of `best_move`.

    Without `max_seconds`, each has 15 seconds.

    >>> from rumbo import game_tree
    >>> tree = game_tree([[6, 8], [4, 9, 7], [2, 5, 3]])
    >>> [result.stats.leaves for result in compare_strategies(tree, ["minimax", "alphabeta"])]
    [8, 4]
    """
    if strategies is None:
        strategies = [kind for kind in STRATEGIES.values() if kind().can_search(game)]
    elif isinstance(strategies, str | type | GameStrategy):
        strategies = [strategies]
    results = {}
    for entrant in [Entrant.of(given, game, options) for given in strategies]:
        strategy = entrant.strategy
        if "max_seconds" not in entrant.options and isinstance(strategy, MonteCarlo):
            strategy = replace(strategy, simulations=strategy.simulations or strategy.usual_simulations)
        results[entrant.name] = _in_time(game, strategy, entrant.options)
    return GameComparison(results)


def _in_time(game: Game, strategy: GameStrategy, options: dict[str, Any]) -> GameResult:
    """A search under a clock deepens, and so counts more. One that ends in time is run again with no clock."""
    result = best_move(game, strategy, **{"max_seconds": SECONDS_A_SEARCH, **options})
    if "max_seconds" in options or result.reason or isinstance(strategy, MonteCarlo):
        return result
    return best_move(game, strategy, **options)


@dataclass
class Standing:
    """How one strategy did in a match."""

    strategy: str
    won: int = 0
    drawn: int = 0
    lost: int = 0
    scores: list[Any] = field(default_factory=list)
    moves: int = 0
    leaves: int = 0
    seconds: float = 0.0


@dataclass(eq=False, repr=False)
class MatchResult(Shown):
    standings: list[Standing]
    different: int
    """How many of the games differed in their moves."""
    unfinished: int = 0

    def __repr__(self) -> str:
        return str(self.to_table())

    def to_table(self) -> Table:
        headers = ["strategy", "won", "drawn", "lost", "mean score", "leaves a move", "seconds a move"]
        rows = [
            [
                each.strategy,
                *map(str, (each.won, each.drawn, each.lost)),
                figure(float(sum(each.scores) / len(each.scores))),
                str(round(each.leaves / max(each.moves, 1))),
                f"{each.seconds / max(each.moves, 1):.4f}",
            ]
            for each in self.standings
        ]
        notes = []
        if self.different < (games := len(self.standings[0].scores)):
            notes.append(
                f"Only {self.different} of the {games} games differed. An opening at random varies them."
            )
        if self.unfinished:
            notes.append(f"{counted(self.unfinished, 'game')} reached {_LONGEST_GAME:,} moves, and scored 0.")
        return Table(headers, rows, headers[1:], notes)

    def to_dict(self) -> dict[str, Any]:
        return dict(plain(asdict(self)))


def match(
    game: Game, first: Any, second: Any, games: int = 10, *, seed: int = 0, opening: int = 0, **options: Any
) -> MatchResult:
    """Let two strategies play each other. The options are those of `best_move`, for each move.

    `first` takes each seat in turn, and `second` all the others. A round of games has the same dice, and the same
    `opening` moves made at random. In a game for one, each plays alone and the higher score wins. A strategy with no
    limit has 0.1 seconds for a move.

    >>> from rumbo.examples.tictactoe import game
    >>> match(game, "strongest max_depth=9", "mcts:2000", games=2).standings[0].drawn
    2
    """
    if not (games := checked_limit("games", games, whole=True)):
        raise ProblemError("a match needs at least one game")
    opening = checked_limit("opening", opening, whole=True) or 0
    entrants = [Entrant.of(given, game, options) for given in (first, second)]
    standings = [Standing(entrant.name) for entrant in entrants]
    seats, played, unfinished = len(game.players), set(), 0
    for number in range(games):
        players = [_player(entrant, seed + number) for entrant in entrants]
        own = number % seats
        # For each playthrough, which of the two has each seat.
        tables = [[0], [1]] if seats == 1 else [[int(seat != own) for seat in range(seats)]]
        scores: list[list[Any]] = [[], []]
        for table in tables:
            course, dice = Playthrough(game), Random(f"{seed} {number // seats}")
            _play(course, [(players[who], standings[who]) for who in table], dice, opening)
            unfinished += not course.is_over
            for who, score in zip(table, course.scores() if course.is_over else [0] * seats, strict=True):
                scores[who].append(score)
        played.add((own, *course.numbers))
        best = [max(each) for each in scores]
        for standing, score, other in zip(standings, best, reversed(best), strict=True):
            standing.scores.append(score)
            standing.won += score > other
            standing.drawn += score == other
            standing.lost += score < other
    return MatchResult(standings, len(played), unfinished)


def _player(entrant: Entrant, shift: int) -> Player:
    strategy, options = entrant.strategy, dict(entrant.options)
    if isinstance(strategy, MonteCarlo):
        strategy = replace(strategy, seed=strategy.seed + shift)
    if options.get("max_depth") == 0:
        raise ProblemError("a player needs a max_depth of at least 1")
    if not (options.keys() & {"max_depth", "max_seconds"} or getattr(strategy, "simulations", None)):
        options["max_seconds"] = SECONDS_A_MOVE
    return Player(strategy, **options)


def _play(course: Playthrough, seats: list[tuple[Player, Standing]], dice: Random, opening: int) -> None:
    while not course.is_over and len(course.numbers) < _LONGEST_GAME:
        if (mover := course.mover) is None:
            course.roll(dice)
        elif course.plies < opening:
            course.make(dice.choice(course.game.legal_moves(course.state)))
        else:
            player, standing = seats[mover]
            result = player.think(course)
            standing.moves += 1
            standing.leaves += result.stats.leaves
            standing.seconds += result.stats.seconds
            course.make(result.move)
