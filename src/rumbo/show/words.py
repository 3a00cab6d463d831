"""Numbers, states and outcomes, in the few letters that a table or a picture has room for."""

import math
from collections.abc import Callable
from numbers import Number
from typing import Any

from rumbo.core.searchable import Searchable
from rumbo.core.text import label, number, visible

_LONGEST_NAME = 200


def figure(value: Any) -> str:
    """A cost, a score or a user's value. A float keeps three decimals, or four digits if it is small."""
    if type(value) is tuple and all(isinstance(item, int | float) for item in value) and len(value) > 1:
        return f"({', '.join(map(figure, value))})"
    if isinstance(value, Number) and value in (math.inf, -math.inf):  # A Decimal can be infinite too.
        return "∞" if value == math.inf else "-∞"
    if not isinstance(value, float):
        return "" if value is None else visible(str(value))
    return number(round(value, 3)) if abs(value) >= 1 else f"{value + 0:.4g}"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}" if count == 1 else f"{count:,} {noun}s"


def clipped(text: str, room: int) -> str:
    return text if len(text) <= room else text[: room - 1] + "…"


def namer(problem: Searchable | None) -> Callable[[Any], str]:
    """How the problem writes a state. The text may have several lines, which `lines_of` makes safe."""
    return label if problem is None else problem.name_of


def lines_of(text: str) -> list[str]:
    return [visible(line) for line in text.split("\n")]


def one_line(name: str) -> str:
    return clipped(" / ".join(lines_of(name)), _LONGEST_NAME)


def rest_of(total: int, written: int, noun: str) -> list[str]:
    """The note under a table that stops short."""
    return [f"… and {counted(total - written, f'more {noun}')}"] if total > written else []


def verdict(result: Any) -> str:
    """How a search for a path or a plan ended."""
    if result.status == "limit":
        return f"stopped by {result.reason}"
    if result.status != "solved":
        return str(result.status).replace("_", " ")
    return f"cost {figure(result.cost)}, {'optimal' if result.optimal else 'not proven optimal'}"


def failure(result: Any, sought: str) -> str:
    """Why a search gave no path or no plan. Only a proof may say that there is none."""
    if result.status == "limit":
        return f"Stopped by {result.reason} before a {sought} was found. There may still be one."
    reason = f": {visible(result.reason)}" if result.reason else ""
    return (
        f"No {sought}, proven unsolvable{reason}." if result.status == "unsolvable" else f"Gave up{reason}."
    )


def headline(result: Any) -> str:
    if result.family == "game":
        move = "" if result.move is None else f"move {clipped(label(result.move), 40)}, "
        reach = "" if result.exact else f" {result.basis}"
        return (
            f"{result.strategy}: {move}value {figure(result.value)}{reach}, {result.stats.visited:,} visited"
        )
    return f"{result.strategy}: {verdict(result)}, {result.stats.expanded:,} expanded"
