"""What a user's moves, costs and estimates must be, with the errors that say so."""

from collections.abc import Mapping
from numbers import Number
from typing import Any

from rumbo.core.errors import ProblemError, brief
from rumbo.core.numbers import plain_number
from rumbo.paths.space.cost_form import CostForm


def name_of_cost(state: Any, child: Any) -> str:
    return f"the cost of the edge from {brief(state)} to {brief(child)}"


def name_of_estimate(state: Any) -> str:
    return f"the heuristic of {brief(state)}"


def checked_cost(form: CostForm, state: Any, child: Any, cost: Any) -> Any:
    return form.cost(cost, lambda: name_of_cost(state, child))


def checked_estimate(state: Any, estimate: Any, form: CostForm | None = None) -> Any:
    """Without a form, the estimate must be a number."""
    check = plain_number if form is None else form.estimate
    return check(estimate, lambda: name_of_estimate(state))


def checked_goal_cost(form: CostForm, state: Any, cost: Any) -> Any:
    return form.cost(cost, lambda: f"the goal cost of {brief(state)}")


def checked_edge(state: Any, edge: Any) -> tuple[Any, Any, Any]:
    """(next, cost, action), with the cost not yet checked."""
    if isinstance(edge, tuple | list) and len(edge) in (2, 3):
        return edge[0], edge[1], edge[2] if len(edge) == 3 else None
    raise ProblemError(
        f"an edge of {brief(state)} is {brief(edge)}, not (next, cost) or (next, cost, action); "
        "states alone go under successors="
    )


def require_cost_before_action(state: Any, edge: Any) -> None:
    """A well-known course has its moves as (next, action, cost)."""
    if len(edge) == 3 and isinstance(edge[2], Number) and not isinstance(edge[1], Number):
        raise ProblemError(
            f"an edge of {brief(state)} is {brief(edge)}, whose cost {brief(edge[1])} is not a number. It looks like "
            "(next, action, cost): swap the last two, since an edge is (next, cost, action)"
        )


def no_moves(state: Any, found: Any) -> ProblemError:
    return ProblemError(f"the moves of {brief(state)} are {brief(found)}; return a list, or yield them")


def misplaced_costs(name: str, state: Any, given: Any) -> ProblemError:
    instead = "edges" if name == "successors" else "reverse_edges"
    return ProblemError(
        f"{name}= of {brief(state)} gives {brief(given)}, which seems to hold a cost. It takes states alone: "
        f"give (next, cost) under {instead}="
    )


def holds_costs(found: Any) -> bool:
    return isinstance(found, Mapping) and any(isinstance(value, Number) for value in found.values())


def looks_like_edge(state: Any, child: Any) -> bool:
    """Whether `child` is (something like `state`, a number), while `state` is nothing of the sort."""
    if not (isinstance(child, tuple) and len(child) in (2, 3)):
        return False
    if isinstance(state, tuple):
        is_alike = (
            isinstance(child[0], tuple) and len(state) == len(child[0]) and _nesting(child) > _nesting(state)
        )
    else:
        is_alike = type(child[0]) is type(state)
    return is_alike and isinstance(child[1], Number)


def _nesting(value: Any) -> int:
    """How deep tuples go at the front."""
    depth = 0
    while isinstance(value, tuple):
        depth, value = depth + 1, value[0] if value else None
    return depth
