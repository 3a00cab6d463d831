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
from rumbo.paths.space.base import Route, Space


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


def overestimate_along(route: Route) -> Overestimate | None:
    """The first state of a solution whose estimate is more than the rest of that solution costs."""
    total = route.costs[-1]
    for state, g, h in zip(route.states, route.costs, route.estimates, strict=True):
        if not h:
            continue
        # A Decimal cost cannot be added to a float estimate.
        if exceeds((float(g) if type(h) is float else g) + h, total):
            return Overestimate(state, h, total - g)
    return None


def overestimate_in(table: Mapping[Any, Any], space: Space) -> Overestimate | None:
    """The state that the table overestimates by most, if any. `space` has the user's own states.

    An estimate of h at a state implies one of at least h - c at a successor that costs c. The table
    overestimates exactly if it implies more than 0 at a goal. The implied estimates are spread as in
    Dijkstra's algorithm, the highest first, and only where they are above the table's own. So a consistent
    table takes one look at the moves of each state in it, however large the space is.
    """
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
            return Overestimate(source, table[source], space.decode_cost(g))
        spread(state, source, g)
    return None
