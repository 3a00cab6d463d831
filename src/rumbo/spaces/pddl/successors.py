"""Finds the operators that apply in a state, and applies them."""

from collections import Counter
from itertools import accumulate, chain
from typing import Any

from rumbo.core.types import State
from rumbo.engine.bits import select
from rumbo.engine.engine import Engine
from rumbo.engine.parts import Part
from rumbo.spaces.pddl.axioms import Axioms
from rumbo.spaces.pddl.grounding.budget import Budget
from rumbo.spaces.pddl.packing import Layout, Packing
from rumbo.spaces.pddl.tables import Lists, Rows, integers, zeros

_LEAF = 4  # Testing so few operators one by one is quicker than another switch.


class OperatorTables:
    """The operators as bit masks, and a decision tree that leads from a state to the few that may apply.

    A node of the tree has operators to test, and switches. A switch looks at one variable, and has a child for
    each value that some operator needs.
    """

    def __init__(self, layout: Layout, budget: Budget):
        self.layout, self.encoding = layout, layout.encoding
        encoding, operators = self.encoding, self.encoding.operators
        effects = [effect for operator in operators for effect in operator.conditional]
        budget.check(4 * (32 + 16 * layout.words) * (len(operators) + len(effects)))
        self.masks = self._masks([operator[2:4] for operator in operators], budget)
        self.effect_masks = self._masks([(when, [fact]) for when, fact in effects], budget)
        self.first_effect = list(accumulate((len(operator.conditional) for operator in operators), initial=0))
        conditions = [operator.precondition for operator in operators] + [when for when, _ in effects]
        self.derived = Lists([])
        """The derived facts that each operator needs, then each conditional effect, and last the goal."""
        if encoding.strata:
            conditions.append(encoding.goal)
            self.derived = Lists([[f for f in facts if not encoding.is_stored(f)] for facts in conditions])
        self._grow_tree(budget)

    def _masks(self, pairs: list[Any], budget: Budget) -> list[int]:
        """Four for each pair of a condition and effects: the fields and the values of the one, then of the other."""
        fields, pack = self.layout.fields, self.layout.pack
        masks: list[int] = []
        for condition, effects in budget.each(pairs):
            masks += fields(condition), pack(condition), fields(effects), pack(effects)
        return masks

    def _grow_tree(self, budget: Budget) -> None:
        encoding = self.encoding
        variable_of, sizes = encoding.variable_of, encoding.sizes
        needs = [
            {variable_of[fact]: fact for fact in operator.precondition} for operator in encoding.operators
        ]
        tested: list[list[int]] = []
        self.first_switch = [0]
        self.switches: list[int] = []  # Each has its variable, and where the child of fact 0 would be.
        self.children: list[int] = []  # The root is no one's child, so 0 stands for none.
        nodes = [list(range(len(needs)))]
        for members in nodes:
            budget.check()
            here = members
            switches: dict[int, dict[int, list[int]]] = {}
            if len(members) > _LEAF:
                # A variable tells most if many operators ask for it, and it has many values.
                uses = Counter(chain.from_iterable(map(needs.__getitem__, members)))
                worth = {
                    variable: (count - count / sizes[variable], variable) for variable, count in uses.items()
                }
                here = []
                for operator in members:
                    if need := needs[operator]:
                        variable = max(need, key=worth.__getitem__)
                        switches.setdefault(variable, {}).setdefault(need.pop(variable), []).append(operator)
                    else:
                        here.append(operator)
            for variable, branches in sorted(switches.items()):
                if sum(map(len, branches.values())) <= 2:
                    here += chain.from_iterable(branches.values())
                    continue
                base = len(self.children) - encoding.first[variable]
                self.switches += variable, base
                self.children += [0] * sizes[variable]
                for fact, branch in branches.items():
                    self.children[base + fact] = len(nodes)
                    nodes.append(branch)
            tested.append(here)
            self.first_switch.append(len(self.switches) // 2)
        self.tested = Lists(tested)


class Successors(Part):
    """After `expand`, `children` has a state for each of the first `count` operators of `applicable`."""

    def __init__(self, engine: Engine, tables: OperatorTables, packing: Packing):
        encoding, layout = tables.encoding, tables.layout
        self.packing = packing
        self.masks = packing.column(tables.masks)
        self.tested = Rows(engine, tables.tested)
        self.first_switch = integers(engine, tables.first_switch)
        self.switches, self.branches = integers(engine, tables.switches), integers(engine, tables.children)
        self.nodes = zeros(engine, len(tables.first_switch))
        self.facts = zeros(engine, len(encoding.sizes))
        self.operators = len(encoding.operators)
        self.applicable = zeros(engine, self.operators + 1)
        self.count = 0
        self.children = engine.column(packing.kind)
        self.goal = packing.column([layout.fields(encoding.goal), layout.pack(encoding.goal)])
        self.is_refuted = int(encoding.is_refuted)

        self.has_effects = bool(tables.effect_masks)
        if self.has_effects:
            self.effect_masks = packing.column(tables.effect_masks)
            self.first_effect = integers(engine, tables.first_effect)
        self.has_axioms = bool(encoding.strata)
        self.goal_is_derived = not all(map(encoding.is_stored, encoding.goal))
        if self.has_axioms:
            self.axioms = Axioms(engine, encoding)
            self.derived = Rows(engine, tables.derived)
            self.goal_row = len(tables.derived.lists) - 1
            self.variable_of = integers(engine, encoding.variable_of)
            self.loaded = packing.native(0)  # the state that `facts` is for
            self.has_loaded = 0

    def load(self, state: State) -> None:
        if not self.has_axioms:
            self.packing.unpack(state, self.facts)
        elif not self.has_loaded or state != self.loaded:
            self.packing.unpack(state, self.facts)
            self.axioms.derive(self.facts)
            self.loaded, self.has_loaded = state, 1

    def derived_hold(self, row: int) -> bool:
        if self.has_axioms:
            for fact in self.derived.of(row):
                if self.facts[self.variable_of[fact]] != fact:
                    return False
        return True

    def has_stored_goals(self, state: State) -> Any:
        return self.packing.matches(state, self.goal[0], self.goal[1])

    def is_goal(self, state: State) -> bool:
        if not self.has_stored_goals(state) or self.is_refuted:
            return False
        if not self.goal_is_derived:
            return True
        self.load(state)
        return self.derived_hold(self.goal_row)

    def expand(self, state: State) -> None:
        self.load(state)
        self.find_applicable(state)
        self.children.clear()
        for at in range(self.count):
            self.children.append(self.applied(state, self.applicable[at]))

    def find_applicable(self, state: State) -> None:
        # Each item is written first and only then counted in, which leaves the processor no branch to guess.
        count, top = 0, 1
        self.nodes[0] = 0
        while top > 0:
            top -= 1
            node = self.nodes[top]
            for operator in self.tested.of(node):
                self.applicable[count] = operator
                fits = self.packing.matches(state, self.masks[4 * operator], self.masks[4 * operator + 1])
                count += select(fits and self.derived_hold(operator) if self.has_axioms else fits, 1, 0)
            for switch in range(self.first_switch[node], self.first_switch[node + 1]):
                child = self.branches[self.switches[2 * switch + 1] + self.facts[self.switches[2 * switch]]]
                self.nodes[top] = child
                top += select(child != 0, 1, 0)
        self.count = count

    def applied(self, state: State, operator: int) -> Any:
        packing = self.packing
        child = packing.changed(state, self.masks[4 * operator + 2], self.masks[4 * operator + 3])
        if self.has_effects:
            masks = self.effect_masks
            for effect in range(self.first_effect[operator], self.first_effect[operator + 1]):
                fits = packing.matches(state, masks[4 * effect], masks[4 * effect + 1])
                if fits and self.derived_hold(self.operators + effect):
                    child = packing.changed(child, masks[4 * effect + 2], masks[4 * effect + 3])
        return child
