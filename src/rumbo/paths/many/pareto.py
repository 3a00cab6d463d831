"""`pareto`: the whole trade-off between the items of tuple costs."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any, Unpack

from rumbo.core.errors import ProblemError
from rumbo.core.pickles import pickled_in
from rumbo.core.types import Cost, StateT
from rumbo.engine.engine import Engine
from rumbo.engine.parts import Fixed
from rumbo.engine.vectors import item_of
from rumbo.paths.best_first.agendas import Ranked
from rumbo.paths.best_first.loop import AgendaLoop
from rumbo.paths.best_first.nodes import Nodes
from rumbo.paths.best_first.procedure import AgendaProcedure
from rumbo.paths.best_first.pruning import choose_pruning
from rumbo.paths.best_first.ranking import Ranking
from rumbo.paths.keywords import SerialOptions, lists_options
from rumbo.paths.problem import Problem
from rumbo.paths.result import Result
from rumbo.paths.run.bounds import Bounds
from rumbo.paths.run.procedure import Procedure
from rumbo.paths.run.setup import Setup
from rumbo.paths.search import Enumeration
from rumbo.paths.space.base import Space
from rumbo.paths.strategies import AStar
from rumbo.paths.strategy import Strategy


@lists_options
def pareto(problem: Problem[StateT], **options: Unpack[SerialOptions]) -> Iterator[Result[StateT]]:
    """Yield one path for each tuple of totals that no other path beats, the lowest tuple first.

    A path beats another if it is no worse in any item and better in one. Each item of a heuristic must be a
    lower bound by itself. If a limit stops the search, the last result is a false one, as with `solutions`.

    >>> roads = {"A": [("B", (30, 8)), ("B", (50, 0)), ("B", (60, 2))]}  # minutes, toll
    >>> [result.cost for result in pareto(Problem(start="A", goal="B", edges=roads))]
    [(30, 8), (50, 0)]
    """
    return TradeOff(problem, **options).results()


class TradeOff(Enumeration):
    every = False  # One path for each tuple is enough, so paths are pruned as in a plain search.

    def _default_strategy(self) -> Strategy:
        if self.problem.negative:
            raise ProblemError("pareto cannot honour negative=True, since it takes the cheapest paths first")
        if self.options.goal_test != "taken":
            raise ProblemError('pareto cannot honour goal_test="generated", which stops at the first goal')
        return MultiObjective()

    def _pose(self, problem: Problem) -> Problem:
        self.width = problem.cost_width() or 0
        return super()._pose(problem.with_bounds(self.options.compile))

    def _setup(self, engine: Engine, space: Space) -> Setup:
        return replace(super()._setup(engine, space), separate_items=tuple(range(1, self.width)))

    def results(self, or_failure: bool = False) -> Iterator[Result]:
        for result in super().results(or_failure):
            if result:
                # Each is proven in the sense that is asked for: that no path beats it.
                result.optimal = result.bound is not None
                result.bound = result.cost if result.optimal else None
            yield result

    def begin(self, engine: Engine) -> None:
        super().begin(engine)
        self.attempt.to_skip = (
            self.findings.count
        )  # The totals come in one order, whatever that of the moves.


@pickled_in("rumbo.stored")
@dataclass(frozen=True)
class MultiObjective(Strategy):
    """A* in the order of the tuples, which drops only what is beaten. With two items this is BOA*."""

    name = "pareto"
    properties = AStar().properties

    def procedure(self, setup: Setup) -> Procedure:
        bounds = Unbeaten(setup) if setup.separate_items else Bounds(setup, True, True, improving=True)
        nodes = Nodes(setup, bounds)
        agenda = Ranked(setup, Ranking(setup, nodes, "f"))
        pruning = choose_pruning(setup, nodes, bounds, by_cost=True)
        return AgendaProcedure(setup, AgendaLoop(setup, bounds, nodes, pruning, agenda), "order")


class Unbeaten(Bounds):
    """Refuses a node if a solution is no worse in any item. Solutions come in order, so the first needs no look."""

    def __init__(self, setup: Setup):
        super().__init__(setup, informed=True, trusting=True, improving=True)
        self.items = tuple(map(Fixed, setup.separate_items))
        self.found = setup.engine.column(self.sum_kind)

    def beat(self, cost: Any) -> None:
        if len(self.items) == 1:  # The latest is then the lowest in that item.
            self.found.clear()
        self.found.append(cost)

    def is_beaten(self, g: Cost, h: Cost) -> bool:
        at = len(self.found)
        while at > 0:
            at -= 1
            if self.is_no_worse(self.found[at], g, h):
                return True
        return False

    def is_no_worse(self, solution: Cost, g: Cost, h: Cost) -> bool:
        for item in self.items:  # noqa: SIM110 - woven code has no comprehensions
            if item_of(solution, item) > item_of(g, item) + item_of(h, item):
                return False
        return True
