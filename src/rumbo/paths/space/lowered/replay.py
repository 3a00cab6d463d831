"""Takes a search back to Python after the user has changed the data that its functions read.

Python would have come this far on the old data, and only the compiled functions still have those. So the
interpreted search begins again on the compiled functions, and the user's own take over where it had paused.
"""

from collections.abc import Callable
from contextlib import suppress
from copy import copy
from typing import Any

from rumbo.core.status import RUNNING
from rumbo.core.types import State
from rumbo.paths.run.ledger import Milestone
from rumbo.paths.run.procedure import Procedure
from rumbo.paths.space.lowered.program import Lowered


class Replay:
    def __init__(self, lowered: Lowered, paused: Procedure):
        self._lowered = lowered
        self._milestone = Milestone(paused)
        self.is_behind = True
        """Whether the search has yet to reach the place where it paused."""
        self.problem = copy(lowered.problem)
        for name, old in self._old_functions().items():
            if callable(new := getattr(self.problem, name, None)):
                setattr(self.problem, name, self._either(old, new))

    def advance(self, procedure: Procedure, budget: int, allowed: int) -> int | None:
        """Advance the procedure towards that place, and give its signal. None means that it is there."""
        steps = procedure.steps
        signal = self._milestone.approach(procedure, budget, allowed)
        self.is_behind = signal is not None
        return RUNNING if signal is None and procedure.steps > steps else signal

    def _either(self, old: Callable[..., Any], new: Callable[..., Any]) -> Callable[..., Any]:
        return lambda *states: old(*states) if self.is_behind else new(*states)

    def _old_functions(self) -> dict[str, Callable[..., Any]]:
        call = self._lowered.program.call
        return {
            "successors": lambda state: [row[0] for row in call("expand", state)],
            "predecessors": lambda state: [row[0] for row in call("expand_back", state)],
            "cost": self._cost,
            "edges": lambda state: self._edges("expand", self._lowered.python, state),
            "reverse_edges": lambda state: self._edges(
                "expand_back", self._lowered.python.backwards(), state
            ),
            "heuristic": lambda state: call("estimate", state),
            "is_goal": lambda state: call("is_goal", state),
            "value": lambda state: call("worth", state),
        }

    def _cost(self, state: State, child: State) -> Any:
        key = self._lowered.python.key
        return next(
            row[1] for row in self._lowered.program.call("expand", state) if key(row[0]) == key(child)
        )

    def _edges(self, entry: str, python: Any, state: State) -> list[tuple[State, Any, Any]]:
        """Compiled code has no actions, so each is that of the same edge as the user's function gives it now."""
        now = []
        with suppress(Exception):  # The new data may have no place for this state.
            now = [(python.key(child), step, action) for child, step, action in python.edges(state)]
        edges = []
        for child, step, *_ in self._lowered.program.call(entry, state):
            alike = [edge for edge in now if edge[0] == python.key(child)]
            _, _, action = min(alike, key=lambda edge: edge[1] != step, default=(None, None, None))
            edges.append((child, step, action))
        return edges
