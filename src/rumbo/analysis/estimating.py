"""`estimate`: how big is the search, and which strategy suits it?"""

import math
import random
from itertools import accumulate
from typing import Any

from rumbo.analysis.advice import Advice, Evidence, advise
from rumbo.analysis.checking import Inspection
from rumbo.analysis.forecast import Branch, Forecast, Level
from rumbo.analysis.rates import measure
from rumbo.analysis.sizes import paths_by_depth, states_by_depth
from rumbo.analysis.survey import Survey, edges_of
from rumbo.analysis.variants import require_paths
from rumbo.core.errors import CompileError, ProblemError, brief
from rumbo.core.limits import checked_limit
from rumbo.engine.engine import can_compile
from rumbo.engine.policy import SECONDS_A_STEP, worth_compiling
from rumbo.paths.options import Options
from rumbo.paths.problem import Problem
from rumbo.paths.search import search
from rumbo.paths.space.base import Space

_USUAL_DEPTH, _DEEP, _DEEPEST = 30, 200, 10_000
_LEVELS_SHOWN, _CHILDREN_SHOWN = 3, 5
_TRIAL_EXPANSIONS = 1000
_TRIAL = 1.0  # seconds


def estimate(
    problem: Problem,
    depth: int | None = None,
    *,
    prune: str = "cycles",
    compile: bool | None = None,
    max_states: int | None = 200_000,
    max_seconds: float = 20,
    seed: int = 0,
) -> Forecast:
    """Size up the search down to `depth`, which by default is that of a solution if one is found soon.

    The tree holds the loop-free paths, or with prune="none" all of them. States are counted up to
    `max_states`, and extrapolated past that.

    >>> ternary = Problem(start=0, goal=-1, successors=lambda n: [3 * n + 1, 3 * n + 2, 3 * n + 3])
    >>> forecast = estimate(ternary, depth=10, max_states=1000)
    >>> forecast.branching, forecast.levels[10].nodes, forecast.advice.strategy
    (3.0, 59049.0, 'ids')
    """
    require_paths(problem, "estimate")
    depth, max_states = checked_limit("depth", depth, whole=True), checked_limit("max_states", max_states)
    seconds = checked_limit("max_seconds", max_seconds)
    seconds = math.inf if seconds is None else seconds
    if prune not in ("cycles", "none"):
        raise ProblemError(f"prune must be 'cycles' or 'none'; not {brief(prune)}")
    if (depth or 0) > _DEEPEST:
        raise ProblemError(f"depth must be at most {_DEEPEST:,}; not {depth:,}")
    inspection = Inspection(problem)
    survey, space = inspection.survey, inspection.space
    survey.allow(max_states, seconds / 2)
    counted = survey.spread(survey.starts)
    if compile is None:
        compile = worth_compiling(len(survey) * SECONDS_A_STEP) and _compiles_unasked(problem)
    timed = _with_goal_in_reach(problem)
    rates = measure(timed, compile, prune)
    steps = next((at for at, level in enumerate(counted) if any(map(survey.is_goal, level))), None)
    trial = (
        search(timed, "astar", compile=compile, max_seconds=_TRIAL)
        if space.informed and not problem.negative
        else None
    )
    if steps is None and trial:
        steps = len(trial.actions or ())
    if depth is None:
        depth = max(_USUAL_DEPTH, min(steps or 0, _DEEP))
    paths, exact = paths_by_depth(space, depth, prune == "cycles", seconds / 2, random.Random(seed))
    ends = len(paths) <= depth
    generated = sum(len(edges) for edges in survey.edges if edges)
    repeats = generated - (len(survey) - len(survey.starts))
    sizes: list[Any] = list(map(len, counted))
    paths += [0.0] * (min(len(sizes), depth + 1) - len(paths))  # where every sampled path died out
    paths = [max(size, sizes[at]) if at < len(sizes) else size for at, size in enumerate(paths)]
    states = [*sizes, *[0] * len(paths)] if survey.whole else states_by_depth(sizes, paths, repeats > 0)
    levels = [
        Level(at, *row, at < exact, at < len(sizes) or survey.whole, rates)
        for at, row in enumerate(zip(paths, accumulate(paths), states, accumulate(states), strict=False))
    ]
    known = levels[max(0, min(len(sizes), len(levels)) - 1)]
    evidence = Evidence(
        levels[-1].depth_first_seconds if ends and survey.whole else math.inf,
        known.total_nodes / known.total_states,
        len({cost for edges in survey.edges if edges for _, cost in edges}) <= 1,
        _heuristic_quality(inspection),
        trial is not None and trial.status != "limit",
    )
    return Forecast(
        [_branch(space, start, 0, (), prune == "cycles") for start in space.starts()[:_CHILDREN_SHOWN]],
        generated / max(1, survey.expanded),
        repeats / max(1, generated),
        len(survey),
        survey.whole,
        steps,
        levels,
        rates,
        _beside_its_own(advise(evidence), problem),
        problem.refutation() or _no_goal(survey, steps),
    )


def _with_goal_in_reach(problem: Problem) -> Problem:
    """The problem for the timed runs, which must search even if there is no goal, or no way to it."""
    if problem.refutation() is not None or (problem.goals is None and problem.is_goal is None):
        return problem.replace(goals=[], heuristic=problem.heuristic)
    return problem


def _beside_its_own(advice: Advice, problem: Problem) -> Advice:
    if problem.negative:
        return Advice("bellman-ford", "costs may be negative, so any path may yet be undercut")
    own = problem.strategy_for(Options())
    if own is None or str(own) == advice.strategy:
        return advice
    return Advice(
        advice.strategy, f"{advice.reason}. But try naming none first: this space is tuned for {own}"
    )


def _no_goal(survey: Survey, steps: int | None) -> str | None:
    return "no reachable state is a goal" if survey.whole and steps is None else None


def _heuristic_quality(inspection: Inspection) -> str:
    if not inspection.space.informed:
        return "none"
    if not any(inspection.estimates):
        return "useless"
    return (
        "overestimates"
        if inspection.problem.approximate or inspection.admissible().holds is False
        else "good"
    )


def _branch(space: Space, state: Any, cost: Any, line: tuple[Any, ...], loop_free: bool) -> Branch:
    line = (*line, space.key(state))
    edges = edges_of(space, state) if len(line) <= _LEVELS_SHOWN else []
    edges = [edge for edge in edges if not (loop_free and space.key(edge[0]) in line)]
    shown = edges[: _CHILDREN_SHOWN if len(edges) <= _CHILDREN_SHOWN else _LEVELS_SHOWN]
    return Branch(
        space.decode(state),
        space.decode_cost(cost),
        [_branch(space, child, cost + step, line, loop_free) for child, step, _ in shown],
        len(edges) - len(shown),
    )


def _compiles_unasked(problem: Problem) -> bool:
    if problem.account() is None or not can_compile():
        return False
    try:
        search(_with_goal_in_reach(problem), "bfs", compile=True, max_expansions=_TRIAL_EXPANSIONS)
    except CompileError:
        return False
    return True
