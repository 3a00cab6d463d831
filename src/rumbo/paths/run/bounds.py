"""What both loops ask of each new node: its estimate, and whether it lies within the bounds."""

from typing import Any

from rumbo.core.numbers import padded
from rumbo.core.totals import spread
from rumbo.core.types import Cost, State
from rumbo.engine.engine import NEVER
from rumbo.engine.parts import Kind, Part
from rumbo.engine.vectors import width_of
from rumbo.paths.run.budget import Budget, rounded_down
from rumbo.paths.run.setup import Setup


def sum_kind(*kinds: Kind) -> Kind:
    if width_of(kinds[0]):
        return kinds[0]
    return "f8" if "f8" in kinds or "f4" in kinds else "i8"


class Bounds(Part):
    """Estimates each new node, and refuses it if it is a dead end, too dear, or no better than a known solution.

    An `informed` strategy uses h. A `trusting` one also assumes that h never overestimates, so it may refuse
    a node by g + h. An `improving` one wants only solutions that are cheaper than the last.
    """

    def __init__(self, setup: Setup, informed: bool, trusting: bool, improving: bool):
        space, engine = setup.space, setup.engine
        self.space, self.compiled = space, engine.compiled
        self.informed = informed and space.informed
        self.trusting = self.informed and trusting
        self.improving = improving
        self.sum_kind = sum_kind(space.cost_kind, space.estimate_kind if self.informed else "i8")
        if self.sum_kind == "f8":
            space.prepare_for_floats()
        self.endless = engine.infinity(self.sum_kind)
        self.dead_end = engine.infinity(space.estimate_kind)
        self.incumbent = self.endless  # the cost of the solution to beat
        self.lowest_start = self.dead_end
        self.depth_bounded = setup.max_depth is not None
        self.max_depth = NEVER if setup.max_depth is None else min(setup.max_depth, NEVER)
        self.cost_bounded = setup.max_cost is not None
        self.max_cost = self.max_sum = setup.max_cost
        if self.cost_bounded:
            self.max_sum = max(self.max_cost, padded(float(min(self.max_cost, 1e308))))
            if engine.compiled:
                self.max_cost = rounded_down(self.max_cost, sum_kind(space.cost_kind))
                self.max_sum = rounded_down(self.max_sum, self.sum_kind)
        self.foresees = self.trusting and not setup.approximate
        self.budgeted = setup.budget is not None and any(bound is not None for bound in setup.budget)
        if setup.budget and self.budgeted:
            self.budget = Budget(engine, setup.budget, self.foresees)
        self.too_deep = self.too_dear = 0  # whether each bound has cut anything

    def first_estimate(self, state: State) -> Cost:
        h = self.fresh_estimate(state)
        if h < self.lowest_start:
            self.lowest_start = h
        return h

    def fresh_estimate(self, state: State) -> Cost:
        return self.floored(self.space.estimate(state)) if self.informed else 0

    def floor(self) -> Cost:
        """The lowest estimate of a start. All starts must have been estimated."""
        return 0 if self.lowest_start == self.dead_end else max(0, self.lowest_start)

    def estimate(self, state: State, h: Cost, action: Any, child: State) -> Cost:
        return self.floored(self.space.estimate_after(state, h, action, child)) if self.informed else 0

    def floored(self, h: Cost) -> Any:
        # A goal with a negative h would be taken too soon. No cost is negative, so 0 is a lower bound too.
        return (h if h > 0 else 0) if self.trusting and self.space.signed else h

    def is_dead_end(self, h: Cost) -> bool:
        return self.informed and self.space.dead_ends and h == self.dead_end

    def is_beaten(self, g: Cost, h: Cost) -> bool:
        return self.improving and (g + h if self.trusting else g) >= self.incumbent

    def is_too_dear(self, g: Cost, h: Cost) -> bool:
        if self.cost_bounded and (g > self.max_cost or (self.foresees and g + h > self.max_sum)):
            self.too_dear = 1
            return True
        if self.budgeted and self.budget.is_exceeded(g, h):
            self.too_dear = 1
            return True
        return False

    def refuses(self, g: Cost, h: Cost) -> bool:
        return self.is_dead_end(h) or self.is_beaten(g, h) or self.is_too_dear(g, h)

    def why(self, g: Cost, h: Cost) -> str:
        return (
            "dead end" if self.is_dead_end(h) else "no better" if self.is_beaten(g, h) else self.cost_option
        )

    @property
    def cost_option(self) -> str:
        return "budget" if self.budgeted else "max_cost"

    @property
    def limits_cost(self) -> bool:
        return self.cost_bounded or self.budgeted

    def is_at_max_depth(self, depth: int) -> bool:
        if self.depth_bounded and depth >= self.max_depth:
            self.too_deep = 1
            return True
        return False

    def beat(self, cost: Any) -> None:
        """From now on, accept only solutions that cost less than this."""
        self.incumbent = self.as_sum(cost)

    def as_sum(self, number: Any) -> Any:
        """The number, in the type that compiled code holds sums in."""
        if not self.compiled:
            return number
        if width := width_of(self.sum_kind):
            return spread(number, width) * 1.0
        return float(number) if self.sum_kind == "f8" else int(min(number, NEVER))

    def cut_by(self) -> str | None:
        """The bound that may have hidden a solution."""
        names = [
            name for name, cut in (("max_depth", self.too_deep), (self.cost_option, self.too_dear)) if cut
        ]
        return " and ".join(names) or None
