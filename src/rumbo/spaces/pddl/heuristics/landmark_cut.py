"""LM-cut (Helmert and Domshlak, 2009): a sum over sets of operators, of which every plan uses one from each.

The cuts are the quick ones of Lauer and Fickert (2020). A quick cut has all the rules that enter the goal zone, so
no search forwards from the state is needed to pick among them.
"""

from typing import Any

from rumbo.engine.engine import Engine
from rumbo.engine.parts import Part
from rumbo.spaces.pddl.heuristics.base import NO_OPERATOR, UNREACHED, Frontier, Heuristic
from rumbo.spaces.pddl.heuristics.relaxed import Relaxation
from rumbo.spaces.pddl.tables import Lists, Rows, Scratch, integers, inverted, zeros


class Landmarks(Part):
    """The cuts of the state that is being expanded, and the prices that they left."""

    def __init__(self, engine: Engine, rules_of: Rows, rules: int):
        self.rules_of = rules_of
        self.prices_left = Scratch(engine, [0] * rules)
        self.members, self.ends, self.prices = (
            engine.column("i4"),
            engine.column("i4", 1),
            engine.column("i4"),
        )
        # Each member knows its cut, and the members that are one rule are chained, from `last_use` by `earlier`.
        self.cuts, self.earlier = engine.column("i4"), engine.column("i4")
        self.last_use = Scratch(engine, [-1] * rules)
        self.total = 0

    def clear(self) -> None:
        for column in (self.members, self.prices, self.cuts, self.earlier):
            column.clear()
        del self.ends[1:]
        self.last_use.reset()
        self.total = 0

    def add(self, cut: Any, size: int, price: int) -> None:
        for at in range(size):
            self.earlier.append(self.last_use.items[cut[at]])
            self.last_use.items[cut[at]] = len(self.members)
            self.members.append(cut[at])
            self.cuts.append(len(self.prices))
        self.prices.append(price)
        self.ends.append(len(self.members))
        self.total += price

    def keep_prices(self, prices: Any) -> None:
        self.prices_left.copy(self.prices_left.items, prices)

    def inherit(self, operator: int, prices: Any) -> int:
        """Set the prices to what the cuts without the operator leave, and give the sum of those cuts."""
        self.prices_left.copy(prices, self.prices_left.items)
        total = self.total
        for rule in self.rules_of.of(operator):
            use = self.last_use.items[rule]
            while use >= 0:
                cut = self.cuts[use]
                total -= self.prices[cut]
                for at in range(self.ends[cut], self.ends[cut + 1]):
                    prices[self.members[at]] += self.prices[cut]
                use = self.earlier[use]
            break  # A cut has all of an operator's rules or none.
        return total


