"""Sets exercises in a strategy for paths. The key is the trace of `search` itself."""

from dataclasses import replace
from decimal import Decimal
from fractions import Fraction
from typing import Any

from rumbo.core.errors import ProblemError
from rumbo.exercises.dice import Dice
from rumbo.exercises.literals import raised
from rumbo.exercises.paths.drawing import map_diagram
from rumbo.exercises.paths.random_maps import random_map
from rumbo.exercises.paths.road_map import RoadMap, road_map_of
from rumbo.exercises.paths.rules import described, pruning_rule, tie_rule
from rumbo.exercises.sheet import MOST_STEPS, Exercise, Setter, too_large
from rumbo.paths.options import Options
from rumbo.paths.problem import Problem
from rumbo.paths.result import Result
from rumbo.paths.search import search
from rumbo.paths.strategies import AStar, BranchAndBound, DepthFirst
from rumbo.paths.strategy import Strategy
from rumbo.show.pictures.trees import SearchTree
from rumbo.show.run import Run
from rumbo.show.text.agendas import ROOMY, sums, trace_table
from rumbo.show.text.tables import Table
from rumbo.show.words import failure, figure

_MOST_DRAWN, _MOST_DRAWN_WITH_REFUSED = 120, 20


class PathSetter(Setter[RoadMap]):
    sizes, usual_size, unit = range(5, 25), 8, "states"

    def __init__(self, strategy: Strategy, prune: str | None, ties: str | None):
        self.strategy, self.description = strategy, described(strategy)
        if callable(ties):
            raise ProblemError("an exercise must state its rule for ties: give 'newest' or 'oldest'")
        Options(prune=prune, ties=ties)  # which checks them
        # These two strategies have their own way, whatever is asked.
        if strategy.name == "bidirectional":
            prune = "paths"
        elif strategy.name == "smastar" and prune != "none":
            prune = "cycles"
        self.prune, self.ties = prune or strategy.prune, ties

    @property
    def uses_heuristic(self) -> bool:
        return self.description.informed

    def invented(self, dice: Dice, size: int, inconsistent: bool) -> RoadMap | None:
        road_map = random_map(dice, size, inconsistent)
        if inconsistent and not road_map.inconsistent_edges():
            return None
        problem = road_map.problem()
        most = size * (2 if self.description.has_agenda else 3 if size < 12 else 4) + 2
        result = self._solved(problem, most, self.ties)
        return road_map if self._is_worth_doing(result, size, most, inconsistent) else None

    def _is_worth_doing(self, result: Result, size: int, most: int, inconsistent: bool) -> bool:
        taken, name = _taken(result), self.strategy.name
        if not result.path or result.reason or len(taken) > most or len(result.path) < min(4, size - 2):
            return False
        # A strategy that compares paths must leave one for another. The others show their nature by a dear path.
        if self.description.foil != "ucs" and name != "bidirectional" and len(taken) <= len(result.path):
            return False
        if self.strategy == DepthFirst() and len(taken) <= len(result.path):  # It must backtrack.
            return False
        if result.cost == search(result.problem, self.description.foil, compile=False).cost:
            return False
        dropped = {node.why for step in result.trace or () for node in step.dropped}
        lesson = {"beam": "beam", "smastar": "forgotten", "bellman-ford": "replaced"}.get(name)
        if lesson and lesson not in dropped:
            return False
        if self.strategy in (AStar(), BranchAndBound()) and self.prune == "paths":
            # The heuristic must save some work; or if it is inconsistent, make a state be taken twice.
            if inconsistent:
                return result.stats.reopened > 0 and self._ties_do_not_matter(result, most)
            if len(taken) >= search(result.problem, "ucs", compile=False).stats.tested:
                return False
        return self._ties_do_not_matter(result, most)

    def _ties_do_not_matter(self, result: Result, most: int) -> bool:
        """Whether a student who breaks ties as another book does still takes the same nodes."""
        if self.description.ranked_by is None:
            return True
        others = (self._solved(result.problem, most, ties) for ties in ("newest", "oldest"))
        return all(_taken(other) == _taken(result) for other in others)

    def _solved(self, problem: Problem, most: int, ties: Any) -> Result:
        prune: Any = self.prune
        return search(problem, self.strategy, prune=prune, ties=ties, trace=True, max_expansions=most)

    def written_out(self, problem: Any) -> RoadMap:
        if not isinstance(problem, Problem):
            raise ProblemError(
                f"{self.strategy} needs a Problem, a search for a path; this is of the class {type(problem).__name__}"
            )
        road_map = road_map_of(problem)
        if self.uses_heuristic and not road_map.estimates:
            raise ProblemError(
                f"an exercise in {self.strategy} needs estimates: add a heuristic, or choose ucs"
            )
        return road_map

    def varied(self, model: RoadMap, dice: Dice) -> RoadMap:
        costs: dict[Any, Any] = {}
        for tail, head, cost in model.edges:  # The two ways of a road keep one cost.
            costs[tail, head, cost] = costs.get((head, tail, cost), raised(cost, dice))
        roads = {
            tail: [(head, costs[tail, head, cost]) for head, cost in out] for tail, out in model.roads.items()
        }
        return replace(model, roads=roads)

    def exercise(self, model: RoadMap) -> Exercise:
        description = self.description
        result = self._solved(model.problem(), MOST_STEPS, self.ties)
        if result.reason == "max_expansions" or len(result.trace or ()) > MOST_STEPS:
            raise too_large(MOST_STEPS, "steps")
        _write_as_decimals(result)
        order = (
            "in alphabetical order" if model.is_alphabetical else "in the order of the table of successors"
        )
        rules = [
            *description.rules,
            *tie_rule(description, self.ties),
            f"Successors are generated {order}.",
            pruning_rule(self.strategy, description, self.prune),
        ]
        if any(estimate == Decimal("inf") for estimate in model.estimates.values()) and self.uses_heuristic:
            rules.append("Drop a successor whose h is ∞.")
        return Exercise(
            title=description.title,
            task=self._task(model),
            rules=rules,
            figure=map_diagram(model, description.informed),
            facts=None if model.is_alphabetical else _successors_table(model),
            steps=self._steps(result),
            answers={
                "Path": " → ".join(result.path) if result.path else failure(result, "path"),
                "Cost": figure(result.cost) or "none",
            },
            worked_figure=_tree(result),
            source=model.source(),
            ending=".toml",
            remarks=self._remarks(model, result),
        )

    def _task(self, model: RoadMap) -> str:
        estimates = ", and h estimates the cost that is left" if self.uses_heuristic else ""
        arrows = (
            "Every edge goes both ways" if model.is_two_way else "An edge with an arrow goes one way only"
        )
        agenda = (
            ", with the agenda as it stands when the node is taken" if self.description.has_agenda else ""
        )
        return (
            f"Search from {model.start} to {' or '.join(model.goals)}. {arrows}, and the number beside it is its cost. "
            f"A node's g is the cost of its path{estimates}. Fill in a row for each step{agenda}."
        )

    def _steps(self, result: Result) -> Table:
        assert result.trace is not None
        if self.description.has_agenda:
            return trace_table(result.trace, ROOMY)
        bounded, valued = result.strategy.name in ("ids", "idastar"), result.strategy.name == "smastar"
        rows = [
            [
                str(step.index + 1),
                *([figure(step.bound)] if bounded else []),
                step.node.state,
                " → ".join(step.node.path),
                figure(step.node.value) if valued else sums(step.node, self.uses_heuristic),
                [node.state if valued else f"{node.state} ({node.why})" for node in step.dropped],
            ]
            for step in result.trace
        ]
        value = "value" if valued else "g+h=f" if self.uses_heuristic else "g"
        headers = [
            *(["bound"] if bounded else []),
            "node",
            "path",
            value,
            "forgotten" if valued else "dropped",
        ]
        return Table(["step", *headers], rows, ["step"])

    def _remarks(self, model: RoadMap, result: Result) -> list[str]:
        remarks = []
        best = search(result.problem, "ucs", compile=False)
        if best.path and result.cost != best.cost:
            remarks.append(
                f"The cheapest path is {' → '.join(best.path)}, which costs {figure(_decimal(best.cost))}."
            )
        elif best.path:
            remarks.append("No path is cheaper.")
        if self.uses_heuristic and result.overestimate is not None:
            remarks.append(f"The heuristic overestimates at {result.overestimate.state}.")
        if self.uses_heuristic:
            for tail, head, cost in model.inconsistent_edges()[:1]:
                high, low = (figure(model.estimates[name]) for name in (tail, head))
                remarks.append(
                    f"The heuristic is not consistent: h({tail}) = {high} is more than the cost {figure(cost)} "
                    f"to {head} plus h({head}) = {low}."
                )
        return remarks


def _taken(result: Result) -> list[list[str]]:
    return [step.node.path for step in result.trace or ()]


def _successors_table(model: RoadMap) -> Table:
    rows = [
        [tail, [f"{head} ({figure(cost)})" for head, cost in out]] for tail, out in model.roads.items() if out
    ]
    return Table(["state", "successors (cost)"], rows)


def _tree(result: Result) -> Any:
    run = Run(result)
    return SearchTree(run, _MOST_DRAWN, len(run.timeline.nodes) <= _MOST_DRAWN_WITH_REFUSED).captioned()


def _decimal(value: Any) -> Any:
    return Decimal(value.numerator) / value.denominator if isinstance(value, Fraction) else value


def _write_as_decimals(result: Result) -> None:
    """The search adds decimals as fractions, and a student should read 0.2 and not 1/5."""
    for step in result.trace or ():
        step.bound = _decimal(step.bound)
        for node in (step.node, *step.added, *step.dropped):
            node.g, node.h, node.value = map(_decimal, (node.g, node.h, node.value))
