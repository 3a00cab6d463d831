"""Finds all that rules derive from facts. Each round joins only the new facts with what is known."""

import math
from collections.abc import Callable, Hashable, Iterable, Sequence
from itertools import repeat
from operator import itemgetter
from typing import Any

from rumbo.spaces.pddl.grounding.budget import Budget
from rumbo.spaces.pddl.language.model import Term, Variable

Row = tuple[str, ...]
Step = Callable[[list[Row]], list[Row]]
Atom = tuple["Relation", tuple[Term, ...]]


def picker(places: Sequence[int]) -> Callable[[Any], Any]:
    """A function that gives the tuple of the items at these places."""
    if len(places) > 1:
        return itemgetter(*places)
    return itemgetter(slice(places[0], places[0] + 1) if places else slice(0))


class Relation:
    """The facts of one predicate, in the order of their finding."""

    def __init__(self, facts: Iterable[Row], is_static: bool):
        self.facts: dict[Row, Any] = dict.fromkeys(facts)
        self.is_static = is_static
        self._indices: dict[tuple[int, ...], dict[Row, list[Row]]] = {}

    def index(self, places: tuple[int, ...]) -> dict[Row, list[Row]]:
        """The facts by their arguments at these places. It is kept up to date."""
        if places not in self._indices:
            self._indices[places] = {}
            self._enter(places, self.facts)
        return self._indices[places]

    def _enter(self, places: tuple[int, ...], facts: Iterable[Row]) -> None:
        index, key = self._indices[places], picker(places)
        for fact in facts:
            index.setdefault(key(fact), []).append(fact)

    def extend(self, facts: dict[Row, None]) -> None:
        self.facts.update(facts)
        for places in self._indices:
            self._enter(places, facts)


class Rule:
    """The `heads` hold wherever all atoms of the `body` do, and none of the static atoms in `denied`.

    Every variable must be in the body. `rows` gathers the values of `terms` under which the rule applies.
    """

    def __init__(self, body: list[Atom], denied: list[Atom], heads: list[Atom], terms: Iterable[Term]):
        self.terms = list(dict.fromkeys([*terms, *(t for _, ts in (*body, *denied, *heads) for t in ts)]))
        self.constants = tuple(term for term in self.terms if isinstance(term, str))
        self.places = {term: at for at, term in enumerate(self.terms)}
        self.body = [atom for atom in body if not _is_ground(atom)]
        self.awaited = {atom for atom in body if _is_ground(atom) and atom[1] not in atom[0].facts}
        self.denied, self.heads = denied, heads
        self.rows: dict[Row, None] = {}
        self._plans: dict[int | None, list[Step]] = {}

    def picker(self, terms: Sequence[Term]) -> Callable[[Row], Row]:
        """A function that gives the values of these terms in a row."""
        return picker([self.places[term] for term in terms])

    def new_rows(self, first: int | None, news: Iterable[Row], budget: Budget) -> list[Row]:
        """The rows that have one of the new facts as atom number `first`. With None, all rows."""
        if first not in self._plans:
            self._plans[first] = self._plan(first, budget)
        rows = [self.constants + fact for fact in news]
        for step in self._plans[first]:
            if not rows:
                break
            rows = step(rows)
        rows = [row for row in rows if row not in self.rows]
        self.rows.update(zip(rows, repeat(None)))
        return rows

    def _plan(self, first: int | None, budget: Budget) -> list[Step]:
        """Order the joins, each time taking the atom that is expected to multiply the rows least."""
        steps: list[Step] = []
        layout: list[Term] = list(self.constants)  # what each place of a growing row holds
        waiting, denied = list(self.body), self.denied

        def lay_out(terms: Sequence[Term], matched: Sequence[int]) -> None:
            for at, term in enumerate(terms):
                if term in layout and at not in matched:
                    steps.append(_equal(layout.index(term), len(layout)))
                layout.append(term)

        if first is not None:
            lay_out(waiting.pop(first)[1], ())
        while True:
            known = set(layout)
            for atoms, wanted in ((waiting, True), (denied, False)):
                for relation, terms in atoms:
                    if known.issuperset(terms):
                        steps.append(_filter(relation, picker(list(map(layout.index, terms))), wanted))
            waiting = [atom for atom in waiting if not known.issuperset(atom[1])]
            denied = [atom for atom in denied if not known.issuperset(atom[1])]
            if not waiting:
                break
            relation, terms = atom = min(waiting, key=lambda atom: _fan_out(atom, known))
            waiting.remove(atom)
            matched = tuple(at for at, term in enumerate(terms) if term in known)
            key = picker([layout.index(terms[at]) for at in matched])
            steps.append(_join(relation.index(matched), key, len(layout) + len(terms), budget))
            lay_out(terms, matched)
        in_order = picker(list(map(layout.index, self.terms)))
        return [*steps, lambda rows: list(map(in_order, rows))]


