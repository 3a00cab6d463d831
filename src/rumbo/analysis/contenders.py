"""One strategy, with a heuristic and options, as it takes part in a comparison."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from rumbo.analysis.variants import with_heuristic
from rumbo.core.errors import ProblemError, brief
from rumbo.paths import strategies as kinds
from rumbo.paths.options import checked_options
from rumbo.paths.problem import Problem
from rumbo.paths.strategy import Strategy
from rumbo.paths.strategy_names import as_strategy

OWN: Any = object()  # the heuristic that the problem has
_BLIND = kinds.BreadthFirst | kinds.UniformCost | kinds.IterativeDeepening | kinds.BritishMuseum


@dataclass(frozen=True)
class Contender:
    strategy: Strategy
    strategy_name: str
    options: dict[str, Any]
    heuristic: Any = OWN
    heuristic_name: str = ""

    @property
    def name(self) -> str:
        return f"{self.strategy_name} ({self.heuristic_name})" if self.heuristic_name else self.strategy_name

    def version_of(self, problem: Problem) -> Problem:
        return problem if self.heuristic is OWN else with_heuristic(problem, self.heuristic)


def contenders(
    problem: Problem, strategies: Any, heuristics: Any, options: dict[str, Any]
) -> list[Contender]:
    """Each strategy with each heuristic, but just once if it uses none."""
    if strategies is None:
        informed = heuristics is not None or problem.heuristic is not None
        strategies = ["bfs", "dfs", "ucs", "ids"]
        if problem.negative:
            strategies = ["bfs", "dfs", "ids", "bellman-ford"]
        elif informed:
            strategies += ["greedy", "astar", "idastar"]
    guides = [("", OWN)] if heuristics is None else _named_heuristics(heuristics)
    found = []
    for name, given in named(strategies, "strategies"):
        strategy, own = _with_options(given)
        _check({**options, **own})
        name = name or " ".join([str(strategy), *(f"{option}={value}" for option, value in own.items())])
        for guide_name, guide in guides if _is_informed(strategy) else [("", OWN)]:
            found.append(Contender(strategy, name, {**options, **own}, guide, guide_name))
    names = [contender.name for contender in found]
    for name in names:
        if names.count(name) > 1:
            raise ProblemError(f"{brief(name)} takes part twice; a mapping can give each its own name")
    return found


def named(given: Any, what: str) -> list[tuple[str, Any]]:
    """Pairs of a name and an item, from a mapping, a list or one item. An item with no name gets ""."""
    if isinstance(given, Mapping):
        pairs = [(str(name), one) for name, one in given.items()]
    else:
        several = isinstance(given, Iterable) and not isinstance(given, str)
        pairs = [("", one) for one in (given if several else [given])]
    if not pairs:
        raise ProblemError(f"there are no {what} to compare")
    return pairs


def _named_heuristics(given: Any) -> list[tuple[str, Any]]:
    pairs = []
    for place, (name, one) in enumerate(named(given, "heuristics"), 1):
        if not (one is None or callable(one) or isinstance(one, str | Mapping | Problem)):
            raise ProblemError(
                f"heuristics= takes a list of heuristics, or a mapping to them; not {brief(given)}"
            )
        own = "none" if one is None else one if isinstance(one, str) else getattr(one, "__name__", "")
        pairs.append((name or (own if own and own != "<lambda>" else f"h{place}"), one))
    return pairs


def _with_options(given: Any) -> tuple[Strategy, dict[str, Any]]:
    """A strategy and its options, from a strategy, such a pair, or a text such as "ids prune=none"."""
    if isinstance(given, tuple) and len(given) == 2 and isinstance(given[1], Mapping):
        return as_strategy(given[0]), dict(given[1])
    if not isinstance(given, str):
        return as_strategy(given), {}
    name, *words = given.replace(", ", ",").replace(": ", ":").split() or [""]
    settings = (word.partition("=") for word in words)
    return as_strategy(name), {option.replace("-", "_"): _value(text) for option, _, text in settings}


def _value(text: str) -> Any:
    try:
        return int(text) if text.isdecimal() else float(text)
    except ValueError:
        return {"true": True, "false": False}.get(text.lower(), text)


def _check(options: dict[str, Any]) -> None:
    try:
        checked_options(options)
    except TypeError as unknown:
        raise ProblemError(str(unknown)) from None


def _is_informed(strategy: Any) -> bool:
    if isinstance(strategy, kinds.DepthFirst):
        return strategy.ordered
    return not isinstance(strategy, _BLIND | kinds.Bidirectional) and getattr(strategy, "by", "h") != "g"
