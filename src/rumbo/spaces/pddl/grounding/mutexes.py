"""Finds mutex groups: sets of atoms of which at most one holds in any reachable state.

A candidate names some predicates, and for each the places of the arguments that say which group an atom is in.
{at: (0,), in: (0,)} says that each thing is at one place or in one vehicle. A candidate is proven by induction over
the ground actions. One that fails is tried again with a predicate that the offending action deletes.
"""

from collections import defaultdict, deque
from collections.abc import Iterator
from itertools import combinations, product
from typing import Any

from rumbo.spaces.pddl.grounding.budget import Budget
from rumbo.spaces.pddl.grounding.datalog import Row, picker
from rumbo.spaces.pddl.grounding.ground import NOTHING, Action, GroundTask, Literals, contradicts_itself

Candidate = dict[str, tuple[int, ...]]
# The search for groups is cut off after so many looks at an action or an atom, and so many more for each action.
_LOOKS, _LOOKS_AN_ACTION = 60_000, 30


def mutex_groups(task: GroundTask, budget: Budget) -> list[list[int]]:
    return _Prover(task).groups(budget)


class _Prover:
    def __init__(self, task: GroundTask):
        self.task = task
        self.adders: dict[str, list[Action]] = defaultdict(list)
        # A negative literal indexes from the end, where there are no names.
        added_name: list[Any] = [name for name, _ in task.atoms] + [None] * len(task.atoms)
        changed: set[int] = set()
        for action in task.actions:
            changes = action.changes
            for _, then in action.conditional:
                changes |= then
            changed |= changes
            for name in set(map(added_name.__getitem__, changes)):
                self.adders[name].append(action)
        self.atoms: dict[str, list[int]] = {}
        for atom, (name, _) in enumerate(task.atoms):
            if atom in changed or ~atom in changed:
                self.atoms.setdefault(name, []).append(atom)
        self.looks_left = _LOOKS + _LOOKS_AN_ACTION * len(task.actions)

    def groups(self, budget: Budget) -> list[list[int]]:
        waiting = deque(self._first_candidates())
        seen = set()
        found: dict[tuple[int, ...], None] = {}
        while waiting and self.looks_left > 0:
            budget.check()
            candidate = waiting.popleft()
            if (mark := _canonical(candidate)) in seen:
                continue
            seen.add(mark)
            group_of = self._grouping(candidate)
            offence = self._offence(candidate, group_of)
            if offence is not None:
                waiting += self._refinements(candidate, *offence)
                continue
            groups: dict[Row, list[int]] = {}
            for atom, key in group_of.items():
                groups.setdefault(key, []).append(atom)
            found.update((tuple(sorted(group)), None) for group in groups.values() if len(group) > 1)
        return list(map(list, found))

    def _first_candidates(self) -> Iterator[Candidate]:
        for name, atoms in self.atoms.items():
            arity = len(self.task.atoms[atoms[0]][1])
            for size in sorted({0, max(arity - 2, 0), max(arity - 1, 0), arity}):
                for places in combinations(range(arity), size):
                    yield {name: places}

    def _grouping(self, candidate: Candidate) -> dict[int, Row]:
        """The group of each atom. A group with two atoms at the start is left out, and the others do not need it."""
        group_of: dict[int, Row] = {}
        for name, places in candidate.items():
            key = picker(places)
            group_of.update((atom, key(self.task.atoms[atom][1])) for atom in self.atoms[name])
        self.looks_left -= len(group_of)
        taken: dict[Row, int] = {}
        starting = self.task.start.intersection(group_of)
        crowded = {group_of[atom] for atom in starting if taken.setdefault(group_of[atom], atom) != atom}
        return {atom: key for atom, key in group_of.items() if key not in crowded} if crowded else group_of

    def _offence(self, candidate: Candidate, group_of: dict[int, Row]) -> tuple[Action, Row] | None:
        """An action that may leave two atoms of a group true, and that group."""
        members = frozenset(group_of)
        for name in reversed(candidate) if group_of else ():
            for action in self.adders.get(name, ()):
                self.looks_left -= 1
                if _swaps_one(action, members, group_of):
                    continue
                if (key := _overfilled(action, group_of)) is not None:
                    return action, key
        return None

    def _refinements(self, candidate: Candidate, action: Action, key: Row) -> Iterator[Candidate]:
        for when, then in ((NOTHING, action.changes), *action.conditional):
            for atom in sorted(action.precondition | when):
                if atom < 0 or not (~atom in then or ~atom in action.changes):
                    continue
                name, arguments = self.task.atoms[atom]
                if name not in candidate:
                    options = [[at for at, other in enumerate(arguments) if other == one] for one in key]
                    for places in product(*options):
                        if len(set(places)) == len(places):
                            yield {**candidate, name: places}


def _canonical(candidate: Candidate) -> frozenset[tuple[str, tuple[int, ...]]]:
    """The same for candidates that differ only in the order of the places."""
    first = candidate[min(candidate)]
    reorder = picker(sorted(range(len(first)), key=first.__getitem__))
    return frozenset((name, reorder(places)) for name, places in candidate.items())


def _swaps_one(action: Action, members: Literals, group_of: dict[int, Row]) -> bool:
    """A quick test for the usual case: the action adds one member, and uses up another of the same group."""
    _, _, precondition, changes, conditional = action
    added = changes & members
    if len(added) == 1 and not conditional:
        [atom] = added
        for other in precondition & members:
            if ~other in changes and group_of[other] == group_of[atom]:
                return True
    return False


def _overfilled(action: Action, group_of: dict[int, Row]) -> Row | None:
    """A group that may have two true atoms after the action, though it had at most one before."""
    added: list[tuple[Row, int, Literals]] = []
    for when, then in ((NOTHING, action.changes), *action.conditional):
        for atom in then:
            if atom not in group_of:
                continue
            key = group_of[atom]
            before = action.precondition | when if when else action.precondition
            held = [other for other in before if group_of.get(other) == key]
            if len(held) > 1:  # Then the effect never takes place.
                continue
            if not held or not (held[0] == atom or ~held[0] in then or ~held[0] in action.changes):
                return key
            for other_key, other, other_before in added:
                is_rival = other_key == key and other != atom and held[0] in other_before
                if is_rival and not contradicts_itself(before | other_before):
                    return key
            added.append((key, atom, before))
    return None
