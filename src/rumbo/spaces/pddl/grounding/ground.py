"""A task without variables. Atoms are numbered, and a literal is an atom's number or its complement, `~atom`."""

from collections.abc import Iterable, Iterator
from operator import invert
from typing import Any, NamedTuple

from rumbo.spaces.pddl.language.model import Arguments

Literals = frozenset[int]
NOTHING: Literals = frozenset()


class Action(NamedTuple):
    name: tuple[str, Arguments]
    cost: Any
    precondition: Literals
    changes: Literals
    """The literals that it always makes true. Where it both adds and deletes an atom, it adds it."""
    conditional: tuple[tuple[Literals, Literals], ...]
    """Pairs of a further condition, and the literals that then become true."""


class GroundTask(NamedTuple):
    atoms: list[tuple[str, Arguments]]
    strata: dict[int, int]
    """The stratum of each derived atom. A disjunction is a derived atom too, with no predicate."""
    axioms: list[tuple[int, Literals]]
    """Pairs of a derived atom, and a condition under which it holds."""
    actions: list[Action]
    start: Literals
    """The atoms that hold at first."""
    goal: Literals | None
    """None if the goal can never hold."""


def negations(literals: Iterable[int]) -> Iterator[int]:
    return map(invert, literals)


def contradicts_itself(literals: Literals) -> bool:
    return not literals.isdisjoint(map(invert, literals))
