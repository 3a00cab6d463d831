"""Replaying a plan against the task as it was written.

This shares nothing with the grounding, so a fault there cannot pass for a plan.
"""

import math
from collections.abc import Iterator, Sequence
from itertools import chain, product
from typing import Any

from rumbo.spaces.pddl.language.model import (
    All,
    Arguments,
    Condition,
    Derivation,
    Literal,
    Task,
    Variable,
    bound,
    literals_in,
)

Binding = dict[Any, str]
_MOST_CASES = 32


class InvalidPlan(Exception):
    """The message says which step fails."""


def replay(task: Task, plan: Sequence[str]) -> Any:
    """The exact cost of the plan, whose steps are written as "(move a b)". Raises InvalidPlan if it fails."""
    world = _World(task)
    total = 0
    for number, step in enumerate(plan, 1):
        name, *arguments = step.strip("()").split()
        schema = task.schemas.get(name)
        if schema is None or len(arguments) != len(schema.parameters):
            raise InvalidPlan(f"step {number}, {step}, is no action")
        binding = _matched(schema.parameters, arguments, {})
        cost = None if binding is None else task.cost(schema, binding)
        if binding is None or cost is None or not world.holds(schema.precondition, binding):
            raise InvalidPlan(f"step {number}, {step}, does not apply")
        changes = [
            (literal.positive, literal.predicate, bound(literal, whole))
            for effect in schema.effects
            for partial in world.ways(effect.condition, binding)
            for whole in _completed(partial, effect.variables)
            for literal in effect.literals
        ]
        world.change(changes)
        total += cost
    if not world.holds(task.goal, {}):
        raise InvalidPlan("the goal does not hold at the end")
    return total


class _World:
    """The facts that hold now. Those of a derived predicate are worked out when a condition asks for them."""

    def __init__(self, task: Task):
        self.task = task
        self.facts = {predicate: set(facts) for predicate, facts in task.start.items()}
        self.indices: dict[str, dict[tuple[int, str], list[Arguments]]] = {}
        self.sources = {predicate: _sources(task, predicate) for predicate in task.strata}
        self.rules = [
            rule._replace(condition=All(case)) for rule in task.derivations for case in _cases(rule.condition)
        ]
        self.outdated = set(task.strata)
        self.free: dict[int, list[Variable]] = {}  # by the identity of a condition

    def change(self, changes: list[tuple[bool, str, Arguments]]) -> None:
        # Deletions sort first, so a fact that is both deleted and added holds afterwards.
        for is_added, predicate, arguments in sorted(changes):
            self.indices.pop(predicate, None)
            if is_added:
                self.facts[predicate].add(arguments)
            else:
                self.facts[predicate].discard(arguments)
        changed = {predicate for _, predicate, _ in changes}
        self.outdated.update(name for name, sources in self.sources.items() if sources & changed)

    def holds(self, condition: Condition, binding: Binding) -> bool:
        if isinstance(condition, Literal) and all(map(binding.__contains__, self._free_in(condition))):
            return (bound(condition, binding) in self._facts_of(condition.predicate)) == condition.positive
        return next(self.ways(condition, binding), None) is not None

    def _free_in(self, condition: Condition) -> list[Variable]:
        if id(condition) not in self.free:
            self.free[id(condition)] = _free_in(condition)
        return self.free[id(condition)]

    def _facts_of(self, predicate: str) -> set[Arguments]:
        if predicate in self.outdated:
            self._derive(self.outdated & self.sources[predicate])
        return self.facts[predicate]

    def ways(self, condition: Condition, binding: Binding) -> Iterator[Binding]:
        """Yield extensions of the binding under which the condition holds, whatever the other variables are."""
        if isinstance(condition, Literal):
            yield from self._ways_of_literal(condition, binding)
        elif not isinstance(condition, All):
            if all(variable.objects for variable in condition.variables):
                for part in condition.parts:
                    yield from self.ways(part, binding)
        elif condition.variables:
            for outer in _completed(binding, self._free_in(condition)):
                cases = _completed(outer, condition.variables)
                if all(self.holds(part, case) for case in cases for part in condition.parts):
                    yield outer
        else:
            yield from self._ways_of_all(condition.parts, binding)

    def _ways_of_all(self, parts: Sequence[Condition], binding: Binding) -> Iterator[Binding]:
        open_parts = []
        for part in parts:
            if not all(map(binding.__contains__, self._free_in(part))):
                open_parts.append(part)
            elif not self.holds(part, binding):
                return
        if not open_parts:
            yield binding
            return
        first = min(open_parts, key=lambda part: self._breadth(part, binding))
        open_parts = [part for part in open_parts if part is not first]
        for extended in self.ways(first, binding):
            yield from self._ways_of_all(open_parts, extended)

    def _breadth(self, part: Condition, binding: Binding) -> float:
        """About how many ways there are, so that the narrowest part is tried first."""
        if isinstance(part, Literal) and part.positive:
            return len(self._candidates(part, binding))
        return math.inf if isinstance(part, Literal) else 5

    def _ways_of_literal(self, literal: Literal, binding: Binding) -> Iterator[Binding]:
        free = [term for term in bound(literal, binding) if isinstance(term, Variable)]
        if literal.positive and free:
            for arguments in self._candidates(literal, binding):
                if (extended := _matched(literal.terms, arguments, binding)) is not None:
                    yield extended
        else:
            for extended in _completed(binding, free):
                if (bound(literal, extended) in self._facts_of(literal.predicate)) == literal.positive:
                    yield extended

    def _candidates(self, literal: Literal, binding: Binding) -> Any:
        """Facts among which are all that match the literal."""
        facts = self._facts_of(literal.predicate)
        if literal.predicate not in self.indices:
            self.indices[literal.predicate] = {}
            self._index(literal.predicate, facts)
        index = self.indices[literal.predicate]
        known = [place for place in enumerate(bound(literal, binding)) if isinstance(place[1], str)]
        return min((index.get(place, ()) for place in known), key=len, default=facts)

    def _index(self, predicate: str, facts: Any) -> None:
        if (index := self.indices.get(predicate)) is not None:
            for arguments in facts:
                for place in enumerate(arguments):
                    index.setdefault(place, []).append(arguments)

    def _derive(self, predicates: set[str]) -> None:
        strata = {predicate: self.task.strata[predicate] for predicate in predicates}
        self.outdated -= predicates
        for predicate in strata:
            self.facts[predicate] = set()
            self.indices.pop(predicate, None)
        for stratum in sorted(set(strata.values())):
            rules = [rule for rule in self.rules if strata.get(rule.predicate) == stratum]
            trials: list[tuple[Derivation, Binding]] = [(rule, {}) for rule in rules]
            while trials:
                news: dict[str, set[Arguments]] = {rule.predicate: set() for rule in rules}
                for rule, seed in trials:
                    for partial in self.ways(rule.condition, seed):
                        for whole in _completed(partial, rule.parameters):
                            news[rule.predicate].add(tuple(map(whole.__getitem__, rule.parameters)))
                for predicate, facts in news.items():
                    facts -= self.facts[predicate]
                    self.facts[predicate] |= facts
                    self._index(predicate, facts)
                trials = [(rule, seed) for rule in rules for seed in _seeds(rule.condition, news)]


