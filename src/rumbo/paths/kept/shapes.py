"""Tells which searches can share one loop, and lends them the loops that are kept.

Building a search takes about as long as expanding fifty nodes. Problems of the same shape differ only in their states
and functions, so once a shape has come often enough, its loop is woven and kept.
"""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from rumbo.engine.driver import Progress
from rumbo.engine.kept import Idle
from rumbo.paths.problem import Problem
from rumbo.paths.result import Result
from rumbo.paths.strategy import Strategy

if TYPE_CHECKING:
    from rumbo.paths.kept.loop import KeptLoop

SEARCHES_BEFORE_KEEPING = 100
"""Building so many searches, and running them unwoven, takes about as long as weaving the loop."""
_MOST_SHAPES = 1000
_PLAIN_TYPES = frozenset({bool, int, float, str, type(None)})
_OPTIONS = frozenset(
    {"compile", "max_expansions", "max_seconds", "max_depth", "max_cost", "prune", "ties", "goal_test"}
)


class Shape:
    """One strategy and set of options, on problems that have the same kinds of parts and the same code for moves."""

    def __init__(self) -> None:
        self.idle: Idle[KeptLoop] = Idle()
        self.searches = 0
        self.can_be_kept = True


_shapes: dict[tuple[Any, ...], Shape] = {}


def kept_search(
    problem: Problem, strategy: Any, options: Mapping[str, Any], watch: Progress = None
) -> Result | None:
    """The result of `search` from a kept loop, or None if the search must be built.

    `watch` is as the option `progress`, except that it is not called for a search that ends at once.
    """
    if problem.negative or problem.approximate or not (problem.resources is problem.goal_cost is None):
        return None
    edges, successors, goals = problem.edges, problem.successors, problem.goals
    key: tuple[Any, ...] = (
        # The code only keeps apart functions of which some are compiled, so it does no harm if its id is reused.
        id(getattr(successors if edges is None else edges, "__code__", None)),
        type(edges),
        type(successors),
        type(problem.cost),
        type(problem.heuristic),
        type(problem.key),
        type(problem.is_goal),
        None if goals is None else len(goals) == 1,
        strategy,
    )
    if options:
        key = (key, *options.items(), *map(type, options.values()))  # 1, 1.0 and True are equal
    try:
        shape = _shapes[key]
        kept = shape.idle.pop()
    except KeyError:
        _note_shape(key, strategy, options)
        return None
    except TypeError:  # The strategy or an option cannot be hashed.
        return None
    except IndexError:
        kept = None
    try:
        if kept is not None:
            kept.take_up(problem)
        elif (kept := _built(shape, problem, strategy, options)) is None:
            return None
        outcome = kept.run(problem, strategy, options)
        del kept  # A search that goes on in machine code must be able to free this loop's nodes.
        return outcome if isinstance(outcome, Result) else outcome.finish(watch)
    except MemoryError:
        return Result("limit", "max_memory", problem=problem)


def _note_shape(key: tuple[Any, ...], strategy: Any, options: Mapping[str, Any]) -> None:
    """The key is kept for good, so it must hold none of the user's objects."""
    settings = [*options.values()]
    if isinstance(strategy, Strategy) and type(strategy).__module__ == "rumbo":
        settings += vars(strategy).values()
    elif not (isinstance(strategy, type) and strategy.__module__ == "rumbo"):
        settings.append(strategy)
    if (
        options.keys() <= _OPTIONS
        and _PLAIN_TYPES.issuperset(map(type, settings))
        and (options.get("compile") is None or options["compile"] is False)
    ):
        if len(_shapes) >= _MOST_SHAPES:
            _shapes.clear()
        _shapes[key] = Shape()


def _built(shape: Shape, problem: Problem, strategy: Any, options: Mapping[str, Any]) -> "KeptLoop | None":
    shape.searches += 1
    if shape.searches < SEARCHES_BEFORE_KEEPING or not shape.can_be_kept:
        return None
    from rumbo.paths.kept.loop import build

    return build(shape, problem, strategy, options)
