"""Reading conditions, effects and costs."""

import re
from typing import Any

from rumbo.core.errors import brief
from rumbo.spaces.pddl.language.model import TRUE, All, Condition, Effect, Literal, Some, Variable
from rumbo.spaces.pddl.language.syntax import Group, Source
from rumbo.spaces.pddl.language.vocabulary import Scope, Vocabulary

MAX_COST = 10**9
_NUMBER = re.compile(r"-?([0-9]{1,30}\.?[0-9]{0,30}|\.[0-9]{1,30})(e[-+]?[0-9]{1,2})?")
_UNSUPPORTED = {
    **dict.fromkeys(("<", "<=", ">", ">="), "numeric conditions"),
    **dict.fromkeys(("assign", "decrease", "scale-up", "scale-down"), "numeric effects"),
    **dict.fromkeys(("always", "sometime", "within", "at-most-once"), "trajectory constraints"),
    **dict.fromkeys(("probabilistic", "oneof", "unknown"), "uncertain effects and facts"),
    "preference": "preferences",
}


def is_number(item: Any) -> bool:
    return isinstance(item, str) and _NUMBER.fullmatch(item) is not None


def scope_of(variables: tuple[Variable, ...]) -> Scope:
    return {variable.name: variable for variable in variables}


class Formulas:
    """Reads the formulas of one file. `derived` has the predicates that rules define."""

    def __init__(self, source: Source, vocabulary: Vocabulary, derived: set[str]):
        self.source, self.vocabulary, self.derived = source, vocabulary, derived

    def condition(self, item: Any, within: Group, scope: Scope, positive: bool = True) -> Condition:
        """The condition, or its negation unless `positive`."""
        source = self.source
        group = source.group(item, within, "a condition")
        head = group.head
        every, some = (All, Some) if positive else (Some, All)
        if not group or head in ("and", "or"):
            parts = tuple(self.condition(part, group, scope, positive) for part in group[1:])
            return some(parts) if head == "or" else every(parts)
        if head == "not":
            source.require_length(group, 2, "(not CONDITION)")
            return self.condition(group[1], group, scope, not positive)
        if head == "imply":
            source.require_length(group, 3, "(imply CONDITION CONDITION)")
            premise = self.condition(group[1], group, scope, not positive)
            return some((premise, self.condition(group[2], group, scope, positive)))
        if head in ("forall", "exists"):
            variables = self._quantified(group, "CONDITION")
            body = self.condition(group[2], group, scope | scope_of(variables), positive)
            return every((body,), variables) if head == "forall" else some((body,), variables)
        if head == "=":
            source.require_length(group, 3, "(= A B)")
            terms = tuple(self.vocabulary.term(source, term, group, scope) for term in group[1:])
            return Literal("=", terms, positive)
        return self._atom(group, scope, positive)

    def _quantified(self, group: Group, body: str) -> tuple[Variable, ...]:
        self.source.require_length(group, 3, f"({group.head} (VARIABLES) {body})")
        return self.vocabulary.variables(self.source, self.source.group(group[1], group, "the variables"))

    def _atom(self, group: Group, scope: Scope, positive: bool) -> Literal:
        head = group.head
        if head in _UNSUPPORTED and head not in self.vocabulary.predicates:
            raise self.source.unsupported(_UNSUPPORTED[head], group, head)
        if head in ("at", "over") and len(group) == 3 and isinstance(group[2], Group):
            feature = "timed initial literals" if is_number(group[1]) else "temporal conditions and effects"
            raise self.source.unsupported(feature, group, head)
        return Literal(head, self.vocabulary.arguments(self.source, group, scope, "predicate"), positive)

    def literal(self, group: Group, scope: Scope) -> Literal:
        """An atom or its negation, as an effect or the start sets it."""
        positive = group.head != "not"
        if not positive:
            self.source.require_length(group, 2, "(not ATOM)")
            group = self.source.group(group[1], group, "an atom")
        if group.head in self.derived:
            raise self.source.error(f"{brief(group.head)} is derived, so only its rules can set it", group)
        if group.head in ("and", "or", "not", "imply", "exists", "forall", "when", "="):
            raise self.source.error(f"expected an atom here, not ({group.head} …)", group)
        return self._atom(group, scope, positive)

    def effects(self, item: Any, within: Group, scope: Scope) -> tuple[list[Effect], list[Any]]:
        """An action's effects, of which the first is unconditional, and its costs."""
        source = self.source
        effects = [Effect((), TRUE, [])]
        costs = []

        def read(item: Any, within: Group, scope: Scope, effect: Effect) -> None:
            group = source.group(item, within, "an effect")
            if not group or group.head == "and":
                for part in group[1:]:
                    read(part, group, scope, effect)
            elif group.head == "forall":
                variables = self._quantified(group, "EFFECT")
                effects.append(Effect(effect.variables + variables, effect.condition, []))
                read(group[2], group, scope | scope_of(variables), effects[-1])
            elif group.head == "when":
                source.require_length(group, 3, "(when CONDITION EFFECT)")
                condition = All((effect.condition, self.condition(group[1], group, scope)))
                effects.append(Effect(effect.variables, condition, []))
                read(group[2], group, scope, effects[-1])
            elif group.head == "increase" and "increase" not in self.vocabulary.predicates:
                costs.append(self._cost(group, scope))
                if effect is not effects[0]:
                    raise source.unsupported("costs under `when` or `forall`", group, "increase")
            else:
                effect.literals.append(self.literal(group, scope))

        read(item, within, scope, effects[0])
        return effects[:1] + [effect for effect in effects[1:] if effect.literals], costs

    def _cost(self, group: Group, scope: Scope) -> Any:
        source = self.source
        source.require_length(group, 3, "(increase (total-cost) COST)")
        if group[1] not in (["total-cost"], "total-cost"):
            raise source.unsupported("numeric effects on anything but (total-cost)", group, "increase")
        amount = group[2]
        if isinstance(amount, str):
            return self.number(amount, group)
        if amount.head in ("+", "-", "*", "/", "total-cost"):
            raise source.unsupported("numeric expressions", amount, amount.head)
        return Literal(amount.head, self.vocabulary.arguments(source, amount, scope, "function"))

    def number(self, item: Any, within: Group) -> Any:
        """A cost, as an integer or an exact fraction."""
        if not is_number(item):
            raise self.source.error(f"expected a number, not {brief(item)}", within, item)
        if item.isdigit():
            value = int(item)
        else:
            from fractions import Fraction

            value = Fraction(item)  # type: ignore[assignment]
        if not 0 <= value <= MAX_COST:
            raise self.source.error(f"a cost must be from 0 to {MAX_COST:,}, not {item}", within, item)
        return int(value) if value.denominator == 1 else value
