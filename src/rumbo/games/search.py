"""`best_move`: searchers driven under limits, and the result that they earn."""

from collections.abc import Iterable
from typing import Any

from rumbo.core.driver import Driver, Progress
from rumbo.core.engine import INTERPRETED, NEVER, Engine, compiled_engine
from rumbo.core.errors import CompileError, ProblemError, brief
from rumbo.core.freeze import freeze
from rumbo.core.limits import Limits, checked_limit
from rumbo.core.status import FOUND, RUNNING
from rumbo.games.game import Game
from rumbo.games.result import GameResult, GameStats
from rumbo.games.searcher import Question, Searcher
from rumbo.games.strategies import Strongest, as_strategy
from rumbo.games.trace import GameTrace
from rumbo.games.walk import Answer

_START: Any = object()
_LONGEST_DIVE = 200_000  # plies, after which a search to the end leaves the game to the deepening one
_TURN = 256  # positions that a searcher may run ahead of its share, at least
_COMPILED_GAIN = 128  # the driver's first slices are sized for interpreted steps
_TIME_TO_LOAD, _TIME_TO_COMPILE = 0.3, 10  # seconds that must be left, to go over to compiled code unasked


def best_move(
    game: Game,
    strategy: Any = None,
    *,
    state: Any = _START,
    history: Iterable[Any] | None = None,
    max_depth: int | None = None,
    max_seconds: float | None = None,
    max_memory: int | None = None,
    every_move: bool = False,
    compile: bool | None = None,
    trace: bool = False,
    progress: Progress = None,
    workers: int | None = None,
    executor: Any = None,
) -> GameResult:
    """The best move from `state`, by default the start, and its value for player 0.

    `history` holds earlier positions, whose return is a draw. With `max_seconds` the answer is that of the
    last depth finished. `every_move` also finds the value of each move.

    >>> from rumbo.games import game_tree
    >>> best_move(game_tree([[3, 12], [2, 4]]))
    GameResult(value 3, exact: a → a)
    """
    if not isinstance(game, Game):
        raise ProblemError(f"best_move needs a Game, not {brief(game)}")
    if compile not in (None, True, False):
        raise ProblemError(f"compile must be True, False or None, not {brief(compile)}")
    if not isinstance(history, Iterable | None) or isinstance(history, str):
        raise ProblemError(f"history takes a list of earlier states, not {brief(history)}")
    state = game.start if state is _START else state
    question = Question(
        game,
        as_strategy(strategy),
        state,
        [] if history is None else list(history),
        bool(every_move),
        bool(trace),
    )
    depth = checked_limit("max_depth", max_depth, whole=True)
    driver = Driver(progress)
    limits = Limits(None, max_seconds, max_memory)
    driver.allow(limits)
    search = _Search(
        question, driver, NEVER if depth is None else min(depth, NEVER), limits.max_seconds is not None
    )
    return search.run(False if trace else compile)


