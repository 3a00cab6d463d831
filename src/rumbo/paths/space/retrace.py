"""Walking a path again with the problem's own moves, to get its true states, actions and costs."""

from collections.abc import Iterable
from typing import Any

from rumbo.core.errors import ProblemError, brief
from rumbo.core.numbers import exceeds
from rumbo.paths.space.base import Route
from rumbo.paths.space.function_space import FunctionSpace


def retrace(space: FunctionSpace, start: Any, legs: Iterable[tuple[Any, Any, int]], slack: Any = 0) -> Route:
    """Each leg is (a state with the right key, the step's cost, which of the edges like that to take).

    `slack` is added to both costs before they are compared, where a step was worked out from a large sum.
    """
    route = Route([start], [], [0], [])
    extend(space, route, legs, slack)
    route.estimates = [0] * len(route.states)
    return space.narrate(route)


def extend(space: FunctionSpace, route: Route, legs: Iterable[tuple[Any, Any, int]], slack: Any = 0) -> None:
    """Add the legs to a route that has not been narrated yet."""
    for target, step, which in legs:
        state, key = route.states[-1], space.key(target)
        edges = [edge for edge in space.edges(state) if space.key(edge[0]) == key]
        nearest = min((edge[1] for edge in edges), key=lambda cost: abs(cost - step), default=None)
        if nearest is None or exceeds(nearest + slack, step + slack):
            raise ProblemError(
                f"no move of cost {step} leads from {brief(state)} to {brief(target)}, though the search took one: "
                "the moves backwards must match the moves, and states with equal keys must have like moves"
            )
        alike = [edge for edge in edges if edge[1] == nearest]
        child, cost, action = alike[min(which, len(alike) - 1)]
        route.states.append(child)
        route.actions.append(action)
        route.costs.append(route.costs[-1] + cost)
