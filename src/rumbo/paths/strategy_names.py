"""Strategies by their short names."""

from typing import Any

from rumbo.core.errors import ProblemError, brief
from rumbo.core.names import named
from rumbo.paths import local, strategies
from rumbo.paths.strategy import Strategy

STRATEGIES: dict[str, type[Strategy]] = {
    kind.name: kind
    for module in (strategies, local)
    for kind in vars(module).values()
    if isinstance(kind, type) and issubclass(kind, Strategy) and kind.name
}


def as_strategy(given: Any) -> Strategy:
    """From a strategy, its class, a text such as "astar:weight=2" or "beam:3", or an agenda."""
    if isinstance(given, Strategy):
        return given
    if isinstance(given, str):
        return named(given, STRATEGIES)
    if isinstance(given, type) and issubclass(given, Strategy):
        return named(given.__name__, {given.__name__: given})
    if hasattr(given, "add") and hasattr(given, "take"):
        return strategies.OwnAgenda(given)
    raise ProblemError(
        f"{brief(given)} is no strategy for paths. Give one such as AStar(), its name ({', '.join(STRATEGIES)}), "
        "or an agenda with add(nodes) and take()"
    )
