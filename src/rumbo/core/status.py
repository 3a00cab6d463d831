"""How a slice of work ends, how a search ends, and what it counted."""

from dataclasses import dataclass
from typing import Final, Literal

from rumbo.core.pickles import pickled_in

# What a loop's `advance` returns. These are integers so that compiled code can return them.
RUNNING: Final = 0
FOUND: Final = 1
EXHAUSTED: Final = 2
SPENT: Final = 3  # the expansions allowed

Status = Literal["solved", "unsolvable", "gave_up", "limit"]


@pickled_in("rumbo")
@dataclass(frozen=True)
class Stats:
    """The work done so far."""

    tested: int = 0
    """Nodes taken and tested for the goal."""
    expanded: int = 0
    """Nodes whose successors were asked for."""
    generated: int = 0
    """Successors drawn, kept or not. The starts are not among them."""
    reopened: int = 0
    """Times that a better path was found to a state already taken."""
    peak_agenda: int = 0
    """The most nodes that waited at once; for the depth-first loop, the length of the longest path."""
    seconds: float = 0.0
    """Time spent searching, without compiling."""
    compiled: bool = False
    """Whether the search ended in machine code."""
    why_interpreted: str | None = None
    """Why a long search could not go over to machine code, with the file and the line. None if it did not try."""
