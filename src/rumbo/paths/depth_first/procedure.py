"""The strategies that run the depth-first loop: in one round, or in rounds with a growing bound."""

import math
from collections.abc import Callable
from typing import Any

from rumbo.core.numbers import padded
from rumbo.core.status import EXHAUSTED, FOUND, RUNNING, Stats
from rumbo.core.types import Cost
from rumbo.paths.depth_first.loop import BARREN, DepthFirstLoop
from rumbo.paths.node import Node
from rumbo.paths.run.bounds import Bounds
from rumbo.paths.run.procedure import Procedure, node_later
from rumbo.paths.run.setup import Setup
from rumbo.paths.space.base import Route

# The bound grows as in the textbook, until a round generates this many nodes and yet has barely grown.
_LARGE_ROUND = 500
_LEAST_GROWTH = 1.3


class OneRound(Procedure):
    """British Museum, and with `improving`, depth-first branch and bound."""

    goes_on = True
    loop: DepthFirstLoop

    def __init__(
        self, setup: Setup, informed: bool, improving: bool, deepens: str | None = None, by_cost: bool = True
    ):
        super().__init__(setup)
        bounds = Bounds(setup, informed, informed, improving)
        self.loop = DepthFirstLoop(
            setup, bounds, by_cost and deepens != "depth", deepens == "depth", deepens == "cost"
        )
        self.run = setup.engine.sliced(self.outermost_part().advance)
        self.signal = RUNNING
        self.at_goal = False

    def outermost_part(self) -> Any:
        """The part whose `advance` is woven. A subclass may put one of its own around the loop."""
        return self.loop

    @property
    def steps(self) -> int:
        return self.loop.generated

    def advance(self, budget: int) -> int:
        loop = self.loop
        if self.signal == FOUND and loop.bounds.improving:
            loop.bounds.beat(loop.line.last()[1])
        self.signal = self.advance_loop(budget, onward=not loop.bounds.improving)
        return self.signal

    def advance_loop(self, budget: int, onward: bool) -> int:
        """Run the loop. With `onward`, it also searches below the goal that it last found."""
        loop = self.loop
        if self.at_goal and (not onward or (self.setup.space.one_goal and loop.line.prunes)):
            loop.stage = BARREN
        signal = self.run(budget)
        self.at_goal = signal == FOUND
        return signal

    def stats(self, seconds: float) -> Stats:
        loop = self.loop
        counts = loop.tested, loop.expanded, loop.generated, loop.seen.reopened, loop.line.longest
        return Stats(*counts, seconds, self.setup.engine.compiled)

    def solution(self) -> Route:
        return self.loop.line.route()

    def bound(self) -> Cost:
        if self.signal == EXHAUSTED:
            return math.inf
        return self.loop.bounds.floor() if self.loop.started == len(self.loop.starts) else 0

    def cut_by(self) -> str | None:
        self.loop.bounds.too_deep = self.loop.beyond_horizon
        return self.loop.bounds.cut_by()

    def closest(self, heuristic: Callable[[Any], Any] | None) -> Callable[[], Node] | Node | None:
        route = self.loop.line.closest()
        return None if route is None else node_later(self.setup.space, route)


class Rounds(OneRound):
    """Iterative deepening, by "depth" or by "cost".

    A round normally takes the least bound that reaches something new, so any solution in it is the best.
    Where that would crawl, as with real costs, the bound leaps. Such a round goes on after a solution,
    with the bound drawn in, or else gathers its solutions and sorts them.
    """

    goes_on = False

    def __init__(self, setup: Setup, deepens: str):
        self.by_depth = deepens == "depth"
        super().__init__(setup, informed=not self.by_depth, improving=not self.by_depth, deepens=deepens)
        self.done: Any = -1  # the bound of the last finished round
        self.least: Any = 0  # no new solution measures less
        self.leap: Any = 0  # how far the bound is set above the least that reaches something new
        self.round_began, self.last_round = 0, 0
        self.best: list[Route] = []  # this round's solutions that a later one may still undercut
        self.ready: list[Route] = []  # the solutions that can be given out, in reverse order
        self.over = False
        self.set_bound(0 if self.by_depth else -1)

    def set_bound(self, bound: Any) -> None:
        loop = self.loop
        if self.by_depth:
            self.reach = loop.horizon = min(bound, loop.bounds.max_depth)
        else:
            self.reach = loop.threshold = loop.bounds.as_sum(padded(bound))
        loop.observer.new_bound(bound)

    def measure(self, route: Route) -> Any:
        """The least bound under which a round finds this solution."""
        if self.by_depth:
            return len(route.states) - 1
        return max(g + h for g, h in zip(route.costs, route.estimates, strict=True))

    def advance(self, budget: int) -> int:
        if self.signal == FOUND:
            self.ready.pop()
        if not self.ready and not self.over:
            signal = self.advance_loop(budget, onward=self.setup.every)
            if signal == FOUND:
                self.consider(self.loop.line.route())
            elif signal == EXHAUSTED:
                self.end_round()
            else:
                self.signal = signal
                return signal
        self.signal = FOUND if self.ready else EXHAUSTED if self.over else RUNNING
        return self.signal

    def consider(self, route: Route) -> None:
        measure = self.measure(route)
        if measure <= self.done:
            return
        if measure <= padded(self.least):
            self.ready = [route]
        elif self.setup.every:
            self.best.append(route)
        else:
            self.best = [route]
            if self.by_depth:
                self.loop.horizon = measure - 1
            else:
                self.loop.bounds.beat(route.costs[-1])

    def rank(self, route: Route) -> Any:
        return len(route.states) if self.by_depth else route.costs[-1]

    def end_round(self) -> None:
        loop = self.loop
        self.ready, self.best = sorted(self.best, key=self.rank)[::-1], []
        if self.by_depth:
            self.over = not loop.beyond_horizon or self.reach == loop.bounds.max_depth
            self.least = self.reach + 1
        else:
            self.over = loop.beyond == loop.bounds.endless
            self.least = loop.beyond
        size = loop.generated - self.round_began
        if size > _LARGE_ROUND and size < _LEAST_GROWTH * self.last_round:
            self.leap = 2 * self.leap or self.least - self.reach
        elif size > 4 * self.last_round:
            self.leap = self.leap // 2 if isinstance(self.leap, int) else self.leap / 2
        self.done, self.round_began, self.last_round = self.reach, loop.generated, size
        if not self.over:
            self.set_bound(self.least + self.leap)
            loop.new_round()

    def solution(self) -> Route:
        return self.ready[-1]

    def bound(self) -> Cost:
        if self.signal == EXHAUSTED:
            return math.inf
        if self.by_depth:
            return self.ready[-1].costs[-1] if self.ready and self.setup.space.even else 0
        return self.ready[-1].costs[-1] if self.ready else self.least
