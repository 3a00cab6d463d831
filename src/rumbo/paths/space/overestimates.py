"""Finding a state whose estimate is too high: along a path, or anywhere in a table of estimates."""

from collections.abc import Mapping
from dataclasses import dataclass
from heapq import heappop, heappush
from itertools import count
from typing import Any

from rumbo.core.errors import ProblemError
from rumbo.core.numbers import exceeds
from rumbo.core.pickles import pickled_in
from rumbo.core.text import label, number
from rumbo.core.totals import Totals, as_given
from rumbo.engine.vectors import item_of
from rumbo.paths.space.base import Route


@pickled_in("rumbo.stored")
@dataclass(frozen=True)
class Overestimate:
    """The heuristic gives `estimate` for `state`, although it can be solved for `cost`, which is less."""

    state: Any
    estimate: Any
    cost: Any

    def __str__(self) -> str:
        return (
            f"the heuristic overestimates at {label(self.state)}: it says {number(self.estimate)}, "
            f"but {number(self.cost)} is enough"
        )


def overestimate_along(route: Route, by_item: bool = False) -> Overestimate | None:
    """The first state of a solution whose estimate is more than the rest of that solution costs."""
    total = route.costs[-1]
    for state, g, h in zip(route.states, route.costs, route.estimates, strict=True):
        if not h:
            continue
        # A Decimal cost cannot be added to a float estimate.
        foreseen = (float(g) if type(h) is float else g) + h
        if exceeds(foreseen, total) or (by_item and any(map(exceeds, foreseen, total))):
            return Overestimate(state, as_given(h), as_given(total - g))
    return None


def overestimate_of_item(table: Mapping[Any, Any], space: Any) -> Overestimate | None:
    """As `overestimate_in`, for each item of tuple costs by itself. The result has the numbers of that item."""
    for item in range(space.find_cost_width() or 0):
        estimates = {state: item_of(estimate, item) for state, estimate in table.items()}
        if (found := overestimate_in(estimates, _OneItem(space, item))) is not None:
            return found
    return None


class _OneItem:
    """What `overestimate_in` needs of a space, with one item of each cost."""

    def __init__(self, space: Any, item: int):
        self.space, self.item = space, item
        self.problem, self.key, self.is_goal = space.problem, space.key, space.is_goal

    def edges(self, state: Any) -> list[tuple[Any, Any, Any]]:
        return [(child, item_of(step, self.item), None) for child, step, _ in self.space.edges(state)]

    def goal_cost(self, state: Any) -> list[Any]:
        return [item_of(cost, self.item) for cost in self.space.goal_cost(state)]

    def decode_cost(self, cost: Any) -> Any:
        return cost


def overestimate_in(table: Mapping[Any, Any], space: Any) -> Overestimate | None:
    """The state that the table overestimates by most, if any. `space` has the user's own states.

    An estimate of h at a state implies one of at least h - c at a successor that costs c. The table
    overestimates exactly if it implies more than 0 at a goal. The implied estimates are spread as in
    Dijkstra's algorithm, the highest first, and only where they are above the table's own. So a consistent
    table takes one look at the moves of each state in it, however large the space is.
    """
    if tuple in set(map(type, table.values())):
        table = {state: Totals(h) if isinstance(h, tuple) else h for state, h in table.items()}
    implied: dict[Any, Any] = {}
    agenda: list[tuple[Any, Any, int, Any, Any]] = []
    order = count()

    def offer(state: Any, source: Any, g: Any) -> None:
        implied[state] = table[source] - g
        heappush(agenda, (-implied[state], g, next(order), state, source))

    def spread(state: Any, source: Any, g: Any) -> None:
        estimate = table[source]
        for child, step, _ in space.edges(state):
            if estimate > g + step + table.get(child, 0):
                known = implied[child] if child in implied else max(0, table.get(child, 0))
                if exceeds(estimate, g + step + known):
                    offer(child, source, g + step)

    for state, estimate in table.items():
        if estimate > 0:
            try:
                if not space.is_goal(state, space.key(state)):
                    spread(state, state, 0)
                elif state not in implied:
                    offer(state, state, 0)
            except ProblemError:  # the table lists something that is no state, such as a wall of a grid
                continue
    while agenda:
        negated, g, _, state, source = heappop(agenda)
        if -negated < implied[state]:
            continue
        if space.is_goal(state, space.key(state)):
            for stop in (0,) if space.problem.goal_cost is None else space.goal_cost(state):
                if exceeds(table[source], g + stop):
                    return Overestimate(
                        source, as_given(table[source]), as_given(space.decode_cost(g + stop))
                    )
        spread(state, source, g)
    return None
