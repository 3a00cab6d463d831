"""Works out the derived variables of a state, one stratum after another."""

from itertools import groupby
from typing import Any

from rumbo.engine.engine import Engine
from rumbo.engine.parts import Part
from rumbo.spaces.pddl.grounding.encoding import Encoding
from rumbo.spaces.pddl.tables import Lists, Rows, Scratch, integers, inverted, zeros


class Axioms(Part):
    """Each axiom counts the facts that it still lacks. A derived variable's first fact says that it is false."""

    def __init__(self, engine: Engine, encoding: Encoding):
        self.stored, self.variables = encoding.stored, len(encoding.sizes)
        self.always = encoding.first[-1]  # a fact that every state has, for the axioms that need no other
        bodies = [body or [self.always] for _, body in encoding.axioms]
        self.lacking = Scratch(engine, list(map(len, bodies)))
        self.needed_by = Rows(engine, Lists(inverted(bodies, self.always + 1)))
        self.heads = integers(engine, [encoding.variable_of[head] for head, _ in encoding.axioms])
        self.first = integers(engine, encoding.first)
        strata = groupby(range(self.stored, self.variables), lambda at: encoding.strata[at - self.stored])
        self.strata = Rows(engine, Lists([list(variables) for _, variables in strata]))
        self.levels = len(self.strata.lists)
        self.stack = zeros(engine, self.variables + 1)

    def derive(self, facts: Any) -> None:
        """Fill in the derived variables of a table that has the facts of the stored ones."""
        lacking, stack = self.lacking.items, self.stack
        self.lacking.reset()
        for variable in range(self.stored):
            stack[variable] = facts[variable]
        for variable in range(self.stored, self.variables):
            facts[variable] = self.first[variable]
        stack[self.stored] = self.always
        top = self.stored + 1
        for level in range(self.levels):
            while top > 0:
                top -= 1
                for axiom in self.needed_by.of(stack[top]):
                    lacking[axiom] -= 1
                    if lacking[axiom] == 0 and facts[self.heads[axiom]] == self.first[self.heads[axiom]]:
                        facts[self.heads[axiom]] += 1
                        stack[top] = facts[self.heads[axiom]]
                        top += 1
            # What has not been derived by now is false, and the higher strata may rely on that.
            for variable in self.strata.of(level):
                if facts[variable] == self.first[variable]:
                    stack[top] = facts[variable]
                    top += 1
