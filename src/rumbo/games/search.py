"""`best_move`: its options, and its result."""

from collections.abc import Iterable
from typing import Any

from rumbo.core.errors import ProblemError, brief
from rumbo.core.freeze import freeze
from rumbo.core.limits import Limits, checked_limit
from rumbo.core.types import MoveT, StateT
from rumbo.core.workers import AnyExecutor, checked_workers
from rumbo.engine.driver import Driver, Progress
from rumbo.engine.engine import INTERPRETED, NEVER
from rumbo.games.game import Game
from rumbo.games.loops.walk import Answer
from rumbo.games.request import Request
from rumbo.games.result import GameResult, GameStats
from rumbo.games.schedule import Schedule
from rumbo.games.strategies import GameStrategy, MonteCarlo, as_strategy
from rumbo.games.trace import GameTrace, Visit

_START: Any = object()
_SHARE_TO_SEARCH = 0.95  # of max_seconds; freeing the table takes the rest


def best_move(
    game: Game[StateT, MoveT],
    strategy: GameStrategy | type[GameStrategy] | str | None = None,
    *,
    state: StateT = _START,
    history: Iterable[StateT] | None = None,
    max_depth: int | None = None,
    max_seconds: float | None = None,
    max_memory: int | None = None,
    every_move: bool = False,
    compile: bool | None = None,
    trace: bool = False,
    progress: Progress = None,
    workers: int | None = None,
    executor: AnyExecutor | None = None,
) -> GameResult[MoveT]:
    """The best move from `state`, by default the start, and its value for player 0.

    Args:
        game: the rules.
        strategy: `Minimax()`, `AlphaBeta()`, `Scout()`, `SSSStar()`, `MonteCarlo()` or a short name. By default,
            `Strongest()`.
        state: the position to move from.
        history: earlier positions, whose return is a draw in a game without chance.
        max_depth: score the positions so many moves ahead. A move of chance does not count.
        max_seconds: stop after so long, and answer from the last depth that was finished.
        max_memory: stop likewise once the process has grown by so many bytes.
        every_move: also find the value of each move, in the result's `values`.
        compile: by default a long search goes over to machine code. True insists, or raises CompileError.
            False forbids it.
        trace: record the tree. A traced search is interpreted, on one thread.
        progress: True shows a bar on a terminal. A function is called with the stats now and then.
        workers: share the moves among so many threads. That changes neither the value nor the move.
            `MonteCarlo` grows a tree on each, and pools them.
        executor: share them over this `concurrent.futures.Executor` or Dask client.

    >>> from rumbo.games import game_tree
    >>> best_move(game_tree([[3, 12], [2, 4]]))
    GameResult(value 3, exact: a → a)
    """
    if not isinstance(game, Game):
        raise ProblemError(f"best_move needs a Game, not {brief(game)}")
    state = game.start if state is _START else state
    # The options are tested one by one, since even a tuple of them would show in the time of a kept search.
    has_no_limit = max_depth is max_seconds is max_memory is None and (compile is None or compile is True)
    is_plain = strategy is history is progress is workers is executor is None and not (every_move or trace)
    if has_no_limit and is_plain and (result := game.answer_at_once(state)) is not None:
        return result
    if compile not in (None, True, False):
        raise ProblemError(f"compile must be True, False or None, not {brief(compile)}")
    if history is not None and (isinstance(history, str) or not isinstance(history, Iterable)):
        raise ProblemError(f"history takes a list of earlier states, not {brief(history)}")
    request = Request(
        game,
        as_strategy(strategy),
        state,
        [] if history is None else list(history),
        bool(every_move),
        bool(trace),
    )
    horizon = request.horizon = NEVER if max_depth is None else _horizon(max_depth)
    driver = Driver(progress)
    if max_seconds is not None or max_memory is not None:
        limits = Limits(None, max_seconds, max_memory)
        if limits.max_seconds is not None:
            limits.max_seconds = float(limits.max_seconds) * _SHARE_TO_SEARCH
        driver.allow(limits)
    workers = checked_workers(workers, executor)
    request.strategy.check(game)
    if trace:
        compile, workers, executor = False, None, None
    if isinstance(request.strategy, MonteCarlo):
        answer, stats, reason = _sample(request, driver, horizon, compile, workers, executor)
    else:
        sharing = None if executor is None and workers in (None, 1) else (workers, executor)
        schedule = Schedule(request, driver, horizon, sharing)
        reason = schedule.run(compile)
        answer, stats = schedule.answer() or _unsearched(game, state, horizon), schedule.stats(driver.seconds)
    return GameResult(
        answer.line[0] if answer.line else None,
        answer.value,
        answer.line,
        answer.exact,
        answer.depth,
        stats,
        None if answer.exact else reason,
        {_hashable(move): value for move, value in answer.values} if every_move else None,
        None if answer.tree is None else GameTrace(answer.tree, game, answer.line),
        request.strategy,
        game,
    )


def _horizon(max_depth: Any) -> int:
    depth = checked_limit("max_depth", max_depth, whole=True)
    return NEVER if depth is None else min(depth, NEVER)


def _sample(
    request: Request, driver: Driver, horizon: int, compile: bool | None, workers: int | None, executor: Any
) -> tuple[Answer, GameStats, str | None]:
    from rumbo.games.monte_carlo.job import Sampling

    game, state = request.game, request.state
    if executor is not None:
        raise ProblemError("MonteCarlo runs on threads of its own: give workers=, and no executor")
    game.longest(state)  # A built-in game checks the state here.
    moves = game.legal_moves(state)
    if horizon == 0 or not (moves or game.outcomes(state)):
        answer = _unsearched(game, state, horizon)
        if request.tracing:
            answer.tree = Visit(state, value=answer.value, why="finished" if answer.exact else "horizon")
        return answer, GameStats(1, 1), None
    sampling = Sampling(request, driver, horizon, workers or 1)
    reason = sampling.run(compile)
    # With no simulation there is nothing to go by, since an unfinished game need not have a score.
    unknown = Answer(None, (0,) * len(game.players) if len(game.players) > 2 else 0, moves[:1], False, 0)
    answer = sampling.answer() or unknown
    sampling.keep_trees()
    return answer, sampling.stats(driver.seconds), reason


def _unsearched(game: Game, state: Any, horizon: int) -> Answer:
    """The answer when no depth was finished: the position's own score, and the first legal move."""
    rules = game.rulebook(INTERPRETED, [state])("textbook")
    moves = game.legal_moves(state)
    is_over = not (moves or game.outcomes(state))
    return Answer(None, rules.value_of(rules.encode(state), 0), moves[:1] if horizon else [], is_over, 0)


def _hashable(move: Any) -> Any:
    try:
        hash(move)
    except TypeError:
        return freeze(move)
    return move
