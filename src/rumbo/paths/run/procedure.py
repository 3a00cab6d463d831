"""A strategy at work on one problem: the plain Python around its loop."""

from collections.abc import Callable
from typing import Any

from rumbo.core.status import Stats
from rumbo.core.system.room import require_room
from rumbo.core.types import Cost
from rumbo.paths.node import Node, last_node
from rumbo.paths.run.setup import Setup
from rumbo.paths.space.base import Route, Space

_NODE_BYTES = 600  # with its state, and its copy in a pickle or in `to_dict`


class Procedure:
    """`advance` gives FOUND for each solution, and EXHAUSTED when there are no more."""

    goes_on = False
    """Whether a better solution may follow, so that `search` must not stop at the first."""
    estimates_cost_left = True
    """Whether a route's estimates are the heuristic's, so that they can be checked against its cost."""
    loop: Any
    # These three are kept by the search that runs the procedure.
    found = 0
    """The solutions that it has met."""
    to_skip: Any = 0
    """How many of them an earlier procedure met first, or their marks if it met them in another order."""
    unnoted = False
    """Whether Ctrl-C came between a solution and its noting."""

    def __init__(self, setup: Setup):
        self.setup = setup

    @property
    def steps(self) -> int:
        return self.loop.tested

    @property
    def uses_heuristic(self) -> bool:
        """Whether `bound`, or the claim that there is no path, rests on the heuristic."""
        return self.estimates_cost_left and self.loop.bounds.informed

    def advance(self, budget: int) -> int:
        raise NotImplementedError

    def allow(self, expanded: int) -> None:
        """Give SPENT instead of expanding more than so many nodes in all."""
        self.loop.allowed = expanded

    def pause(self) -> None:
        """Leave nothing running, until the next `advance`."""

    def stats(self, seconds: float) -> Stats:
        raise NotImplementedError

    def solution(self) -> Route:
        """The solution just found, as the space has it."""
        raise NotImplementedError

    def narrated(self) -> Route:
        """The solution just found, in the user's terms."""
        return self.setup.space.narrate(self.solution())

    def has_untold_solution(self) -> bool:
        """Whether `solution` is better than all for which `advance` gave FOUND. This is asked at a limit."""
        return False

    def bound(self) -> Cost:
        """No solution costs less than this, apart from those already found."""
        return 0

    def floor(self) -> Cost:
        """A lower bound that also holds for paths beyond max_depth and max_cost."""
        return self.loop.bounds.floor()

    def cut_by(self) -> str | None:
        """The option whose bound may have hidden a solution."""
        return None

    def threw_away(self) -> bool:
        """Whether nodes that might have led to a solution were dropped."""
        return False

    def closest(self, heuristic: Callable[[Any], Any] | None) -> Callable[[], Node] | Node | None:
        """The node of lowest h seen by now, or a function that finds it. `heuristic` is the user's."""
        return None


def node_at(space: Space, route: Route) -> Node:
    require_room(len(route.states) * _NODE_BYTES)
    return last_node(space.narrate(route))


def node_later(space: Space, route: Route) -> Callable[[], Node]:
    """As `node_at`, for when it is asked for. Until then, only the route is kept."""
    open_space = space.reader()
    return lambda: node_at(open_space(), route)
