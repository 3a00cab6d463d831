"""Numbers, states and outcomes, in the few letters that a table or a picture has room for."""

import math
from collections.abc import Callable
from typing import Any

from rumbo.core.text import label, number, visible


def figure(value: Any) -> str:
    """A cost, a score or a user's value. A float keeps three decimals, or four digits if it is small."""
    if not isinstance(value, float):
        return "" if value is None else visible(str(value))
    if math.isinf(value):
        return "∞" if value > 0 else "-∞"
    return number(round(value, 3)) if abs(value) >= 1 else f"{value + 0:.4g}"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def clipped(text: str, room: int) -> str:
    return text if len(text) <= room else text[: room - 1] + "…"


def namer(problem: Any) -> Callable[[Any], str]:
    """How the problem writes a state. The text may have several lines, which `lines_of` makes safe."""
    show = getattr(problem, "show", None)
    return label if show is None else lambda state: str(show(state))


def lines_of(text: str) -> list[str]:
    return [visible(line) for line in text.split("\n")]


def verdict(result: Any) -> str:
    """How a search for a path or a plan ended."""
    if result.status == "limit":
        return f"stopped by {result.reason}"
    if result.status != "solved":
        return str(result.status).replace("_", " ")
    return f"cost {figure(result.cost)}, {'optimal' if result.optimal else 'not proven optimal'}"


def headline(result: Any) -> str:
    return f"{result.strategy}: {verdict(result)}, {result.stats.expanded:,} expanded"
