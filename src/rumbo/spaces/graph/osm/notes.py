"""How a graph's description tells the options with which its street map was read."""

from typing import Any

_COSTS = {"time": "cost in seconds", "length": "cost in metres"}


def option_note(name: str, value: Any) -> str | None:
    """A saved graph keeps its notes, and so knows whether an option that is given again is the same."""
    if name == "mode":
        return f"by {value}"
    if name == "weight":
        return (
            "every edge costs 1" if value is False else _COSTS.get(str(value), f"cost from column {value!r}")
        )
    return None
