"""An explicit AND/OR graph as flat tables, which compiled code can read."""

from array import array
from collections.abc import Iterator
from math import inf
from typing import TYPE_CHECKING, Any

from rumbo.andor.sources.function_source import FunctionSource
from rumbo.andor.sources.source import Source
from rumbo.core.errors import CompileError, brief
from rumbo.core.numbers import DISTINCT_AS_FLOAT
from rumbo.core.types import Cost
from rumbo.engine.containers import Index
from rumbo.engine.engine import NEVER, Engine

if TYPE_CHECKING:
    from rumbo.andor.problem import AndOr


class Tables:
    """All that can be reached from the start, numbered from 0."""

    def __init__(self, problem: "AndOr"):
        source, index = FunctionSource(problem), Index()
        self.states = [problem.start]
        self.actions: list[Any] = []
        self.firsts, self.starts, self.parts = array("q", [0]), array("q", [0]), array("q")
        self.solved = array("b")
        costs, estimates = [], []
        index.claim(source.key(problem.start), 0)
        for state in self.states:
            solved = bool(source.is_solved(state))
            self.solved.append(solved)
            estimates.append(max(0, source.estimate(state)) if source.informed and not solved else 0)
            for action, cost, parts in () if solved else source.options(state):
                self.actions.append(action)
                costs.append(cost)
                for part in parts:
                    self.parts.append(index.claim(source.key(part), len(self.states)))
                    if self.parts[-1] == len(self.states):
                        self.states.append(part)
                self.starts.append(len(self.parts))
            self.firsts.append(len(costs))
        self.costs, self.estimates = _numbers(costs), _numbers(estimates)
        self.mixed_costs = self.costs.typecode == "d" and int in map(type, costs)


def _numbers(numbers: list[Any]) -> "array[Any]":
    for number in numbers:
        if type(number) is not float and (type(number) is not int or number >= NEVER):
            raise CompileError(f"{brief(number)} does not fit a machine number; use compile=False")
    if any(type(number) is float and number != inf for number in numbers):
        for number in numbers:
            if type(number) is int and number >= DISTINCT_AS_FLOAT:
                raise CompileError(f"{brief(number)} is too large to be held among floats; use compile=False")
        return array("d", numbers)
    return array("q", [min(number, NEVER) for number in numbers])


class TableSource(Source):
    def __init__(self, tables: Tables, informed: bool, engine: Engine):
        self.tables, self.informed, self.mixed_costs = tables, informed, tables.mixed_costs
        self.firsts, self.starts = engine.table(tables.firsts), engine.table(tables.starts)
        self.listed, self.solved = engine.table(tables.parts), engine.table(tables.solved)
        self.costs, self.estimates = engine.table(tables.costs), engine.table(tables.estimates)
        self.cost_kind, self.estimate_kind = self.costs.kind, self.estimates.kind

    def start(self) -> int:
        return 0

    def options(self, state: int) -> Iterator[tuple[Any, Any, Any]]:
        for option in range(self.firsts[state], self.firsts[state + 1]):
            yield 0, self.costs[option], option

    def parts(self, option: int) -> Iterator[int]:
        for at in range(self.starts[option], self.starts[option + 1]):
            yield self.listed[at]

    def is_solved(self, state: int) -> bool:
        return self.solved[state] != 0

    def estimate(self, state: int) -> Cost:
        return self.estimates[state]

    def decode(self, state: int) -> Any:
        return self.tables.states[state]

    def decode_action(self, action: Any, state: int, ordinal: int) -> Any:
        return self.tables.actions[self.tables.firsts[state] + ordinal]
