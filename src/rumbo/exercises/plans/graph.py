"""A small AND/OR graph, written out whole."""

from collections.abc import Mapping
from dataclasses import dataclass
from decimal import ROUND_DOWN
from itertools import islice
from typing import Any, NamedTuple

from rumbo.andor.checks import checked_options
from rumbo.andor.problem import AndOr
from rumbo.core.errors import ProblemError, brief
from rumbo.core.freeze import freeze
from rumbo.core.text import label
from rumbo.exercises.census import Census
from rumbo.exercises.dice import Dice
from rumbo.exercises.literals import Number, letters, on_paper, section, spelled
from rumbo.exercises.sheet import too_large

MOST_OPTIONS = 80


class Way(NamedTuple):
    """An option of a subproblem."""

    action: str
    cost: Number
    parts: list[str]


@dataclass
class PlanGraph:
    options: dict[str, list[Way]]
    """For each subproblem, the start first. One with no options is a dead end, unless it is `solved`."""
    solved: list[str]
    estimates: dict[str, Number]
    combine: str = "sum"

    @property
    def start(self) -> str:
        return next(iter(self.options))

    def total(self, way: Way, values: Mapping[str, Any]) -> Any:
        """What the option costs if its parts have these values."""
        below = [values[part] for part in way.parts]
        return way.cost + (sum(below) if self.combine == "sum" else max(below, default=0))

    def is_consistent(self) -> bool:
        h = self.estimates
        return all(h[name] <= self.total(way, h) for name, ways in self.options.items() for way in ways)

    def problem(self) -> AndOr:
        parts = {"options": self.options, "is_solved": self.solved, "heuristic": self.estimates}
        return AndOr(start=self.start, combine=self.combine, **parts)  # type: ignore[arg-type]

    def source(self) -> str:
        """The exercise's own file."""
        unsolved = [name for name in self.options if name not in self.solved]
        lines = [
            f"start = {spelled(self.start)}",
            f"is_solved = {spelled(self.solved)}",
            f"combine = {spelled(self.combine)}",
            *(section("options", {name: self.options[name] for name in unsolved}) or ["[options]"]),
            *section("heuristic", {name: self.estimates[name] for name in unsolved}),
        ]
        return "\n".join(lines) + "\n"


def random_graph(dice: Dice, size: int, inconsistent: bool) -> PlanGraph:
    """A graph with no cycle, in which now and then two options share a part, and a tip is a dead end."""
    names = list(islice(letters(), size))
    options: dict[str, list[Way]] = {name: [] for name in names}
    depths, actions = {names[0]: 0}, (letter.lower() for letter in letters())
    for name in names:
        for _ in range(2 if name == names[0] or dice.chance(60) else 1):
            parts = names[len(depths) : len(depths) + dice.between(1, 2)]
            cousins = [other for other, depth in depths.items() if depth == depths[name] + 1]
            if len(parts) == 1 and cousins and not options[name] and dice.chance(25):
                parts.insert(0, cousins[-1])
            if parts:
                depths |= dict.fromkeys(parts, depths[name] + 1)
                options[name].append(Way(next(actions), dice.between(1, 6), parts))
    tips = [name for name in names if not options[name]]
    dead_ends = dice.shuffled(tips)[: dice.between(0, 1 + size // 12)]
    graph = PlanGraph(options, [name for name in tips if name not in dead_ends], {})
    costs: dict[str, Any] = {}
    for name in reversed(names):  # Parts come after their subproblem, so their values are known by then.
        if name in graph.solved:
            costs[name] = graph.estimates[name] = 0
            continue
        costs[name] = min((graph.total(way, costs) for way in options[name]), default=float("inf"))
        low, high = dice.choice([(10, 35), (90, 100)]) if inconsistent else (35, 100)
        estimate = -(-min(costs[name], dice.between(4, 30)) * dice.between(low, high) // 100)
        ceilings = [] if inconsistent else [graph.total(way, graph.estimates) for way in options[name]]
        graph.estimates[name] = min([estimate, *ceilings])
    graph.estimates = {name: graph.estimates[name] for name in names}
    return graph


def plan_graph_of(problem: Any) -> PlanGraph:
    """Write out all that can be reached from the start of a teacher's own problem."""
    if not isinstance(problem, AndOr):
        raise ProblemError(f"AO* needs an AND/OR problem, and {brief(problem)} is none")
    census = Census(problem, problem.key or freeze, "subproblems")
    census.name(problem.start)
    graph = PlanGraph({}, [], {}, problem.combine)
    for name, subproblem in census.members:
        graph.options[name], graph.estimates[name] = [], 0
        if problem.is_solved(subproblem) if callable(problem.is_solved) else subproblem in problem.is_solved:
            graph.solved.append(name)
            continue
        graph.estimates[name] = on_paper(_asked(problem.heuristic or {}, subproblem, 0), ROUND_DOWN)
        given = list(islice(_asked(problem.options, subproblem, ()), MOST_OPTIONS + 1))
        for at, (action, cost, parts) in enumerate(checked_options({name: given})[name], 1):
            called = f"option {at}" if action is None else label(action)
            graph.options[name].append(Way(called, on_paper(cost), list(map(census.name, parts))))
        if sum(map(len, graph.options.values())) > MOST_OPTIONS:
            raise too_large(MOST_OPTIONS, "options")
    return graph


def _asked(function: Any, subproblem: Any, default: Any) -> Any:
    return function.get(subproblem, default) if isinstance(function, Mapping) else function(subproblem)
