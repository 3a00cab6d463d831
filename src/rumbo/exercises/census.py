"""The states or subproblems of a teacher's own problem, named as they are met."""

from collections.abc import Callable, Hashable
from typing import Any

from rumbo.core.searchable import Searchable
from rumbo.core.text import label
from rumbo.exercises.literals import require_distinct
from rumbo.exercises.sheet import too_large
from rumbo.show.words import one_line

MOST_MEMBERS = 50


class Census:
    """`members` has each with its name. It may grow while it is read, so reading it explores the problem."""

    def __init__(self, problem: Searchable, key: Callable[[Any], Hashable], unit: str):
        self.problem, self.key, self.unit = problem, key, unit
        self.members: list[tuple[str, Any]] = []
        self._names: dict[Hashable, str] = {}

    def name(self, member: Any) -> str:
        key = self.key(member)
        if key not in self._names:
            if len(self.members) == MOST_MEMBERS:
                raise too_large(MOST_MEMBERS, self.unit)
            shown = self.problem.name_of(member)
            # A string stays as it was typed, so that the exercise's own file has the teacher's names.
            self._names[key] = (
                member if isinstance(member, str) and shown == label(member) else one_line(shown)
            )
            self.members.append((self._names[key], member))
            require_distinct(self._names.values(), self.unit)
        return self._names[key]
