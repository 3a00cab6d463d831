"""State-space search: describe a problem with a few ordinary functions, and any strategy solves it."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

# Each name loads its module on first use, so that `import rumbo` costs next to nothing.
_HOMES = {
    "core.errors": "CompileError FormatError ProblemError RumboError",
    "core.freeze": "freeze",
    "core.status": "Stats",
    "paths.node": "Node",
    "paths.problem": "Problem",
    "paths.result": "Result",
    "paths.search": "Search search solutions",
    "paths.strategies": "AStar Beam BestFirst Bidirectional BranchAndBound BreadthFirst BritishMuseum "
    "DepthFirst Focal Greedy HillClimbing IDAStar IterativeDeepening SMAStar UniformCost",
    "paths.strategy": "Strategy",
    "paths.trace": "Step Trace",
    "paths.best_paths": "best_paths",
    "paths.distances": "distances",
    "paths.maximize": "maximize",
    "paths.local": "Annealing Climbing",
    "games": "AlphaBeta Game Minimax SSSStar Scout best_move game_tree read_game_tree",
    "andor": "AOStar AndOr Plan PlanResult plan",
    "heuristics": "pattern_database",
    "analysis": "check compare estimate starts_at_depth",
    "parallel": "WorkersLost count_solutions search_many",
}
_HOME_OF = {name: home for home, names in _HOMES.items() for name in names.split()}
__all__ = sorted(_HOME_OF)


def __getattr__(name: str) -> Any:
    if name in ("spaces", "show"):
        return import_module(f"rumbo.{name}")
    if name not in _HOME_OF:
        raise AttributeError(f"module 'rumbo' has no attribute {name!r}")
    globals()[name] = getattr(import_module(f"rumbo.{_HOME_OF[name]}"), name)
    return globals()[name]


def __dir__() -> list[str]:
    return [*__all__, "spaces", "show"]
