"""AO*, and the strategies of `plan` by their names."""

from dataclasses import dataclass
from typing import Any

from rumbo.core.errors import ProblemError
from rumbo.core.names import named
from rumbo.core.pickles import pickled_in
from rumbo.paths.run.procedure import Procedure
from rumbo.paths.run.setup import Setup
from rumbo.paths.strategies import TRUE_H, Bidirectional
from rumbo.paths.strategy import Properties, Strategy
from rumbo.paths.strategy_names import STRATEGIES, as_strategy


@pickled_in("rumbo")
@dataclass(frozen=True)
class AOStar(Strategy):
    """Expand a tip of the partial plan that looks cheapest, then revise the estimates above it.

    The plan is a cheapest one if h never overestimates; h need not be consistent. Of equal options the
    first goes first. Where revising would cost more than expanding, it expands ahead of need.
    """

    name = "aostar"
    properties = Properties("yes", TRUE_H, "subproblems and options", "subproblems and options")

    def procedure(self, setup: Setup) -> Procedure:
        raise ProblemError("AOStar is for AND/OR problems, under plan(); for a path use AStar()")


def plan_strategy(given: Any) -> Strategy:
    if given is None:
        return AOStar()
    kinds: dict[str, type[Strategy]] = {AOStar.name: AOStar, **STRATEGIES}
    strategy = named(given, kinds) if isinstance(given, str) else as_strategy(given)
    if isinstance(strategy, Bidirectional):
        raise ProblemError("a plan has no one goal to search back from, so Bidirectional has no AND/OR form")
    return strategy
