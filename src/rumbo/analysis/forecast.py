"""What `estimate` foresees, as data and as text."""

import math
import textwrap
from collections.abc import Iterator
from dataclasses import InitVar, dataclass, field
from typing import Any

from rumbo.analysis.advice import Advice
from rumbo.analysis.rates import Rates
from rumbo.core.plain import plain
from rumbo.core.text import label, number
from rumbo.show.text.tables import Table

_ROWS = 16
_TIMES = (
    ("years", 365.25 * 86400),
    ("days", 86400),
    ("h", 3600),
    ("min", 60),
    ("s", 1),
    ("ms", 1e-3),
    ("µs", 1e-6),
)
_SIZES = (("PB", 1e15), ("TB", 1e12), ("GB", 1e9), ("MB", 1e6), ("kB", 1e3), ("B", 1))


@dataclass(frozen=True)
class Branch:
    """A node near the root of the tree."""

    state: Any
    g: Any
    children: list["Branch"]
    more: int
    """Children that are left out."""

    def lines(self) -> Iterator[str]:
        yield f"{label(self.state)}  g={number(self.g)}"
        blocks = [list(child.lines()) for child in self.children]
        if self.more:
            blocks.append([f"and {self.more:,} more"])
        for block in blocks:
            first, rest = ("└─ ", "   ") if block is blocks[-1] else ("├─ ", "│  ")
            yield from (first + block[0], *(rest + line for line in block[1:]))


@dataclass
class Level:
    """One depth. A total, a time or a size is that of all the levels down to it."""

    depth: int
    nodes: float
    """Paths of so many steps."""
    total_nodes: float
    states: float
    """States that are first reached here."""
    total_states: float
    nodes_counted: bool
    states_counted: bool
    """Whether the figure is exact."""
    rates: InitVar[Rates]
    depth_first_seconds: float = field(init=False)
    breadth_first_seconds: float = field(init=False)
    breadth_first_bytes: float = field(init=False)

    def __post_init__(self, rates: Rates) -> None:
        self.depth_first_seconds = self.total_nodes / rates.nodes_per_second
        self.breadth_first_seconds = self.total_states / rates.states_per_second
        self.breadth_first_bytes = self.total_states * rates.bytes_per_state


@dataclass(frozen=True, repr=False)
class Forecast:
    tree: list[Branch]
    """The first three levels below each start."""
    branching: float
    """The mean number of successors."""
    repeated: float
    """The share of successors that were reached before."""
    states: int
    whole: bool
    """Whether `states` is all that can be reached, and not just those that were counted."""
    solution_depth: int | None
    levels: list[Level]
    rates: Rates
    advice: Advice
    unsolvable: str | None
    """Why there is no path, if that is known."""

    def to_table(self) -> Table:
        every = math.ceil(len(self.levels) / _ROWS)
        marked = (self.solution_depth, len(self.levels) - 1)
        headers = ["depth", "tree nodes", "depth-first time", "states", "breadth-first time", "memory"]
        rows = [
            [
                f"goal {level.depth}" if level.depth == self.solution_depth else str(level.depth),
                _count(level.total_nodes, level.nodes_counted),
                _in_units(level.depth_first_seconds, _TIMES),
                _count(level.total_states, level.states_counted),
                _in_units(level.breadth_first_seconds, _TIMES),
                _in_units(level.breadth_first_bytes, _SIZES),
            ]
            for level in self.levels
            if level.depth % every == 0 or level.depth in marked
        ]
        rates = self.rates
        notes = [
            "Each row takes in all the levels above it; ~ marks an estimate.",
            f"Measured {'compiled' if rates.compiled else 'interpreted'}: {rates.nodes_per_second:,.0f} "
            f"nodes/s depth first; {rates.states_per_second:,.0f} states/s and {rates.bytes_per_state:,.0f} "
            "bytes a state breadth first.",
        ]
        return Table(headers, rows, headers, notes)

    def __repr__(self) -> str:
        facts = [
            f"branching factor  {self.branching:.2f}",
            f"repeated states   {self.repeated:.0%} of the successors",
            f"reachable states  {'' if self.whole else 'at least '}{self.states:,}",
        ]
        if self.unsolvable:
            facts.append(f"unsolvable        {self.unsolvable}")
        advice = textwrap.fill(f"Use {self.advice.strategy}: {self.advice.reason}.", 100)
        tree = "\n".join(line for root in self.tree for line in root.lines())
        return "\n\n".join([tree, "\n".join(facts), str(self.to_table()), advice])

    def to_dict(self) -> dict[str, Any]:
        """The fields as plain data, fit for JSON."""
        return plain(self)


def _count(count: float, exact: bool) -> str:
    if exact:
        return f"{count:,.0f}"
    return f"~{float(f'{count:.3g}'):,.0f}" if count < 1e12 else f"~{count:.1e}"


def _in_units(amount: float, units: tuple[tuple[str, float], ...]) -> str:
    name, size = next((unit for unit in units if amount >= unit[1]), units[-1])
    return f"{float(f'{amount / size:.2g}'):g} {name}"
