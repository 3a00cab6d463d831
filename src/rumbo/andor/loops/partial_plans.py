"""Partial plans as the states of a path problem, which gives each path strategy its AND/OR form."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from rumbo.andor.loops.graph import NONE, ROOT, SOLVED, Graph
from rumbo.core.numbers import DISTINCT_AS_FLOAT
from rumbo.core.text import label
from rumbo.core.types import Cost
from rumbo.engine.parts import outside
from rumbo.paths.space.base import Space
from rumbo.paths.space.checks import checked_estimate

_EMPTY = 0  # the plan that has chosen nothing
_UNMET, _BEGUN, _FINISHED = range(3)


class PartialPlans(Space):
    """A move chooses an option for the leftmost open subproblem. A subproblem met again keeps its plan.

    A plan is a number. It holds one event, the beginning or the finishing of a node, on top of an earlier
    plan, and a list of tasks whose tail it shares. What the events say of each node is written out for one
    plan at a time, so a move takes no longer in a large plan than in a small one.
    """

    dead_ends = True

    def starts(self) -> list[int]:
        return [_EMPTY]

    def is_goal(self, state: int, key: int) -> bool:
        return self.tops[state] == NONE

    def expand(self, state: int) -> None:
        graph, top = self.graph, self.tops[state]
        if top != NONE and graph.rows[self.task_nodes[top]] == NONE:
            graph.expand(self.task_nodes[top])
        while len(self.standings) < graph.size:
            self.standings.append(_UNMET)
            self.node_costs.append(0)

    def edges(self, state: int) -> Iterator[tuple[Any, Any, Any]]:
        graph = self.graph
        if self.tops[state] == NONE:
            return
        node = self.task_nodes[self.tops[state]]
        for option in range(graph.firsts[graph.rows[node]], graph.firsts[graph.rows[node] + 1]):
            self.focus(state)
            if self.is_possible(node, option):
                child = self.choose(state, node, option)
                yield child, self.spent[child] - self.spent[state], option

    def estimate(self, state: int) -> Cost:
        if self.asks_user:
            return self.users_estimate(state)
        top = self.tops[state]
        if top == NONE:
            return 0
        if self.graph.worst_case:
            return max(0, self.task_estimates[top] - self.spent[state])
        return self.task_estimates[top]

    def is_possible(self, node: int, option: int) -> bool:
        """Whether the option needs neither a dead end nor a node that needs it."""
        graph = self.graph
        for at in range(graph.starts[option], graph.starts[option + 1]):
            part = graph.parts[at]
            if part == node or self.standings[part] == _BEGUN or graph.values[part] == graph.endless:
                return False
        return True

    def choose(self, plan: int, node: int, option: int) -> int:
        """The plan with this choice, carried on to its next open subproblem."""
        graph, top = self.graph, self.tops[plan]
        cost, above = graph.costs[option], self.task_offsets[top]
        spent = graph.joined(self.spent[plan], above, cost)
        offset = graph.capped(above + cost)
        top = self.add_task(node, option, offset, self.task_nexts[top])
        for at in range(graph.starts[option + 1] - 1, graph.starts[option] - 1, -1):
            top = self.add_task(graph.parts[at], NONE, offset, top)
        self.add_event(node, option, _BEGUN, 0)
        while top != NONE:
            node, option = self.task_nodes[top], self.task_options[top]
            if option != NONE:
                self.add_event(node, option, _FINISHED, self.cost_of(option))
            elif self.standings[node] == _FINISHED:
                spent = graph.joined(spent, self.task_offsets[top], self.node_costs[node])
            elif graph.marks[node] != SOLVED:
                break
            top = self.task_nexts[top]
        self.tops[self.current], self.spent[self.current] = top, spent
        return self.current

    def cost_of(self, option: int) -> Any:
        graph = self.graph
        total = graph.costs[option]
        for at in range(graph.starts[option], graph.starts[option + 1]):
            total = graph.joined(total, graph.costs[option], self.node_costs[graph.parts[at]])
        return total

    def add_task(self, node: int, option: int, offset: Any, rest: int) -> int:
        """Put a task before `rest`. With no option it is to solve the node, and otherwise to finish that option.

        `offset` is the cost on the way to the node.
        """
        estimate = self.graph.zero if rest == NONE else self.task_estimates[rest]
        if self.informed and option == NONE:
            estimate = self.graph.joined(estimate, offset, self.graph.values[node])
        self.task_nodes.append(node)
        self.task_options.append(option)
        self.task_offsets.append(offset)
        self.task_estimates.append(estimate)
        self.task_nexts.append(rest)
        return len(self.task_nodes) - 1

    def add_event(self, node: int, option: int, standing: int, cost: Any) -> None:
        self.events.append((self.current, node, option, standing))
        self.event_costs.append(cost)
        self.tops.append(NONE)
        self.spent.append(0)
        self.redo(len(self.events) - 1)

    def redo(self, plan: int) -> None:
        _, node, _, standing = self.events[plan]
        self.standings[node], self.node_costs[node] = standing, self.event_costs[plan]
        self.current = plan

    def focus(self, plan: int) -> None:
        """Make `plan` current: undo events back to the common ancestor, and redo its own.

        A later plan has a higher number than its ancestors.
        """
        while self.current != plan:
            if self.current > plan:
                self.current, node, _, standing = self.events[self.current]
                self.standings[node] = standing - 1
            else:
                self.trail.append(plan)
                plan = self.events[plan][0]
        while len(self.trail) > 0:
            self.redo(self.trail.pop())

    def __init__(self, graph: Graph, plan_heuristic: Callable[[Any], Any] | None):
        engine, kind = graph.engine, "f8" if graph.source.cost_kind in ("f4", "f8") else "i8"
        self.graph, self.plan_heuristic = graph, plan_heuristic
        self.cost_kind, self.estimate_kind = kind, graph.value_kind
        self.guard, self.set_order_site = graph.source.guard, graph.source.set_order_site
        self.asks_user = self.signed = plan_heuristic is not None
        self.informed = graph.informed or self.asks_user
        # By task
        self.task_nodes, self.task_options, self.task_nexts = (engine.column("i8") for _ in range(3))
        self.task_offsets, self.task_estimates = engine.column(kind), engine.column(graph.value_kind)
        # By plan
        self.events, self.event_costs = (
            engine.column(4, 1, (NONE, ROOT, NONE, _UNMET)),
            engine.column(kind, 1),
        )
        self.tops, self.spent = engine.column("i8", 1, NONE), engine.column(kind, 1)
        # By node, for the plan `current`
        self.standings, self.node_costs = engine.column("u1"), engine.column(kind)
        self.current = _EMPTY
        self.trail = engine.column("i8")
        graph.plant()
        if graph.marks[ROOT] != SOLVED:
            self.tops[_EMPTY] = 0
            first = (ROOT, NONE, NONE, 0, graph.values[ROOT])
            tasks = (
                self.task_nodes,
                self.task_options,
                self.task_nexts,
                self.task_offsets,
                self.task_estimates,
            )
            for column, value in zip(tasks, first, strict=True):
                column.append(value)

    # The rest is called from Python.

    @outside
    def users_estimate(self, state: int) -> Any:
        assert self.plan_heuristic
        view = self.decode(state)
        return 0 if self.tops[state] == NONE else checked_estimate(view, self.plan_heuristic(view))

    def prepare_for_floats(self) -> None:
        self.graph.ceiling = DISTINCT_AS_FLOAT

    def choices(self, plan: int) -> dict[int, int]:
        """The option of each node that has one, the first chosen first."""
        chosen = []
        while plan != _EMPTY:
            plan, node, option, standing = self.events[plan]
            if standing == _BEGUN:
                chosen.append((node, option))
        return dict(reversed(chosen))

    def decode(self, state: int) -> "PartialPlan":
        return PartialPlan(self, state)

    def decode_cost(self, cost: Any) -> Any:
        return self.graph.source.decode_cost(cost)


@dataclass(frozen=True, repr=False)
class PartialPlan:
    """A plan in the making, as `plan_heuristic`, a value function and a trace see it."""

    space: PartialPlans
    number: int

    @property
    def cost(self) -> Any:
        """What its choices cost, with the open subproblems taken as free."""
        return self.space.decode_cost(self.space.spent[self.number])

    @cached_property
    def choices(self) -> list[tuple[Any, Any]]:
        """The pairs (subproblem, action), in the order in which they were chosen."""
        graph = self.space.graph
        chosen = self.space.choices(self.number).items()
        return [(graph.problem_of(node), graph.action_of(node, option)) for node, option in chosen]

    @cached_property
    def open(self) -> list[Any]:
        """The subproblems that it has yet to pay for, leftmost first, each as often as it is needed."""
        space, task, nodes = self.space, self.space.tops[self.number], []
        while task != NONE:
            if space.task_options[task] == NONE and space.graph.marks[space.task_nodes[task]] != SOLVED:
                nodes.append(space.task_nodes[task])
            task = space.task_nexts[task]
        return list(map(space.graph.problem_of, nodes))

    def __repr__(self) -> str:
        return "{" + ", ".join(map(label, self.open)) + "}"
