"""All that is worked out once for a task, and that its searches share."""

import math
from collections.abc import Iterable
from functools import cached_property
from typing import Any

from rumbo.core.errors import ProblemError, RumboError, brief
from rumbo.core.names import suggestion
from rumbo.spaces.pddl.grounding.budget import Budget
from rumbo.spaces.pddl.grounding.encoding import Encoding
from rumbo.spaces.pddl.grounding.instances import ground
from rumbo.spaces.pddl.grounding.mutexes import mutex_groups
from rumbo.spaces.pddl.grounding.pruning import without_irrelevant, without_unreachable
from rumbo.spaces.pddl.language.model import Task, written
from rumbo.spaces.pddl.language.replay import InvalidPlan, replay
from rumbo.spaces.pddl.packing import Layout
from rumbo.spaces.pddl.successors import OperatorTables


class Facts(frozenset[str]):
    """A state: the facts that hold, of those that can change and that matter to the goal. It prints in order."""

    def __str__(self) -> str:
        return " ".join(sorted(self)) or "()"

    def __repr__(self) -> str:
        return f"frozenset({sorted(self)})"

    def __reduce__(self) -> tuple[Any, ...]:
        return frozenset, (sorted(self),)


class Grounded:
    def __init__(self, task: Task, budget: Budget):
        self.task = task
        reachable = without_unreachable(ground(task, budget), budget)
        groups = mutex_groups(reachable, budget)
        self.encoding = Encoding(*without_irrelevant(reachable, budget), groups, budget)
        self.layout = Layout(self.encoding)
        self.operators = OperatorTables(self.layout, budget)
        self.has_dear_paths = False  # whether some path's cost has outgrown 32 bits
        self.start = self.layout.pack(self.encoding.start)

    @cached_property
    def _names(self) -> list[str | None]:
        return list(map(self.encoding.name_of, range(self.encoding.first[self.encoding.stored])))

    @cached_property
    def _facts(self) -> dict[str, int]:
        return {name: fact for fact, name in enumerate(self._names) if name is not None}

    def decode(self, state: Any) -> Facts:
        return Facts(filter(None, map(self._names.__getitem__, self.layout.unpack(state))))

    def encode(self, names: Iterable[str]) -> int:
        encoding = self.encoding
        facts: dict[int, int] = {}
        for name in names:
            if name not in self._facts:
                near = suggestion(str(name), self._facts)
                raise ProblemError(f"{brief(name)} is no fact that can change and that the goal needs{near}")
            fact = self._facts[name]
            if (other := facts.setdefault(encoding.variable_of[fact], fact)) != fact:
                raise ProblemError(f"no state of this task has both {self._names[other]} and {name}")
        for variable in range(encoding.stored):
            if variable not in facts and (lacking := self._names[encoding.first[variable]]) is not None:
                raise ProblemError(f"every state of this task has {lacking}, or a fact that takes its place")
        return self.layout.pack(facts.values())

    def name_of(self, operator: int) -> str:
        return written(*self.encoding.operators[operator].name)

    def validate(self, plan: list[str], cost: Any) -> None:
        """Replay the plan against the task as it was written, and raise unless it works and has this cost."""
        try:
            replayed = replay(self.task, plan)
            if not math.isclose(replayed, cost, rel_tol=0 if self.encoding.has_whole_costs else 1e-9):
                raise InvalidPlan(f"it costs {replayed}, not {cost}")
        except InvalidPlan as error:
            raise RumboError(
                f"the plan that was found is wrong, which is a fault in Rumbo: {error}"
            ) from None
