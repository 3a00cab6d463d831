"""Grounds the actions that could be reached if nothing were ever deleted.

Conditions become rules, whose rows are the bindings worth a look. Each row then gives a conjunction of literals.
"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import product, repeat
from typing import Any, NamedTuple

from rumbo.spaces.pddl.grounding.budget import Budget
from rumbo.spaces.pddl.grounding.datalog import Atom, Relation, Row, Rule, saturate
from rumbo.spaces.pddl.grounding.ground import NOTHING, Action, GroundTask, Literals, contradicts_itself
from rumbo.spaces.pddl.language.model import (
    All,
    Condition,
    Literal,
    Schema,
    Some,
    Task,
    Term,
    Variable,
    bound,
)

_ACTION_BYTES = 1000  # about what a ground action takes until the search begins


class _Case(NamedTuple):
    """One way for a condition to hold: for some values of the variables, the literals and the `rest` all do."""

    variables: tuple[Variable, ...]
    literals: list[Literal]
    rest: list[Condition]


def _cases(condition: Condition) -> list[_Case]:
    """Only one disjunction of each conjunction is split into cases, so that their number stays small."""
    if isinstance(condition, Some):
        inner = [case for part in condition.parts for case in _cases(part)]
        return [case._replace(variables=condition.variables + case.variables) for case in inner]
    parts = list(_conjuncts(condition))
    literals = [part for part in parts if isinstance(part, Literal)]
    split = next((part for part in parts if isinstance(part, Some)), None)
    rest: list[Condition] = [part for part in parts if not isinstance(part, Literal) and part is not split]
    if split is None:
        return [_Case((), literals, rest)]
    return [_Case(case.variables, literals + case.literals, rest + case.rest) for case in _cases(split)]


def _conjuncts(condition: Condition) -> Iterator[Condition]:
    if isinstance(condition, All) and not condition.variables:
        for part in condition.parts:
            yield from _conjuncts(part)
    else:
        yield condition


Query = list[tuple[_Case, Rule]]


def ground(task: Task, budget: Budget) -> GroundTask:
    return _Grounder(task, budget).ground()


class _Grounder:
    def __init__(self, task: Task, budget: Budget):
        self.task, self.budget = task, budget
        effects = [effect for schema in task.schemas.values() for effect in schema.effects]
        changing = {literal.predicate for effect in effects for literal in effect.literals} | set(task.strata)
        self.relations = {name: Relation(facts, name not in changing) for name, facts in task.start.items()}
        self.types: dict[tuple[str, ...], Relation] = {}
        self.rules: list[Rule] = []
        self.atoms: list[tuple[str, Row]] = []
        self.strata: dict[int, int] = {}
        self.axioms: list[tuple[int, Literals]] = []
        self.disjunctions: dict[frozenset[Literals], int] = {}

    def ground(self) -> GroundTask:
        task = self.task
        schemas = [(schema, self._queries(schema)) for schema in task.schemas.values()]
        derivations = [
            (name, parameters, self._query(condition, parameters, [(self.relations[name], parameters)]))
            for name, parameters, condition in task.derivations
        ]
        goal = self._query(task.goal, (), [])
        saturate(self.rules, self.budget)
        self.budget.check(_ACTION_BYTES * sum(len(rule.rows) for rule in self.rules))

        self._number_atoms()
        for name, parameters, query in derivations:
            numbers = self.relations[name].facts
            for arguments, ways in self._ways(query, parameters).items():
                self.axioms += [(numbers[arguments], way) for way in dict.fromkeys(ways)]
        actions = [action for schema, queries in schemas for action in self._actions(schema, queries)]
        wanted = self._either(self._ways(goal, ()).get((), []))
        start = frozenset(
            relation.facts[fact]
            for name, relation in self.relations.items()
            if not relation.is_static
            for fact in task.start[name]
        )
        return GroundTask(self.atoms, self.strata, self.axioms, actions, start, wanted)

    # From conditions to rules

    def _queries(self, schema: Schema) -> list[Query]:
        """The query of the precondition, and then one for each conditional effect."""
        applies: Atom = Relation((), is_static=False), schema.parameters
        always, *others = schema.effects
        heads = self._atoms(always.literals, True) + ([applies] if others else [])
        queries = [self._query(schema.precondition, schema.parameters, heads, always.literals)]
        for variables, condition, literals in others:
            heads = self._atoms(literals, True)
            queries.append(self._query(condition, variables, heads, literals, [applies]))
        return queries

    def _atoms(self, literals: Iterable[Literal], positive: bool) -> list[Atom]:
        return [(self.relations[name], terms) for name, terms, sign in literals if sign == positive]

    def _query(
        self,
        condition: Condition,
        variables: tuple[Variable, ...],
        heads: list[Atom],
        effects: Sequence[Literal] = (),
        given: Sequence[Atom] = (),
    ) -> Query:
        """The rules overlook negated atoms that can change, and the `rest` of each case."""
        query = []
        for case in _cases(condition):
            typed = [(self._type(variable), (variable,)) for variable in variables + case.variables]
            body = [*given, *self._atoms(case.literals, True), *typed]
            denied = [atom for atom in self._atoms(case.literals, False) if atom[0].is_static]
            terms = [term for literal in (*case.literals, *effects) for term in literal.terms]
            self.rules.append(Rule(body, denied, heads, terms))
            query.append((case, self.rules[-1]))
        return query

    def _type(self, variable: Variable) -> Relation:
        if variable.types not in self.types:
            self.types[variable.types] = Relation(zip(variable.objects), is_static=True)
        return self.types[variable.types]

    # From rows to literals

    def _number_atoms(self) -> None:
        for name, relation in self.relations.items():
            if not relation.is_static:
                for fact in sorted(relation.facts):
                    relation.facts[fact] = len(self.atoms)
                    if name in self.task.strata:
                        self.strata[len(self.atoms)] = self.task.strata[name]
                    self.atoms.append((name, fact))

    def _numbered(self, literals: Iterable[Literal], rule: Rule, rows: Sequence[Row]) -> list[Literals]:
        """For each row, those of the literals that can change. The rule has seen to it that the others hold."""
        columns: list[Any] = []
        for name, terms, positive in literals:
            relation = self.relations[name]
            if not relation.is_static:
                atoms = map(relation.facts.get, map(rule.picker(terms), rows))
                columns.append(atoms if positive else [None if atom is None else ~atom for atom in atoms])
        if not columns:
            return [NOTHING] * len(rows)
        return [
            each - {None} if None in each else each for each in map(frozenset, zip(*columns, strict=True))
        ]

    def _conditions(self, case: _Case, rule: Rule, rows: Sequence[Row]) -> list[Literals | None]:
        """For each row, the case as a conjunction, or None if it cannot hold."""
        conditions: list[Any] = self._numbered(case.literals, rule, rows)
        if case.rest:
            rest = All(tuple(case.rest))
            for at, row in enumerate(rows):
                more = self._instance(rest, dict(zip(rule.terms, row, strict=True)))
                conditions[at] = None if more is None else conditions[at] | more
        if case.rest or not all(literal.positive for literal in case.literals):
            return [None if each is None or contradicts_itself(each) else each for each in conditions]
        return conditions

    def _ways(self, query: Query, terms: Sequence[Term]) -> dict[Row, list[Literals]]:
        """For each value of the terms, the conjunctions under which the query's condition holds."""
        ways: dict[Row, list[Literals]] = {}
        for case, rule in query:
            for rows in self.budget.batches(list(rule.rows)):
                conditions = self._conditions(case, rule, rows)
                for key, condition in zip(map(rule.picker(terms), rows), conditions, strict=True):
                    if condition is not None:
                        ways.setdefault(key, []).append(condition)
        return ways

    def _instance(self, condition: Condition, binding: dict[Any, str]) -> Literals | None:
        """Any condition as a conjunction, by trying all values of its variables. None if it cannot hold."""
        if isinstance(condition, Literal):
            relation, fact = self.relations[condition.predicate], bound(condition, binding)
            if relation.is_static or fact not in relation.facts:
                return NOTHING if (fact in relation.facts) == condition.positive else None
            return frozenset([relation.facts[fact] if condition.positive else ~relation.facts[fact]])
        is_all, found = isinstance(condition, All), []
        for values in product(*(variable.objects for variable in condition.variables)):
            if values:
                binding.update(zip(condition.variables, values, strict=True))
                self.budget.check()
            for part in condition.parts:
                instance = self._instance(part, binding)
                if instance == (None if is_all else NOTHING):
                    return instance
                if instance is not None:
                    found.append(instance)
        if not is_all:
            return self._either(found)
        whole = NOTHING.union(*found)
        return None if contradicts_itself(whole) else whole

    def _either(self, ways: list[Literals]) -> Literals | None:
        """A disjunction as a conjunction: what all ways share, and a derived atom for what they do not."""
        if len(ways) < 2:
            return ways[0] if ways else None
        shared = frozenset.intersection(*ways)
        if shared in ways:
            return shared
        rests = dict.fromkeys(way - shared for way in ways)
        atom = self.disjunctions.setdefault(frozenset(rests), len(self.atoms))
        if atom == len(self.atoms):
            self.atoms.append(("", ()))
            self.axioms += zip(repeat(atom), rests)
            self.strata[atom] = max(self._stratum_after(literal) for rest in rests for literal in rest)
        return shared | {atom}

    def _stratum_after(self, literal: int) -> int:
        return self.strata.get(literal, 0) if literal >= 0 else self.strata.get(~literal, -1) + 1

    def _actions(self, schema: Schema, queries: list[Query]) -> Iterator[Action]:
        parameters = schema.parameters
        changes: dict[Row, Literals] = {}
        for _, rule in queries[0]:
            for rows in self.budget.batches(list(rule.rows)):
                made = self._numbered(schema.effects[0].literals, rule, rows)
                changes.update(zip(map(rule.picker(parameters), rows), made, strict=True))
        conditional: dict[Row, list[tuple[Literals, Literals]]] = {}
        for effect, query in zip(schema.effects[1:], queries[1:], strict=True):
            for case, rule in query:
                for rows in self.budget.batches(list(rule.rows)):
                    keys, made = (
                        map(rule.picker(parameters), rows),
                        self._numbered(effect.literals, rule, rows),
                    )
                    for key, when, then in zip(keys, self._conditions(case, rule, rows), made, strict=True):
                        if when is not None and then:
                            conditional.setdefault(key, []).append((when, then))
        ways = self._ways(queries[0], parameters)
        cost_varies = self.task.has_metric and any(isinstance(cost, Literal) for cost in schema.costs)
        cost = None if cost_varies else self.task.cost(schema, {})
        for arguments in self.budget.each(sorted(ways)):
            if cost_varies:
                cost = self.task.cost(schema, dict(zip(parameters, arguments, strict=True)))
            precondition = self._either(ways[arguments])
            if cost is not None and precondition is not None:
                effects = tuple(conditional.get(arguments, ()))
                yield Action((schema.name, arguments), cost, precondition, changes[arguments], effects)
