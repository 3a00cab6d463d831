"""A plan as text and as plain data, in a size that grows with its distinct parts."""

from collections import Counter
from collections.abc import Callable, Iterator
from itertools import groupby
from typing import Any

from rumbo.andor.tree import Plan
from rumbo.core.plain import plain
from rumbo.core.text import label, number

_MOST_INDENTS = 16
_MOST_NESTED = 100  # Readers of JSON recurse, and fail on deeper nesting.
_MOST_UNFOLDED = 10_000


def lines(root: Plan, show: Callable[[Any], str] | None) -> Iterator[str]:
    """A plan's parts are listed at its first mention, or if that is too deep, in a tree of their own."""
    listed, sections = {root: "as above"}, [root]
    for section in sections:
        if section is not root:
            yield ""
        listed[section] = "as above"
        stack = [(section, 1, "", "")]
        while stack:
            plan, count, branch, indent = stack.pop()
            name = label(plan.problem if show is None else show(plan.problem))
            line = f"{branch}{count} × {name}" if count > 1 else branch + name
            if not plan.given:
                action = "" if plan.action is None else f": {label(plan.action)}"
                each = " each" if count > 1 else ""
                line += f"{action} (cost {number(plan.cost)}{each})"
            if plan.parts and plan is not section:
                if plan not in listed and len(indent) >= 3 * _MOST_INDENTS:
                    listed[plan] = "as below"
                    sections.append(plan)
                if plan in listed:
                    yield f"{line}, {listed[plan]}"
                    continue
                listed[plan] = "as above"
            yield line
            runs = [(part, len(list(run))) for part, run in groupby(plan.parts)]
            for at, (part, count) in enumerate(reversed(runs)):
                stack.append(
                    (part, count, indent + ("├─ " if at else "└─ "), indent + ("│  " if at else "   "))
                )


def to_dict(root: Plan) -> dict[str, Any]:
    """The plan as nested data. In a large one, a shared or deep part is a `ref` to an entry of `shared`."""
    plans = root.subplans()
    sizes: dict[Plan, int] = {}
    for plan in plans:
        sizes[plan] = min(1 + sum(sizes[part] for part in plan.parts), _MOST_UNFOLDED + 1)
    uses = (
        Counter(part for plan in plans for part in plan.parts) if sizes[root] > _MOST_UNFOLDED else Counter()
    )
    shared: list[Any] = []
    data: dict[Plan, dict[str, Any]] = {}
    heights: dict[Plan, int] = {}
    for plan in plans:
        data[plan] = {name: plain(getattr(plan, name)) for name in ("problem", "action", "cost")}
        data[plan]["parts"] = [data[part] for part in plan.parts]
        heights[plan] = 1 + max((heights[part] for part in plan.parts), default=0)
        if plan is not root and plan.parts and (uses[plan] > 1 or heights[plan] >= _MOST_NESTED):
            shared.append(data[plan])
            data[plan], heights[plan] = {"ref": len(shared) - 1}, 1
    return {**data[root], "shared": shared} if shared else data[root]
