"""What passes between the scheduler of a split search and its workers."""

from dataclasses import dataclass, field
from typing import Any

from rumbo.paths.space.base import Route

Step = tuple[Any, Any, Any, Any]  # a state, the action that led to it, its g and its h


@dataclass(eq=False, slots=True)
class Branch:
    """A node that has been tested, and all that lies below it. With no `tip`, the whole tree."""

    line: list[Step]
    """Many branches share it, each up to its own `depth`."""
    depth: int
    tip: Step | None
    weight: float
    """A guess at the seconds that it will take."""

    def steps(self) -> list[Step]:
        return [*self.line[: self.depth], self.tip] if self.tip else []


@dataclass(eq=False)
class Found(Route):
    told: Route | None = None
    """In the user's terms, where only the worker's own space could tell it."""

    def steps(self) -> list[Step]:
        return list(zip(self.states, [None, *self.actions], self.costs, self.estimates, strict=True))


@dataclass
class Order:
    branches: list[Branch]
    seconds: float
    """After so long, hand back the rest."""
    expansions: int
    wanted: str
    """Of the solutions: "all", the "first", each "cheaper" than `to_beat` and the last, or their "count"."""
    onward: bool
    to_beat: Any
    threshold: Any
    horizon: int
    incumbent: Any
    lowest_estimate: Any


@dataclass
class Outcome:
    items: list[Any] = field(default_factory=list)
    """Solutions, branches left to do, and a Failure, in the order that one thread would meet them."""
    untouched: int = 0
    """So many of the order's last branches were not begun."""
    solutions: int = 0
    seconds: float = 0.0
    closest: Found | None = None
    tested: int = 0
    expanded: int = 0
    generated: int = 0
    longest: int = 0
    beyond: Any = None
    beyond_horizon: int = 0
    too_dear: int = 0
    lowest_start: Any = None
