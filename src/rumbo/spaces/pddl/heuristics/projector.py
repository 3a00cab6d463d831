"""Runs projections from Python, and counts their work, so that no choice depends on the clock."""

import math
from array import array
from typing import Any

from rumbo.engine import policy
from rumbo.engine.engine import INTERPRETED, Engine, fastest_engine
from rumbo.paths.space.base import indexable
from rumbo.spaces.pddl.grounding.budget import Budget
from rumbo.spaces.pddl.heuristics.patterns import Pattern
from rumbo.spaces.pddl.heuristics.projection import MOST_VARIABLES, TOO_LARGE, Projection, ProjectionTables

_WORK_OF_A_CALL = 3000  # A unit of work is about one transition: 10 ns compiled, and 1 µs interpreted.
_SECONDS_INTERPRETED = 1e-6
_FIRST_ROOM = 30_000
_MOST_STATES, _MOST_TRANSITIONS = 1_000_000, 6_000_000  # They take about 150 MB while a table is built.


class Projector:
    """It is interpreted until that has cost what compiling would, unless `engine` is compiled from the start."""

    def __init__(self, tables: ProjectionTables, effort: int, engine: Engine | None, budget: Budget):
        self.tables, self.budget, self.encoding = tables, budget, tables.encoding
        self.most_states, self.most_transitions = (
            min(effort // 100, _MOST_STATES),
            min(effort // 12, _MOST_TRANSITIONS),
        )
        self.full_costs = array("i", map(self.encoding.weight, self.encoding.operators))
        self.work, self._work_of_a_call = 0, min(_WORK_OF_A_CALL, effort // 500)
        self._may_go_over = engine is None and effort > _FIRST_ROOM * 4
        self._work_interpreted = 0
        self._begin(engine or INTERPRETED, _FIRST_ROOM)

    def _begin(self, engine: Engine, work: int) -> None:
        """Make room for a projection of so much work. The interpreter's lists take their memory at once."""
        self._room = self.most_transitions if engine.compiled else min(self.most_transitions, work)
        self.budget.check(self._room * 32)
        self.projection = Projection(engine, self.tables, min(self.most_states, self._room), self._room)
        self._measure = engine.weave(self.projection.measure) if engine.compiled else self.projection.measure
        self._engine = engine
        self._costs = _cells(self.projection.costs)

    def restore_costs(self) -> None:
        self._costs[:] = self.full_costs

    def measure(self, pattern: Pattern, saturates: bool) -> int | None:
        """The greatest distance in the pattern's projection under the costs that are left. None if it is too large."""
        self.budget.check()
        self.work += self._work_of_a_call
        states = math.prod(map(self.encoding.sizes.__getitem__, pattern))
        if len(pattern) > MOST_VARIABLES or states > self.most_states:
            return None
        if self._may_go_over and policy.worth_compiling(self._work_interpreted * _SECONDS_INTERPRETED):
            self._move_on()
        while True:
            greatest = TOO_LARGE
            if states <= self._room:
                for place, variable in enumerate(pattern):
                    self.projection.pattern[place] = variable
                greatest = self._measure(len(pattern), int(saturates))
            if greatest != TOO_LARGE or self._room == self.most_transitions:
                break
            self._move_on()
        self.work += self.projection.work
        self._work_interpreted += self.projection.work + 100
        return None if greatest == TOO_LARGE else greatest

    def _move_on(self) -> None:
        """Go over to machine code if that is allowed, and else make more room."""
        costs = self._costs
        self._begin(fastest_engine() if self._may_go_over else self._engine, 4 * self._room)
        self._costs[:] = costs
        self._may_go_over = False

    def count_python(self, microseconds: int) -> None:
        """Count work that is done in Python. It weighs little in a small effort, which is interpreted anyway."""
        self.work += microseconds * max(1, self._work_of_a_call // 30)

    def table(self) -> "array[int]":
        """The distances that were last measured."""
        table = array("i")
        table.frombytes(_cells(self.projection.table)[: self.projection.states].cast("B"))
        return table

    def plan(self, state: int) -> list[list[int]]:
        """A cheapest plan in the last projection. Each step has the operators that can make it at its cost."""
        projection = self.projection
        labels = []
        while projection.next_state[state] >= 0:
            labels.append(projection.next_label[state])
            state = projection.next_state[state]
        operators: dict[int, list[int]] = {label: [] for label in labels}
        label_of, label_costs = indexable(projection.label_of), indexable(projection.label_costs)
        for operator in indexable(projection.members)[: projection.member_count]:
            label = label_of[operator]
            if label in operators and self._costs[operator] == label_costs[label]:
                operators[label].append(operator)
        self.count_python(projection.member_count // 10 + 5 * len(labels))
        return [operators[label] for label in labels]


def _cells(table: Any) -> Any:
    return table if isinstance(table, memoryview) else table.view()
