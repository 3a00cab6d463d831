"""A problem's resources: checking them, and doing without dominance where a strategy has no table of states."""

from collections.abc import Callable
from copy import copy
from typing import Any

from rumbo.core.errors import ProblemError, brief
from rumbo.core.numbers import plain_number


def as_amounts(given: Any) -> Any:
    """One number may stand for a tuple of one."""
    return given if isinstance(given, tuple) else (given,)


def checked_amounts(state: Any, given: Any, count: int | None) -> list[Any]:
    """`count` is how many the first start has, and None for that start itself."""
    amounts = [plain_number(amount, lambda: f"a resource of {brief(state)}") for amount in as_amounts(given)]
    if count is not None and len(amounts) != count:
        raise ProblemError(
            f"the resources of {brief(state)} are {brief(given)}, but the start has {count}; every state must "
            "have the same number of them"
        )
    return amounts


def without_dominance(problem: Any, key: Callable[[Any], Any] | None, resources: Callable[[Any], Any]) -> Any:
    """The problem with its resources made part of the key. The two functions are its own, and not mappings.

    The key alone would not do, since a path that returns to a key with more of a resource is no cycle.
    """
    changed = copy(problem)
    changed.resources = None
    if key is None:
        return changed
    changed.key = lambda state: (key(state), resources(state))
    if problem.goals is not None:
        goal_keys = frozenset(map(key, problem.goals))
        changed.goals, changed.is_goal = None, lambda state: key(state) in goal_keys
    return changed