class _Search:
    """Up to two searchers take turns. One deepens, so that there is always an answer and no endless line
    can swallow the search; the other goes straight to the end, which is quickest when it can be reached.
    """

    def __init__(self, question: Question, driver: Driver, horizon: int, timed: bool):
        self.question, self.driver, self.timed = question, driver, timed
        self.longest = question.game.longest(question.state)
        self.horizon = NEVER if self.longest is not None and horizon >= self.longest else horizon
        self.engine: Engine = INTERPRETED
        self.patience: int | None = None
        self.searchers: list[Searcher] = []
        self.shares: list[int] = []
        self.earlier: Answer | None = None  # from before the search began again

    def run(self, compile: bool | None) -> GameResult:
        self.patience = self.question.game.patience() if compile is None else None
        try:
            if self.patience == 0:
                self.compile_unasked()
            if not self.searchers:
                self.build(compiled_engine() if compile else INTERPRETED)
            signal = self.driver.drive(self)
            return self.result(signal if isinstance(signal, str) else None)
        finally:
            for searcher in self.searchers:
                searcher.close()

    def build(self, engine: Engine) -> None:
        default = isinstance(self.question.strategy, Strongest)
        if default and self.horizon != NEVER:
            shares = {True: 1}  # by whether the searcher deepens
        elif self.timed:
            shares = {True: 3 if default and self.longest is None else 1, False: 1}
        else:
            shares = {False: 8, True: 1} if default and self.longest is None else {False: 1}
        searchers = [Searcher(self.question, engine, self.horizon, deepens, self.timed) for deepens in shares]
        self.earlier = self.answer()
        self.engine, self.searchers, self.shares = engine, searchers, list(shares.values())

    def compile_unasked(self) -> None:
        loaded, self.patience = self.patience == 0, None
        if not loaded and self.driver.seconds_left < _TIME_TO_LOAD:
            return
        from rumbo.native.loader import NotCached, may_compile

        token = may_compile.set(self.driver.seconds_left > _TIME_TO_COMPILE)
        try:
            self.build(compiled_engine())
        except (NotCached, CompileError):  # nobody asked for it, and the interpreted search goes on
            pass
        finally:
            may_compile.reset(token)

    # What the driver calls

    @property
    def steps(self) -> int:
        visited = sum(searcher.counts[0] for searcher in self.searchers)
        return visited // _COMPILED_GAIN if self.engine.compiled else visited

    def advance(self, budget: int) -> int:
        if self.patience is not None and self.steps >= self.patience:
            self.compile_unasked()
            return RUNNING
        searcher = self.searchers[0]
        budget *= _COMPILED_GAIN if self.engine.compiled else 1
        if len(self.searchers) > 1:
            searcher, left = self.whose_turn()
            budget = min(budget, left)
        searcher.advance(budget)
        return FOUND if searcher.done else RUNNING

    def whose_turn(self) -> tuple[Searcher, int]:
        """And for how many positions more. Turns end at fixed counts, so the clock cannot change them."""
        for searcher, other in (self.searchers, self.searchers[::-1]):
            if not searcher.deepens and searcher.deepest > _LONGEST_DIVE and self.horizon == NEVER:
                return other, NEVER
        turn = _TURN if self.timed else 8 * _TURN
        while True:
            for searcher, share in zip(self.searchers, self.shares, strict=True):
                if searcher.counts[0] < turn * share:
                    return searcher, turn * share - searcher.counts[0]
            turn += turn // 2

    def stats(self, seconds: float) -> GameStats:
        # A textbook strategy that finishes has the textbook's counts, whether or not a clock was running.
        finished = [searcher for searcher in self.searchers if searcher.done]
        counted = (
            finished if finished and not isinstance(self.question.strategy, Strongest) else self.searchers
        )
        visited, leaves, cutoffs = map(sum, zip(*(searcher.counts for searcher in counted), strict=True))
        return GameStats(visited, leaves, cutoffs, seconds, self.engine.compiled)

    # Results

    def answer(self) -> Answer | None:
        for searcher in self.searchers:
            if searcher.done:
                return searcher.answer
        answers = [self.earlier, *(searcher.answer for searcher in self.searchers)]
        return max(filter(None, answers), key=lambda answer: answer.depth, default=None)

    def unsearched(self) -> Answer:
        """With no time to look one move ahead: the position's own score, and the first legal move."""
        game, state = self.question.game, self.question.state
        rules = game.rules(INTERPRETED, "textbook", [state])
        line = game.legal_moves(state)[:1] if self.horizon else []
        value = rules.decode_score(rules.score(rules.encode(state), 0))
        return Answer(None, value, line, not game.legal_moves(state), 0)

    def result(self, reason: str | None) -> GameResult:
        question = self.question
        answer = self.answer() or self.unsearched()
        values = {_hashable(move): value for move, value in answer.values}
        return GameResult(
            answer.line[0] if answer.line else None,
            answer.value,
            answer.line,
            answer.exact,
            answer.depth,
            self.stats(self.driver.seconds),
            None if answer.exact else reason,
            values if question.every_move else None,
            answer.tree and GameTrace(answer.tree, question.game, answer.line),
            question.strategy,
            question.game,
        )


def _hashable(move: Any) -> Any:
    try:
        hash(move)
    except TypeError:
        return freeze(move)
    return move
