"""What negative costs, resources, a goal cost and a budget each ask of a search, before its loop is built."""

from typing import Any

from rumbo.core.errors import ProblemError, brief
from rumbo.engine.engine import INTERPRETED
from rumbo.paths.options import Options
from rumbo.paths.problem import Problem
from rumbo.paths.run.setup import Setup
from rumbo.paths.space.base import Space
from rumbo.paths.space.cost_form import NUMBERS
from rumbo.paths.space.function_space import FunctionSpace
from rumbo.paths.strategy import Strategy


def default_prune(problem: Problem, strategy: Strategy, options: Options, every: bool) -> str:
    if every:
        return "cycles"
    if problem.resources is not None and not options.parallel and not problem.negative:
        return "paths"  # Dominance is what resources are given for.
    return strategy.prune


def posed(problem: Problem, strategy: Strategy, options: Options, keeps_table: bool) -> Problem:
    """The problem that the loop is to see. Raises ProblemError if the strategy cannot honour it."""
    if problem.negative:
        _require_fit_for_negative_costs(strategy, options)
    if problem.resources is not None and (problem.negative or not (keeps_table and strategy.uses_dominance)):
        return _without_dominance(problem)
    if options.budget is not None and keeps_table:
        return problem.with_bounds(options.compile)
    return problem


def _require_fit_for_negative_costs(strategy: Strategy, options: Options) -> None:
    if not strategy.takes_negative_costs:
        raise ProblemError(
            f"{strategy!r} assumes that a path never gets cheaper as it grows, so it cannot honour "
            "negative=True; use BellmanFord()"
        )
    if options.max_cost is not None or options.budget is not None:
        raise ProblemError(
            "max_cost and budget= do not go with negative=True, since a path that costs too much may get cheaper later"
        )
    if options.prune == "paths" and strategy.prune != "paths":
        raise ProblemError(f'{strategy!r} cannot honour prune="paths" with negative=True; use BellmanFord()')


def studied_space(problem: Problem) -> Space:
    """The whole graph of a problem, interpreted: no state is dominated, and stopping at a goal has its cost."""
    if problem.resources is not None:
        problem = _without_dominance(problem)
    return complete_setup(
        Setup(problem.space(INTERPRETED), INTERPRETED, problem, prune="none"), stops=True
    ).space


def _without_dominance(problem: Problem) -> Problem:
    from rumbo.paths.space.resources import without_dominance

    space = FunctionSpace(problem)
    changed: Problem = without_dominance(problem, space.find_key, space.find_resources)
    return changed


def complete_setup(setup: Setup, stops: bool) -> Setup:
    """Fit the setup to the form of the costs. If the search `stops` at goals, it pays their cost."""
    space, problem = setup.space, setup.problem
    if setup.max_cost is not None:
        space.require_cost_width(NUMBERS, "max_cost bounds a number; tuples are bounded by budget=")
    if setup.budget is not None:
        _separate_bounded_items(setup, setup.budget)
    if stops and problem.goal_cost is not None:
        from rumbo.paths.space.stopping import Stopping

        ends_at_goal = space.one_goal and setup.prune != "none" and not problem.negative
        setup.space = Stopping(space, setup.engine, ends_at_goal and problem.resources is None)
        if setup.max_depth is not None:
            setup.max_depth += 1  # Stopping is no step to the user.
    return setup


def _separate_bounded_items(setup: Setup, budget: tuple[Any, ...]) -> None:
    setup.space.require_cost_width(len(budget), f"budget={brief(budget)} is for tuples of {len(budget)}")
    # The order of the costs already sees to the first item.
    setup.separate_items = tuple(item for item in range(1, len(budget)) if budget[item] is not None)
