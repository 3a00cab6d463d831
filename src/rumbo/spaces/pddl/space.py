"""A planning task as the loops see it."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from rumbo.core.errors import ProblemError
from rumbo.core.types import Cost, Key, State
from rumbo.engine.engine import Engine
from rumbo.engine.job import Outgrown
from rumbo.paths.depth_first.moves import BufferedMoves, Moves
from rumbo.paths.space.base import Route, Space
from rumbo.spaces.pddl.heuristics.base import NO_OPERATOR, UNREACHED, Heuristic
from rumbo.spaces.pddl.packing import Packing
from rumbo.spaces.pddl.successors import Successors
from rumbo.spaces.pddl.tables import integers, zeros

if TYPE_CHECKING:
    from rumbo.spaces.pddl.grounded import Grounded

_UNKNOWN = -1
_LOW_COST, _MOST_NARROW = 10_000, (1 << 31) - 1


class PlanningSpace(Space):
    """An action is an operator's number. `start_value` is the heuristic's for the start, if that is known."""

    informed = dead_ends = cheap_edges = undoable = True

    def __init__(self, engine: Engine, task: "Grounded", heuristic: Heuristic, start_value: int = _UNKNOWN):
        encoding = task.encoding
        self.task, self.heuristic = task, heuristic
        self.packing = Packing(engine, task.layout)
        self.successors = Successors(engine, task.operators, self.packing)
        self.state_kind = self.key_kind = self.packing.kind
        self.action_kind = "u2" if len(encoding.operators) < 1 << 16 else "i4"
        self.start, self.start_value = self.packing.native(task.start), start_value
        self.runs_unwoven = start_value != _UNKNOWN
        self.facts = zeros(engine, encoding.stored)
        self.parent, self.has_parent = self.start, 0  # the state whose work the heuristic can hand down
        self.prefers_moves = self.dear_estimates = heuristic.prefers

        costs = [operator.cost for operator in encoding.operators]
        self.even = len(set(costs)) < 2
        self.fractional = not encoding.has_whole_costs
        # Nodes are smaller with costs of 32 bits. If a path outgrows them, the search begins again with 64.
        self.is_narrow = (
            not self.fractional and max(costs, default=0) <= _LOW_COST and not task.has_dear_paths
        )
        if self.fractional:
            self.cost_kind = self.estimate_kind = "f8"
            self.steps = integers(engine, map(float, costs), "d")
        else:
            self.cost_kind = "i4" if self.is_narrow else "i8"
            self.steps = integers(engine, map(int, costs))
        self.scale = float(encoding.scale)
        self.dead_end = engine.infinity(self.estimate_kind)
        self.least_step = 0 if heuristic.may_be_zero else int(min(costs, default=0) * encoding.scale)

    def starts(self) -> list[Any]:
        return [self.start]

    def expand(self, state: State) -> None:
        self.successors.expand(state)

    def edges(self, state: State) -> Iterator[tuple[Any, Any, Any]]:
        successors = self.successors
        for at in range(successors.count):
            operator = successors.applicable[at]
            yield successors.children[at], self.steps[operator], operator

    def is_goal(self, state: State, key: Key) -> bool:
        return self.successors.is_goal(state)

    def total(self, cost: Any, step: Any) -> Cost:
        if self.is_narrow and cost + step > _MOST_NARROW:
            raise self.outgrown()
        return cost + step

    def estimate(self, state: State) -> Cost:
        if self.runs_unwoven and state == self.start:
            return self.as_cost(self.start_value)
        return self.advise(state)

    def estimate_after(self, state: State, estimate: Any, action: Any, child: State) -> Cost:
        if not self.heuristic.inherits:
            return self.advise(child)
        # The parent goes first, unless a sibling has seen to that. One loop serves both, so the code is not doubled.
        value = 0
        for turn in range(1 if self.has_parent and state == self.parent else 0, 2):
            self.packing.unpack(child if turn else state, self.facts)
            value = self.heuristic.value_after(self.facts, action if turn else NO_OPERATOR)
        self.parent, self.has_parent = state, 1
        return self.as_cost(value)

    def advise(self, state: State) -> Cost:
        return self.as_cost(self.value(state))

    def is_preferred(self, action: Any) -> bool:
        return self.heuristic.is_preferred(action)

    def value(self, state: State) -> int:
        if self.heuristic.needs_facts():
            self.packing.unpack(state, self.facts)
        self.has_parent = 0
        value = self.heuristic.value(self.facts)
        if value < self.least_step and not self.successors.has_stored_goals(state):
            return self.least_step
        return value

    def as_cost(self, value: int) -> Any:
        if value == UNREACHED:
            return self.dead_end
        return value / self.scale if self.fractional else value

    # The rest is called from Python.

    def outgrown(self) -> Outgrown:
        self.task.has_dear_paths = True
        return Outgrown()

    def moves(self, engine: Engine, may_return: bool) -> Moves:
        return BufferedMoves(self, engine)  # The next `expand` overwrites the edges, so they cannot wait.

    def twin(self, problem: Any, engine: Engine) -> Space:
        return problem.space(engine)

    def backwards(self) -> Space:
        raise ProblemError(
            "a planning task's goal is a condition and no state, so it cannot be searched backwards"
        )

    def decode(self, state: State) -> frozenset[str]:
        return self.task.decode(state)

    def decode_action(self, action: Any, state: State, child: State) -> str:
        return self.task.name_of(action)

    def narrate(self, route: Route) -> Route:
        told = super().narrate(route)
        if route.states[0] == self.start and self.is_goal(route.states[-1], None):
            self.task.validate(told.actions, told.costs[-1])
        return told
