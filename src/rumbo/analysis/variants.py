"""The same problem with another heuristic, or from another start."""

import random
from collections.abc import Callable, Mapping
from typing import Any

from rumbo.analysis.survey import Survey
from rumbo.core.errors import ProblemError
from rumbo.engine.engine import INTERPRETED
from rumbo.paths.problem import Problem

_MOST_STATES = 3_000_000


def require_paths(problem: Any, tool: str) -> None:
    if not isinstance(problem, Problem):
        raise ProblemError(
            f"{tool} needs a Problem, a search for a path; this is of the class {type(problem).__name__}"
        )
    if hasattr(problem, "value"):
        raise ProblemError(f"{tool} needs a search for a path, and this problem maximizes a value")


def with_heuristic(problem: Problem, heuristic: Any) -> Problem:
    """`heuristic` is what `Problem.with_heuristic` takes, or a Problem that already has it."""
    if isinstance(heuristic, Problem):
        return heuristic
    return problem.with_heuristic(heuristic)


def heuristic_of(problem: Problem) -> Callable[[Any], Any]:
    given = problem.heuristic or {}
    return (lambda state: given.get(state, 0)) if isinstance(given, Mapping) else given


def starts_at_depth(
    problem: Problem, depths: Any, count: int = 100, seed: int = 0
) -> dict[int, list[Problem]]:
    """For each depth, the problem from `count` random states whose shortest solution has so many steps.

    Where a depth has fewer states, all are taken. The problem needs its goals and its moves backwards.
    """
    require_paths(problem, "starts_at_depth")
    depths = list(depths)
    if not depths or min(depths) < 0 or count < 1:
        raise ProblemError("give at least one depth, none of them negative, and a count of 1 or more")
    survey = Survey(problem.space(INTERPRETED).backwards())
    survey.allow(_MOST_STATES, None)
    levels = survey.spread(survey.starts, depth=max(depths))
    if max(depths) >= len(levels):
        why = (
            "the farthest state"
            if survey.whole
            else f"as far as {min(len(survey), _MOST_STATES):,} states reach"
        )
        raise ProblemError(f"depth {max(depths)} is past {len(levels) - 1}, which is {why}")
    chance = random.Random(seed)
    return {
        depth: [
            problem.with_start(survey.named(number))
            for number in chance.sample(levels[depth], min(count, len(levels[depth])))
        ]
        for depth in depths
    }
