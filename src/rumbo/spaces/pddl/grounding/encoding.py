"""A ground task over variables with a few values each, so that a state takes few bits.

A mutex group becomes one variable, and any other atom a variable with two values. A fact says that a variable
has a value. Facts are numbered, those of one variable in a row, and conditions and effects are lists of facts.
"""

import heapq
import math
from collections.abc import Iterable, Sequence
from itertools import accumulate, filterfalse
from typing import Any, NamedTuple

from rumbo.spaces.pddl.grounding.budget import Budget
from rumbo.spaces.pddl.grounding.ground import NOTHING, Action, GroundTask, Literals, negations
from rumbo.spaces.pddl.language.model import Arguments, written

Facts = list[int]
_MOST_WEIGHT = 1 << 30


class Operator(NamedTuple):
    name: tuple[str, Arguments]
    cost: Any
    precondition: Facts
    effects: Facts
    conditional: Sequence[tuple[Facts, int]]
    """Pairs of a condition and an effect. They follow `effects`, and a later one overrides an earlier one."""


class Encoding:
    """The variables that a state stores come first, and the derived ones follow in the order of their strata."""

    def __init__(self, task: GroundTask, atoms: list[int], groups: list[list[int]], budget: Budget):
        rivals = _Rivals(len(task.atoms), groups)
        every_atom = frozenset(range(len(task.atoms)))
        actions: list[Action] = []
        impossible: list[Action] = []
        intricate: list[Action] = []
        for action in budget.each(task.actions):
            if rivals.are_mutex(action.precondition):
                impossible.append(action)
            elif _is_plain(action, every_atom):
                actions.append(action)
            else:
                intricate.append(rivals.without_implied(action))
                actions.append(intricate[-1])

        stored = _cover([atom for atom in atoms if atom not in task.strata], groups, _loners(task, intricate))
        derived = sorted((atom for atom in atoms if atom in task.strata), key=task.strata.__getitem__)
        emptied = _may_be_empty(stored, actions, task.start)
        # None is the value of a variable when none of its atoms holds.
        values: list[list[Any]] = [[None, *own] if at in emptied else [*own] for at, own in enumerate(stored)]
        values += [[None, atom] for atom in derived]
        self.stored = len(stored)
        self.strata = [task.strata[atom] for atom in derived]
        self.sizes = list(map(len, values))
        self.first = [0, *accumulate(self.sizes)]
        """The first fact of each variable, and then the number of facts."""
        self.variable_of = [variable for variable, own in enumerate(values) for _ in own]
        self._atoms = [atom for own in values for atom in own]
        self._task_atoms = task.atoms
        self._fact_of = {atom: fact for fact, atom in enumerate(self._atoms) if atom is not None}
        for variable, own in enumerate(values):
            if own[0] is None:
                self._fact_of.update((~atom, self.first[variable]) for atom in own[1:])

        self.start = [
            next((self._fact_of[atom] for atom in own if atom in task.start), self.first[variable])
            for variable, own in enumerate(stored)
        ]
        self.is_refuted = task.goal is None or rivals.are_mutex(task.goal)
        self.goal = [] if self.is_refuted else self._facts(task.goal or ())
        self.axioms = [(self._fact_of[atom], self._facts(body)) for atom, body in task.axioms]
        self.operators = [self._operator(action) for action in budget.each(actions)]
        self.impossible = [self._relaxed_operator(action) for action in budget.each(impossible)]
        """Operators that need two atoms of a mutex group. By their definitions, h-max and h-add still use them."""
        self.mutexes = [self._facts(self._fact_of.keys() & group) for group in groups]
        costs = {operator.cost for operator in (*self.operators, *self.impossible)}
        self.has_whole_costs = all(cost.denominator == 1 for cost in costs)
        exact = math.lcm(*(cost.denominator for cost in costs))
        self.scale: int = min(exact, max(1, _MOST_WEIGHT // max(1, math.ceil(max(costs, default=1)))))
        """Heuristics work in whole numbers: costs times this, rounded down."""

    def weight(self, operator: Operator) -> int:
        return int(operator.cost * self.scale)

    def is_stored(self, fact: int) -> bool:
        return fact < self.first[self.stored]

    def name_of(self, fact: int) -> str | None:
        """The atom that the fact stands for, unless it says that no atom of its variable holds."""
        atom = self._atoms[fact]
        return None if atom is None else written(*self._task_atoms[atom])

    def _facts(self, literals: Iterable[int]) -> Facts:
        return sorted(map(self._fact_of.__getitem__, literals))

    def _operator(self, action: Action) -> Operator:
        name, cost, needed, changes, others = action
        fact_of, variable_of = self._fact_of, self.variable_of
        precondition = sorted(map(fact_of.__getitem__, needed))
        effects = {}
        for literal in sorted(
            changes
        ):  # Deletions sort first, so an addition to the same variable takes their place.
            if literal in fact_of:
                effects[variable_of[fact_of[literal]]] = fact_of[literal]
        changed = sorted(filterfalse(precondition.__contains__, effects.values()))
        if not others:
            return Operator(name, cost, precondition, changed, ())
        conditional = []
        for literal, when in sorted((one, self._facts(when)) for when, then in others for one in then):
            fact = fact_of.get(literal)
            if fact is not None and (literal >= 0 or variable_of[fact] not in effects):
                conditional.append((when, fact))
        return Operator(name, cost, precondition, changed, conditional or ())

    def _relaxed_operator(self, action: Action) -> Operator:
        needed, added = (self._facts(atom for atom in each if atom >= 0) for each in action[2:4])
        return Operator(action.name, action.cost, needed, added, ())


class _Rivals:
    """Answers questions about the atoms that exclude each other."""

    def __init__(self, atoms: int, groups: list[list[int]]):
        # A negative literal indexes from the end, where there are no groups.
        self.groups_of: list[list[int]] = [[] for _ in range(2 * atoms)]
        for number, group in enumerate(groups):
            for atom in group:
                self.groups_of[atom].append(number)
        self.groups = list(map(frozenset, groups))

    def are_mutex(self, literals: Literals) -> bool:
        numbers = []
        for literal in literals:
            numbers += self.groups_of[literal]
        return len(set(numbers)) < len(numbers)

    def without_implied(self, action: Action) -> Action:
        """The action, without demanding or making false an atom that its condition rules out anyway."""
        name, cost, precondition, changes, conditional = action
        effects = tuple(
            (self._unimplied(when, both), self._unimplied(then, both))
            for when, then in conditional
            if not self.are_mutex(both := precondition | when)
        )
        changes = self._unimplied(changes, precondition)
        return Action(name, cost, self._unimplied(precondition, precondition), changes, effects)

    def _unimplied(self, literals: Literals, given: Literals) -> Literals:
        implied = []
        for literal in literals:
            if literal < 0 and ~literal not in given:
                for number in self.groups_of[~literal]:
                    if not self.groups[number].isdisjoint(given):
                        implied.append(literal)
        return literals.difference(implied) if implied else literals


def _is_plain(action: Action, every_atom: Literals) -> bool:
    """Whether it needs only atoms, deletes only what it needs, and has no conditional effects, as most actions do."""
    _, _, precondition, changes, conditional = action
    if conditional or not precondition <= every_atom:
        return False
    return every_atom.intersection(negations(changes)) <= precondition


def _loners(task: GroundTask, actions: list[Action]) -> set[int]:
    """The atoms that need a variable of their own: they are tested for being false, or deleted unseen."""
    tested = set(task.goal or ()).union(*(body for _, body in task.axioms))
    loners = set()
    for action in actions:
        for when, then in ((NOTHING, action.changes), *action.conditional):
            before = action.precondition | when
            tested |= before
            loners.update([~literal for literal in then if literal < 0 and ~literal not in before])
    return loners | {~literal for literal in tested if literal < 0}


def _cover(atoms: list[int], groups: list[list[int]], loners: set[int]) -> list[list[int]]:
    """Share the atoms out among variables, each time taking the group with the most atoms left."""
    left = set(atoms) - loners
    waiting = [(-len(group), number) for number, group in enumerate(groups)]
    heapq.heapify(waiting)
    variables = []
    while waiting:
        size, number = heapq.heappop(waiting)
        rest = [atom for atom in groups[number] if atom in left]
        if len(rest) == -size:
            variables.append(rest)
            left.difference_update(rest)
        elif len(rest) > 1:
            heapq.heappush(waiting, (-len(rest), number))
    return variables + [[atom] for atom in atoms if atom in left or atom in loners]


def _may_be_empty(variables: list[list[int]], actions: list[Action], start: Literals) -> set[int]:
    """The variables that need a value for when none of their atoms holds."""
    variable_of = {atom: variable for variable, own in enumerate(variables) for atom in own}
    variable_of |= {~atom: ~variable for atom, variable in variable_of.items()}
    changes = [action.changes for action in actions]
    changes += [then | action.changes for action in actions for _, then in action.conditional]
    emptied = {at for at, own in enumerate(variables) if len(own) == 1 or start.isdisjoint(own)}
    # Many actions fill and empty the same variables.
    for touched in {frozenset(map(variable_of.__getitem__, literals)) for literals in changes}:
        emptied.update(~one for one in touched if one < 0 and ~one not in touched)
    return emptied
