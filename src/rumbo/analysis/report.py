"""What `check` found."""

import textwrap
from dataclasses import dataclass
from typing import Any

from rumbo.core.plain import plain
from rumbo.core.text import visible


@dataclass(frozen=True)
class Finding:
    """The answer to one question. It is true if the property holds."""

    holds: bool | None = None
    """None if the question does not apply, or could not be asked."""
    proven: bool = False
    """Whether it was settled, by a counterexample or on the whole space; else it held on a sample."""
    detail: str = ""
    counterexample: dict[str, Any] | None = None

    def __bool__(self) -> bool:
        return bool(self.holds)

    @property
    def verdict(self) -> str:
        if self.holds is None:
            return "not checked"
        return "no" if not self.holds else "yes, proven" if self.proven else "yes, sampled"


_UNASKED = Finding()
_TITLES = {
    "admissible": "admissible",
    "consistent": "consistent",
    "zero_at_goal": "zero at the goal",
    "dominates": "dominates the other",
    "dominated": "dominated by the other",
    "reverse_edges": "reverse edges are true",
    "pure": "arguments stay unchanged",
    "repeatable": "same answer twice",
}


@dataclass(frozen=True, repr=False)
class Report:
    """True when no fault was found."""

    states: int
    """How many were looked at."""
    whole: bool
    """Whether those are all that can be reached."""
    approximate: bool = False
    admissible: Finding = _UNASKED
    consistent: Finding = _UNASKED
    zero_at_goal: Finding = _UNASKED
    dominates: Finding = _UNASKED
    dominated: Finding = _UNASKED
    reverse_edges: Finding = _UNASKED
    pure: Finding = _UNASKED
    repeatable: Finding = _UNASKED

    @property
    def faults(self) -> list[str]:
        """The properties that fail. Dominance is never required, and with `approximate` the heuristic may be wrong."""
        excused = ["dominates", "dominated"]
        if self.approximate:
            excused += ["admissible", "consistent", "zero_at_goal"]
        return [name for name in _TITLES if getattr(self, name).holds is False and name not in excused]

    def __bool__(self) -> bool:
        return not self.faults

    def __repr__(self) -> str:
        scope = (
            f"all {self.states:,} reachable states" if self.whole else f"a sample of {self.states:,} states"
        )
        lines = [f"checked {scope}"] if self.states else []
        shown = [
            (title, found) for name, title in _TITLES.items() if (found := getattr(self, name)) != _UNASKED
        ]
        width = max(len(title) for title, _ in shown) + 2
        for title, found in shown:
            text = visible(f"{found.verdict}: {found.detail}" if found.detail else found.verdict)
            lines += textwrap.wrap(
                text, 100, initial_indent=title.ljust(width), subsequent_indent=" " * width
            )
        if self.approximate:
            lines.append("the problem is marked approximate, so its heuristic may overestimate")
        return "\n".join(lines)

    def to_dict(self) -> dict[str, Any]:
        """The fields as plain data, fit for JSON."""
        return {"faults": self.faults, **plain(self)}
