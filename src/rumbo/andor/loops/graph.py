"""The part of an AND/OR graph explored so far, which every strategy grows."""

from collections.abc import Iterator
from typing import Any

from rumbo.andor.sources.source import Source
from rumbo.core.errors import CompileError
from rumbo.core.numbers import DISTINCT_AS_FLOAT, EXACT_AS_FLOAT, ROUNDING, exceeds
from rumbo.core.types import Cost, State
from rumbo.engine.engine import NEVER, Engine
from rumbo.engine.parts import Part
from rumbo.paths.run.bounds import sum_kind

ROOT, NONE = 0, -1
WHOLE = 0  # an option of no node, whose one part is the root
SOLVED, OPEN, ON_LINE = 0, 1, 2  # a node's mark


class Graph(Part):
    """Each subproblem is one node, however often it is named. Nodes, rows and options are numbers.

    A node's value is a lower bound on its cost, `endless` if it has no plan; once it is SOLVED, the cost of
    its choice. The n-th node expanded has row n, whose options lie together, as do the parts of an option.
    """

    def add_root(self) -> None:
        if self.size == 0:
            self.node_of(self.origin[0])

    def is_open(self, node: int) -> bool:
        """Whether it is neither solved nor known to have no plan."""
        return self.marks[node] != SOLVED and self.values[node] != self.endless

    def node_of(self, state: State) -> int:
        key = self.source.key(state)
        node = self.index.claim(key, self.size)
        if node == self.size:
            self.size += 1
            self.states.append(state)
            if self.source.keyed:
                self.keys.append(key)
            self.rows.append(NONE)
            if self.source.is_solved(state):
                self.marks.append(SOLVED)
                self.values.append(0)
            else:
                self.marks.append(OPEN)
                self.values.append(self.estimate(state))
        return node

    def estimate(self, state: State) -> Cost:
        if not self.informed:
            return 0
        h = self.source.estimate(state)
        if self.compiled and h == self.dead_end:
            return self.endless
        if self.converts_estimates and h >= EXACT_AS_FLOAT:
            raise self.inexact()
        return h if h > 0 else 0

    def grow(self, node: int) -> Iterator[tuple[int, Any, int]]:
        """Expand the node. Yield each option with its total and whether it is unsolved, as `weigh` gives them."""
        for action, cost, listed in self.source.options(self.states[node]):
            total, unsolved, dead = cost, 0, 0
            for state in self.source.parts(listed):
                part = self.node_of(state)
                self.parts.append(part)
                if self.marks[part] != SOLVED:
                    unsolved = 1
                    if self.values[part] == self.endless:
                        dead = 1
                        continue
                total = self.joined(total, cost, self.values[part])
            if dead:
                total = self.endless
            if self.has_actions:
                self.actions.append(action)
            self.costs.append(cost)
            self.starts.append(len(self.parts))
            self.generated += 1
            yield self.generated, total, unsolved
        self.firsts.append(self.generated + 1)
        self.choices.append(NONE)
        self.rows[node] = self.expanded
        self.expanded += 1

    def expand(self, node: int) -> None:
        for _option in self.grow(node):
            pass

    def bulk(self, node: int) -> int:
        """How many options and parts the node has. This measures the work of listing or weighing them."""
        first, last = self.firsts[self.rows[node]], self.firsts[self.rows[node] + 1]
        return last - first + self.starts[last] - self.starts[first]

    def whole_bulk(self) -> int:
        return self.generated + len(self.parts)

    def weigh(self, option: int) -> tuple[Any, int]:
        """The option's total cost, and the bitwise or of its parts' marks, which is 0 if all are solved."""
        total = cost = self.costs[option]
        at, end, unsolved = self.starts[option], self.starts[option + 1], 0
        while at < end:
            part = self.parts[at]
            if self.marks[part] != SOLVED:
                unsolved |= self.marks[part]
                if self.values[part] == self.endless:
                    total = self.endless
                    break
            total = self.joined(total, cost, self.values[part])
            at += 1
        return total, unsolved

    def joined(self, total: Any, cost: Any, value: Any) -> Any:
        """An option's total after adding a part of this value. The total and the value must be finite."""
        if self.worst_case:
            return self.capped(cost + value if cost + value > total else total)
        return self.capped(total + value)

    def capped(self, total: Any) -> Any:
        """A total too large for a word is cut down to the ceiling, and so is still a lower bound."""
        return self.ceiling if self.guarded and total > self.ceiling else total

    def solve(self, node: int, cost: Any) -> None:
        """The node's choice is final, and costs so much."""
        if self.informed and self.values[node] > cost and self.is_above(self.values[node], cost):
            self.misled = 1
        self.values[node] = cost
        self.marks[node] = SOLVED

    def is_above(self, value: Any, cost: Any) -> bool:
        if self.compiled:
            return not self.floating or value > cost * (1 + ROUNDING)
        return exceeds(value, cost)

    def __init__(self, source: Source, engine: Engine, worst_case: bool, informed: bool):
        self.source, self.engine, self.compiled = source, engine, engine.compiled
        self.worst_case, self.informed = worst_case, informed and source.informed
        self.value_kind = sum_kind(source.cost_kind, source.estimate_kind if self.informed else "i8")
        self.endless, self.dead_end = engine.infinity(self.value_kind), engine.infinity(source.estimate_kind)
        self.floating = engine.compiled and self.value_kind == "f8"
        self.zero = 0.0 if self.floating else 0
        self.whole = engine.compiled and sum_kind(source.cost_kind) == "i8"
        self.guarded = self.whole or source.mixed_costs
        self.converts_estimates = self.floating and sum_kind(source.estimate_kind) == "i8"
        self.ceiling = 1 << 53 if self.floating else NEVER - 1  # whole costs are exact below it
        if source.mixed_costs:
            self.ceiling = DISTINCT_AS_FLOAT
        self.origin = engine.column(source.state_kind)
        self.origin.append(source.start())
        # By node
        self.states = engine.column(source.state_kind)
        self.keys = engine.column(source.key_kind) if source.keyed else self.states
        self.index = engine.index(self.keys)
        self.values = engine.column(self.value_kind)
        self.marks, self.rows = engine.column("u1"), engine.column("i4")
        # By row
        self.firsts, self.choices = engine.column("i8", 1, WHOLE + 1), engine.column("i8")
        # By option
        self.has_actions = source.action_kind is not None
        self.actions = engine.column(source.action_kind or "i1", 1)
        self.costs, self.starts = engine.column(source.cost_kind, 1), engine.column("i8", 1)
        self.starts.append(1)
        self.parts = engine.column("i4", 1, ROOT)
        self.size = self.expanded = self.generated = 0
        self.misled = 0  # whether an estimate was seen to be too high

    # The rest is called from Python.

    def plant(self) -> None:
        """Call `add_root` in the graph's own engine."""
        (self.engine.weave(self.add_root) if self.compiled else self.add_root)()

    def require_exact(self, cost: Any) -> None:
        if self.guarded and cost >= self.ceiling:
            raise self.inexact()

    def inexact(self) -> CompileError:
        return CompileError(
            "a cost or estimate is more than compiled code can count exactly; use compile=False"
        )

    def options_of(self, node: int) -> range:
        row = self.rows[node]
        return range(0) if row == NONE else range(self.firsts[row], self.firsts[row + 1])

    def parts_of(self, option: int) -> list[int]:
        return self.parts[self.starts[option] : self.starts[option + 1]]

    def choice_of(self, node: int) -> int:
        return NONE if self.rows[node] == NONE else self.choices[self.rows[node]]

    def problem_of(self, node: int) -> Any:
        return self.source.decode(self.states[node])

    def action_of(self, node: int, option: int) -> Any:
        action = self.actions[option] if self.has_actions else None
        return self.source.decode_action(action, self.states[node], option - self.firsts[self.rows[node]])

    def actions_of(self, node: int) -> list[Any]:
        """The action of each of the node's options."""
        state, decode = self.states[node], self.source.decode_action
        return [
            decode(self.actions[option] if self.has_actions else None, state, ordinal)
            for ordinal, option in enumerate(self.options_of(node))
        ]

    def number(self, value: Any) -> Any:
        """A value in the user's terms."""
        if value == self.endless:
            return float("inf")
        return self.source.decode_cost(int(value) if self.whole and value == int(value) else value)
