"""The task in which a fact, once reached, stays true; and h-max, h-add and FF, which explore it."""

from collections.abc import Sequence
from functools import cached_property
from itertools import accumulate, chain
from typing import Any

from rumbo.engine.engine import Engine
from rumbo.spaces.pddl.grounding.encoding import Encoding, Operator
from rumbo.spaces.pddl.heuristics.base import MOST_STACKED, UNREACHED, Frontier, Heuristic
from rumbo.spaces.pddl.tables import Lists, Rows, Scratch, integers, inverted, zeros

_MOST_SUM = 1 << 60
_LOW_PRICE = 500


class Relaxation:
    """Rules that each need some facts and give others.

    An operator makes one rule, and one more for each condition of its effects. An axiom makes a rule that is free,
    and that a derived variable is false is taken for granted. The last rule needs the goal and gives `goal_fact`.
    With `counts_steps`, every operator costs 1.
    """

    def __init__(self, encoding: Encoding, operators: Sequence[Operator], counts_steps: bool = False):
        self.stored = encoding.stored
        self.true_fact, self.goal_fact = encoding.first[-1], encoding.first[-1] + 1
        self.facts = self.goal_fact + 1
        self.costs = [1 if counts_steps else encoding.weight(operator) for operator in operators] + [0]
        """For each operator, and last for what is free."""
        free = len(operators)
        rules = [(at, operator.precondition, operator.effects) for at, operator in enumerate(operators)]
        for at, operator in enumerate(operators):
            effects: dict[tuple[int, ...], list[int]] = {}
            for when, fact in operator.conditional:
                effects.setdefault(tuple(when), []).append(fact)
            rules += [(at, sorted({*operator.precondition, *when}), then) for when, then in effects.items()]
        self.shares_costs = len(rules) > len(operators)
        rules += [(free, body, [head]) for head, body in encoding.axioms]
        rules.append((free, encoding.goal, [self.goal_fact]))
        if granted := set(encoding.first[encoding.stored : -1]):
            rules = [
                (at, [fact for fact in needs if fact not in granted], gives) for at, needs, gives in rules
            ]

        wanted = {self.goal_fact}.union(*(needs for _, needs, _ in rules))
        rules = [(at, needs, [fact for fact in gives if fact in wanted]) for at, needs, gives in rules]
        rules = [rule for rule in rules if rule[2]]
        self.owners = [at for at, _, _ in rules]
        self.needs = Lists([needs or [self.true_fact] for _, needs, _ in rules])
        self.gives = Lists([gives for _, _, gives in rules])
        self.room = self.facts + sum(map(len, self.gives.lists))
        """The most entries that one exploration puts on its frontier."""

    @property
    def most_maximum(self) -> int | None:
        """What h-max of a fact cannot exceed. None if prices are so high that most stacks would stay empty."""
        price = max(self.costs)
        return price * (self.facts + 1) if price <= _LOW_PRICE else None

    @cached_property
    def needed_by(self) -> Lists:
        return Lists(inverted(self.needs.lists, self.facts))

    @cached_property
    def given_by(self) -> Lists:
        return Lists(inverted(self.gives.lists, self.facts))

    @cached_property
    def rarest_first(self) -> Lists:
        """The needs in another order. LM-cut takes the first of equally dear facts, and comes out higher this way."""
        uses = list(map(len, self.needed_by.lists))
        return Lists([sorted(needs, key=uses.__getitem__) for needs in self.needs.lists])

    @cached_property
    def bundles(self) -> "Bundles":
        return Bundles(self)


class Bundles:
    """Rules with the same needs and price, such as all flights from one place, are explored as one."""

    def __init__(self, task: Relaxation):
        bundles: dict[tuple[int, ...], dict[int, int]] = {}
        for rule, (needs, gives) in enumerate(zip(task.needs.lists, task.gives.lists, strict=True)):
            givers = bundles.setdefault((task.costs[task.owners[rule]], *needs), {})
            for fact in gives:
                givers.setdefault(fact, rule)
        self.prices = [key[0] for key in bundles]
        self.sizes = [len(key) - 1 for key in bundles]
        self.needed_by = Lists(inverted((key[1:] for key in bundles), task.facts))
        self.first_gift = list(accumulate(map(len, bundles.values()), initial=0))
        self.gifts = list(chain.from_iterable(bundles.values()))
        self.givers = list(chain.from_iterable(map(dict.values, bundles.values())))
        """For each gift, a rule that gives it."""