class LandmarkCut(Heuristic):
    """A rule's supporter is the dearest fact that it needs, by h-max.

    The goal zone has the facts from which free rules lead to the goal, each from its supporter. The rules that
    enter the zone are a landmark. Their lowest price is counted and taken off them all, until the goal is free.
    """

    inherits = True

    def __init__(self, engine: Engine, task: Relaxation):
        self.stored, self.true_fact, self.goal_fact = task.stored, task.true_fact, task.goal_fact
        self.needs, self.needed_by = Rows(engine, task.rarest_first), Rows(engine, task.needed_by)
        self.gives, self.given_by = Rows(engine, task.gives), Rows(engine, task.given_by)
        rules = len(task.owners)
        self.prices = Scratch(engine, [task.costs[owner] for owner in task.owners])
        self.lacking = Scratch(engine, list(map(len, task.needs.lists)))
        self.costs = Scratch(engine, [UNREACHED] * task.facts, "q")
        self.supporters = Scratch(engine, [-1] * rules)
        self.reached_at = zeros(engine, rules, "q")  # the cost of each rule's supporter
        # In one round, a rule can get cheaper once by its price, and once by each fact that it needs.
        pairs = zip(task.needs.lists, task.gives.lists, strict=True)
        room = task.room + sum(len(needs) * len(gives) for needs, gives in pairs)
        self.frontier = Frontier(engine, room, task.most_maximum)
        # A fact is in the zone, and a rule has been looked at, if it has the present stamp.
        self.stamp = 0
        self.zone, self.seen = zeros(engine, task.facts, "q"), zeros(engine, rules, "q")
        self.stack, self.cut = zeros(engine, task.facts), zeros(engine, rules)
        self.cut_size = 0
        self.shares_costs = task.shares_costs
        self.owners = integers(engine, task.owners)
        self.rules_of = Rows(engine, Lists(inverted(zip(task.owners), len(task.costs))))
        self.landmarks = Landmarks(engine, self.rules_of, rules)

    def value(self, facts: Any) -> int:
        return self.value_after(facts, NO_OPERATOR)

    def value_after(self, facts: Any, operator: int) -> int:
        """A landmark of the parent that does not have the operator is one of the child too, so it is not sought again.

        This is the local form of incremental LM-cut (Pommerening and Helmert, 2013).
        """
        costs, is_parent = self.costs.items, operator == NO_OPERATOR
        total = 0
        if is_parent:
            self.prices.reset()
            self.landmarks.clear()
        else:
            total = self.landmarks.inherit(operator, self.prices.items)
        self.explore(facts)
        if costs[self.goal_fact] == UNREACHED:
            return UNREACHED
        while costs[self.goal_fact] > 0:
            self.mark_goal_zone()
            price = self.narrow_cut()
            total += price
            self.frontier.clear()
            self.cheapen_cut(price)
            if is_parent:
                self.landmarks.add(self.cut, self.cut_size, price)
            self.propagate()
        if is_parent:
            self.landmarks.keep_prices(self.prices.items)
        return total

    def explore(self, facts: Any) -> None:
        """Find h-max of every fact."""
        costs, lacking, frontier = self.costs.items, self.lacking.items, self.frontier
        self.costs.reset()
        self.lacking.reset()
        self.supporters.reset()
        frontier.clear()
        for variable in range(self.stored + 1):
            fact = facts[variable] if variable < self.stored else self.true_fact
            costs[fact] = 0
            frontier.push(0, fact)
        while not frontier.is_empty():
            fact = frontier.pop()
            cost = frontier.cost
            if cost > costs[fact]:
                continue
            for rule in self.needed_by.of(fact):
                left = lacking[rule] - 1
                lacking[rule] = left
                if left == 0:
                    self.supporters.items[rule] = fact
                    self.apply(rule, cost)

    def apply(self, rule: int, reached_at: int) -> None:
        costs = self.costs.items
        self.reached_at[rule] = reached_at
        cost = reached_at + self.prices.items[rule]
        for fact in self.gives.of(rule):
            if cost < costs[fact]:
                costs[fact] = cost
                self.frontier.push(cost, fact)

    def mark_goal_zone(self) -> None:
        """This also puts into `cut` each rule that has a price and gives a fact of the zone."""
        self.stamp += 1
        self.zone[self.goal_fact] = self.stamp
        self.stack[0] = self.goal_fact
        top, size = 1, 0
        while top > 0:
            top -= 1
            for rule in self.given_by.of(self.stack[top]):
                supporter = self.supporters.items[rule]
                if supporter < 0 or self.zone[supporter] == self.stamp:
                    continue
                if self.prices.items[rule] == 0:
                    self.zone[supporter] = self.stamp
                    self.stack[top] = supporter
                    top += 1
                elif self.seen[rule] != self.stamp:
                    self.seen[rule] = self.stamp
                    self.cut[size] = rule
                    size += 1
        self.cut_size = size

    def narrow_cut(self) -> int:
        """Keep the rules that come from outside the zone, and give their lowest price."""
        size, lowest = 0, UNREACHED
        for at in range(self.cut_size):
            rule = self.cut[at]
            if self.zone[self.supporters.items[rule]] != self.stamp:
                self.cut[size] = rule
                size += 1
                lowest = min(lowest, self.prices.items[rule])
        self.cut_size = size
        return lowest

    def widen_cut(self) -> None:
        """An operator is paid for once, however many of its effects take place. So all its rules join the cut."""
        self.stamp += 1
        for at in range(self.cut_size):
            self.seen[self.cut[at]] = self.stamp
        for at in range(self.cut_size):
            for rule in self.rules_of.of(self.owners[self.cut[at]]):
                if self.seen[rule] != self.stamp:
                    self.seen[rule] = self.stamp
                    self.cut[self.cut_size] = rule
                    self.cut_size += 1

    def cheapen_cut(self, price: int) -> None:
        if self.shares_costs:
            self.widen_cut()
        for at in range(self.cut_size):
            rule = self.cut[at]
            self.prices.items[rule] -= price
            if not self.shares_costs or self.supporters.items[rule] >= 0:
                self.apply(rule, self.reached_at[rule])

    def propagate(self) -> None:
        """Bring h-max up to date. A rule only gets cheaper if its supporter does."""
        costs, supporters, frontier = self.costs.items, self.supporters.items, self.frontier
        while not frontier.is_empty():
            fact = frontier.pop()
            cost = frontier.cost
            if cost > costs[fact]:
                continue
            for rule in self.needed_by.of(fact):
                if supporters[rule] != fact:
                    continue
                dearest, highest = fact, -1
                for other in self.needs.of(rule):
                    if costs[other] > highest:
                        dearest, highest = other, costs[other]
                supporters[rule] = dearest
                if highest < self.reached_at[rule]:
                    self.apply(rule, highest)
