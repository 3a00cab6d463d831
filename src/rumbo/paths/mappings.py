"""Mappings that stand for functions, checked whole and copied into one form each."""

from collections.abc import Iterable, Mapping
from typing import Any

from rumbo.core.errors import ProblemError, brief
from rumbo.paths import checks


def _listed(state: Any, found: Any) -> list[Any]:
    if isinstance(found, str | bytes) or not isinstance(found, Iterable):
        raise checks.no_moves(state, found)
    return list(found)


def checked_successors(name: str, given: Mapping[Any, Any], ends: list[Any]) -> dict[Any, list[Any]]:
    """state: [next, …]"""
    table = {}
    for state, found in given.items():
        if checks.holds_costs(found):
            raise checks.misplaced_costs(name, state, found)
        table[state] = _listed(state, found)
        for child in table[state]:
            if checks.looks_like_edge(state, child) and child not in given and child not in ends:
                raise checks.misplaced_costs(name, state, child)
    return table


def checked_edges(given: Mapping[Any, Any]) -> dict[Any, list[tuple[Any, ...]]]:
    """state: [(next, cost) or (next, cost, action), …]"""
    table = {}
    for state, found in given.items():
        edges = _listed(state, found.items() if isinstance(found, Mapping) else found)
        for edge in edges:
            checks.checked_cost(state, *checks.checked_edge(state, edge)[:2])
        table[state] = list(map(tuple, edges))
    return table


def checked_costs(given: Mapping[Any, Any]) -> dict[tuple[Any, Any], Any]:
    """(state, next): cost"""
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
    for (state, child), cost in table.items():
        checks.checked_cost(state, child, cost)
    return table


def checked_estimates(given: Mapping[Any, Any]) -> dict[Any, Any]:
    """state: estimate. One that is missing is 0."""
    return {state: checks.checked_estimate(state, estimate) for state, estimate in given.items()}
