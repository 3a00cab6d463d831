"""What a search for a plan gives."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Generic

from rumbo.andor.explored import Subproblem, require_room_for, subproblems_of
from rumbo.andor.extraction import extract
from rumbo.andor.labelling import labels_of
from rumbo.andor.loops.graph import Graph
from rumbo.andor.tree import Plan
from rumbo.core.pickles import pickled_in
from rumbo.core.plain import plain
from rumbo.core.shown import Shown
from rumbo.core.status import Stats, Status
from rumbo.core.text import label, number
from rumbo.core.types import Cost, StateT
from rumbo.paths.space.overestimates import Overestimate


@pickled_in("rumbo")
@dataclass(eq=False, repr=False)
class PlanResult(Shown, Generic[StateT]):
    """True when solved. The tree, the labels and the explored graph are made when first asked for."""

    family = "plan"

    status: Status
    reason: str | None = None
    """The limit or bound that stopped the search, by its option's name; or why there is no plan."""
    cost: Cost = None
    optimal: bool = False
    """Whether the cost is proven lowest. See `trusts_heuristic`."""
    bound: Cost = None
    """A proven lower bound on the cost."""
    stats: Stats = field(default_factory=Stats)
    trace: Any = None
    """With trace=True and a strategy that ranks partial plans, its steps."""
    combine: str = "sum"
    strategy: Any = None
    problem: Any = None
    open_graph: Callable[[], Graph] | None = None
    overestimate: Overestimate | None = None
    """Where a table of estimates overestimates. The result then has neither `optimal` nor `bound`."""
    trusts_heuristic: bool = False
    """Whether `optimal` and `bound` rest on a heuristic that could not be checked, such as a function."""

    @cached_property
    def tree(self) -> Plan[StateT] | None:
        if not self or self.open_graph is None:
            return None
        graph = self.open_graph()
        return extract(graph, graph.choice_of)

    @cached_property
    def labels(self) -> dict[Any, str] | None:
        """ "S" or "N" for each subproblem, or its key, of which the search learnt whether it has a plan.

        None if there is no memory for them.
        """
        key = self.problem.key or (lambda problem: problem)
        with suppress(MemoryError):
            graph, marks = self._labelled_graph()
            return {key(graph.problem_of(node)): mark for node, mark in enumerate(marks) if mark}
        return None

    @cached_property
    def explored(self) -> list[Subproblem] | None:
        """Every subproblem met, the start first, with its options and its label. None if there is no memory."""
        with suppress(MemoryError):
            return subproblems_of(*self._labelled_graph())
        return None

    def _labelled_graph(self) -> tuple[Graph, list[str | None]]:
        assert self.open_graph
        graph = self.open_graph()
        require_room_for(graph)
        return graph, self._node_labels

    @cached_property
    def _node_labels(self) -> list[str | None]:
        assert self.open_graph
        approximate = self.problem.approximate
        found = labels_of(self.open_graph(), trusting=not approximate and self.overestimate is None)
        return [None if mark == "N" else mark for mark in found] if approximate else found

    def __bool__(self) -> bool:
        return self.status == "solved"

    def __getstate__(self) -> dict[str, Any]:
        made = {name: getattr(self, name) for name in ("tree", "labels", "explored")}
        # The problem's functions may not pickle, and the trace's states lead to them.
        return {**vars(self), **made, **dict.fromkeys(("problem", "open_graph", "trace"))}

    def __repr__(self) -> str:
        if not self:
            return f"PlanResult({self.status}{f': {self.reason}' if self.reason else ''})"
        proof = "optimal" if self.optimal else "not proven optimal"
        if self.overestimate is not None:
            proof += f", since h overestimates at {label(self.overestimate.state)}"
        return f"PlanResult(solved, cost {number(self.cost)}, {proof})"

    def to_dict(self) -> dict[str, Any]:
        """The fields as plain data, fit for JSON."""
        names = ("status", "reason", "cost", "optimal", "bound", "combine", "stats", "labels")
        return {
            **{name: plain(getattr(self, name)) for name in (*names, "overestimate", "trusts_heuristic")},
            "tree": self.tree and self.tree.to_dict(),
        }
