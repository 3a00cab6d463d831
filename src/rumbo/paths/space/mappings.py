"""Mappings that stand for functions, checked whole and copied into one form each."""

from collections.abc import Collection, Iterable, Mapping
from itertools import chain, repeat
from operator import ge
from typing import Any

from rumbo.core.errors import ProblemError, brief
from rumbo.core.pickles import pickled_in
from rumbo.core.system.collector import collector_paused
from rumbo.core.totals import as_given
from rumbo.paths.space import checks
from rumbo.paths.space.cost_form import CostForm


@pickled_in("rumbo.stored")
class _Checked(dict[Any, Any]):
    """A copy that stands in for the mapping, so that a later change to the original cannot escape the checks."""

    role: str
    cost_width: int | None = None  # the items in its costs, if they are tuples


@pickled_in("rumbo.stored")
class Estimates(_Checked):
    """A heuristic's table. It keeps the outcome of its last check, for problems that differ only in the start."""

    last_check: tuple[Any, Any] | None = None  # the moves, costs and goals; and what was found


def checked(role: str, given: Mapping[Any, Any], ends: list[Any], negative: bool) -> Mapping[Any, Any]:
    """What `Problem` keeps of the mapping given under this keyword. `Problem.replace` hands it back."""
    if isinstance(given, _Checked) and given.role == role:
        return given
    form = CostForm(negative)
    if role in ("successors", "predecessors"):
        table = _Checked(_successors(role, given, ends))
    elif role == "heuristic":
        table = Estimates(checked_estimates(given))
    elif role == "goal_cost":
        table = _Checked(given)
        for state, cost in table.items():
            checks.checked_goal_cost(form, state, cost)
    else:
        table = _Checked(_costs(given, form) if role == "cost" else _edges(given, form))
    table.role = role
    if form.width:
        table.cost_width = form.width
    return table


def _listed(state: Any, found: Any) -> list[Any]:
    if type(found) is not list and (isinstance(found, str | bytes) or not isinstance(found, Iterable)):
        raise checks.no_moves(state, found)
    return list(found)


def _listed_edges(state: Any, found: Any) -> list[Any]:
    return _listed(state, found.items() if type(found) is not list and isinstance(found, Mapping) else found)


# The usual mappings are checked in bulk, which is fast. Any other is checked item by item, so that the error
# can name what is wrong.


def _types(values: Iterable[Any]) -> set[type]:
    return set(map(type, values))


def _are_costs(costs: Collection[Any]) -> bool:
    return _types(costs) <= {int, float} and all(map(ge, costs, repeat(0)))


def _are_sound(costs: Collection[Any], form: CostForm) -> bool:
    """Whether the costs are all plain numbers, or all plain tuples of one length, which the form then expects."""
    if _types(costs) != {tuple}:
        return _are_costs(costs)
    width, *other_widths = set(map(len, costs))
    if other_widths or not width or not _are_costs(list(chain.from_iterable(costs))):
        return False
    form.expect(width, f"the costs are tuples of {width}")
    return True


def _are_states(given: Mapping[Any, Any], ends: list[Any]) -> bool:
    """Whether no successor can be taken for an edge."""
    children = list(chain.from_iterable(given.values()))
    if _types(children) <= {int, str}:
        return True
    try:
        return all(child in ends for child in set(children).difference(given))
    except TypeError:
        return False


def _successors(name: str, given: Mapping[Any, Any], ends: list[Any]) -> dict[Any, list[Any]]:
    """A table from each state to the list of its successors."""
    if _types(given.values()) <= {list, tuple, set, frozenset} and _are_states(given, ends):
        return dict(zip(given, map(list, given.values()), strict=True))
    table = {}
    for state, found in given.items():
        if checks.holds_costs(found):
            raise checks.misplaced_costs(name, state, found)
        table[state] = _listed(state, found)
        for child in table[state]:
            if checks.looks_like_edge(state, child) and child not in given and child not in ends:
                raise checks.misplaced_costs(name, state, child)
    return table


def _edges(given: Mapping[Any, Any], form: CostForm) -> dict[Any, list[tuple[Any, ...]]]:
    """A table from each state to a list of (next, cost) or (next, cost, action)."""
    with collector_paused():
        table = {
            state: list(found.items()) if type(found) is dict else _listed_edges(state, found)
            for state, found in given.items()
        }
    edges = list(chain.from_iterable(table.values()))
    if (
        _types(edges) <= {tuple}
        and set(map(len, edges)) <= {2, 3}
        and _are_sound([edge[1] for edge in edges], form)
    ):
        return table
    for state, edges in table.items():
        for edge in edges:
            child, cost, _ = checks.checked_edge(state, edge)
            if not isinstance(cost, tuple | list):
                checks.require_cost_before_action(state, edge)
            checks.checked_cost(form, state, child, cost)
        table[state] = list(map(tuple, edges))
    return table


def _costs(given: Mapping[Any, Any], form: CostForm) -> dict[tuple[Any, Any], Any]:
    """A table from each pair (state, next) to its cost."""
    table = {}
    for first, found in given.items():
        if isinstance(found, Mapping):
            table.update({(first, child): cost for child, cost in found.items()})
        elif isinstance(first, tuple) and len(first) == 2:
            table[first] = found
        else:
            raise ProblemError(
                f"cost= maps (state, next) to a cost, or a state to {{next: cost}}; not {brief(first)}"
            )
    if not _are_sound(table.values(), form):
        for (state, child), cost in table.items():
            checks.checked_cost(form, state, child, cost)
    return table


def checked_estimates(given: Mapping[Any, Any]) -> dict[Any, Any]:
    """A table from each state to its estimate. A state that is missing has the estimate 0."""
    if _are_costs(given.values()):
        return dict(given)
    form = CostForm(negative=True)
    table = {state: checks.checked_estimate(state, estimate, form) for state, estimate in given.items()}
    return {state: as_given(form.decoded(estimate)) for state, estimate in table.items()}
