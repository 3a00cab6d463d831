"""A planning task as it was written, with its variables. Conditions have `not` only around atoms."""

from collections.abc import Iterator
from typing import Any, NamedTuple

Objects = dict[str, None]  # a set that keeps its order
Arguments = tuple[str, ...]


class Variable:
    """Each declaration makes one, so two variables of one name are never confused."""

    __slots__ = ("name", "objects", "types")

    def __init__(self, name: str, types: tuple[str, ...], objects: Objects):
        self.name, self.types, self.objects = name, types, objects


Term = str | Variable


class Literal(NamedTuple):
    predicate: str
    terms: tuple[Term, ...]
    positive: bool = True


class All(NamedTuple):
    """Every part holds, for all values of the variables. This is both `and` and `forall`."""

    parts: tuple["Condition", ...]
    variables: tuple[Variable, ...] = ()


class Some(NamedTuple):
    """A part holds, for some values of the variables. This is both `or` and `exists`."""

    parts: tuple["Condition", ...]
    variables: tuple[Variable, ...] = ()


Condition = Literal | All | Some
TRUE = All(())


class Effect(NamedTuple):
    """For all values of the variables under which the condition holds, the literals become true."""

    variables: tuple[Variable, ...]
    condition: Condition
    literals: list[Literal]


class Schema(NamedTuple):
    """An action with parameters."""

    name: str
    parameters: tuple[Variable, ...]
    precondition: Condition
    effects: list[Effect]
    costs: list[Any]
    """What is added to total-cost: numbers, and functions in the form of literals."""


class Derivation(NamedTuple):
    """A rule for a derived predicate."""

    predicate: str
    parameters: tuple[Variable, ...]
    condition: Condition


class Task(NamedTuple):
    name: str
    domain_name: str
    schemas: dict[str, Schema]
    derivations: list[Derivation]
    strata: dict[str, int]
    """For each derived predicate, a number that is higher than that of any whose negation it depends on."""
    start: dict[str, dict[Arguments, None]]
    """The arguments for which each predicate holds at first. Equality is among them, as "="."""
    values: dict[tuple[str, Arguments], Any]
    """Those of the functions, as integers or fractions."""
    goal: Condition
    has_metric: bool
    """Whether total-cost is to be minimised. If not, every action costs 1."""

    def cost(self, schema: Schema, binding: dict[Any, str]) -> Any:
        """None if a function has no value for these arguments, in which case the action does not apply."""
        if not self.has_metric:
            return 1
        total = 0
        for cost in schema.costs:
            if isinstance(cost, Literal):
                cost = self.values.get((cost.predicate, bound(cost, binding)))
            if cost is None:
                return None
            total += cost
        return total


def bound(literal: Literal, binding: dict[Any, str]) -> Any:
    """The literal's terms, with each variable that has a value replaced by it."""
    return tuple(map(binding.get, literal.terms, literal.terms))


def literals_in(condition: Condition) -> Iterator[Literal]:
    if isinstance(condition, Literal):
        yield condition
    else:
        for part in condition.parts:
            yield from literals_in(part)


def written(name: str, arguments: Arguments) -> str:
    """An atom or an action as PDDL writes it."""
    return f"({' '.join((name, *arguments))})"