def _is_ground(atom: Atom) -> bool:
    return not any(isinstance(term, Variable) for term in atom[1])


def _fan_out(atom: Atom, known: set[Term]) -> tuple[bool, float]:
    """An atom that shares no variable with the row comes last, since it makes a product."""
    relation, terms = atom
    is_apart = not any(isinstance(term, Variable) and term in known for term in terms)
    if relation.is_static:
        index = relation.index(tuple(at for at, term in enumerate(terms) if term in known))
        return is_apart, len(relation.facts) / max(1, len(index))
    free = [term for term in terms if isinstance(term, Variable) and term not in known]
    return is_apart, math.prod(len(variable.objects) for variable in free) / 2


def _equal(one: int, other: int) -> Step:
    return lambda rows: [row for row in rows if row[one] == row[other]]


def _filter(relation: Relation, key: Callable[[Row], Row], wanted: bool) -> Step:
    facts = relation.facts
    return lambda rows: [row for row in rows if (key(row) in facts) == wanted]


def _join(index: dict[Row, list[Row]], key: Callable[[Row], Row], width: int, budget: Budget) -> Step:
    def join(rows: list[Row]) -> list[Row]:
        matches: list[Any] = list(map(index.get, map(key, rows), repeat(())))
        budget.check(sum(map(len, matches)) * (64 + 8 * width))
        joined: list[Row] = []
        for some, theirs in zip(budget.batches(rows), budget.batches(matches), strict=True):
            joined += [row + fact for row, facts in zip(some, theirs, strict=True) for fact in facts]
        return joined

    return join


def saturate(rules: list[Rule], budget: Budget) -> None:
    """Apply the rules until nothing new follows. This fills their `rows`, and the relations of their heads."""
    awaiting: dict[Hashable, list[Rule]] = {}  # A rule sleeps until its atoms without variables all hold.
    readers: dict[Relation, list[tuple[Rule, int]]] = {}
    for rule in rules:
        for atom in rule.awaited:
            awaiting.setdefault(atom, []).append(rule)
    woken = [rule for rule in rules if not rule.awaited]
    news: dict[Relation, dict[Row, None]] = {}
    while woken or news:
        trials: list[tuple[Rule, int | None, Any]] = [(rule, None, [()]) for rule in woken]
        for relation, facts in news.items():
            trials += [(rule, at, facts) for rule, at in readers.get(relation, ())]
        for rule in woken:
            for at, (relation, _) in enumerate(rule.body):
                readers.setdefault(relation, []).append((rule, at))
        news, woken = {}, []
        for rule, first, facts in trials:
            for rows in budget.batches(rule.new_rows(first, facts, budget)):
                for relation, terms in rule.heads:
                    known = relation.facts
                    if fresh := [fact for fact in map(rule.picker(terms), rows) if fact not in known]:
                        news.setdefault(relation, {}).update(zip(fresh, repeat(None)))
        for relation, facts in news.items():
            relation.extend(facts)
            for fact in facts if awaiting else ():
                for rule in awaiting.pop((relation, fact), ()):
                    rule.awaited.remove((relation, fact))
                    if not rule.awaited:
                        woken.append(rule)