class Exploration(Heuristic):
    """Dijkstra's algorithm over facts. A rule applies once all that it needs is reached.

    It then costs its own price plus the greatest of their costs, which makes h-max, or plus their sum, which makes
    h-add. Unless it `is_exact`, sums stop growing at a bound, which spares the frontier its heap.
    """

    def __init__(self, engine: Engine, task: Relaxation, adds_up: bool, is_exact: bool = True):
        self.adds_up = adds_up
        self.stored, self.true_fact, self.goal_fact = task.stored, task.true_fact, task.goal_fact
        bundles = task.bundles
        self.needed_by, self.first_gift = (
            Rows(engine, bundles.needed_by),
            integers(engine, bundles.first_gift),
        )
        self.gifts, self.givers = integers(engine, bundles.gifts), integers(engine, bundles.givers)
        # One word of a bundle holds its cost so far, and below that the number of facts that it still lacks.
        self.count_bits = max(bundles.sizes).bit_length()
        self.most_cost = _MOST_SUM >> 2 * self.count_bits
        words = [
            price << self.count_bits | size for price, size in zip(bundles.prices, bundles.sizes, strict=True)
        ]
        self.words = Scratch(engine, words, "q")
        self.costs = Scratch(engine, [UNREACHED] * task.facts, "q")
        self.supporters = zeros(engine, task.facts)  # the rule that reached each fact most cheaply
        most_cost = None if adds_up else task.most_maximum
        if not is_exact and task.most_maximum is not None:
            most_cost = self.most_cost = MOST_STACKED
        self.frontier = Frontier(engine, task.room, most_cost)

    def value(self, facts: Any) -> int:
        words, costs, frontier = self.words.items, self.costs.items, self.frontier
        self.words.reset()
        self.costs.reset()
        frontier.clear()
        # The variables with the most values come off the stack first and so win ties, which gives better plans.
        for variable in range(self.stored, -1, -1):
            fact = facts[variable] if variable < self.stored else self.true_fact
            costs[fact] = 0
            self.supporters[fact] = -1
            frontier.push(0, fact)
        count_mask = (1 << self.count_bits) - 1
        while costs[self.goal_fact] == UNREACHED and not frontier.is_empty():
            fact = frontier.pop()
            cost = frontier.cost
            if cost > costs[fact]:
                continue
            change = (cost << self.count_bits) - 1 if self.adds_up else -1
            for bundle in self.needed_by.of(fact):
                word = words[bundle] + change
                words[bundle] = word
                if word & count_mask == 0:
                    total = word >> self.count_bits
                    self.apply(bundle, min(total, self.most_cost) if self.adds_up else total + cost)
        return costs[self.goal_fact]

    def apply(self, bundle: int, cost: int) -> None:
        costs = self.costs.items
        for gift in range(self.first_gift[bundle], self.first_gift[bundle + 1]):
            fact = self.gifts[gift]
            if cost < costs[fact]:
                costs[fact] = cost
                self.supporters[fact] = self.givers[gift]
                self.frontier.push(cost, fact)


class RelaxedPlan(Heuristic):
    """FF: the cost of the operators that h-add's cheapest rules use for the goal, each counted once.

    Those operators are the preferred ones.
    """

    prefers = True

    def __init__(self, engine: Engine, task: Relaxation):
        self.exploration = Exploration(engine, task, adds_up=True, is_exact=False)
        self.needs = Rows(engine, task.needs)
        self.owners, self.prices = integers(engine, task.owners), integers(engine, task.costs)
        self.stack = zeros(engine, len(task.owners))
        # A rule or an operator is in the plan if it has the present stamp, so nothing has to be cleared.
        self.stamp = 0
        self.rule_stamps, self.stamps = (
            zeros(engine, len(task.owners), "q"),
            zeros(engine, len(task.costs), "q"),
        )

    def value(self, facts: Any) -> int:
        exploration = self.exploration
        self.stamp += 1
        if exploration.value(facts) == UNREACHED:
            return UNREACHED
        self.stack[0] = exploration.supporters[exploration.goal_fact]
        top, total = 1, 0
        while top > 0:
            top -= 1
            rule = self.stack[top]
            if self.stamps[self.owners[rule]] != self.stamp:
                self.stamps[self.owners[rule]] = self.stamp
                total += self.prices[self.owners[rule]]
            for fact in self.needs.of(rule):
                supporter = exploration.supporters[fact]
                if supporter >= 0 and self.rule_stamps[supporter] != self.stamp:
                    self.rule_stamps[supporter] = self.stamp
                    self.stack[top] = supporter
                    top += 1
        return total

    def is_preferred(self, operator: int) -> bool:
        return self.stamps[operator] == self.stamp
