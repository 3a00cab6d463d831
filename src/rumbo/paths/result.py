"""What a search for a path gives."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, Generic

from rumbo.core.errors import ProblemError
from rumbo.core.pickles import pickled_in
from rumbo.core.plain import plain
from rumbo.core.shown import Shown
from rumbo.core.status import Stats, Status
from rumbo.core.text import label, number
from rumbo.core.types import Cost, StateT
from rumbo.paths.node import Node
from rumbo.paths.space.overestimates import Overestimate
from rumbo.paths.trace import Trace

_SHOWN_STATES = 12


@pickled_in("rumbo")
@dataclass(eq=False, repr=False)
class Result(Shown, Generic[StateT]):
    """What a path search found, and what it proved. It is true when the problem was solved."""

    family = "path"

    status: Status
    """"solved"; "unsolvable", proven; "gave_up", after throwing nodes away; or "limit"."""
    reason: str | None = None
    """The limit or bound that stopped the search, by its option's name; or why there is no path."""
    path: list[StateT] | None = None
    """The states from a start to a goal. Like `actions` and `cost`, it is None when not solved."""
    actions: list[Any] | None = None
    """The action of each step, or None for a step that has no name."""
    cost: Cost = None
    """The total cost of the path."""
    optimal: bool = False
    """Whether the cost is proven lowest. See `trusts_heuristic`."""
    bound: Cost = None
    """A proven lower bound on the cost."""
    stats: Stats = field(default_factory=Stats)
    """How much work the search did."""
    trace: Trace[StateT] | None = None
    """With `trace=True`, every step of the search."""
    strategy: Any = None
    problem: Any = None
    find_closest: Callable[[], Node | None] | Node | None = None
    overestimate: Overestimate | None = None
    """Where the heuristic was found to overestimate. The result then has neither `optimal` nor `bound`."""
    trusts_heuristic: bool = False
    """Whether `optimal`, `bound` and "unsolvable" rest on a heuristic that could not be checked, such as a function."""

    @property
    def closest(self) -> Node[StateT] | None:
        """When not solved, the node with the lowest h that was seen. None if there is no memory for its path."""
        if callable(self.find_closest):
            try:
                self.find_closest = self.find_closest()
            except MemoryError:
                return None
        if self.find_closest and self.problem is not None and self.problem.outward is not None:
            for node in self.find_closest.lineage():
                node.state = self.problem.outward(node.state)
        return self.find_closest

    def __bool__(self) -> bool:
        return self.status == "solved"

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "find_closest": self.closest, "problem": None}  # its functions may not pickle

    def __repr__(self) -> str:
        if self.path is None:
            return f"Result({self.status}{f': {self.reason}' if self.reason else ''})"
        states = [label(state) for state in self.path[: _SHOWN_STATES + 1]]
        if len(states) > _SHOWN_STATES:
            states[-3:] = ["…", label(self.path[-1])]
        proof = "optimal" if self.optimal else "not proven optimal"
        if self.overestimate is not None:
            proof += f", since h overestimates at {label(self.overestimate.state)}"
        return f"Result(solved, cost {number(self.cost)}, {proof}: {' → '.join(states)})"

    def legs(self) -> list[Any]:
        """A path on a map, street by street. Each leg has a `street`, `cost`, `length`, `path` and `line`."""
        legs: list[Any] = self._street_map().legs(self)
        return legs

    def to_geojson(self) -> dict[str, Any]:
        """A path on a map as a GeoJSON Feature, whose line follows the roads."""
        feature: dict[str, Any] = self._street_map().to_geojson(self)
        return feature

    def _street_map(self) -> Any:
        if self.problem is None:
            raise ProblemError(
                "a result that was pickled has no graph: use graph.legs(result) or graph.to_geojson(result)"
            )
        if (graph := self.problem.street_map()) is None:
            raise ProblemError("only a path in a graph with positions can be put on a map")
        return graph

    def to_dict(self) -> dict[str, Any]:
        """The fields as plain data, fit for JSON."""
        names = ("status", "reason", "path", "actions", "cost", "optimal", "bound", "stats")
        data = {name: plain(getattr(self, name)) for name in (*names, "overestimate", "trusts_heuristic")}
        closest = self.closest
        data["closest"] = closest and {**_node_data(closest), "path": plain(closest.path)}
        data["trace"] = None
        if self.trace is not None:
            data["trace"] = [
                {
                    "node": _node_data(step.node),
                    **{
                        name: list(map(_node_data, getattr(step, name)))
                        for name in ("agenda", "added", "dropped")
                    },
                }
                for step in self.trace
            ]
        return data


def _node_data(node: Node) -> dict[str, Any]:
    names = ("state", "g", "h", "value", "depth", *(["why"] if node.why else []))
    return {name: plain(getattr(node, name)) for name in names}