def _cases(condition: Condition) -> list[tuple[Condition, ...]]:
    """Conjunctions of which one must hold. A rule is quicker so, since their parts can be tried in any order."""
    if isinstance(condition, Literal) or (isinstance(condition, All) and condition.variables):
        return [(condition,)]
    if not all(variable.objects for variable in condition.variables):
        return []
    cases = list(map(_cases, condition.parts))
    if not isinstance(condition, All):
        return list(chain.from_iterable(cases))
    if math.prod(map(len, cases)) > _MOST_CASES:
        return [condition.parts]
    return [tuple(chain.from_iterable(choice)) for choice in product(*cases)]


def _sources(task: Task, predicate: str) -> set[str]:
    """A derived predicate, and all on which it depends."""
    found, waiting = set(), [predicate]
    while waiting:
        if (name := waiting.pop()) not in found:
            found.add(name)
            for rule in task.derivations:
                if rule.predicate == name:
                    waiting += [literal.predicate for literal in literals_in(rule.condition)]
    return found


def _seeds(condition: Condition, news: dict[str, set[Arguments]]) -> Iterator[Binding]:
    """Bindings that cover every way in which the new facts can make the condition hold."""
    if isinstance(condition, Literal):
        for arguments in news.get(condition.predicate, ()):
            if (seed := _matched(condition.terms, arguments, {})) is not None:
                yield seed
    elif isinstance(condition, All) and condition.variables:
        if any(news.get(literal.predicate) for literal in literals_in(condition)):
            yield {}
    else:
        for part in condition.parts:
            yield from _seeds(part, news)


def _free_in(condition: Condition) -> list[Variable]:
    if isinstance(condition, Literal):
        return [term for term in condition.terms if isinstance(term, Variable)]
    return [free for part in condition.parts for free in _free_in(part) if free not in condition.variables]


def _matched(terms: Sequence[Any], arguments: Sequence[str], binding: Binding) -> Binding | None:
    """The binding, extended so that the terms equal the arguments, if their types and values allow it."""
    binding = dict(binding)
    for term, argument in zip(terms, arguments, strict=True):
        if isinstance(term, str):
            if term != argument:
                return None
        elif argument not in term.objects or binding.setdefault(term, argument) != argument:
            return None
    return binding


def _completed(binding: Binding, variables: Sequence[Variable]) -> Iterator[Binding]:
    """Yield the binding with all values of those variables that it lacks."""
    missing = [variable for variable in dict.fromkeys(variables) if variable not in binding]
    if not missing:
        yield binding
        return
    for values in product(*(variable.objects for variable in missing)):
        yield binding | dict(zip(missing, values, strict=True))
