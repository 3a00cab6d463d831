"""AO* as it is done on paper, with every value revised after every expansion.

`plan` puts off the revisions that cannot change its choice, so it has no such values to show in a key.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

from rumbo.core.errors import ProblemError
from rumbo.exercises.plans.graph import PlanGraph, Way

ENDLESS = Decimal("inf")


@dataclass
class Expansion:
    subproblem: str
    totals: list[Any]
    """What each of its options costs, by the values of that moment."""
    revised: dict[str, Any]
    """The new value of each subproblem whose value changed."""
    marked: dict[str, Way]
    """The marks that are new."""
    solved: list[str]


class ByHand:
    def __init__(self, graph: PlanGraph):
        self.graph = graph
        self.values: dict[str, Any] = dict(graph.estimates)
        self.marks: dict[str, Way] = {}
        self.solved = set(graph.solved)
        self.expanded: list[str] = []
        self.had_tie = False  # whether two options ever cost the same lowest amount
        self.steps: list[Expansion] = []
        while graph.start not in self.solved and self.values[graph.start] != ENDLESS:
            tip = next(
                (name for name in self.marked_plan() if name not in (*self.expanded, *self.solved)), None
            )
            if tip is None:
                raise ProblemError(
                    "a cycle of options that cost nothing leaves AO* by hand with no next step"
                )
            self.steps.append(self._expand(tip))

    def marked_plan(self) -> Iterator[str]:
        """Yield the subproblems that the marked options lead to, depth first."""
        waiting, seen = [self.graph.start], set()
        while waiting:
            if (name := waiting.pop()) not in seen:
                seen.add(name)
                yield name
                waiting += reversed(self.marks[name].parts) if name in self.marks else ()

    def _expand(self, tip: str) -> Expansion:
        values, marks, solved = self.values, self.marks, set(self.solved)
        self.expanded.append(tip)
        self._revise()
        upwards = self.expanded[::-1]
        return Expansion(
            tip,
            [self.graph.total(way, self.values) for way in self.graph.options[tip]],
            {name: self.values[name] for name in upwards if self.values[name] != values[name]},
            {
                name: self.marks[name]
                for name in upwards
                if self.marks.get(name, marks.get(name)) != marks.get(name)
            },
            [name for name in upwards if name in self.solved - solved],
        )

    def _revise(self) -> None:
        """Work the values out afresh. They come down from infinity, so that no cycle can support itself."""
        graph = self.graph
        self.values = values = {**graph.estimates, **dict.fromkeys(self.expanded, ENDLESS)}
        for _ in self.expanded:
            for name in reversed(self.expanded):
                values[name] = min((graph.total(way, values) for way in graph.options[name]), default=ENDLESS)
        self.marks = {}
        for name in self.expanded:
            if values[name] != ENDLESS:
                best = [way for way in graph.options[name] if graph.total(way, values) == values[name]]
                self.marks[name] = best[0]
                self.had_tie |= len(best) > 1
        self.solved = set(graph.solved)
        for _ in self.expanded:
            self.solved |= {name for name, way in self.marks.items() if self.solved.issuperset(way.parts)}
