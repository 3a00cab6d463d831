"""A plan. A subproblem that it needs many times is one shared object, so the plan stays small."""

from collections.abc import Callable, Iterator
from typing import Any, Generic

from rumbo.core.errors import ProblemError, brief
from rumbo.core.pickles import pickled_in
from rumbo.core.text import label, number
from rumbo.core.types import Cost, StateT


class Plan(Generic[StateT]):
    """How to solve `problem`: take `action`, and solve each of the `parts`, which are plans.

    `cost` includes the parts. A problem that was solved from the outset is `given`, and has no action.
    """

    __slots__ = ("action", "cost", "given", "parts", "problem")

    def __init__(
        self, problem: StateT, action: Any, parts: list["Plan[StateT]"], cost: Cost, given: bool = False
    ):
        self.problem, self.action, self.parts, self.cost, self.given = problem, action, parts, cost, given

    def subplans(self) -> list["Plan[StateT]"]:
        """Each distinct plan in this one, once, with parts before what they are part of."""
        return bottom_up(self, lambda plan: plan.parts)

    @property
    def policy(self) -> dict[StateT, Any]:
        """The action for each subproblem that needs one."""
        return {plan.problem: plan.action for plan in reversed(self.subplans()) if not plan.given}

    def after(self, outcome: StateT) -> "Plan[StateT]":
        """The plan to follow when the action has left this subproblem."""
        for part in self.parts:
            if part.problem == outcome:
                return part
        left = [part.problem for part in self.parts]
        raise ProblemError(
            f"{brief(outcome)} is no outcome of {brief(self.action)}, which leaves {brief(left)}"
        )

    def steps(self, parts_first: bool = True) -> Iterator["Plan[StateT]"]:
        """Yield each use of each action. It comes after its parts if `parts_first`, and otherwise before them."""
        stack = [(self, False)]
        while stack:
            plan, due = stack.pop()
            if due or not (parts_first or plan.given):
                yield plan
            if not (due or plan.given):
                if parts_first:
                    stack.append((plan, True))
                stack += [(part, False) for part in reversed(plan.parts)]

    def lines(self, show: Callable[[Any], str] | None = None) -> Iterator[str]:
        """The plan as an indented tree. `show` gives the text for a problem."""
        from rumbo.andor.export import lines

        return lines(self, show)

    def to_dict(self) -> dict[str, Any]:
        """Plain data, fit for JSON. docs/andor.md describes it."""
        from rumbo.andor.export import to_dict

        return to_dict(self)

    def __str__(self) -> str:
        return "\n".join(self.lines())

    def __repr__(self) -> str:
        how = (
            "given"
            if self.given
            else f"{label(self.action)}, {len(self.parts)} parts, cost {number(self.cost)}"
        )
        return f"Plan({label(self.problem)}: {how})"

    def __reduce__(self) -> tuple[Any, ...]:
        # The rows are flat, because pickle and deepcopy would recurse along the parts.
        places = {plan: at for at, plan in enumerate(self.subplans())}
        rows = [
            (plan.problem, plan.action, [places[part] for part in plan.parts], plan.cost, plan.given)
            for plan in places
        ]
        return _from_rows, (rows,)


@pickled_in("rumbo.stored")
def _from_rows(rows: list[Any]) -> Plan:
    plans: list[Plan] = []
    for problem, action, parts, cost, given in rows:
        plans.append(Plan(problem, action, [plans[at] for at in parts], cost, given))
    return plans[-1]


def bottom_up(root: Any, parts_of: Callable[[Any], Any]) -> list[Any]:
    """All that the root leads to, each once and after its parts. There must be no cycle."""
    order, seen, stack = [], {root}, [(root, iter(parts_of(root)))]
    while stack:
        for part in stack[-1][1]:
            if part not in seen:
                seen.add(part)
                stack.append((part, iter(parts_of(part))))
                break
        else:
            order.append(stack.pop()[0])
    return order
